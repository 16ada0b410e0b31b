"""Whether a thing that a character holds would drag along the ground."""

import numpy as np

from ..characters import Character
from ..rigs.kinematics import forward_kinematics
from ..rigs.quaternions import inverse, rotate, to_matrices

CLEARANCE = 0.03  # m, the body's own


def drags(character: Character, bone: int, points: np.ndarray) -> bool:
    """In any of its stands and walks. The points go with a bone, and are in character space in the rig's rest pose."""
    skeleton = character.skeleton
    joints, turns = forward_kinematics(skeleton, skeleton.rest[None], skeleton.rest_shift[None])
    held = rotate(inverse(turns[0, bone]), points - joints[0, bone])
    for clip in map(character.fitted, (*character.offered("IDLE"), *character.offered("WALK"))):
        joints, turns = forward_kinematics(skeleton, clip.rotations, clip.shifts)
        if (joints[:, bone, 2] + held @ to_matrices(turns[:, bone])[:, 2].T).min() < CLEARANCE:
            return True
    return False
