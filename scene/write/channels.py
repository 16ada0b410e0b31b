"""Poses as the values of Blender's animation channels."""

from typing import NamedTuple

import numpy as np
from bpy.utils import escape_identifier

from ...sim.poses import Poses
from ...sim.rigs.quaternions import ACROSS, UP, about, multiply, rotate
from ...sim.rigs.skeleton import PELVIS, Skeleton
from .rig import FRONT

FAR = 2000  # m from the world's origin, where single precision steps by a quarter of a millimetre
STILL = 1e-5  # a channel that varies by less is constant
ALIGNED = 0.9  # the cosine between two axes
OBJECT_GROUP = "Object Transforms"


class Channels(NamedTuple):
    """One agent over its keyed frames, in single precision."""

    location: np.ndarray  # (3, T) scene units
    yaw: np.ndarray  # (T,) radians
    shift: np.ndarray  # (3, T): the pelvis's location, along its own axes
    quaternions: np.ndarray  # (B, 4, T): about each bone's own axes
    eulers: np.ndarray  # (B, 3, T): the same as XYZ angles
    scale: float

    def rows(self, euler: np.ndarray) -> np.ndarray:
        """(C, T), in the order of `channel_paths`."""
        turns = (part.reshape(-1, len(self.yaw)) for part in (self.quaternions[~euler], self.eulers[euler]))
        return np.vstack([self.location, self.yaw, self.shift, *turns])


def takes_eulers(skeleton: Skeleton) -> np.ndarray:
    """(B,) bool: the bones that bend about their own X, which keeps XYZ angles far from gimbal lock.

    A knee then needs one curve and a hip three, where quaternions take two and four. The pelvis may turn any way.
    """
    euler = np.abs(skeleton.axes[:, :, 0] @ ACROSS) > ALIGNED
    euler[PELVIS] = False
    return euler


def channel_paths(skeleton: Skeleton) -> list[tuple[str, int, str]]:
    """Each channel's data path, index and group."""
    names, euler = np.array(skeleton.names), takes_eulers(skeleton)
    paths = [*(("location", axis, OBJECT_GROUP) for axis in range(3)), ("rotation_euler", 2, OBJECT_GROUP)]
    for bones, name, length in (
        (names[[PELVIS]], "location", 3),
        (names[~euler], "rotation_quaternion", 4),
        (names[euler], "rotation_euler", 3),
    ):
        for bone in bones.tolist():
            paths += [(f'pose.bones["{escape_identifier(bone)}"].{name}', index, bone) for index in range(length)]
    return paths


def channels_of(poses: Poses, skeleton: Skeleton, metres_per_unit: float) -> Channels:
    if np.abs(poses.places[0]).max() > FAR:
        poses = _anchored(poses, skeleton, metres_per_unit)
    quaternions = poses.rotations.transpose(1, 2, 0).copy()
    quaternions[:, 1:] = skeleton.axes.transpose(0, 2, 1).astype(np.float32) @ quaternions[:, 1:]
    return Channels(
        (poses.places.T / metres_per_unit).astype(np.float32),
        (poses.facings - FRONT).astype(np.float32),
        (poses.shifts @ skeleton.axes[PELVIS]).T.astype(np.float32),
        quaternions,
        _eulers(quaternions),
        poses.size / metres_per_unit,
    )


def _eulers(quaternions: np.ndarray) -> np.ndarray:
    w, x, y, z = quaternions.transpose(1, 0, 2)
    about_x = np.arctan2(w * x + y * z, 0.5 - x * x - y * y)
    about_y = np.arcsin(np.clip(2 * (w * y - z * x), -1, 1))
    about_z = np.arctan2(w * z + x * y, 0.5 - y * y - z * z)
    return np.stack([about_x, about_y, about_z], axis=1)


def _anchored(poses: Poses, skeleton: Skeleton, metres_per_unit: float) -> Poses:
    """The same motion with the object at rest and the pelvis doing the travel.

    Far away an object's matrix moves in coarse steps, and a planted foot would shake by as much.
    """
    anchor = (poses.places[0] / metres_per_unit).astype(np.float32).astype(float) * metres_per_unit
    turns, pelvis = about(UP, poses.facings - FRONT), skeleton.joints[PELVIS]
    travel = rotate(about(UP, -FRONT), poses.places - anchor) / poses.size
    rotations = poses.rotations.copy()
    rotations[:, PELVIS] = multiply(turns, rotations[:, PELVIS])
    shifts = travel + rotate(turns, pelvis + poses.shifts) - pelvis
    return Poses(np.tile(anchor, (len(turns), 1)), np.full(len(turns), FRONT), poses.size, rotations, shifts)


def varying(rows: np.ndarray) -> np.ndarray:
    """The indices of the rows that need keys."""
    return np.flatnonzero(np.ptp(rows, axis=1) > STILL)
