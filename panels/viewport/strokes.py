"""The lines on and over the floor, in piece space. Each set is sent to the graphics card when it changes."""

import functools
from typing import TYPE_CHECKING, TypeAlias

import bpy
import gpu
import numpy as np
from gpu_extras.batch import batch_for_shader

from ...sim.survey.framing import between
from ...sim.survey.palette import AMBER, RED, WHITE, Color

if TYPE_CHECKING:
    from ...scene.workbench.bench import Bench, Drawing
    from ...sim.survey.probe import Finding
    from ...sim.survey.sketches import Sketch
    from ...sim.survey.views import View

Heights: TypeAlias = tuple[float, float]
Strokes: TypeAlias = list[tuple[gpu.types.GPUBatch, Color]]

_SHADER = "POLYLINE_UNIFORM_COLOR"
_HIDDEN = 0.3  # the opacity of a line behind something
_SHADES = 8  # of what a search explored


def draw(strokes: Strokes, width: float, opacity: float = 1.0, color: Color | None = None) -> None:
    shader = gpu.shader.from_builtin(_SHADER)
    shader.bind()
    shader.uniform_float("viewportSize", gpu.state.viewport_get()[2:])
    shader.uniform_float("lineWidth", width * bpy.context.preferences.system.ui_scale)
    for batch, own in strokes:
        shader.uniform_float("color", (*(color or own), opacity))
        batch.draw(shader)


def draw_boldly(strokes: Strokes, width: float) -> None:
    """With a dark edge, and faintly where something hides them."""
    test = gpu.state.depth_test_get()
    gpu.state.depth_test_set("NONE")
    draw(strokes, width, _HIDDEN)
    gpu.state.depth_test_set(test)
    draw(strokes, width + 2, 0.8, (0, 0, 0))
    draw(strokes, width)


def strokes_of(lines: np.ndarray, color: Color, heights: Heights = (-np.inf, np.inf)) -> Strokes:
    """The parts of (N, 2, 3) lines that are between two heights."""
    points = np.ascontiguousarray(between(lines, *heights).reshape(-1, 3), np.float32)
    if not len(points):
        return []
    return [(batch_for_shader(gpu.shader.from_builtin(_SHADER), "LINES", {"pos": points}), color)]


@functools.lru_cache(maxsize=2)
def edges(drawing: "Drawing", heights: Heights) -> tuple[Strokes, Strokes, Strokes]:
    """The walls, the portals, and the walls of dropped islands."""
    chart, is_kept = drawing.chart, drawing.chart.wall_cells >= 0
    walls, portals = chart.outline.walls, chart.outline.portals[chart.portal_cells[:, 0] >= 0]
    kept, inner, dropped = (strokes_of(lines, WHITE, heights) for lines in (walls[is_kept], portals, walls[~is_kept]))
    return kept, inner, dropped


@functools.lru_cache(maxsize=2)
def borders(drawing: "Drawing", view: "View", heights: Heights) -> Strokes:
    if view.groups is None:
        return []
    here, beyond = view.groups[drawing.chart.portal_cells.T]
    return strokes_of(drawing.chart.outline.portals[here != beyond], WHITE, heights)


@functools.lru_cache(maxsize=8)
def sketched(sketch: "Sketch", heights: Heights) -> Strokes:
    colors, which = np.unique(sketch.colors, axis=0, return_inverse=True)
    return [
        stroke
        for index, color in enumerate(colors.tolist())
        for stroke in strokes_of(sketch.lines[which.ravel() == index], tuple(color), heights)
    ]


@functools.lru_cache(maxsize=2)
def gaps(bench: "Bench", width: float, heights: Heights) -> Strokes:
    lines, _, passes = bench.gaps.under(width, heights)
    return strokes_of(lines[passes], WHITE) + strokes_of(lines[~passes], RED)


@functools.lru_cache(maxsize=4)
def path(bench: "Bench", finding: "Finding", heights: Heights) -> Strokes:
    """With its narrowest gap, or else the gap that stops the body."""
    gap = strokes_of(finding.gap - bench.origin, AMBER if finding.path else RED, heights)
    if finding.path is None:
        return gap
    points = finding.path.points - bench.origin
    return gap + strokes_of(np.stack([points[:-1], points[1:]], axis=1), WHITE, heights)


@functools.lru_cache(maxsize=2)
def explored(bench: "Bench", finding: "Finding", heights: Heights) -> Strokes:
    if finding.exploration is None:
        return []
    shades = np.linspace(WHITE, AMBER, _SHADES).tolist()
    parts = np.array_split(finding.exploration.lines - bench.origin, _SHADES)
    return [stroke for lines, shade in zip(parts, shades, strict=True) for stroke in strokes_of(lines, shade, heights)]


def release() -> None:
    for cached in (edges, borders, sketched, gaps, path, explored):
        cached.cache_clear()
