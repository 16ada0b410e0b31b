"""Evaluated meshes and their instances, as arrays in metres in world space."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import bmesh
import bpy
import numpy as np

from ...sim.errors import FootfallError
from ...sim.layout import MOST_TRIANGLES, Role
from ..units import metres_per_unit
from .areas import NO_AREA, AreaIndex, material_areas
from .roster import Roster, Use, inside_instances, is_never_scenery, marks_inside_instances


class Shape(NamedTuple):
    vertices: np.ndarray  # (V, 3)
    triangles: np.ndarray  # (T, 3) int32

    @property
    def corners(self) -> np.ndarray:
        return self.vertices[self.triangles]


class Part(NamedTuple):
    """Every copy of one mesh that one object puts in the scene."""

    owner: bpy.types.Object
    use: Use
    shape: Shape  # float64, m, world space, counter-clockwise seen from the front
    copies: int
    areas: np.ndarray | None  # (T,) int32; None when no triangle has one


def read_parts(scene: bpy.types.Scene, depsgraph: bpy.types.Depsgraph, roster: Roster) -> list[Part]:
    areas = AreaIndex(scene)
    marks, inner_areas = marks_inside_instances(scene), inside_instances(areas.of, NO_AREA)
    shapes: dict[int, Shape] = {}
    painted: dict[tuple[int, tuple[int, ...]], np.ndarray] = {}  # by mesh and by the areas of its slots
    copies = defaultdict(list)
    for owner, instance in mesh_instances(depsgraph, roster):
        if roster[owner].role == Role.AUTO and owner.evaluated_get(depsgraph).hide_render:
            continue
        key, slots = instance.object.data.as_pointer(), areas.of_slots(instance.object)
        if key not in shapes:
            shapes[key] = read_shape(instance.object)
        if slots and (key, slots) not in painted:
            painted[key, slots] = material_areas(instance.object, slots)
        copies[owner, instance.object.original, key, slots].append(instance.matrix_world.copy())

    kept = []
    for (owner, prototype, key, slots), matrices in copies.items():
        use, mark = roster[owner], marks.get(prototype, "AUTO")
        if prototype != owner:
            if mark == "IGNORE" or is_never_scenery(prototype, mark):
                continue
            use = _use_inside(use, mark, inner_areas.get(prototype, NO_AREA))
        kept.append((owner, use, shapes[key], matrices, painted.get((key, slots))))
    _check_count([(len(shape.triangles) * len(matrices), owner.name) for owner, _, shape, matrices, _ in kept])
    scale = metres_per_unit(scene)
    return [
        _part(owner, use, _placed(shape, np.array(matrices, float) * scale), len(matrices), by_material)
        for owner, use, shape, matrices, by_material in kept
        if len(shape.triangles)
    ]


def _use_inside(outer: Use, mark: str, area: int) -> Use:
    """What is said of an instance goes before what is said of an object inside it, unless that is a volume."""
    if mark == "VOLUME":
        return Use(None, outer.area if area == NO_AREA else area, is_volume=True)
    role = Role[mark] if outer.role == Role.AUTO else outer.role
    return Use(role, area if outer.area == NO_AREA else outer.area, outer.is_volume)


def _part(owner: bpy.types.Object, use: Use, shape: Shape, copies: int, by_material: np.ndarray | None) -> Part:
    if by_material is None:
        areas = None if use.area == NO_AREA else np.full(len(shape.triangles), use.area, np.int32)
    else:
        areas = np.tile(np.where(by_material == NO_AREA, use.area, by_material).astype(np.int32), copies)
    return Part(owner, use, shape, copies, areas if areas is not None and areas.max() != NO_AREA else None)


def instances_of(
    depsgraph: bpy.types.Depsgraph, owners: Iterable[bpy.types.Object]
) -> Iterator[tuple[bpy.types.Object, bpy.types.DepsgraphObjectInstance]]:
    """Some objects and all that they instance, each with its owner.

    An object's instances come together, so this stops after the last, and need not go through a baked crowd's.
    """
    wanted = set(owners)
    unmet = wanted.copy()
    for instance in depsgraph.object_instances:
        if (owner := (instance.parent if instance.is_instance else instance.object).original) in wanted:
            unmet.discard(owner)
            yield owner, instance
        elif not unmet:
            return


def mesh_instances(
    depsgraph: bpy.types.Depsgraph, owners: Iterable[bpy.types.Object]
) -> Iterator[tuple[bpy.types.Object, bpy.types.DepsgraphObjectInstance]]:
    """Each mesh that some objects show, with which one. Curves, text and metaballs list theirs as instances."""
    for owner, instance in instances_of(depsgraph, owners):
        thing = instance.object
        is_copied = not instance.is_instance and thing.parent and thing.parent.instance_type in ("VERTS", "FACES")
        if thing.type == "MESH" and instance.show_self and not is_copied:  # of such a one, only the copies render
            yield owner, instance


def read_shape(evaluated: bpy.types.Object) -> Shape:
    """An evaluated object's mesh in its own space."""
    mesh = evaluated.to_mesh()
    vertices = np.empty((len(mesh.vertices), 3), np.float32)
    triangles = np.empty((len(mesh.loop_triangles), 3), np.int32)
    corners = np.empty(len(mesh.loops), np.int32)
    if len(triangles):
        # Attributes and a triangle's corners are copied whole; `co` and a triangle's `vertices` go one by one.
        mesh.attributes["position"].data.foreach_get("vector", vertices.ravel())
        mesh.attributes[".corner_vert"].data.foreach_get("value", corners)
        mesh.loop_triangles.foreach_get("loops", triangles.ravel())
    evaluated.to_mesh_clear()
    return Shape(vertices if len(triangles) else vertices[:0], corners[triangles])


def filled_outline(evaluated: bpy.types.Object) -> np.ndarray:
    """(T, 3, 3) in world space: triangles that fill the closed loops of an object without faces, such as a circle."""
    if evaluated.type not in ("MESH", "CURVE"):
        return np.empty((0, 3, 3))
    filling = bmesh.new()
    filling.from_mesh(evaluated.to_mesh())
    evaluated.to_mesh_clear()
    bmesh.ops.triangle_fill(filling, edges=filling.edges[:])
    corners = np.array([[vertex.co for vertex in face.verts] for face in filling.faces]).reshape(-1, 3, 3)
    filling.free()
    return placed(corners, np.array(evaluated.matrix_world))


def placed(points: np.ndarray, matrices: np.ndarray) -> np.ndarray:
    """(..., P, 3) points as (..., 4, 4) matrices put them. With `@`, the last bits would depend on the processor."""
    return np.einsum("...vj,...ij->...vi", points, matrices[..., :3, :3]) + matrices[..., None, :3, 3]


def joined(shapes: list[Shape]) -> Shape:
    firsts = np.cumsum([0, *(len(shape.vertices) for shape in shapes)]).tolist()
    triangles = [shape.triangles + first for shape, first in zip(shapes, firsts, strict=False)]
    return Shape(
        np.concatenate([np.empty((0, 3)), *(shape.vertices for shape in shapes)]),
        np.concatenate([np.empty((0, 3), np.int32), *triangles]),
    )


def _placed(shape: Shape, matrices: np.ndarray) -> Shape:
    turns = matrices[:, :3, :3]
    with np.errstate(invalid="ignore"):  # the floor reports a vertex that is not a number
        vertices = placed(shape.vertices.astype(float), matrices)
        mirrored = np.linalg.det(turns) < 0
    triangles = np.where(mirrored[:, None, None], shape.triangles[:, ::-1], shape.triangles)
    triangles += np.arange(len(matrices), dtype=np.int32)[:, None, None] * len(shape.vertices)
    return Shape(vertices.reshape(-1, 3), triangles.reshape(-1, 3))


def _check_count(counts: list[tuple[int, str]]) -> None:
    total = sum(count for count, _ in counts)
    if total > MOST_TRIANGLES:
        raise FootfallError(
            f"The scene has {total:,} triangles and the limit is {MOST_TRIANGLES:,}: "
            f'mark "{max(counts)[1]}" and other fine detail as Ignore'
        )
