"""The shape of an escalator or a moving walkway, which its model and its riders share. Its treads show between two
combs, the edges of its landing plates."""

import math
from dataclasses import dataclass

import numpy as np

TREAD = 0.4  # m in plan
FLAT = 1.2  # m from a comb to where the incline would begin, were there no bend
BEND = 1.0  # m in plan over which the treads go from level to inclined
GRADE = math.tan(math.radians(30))
APPROACH = 0.9  # m from a comb to the link's end on the plate


@dataclass(frozen=True)
class Belt:
    entry: np.ndarray  # (3,) m, in world space: the middle of the comb at which people get on, level with the treads
    exit: np.ndarray
    width: float  # m
    speed: float  # m/s in plan
    phase: float  # m from the entry to the middle of some tread, on the shot's first frame
    is_walked: bool

    @property
    def climbs(self) -> bool:
        return bool(abs(self.exit[2] - self.entry[2]) > TREAD)


def run_of(rise: float) -> float:
    """The distance in plan between an escalator's combs."""
    return rise / GRADE + 2 * FLAT


def risen(way: float, run: float) -> float:
    """The share of its rise that a tread has made, some way in plan from the entry."""
    past, incline = way - FLAT + BEND / 2, run - 2 * FLAT
    lower, upper = min(max(past, 0.0), BEND), min(max(past - incline, 0.0), BEND)
    return ((lower * lower - upper * upper) / (2 * BEND) + min(max(past - BEND, 0.0), incline)) / incline
