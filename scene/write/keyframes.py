"""Actions written in bulk."""

from collections.abc import Sequence

import bpy
import numpy as np

CONSTANT, LINEAR = 0, 1  # a key's interpolation
VISIBILITY = ("hide_viewport", "hide_render")
EARLY = 0.75  # of a frame: an agent shows this long before its first frame, so that an open shutter finds it


def add_curves(action: bpy.types.Action, paths: Sequence[tuple[str, int, str]], keys: np.ndarray) -> None:
    """Give an empty Action a slot with a linear curve for each data path, index and group. `keys` is (C, K, 2)."""
    strip = action.layers.new("Layer").strips.new(type="KEYFRAME")
    _extend(strip.channelbag(action.slots.new("OBJECT", "Rig"), ensure=True), paths, keys)


def refit_curves(action: bpy.types.Action, paths: Sequence[tuple[str, int, str]], keys: np.ndarray) -> None:
    """Overwrite a copy of an Action that has most of these curves, with as many keys. This is much faster."""
    bag, rows = _bags(action)[0], {path[:2]: row for row, path in enumerate(paths)}
    flat = keys.reshape(len(keys), 2 * keys.shape[1])
    for curve in list(bag.fcurves):
        if (row := rows.pop((curve.data_path, curve.array_index), None)) is None:
            bag.fcurves.remove(curve)
        else:
            curve.keyframe_points.foreach_set("co", flat[row])
    _extend(bag, [paths[row] for row in rows.values()], keys[list(rows.values())])


def _extend(bag: bpy.types.ActionChannelbag, paths: Sequence[tuple[str, int, str]], keys: np.ndarray) -> None:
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
    curve.keyframe_points.add(len(points))
    curve.keyframe_points.foreach_set("co", points.ravel())
    curve.keyframe_points.foreach_set("interpolation", np.full(len(points), interpolation, np.int32))
    curve.update()
