"""The check's button, the profiles that it tries, and its results."""

import bpy

from ..scene.properties.lists import active_in
from ..scene.status import status_of
from .floor import NavigationSubpanel
from .widgets import EntryList, job_row, paragraph, stale_badge


class FOOTFALL_UL_check_results(EntryList, bpy.types.UIList):
    def draw_entry(self, row: bpy.types.UILayout, result: bpy.types.PropertyGroup) -> None:
        row.alert = not result.passed
        row.label(text=result.name, icon="CHECKMARK" if result.passed else "CANCEL", translate=False)


class FOOTFALL_PT_check(NavigationSubpanel, bpy.types.Panel):
    bl_label = "Check"

    def draw_header_preset(self, context: bpy.types.Context) -> None:
        stale_badge(self.layout, status_of(context.scene).check_is_stale)

    def draw(self, context: bpy.types.Context) -> None:
        layout, settings = self.layout, context.scene.footfall
        job_row(layout, "footfall.check", "VIEWZOOM")
        ticks = layout.grid_flow(row_major=True, columns=2, even_columns=True)
        for profile in settings.profile_list:
            ticks.prop(profile, "is_checked", text=profile.name, translate=False)
        if not settings.check_results:
            paragraph(layout, "Tries every source against every goal", "INFO")
            return
        paragraph(layout, settings.check_summary, "CHECKMARK" if settings.check_results[0].passed else "ERROR")
        layout.template_list(
            "FOOTFALL_UL_check_results", "", settings, "check_results", settings, "active_check_result"
        )
        if result := active_in(context.scene, "check_result"):
            paragraph(layout, f"{result.name}. {result.detail}", "INFO")
