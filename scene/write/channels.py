"""Poses as the values of Blender's animation channels."""

from typing import NamedTuple

import numpy as np

from ...sim.motion.poses import Poses
from ...sim.motion.quaternions import UP, about, multiply, rotate
from ...sim.motion.skeleton import PELVIS, Skeleton
from .rig import FRONT

FAR = 2000  # m from the world's origin, where single precision steps by a quarter of a millimetre
STILL = 2e-6  # a channel that varies by less is constant


class Channels(NamedTuple):
    """One agent over its keyed frames, in single precision."""

    location: np.ndarray  # (3, T) scene units
    yaw: np.ndarray  # (T,) radians
    shift: np.ndarray  # (3, T): the pelvis's location, along its own axes
    rotations: np.ndarray  # (B * 4, T): about each bone's own axes
    scale: float

    def rows(self) -> np.ndarray:
        """(C, T), in the order of `channel_paths`."""
        return np.vstack([self.location, self.yaw, self.shift, self.rotations])


def channel_paths(skeleton: Skeleton) -> list[tuple[str, int, str]]:
    """Each channel's data path, index and group."""
    paths = [
        (path, index, "Object Transforms")
        for path, index in (*(("location", axis) for axis in range(3)), ("rotation_euler", 2))
    ]
    properties = [
        (skeleton.names[PELVIS], "location", 3),
        *((name, "rotation_quaternion", 4) for name in skeleton.names),
    ]
    for bone, name, length in properties:
        escaped = bone.replace("\\", "\\\\").replace('"', '\\"')
        paths += [(f'pose.bones["{escaped}"].{name}', index, bone) for index in range(length)]
    return paths


def channels_of(poses: Poses, skeleton: Skeleton, metres_per_unit: float) -> Channels:
    if np.abs(poses.places[0]).max() > FAR:
        poses = _anchored(poses, skeleton, metres_per_unit)
    rotations = np.empty((len(skeleton.names), 4, len(poses.places)), np.float32)
    rotations[:, 0] = poses.rotations[..., 0].T
    rotations[:, 1:] = skeleton.axes.transpose(0, 2, 1) @ poses.rotations[..., 1:].transpose(1, 2, 0)
    return Channels(
        (poses.places.T / metres_per_unit).astype(np.float32),
        (poses.facings - FRONT).astype(np.float32),
        (poses.shifts @ skeleton.axes[PELVIS]).T.astype(np.float32),
        rotations.reshape(-1, len(poses.places)),
        poses.size / metres_per_unit,
    )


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
