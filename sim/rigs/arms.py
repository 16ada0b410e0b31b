"""Two-bone arm IK, and the closing of a hand."""

import numpy as np
from numpy.typing import ArrayLike

from .kinematics import forward_kinematics
from .quaternions import ACROSS, AHEAD, IDENTITY, about, cross, from_matrices, inverse, multiply, normalized
from .skeleton import Skeleton

ELBOW = np.array([-0.6, 0.5, -0.6])  # where a left elbow points by itself: back, out and down
SUPPLE = 24  # the lower this power, the sooner an arm stops stretching
FOREARM_TWIST = 0.5  # share of a hand's twist that its forearm takes, so that the wrist is not wrung
FIST, THUMB_FIST = np.radians(165), np.radians(50)  # the whole bend of a finger, and of a thumb


def reach(
    skeleton: Skeleton,
    side: int,
    rotations: np.ndarray,
    shifts: np.ndarray,
    wrists: np.ndarray,
    hands: np.ndarray | None = None,
    elbows: np.ndarray | None = None,
) -> None:
    """Write into rotations (T, B, 4) an arm whose wrist is at `wrists` (T, 3), or as near as it gets.

    `hands` (T, 4) is the hand's whole turn; with none, the wrist is straight. `elbows` (T, 3) is the way that the elbow
    points. All are in character space.
    """
    arm = skeleton.arms[side]
    joints, turns = forward_kinematics(skeleton, rotations, shifts)
    upper, fore = np.diff(skeleton.joints[[arm.upper, arm.fore, arm.hand]], axis=0)
    long, short = np.linalg.norm(upper), np.linalg.norm(fore)
    spans = wrists - joints[:, arm.upper]
    distances = np.maximum(np.linalg.norm(spans, axis=1, keepdims=True), abs(long - short) + 1e-6)
    distances /= (1 + (distances / (long + short)) ** SUPPLE) ** (1 / SUPPLE)
    ways = normalized(spans)
    hinges = normalized(cross(ways, ELBOW * (1, 1 - 2 * side, 1) if elbows is None else np.asarray(elbows)))
    along = (long * long - short * short + distances * distances) / (2 * distances)
    to_elbows = along * ways + np.sqrt(np.maximum(long * long - along * along, 0)) * cross(hinges, ways)
    upper_turns, fore_turns = _laid(upper, to_elbows, hinges), _laid(fore, distances * ways - to_elbows, hinges)
    if hands is not None:
        wrist = multiply(inverse(fore_turns), hands)
        twists = 2 * np.arctan(wrist[:, 1:] @ (fore / short) / wrist[:, 0])
        fore_turns = multiply(fore_turns, about(fore / short, FOREARM_TWIST * twists))
    bone = arm.hand
    while (bone := skeleton.parents[bone]) != arm.upper:
        rotations[:, bone] = IDENTITY
    rotations[:, arm.upper] = multiply(inverse(turns[:, skeleton.parents[arm.upper]]), upper_turns)
    rotations[:, arm.fore] = multiply(inverse(upper_turns), fore_turns)
    rotations[:, arm.hand] = IDENTITY if hands is None else multiply(inverse(fore_turns), hands)


def close_hand(skeleton: Skeleton, side: int, rotations: np.ndarray, shares: ArrayLike) -> None:
    """Write into rotations (T, B, 4) a hand that is flat at 0 and a fist at 1."""
    arm, inward = skeleton.arms[side], (2 * side - 1) * np.asarray(shares)
    for chain, bend in ((arm.thumb, THUMB_FIST), *((finger, FIST) for finger in arm.fingers)):
        for bone in chain:
            rotations[:, bone] = about(AHEAD, inward * bend / len(chain))


def _laid(bone: np.ndarray, ways: np.ndarray, hinges: np.ndarray) -> np.ndarray:
    """The whole turns that lay a hanging bone along `ways`, with its hinge along `hinges`."""

    def frame(along: np.ndarray, hinge: np.ndarray) -> np.ndarray:
        along = normalized(along)
        front = normalized(cross(along, hinge))
        return np.stack([along, cross(front, along), front], axis=-1)

    return from_matrices(frame(ways, hinges) @ frame(bone, ACROSS).T)
