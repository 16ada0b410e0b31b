"""Simulate and bake, and clear what they have made."""

from collections.abc import Iterable
from typing import Any

import bpy
from bpy.props import EnumProperty, StringProperty
from bpy_extras.io_utils import ExportHelper

from ..scene import jobs, status, store
from ..scene.devices.keying import key_doors
from ..scene.promoting.listing import promoted
from ..scene.promoting.notes import promotion_notes, unkept_notes
from ..scene.read.shot import enabled_crowds
from ..scene.simulating import NO_CROWD, forget_runs
from ..scene.write.baked import baked_count, remove_bake
from ..sim.bake_settings import MODES
from ..sim.progress import Work
from ..sim.words import people
from .long import UNDOABLE, LongOperator, announce, refuse


def unless_object_mode(context: bpy.types.Context) -> str:
    """Undo in the other modes covers only what they edit."""
    return "" if context.mode == "OBJECT" else "Switch to Object Mode first"


def unless_out_of_edit_mode(context: bpy.types.Context) -> str:
    return "Leave Edit Mode first" if context.mode.startswith("EDIT") else ""


def unless_simulated(context: bpy.types.Context) -> str:
    return "" if context.scene.footfall.simulation else jobs.NO_SIMULATION


class FOOTFALL_OT_simulate(LongOperator, bpy.types.Operator):
    """Walk the crowds through the scene's frame range. A floor that is missing or stale is built first"""

    bl_idname = "footfall.simulate"
    bl_label = "Simulate"
    bl_options = UNDOABLE

    @classmethod
    def obstacle(cls, context: bpy.types.Context) -> str:
        return "" if enabled_crowds(context.scene) else NO_CROWD

    def job(self, context: bpy.types.Context) -> Work[jobs.Outcome]:
        return jobs.simulate(context.scene, self.options.is_invoke)


class FOOTFALL_OT_clear_simulation(bpy.types.Operator):
    """Remove the simulation from the file. A bake stays"""

    bl_idname = "footfall.clear_simulation"
    bl_label = "Clear Simulation"
    bl_options = UNDOABLE

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return bool(context.scene.footfall.simulation) or refuse(cls, "There is no simulation")

    def execute(self, context: bpy.types.Context) -> set[str]:
        store.forget(context.scene)
        forget_runs()
        key_doors(context.scene)
        status.refresh(context.scene)
        return {"FINISHED"}


class FOOTFALL_OT_bake(LongOperator, bpy.types.Operator):
    """Turn the simulation into people who play without the add-on. It replaces the earlier bake"""

    bl_idname = "footfall.bake"
    bl_label = "Bake"
    bl_options = UNDOABLE
    __annotations__ = {
        "mode": EnumProperty(
            name="Form", description="If not given, the scene's", items=MODES, options={"SKIP_SAVE", "HIDDEN"}
        )
    }

    @classmethod
    def obstacle(cls, context: bpy.types.Context) -> str:
        return unless_simulated(context) or unless_object_mode(context)

    def job(self, context: bpy.types.Context) -> Work[jobs.Outcome]:
        return jobs.bake(context.scene, mode=self.mode if self.properties.is_property_set("mode") else "")


class FOOTFALL_OT_clear_bake(bpy.types.Operator):
    """Remove the baked people. The simulation stays"""

    bl_idname = "footfall.clear_bake"
    bl_label = "Clear Bake"
    bl_options = UNDOABLE

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        reason = unless_object_mode(context)
        return refuse(cls, reason) if reason else True

    def execute(self, context: bpy.types.Context) -> set[str]:
        count, heroes, notes = baked_count(context.scene), set(promoted(context.scene)), unkept_notes(context.scene)
        remove_bake(context.scene)
        count -= len(promoted(context.scene)) - len(heroes)
        announce(self, jobs.Outcome(f"Removed {people(count)}", notes + promotion_notes(context.scene, heroes)))
        context.scene.footfall.baked_stamp = ""
        key_doors(context.scene)
        status.refresh(context.scene)
        return {"FINISHED"}


def file_properties(suffixes: Iterable[str]) -> dict[str, Any]:
    """What a FileOperator needs, for files with these endings."""
    return {
        "filepath": StringProperty(name="File Path", subtype="FILE_PATH", options={"PATH_SUPPORTS_BLEND_RELATIVE"}),
        "filter_glob": StringProperty(default=";".join(f"*{suffix}" for suffix in suffixes), options={"HIDDEN"}),
    }


class FileOperator(LongOperator, ExportHelper):
    """A job that starts once the file browser has closed."""

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        self._from_browser = True
        return ExportHelper.invoke(self, context, event)

    def execute(self, context: bpy.types.Context) -> set[str]:
        return self.start(context) if getattr(self, "_from_browser", False) else super().execute(context)
