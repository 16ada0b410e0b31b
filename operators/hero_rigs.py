"""Promote people to hero rigs, layer keys over them, and return them to their crowds."""

import bpy

from ..scene import status
from ..scene.jobs import Outcome
from ..scene.picking import picked, picked_codes
from ..scene.promoting.changes import has_bones
from ..scene.promoting.layering import add_layer
from ..scene.promoting.making import promote, select
from ..scene.promoting.taking import give_back
from ..sim.errors import FootfallError
from ..sim.progress import Work
from .edit import EditOperator
from .long import UNDOABLE, LongOperator, refuse
from .shot import unless_object_mode


def _active_rig(context: bpy.types.Context) -> bpy.types.Object:
    rig = context.scene.footfall.hero_rigs[context.scene.footfall.active_hero_rig].rig
    if rig is None or context.scene not in rig.users_scene:
        raise FootfallError("That hero rig has been deleted: undo, or press Return to Crowd")
    return rig


class FOOTFALL_OT_promote(LongOperator, bpy.types.Operator):
    """Make the picked or selected people rigs of their own to animate, which no bake or simulation changes"""

    bl_idname = "footfall.promote"
    bl_label = "Promote to Hero Rig"
    bl_options = UNDOABLE

    @classmethod
    def obstacle(cls, context: bpy.types.Context) -> str:
        nobody = "" if len(picked_codes(context.scene)) else "Pick people, or select baked ones, first"
        return unless_object_mode(context) or nobody

    def job(self, context: bpy.types.Context) -> Work[Outcome]:
        return promote(context.scene, picked(context.scene))


class FOOTFALL_OT_select_hero_rig(EditOperator, bpy.types.Operator):
    """Select the highlighted hero rig"""

    bl_idname = "footfall.select_hero_rig"
    bl_label = "Select Hero Rig"
    needs = "hero_rig"

    def edit(self, context: bpy.types.Context) -> None:
        if reason := unless_object_mode(context):
            raise FootfallError(reason)
        select(context.scene, [_active_rig(context)])


class FOOTFALL_OT_add_hero_layer(EditOperator, bpy.types.Operator):
    """Start an empty Action over the hero rig's motion. Keys set in it add to the motion, which stays as it is"""

    bl_idname = "footfall.add_hero_layer"
    bl_label = "Add Animation Layer"
    needs = "hero_rig"

    def edit(self, context: bpy.types.Context) -> Outcome:
        if not has_bones(rig := _active_rig(context)):
            raise FootfallError(f'"{rig.name}" is skinned: select it and press Promote to Hero Rig first')
        return Outcome(f'New keys go into "{add_layer(rig).name}"')


class FOOTFALL_OT_return_to_crowd(EditOperator, bpy.types.Operator):
    """Remove the highlighted hero rig, so that the next bake has that person again. Its Actions stay in the file"""

    bl_idname = "footfall.return_to_crowd"
    bl_label = "Return to Crowd"
    needs = "hero_rig"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        reason = unless_object_mode(context)
        return super().poll(context) and (refuse(cls, reason) if reason else True)

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        message = "The rig is removed, and the person moves as simulated again. Its Actions stay in the file"
        return context.window_manager.invoke_confirm(self, event, message=message, confirm_text="Return to Crowd")

    def edit(self, context: bpy.types.Context) -> Outcome:
        scene = context.scene
        kept = ", ".join(f'"{name}"' for name in give_back(scene, scene.footfall.active_hero_rig))
        status.refresh(scene)
        return Outcome("Returned to the crowd" + (kept and f". The keys are kept in {kept}"))


CLASSES = (FOOTFALL_OT_promote, FOOTFALL_OT_select_hero_rig, FOOTFALL_OT_add_hero_layer, FOOTFALL_OT_return_to_crowd)
