"""Add and remove the bursts of a crowd's emitter."""

from itertools import count

import bpy

from ..scene.properties.generated import property_for
from ..scene.properties.lists import Entry, active_crowd, remove_from
from ..sim.entry_settings import BurstSettings
from .edit import EditOperator, name_property
from .long import refuse


def _entrance(context: bpy.types.Context) -> Entry:
    return active_crowd(context.scene).entrance


class FOOTFALL_OT_add_burst(EditOperator, bpy.types.Operator):
    """Have a number of the active crowd's people come in on the current frame, or at the marker that is there"""

    bl_idname = "footfall.add_burst"
    bl_label = "Add Burst"
    needs = "crowd"
    __annotations__ = {
        **{name: property_for(default, about) for name, default, about in BurstSettings.described()},
        "marker": name_property("Marker", "Timeline marker at which they come; if empty, the current frame"),
    }

    def edit(self, context: bpy.types.Context) -> None:
        scene, entrance = context.scene, _entrance(context)
        here = (marker.name for marker in scene.timeline_markers if marker.frame == scene.frame_current)
        key = next(key for key in count() if all(burst.key != key for burst in entrance.bursts))
        burst = entrance.bursts.add()
        burst.key, burst.frame, burst.marker = key, scene.frame_current, self.marker or next(here, "")
        burst.count, burst.duration = self.count, self.duration
        entrance.emits, entrance.active_burst = True, len(entrance.bursts) - 1


class FOOTFALL_OT_remove_burst(EditOperator, bpy.types.Operator):
    """Remove the active burst from the active crowd's emitter"""

    bl_idname = "footfall.remove_burst"
    bl_label = "Remove Burst"
    needs = "crowd"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        if not super().poll(context):
            return False
        return bool(_entrance(context).bursts) or refuse(cls, "The crowd has no burst")

    def edit(self, context: bpy.types.Context) -> None:
        remove_from(_entrance(context), "bursts", "active_burst")
