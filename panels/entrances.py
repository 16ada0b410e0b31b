"""When the active crowd's people come in, and whether the camera may see them come and go."""

import bpy

from ..scene.properties.entrance import MODES
from ..scene.properties.lists import Entry, active_crowd
from ..scene.read.entrances import entrance_gaps
from ..sim.words import people
from .crowds import CrowdSubpanel, gray_if_locked
from .widgets import EntryList, entry_list, mistakes, settings_column, summary


class FOOTFALL_UL_bursts(EntryList, bpy.types.UIList):
    def draw_entry(self, row: bpy.types.UILayout, burst: Entry) -> None:
        is_lost = burst.marker and burst.marker not in burst.id_data.timeline_markers
        icon = "ERROR" if is_lost else "MARKER_HLT" if burst.marker else "TIME"
        row.label(text=burst.marker or f"Frame {burst.frame}", icon=icon, translate=False)
        row.label(text=people(burst.count), translate=False)


class FOOTFALL_PT_entrances(CrowdSubpanel, bpy.types.Panel):
    bl_label = "Entrances"

    def draw_header_preset(self, context: bpy.types.Context) -> None:
        crowd = active_crowd(context.scene)
        if entrance_gaps(crowd):
            self.layout.label(text=" ", icon="ERROR")
        else:
            summary(self.layout, next(label for mode, label, _ in MODES if mode == crowd.entrance.mode))

    def draw(self, context: bpy.types.Context) -> None:
        gray_if_locked(self.layout, context)
        layout, crowd = self.layout, active_crowd(context.scene)
        entrance = crowd.entrance
        settings_column(layout, entrance, ("mode",))
        if entrance.emits:
            _draw_emitter(layout, entrance)
        else:
            settings_column(layout, crowd, ("delay", "entry") if crowd.entry else ("delay",))
        shy = ("margin", "walls_hide") * entrance.out_of_view
        settings_column(layout, entrance, ("out_of_view", *shy), heading="Camera")
        mistakes(layout, entrance_gaps(crowd))


def _draw_emitter(layout: bpy.types.UILayout, entrance: Entry) -> None:
    column = layout.column()
    column.use_property_split = column.use_property_decorate = True
    column.prop(entrance, "rate")
    if not entrance.bursts:
        layout.operator("footfall.add_burst", icon="ADD")
        return
    buttons = entry_list(layout, entrance, "burst")
    buttons.operator("footfall.add_burst", text="", icon="ADD")
    buttons.operator("footfall.remove_burst", text="", icon="REMOVE")
    burst = entrance.bursts[min(entrance.active_burst, len(entrance.bursts) - 1)]
    column = settings_column(layout, burst, () if burst.marker else ("frame",))
    column.prop_search(burst, "marker", entrance.id_data, "timeline_markers", icon="MARKER_HLT")
    settings_column(column, burst, ("count", "duration"))
