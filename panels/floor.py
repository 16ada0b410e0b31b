"""Step 1 of the sidebar: the floor, its marks and its settings."""

import bpy

from ..scene.properties.marks import MARKS, mark_of
from ..scene.status import status_of
from ..sim.settings import FloorSettings
from .widgets import CLOSED, SidebarPanel, eye, job_row, paragraph, settings_column, stale_badge


class FOOTFALL_PT_floor(SidebarPanel, bpy.types.Panel):
    bl_label = "1  Floor"

    def draw_header_preset(self, context: bpy.types.Context) -> None:
        stale_badge(self.layout, status_of(context.scene).floor_is_stale)

    def draw(self, context: bpy.types.Context) -> None:
        layout, built = self.layout, status_of(context.scene).floor
        eye(job_row(layout, "footfall.build_floor", "MESH_GRID"), context.scene.footfall, "show_floor")
        if built:
            paragraph(layout, f"{built.floor.world.area:,.0f} m² to walk on", "CHECKMARK")
        else:
            paragraph(layout, "Shows where people can walk. Simulate builds it too", "INFO")


class FOOTFALL_PT_marks(SidebarPanel, bpy.types.Panel):
    bl_label = "Marks"
    bl_parent_id = "FOOTFALL_PT_floor"
    bl_options = CLOSED

    def draw(self, context: bpy.types.Context) -> None:
        layout, thing, collection = self.layout, context.object, context.collection
        if thing:
            others = sum(other != thing for other in context.selected_objects) if thing.select_get() else 0
            layout.label(text=f"{thing.name} and {others} more" if others else thing.name, icon="OBJECT_DATA")
            _mark_buttons(layout, mark_of(context.scene, thing), "object", "" if others else thing.name)
        else:
            paragraph(layout, "Select an object to mark it", "INFO")
        if collection and collection != context.scene.collection:
            layout.label(text=collection.name, icon="OUTLINER_COLLECTION")
            _mark_buttons(layout, mark_of(context.scene, collection), "collection", collection.name)


class FOOTFALL_PT_floor_settings(SidebarPanel, bpy.types.Panel):
    bl_label = "Settings"
    bl_parent_id = "FOOTFALL_PT_floor"
    bl_options = CLOSED

    def draw(self, context: bpy.types.Context) -> None:
        settings_column(self.layout, context.scene.footfall.floor, [name for name, *_ in FloorSettings.described()])


def _mark_buttons(layout: bpy.types.UILayout, present: str, kind: str, name: str) -> None:
    row = layout.row(align=True)
    for mark, label, _ in MARKS:
        button = row.operator("footfall.mark", text=label, depress=mark == present)
        button.mark = mark
        setattr(button, kind, name)
