"""The ground under one person, in the body's own lengths."""

from typing import NamedTuple

import numpy as np

from ..floor.surface import Surface, ground_height, ground_heights, level_around
from ..jit import helper

REACH = 0.6  # m above or below where the ground is expected. It grows with a body, but a child meets the same risers
RISER = 0.18  # m of the world, in a usual stair


class Ground(NamedTuple):
    surface: Surface
    size: float  # metres of the world in one of the body's
    is_decked: bool  # a foot may stand where there is no ground, as in a lift or at the top of a ladder


@helper
def usual_riser(ground: Ground) -> float:
    return RISER / min(ground.size, 1.0)


@helper
def height_under(ground: Ground, x: float, y: float, near: float) -> float:
    """NaN where there is no ground."""
    size = ground.size
    return ground_height(ground.surface, x * size, y * size, near * size, REACH * max(size, 1.0)) / size


@helper
def level_under(ground: Ground, x: float, y: float, near: float, radius: float) -> float:
    """The height of ground that is plainly level all round, else NaN."""
    size = ground.size
    return level_around(ground.surface, x * size, y * size, near * size, radius * size, REACH * max(size, 1.0)) / size


def heights_under(ground: Ground, places: np.ndarray, near: np.ndarray, reach: float = REACH) -> np.ndarray:
    """At places given as x + y * 1j; NaN where there is no ground."""
    points = np.empty((*places.shape, 3))
    points[..., 0], points[..., 1], points[..., 2] = places.real, places.imag, near
    found = ground_heights(ground.surface, points.reshape(-1, 3) * ground.size, reach * max(ground.size, 1.0))
    return found.reshape(places.shape) / ground.size
