"""The storeys of a floor, found from its heights."""

import math
from typing import NamedTuple

import numpy as np

from ..areas import plan_areas

BAND = 0.1  # m; heights are counted in bands of this
SLOPE_BAND = 1.0  # m, the same for slopes
TALL = 4.0  # m over a storey from which a slope, such as a roof, is another
APART = 2.0  # m between two storeys, at least
UNDER = 0.5  # m below its level at which a storey begins
LEVEL = math.cos(math.radians(5))  # ground that slopes more is a slope
LEAST_AREA = 6.0  # m² of a storey
AMPLE_SHARE = 0.15  # of the largest storey, which makes another however small it is
AMPLE_AREA = 40.0  # m² that make a storey however large the others are
LEAST_SHARE = 0.03  # of the largest storey, for one under that area


class Storey(NamedTuple):
    level: float  # m, where most of its floor is
    low: float  # each begins where the one below ends, and together they hold all of the floor
    high: float


def storeys_of(triangles: np.ndarray) -> list[Storey]:
    """From the bottom up, for (T, 3, 3) triangles of floor. There is always one."""
    heights = triangles[..., 2] if len(triangles) else np.zeros(1)
    levels = sorted(_levels(triangles)) or [float(heights.mean())]
    bounds = [float(heights.min()) - UNDER, *(level - UNDER for level in levels[1:]), float(heights.max()) + APART]
    return [Storey(*row) for row in zip(levels, bounds[:-1], bounds[1:], strict=True)]


def _levels(triangles: np.ndarray) -> list[float]:
    """The heights with the most level ground, largest first. Then the feet of slopes that are high over those."""
    areas, feet = np.abs(plan_areas(triangles)), triangles[..., 2].min(axis=1)
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    is_level = 2 * areas > LEVEL * np.linalg.norm(normals, axis=1)
    middles, totals = _bands(triangles[is_level, :, 2].mean(axis=1), areas[is_level], BAND)
    largest = max(totals.max(initial=0), LEAST_AREA)
    least = min(np.clip(LEAST_SHARE * largest, LEAST_AREA, AMPLE_AREA), AMPLE_SHARE * largest)
    levels = []
    while totals.max(initial=0) >= least:
        levels.append(float(middles[totals.argmax()]))
        totals[np.abs(middles - levels[-1]) < APART] = 0
    is_sloped = ~is_level & (areas > 0)
    middles, totals = _bands(feet[is_sloped], areas[is_sloped], SLOPE_BAND)
    for foot in middles[totals >= least].tolist():
        if not any(-APART < foot - level < TALL for level in levels):
            levels.append(foot)
    return levels


def _bands(heights: np.ndarray, areas: np.ndarray, band: float) -> tuple[np.ndarray, np.ndarray]:
    """The mean height and the area in each band that has any, from the bottom up."""
    bands = np.unique(np.round(heights / band), return_inverse=True)[1]
    totals = np.bincount(bands, areas)
    return np.bincount(bands, areas * heights) / totals, totals
