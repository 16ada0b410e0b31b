"""The workbench's tools that follow the mouse: they point at the scenery in whichever 3D view is under it."""

from typing import Any, ClassVar

import bpy
import numpy as np
from bpy.props import EnumProperty
from bpy_extras import view3d_utils

from ..scene import status
from ..scene.units import metres_per_unit
from ..scene.workbench import benches, clicks
from ..sim.errors import FootfallError
from . import following
from .long import UNDOABLE, refuse

Spot = tuple[np.ndarray, np.ndarray]  # a point in scene units, and the normal there

_TOOLS = (
    ("WHY_NOT", "Why Not Here", "Click spots to learn why each is floor or is not, and which object is to blame"),
    ("KEEP", "Keep Island", "Click islands to keep them, or to bring dropped ones back"),
    ("DROP", "Drop Island", "Click islands to drop them from the floor"),
)
_HINTS = {
    "WHY_NOT": "Why Not Here: click a spot",
    "KEEP": "Keep Island: click an island, dropped or not",
    "DROP": "Drop Island: click an island",
    "start": "Path Probe: place the start",
    "goal": "Path Probe: place the goal",
}
ESCAPES = {"ESC", "RIGHTMOUSE"}
_INTERNAL = {"INTERNAL"}


def view_under(context: bpy.types.Context, event: bpy.types.Event) -> tuple[Any, bpy.types.Region] | None:
    """The 3D view under the mouse, unless a sidebar or a header lies over it there."""
    for area in context.window.screen.areas:
        under = [
            region
            for region in (area.regions if area.type == "VIEW_3D" else ())
            if 0 <= event.mouse_x - region.x < region.width and 0 <= event.mouse_y - region.y < region.height
        ]
        if [region.type for region in under] == ["WINDOW"]:
            return area.spaces.active, under[0]
    return None


def ray_under(context: bpy.types.Context, event: bpy.types.Event) -> tuple[np.ndarray, np.ndarray] | None:
    """The eye, in metres, and the direction in which the mouse points in a 3D view."""
    if (view := view_under(context, event)) is None:
        return None
    region = view[1]
    pixel = event.mouse_x - region.x, event.mouse_y - region.y
    eye = np.array(view3d_utils.region_2d_to_origin_3d(region, region.data, pixel)) * metres_per_unit(context.scene)
    return eye, np.array(view3d_utils.region_2d_to_vector_3d(region, region.data, pixel))


def _spot_under(context: bpy.types.Context, event: bpy.types.Event) -> Spot | None:
    scene, view, ray = context.scene, view_under(context, event), ray_under(context, event)
    if view is None or ray is None or (bench := benches.bench_of(scene)) is None:
        return None
    spot, scale = clicks.spot_along(scene, bench, *ray, view[0]), metres_per_unit(scene)
    return spot and (spot[0] / scale, spot[1])


class Pointer:
    """One is in hand at a time, and taking another puts it down."""

    in_hand: ClassVar[str] = ""  # a tool, or an end of the probe
    _turn: ClassVar[int] = 0

    report: Any

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return benches.bench_of(context.scene) is not None or refuse(cls, benches.NO_BENCH)

    @staticmethod
    def hint() -> str:
        return f"{_HINTS[Pointer.in_hand]}, or press Esc" if Pointer.in_hand else ""

    @staticmethod
    def put_down() -> None:
        if Pointer.in_hand:
            for window in bpy.context.window_manager.windows:
                window.cursor_modal_restore()
        Pointer.in_hand = ""
        Pointer._turn += 1
        status.redraw()

    def take(self, context: bpy.types.Context, tool: str) -> set[str]:
        self.put_down()
        Pointer.in_hand, self._own_turn, self._scene_uid = tool, Pointer._turn, context.scene.session_uid
        context.scene.footfall.show_floor = True
        context.window.cursor_modal_set("CROSSHAIR")
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def cancel(self, context: bpy.types.Context) -> None:
        if self._own_turn == Pointer._turn:
            self.put_down()

    def is_over(self, context: bpy.types.Context) -> bool:
        is_here = context.scene.session_uid == self._scene_uid and benches.bench_of(context.scene)
        return self._own_turn != Pointer._turn or not is_here


class FOOTFALL_OT_click_tool(Pointer, bpy.types.Operator):
    """Click spots in the viewport, one after another"""

    bl_idname = "footfall.click_tool"
    bl_label = "Workbench Tool"
    bl_options = _INTERNAL
    __annotations__ = {"tool": EnumProperty(name="Tool", items=_TOOLS)}

    @classmethod
    def description(cls, context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        return next(description for tool, _, description in _TOOLS if tool == properties.tool)

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        if Pointer.in_hand == self.tool:
            self.put_down()
            return {"FINISHED"}
        return self.take(context, self.tool)

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        if self.is_over(context):
            self.cancel(context)
            return {"FINISHED", "PASS_THROUGH"}
        if event.type in ESCAPES and event.value == "PRESS":
            self.cancel(context)
            return {"FINISHED"}
        if event.type != "LEFTMOUSE" or event.value != "PRESS" or event.alt or not view_under(context, event):
            return {"PASS_THROUGH"}
        try:
            self._click(context.scene, _spot_under(context, event))
        except FootfallError as error:
            self.report({"WARNING"}, str(error))
        status.redraw()
        return {"RUNNING_MODAL"}

    def _click(self, scene: bpy.types.Scene, spot: Spot | None) -> None:
        if spot is None:
            raise FootfallError("There is no scenery there at the heights shown: click on a mesh that is not ignored")
        if self.tool == "WHY_NOT":
            settings = scene.footfall.workbench
            settings.spot, settings.spot_normal, settings.show_answer = *spot, True
        else:
            point = spot[0] * metres_per_unit(scene)
            clicks.pin_island(scene, benches.required_bench(scene), point, self.tool == "KEEP")
            bpy.ops.ed.undo_push(message=f"{self.tool.title()} Island")
            following.update_now(scene)


class FOOTFALL_OT_place_probe(Pointer, bpy.types.Operator):
    """Click a start and a goal, to see this body's path with its length, time and narrowest gap"""

    bl_idname = "footfall.place_probe"
    bl_label = "Place Probe"
    bl_options = UNDOABLE | _INTERNAL
    __annotations__ = {
        "end": EnumProperty(
            name="End",
            items=(("both", "Both", ""), ("start", "Start", ""), ("goal", "Goal", "")),
            options={"SKIP_SAVE", "HIDDEN"},
        )
    }

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        settings = context.scene.footfall.workbench
        self._before = settings.start[:], settings.goal[:], settings.show_probe
        self._is_dragged = self.end != "both"
        return self.take(context, self.end if self._is_dragged else "start")

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        settings = context.scene.footfall.workbench
        if self.is_over(context):
            self.cancel(context)
            return {"FINISHED", "PASS_THROUGH"}
        if event.type in ESCAPES and event.value == "PRESS":
            settings.start, settings.goal, settings.show_probe = self._before
            self.cancel(context)
            return {"CANCELLED"}
        is_click = event.type == "LEFTMOUSE" and event.value == ("RELEASE" if self._is_dragged else "PRESS")
        if event.type != "MOUSEMOVE" and not (is_click and (self._is_dragged or not event.alt)):
            return {"PASS_THROUGH"}
        is_first = Pointer.in_hand == "start" and not self._is_dragged
        spot = None if is_click and self._is_dragged else _spot_under(context, event)
        if spot and (is_click or not is_first):
            for end in ("start", "goal") if is_first else (Pointer.in_hand,):
                setattr(settings, end, spot[0])
            settings.show_probe, Pointer.in_hand = True, "goal" if is_first else Pointer.in_hand
            status.redraw()
        if is_click and not is_first and (spot or self._is_dragged):
            self.cancel(context)
            return {"FINISHED"}
        return {"RUNNING_MODAL"} if self._is_dragged or view_under(context, event) else {"PASS_THROUGH"}
