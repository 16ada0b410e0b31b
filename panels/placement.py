"""The controls of a crowd's placement: only those that its mode uses."""

import bpy

from ..scene import starts
from ..scene.flocks import flies
from ..scene.placing import SOURCES, needs_source
from ..scene.properties.lists import Entry
from ..sim.placement_settings import FILLED, MEASURES
from ..sim.words import people
from .widgets import job_row, mistakes, paragraph, settings_column

_CONTROLS = {
    "DENSITY": ("density",),
    "CURVE": ("width",),
    "SEATS": ("seating", "posture", "lift"),
    "RANKS": ("ranks", "files", "rank_gap", "file_gap", "irregularity", "blocks"),
    "SINGLES": ("people",),
}
_MOST_NOTES = 3
_MARCH = "march"


def draw_placement(layout: bpy.types.UILayout, crowd: Entry) -> None:
    placement, mode = crowd.placement, crowd.placement.mode
    column = settings_column(layout, placement, () if mode == "AREA" and flies(crowd) else ("mode",))
    settings_column(column, crowd, () if mode == "SINGLES" else ("source",))
    if needs_source(crowd):
        column.operator("footfall.add_source", text=f"New {SOURCES[mode]}", icon="ADD")
    if mode == "PAINT":
        settings_column(column, placement, ("weights",)).operator("footfall.paint_weights", icon="WPAINT_HLT")
    if crowd.entrance.emits and mode not in FILLED:
        settings_column(column, placement, _CONTROLS[mode] if mode in ("CURVE", "SINGLES") else ())
    else:
        _draw_numbers(column, crowd)
    if mode == "SINGLES":
        row = column.row(align=True)
        row.operator("footfall.click_people", icon="RESTRICT_SELECT_OFF")
        row.operator("footfall.add_person", icon="CURSOR")
    if mode == "RANKS" and crowd.goal and all(entry.machine != _MARCH for entry in crowd.behaviors):
        column.operator("footfall.add_behavior", text="March in These Ranks", icon="ADD").machine = _MARCH


def _draw_numbers(column: bpy.types.UILayout, crowd: Entry) -> None:
    placement, mode = crowd.placement, crowd.placement.mode
    if mode in MEASURES:
        settings_column(column, placement, ("by_number", *[MEASURES[mode]] * (not placement.by_number)))
    if mode == "AREA" or (mode in MEASURES and placement.by_number):
        settings_column(column, crowd, ("count",))
    names = [*_CONTROLS.get(mode, ()), *("abreast", "block_gap") * (mode == "RANKS" and placement.blocks > 1), "facing"]
    names += ["toward"] * (placement.facing == "TOWARD") + ["side"] * (placement.facing == "OWN" and mode == "CURVE")
    settings_column(column, placement, names)


def draw_starts(layout: bpy.types.UILayout, crowd: Entry) -> None:
    scene = crowd.id_data
    if found := starts.STARTS.of(scene):
        layout.operator("footfall.hide_starts", icon="HIDE_OFF", depress=True)
        mistakes(layout, () if starts.STARTS.is_stale(scene) else found.notes[:_MOST_NOTES], alert=False)
    else:
        job_row(layout, "footfall.show_starts", "HIDE_ON").scale_y = 1
    is_worked_out = crowd.placement.mode != "AREA" or crowd.entrance.emits
    if is_worked_out and (count := starts.head_count(scene, crowd.key)) is not None:
        paragraph(layout, f"Comes to {people(count)}", "INFO")
