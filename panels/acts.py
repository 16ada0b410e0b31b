"""The active crowd's acts."""

import bpy

from ..scene.acts import active_act
from ..scene.properties.act import OBJECTS
from ..scene.properties.generated import read_settings
from ..scene.properties.lists import Entry
from ..scene.read.acts import gaps_in
from ..scene.status import status_of
from ..sim.act_settings import MEETINGS, ActSettings
from ..sim.roles import ROLES
from .crowds import CrowdSubpanel
from .widgets import EntryList, entry_list, mistakes, paragraph, settings_column

ICONS = {
    "PLAY": "PLAY",
    "LOOK": "HIDE_OFF",
    "REACH": "VIEW_PAN",
    "CARRY": "PACKAGE",
    "SIT": "IMPORT",
    "MEET": "COMMUNITY",
    "FALL": "LOOP_FORWARDS",
}
_POINTERS = {"PLAY": ("clip",), "MEET": ("partners",), "CARRY": ("destination",)}


def _gaps(act: Entry) -> list[str]:
    return [f"This act {gap}" for gap in gaps_in(act, status_of(act.id_data).lost_places)] if act.enabled else []


def _detail(act: Entry) -> str:
    """What tells it from another act of its kind."""
    if act.kind in ("PLAY", "MEET"):
        cue = act.cue if act.kind == "PLAY" else act.meeting
        return next((label for key, label, _ in (ROLES if act.kind == "PLAY" else MEETINGS) if key == cue), cue)
    named = (act.target or act.collection) if act.kind in OBJECTS else None
    return named.name if named else ""


class FOOTFALL_UL_acts(EntryList, bpy.types.UIList):
    def draw_entry(self, row: bpy.types.UILayout, act: Entry) -> None:
        row.prop(act, "name", text="", emboss=False, icon=ICONS[act.kind])
        if _gaps(act):
            row.label(icon="ERROR")
        else:
            detail = row.row()
            detail.active = False
            detail.label(text=_detail(act), translate=False)
        row.prop(act, "enabled", text="")


class FOOTFALL_PT_acts(CrowdSubpanel, bpy.types.Panel):
    bl_label = "Acts"

    def draw(self, context: bpy.types.Context) -> None:
        layout, crowd = self.layout, context.scene.footfall.crowds[context.scene.footfall.active_crowd]
        layout.operator_menu_enum("footfall.add_act", "kind", icon="ADD")
        if not crowd.acts:
            paragraph(layout, "What people do on their way. Select a seat, a prop or a target first", "INFO")
            return
        buttons = entry_list(layout, crowd, "act", rows=3)
        buttons.operator("footfall.remove_act", text="", icon="REMOVE")
        for direction in ("UP", "DOWN"):
            buttons.operator("footfall.move_act", text="", icon=f"TRIA_{direction}").direction = direction
        if act := active_act(crowd):
            _draw_act(layout, act)


def _draw_act(layout: bpy.types.UILayout, act: Entry) -> None:
    column = settings_column(layout, act, ())
    if act.kind in OBJECTS:
        noun, takes_many = OBJECTS[act.kind]
        column.prop(act, "target", text=noun.title())
        if takes_many:
            column.prop(act, "collection", text=f"More {noun.title()}s")
    fields = read_settings(ActSettings, act).fields
    common = fields.index("share")
    for name in _POINTERS.get(act.kind, ()):
        column.prop(act, name)
    mistakes(layout, _gaps(act))
    settings_column(layout, act, fields[:common])
    settings_column(layout, act, fields[common:])
