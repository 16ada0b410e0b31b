"""The ground under one person, in the body's own lengths."""

from typing import NamedTuple

from ..floor.surface import Surface, ground_height, level_around
from ..jit import helper

REACH = 0.6  # m above or below where the ground is expected. It grows with a body, but a child meets the same risers


class Ground(NamedTuple):
    surface: Surface
    size: float  # metres of the world in one of the body's
    is_decked: bool  # a foot may stand where there is no ground, as in a lift or at the top of a ladder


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
