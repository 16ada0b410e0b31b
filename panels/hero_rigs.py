"""The people who have been promoted to rigs of their own."""

import bpy

from ..scene.editing.results import shown_of
from ..scene.promoting.changes import has_bones
from ..scene.promoting.listing import rows_for
from ..scene.properties.lists import active_in
from ..scene.status import status_of
from .widgets import CLOSED, EntryList, SidebarPanel, entry_list, job_row, paragraph, settings_column, summary

_HINT = "A hero rig is one person whom you animate by hand. No bake or simulation changes it"
_DELETED = "This rig has been deleted. The next bake has the person again"
_SKINNED = "This person is skinned. For bones, and for your keys in exports, select it and promote it"
_GONE = "This person is no longer in the simulation. The rig stays in the scene, and exports leave it out"


def _is_deleted(entry: bpy.types.PropertyGroup) -> bool:
    return entry.rig is None or entry.rig.name not in entry.id_data.objects


def _is_gone(entry: bpy.types.PropertyGroup) -> bool:
    if (simulation := status_of(entry.id_data).simulation) is None:
        return False
    return not rows_for(shown_of(entry.id_data, simulation).edited.roll, {(entry.crowd_key, entry.ordinal)})


class FOOTFALL_UL_hero_rigs(EntryList, bpy.types.UIList):
    def draw_entry(self, row: bpy.types.UILayout, entry: bpy.types.PropertyGroup) -> None:
        if _is_deleted(entry):
            row.label(text="Deleted", icon="ERROR")
        else:
            row.prop(entry.rig, "name", text="", emboss=False, icon="OUTLINER_OB_ARMATURE")


class FOOTFALL_PT_hero_rigs(SidebarPanel, bpy.types.Panel):
    bl_label = "Hero Rigs"
    bl_parent_id = "FOOTFALL_PT_edit"
    bl_options = CLOSED

    def draw_header_preset(self, context: bpy.types.Context) -> None:
        if count := len(context.scene.footfall.hero_rigs):
            summary(self.layout, str(count))

    def draw(self, context: bpy.types.Context) -> None:
        layout, scene = self.layout, context.scene
        job_row(layout, "footfall.promote", "OUTLINER_OB_ARMATURE")
        if (entry := active_in(scene, "hero_rig")) is None:
            paragraph(layout, _HINT, "INFO")
            return
        entry_list(layout, scene.footfall, "hero_rig").operator(
            "footfall.select_hero_rig", text="", icon="RESTRICT_SELECT_OFF"
        )
        if _is_deleted(entry):
            paragraph(layout, _DELETED, "ERROR")
        elif not has_bones(entry.rig):
            paragraph(layout, _SKINNED, "INFO")
        else:
            settings_column(layout, entry, ("is_avoided",))
            layout.operator("footfall.add_hero_layer", icon="NLA_PUSHDOWN")
            if _is_gone(entry):
                paragraph(layout, _GONE, "ERROR")
        layout.operator("footfall.return_to_crowd", icon="COMMUNITY")


CLASSES = (FOOTFALL_UL_hero_rigs, FOOTFALL_PT_hero_rigs)
