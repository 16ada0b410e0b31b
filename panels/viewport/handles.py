"""Lets the probe's ends be dragged. The labels draw them, so these only find the mouse."""

import bpy
import gpu
from bpy_extras.view3d_utils import location_3d_to_region_2d
from gpu_extras.presets import draw_circle_2d
from mathutils import Vector

from ...scene.workbench.benches import bench_of

_REACH = 14  # pixels at a scale of 1
_PERSISTENT = {"PERSISTENT"}


class FOOTFALL_GT_probe_end(bpy.types.Gizmo):
    __slots__ = ("end",)

    def draw(self, context: bpy.types.Context) -> None:
        if self.is_highlight and (pixel := self._pixel(context)):
            gpu.state.blend_set("ALPHA")
            draw_circle_2d(pixel, (1, 1, 1, 1), _REACH * context.preferences.system.ui_scale, segments=32)
            gpu.state.blend_set("NONE")

    def test_select(self, context: bpy.types.Context, location: tuple[int, int]) -> int:
        pixel = self._pixel(context)
        return 0 if pixel and (pixel - Vector(location)).length < _REACH * context.preferences.system.ui_scale else -1

    def _pixel(self, context: bpy.types.Context) -> Vector | None:
        point = getattr(context.scene.footfall.workbench, self.end)
        return location_3d_to_region_2d(context.region, context.region_data, point)


class FOOTFALL_GGT_probe(bpy.types.GizmoGroup):
    bl_label = "Path Probe"
    bl_space_type = "VIEW_3D"
    bl_region_type = "WINDOW"
    bl_options = _PERSISTENT

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        settings = context.scene.footfall
        is_shown = settings.show_floor and settings.workbench.show_probe and context.space_data.overlay.show_overlays
        return is_shown and bench_of(context.scene) is not None

    def setup(self, context: bpy.types.Context) -> None:
        for end in ("start", "goal"):
            handle = self.gizmos.new(FOOTFALL_GT_probe_end.__name__)
            handle.end, handle.use_tooltip = end, False
            handle.target_set_operator("footfall.place_probe").end = end
