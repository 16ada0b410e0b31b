"""A scene's measures of length and time."""

import bpy


def metres_per_unit(scene: bpy.types.Scene) -> float:
    """The length of one Blender unit. A scene with no unit system ignores its unit scale."""
    units = scene.unit_settings
    return 1.0 if units.system == "NONE" else units.scale_length


def frame_rate(scene: bpy.types.Scene) -> float:
    """Frames a second."""
    return scene.render.fps / scene.render.fps_base
