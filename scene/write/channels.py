"""Poses as the values of Blender's animation channels."""

from typing import NamedTuple, TypeAlias

import numpy as np
from bpy.utils import escape_identifier

from ...sim.poses import Poses
from ...sim.rigs.quaternions import UP, about, from_matrices, inverse, multiply, rotate, to_matrices
from ...sim.rigs.skeleton import PELVIS, Skeleton
from ...sim.thinning import GRAIN, fill_turns, thin
from .rig import FRONT

FAR = 2000  # m from the world's origin, where single precision steps by a quarter of a millimetre
OBJECT_GROUP = "Object Transforms"
ROOT = 7  # channels before those of the bones' rotations

Path: TypeAlias = tuple[str, int, str]  # a channel's data path, index and group


class Channels(NamedTuple):
    """One agent over its keyed frames, in single precision. The first values are all that a constant channel needs."""

    location: np.ndarray  # (3,) scene units
    yaw: float  # radians
    shift: np.ndarray  # (3,): the pelvis's location, along its own axes
    quaternions: np.ndarray  # (B, 4): from the rig's rest pose, about each bone's own axes; not of length 1
    scale: float
    paths: list[Path]  # of the channels that vary
    keys: list[np.ndarray]  # (K, 2) for each of them: frames and values
    dropped: int  # keys that the tolerances saved


class Encoder:
    """Turns the poses of one skeleton into channels. A frame's values do not depend on which others are asked for."""

    def __init__(self, skeleton: Skeleton, tolerances: np.ndarray | float = 0) -> None:
        """`tolerances` is from `tolerances_of`."""
        self.skeleton, self._paths = skeleton, _paths(skeleton)
        axes = from_matrices(skeleton.axes)
        before = inverse(multiply(skeleton.rest, axes))
        # A bone's basis is linear in its rotation's quaternion: these are the matrices (B, 4, 4).
        self._bases = multiply(multiply(before, np.eye(4)[:, None]), axes).transpose(1, 2, 0).astype(float, order="C")
        self._from_pelvis = to_matrices(before[PELVIS])
        self._tolerances = np.full(len(self._paths), tolerances, float)

    def channels(self, poses: Poses, first_frame: int, metres_per_unit: float, home: np.ndarray) -> Channels:
        """`home` is a place of the agent's, in metres, that is the same for any of its frames."""
        if np.abs(home).max() > FAR:
            poses = anchored(poses, self.skeleton, metres_per_unit, home)
        shifts = self._from_pelvis @ (poses.shifts - self.skeleton.rest_shift).T
        root = np.rint(np.vstack([poses.places.T, poses.facings - FRONT, shifts]) / GRAIN) * GRAIN
        values = np.empty((len(self._paths), root.shape[1]), np.float32)
        values[:3], values[3:ROOT] = root[:3] / metres_per_unit, root[3:]
        tolerances = np.concatenate([self._tolerances[:3] / metres_per_unit, self._tolerances[3:] / poses.size])
        fill_turns(self._bases, np.ascontiguousarray(poses.rotations, float), values[ROOT:])
        keys, starts, dropped = thin(values, tolerances, first_frame)
        firsts, varying, ends = keys[starts[:-1], 1], np.flatnonzero(np.diff(starts) > 1).tolist(), starts.tolist()
        first_pose = firsts[:3], firsts[3], firsts[4:ROOT], firsts[ROOT:].reshape(-1, 4), poses.size / metres_per_unit
        curves = [keys[ends[channel] : ends[channel + 1]] for channel in varying]
        return Channels(*first_pose, [self._paths[channel] for channel in varying], curves, dropped)


def _paths(skeleton: Skeleton) -> list[Path]:
    paths = [*(("location", axis, OBJECT_GROUP) for axis in range(3)), ("rotation_euler", 2, OBJECT_GROUP)]
    for bones, name, length in (((skeleton.names[PELVIS],), "location", 3), (skeleton.names, "rotation_quaternion", 4)):
        for bone in bones:
            paths += [(f'pose.bones["{escape_identifier(bone)}"].{name}', index, bone) for index in range(length)]
    return paths


def anchored(poses: Poses, skeleton: Skeleton, metres_per_unit: float, home: np.ndarray) -> Poses:
    """The same motion with the object at rest and the pelvis doing the travel.

    Far away an object's matrix moves in coarse steps, and a planted foot would shake by as much.
    """
    anchor = (home / metres_per_unit).astype(np.float32).astype(float) * metres_per_unit
    turns, pelvis = about(UP, poses.facings - FRONT), skeleton.joints[PELVIS]
    travel = rotate(about(UP, -FRONT), poses.places - anchor) / poses.size
    rotations = poses.rotations.copy()
    rotations[:, PELVIS] = multiply(turns, rotations[:, PELVIS])
    shifts = travel + rotate(turns, pelvis + poses.shifts) - pelvis
    return Poses(np.tile(anchor, (len(turns), 1)), np.full(len(turns), FRONT), poses.size, rotations, shifts)
