"""The list of areas, the active one's cost and access, and the buttons that assign it."""

import bpy

from ..scene.properties.lists import active_in
from ..scene.properties.marks import area_of
from ..sim.settings import AreaSettings
from .floor import NavigationSubpanel, selection_of
from .widgets import EntryList, entry_list, mistakes, paragraph, range_mistakes, settings_column


class FOOTFALL_UL_areas(EntryList, bpy.types.UIList):
    def draw_entry(self, row: bpy.types.UILayout, area: bpy.types.PropertyGroup) -> None:
        swatch = row.row()
        swatch.ui_units_x = 1
        swatch.prop(area, "color", text="")
        row.prop(area, "name", text="", emboss=False)
        if range_mistakes(AreaSettings, area):
            row.label(icon="ERROR")
        elif area.access != "EVERYONE":
            row.label(icon="LOCKED")


class FOOTFALL_PT_areas(NavigationSubpanel, bpy.types.Panel):
    bl_label = "Areas"

    def draw(self, context: bpy.types.Context) -> None:
        layout, settings = self.layout, context.scene.footfall
        if not settings.areas:
            layout.operator("footfall.add_area", icon="ADD")
            paragraph(layout, "Ground that people avoid or prefer, or that only some may walk on", "INFO")
            return
        buttons = entry_list(layout, settings, "area")
        buttons.operator("footfall.add_area", text="", icon="ADD")
        buttons.operator("footfall.remove_area", text="", icon="REMOVE")
        if area := active_in(context.scene, "area"):
            column = settings_column(layout, area, ("cost", "access"))
            for profile in settings.profile_list if area.access != "EVERYONE" else ():
                column.prop(profile, "is_listed", text=profile.name, translate=False)
            mistakes(layout, range_mistakes(AreaSettings, area))
            _assignments(layout, context, area.name)
            layout.operator("footfall.add_volume", icon="CUBE")


def _assignments(layout: bpy.types.UILayout, context: bpy.types.Context, area: str) -> None:
    """A row for the selection, for its material and for the active collection."""
    scene, thing, collection = context.scene, context.object, context.collection
    rows = []
    if thing:
        rows.append((thing, "object", *selection_of(context), "OBJECT_DATA"))
        if material := thing.active_material:
            rows.append((material, "material", material.name, material.name, "MATERIAL"))
    else:
        paragraph(layout, "Select an object to give the area to it or to its material", "INFO")
    if collection and collection != scene.collection:
        rows.append((collection, "collection", collection.name, collection.name, "OUTLINER_COLLECTION"))
    for target, kind, label, name, icon in rows:
        present, split = area_of(scene, target), layout.split(factor=0.5, align=True)
        split.label(text=label, icon=icon, translate=False)
        row = split.row(align=True)
        give = row.operator("footfall.assign_area", text=present or "Assign", depress=present == area, translate=False)
        clear = row.operator("footfall.assign_area", text="", icon="X")
        give.area = area
        setattr(give, kind, name)
        setattr(clear, kind, name)
