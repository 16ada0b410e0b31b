"""The tail and the nose, which reach past the feet, kept out of the ground that rises behind them or ahead."""

import numpy as np

from ..jit import Rows
from ..motion.ground import Ground, heights_under
from ..rigs.curves import blurred, held, ramp
from ..rigs.kinematics import forward_kinematics
from ..rigs.quaternions import rotate
from ..rigs.skeleton import Skeleton

SPARSE, EASING = 4, 10  # moments: between those that are looked at; the radius over which a lift is held and smoothed
FLESH, EDGES = 0.06, 0.1  # m kept under the bones, and more over uneven ground
UNEVEN = (0.01, 0.08)  # m from the level of the feet, between which ground comes to count as uneven
REACH = 1.2  # m above or below a bone within which ground is looked for
SHORTEST_LEVER = 0.25  # m
SPARE, MOST_LIFT = 1.3, 1.1  # times the lift that is needed, since a raised tail lies over higher ground; radians


def lift_tips(
    skeleton: Skeleton, tail: list[int], moments: Rows, pose: tuple[np.ndarray, np.ndarray], ground: Ground
) -> np.ndarray:
    """(2, M) radians by which the tail and the neck must be raised. `pose` is that of every SPARSE moments."""
    bones, roots = [*tail, skeleton.head], [*tail[:1] * len(tail), (*skeleton.neck, skeleton.head)[0]]
    joints, turns = forward_kinematics(skeleton, *pose)
    spans = np.vstack([skeleton.ends[tail], skeleton.mouth]) - skeleton.joints[bones]
    tips = joints[:, bones] + rotate(turns[:, bones], spans)
    angles = _angles(_depths(moments[::SPARSE, None], tips, ground), tips - joints[:, roots])
    lifts = np.array([angles[:, :-1].max(axis=1, initial=0), angles[:, -1]]).repeat(SPARSE, axis=1)[:, : len(moments)]
    return np.array([blurred(held(lift, EASING), EASING) if lift.any() else lift for lift in lifts])


def _depths(moments: Rows, points: np.ndarray, ground: Ground) -> np.ndarray:
    """How far points of character space are short of their room."""
    places = moments["x"] + 1j * moments["y"] + np.exp(1j * moments["facing"]) * (points[..., 0] + 1j * points[..., 1])
    under = heights_under(ground, places, points[..., 2] + moments["support"], REACH) - moments["support"]
    return np.fmax(under + FLESH + EDGES * ramp(np.abs(under), *UNEVEN) - points[..., 2], 0)


def _angles(depths: np.ndarray, arms: np.ndarray) -> np.ndarray:
    """That raise the ends of some arms by so much."""
    levers = np.maximum(np.hypot(arms[..., 0], arms[..., 2]), SHORTEST_LEVER)
    angles = np.arcsin(np.minimum((arms[..., 2] + depths) / levers, 1)) - np.arcsin(arms[..., 2] / levers)
    return np.minimum(SPARE * angles, MOST_LIFT)
