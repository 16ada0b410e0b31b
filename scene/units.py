"""A scene's measures of length and time."""

import bpy

_LENGTHS = {
    "METERS": (1.0, "m"),
    "CENTIMETERS": (0.01, "cm"),
    "MILLIMETERS": (0.001, "mm"),
    "FEET": (0.3048, "ft"),
    "INCHES": (0.0254, "in"),
}


def metres_per_unit(scene: bpy.types.Scene) -> float:
    """The length of one Blender unit. A scene with no unit system ignores its unit scale."""
    units = scene.unit_settings
    return 1.0 if units.system == "NONE" else units.scale_length


def frame_rate(scene: bpy.types.Scene) -> float:
    """Frames a second."""
    return scene.render.fps / scene.render.fps_base


def length_text(scene: bpy.types.Scene, metres: float) -> str:
    """A length as the scene shows it."""
    units = scene.unit_settings
    if units.system != "NONE" and units.length_unit not in _LENGTHS:
        return bpy.utils.units.to_string(units.system, "LENGTH", metres, precision=3)
    size, symbol = (1.0, "") if units.system == "NONE" else _LENGTHS[units.length_unit]
    value = metres / size
    return f"{value:,.{2 if abs(value) < 10 else 1 if abs(value) < 100 else 0}f} {symbol}".strip()
