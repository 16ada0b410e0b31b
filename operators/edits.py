"""Adds, orders and removes the edits of a simulation."""

import bpy
import numpy as np
from bpy.props import BoolProperty, EnumProperty

from ..scene import jobs
from ..scene.animation import swap_entries
from ..scene.editing.handles import SHAPES, add_handle
from ..scene.editing.listing import add_edit, change_people, remove_edit
from ..scene.inspector import required_simulation
from ..scene.picking import pick, picked_codes
from ..scene.properties.edit import KINDS, select_handle
from ..scene.properties.lists import Entry
from ..sim.editing.identities import FIRST_COPY, codes_of, parts_of, to_text
from ..sim.errors import FootfallError
from ..sim.progress import Work
from ..sim.words import people
from .edit import EditOperator
from .inspector import OnSimulation
from .long import UNDOABLE, LongOperator, refuse
from .picking import FOOTFALL_OT_pick_people

_FLAG = {"options": {"SKIP_SAVE", "HIDDEN"}}


class OnPicked(OnSimulation):
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return super().poll(context) and (len(picked_codes(context.scene)) > 0 or refuse(cls, "Pick people first"))


class FOOTFALL_OT_add_edit(OnSimulation, bpy.types.Operator):
    """Change the picked people, and nobody else"""

    bl_idname = "footfall.add_edit"
    bl_label = "Add Edit"
    __annotations__ = {"kind": EnumProperty(name="Kind", items=KINDS)}

    @classmethod
    def description(cls, context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        return next(description for kind, _, description, *_ in KINDS if kind == properties.kind)

    def edit(self, context: bpy.types.Context) -> jobs.Outcome:
        scene = context.scene
        if not len(codes := picked_codes(scene)):
            raise FootfallError("Nobody is picked: press Pick People, or select baked people")
        edit = add_edit(scene, required_simulation(scene), self.kind, codes)
        if self.kind == "DUPLICATE":
            codes = codes_of(parts_of(codes)[0], FIRST_COPY + edit.first_copy + np.arange(len(codes)))
        pick(scene, codes[:0] if self.kind == "HIDE" else codes)
        if edit.handle:
            _take_handle(context)
        return jobs.Outcome(f"{edit.name}: {people(len(codes))}" + (". Drag its handle" if edit.handle else ""))


class FOOTFALL_OT_remove_edit(EditOperator, bpy.types.Operator):
    """Remove the highlighted edit and its handle"""

    bl_idname = "footfall.remove_edit"
    bl_label = "Remove Edit"
    needs = "edit"

    def edit(self, context: bpy.types.Context) -> None:
        remove_edit(context.scene)


class FOOTFALL_OT_move_edit(EditOperator, bpy.types.Operator):
    """Move the highlighted edit in the list. Edits are applied from the top down"""

    bl_idname = "footfall.move_edit"
    bl_label = "Reorder Edit"
    needs = "edit"
    __annotations__ = {"is_up": BoolProperty(name="Up", description="Move it up", **_FLAG)}

    def edit(self, context: bpy.types.Context) -> None:
        settings = context.scene.footfall
        if 0 <= (neighbor := settings.active_edit + (-1 if self.is_up else 1)) < len(settings.edits):
            swap_entries(settings.edits, settings.active_edit, neighbor)
            settings.active_edit = neighbor
            context.scene.update_tag()


class FOOTFALL_OT_assign_picked(OnPicked, bpy.types.Operator):
    """Add the picked people to the highlighted edit"""

    bl_idname = "footfall.assign_picked"
    bl_label = "Assign Picked"
    needs = "edit"
    __annotations__ = {"remove": BoolProperty(name="Remove", description="Take them out of it", **_FLAG)}

    @classmethod
    def description(cls, context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        return "Take the picked people out of the highlighted edit" if properties.remove else str(cls.__doc__)

    def edit(self, context: bpy.types.Context) -> None:
        change_people(_active(context), picked_codes(context.scene), not self.remove)


class FOOTFALL_OT_watch_picked(OnSimulation, bpy.types.Operator):
    """Have the highlighted gaze follow the one person who is picked"""

    bl_idname = "footfall.watch_picked"
    bl_label = "Look at Picked"
    needs = "edit"
    __annotations__ = {"clear": BoolProperty(name="Clear", description="Aim it at its handle again", **_FLAG)}

    @classmethod
    def description(cls, context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        return "Aim the highlighted gaze at its handle again" if properties.clear else str(cls.__doc__)

    def edit(self, context: bpy.types.Context) -> None:
        edit, codes = _active(context), picked_codes(context.scene)
        if edit.kind != "GAZE":
            raise FootfallError(f'"{edit.name}" is no Gaze: highlight one that is')
        if not self.clear and (len(codes) != 1 or to_text(codes) == edit.people):
            raise FootfallError("Pick the one other person whom they should look at")
        edit.target, edit.watched = None, "" if self.clear else to_text(codes)


class FOOTFALL_OT_select_handle(OnSimulation, bpy.types.Operator):
    """Select the highlighted edit's handle, to drag it. One that was deleted comes back"""

    bl_idname = "footfall.select_handle"
    bl_label = "Select Handle"
    needs = "edit"

    def edit(self, context: bpy.types.Context) -> None:
        scene, edit = context.scene, _active(context)
        if edit.kind not in SHAPES:
            raise FootfallError(f'"{edit.name}" has no handle: set its values in the panel')
        if edit.handle is None:
            add_handle(edit, required_simulation(scene))
        elif scene not in edit.handle.users_scene:
            scene.collection.objects.link(edit.handle)
        _take_handle(context)


class FOOTFALL_OT_check_edits(LongOperator, bpy.types.Operator):
    """Build the floor, stand the edited people on it, and report what would stop a bake"""

    bl_idname = "footfall.check_edits"
    bl_label = "Check Edits"
    bl_options = UNDOABLE

    @classmethod
    def obstacle(cls, context: bpy.types.Context) -> str:
        return "" if context.scene.footfall.simulation else jobs.NO_SIMULATION

    def job(self, context: bpy.types.Context) -> Work[jobs.Outcome]:
        return jobs.check_edits(context.scene)


def _active(context: bpy.types.Context) -> Entry:
    return context.scene.footfall.edits[context.scene.footfall.active_edit]


def _take_handle(context: bpy.types.Context) -> None:
    """With the arrows and the ring that drag it, whichever tool is active."""
    FOOTFALL_OT_pick_people.put_down()
    context.view_layer.update()
    select_handle(context.scene.footfall, context)
    if context.space_data and context.space_data.type == "VIEW_3D":
        handle = _active(context).handle
        context.space_data.show_gizmo_object_translate = not all(handle.lock_location)
        context.space_data.show_gizmo_object_rotate = not all(handle.lock_rotation)


CLASSES = (
    FOOTFALL_OT_add_edit,
    FOOTFALL_OT_remove_edit,
    FOOTFALL_OT_move_edit,
    FOOTFALL_OT_assign_picked,
    FOOTFALL_OT_watch_picked,
    FOOTFALL_OT_select_handle,
    FOOTFALL_OT_check_edits,
)
