"""The workbench's words in the viewport: its legend, the probe's readings, the answer, names and widths."""

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING

import bpy
import gpu
import numpy as np

from ...operators import following
from ...operators.pointing import Pointer
from ...scene.properties.workbench import VIEWS
from ...scene.units import length_text, metres_per_unit
from ...scene.workbench import benches, questions
from ...sim.survey.framing import in_sight, on_screen
from ...sim.survey.palette import AMBER, CLEARANCE_RAMP, DROPPED, GREEN, PINK, RED, ROOMY, WHITE, Color, Key
from .floor import piece_heights
from .lettering import Sheet, wrapped
from .strokes import Heights

if TYPE_CHECKING:
    from ...scene.workbench.bench import Bench
    from ...sim.survey.probe import Finding
    from ...sim.survey.reasons import Reason

_MOST_GAPS = 20_000  # the narrowest, which alone may be labeled
_MOST_TRIED = 250  # labels of one kind in a redraw
_MOST_SHOWN = 30
_LAST_DIGIT = 0.01  # m


def draw_labels(context: bpy.types.Context, sheet: Sheet, bench: "Bench") -> None:
    scene = context.scene
    settings, heights = scene.footfall.workbench, piece_heights(scene, bench)
    sheet.legend(_title(scene, bench), _legend(scene, bench, heights))
    if lines := _news(scene):
        sheet.banner(lines)
    if finding := questions.finding_of(scene, bench):
        _draw_probe(context, sheet, bench, finding)
    if answer := questions.answer_of(scene, bench):
        _draw_answer(context, sheet, answer)
    points, keys = _names(bench, settings.show_links, settings.show_pins, heights)
    pixels, depths = projected(context, points + bench.origin)
    draw_tags(sheet, pixels, depths, keys.__getitem__)
    if settings.show_gaps:
        _draw_widths(context, sheet, bench, heights)


def release() -> None:
    _names.cache_clear()
    _gaps.cache_clear()


def projected(context: bpy.types.Context, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For points in metres."""
    return on_screen(np.reshape(points, (-1, 3)), _projection(context), (context.region.width, context.region.height))


def _projection(context: bpy.types.Context) -> np.ndarray:
    matrix = np.array(context.region_data.perspective_matrix)
    matrix[:, :3] /= metres_per_unit(context.scene)
    return matrix


def _depth_buffer() -> np.ndarray:
    left, bottom, width, height = gpu.state.viewport_get()
    buffer = gpu.state.active_framebuffer_get().read_depth(left, bottom, width, height)
    buffer.dimensions = width * height  # numpy misreads the strides of one with rows
    return np.asarray(buffer).reshape(height, width)


def _draw_widths(context: bpy.types.Context, sheet: Sheet, bench: "Bench", heights: Heights) -> None:
    scene = context.scene
    points, widths, passes = (part[:_MOST_GAPS] for part in _gaps(bench, scene.footfall.workbench.gap_metres, heights))
    pixels, depths = projected(context, points)
    if np.isfinite(depths).any() and not questions.sees_through(scene):
        depths[~in_sight(points, _projection(context), _depth_buffer())] = np.inf
    draw_tags(sheet, pixels, depths * widths, lambda row: _width_key(scene, bench, widths[row], passes[row], WHITE))


def _width_key(scene: bpy.types.Scene, bench: "Bench", width: float, passes: bool, color: Color) -> Key:
    """A gap that stops the body is never rounded up to the body's width."""
    if passes:
        return Key(color, length_text(scene, width))
    return Key(RED, length_text(scene, min(width, 2 * bench.floor.planner.radius - _LAST_DIGIT)))


def draw_tags(sheet: Sheet, pixels: np.ndarray, ranks: np.ndarray, key_of: Callable[[int], Key]) -> None:
    """The lowest ranks first, as far as there is room."""
    rows, shown = np.flatnonzero(np.isfinite(ranks)), 0
    if len(rows) > _MOST_TRIED:
        rows = rows[np.argpartition(ranks[rows], _MOST_TRIED)[:_MOST_TRIED]]
    for row in rows[np.argsort(ranks[rows], kind="stable")].tolist():
        shown += shown < _MOST_SHOWN and sheet.tag(pixels[row], key_of(row))


def _draw_probe(context: bpy.types.Context, sheet: Sheet, bench: "Bench", finding: "Finding") -> None:
    scene = context.scene
    ends = [questions.in_metres(scene, end) for end in ("start", "goal")]
    pixels, depths = projected(context, np.r_[ends, finding.gap.mean(axis=1)])
    seen = np.flatnonzero(np.isfinite(depths[:2]))
    for end in seen:
        sheet.dot(pixels[end], (GREEN, PINK)[end], 0.45)
    if finding.path:
        lines = [Key(WHITE, f"{name}: {value}") for name, value in questions.readings_of(scene, finding).items()]
    else:
        lines = [Key(RED, "No Way"), *wrapped(finding.reason)]
    if 0 in seen:
        sheet.tag(pixels[0] + (0, sheet.pad), Key(GREEN, "Start"))
    if len(seen):
        sheet.note(pixels[seen[-1]], lines)
    if np.isfinite(depths[2:]).any():
        width = np.hypot(*(finding.gap[0, 1] - finding.gap[0, 0])[:2])
        sheet.tag(pixels[2], _width_key(scene, bench, width, finding.path is not None, AMBER))


def _draw_answer(context: bpy.types.Context, sheet: Sheet, answer: "Reason") -> None:
    (pixel,), (depth,) = projected(context, np.array(questions.in_metres(context.scene, "spot")))
    if np.isfinite(depth):
        color = GREEN if answer.is_floor else RED
        sheet.dot(pixel, color, 0.2)
        sheet.note(pixel, [Key(color, answer.kind.value), *wrapped(answer.message)])


def _title(scene: bpy.types.Scene, bench: "Bench") -> str:
    settings, finding = scene.footfall.workbench, questions.finding_of(scene, bench)
    view = next(label for name, label, _ in VIEWS if name == settings.view)
    words = [bench.floor.profile.name, "Explored" if finding and finding.path and settings.show_explored else view]
    if settings.isolate == "STOREY":
        words.append(questions.storey_text(scene, bench))
    return "  ·  ".join(words)


def _legend(scene: bpy.types.Scene, bench: "Bench", heights: Heights) -> list[Key]:
    settings, view = scene.footfall.workbench, questions.view_of(scene, bench)
    keys = list(view.legend) if view else _clearance_legend(scene, bench.floor.planner.radius)
    if view and settings.show_pins and bench.floor.world is not bench.floor.whole:
        keys.append(Key(DROPPED, "Hatched: a dropped island"))
    if settings.show_links:
        keys += bench.generated.legend
    if settings.show_gaps:
        passes = _gaps(bench, settings.gap_metres, heights)[2]
        stopping = np.count_nonzero(~passes)
        keys.append(Key(WHITE, f"Bottlenecks that it passes: {len(passes) - stopping:,}", True))
        keys.append(Key(RED, f"Bottlenecks that stop it: {stopping:,}", True))
    return keys


def _clearance_legend(scene: bpy.types.Scene, radius: float) -> list[Key]:
    near, middle, far = (length_text(scene, length) for length in np.linspace(radius, ROOMY, 3))
    return [
        Key(RED, f"Under {near} from a wall: the body's center cannot be here"),
        *map(Key, CLEARANCE_RAMP, (near, middle, f"{far} or more")),
        Key(None, f"A line every {length_text(scene, 0.5)}"),
    ]


def _news(scene: bpy.types.Scene) -> list[Key]:
    lines = [Key(WHITE, Pointer.hint())] if Pointer.in_hand else []
    if following.progress_of(scene):
        lines.append(Key(AMBER, "Updating"))
    elif failure := benches.failure_of(scene):
        lines += [Key(RED, "Out of date"), *wrapped(failure)]
    elif trouble := benches.trouble_of(scene):
        lines += [Key(RED, "Moving objects are left out"), *wrapped(trouble)]
    elif not benches.is_current(scene) and not following.follows(scene):
        lines.append(Key(RED, "Out of date: click Update in the Workbench panel"))
    return lines


@functools.lru_cache(maxsize=2)
def _names(bench: "Bench", has_links: bool, has_pins: bool, heights: Heights) -> tuple[np.ndarray, list[Key]]:
    sketches = (*(bench.links if has_links else ()), *([bench.pins] if has_pins else ()))
    names = [name for sketch in sketches for name in sketch.names if heights[0] <= name.point[2] <= heights[1]]
    return np.array([name.point for name in names]).reshape(-1, 3), [Key(name.color, name.text) for name in names]


@functools.lru_cache(maxsize=2)
def _gaps(bench: "Bench", width: float, heights: Heights) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The middles, in world space, the widths, and whether the body passes."""
    lines, widths, passes = bench.gaps.under(width, heights)
    return lines.mean(axis=1) + bench.origin, widths, passes
