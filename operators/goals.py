"""Add and remove the goals and the starting facts of the active crowd, and compare its costs."""

import bpy
from bpy.props import FloatProperty, StringProperty

from ..scene import goals, reasoning
from ..scene.jobs import Outcome
from ..scene.properties.generated import property_for
from ..scene.properties.lists import Entry, active_crowd, active_in, named_in, remove_from
from ..sim.mind_settings import GoalSettings
from ..sim.progress import Work
from .edit import EditOperator, name_property
from .long import UNDOABLE, LongOperator, refuse

_SETTINGS = {name: property_for(usual, about, options={"SKIP_SAVE"}) for name, usual, about in GoalSettings.described()}


class AddsFacts(EditOperator):
    needs = "crowd"
    crowd: str

    @staticmethod
    def properties_for(example: str) -> dict[str, object]:
        return {
            "facts": name_property("Facts", f"As in: {example}"),
            "crowd": name_property("Crowd", "Name of the crowd; if empty, the active one"),
        }

    def chosen(self, scene: bpy.types.Scene) -> Entry:
        return named_in(scene, "crowd", self.crowd) if self.crowd else active_crowd(scene)


class FOOTFALL_OT_add_goal(AddsFacts, bpy.types.Operator):
    """Give the people of the active crowd a goal whose facts you type"""

    bl_idname = "footfall.add_goal"
    bl_label = "Add Goal"
    bl_options = {"UNDO"}  # noqa: RUF012
    __annotations__ = {
        **AddsFacts.properties_for("holds(me, Glass), Glass.full. Or the name of a personality"),
        "name": name_property("Name", "Name of the goal; if empty, its facts"),
        "about": StringProperty(description="Tooltip of the menu's item", options={"HIDDEN", "SKIP_SAVE"}),
        **_SETTINGS,
    }

    @classmethod
    def description(cls, context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        return properties.about

    def edit(self, context: bpy.types.Context) -> Outcome:
        crowd = self.chosen(context.scene)
        entry = goals.add_goal(crowd, self.name, self.facts)
        for name in _SETTINGS:
            setattr(entry, name, getattr(self, name))
        return Outcome(f'Added "{entry.name}" to "{crowd.name}"')


class FOOTFALL_OT_remove_goal(EditOperator, bpy.types.Operator):
    """Remove the active goal from its crowd"""

    bl_idname = "footfall.remove_goal"
    bl_label = "Remove Goal"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        has_line = goals.active_goal(active_in(context.scene, "crowd")) is not None
        return super().poll(context) and (has_line or refuse(cls, "Pick a goal in the list"))

    def edit(self, context: bpy.types.Context) -> None:
        remove_from(active_in(context.scene, "crowd"), "goals", "active_goal")


class FOOTFALL_OT_add_start(AddsFacts, bpy.types.Operator):
    """Say what is so of a share of the crowd's people when they appear"""

    bl_idname = "footfall.add_start"
    bl_label = "Add Starting Fact"
    bl_options = {"UNDO"}  # noqa: RUF012
    __annotations__ = {
        **AddsFacts.properties_for("me.has_ticket"),
        "share": FloatProperty(name="Share", default=0.5, min=0, max=1, subtype="FACTOR", options={"SKIP_SAVE"}),
    }

    def edit(self, context: bpy.types.Context) -> None:
        goals.add_start(self.chosen(context.scene), self.facts, self.share)


class FOOTFALL_OT_remove_start(EditOperator, bpy.types.Operator):
    """Remove the active starting fact from its crowd"""

    bl_idname = "footfall.remove_start"
    bl_label = "Remove Starting Fact"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        has_line = (crowd := active_in(context.scene, "crowd")) is not None and len(crowd.mind.starts) > 0
        return super().poll(context) and (has_line or refuse(cls, "Pick a starting fact in the list"))

    def edit(self, context: bpy.types.Context) -> None:
        remove_from(active_crowd(context.scene).mind, "starts", "active_start")


class ReasoningJob(LongOperator):
    @classmethod
    def obstacle(cls, context: bpy.types.Context) -> str:
        return reasoning.obstacle_to_reasoning(context.scene)


class FOOTFALL_OT_compare_costs(ReasoningJob, bpy.types.Operator):
    """Find out whether the actions' costs matter: report the crowd's plans in this shot, and those if all cost 1"""

    bl_idname = "footfall.compare_costs"
    bl_label = "Compare Costs"
    bl_options = UNDOABLE

    def job(self, context: bpy.types.Context) -> Work[Outcome]:
        return reasoning.compare_costs(context.scene)


CLASSES = (
    FOOTFALL_OT_add_goal,
    FOOTFALL_OT_remove_goal,
    FOOTFALL_OT_add_start,
    FOOTFALL_OT_remove_start,
    FOOTFALL_OT_compare_costs,
)
