"""The floor's export to an engine."""

import bpy

from .floor import FloorSubpanel
from .widgets import job_row, settings_column


class FOOTFALL_PT_export(FloorSubpanel, bpy.types.Panel):
    bl_label = "Export"

    def draw(self, context: bpy.types.Context) -> None:
        layout, settings = self.layout, context.scene.footfall.export
        settings_column(
            layout, settings, ("own_radius", "radius", "error") if settings.own_radius else ("own_radius", "error")
        )
        job_row(layout, "footfall.export_floor", "EXPORT")
        job_row(layout, "footfall.make_floor_mesh", "OUTLINER_OB_MESH")


def export_menu_entry(menu: bpy.types.Menu, context: bpy.types.Context) -> None:
    menu.layout.operator("footfall.export_floor", text="Footfall Floor (.glb/.gltf/.obj/.json)")
