"""The objects that are informed or that behaviors name: their shapes on the first frame, and where they then go."""

import math
from collections import defaultdict
from collections.abc import Set
from typing import NamedTuple

import bpy
import numpy as np

from ...sim.directions import OWN_NUMBERS, Info, Purpose, Thing
from ...sim.errors import FootfallError
from ...sim.minds import PLACE
from ..units import metres_per_unit
from .classes import of_class
from .curves import read_curves
from .geometry import Part
from .informed import slots_in
from .lenses import read_view
from .roster import ancestors
from .stage import as_rendered

EYES = 0.92  # share of a character's height at which it is looked at
STILL = 1e-5  # m within which a target does not move


class Sighting(NamedTuple):
    matrix: np.ndarray  # (4, 4) on the first frame, to metres in the world
    shapes: tuple[np.ndarray, ...]
    properties: dict[str, float]  # the custom ones that are numbers
    slots: list[np.ndarray]  # the matrices of those that are placed by hand
    view: np.ndarray | None  # of a camera


class Course(NamedTuple):
    matrices: np.ndarray  # (F, 4, 4) on each frame
    properties: list[dict[str, float]]
    views: list[np.ndarray | None]


def sight(
    scene: bpy.types.Scene, depsgraph: bpy.types.Depsgraph, things: set[bpy.types.Object], parts: list[Part]
) -> dict[bpy.types.Object, Sighting]:
    """What is parented to an object is a part of it, unless that is a Place, whose furniture it may be."""
    shapes, rooms = defaultdict[bpy.types.Object, list[np.ndarray]](list), set(of_class(things, PLACE))
    for part in parts if things else ():
        for thing in things.intersection((part.owner, *(one for one in ancestors(part.owner) if one not in rooms))):
            shapes[thing].extend(part.shape.corners.reshape(part.copies, -1, 3, 3))
    scale, slots = metres_per_unit(scene), slots_in(scene) if things else {}
    return {
        thing: Sighting(
            matrix_of(thing, depsgraph, scale),
            tuple(shapes[thing]),
            _numbers_on(thing, depsgraph),
            [matrix_of(slot, depsgraph, scale) for slot in slots.get(thing, ())],
            _view_of(scene, thing, depsgraph),
        )
        for thing in things
    }


def read_things(
    scene: bpy.types.Scene,
    sightings: dict[bpy.types.Object, Sighting],
    targets: set[bpy.types.Object],
    names: Set[str],
    offers: dict[bpy.types.Object, int],
) -> dict[int, Thing]:
    """By their objects' session_uid. Only `targets` are followed over time, and only `names` of properties read.

    `offers` has the index of each one's offer in the Shot.
    """
    courses = _courses(scene, {thing for thing in targets & sightings.keys() if may_move(thing)})
    return {
        thing.session_uid: _thing(thing, seen, courses.get(thing), names, offers.get(thing, -1))
        for thing, seen in sightings.items()
    }


def matrix_of(thing: bpy.types.Object, depsgraph: bpy.types.Depsgraph, scale: float) -> np.ndarray:
    return np.diag([scale, scale, scale, 1]) @ np.array(thing.evaluated_get(depsgraph).matrix_world)


def _thing(thing: bpy.types.Object, seen: Sighting, course: Course | None, names: Set[str], offer: int) -> Thing:
    points = np.concatenate(seen.shapes).reshape(-1, 3) if seen.shapes else seen.matrix[None, :3, 3]
    curves = read_curves(thing, seen.matrix)
    if not all(np.isfinite(values).all() for values in (points, seen.matrix, *seen.slots, *curves)):
        raise FootfallError(f'"{thing.name}" has a vertex or a transform that is not a number: repair or replace it')
    track = points.min(axis=0) + np.ptp(points, axis=0) * [[0.5, 0.5, EYES if thing.type == "ARMATURE" else 0.5]]
    if course:
        arm = np.linalg.pinv(seen.matrix[:3, :3]) @ (track[0] - seen.matrix[:3, 3])
        moving = course.matrices[:, :3, 3] + course.matrices[:, :3, :3] @ arm
        track = moving if np.ptp(moving, axis=0).max() > STILL else track
    frames = course.properties if course else [seen.properties]
    keys = {name: np.array([frame[name] for frame in frames]) for name in sorted(names & seen.properties.keys())}
    owns = {name: np.array([frame[name] for frame in frames]) for name in OWN_NUMBERS}
    keys |= {name: values for name, values in owns.items() if (values != OWN_NUMBERS[name]).any()}
    size = () if seen.shapes else thing.empty_display_size * np.linalg.norm(seen.matrix[:3, :3], axis=0)
    return Thing(
        thing.name,
        track,
        seen.shapes,
        _facing(seen.matrix),
        size=tuple(size),
        is_cube=thing.empty_display_type == "CUBE",
        properties={name: values if np.ptp(values) else values[:1] for name, values in keys.items()},
        info=_info(thing, seen, offer),
        curves=tuple(curve[:, :3] for curve in curves),
        radii=tuple(curve[:, 3] for curve in curves),
        views=None if seen.view is None else np.array(course.views if course else [seen.view]),
    )


def _info(thing: bpy.types.Object, seen: Sighting, offer: int) -> Info | None:
    """Its slots are in an order that does not depend on their names."""
    if thing.footfall_kind == "NONE":
        return None
    matrices = sorted(seen.slots, key=lambda matrix: matrix[:3, 3].tolist())
    slots = tuple(Thing(thing.name, matrix[None, :3, 3], facing=_facing(matrix)) for matrix in matrices)
    return Info(Purpose[thing.footfall_kind], 0 if slots else thing.footfall_slots, slots, offer)


def _facing(matrix: np.ndarray) -> float:
    return math.atan2(-matrix[1, 1], -matrix[0, 1])


def _numbers_on(thing: bpy.types.Object, depsgraph: bpy.types.Depsgraph) -> dict[str, float]:
    evaluated = thing.evaluated_get(depsgraph)
    custom = {name: float(value) for name, value in evaluated.items() if isinstance(value, int | float)}
    return custom | {name: getattr(evaluated, name) for name in OWN_NUMBERS}


def _view_of(scene: bpy.types.Scene, thing: bpy.types.Object, depsgraph: bpy.types.Depsgraph) -> np.ndarray | None:
    if thing.type != "CAMERA":
        return None
    scale = metres_per_unit(scene)
    return read_view(scene, thing.evaluated_get(depsgraph), matrix_of(thing, depsgraph, scale), scale)


def may_move(thing: bpy.types.Object) -> bool:
    is_zoomed = thing.type == "CAMERA" and thing.data.animation_data is not None
    return is_zoomed or any(member.animation_data or member.constraints for member in (thing, *ancestors(thing)))


def _courses(scene: bpy.types.Scene, things: set[bpy.types.Object]) -> dict[bpy.types.Object, Course]:
    """Unlike `frame_set`, this calls no frame handlers."""
    if not things:
        return {}
    matrices, properties, views, scale = defaultdict(list), defaultdict(list), defaultdict(list), metres_per_unit(scene)
    with as_rendered(scene, things) as depsgraph:
        for frame in range(scene.frame_start, scene.frame_end + 1):
            depsgraph.scene.frame_current = frame
            depsgraph.update()
            for thing in things:
                matrices[thing].append(matrix_of(thing, depsgraph, scale))
                properties[thing].append(_numbers_on(thing, depsgraph))
                views[thing].append(_view_of(scene, thing, depsgraph))
    return {thing: Course(np.array(matrices[thing]), properties[thing], views[thing]) for thing in things}
