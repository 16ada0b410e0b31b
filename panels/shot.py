"""Step 3 of the sidebar: simulate."""

import bpy

from ..scene.live import session_of
from ..scene.mistakes import last_found
from ..scene.status import status_of
from ..sim.settings import SteeringSettings
from ..sim.words import people
from .widgets import CLOSED, SidebarPanel, eye, job_row, mistakes, own_or_set, paragraph, settings_column, stale_badge


class FOOTFALL_PT_simulate(SidebarPanel, bpy.types.Panel):
    bl_label = "3  Simulate"

    def draw_header_preset(self, context: bpy.types.Context) -> None:
        stale_badge(self.layout, status_of(context.scene).simulation_is_stale)

    def draw(self, context: bpy.types.Context) -> None:
        layout, scene, status = self.layout, context.scene, status_of(context.scene)
        row = job_row(layout, "footfall.simulate", "PLAY")
        switch = row.row(align=True)
        switch.ui_units_x = 2.5
        switch.prop(context.window_manager, "footfall_live", toggle=True)
        eye(row, scene.footfall, "show_preview")
        if scene.footfall.simulation:
            row.operator("footfall.clear_simulation", text="", icon="TRASH")
        settings_column(layout, scene.footfall, ("preroll",))
        if (session := session_of(scene)) and session.error:
            mistakes(layout, [session.error])
        elif session and (status.simulation_is_stale or not status.simulation):
            what = "is catching up" if session.is_behind else "follows the scene"
            paragraph(layout, f"The preview {what}. Simulate to keep it", "TIME" if session.is_behind else "PLAY")
        elif status.damage:
            paragraph(layout, status.damage, "ERROR", alert=True)
        elif status.simulation is None:
            paragraph(layout, f"Frames {scene.frame_start} to {scene.frame_end}", "INFO")
        elif status.simulation_is_stale:
            paragraph(layout, "The scene has changed: simulate again", "FILE_REFRESH")
        else:
            hint = "" if status.is_simulation_baked else ". Play or scrub to preview"
            paragraph(
                layout, f"{people(status.simulation.people)}, {status.simulation.seconds:.1f} s{hint}", "CHECKMARK"
            )
            if resumed := scene.footfall.simulation and scene.footfall.simulation.get("resumed"):
                paragraph(layout, resumed, "FF")
        mistakes(layout, (last_found() or [])[:1])


class FOOTFALL_PT_steering(SidebarPanel, bpy.types.Panel):
    bl_label = "Settings"
    bl_parent_id = "FOOTFALL_PT_simulate"
    bl_options = CLOSED

    def draw(self, context: bpy.types.Context) -> None:
        names = [name for name, *_ in SteeringSettings.described()]
        settings_column(self.layout, context.scene.footfall.steering, names)
        own_or_set(self.layout, context.scene.footfall, "threads", "All Cores")
