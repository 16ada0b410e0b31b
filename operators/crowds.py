"""Add, duplicate and remove crowds."""

import bpy
from bpy.props import BoolProperty, EnumProperty

from ..scene import store
from ..scene.cast_assets import use_cast
from ..scene.crowd_profiles import drop_spare_profiles
from ..scene.crowds import NEEDED_SOURCES, add_crowd, duplicate_crowd
from ..scene.jobs import Outcome
from ..scene.properties.generated import property_for
from ..scene.properties.lists import active_in, remove_active
from ..scene.selection import cast_for_new_crowd, selected_cast, selected_places
from ..sim.crowd_settings import CrowdSettings
from ..sim.placement_settings import MODES
from ..sim.progress import Work
from .edit import EditOperator, name_property
from .long import UNDOABLE, LongOperator

_FLOCK_VIEW = 3  # times as far, as a flock has no goal to take in
SETTINGS = {name: property_for(default, about) for name, default, about in CrowdSettings.described()}


class FOOTFALL_OT_add_crowd(LongOperator, bpy.types.Operator):
    """Add a crowd of the selected characters. It walks between two other selected objects, or a new start and goal"""

    bl_idname = "footfall.add_crowd"
    bl_label = "Add Crowd"
    bl_options = UNDOABLE
    __annotations__ = {
        "source": name_property("Source", "Object where people start; if empty, a start area is made"),
        "goal": name_property("Goal", "Object that people go to; if empty, a goal is made"),
        "count": SETTINGS["count"],
        "character": name_property("Character", "An armature or a built-in figure; if empty, the built-in cast"),
        "seed": SETTINGS["seed"],
        "profile": name_property("Profile", "Name of the crowd's body profile; if empty, the first that suits it"),
        "placement": EnumProperty(
            name="Placement", description="Where people start", items=MODES, options={"SKIP_SAVE"}
        ),
        "use_selection": BoolProperty(
            name="Use Selection",
            description="Take the characters, and the source and goal, that are not named from what is selected",
            options={"SKIP_SAVE"},
        ),
    }

    @classmethod
    def description(cls, context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        if properties.character:
            return f"Add a crowd of the built-in {properties.character}"
        mode, _, about = next(item for item in MODES if item[0] == properties.placement)
        needs = f". Select {NEEDED_SOURCES[mode]} first" if mode in NEEDED_SOURCES else ""
        return about + needs if properties.is_property_set("placement") else ""

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        self.use_selection = True
        return super().invoke(context, event)

    def job(self, context: bpy.types.Context) -> Work[Outcome]:
        if self.use_selection and not (self.source or self.goal):
            self.properties.source, self.properties.goal = selected_places(context, self.placement in NEEDED_SOURCES)
        saved = selected_cast(context) if self.use_selection and not self.character else None
        chosen = [rig.name for rig in cast_for_new_crowd(context)] if self.use_selection and not saved else []
        cast = [self.character] if self.character else chosen
        outcome = yield from add_crowd(
            context.scene, self.source, self.goal, self.count, self.seed, self.profile, cast, self.placement
        )
        if saved:
            use_cast(bpy.context.scene.footfall.crowds[-1], saved)
        if self.options.is_invoke and not (self.source or self.goal or self.placement == "SINGLES"):
            bring_into_view(bpy.context.space_data, bpy.context.scene.footfall.crowds[-1])
        return outcome


def bring_into_view(space: bpy.types.Space | None, crowd: bpy.types.PropertyGroup) -> None:
    if space and space.type == "VIEW_3D" and space.region_3d.view_perspective != "CAMERA":
        start, goal = crowd.source.location, (crowd.goal or crowd.source).location
        space.region_3d.view_location = (start + goal) / 2
        space.region_3d.view_distance = (
            1.5 * ((goal - start).length + crowd.source.dimensions.x) * (1 if crowd.goal else _FLOCK_VIEW)
        )


class FOOTFALL_OT_duplicate_crowd(EditOperator, bpy.types.Operator):
    """Add a crowd of other people with the active one's source, goal, cast, settings, behaviors and keys"""

    bl_idname = "footfall.duplicate_crowd"
    bl_label = "Duplicate Crowd"
    needs = "crowd"

    def edit(self, context: bpy.types.Context) -> None:
        duplicate_crowd(context.scene, active_in(context.scene, "crowd"))


class FOOTFALL_OT_remove_crowd(EditOperator, bpy.types.Operator):
    """Remove the active crowd from the list. Its source and goal stay in the scene"""

    bl_idname = "footfall.remove_crowd"
    bl_label = "Remove Crowd"
    needs = "crowd"

    def edit(self, context: bpy.types.Context) -> None:
        remove_active(context.scene, "crowd")
        drop_spare_profiles(context.scene)
        store.sweep()
