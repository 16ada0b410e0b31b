"""The Measure panel. Each subpanel's tick shows its overlay."""

import functools
from typing import TYPE_CHECKING, Any

import bpy

from ..operators.following import progress_of
from ..scene.measure.results import Results, gauged_now, is_due, is_followed, is_stale, results_of
from ..scene.properties.lists import active_in
from ..scene.status import status_of
from ..sim.measure_settings import CAUTION
from .widgets import CLOSED, EntryList, SidebarPanel, entry_list, job_row, paragraph, settings_column, stale_badge

if TYPE_CHECKING:
    from ..sim.measure import Study

_MOST_LISTED = 8  # crowds, and exits


def plot_buttons(layout: bpy.types.UILayout, **plots: str) -> None:
    row = layout.row(align=True)
    for plot, text in plots.items():
        row.operator("footfall.show_plot", text=text, icon="GRAPH").plot = plot


@functools.lru_cache(maxsize=1)
def _travel_lines(study: "Study", since: float) -> list[tuple[str, str]]:
    """With an icon for each."""
    journeys = study.journeys
    crowds, exits = journeys.by_crowd(since), sorted(journeys.by_exit(since), key=lambda curve: -curve.total)
    listed = [(journeys.everyone(since), "TIME")] + [
        (each, "COMMUNITY") for each in crowds[:_MOST_LISTED] if crowds[1:]
    ]
    listed += [(each, "EXPORT") for each in exits[:_MOST_LISTED]]
    lines = [(f"{each.name} ({each.total:,}): {each.summary}", icon) for each, icon in listed]
    return [*lines, (journeys.summary, "TRACKING")]


def release() -> None:
    _travel_lines.cache_clear()


class FOOTFALL_PT_measure(SidebarPanel, bpy.types.Panel):
    bl_label = "Measure"
    bl_options = CLOSED

    def draw_header_preset(self, context: bpy.types.Context) -> None:
        results = results_of(context.scene)
        stale_badge(self.layout, results is not None and is_stale(context.scene, results))

    def draw(self, context: bpy.types.Context) -> None:
        layout, scene, status = self.layout, context.scene, status_of(context.scene)
        row = job_row(layout, "footfall.measure", "DRIVER_DISTANCE")
        if is_followed(scene):
            row.operator("footfall.clear_measures", text="", icon="TRASH")
        if is_due(scene) and (progress := progress_of(scene)):
            paragraph(layout, f"Measuring again: {progress.share:.0%}", "TIME")
        if status.simulation is None:
            paragraph(layout, "Simulate, to measure density, flow and travel times", "INFO")
        elif status.simulation_is_stale:
            paragraph(layout, "The scene has changed since this was simulated", "FILE_REFRESH", alert=True)
        if results := results_of(scene):
            if len(results.study.ground.storeys) > 1 or scene.footfall.measure.storey:
                settings_column(layout, scene.footfall.measure, ("storey",))
            job_row(layout, "footfall.export_measures", "EXPORT").scale_y = 1
            job_row(layout, "footfall.export_pedpy", "EXPORT").scale_y = 1
        paragraph(layout, CAUTION, "INFO")


class MeasureSubpanel(SidebarPanel):
    bl_parent_id = "FOOTFALL_PT_measure"
    bl_options = CLOSED
    layout: Any

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return results_of(context.scene) is not None


def _measured(context: bpy.types.Context) -> tuple[Results, bpy.types.PropertyGroup]:
    results = results_of(context.scene)
    assert results  # the panel's poll has found them
    return results, context.scene.footfall.measure


class FOOTFALL_PT_density(MeasureSubpanel, bpy.types.Panel):
    bl_label = "Density"

    def draw_header(self, context: bpy.types.Context) -> None:
        self.layout.prop(context.scene.footfall.measure, "show_density", text="")

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.row().prop(context.scene.footfall.measure, "density", expand=True)
        settings_column(self.layout, context.scene.footfall.measure, ("radius",))
        plot_buttons(self.layout, density="Map", service="Levels")


class FOOTFALL_UL_gauges(EntryList, bpy.types.UIList):
    def draw_entry(self, row: bpy.types.UILayout, gauge: bpy.types.PropertyGroup) -> None:
        row.prop(gauge, "name", text="", emboss=False, icon="IPO_LINEAR" if gauge.kind == "LINE" else "MESH_PLANE")


class FOOTFALL_PT_gauges(SidebarPanel, bpy.types.Panel):
    bl_label = "Lines and Areas"
    bl_parent_id = "FOOTFALL_PT_measure"
    bl_options = CLOSED

    def draw_header(self, context: bpy.types.Context) -> None:
        self.layout.prop(context.scene.footfall.measure, "show_gauges", text="")

    def draw(self, context: bpy.types.Context) -> None:
        layout, scene, settings = self.layout, context.scene, context.scene.footfall
        row = layout.row(align=True)
        row.operator("footfall.add_gauge", text="Add Line", icon="IPO_LINEAR").kind = "LINE"
        row.operator("footfall.add_gauge", text="Add Area", icon="MESH_PLANE").kind = "AREA"
        if settings.gauges:
            entry_list(layout, settings, "gauge").operator("footfall.remove_gauge", text="", icon="REMOVE")
        if (gauge := active_in(scene, "gauge")) is None:
            return
        settings_column(layout, gauge, ("kind", "object"))
        if gauge.kind == "LINE":
            settings_column(layout, settings.measure, ("window",))
        if results := results_of(scene):
            gauged = gauged_now(scene, results)[settings.active_gauge]
            if isinstance(gauged, str):
                return paragraph(layout, gauged, "ERROR", alert=True)
            paragraph(layout, gauged.summary, "INFO")
            plot_buttons(layout, gauge="Plot")


class FOOTFALL_PT_bottlenecks(MeasureSubpanel, bpy.types.Panel):
    bl_label = "Bottlenecks"

    def draw_header(self, context: bpy.types.Context) -> None:
        self.layout.prop(context.scene.footfall.measure, "show_bottlenecks", text="")

    def draw(self, context: bpy.types.Context) -> None:
        layout, (results, settings) = self.layout, _measured(context)
        settings_column(layout, settings, ("bottlenecks", "window"))
        for number, flow in enumerate(results.study.bottlenecks, 1):
            row = layout.row(align=True)
            row.label(text=flow.name)
            row.operator("footfall.show_plot", text="", icon="GRAPH").plot = f"bottleneck_{number}"
            row.operator("footfall.gauge_bottleneck", text="", icon="PINNED").number = number
            paragraph(layout, flow.summary, "BLANK1")
        if not results.study.bottlenecks:
            paragraph(layout, "Nobody passes a bottleneck", "INFO")
        layout.operator("footfall.gauge_bottleneck", text="Line at the One by the Cursor", icon="CURSOR")


class FOOTFALL_PT_travel(MeasureSubpanel, bpy.types.Panel):
    bl_label = "Travel and Evacuation"

    def draw_header(self, context: bpy.types.Context) -> None:
        self.layout.prop(context.scene.footfall.measure, "show_travel", text="")

    def draw(self, context: bpy.types.Context) -> None:
        layout, (results, settings) = self.layout, _measured(context)
        settings_column(layout, settings, ()).prop_search(settings, "since", context.scene, "timeline_markers")
        plot_buttons(layout, evacuation="Evacuation", travel="Travel")
        for text, icon in _travel_lines(results.study, results.since(context.scene)):
            paragraph(layout, text, icon)


class FOOTFALL_PT_trails(MeasureSubpanel, bpy.types.Panel):
    bl_label = "Trails"

    def draw_header(self, context: bpy.types.Context) -> None:
        self.layout.prop(context.scene.footfall.measure, "show_trails", text="")

    def draw(self, context: bpy.types.Context) -> None:
        settings = context.scene.footfall.measure
        settings_column(self.layout, settings, ("trail_color", "whole_trails"))
        settings_column(self.layout, settings, ("trail_seconds",)).active = not settings.whole_trails
        plot_buttons(self.layout, trails="Map")


class FOOTFALL_PT_found_groups(MeasureSubpanel, bpy.types.Panel):
    bl_label = "Groups"

    def draw_header(self, context: bpy.types.Context) -> None:
        self.layout.prop(context.scene.footfall.measure, "show_groups", text="")

    def draw(self, context: bpy.types.Context) -> None:
        results, settings = _measured(context)
        settings_column(self.layout, settings, ("group_style", "group_distance", "group_seconds", "group_share"))
        paragraph(self.layout, results.study.groups.summary, "COMMUNITY")
        plot_buttons(self.layout, groups="Plot")


CLASSES = (
    FOOTFALL_PT_measure,
    FOOTFALL_PT_density,
    FOOTFALL_UL_gauges,
    FOOTFALL_PT_gauges,
    FOOTFALL_PT_bottlenecks,
    FOOTFALL_PT_travel,
    FOOTFALL_PT_trails,
    FOOTFALL_PT_found_groups,
)
