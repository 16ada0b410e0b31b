"""The list of links, the active one's settings, and the switches that generate more."""

import bpy

from ..scene.properties.lists import active_in
from ..scene.status import status_of
from ..sim.settings import LinkSettings
from .floor import NavigationSubpanel
from .widgets import EntryList, entry_list, missing_objects, mistakes, range_mistakes, settings_column


def _mistakes_of(link: bpy.types.PropertyGroup) -> list[str]:
    """With the reason why a floor that is up to date has left it out."""
    status = status_of(link.id_data)
    placed = status.floor.floor.links if status.floor and not status.floor_is_stale else None
    faults = zip(placed.broken, placed.notes, strict=True) if placed else ()
    left_out = [note for name, note in faults if name == link.name]
    return [*missing_objects(link, ("start", "end")), *range_mistakes(LinkSettings, link), *left_out]


class FOOTFALL_UL_links(EntryList, bpy.types.UIList):
    def draw_entry(self, row: bpy.types.UILayout, link: bpy.types.PropertyGroup) -> None:
        row.prop(link, "name", text="", emboss=False, icon="ARROW_LEFTRIGHT" if link.two_way else "FORWARD")
        if _mistakes_of(link):
            row.label(icon="ERROR")
        row.prop(link, "enabled", text="")


class FOOTFALL_PT_links(NavigationSubpanel, bpy.types.Panel):
    bl_label = "Links"

    def draw(self, context: bpy.types.Context) -> None:
        layout, settings = self.layout, context.scene.footfall
        layout.operator_context = "INVOKE_DEFAULT"
        if settings.links:
            buttons = entry_list(layout, settings, "link")
            buttons.operator_menu_enum("footfall.add_link", "kind", text="", icon="ADD")
            buttons.operator("footfall.remove_link", text="", icon="REMOVE")
        else:
            layout.operator_menu_enum("footfall.add_link", "kind", icon="ADD")
        if link := active_in(context.scene, "link"):
            settings_column(layout, link, ("start", "end", *(name for name, *_ in LinkSettings.described())))
            mistakes(layout, _mistakes_of(link))
            layout.separator(type="LINE")
        settings_column(layout, settings.layout, ("drops", "jumps"))
        spacing = settings_column(layout, settings.layout, ("link_spacing",))
        spacing.active = settings.layout.drops or settings.layout.jumps
