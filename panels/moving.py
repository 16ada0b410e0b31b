"""Objects that move, and what they are to the floor."""

import bpy

from .floor import FloorSubpanel


class FOOTFALL_PT_moving(FloorSubpanel, bpy.types.Panel):
    bl_label = "Moving Objects"

    def draw(self, context: bpy.types.Context) -> None:
        pass
