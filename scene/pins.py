"""Pins, which keep or drop the island of floor under them."""

import bpy
import numpy as np

from .properties.lists import Entry, add_to
from .units import metres_per_unit


def add_pin(scene: bpy.types.Scene, point: np.ndarray, keeps: bool) -> Entry:
    """`point` is in metres, in world space."""
    pin = add_to(scene, "pin", "Pin")
    pin.location, pin.keeps = np.asarray(point) / metres_per_unit(scene), keeps
    return pin


def clear_pins(scene: bpy.types.Scene) -> None:
    scene.footfall.pins.clear()
    scene.footfall.active_pin = 0
    scene.update_tag()
