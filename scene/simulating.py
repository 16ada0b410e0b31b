"""What Simulate and live mode share: the shot as it is now, and what is kept of earlier runs."""

import functools
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import bpy

from ..sim.errors import FootfallError
from ..sim.shot import Shot
from . import noticing, status
from .devices.building import settle_devices
from .nodes.syncing import sync_all, unwritten
from .properties.classed import settle_classes
from .properties.generated import stored_names
from .read.locks import forget_locks
from .read.named import all_strings, named_objects
from .read.scenery import Reading, read_scenery
from .read.shot import read_shot
from .read.weights import forget_weights
from .units import frame_rate

if TYPE_CHECKING:
    from ..sim.resuming.history import History

NO_CROWD = "Add a crowd first, or switch one on"

_last_read: list[tuple[object, Reading]] = []  # with its `_read_from`


@functools.cache
def history() -> "History":
    """One serves all scenes, so that its bound on memory holds."""
    from ..sim.resuming.history import History  # imports numba

    return History()


def forget_runs() -> None:
    history.cache_clear()
    forget_locks()
    _last_read.clear()


def reading_of(scene: bpy.types.Scene, may_reuse: bool = False) -> Reading:
    """A reading may be used again only where Blender reports every edit, which it does not for all that scripts do."""
    sync_all()
    settle_classes(scene)
    settle_devices(scene)
    noticing.note_playback()
    if may_reuse and _last_read and _last_read[0][0] == _read_from(scene):
        return _last_read[0][1]
    _last_read.clear()
    forget_weights()  # a script can paint them without an update
    reading = read_scenery(scene)
    status.learn(scene, reading.digests)
    if may_reuse:
        _last_read.append((_read_from(scene), reading))
    return reading


def is_all_watched(scene: bpy.types.Scene) -> bool:
    """Blender reports no edits to what it does not show."""
    return all(thing.hide_render or thing.visible_get() or "footfall_output" in thing for thing in scene.objects)


def shot_of(scene: bpy.types.Scene, reading: Reading) -> Shot:
    shot = read_shot(scene, reading)
    if not (shot.crowds or shot.locks):
        raise FootfallError(NO_CROWD)
    if unfinished := unwritten(shot.sources):
        raise FootfallError(unfinished[0])
    return shot


def _read_from(scene: bpy.types.Scene) -> object:
    """It changes with all that a reading depends on, and not with the numbers that only the simulation takes."""
    state, settings = status.state_of(scene), scene.footfall
    named = {thing.session_uid for thing in named_objects(scene)}, all_strings(scene)
    times = (
        scene.frame_end,
        frame_rate(scene),
        [(marker.frame, _plain(marker.camera)) for marker in scene.timeline_markers if marker.camera],
    )
    looks = _plain(scene.camera), scene.render.use_simplify, scene.render.simplify_subdivision_render
    frame = (
        scene.render.resolution_x * scene.render.pixel_aspect_x,
        scene.render.resolution_y * scene.render.pixel_aspect_y,
    )
    choices = [[*_choices(crowd)] for crowd in settings.crowds]
    return (
        scene.session_uid,
        state,
        noticing.counts.of_data,
        status.names_in(scene),
        named,
        times,
        looks,
        frame,
        choices,
    )


def _choices(group: bpy.types.PropertyGroup) -> Iterator[object]:
    """All that is set in it, but for numbers."""
    for value in (getattr(group, name) for name in stored_names(group)):
        if isinstance(value, bpy.types.PropertyGroup | bpy.types.bpy_prop_collection):
            yield [[*_choices(own)] for own in ([value] if isinstance(value, bpy.types.PropertyGroup) else value)]
        elif isinstance(value, bool | str | bpy.types.ID | None):
            yield _plain(value)


def _plain(value: Any) -> object:
    return value.session_uid if isinstance(value, bpy.types.ID) else value
