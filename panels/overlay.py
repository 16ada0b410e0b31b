"""The viewport overlay: the floor, the workbench, the preview, the measures and the inspected agent."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy
import gpu
import numpy as np
from bpy.app.handlers import persistent

from ..operators.following import follows
from ..scene.editing.handles import MADE
from ..scene.editing.results import shown_of, time_now
from ..scene.inspector import Subject, shown_subject
from ..scene.live import session_of
from ..scene.measure.results import results_of
from ..scene.properties.lists import active_in
from ..scene.reasoning import PLACES
from ..scene.slots import SURVEYS, shown_object
from ..scene.starts import STARTS
from ..scene.status import status_of
from ..scene.store import Simulation
from ..scene.units import metres_per_unit
from ..scene.workbench.benches import bench_of, drawing_of, is_current
from ..sim.survey.framing import DEPTH_STEP
from . import measure, preview
from .timeline import overlay as timeline
from .viewport import (
    bones,
    cells,
    edits,
    floor,
    ground,
    guides,
    interactions,
    labels,
    marker,
    places,
    slots,
    starts,
    strokes,
)
from .viewport.lettering import Sheet

_LIFT = np.array([0, 0, 0.015])  # m, so that the ground does not show through
_NEARER = 0.002  # of the distance to the eye, for the same reason far away

_handles: list[tuple[Any, object, str]] = []  # the kind of editor, the handle and the region
_late_holders: set[Any] = set()  # modules that were imported when first needed


def draw() -> None:
    scene, status = bpy.context.scene, status_of(bpy.context.scene)
    if not bpy.context.space_data.overlay.show_overlays:
        return
    gpu.state.depth_test_set("LESS_EQUAL")
    live = (session := session_of(scene)) and session.preview
    if simulation := live or status.simulation:
        with _metres_from(simulation.recording.origin, scene):
            _draw_people(scene, simulation, is_live=bool(live))
    if scene.footfall.show_floor and (drawing := drawing_of(scene)):
        with _metres_from(drawing.origin + _LIFT, scene), _over_the_ground():
            if bench := bench_of(scene):
                floor.draw_bench(scene, bench, not (is_current(scene) or follows(scene)))
            else:
                floor.draw_plainly(drawing, status.floor_is_stale)
            interactions.draw_shapes(scene, drawing)
    if (survey := SURVEYS.of(scene)) and (thing := shown_object(scene)):
        with _metres_from(survey.origin + _LIFT, scene), _over_the_ground():
            slots.draw_slots(survey, thing.session_uid, SURVEYS.is_stale(scene))
    if results := results_of(scene):
        with _metres_from(results.study.recording.origin + 2 * _LIFT, scene), _over_the_ground():
            _measures().draw_measures(scene, results)
    if scene.footfall.show_cells and status.simulation and (grazing := status.simulation.recording.grazing):
        with _metres_from(2 * _LIFT + (grazing.lattice.x, grazing.lattice.y, 0), scene), _over_the_ground():
            cells.draw_cells(grazing)
    if found := STARTS.of(scene):
        with _metres_from(found.origin + _LIFT, scene), _over_the_ground():
            starts.draw_starts(found, STARTS.is_stale(scene))
    if surveyed := PLACES.of(scene):
        with _metres_from(_LIFT, scene), _over_the_ground():
            places.draw_ways(surveyed, PLACES.is_stale(scene))
    if crowd := active_in(scene, "crowd"):
        with _metres_from(_LIFT, scene), _over_the_ground():
            guides.draw_guides(crowd)
    if subject := _marked(scene):
        with _metres_from(subject.axis(scene)[0] + _LIFT, scene), _over_the_ground():
            marker.draw_ring(subject)
    gpu.state.depth_test_set("NONE")


def draw_labels() -> None:
    context = bpy.context
    is_shown = context.space_data.overlay.show_overlays and context.scene.footfall.show_floor
    sheet = Sheet(context)
    if is_shown and (bench := bench_of(context.scene)):
        labels.draw_labels(context, sheet, bench)
    if is_shown and (drawing := drawing_of(context.scene)):
        interactions.draw_words(context, sheet, drawing)
    if context.space_data.overlay.show_overlays and (results := results_of(context.scene)):
        _measures().draw_words(context, sheet, results)
    if context.space_data.overlay.show_overlays and (surveyed := PLACES.of(context.scene)):
        places.draw_names(context, sheet, surveyed)
    entry = active_in(context.scene, "character") if context.scene.footfall.show_bones else None
    if context.space_data.overlay.show_overlays and entry and entry.armature and entry.armature.pose:
        bones.draw_mapping(context, entry)
    if context.space_data.overlay.show_overlays and (subject := _marked(context.scene)):
        marker.draw_number(context, subject)
    edits.draw_box(context)
    gpu.state.blend_set("NONE")


def _draw_people(scene: bpy.types.Scene, simulation: Simulation, is_live: bool) -> None:
    """Over a bake, only the people of the highlighted edit are previewed, while it may not show them as they are."""
    shown, time, status = shown_of(scene, simulation), time_now(scene, simulation), status_of(scene)
    time, report = min(time, simulation.seconds) if is_live else time, shown.reports.get(scene.footfall.active_edit)
    if scene.footfall.show_preview and (is_live or not status.is_simulation_baked):
        preview.draw_preview(shown.edited.troupes, time, status.heroes)
    elif scene.footfall.show_preview and report and (status.is_cast_changed or _is_dragging()):
        preview.draw_some(shown.edited.troupes[1:], time, report.rows)
    with _over_the_ground():
        edits.draw_edits(scene, shown, time)


def _is_dragging() -> bool:
    is_moving = any(one.bl_idname.startswith("TRANSFORM_") for one in bpy.context.window.modal_operators)
    return is_moving and MADE in (bpy.context.view_layer.objects.active or ())


def _measures() -> Any:
    from .measures import drawing  # imports numba, which measuring has loaded

    _late_holders.add(drawing)
    return drawing


def _marked(scene: bpy.types.Scene) -> Subject | None:
    subject = shown_subject(scene)
    return subject if subject and subject.moment(scene.frame_current_final).is_present else None


@contextmanager
def _metres_from(origin: np.ndarray, scene: bpy.types.Scene) -> Iterator[None]:
    with gpu.matrix.push_pop():
        gpu.matrix.scale_uniform(1 / metres_per_unit(scene))
        gpu.matrix.translate(origin.tolist())
        yield


@contextmanager
def _over_the_ground() -> Iterator[None]:
    gpu.state.blend_set("ALPHA")
    with gpu.matrix.push_pop_projection():
        projection = gpu.matrix.get_projection_matrix()
        if bpy.context.region_data.is_perspective:
            projection[2][3] *= 1 + _NEARER
            projection[2][2] += 3 * DEPTH_STEP  # with a small Clip Start, a step is metres deep
        gpu.matrix.load_projection_matrix(projection)
        yield
    gpu.state.blend_set("NONE")


@persistent
def _release(*_: object) -> None:
    for holder in (
        cells,
        edits,
        ground,
        interactions,
        places,
        slots,
        starts,
        strokes,
        labels,
        preview,
        timeline,
        measure,
        *_late_holders,
    ):
        holder.release()


def register() -> None:
    for space, function, region, stage in (
        (bpy.types.SpaceView3D, draw, "WINDOW", "POST_VIEW"),
        (bpy.types.SpaceView3D, draw_labels, "WINDOW", "POST_PIXEL"),
        (bpy.types.SpaceDopeSheetEditor, timeline.draw_timeline, "WINDOW", "POST_PIXEL"),
        (bpy.types.SpaceDopeSheetEditor, timeline.draw_timeline, "CHANNELS", "POST_PIXEL"),
    ):
        _handles.append((space, space.draw_handler_add(function, (), region, stage), region))
    bpy.app.handlers.load_pre.append(_release)


def unregister() -> None:
    bpy.app.handlers.load_pre.remove(_release)
    while _handles:
        space, handle, region = _handles.pop()
        space.draw_handler_remove(handle, region)
    _release()
