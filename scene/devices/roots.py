"""Finds devices. Each is an empty that holds its settings, with its parts under it."""

from typing import Any

import bpy
import numpy as np

from ...sim.device_settings import DEVICES
from ..properties.generated import read_settings
from ..units import metres_per_unit

BUILT = "footfall_built"  # a root's custom property: what its parts were made from
PART = "footfall_part"  # a part's: its name within its device


def devices_in(scene: bpy.types.Scene, *kinds: str) -> list[bpy.types.Object]:
    """The roots of some kinds, or of all."""
    return [thing for thing in scene.objects if BUILT in thing and thing.footfall_device.kind in (kinds or DEVICES)]


def root_of(thing: bpy.types.Object | None) -> bpy.types.Object | None:
    """Of the device that an object is, or is a part of."""
    while thing and PART in thing:
        thing = thing.parent
    return thing if thing and BUILT in thing else None


def parts_of(root: bpy.types.Object) -> dict[str, bpy.types.Object]:
    """Of a part and the user's copies of it, the one whose name comes first."""
    return {thing[PART]: thing for thing in reversed(bpy.data.objects) if PART in thing and root_of(thing) == root}


def settings_of(root: bpy.types.Object) -> Any:
    return read_settings(DEVICES[root.footfall_device.kind], root.footfall_device.settings, f'"{root.name}"')


def placing_of(scene: bpy.types.Scene, root: bpy.types.Object) -> np.ndarray:
    """(4, 4) from its own space to the world, both in metres. It needs no update after an edit."""
    matrix, thing = np.array(root.matrix_basis, float), root
    while thing.parent:
        matrix = np.array(thing.parent.matrix_basis @ thing.matrix_parent_inverse) @ matrix
        thing = thing.parent
    matrix[:3, 3] *= metres_per_unit(scene)
    return matrix
