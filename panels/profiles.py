"""The list of body profiles, and the active one's measures."""

import bpy

from ..scene.properties.profile import active_profile
from .floor import NavigationSubpanel
from .widgets import EntryList, entry_list, settings_column

_MEASURES = ("radius", "height", "step_up", "step_down", "slope")
_ABILITIES = ("jump", "drop", "ladder", "lift", "escalator", "swim")


class FOOTFALL_UL_profiles(EntryList, bpy.types.UIList):
    def draw_entry(self, row: bpy.types.UILayout, profile: bpy.types.PropertyGroup) -> None:
        row.prop(profile, "name", text="", emboss=False, icon="USER")


class FOOTFALL_PT_profiles(NavigationSubpanel, bpy.types.Panel):
    bl_label = "Profiles"

    def draw(self, context: bpy.types.Context) -> None:
        layout, settings = self.layout, context.scene.footfall
        buttons = entry_list(layout, settings, "profile", "profile_list", rows=4)
        buttons.operator("footfall.add_profile", text="", icon="ADD")
        buttons.operator("footfall.remove_profile", text="", icon="REMOVE")
        buttons.operator("footfall.duplicate_profile", text="", icon="DUPLICATE")
        if settings.profile_list:
            profile = active_profile(context.scene)
            settings_column(layout, profile, _MEASURES)
            settings_column(layout, profile, _ABILITIES, heading="Takes")
            settings_column(layout, profile, ("widest_gap",)).active = profile.jump
            settings_column(layout, profile, ("deepest_drop",)).active = profile.drop
