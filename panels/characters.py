"""The list of characters, and the active one's measures and bones."""

import bpy

from .widgets import CLOSED, EntryList, SidebarPanel, entry_list


class FOOTFALL_UL_characters(EntryList, bpy.types.UIList):
    def draw_entry(self, row: bpy.types.UILayout, entry: bpy.types.PropertyGroup) -> None:
        row.prop(entry, "name", text="", emboss=False, icon="OUTLINER_OB_ARMATURE")


class FOOTFALL_PT_characters(SidebarPanel, bpy.types.Panel):
    bl_label = "Characters"
    bl_options = CLOSED

    def draw(self, context: bpy.types.Context) -> None:
        entry_list(self.layout, context.scene.footfall, "character")
