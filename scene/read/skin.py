"""The vertices of a character's meshes at rest, and the bones that move them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import bpy
import numpy as np

from ...sim.rigs.rig import INFLUENCES, NO_FLESH, SKINNED, Flesh
from .placing import carrier_of, in_armature, is_skinned
from .stage import STAGE_NAME

SHAPING = {"ARRAY", "BEVEL", "MIRROR", "NODES", "SOLIDIFY", "SUBSURF"}  # the modifiers that count toward a body
MOST_VERTICES = 50_000  # a mesh with more is fine enough unsubdivided


def read_flesh(
    armature: bpy.types.Object, meshes: Sequence[bpy.types.Object], names: Sequence[str]
) -> tuple[Flesh, np.ndarray]:
    """The flesh that renders, in the armature's space, and which of the bones `names` move any of the meshes."""
    index, is_used = {name: bone for bone, name in enumerate(names)}, np.zeros(len(names), bool)
    deforming = {name: bone for name, bone in index.items() if armature.data.bones[name].use_deform}
    parts, is_all_hidden = [NO_FLESH], all(thing.hide_render for thing in meshes)
    for number, thing in enumerate(meshes):
        with _shaped(thing) as mesh:
            matrix = in_armature(thing, armature)
            points = coordinates(mesh) @ matrix[:3, :3].T + matrix[:3, 3]
            bones, weights = np.zeros((len(points), INFLUENCES), int), np.zeros((len(points), INFLUENCES))
            if skinned := is_skinned(thing, armature):
                groups = np.array([deforming.get(group.name, -1) for group in thing.vertex_groups], int)
                is_used[_weigh(mesh, groups, bones, weights)] = True
        if carrier := carrier_of(thing, armature):
            loose = weights[:, 0] == 0
            bones[loose, 0], weights[loose, 0], is_used[index[carrier]] = index[carrier], 1, True
        if is_all_hidden or not thing.hide_render:
            part = Flesh(points, bones, weights, np.full(len(points), SKINNED if skinned else number))
            parts.append(part.only(weights[:, 0] > 0))
    flesh = Flesh(*map(np.concatenate, zip(*parts, strict=True)))
    return flesh._replace(weights=flesh.weights / flesh.weights.sum(axis=1, keepdims=True)), is_used


def coordinates(mesh: bpy.types.Mesh) -> np.ndarray:
    points = np.empty((len(mesh.vertices), 3), np.float32)
    mesh.vertices.foreach_get("co", points.ravel())
    return points


def _weigh(mesh: bpy.types.Mesh, groups: np.ndarray, bones: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Write each vertex's strongest bones and their weights, and return all bones that have any weight."""
    rows = [(vertex.index, item.group, item.weight) for vertex in mesh.vertices for item in vertex.groups]
    table = np.array(rows).reshape(-1, 3)
    table = table[(table[:, 1] < len(groups)) & (table[:, 2] > 0)]
    table = table[groups[table[:, 1].astype(int)] >= 0]
    table = table[np.lexsort((-table[:, 2], table[:, 0]))]
    vertices, owners = table[:, 0].astype(int), groups[table[:, 1].astype(int)]
    ranks = np.arange(len(table)) - np.searchsorted(vertices, vertices)
    kept = ranks < INFLUENCES
    bones[vertices[kept], ranks[kept]], weights[vertices[kept], ranks[kept]] = owners[kept], table[kept, 2]
    return owners


@contextmanager
def _shaped(thing: bpy.types.Object) -> Iterator[bpy.types.Mesh]:
    """An object's mesh with its shape keys and shaping modifiers. A copy is evaluated, in a scene of its own."""
    keys = thing.data.shape_keys.key_blocks[1:] if thing.data.shape_keys else ()
    if not any(key.value for key in keys) and not any(modifier.type in SHAPING for modifier in thing.modifiers):
        yield thing.data
        return
    scene, copy = bpy.data.scenes.new(STAGE_NAME), thing.copy()
    try:
        copy.animation_data_clear()
        copy.parent, copy.hide_viewport, copy.matrix_basis = None, False, thing.matrix_world
        for modifier in copy.modifiers:
            modifier.show_viewport = modifier.show_render and modifier.type in SHAPING
            if modifier.type == "SUBSURF":
                modifier.levels = min(modifier.render_levels, int(len(thing.data.vertices) < MOST_VERTICES))
        scene.collection.objects.link(copy)
        scene.view_layers[0].update()
        yield copy.evaluated_get(scene.view_layers[0].depsgraph).data
    finally:
        bpy.data.batch_remove([scene, copy])
