"""Shows who is picked, what the highlighted edit does, and the box that is being dragged."""

import functools

import bpy
import gpu
import numpy as np

from ...operators.picking import FOOTFALL_OT_pick_people
from ...scene.editing.aims import EYES, aim_of, eyes_of, watched_row
from ...scene.editing.results import Shown
from ...scene.picking import bodies_to_pick, picked_codes
from ...scene.properties.edit import matrix_of
from ...scene.properties.lists import Entry, active_in
from ...scene.units import metres_per_unit
from ...sim.editing.edited import Report
from ...sim.editing.excerpts import Excerpt
from ...sim.survey.palette import CYAN, GRAY, RED, WHITE
from .. import preview
from . import strokes

PICKED = (1.3, 1.3, 0.2)  # brighter than any crowd, also in shade
_MOST_PATHS, _MOST_STEPS = 100, 200  # that are drawn
_LINE_WIDTH = 2.0


def draw_edits(scene: bpy.types.Scene, shown: Shown, time: float) -> None:
    """In metres from the Recording's origin."""
    edited, lost = shown.edited, [remarks.lost for remarks in shown.remarks.values() if len(remarks.lost)]
    if len(codes := picked_codes(scene)):
        preview.draw_marks(edited, bodies_to_pick(scene, edited, time), np.isin(edited.identities, codes), PICKED)
    if lost:
        is_lost = np.isin(np.arange(len(edited.appears)), np.concatenate(lost))
        preview.draw_marks(edited, edited.bodies_at(time), is_lost, RED)
    edit, report = active_in(scene, "edit"), shown.reports.get(scene.footfall.active_edit)
    if not (edit and report and report.before and report.after):
        return
    if edit.kind == "GAZE" and edit.frame_start <= scene.frame_current <= edit.frame_end:
        if (target := _aim_now(edit, shown, time)) is not None:
            strokes.draw(_sight_lines(shown, report, time, target), _LINE_WIDTH / 2)
    elif edit.kind != "GAZE" and edit.handle and edit.handle.visible_get() and edit.handle.select_get():
        strokes.draw_boldly(_paths(report.before, GRAY) + _paths(report.after, CYAN), _LINE_WIDTH)


def draw_box(context: bpy.types.Context) -> None:
    """In pixels."""
    if (box := FOOTFALL_OT_pick_people.box) and box[0] == context.region.as_pointer():
        (left, low), (right, high) = box[1]
        corners = np.array([(left, low, 0), (right, low, 0), (right, high, 0), (left, high, 0)], float)
        gpu.state.blend_set("ALPHA")
        strokes.draw(strokes.strokes_of(np.stack([corners, np.roll(corners, 1, axis=0)], axis=1), WHITE), 1.0)


def release() -> None:
    _paths.cache_clear()


@functools.lru_cache(maxsize=2)
def _paths(people: Excerpt, color: tuple[float, ...]) -> strokes.Strokes:
    offsets = people.recording.offsets
    places = offsets[:: len(offsets) // _MOST_STEPS + 1, : len(people) : len(people) // _MOST_PATHS + 1]
    lines = np.stack([places[:-1], places[1:]], axis=2).reshape(-1, 2, 3)
    return strokes.strokes_of(lines[np.isfinite(lines).all(axis=(1, 2))], color)


def _aim_now(edit: Entry, shown: Shown, time: float) -> np.ndarray | None:
    if thing := aim_of(edit):
        return np.array(matrix_of(thing).translation) * metres_per_unit(edit.id_data)
    row = watched_row(edit, shown.edited)
    return None if row is None else eyes_of(shown.edited, row, np.array([time]))[0]


def _sight_lines(shown: Shown, report: Report, time: float, target: np.ndarray) -> strokes.Strokes:
    bodies = shown.edited.bodies_at(time)
    own = np.flatnonzero(np.isin(bodies.rows, report.rows[:: len(report.rows) // _MOST_PATHS + 1]))
    eyes = bodies.feet[own] + np.outer(bodies.heights[own], (0, 0, EYES))
    lines = np.stack([eyes, np.broadcast_to(target, eyes.shape)], axis=1)
    return strokes.strokes_of(lines - shown.edited.simulated.origin, CYAN)
