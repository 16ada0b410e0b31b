"""Digests of what is read from a set, by which a change is noticed."""

import hashlib
from collections.abc import Mapping
from typing import NamedTuple

import bpy
import numpy as np

from ...sim.directions import Thing
from ...sim.heroes import Hero
from ...sim.layout import Place
from ...sim.movers import Mover
from .geometry import Part

HERO = " hero "  # in the digest of an object that carries one
MOVER = " mover "  # in that of an object that is a part of one, or is parented to one
# Steps in a unit, to which numbers are rounded: processors and versions of Blender differ in their last bits, and a
# farm must not find a shot stale. It is no round number, so that round sizes do not fall half way between two steps.
GRID = np.pi * 1e6


class Digests(NamedTuple):
    """Equal for equal geometry, whatever the objects are called."""

    scenery: str
    places: dict[int, str]  # of sources, goals, links' ends, heroes, movers and behaviors' objects, by session_uid


def object_digests(
    places: Mapping[bpy.types.Object, Place],
    ends: Mapping[int, np.ndarray],
    things: Mapping[int, Thing],
    contents: Mapping[int, list[np.ndarray]],
    heroes: Mapping[int, list[Hero]],
    movers: Mapping[int, str],
) -> dict[int, str]:
    """By session_uid. An object that has several uses has the digests of all."""
    digests = {thing.session_uid: hash_arrays(place.point, place.triangles) for thing, place in places.items()}
    for more in (
        {uid: hash_arrays(point) for uid, point in ends.items()},
        {uid: _hash_thing(thing) for uid, thing in things.items()},
        {uid: hash_arrays(*arrays) for uid, arrays in contents.items()},
        {uid: HERO + " ".join(sorted(map(hash_hero, own))) for uid, own in heroes.items()},
        {uid: MOVER + digest for uid, digest in movers.items()},
    ):
        digests |= {uid: digests.get(uid, "") + digest for uid, digest in more.items()}
    return digests


def hash_part(part: Part) -> str:
    """The shape goes first, so that giving a part an area leaves the order of the parts alone."""
    shape = hash_arrays(np.array(str(part.use.role)), *part.shape)
    if part.use.is_volume:
        return f"{shape} volume {part.use.area}"
    return shape if part.areas is None else f"{shape} {hash_arrays(part.areas)}"


def _hash_thing(thing: Thing) -> str:
    form, shapes = (
        np.array([thing.facing, thing.is_cube, *thing.size]),
        np.array(sorted(map(hash_arrays, thing.shapes))),
    )
    info = np.array([thing.info.purpose, thing.info.count, *map(_hash_thing, thing.info.slots)] if thing.info else [])
    lines = np.array(
        [*map(hash_arrays, (*thing.curves, *thing.radii, *([] if thing.views is None else [thing.views])))]
    )
    return hash_arrays(
        thing.track, form, shapes, lines, info, np.array(list(thing.properties)), *thing.properties.values()
    )


def hash_hero(hero: Hero) -> str:
    return hash_arrays(hero.boxes, np.array(hero.berth))


def hash_mover(mover: Mover) -> str:
    said = np.array([mover.rate, mover.start, mover.is_physical, mover.is_hero, mover.is_tread], float)
    later = (mover.later.matrices, mover.later.is_shown) if mover.later else ()
    return hash_arrays(mover.vertices, mover.triangles, mover.roles, mover.matrices, mover.is_shown, said, *later)


def hash_arrays(*arrays: np.ndarray) -> str:
    digest = hashlib.sha256()
    for array in arrays:
        settled = np.rint(np.multiply(array, GRID, dtype=float)) + 0.0 if array.dtype.kind == "f" else array
        digest.update(np.ascontiguousarray(settled).reshape(-1).view(np.uint8).data)
    return digest.hexdigest()
