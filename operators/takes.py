"""Keep, use and delete takes, and lock crowds."""

import bpy
from bpy.props import IntProperty

from ..scene import locking, snapshots, status, takes
from ..scene.jobs import NO_SIMULATION, Outcome
from ..scene.live import session_of
from ..scene.properties.lists import Entry, active_in, named_in
from ..sim.errors import FootfallError
from .edit import EditOperator, name_property
from .long import refuse

_TAKE = {"name": name_property("Take", "Name of the take; if empty, the highlighted one")}


def _take(scene: bpy.types.Scene, name: str) -> Entry:
    if take := named_in(scene, "take", name) if name else active_in(scene, "take"):
        return take
    raise FootfallError("There is no take: press Keep Take first")


def _refuse_a_live_preview(scene: bpy.types.Scene) -> None:
    if session_of(scene) and status.status_of(scene).simulation_is_stale:
        raise FootfallError("The live preview is not stored: simulate first")


class FOOTFALL_OT_keep_take(EditOperator, bpy.types.Operator):
    """Keep the simulation and its edits under a name, so that you can come back to them"""

    bl_idname = "footfall.keep_take"
    bl_label = "Keep Take"
    __annotations__ = {"name": name_property("Name", "Name of the new take; if empty, it is numbered")}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return super().poll(context) and (bool(context.scene.footfall.simulation) or refuse(cls, NO_SIMULATION))

    def edit(self, context: bpy.types.Context) -> Outcome:
        _refuse_a_live_preview(context.scene)
        return Outcome(f'Kept "{takes.keep_take(context.scene, self.name).name}"')


class FOOTFALL_OT_use_take(EditOperator, bpy.types.Operator):
    """Show this take, with its edits, for baking and export. What is shown now is kept if no take has it"""

    bl_idname = "footfall.use_take"
    bl_label = "Use Take"
    __annotations__ = _TAKE

    def edit(self, context: bpy.types.Context) -> Outcome:
        name = _take(context.scene, self.name).name
        kept = takes.use_take(context.scene, name)
        context.window_manager.footfall_live = False  # whose preview would stand in its place
        status.refresh(context.scene)
        return Outcome(f'Showing "{name}"' + (kept and f'. What was shown is now the take "{kept}"'))


class FOOTFALL_OT_remove_take(EditOperator, bpy.types.Operator):
    """Delete the highlighted take. If it is shown, it stays the scene's simulation"""

    bl_idname = "footfall.remove_take"
    bl_label = "Delete Take"
    needs = "take"

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        title = f'Delete "{_take(context.scene, "").name}"?'
        return context.window_manager.invoke_confirm(self, event, title=title, confirm_text="Delete", translate=False)

    def edit(self, context: bpy.types.Context) -> None:
        takes.remove_take(context.scene)


class FOOTFALL_OT_restore_take_settings(EditOperator, bpy.types.Operator):
    """Put the crowds, the steering and the frame range back as they were when the take was simulated"""

    bl_idname = "footfall.restore_take_settings"
    bl_label = "Restore Settings"
    __annotations__ = _TAKE

    def edit(self, context: bpy.types.Context) -> Outcome:
        scene, take = context.scene, _take(context.scene, self.name)
        takes.check_take(take)
        snapshots.restore(scene, take.simulation)
        status.refresh(scene)
        left = ", ".join(difference.label for difference in snapshots.differences(scene, take.simulation))
        warning = f"These still differ, as their crowd is locked or their object is gone: {left}"
        return Outcome(f'Restored the settings of "{take.name}"', (warning,) if left else ())


class FOOTFALL_OT_lock_crowd(EditOperator, bpy.types.Operator):
    bl_idname = "footfall.lock_crowd"
    bl_label = "Lock or Unlock Crowd"
    bl_description = "Lock a crowd to what it does now, so that the others are simulated round it; or unlock it"
    needs = "crowd"
    __annotations__ = {
        "index": IntProperty(
            name="Crowd", description="Its place in the list; at -1, the active one", default=-1, options={"SKIP_SAVE"}
        )
    }

    def edit(self, context: bpy.types.Context) -> Outcome:
        scene, crowds = context.scene, context.scene.footfall.crowds
        if self.index >= len(crowds):
            raise FootfallError(f"There is no crowd {self.index}: the list has {len(crowds)}, counted from 0")
        crowd = crowds[self.index if self.index >= 0 else scene.footfall.active_crowd]
        if not crowd.locked_in:
            _refuse_a_live_preview(scene)
        verb, others = ("Unlocked", locking.unlock(crowd)) if crowd.locked_in else ("Locked", locking.lock(crowd))
        status.refresh(scene)
        names = ", ".join(f'"{name}"' for name in others)
        return Outcome(f'{verb} "{crowd.name}"' + (names and f", and {names}, with which it shares partners or props"))


CLASSES = (
    FOOTFALL_OT_keep_take,
    FOOTFALL_OT_use_take,
    FOOTFALL_OT_remove_take,
    FOOTFALL_OT_restore_take_settings,
    FOOTFALL_OT_lock_crowd,
)
