"""Keeps the floor, the starts and the measures up to date from a timer, a slice at a time, while the user works on."""

import traceback
from dataclasses import dataclass

import bpy
from bpy.app.handlers import persistent

from ..scene import reasoning, slots, starts, status
from ..scene.hooks import Hooks
from ..scene.measure import results
from ..scene.workbench import benches
from ..sim.errors import FootfallError
from ..sim.progress import Progress, Work
from .long import TICK_SECONDS, LongOperator, advance

IDLE_SECONDS = 0.1


@dataclass
class _Update:
    scene_uid: int
    work: Work[object]
    progress: Progress
    is_apart: bool  # it neither reads the set nor changes the scene, so it may go on during a drag


_updates: list[_Update] = []  # one at most


def progress_of(scene: bpy.types.Scene) -> Progress | None:
    return next((update.progress for update in _updates if update.scene_uid == scene.session_uid), None)


def follows(scene: bpy.types.Scene) -> bool:
    """Whether a stale floor will be built again with no click."""
    settings = scene.footfall.workbench
    is_able = scene.is_editable and not benches.failure_of(scene) and bpy.context.mode == "OBJECT"
    return settings.is_open and settings.auto_update and is_able


def update_now(scene: bpy.types.Scene) -> None:
    """Whatever Auto Update says."""
    _begin(scene, benches.update_steps(scene))


def tick() -> float:
    """Do a slice of the work that is due. Gives the seconds until the next."""
    windows = {window.scene.session_uid: window for window in bpy.context.window_manager.windows}
    if LongOperator.progress or any(update.scene_uid not in windows for update in _updates):
        stop()
    elif not bpy.app.is_job_running("RENDER"):
        is_dragging = any(map(_is_dragging, windows.values()))
        for uid, window in windows.items():
            with bpy.context.temp_override(window=window):
                if not _updates and follows(window.scene) and benches.needs_loosening(window.scene):
                    _begin(window.scene, benches.loosen_steps(window.scene), is_apart=True)
                if not (_updates or is_dragging):
                    _begin_if_due(window.scene)
                if _updates and _updates[0].scene_uid == uid and (_updates[0].is_apart or not is_dragging):
                    _advance(window.scene, _updates[0])
    return TICK_SECONDS if _updates else IDLE_SECONDS


def _is_dragging(window: bpy.types.Window) -> bool:
    return any(operator.bl_idname.startswith("TRANSFORM_") for operator in window.modal_operators)


def _begin_if_due(scene: bpy.types.Scene) -> None:
    if (benches.needs_building(scene) or benches.needs_naming(scene)) and follows(scene):
        update_now(scene)
    elif scene.footfall.show_floor and benches.needs_drawing(scene) and not benches.failure_of(scene):
        _begin(scene, benches.draw_steps(scene, scene.footfall.workbench.is_open))
    elif not scene.is_editable or bpy.context.mode != "OBJECT":
        return
    elif slots.SURVEYS.is_stale(scene) and slots.shown_object(scene):
        _begin(scene, slots.follow_edits(scene))
    elif starts.STARTS.is_stale(scene):
        _begin(scene, starts.follow_edits(scene))
    elif reasoning.PLACES.is_stale(scene):
        _begin(scene, reasoning.follow_edits(scene))
    elif results.is_due(scene):
        _begin(scene, results.follow_edits(scene))


def _begin(scene: bpy.types.Scene, work: Work[object], is_apart: bool = False) -> None:
    stop()
    _updates.append(_Update(scene.session_uid, work, Progress(0, "Reading the scene"), is_apart))


def _advance(scene: bpy.types.Scene, update: _Update) -> None:
    try:
        update.progress, is_new = advance(update.work)
    except (StopIteration, FootfallError) as end:
        if isinstance(end, FootfallError):
            benches.note_failure(scene, str(end))
        stop()
        if not update.is_apart:
            status.refresh(scene)
        status.redraw()
    except Exception as error:  # raising it again would end the timer
        benches.note_failure(scene, f"The update failed: {error!r}")
        traceback.print_exc()
        stop()
    else:
        status.redraw(("UI", "WINDOW") if is_new else ("UI",))


@persistent
def stop(*_: object) -> None:
    """An undo takes the scene from under the work."""
    while _updates:
        _updates.pop().work.close()


@persistent
def _stir(*_: object) -> None:
    benches.note_motion()


@persistent
def _forget(*_: object) -> None:
    stop()
    benches.forget()
    results.forget()
    for findings in (slots.SURVEYS, starts.STARTS, reasoning.PLACES):
        findings.forget()


_HOOKS = Hooks(
    (
        (bpy.app.handlers.undo_pre, stop),
        (bpy.app.handlers.redo_pre, stop),
        (bpy.app.handlers.load_pre, _forget),
        (bpy.app.handlers.depsgraph_update_post, _stir),
        (bpy.app.handlers.frame_change_post, _stir),
    ),
    tick,
)


def register() -> None:
    _HOOKS.add()


def unregister() -> None:
    _HOOKS.remove()
    _forget()
