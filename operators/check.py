"""Check that every source leads to every goal."""

import bpy

from ..scene.check.run import check
from ..scene.jobs import Outcome
from ..sim.progress import Work
from .long import UNDOABLE, LongOperator


class FOOTFALL_OT_check(LongOperator, bpy.types.Operator):
    """Try every source against every goal, for each ticked profile"""

    bl_idname = "footfall.check"
    bl_label = "Check"
    bl_options = UNDOABLE

    def job(self, context: bpy.types.Context) -> Work[Outcome]:
        return check(context.scene)
