"""Blender properties made from the records of sim/settings.py, and those records read back."""

from typing import Any, TypeVar

import bpy
from bpy.props import EnumProperty, FloatProperty, IntProperty

from ...sim.settings import About, Settings
from ..units import metres_per_unit

Record = TypeVar("Record", bound=Settings)

_UNITS = {"": "NONE", "m": "LENGTH", "m/s": "VELOCITY", "s": "TIME_ABSOLUTE", "rad": "ROTATION"}
_SCALED_UNITS = ("m", "m/s")  # Blender multiplies these by the scene's unit scale to show them
_DIGITS = 3
_SCALED = "_in_scene_units"


def _announce(owner: bpy.types.bpy_struct, context: bpy.types.Context) -> None:
    """Blender reports no edit when a script sets an add-on's property."""
    owner.id_data.update_tag()


# For a property that a simulation depends on: it takes no keys, and its edits are seen.
EDITABLE: dict[str, Any] = {"options": set(), "update": _announce}


def properties_for(record: type[Settings]) -> dict[str, Any]:
    """A property for each setting, always in metres, and for lengths and speeds a view of it in scene units."""
    properties = {}
    for name, default, about in record.described():
        properties[name] = property_for(default, about, **EDITABLE)
        if about.unit in _SCALED_UNITS:
            properties[name + _SCALED] = _scaled(name, about)
    return properties


def shown(group: bpy.types.PropertyGroup, name: str) -> str:
    """The property that shows a setting in the right units in its scene."""
    is_scaled = metres_per_unit(group.id_data) != 1 and hasattr(group, name + _SCALED)
    return name + _SCALED if is_scaled else name


def read_settings(record: type[Record], group: bpy.types.PropertyGroup) -> Record:
    return record(**{name: getattr(group, name) for name, _, _ in record.described()})


def property_for(default: Any, about: About, **more: Any) -> Any:
    common = {"name": about.label, "description": about.description, "default": default, **more}
    if about.choices:
        return EnumProperty(items=about.choices, **common)
    if isinstance(default, int):
        return IntProperty(min=int(about.low), max=int(about.high), **common)
    subtype = "NONE" if about.unit else "FACTOR"
    return FloatProperty(
        min=about.low, max=about.high, unit=_UNITS[about.unit], subtype=subtype, precision=_DIGITS, **common
    )


def _scaled(name: str, about: About) -> Any:
    return FloatProperty(
        name=about.label,
        description=about.description,
        unit=_UNITS[about.unit],
        min=0,
        precision=_DIGITS,
        options=set(),
        get=lambda group: getattr(group, name) / metres_per_unit(group.id_data),
        set=lambda group, value: setattr(group, name, value * metres_per_unit(group.id_data)),
    )
