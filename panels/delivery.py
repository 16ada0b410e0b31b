"""The crowd's export to an engine."""

import bpy

from ..operators.long import LongOperator
from ..scene.export.formats import FORMATS
from .widgets import CLOSED, SidebarPanel, job_row, paragraph, settings_column

EXPORT = "footfall.export"


class FOOTFALL_PT_delivery(SidebarPanel, bpy.types.Panel):
    bl_label = "Export"
    bl_parent_id = "FOOTFALL_PT_bake"
    bl_options = CLOSED

    def draw(self, context: bpy.types.Context) -> None:
        layout = self.layout
        settings_column(layout, context.scene.footfall.delivery, ("preset",))
        if LongOperator.running == EXPORT:
            job_row(layout, EXPORT, "EXPORT")
        else:
            buttons = layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
            for key, form in FORMATS.items():
                buttons.operator(EXPORT, text=form.label, icon="EXPORT").format = key
            paragraph(layout, "No bake is needed. Each format's options are in the file browser", "INFO")


def export_menu_entries(menu: bpy.types.Menu, context: bpy.types.Context) -> None:
    for key, form in FORMATS.items():
        menu.layout.operator(EXPORT, text=f"Footfall {form.label} ({'/'.join(form.suffixes)})").format = key
