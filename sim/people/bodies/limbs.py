"""Arms and legs, with their sleeves and trouser legs."""

import numpy as np
from numpy.typing import ArrayLike

from ...rigs.curves import ramp
from ..figures import Figure
from ..human import joint_of
from ..loft import Loft
from .hands import add_hand
from .physique import arm_radii, leg_radii
from .shapes import X, Y, Z, around, bump, oval, points_of
from .trunk import HIPS, RIB, SEAM, SIDES, armhole
from .weights import on_arm, on_leg, on_trunk

ARM_ANGLES = around(14) + np.radians(38)  # they start where the armhole does
LEG_ANGLES = around(16) - np.radians(45)  # and these where the seat's half does
# The rings that turn from the armhole into the arm: height, factor on the thickness, and slope up toward the outside.
SHOULDER = ((1.362, 0.5, 2.35), (1.341, 0.82, 1.25), (1.31, 0.98, 0.62))
ARM_RINGS = (1.27, 1.22, 1.175, 1.14, 1.115, 1.09, 1.05, 0.98, 0.905)  # m high, as are the next
LEG_RINGS = (0.785, 0.72, 0.63, 0.56, 0.52, 0.48, 0.435, 0.36, 0.28, 0.19, 0.125)
ARM_SLOPE = 0.207  # of a ring that is square to the arm
CROTCH = ((-0.062, 0, 0.826), (-0.005, 0, 0.808), (0.05, 0, 0.826))  # from back to front
OVERLAP = 0.02  # m that a limb goes on under a hem
ANKLE = 0.06  # m: the height at which a leg ends, in its shoe


def add_arms(loft: Loft, figure: Figure, top_grid: np.ndarray) -> None:
    top = figure.top
    last = [top.cuff + RIB + 0.012, top.cuff + RIB] if top.ribbed else [top.cuff + 0.012]
    levels = np.array([*(z for z in ARM_RINGS if z > last[0] + 0.012), *last, top.cuff])
    ease = 0.003 + 0.6 * top.ease + 0.005 * ramp(levels, 1.05, 0.9)
    if top.ribbed:
        ease[-2:] = 0.005
    folds = 0.2 * top.ease * _folds(levels, ARM_ANGLES) * (levels > last[0])[:, None]
    sleeve = arm_points(figure, levels, ease[:, None] + folds)
    heights, thickness, slopes = np.array(SHOULDER).T[..., None]
    shoulder = arm_points(figure, heights[:, 0], 0.002 + 0.5 * top.ease, thickness, slopes)
    bare = arm_points(figure, [top.cuff + OVERLAP, *(z for z in ARM_RINGS if z < top.cuff + 0.005)], 0)
    for _ in loft.sides():
        loft.join([armhole(loft, top_grid), *loft.add(np.vstack([shoulder, sleeve]), on_arm)], top.sleeves)
        loft.sheet(np.vstack([sleeve[-1:], arm_points(figure, [top.cuff + SEAM], -0.002)]), on_arm, top.sleeves)
        add_hand(loft, loft.sheet(bare, on_arm, "skin")[-1], ARM_ANGLES)


def arm_points(
    figure: Figure, levels: ArrayLike, ease: ArrayLike, thin: ArrayLike = 1, slope: ArrayLike = ARM_SLOPE
) -> np.ndarray:
    heights, shoulder = np.asarray(levels)[:, None], joint_of("upper_arm")
    depth, thickness = arm_radii(figure.build, heights)
    x, y = oval(ARM_ANGLES, depth + ease, depth + ease, (thickness + ease) * thin)
    middle = shoulder[Y] + ARM_SLOPE * (shoulder[Z] - heights)
    return points_of(shoulder[X] + x, middle + y, heights + slope * y)


def add_legs(loft: Loft, figure: Figure, seat: np.ndarray | None) -> None:
    """With no seat, they start under a skirt or coat."""
    bottom = figure.bottom
    start = HIPS if seat is not None else (bottom.hem if bottom.skirt else figure.top.hem) + 2.5 * OVERLAP
    bare = [start] if bottom.skirt else [bottom.hem + OVERLAP]
    bare += [z for z in (*LEG_RINGS, ANKLE) if z < bare[0] - 0.01]
    levels = np.array([*(z for z in LEG_RINGS if bottom.hem + 0.025 < z < start), bottom.hem + 0.012, bottom.hem])
    if seat is None:
        levels = np.array([start, *levels[levels < start - 0.01]])
    crotch = loft.add(np.array(CROTCH), on_trunk)
    for sign in loft.sides():
        if bottom.hem > figure.shoes.top and len(bare) > 1:
            loft.sheet(leg_points(figure, bare, 0), on_leg, "skin")
        if bottom.skirt:
            continue
        points = _trouser_leg(figure, levels)
        rings = loft.add(points, on_leg)
        if seat is not None:
            rings = np.vstack([np.concatenate([seat[-1, sign * np.arange(SIDES // 2 + 1)], crotch]), rings])
        loft.join(rings, "bottom")
        loft.sheet(np.vstack([points[-1:], leg_points(figure, [bottom.hem + OVERLAP], -0.003)]), on_leg, "bottom")


def leg_points(figure: Figure, levels: ArrayLike, ease: ArrayLike, drape: float = 0) -> np.ndarray:
    heights = np.asarray(levels)[:, None]
    middle, *radii = leg_radii(figure.build, heights)
    straight = np.interp(heights, (0.06, 0.5, 0.8), (0.05, 0.06, 0.08)) * (1 + 0.13 * figure.build.fat)
    front, back, side = (radius + drape * np.maximum(straight - radius, 0) + ease for radius in radii)
    x, y = oval(LEG_ANGLES, front, back, side * (1 - 0.08 * drape * ramp(heights, 0.6, 0.3)), 2.1)
    return points_of(middle + x, np.maximum(joint_of("thigh")[Y] + y, 0.003), heights)


def _trouser_leg(figure: Figure, levels: np.ndarray) -> np.ndarray:
    bottom, heights = figure.bottom, levels[:, None]
    creased = bump(heights, 0.48, 0.07) + bump(heights, 0.15, 0.08)
    ease = bottom.ease * np.interp(heights, (0.66, 0.8), (1, 0.3)) + 0.001
    points = leg_points(figure, levels, ease + 0.3 * bottom.ease * creased * _folds(levels, LEG_ANGLES), bottom.drape)
    points[..., Z] += 0.016 * ramp(heights, 0.13, 0.07) * np.maximum(np.cos(LEG_ANGLES), 0)  # over the instep
    return points


def _folds(levels: np.ndarray, angles: np.ndarray) -> np.ndarray:
    """From -1 to 1: ridges that slant round a limb."""
    return np.sin(2.4 * np.arange(len(levels))[:, None] + 2 * np.sin(angles + 9 * levels[:, None]))
