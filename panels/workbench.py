"""The Workbench panel: the views of the floor, and the tools that ask about it."""

import bpy

from ..operators import following
from ..operators.long import LongOperator
from ..operators.pointing import Pointer
from ..scene.workbench import benches, questions
from .widgets import CLOSED, SidebarPanel, eye, job_row, mistakes, paragraph, settings_column, stale_badge


class FOOTFALL_PT_workbench(SidebarPanel, bpy.types.Panel):
    bl_label = "Workbench"
    bl_options = CLOSED

    def draw_header_preset(self, context: bpy.types.Context) -> None:
        stale_badge(self.layout, _needs_click(context.scene))

    def draw(self, context: bpy.types.Context) -> None:
        layout, scene, settings = self.layout, context.scene, context.scene.footfall.workbench
        if not settings.is_open:
            job_row(layout, "footfall.open_workbench", "VIEWZOOM")
            paragraph(layout, "See where a body can go, and ask why not", "INFO")
            return
        _draw_state(layout, scene)
        column = settings_column(layout, scene.footfall, ("profile",))
        column.prop(settings, "view")
        if settings.view == "LEVEL":
            column.prop(settings, "level")
        row = column.row(align=True, heading="Show")
        row.prop(settings, "show_links", toggle=True)
        row.prop(settings, "show_pins", toggle=True)
        row = column.row(align=True, heading="Bottlenecks")
        row.prop(settings, "show_gaps", text="")
        width = row.row(align=True)
        width.active = settings.show_gaps
        width.prop(settings, "gap_width", text="Under")
        _draw_isolation(layout, scene)
        row = layout.row(align=True)
        _tool_button(row, "KEEP", "Keep Island", "PINNED")
        _tool_button(row, "DROP", "Drop Island", "TRASH")


class WorkbenchSubpanel(SidebarPanel):
    bl_parent_id = "FOOTFALL_PT_workbench"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return benches.has_bench(context.scene)


class FOOTFALL_PT_probe(WorkbenchSubpanel, bpy.types.Panel):
    bl_label = "Path Probe"

    def draw(self, context: bpy.types.Context) -> None:
        layout, scene, settings = self.layout, context.scene, context.scene.footfall.workbench
        row = layout.row(align=True)
        row.operator("footfall.place_probe", icon="CURVE_PATH", depress=Pointer.in_hand in ("start", "goal"))
        if settings.start != settings.goal or settings.show_probe:
            eye(row, settings, "show_probe")
        finding = questions.finding_of(scene, benches.required_bench(scene))
        if finding is None:
            return
        layout.operator("footfall.probe_nearest", icon="RESTRICT_SELECT_OFF")
        column = settings_column(layout, settings, ("method",))
        column.row().prop(settings, "graph", expand=True)
        column.prop(settings, "show_explored")
        if finding.exploration is None:
            mistakes(layout, [finding.reason])
            return
        table = layout.box().column(align=True)
        for name, value in {**questions.readings_of(scene, finding), "Arcs": f"{finding.exploration.arcs:,}"}.items():
            row = table.split(factor=0.4)
            row.label(text=name)
            row.label(text=value, translate=False)


class FOOTFALL_PT_why_not(WorkbenchSubpanel, bpy.types.Panel):
    bl_label = "Why Not Here"

    def draw(self, context: bpy.types.Context) -> None:
        layout, scene = self.layout, context.scene
        row = layout.row(align=True)
        _tool_button(row, "WHY_NOT", "Click Spots", "QUESTION")
        if answer := questions.answer_of(scene, benches.required_bench(scene)):
            eye(row, scene.footfall.workbench, "show_answer")
            layout.label(text=answer.kind.value, icon="CHECKMARK" if answer.is_floor else "CANCEL")
            paragraph(layout, answer.message, "BLANK1")
            if answer.blamed in bpy.data.objects:
                layout.operator("footfall.select_blamed", text=f'Select "{answer.blamed}"', icon="RESTRICT_SELECT_OFF")


def _needs_click(scene: bpy.types.Scene) -> bool:
    is_coming = following.follows(scene) or following.progress_of(scene)
    return scene.footfall.workbench.is_open and not (benches.is_current(scene) or is_coming)


def _draw_state(layout: bpy.types.UILayout, scene: bpy.types.Scene) -> None:
    """The row keeps its height, so that nothing moves under the mouse."""
    row, settings = layout.row(align=True), scene.footfall.workbench
    row.scale_y = 1.3
    is_running = LongOperator.running == "footfall.open_workbench"
    if progress := LongOperator.progress if is_running else following.progress_of(scene):
        row.progress(factor=progress.share, text=progress.label)
    else:
        button = row.row(align=True)
        button.alert = _needs_click(scene)
        button.operator("footfall.open_workbench", text="Update", icon="FILE_REFRESH")
    switch = row.row(align=True)
    switch.ui_units_x = 2.2
    switch.prop(settings, "auto_update", text="Auto", toggle=True)
    eye(row, scene.footfall, "show_floor")
    row.prop(settings, "is_open", text="", icon="X", invert_checkbox=True)
    if failure := benches.failure_of(scene):
        mistakes(layout, [failure])


def _draw_isolation(layout: bpy.types.UILayout, scene: bpy.types.Scene) -> None:
    column, settings = layout.column(align=True), scene.footfall.workbench
    column.row(align=True).prop(settings, "isolate", expand=True)
    row = column.row(align=True)
    if settings.isolate == "RANGE":
        row.prop(settings, "low")
        row.prop(settings, "high")
    elif settings.isolate == "STOREY" and (bench := benches.bench_of(scene)):
        row.operator("footfall.step_storey", text="", icon="TRIA_DOWN").by = -1
        row.operator("footfall.step_storey", text="", icon="TRIA_UP").by = 1
        row.label(text=f"  {questions.storey_text(scene, bench)}", translate=False)


def _tool_button(layout: bpy.types.UILayout, tool: str, text: str, icon: str) -> None:
    layout.operator("footfall.click_tool", text=text, icon=icon, depress=Pointer.in_hand == tool).tool = tool
