"""A few poses from the Action that an armature has, read from its curves without playing it."""

from collections.abc import Sequence

import bpy
import numpy as np
from mathutils import Euler

from ...sim.rigs.quaternions import IDENTITY, from_matrices, normalized, to_matrices
from .roster import curves_of

SAMPLES = 60


def sample_frames(armature: bpy.types.Object, names: Sequence[str], axes: np.ndarray) -> np.ndarray:
    """`Rig.frames`, for bones whose own axes at rest are `axes` (B, 3, 3)."""
    action = armature.animation_data and armature.animation_data.action
    if not action or not armature.pose:
        return np.zeros((0, len(names), 4))
    curves = {(curve.data_path, curve.array_index): curve for curve in curves_of(armature)}
    first, last = action.frame_range
    frames = np.linspace(first, last, SAMPLES + 1)[1:].round().tolist()  # the first is often a T-pose

    def channels(bone: bpy.types.PoseBone, name: str, rest: Sequence[float]) -> np.ndarray:
        keyed = [(curves.get((bone.path_from_id(name), index)), value) for index, value in enumerate(rest)]
        return np.array([[curve.evaluate(frame) if curve else value for curve, value in keyed] for frame in frames])

    def turns(bone: bpy.types.PoseBone) -> np.ndarray:
        if bone.rotation_mode in ("QUATERNION", "AXIS_ANGLE"):
            return normalized(channels(bone, "rotation_quaternion", IDENTITY.tolist()) + 1e-9 * IDENTITY)
        angles = channels(bone, "rotation_euler", (0, 0, 0))
        return np.array([Euler(each, bone.rotation_mode).to_quaternion() for each in angles])

    own = to_matrices(np.stack([turns(armature.pose.bones[name]) for name in names], axis=1))
    return from_matrices(axes @ own @ np.linalg.inv(axes))
