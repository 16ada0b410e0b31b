"""The active crowd's cast, and the active character's wardrobe."""

import bpy

from ..scene.cast_assets import saved_casts
from ..scene.properties.cast import BUILT_IN_NAME, castable, highlighted, is_built_in
from ..scene.properties.lists import Entry, active_crowd, active_in
from ..scene.selection import name_for, selected_characters
from ..scene.status import status_of
from ..scene.write.baked import LINE_UP
from ..sim.cast_settings import BUILT_IN
from .crowds import CrowdSubpanel, gray_if_locked, means_note
from .widgets import (
    CLOSED,
    EntryList,
    SidebarPanel,
    entry_list,
    job_row,
    own_or_set,
    paragraph,
    settings_column,
    summary,
)

_VARIATIONS = {"CAST": 3, "ACTIVE": 8}  # people of each character in a line-up
_COLOR_SETTINGS = {
    "SHIFT": ("shades", "hue", "saturation", "value", "keep_skin"),
    "PALETTE": ("keep_skin",),
    "MATERIALS": (),
}


def _cast(scene: bpy.types.Scene) -> bpy.types.bpy_prop_collection:
    return active_crowd(scene).cast


def _icon(key: int) -> str:
    return "COMMUNITY" if key == BUILT_IN else "USER" if is_built_in(key) else "OUTLINER_OB_ARMATURE"


class FOOTFALL_UL_actors(EntryList, bpy.types.UIList):
    def draw_entry(self, row: bpy.types.UILayout, line: Entry) -> None:
        name, split = castable(line.id_data).get(line.key), row.split(factor=0.68)
        split.label(text=name or "Removed", icon=_icon(line.key) if name else "ERROR", translate=False)
        split.prop(line, "weight", text="")


class FOOTFALL_MT_add_to_cast(bpy.types.Menu):
    bl_label = "Add to Cast"
    bl_description = "Add a selected rig, one of your characters or a built-in figure to the active crowd's cast"

    def draw(self, context: bpy.types.Context) -> None:
        scene, listed = context.scene, {line.key for line in _cast(context.scene)}
        known = {entry.armature for entry in scene.footfall.characters}
        items = [(rig.name, name_for(scene, rig), "ADD") for rig in selected_characters(context) if rig not in known]
        items += [(name, name, _icon(key)) for key, name in castable(scene).items() if key not in listed]
        for name, text, icon in items:
            self.layout.operator("footfall.add_to_cast", text=text, icon=icon, translate=False).character = name


class FOOTFALL_MT_use_cast(bpy.types.Menu):
    bl_label = "Use Cast"
    bl_description = "Give the active crowd a saved cast that was appended, linked or dropped into this file"

    def draw(self, context: bpy.types.Context) -> None:
        for collection in saved_casts():
            self.layout.operator("footfall.use_cast", text=collection.name, translate=False).name = collection.name_full
        if not saved_casts():
            self.layout.label(text="Drag a cast in from the Asset Browser first", icon="INFO")


class FOOTFALL_PT_cast(CrowdSubpanel, bpy.types.Panel):
    bl_label = "Cast"

    def draw_header_preset(self, context: bpy.types.Context) -> None:
        names = [castable(context.scene).get(line.key, "Removed") for line in _cast(context.scene)]
        more = f" +{len(names) - 1}" if len(names) > 1 else ""
        summary(self.layout, f"{names[0] if names else BUILT_IN_NAME}{more}")

    def draw(self, context: bpy.types.Context) -> None:
        gray_if_locked(self.layout, context)
        layout, settings = self.layout, context.scene.footfall
        crowd = settings.crowds[settings.active_crowd]
        buttons = entry_list(layout, crowd, "actor", "cast")
        buttons.menu("FOOTFALL_MT_add_to_cast", text="", icon="ADD")
        buttons.operator("footfall.remove_from_cast", text="", icon="REMOVE")
        if line := highlighted(crowd.cast, crowd.active_actor):
            column = layout.column()
            settings_column(column, line, ("character",))
            own_or_set(column, line, "height")
            settings_column(column, line, ("build", "build_spread"))
        else:
            paragraph(layout, f"With nobody listed, the {BUILT_IN_NAME.lower()} walks", "INFO")
        means_note(layout, crowd)
        line_up_row(layout, context.scene, "CAST")
        row = layout.row(align=True)
        row.operator("footfall.save_cast", icon="ASSET_MANAGER")
        row.menu("FOOTFALL_MT_use_cast")


class FOOTFALL_PT_team(CrowdSubpanel, bpy.types.Panel):
    bl_label = "Team Colors"

    def draw_header_preset(self, context: bpy.types.Context) -> None:
        if share := active_crowd(context.scene).team.share:
            summary(self.layout, f"{share:.0%}")

    def draw(self, context: bpy.types.Context) -> None:
        gray_if_locked(self.layout, context)
        crowd = active_crowd(context.scene)
        settings_column(self.layout, crowd.team, ("share",))
        settings_column(self.layout, crowd.team, ("first", "second", "reversed")).active = crowd.team.share > 0
        if not all(is_built_in(line.key) for line in crowd.cast):
            paragraph(self.layout, "For your own characters, use a Palette under Colors and Materials", "INFO")


def line_up_row(layout: bpy.types.UILayout, scene: bpy.types.Scene, who: str) -> None:
    row = job_row(layout, "footfall.line_up", "COMMUNITY", who=who, motion="IDLE", variations=_VARIATIONS[who])
    walking = row.operator("footfall.line_up", text="Walking")
    walking.who, walking.motion, walking.variations = who, "WALK", _VARIATIONS[who]
    line_up_bin(row, scene)


def line_up_bin(row: bpy.types.UILayout, scene: bpy.types.Scene) -> None:
    if LINE_UP in scene:
        row.operator("footfall.clear_line_up", text="", icon="TRASH")


def on_show_note(layout: bpy.types.UILayout, scene: bpy.types.Scene) -> None:
    if text := status_of(scene).on_show:
        paragraph(layout, text, "RESTRICT_RENDER_OFF")
        layout.operator("footfall.put_away_characters", icon="OUTLINER_COLLECTION")


class FOOTFALL_UL_groups(EntryList, bpy.types.UIList):
    def draw_entry(self, row: bpy.types.UILayout, group: Entry) -> None:
        row.prop(group, "name", text="", emboss=False, icon="MOD_CLOTH")


class FOOTFALL_UL_colors(EntryList, bpy.types.UIList):
    def draw_entry(self, row: bpy.types.UILayout, rule: Entry) -> None:
        row.label(text=rule.material.name if rule.material else "Pick a material", icon="MATERIAL", translate=False)


class WardrobePanel(SidebarPanel):
    bl_parent_id = "FOOTFALL_PT_characters"
    bl_options = CLOSED

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return active_in(context.scene, "character") is not None


class FOOTFALL_PT_parts(WardrobePanel, bpy.types.Panel):
    bl_label = "Parts and Props"

    def draw(self, context: bpy.types.Context) -> None:
        layout, wardrobe = self.layout, _wardrobe(context.scene)
        buttons = _wardrobe_list(layout, wardrobe, "group")
        buttons.operator("footfall.find_alternatives", text="", icon="VIEWZOOM")
        if group := highlighted(wardrobe.groups, wardrobe.active_group):
            _weighted(layout, group.parts, "part", "PART")
            settings_column(layout, group, ("bare",))
        else:
            paragraph(layout, "Each person wears one part of each group, and all parts that are in none", "INFO")
        line_up_row(layout, context.scene, "ACTIVE")


class FOOTFALL_PT_colors(WardrobePanel, bpy.types.Panel):
    bl_label = "Colors and Materials"

    def draw(self, context: bpy.types.Context) -> None:
        layout, wardrobe = self.layout, _wardrobe(context.scene)
        _wardrobe_list(layout, wardrobe, "color")
        if rule := highlighted(wardrobe.colors, wardrobe.active_color):
            settings_column(layout, rule, ("material", "part", "mode", *_COLOR_SETTINGS[rule.mode]))
            if rule.mode != "SHIFT":
                _weighted(layout, rule.swatches, "color" if rule.mode == "PALETTE" else "material", "SWATCH")
        else:
            paragraph(layout, "Add a material here, and people wear it in different colors", "INFO")
        line_up_row(layout, context.scene, "ACTIVE")


def _wardrobe(scene: bpy.types.Scene) -> Entry:
    return scene.footfall.characters[scene.footfall.active_character].wardrobe


def _wardrobe_list(layout: bpy.types.UILayout, wardrobe: Entry, kind: str) -> bpy.types.UILayout:
    buttons = entry_list(layout, wardrobe, kind)
    buttons.operator("footfall.add_to_wardrobe", text="", icon="ADD").kind = kind.upper()
    _remove_button(buttons, kind.upper(), getattr(wardrobe, f"active_{kind}"), "REMOVE")
    return buttons


def _weighted(layout: bpy.types.UILayout, items: bpy.types.bpy_prop_collection, name: str, kind: str) -> None:
    column = layout.column(align=True)
    for index, item in enumerate(items):
        row = column.row(align=True)
        split = row.split(factor=0.72, align=True)
        split.prop(item, name, text="")
        split.prop(item, "weight", text="")
        _remove_button(row, kind, index, "X")
    column.operator("footfall.add_to_wardrobe", text=f"Add {name.title()}", icon="ADD").kind = kind


def _remove_button(layout: bpy.types.UILayout, kind: str, index: int, icon: str) -> None:
    button = layout.operator("footfall.remove_from_wardrobe", text="", icon=icon)
    button.kind, button.index = kind, index
