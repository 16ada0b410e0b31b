"""The neck, and the clothes on the trunk. Nothing is modeled under a garment but a short overlap at its edge."""

from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from ...rigs.curves import ramp
from ..figures import Figure
from ..loft import Loft, border
from .physique import trunk_points
from .shapes import X, Z, around
from .weights import on_trunk

SIDES = 24
ANGLES = around(SIDES)
NECK = (1.59, 1.54, 1.505, 1.485, 1.466)  # m: the heights of rings, as are the next two
YOKE = (1.488, 1.476, 1.462, 1.444, 1.4, 1.35, 1.3)
BELOW = (1.255, 1.205, 1.15, 1.095, 1.04, 0.985, 0.935, 0.89, 0.845, 0.79, 0.71, 0.63, 0.56, 0.52, 0.48)
ARMHOLE = np.s_[3:7, 4:9]  # the rows and columns round the left one
CREW_DIP = 0.03  # m by which a neckline is lower in front
HIPS = 0.87  # m: the height of the ring from which trouser legs part
RIB, SEAM = 0.045, 0.006  # m: the depth of a ribbed hem, and of the turn of any hem
BELT_EASE = 0.003  # m: the ease of a lower garment at the waist
FLARE = 0.085  # m wider for each metre down a skirt; mostly at its sides, so that it lies on the lap


def add_top(loft: Loft, figure: Figure) -> np.ndarray:
    """Returns its grid, which has the two armholes in it."""
    top = figure.top
    loft.sheet(trunk_points(figure.build, ANGLES, dipped(figure, NECK, ANGLES), 0), on_trunk, "skin")
    last = [top.hem + RIB + 0.015, top.hem + RIB] if top.ribbed else [top.hem + 0.02]
    levels = np.array([*YOKE, *(z for z in BELOW if z > last[0] + 0.015), *last, top.hem + SEAM, top.hem])
    heights = dipped(figure, levels, ANGLES)
    for column in (ARMHOLE[1].start, ARMHOLE[1].stop - 1):  # rounds the armholes' corners
        heights[ARMHOLE[0].start, [column, -column]] -= 0.01
        heights[ARMHOLE[0].stop - 1, [column, -column]] += 0.014
    ease = top_ease(figure, levels)
    ease[-1] -= 0.003
    points = trunk_points(figure.build, ANGLES, heights, ease[:, None] + _folds(figure, heights), top.drape)
    neckline = trunk_points(figure.build, ANGLES, heights[0], -0.002)
    grid, holes = loft.add(points, on_trunk), np.zeros((len(levels) - 1, SIDES), bool)
    holes[ARMHOLE[0].start : ARMHOLE[0].stop - 1, ARMHOLE[1].start : ARMHOLE[1].stop - 1] = True
    loft.join([loft.add(neckline, on_trunk), grid[0]], "top")
    striped = [any(low < z <= high for z in top.stripes) for high, low in pairwise(levels)]
    loft.join(grid, ["trim" if stripe else "top" for stripe in striped], skip=holes | holes[:, ::-1])
    _turn_under(loft, figure, points[-1], "top")
    return grid


def armhole(loft: Loft, grid: np.ndarray) -> np.ndarray:
    """The vertices round the one on the loft's side, from the top of its front."""
    return border(grid[:, loft.sign * np.arange(SIDES)][ARMHOLE])


def top_ease(figure: Figure, heights: ArrayLike) -> np.ndarray:
    top, heights = figure.top, np.asarray(heights)
    ease = top.ease * np.interp(heights, (1.3, 1.45, 1.49), (1, 0.7, 0.5)) + 0.002
    if top.ribbed:
        return ease - (ease - 0.011) * np.less(heights, top.hem + RIB + 0.001) + 0.002 * np.less(heights, 1.1)
    return ease + 0.005 * ramp(heights, 1.08, 0.95) + 0.2 * FLARE * np.maximum(HIPS - heights, 0)


def dipped(figure: Figure, levels: ArrayLike, angles: np.ndarray) -> np.ndarray:
    """The heights (levels, angles) of rings that follow the neckline where they are near it."""
    heights = np.asarray(levels)[:, None]
    near = np.interp(heights, (1.26, 1.3, 1.46, 1.5, 1.57), (0, 0.1, 1, 1, 0))
    return heights - (CREW_DIP + figure.top.scoop) * near * np.maximum(np.cos(angles), 0) ** (
        1.6 if figure.top.scoop else 2
    )


def add_seat(loft: Loft, figure: Figure) -> np.ndarray:
    """Trousers from under the top down to where the legs part. Returns their grid."""
    start = max(figure.top.hem + 0.03, HIPS + 0.03)
    levels = np.array([start, *(z for z in BELOW if HIPS + 0.02 < z < start - 0.015), HIPS])[:, None]
    return loft.sheet(trunk_points(figure.build, ANGLES, levels, BELT_EASE), on_trunk, "bottom")


def add_skirt(loft: Loft, figure: Figure) -> None:
    skirt, start = figure.bottom, figure.top.hem + 0.03
    between = (z for z in BELOW if skirt.hem + 0.03 < z < start - 0.015)
    levels = np.array([start, *between, skirt.hem + SEAM, skirt.hem])[:, None]
    fall = skirt.drape * np.maximum(min(figure.top.hem, 0.98) - levels, 0)
    pleats = 0.018 * fall * np.cos(ANGLES * SIDES / 2)
    ease = (
        BELT_EASE
        + skirt.ease * ramp(levels, start - 0.03, start - 0.15)
        + FLARE * fall * (0.3 + 0.7 * np.sin(ANGLES) ** 2)
        + pleats
    )
    points = trunk_points(figure.build, ANGLES, levels, ease)
    loft.sheet(points, on_trunk, "bottom")
    _turn_under(loft, figure, points[-1], "bottom")


def _folds(figure: Figure, heights: np.ndarray) -> np.ndarray:
    """How far a top's folds stand out. They hang aslant from the chest to the hem, or to its ribbing."""
    top = figure.top
    waves = np.sin(7 * ANGLES + 1.8 * np.sin(2 * ANGLES + 9 * heights))
    loose = ramp(heights, 1.3, 1.08) * (heights > top.hem + RIB + 0.001 if top.ribbed else 1)
    return top.folds * loose * (0.4 + waves)


def _turn_under(loft: Loft, figure: Figure, hem: np.ndarray, part: str) -> None:
    """Shuts the gap under a hem: to the trunk, or from front to back where it is round the legs."""
    level = hem[0, Z]
    if level > HIPS - 0.06:
        loft.sheet(np.array([hem, trunk_points(figure.build, ANGLES, level + 0.01, -0.012)]), on_trunk, part)
        return
    quarter = SIDES // 4
    front = hem[np.arange(-quarter, quarter + 1)]
    back = hem[np.arange(3 * quarter, quarter - 1, -1)]
    middle = (front + back) / 2 * (1, 0.88, 1)
    middle[:, Z] += 0.3 * (front[:, X] - back[:, X]) / 2
    loft.sheet(np.array([front, middle, back]), on_trunk, part, wrap=False)
