"""The active crowd's behaviors."""

from collections.abc import Sequence

import bpy

from ..operators.texts import MODES
from ..scene.behaviors import active_behavior
from ..scene.mistakes import last_found
from ..scene.properties.fields import COLLECTION, CROWD, NO_CROWD, is_keyable, keys_of, title_of
from ..scene.properties.lists import Entry, active_crowd, active_in
from ..scene.properties.values import definition_of, given_value, is_timed, parameters_in_use, scene_of, value_of
from ..scene.read.behaviors import crowd_of, gaps_in
from ..scene.read.named import objects_in
from ..scene.read.sources import library, read_sources
from ..scene.status import status_of
from ..sim.behavior.cue_menus import CUE_PARAMETERS, MENUS, menu_of
from ..sim.behavior.parameters import sort_name
from ..sim.behavior.syntax import Parameter
from ..sim.errors import FootfallError
from .crowds import CrowdSubpanel, gray_if_locked
from .directing import draw_maker, draw_members, is_idle
from .widgets import (
    CLOSED,
    EntryList,
    SidebarPanel,
    entry_list,
    list_summary,
    mistakes,
    paragraph,
    settings_column,
)

_LONGEST_DETAIL = 11  # letters beside a name in the list


def draw_parameters(layout: bpy.types.UILayout, entry: Entry, hidden: Sequence[str] = ()) -> None:
    """Its fields but the `hidden` ones, and then what is wrong with it."""
    column = layout.column()
    column.use_property_split = column.use_property_decorate = True
    shown = {parameter.name: parameter for parameter in parameters_in_use(entry) if parameter.name not in hidden}
    timing = [shown.pop(name) for name in CUE_PARAMETERS if name in shown and is_timed(entry)]
    for parameter in shown.values():
        _draw_parameter(column, entry, parameter)
        draw_members(column, entry, parameter)
    if timing:
        column.separator(type="LINE")
    for parameter in timing:
        if crowd_of(entry) or not (parameter.name in MENUS or menu_of(parameter.name)):  # an offer takes no cue
            _draw_parameter(column, entry, parameter)
            draw_members(column, entry, parameter)
    mistakes(layout, _mistakes_of(entry, hidden))


def _draw_parameter(column: bpy.types.UILayout, entry: Entry, parameter: Parameter) -> None:
    """A target shows each thing that it may be, until one is picked."""
    fields, label = entry.parameters, title_of(parameter.name)
    keys = [key for key in keys_of(parameter) if key in fields]
    keys = [key for key in keys if fields[key] not in (None, NO_CROWD)][:1] or keys
    if sort_name(parameter) == "speed" and parameter.default == (0,) and value_of(entry, parameter) == 0:
        label = f"{label} (Own)"
    group = column.column(align=True)
    group.active = not is_idle(entry, parameter)
    for index, key in enumerate(keys):
        other = "Collection" if key.endswith(COLLECTION) else "Crowd" if key.endswith(CROWD) else ""
        row = group.row(align=True)
        row.use_property_decorate = is_keyable(parameter)
        text, slider = f"or {other}" if index else label, sort_name(parameter) == "share"
        if sort_name(parameter) == "marker":
            row.prop_search(fields, f'["{key}"]', scene_of(entry), "timeline_markers", text=text, icon="MARKER_HLT")
        else:
            row.prop(fields, f'["{key}"]', text=text, translate=False, slider=slider)
        if not (is_keyable(parameter) or (index == 0 and draw_maker(row, entry, parameter))):
            row.label(icon="BLANK1")


def _mistakes_of(entry: Entry, hidden: Sequence[str] = ()) -> list[str]:
    try:
        definition_of(entry)
    except FootfallError as mistake:
        return [str(mistake)]
    lost = status_of(bpy.context.scene).lost_places
    return [f'"{entry.name}" {gap}' for gap in gaps_in(entry, lost, hidden)] if entry.enabled else []


def _detail(entry: Entry) -> str:
    """What tells it from another line of its machine."""
    values = (given_value(entry, parameter) for parameter in parameters_in_use(entry))
    target = next((value for value in values if isinstance(value, bpy.types.ID)), None)
    named = target.name if target else ""
    if len(named) > _LONGEST_DETAIL:
        count = len(objects_in(target))
        named = f"{count} objects" if count > 1 else f"{named[: _LONGEST_DETAIL - 1]}…"
    return named or (f"{entry.share:.0%}" if entry.share < 1 else "")


class FOOTFALL_UL_behaviors(EntryList, bpy.types.UIList):
    def draw_entry(self, row: bpy.types.UILayout, entry: Entry) -> None:
        row.prop(entry, "name", text="", emboss=False)
        if entry.enabled and _mistakes_of(entry):
            row.label(icon="ERROR")
        else:
            detail = row.row()
            detail.active, detail.alignment = False, "RIGHT"
            detail.label(text=f"{_detail(entry)} ", translate=False)
        row.prop(entry, "enabled", text="")


class FOOTFALL_PT_behaviors(CrowdSubpanel, bpy.types.Panel):
    bl_label = "Behaviors"

    def draw_header_preset(self, context: bpy.types.Context) -> None:
        lines = active_crowd(context.scene).behaviors
        if any(map(_mistakes_of, lines)):
            self.layout.label(text=" ", icon="ERROR")
        elif lines:
            list_summary(self.layout, lines)

    def draw(self, context: bpy.types.Context) -> None:
        gray_if_locked(self.layout, context)
        layout, crowd = self.layout, active_crowd(context.scene)
        layout.menu("FOOTFALL_MT_add_behavior", icon="ADD")
        if not crowd.behaviors:
            paragraph(layout, "With no behavior, people stand where they appear", "INFO")
            return
        buttons = entry_list(layout, crowd, "behavior", rows=4)
        buttons.operator("footfall.remove_behavior", text="", icon="REMOVE")
        for direction in ("UP", "DOWN"):
            buttons.operator("footfall.move_behavior", text="", icon=f"TRIA_{direction}").direction = direction
        buttons.operator("footfall.reset_behavior", text="", icon="LOOP_BACK")
        if entry := active_behavior(crowd):
            _draw_line(layout, entry)


def _draw_line(layout: bpy.types.UILayout, entry: Entry) -> None:
    machine = library().machines.get(entry.machine)
    if machine and machine.about:
        paragraph(layout, machine.about, "INFO")
    column = layout.column()
    column.use_property_split = column.use_property_decorate = True
    column.prop(entry, "share")
    draw_parameters(layout, entry)


class FOOTFALL_PT_machine(SidebarPanel, bpy.types.Panel):
    bl_label = "Machine"
    bl_parent_id = "FOOTFALL_PT_behaviors"
    bl_options = CLOSED

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return active_behavior(active_in(context.scene, "crowd")) is not None

    def draw(self, context: bpy.types.Context) -> None:
        gray_if_locked(self.layout, context)
        layout, entry = self.layout, active_behavior(active_in(context.scene, "crowd"))
        settings_column(layout, entry, ("machine",))
        column, is_own = layout.column(align=True), entry is not None and entry.machine in library().own
        column.operator("footfall.edit_nodes", icon="NODETREE")
        for (mode, label, _), icon in zip(MODES, ("TEXT", "CON_CHILDOF", "DUPLICATE"), strict=True):
            if not (is_own and mode == "COPY"):
                column.operator("footfall.open_text", text=label, icon=icon).mode = mode
        if read_sources():
            layout.operator("footfall.check_behaviors", icon="CHECKMARK")
            mistakes(layout, last_found() or ())
