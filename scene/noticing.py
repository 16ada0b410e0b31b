"""Notices edits, undoing, saving and loading, and has the status worked out again soon after."""

from dataclasses import dataclass

import bpy
from bpy.app.handlers import persistent

from . import status
from .hooks import Hooks
from .read.behaviors import read_events
from .read.motion import is_timed
from .read.pasture import weather_digest
from .read.sources import SUFFIXES, read_sources
from .read.stage import STAGE_NAME, is_staged
from .read.things import may_move
from .read.weights import forget_weights

QUIET_SECONDS = 0.2  # without an edit, before the status is worked out again
LOOK_SECONDS = 0.5  # between looks at the texts and the markers


@dataclass
class Counts:
    """Of the edits that Blender has reported, in any scene."""

    of_anything: int = 0
    of_data: int = 0  # of more than a scene's own settings
    has_played: bool = False  # since the last `note_playback`


counts = Counts()
_last_seen: list[object] = []


def note_playback() -> None:
    """Once it has stopped it counts as an edit, as one of keys cannot be told from their playing."""
    if counts.has_played and not is_playing():
        counts.of_anything, counts.of_data, counts.has_played = counts.of_anything + 1, counts.of_data + 1, False


def is_playing() -> bool:
    return any(window.screen.is_animation_playing for window in bpy.context.window_manager.windows)


def _refresh_windows() -> float | None:
    windows = bpy.context.window_manager.windows
    running = [operator for window in windows for operator in window.modal_operators]
    if any(operator.bl_idname.startswith("TRANSFORM_") or getattr(operator, "progress", None) for operator in running):
        return QUIET_SECONDS  # until the drag or the job is over
    if bpy.app.is_job_running("RENDER"):
        return QUIET_SECONDS
    for window in windows:
        with bpy.context.temp_override(window=window):
            status.refresh_after_edits(window.scene)
    status.redraw()
    return None


@persistent
def _refresh_soon(*_: object) -> None:
    counts.of_anything += 1
    if not bpy.app.background:  # where no timer ever runs, or is freed
        _cancel_refresh()
        bpy.app.timers.register(_refresh_windows, first_interval=QUIET_SECONDS)


def _look_for_edits() -> float:
    """Blender does not report typing in a text, the moving of a marker, or a change in a file."""
    scenes = [window.scene for window in bpy.context.window_manager.windows]
    seen = [read_sources(SUFFIXES), *map(read_events, scenes), *map(weather_digest, scenes)]
    if seen != _last_seen:
        _last_seen[:] = seen
        _refresh_soon()
    return LOOK_SECONDS


def _cancel_refresh() -> None:
    if bpy.app.timers.is_registered(_refresh_windows):
        bpy.app.timers.unregister(_refresh_windows)


def _is_of_data(update: bpy.types.DepsgraphUpdate) -> bool:
    """An edit of a scene lists its objects too, though they are as they were."""
    kind = update.id.id_type
    return update.is_updated_geometry or update.is_updated_transform if kind == "OBJECT" else kind != "SCENE"


@persistent
def _after_edit(scene: bpy.types.Scene, depsgraph: bpy.types.Depsgraph) -> None:
    if depsgraph.mode == "RENDER" or is_staged(depsgraph):
        return
    for update in depsgraph.updates if depsgraph.id_type_updated("ACTION") else ():
        status.key_notes.pop(update.id.original.session_uid, None)
    counts.of_data += any(map(_is_of_data, depsgraph.updates))
    if status.is_watching() or scene.footfall.characters:
        touched = {
            update.id.original.session_uid
            for update in depsgraph.updates
            if update.is_updated_geometry or update.is_updated_transform or update.id.id_type == "COLLECTION"
        }
        forget_weights(touched)
        status.touch(touched)
    _refresh_soon()


@persistent
def _after_frame(scene: bpy.types.Scene, depsgraph: bpy.types.Depsgraph) -> None:
    """An edit during playback is evaluated with the next frame, and is reported only among all that is animated."""
    if depsgraph.mode == "RENDER" or scene.name.startswith(STAGE_NAME):
        return
    counts.has_played |= is_playing()
    if scene.footfall.baked_stamp and not bpy.context.window_manager.footfall_live:  # too much is animated to look
        counts.of_data += 1
    elif edited := {update.id.original.session_uid for update in depsgraph.updates if _is_by_hand(update)}:
        counts.of_data += edited != {scene.session_uid}
        status.touch(edited)
        _refresh_soon()


def _is_by_hand(update: bpy.types.DepsgraphUpdate) -> bool:
    thing = update.id.original
    if thing.id_type != "OBJECT":
        return thing.id_type == "SCENE" and update.is_updated_geometry
    if thing.mode == "EDIT":
        return update.is_updated_geometry
    return update.is_updated_transform and not (thing.rigid_body or may_move(thing) or is_timed(thing))


@persistent
def _after_undoing(*_: object) -> None:
    counts.of_data += 1
    status.key_notes.clear()
    _refresh_soon()


@persistent
def _before_saving(*_: object) -> None:
    status.save_digests()


@persistent
def _after_loading(*_: object) -> None:
    status.forget()
    _subscribe()
    if bpy.context.scene.footfall.simulation or bpy.context.scene.footfall.check_digest:
        status.refresh(bpy.context.scene, measuring=False)  # before any edit
    _refresh_soon()


def _subscribe() -> None:
    """Turning to another scene or view layer is no edit. Loading a file ends these subscriptions."""
    for name in ("scene", "view_layer"):
        bpy.msgbus.subscribe_rna(key=(bpy.types.Window, name), owner=_HOOKS, args=(), notify=_refresh_soon)


_HOOKS = Hooks(
    (
        (bpy.app.handlers.depsgraph_update_post, _after_edit),
        (bpy.app.handlers.frame_change_post, _after_frame),
        (bpy.app.handlers.undo_post, _after_undoing),
        (bpy.app.handlers.redo_post, _after_undoing),
        (bpy.app.handlers.save_pre, _before_saving),
        (bpy.app.handlers.load_post, _after_loading),
    ),
    _look_for_edits,
)


def register() -> None:
    _HOOKS.add()
    _subscribe()
    _refresh_soon()


def unregister() -> None:
    _HOOKS.remove()
    bpy.msgbus.clear_by_owner(_HOOKS)
    _cancel_refresh()
    if status.is_watching():
        status.save_digests()
    status.forget()
