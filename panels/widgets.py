"""The pieces that the sidebar's panels are made of."""

import textwrap
from collections.abc import Iterable
from typing import Any

import blf
import bpy

from ..operators.long import LongOperator
from ..scene.mistakes import place_in
from ..scene.properties.generated import read_settings, shown
from ..scene.status import status_of
from ..sim.errors import FootfallError
from ..sim.settings import Settings

CLOSED = {"DEFAULT_CLOSED"}
_LABEL_WIDTH = 0.4  # of a panel, as in Blender's own split
_WIDEST_LABEL, _FEWEST_LETTERS = 0.62, 10
# Pixels at a scale of 1: an icon, the panel's padding and the tabs; a panel as it first opens; and round a label.
_MARGINS, _USUAL_WIDTH, _PADDING = 86, 236, 11


class SidebarPanel:
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Footfall"


class EntryList:
    """One of the scene's lists."""

    def draw_entry(self, row: bpy.types.UILayout, entry: bpy.types.PropertyGroup) -> None:
        raise NotImplementedError

    def draw_item(
        self,
        context: bpy.types.Context,
        layout: bpy.types.UILayout,
        settings: bpy.types.PropertyGroup,
        entry: bpy.types.PropertyGroup,
        icon: int,
        active_owner: Any,
        active_name: str,
    ) -> None:
        self.draw_entry(layout.row(align=True), entry)


def entry_list(
    layout: bpy.types.UILayout, settings: bpy.types.PropertyGroup, kind: str, held_in: str = "", rows: int = 2
) -> bpy.types.UILayout:
    """Draw a list, and return the column for its buttons."""
    row = layout.row()
    plural = f"{kind}es" if kind.endswith(("s", "ch")) else f"{kind}s"
    row.template_list(f"FOOTFALL_UL_{plural}", "", settings, held_in or plural, settings, f"active_{kind}", rows=rows)
    return row.column(align=True)


def job_row(layout: bpy.types.UILayout, operator: str, icon: str, text: str = "", **values: Any) -> bpy.types.UILayout:
    """A job's button, or its progress while it runs."""
    row = layout.row(align=True)
    row.scale_y = 1.3
    if (progress := LongOperator.progress) and LongOperator.running == operator:
        row.progress(factor=progress.share, text=f"{progress.share:.0%}  (Esc cancels)")
        paragraph(layout, progress.label, "TIME")
    else:
        button = row.operator(operator, icon=icon, **({"text": text, "translate": False} if text else {}))
        for name, value in values.items():
            setattr(button, name, value)
    return row


def eye(row: bpy.types.UILayout, group: bpy.types.PropertyGroup, name: str) -> None:
    row.prop(group, name, text="", icon="HIDE_OFF" if getattr(group, name) else "HIDE_ON")


def stale_badge(layout: bpy.types.UILayout, is_stale: bool) -> None:
    """In a panel's header, where it shows when the panel is closed too."""
    if is_stale:
        row = layout.row()
        row.alert = True
        row.label(text="Stale  ", icon="FILE_REFRESH")


def simulate_badge(layout: bpy.types.UILayout, scene: bpy.types.Scene) -> None:
    """In the header of a long panel, from which the Simulate panel is a scroll away."""
    status = status_of(scene)
    if scene.footfall.crowds and (status.simulation is None or status.simulation_is_stale):
        layout.operator("footfall.simulate", text="Simulate ", icon="PLAY")


def summary(layout: bpy.types.UILayout, text: str) -> None:
    """In a panel's header: what is set in it."""
    row = layout.row()
    row.active = False
    row.label(text=f"{text}  ", translate=False)


def list_summary(layout: bpy.types.UILayout, lines: bpy.types.bpy_prop_collection) -> None:
    """The first one's name, and how many more there are."""
    summary(layout, f"{lines[0].name} +{len(lines) - 1}".removesuffix(" +0"))


def settings_column(
    layout: bpy.types.UILayout, group: bpy.types.PropertyGroup, names: Iterable[str], heading: str = ""
) -> bpy.types.UILayout:
    """The labels get more of the width where Blender's own split would cut one short."""
    column, fields = layout.column(heading=heading), [group.bl_rna.properties[shown(group, name)] for name in names]
    labels = ["" if field.type == "BOOLEAN" else field.name for field in fields]
    share = min((max(map(_pixels, labels), default=0) + _PADDING) / _USUAL_WIDTH, _WIDEST_LABEL)
    column.use_property_split, column.use_property_decorate = True, False
    for field, label in zip(fields, labels, strict=True):
        if share <= _LABEL_WIDTH:
            column.prop(group, field.identifier)
        elif label:
            labeled(column, label, share).prop(group, field.identifier, text="")
        else:
            labeled(column, "").prop(group, field.identifier)
    return column


def labeled(layout: bpy.types.UILayout, text: str, share: float = _LABEL_WIDTH) -> bpy.types.UILayout:
    """The place for a field, to the right of its label."""
    split = layout.split(factor=share)
    split.use_property_split = False
    label = split.row()
    label.alignment = "RIGHT"
    label.label(text=text)
    return split.column()


def own_or_set(layout: bpy.types.UILayout, group: bpy.types.PropertyGroup, name: str, word: str = "Own") -> None:
    """A setting whose 0 stands for a word, such as a character's own measure, which its field then says."""
    place = labeled(layout, group.bl_rna.properties[name].name)
    place.prop(group, shown(group, name), text="" if getattr(group, name) else word)


def missing_objects(entry: bpy.types.PropertyGroup, ends: tuple[str, ...]) -> list[str]:
    """What to do about each end of a crowd or a link that has no object in the scene."""
    lost, things = status_of(entry.id_data).lost_places, {end: getattr(entry, end) for end in ends}
    return [
        f'"{thing.name}" is not in the scene: pick another {end}' if thing else f"Pick the {end}"
        for end, thing in things.items()
        if thing is None or thing.session_uid in lost
    ]


def range_mistakes(record: type[Settings], group: bpy.types.PropertyGroup) -> list[str]:
    try:
        read_settings(record, group)
    except FootfallError as error:
        return [str(error)]
    return []


def mistakes(layout: bpy.types.UILayout, messages: Iterable[str], alert: bool = True) -> None:
    """One that begins with a place in a text gets a button to it."""
    for message in messages:
        paragraph(layout, message, "ERROR", alert)
        if place := place_in(message):
            button = layout.operator("footfall.go_to_line", text=f"Go to Line {place.line}", icon="TEXT")
            button.text, button.line, button.column = place


def paragraph(layout: bpy.types.UILayout, text: str, icon: str, alert: bool = False) -> None:
    """Text wrapped to the sidebar's width, which a label would cut short."""
    column = layout.column(align=True)
    column.scale_y, column.alert = 0.8, alert
    for line in lines_of(text):
        column.label(text=line, icon=icon, translate=False)
        icon = "BLANK1"


def lines_of(text: str) -> list[str]:
    """Each fits the sidebar's width after an icon."""
    return textwrap.wrap(text, _letters_a_line(text))


def aside(row: bpy.types.UILayout, text: str, is_alert: bool = False) -> None:
    """At the right end of a row."""
    right = row.row()
    right.alignment, right.alert = "RIGHT", is_alert
    right.label(text=text, translate=False)


def _letters_a_line(text: str) -> int:
    """The most at which every line fits, as some lines have wider letters than others."""
    scale = bpy.context.preferences.system.ui_scale
    room = bpy.context.region.width - _MARGINS * scale
    letters = int(room * len(text) / _pixels(text, scale)) + 2
    while letters > _FEWEST_LETTERS and any(_pixels(line, scale) > room for line in textwrap.wrap(text, letters)):
        letters -= 1
    return max(letters, _FEWEST_LETTERS)


def _pixels(text: str, scale: float = 1) -> float:
    blf.size(0, bpy.context.preferences.ui_styles[0].widget.points * scale)
    return blf.dimensions(0, text)[0]
