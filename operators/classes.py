"""Give objects classes, properties and relations, and add places."""

import bpy
from bpy.props import BoolProperty, EnumProperty, IntProperty

from ..scene import classing, reasoning, status
from ..scene.jobs import Outcome
from ..scene.objects import select_only
from ..scene.read.classes import classes
from ..sim.errors import FootfallError
from ..sim.progress import Work
from .edit import EditOperator, name_property
from .goals import ReasoningJob
from .long import refuse
from .targets import targets_of

_TARGETS = {
    "object": name_property("Object", "This object alone"),
    "collection": name_property("Collection", "The objects of this collection"),
}


class FOOTFALL_OT_set_class(EditOperator, bpy.types.Operator):
    """Say what the selected objects are to people with goals"""

    bl_idname = "footfall.set_class"
    bl_label = "Set Class"
    __annotations__ = {"kind": name_property("Class", "Name of a built-in class, or of one in a text"), **_TARGETS}

    @classmethod
    def description(cls, context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        return kind.description if (kind := classes().kinds.get(properties.kind)) else ""

    def edit(self, context: bpy.types.Context) -> Outcome:
        return classing.give_class(context.scene, targets_of(context, self.object, self.collection), self.kind)


class FOOTFALL_OT_clear_class(EditOperator, bpy.types.Operator):
    """Take the class, the properties and the relations from the selected objects"""

    bl_idname = "footfall.clear_class"
    bl_label = "Clear Class"
    __annotations__ = {**_TARGETS}

    def edit(self, context: bpy.types.Context) -> Outcome:
        return classing.clear_class(targets_of(context, self.object, self.collection))


class FOOTFALL_OT_set_property(EditOperator, bpy.types.Operator):
    """Say whether this is so on the first frame"""

    bl_idname = "footfall.set_property"
    bl_label = "Set Property"
    __annotations__ = {
        "name": name_property("Property", "Name of a property of the class"),
        "value": BoolProperty(name="Value", default=True, options={"SKIP_SAVE"}),
        **_TARGETS,
    }

    def edit(self, context: bpy.types.Context) -> None:
        classing.set_property(targets_of(context, self.object, self.collection), self.name, self.value)


class FOOTFALL_OT_copy_class(EditOperator, bpy.types.Operator):
    """Give the other selected objects the active one's class, properties and relations"""

    bl_idname = "footfall.copy_class"
    bl_label = "Copy to Selected"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        has_class = context.object is not None and context.object.footfall_class != ""
        return super().poll(context) and (has_class or refuse(cls, "Select an object that has a class"))

    def edit(self, context: bpy.types.Context) -> Outcome:
        return classing.copy_class(context.scene, context.object, targets_of(context, "", ""))


class FOOTFALL_OT_add_relation(EditOperator, bpy.types.Operator):
    """Relate the active object to another, such as a key to its door. One that is selected too is taken"""

    bl_idname = "footfall.add_relation"
    bl_label = "Add Relation"
    __annotations__ = {
        "name": name_property("Relation", "Name of a relation that begins with the object's class"),
        "object": name_property("Object", "Its first object; if empty, the active one"),
        "other": name_property("Other", "Its second object; if empty, the other selected one"),
    }

    def edit(self, context: bpy.types.Context) -> Outcome:
        things = targets_of(context, self.object, "")
        thing = context.object if context.object in things else things[0]
        others = targets_of(context, self.other, "") if self.other else context.selected_objects
        others = [other for other in others if self.other or (other != thing and other.footfall_class)]
        return classing.add_relation(thing, self.name, others)


class FOOTFALL_OT_remove_relation(EditOperator, bpy.types.Operator):
    """Remove this relation"""

    bl_idname = "footfall.remove_relation"
    bl_label = "Remove Relation"
    __annotations__ = {"index": IntProperty(name="Index", min=0, options={"SKIP_SAVE"})}

    def edit(self, context: bpy.types.Context) -> None:
        thing = context.object
        if not (thing and thing.is_editable and self.index < len(thing.footfall_relations)):
            raise FootfallError("The active object has no such relation of its own: select the one that has it")
        thing.footfall_relations.remove(self.index)
        thing.update_tag()


class FOOTFALL_OT_add_place(EditOperator, bpy.types.Operator):
    """Add a place at the 3D cursor. Scale it over a room, and give it the room's name"""

    bl_idname = "footfall.add_place"
    bl_label = "Add Place"
    __annotations__ = {
        "name": name_property("Name", "Name of the place, by which goals know it"),
        "shape": EnumProperty(name="Shape", items=classing.SHAPES),
    }

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return super().poll(context) and (context.mode == "OBJECT" or refuse(cls, "Go to Object Mode"))

    def edit(self, context: bpy.types.Context) -> Outcome:
        select_only(context, place := classing.add_place(context.scene, self.name, self.shape))
        return Outcome(f'Added "{place.name}": scale it over a room')


class FOOTFALL_OT_show_places(ReasoningJob, bpy.types.Operator):
    """Draw the places as the active crowd finds them, with the ways between. The picture then follows your edits"""

    bl_idname = "footfall.show_places"
    bl_label = "Show Places"

    def job(self, context: bpy.types.Context) -> Work[Outcome]:
        return reasoning.find_places(context.scene)


class FOOTFALL_OT_hide_places(bpy.types.Operator):
    """Stop drawing the places and the ways between them"""

    bl_idname = "footfall.hide_places"
    bl_label = "Hide Places"

    def execute(self, context: bpy.types.Context) -> set[str]:
        reasoning.PLACES.forget(context.scene)
        status.redraw()
        return {"FINISHED"}


CLASSES = (
    FOOTFALL_OT_set_class,
    FOOTFALL_OT_clear_class,
    FOOTFALL_OT_set_property,
    FOOTFALL_OT_copy_class,
    FOOTFALL_OT_add_relation,
    FOOTFALL_OT_remove_relation,
    FOOTFALL_OT_add_place,
    FOOTFALL_OT_show_places,
    FOOTFALL_OT_hide_places,
)
