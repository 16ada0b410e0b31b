"""Add a demo, as a scene of its own."""

import bpy
from bpy.props import EnumProperty

from .. import demos
from ..scene.jobs import Outcome
from ..sim.crowd_settings import CrowdSettings
from ..sim.errors import FootfallError
from .edit import EditOperator
from .shot import unless_object_mode


class FOOTFALL_OT_add_demo(EditOperator, bpy.types.Operator):
    """Add a scene with a set and crowds that are ready to simulate. The present scene stays as it is"""

    bl_idname = "footfall.add_demo"
    bl_label = "Add Demo Scene"
    __annotations__ = {
        "demo": EnumProperty(name="Demo", items=[(name, name.title(), about) for name, about in demos.ABOUT.items()])
    }

    def edit(self, context: bpy.types.Context) -> Outcome:
        if reason := unless_object_mode(context):
            raise FootfallError(reason)
        scene = context.window.scene = bpy.data.scenes.new(self.demo.title())
        with context.temp_override(scene=scene, view_layer=scene.view_layers[0], collection=scene.collection):
            demos.build(self.demo, scene, CrowdSettings.seed)
        if context.space_data and context.space_data.type == "VIEW_3D":
            context.space_data.region_3d.view_perspective = "CAMERA"
        return Outcome(f'Added the scene "{scene.name}": press Simulate')
