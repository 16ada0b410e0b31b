"""The sidebar and the viewport overlay. They only draw."""

import bpy

from . import crowds, floor, overlay, shot

_register_classes, _unregister_classes = bpy.utils.register_classes_factory(
    (
        floor.FOOTFALL_PT_floor,
        floor.FOOTFALL_PT_marks,
        floor.FOOTFALL_PT_floor_settings,
        crowds.FOOTFALL_UL_crowds,
        crowds.FOOTFALL_PT_crowds,
        crowds.FOOTFALL_PT_crowd_settings,
        crowds.FOOTFALL_PT_reactions,
        shot.FOOTFALL_PT_simulate,
        shot.FOOTFALL_PT_steering,
        shot.FOOTFALL_PT_bake,
    )
)


def register() -> None:
    _register_classes()
    bpy.types.TOPBAR_MT_file_export.append(shot.export_menu_entry)
    overlay.register()


def unregister() -> None:
    overlay.unregister()
    bpy.types.TOPBAR_MT_file_export.remove(shot.export_menu_entry)
    _unregister_classes()
