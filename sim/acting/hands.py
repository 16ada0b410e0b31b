"""Hands put in place by arm IK, blended with whatever the arms do below."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..motion.walks import Body
from ..rigs.arms import close_hand, reach
from ..rigs.curves import ramp
from ..rigs.kinematics import forward_kinematics
from ..rigs.lineage import branch
from ..rigs.quaternions import ACROSS, AHEAD, UP, about, between, cross, inverse, multiply, normalized, rotate
from ..rigs.skeleton import ARM_SPREAD, NO_BONE, Skeleton
from .anatomy import SIGNS, anatomy_of, blend

FLARE = 0.35  # how far out an elbow points, for each 1 down, when the hand is straight ahead
SHRUG, SHOULDER_FORWARD = 0.6, 0.2  # radians that a shoulder follows a hand that is far up, and far ahead
ARC = np.array([-0.45, 0, 0.15])  # arm's lengths from its grip that a hand heads for at first
DRAWN_BACK, COUNTER = 0.45, (-0.8, -0.4)  # radians; arm's lengths over the shoulder between which a grip calls for that
STRAIGHT_ELBOW = 0.06  # m by which the elbow of a straight arm is taken to stand out behind
FARTHEST_MOVE = 0.6  # of a wrist that is only corrected, as a share of its distance from the shoulder
OPPOSED, SPLAYED = 0.9, 0.3  # radians that a thumb turns across the palm, and then out of it
FOREARM = 0.85  # share of the forearm's slope above the line from the shoulder that a hand takes


class Grasp(NamedTuple):
    """One hand at T times, in character space."""

    side: int
    grips: np.ndarray  # (T, 3) m
    turns: np.ndarray  # (T, 4): the hand's whole turn
    closure: ArrayLike  # (T,) from 0 for a flat hand to 1 for a fist
    weights: np.ndarray  # (T,) from 0 for the arm as it is below
    flare: np.ndarray | float = FLARE  # (T,)


def hand_turns(side: int, yaws: ArrayLike, pitches: ArrayLike, pronation: ArrayLike = 0) -> np.ndarray:
    """(T, 4). With all at 0 the fingers point ahead and the thumb is up; pronation turns the palm down."""
    rolled = multiply(about(UP, -SIGNS[side] * np.asarray(pronation)), about(AHEAD, -SIGNS[side] * ARM_SPREAD))
    return multiply(multiply(about(UP, yaws), about(ACROSS, -np.pi / 2 - np.asarray(pitches))), rolled)


def easy_pitches(skeleton: Skeleton, spans: np.ndarray) -> np.ndarray:
    """The pitch of a hand that leaves the wrist nearly straight, with its grip `spans` (T, 3) from the shoulder."""
    stretch = np.linalg.norm(spans, axis=1) / anatomy_of(skeleton).reach
    slopes = np.arctan2(spans[:, 2], np.hypot(spans[:, 0], spans[:, 1]))
    return slopes + FOREARM * np.arccos(0.97 * np.tanh(stretch**4) ** 0.25)


def approach(keys: tuple[float, ...], times: np.ndarray, spans: np.ndarray, length: float) -> tuple[np.ndarray, ...]:
    """The weights of a hand that goes out and back, and how far it is from a grip `spans` from the shoulder.

    It rises close to the body and then comes in level, so that it passes over the edge of a table or a shelf.
    """
    out, there, leaves, back = keys
    going, coming = there - out, back - leaves
    weights = ramp(times, out, there - 0.2 * going) * (1 - ramp(times, leaves + 0.2 * coming, back))
    away = 1 - ramp(times, there - 0.6 * going, there) * (1 - ramp(times, leaves, leaves + 0.6 * coming))
    level = np.clip(np.hypot(spans[:, 0], spans[:, 1]) / length, 0, 1)
    return weights, (away * level * length)[:, None] * ARC


def place_hand(skeleton: Skeleton, body: Body, shoulders: np.ndarray, grasp: Grasp) -> None:
    """`shoulders` (T, 3) are where the arm starts."""
    side, arm, anatomy = grasp.side, skeleton.arms[grasp.side], anatomy_of(skeleton)
    wrists = grasp.grips - rotate(grasp.turns, arm.grip - skeleton.joints[arm.hand])
    posed, spans = body.rotations.astype(float), (wrists - shoulders) / anatomy.reach
    if arm.shoulder != NO_BONE:
        ahead, up = (np.clip(spans[:, axis], 0, 1) ** 2 * SIGNS[side] for axis in (0, 2))
        posed[:, arm.shoulder] = multiply(about(AHEAD, SHRUG * up), about(UP, -SHOULDER_FORWARD * ahead))
    elbows = rotate(between(AHEAD, normalized(spans) + 0.3 * AHEAD), np.outer(grasp.flare, SIGNS[side] * ACROSS) - UP)
    reach(skeleton, side, posed, body.shifts, wrists, grasp.turns, elbows)
    close_hand(skeleton, side, posed, grasp.closure)
    blend(skeleton, body.rotations, posed, anatomy.arms[side], grasp.weights)


def draw_elbow_back(skeleton: Skeleton, body: Body, side: int, spans: np.ndarray, weights: np.ndarray) -> None:
    """Halfway to a grip `spans` from the shoulder, or the forearm would sweep through the counter under it."""
    upper, is_high = skeleton.arms[side].upper, ramp(spans[:, 2] / anatomy_of(skeleton).reach, *COUNTER)
    axis = normalized(ACROSS + SIGNS[side] * AHEAD / 2)  # and out, round the belly
    body.rotations[:, upper] = multiply(
        about(axis, DRAWN_BACK * is_high * 4 * weights * (1 - weights)), body.rotations[:, upper]
    )


def point_finger(skeleton: Skeleton, side: int, body: Body, weights: np.ndarray) -> None:
    bones = [bone for finger in skeleton.arms[side].fingers[:1] for bone in finger]
    blend(skeleton, body.rotations, np.broadcast_to(about(UP, 0), body.rotations.shape), bones, weights)


def oppose_thumb(skeleton: Skeleton, side: int, body: Body, weights: np.ndarray) -> None:
    """Bring it across the palm, to the far side of what the fingers are round."""
    bones, across = list(skeleton.arms[side].thumb[:1]), about(UP, -SIGNS[side] * OPPOSED * weights)
    body.rotations[:, bones] = multiply(body.rotations[:, bones], across[:, None])
    body.rotations[:, bones] = multiply(
        about(AHEAD, -SIGNS[side] * SPLAYED * weights)[:, None], body.rotations[:, bones]
    )


def keep_hand(
    skeleton: Skeleton, side: int, body: Body, before: tuple[np.ndarray, np.ndarray], bone: int, weights: np.ndarray
) -> None:
    """Put a hand back where it was on a bone that it touches. `before` is the forward kinematics in which it did."""
    if not weights.any():
        return
    arm, (joints, turns) = skeleton.arms[side], before
    now_joints, now_turns = forward_kinematics(skeleton, body.rotations, body.shifts)
    change = multiply(now_turns[:, bone], inverse(turns[:, bone]))
    wrists = now_joints[:, bone] + rotate(change, joints[:, arm.hand] - joints[:, bone])
    move_hand(skeleton, side, body, wrists, multiply(change, turns[:, arm.hand]), weights)


def move_hand(
    skeleton: Skeleton, side: int, body: Body, wrists: np.ndarray, hands: np.ndarray, weights: np.ndarray
) -> None:
    """A short way, so the elbow keeps pointing as it does."""
    arm, posed = skeleton.arms[side], body.rotations.astype(float)
    joints, turns = forward_kinematics(skeleton, posed, body.shifts)
    spans, moves = joints[:, arm.hand] - joints[:, arm.upper], wrists - joints[:, arm.hand]
    most = FARTHEST_MOVE * np.linalg.norm(spans, axis=1, keepdims=True)
    moves *= most / np.maximum(np.linalg.norm(moves, axis=1, keepdims=True), most)
    hinges = rotate(turns[:, arm.upper], ACROSS)
    points = joints[:, arm.fore] - joints[:, arm.upper] + STRAIGHT_ELBOW * cross(hinges, normalized(spans))
    wrists, elbows = joints[:, arm.hand] + moves, rotate(between(spans, spans + moves), points)
    reach(skeleton, side, posed, body.shifts, wrists, hands, elbows)
    blend(skeleton, body.rotations, posed, [bone for bone in branch(skeleton, arm.upper) if bone <= arm.hand], weights)
