"""The state of a pasture's cells, as attributes, maps and the viewport show it."""

import numpy as np

from ..grazing import NO_GRASS, REST, SITE, WATER, Grazing
from .palette import AMBER, BLUE, VIOLET

MARKS = {SITE: (AMBER, "Feeding site"), REST: (VIOLET, "Resting place"), WATER: (BLUE, "Water")}
KIND_COLORS = np.array(
    [
        (0.45, 0.75, 0.2),
        (0.1, 0.5, 0.35),
        (0.8, 0.8, 0.25),
        (0.3, 0.8, 0.7),
        (0.4, 0.45, 0.1),
        (0.7, 0.9, 0.6),
        (0.05, 0.3, 0.1),
        (0.75, 0.6, 0.45),
    ]
)


def shares_of(grazing: Grazing, seconds: float = 0) -> tuple[np.ndarray, np.ndarray]:
    """(C,) each, as shares of full growth: what stands so long after the first frame, and what has been eaten."""
    fulls = np.where(grazing.kinds == NO_GRASS, np.inf, grazing.fulls[grazing.kinds])
    standing = grazing.grass_at(seconds)
    return (standing / fulls).clip(0, 1), ((grazing.eaten + grazing.grass - standing) / fulls).clip(0, 1)
