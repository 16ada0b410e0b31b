"""Step 1 of the sidebar: the floor and its marks."""

import bpy

from ..scene.properties.marks import MARKS, mark_of
from ..scene.status import status_of
from ..scene.workbench.benches import needs_building
from .widgets import CLOSED, SidebarPanel, eye, job_row, paragraph, settings_column, stale_badge

_MOST_NOTES = 3


class FOOTFALL_PT_floor(SidebarPanel, bpy.types.Panel):
    bl_label = "1  Floor"

    def draw_header_preset(self, context: bpy.types.Context) -> None:
        stale_badge(self.layout, status_of(context.scene).floor_is_stale and needs_building(context.scene))

    def draw(self, context: bpy.types.Context) -> None:
        layout, built = self.layout, status_of(context.scene).floor
        eye(job_row(layout, "footfall.build_floor", "MESH_GRID"), context.scene.footfall, "show_floor")
        settings_column(layout, context.scene.footfall, ("profile",))
        if built:
            paragraph(layout, f"{built.floor.world.area:,.0f} m² to walk on", "CHECKMARK")
            _notes(layout, built.floor.notes)
        else:
            paragraph(layout, "Shows where people can walk. Simulate builds it too", "INFO")


class FloorSubpanel(SidebarPanel):
    bl_parent_id = "FOOTFALL_PT_floor"
    bl_options = CLOSED


class FOOTFALL_PT_marks(FloorSubpanel, bpy.types.Panel):
    bl_label = "Marks"

    def draw(self, context: bpy.types.Context) -> None:
        layout, thing, collection = self.layout, context.object, context.collection
        if thing:
            label, name = selection_of(context)
            layout.label(text=label, icon="OBJECT_DATA")
            _mark_buttons(layout, mark_of(context.scene, thing), "object", name)
        else:
            paragraph(layout, "Select an object to mark it", "INFO")
        if collection and collection != context.scene.collection:
            layout.label(text=collection.name, icon="OUTLINER_COLLECTION")
            _mark_buttons(layout, mark_of(context.scene, collection), "collection", collection.name)


class FOOTFALL_PT_navigation(FloorSubpanel, bpy.types.Panel):
    bl_label = "Navigation"

    def draw(self, context: bpy.types.Context) -> None:
        paragraph(self.layout, "Who can go where, and how", "INFO")


class NavigationSubpanel(FloorSubpanel):
    bl_parent_id = "FOOTFALL_PT_navigation"


def selection_of(context: bpy.types.Context) -> tuple[str, str]:
    """A label for the active object and those selected with it, and its name if it is alone."""
    thing = context.object
    others = sum(other != thing for other in context.selected_objects) if thing.select_get() else 0
    return (f"{thing.name} and {others} more", "") if others else (thing.name, thing.name)


def _notes(layout: bpy.types.UILayout, notes: tuple[str, ...]) -> None:
    for note in notes[:_MOST_NOTES]:
        paragraph(layout, note, "ERROR")
    if len(notes) > _MOST_NOTES:
        paragraph(layout, f"{len(notes) - _MOST_NOTES} more warnings are in the Info editor", "ERROR")


def _mark_buttons(layout: bpy.types.UILayout, present: str, kind: str, name: str) -> None:
    row = layout.grid_flow(row_major=True, columns=3, align=True)
    for mark, label, _ in MARKS:
        button = row.operator("footfall.mark", text=label, depress=mark == present)
        button.mark = mark
        setattr(button, kind, name)
