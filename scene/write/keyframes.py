"""Actions written in bulk."""

from collections.abc import Iterable, Sequence

import bpy
import numpy as np

CONSTANT, LINEAR = 0, 1  # a key's interpolation
VISIBILITY = ("hide_viewport", "hide_render")
EARLY = 0.75  # of a frame: an agent shows this long before its first frame, so that an open shutter finds it


def add_curves(action: bpy.types.Action, paths: Sequence[tuple[str, int, str]], keys: Iterable[np.ndarray]) -> None:
    """Give an empty Action a slot with a linear curve of keys (K, 2) for each data path, index and group."""
    strip = action.layers.new("Layer").strips.new(type="KEYFRAME")
    bag = strip.channelbag(action.slots.new("OBJECT", "Rig"), ensure=True)
    for (path, index, group), points in zip(paths, keys, strict=True):
        curve = bag.fcurves.new(path, index=index)
        curve.group = bag.groups.get(group) or bag.groups.new(group)
        _add_keys(curve, points, LINEAR)


def add_visibility(action: bpy.types.Action, first: int | None, last: int | None) -> bpy.types.ActionSlot:
    """Hide the rig before its first frame and after its last. Returns a second slot that does so for a mesh."""
    keys = [] if first is None else [(first - 1, 1), (first - EARLY, 0)]
    keys += [] if last is None else [(last, 0), (last + 1, 1)]
    slot = action.slots.new("OBJECT", "Body")
    action.layers[0].strips[0].channelbag(slot, ensure=True)
    for bag in _bags(action):
        for path in VISIBILITY:
            _add_keys(bag.fcurves.new(path), np.array(keys, np.float32), CONSTANT)
    return slot


def assign(thing: bpy.types.Object, action: bpy.types.Action, slot: bpy.types.ActionSlot) -> None:
    animation = thing.animation_data_create()
    animation.action = action
    animation.action_slot = slot


def _bags(action: bpy.types.Action) -> bpy.types.ActionChannelbags:
    return action.layers[0].strips[0].channelbags


def _add_keys(curve: bpy.types.FCurve, points: np.ndarray, interpolation: int) -> None:
    """In order of time. Their handles are left for Blender to place once the curve is edited."""
    keys = curve.keyframe_points
    keys.add(len(points))
    keys.foreach_set("co", points.ravel())
    keys.foreach_set("interpolation", np.full(len(points), interpolation, np.int32))
