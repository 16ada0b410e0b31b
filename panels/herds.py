"""What makes the active crowd a herd, and that herd's settings."""

import bpy

from ..scene.properties.lists import active_crowd
from ..scene.read.pasture import mothers_mistake
from ..sim.herd_settings import HerdSettings
from .crowds import WalkersSubpanel, gray_if_locked
from .widgets import mistakes, paragraph, range_mistakes, settings_column

GROUPS = {
    "Needs": ("weight", "appetite", "grazing", "chewing", "drinks", "lying"),
    "Keeping Together": ("herd_near", "herd_easy", "herd_far", "herd_period", "measure"),
    "Leaders": ("boldness", "leader_near", "leader_easy", "leader_far", "leader_period", "aim_period"),
    "Times": ("graze_time", "cell_time", "drink_time", "chew_time", "pause_time", "sleep_time"),
    "Speeds": ("slow_least", "slow_most", "fast_least", "fast_most"),
    "Choice of Grass": ("choosiness", "taste", "memory"),
    "Cells in View": ("ahead", "left", "right", "first_row", "second_row", "third_row"),
}


def _names_of_measure(herd: bpy.types.PropertyGroup) -> tuple[str, ...]:
    if herd.measure == "ONE":
        return ("mothers",) if herd.mothers else ("mothers", "particular")
    return ("few",) if herd.measure == "FEW" else ()


class FOOTFALL_PT_herd(WalkersSubpanel, bpy.types.Panel):
    bl_label = "Herd"

    def draw_header(self, context: bpy.types.Context) -> None:
        gray_if_locked(self.layout, context)
        self.layout.prop(active_crowd(context.scene).herd, "is_on", text="")

    def draw(self, context: bpy.types.Context) -> None:
        gray_if_locked(self.layout, context)
        layout, crowd = self.layout, active_crowd(context.scene)
        if not crowd.herd.is_on:
            return paragraph(layout, "A herd lives on the pasture: it grazes, drinks and rests, with no goal", "INFO")
        layout.operator_menu_enum("footfall.apply_herd_preset", "preset", icon="PRESET")
        settings_column(layout, crowd.herd, ("start",))
        mistakes(layout, filter(None, (*range_mistakes(HerdSettings, crowd.herd), mothers_mistake(crowd))))
        for title, names in GROUPS.items():
            header, body = layout.panel(f"footfall_herd_{names[0]}", default_closed=True)
            header.label(text=title)
            if body:
                settings_column(body, crowd.herd, names + (_names_of_measure(crowd.herd) if "measure" in names else ()))
