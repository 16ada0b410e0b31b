"""Paint where people start, place them one by one, and show their starts."""

import math

import bpy
import numpy as np
from bpy.props import FloatProperty, FloatVectorProperty

from ..scene import placing, starts, status
from ..scene.jobs import Outcome
from ..scene.objects import select_only
from ..scene.properties.lists import Entry, active_in, named_in
from ..scene.units import metres_per_unit
from ..sim.errors import FootfallError
from ..sim.placement import FRONT
from ..sim.progress import Work
from .edit import EditOperator, name_property
from .long import LongOperator
from .pointing import ESCAPES, ray_under
from .shot import unless_object_mode

_CROWD = name_property("Crowd", "Name of the crowd; if empty, the active one")
_HINT = "Click to place a person, and drag to turn them. Press Esc or Enter when done"
_INTERNAL = {"INTERNAL"}
_LEAST_DRAG = 0.3  # m
_UPWARD = 0.25  # of the normal of a face that people are put on


def _crowd(scene: bpy.types.Scene, name: str) -> Entry:
    return named_in(scene, "crowd", name) if name else active_in(scene, "crowd")


class FOOTFALL_OT_add_source(EditOperator, bpy.types.Operator):
    """Give the crowd a new source that suits its placement, at the 3D cursor"""

    bl_idname = "footfall.add_source"
    bl_label = "New Source"
    needs = "crowd"
    __annotations__ = {"crowd": _CROWD}

    def edit(self, context: bpy.types.Context) -> Outcome:
        if reason := unless_object_mode(context):
            raise FootfallError(reason)
        select_only(context, thing := placing.add_source(_crowd(context.scene, self.crowd)))
        return Outcome(f'Added "{thing.name}"')


class FOOTFALL_OT_paint_weights(EditOperator, bpy.types.Operator):
    """Paint on the source where people start. A vertex group is made for it if need be"""

    bl_idname = "footfall.paint_weights"
    bl_label = "Paint Weights"
    needs = "crowd"
    __annotations__ = {"crowd": _CROWD}

    def edit(self, context: bpy.types.Context) -> Outcome:
        name = placing.paint_weights(context, _crowd(context.scene, self.crowd))
        return Outcome(f'Paint "{name}" where people are to be, and then go back to Object Mode')


class FOOTFALL_OT_add_person(EditOperator, bpy.types.Operator):
    """Place one person at the 3D cursor, as an empty that can be moved, turned and deleted"""

    bl_idname = "footfall.add_person"
    bl_label = "Add at Cursor"
    needs = "crowd"
    __annotations__ = {
        "crowd": _CROWD,
        "location": FloatVectorProperty(
            name="Location", description="If not given, the 3D cursor's", subtype="TRANSLATION", options={"SKIP_SAVE"}
        ),
        "facing": FloatProperty(
            name="Facing", description="Angle from +X toward +Y", default=FRONT, subtype="ANGLE", options={"SKIP_SAVE"}
        ),
    }

    def edit(self, context: bpy.types.Context) -> Outcome:
        point = self.location if self.properties.is_property_set("location") else context.scene.cursor.location
        thing = placing.add_person(_crowd(context.scene, self.crowd), np.array(point), self.facing)
        return Outcome(f'Added "{thing.name}"')


class FOOTFALL_OT_click_people(EditOperator, bpy.types.Operator):
    """Click on the floor in the viewport to place people one by one, and drag to turn each"""

    bl_idname = "footfall.click_people"
    bl_label = "Click People"
    bl_options = _INTERNAL
    needs = "crowd"

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        self._held, self._facing = "", FRONT  # the name of the empty that is being turned; the last one's facing
        context.window.cursor_modal_set("CROSSHAIR")
        context.workspace.status_text_set(_HINT)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        if (event.type in (*ESCAPES, "RET") and event.value == "PRESS") or not active_in(context.scene, "crowd"):
            self.cancel(context)
            return {"FINISHED"}
        ray, is_button = ray_under(context, event), event.type == "LEFTMOUSE"
        if self._held and is_button and event.value == "RELEASE":
            self._held = ""
            bpy.ops.ed.undo_push(message="Add Person")
        elif self._held and ray and (thing := context.scene.objects.get(self._held)):
            self._turn(thing, *ray, metres_per_unit(context.scene))
        elif ray and is_button and event.value == "PRESS" and not event.alt:
            try:
                point = _ground_along(context, *ray)
                self._held = placing.add_person(active_in(context.scene, "crowd"), point, self._facing).name
            except FootfallError as error:
                self.report({"WARNING"}, str(error))
        else:
            return {"PASS_THROUGH"}
        return {"RUNNING_MODAL"}

    def cancel(self, context: bpy.types.Context) -> None:
        context.window.cursor_modal_restore()
        context.workspace.status_text_set(None)

    def _turn(self, thing: bpy.types.Object, eye: np.ndarray, direction: np.ndarray, scale: float) -> None:
        feet = np.array(thing.location) * scale
        way = eye + direction * (feet[2] - eye[2]) / (direction[2] or math.inf) - feet
        if direction[2] and math.hypot(*way[:2]) > _LEAST_DRAG:
            self._facing = math.atan2(way[1], way[0])
            placing.turn_person(thing, self._facing)


def _ground_along(context: bpy.types.Context, eye: np.ndarray, direction: np.ndarray) -> np.ndarray:
    """In scene units."""
    scene = context.scene
    is_hit, point, normal, *_ = scene.ray_cast(
        context.evaluated_depsgraph_get(), eye / metres_per_unit(scene), direction
    )
    if not is_hit or abs(normal.z) < _UPWARD:
        raise FootfallError("There is no ground there: click on a floor")
    return np.array(point)


class FOOTFALL_OT_show_starts(LongOperator, bpy.types.Operator):
    """Draw where people will start and count them, without simulating. The picture then follows your edits"""

    bl_idname = "footfall.show_starts"
    bl_label = "Show Starts"

    def job(self, context: bpy.types.Context) -> Work[Outcome]:
        return starts.find_starts(context.scene)


class FOOTFALL_OT_hide_starts(bpy.types.Operator):
    """Stop drawing where people will start"""

    bl_idname = "footfall.hide_starts"
    bl_label = "Hide Starts"

    def execute(self, context: bpy.types.Context) -> set[str]:
        starts.STARTS.forget(context.scene)
        status.redraw()
        return {"FINISHED"}


CLASSES = (
    FOOTFALL_OT_add_source,
    FOOTFALL_OT_paint_weights,
    FOOTFALL_OT_add_person,
    FOOTFALL_OT_click_people,
    FOOTFALL_OT_show_starts,
    FOOTFALL_OT_hide_starts,
)
