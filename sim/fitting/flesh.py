"""Measures of a body's flesh, in character space."""

import math
from typing import NamedTuple

import numpy as np

HEEL_ROLL, TIP_ROLL = math.radians(20), math.radians(45)  # how steeply a foot stands on its heel, and on its tip
SOLE_DEPTH = 0.15  # of a foot's length: flesh this near the ground gives the sole's width
FLAT = 0.4  # of a foot's length: a straight stretch this long under it is what it stands on
MOST_TILT = math.radians(50)  # of a sole at rest
CHIN = 0.35  # of the head's height above its joint: the most that the chin is below that joint
LIPS = 0.18  # of the way from chin to crown


class Sole(NamedTuple):
    ground: float
    heel: float  # x
    tip: float  # x
    width: float


def measure_bulk(points: np.ndarray, owners: np.ndarray, joints: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """`Skeleton.bulk`, from vertices (V, 3) in the neutral stand and the bone (V,) that has the most weight in each.

    The box of a bone with no vertices is that of its joint and its end.
    """
    lows, highs = np.full(joints.shape, np.inf), np.full(joints.shape, -np.inf)
    np.minimum.at(lows, owners, points)
    np.maximum.at(highs, owners, points)
    bare = np.stack([np.minimum(joints, ends), np.maximum(joints, ends)], axis=1)
    return np.where(np.isfinite(lows)[:, None], np.stack([lows, highs], axis=1), bare)


def measure_sole(points: np.ndarray, tip_roll: float = TIP_ROLL) -> Sole:
    """The heel and the tip are the points on the ground about which the foot can roll with no flesh going under.

    On a rounded sole they lie within its outline, so that the foot does not hover as it rolls.
    """
    x, y, z = points.T
    heights = z - z.min()
    heel, tip = (x + heights / math.tan(HEEL_ROLL)).min(), (x - heights / math.tan(tip_roll)).max()
    return Sole(z.min(), heel, tip, np.ptp(y[heights <= SOLE_DEPTH * np.ptp(x)]))


def sole_tilt(along: np.ndarray, heights: np.ndarray) -> float:
    """Radians by which the line that a foot would rest on rises along it. A foot with no such line has none."""
    middle = (along.min() + along.max()) / 2
    outline = _underside(along, heights)
    after = min(max(int(np.searchsorted(outline[:, 0], middle)), 1), len(outline) - 1)
    run, rise = outline[after] - outline[after - 1]
    tilt = math.atan2(rise, run)
    return tilt if run > FLAT * np.ptp(along) and abs(tilt) < MOST_TILT else 0.0


def measure_mouth(face: np.ndarray, joint: np.ndarray, crown: float, is_quadruped: bool) -> np.ndarray:
    """From the flesh of the head and of all on it."""
    if is_quadruped:
        x, _, z = face[(face[:, 0] - face[:, 2] / 2).argmax()]
        return np.array([x, joint[1], z])
    chin = max(face[:, 2].min(), joint[2] - CHIN * (crown - joint[2]))
    height = chin + LIPS * (crown - chin)
    misses = np.hypot(face[:, 1] - joint[1], face[:, 2] - height)
    return np.array([face[misses <= max(0.12 * (crown - chin), np.quantile(misses, 0.1)), 0].max(), joint[1], height])


def _underside(along: np.ndarray, heights: np.ndarray) -> np.ndarray:
    """The lower convex hull (N, 2), from back to front."""
    hull: list[tuple[float, float]] = []
    for x, z in sorted(set(zip(along.tolist(), heights.tolist(), strict=True))):
        while hull[1:] and (hull[-1][0] - hull[-2][0]) * (z - hull[-2][1]) <= (hull[-1][1] - hull[-2][1]) * (
            x - hull[-2][0]
        ):
            hull.pop()
        hull.append((x, z))
    return np.array(hull)
