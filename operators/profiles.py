"""Add, duplicate and remove body profiles."""

import bpy

from ..scene import profiles
from ..scene.jobs import Outcome
from .edit import EditOperator, name_property


class FOOTFALL_OT_add_profile(EditOperator, bpy.types.Operator):
    """Add a body profile with an adult's measures"""

    bl_idname = "footfall.add_profile"
    bl_label = "Add Profile"
    __annotations__ = {"name": name_property("Name", "Name of the new profile")}

    def edit(self, context: bpy.types.Context) -> None:
        profiles.add_profile(context.scene, self.properties.name)


class FOOTFALL_OT_duplicate_profile(EditOperator, bpy.types.Operator):
    """Add a copy of the active profile, with the same access to areas"""

    bl_idname = "footfall.duplicate_profile"
    bl_label = "Duplicate Profile"
    __annotations__ = {"name": name_property("Name", "Name of the copy")}

    def edit(self, context: bpy.types.Context) -> None:
        profiles.duplicate_profile(context.scene, self.properties.name)


class FOOTFALL_OT_remove_profile(EditOperator, bpy.types.Operator):
    """Remove the active profile, if no crowd has it"""

    bl_idname = "footfall.remove_profile"
    bl_label = "Remove Profile"

    def edit(self, context: bpy.types.Context) -> Outcome:
        return profiles.remove_profile(context.scene)
