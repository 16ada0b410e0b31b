"""Edit the active character's wardrobe."""

import bpy
from bpy.props import EnumProperty, IntProperty

from ..scene.jobs import Outcome
from ..scene.properties.lists import active_in
from ..scene.wardrobe import add_item, find_alternatives, remove_item
from .edit import EditOperator

KINDS = (
    ("GROUP", "Group", "A group of alternative parts. A new one takes the selected meshes of the character"),
    ("PART", "Part", "A part in the highlighted group"),
    ("COLOR", "Color", "A material that varies"),
    ("SWATCH", "Swatch", "A color or a material in the list of the highlighted one"),
)


class FOOTFALL_OT_add_to_wardrobe(EditOperator, bpy.types.Operator):
    """Add to the active character's wardrobe"""

    bl_idname = "footfall.add_to_wardrobe"
    bl_label = "Add to Wardrobe"
    needs = "character"
    __annotations__ = {"kind": EnumProperty(name="Kind", description="What is added", items=KINDS)}

    @classmethod
    def description(cls, context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        return next(f"Add a{about[1:]}" for kind, _, about in KINDS if kind == properties.kind)

    def edit(self, context: bpy.types.Context) -> None:
        add_item(active_in(context.scene, "character"), self.kind, context.selected_objects)


class FOOTFALL_OT_remove_from_wardrobe(EditOperator, bpy.types.Operator):
    """Remove this from the active character's wardrobe. The character's own objects and materials stay"""

    bl_idname = "footfall.remove_from_wardrobe"
    bl_label = "Remove from Wardrobe"
    needs = "character"
    __annotations__ = {
        "kind": EnumProperty(name="Kind", description="What is removed", items=KINDS),
        "index": IntProperty(name="Index", description="Its place in its list", min=0),
    }

    def edit(self, context: bpy.types.Context) -> None:
        remove_item(active_in(context.scene, "character"), self.kind, self.index)


class FOOTFALL_OT_find_alternatives(EditOperator, bpy.types.Operator):
    """Group the rigid parts that take the same place on a bone, such as weapons in one hand"""

    bl_idname = "footfall.find_alternatives"
    bl_label = "Find Alternatives"
    needs = "character"

    def edit(self, context: bpy.types.Context) -> Outcome:
        count = find_alternatives(active_in(context.scene, "character"))
        return Outcome(f"Found {count} more {'group' if count == 1 else 'groups'} of alternative parts")
