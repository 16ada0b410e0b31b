"""The viewport overlay: the floor with its walls and portals, and the preview."""

import colorsys
import functools
from collections.abc import Iterator
from contextlib import contextmanager

import bpy
import gpu
import numpy as np
from gpu_extras.batch import batch_for_shader

from ..scene.floors import BuiltFloor
from ..scene.status import status_of
from ..scene.units import frame_rate, metres_per_unit
from ..sim.areas import plan_areas
from . import preview

_LIFT = np.array([0, 0, 0.015])  # m, so that the ground does not show through
_NEARER = 0.002  # of the distance to the eye, for the same reason far away
_OPACITY = 0.16
_STALE = (1.0, 0.1, 0.05, _OPACITY)
_WALL = (0.02, 0.25, 0.5, 1.0)
_PORTAL = (1.0, 1.0, 1.0, 0.07)
_ISLAND_HUES = (0.57, 0.36, 0.75, 0.14, 0.9, 0.63)  # the largest island has the first

_handles: list[object] = []


def draw() -> None:
    scene, status = bpy.context.scene, status_of(bpy.context.scene)
    if not bpy.context.space_data.overlay.show_overlays:
        return
    gpu.state.depth_test_set("LESS_EQUAL")
    if status.simulation and scene.footfall.show_preview and not status.is_simulation_baked:
        with _metres_from(status.simulation.recording.origin, scene):
            time = (scene.frame_current_final - status.simulation.first_frame) / frame_rate(scene)
            preview.draw_preview(status.simulation, max(time, 0))
    if status.floor and scene.footfall.show_floor:
        with _metres_from(status.floor.floor.world.origin + _LIFT, scene):
            _draw_floor(status.floor, status.floor_is_stale)
    gpu.state.depth_test_set("NONE")


@contextmanager
def _metres_from(origin: np.ndarray, scene: bpy.types.Scene) -> Iterator[None]:
    with gpu.matrix.push_pop():
        gpu.matrix.scale_uniform(1 / metres_per_unit(scene))
        gpu.matrix.translate(origin.tolist())
        yield


def _draw_floor(built: BuiltFloor, is_stale: bool) -> None:
    ground, walls, portals = _batches(built, is_stale)
    gpu.state.blend_set("ALPHA")
    with gpu.matrix.push_pop_projection():
        projection = gpu.matrix.get_projection_matrix()
        if bpy.context.region_data.is_perspective:
            projection[2][3] *= 1 + _NEARER
        gpu.matrix.load_projection_matrix(projection)
        ground.draw(gpu.shader.from_builtin("FLAT_COLOR"))
        shader = gpu.shader.from_builtin("POLYLINE_UNIFORM_COLOR")
        shader.bind()
        shader.uniform_float("viewportSize", gpu.state.viewport_get()[2:])
        for lines, color, width in ((portals, _PORTAL, 1), (walls, _WALL, 2)):
            shader.uniform_float("color", color)
            shader.uniform_float("lineWidth", width * bpy.context.preferences.system.ui_scale)
            lines.draw(shader)
    gpu.state.blend_set("NONE")


@functools.lru_cache(maxsize=2)
def _batches(built: BuiltFloor, is_stale: bool) -> list[gpu.types.GPUBatch]:
    outline = built.floor.world.outline()
    triangles, walls, portals = (
        np.ascontiguousarray(points.reshape(-1, 3), np.float32)
        for points in (outline.triangles, outline.walls, outline.portals)
    )
    islands = built.floor.world.subdivision.cells["island"][outline.cells]
    areas = np.bincount(islands, np.abs(plan_areas(outline.triangles)))
    ranks = np.argsort(np.argsort(-areas))[islands]
    palette = np.array([_STALE if is_stale else (*colorsys.hsv_to_rgb(hue, 0.9, 1), _OPACITY) for hue in _ISLAND_HUES])
    colors = np.repeat(palette[ranks % len(palette)], 3, axis=0).astype(np.float32)
    lines = gpu.shader.from_builtin("POLYLINE_UNIFORM_COLOR")
    return [
        batch_for_shader(gpu.shader.from_builtin("FLAT_COLOR"), "TRIS", {"pos": triangles, "color": colors}),
        batch_for_shader(lines, "LINES", {"pos": walls}),
        batch_for_shader(lines, "LINES", {"pos": portals}),
    ]


def register() -> None:
    _handles.append(bpy.types.SpaceView3D.draw_handler_add(draw, (), "WINDOW", "POST_VIEW"))


def unregister() -> None:
    bpy.types.SpaceView3D.draw_handler_remove(_handles.pop(), "WINDOW")
    _batches.cache_clear()
    preview.release()
