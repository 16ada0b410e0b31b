"""Shoes, as level rings from the ankle down to a flat sole."""

import numpy as np

from ...rigs.curves import sampled
from ..figures import Figure
from ..human import HEEL, SOLE_WIDTH, TIP, joint_of
from ..loft import Loft
from .patches import ABOVE, Ground, add_patch
from .shapes import Y, curve, points_of
from .weights import on_leg

# From the tip to the heel: the share of the length, and of the sole's half width on the outside and on the inside.
OUTLINE = (
    (1, 0.15, 0.36), (0.95, 0.56, 0.74), (0.84, 0.9, 0.97), (0.68, 1, 0.98), (0.45, 0.88, 0.76), (0.2, 0.8, 0.76),
    (0.05, 0.62, 0.62), (0, 0.22, 0.22),
)  # fmt: skip
# The height of a ring; the x of its tip and of its heel; and a factor on its width.
UPPER = (
    (0.16, 0.046, -0.049, 0.98), (0.115, 0.045, -0.045, 0.88), (0.09, 0.052, -0.045, 0.8), (0.07, 0.085, -0.052, 0.8),
    (0.054, 0.128, -0.058, 0.83), (0.044, 0.176, -0.06, 0.87), (0.033, 0.196, -0.06, 0.94), (0.008, 0.2, -0.058, 0.96),
)  # fmt: skip
# The rings in which a foot that shows above a low shoe runs into the leg.
ANKLE = ((0.125, 0.026, -0.027, 0.56), (0.09, 0.04, -0.037, 0.7))
TREAD = np.array([0, 1, 2, 2.5, 3, 3.33, 3.67, 4, 4.5, 5, 6, 7])  # places along OUTLINE: the rows of the underside
LOW_SHOE = 0.08  # m
LACES = (0.066, 0.083, 0.1, 0.117)  # m ahead of the ankle


def add_shoes(loft: Loft, figure: Figure) -> None:
    shoes = figure.shoes
    rows = [row for row in UPPER if shoes.sole + 0.004 < row[0] < max(shoes.top, LOW_SHOE) - 0.005]
    first = ANKLE if shoes.top < LOW_SHOE else [(shoes.top, *curve(UPPER, shoes.top))]
    levels, *sizes = np.array([*first, *rows, (shoes.sole, *curve(UPPER, shoes.sole))]).T
    upper = _rings(levels, *sizes)
    toes = np.clip(upper[..., 0] / 0.13, 0, 1)
    upper[..., 2] = shoes.sole + (upper[..., 2] - shoes.sole) * (1 + (shoes.toe - 1) * toes)
    parts = ["shoes" if level <= shoes.top else "skin" for level in levels[:-1]]
    welt = (shoes.sole + 0.002, TIP - 0.006, HEEL + 0.005, 0.92)
    sole = _rings(*np.array([welt, (shoes.sole - 0.002, TIP, HEEL, 1), (0, TIP, HEEL, 1)]).T)
    tread = "white" if shoes.sporty else "dark"
    for _ in loft.sides():
        grid = loft.sheet(upper, on_leg, parts)
        loft.cap(grid[0], parts[0])
        loft.sheet(sole, on_leg, tread)
        edges = (sole[-1, : len(OUTLINE)], sole[-1, : len(OUTLINE) - 1 : -1])
        loft.join([loft.add(sampled(edge, TREAD), on_leg) for edge in edges], tread, wrap=False)
        if shoes.sporty:
            ground, middle = Ground(loft, [grid], ABOVE, loft.sign < 0), joint_of("foot")[Y]
            for x in LACES:
                add_patch(
                    loft, ground, [(x + end, middle - 0.015, middle + 0.015) for end in (0.003, -0.003)], "white", 0.002
                )


def _rings(levels: np.ndarray, tips: np.ndarray, heels: np.ndarray, widths: np.ndarray) -> np.ndarray:
    shares, outside, inside = np.array(OUTLINE).T
    along, across = np.concatenate([shares, shares[::-1]]), np.concatenate([outside, -inside[::-1]])
    x = heels[:, None] + along * (tips - heels)[:, None]
    return points_of(x, joint_of("foot")[Y] + across * widths[:, None] * SOLE_WIDTH / 2, levels[:, None])
