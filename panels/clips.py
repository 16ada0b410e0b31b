"""The library of clips, and what is known of the active one."""

import fnmatch
from typing import Any

import bpy
from bpy.props import BoolProperty

from ..scene.properties.lists import Entry, active_in
from ..sim.roles import GAIT_ROLES, PEAK_ROLES, ROLES
from .casts import line_up_bin
from .widgets import CLOSED, EntryList, SidebarPanel, entry_list, job_row, mistakes, paragraph, settings_column

_LABELS = {role: label for role, label, _ in ROLES}


def is_shown(clip: Entry, pattern: str, character: Entry | None, shows_other: bool) -> bool:
    """The pattern is looked for in the name and the role. With a character, other characters' clips are left out."""
    is_found = any(fnmatch.fnmatch(text.lower(), f"*{pattern.lower()}*") for text in (clip.name, _LABELS[clip.role]))
    is_its = not character or clip.is_shared or clip.is_given or clip.armature == character.armature
    return is_found and is_its and (shows_other or clip.role != "OTHER")


class FOOTFALL_UL_clips(EntryList, bpy.types.UIList):
    __annotations__ = {
        "only_active": BoolProperty(name="Active Character", description="Only those that it may play", default=True),
        "shows_other": BoolProperty(name="Other", description="Also the clips that have no role", default=True),
    }

    def draw_entry(self, row: bpy.types.UILayout, clip: Entry) -> None:
        split = row.split(factor=0.68, align=True)
        split.active = clip.is_used
        icon = "ERROR" if clip.mistake else "COMMUNITY" if clip.is_shared else "ACTION"
        split.prop(clip, "name", text="", emboss=False, icon=icon)
        split.label(text=_LABELS[clip.role])
        row.prop(clip, "is_used", text="")

    def draw_filter(self, context: bpy.types.Context, layout: bpy.types.UILayout) -> None:
        layout.prop(self, "filter_name", text="", icon="VIEWZOOM")
        row = layout.row(align=True)
        row.prop(self, "only_active", toggle=True)
        row.prop(self, "shows_other", toggle=True)

    def filter_items(self: Any, context: bpy.types.Context, settings: Entry, name: str) -> tuple[list[int], list[int]]:
        """By role, so that the few that a crowd plays come first."""
        clips, character = settings.clips, active_in(context.scene, "character") if self.only_active else None
        flags = [
            self.bitflag_filter_item * is_shown(clip, self.filter_name, character, self.shows_other) for clip in clips
        ]
        keys = [(index, list(_LABELS).index(clip.role)) for index, clip in enumerate(clips)]
        return flags, bpy.types.UI_UL_list.sort_items_helper(keys, key=lambda pair: pair[1])


class FOOTFALL_UL_contacts(EntryList, bpy.types.UIList):
    def draw_entry(self, row: bpy.types.UILayout, contact: Entry) -> None:
        for name in ("leg", "start", "end"):
            row.prop(contact, name, text="", emboss=False)


class FOOTFALL_PT_clips(SidebarPanel, bpy.types.Panel):
    bl_label = "Clips"
    bl_parent_id = "FOOTFALL_PT_characters"
    bl_options = CLOSED

    def draw(self, context: bpy.types.Context) -> None:
        layout, scene = self.layout, context.scene
        clip, character = active_in(scene, "clip"), active_in(scene, "character")
        job_row(layout, "footfall.import_clips", "IMPORT")
        buttons = entry_list(layout, scene.footfall, "clip", rows=5)
        buttons.operator("footfall.add_clip", text="", icon="ADD")
        buttons.operator("footfall.remove_clip", text="", icon="REMOVE")
        if character and any(other.is_shared for other in scene.footfall.clips):
            layout.operator("footfall.give_clips", text=f"Give Shared Clips to {character.name}", translate=False)
        if clip:
            line_up_bin(job_row(layout, "footfall.show_clip", "PLAY"), scene)
            _draw_clip(layout, clip, character)
        else:
            paragraph(
                layout, "Import BVH, FBX or glTF files, and people play them in place of the built-in clips", "INFO"
            )


def _draw_clip(layout: bpy.types.UILayout, clip: Entry, character: Entry | None) -> None:
    mistakes(layout, [clip.mistake] if clip.mistake else [])
    if clip.note and not clip.mistake:
        paragraph(layout, clip.note, "INFO")
    own = ("speed",) if clip.role in GAIT_ROLES else ("is_loop", "peak") if clip.role in PEAK_ROLES else ("is_loop",)
    settings_column(layout, clip, ("role", "start", "end", *own, "weight", "frame_rate"))
    column = settings_column(layout, clip, ("is_shared",), heading="Played")
    if character:
        column.prop(clip, "is_given", text=f"Given to {character.name}", translate=False)
    layout.operator("footfall.analyze_clip", icon="FILE_REFRESH")


class _ClipSubpanel(SidebarPanel):
    bl_parent_id = "FOOTFALL_PT_clips"
    bl_options = CLOSED

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return active_in(context.scene, "clip") is not None


class FOOTFALL_PT_contacts(_ClipSubpanel, bpy.types.Panel):
    bl_label = "Contacts"

    def draw(self, context: bpy.types.Context) -> None:
        paragraph(self.layout, "A foot, and the frames on which it lands and leaves", "INFO")
        buttons = entry_list(self.layout, active_in(context.scene, "clip"), "contact")
        buttons.operator("footfall.add_contact", text="", icon="ADD")
        buttons.operator("footfall.remove_contact", text="", icon="REMOVE")


class FOOTFALL_PT_clip_source(_ClipSubpanel, bpy.types.Panel):
    bl_label = "Source"

    def draw(self, context: bpy.types.Context) -> None:
        clip = context.scene.footfall.clips[context.scene.footfall.active_clip]
        column = settings_column(self.layout, clip, ("action", "armature"))
        if clip.action and (clip.slot or len(clip.action.slots) > 1):
            column.prop_search(clip, "slot", clip.action, "slots")
