"""From each bone's rotation to where it is."""

import numpy as np

from ..jit import kernel
from .algebra import get_turn, multiply, rotate, set_turn
from .skeleton import PELVIS, Skeleton


def forward_kinematics(skeleton: Skeleton, rotations: np.ndarray, shifts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The joints (F, B, 3) and each bone's whole turn (F, B, 4) in character space, for the first B bones."""
    joints, turns = np.empty((*rotations.shape[:2], 3)), rotations.astype(float, order="C")
    joints[:, PELVIS] = skeleton.joints[PELVIS] + shifts
    parents = np.array(skeleton.parents)
    _descend(parents, skeleton.joints - skeleton.joints[parents], joints, turns)
    return joints, turns


@kernel
def _descend(parents: np.ndarray, offsets: np.ndarray, joints: np.ndarray, turns: np.ndarray) -> None:
    for frame in range(len(turns)):
        for bone in range(PELVIS + 1, turns.shape[1]):
            above = get_turn(turns, frame, parents[bone])
            offset = rotate(above, (offsets[bone, 0], offsets[bone, 1], offsets[bone, 2]))
            for axis in range(3):
                joints[frame, bone, axis] = joints[frame, parents[bone], axis] + offset[axis]
            set_turn(turns, frame, bone, multiply(above, get_turn(turns, frame, bone)))
