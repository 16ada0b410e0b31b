"""The scene's pasture: its ground and time of day, its grass, water and places, its weather, and what comes of it."""

import bpy

from ..scene.properties.lists import Entry
from ..scene.properties.pasture import PATCH_KINDS, WATER, active_of
from ..scene.read.pasture import weather_of
from ..scene.status import status_of
from ..scene.write.grassed import ATTRIBUTES, grass_object
from ..sim.errors import FootfallError
from ..sim.herd_settings import GrassSettings, PastureSettings
from .crowds import draw_wants
from .measure import plot_buttons
from .widgets import (
    CLOSED,
    EntryList,
    SidebarPanel,
    entry_list,
    eye,
    job_row,
    mistakes,
    paragraph,
    range_mistakes,
    settings_column,
    simulate_badge,
)

_ICONS = {kind: icon for kind, _, _, icon, _ in PATCH_KINDS}


def _has_pasture(scene: bpy.types.Scene) -> bool:
    return bool(scene.footfall.pasture.ground or scene.footfall.pasture.grounds)


def _remove_button(buttons: bpy.types.UILayout, part: str) -> None:
    buttons.operator("footfall.remove_from_pasture", text="", icon="REMOVE").part = part


def _draw_painting(layout: bpy.types.UILayout, entry: Entry, part: str) -> None:
    settings_column(layout, entry, ("weights",)).operator("footfall.paint_pasture", icon="WPAINT_HLT").part = part


class FOOTFALL_PT_pasture(SidebarPanel, bpy.types.Panel):
    bl_label = "Pasture"
    bl_options = CLOSED

    def draw_header_preset(self, context: bpy.types.Context) -> None:
        if _has_pasture(context.scene):
            simulate_badge(self.layout, context.scene)

    def draw(self, context: bpy.types.Context) -> None:
        layout, scene, pasture = self.layout, context.scene, context.scene.footfall.pasture
        settings_column(layout, pasture, ("ground", "grounds"))
        draw_wants(layout, scene)
        if not _has_pasture(scene):
            return paragraph(layout, "The grass that herds graze. Add a herd from the menu beside Add Crowd", "INFO")
        settings_column(layout, pasture, ("hour", "days", "cell"))
        mistakes(layout, range_mistakes(PastureSettings, pasture))
        if (simulation := status_of(scene).simulation) and (grazing := simulation.recording.grazing):
            row = layout.row()
            row.label(text=f"{len(grazing.kinds):,} cells")
            eye(row, scene.footfall, "show_cells")


class PastureSubpanel(SidebarPanel):
    bl_parent_id = "FOOTFALL_PT_pasture"
    bl_options = CLOSED

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return _has_pasture(context.scene)


class FOOTFALL_UL_grasses(EntryList, bpy.types.UIList):
    def draw_entry(self, row: bpy.types.UILayout, entry: Entry) -> None:
        row.prop(entry, "name", text="", emboss=False, icon="GROUP_VERTEX" if entry.weights else "STRANDS")


class FOOTFALL_PT_grasses(PastureSubpanel, bpy.types.Panel):
    bl_label = "Kinds of Grass"

    def draw(self, context: bpy.types.Context) -> None:
        layout, pasture = self.layout, context.scene.footfall.pasture
        buttons = entry_list(layout, pasture, "grass")
        buttons.operator("footfall.add_grass", text="", icon="ADD")
        if entry := active_of(pasture, "grasses", "active_grass"):
            _remove_button(buttons, "GRASS")
            _draw_painting(layout, entry, "GRASS")
            settings_column(layout, entry, [name for name, *_ in GrassSettings.described()])
            if pasture.active_grass and not entry.weights:
                paragraph(layout, "Until it is painted, it covers those above it in the list", "INFO")


class FOOTFALL_UL_patches(EntryList, bpy.types.UIList):
    def draw_entry(self, row: bpy.types.UILayout, entry: Entry) -> None:
        row.prop(entry, "name", text="", emboss=False, icon=_ICONS[entry.kind])
        if not (entry.object or entry.weights):
            row.label(icon="ERROR")


class FOOTFALL_MT_add_patch(bpy.types.Menu):
    bl_label = "Add Water or Place"
    bl_description = "Add water, a feeding site or a resting place to the pasture"

    def draw(self, context: bpy.types.Context) -> None:
        row = self.layout.row()
        for kind, name, _, icon, _ in PATCH_KINDS:
            column = row.column()
            column.label(text=name, icon=icon)
            column.separator()
            new = "New Trough" if kind == WATER else "New Disc"
            for form, text in (("NEW", new), ("SELECTED", "Selected Objects"), ("PAINTED", "Painted")):
                button = column.operator("footfall.add_patch", text=text)
                button.kind, button.form = kind, form


class FOOTFALL_PT_patches(PastureSubpanel, bpy.types.Panel):
    bl_label = "Water and Places"

    def draw(self, context: bpy.types.Context) -> None:
        layout, pasture = self.layout, context.scene.footfall.pasture
        buttons = entry_list(layout, pasture, "patch")
        buttons.menu("FOOTFALL_MT_add_patch", text="", icon="ADD")
        if entry := active_of(pasture, "patches", "active_patch"):
            _remove_button(buttons, "PATCH")
            settings_column(layout, entry, ("kind", "object"))
            if entry.object is None:
                _draw_painting(layout, entry, "PATCH")


class FOOTFALL_PT_weather(PastureSubpanel, bpy.types.Panel):
    bl_label = "Day and Weather"

    def draw(self, context: bpy.types.Context) -> None:
        layout, pasture = self.layout, context.scene.footfall.pasture
        has_table = bool(pasture.table or pasture.table_file)
        settings_column(layout, pasture, ("sunrise", "sunset", *(("day",) if has_table else ("temperature", "light"))))
        settings_column(layout, pasture, ("table",) if pasture.table else ("table", "table_file"))
        try:
            if weather := weather_of(context.scene):
                first, last = weather.days[[0, -1]]
                paragraph(layout, f"{len(weather.days)} of the days from {first:g} to {last:g}", "INFO")
        except FootfallError as error:
            mistakes(layout, [str(error)])


class FOOTFALL_PT_grass_attributes(PastureSubpanel, bpy.types.Panel):
    bl_label = "Grass for Shaders"

    def draw(self, context: bpy.types.Context) -> None:
        layout = self.layout
        row = job_row(layout, "footfall.write_grass", "OUTLINER_DATA_POINTCLOUD")
        if grass_object(context.scene):
            row.operator("footfall.clear_grass", text="", icon="TRASH")
        column = layout.column(align=True)
        column.operator("footfall.grass_to_ground", icon="GEOMETRY_NODES")
        column.operator("footfall.add_blades", icon="STRANDS")
        paragraph(layout, f"Attributes: {', '.join(ATTRIBUTES)}", "INFO")


class FOOTFALL_PT_herd_reports(PastureSubpanel, bpy.types.Panel):
    bl_label = "Reports"

    def draw(self, context: bpy.types.Context) -> None:
        plot_buttons(self.layout, activities="Activities", grazing="Grazing")
        job_row(self.layout, "footfall.export_herd_reports", "EXPORT").scale_y = 1


CLASSES = (
    FOOTFALL_PT_pasture,
    FOOTFALL_UL_grasses,
    FOOTFALL_PT_grasses,
    FOOTFALL_UL_patches,
    FOOTFALL_MT_add_patch,
    FOOTFALL_PT_patches,
    FOOTFALL_PT_weather,
    FOOTFALL_PT_grass_attributes,
    FOOTFALL_PT_herd_reports,
)
