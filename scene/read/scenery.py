"""A scene's set, read as it renders on the first frame."""

import hashlib
from dataclasses import dataclass
from typing import NamedTuple

import bpy
import numpy as np

from ...sim.shot import Place, Role, Scenery
from ..units import metres_per_unit
from .geometry import Part, Shape, filled_outline, read_parts
from .places import anchor_of, make_place
from .roster import places_of, roster_of
from .size import size_notes
from .stage import as_rendered


class Digests(NamedTuple):
    """Equal for equal geometry, whatever the objects are called."""

    scenery: str
    places: dict[int, str]  # by session_uid


@dataclass(frozen=True)
class Reading:
    scenery: Scenery
    places: dict[int, Place]  # sources and goals that are in the scene, by their objects' session_uid
    markers: tuple[Place, ...]  # those that are read as Role.MARKER: they render, as part of the set would
    digests: Digests
    notes: tuple[str, ...]  # warnings


def read_scenery(scene: bpy.types.Scene) -> Reading:
    roster = roster_of(scene)
    wanted = places_of(scene) & roster.keys()
    with as_rendered(scene, roster) as depsgraph:
        parts = read_parts(scene, depsgraph, roster)
        outlined = wanted - {part.owner for part in parts}
        fillings = {thing: filled_outline(thing.evaluated_get(depsgraph)) for thing in outlined}
        origins = {thing: np.array(thing.evaluated_get(depsgraph).matrix_world.translation) for thing in wanted}

    # In an order that depends on the geometry alone, so that renaming or regrouping objects changes no result.
    hashed = sorted(((_hash(np.array(str(part.role)), *part.shape), part) for part in parts), key=lambda pair: pair[0])
    parts = [part for _, part in hashed]
    scale = metres_per_unit(scene)
    places = {
        thing: make_place(
            thing.name,
            origin * scale,
            [fillings[thing] * scale]
            if thing in fillings
            else [part.shape.corners for part in parts if part.owner == thing],
            roster[thing] == Role.FLOOR,
        )
        for thing, origin in origins.items()
    }
    parts = [part for part in parts if part.role is not None]
    notes = size_notes(parts, [place.point for place in places.values()])
    solids = _joined([part.shape for part in parts if part.role != Role.MARKER])
    anchors = np.array(sorted(anchor_of(place, solids).tolist() for place in places.values())).reshape(-1, 3)
    return Reading(
        _scenery(parts, anchors),
        {thing.session_uid: place for thing, place in places.items()},
        tuple(place for thing, place in places.items() if roster[thing] == Role.MARKER),
        Digests(
            _hash(np.array([digest for digest, _ in hashed]), anchors),
            {thing.session_uid: _hash(place.point, place.triangles) for thing, place in places.items()},
        ),
        notes,
    )


def _scenery(parts: list[Part], anchors: np.ndarray) -> Scenery:
    rows = {owner: row for row, owner in enumerate(dict.fromkeys(part.owner for part in parts))}
    counts = np.array([len(part.shape.triangles) for part in parts], int)
    return Scenery(
        *_joined([part.shape for part in parts]),
        roles=np.repeat(np.array([part.role for part in parts], np.uint8), counts),
        owners=np.repeat(np.array([rows[part.owner] for part in parts], np.int32), counts),
        names=tuple(owner.name for owner in rows),
        anchors=anchors,
    )


def _joined(shapes: list[Shape]) -> Shape:
    firsts = np.cumsum([0, *(len(shape.vertices) for shape in shapes)]).tolist()
    triangles = [shape.triangles + first for shape, first in zip(shapes, firsts, strict=False)]
    return Shape(
        np.concatenate([np.empty((0, 3)), *(shape.vertices for shape in shapes)]),
        np.concatenate([np.empty((0, 3), np.int32), *triangles]),
    )


def _hash(*arrays: np.ndarray) -> str:
    digest = hashlib.sha256()
    for array in arrays:
        digest.update(np.ascontiguousarray(array).reshape(-1).view(np.uint8).data)
    return digest.hexdigest()
