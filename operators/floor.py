"""Build the floor, and say what objects and collections are to it."""

import bpy
from bpy.props import EnumProperty

from ..scene import jobs
from ..scene.properties.marks import MARKS, set_mark
from ..sim.progress import Work
from .edit import EditOperator, name_property
from .long import LongOperator
from .targets import targets_of


class FOOTFALL_OT_build_floor(LongOperator, bpy.types.Operator):
    """Find where the profile can walk, on every storey of the scene as it renders on the first frame"""

    bl_idname = "footfall.build_floor"
    bl_label = "Build Floor"

    def job(self, context: bpy.types.Context) -> Work[jobs.Outcome]:
        return jobs.build_floor(context.scene)


class FOOTFALL_OT_mark(EditOperator, bpy.types.Operator):
    """Say what the selected objects, or a named object or collection, are to the floor"""

    bl_idname = "footfall.mark"
    bl_label = "Mark"
    __annotations__ = {
        "mark": EnumProperty(name="Mark", items=MARKS),
        "object": name_property("Object", "Mark this object alone"),
        "collection": name_property("Collection", "Mark this collection"),
    }

    @classmethod
    def description(cls, context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        return next(description for mark, _, description in MARKS if mark == properties.mark)

    def edit(self, context: bpy.types.Context) -> None:
        for target in targets_of(context, self.object, self.collection):
            set_mark(context.scene, target, self.mark)
