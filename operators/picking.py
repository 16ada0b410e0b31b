"""Picks people to edit or promote. It goes by where the Recording has them, so it works on any kind of bake."""

from typing import ClassVar

import bpy
import numpy as np
from bpy.props import BoolProperty, StringProperty

from ..scene import status
from ..scene.editing.results import Shown, shown_of, time_now
from ..scene.inspector import required_simulation
from ..scene.picking import bodies_to_pick, pick, picked_codes
from ..scene.units import metres_per_unit
from ..sim.editing.identities import from_text, parts_of
from ..sim.errors import FootfallError
from ..sim.inspection.picking import boxed, pointed_at
from ..sim.slices import Slice, parse_numbers
from .inspector import OnSimulation
from .pointing import ESCAPES, ray_under, view_under

_DONE = {*ESCAPES, "RET", "NUMPAD_ENTER"}
_HINT = "Pick People: click a person or drag a box. Shift adds, Ctrl takes away. Esc or Enter when done"


class FOOTFALL_OT_pick_people(OnSimulation, bpy.types.Operator):
    """Click people in the viewport, or drag a box round them. Shift adds, and Ctrl takes away"""

    bl_idname = "footfall.pick_people"
    bl_label = "Pick People"
    __annotations__ = {
        "agents": StringProperty(name="Agents", description="Their numbers, such as 0-9,15", options={"SKIP_SAVE"})
    }

    is_in_hand: ClassVar[bool] = False
    box: ClassVar[tuple[int, np.ndarray] | None] = None  # the region's address, and two corners in its pixels
    _turn: ClassVar[int] = 0

    @classmethod
    def put_down(cls) -> None:
        if cls.is_in_hand:
            for window in bpy.context.window_manager.windows:
                window.cursor_modal_restore()
                window.workspace.status_text_set(None)
            status.redraw()
        cls.is_in_hand, cls.box, cls._turn = False, None, cls._turn + 1

    def edit(self, context: bpy.types.Context) -> None:
        edited = _shown(context.scene).edited
        is_chosen = Slice(agents=parse_numbers(self.agents)).chosen(len(edited.identities)) & (edited.identities != -1)
        if not is_chosen.any():
            raise FootfallError(f"There is no agent {self.agents}: use numbers below {len(edited.identities)}")
        pick(context.scene, edited.identities[is_chosen])

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        cls, was_in_hand = type(self), self.is_in_hand
        cls.put_down()
        if was_in_hand:
            return {"CANCELLED"}
        cls.is_in_hand, self._own_turn = True, cls._turn
        context.workspace.status_text_set(_HINT)
        context.window_manager.modal_handler_add(self)
        status.redraw()
        return {"RUNNING_MODAL"}

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        cls, view = type(self), view_under(context, event)
        if self._own_turn != cls._turn or not self.poll(context):
            self.cancel(context)
            return {"CANCELLED", "PASS_THROUGH"}
        if event.type in _DONE and event.value == "PRESS" and (view or event.type == "ESC"):
            self.cancel(context)
            return {"CANCELLED"}  # each pick has been a step of undo
        if cls.box:
            return self._drag(context, event, cls.box[1])
        if event.type == "MOUSEMOVE":
            context.window.cursor_modal_set("CROSSHAIR" if view else "DEFAULT")
        if not (view and event.type == "LEFTMOUSE" and event.value == "PRESS" and not event.alt):
            return {"PASS_THROUGH"}
        region = view[1]
        self._corner, self._ray = np.array([region.x, region.y]), ray_under(context, event)
        self._projection = np.array(region.data.perspective_matrix), np.array([region.width, region.height])
        cls.box = region.as_pointer(), np.tile((event.mouse_x, event.mouse_y) - self._corner, (2, 1))
        return {"RUNNING_MODAL"}

    def cancel(self, context: bpy.types.Context) -> None:
        if self._own_turn == self._turn:
            self.put_down()

    def _drag(self, context: bpy.types.Context, event: bpy.types.Event, corners: np.ndarray) -> set[str]:
        corners[1] = (event.mouse_x, event.mouse_y) - self._corner
        status.redraw(("WINDOW",))
        if event.type == "LEFTMOUSE" and event.value == "RELEASE":
            type(self).box, before = None, picked_codes(context.scene)
            is_click = np.ptp(corners, axis=0).max() <= context.preferences.inputs.drag_threshold_mouse
            codes = self._found(context.scene, None if is_click else corners)
            if event.ctrl:
                codes = np.setdiff1d(before, codes)
            elif event.shift:
                codes = (np.setxor1d if is_click else np.union1d)(before, codes)
            pick(context.scene, codes)
            bpy.ops.ed.undo_push(message=self.bl_label)
        return {"RUNNING_MODAL"}

    def _found(self, scene: bpy.types.Scene, corners: np.ndarray | None) -> np.ndarray:
        """The identities in a box, or else under the click."""
        edited, (matrix, size) = _shown(scene).edited, self._projection
        bodies = bodies_to_pick(scene, edited, time_now(scene, required_simulation(scene)))
        if corners is not None:
            to_view = matrix @ np.diag([*[1 / metres_per_unit(scene)] * 3, 1])
            return edited.identities[boxed(bodies, to_view, 2 * corners / size - 1)]
        row = pointed_at(bodies, *self._ray) if self._ray else None
        return edited.identities[[] if row is None else [row]]


class FOOTFALL_OT_pick_crowd(OnSimulation, bpy.types.Operator):
    """Pick everyone of the crowd that is highlighted in the Crowds panel"""

    bl_idname = "footfall.pick_crowd"
    bl_label = "Pick Crowd"
    needs = "crowd"

    def edit(self, context: bpy.types.Context) -> None:
        edited = _shown(context.scene).edited
        codes, settings = edited.identities[edited.appears], context.scene.footfall
        pick(context.scene, codes[parts_of(codes)[0] == settings.crowds[settings.active_crowd].key])


class FOOTFALL_OT_pick_edited(OnSimulation, bpy.types.Operator):
    """Pick the people of the highlighted edit"""

    bl_idname = "footfall.pick_edited"
    bl_label = "Pick Edited"
    needs = "edit"
    __annotations__ = {
        "only_lost": BoolProperty(name="No Floor", description="Only those with no floor", options={"SKIP_SAVE"})
    }

    def edit(self, context: bpy.types.Context) -> None:
        scene, shown, index = context.scene, _shown(context.scene), context.scene.footfall.active_edit
        edit = scene.footfall.edits[index]
        if index in shown.reports and (self.only_lost or edit.kind == "DUPLICATE"):
            rows = shown.remarks[index].lost if self.only_lost else shown.reports[index].rows
            pick(scene, shown.edited.identities[rows])
        else:
            pick(scene, from_text(edit.people))


class FOOTFALL_OT_clear_picked(OnSimulation, bpy.types.Operator):
    """Pick nobody"""

    bl_idname = "footfall.clear_picked"
    bl_label = "Clear Picked"

    def edit(self, context: bpy.types.Context) -> None:
        pick(context.scene, np.zeros(0, np.int64))


def _shown(scene: bpy.types.Scene) -> Shown:
    return shown_of(scene, required_simulation(scene))


CLASSES = (FOOTFALL_OT_pick_people, FOOTFALL_OT_pick_crowd, FOOTFALL_OT_pick_edited, FOOTFALL_OT_clear_picked)
