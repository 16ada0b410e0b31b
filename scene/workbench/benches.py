"""What each scene's viewport draws, and the job that brings it up to date. Drawing only looks here."""

from contextlib import suppress
from typing import TYPE_CHECKING, cast

import bpy

from ...sim.errors import FootfallError
from ...sim.layout import Layout
from ...sim.progress import Progress, Work, within
from .. import jobs
from ..floors import BuiltFloor, floor_of
from ..read.layout import read_layout
from ..status import Status, names_in, refresh, status_of
from .sightings import Sighting, forget_sightings, sighting_of

if TYPE_CHECKING:
    from .bench import Bench, Drawing
    from .stages import Stage

NO_BENCH = "Open the workbench first"

# By the scene's session_uid.
_stages: dict[int, "Stage"] = {}
_names: dict[int, object] = {}  # the `names_in` the scene at the last update
_failures: dict[int, tuple[object, str]] = {}  # the inputs with which the last update failed, and why


def _stage_of(scene: bpy.types.Scene) -> "Stage | None":
    """The last one made, which an open workbench goes on showing until the next is ready."""
    is_wanted = status_of(scene).floor or scene.footfall.workbench.is_open
    return _stages.get(scene.session_uid) if is_wanted else None


def drawing_of(scene: bpy.types.Scene) -> "Drawing | None":
    """With moving things where the viewport has them. Ask again after they have moved."""
    stage = _stage_of(scene)
    return stage.drawing(scene) if stage else None


def has_bench(scene: bpy.types.Scene) -> bool:
    stage = _stage_of(scene)
    return bool(stage and stage.still.is_bench and scene.footfall.workbench.is_open)


def bench_of(scene: bpy.types.Scene) -> "Bench | None":
    return cast("Bench", drawing_of(scene)) if has_bench(scene) else None


def trouble_of(scene: bpy.types.Scene) -> str:
    """Why the floor is drawn without the moving things, if it is."""
    stage = _stage_of(scene)
    return stage.trouble if stage else ""


def dragged_in(scene: bpy.types.Scene) -> list[str]:
    """The names of the still objects that the probe follows."""
    return [_stages[scene.session_uid].sighting.names[uid] for uid in _loose_in(scene)]


def _may_drag(scene: bpy.types.Scene) -> bool:
    return scene.footfall.workbench.is_open and scene.footfall.workbench.show_probe


def _loose_in(scene: bpy.types.Scene) -> tuple[int, ...]:
    stage = _stage_of(scene)
    return stage.loose if stage and _may_drag(scene) else ()


def required_bench(scene: bpy.types.Scene) -> "Bench":
    if bench := bench_of(scene):
        return bench
    raise FootfallError(NO_BENCH)


def needs_building(scene: bpy.types.Scene) -> bool:
    """The scene's own floor is left stale while the workbench has one without the objects that are dragged."""
    status, stage = status_of(scene), _stage_of(scene)
    is_edited = bool(stage and stage.live and status.floor_inputs not in (None, stage.sighting.inputs))
    return is_edited or (not _loose_in(scene) and (status.floor is None or status.floor_is_stale))


def needs_naming(scene: bpy.types.Scene) -> bool:
    """Whether the workbench may be calling something by a name that it no longer has."""
    return status_of(scene).names not in (None, _names.get(scene.session_uid))


def needs_drawing(scene: bpy.types.Scene) -> bool:
    """Whether the active profile has a floor other than the one that is shown."""
    built, stage, sighting = status_of(scene).floor, _stage_of(scene), sighting_of(scene)
    if built is None or sighting is None or _loose_in(scene):
        return False
    if stage is None or (scene.footfall.workbench.is_open and not stage.still.is_bench):
        return True
    return stage.still.built is not built or stage.sighting.movers != sighting.movers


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
    if _loose_in(scene) and (outcome := (yield from _update_loose(scene))):
        _names[scene.session_uid] = names
        return outcome
    outcome = yield from within(jobs.build_floor(scene), 0, 0.6)
    yield from within(draw_steps(scene, True), 0.6, 1)
    _names[scene.session_uid] = names
    return outcome


def draw_steps(scene: bpy.types.Scene, is_open: bool) -> Work[None]:
    built, sighting = floor_of(scene), sighting_of(scene)
    if built and sighting:  # or else a setting was changed while it was being built
        yield from _show(scene, built, sighting, is_open, ())


def needs_loosening(scene: bpy.types.Scene) -> bool:
    """Whether an object of the still set has been moved, and the probe is to follow it from now on."""
    stage = _stage_of(scene)
    return bool(stage and stage.still.is_bench and _may_drag(scene) and stage.strays(scene))


def loosen_steps(scene: bpy.types.Scene) -> Work[None]:
    """It works from the last reading, so a drag can go on meanwhile."""
    stage = _stages[scene.session_uid]
    loose = (*stage.loose, *stage.strays(scene))
    stage.tried.update(loose)
    with suppress(FootfallError):  # they are all the floor that there is: it is built again as a whole
        yield from _show_loose(scene, stage.sighting, stage.layout, loose)


def _update_loose(scene: bpy.types.Scene) -> Work[jobs.Outcome | None]:
    """Nothing is cut again if only loose objects have changed."""
    uids = _loose_in(scene)
    reading = yield from jobs.read(scene)
    from ...sim.survey.loosening import can_loosen  # imports numba

    layout, sighting = read_layout(scene, reading), cast(Sighting, sighting_of(scene))
    loose = tuple(uid for uid in uids if uid in sighting.names and can_loosen(layout, sighting.names[uid]))
    with suppress(FootfallError):  # a whole build says what is wrong
        if loose:
            yield from _show_loose(scene, sighting, layout, loose)
            return jobs.Outcome("Updated the workbench", reading.notes)
    return None


def _show_loose(scene: bpy.types.Scene, sighting: Sighting, layout: Layout, loose: tuple[int, ...]) -> Work[None]:
    from .stages import remainder_steps

    built = yield from within(remainder_steps(scene, _stages[scene.session_uid], sighting, layout, loose), 0, 0.6)
    yield from within(_show(scene, built, sighting, True, loose, layout), 0.6, 1)


def _show(
    scene: bpy.types.Scene,
    built: BuiltFloor,
    sighting: Sighting,
    is_open: bool,
    loose: tuple[int, ...],
    layout: Layout | None = None,
) -> Work[None]:
    uid = scene.session_uid
    yield Progress(0, "Loading the compiler")
    from ..compiling import noting_compilation
    from .stages import stage_steps

    work = stage_steps(scene, _stages.get(uid), built, sighting, is_open, loose, layout or built.floor.layout)
    _stages[uid] = yield from noting_compilation(work)
    _failures.pop(uid, None)
    for gone in _stages.keys() - {other.session_uid for other in bpy.data.scenes}:
        del _stages[gone]


def note_motion() -> None:
    """Anything may be somewhere else."""
    for stage in _stages.values():
        stage.is_placed = False


def forget() -> None:
    _stages.clear()
    _names.clear()
    _failures.clear()
    forget_sightings()
