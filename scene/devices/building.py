"""Adds devices, and keeps their parts as their settings say."""

import dataclasses
import math
from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np

from ...sim.device_settings import DEVICES, DoorSettings, LiftSettings
from ...sim.errors import FootfallError
from ..objects import add_object
from ..units import frame_rate, metres_per_unit
from .belts import belt_parts
from .doors import door_parts
from .keying import key_doors
from .lifts import lift_parts
from .parts import Part, make_parts
from .roots import BUILT, PART, devices_in, settings_of


def add_device(
    scene: bpy.types.Scene, kind: str, location: Sequence[float], facing: float = 0, name: str = "", **given: Any
) -> bpy.types.Object:
    """Gives its root. `location` is in Blender units, and `given` are settings of its kind."""
    names, unit = [name for name, _, _ in DEVICES[kind].described()], metres_per_unit(scene)
    if foreign := sorted(given.keys() - names):
        raise FootfallError(f"{kind.title()}s have no setting called {foreign[0]}: use {', '.join(names)}")
    if not all(map(math.isfinite, (*location, facing))):
        raise FootfallError("The location or the facing is not a number: give another")
    DEVICES[kind](**given)  # checks their ranges
    root = add_object(scene, name or kind.title(), None, np.array(location) * unit)
    root.empty_display_type, root.empty_display_size, root.rotation_euler.z = "ARROWS", 1 / unit, facing
    root.show_in_front, root.footfall_device.kind = True, kind
    for setting, value in given.items():
        setattr(root.footfall_device.settings, setting, value)
    root[BUILT] = ""
    settle_devices(scene)
    return root


def settle_devices(scene: bpy.types.Scene) -> None:
    """Make the parts of each device whose settings or units have changed, or whose root was copied without them."""
    roots = [root for root in devices_in(scene) if root.is_editable and not root.override_library]
    parents = {thing.parent for thing in bpy.data.objects if PART in thing} if roots else set()
    due = [root for root in roots if root not in parents or root[BUILT] != _basis(scene, root)]
    for root in due:
        make_parts(root, _parts(settings_of(root), frame_rate(scene)), metres_per_unit(scene))
        root[BUILT] = _basis(scene, root)
    if any(root.footfall_device.kind == "DOOR" for root in due):
        key_doors(scene)


def _basis(scene: bpy.types.Scene, root: bpy.types.Object) -> str:
    """A lift's keys are in frames, and its settings in seconds."""
    rate = frame_rate(scene) * (root.footfall_device.kind == "LIFT")
    return repr((*dataclasses.astuple(settings_of(root)), metres_per_unit(scene), rate))


def _parts(settings: Any, rate: float) -> list[Part]:
    if isinstance(settings, LiftSettings):
        return lift_parts(settings, rate)
    return door_parts(settings) if isinstance(settings, DoorSettings) else belt_parts(settings)
