"""The active crowd's couples and families, and whether people steer round the active object."""

import bpy

from ..scene.properties.lists import active_crowd
from ..sim.party_settings import MACHINE
from .crowds import WalkersSubpanel, gray_if_locked
from .floor import FloorSubpanel
from .widgets import paragraph, settings_column, summary

_HERO_HINT = (
    "What keys or physics move is found by itself: people make way for it, walk round it, or ride on it. "
    "Children take their parent's settings"
)


class FOOTFALL_PT_parties(WalkersSubpanel, bpy.types.Panel):
    bl_label = "Couples and Families"

    def draw_header_preset(self, context: bpy.types.Context) -> None:
        parties = active_crowd(context.scene).parties
        if share := min(parties.couples + parties.families, 1):
            summary(self.layout, f"{share:.0%}")

    def draw(self, context: bpy.types.Context) -> None:
        gray_if_locked(self.layout, context)
        layout, crowd = self.layout, active_crowd(context.scene)
        settings_column(layout, parties := crowd.parties, ("couples", "families"))
        settings_column(layout, parties, ("smallest", "largest")).active = parties.families > 0
        if parties.couples + parties.families > 1 + 1e-6:
            paragraph(layout, "The shares come to more than everyone, so both are scaled down", "INFO")
        if any(entry.machine == MACHINE and entry.enabled for entry in crowd.behaviors):
            paragraph(layout, "Keep Together, under Behaviors, says how they walk", "INFO")
        elif parties.couples + parties.families > 0:
            paragraph(layout, "They will drift apart: add Keep Together under Behaviors", "ERROR")


class FOOTFALL_PT_heroes(FloorSubpanel, bpy.types.Panel):
    bl_label = "Objects to Avoid"

    def draw(self, context: bpy.types.Context) -> None:
        if thing := context.object:
            self.layout.label(text=thing.name, icon="OBJECT_DATA", translate=False)
            settings_column(self.layout, thing.footfall_hero, ("avoid",))
            settings_column(self.layout, thing.footfall_hero, ("berth",)).active = thing.footfall_hero.avoid != "NEVER"
        paragraph(self.layout, _HERO_HINT, "INFO")
