"""Build the floor, and say what objects and collections are to it."""

import bpy
from bpy.props import EnumProperty, StringProperty

from ..scene import jobs
from ..scene.properties.marks import MARKS, set_mark
from ..sim.progress import Work
from .long import UNDOABLE, LongOperator


class FOOTFALL_OT_build_floor(LongOperator, bpy.types.Operator):
    """Find where people can walk, on every storey of the scene as it renders on the first frame"""

    bl_idname = "footfall.build_floor"
    bl_label = "Build Floor"

    def job(self, context: bpy.types.Context) -> Work[jobs.Outcome]:
        return jobs.build_floor(context.scene)


class FOOTFALL_OT_mark(bpy.types.Operator):
    """Say what the selected objects, or a named object or collection, are to the floor"""

    bl_idname = "footfall.mark"
    bl_label = "Mark"
    bl_options = UNDOABLE
    __annotations__ = {
        "mark": EnumProperty(name="Mark", items=MARKS),
        "object": StringProperty(name="Object", description="Mark this object alone", options={"SKIP_SAVE"}),
        "collection": StringProperty(name="Collection", description="Mark this collection", options={"SKIP_SAVE"}),
    }

    @classmethod
    def description(cls, context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        return next(description for mark, _, description in MARKS if mark == properties.mark)

    def execute(self, context: bpy.types.Context) -> set[str]:
        if self.collection:
            targets = [_named(self.collection, context.collection, bpy.data.collections)]
        elif self.object:
            targets = [_named(self.object, context.object, bpy.data.objects)]
        else:
            targets = context.selected_objects or [context.object]
        if None in targets:
            name = self.collection or self.object
            self.report({"ERROR"}, f'Nothing is named "{name}": check the name' if name else "Select an object first")
            return {"CANCELLED"}
        for target in targets:
            set_mark(context.scene, target, self.mark)
        return {"FINISHED"}


def _named(name: str, active: bpy.types.ID | None, everything: bpy.types.bpy_prop_collection) -> bpy.types.ID | None:
    """Linked data may share a name with local data, and then the active one is meant."""
    return active if active and active.name == name else everything.get(name)
