"""The sidebar's step between Simulate and Bake: picking people, and the list of edits."""

import bpy
import numpy as np

from ..operators.picking import FOOTFALL_OT_pick_people
from ..scene.editing.handles import SHAPES
from ..scene.editing.results import Shown, shown_of
from ..scene.editing.wishes import unmet_wishes
from ..scene.picking import picked_codes
from ..scene.properties.edit import KINDS
from ..scene.properties.lists import Entry, active_in
from ..scene.status import status_of
from ..sim.editing.identities import from_pairs
from ..sim.editing.remarks import Remarks
from ..sim.words import people
from .widgets import CLOSED, EntryList, SidebarPanel, entry_list, job_row, mistakes, paragraph, settings_column, summary

_ICONS = {kind: icon for kind, _, _, icon, _ in KINDS}
_FIELDS = {
    "HIDE": (),
    "MOVE": ("offset", "angle"),
    "TURN": ("angle", "frame"),
    "BEND": ("offset", "frame_start", "frame_end", "ease"),
    "RETIME": ("delay", "speed"),
    "GAZE": ("frame_start", "frame_end"),
    "DUPLICATE": ("offset", "angle", "is_varied"),
    "DEAL": ("outfit", "deal"),
    "CHARACTER": ("outfit", "character"),
    "COLOR": ("outfit", "color", "cloth", "material"),
    "PART": ("outfit", "part", "is_worn"),
}

_badges: dict[int, tuple[str, Remarks]] = {}  # by each entry's address, while the list is drawn


class FOOTFALL_UL_edits(EntryList, bpy.types.UIList):
    def draw_entry(self, row: bpy.types.UILayout, edit: Entry) -> None:
        name, badge = row.row(), row.row()
        name.active = edit.enabled
        name.prop(edit, "name", text="", emboss=False, icon=_ICONS[edit.kind])
        count, remarks = _badges.get(edit.as_pointer(), ("", Remarks()))
        badge.alignment, badge.alert = "RIGHT", bool(remarks.fault)
        badge.label(text=count, icon="ERROR" if remarks.fault or remarks.notes else "NONE")
        row.prop(edit, "enabled", text="", emboss=False, icon="CHECKBOX_HLT" if edit.enabled else "CHECKBOX_DEHLT")


class FOOTFALL_PT_edit(SidebarPanel, bpy.types.Panel):
    bl_label = "Edit"
    bl_options = CLOSED

    def draw_header_preset(self, context: bpy.types.Context) -> None:
        if count := len(context.scene.footfall.edits):
            summary(self.layout, f"{count} edit{'s' * (count > 1)}")

    def draw(self, context: bpy.types.Context) -> None:
        layout, scene, simulation = self.layout, context.scene, status_of(context.scene).simulation
        if simulation:
            _draw_picking(layout, scene)
        else:
            paragraph(layout, "Simulate, and then change single people here", "INFO")
        if not scene.footfall.edits:
            return
        shown = simulation and shown_of(scene, simulation)
        _badges.update(_badges_of(scene, shown) if shown else {})
        buttons = entry_list(layout, scene.footfall, "edit", rows=3)
        _badges.clear()
        buttons.operator("footfall.remove_edit", text="", icon="REMOVE")
        buttons.separator()
        buttons.operator("footfall.move_edit", text="", icon="TRIA_UP").is_up = True
        buttons.operator("footfall.move_edit", text="", icon="TRIA_DOWN").is_up = False
        if edit := active_in(scene, "edit"):
            _draw_edit(layout, edit, _remarks(scene, shown) if shown else Remarks())
        if shown and shown.is_unchecked:
            paragraph(layout, "The floor is not built, so moved people are not yet stood on it", "INFO")
            job_row(layout, "footfall.check_edits", "CHECKMARK")


def _draw_picking(layout: bpy.types.UILayout, scene: bpy.types.Scene) -> None:
    row, count = layout.row(align=True), len(picked_codes(scene))
    row.scale_y = 1.3
    row.operator("footfall.pick_people", icon="RESTRICT_SELECT_OFF", depress=FOOTFALL_OT_pick_people.is_in_hand)
    row.operator("footfall.pick_crowd", text="", icon="COMMUNITY")
    row.operator("footfall.clear_picked", text="", icon="X")
    hint = "Click or drag a box. Shift adds, Ctrl takes away" if FOOTFALL_OT_pick_people.is_in_hand else ""
    paragraph(layout, f"{people(count)} picked" if count else hint or "Pick people, or select baked ones", "USER")
    grid = layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
    grid.enabled = count > 0
    for kind, label, _, icon, _ in KINDS:
        grid.operator("footfall.add_edit", text=label, icon=icon).kind = kind


def _badges_of(scene: bpy.types.Scene, shown: Shown) -> dict[int, tuple[str, Remarks]]:
    counts = {index: f"{len(report.rows):,}" for index, report in shown.reports.items()}
    edits = scene.footfall.edits
    return {edits[index].as_pointer(): (counts.get(index, ""), remarks) for index, remarks in shown.remarks.items()}


def _remarks(scene: bpy.types.Scene, shown: Shown) -> Remarks:
    """On the highlighted edit."""
    remarks, report = shown.remarks.get(index := scene.footfall.active_edit, Remarks()), shown.reports.get(index)
    if report is None:
        return remarks
    notes = remarks.notes + unmet_wishes(scene.footfall.edits[index], shown.edited, report)
    if heroes := int(np.isin(from_pairs(status_of(scene).heroes), shown.edited.identities[report.rows]).sum()):
        notes += (f"{people(heroes)} here, as a hero rig, will not follow it any more: animate the rig",)
    return remarks._replace(notes=notes)


def _draw_edit(layout: bpy.types.UILayout, edit: Entry, remarks: Remarks) -> None:
    mistakes(layout, [remarks.fault] if remarks.fault else [])
    if len(remarks.lost):
        layout.operator("footfall.pick_edited", text="Pick Those with No Floor").only_lost = True
    mistakes(layout, remarks.notes, alert=False)
    if edit.watched:
        row = layout.row()
        row.label(text="They look at a person", icon="USER")
        row.operator("footfall.watch_picked", text="", icon="X").clear = True
    elif edit.kind == "GAZE":
        settings_column(layout, edit, ("target",))
    fields = _FIELDS[edit.outfit if edit.kind == "DRESS" else edit.kind]
    settings_column(layout, edit, [name for name in fields if name != "material" or edit.id_data.footfall.characters])
    if edit.kind == "GAZE":
        layout.operator("footfall.watch_picked", icon="USER")
    if edit.kind in SHAPES and not (edit.target or edit.watched):
        layout.operator("footfall.select_handle", icon="OBJECT_ORIGIN")
    row = layout.row(align=True)
    row.operator("footfall.pick_edited", text="Pick")
    if edit.kind != "DUPLICATE":
        row.operator("footfall.assign_picked", text="Assign")
        row.operator("footfall.assign_picked", text="Remove").remove = True


CLASSES = (FOOTFALL_UL_edits, FOOTFALL_PT_edit)
