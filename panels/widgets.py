"""The pieces that the sidebar's panels are made of."""

import textwrap
from collections.abc import Iterable

import blf
import bpy

from ..operators.long import LongOperator
from ..scene.properties.generated import shown

CLOSED = {"DEFAULT_CLOSED"}
_MARGINS = 85  # pixels at a scale of 1: an icon, the panel's padding and the tabs


class SidebarPanel:
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Footfall"


def job_row(layout: bpy.types.UILayout, operator: str, icon: str) -> bpy.types.UILayout:
    """A job's button, or its progress while it runs."""
    row = layout.row(align=True)
    row.scale_y = 1.3
    if (progress := LongOperator.progress) and LongOperator.running == operator:
        row.progress(factor=progress.share, text=f"{progress.share:.0%}  (Esc cancels)")
        paragraph(layout, progress.label, "TIME")
    else:
        row.operator(operator, icon=icon)
    return row


def eye(row: bpy.types.UILayout, group: bpy.types.PropertyGroup, name: str) -> None:
    row.prop(group, name, text="", icon="HIDE_OFF" if getattr(group, name) else "HIDE_ON")


def stale_badge(layout: bpy.types.UILayout, is_stale: bool) -> None:
    """In a panel's header, where it shows when the panel is closed too."""
    if is_stale:
        row = layout.row()
        row.alert = True
        row.label(text="Stale  ", icon="FILE_REFRESH")


def settings_column(layout: bpy.types.UILayout, group: bpy.types.PropertyGroup, names: Iterable[str]) -> None:
    column = layout.column()
    column.use_property_split, column.use_property_decorate = True, False
    for name in names:
        column.prop(group, shown(group, name))


def paragraph(layout: bpy.types.UILayout, text: str, icon: str, alert: bool = False) -> None:
    """Text wrapped to the sidebar's width, which a label would cut short."""
    column = layout.column(align=True)
    column.scale_y, column.alert = 0.8, alert
    for line in textwrap.wrap(text, _letters_a_line(text)):
        column.label(text=line, icon=icon, translate=False)
        icon = "BLANK1"


def _letters_a_line(text: str) -> int:
    preferences = bpy.context.preferences
    scale = preferences.system.ui_scale
    blf.size(0, preferences.ui_styles[0].widget.points * scale)
    letter = blf.dimensions(0, text)[0] / len(text)
    return max(int((bpy.context.region.width - _MARGINS * scale) / letter), 10)
