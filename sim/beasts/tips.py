"""The tail and the nose, which reach past the feet, kept out of the ground that rises behind them or ahead."""

import numpy as np

from ..jit import Rows
from ..motion.ground import Ground
from ..rigs.kinematics import forward_kinematics
from ..rigs.paws import tail_of
from ..rigs.quaternions import rotate
from ..rigs.skeleton import Skeleton
from .quarters import heights_under

ROOM = 0.16  # m kept under the bones, for their flesh and for the edges of treads
REACH = 1.2  # m above or below a bone within which ground is looked for
SHORTEST_LEVER = 0.25  # m
MOST_LIFT = 1.1  # radians


def tip_lifts(skeleton: Skeleton, moments: Rows, pose: tuple[np.ndarray, np.ndarray], ground: Ground) -> np.ndarray:
    """(T, 2) radians by which the tail and the neck must be raised in poses."""
    tail, lifts = tail_of(skeleton), np.zeros((len(moments), 2))
    bones, roots = [*tail, skeleton.head], [*tail[:1] * len(tail), (*skeleton.neck, skeleton.head)[0]]
    joints, turns = forward_kinematics(skeleton, *pose)
    spans = np.vstack([skeleton.ends[tail], skeleton.mouth]) - skeleton.joints[bones]
    tips = joints[:, bones] + rotate(turns[:, bones], spans)
    way = np.exp(1j * moments["facing"])[:, None]
    places = (moments["x"] + 1j * moments["y"])[:, None] + way * (tips[..., 0] + 1j * tips[..., 1])
    heights = tips[..., 2] + moments["support"][:, None]
    depths = np.fmax(heights_under(ground, places, heights, REACH) + ROOM - heights, 0)
    arms = tips - joints[:, roots]
    ahead, up = np.abs(arms[..., 0]), arms[..., 2]
    lever = np.maximum(np.hypot(ahead, up), SHORTEST_LEVER)
    angles = np.arcsin(np.minimum((up + depths) / lever, 1)) - np.arcsin(up / lever)
    lifts[:, 0], lifts[:, 1] = angles[:, :-1].max(axis=1, initial=0), angles[:, -1]
    return np.minimum(lifts, MOST_LIFT)
