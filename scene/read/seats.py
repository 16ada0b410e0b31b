"""The seats that an object stands for: its faces, its points or its instances, in metres in world space."""

from collections import defaultdict

import bpy
import numpy as np

from ...sim.placement import new_marks
from .geometry import instances_of, placed, read_shape

LEVEL = 0.85  # the cosine of the steepest face that is a seat
HIP_ROOM = 0.14  # m: of seats that are nearer than twice this, one is kept


def read_seats(
    thing: bpy.types.Object, depsgraph: bpy.types.Depsgraph, kind: str, scale: float
) -> tuple[str, np.ndarray]:
    """What its seats are, and their MARK rows."""
    from ...sim.directing.footing import clear_of  # imports numba

    for name, reader in (("INSTANCES", _instances), ("FACES", _faces), ("POINTS", _points)):
        if kind in (name, "AUTO") and len(seats := reader(thing, depsgraph, scale)):
            seats = seats[np.isfinite(seats["point"]).all(axis=1) & np.isfinite(seats["facing"])]
            highest = np.argsort(-seats["point"][:, 2].round(2), kind="stable")
            seats["number"] = np.arange(len(seats))
            return name, seats[np.sort(highest[clear_of(seats["point"][highest], HIP_ROOM, np.zeros((0, 3)), 0)])]
    return kind, new_marks(np.zeros((0, 3)), 0)


def facings_of(matrices: np.ndarray) -> np.ndarray:
    """Where the -Y axes of (..., 4, 4) matrices point."""
    return np.arctan2(-matrices[..., 1, 1], -matrices[..., 0, 1])


def values_in(items: bpy.types.bpy_prop_collection, name: str, width: int, kind: type = np.float32) -> np.ndarray:
    """(N, width)"""
    values: np.ndarray = np.empty((len(items), width), kind)
    items.foreach_get(name, values.ravel())
    return values


def point_sets(thing: bpy.types.Object, depsgraph: bpy.types.Depsgraph) -> list[tuple[np.ndarray, np.ndarray]]:
    """Its particles or point clouds, or else its vertices: (P, 3) points, with their matrix to the world."""
    sets = [
        (values_in(system.particles, "location", 3), np.eye(4))
        for system in thing.evaluated_get(depsgraph).particle_systems
    ]
    for kind in ("POINTCLOUD", "MESH"):
        sets = [one for one in sets if len(one[0])] or [
            (values_in(one.object.data.attributes["position"].data, "vector", 3), np.array(one.matrix_world))
            for _, one in instances_of(depsgraph, [thing])
            if one.object.type == kind and "position" in one.object.data.attributes
        ]
    return sets


def _points(thing: bpy.types.Object, depsgraph: bpy.types.Depsgraph, scale: float) -> np.ndarray:
    points = np.concatenate([np.zeros((0, 3)), *(placed(*one) for one in point_sets(thing, depsgraph))])
    return new_marks(scale * points, facings_of(np.array(thing.evaluated_get(depsgraph).matrix_world)))


def _faces(thing: bpy.types.Object, depsgraph: bpy.types.Depsgraph, scale: float) -> np.ndarray:
    """Those that face up, unless all face down."""
    evaluated = thing.evaluated_get(depsgraph)
    if evaluated.type != "MESH":
        return new_marks(np.zeros((0, 3)), 0)
    faces, matrix = evaluated.data.polygons, np.array(evaluated.matrix_world)
    normals = values_in(faces, "normal", 3) @ np.linalg.pinv(matrix[:3, :3])
    ups, least = normals[:, 2], LEVEL * np.linalg.norm(normals, axis=1)
    is_seat = ups > least if (ups > least).any() else -ups > least
    return new_marks(scale * placed(values_in(faces, "center", 3)[is_seat], matrix), facings_of(matrix), 0)


def _instances(thing: bpy.types.Object, depsgraph: bpy.types.Depsgraph, scale: float) -> np.ndarray:
    """The seats in their meshes. If none has any, each stands for a seat at its origin."""
    from ...sim.directing.seats import seats_of_model  # imports numba

    shapes, copies = {}, defaultdict(list)
    for _, one in instances_of(depsgraph, [thing]):
        model = one.object
        if one.is_instance and model.type in ("MESH", "EMPTY"):
            key = model.data.as_pointer() if model.type == "MESH" else 0
            if key and key not in shapes:
                shapes[key] = read_shape(model).corners
            copies[key].append(one.matrix_world.copy())
    matrices = {key: np.array(each, float) * scale for key, each in copies.items()}
    seats = [new_marks(np.zeros((0, 3)), 0)]
    for key, corners in shapes.items():
        first = matrices[key][0, :3, :3]
        found = seats_of_model(corners @ first.T, float(facings_of(first))) @ np.linalg.pinv(first).T
        hips, edges, bases = (placed(found[:, part], matrices[key]).reshape(-1, 3) for part in range(3))
        seats.append(new_marks(hips, np.arctan2(*(edges - hips).T[1::-1]), (hips - bases)[:, 2]))
    if any(map(len, seats)) or not matrices:
        return np.concatenate(seats)
    every = np.concatenate(list(matrices.values()))
    return new_marks(every[:, :3, 3], facings_of(every))
