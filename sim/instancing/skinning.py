"""Linear blend skinning, from the rig's rest pose in character space."""

from typing import NamedTuple

import numpy as np

from ..rigs.kinematics import forward_kinematics
from ..rigs.quaternions import to_matrices
from ..rigs.skeleton import Skeleton


class Bound(NamedTuple):
    """Vertices that are bound to a skeleton. One past its last bone stands for the armature itself."""

    points: np.ndarray  # (V, 3) m
    swells: np.ndarray  # (V, 3) m for each step of build
    bones: np.ndarray  # (V, K), the weightiest first
    weights: np.ndarray  # (V, K), which sum to 1

    def only(self, chosen: np.ndarray) -> "Bound":
        return Bound(*(array[chosen] for array in self))


def joined(parts: list[Bound]) -> Bound:
    most = max(part.bones.shape[1] for part in parts)
    wide = ((*part[:2], *(np.pad(table, ((0, 0), (0, most - table.shape[1]))) for table in part[2:])) for part in parts)
    return Bound(*map(np.concatenate, zip(*wide, strict=True)))


def rigid(places: np.ndarray, turns: np.ndarray) -> np.ndarray:
    """(..., 4, 4)"""
    matrices = np.zeros((*places.shape[:-1], 4, 4))
    matrices[..., :3, :3], matrices[..., :3, 3], matrices[..., 3, 3] = to_matrices(turns), places, 1
    return matrices


def rest_matrices(skeleton: Skeleton) -> np.ndarray:
    """(B, 4, 4): from the rest pose to each bone's joint, with the axes that it has in the neutral stand."""
    return np.linalg.inv(rigid(*forward_kinematics(skeleton, skeleton.rest[None], skeleton.rest_shift[None]))[0])


def skin_matrices(skeleton: Skeleton, rotations: np.ndarray, shifts: np.ndarray) -> np.ndarray:
    """(P, B + 1, 4, 4): from the rest pose to each of some poses."""
    moved = rigid(*forward_kinematics(skeleton, rotations, shifts)) @ rest_matrices(skeleton)
    return np.concatenate([moved, np.broadcast_to(np.eye(4), (len(moved), 1, 4, 4))], axis=1)


def skinned(bound: Bound, matrices: np.ndarray) -> np.ndarray:
    """(P, V, 3)"""
    spread = np.zeros((len(bound.points), matrices.shape[1]))
    np.add.at(spread, (np.arange(len(spread))[:, None], bound.bones), bound.weights)
    held = spread[..., None] * np.c_[bound.points, np.ones(len(spread))][:, None]
    return np.tensordot(held, matrices[:, :, :3], ((1, 2), (1, 3))).transpose(1, 0, 2)
