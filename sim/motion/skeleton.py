"""Skeletons and clips: the data that the pose pipeline takes.

Both are in character space: metres, facing +X with Z up, the ground at z = 0. A bone's rotation is its turn from the
rest pose, relative to its parent but about the axes of character space, so the bones' own axes play no part.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .quaternions import multiply, rotate

PELVIS = 0
LEFT, RIGHT = 0, 1


class Leg(NamedTuple):
    """Four bones, each a descendant of the one before. Bones between them stay at rest."""

    thigh: int
    shin: int
    foot: int
    toe: int
    heel: float  # m ahead of the ankle, so below 0: where the sole ends
    tip: float  # m ahead of the ankle
    width: float  # m, of the sole


@dataclass(frozen=True)
class Skeleton:
    """A biped that stands, at rest, on flat soles that point ahead. The first bone is the pelvis."""

    names: tuple[str, ...]
    parents: tuple[int, ...]  # each below its child's index; -1 for the pelvis
    joints: np.ndarray  # (B, 3) m: where each bone starts
    ends: np.ndarray  # (B, 3) m
    axes: np.ndarray  # (B, 3, 3): each bone's own X, Y and Z as columns
    legs: tuple[Leg, Leg]  # left, right
    head: int
    height: float  # m
    arms: tuple[tuple[int, int], ...] = ()  # left, right: the upper arm and the forearm, which hang at rest


@dataclass(frozen=True)
class Clip:
    """A stand, or straight travel toward +X for a stride or more, in place or with root motion."""

    name: str
    rate: float  # frames a second
    rotations: np.ndarray  # (F, B, 4) w, x, y, z
    shifts: np.ndarray  # (F, 3) m: the pelvis from its place at rest


def forward_kinematics(skeleton: Skeleton, rotations: np.ndarray, shifts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The joints (F, B, 3) and each bone's whole turn from rest (F, B, 4), in character space."""
    joints, turns = np.empty((*rotations.shape[:2], 3)), rotations.astype(float)
    joints[:, PELVIS] = skeleton.joints[PELVIS] + shifts
    for bone, parent in enumerate(skeleton.parents):
        if bone != PELVIS:
            offset = skeleton.joints[bone] - skeleton.joints[parent]
            joints[:, bone] = joints[:, parent] + rotate(turns[:, parent], offset)
            turns[:, bone] = multiply(turns[:, parent], rotations[:, bone])
    return joints, turns
