"""Which islands of floor are kept: the pins, and the settings that drop the others."""

import bpy

from ..scene.properties.lists import active_in
from .floor import NavigationSubpanel
from .widgets import EntryList, entry_list, settings_column


class FOOTFALL_UL_pins(EntryList, bpy.types.UIList):
    def draw_entry(self, row: bpy.types.UILayout, pin: bpy.types.PropertyGroup) -> None:
        row.prop(pin, "name", text="", emboss=False, icon="PINNED")
        row.prop(pin, "keeps", text="Keeps" if pin.keeps else "Drops", toggle=True)


class FOOTFALL_PT_islands(NavigationSubpanel, bpy.types.Panel):
    bl_label = "Islands"

    def draw(self, context: bpy.types.Context) -> None:
        layout, settings = self.layout, context.scene.footfall
        settings_column(layout, settings.layout, ("least_island", "kept_only"))
        row = layout.row(align=True)
        row.operator("footfall.add_pin", text="Keep at Cursor").keeps = True
        row.operator("footfall.add_pin", text="Drop at Cursor").keeps = False
        if settings.pins:
            buttons = entry_list(layout, settings, "pin")
            buttons.operator("footfall.remove_pin", text="", icon="REMOVE")
            buttons.operator("footfall.clear_pins", text="", icon="TRASH")
        if pin := active_in(context.scene, "pin"):
            settings_column(layout, pin, ("location",))
