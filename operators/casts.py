"""Edit a crowd's cast, line it up, and keep it as an asset."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import bpy
import numpy as np
from bpy.props import EnumProperty, IntProperty
from mathutils import Euler

from ..scene import status
from ..scene.cast_assets import cast_named, save_cast, use_cast
from ..scene.casts import STOREROOM, add_actor, clear_of_characters, key_named, next_to_cast, put_away
from ..scene.crowd_profiles import drop_spare_profiles, fit_profile
from ..scene.jobs import Outcome
from ..scene.properties.cast import castable
from ..scene.properties.lists import Entry, active_crowd, active_in, remove_from
from ..scene.provisional import provisional
from ..scene.read.cast import lined_up, own_actor
from ..scene.units import metres_per_unit
from ..scene.write.baked import LINE_UP, remove_bake
from ..sim.errors import FootfallError
from ..sim.progress import Work
from ..sim.shot import Actor
from ..sim.words import people
from .edit import EditOperator, name_property
from .long import UNDOABLE, LongOperator, refuse
from .shot import unless_object_mode, unless_out_of_edit_mode

if TYPE_CHECKING:
    from ..sim.clips.clip import Clip

WHO = (
    ("CAST", "Crowd's Cast", "The cast of the active crowd; with no crowd, all characters"),
    ("ALL", "All Characters", "Your characters and the built-in figures"),
    ("ACTIVE", "Active Character", "The character that is highlighted in the list"),
)
MOTIONS = (("IDLE", "Idle", "Stand"), ("WALK", "Walk", "Walk on the spot"))
VIEW_TILT = math.radians(82)  # from straight down
VIEW_MARGIN = 1.35
VIEW_SENSOR = 72  # mm: the width of film behind a viewport's lens
LEAST_VIEW = 0.3  # share of the viewport that is taken to be free of the sidebar


class FOOTFALL_OT_add_to_cast(LongOperator, bpy.types.Operator):
    """Add a character to the active crowd's cast"""

    bl_idname = "footfall.add_to_cast"
    bl_label = "Add to Cast"
    bl_options = UNDOABLE
    __annotations__ = {
        "character": name_property("Character", "An armature, a character or a built-in figure; if empty, the next one")
    }

    @classmethod
    def obstacle(cls, context: bpy.types.Context) -> str:
        return unless_out_of_edit_mode(context) if active_in(context.scene, "crowd") else "Pick a crowd in the list"

    def job(self, context: bpy.types.Context) -> Work[Outcome]:
        scene, crowd = context.scene, active_crowd(context.scene)
        with provisional(scene):
            key = (yield from key_named(scene, self.character)) if self.character else next_to_cast(crowd)
            add_actor(crowd, key)
        return Outcome(f'"{castable(scene)[key]}" is in the cast of "{crowd.name}"', _refit(crowd))


def _refit(crowd: Entry) -> tuple[str, ...]:
    """What is wrong with a character is a warning, as it stays in the cast to be put right."""
    try:
        fit_profile(crowd)
    except FootfallError as error:
        return (str(error),)
    drop_spare_profiles(crowd.id_data)
    return ()


class FOOTFALL_OT_remove_from_cast(EditOperator, bpy.types.Operator):
    """Remove the highlighted line from the active crowd's cast. With none left, the built-in cast walks"""

    bl_idname = "footfall.remove_from_cast"
    bl_label = "Remove from Cast"
    needs = "crowd"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        crowd = active_in(context.scene, "crowd")
        return super().poll(context) and (bool(crowd and crowd.cast) or refuse(cls, "The cast lists nobody"))

    def edit(self, context: bpy.types.Context) -> None:
        remove_from(active_in(context.scene, "crowd"), "cast", "active_actor")
        _refit(active_in(context.scene, "crowd"))


class FOOTFALL_OT_put_away_characters(EditOperator, bpy.types.Operator):
    """Move the characters' own objects to an excluded collection, so that only their baked copies render"""

    bl_idname = "footfall.put_away_characters"
    bl_label = "Put Characters Away"

    def edit(self, context: bpy.types.Context) -> Outcome:
        count = put_away(context.scene)
        status.refresh(context.scene)
        return Outcome(f'Put {count} away. Tick "{STOREROOM}" in the Outliner to see them again')


class FOOTFALL_OT_line_up(LongOperator, bpy.types.Operator):
    """Stand a cast in a row at the 3D cursor, with names and several variations of each character"""

    bl_idname = "footfall.line_up"
    bl_label = "Line Up"
    bl_options = UNDOABLE
    __annotations__ = {
        "who": EnumProperty(name="Who", description="Which characters stand in the row", items=WHO),
        "motion": EnumProperty(name="Motion", description="What they do while the scene plays", items=MOTIONS),
        "variations": IntProperty(name="Variations", description="People of each character", default=3, min=1, max=20),
    }

    @classmethod
    def description(cls, context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        who = {"CAST": "the crowd's cast", "ALL": "all characters", "ACTIVE": "the active character"}[properties.who]
        how = ", walking on the spot" if properties.motion == "WALK" else ""
        return f"Show {who} in a row at the 3D cursor{how}, in several variations"

    @classmethod
    def obstacle(cls, context: bpy.types.Context) -> str:
        return unless_object_mode(context)

    def job(self, context: bpy.types.Context) -> Work[Outcome]:
        crowd = active_in(context.scene, "crowd") if self.who == "CAST" else None
        actors, key, spread = lined_up(context.scene, crowd)
        if self.who == "ACTIVE" and (entry := active_in(context.scene, "character")):
            actors = (own_actor(context.scene, entry),)
        yield from show_in_line(context.scene, actors, key, spread, self.motion, self.variations)
        return Outcome(f"Lined up {people(len(actors) * self.variations)}: play to see them move")


def show_in_line(
    scene: bpy.types.Scene, actors: Sequence[Actor], key: int, spread: float, motion: "str | Clip", variations: int
) -> Work[None]:
    """Stand them in a row, and frame it in the part of the viewport that the sidebar leaves."""
    from ..scene.write.line_up import stand_in_line  # imports numba

    corners = yield from stand_in_line(scene, actors, key, spread, motion, variations, clear_of_characters(scene))
    area, corners = bpy.context.area, corners / metres_per_unit(bpy.context.scene)
    if area and area.type == "VIEW_3D":
        view, (width, _, height) = area.spaces.active.region_3d, np.ptp(corners, axis=0)
        covered = sum(region.width for region in area.regions if region.type == "UI") / area.width
        seen = VIEW_MARGIN * max(width / max(1 - covered, LEAST_VIEW), height * area.width / area.height)
        view.view_perspective, view.view_rotation = "PERSP", Euler((VIEW_TILT, 0, 0)).to_quaternion()
        view.view_location = corners.mean(axis=0) + np.array([seen * covered / 2, 0, 0])
        view.view_distance = seen * area.spaces.active.lens / VIEW_SENSOR


class FOOTFALL_OT_clear_line_up(EditOperator, bpy.types.Operator):
    """Remove the line-up"""

    bl_idname = "footfall.clear_line_up"
    bl_label = "Clear Line-Up"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        reason = unless_object_mode(context) if LINE_UP in context.scene else "There is no line-up"
        return refuse(cls, reason) if reason else super().poll(context)

    def edit(self, context: bpy.types.Context) -> None:
        remove_bake(context.scene, LINE_UP)


class FOOTFALL_OT_save_cast(EditOperator, bpy.types.Operator):
    """Keep the active crowd's cast as a collection asset, with its characters, clips, wardrobes and weights"""

    bl_idname = "footfall.save_cast"
    bl_label = "Save Cast"
    needs = "crowd"
    __annotations__ = {"name": name_property("Name", "Name of the asset; if empty, it is named after the crowd")}

    def edit(self, context: bpy.types.Context) -> Outcome:
        collection = save_cast(active_in(context.scene, "crowd"), self.name)
        return Outcome(f'Made the asset "{collection.name}": save this file in an asset library to use it elsewhere')


class FOOTFALL_OT_use_cast(EditOperator, bpy.types.Operator):
    """Give the active crowd a saved cast that was appended, linked or dropped into this file"""

    bl_idname = "footfall.use_cast"
    bl_label = "Use Cast"
    needs = "crowd"
    __annotations__ = {
        "name": name_property("Name", "Name of its collection; if empty, the active object's, or the only one")
    }

    def edit(self, context: bpy.types.Context) -> Outcome:
        collection = cast_named(self.name, context.object)
        use_cast(active_in(context.scene, "crowd"), collection)
        return Outcome(f'The crowd has the cast "{collection.name}"')
