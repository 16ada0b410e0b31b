"""The operators: each polls with a reason, calls one function and reports."""

import bpy

from . import crowds, floor, shot

register, unregister = bpy.utils.register_classes_factory(
    (
        floor.FOOTFALL_OT_build_floor,
        floor.FOOTFALL_OT_mark,
        crowds.FOOTFALL_OT_add_crowd,
        crowds.FOOTFALL_OT_remove_crowd,
        shot.FOOTFALL_OT_simulate,
        shot.FOOTFALL_OT_clear_simulation,
        shot.FOOTFALL_OT_bake,
        shot.FOOTFALL_OT_clear_bake,
        shot.FOOTFALL_OT_export,
    )
)
