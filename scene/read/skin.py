"""The vertices of a character's meshes at rest, and the bones that move them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import bpy
import numpy as np

from ...sim.errors import FootfallError
from ...sim.rigs.rig import INFLUENCES, NO_FLESH, SKINNED, Flesh, Weights
from .placing import carrier_of, in_armature, is_skinned
from .stage import new_stage
from .weights import read_weights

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
            points, skinned = coordinates(mesh.vertices) @ matrix[:3, :3].T + matrix[:3, 3], is_skinned(thing, armature)
            held = read_weights(thing, mesh, deforming if skinned else {})
        _check_binding(thing, armature, len(held.bones) > 0)
        (bones, weights), is_used[held.bones] = strongest(held, len(points)), True
        if carrier := carrier_of(thing, armature):
            loose = weights[:, 0] == 0
            bones[loose, 0], weights[loose, 0], is_used[index[carrier]] = index[carrier], 1, True
        if is_all_hidden or not thing.hide_render:
            part = Flesh(points, bones, weights, np.full(len(points), SKINNED if skinned else number))
            parts.append(part.only(weights[:, 0] > 0))
    flesh = Flesh(*map(np.concatenate, zip(*parts, strict=True)))
    return flesh._replace(weights=flesh.weights / flesh.weights.sum(axis=1, keepdims=True)), is_used


def coordinates(points: bpy.types.bpy_prop_collection) -> np.ndarray:
    """(V, 3) of vertices, or of a shape key's points."""
    places = np.empty((len(points), 3), np.float32)
    points.foreach_get("co", places.ravel())
    return places


def strongest(held: Weights, count: int, most: int = INFLUENCES) -> tuple[np.ndarray, np.ndarray]:
    """The bones and weights (count, most) of each vertex."""
    bones, weights = np.zeros((count, most), int), np.zeros((count, most))
    order = np.lexsort((-held.amounts, held.vertices))
    vertices, owners, amounts = (column[order] for column in held)
    ranks = np.arange(len(vertices)) - np.searchsorted(vertices, vertices)
    kept = ranks < most
    bones[vertices[kept], ranks[kept]], weights[vertices[kept], ranks[kept]] = owners[kept], amounts[kept]
    return bones, weights


def _check_binding(thing: bpy.types.Object, armature: bpy.types.Object, is_weighted: bool) -> None:
    modifiers = [each for each in thing.modifiers if each.type == "ARMATURE" and each.object == armature]
    if any(each.use_bone_envelopes and not (is_weighted and each.use_vertex_groups) for each in modifiers):
        raise FootfallError(
            f'"{thing.name}" is bound to "{armature.name}" by bone envelopes, and needs vertex groups: '
            "parent it again With Envelope Weights, and bind its Armature modifier to Vertex Groups"
        )


@contextmanager
def _shaped(thing: bpy.types.Object) -> Iterator[bpy.types.Mesh]:
    """An object's mesh with its shape keys and shaping modifiers. A copy is evaluated, in a scene of its own."""
    keys = thing.data.shape_keys.key_blocks[1:] if thing.data.shape_keys else ()
    if not any(key.value for key in keys) and not any(modifier.type in SHAPING for modifier in thing.modifiers):
        yield thing.data
        return
    with new_stage() as (scene, made):
        made.append(copy := thing.copy())
        copy.animation_data_clear()
        copy.parent, copy.hide_viewport, copy.matrix_basis = None, False, thing.matrix_world
        for modifier in copy.modifiers:
            modifier.show_viewport = modifier.show_render and modifier.type in SHAPING
            if modifier.type == "SUBSURF":
                modifier.levels = min(modifier.render_levels, int(len(thing.data.vertices) < MOST_VERTICES))
        scene.collection.objects.link(copy)
        scene.view_layers[0].update()
        yield copy.evaluated_get(scene.view_layers[0].depsgraph).data
