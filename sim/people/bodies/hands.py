"""A hand with a thumb and four fingers. It is drawn from its wrist: ahead, out through its back, and down."""

import functools

import numpy as np
from numpy.typing import ArrayLike

from ...rigs.curves import ramp
from ...rigs.quaternions import AHEAD
from ..human import joint_of
from ..loft import Loft
from .shapes import X, Y, Z, oval, points_of, tube, unit
from .weights import Weights, chain, mixed, on_arm

# Down from the wrist, half the width and half the thickness.
PALM = (
    (-0.002, 0.027, 0.019), (0.025, 0.036, 0.02), (0.058, 0.041, 0.017), (0.084, 0.041, 0.014), (0.1, 0.037, 0.007),
)  # fmt: skip
# From the index on: ahead at the knuckle and at the tip, down at the tip, and radius.
FINGERS = ((0.029, 0.033, 0.173, 0.0098), (0.0095, 0.011, 0.182, 0.01), (-0.01, -0.011, 0.175, 0.0095),
           (-0.029, -0.032, 0.159, 0.0086))  # fmt: skip
KNUCKLE, MIDDLE = 0.088, 0.129  # m down: the joints of the two bones that bend all fingers
# Ahead, out, down and radius.
THUMB = (
    (0.008, 0, 0.008, 0.013), (0.023, -0.005, 0.034, 0.019), (0.04, -0.007, 0.058, 0.0145),
    (0.048, -0.005, 0.079, 0.012), (0.05, 0, 0.097, 0.0112), (0.05, 0.002, 0.105, 0.006),
)  # fmt: skip
FINGER_SIDES, FINGER_TAPER = 5, (1.1, 1.25, 1.18, 1.12, 0.98, 0.5)
WRIST, DOWN = joint_of("hand"), unit(joint_of("fingers") - joint_of("hand"))
AXES = np.array([AHEAD, np.cross(AHEAD, DOWN), DOWN])


def add_hand(loft: Loft, forearm: np.ndarray, angles: np.ndarray) -> None:
    """It goes on from the last ring of a forearm, whose vertices are at `angles`."""
    down, width, thickness = np.array(PALM).T[..., None]
    ahead, out = oval(angles, width, width, thickness, 2 + 1.2 * ramp(down, 0, 0.07))
    palm = loft.add(_placed(points_of(ahead, out, down)), _on_hand)
    loft.join([forearm, *palm], "skin")
    loft.cap(palm[-1, ::-1], "skin")
    fingers, thumb = _digits()
    for finger in loft.add(fingers, _on_hand):
        loft.shut(finger, "skin")
    loft.solid(thumb, _on_thumb, "skin")


@functools.cache
def _digits() -> tuple[np.ndarray, np.ndarray]:
    """The rings of each finger, and those of the thumb."""
    fingers, thumb = [], np.array(THUMB)
    for root, tip, length, radius in FINGERS:
        downs = np.array([KNUCKLE - 0.014, KNUCKLE + 0.008, MIDDLE - 0.01, MIDDLE + 0.008, length - 0.007, length])
        path = points_of(np.interp(downs, (KNUCKLE, length), (root, tip)), -0.004 * ramp(downs, MIDDLE, 0.19), downs)
        fingers.append(tube(_placed(path), radius * np.array(FINGER_TAPER)[:, None], FINGER_SIDES))
    return np.array(fingers), tube(_placed(thumb[:, :3]), thumb[:, 3:], FINGER_SIDES + 1)


def _placed(points: ArrayLike) -> np.ndarray:
    return WRIST + points @ AXES


def _down(points: np.ndarray) -> np.ndarray:
    return (points_of(points[:, X], abs(points[:, Y]), points[:, Z]) - WRIST) @ DOWN


def _on_hand(points: np.ndarray) -> Weights:
    down = _down(points)
    joints = (KNUCKLE - 0.016, KNUCKLE + 0.016, "fingers"), (MIDDLE - 0.016, MIDDLE + 0.016, "fingertips")
    return mixed(on_arm(points), chain(down, "hand", *joints), ramp(down, 0.03, 0.05))


def _on_thumb(points: np.ndarray) -> Weights:
    return mixed(on_arm(points), {"thumb": 1}, 0.85 * ramp(_down(points), 0.01, 0.06))
