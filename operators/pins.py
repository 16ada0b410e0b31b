"""Add and remove the pins that keep or drop islands."""

import bpy
from bpy.props import BoolProperty

from ..scene import pins
from ..scene.objects import cursor_of
from ..scene.properties.lists import remove_active
from .edit import EditOperator


class FOOTFALL_OT_add_pin(EditOperator, bpy.types.Operator):
    """Keep or drop the island of floor under the 3D cursor"""

    bl_idname = "footfall.add_pin"
    bl_label = "Add Pin"
    __annotations__ = {"keeps": BoolProperty(name="Keep", default=True, options={"SKIP_SAVE"})}

    def edit(self, context: bpy.types.Context) -> None:
        pins.add_pin(context.scene, cursor_of(context.scene), self.keeps)


class FOOTFALL_OT_remove_pin(EditOperator, bpy.types.Operator):
    """Remove the active pin"""

    bl_idname = "footfall.remove_pin"
    bl_label = "Remove Pin"
    needs = "pin"

    def edit(self, context: bpy.types.Context) -> None:
        remove_active(context.scene, "pin")


class FOOTFALL_OT_clear_pins(EditOperator, bpy.types.Operator):
    """Remove every pin"""

    bl_idname = "footfall.clear_pins"
    bl_label = "Clear Pins"

    def edit(self, context: bpy.types.Context) -> None:
        pins.clear_pins(context.scene)
