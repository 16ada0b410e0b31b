"""Step 2 of the sidebar: the list of crowds, and the active one's settings and reaction table."""

import bpy

from ..scene.flocks import flies
from ..scene.herds import ANIMALS, NO_WATER, lacks_water
from ..scene.properties.crowd import REACTION_ROWS
from ..scene.properties.lists import active_crowd, active_in
from ..scene.read.shot import ends_needed
from ..scene.selection import cast_for_new_crowd, name_for, selected_cast
from ..scene.status import status_of
from ..scene.units import length_text
from ..sim.birds.pigeon import NAME
from ..sim.crowd_settings import CrowdSettings
from ..sim.herd_settings import PRESETS
from ..sim.reactions import COLLISIONS, MODULES
from .figures import crowd_color
from .placement import draw_placement, draw_starts
from .widgets import (
    CLOSED,
    EntryList,
    SidebarPanel,
    job_row,
    missing_objects,
    mistakes,
    own_or_set,
    paragraph,
    settings_column,
    simulate_badge,
)

_MEANS = ("height", "height_spread", "speed", "speed_spread")
_SHOWN_ELSEWHERE = ("count", "side", "delay", "entry", *_MEANS)
_FLOCK = 40  # birds
_FIRST_HINT = "Makes a start and a goal, unless you select yours, the goal last. Select a rig for a crowd of it"


def _add_label(context: bpy.types.Context) -> str:
    if saved := selected_cast(context):
        return f"Add Crowd of {saved.name}"
    rigs = cast_for_new_crowd(context)
    if len(rigs) > 1:
        return f"Add Crowd of {len(rigs)} Characters"
    return f"Add Crowd of {name_for(context.scene, rigs[0])}" if rigs else ""


def _gaps(crowd: bpy.types.PropertyGroup) -> list[str]:
    return missing_objects(crowd, ends_needed(crowd))


def draw_wants(layout: bpy.types.UILayout, scene: bpy.types.Scene) -> None:
    """What the pasture lacks, with the button that gives it."""
    if not (scene.footfall.pasture.ground or scene.footfall.pasture.grounds):
        layout.operator("footfall.make_pasture", icon="ADD")
    elif lacks_water(scene):
        mistakes(layout, [NO_WATER])
        layout.operator("footfall.add_patch", text="Add Trough", icon="MATFLUID")


def gray_if_locked(layout: bpy.types.UILayout, context: bpy.types.Context) -> None:
    """For the settings of the active crowd."""
    layout.enabled = not active_crowd(context.scene).locked_in


def means_note(layout: bpy.types.UILayout, crowd: bpy.types.PropertyGroup) -> None:
    scene = crowd.id_data
    means = status_of(scene).means.get(crowd.key)
    if isinstance(means, str):
        mistakes(layout, [means])
    elif means:
        paragraph(layout, f"Mean height {length_text(scene, means[0])}, speed {length_text(scene, means[1])}/s", "INFO")


class FOOTFALL_UL_crowds(EntryList, bpy.types.UIList):
    def draw_entry(self, row: bpy.types.UILayout, crowd: bpy.types.PropertyGroup) -> None:
        row.template_node_socket(color=(*crowd_color(crowd.key), 1))
        row.prop(crowd, "name", text="", emboss=False)
        if not crowd.locked_in and _gaps(crowd):
            row.label(icon="ERROR")
        lock = row.operator(
            "footfall.lock_crowd", text="", icon="LOCKED" if crowd.locked_in else "UNLOCKED", emboss=False
        )
        lock.index = list(crowd.id_data.footfall.crowds).index(crowd)
        row.prop(crowd, "enabled", text="")


class FOOTFALL_MT_add_crowd(bpy.types.Menu):
    bl_label = "Add Crowd"
    bl_description = "Add a crowd that is placed in another way, a flock or a herd"

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.operator_context = "INVOKE_REGION_WIN"
        self.layout.operator_enum("footfall.add_crowd", "placement")
        self.layout.separator()
        flock = self.layout.operator("footfall.add_crowd", text="Flock of Pigeons", icon="FORCE_BOID")
        flock.character, flock.count = NAME, _FLOCK
        self.layout.separator()
        rigs = cast_for_new_crowd(context)
        for preset in PRESETS:
            row = self.layout.row()
            row.enabled = preset in ANIMALS or bool(rigs)
            text = f"Herd of {preset.title()}" + ("" if row.enabled else " (Select a Rig)")
            row.operator("footfall.add_herd", text=text, icon="STRANDS").preset = preset
        for preset in ANIMALS if rigs else ():
            text = f"Herd of {name_for(context.scene, rigs[0])}, as {preset.title()}"
            own = self.layout.operator("footfall.add_herd", text=text, icon="ARMATURE_DATA", translate=False)
            own.preset, own.character = preset, rigs[0].name


class FOOTFALL_PT_crowds(SidebarPanel, bpy.types.Panel):
    bl_label = "2  Crowds"

    def draw_header_preset(self, context: bpy.types.Context) -> None:
        simulate_badge(self.layout, context.scene)

    def draw(self, context: bpy.types.Context) -> None:
        layout, settings = self.layout, context.scene.footfall
        row = job_row(layout, "footfall.add_crowd", "ADD", _add_label(context))
        row.menu("FOOTFALL_MT_add_crowd", text="", icon="DOWNARROW_HLT")
        if not settings.crowds:
            paragraph(layout, _FIRST_HINT, "INFO")
            layout.operator_menu_enum("footfall.add_demo", "demo", icon="SCENE_DATA")
            return
        row.operator("footfall.duplicate_crowd", text="", icon="DUPLICATE")
        row.operator("footfall.remove_crowd", text="", icon="REMOVE")
        layout.template_list("FOOTFALL_UL_crowds", "", settings, "crowds", settings, "active_crowd", rows=2)
        if crowd := active_in(context.scene, "crowd"):
            if crowd.locked_in:
                paragraph(layout, "Locked: it does what it did, and the others go round it", "LOCKED")
            gray_if_locked(layout := layout.column(), context)
            draw_placement(layout, crowd)
            has_goal = not crowd.herd.is_on or "goal" in ends_needed(crowd)
            settings_column(layout, crowd, ("goal",) * has_goal + ("profile",) * (not flies(crowd)))
            mistakes(layout, _gaps(crowd))
            if crowd.herd.is_on:
                draw_wants(layout, context.scene)
            draw_starts(layout, crowd)


class CrowdSubpanel(SidebarPanel):
    bl_parent_id = "FOOTFALL_PT_crowds"
    bl_options = CLOSED

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return active_in(context.scene, "crowd") is not None


class WalkersSubpanel(CrowdSubpanel):
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        crowd = active_in(context.scene, "crowd")
        return crowd is not None and not flies(crowd)


class FOOTFALL_PT_crowd_settings(CrowdSubpanel, bpy.types.Panel):
    bl_label = "Settings"

    def draw(self, context: bpy.types.Context) -> None:
        gray_if_locked(self.layout, context)
        names = [name for name, *_ in CrowdSettings.described() if name not in _SHOWN_ELSEWHERE]
        crowd, column = active_in(context.scene, "crowd"), self.layout.column()
        for mean, spread in zip(_MEANS[::2], _MEANS[1::2], strict=True):
            own_or_set(column, crowd, mean)
            settings_column(column, crowd, (spread,))
        means_note(self.layout, crowd)
        settings_column(self.layout, crowd, names)


class FOOTFALL_PT_reactions(WalkersSubpanel, bpy.types.Panel):
    bl_label = "Reactions"
    bl_parent_id = "FOOTFALL_PT_crowd_settings"

    def draw(self, context: bpy.types.Context) -> None:
        gray_if_locked(self.layout, context)
        layout, crowd = self.layout, active_in(context.scene, "crowd")
        settings_column(layout, crowd, ("preset", "side"))
        table = layout.column(align=True)
        header = table.row(align=True)
        for label in ("", *(label for _, label, _ in COLLISIONS)):
            header.label(text=label or " ")
        for name, (_, label, _) in zip(REACTION_ROWS, MODULES, strict=True):
            row = table.row(align=True)
            row.label(text=label)
            for index, value in enumerate(getattr(crowd, name)):
                cell = row.row(align=True)
                cell.active = value > 0
                cell.prop(crowd, name, index=index, text="")
        paragraph(layout, "Columns are where the other person is. 0 is never, and higher is less liked", "INFO")
