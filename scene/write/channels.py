"""Poses as the values of Blender's animation channels."""

import math
from typing import NamedTuple, TypeAlias

import numpy as np
from bpy.utils import escape_identifier

from ...sim.poses import Poses
from ...sim.rigs.quaternions import UP, about, from_matrices, inverse, multiply, rotate, to_matrices
from ...sim.rigs.skeleton import PELVIS, Skeleton
from .rig import FRONT

FAR = 2000  # m from the world's origin, where single precision steps by a quarter of a millimetre
STILL = 1e-5  # a channel that varies by less is constant
UNSEEN = 2e-3  # m: so is one that moves the body by less, and no foot
LEAST_REACH = 0.1  # m that a bone is taken to carry, so that eyes keep their glances
MOST_TILT = math.radians(50)  # about Y, for XYZ angles: they lock at a right angle
MOST_STEP = math.radians(60)  # of an XYZ angle from one key to the next; a wrap is a whole turn
OBJECT_GROUP = "Object Transforms"
ROOT = 7  # channels before those of the bones' rotations

Path: TypeAlias = tuple[str, int, str]  # a channel's data path, index and group


class Channels(NamedTuple):
    """One agent over its keyed frames, in single precision. The first values are all that a constant channel needs."""

    location: np.ndarray  # (3,) scene units
    yaw: float  # radians
    shift: np.ndarray  # (3,): the pelvis's location, along its own axes
    quaternions: np.ndarray  # (B, 4): from the rig's rest pose, about each bone's own axes
    eulers: np.ndarray  # (B, 3): the same as XYZ angles
    is_euler: np.ndarray  # (B,) which of the two a bone takes
    scale: float
    paths: list[Path]  # of the channels that vary
    values: np.ndarray  # (C, T)


class Encoder:
    """Turns the poses of one skeleton into channels."""

    def __init__(self, skeleton: Skeleton) -> None:
        self.skeleton, self._paths = skeleton, _paths(skeleton)
        axes = from_matrices(skeleton.axes)
        before = inverse(multiply(skeleton.rest, axes))
        # A bone's basis is linear in its rotation's quaternion: these are the matrices (B, 4, 4).
        self._bases = multiply(multiply(before, np.eye(4)[:, None]), axes).transpose(1, 2, 0).astype(np.float32)
        self._from_pelvis = to_matrices(before[PELVIS])
        self._angles = angles = _unseen_angles(skeleton)
        self._first_angle = ROOT + 4 * len(angles)
        self._still = np.r_[np.full(ROOT, STILL), np.repeat(angles / 2, 4), np.repeat(angles, 3)]

    def channels(self, poses: Poses, metres_per_unit: float) -> Channels:
        if np.abs(poses.places[0]).max() > FAR:
            poses = _anchored(poses, self.skeleton, metres_per_unit)
        turns, shifts = poses.rotations, self._from_pelvis @ (poses.shifts - self.skeleton.rest_shift).T
        root = np.vstack([poses.places.T / metres_per_unit, poses.facings - FRONT, shifts], dtype=np.float32)
        firsts = (self._bases @ turns[0, ..., None]).astype(np.float32)
        moving = np.flatnonzero(np.ptp(turns, axis=0).max(axis=1) > self._angles / 4)
        quaternions = self._bases[moving] @ np.ascontiguousarray(turns[:, moving].transpose(1, 2, 0), np.float32)
        eulers, is_euler = _eulers(quaternions), _are_safe(first_eulers := _eulers(firsts))
        is_euler[moving] = are_angles = _are_safe(eulers)
        fours, threes = moving[~are_angles, None], moving[are_angles, None]
        indices = np.r_[:ROOT, (ROOT + 4 * fours + range(4)).flat, (self._first_angle + 3 * threes + range(3)).flat]
        rows = np.concatenate([root, *quaternions[~are_angles], *eulers[are_angles]])
        varies = np.ptp(rows, axis=1) > self._still[indices]
        first_pose = root[:3, 0], root[3, 0], root[4:, 0], firsts[..., 0], first_eulers[..., 0], is_euler
        paths = [self._paths[index] for index in indices[varies].tolist()]
        return Channels(*first_pose, poses.size / metres_per_unit, paths, rows[varies])


def _unseen_angles(skeleton: Skeleton) -> np.ndarray:
    """(B,) radians by which each bone may sway unkeyed."""
    reaches = np.maximum(np.linalg.norm(skeleton.bulk - skeleton.joints[:, None], axis=2).max(axis=1), LEAST_REACH)
    reaches[[leg.toe for leg in skeleton.legs]] = np.inf
    for bone in range(len(reaches) - 1, PELVIS, -1):
        parent = skeleton.parents[bone]
        reaches[parent] = max(reaches[parent], reaches[bone] + math.dist(*skeleton.joints[[bone, parent]]))
    return np.maximum(UNSEEN / reaches, STILL)


def _paths(skeleton: Skeleton) -> list[Path]:
    paths = [*(("location", axis, OBJECT_GROUP) for axis in range(3)), ("rotation_euler", 2, OBJECT_GROUP)]
    for bones, name, length in (
        ((skeleton.names[PELVIS],), "location", 3),
        (skeleton.names, "rotation_quaternion", 4),
        (skeleton.names, "rotation_euler", 3),
    ):
        for bone in bones:
            paths += [(f'pose.bones["{escape_identifier(bone)}"].{name}', index, bone) for index in range(length)]
    return paths


def _eulers(quaternions: np.ndarray) -> np.ndarray:
    w, x, y, z = quaternions.transpose(1, 0, 2)
    about_x = np.arctan2(w * x + y * z, 0.5 - x * x - y * y)
    about_y = np.arcsin(np.clip(2 * (w * y - z * x), -1, 1))
    about_z = np.arctan2(w * z + x * y, 0.5 - y * y - z * z)
    return np.stack([about_x, about_y, about_z], axis=1)


def _are_safe(eulers: np.ndarray) -> np.ndarray:
    """(B,) With XYZ angles a knee needs one curve and a hip three, where quaternions take two and four."""
    is_upright = np.abs(eulers[:, 1]).max(axis=1) < MOST_TILT
    return is_upright & (np.abs(np.diff(eulers)).max(axis=(1, 2), initial=0) < MOST_STEP)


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
