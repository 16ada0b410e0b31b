"""What the active object is to behaviors."""

import bpy

from ..scene.informing import PLACE, offerable
from ..scene.properties.fields import title_of
from ..scene.properties.informed import KINDS
from ..scene.read.informed import informed_object, is_slot
from ..scene.read.sources import library
from ..scene.slots import SURVEYS
from .behaviors import draw_parameters
from .crowds import CrowdSubpanel
from .floor import selection_of
from .widgets import eye, job_row, labeled, mistakes, paragraph, stale_badge

_COUNTED = ("SEAT", "COUNTER", "EXHIBIT")  # the other kinds are for one at a time
_HINT = "Give a crowd Use Object to do what marked objects offer. Sit, Queue and Watch work on any object"


class FOOTFALL_MT_offer(bpy.types.Menu):
    bl_label = "Offers"
    bl_description = "The behavior that Use Object runs here. Any machine that has a parameter named place will do"

    def draw(self, context: bpy.types.Context) -> None:
        for name in offerable():
            self.layout.operator("footfall.offer", text=title_of(name), translate=False).machine = name


class FOOTFALL_PT_informed(CrowdSubpanel, bpy.types.Panel):
    bl_label = "Informed Objects"

    def draw_header_preset(self, context: bpy.types.Context) -> None:
        thing = informed_object(context.object)
        stale_badge(self.layout, bool(thing and thing.footfall_kind != "NONE" and SURVEYS.is_stale(context.scene)))

    def draw(self, context: bpy.types.Context) -> None:
        layout, thing = self.layout, informed_object(context.object)
        if thing is None:
            paragraph(layout, "Select an object to mark it as a seat, counter, exhibit, door or prop", "INFO")
            return
        label, name = selection_of(context) if thing == context.object else (thing.name, thing.name)
        layout.label(text=label, icon="OBJECT_DATA", translate=False)
        grid = layout.grid_flow(row_major=True, columns=3, align=True)
        for kind, text, _ in KINDS:
            button = grid.operator("footfall.inform", text=text, depress=kind == thing.footfall_kind)
            button.kind, button.object = kind, name
        if thing.footfall_kind == "NONE":
            paragraph(layout, _HINT, "INFO")
            return
        _draw_slots(layout, context.scene, thing)
        layout.separator(type="LINE")
        _draw_offer(layout, thing)
        if not name:
            layout.operator("footfall.copy_informed", icon="COPYDOWN")


def _draw_slots(layout: bpy.types.UILayout, scene: bpy.types.Scene, thing: bpy.types.Object) -> None:
    by_hand = sum(is_slot(child) and not child.children for child in thing.children)
    row = labeled(layout, "Slots").row(align=True)
    if thing.footfall_kind in _COUNTED and not by_hand:
        row.prop(thing, "footfall_slots", text="" if thing.footfall_slots else "By Shape")
    else:
        row.label(text=f"{by_hand} by hand" if by_hand else "By Shape")
    row.operator("footfall.add_slot", text="", icon="ADD")
    eye(job_row(layout, "footfall.find_slots", "COMMUNITY"), scene.footfall, "show_slots")
    if survey := SURVEYS.of(scene):
        outline = survey.outlines.get(thing.session_uid)
        mistakes(layout, filter(None, (survey.failure, outline and outline.flaw)))
        if outline and outline.room:
            paragraph(layout, f"Room for {outline.room:,} at a time", "CHECKMARK")


def _draw_offer(layout: bpy.types.UILayout, thing: bpy.types.Object) -> None:
    offer = thing.footfall_offer
    labeled(layout, "Offers").menu("FOOTFALL_MT_offer", text=title_of(offer.machine), translate=False)
    if (machine := library().machines.get(offer.machine)) and machine.about:
        paragraph(layout, machine.about, "INFO")
    draw_parameters(layout, offer, (PLACE, "importance"))
