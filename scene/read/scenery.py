"""A scene's set, read as it renders on the first frame."""

from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass, field

import bpy
import numpy as np

from ...sim.directions import Thing
from ...sim.errors import FootfallError
from ...sim.heroes import Hero
from ...sim.layout import Place, Role, Scenery, Volume
from ...sim.movers import Mover
from ...sim.placement import Marks
from ..units import metres_per_unit
from .areas import NO_AREA, unknown_area_notes
from .carriers import Group, groups_in, is_tread
from .classes import classed_in
from .digests import Digests, hash_arrays, hash_hero, hash_mover, hash_part, object_digests
from .footing import Deforming, deforming_in, lies_on
from .geometry import Part, filled_outline, joined, read_parts
from .heroes import Heroes, candidates_in, read_heroes
from .informed import informed_in, offers_of
from .marked import marked_in, seating_of
from .movers import Found, Groups, Sight, Tether, carrier_matrices, read_later, read_movers, riders_among, sights_of
from .named import all_strings, named_objects, props_of
from .placement import read_placings
from .places import anchor_of, make_place
from .playing import Track, play
from .roster import Roster, Use, ends_of, places_of, roster_of
from .size import size_notes
from .stage import as_rendered
from .stand_ins import with_stand_ins
from .terrain import Terrain, pasture_objects, read_terrain
from .things import read_things, sight


@dataclass(frozen=True)
class Reading:
    scenery: Scenery
    places: dict[int, Place]  # sources and goals that are in the scene, by their objects' session_uid
    markers: tuple[Place, ...]  # those that are read as Role.MARKER: they render, as part of the set would
    ends: dict[int, np.ndarray]  # (3,) the ends of links that are in the scene, by their objects' session_uid
    digests: Digests
    notes: tuple[str, ...]  # warnings
    things: dict[int, Thing]  # informed objects, and those of behaviors, that are in the scene, by session_uid
    marks: dict[int, Marks]  # by the crowd's key
    heroes: tuple[Hero, ...]
    movers: tuple[Mover, ...] = ()  # they are no part of the scenery
    tethers: tuple[Tether, ...] = ()  # one for each mover
    deforming: tuple[Deforming, ...] = ()
    terrain: Terrain = field(default_factory=Terrain)  # of the pasture


def read_scenery(
    scene: bpy.types.Scene,
    more_places: Set[bpy.types.Object] = frozenset(),
    spots: Sequence[Place] = (),
    loose: Set[bpy.types.Object] = frozenset(),
) -> Reading:
    """`more_places` and `spots` are sources and goals besides those of the crowds.

    `loose` objects, with their descendants, are movers even if nothing moves them.
    """
    wanted, ends, scale = places_of(scene).union(more_places), ends_of(scene), metres_per_unit(scene)
    roster = roster_of(scene, wanted)
    wanted, named, marked = (wanted - seating_of(scene)) & roster.keys(), named_objects(scene), marked_in(scene)
    with as_rendered(scene, roster.keys() | ends | marked | pasture_objects(scene)) as depsgraph:
        placings, terrain = read_placings(scene, depsgraph, wanted, marked), read_terrain(scene, depsgraph)
        roster = {thing: use for thing, use in roster.items() if use.role != Role.AUTO or thing not in placings.unseen}
        parts = read_parts(scene, depsgraph, roster)
        groups = groups_in(scene, roster, loose)
        matrices = carrier_matrices(scene, depsgraph, groups)
        sightings = sight(scene, depsgraph, named.union(informed_in(scene), classed_in(scene)) & roster.keys(), parts)
        outlined = wanted - {part.owner for part in parts}
        fillings = {thing: filled_outline(thing.evaluated_get(depsgraph)) for thing in outlined}
        origins = {
            thing: np.array(thing.evaluated_get(depsgraph).matrix_world.translation, float) * scale
            for thing in wanted | ends
        }

    things = read_things(scene, sightings, named - props_of(scene), all_strings(scene), offers_of(named)[1])

    def sift(parts: list[Part]) -> list[Part]:
        return [part for part in with_stand_ins(scene, parts, things) if part.use != Use(None) or part.owner in wanted]

    parts = sift(parts)
    heroes, found, motion_notes = _read_motion(scene, roster, groups, sights_of(groups, parts, matrices), sift)
    movers, riders = tuple(one.mover for one in found), riders_among(wanted, found)
    moving = {owner: digest for one in found for digest in [hash_mover(one.mover)] for owner in one.owners}
    parts = [part for part in parts if part.owner in wanted or part.owner not in heroes.owners]
    # In an order that depends on the geometry alone, so that renaming or regrouping objects changes no result.
    hashed = sorted(((hash_part(part), part) for part in parts), key=lambda pair: pair[0])
    parts = [part for _, part in hashed]
    corners = {thing: [filling * scale] for thing, filling in fillings.items()}
    corners |= {thing: [part.shape.corners for part in parts if part.owner == thing] for thing in wanted - outlined}
    places = {
        thing: make_place(thing.name, origins[thing], corners[thing], roster[thing].role == Role.FLOOR)
        for thing in wanted
    }
    volumes, volume_notes = _volumes([part for part in parts if part.use.is_volume])
    markers = {thing: place for thing, place in places.items() if roster[thing].role == Role.MARKER}
    aboard = riders.intersection(markers)
    aboard |= {part.owner for part in parts if part.use.role == Role.MARKER and lies_on(part.shape.corners, movers)}
    whole = [part for part in parts if part.use.role is not None]
    hashed = [(digest, part) for digest, part in hashed if not _is_carried(part, moving.keys(), aboard)]
    parts, used = (
        [part for _, part in hashed if part.use.role is not None],
        (*places.values(), *placings.anchors, *spots),
    )
    solids = joined([part.shape for part in parts if part.use.role != Role.MARKER])
    anchors = np.array(sorted(anchor_of(place, solids).tolist() for place in used)).reshape(-1, 3)
    points = {end.session_uid: origins[end] for end in ends}
    carried = {thing.session_uid: moving.get(thing, "") for thing in riders.union(moving)}
    contents = placings.contents | {uid: placings.contents.get(uid, []) + own for uid, own in terrain.contents.items()}
    digests = object_digests(places, points, things, contents, heroes.by_carrier, carried)
    return Reading(
        _scenery(parts, anchors, volumes),
        {thing.session_uid: place for thing, place in places.items()} | placings.seats,
        tuple(place for thing, place in markers.items() if thing not in aboard),
        points,
        Digests(hash_arrays(np.array([digest for digest, _ in hashed]), anchors), digests),
        size_notes(whole, [place.point for place in used]) + volume_notes + unknown_area_notes(scene) + motion_notes,
        things,
        placings.marks,
        tuple(sorted((hero for own in heroes.by_carrier.values() for hero in own), key=hash_hero)),
        movers,
        tuple(one.tether for one in found),
        deforming_in(whole),
        terrain,
    )


def _read_motion(
    scene: bpy.types.Scene,
    roster: Roster,
    groups: Groups,
    sights: dict[Group, Sight],
    sift: Callable[[list[Part]], list[Part]],
) -> tuple[Heroes, list[Found], tuple[str, ...]]:
    """The heroes, the movers and the warnings, from one playing of the scene."""
    candidates = candidates_in(scene, roster)
    tracks = {one.track for one in candidates} | {Track(group.carrier) for group in groups if group.is_played}
    blinking = {group.blinker for group in groups if group.blinker}.union(*(one.blinking for one in candidates))
    film = play(scene, tracks, blinking, {Track(group.carrier) for group in groups if not is_tread(group.carrier)})
    heroes = read_heroes(scene, candidates, film)
    sights = sights | read_later(scene, roster, groups, film, sift)
    return heroes, read_movers(scene, roster, sights, film, heroes.owners), film.notes


def _is_carried(part: Part, moving: Set[bpy.types.Object], aboard: Set[bpy.types.Object]) -> bool:
    return part.use.role is not None and part.owner in (aboard if part.use.role == Role.MARKER else moving)


def _scenery(parts: list[Part], anchors: np.ndarray, volumes: tuple[Volume, ...]) -> Scenery:
    rows = {owner: row for row, owner in enumerate(dict.fromkeys(part.owner for part in parts))}
    counts = np.array([len(part.shape.triangles) for part in parts], int)
    return Scenery(
        *joined([part.shape for part in parts]),
        roles=np.repeat(np.array([part.use.role for part in parts], np.uint8), counts),
        owners=np.repeat(np.array([rows[part.owner] for part in parts], np.int32), counts),
        names=tuple(owner.name for owner in rows),
        anchors=anchors,
        areas=_areas(parts),
        volumes=volumes,
    )


def _areas(parts: list[Part]) -> np.ndarray | None:
    if all(part.areas is None for part in parts):
        return None
    return np.concatenate(
        [np.full(len(part.shape.triangles), NO_AREA, np.int32) if part.areas is None else part.areas for part in parts]
    )


def _volumes(parts: list[Part]) -> tuple[tuple[Volume, ...], tuple[str, ...]]:
    """One for each copy, the largest in plan first, so that a small one inside it counts. Then the warnings."""
    for part in parts:
        if not np.isfinite(part.shape.vertices).all():
            raise FootfallError(f'The volume "{part.owner.name}" has a vertex that is not a number: repair it')
    volumes = [
        Volume(part.owner.name, part.use.area, corners)
        for part in parts
        if part.use.area != NO_AREA
        for corners in part.shape.corners.reshape(part.copies, -1, 3, 3)
    ]
    volumes.sort(key=lambda volume: (-np.ptp(volume.corners[..., :2], axis=(0, 1)).prod(), volume.area))
    idle = sorted({part.owner.name for part in parts if part.use.area == NO_AREA})
    return tuple(volumes), tuple(f'The volume "{name}" has no area: assign it one, or delete it' for name in idle)
