"""Edit a crowd's cast, line it up, and keep it as an asset."""

import math

import bpy
import numpy as np
from bpy.props import EnumProperty, IntProperty
from mathutils import Euler

from ..scene import status
from ..scene.cast_assets import cast_named, save_cast, use_cast
from ..scene.casts import STOREROOM, add_actor, fit_profile, key_named, next_to_cast, put_away
from ..scene.jobs import Outcome
from ..scene.properties.lists import active_in, remove_from
from ..scene.read.cast import lined_up
from ..scene.units import metres_per_unit
from ..scene.write.baked import LINE_UP, remove_bake
from ..sim.progress import Work
from .edit import EditOperator, name_property
from .long import UNDOABLE, LongOperator, refuse
from .shot import unless_object_mode

WHO = (
    ("CAST", "Crowd's Cast", "The cast of the active crowd; with no crowd, all characters"),
    ("ALL", "All Characters", "Your characters and the built-in figures"),
)
MOTIONS = (("IDLE", "Idle", "Stand"), ("WALK", "Walk", "Walk on the spot"))
VIEW_TILT = math.radians(82)  # from straight down
VIEW_MARGIN = 1.15


class FOOTFALL_OT_add_to_cast(EditOperator, bpy.types.Operator):
    """Add a character to the active crowd's cast"""

    bl_idname = "footfall.add_to_cast"
    bl_label = "Add to Cast"
    needs = "crowd"
    __annotations__ = {
        "character": name_property("Character", "An armature, a character or a built-in figure; if empty, the next one")
    }

    def edit(self, context: bpy.types.Context) -> None:
        key = key_named(context.scene, self.character) if self.character else None
        crowd = active_in(context.scene, "crowd")
        add_actor(crowd, next_to_cast(crowd) if key is None else key)
        fit_profile(crowd)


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
    def obstacle(cls, context: bpy.types.Context) -> str:
        return unless_object_mode(context)

    def job(self, context: bpy.types.Context) -> Work[Outcome]:
        from ..scene.write.line_up import stand_in_line  # imports numba

        crowd = active_in(context.scene, "crowd") if self.who == "CAST" else None
        actors, key, spread = lined_up(context.scene, crowd)
        corners = yield from stand_in_line(context.scene, actors, key, spread, self.motion, self.variations)
        _frame(bpy.context.space_data, corners / metres_per_unit(bpy.context.scene))
        return Outcome(f"Lined up {len(actors) * self.variations} people: play to see them move")


def _frame(space: bpy.types.Space | None, corners: np.ndarray) -> None:
    if space and space.type == "VIEW_3D":
        view, (width, _, height) = space.region_3d, np.ptp(corners, axis=0)
        view.view_perspective, view.view_location = "PERSP", corners.mean(axis=0)
        view.view_rotation = Euler((VIEW_TILT, 0, 0)).to_quaternion()
        view.view_distance = VIEW_MARGIN * max(width, 2 * height)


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
