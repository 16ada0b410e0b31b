"""How points on the reference human follow its bones. Clothes share these with what is under them."""

import numpy as np
from numpy.typing import ArrayLike

from ...rigs.curves import ramp
from ..loft import Weigh

Weights = dict[str, ArrayLike]


def rigid(bone: str) -> Weigh:
    return lambda _: {bone: 1}


def chain(places: np.ndarray, first: str, *joints: tuple[ArrayLike, ArrayLike, str]) -> Weights:
    """Weights that pass from bone to bone. Each joint is where it starts, where it ends, and the next bone."""
    weights: Weights = {first: 1.0}
    for start, end, bone in joints:
        weights = mixed(weights, {bone: 1}, ramp(places, start, end))
    return weights


def mixed(first: Weights, second: Weights, shares: np.ndarray) -> Weights:
    return {name: (1 - shares) * first.get(name, 0) + shares * second.get(name, 0) for name in first | second}


def on_trunk(points: np.ndarray) -> Weights:
    """From the neck to the hem of a skirt, which each leg carries on its own side."""
    x, y, z = points.T
    slant = z + 0.35 * x * (z > 1.4) * (x < 0) - 0.3 * x * (z > 1.5) * (x > 0)
    back = chain(
        slant, "hips", (0.96, 1.1, "spine"), (1.08, 1.2, "ribs"), (1.18, 1.32, "chest"), (1.46, 1.52, "neck"),
        (1.51, 1.59, "head"),
    )  # fmt: skip
    back = mixed(back, {"shoulder": 1}, 0.85 * ramp(abs(y), 0.04, 0.16) * ramp(z, 1.22, 1.42))
    back = mixed(back, {"upper_arm": 1}, 0.3 * ramp(abs(y), 0.11, 0.18) * ramp(z, 1.22, 1.36))
    left, right = ({name + side: weight for name, weight in _down_leg(points).items()} for side in (".L", ".R"))
    return mixed(back, mixed(right, left, ramp(y, -0.042, 0.042)), _below_hip(points))


def on_leg(points: np.ndarray) -> Weights:
    return mixed({"hips": 1}, _down_leg(points), _below_hip(points))


def on_arm(points: np.ndarray) -> Weights:
    x, y, z = points.T
    elbow = 0.045 + 0.015 * ramp(x, -0.04, 0.02)
    arm = chain(z, "upper_arm", (1.115 + elbow, 1.115 - elbow, "forearm"), (0.895, 0.84, "hand"))
    return mixed({"shoulder": 1}, arm, ramp(abs(y) - 0.172 + 0.55 * (1.405 - z), -0.065, 0.06))


def on_hair(points: np.ndarray) -> Weights:
    """What hangs below the jaw stays with the back."""
    return chain(points[:, 2], "head", (1.58, 1.4, "chest"))


def _below_hip(points: np.ndarray) -> np.ndarray:
    """A hip folds sharply in front, and stretches over the seat."""
    x, _, z = points.T
    front = ramp(x, -0.08, 0.08)
    return ramp(z, 0.97 + 0.01 * front, 0.74 + 0.09 * front)


def _down_leg(points: np.ndarray) -> Weights:
    x, _, z = points.T
    knee = 0.06 + 0.015 * ramp(x, 0.04, -0.04)
    leg = chain(z, "thigh", (0.495 + knee, 0.495 - knee, "shin"), (0.135, 0.055, "foot"))
    return mixed(leg, {"toe": 1}, ramp(x, 0.112, 0.158) * (z < 0.1))
