"""What all built-in clips share: turns in degrees, feet that roll, and hips that the legs can carry."""

import numpy as np
from numpy.typing import ArrayLike

from ..jit import Row, Rows
from ..rigs.kinematics import forward_kinematics
from ..rigs.legs import MOST_FLEX, measure_legs
from ..rigs.quaternions import ACROSS, AHEAD, UP, about, multiply
from .human import human_skeleton

LEGS = measure_legs(human_skeleton())


def angles(yaw: ArrayLike, lean: ArrayLike, tip: ArrayLike) -> np.ndarray:
    """Degrees to the left, forward, and left side up."""
    return multiply(
        multiply(about(UP, np.radians(yaw)), about(ACROSS, np.radians(lean))), about(AHEAD, np.radians(tip))
    )


def rolled(leg: Row, pitch: np.ndarray) -> np.ndarray:
    """The ankle, as ahead + up * 1j, of a foot that rolls on its heel, or on its ball and then its tip."""
    ankle, ball = 1j * leg["ankle_height"], leg["ball"] + 1j * leg["ball_height"]
    raised = leg["tip"] + (ball - leg["tip"]) * np.exp(1j * np.minimum(pitch + MOST_FLEX, 0))
    on_heel = leg["heel"] + (ankle - leg["heel"]) * np.exp(1j * pitch)
    return np.where(pitch > 0, on_heel, raised + (ankle - ball) * np.exp(1j * pitch))


def headroom(rotations: np.ndarray, shifts: np.ndarray, feet: Rows, knee: float) -> np.ndarray:
    """(T, 2) m that the hips can rise before each knee is bent by only `knee` degrees."""
    hips = forward_kinematics(human_skeleton(), rotations, shifts)[0][:, LEGS["thigh"]]
    reach = np.cos(np.radians(knee) / 2) * (LEGS["upper"] + LEGS["lower"])
    above = np.sqrt(np.maximum(reach**2 - (hips[..., 0] - feet["x"]) ** 2 - (hips[..., 1] - feet["y"]) ** 2, 0))
    return feet["z"] + above - hips[..., 2]
