"""The volumes round moving objects and the graph of how they bear on each other, in piece space."""

import functools
from typing import TYPE_CHECKING

import bpy
import gpu
import numpy as np
from gpu_extras.batch import batch_for_shader

from ...scene.workbench.questions import EVERY_HEIGHT
from ...sim.survey.palette import WHITE, Key
from . import strokes
from .labels import draw_tags, projected
from .lettering import Sheet

if TYPE_CHECKING:
    from ...scene.workbench.bench import Drawing
    from ...sim.survey.interactions import Volumes

_FILL = 0.2  # the opacity of a volume's sides
_MOST_DOTS = 200


def draw_shapes(scene: bpy.types.Scene, drawing: "Drawing") -> None:
    shader = gpu.shader.from_builtin("UNIFORM_COLOR")
    gpu.state.depth_test_set("LESS_EQUAL")
    for volumes in _shown_volumes(scene, drawing):
        if len(volumes.lines):
            walls, lines = _batches(volumes)
            shader.bind()
            shader.uniform_float("color", (*(volumes.key.color or WHITE), _FILL))
            walls.draw(shader)
            strokes.draw(lines, 1.5)
    if scene.footfall.workbench.show_interactions and drawing.graph:
        strokes.draw_boldly(strokes.sketched(drawing.graph, EVERY_HEIGHT), 2.5)


def draw_words(context: bpy.types.Context, sheet: Sheet, drawing: "Drawing") -> None:
    scene = context.scene
    graph = drawing.graph if scene.footfall.workbench.show_interactions else None
    if keys := [*(volumes.key for volumes in _shown_volumes(scene, drawing)), *(graph.legend if graph else ())]:
        sheet.legend(f"Moving Objects  ·  Frame {scene.frame_current}", keys)
    if graph and graph.names:
        pixels, depths = projected(context, np.array([name.point for name in graph.names]) + drawing.origin)
        for pixel in pixels[np.isfinite(depths)][:_MOST_DOTS]:
            sheet.dot(pixel, WHITE, 0.22)
        draw_tags(sheet, pixels + np.array([0, sheet.pad]), depths, lambda row: Key(WHITE, graph.names[row].text))


def release() -> None:
    _batches.cache_clear()


def _shown_volumes(scene: bpy.types.Scene, drawing: "Drawing") -> list["Volumes"]:
    settings = scene.footfall.workbench
    shown = settings.show_accessibility and drawing.accessibility, settings.show_forbidden and drawing.forbidden
    return [volumes for volumes in shown if volumes]


@functools.lru_cache(maxsize=2)
def _batches(volumes: "Volumes") -> tuple[gpu.types.GPUBatch, strokes.Strokes]:
    corners = np.ascontiguousarray(volumes.walls.reshape(-1, 3), np.float32)
    walls = batch_for_shader(gpu.shader.from_builtin("UNIFORM_COLOR"), "TRIS", {"pos": corners})
    return walls, strokes.strokes_of(volumes.lines, volumes.key.color or WHITE)
