"""Live mode: a timer keeps a preview in step with the scene. It stores nothing, and holds nothing of Blender's."""

import time
from dataclasses import dataclass
from typing import TYPE_CHECKING

import bpy
from bpy.app.handlers import persistent
from bpy.props import BoolProperty

from ..sim.errors import FootfallError
from ..sim.progress import Work
from ..sim.shot import Shot
from ..sim.threads import set_threads
from . import noticing, status
from .floors import BuiltFloor, floors_to_stand_on, keep_floor
from .hooks import Hooks
from .read.cast import profile_of
from .read.locks import origins_of
from .read.roster import view_layer_of
from .read.shot import enabled_crowds, inputs_digest
from .simulating import forget_runs, history, reading_of, shot_of
from .store import Simulation
from .units import frame_rate

if TYPE_CHECKING:
    from ..sim.resuming.live import Live

SLICE_SECONDS, LONGEST_SLICE = 0.008, 0.1  # of work in a tick; it is longer where the window is slow to draw
BUSY_SECONDS, IDLE_SECONDS, OFF_SECONDS = 0.001, 0.01, 0.25  # from one tick to the next


@dataclass
class Session:
    scene: int  # its session_uid
    live: "Live"
    first_frame: int
    changes: int = -1  # their count when the scene was last looked at
    digest: str = ""  # of the shot that is followed
    building: tuple[Shot, Work[list[BuiltFloor]]] | None = None
    preview: Simulation | None = None
    error: str = ""
    is_behind: bool = True
    tick_end: float = float("inf")


_sessions: list[Session] = []  # one at the most


def session_of(scene: bpy.types.Scene) -> Session | None:
    return next((session for session in _sessions if session.scene == scene.session_uid), None)


def tick(scene: bpy.types.Scene, seconds: float) -> bool:
    """Work for about so long. Says whether there is more to do."""
    session, deadline = session_of(scene) or _begin(scene), time.perf_counter() + seconds
    before = session.preview, session.error, session.is_behind
    noticing.note_playback()
    try:
        if session.changes != noticing.counts.of_anything and session.live.is_ready and not session.building:
            _look(session, scene)
        is_busy = _build(session, scene, deadline)
        is_busy |= session.live.follow((scene.frame_current_final - session.first_frame) / frame_rate(scene), deadline)
    except FootfallError as error:
        session.error, session.digest, session.building, is_busy = str(error), "", None, False
    if (shown := session.live.shown) and not (session.preview and session.preview.recording is shown):
        session.preview = Simulation(shown, "", session.digest, session.first_frame, shown.seconds, (), {})
    session.is_behind = bool(session.building) or not (session.live.is_ready and session.live.is_true)
    if before != (session.preview, session.error, session.is_behind):
        status.redraw(("WINDOW",) if before[1:] == (session.error, session.is_behind) else ("WINDOW", "UI"))
    return is_busy or session.changes != noticing.counts.of_anything


def _begin(scene: bpy.types.Scene) -> Session:
    from ..sim.resuming.live import Live  # imports numba

    stored = status.status_of(scene).simulation
    live = Live(history(), stored.recording if stored else None)
    _sessions[:] = [Session(scene.session_uid, live, stored.first_frame if stored else scene.frame_start)]
    return _sessions[0]


def _look(session: Session, scene: bpy.types.Scene) -> None:
    try:
        set_threads(scene.footfall.threads)
        reading = reading_of(scene, may_reuse=True)
        if (digest := inputs_digest(scene, reading.digests) + repr(origins_of(scene))) != session.digest:
            session.building = (
                shot_of(scene, reading),
                floors_to_stand_on(scene, reading, map(profile_of, enabled_crowds(scene))),
            )
            session.digest, session.error, session.first_frame = digest, "", scene.frame_start
    finally:
        view_layer_of(scene).update()  # so that what reading has touched is not taken for an edit
        session.changes = noticing.counts.of_anything


def _build(session: Session, scene: bpy.types.Scene, deadline: float) -> bool:
    """Says whether the floors need more time."""
    while session.building:
        shot, work = session.building
        try:
            next(work)
        except StopIteration as end:
            keep_floor(scene, *end.value)
            session.live.change(shot, {built.floor.profile.name: built.floor for built in end.value})
            session.building = None
        if time.perf_counter() > deadline:
            break
    return session.building is not None


def _on_time() -> float:
    manager = bpy.context.window_manager
    if not (manager.footfall_live and manager.windows):
        _sessions.clear()
        return OFF_SECONDS
    is_held = any(getattr(one, "progress", None) for window in manager.windows for one in window.modal_operators)
    if is_held or bpy.app.is_job_running("RENDER") or not (window := manager.windows[0]).scene.is_editable:
        return OFF_SECONDS
    away = time.perf_counter() - _sessions[0].tick_end if _sessions else 0
    with bpy.context.temp_override(window=window):
        is_busy = tick(window.scene, min(max(away, SLICE_SECONDS), LONGEST_SLICE))
    _sessions[0].tick_end = time.perf_counter()
    return BUSY_SECONDS if is_busy else IDLE_SECONDS


def _switched(manager: bpy.types.WindowManager, context: bpy.types.Context) -> None:
    _sessions.clear()
    status.redraw()
    _HOOKS.remove()  # Blender drops a timer that has raised
    _HOOKS.add()


@persistent
def _forget(*_: object) -> None:
    _sessions.clear()
    forget_runs()


_HOOKS = Hooks(((bpy.app.handlers.load_pre, _forget),), _on_time)


def register() -> None:
    """The switch is the window manager's, so it is no part of a file or of undo."""
    bpy.types.WindowManager.footfall_live = BoolProperty(
        name="Live",
        description="Have the preview follow each change at once, also during playback. Only Simulate stores a result",
        update=_switched,
        options={"SKIP_SAVE"},
    )
    _HOOKS.add()


def unregister() -> None:
    _HOOKS.remove()
    _forget()
    del bpy.types.WindowManager.footfall_live
