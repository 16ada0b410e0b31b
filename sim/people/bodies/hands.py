"""A hand with a thumb and four fingers. It is drawn from its wrist: ahead, out through its back, and down."""

import numpy as np
from numpy.typing import ArrayLike

from ..human import joint_of
from ..loft import Loft
from .shapes import X, oval, points_of, ramp, tube, unit
from .weights import Weights, chain, mixed, on_arm, rigid

# Down from the wrist, half the width and half the thickness.
PALM = (
    (-0.002, 0.027, 0.019), (0.025, 0.036, 0.02), (0.058, 0.041, 0.017), (0.084, 0.041, 0.014), (0.096, 0.037, 0.008),
)  # fmt: skip
# From the index on: ahead at the knuckle and at the tip, down at the tip, and radius.
FINGERS = ((0.029, 0.033, 0.168, 0.0098), (0.0095, 0.011, 0.177, 0.01), (-0.01, -0.011, 0.17, 0.0095),
           (-0.029, -0.032, 0.153, 0.0086))  # fmt: skip
KNUCKLE, MIDDLE = 0.088, 0.129  # m down: the joints of the two bones that bend all fingers
# Ahead, out, down and radius.
THUMB = (
    (0.008, -0.002, 0.008, 0.014), (0.022, -0.008, 0.034, 0.018), (0.038, -0.013, 0.06, 0.0135),
    (0.045, -0.016, 0.083, 0.0115), (0.045, -0.018, 0.104, 0.0105), (0.044, -0.019, 0.113, 0.006),
)  # fmt: skip
FINGER_SIDES = 5


def add_hand(loft: Loft, forearm: np.ndarray, angles: np.ndarray) -> None:
    """It goes on from the last ring of a forearm, whose vertices are at `angles`."""
    down, width, thickness = np.array(PALM).T[..., None]
    ahead, out = oval(angles, width, width, thickness, 2 + 1.2 * ramp(down, 0, 0.07))
    palm = loft.add(_placed(points_of(ahead, out, down)), _on_hand)
    loft.join([forearm, *palm], "skin")
    loft.cap(palm[-1, ::-1], "skin")
    for root, tip, length, radius in FINGERS:
        downs = np.array([KNUCKLE - 0.014, KNUCKLE + 0.008, MIDDLE - 0.01, MIDDLE + 0.008, length - 0.007, length])
        path = points_of(np.interp(downs, (KNUCKLE, length), (root, tip)), -0.004 * ramp(downs, MIDDLE, 0.19), downs)
        radii = radius * np.array([1.1, 1.1, 1.04, 1, 0.86, 0.45])[:, None]
        loft.solid(tube(_placed(path), radii, FINGER_SIDES), _on_hand, "skin")
    thumb = np.array(THUMB)
    loft.solid(tube(_placed(thumb[:, :3]), thumb[:, 3:], FINGER_SIDES + 1), _on_thumb, "skin")


def _axes() -> np.ndarray:
    down = unit(joint_of("fingers") - joint_of("hand"))
    return np.array([(1, 0, 0), np.cross((1, 0, 0), down), down])


def _placed(points: ArrayLike) -> np.ndarray:
    return joint_of("hand") + points @ _axes()


def _down(points: np.ndarray) -> np.ndarray:
    return (points_of(points[:, X], abs(points[:, 1]), points[:, 2]) - joint_of("hand")) @ _axes()[2]


def _on_hand(points: np.ndarray) -> Weights:
    down = _down(points)
    joints = (KNUCKLE - 0.016, KNUCKLE + 0.016, "fingers"), (MIDDLE - 0.016, MIDDLE + 0.016, "fingertips")
    return mixed(on_arm(points), chain(down, "hand", *joints), ramp(down, 0.03, 0.05))


def _on_thumb(points: np.ndarray) -> Weights:
    return mixed(on_arm(points), rigid("thumb")(points), ramp(_down(points), 0.01, 0.06))
