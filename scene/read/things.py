"""The objects that acts name: their shapes on the first frame, and where targets are on every frame."""

import math
from collections import defaultdict
from typing import NamedTuple

import bpy
import numpy as np

from ...sim.directions import Thing
from ...sim.errors import FootfallError
from ..units import metres_per_unit
from .geometry import Part
from .roster import ancestors
from .stage import as_rendered

EYES = 0.92  # share of a character's height at which it is looked at
STILL = 1e-5  # m within which a target does not move


class Sighting(NamedTuple):
    matrix: np.ndarray  # (4, 4) on the first frame, to metres in the world
    shapes: tuple[np.ndarray, ...]


def sight(
    scene: bpy.types.Scene, depsgraph: bpy.types.Depsgraph, things: set[bpy.types.Object], parts: list[Part]
) -> dict[bpy.types.Object, Sighting]:
    """What is parented to an object is a part of it."""
    shapes = defaultdict[bpy.types.Object, list[np.ndarray]](list)
    for part in parts if things else ():
        for thing in things.intersection((part.owner, *ancestors(part.owner))):
            shapes[thing].extend(part.shape.corners.reshape(part.copies, -1, 3, 3))
    scale = metres_per_unit(scene)
    return {thing: Sighting(matrix_of(thing, depsgraph, scale), tuple(shapes[thing])) for thing in things}


def read_things(
    scene: bpy.types.Scene, sightings: dict[bpy.types.Object, Sighting], targets: set[bpy.types.Object]
) -> dict[int, Thing]:
    """By their objects' session_uid. Only `targets` are followed over the frames."""
    tracks = _matrices_by_frame(scene, {thing for thing in targets & sightings.keys() if _may_move(thing)})
    return {thing.session_uid: _thing(thing, seen, tracks.get(thing)) for thing, seen in sightings.items()}


def matrix_of(thing: bpy.types.Object, depsgraph: bpy.types.Depsgraph, scale: float) -> np.ndarray:
    return np.diag([scale, scale, scale, 1]) @ np.array(thing.evaluated_get(depsgraph).matrix_world)


def _thing(thing: bpy.types.Object, seen: Sighting, matrices: np.ndarray | None) -> Thing:
    points = np.concatenate(seen.shapes).reshape(-1, 3) if seen.shapes else seen.matrix[None, :3, 3]
    if not (np.isfinite(points).all() and np.isfinite(seen.matrix).all()):
        raise FootfallError(f'"{thing.name}" has a vertex or a transform that is not a number: repair or replace it')
    track = points.min(axis=0) + np.ptp(points, axis=0) * [[0.5, 0.5, EYES if thing.type == "ARMATURE" else 0.5]]
    if matrices is not None:
        arm = np.linalg.pinv(seen.matrix[:3, :3]) @ (track[0] - seen.matrix[:3, 3])
        moving = matrices[:, :3, 3] + matrices[:, :3, :3] @ arm
        track = moving if np.ptp(moving, axis=0).max() > STILL else track
    return Thing(thing.name, track, seen.shapes, math.atan2(-seen.matrix[1, 1], -seen.matrix[0, 1]))


def _may_move(thing: bpy.types.Object) -> bool:
    return any(member.animation_data or member.constraints for member in (thing, *ancestors(thing)))


def _matrices_by_frame(scene: bpy.types.Scene, things: set[bpy.types.Object]) -> dict[bpy.types.Object, np.ndarray]:
    """Unlike `frame_set`, this calls no frame handlers."""
    if not things:
        return {}
    found, scale = defaultdict(list), metres_per_unit(scene)
    with as_rendered(scene, things) as depsgraph:
        for frame in range(scene.frame_start, scene.frame_end + 1):
            depsgraph.scene.frame_current = frame
            depsgraph.update()
            for thing in things:
                found[thing].append(matrix_of(thing, depsgraph, scale))
    return {thing: np.array(matrices) for thing, matrices in found.items()}
