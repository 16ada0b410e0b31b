"""Objects that move, and what they are to the floor."""

import bpy

from ..scene.status import status_of
from ..scene.workbench import benches
from ..scene.workbench.sightings import cause_of, sighting_of
from .floor import FloorSubpanel
from .widgets import aside, mistakes, paragraph

_MOST_LISTED = 8
_ICONS = {"Physics": "PHYSICS", "Dragged": "VIEW_PAN", "Shown at times": "RESTRICT_RENDER_OFF"}


class FOOTFALL_PT_moving(FloorSubpanel, bpy.types.Panel):
    bl_label = "Moving Objects"

    def draw(self, context: bpy.types.Context) -> None:
        layout, scene = self.layout, context.scene
        sighting = sighting_of(scene)
        if sighting is None or not (status_of(scene).floor or benches.has_bench(scene)):
            paragraph(layout, "Build Floor finds what keys, drivers or physics move", "INFO")
            return
        found = [(name, "Dragged") for name in benches.dragged_in(scene)]
        movers = sorted(sighting.reading.movers, key=lambda mover: (mover.is_physical, mover.name))
        found += [(mover.name, cause_of(mover)) for mover in movers if not mover.is_tread]
        if not found:
            paragraph(layout, "Nothing in the set moves. Key an object, or make it a rigid body", "INFO")
            return
        _draw_list(layout.box().column(align=True), found)
        column = layout.column(align=True)
        column.active = scene.footfall.show_floor
        for name in ("show_accessibility", "show_forbidden", "show_interactions"):
            column.prop(scene.footfall.workbench, name)
        if not scene.footfall.show_floor:
            paragraph(layout, "These show with the floor, which is hidden", "INFO")
        mistakes(layout, filter(None, [benches.trouble_of(scene)]))


def _draw_list(column: bpy.types.UILayout, found: list[tuple[str, str]]) -> None:
    for name, cause in found[:_MOST_LISTED]:
        row = column.row()
        row.label(text=name, icon=_ICONS.get(cause, "KEYFRAME_HLT"), translate=False)
        aside(row, cause)
    if len(found) > _MOST_LISTED:
        column.label(text=f"and {len(found) - _MOST_LISTED:,} more", icon="BLANK1")
