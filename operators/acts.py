"""Add, order and remove the acts of the active crowd."""

import bpy
from bpy.props import EnumProperty

from ..scene import acts
from ..scene.jobs import Outcome
from ..scene.properties.lists import active_in, named_in
from ..sim.act_settings import KINDS
from ..sim.errors import FootfallError
from .edit import EditOperator, name_property
from .long import refuse


class FOOTFALL_OT_add_act(EditOperator, bpy.types.Operator):
    """Give the people of the active crowd something to do. The selected objects are its target, props or seats"""

    bl_idname = "footfall.add_act"
    bl_label = "Add Act"
    needs = "crowd"
    __annotations__ = {
        "kind": EnumProperty(name="Kind", description="What people do", items=KINDS),
        "target": name_property("Object", "Target, prop or seat; if empty, what is selected"),
        "collection": name_property("Collection", "Collection of props or seats"),
        "clip": name_property("Clip", "Role or name of the clip to play"),
        "crowd": name_property("Crowd", "Name of the crowd; if empty, the active one"),
    }

    def edit(self, context: bpy.types.Context) -> Outcome:
        scene = context.scene
        crowd = named_in(scene, "crowd", self.crowd) if self.crowd else active_in(scene, "crowd")
        if self.target and self.target not in scene.objects:
            raise FootfallError(f'The scene has no object named "{self.target}": name a target, a prop or a seat')
        named = [scene.objects[self.target]] if self.target else []
        things = named if self.target or self.collection else acts.selected_for(context, self.kind)
        return acts.add_act(crowd, self.kind, things, self.collection, self.clip)


class ActOperator(EditOperator):
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        has_act = acts.active_act(active_in(context.scene, "crowd")) is not None
        return super().poll(context) and (has_act or refuse(cls, "Pick an act in the list"))


class FOOTFALL_OT_remove_act(ActOperator, bpy.types.Operator):
    """Remove the active act from its crowd. Its objects stay in the scene"""

    bl_idname = "footfall.remove_act"
    bl_label = "Remove Act"

    def edit(self, context: bpy.types.Context) -> None:
        acts.remove_act(active_in(context.scene, "crowd"))


class FOOTFALL_OT_move_act(ActOperator, bpy.types.Operator):
    """Move the active act in the list. People stand still for one act at a time, from the top down"""

    bl_idname = "footfall.move_act"
    bl_label = "Move Act"
    __annotations__ = {
        "direction": EnumProperty(name="Direction", items=(("UP", "Up", "Earlier"), ("DOWN", "Down", "Later")))
    }

    def edit(self, context: bpy.types.Context) -> None:
        acts.move_act(active_in(context.scene, "crowd"), -1 if self.direction == "UP" else 1)
