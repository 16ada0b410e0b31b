"""The spot that a click means, and what a click on an island does."""

import dataclasses
from typing import TYPE_CHECKING

import bpy
import numpy as np

from ...sim.errors import FootfallError
from ...sim.layout import Pin
from ..pins import add_pin
from ..read.layout import read_pin
from .questions import heights_shown, sees_through

if TYPE_CHECKING:
    from .bench import Bench

_UPWARD = 0.25  # of the normal of a face that could be a storey's ground


def spot_along(
    scene: bpy.types.Scene,
    bench: "Bench",
    eye: np.ndarray,
    direction: np.ndarray,
    space: bpy.types.SpaceView3D | None = None,
) -> tuple[np.ndarray, np.ndarray] | None:
    """The point and the normal of the scenery that is seen along a ray, in metres.

    The ray passes hidden objects, unless it meets no others. Where the floor shows through, it means the ground.
    """
    points, normals, owners = bench.picker.hits(eye, direction)
    (low, high), names = heights_shown(scene, bench), bench.picker.scenery.names
    things = {owner: bpy.data.objects.get(names[owner]) for owner in set(owners.tolist())}
    hidden = [owner for owner, thing in things.items() if thing and not thing.visible_get(viewport=space)]
    is_culled = (normals @ direction > 0) & bool(space and space.shading.show_backface_culling)
    is_side = (normals[:, 2] < _UPWARD) & sees_through(scene)
    order = np.lexsort((np.isin(owners, hidden) | is_culled, is_side))
    order = order[(points[order, 2] >= low) & (points[order, 2] <= high)]
    return (points[order[0]], normals[order[0]]) if len(order) else None


def pin_island(scene: bpy.types.Scene, bench: "Bench", point: np.ndarray, keeps: bool) -> None:
    """Make a pin the only one on the island at a point, in metres, be that island dropped or not."""
    from ...sim.floor.pruning import islands_under, kept_islands  # imports numba

    floor, entries = bench.still.floor, scene.footfall.pins
    whole = floor.whole
    pins = [read_pin(entry) for entry in entries]
    islands = islands_under(whole, np.array([*(pin.point for pin in pins), point]))
    if whole.locate(point - whole.origin)[0][0] < 0:
        raise FootfallError(f"There is no floor for {bench.floor.profile.name} there: click on an island")
    replaced = np.flatnonzero(islands[:-1] == islands[-1]).tolist()
    after = (*(pin for index, pin in enumerate(pins) if index not in replaced), Pin("", point, keeps))
    if not kept_islands(whole, dataclasses.replace(floor.layout, pins=after))[0].any():
        raise FootfallError("That is the last island of floor: keep another one first")
    for index in reversed(replaced):
        entries.remove(index)
    add_pin(scene, point, keeps)
