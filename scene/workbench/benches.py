"""What each scene's viewport draws, and the job that brings it up to date. Drawing only looks here."""

from typing import TYPE_CHECKING, cast

import bpy

from ...sim.errors import FootfallError
from ...sim.progress import Progress, Work, within
from .. import jobs
from ..floors import floor_of
from ..status import Status, names_in, refresh, status_of

if TYPE_CHECKING:
    from .bench import Bench, Drawing

NO_BENCH = "Open the workbench first"

# By the scene's session_uid.
_drawings: dict[int, "Drawing"] = {}
_names: dict[int, object] = {}  # the `names_in` the scene at the last update
_failures: dict[int, tuple[object, str]] = {}  # the inputs with which the last update failed, and why


def drawing_of(scene: bpy.types.Scene) -> "Drawing | None":
    """The last one made, which an open workbench goes on showing until the next is ready."""
    is_wanted = status_of(scene).floor or scene.footfall.workbench.is_open
    return _drawings.get(scene.session_uid) if is_wanted else None


def bench_of(scene: bpy.types.Scene) -> "Bench | None":
    drawing = drawing_of(scene)
    return cast("Bench", drawing) if drawing and drawing.is_bench and scene.footfall.workbench.is_open else None


def required_bench(scene: bpy.types.Scene) -> "Bench":
    if bench := bench_of(scene):
        return bench
    raise FootfallError(NO_BENCH)


def needs_building(scene: bpy.types.Scene) -> bool:
    return status_of(scene).floor is None or status_of(scene).floor_is_stale


def needs_naming(scene: bpy.types.Scene) -> bool:
    """Whether the workbench may be calling something by a name that it no longer has."""
    return status_of(scene).names not in (None, _names.get(scene.session_uid))


def needs_drawing(scene: bpy.types.Scene) -> bool:
    """Whether the active profile has a floor other than the one that is shown."""
    built, shown = status_of(scene).floor, (bench_of if scene.footfall.workbench.is_open else drawing_of)(scene)
    return built is not None and (shown is None or shown.built is not built)


def is_current(scene: bpy.types.Scene) -> bool:
    return not (needs_building(scene) or needs_drawing(scene))


def note_failure(scene: bpy.types.Scene, message: str) -> None:
    _failures[scene.session_uid] = _inputs(refresh(scene)), message


def failure_of(scene: bpy.types.Scene) -> str:
    """Why the last update failed, until something that the floor depends on is changed."""
    inputs, message = _failures.get(scene.session_uid, (None, ""))
    return message if inputs == _inputs(status_of(scene)) else ""


def _inputs(status: Status) -> object:
    return status.floor_inputs, status.floor


def update_steps(scene: bpy.types.Scene) -> Work[jobs.Outcome]:
    """Build the active profile's floor, if it is missing or stale, and all that the workbench shows of it."""
    names = names_in(scene)
    outcome = yield from within(jobs.build_floor(scene), 0, 0.6)
    yield from within(draw_steps(scene, True), 0.6, 1)
    _names[scene.session_uid] = names
    return outcome


def draw_steps(scene: bpy.types.Scene, is_open: bool) -> Work[None]:
    built, uid = floor_of(scene), scene.session_uid
    if built is None:  # a setting was changed while it was being built
        return
    if is_open and (shown := bench_of(scene)) and shown.built is built:
        _failures.pop(uid, None)
        return
    yield Progress(0, "Loading the compiler")
    from ..compiling import noting_compilation
    from .bench import bench_steps, drawing_steps

    _drawings[uid] = yield from noting_compilation(bench_steps(built) if is_open else drawing_steps(built))
    _failures.pop(uid, None)
    for gone in _drawings.keys() - {other.session_uid for other in bpy.data.scenes}:
        del _drawings[gone]


def forget() -> None:
    _drawings.clear()
    _names.clear()
    _failures.clear()
