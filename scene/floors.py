"""Each scene's Floors, one to a profile. They live in memory only, and are built again when missing or stale."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import bpy
import numpy as np

from ..sim.areas import plan_areas
from ..sim.errors import FootfallError
from ..sim.layout import Layout, Place, Role, Scenery
from ..sim.profiles import Profile
from ..sim.progress import Progress, Work, within
from .flocks import flies
from .properties.lists import Entry
from .properties.profile import active_profile
from .read.digests import Digests
from .read.layout import floor_digest, read_layout, read_profile
from .read.places import probes_on
from .read.scenery import Reading

if TYPE_CHECKING:
    from ..sim.navigation import Floor, Pieces

_PROBED_TRIANGLES = 256
_FAR_BELOW = 1000.0  # m
_NO_FLOOR = "There is no floor"
_TOKEN = np.array([(-200.0, -200, -100), (-180, -200, -100), (-200, -180, -100)])  # m from the least corner of all


@dataclass(frozen=True, eq=False)
class BuiltFloor:
    floor: "Floor"
    profile_key: int
    digests: Digests  # of the set as it was read
    digest: str  # its `floor_digest`
    pieces: "Pieces"  # all that has been cut from this scenery, for any profile


_floors: dict[int, dict[int, BuiltFloor]] = {}  # by the scene's session_uid, then by the profile's key


def floor_of(scene: bpy.types.Scene, profile: Entry | None = None) -> BuiltFloor | None:
    """The floor that was built last for a profile, or else for the active one. It may be stale."""
    return _floors.get(scene.session_uid, {}).get((profile or active_profile(scene)).key)


def forget_floors() -> None:
    _floors.clear()


def fresh_floor(scene: bpy.types.Scene, reading: Reading, profile: Entry | None = None) -> Work[BuiltFloor]:
    """The floor of what has been read, by default the active profile's. It is the scene's only after `keep_floor`."""
    return (yield from fresh_floors(scene, reading, [profile or active_profile(scene)]))[0]


def fresh_floors(
    scene: bpy.types.Scene, reading: Reading, profiles: Iterable[Entry], layout: Layout | None = None
) -> Work[list[BuiltFloor]]:
    """One for each profile, however often it is given. Give a `layout` only for floors that will not be kept.

    Where movers are all that there is to stand on, each is a token one far off.
    """
    layout, digests = layout or read_layout(scene, reading), reading.digests
    wanted = {entry.key: (read_profile(entry), floor_digest(scene, digests, entry)) for entry in profiles}
    kept = _floors.get(scene.session_uid, {})
    same = [built for built in kept.values() if built.digests.scenery == digests.scenery]
    pieces = {key: piece for built in same for key, piece in built.pieces.items()}
    work = _building(layout, digests, wanted, dict(kept), pieces)
    return _or_tokens(work, reading, wanted, layout) if reading.movers else work


def _building(
    layout: Layout,
    digests: Digests,
    wanted: dict[int, tuple[Profile, str]],
    kept: dict[int, BuiltFloor],
    pieces: "Pieces",
) -> Work[list[BuiltFloor]]:
    """It holds nothing of Blender's, so the scene may change while it is paused."""
    floors = []
    yield Progress(0, "Loading the compiler")
    from ..sim.navigation import floor_steps  # numba takes a second to import
    from .compiling import noting_compilation

    for index, (key, (profile, digest)) in enumerate(wanted.items()):
        built = kept.get(key)
        if not built or (built.digest, built.floor.profile, layout_names(built.floor.layout)) != (
            digest,
            profile,
            layout_names(layout),
        ):
            work = noting_compilation(floor_steps(layout, profile, pieces))
            floor = yield from within(work, index / len(wanted), (index + 1) / len(wanted))
            built = BuiltFloor(floor, key, digests, digest, pieces)
        floors.append(built)
    return floors


def floors_to_stand_on(scene: bpy.types.Scene, reading: Reading, profiles: Iterable[Entry]) -> Work[list[BuiltFloor]]:
    """As `fresh_floors`. Crowds that all sit or fly need none, and get a token one far off, which is never kept."""
    profiles = list(profiles)
    work, crowds = fresh_floors(scene, reading, profiles), [crowd for crowd in scene.footfall.crowds if crowd.enabled]
    if not (reading.places and all(crowd.placement.mode == "SEATS" or flies(crowd) for crowd in crowds)):
        return work
    return _or_tokens(work, reading, {entry.key: (read_profile(entry), "") for entry in profiles})


def _or_tokens(
    work: Work[list[BuiltFloor]], reading: Reading, wanted: dict[int, tuple[Profile, str]], layout: Layout | None = None
) -> Work[list[BuiltFloor]]:
    """The scenery stays, for fliers to keep clear of and to hide behind."""
    try:
        return (yield from work)
    except FootfallError as error:
        if not str(error).startswith(_NO_FLOOR):
            raise
    old, points = reading.scenery, [place.point for place in reading.places.values()]
    lows = [one.matrices[:, :3, 3].min(axis=0) - np.linalg.norm(one.vertices, axis=1).max() for one in reading.movers]
    scenery = Scenery(
        np.r_[old.vertices, _TOKEN + np.min(np.r_[old.vertices, points + lows], axis=0)],
        np.r_[old.triangles, [len(old.vertices) + np.arange(3)]].astype(np.int32),
        np.r_[old.roles, Role.FLOOR].astype(np.uint8),
        np.r_[old.owners, len(old.names)].astype(np.int32),
        (*old.names, "No Floor"),
    )
    return (
        yield from _building(
            replace(layout, scenery=scenery, pins=()) if layout else Layout(scenery), reading.digests, wanted, {}, {}
        )
    )


def keep_floor(scene: bpy.types.Scene, *fresh: BuiltFloor) -> None:
    """Make floors of one reading the scene's. Free those that are out of date, and pieces that no profile needs."""
    from ..sim.navigation import piece_key

    profiles, newest = scene.footfall.profiles, fresh[0]
    digests = {entry.key: floor_digest(scene, newest.digests, entry) for entry in profiles}
    floors = (*_floors.pop(scene.session_uid, {}).values(), *fresh)
    kept = {built.profile_key: built for built in floors if built.digest == digests.get(built.profile_key)}
    needed = {piece_key(newest.floor.layout, read_profile(entry)) for entry in profiles}
    for built in kept.values():
        for key in built.pieces.keys() - needed:
            del built.pieces[key]
    for uid in _floors.keys() - {other.session_uid for other in bpy.data.scenes}:
        del _floors[uid]
    _floors[scene.session_uid] = kept


def floor_notes(floors: Iterable[BuiltFloor], reading: Reading) -> tuple[str, ...]:
    """The warnings about a reading and its floors, each once."""
    notes = [note for built in floors for note in (*built.floor.notes, *_lost_floor_notes(built.floor, reading))]
    return tuple(dict.fromkeys((*reading.notes, *notes)))


def layout_names(layout: Layout) -> tuple[object, ...]:
    """A floor's messages hold these, so it is made again after a renaming, though it is not stale."""
    return layout.scenery.names, layout.areas, [link.name for link in layout.links], [pin.name for pin in layout.pins]


def _lost_floor_notes(floor: "Floor", reading: Reading) -> tuple[str, ...]:
    """Warn of each source or goal that might be a deck or a platform, and is not floor because it is a marker."""
    return tuple(
        f'"{place.name}" is a source or goal, so people do not stand on it or walk round it. '
        "If it is part of the set, mark it as Floor or Obstacle; if not, disable it in renders"
        for place in reading.markers
        if _is_aloft(floor, place)
    )


def _is_aloft(floor: "Floor", place: Place) -> bool:
    """Whether any of its top has the floor more than a step beneath it."""
    probes = probes_on(place.triangles[plan_areas(place.triangles) > 0], _PROBED_TRIANGLES) - floor.world.origin
    heights = floor.world.drop(probes, 0, _FAR_BELOW)[1]
    return bool((probes[:, 2] - heights > floor.world.settings.step).any())
