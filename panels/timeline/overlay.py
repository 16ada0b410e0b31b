"""Paints the chart at the foot of every Timeline and Dope Sheet, on its frames. Blender's playhead passes over it."""

import functools

import blf
import bpy
import gpu
import numpy as np
from gpu_extras.batch import batch_for_shader

from ...scene.inspector import Subject, shown_subject
from ...scene.status import status_of
from ...sim.inspection import timeline_of
from ..viewport import strokes
from .chart import Chart, Marks, Word
from .inks import inks_for

_FONT = 0
_LINE = 1.55  # of the font's size
_RULER, _SCROLL_BAR, _MARKERS = 23, 12, 42  # pixels at a scale of 1, which Blender keeps for itself
_CURVE_WIDTH = 2
_CORNERS = [(0, 1), (2, 1), (2, 3), (0, 1), (2, 3), (0, 3)]  # a box's two triangles

_timeline = functools.lru_cache(maxsize=1)(timeline_of)
release = _timeline.cache_clear


def draw_timeline() -> None:
    """The names go in the region of the channels, or over the first frames if that is closed."""
    context = bpy.context
    if not (context.scene.footfall.inspector.show_timeline and (subject := shown_subject(context.scene))):
        return
    region, regions = context.region, {region.type: region for region in context.area.regions}
    chart = _chart(context, subject, regions["WINDOW"])
    if region.type == "CHANNELS":
        return _paint(chart.names(region.width), chart.line)
    gutter = chart.names_width() if chart.is_legible and regions["CHANNELS"].width <= 1 else 0
    left, right = (subject.time_of(region.view2d.region_to_view(x, 0)[0]) for x in (0, region.width))
    scale = region.width / (right - left)
    _paint(chart.tracks(region.width, -left * scale, scale, gutter), chart.line)
    if gutter:
        _paint(chart.names(gutter), chart.line)
    _paint(_notice(chart, region.width, status_of(context.scene).simulation_is_stale), chart.line)


def _chart(context: bpy.types.Context, subject: Subject, frames: bpy.types.Region) -> Chart:
    scale = context.preferences.system.ui_scale
    size, shift = context.preferences.ui_styles[0].widget.points * scale, frames.y - context.region.y
    blf.size(_FONT, size)
    has_markers = context.space_data.show_markers and len(context.scene.timeline_markers) > 0
    top, line = shift + frames.height - _RULER * scale, _LINE * size
    bottom = shift + min((_MARKERS if has_markers else _SCROLL_BAR) * scale, max(top - shift - line, 0))
    story = subject.story
    return Chart(_timeline(story), inks_for(story), bottom, top, line, lambda text: blf.dimensions(_FONT, text)[0])


def _notice(chart: Chart, width: float, is_stale: bool) -> Marks:
    text = "Stale: simulate again" if is_stale else "Drag taller for more" if chart.is_cut else ""
    if not text:
        return Marks([], [], [])
    left, high = width - chart.measure(text) - 2 * chart.line, chart.bottom + chart.line
    word = Word(text, left + chart.line / 2, high - chart.line / 2, chart.inks.gray(1))
    return Marks([((left, chart.bottom, width, high), chart.inks.paper)], [], [word])


def _paint(marks: Marks, line: float) -> None:
    gpu.state.blend_set("ALPHA")
    if marks.boxes:
        boxes, colors = zip(*marks.boxes, strict=True)
        corners = np.rint(np.array(boxes, np.float32))[:, _CORNERS].reshape(-1, 2)
        tints = np.repeat(np.array([(*color, 1) for color in colors], np.float32), len(_CORNERS), axis=0)
        shader = gpu.shader.from_builtin("FLAT_COLOR")
        batch_for_shader(shader, "TRIS", {"pos": corners, "color": tints}).draw(shader)
    for pieces, color in marks.lines:
        strokes.draw(strokes.strokes_of(pieces @ np.eye(2, 3), color), _CURVE_WIDTH)
    for text, left, middle, color in marks.words:
        blf.color(_FONT, *color, 1)
        blf.position(_FONT, round(left), round(middle - 0.22 * line), 0)
        blf.draw(_FONT, text)
    gpu.state.blend_set("NONE")
