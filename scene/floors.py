"""Each scene's Floor. It lives in memory only, and is built again when it is missing or stale."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import bpy

from ..sim.areas import plan_areas
from ..sim.profiles import ADULT
from ..sim.progress import Progress, Work
from ..sim.settings import FloorSettings
from ..sim.shot import Layout, Place
from .read.places import probes_on
from .read.scenery import Reading
from .read.shot import floor_settings

if TYPE_CHECKING:
    from ..sim.navigation import Floor

_PROBED_TRIANGLES = 256
_FAR_BELOW = 1000.0  # m


@dataclass(frozen=True, eq=False)
class BuiltFloor:
    floor: "Floor"
    scenery_digest: str
    settings: FloorSettings


_floors: dict[int, BuiltFloor] = {}  # by the scene's session_uid


def floor_of(scene: bpy.types.Scene) -> BuiltFloor | None:
    """The floor that was built last, which may be stale."""
    return _floors.get(scene.session_uid)


def forget_floors() -> None:
    _floors.clear()


def fresh_floor(scene: bpy.types.Scene, reading: Reading) -> Work[BuiltFloor]:
    """The floor of what has been read. It becomes the scene's only through `keep_floor`."""
    built, settings = floor_of(scene), floor_settings(scene)
    if built and (built.scenery_digest, built.settings) == (reading.digests.scenery, settings):
        return built
    yield Progress(0, "Loading the compiler")
    from ..sim.navigation import floor_steps  # numba takes a second to import
    from .compiling import noting_compilation

    floor = yield from noting_compilation(floor_steps(Layout(reading.scenery), ADULT))
    return BuiltFloor(floor, reading.digests.scenery, settings)


def keep_floor(scene: bpy.types.Scene, built: BuiltFloor) -> None:
    _floors[scene.session_uid] = built


def lost_floor_notes(floor: "Floor", reading: Reading) -> tuple[str, ...]:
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
