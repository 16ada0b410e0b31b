"""The Text Editor's sidebar."""

import bpy

from ..operators.texts import MODES
from ..scene.mistakes import last_found
from ..scene.properties.lists import active_in
from ..scene.read.sources import CLASS_SUFFIX, SUFFIX, WORLD_SUFFIX, crowd_machines, is_source, machines_in
from ..scene.texts import is_view
from ..sim.behavior.library import built_in_sources
from ..sim.directions import Source
from .widgets import SidebarPanel, mistakes, paragraph

_ONLY_A_VIEW = "This only shows the library: what you type here is not used"


class FOOTFALL_PT_text(SidebarPanel, bpy.types.Panel):
    bl_label = "Behaviors"
    bl_space_type = "TEXT_EDITOR"

    def draw(self, context: bpy.types.Context) -> None:
        layout, text = self.layout, getattr(context, "edit_text", None)
        if text and text.name.endswith((CLASS_SUFFIX, WORLD_SUFFIX)):
            _draw_classes(layout, text)
            return
        if text and is_view(text):
            _draw_view(layout, text)
        elif text and is_source(text):
            _draw_source(layout, text, active_in(context.scene, "crowd"))
        else:
            paragraph(layout, f"A text whose name ends in {SUFFIX} holds behaviors", "INFO")
        layout.separator()
        layout.operator("footfall.new_behavior", icon="ADD")


def _draw_classes(layout: bpy.types.UILayout, text: bpy.types.Text) -> None:
    if is_view(text):
        paragraph(layout, _ONLY_A_VIEW, "LOCKED")
    else:
        _draw_check(layout)
    layout.separator()
    layout.operator("footfall.new_classes", icon="ADD")
    layout.operator("footfall.new_facts", icon="ADD")


def _draw_check(layout: bpy.types.UILayout) -> None:
    row = layout.row()
    row.scale_y = 1.3
    row.operator("footfall.check_behaviors", icon="CHECKMARK")
    if (found := last_found()) == []:
        paragraph(layout, "No mistakes", "CHECKMARK")
    mistakes(layout, found or ())


def _draw_source(layout: bpy.types.UILayout, text: bpy.types.Text, crowd: bpy.types.PropertyGroup | None) -> None:
    _draw_check(layout)
    used = {entry.machine for entry in crowd.behaviors} if crowd else set()
    for machine in crowd_machines():
        if crowd and machine.where.source == text.name and machine.name not in used:
            label = f"Add {machine.name} to {crowd.name}"
            layout.operator("footfall.add_behavior", text=label, translate=False).machine = machine.name


def _draw_view(layout: bpy.types.UILayout, text: bpy.types.Text) -> None:
    """The buttons are for the machine that the cursor is in."""
    words = dict(built_in_sources()).get(text.name, "")
    paragraph(layout, _ONLY_A_VIEW, "LOCKED", alert=words != text.as_string())
    machines = machines_in(Source(text.name, words))
    for machine in [one for one in machines if one.where.line <= text.current_line_index + 1][-1:] or machines[:1]:
        column = layout.column(align=True)
        column.label(text=machine.name, translate=False)
        for mode, label, _ in MODES[1:]:
            button = column.operator("footfall.open_text", text=label)
            button.machine, button.mode = machine.name, mode
