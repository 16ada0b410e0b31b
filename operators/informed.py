"""Mark objects as seats, counters, exhibits, doors or props, and see to their offers and slots."""

import bpy
from bpy.props import EnumProperty

from ..scene import informing, slots
from ..scene.jobs import Outcome
from ..scene.properties.informed import KINDS
from ..scene.read.informed import informed_object
from ..sim.progress import Work
from .behaviors import GivesMachine
from .edit import EditOperator, name_property
from .long import LongOperator, refuse
from .targets import targets_of


class FOOTFALL_OT_inform(EditOperator, bpy.types.Operator):
    """Say what people do at the selected objects, or at a named object or the objects of a collection"""

    bl_idname = "footfall.inform"
    bl_label = "Mark as Informed"
    __annotations__ = {
        "kind": EnumProperty(name="Kind", items=KINDS),
        "object": name_property("Object", "Mark this object alone"),
        "collection": name_property("Collection", "Mark the objects of this collection"),
    }

    @classmethod
    def description(cls, context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        return next(description for kind, _, description in KINDS if kind == properties.kind)

    def edit(self, context: bpy.types.Context) -> Outcome:
        return informing.mark_as(targets_of(context, self.object, self.collection), self.kind)


class FOOTFALL_OT_offer(GivesMachine, bpy.types.Operator):
    """Have the selected informed objects offer a behavior"""

    bl_idname = "footfall.offer"
    bl_label = "Offer Behavior"
    __annotations__ = {
        "machine": name_property("Machine", 'Name of a machine that has a parameter "place"'),
        "object": name_property("Object", "Give it to this object alone"),
    }

    def edit(self, context: bpy.types.Context) -> Outcome:
        return informing.offer_at(targets_of(context, self.object, ""), self.machine)


class InformedOperator(EditOperator):
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        thing = informed_object(context.object)
        is_marked = thing is not None and thing.footfall_kind != "NONE"
        return super().poll(context) and (is_marked or refuse(cls, "Select an informed object"))


class FOOTFALL_OT_copy_informed(InformedOperator, bpy.types.Operator):
    """Give the other selected objects the active one's kind, number of slots and offer, without its keys"""

    bl_idname = "footfall.copy_informed"
    bl_label = "Copy to Selected"

    def edit(self, context: bpy.types.Context) -> Outcome:
        return informing.copy_marking(informed_object(context.object), targets_of(context, "", ""))


class FOOTFALL_OT_add_slot(InformedOperator, bpy.types.Operator):
    """Place a slot by hand, at the 3D cursor if that is near. An object that has such empties has no other slots"""

    bl_idname = "footfall.add_slot"
    bl_label = "Add Slot"

    def edit(self, context: bpy.types.Context) -> Outcome:
        return informing.add_slot(context, informed_object(context.object))


class FOOTFALL_OT_find_slots(LongOperator, bpy.types.Operator):
    """Show where the active crowd's people would sit, stand and queue at informed objects. The picture follows edits"""

    bl_idname = "footfall.find_slots"
    bl_label = "Find Slots"

    def job(self, context: bpy.types.Context) -> Work[Outcome]:
        outcome = yield from slots.find_slots(context.scene)
        context.scene.footfall.show_slots = True
        return outcome
