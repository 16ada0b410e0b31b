"""Key poses of an arm, and the arm that passes through them.

Places and directions are (ahead, outward, up) in the neutral stand, so a pose serves either side. Each pose is solved
by IK, and poses are mixed joint by joint, so a hand stays on what it holds and travels in arcs.
"""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from ..rigs.arms import close_hand, reach
from ..rigs.curves import ramp
from ..rigs.kinematics import forward_kinematics
from ..rigs.quaternions import AHEAD, IDENTITY, UP, about, from_matrices, inverse, mixed, multiply, normalized, rotate
from ..rigs.skeleton import ARM_SPREAD
from .human import SIDES, human_skeleton

Triple: TypeAlias = tuple[float, float, float]

GROUND, PLUMB = "ground", "plumb"  # anchors besides bones: character space; the shoulder, but staying upright
RELAXED = 0.3  # how far a hand closes by itself
SHRUG, HUNCH = np.radians(36), np.radians(15)  # of a collarbone, when its arm is overhead, and far ahead
PLUMB_FOLLOW = 0.25  # share of the chest's turn that a hanging arm takes


class Hand(NamedTuple):
    place: Triple  # m, of `point` if `fingers` is given, and else of the wrist
    palm: Triple = (0, -1, 0)  # the way that it faces, as nearly as the fingers allow
    fingers: Triple | None = None  # the way that they point when flat; with none, the wrist is straight
    elbow: Triple = (-0.5, 0.45, -0.7)  # the way that it points
    curl: float = RELAXED  # 1 is a fist
    anchor: str = "chest"  # the bone that all of these go with, GROUND or PLUMB
    point: Triple = (0, 0, 0)  # m from the grip, along `hand_axes`


HANG = Hand((0.045, 0.245, 0.83), (-0.35, -1, 0), elbow=(-1, 0.3, 0), anchor=PLUMB)


def hand_axes(side: int) -> np.ndarray:
    """Rows: toward the thumb, out of the palm and along the fingers, in the neutral stand."""
    sine, cosine = np.sin(ARM_SPREAD), np.cos(ARM_SPREAD)
    return np.array([AHEAD, (0, -cosine, -sine), (0, sine, -cosine)]) * (1, SIDES[side][1], 1)


def aimed_hands(side: int, palms: np.ndarray, fingers: np.ndarray) -> np.ndarray:
    """The whole turns (..., 4) of a hand whose fingers point along `fingers`, and whose palm faces near `palms`."""
    sign, fingers = SIDES[side][1], normalized(fingers)
    thumbs = normalized(sign * np.cross(palms, fingers))
    return from_matrices(np.stack([thumbs, sign * np.cross(fingers, thumbs), fingers], axis=-1) @ hand_axes(side))


def pose_arm(side: int, poses: Sequence[Hand], shares: np.ndarray, rotations: np.ndarray, shifts: np.ndarray) -> None:
    """Write an arm into rotations (T, B, 4). `shares` (4, T, P) mix the poses, from the collarbone to the hand."""
    skeleton = human_skeleton()
    bones = list(skeleton.arms[side][:4])
    frames, which = np.nonzero(shares.any(axis=0))
    solved = np.zeros((*shares.shape, 4))
    solved[:, frames, which] = _solved(side, poses, which, rotations[frames], shifts[frames])[:, bones].swapaxes(0, 1)
    solved *= np.where(solved[..., :1] < 0, -1, 1)
    rotations[:, bones] = normalized(np.einsum("btp,btpq->tbq", shares, solved))
    close_hand(skeleton, side, rotations, shares[-1] @ [pose.curl for pose in poses])


def _solved(
    side: int, poses: Sequence[Hand], which: np.ndarray, rotations: np.ndarray, shifts: np.ndarray
) -> np.ndarray:
    """Each row's rotations, with the arm in the pose that `which` gives it."""
    skeleton, sign = human_skeleton(), SIDES[side][1]
    arm, axes = skeleton.arms[side], hand_axes(side)
    joints, turns = forward_kinematics(skeleton, rotations, shifts)
    origins, frames = (np.array(part)[which, np.arange(len(which))] for part in _anchors(side, poses, joints, turns))
    vectors = np.array([(pose.place, pose.palm, pose.fingers or (0, 0, 0), pose.elbow) for pose in poses])
    places, palms, fingers, elbows = rotate(frames[:, None], vectors[which] * (1, sign, 1)).swapaxes(0, 1)
    places += origins
    ahead, _, up = rotate(inverse(turns[:, skeleton.spine[-1]]), places - joints[:, arm.upper]).T
    hunch = HUNCH * (ramp(ahead, 0.05, 0.6) - ramp(-ahead, 0, 0.3))
    rotations[:, arm.shoulder] = multiply(about(UP, -sign * hunch), about(AHEAD, sign * SHRUG * ramp(up, -0.2, 0.62)))

    reach(skeleton, side, rotations, shifts, places, None, elbows)
    forearms = np.diff(forward_kinematics(skeleton, rotations, shifts)[0][:, [arm.fore, arm.hand]], axis=1)[:, 0]
    is_aimed = fingers.any(axis=1, keepdims=True)
    hands = aimed_hands(side, palms, np.where(is_aimed, fingers, forearms))
    points = np.array([pose.point for pose in poses])[which] @ axes + arm.grip - skeleton.joints[arm.hand]
    reach(skeleton, side, rotations, shifts, places - is_aimed * rotate(hands, points), hands, elbows)
    return rotations


def _anchors(side: int, poses: Sequence[Hand], joints: np.ndarray, turns: np.ndarray) -> zip:
    """For each pose, the shift (T, 3) and then the turn (T, 4) that carry the neutral stand along with its anchor."""
    skeleton, found = human_skeleton(), {}
    for anchor in {pose.anchor for pose in poses} - {GROUND}:
        name = "upper_arm" if anchor == PLUMB else anchor
        bone = skeleton.names.index(name if name in skeleton.names else name + SIDES[side][0])
        turn = mixed(IDENTITY, turns[:, bone], PLUMB_FOLLOW) if anchor == PLUMB else turns[:, bone]
        found[anchor] = joints[:, bone] - rotate(turn, skeleton.joints[bone]), turn
    found[GROUND] = np.zeros((len(joints), 3)), np.tile(IDENTITY, (len(joints), 1))
    return zip(*(found[pose.anchor] for pose in poses), strict=True)
