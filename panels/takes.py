"""The list of takes, and how the scene's settings differ from those of the highlighted one."""

import bpy

from ..scene.properties.lists import active_in
from ..scene.snapshots import differences
from ..scene.status import status_of
from ..scene.takes import shown_take
from ..sim.errors import FootfallError
from ..sim.words import people
from .widgets import CLOSED, EntryList, SidebarPanel, entry_list, mistakes, paragraph, summary

_MOST_LINES = 12  # of differences
_STALE = "The scene has changed since this take. It bakes and exports as it was simulated"


class FOOTFALL_UL_takes(EntryList, bpy.types.UIList):
    def draw_entry(self, row: bpy.types.UILayout, take: bpy.types.PropertyGroup) -> None:
        is_shown = take.simulation == take.id_data.footfall.simulation and take == shown_take(take.id_data)
        icon = "RADIOBUT_ON" if is_shown else "RADIOBUT_OFF"
        row.operator("footfall.use_take", text="", icon=icon, emboss=False).name = take.name
        row.prop(take, "name", text="", emboss=False)
        if not take.simulation:
            row.label(icon="ERROR")


class FOOTFALL_PT_takes(SidebarPanel, bpy.types.Panel):
    bl_label = "Takes"
    bl_parent_id = "FOOTFALL_PT_simulate"
    bl_options = CLOSED

    def draw_header_preset(self, context: bpy.types.Context) -> None:
        if context.scene.footfall.takes and context.scene.footfall.simulation:
            summary(self.layout, take.name if (take := shown_take(context.scene)) else "Not kept")

    def draw(self, context: bpy.types.Context) -> None:
        layout, scene = self.layout, context.scene
        layout.operator("footfall.keep_take", icon="ADD")
        if not scene.footfall.takes:
            paragraph(layout, "A take keeps the simulation and its edits while you try something else", "INFO")
            return
        entry_list(layout, scene.footfall, "take", rows=3).operator("footfall.remove_take", text="", icon="REMOVE")
        if (take := active_in(scene, "take")) and (text := take.simulation):
            edits = len(take.get("edits", ()))
            facts = f"{people(text.get('people', 0))}, {text.get('seconds', 0):.1f} s, {edits} edit{'s' * (edits != 1)}"
            paragraph(layout, facts, "INFO")
        if status_of(scene).simulation_is_stale and shown_take(scene):
            paragraph(layout, _STALE, "FILE_REFRESH")


class FOOTFALL_PT_take_settings(SidebarPanel, bpy.types.Panel):
    bl_label = "Made With"
    bl_parent_id = "FOOTFALL_PT_takes"
    bl_options = CLOSED

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        take = active_in(context.scene, "take")
        return take is not None and take.simulation is not None

    def draw(self, context: bpy.types.Context) -> None:
        layout, settings = self.layout, context.scene.footfall
        try:
            found = differences(context.scene, settings.takes[settings.active_take].simulation)
        except FootfallError as error:
            mistakes(layout, [str(error)])
            return
        if not found:
            paragraph(layout, "The crowds and the steering have this take's settings", "CHECKMARK")
            return
        for label, then, now in found[:_MOST_LINES]:
            paragraph(layout, f"{label} {then} (now {now})", "DOT")
        if len(found) > _MOST_LINES:
            paragraph(layout, f"And {len(found) - _MOST_LINES} more", "BLANK1")
        layout.operator("footfall.restore_take_settings", icon="LOOP_BACK")


CLASSES = (FOOTFALL_UL_takes, FOOTFALL_PT_takes, FOOTFALL_PT_take_settings)
