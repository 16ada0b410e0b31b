"""Add, order, reset and remove the behaviors of the active crowd."""

import bpy
from bpy.props import BoolProperty, EnumProperty

from ..scene import behaviors, directing
from ..scene.jobs import Outcome
from ..scene.objects import select_only
from ..scene.properties.lists import active_crowd, active_in, named_in, remove_from
from ..scene.properties.values import reset_values
from ..scene.read.sources import library
from .edit import EditOperator, name_property
from .long import refuse


class GivesMachine(EditOperator):
    """Its tooltip is that of the machine that it names."""

    @classmethod
    def description(cls, context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        machine = library().machines.get(properties.machine)
        return machine.about if machine else ""


class FOOTFALL_OT_add_behavior(GivesMachine, bpy.types.Operator):
    """Give the people of the active crowd a behavior. The selected objects are its first target"""

    bl_idname = "footfall.add_behavior"
    bl_label = "Add Behavior"
    needs = "crowd"
    __annotations__ = {
        "machine": name_property("Machine", "Name of a machine of the library, or of a .hpts text"),
        "crowd": name_property("Crowd", "Name of the crowd; if empty, the active one"),
        "target": name_property("Target", "Object, collection or crowd that it needs; if empty, what is selected"),
        "use_selection": BoolProperty(
            name="Use Selection",
            description="Also take a target that it can do without from what is selected",
            options={"SKIP_SAVE"},
        ),
    }

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        self.use_selection = True
        return self.execute(context)

    def edit(self, context: bpy.types.Context) -> Outcome:
        scene = context.scene
        crowd = named_in(scene, "crowd", self.crowd) if self.crowd else active_in(scene, "crowd")
        return behaviors.add_behavior(context, crowd, self.machine, self.target, self.use_selection)


class BehaviorOperator(EditOperator):
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        has_line = behaviors.active_behavior(active_in(context.scene, "crowd")) is not None
        return super().poll(context) and (has_line or refuse(cls, "Pick a behavior in the list"))


class FOOTFALL_OT_remove_behavior(BehaviorOperator, bpy.types.Operator):
    """Remove the active behavior from its crowd, with its keys. Its objects stay in the scene"""

    bl_idname = "footfall.remove_behavior"
    bl_label = "Remove Behavior"

    def edit(self, context: bpy.types.Context) -> None:
        remove_from(active_in(context.scene, "crowd"), "behaviors", "active_behavior")


class FOOTFALL_OT_move_behavior(BehaviorOperator, bpy.types.Operator):
    """Move the active behavior in the list. Importance decides between behaviors, and their order only breaks ties"""

    bl_idname = "footfall.move_behavior"
    bl_label = "Move Behavior"
    __annotations__ = {"direction": EnumProperty(name="Direction", items=(("UP", "Up", ""), ("DOWN", "Down", "")))}

    def edit(self, context: bpy.types.Context) -> None:
        behaviors.move_behavior(active_in(context.scene, "crowd"), -1 if self.direction == "UP" else 1)


class FOOTFALL_OT_reset_behavior(BehaviorOperator, bpy.types.Operator):
    """Let the active behavior's values follow its machine's defaults again, and remove their keys. Targets stay"""

    bl_idname = "footfall.reset_behavior"
    bl_label = "Reset to Defaults"

    def edit(self, context: bpy.types.Context) -> None:
        reset_values(behaviors.active_behavior(active_in(context.scene, "crowd")))


class FOOTFALL_OT_add_target(BehaviorOperator, bpy.types.Operator):
    """Give the behavior a new guide from the source to the goal, or a new zone, goal, stop or place at the 3D cursor"""

    bl_idname = "footfall.add_target"
    bl_label = "Add Target"
    __annotations__ = {"parameter": name_property("Parameter", "Name of the parameter; if empty, the first that suits")}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return super().poll(context) and (context.mode == "OBJECT" or refuse(cls, "Go to Object Mode"))

    def edit(self, context: bpy.types.Context) -> Outcome:
        crowd = active_crowd(context.scene)
        entry = crowd.behaviors[crowd.active_behavior]
        select_only(context, thing := directing.add_target(context.scene, crowd, entry, self.parameter))
        return Outcome(f'Added "{thing.name}" to "{entry.name}"')


class FOOTFALL_OT_use_selected(BehaviorOperator, bpy.types.Operator):
    """Give the behavior the selected objects, in place of those that it has"""

    bl_idname = "footfall.use_selected"
    bl_label = "Use Selected"
    __annotations__ = {"parameter": name_property("Parameter", "Name of the parameter")}

    def edit(self, context: bpy.types.Context) -> Outcome:
        crowd = active_crowd(context.scene)
        return behaviors.use_selected(context, crowd.behaviors[crowd.active_behavior], self.parameter)
