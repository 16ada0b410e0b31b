"""Step 4 of the sidebar: bake."""

import bpy

from ..scene.read.cameras import camera_gap
from ..scene.status import Status, status_of
from ..scene.write.baked import forms_text
from ..sim.bake_settings import AUTOMATIC, INSTANCES, KEYFRAMES, SKINNED
from ..sim.words import people
from .casts import on_show_note
from .widgets import SidebarPanel, job_row, mistakes, paragraph, settings_column, stale_badge

SETTINGS = {
    KEYFRAMES: ("reduction",),
    SKINNED: (),
    INSTANCES: ("error", "matte"),
    AUTOMATIC: ("rig_size", "skin_size", "reduction", "error", "matte"),
}
COSTS = {  # what each form gives up
    KEYFRAMES: "Armatures give up nothing, but take the most memory",
    SKINNED: "Skinned people look the same, but have no bones to pose",
    INSTANCES: "Instances give up exact poses, fingers, blinks, hair strands and blur within limbs. "
    "Their own colors show in renders, and not in Solid view",
}
BY_SIZE = "Each person gets one form, by the largest share of the picture's height that they fill"
MAKES = {KEYFRAMES: "armatures", SKINNED: "skinned people", INSTANCES: "instanced people", AUTOMATIC: "people"}


class FOOTFALL_PT_bake(SidebarPanel, bpy.types.Panel):
    bl_label = "4  Bake"

    def draw_header_preset(self, context: bpy.types.Context) -> None:
        stale_badge(self.layout, status_of(context.scene).bake_is_stale)

    def draw(self, context: bpy.types.Context) -> None:
        layout, scene, status = self.layout, context.scene, status_of(context.scene)
        row, mode = job_row(layout, "footfall.bake", "ARMATURE_DATA"), scene.footfall.bake.mode
        settings_column(layout, scene.footfall.bake, ("mode", *SETTINGS[mode]))
        mistakes(layout, [gap] if mode == AUTOMATIC and (gap := camera_gap(scene)) else [])
        if status.baked:
            row.operator("footfall.clear_bake", text="", icon="TRASH")
            _draw_baked(layout, scene, status)
        if status.simulation and (status.is_cast_changed or not status.is_simulation_baked):
            size = " to ".join(dict.fromkeys(map(_size, (status.bake_bytes, status.most_bake_bytes))))
            paragraph(layout, f"Makes {status.bake_people:,} {MAKES[mode]}, in about {size} of memory", "INFO")
        for text in (BY_SIZE, *COSTS.values()) if mode == AUTOMATIC else (COSTS[mode],):
            paragraph(layout, text, "DOT")


def _draw_baked(layout: bpy.types.UILayout, scene: bpy.types.Scene, status: Status) -> None:
    earlier = "" if status.is_simulation_baked else ", now out of date"
    forms = (text := forms_text(scene)) and f": {text}"
    paragraph(layout, f"{people(status.baked)} baked{earlier}{forms}", "FILE_REFRESH" if earlier else "CHECKMARK")
    if status.is_cast_changed and status.is_simulation_baked:
        paragraph(
            layout, "Edits, clips, outfits, the camera or these settings have changed: bake again", "FILE_REFRESH"
        )
    on_show_note(layout, scene)


def _size(size: int) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{max(size / 1e6, 1):.0f} MB"
