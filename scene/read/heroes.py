"""Keyed heroes and props: their outlines on the first frame, and where those then go."""

import itertools
from collections import defaultdict
from typing import NamedTuple

import bpy
import numpy as np

from ...sim.heroes import Hero, boxes_round
from ..units import metres_per_unit
from .carriers import Carrier, carriers_in
from .geometry import mesh_instances, placed, read_shape
from .playing import Film, Track
from .roster import Roster, ancestors, has_keyed_visibility, is_never_scenery, places_of
from .stage import as_rendered
from .stand_ins import LEAST_TRAVEL
from .things import matrix_of

LONGEST, WIDEST = 20.0, 3.5  # m in plan: anything larger is a part of the world
FLAT, BROAD = 0.35, 0.9  # what is lower than this share of its width, and wider than so many metres, is a floor
THIN, LEAF, SWING = 0.35, 0.6, 2.0  # a door is so thin and so long in metres, and travels less than so many lengths
FEW_BONES = 4  # a rig with fewer may be a door
UPRIGHT, GIRTH = 0.88, 0.17  # a character stands if it is this share of its length tall; its radius, in heights
SCATTERED, MOST_PIECES = 0.25, 64  # the pieces of a prop that fill less of its bounds are heroes one by one
ABOARD = 0.05  # m over a prop's underside from which a source or a goal is on it
_WAYS = np.array([way for way in itertools.product((-1, 0, 1), repeat=3) if any(way)], float)


class Candidate(NamedTuple):
    """What is a hero if it moves like one."""

    carrier: Carrier
    owners: list[bpy.types.Object]
    pieces: list[np.ndarray]  # the outermost points of each copy of each mesh, in metres in the world
    matrix: np.ndarray  # (4, 4) its carrier's as those were read, which physics had no part in
    track: Track
    blinking: list[bpy.types.Object]  # its owners, if keys can hide them all


class Heroes(NamedTuple):
    by_carrier: dict[int, list[Hero]]  # by session_uid
    owners: dict[bpy.types.Object, str]  # the objects that are no scenery, for being parts of them; and of which


def candidates_in(scene: bpy.types.Scene, roster: Roster) -> list[Candidate]:
    if not (carriers := carriers_in(scene, roster)):
        return []
    shapes, matrices, places = _shapes(scene, carriers)
    worlds = {one.thing for one, pieces in shapes.items() if not one.is_character and _is_world(pieces, places)}
    found = []
    for carrier, pieces in shapes.items():
        is_aboard = not carrier.is_character and not worlds.isdisjoint((carrier.thing, *ancestors(carrier.thing)))
        if carrier.is_forced or not is_aboard:
            owners = carriers[carrier]
            track = Track(carrier.thing, _middle_bone(carrier.thing, owners) if carrier.is_character else "")
            blinking = owners if all(map(has_keyed_visibility, owners)) else []
            found.append(Candidate(carrier, owners, pieces, matrices[carrier], track, blinking))
    return found


def read_heroes(scene: bpy.types.Scene, candidates: list[Candidate], film: Film) -> Heroes:
    heroes = Heroes(defaultdict(list), {})
    people = {entry.rig: (entry.crowd_key, entry.ordinal) for entry in scene.footfall.hero_rigs}
    for carrier, owners, shape, matrix, track, blinking in candidates:
        matrices = film.matrices[track][film.shot]
        if not np.isfinite(matrices).all():
            continue
        base = matrix if carrier.thing in film.physical and not track.bone else matrices[0]
        pieces = [placed(piece, np.linalg.pinv(base)) for piece in _outlines(carrier, shape, matrices)]
        whole = boxes_round(np.concatenate(pieces), matrices)
        if carrier.is_forced or _is_hero(carrier, whole):
            if carrier.is_forced or not carrier.is_character:
                heroes.owners.update(dict.fromkeys(owners, carrier.thing.name))
            is_hidden = np.all([film.is_hidden[one][film.shot] for one in blinking], axis=0) if blinking else []
            for boxes in [whole] if len(pieces) == 1 else (boxes_round(piece, matrices) for piece in pieces):
                boxes["x"][is_hidden] = np.nan
                hero = Hero(carrier.thing.name, boxes, carrier.berth, people.get(carrier.thing))
                heroes.by_carrier[carrier.thing.session_uid].append(hero)
    return heroes


def _shapes(
    scene: bpy.types.Scene, carriers: dict[Carrier, list[bpy.types.Object]]
) -> tuple[dict[Carrier, list[np.ndarray]], dict[Carrier, np.ndarray], np.ndarray]:
    """Each one's pieces and matrix, and where the sources and goals are."""
    of_owner = {owner: carrier for carrier, owners in carriers.items() for owner in owners}
    shapes: dict[Carrier, list[np.ndarray]] = defaultdict(list)
    hulls, scale = {}, metres_per_unit(scene)
    places = places_of(scene).intersection(scene.objects)
    with as_rendered(scene, of_owner.keys() | places) as depsgraph:
        for owner, instance in mesh_instances(depsgraph, of_owner):
            carrier, key = of_owner[owner], instance.object.data.as_pointer()
            if not carrier.is_character or is_never_scenery(instance.object.original, "AUTO"):
                if key not in hulls:
                    hulls[key] = _outermost(read_shape(instance.object).vertices)
                points = placed(hulls[key], np.array(instance.matrix_world)) * scale
                shapes[carrier] += [points] if len(points) and np.isfinite(points).all() else []
        spots = np.array([_middle_of(place.evaluated_get(depsgraph)) for place in places]).reshape(-1, 3) * scale
        matrices = {carrier: matrix_of(carrier.thing, depsgraph, scale) for carrier in shapes}
    return {carrier: pieces for carrier, pieces in shapes.items() if pieces}, matrices, spots


def _middle_of(thing: bpy.types.Object) -> np.ndarray:
    return placed(np.array(thing.bound_box), np.array(thing.matrix_world)).mean(axis=0)


def _outermost(points: np.ndarray) -> np.ndarray:
    return points[np.unique([(points @ way).argmax() for way in _WAYS.astype(points.dtype)])] if len(points) else points


def _is_world(pieces: list[np.ndarray], places: np.ndarray) -> bool:
    """Whether a prop is huge, is a floor, or has a source or a goal on it."""
    points = np.concatenate(pieces)
    plan = (points[:, 0] + 1j * points[:, 1])[:, None] * np.exp(1j * np.radians(np.arange(0, 180, 5)))
    sides, low, high = np.ptp(plan.real, axis=0), points.min(axis=0), points.max(axis=0)
    is_floor = sides.min() > BROAD and high[2] - low[2] < FLAT * sides.min()
    is_boarded = ((places > low + np.array([0, 0, ABOARD])) & (places < high + ABOARD)).all(axis=1).any()
    return bool(sides.max() > LONGEST or sides.min() > WIDEST or is_floor or is_boarded)


def _is_hero(carrier: Carrier, boxes: np.ndarray) -> bool:
    width, length = np.sort([2 * (boxes[side][0] + boxes["rounding"][0]) for side in ("along", "across")])
    travel = np.hypot(np.ptp(boxes["x"]), np.ptp(boxes["y"]))
    is_door = width < THIN and length > LEAF and travel < SWING * length
    if carrier.is_character:
        return bool(length < LONGEST and width < WIDEST and not is_door)
    return bool(travel > LEAST_TRAVEL and length > 0 and not is_door)


def _outlines(carrier: Carrier, pieces: list[np.ndarray], matrices: np.ndarray) -> list[np.ndarray]:
    """A character who stands is a spindle through its middle bone, so that neither limbs nor a lean swell it."""
    points, thing = np.concatenate(pieces), carrier.thing
    low, high, size = points.min(axis=0), points.max(axis=0), np.ptp(points, axis=0)
    is_rigged = thing.type == "ARMATURE"
    if (
        carrier.is_character
        and size[2] > UPRIGHT * size[:2].max()
        and (not is_rigged or len(thing.data.bones) >= FEW_BONES)
    ):
        x, y = matrices[0, :2, 3] if is_rigged else (low + high)[:2] / 2
        ring = x + 1j * y + GIRTH * size[2] * np.exp(1j * np.radians(np.arange(0, 360, 15)))
        waist = np.column_stack([ring.real, ring.imag, np.full(len(ring), (low[2] + high[2]) / 2)])
        return [np.r_[waist, [(x, y, low[2]), (x, y, high[2])]]]
    if len(pieces) > MOST_PIECES:
        return [_outermost(points)]
    is_scattered = sum(np.ptp(piece[:, :2], axis=0).prod() for piece in pieces) < SCATTERED * size[:2].prod()
    return pieces if is_scattered and not carrier.is_character else [points]


def _middle_bone(rig: bpy.types.Object, skins: list[bpy.types.Object]) -> str:
    """Of those that move the meshes, the nearest to the middle of them all at rest; empty if there is none."""
    names = {name for skin in skins for name in (skin.parent_bone, *skin.vertex_groups.keys())}
    bones = [bone for bone in rig.data.bones if bone.name in names] if rig.type == "ARMATURE" else []
    if not bones:
        return ""
    ends = np.array([(bone.head_local, bone.tail_local) for bone in bones])
    middle = (ends.min(axis=(0, 1)) + ends.max(axis=(0, 1))) / 2
    return bones[np.linalg.norm(ends.mean(axis=1) - middle, axis=1).argmin()].name
