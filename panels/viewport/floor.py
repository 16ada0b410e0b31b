"""The floor and all that lies on it, drawn in the scene's depth, in piece space."""

from typing import TYPE_CHECKING

import bpy
import gpu

from ...scene.workbench import questions
from ...scene.workbench.questions import EVERY_HEIGHT
from ...sim.survey.palette import DROPPED, GREEN, NAVY, RED
from . import ground, strokes
from .lettering import veil

if TYPE_CHECKING:
    from ...scene.workbench.bench import Bench, Drawing

_PLAIN_WALL = (0.02, 0.25, 0.5)
_PLAIN, _BOLD, _ISOLATED = 0.16, 0.7, 0.92  # opacities of the ground
_DROPPED = 0.4  # of that opacity
_STALE = 0.35


def piece_heights(scene: bpy.types.Scene, bench: "Bench") -> strokes.Heights:
    low, high = questions.heights_shown(scene, bench)
    return low - bench.origin[2], high - bench.origin[2]


def draw_plainly(drawing: "Drawing", is_stale: bool) -> None:
    """While the workbench is closed."""
    ground.draw_view(drawing, drawing.stale if is_stale else drawing.surfaces, EVERY_HEIGHT, _PLAIN, 0)
    walls, portals, _ = strokes.edges(drawing, EVERY_HEIGHT)
    strokes.draw(portals, 1, 0.07)
    strokes.draw(walls, 2, color=_PLAIN_WALL)
    _draw_links(drawing, EVERY_HEIGHT)


def draw_bench(scene: bpy.types.Scene, bench: "Bench", is_stale: bool) -> None:
    settings, heights = scene.footfall.workbench, piece_heights(scene, bench)
    if questions.sees_through(scene):
        gpu.state.depth_test_set("NONE")
        veil()
    opacity = (_ISOLATED if questions.sees_through(scene) else _BOLD) * (_STALE if is_stale else 1)
    _draw_ground(scene, bench, heights, opacity)
    if settings.show_links:
        _draw_links(bench, heights)
    if settings.show_pins:
        strokes.draw_boldly(strokes.sketched(bench.pins, heights), 2)
    if settings.show_gaps:
        strokes.draw_boldly(strokes.gaps(bench, settings.gap_metres, heights), 2.5)
    if finding := questions.finding_of(scene, bench):
        if settings.show_explored:
            strokes.draw(strokes.explored(bench, finding, heights), 1.5)
        if heights != EVERY_HEIGHT:
            strokes.draw(strokes.path(bench, finding, EVERY_HEIGHT), 2, 0.3)
        strokes.draw_boldly(strokes.path(bench, finding, heights), 3.5)
    if answer := questions.answer_of(scene, bench):
        gpu.state.depth_test_set("NONE")
        strokes.draw_boldly(strokes.strokes_of(answer.marks - bench.origin, GREEN if answer.is_floor else RED), 3)


def _draw_ground(scene: bpy.types.Scene, bench: "Bench", heights: strokes.Heights, opacity: float) -> None:
    view, shows_dropped = questions.view_of(scene, bench), scene.footfall.workbench.show_pins
    walls, _, dropped = strokes.edges(bench, heights)
    if view:
        ground.draw_view(bench, view, heights, opacity, _DROPPED * shows_dropped)
        strokes.draw(strokes.borders(bench, view, heights), 1.5, 0.8, NAVY)
    else:
        ground.draw_clearance(bench, heights, opacity)
    strokes.draw(walls, 2.2, color=NAVY)
    if shows_dropped:
        strokes.draw(dropped, 1, 0.4, DROPPED)


def _draw_links(drawing: "Drawing", heights: strokes.Heights) -> None:
    strokes.draw(strokes.sketched(drawing.generated, heights), 3.5, 0.6, (0, 0, 0))
    strokes.draw(strokes.sketched(drawing.generated, heights), 1.5)
    for sketch in drawing.links:
        strokes.draw_boldly(strokes.sketched(sketch, heights), 3)
