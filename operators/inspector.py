"""Picks the agent to inspect, and finds it in the viewport and in time."""

import bpy
import numpy as np
from bpy.props import BoolProperty, IntProperty, StringProperty

from ..scene.editing.results import shown_of, time_now
from ..scene.inspector import NOT_SIMULATED, required_simulation, subject_of
from ..scene.properties.inspector import NOBODY
from ..scene.units import metres_per_unit
from ..sim.errors import FootfallError
from ..sim.inspection.picking import pointed_at
from .edit import EditOperator
from .long import UNDOABLE, refuse
from .pointing import ESCAPES, ray_under

NO_UNDO = set[str]()  # for what only changes the view or the frame
_FRAMING = 3.0  # of the agent's height, from the eye to it
_ROOMY = 250  # pixels at a scale of 1: the height of a Timeline that has room for a usual agent
_NEW_TIMELINE = 330  # the same, for one that is opened
_MOST_SHARE = 0.45  # of the 3D view's height, that a new Timeline takes
_BACK = {"back": BoolProperty(name="Back", description="Go to the previous one", options={"SKIP_SAVE", "HIDDEN"})}


class OnSimulation(EditOperator):
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return super().poll(context) and (bool(context.scene.footfall.simulation) or refuse(cls, NOT_SIMULATED))


class OnAgent(OnSimulation):
    bl_options = NO_UNDO

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return super().poll(context) and (context.scene.footfall.inspector.agent >= 0 or refuse(cls, "Pick an agent"))


class FOOTFALL_OT_next_agent(OnSimulation, bpy.types.Operator):
    """Inspect the next person"""

    bl_idname = "footfall.next_agent"
    bl_label = "Next Agent"
    __annotations__ = {**_BACK}

    @classmethod
    def description(cls, context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        return f"Inspect the {'previous' if properties.back else 'next'} person"

    def edit(self, context: bpy.types.Context) -> None:
        settings, count = context.scene.footfall.inspector, len(required_simulation(context.scene).recording.agents)
        settings.agent = (max(settings.agent, 0) - 1 if self.back else settings.agent + 1) % count


class FOOTFALL_OT_clear_agent(OnAgent, bpy.types.Operator):
    """Inspect nobody"""

    bl_idname = "footfall.clear_agent"
    bl_label = "Clear Agent"
    bl_options = UNDOABLE

    def edit(self, context: bpy.types.Context) -> None:
        context.scene.footfall.inspector.agent = NOBODY


class FOOTFALL_OT_pick_agent(OnSimulation, bpy.types.Operator):
    """Click a person in the viewport, baked or not, to inspect them"""

    bl_idname = "footfall.pick_agent"
    bl_label = "Pick Agent"
    bl_options = UNDOABLE | {"INTERNAL"}

    def edit(self, context: bpy.types.Context) -> None:
        raise FootfallError("Pick Agent needs a click: in a script, set scene.footfall.inspector.agent")

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        context.window.cursor_modal_set("EYEDROPPER")
        context.workspace.status_text_set("Pick Agent: click a person, or press Esc")
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        if (event.type in ESCAPES and event.value == "PRESS") or not self.poll(context):
            self.cancel(context)
            return {"CANCELLED"}
        is_click = event.type == "LEFTMOUSE" and event.value == "PRESS" and not event.alt
        if not (is_click and (ray := ray_under(context, event))):
            return {"PASS_THROUGH"}
        scene, simulation = context.scene, required_simulation(context.scene)
        edited = shown_of(scene, simulation).edited
        if (agent := pointed_at(edited.bodies_at(time_now(scene, simulation)), *ray)) is None:
            self.report({"WARNING"}, "There is nobody there on this frame: click a person, or press Esc")
            return {"RUNNING_MODAL"}
        scene.footfall.inspector.agent = edited.costumes[agent].source if agent in edited.costumes else agent
        self.cancel(context)
        return {"FINISHED"}

    def cancel(self, context: bpy.types.Context) -> None:
        context.window.cursor_modal_restore()
        context.workspace.status_text_set(None)


class FOOTFALL_OT_frame_agent(OnAgent, bpy.types.Operator):
    """Move the view to the inspected person"""

    bl_idname = "footfall.frame_agent"
    bl_label = "Frame Agent"

    def edit(self, context: bpy.types.Context) -> None:
        subject = subject_of(context.scene)
        if not subject.frames:
            raise FootfallError(f"Agent {subject.story.agent} never appears: see the problems of the simulation")
        axis = subject.axis(context.scene)
        look_at(context.scene, _view_area(context), axis.mean(axis=0), _FRAMING * np.ptp(axis[:, 2]))


class FOOTFALL_OT_next_change(OnAgent, bpy.types.Operator):
    """Jump to the next frame on which one of the inspected person's behaviors or goals changes"""

    bl_idname = "footfall.next_change"
    bl_label = "Next Change"
    __annotations__ = {**_BACK}

    @classmethod
    def description(cls, context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        return str(cls.__doc__).replace("next", "previous" if properties.back else "next")

    def edit(self, context: bpy.types.Context) -> None:
        frame = subject_of(context.scene).change_from(context.scene.frame_current, -1 if self.back else 1)
        if frame is None:
            self.report({"INFO"}, f"Nothing changes {'before' if self.back else 'after'} this frame")
        else:
            context.scene.frame_set(frame)


class FOOTFALL_OT_go_to_frame(OnAgent, bpy.types.Operator):
    """Jump to a frame, or to the nearest on which the inspected person is in the shot"""

    bl_idname = "footfall.go_to_frame"
    bl_label = "Go to Frame"
    __annotations__ = {
        "frame": IntProperty(name="Frame", description="To jump to", options={"SKIP_SAVE", "HIDDEN"}),
        "note": StringProperty(name="Note", description="For the button's tooltip", options={"SKIP_SAVE", "HIDDEN"}),
    }

    @classmethod
    def description(cls, context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        return properties.note or str(cls.__doc__)

    def edit(self, context: bpy.types.Context) -> None:
        frames = subject_of(context.scene).frames
        context.scene.frame_set(min(max(self.frame, frames[0]), frames[-1]) if frames else self.frame)


class FOOTFALL_OT_toggle_timeline(OnAgent, bpy.types.Operator):
    """Show or hide the person's behaviors, resources and priorities in the Timeline, which is made tall enough"""

    bl_idname = "footfall.toggle_timeline"
    bl_label = "Timeline"

    def edit(self, context: bpy.types.Context) -> None:
        settings = context.scene.footfall.inspector
        settings.show_timeline = not settings.show_timeline
        if not settings.show_timeline or bpy.app.background:
            return
        if context.screen.show_fullscreen:  # a maximized area cannot be split
            bpy.ops.screen.back_to_previous()
        if not any(map(_has_room, context.screen.areas)):
            _open_timeline(context, _view_area(context))


def look_at(scene: bpy.types.Scene, view: bpy.types.Area, point: np.ndarray, distance: float) -> None:
    """In metres."""
    lens, scale = view.spaces.active.region_3d, metres_per_unit(scene)
    if lens.view_perspective == "CAMERA":
        lens.view_perspective = "PERSP"
    lens.view_location, lens.view_distance = point / scale, distance / scale


def _has_room(area: bpy.types.Area) -> bool:
    return area.type == "DOPESHEET_EDITOR" and area.height >= _ROOMY * bpy.context.preferences.system.ui_scale


def _open_timeline(context: bpy.types.Context, view: bpy.types.Area) -> None:
    """Under a 3D view. No script can drag an edge, so a low Timeline that is there makes way for the new one."""
    areas, scale = context.screen.areas, context.preferences.system.ui_scale
    below = [area for area in areas if (area.x, area.width) == (view.x, view.width) and area.y < view.y]
    low = below[0] if [area.ui_type for area in below] == ["TIMELINE"] else None
    share = (_NEW_TIMELINE * scale - (low.height if low else 0)) / view.height
    count = len(areas)
    with context.temp_override(area=view):
        bpy.ops.screen.area_split(direction="HORIZONTAL", factor=min(share, _MOST_SHARE))
    if len(areas) == count:
        raise FootfallError("There is no room for a Timeline under this view: make one taller by hand")
    areas[-1].ui_type = "TIMELINE"
    areas[-1].spaces.active.show_region_channels = True  # where the names go
    if low:
        with context.temp_override(area=low):
            bpy.ops.screen.area_close()


def view_in(context: bpy.types.Context) -> bpy.types.Area | None:
    """The 3D view that the button is in, or else the first."""
    areas = [context.area, *(context.screen.areas if context.screen else ())]
    return next((area for area in areas if area and area.type == "VIEW_3D"), None)


def _view_area(context: bpy.types.Context) -> bpy.types.Area:
    if view := view_in(context):
        return view
    raise FootfallError("There is no 3D view: open one")
