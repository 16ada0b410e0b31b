"""The flesh of a build, as radii by height on the reference human."""

import numpy as np
from numpy.typing import ArrayLike

from ...rigs.curves import ramp
from ..figures import Build, Face
from .shapes import Z, bump, curve, oval, points_of

CROWN, EYE_LEVEL = 1.732, 1.632  # m: the top of the skull, and the middle of the eyes
EYE = (0.069, 0.032, EYE_LEVEL)
HEAD_TOP, HEAD_SIZE = np.array([0.005, 0, 1.75]), 1.05  # heads are drawn larger than life, to read from afar

# In mm, but for the height. Front, back and half width; then what is added to them by curves, by fat and by muscle.
TRUNK = (
    (1.6, 46, 50, 48, -3, -3, -4, 8, 3, 6, 1, 2, 3),
    (1.53, 46, 57, 49, -4, -4, -5, 12, 7, 8, 2, 3, 4),
    (1.5, 43, 67, 55, -4, -5, -7, 12, 9, 9, 2, 4, 6),
    (1.48, 45, 77, 78, -4, -6, -9, 11, 10, 9, 2, 4, 9),
    (1.464, 52, 86, 111, -4, -7, -8, 11, 10, 5, 3, 4, 5),
    (1.444, 64, 95, 146, -5, -8, -2, 12, 11, 2, 4, 4, 1),
    (1.41, 85, 106, 162, -7, -9, 0, 13, 11, 1, 6, 5, 1),
    (1.36, 106, 112, 163, -9, -11, 0, 16, 12, 3, 9, 6, 3),
    (1.3, 118, 110, 158, -10, -12, 0, 22, 13, 7, 10, 6, 5),
    (1.25, 117, 103, 153, -10, -12, -1, 32, 14, 12, 6, 5, 4),
    (1.18, 111, 92, 146, -13, -11, -8, 52, 16, 22, 2, 3, 1),
    (1.1, 108, 86, 143, -16, -10, -14, 68, 19, 32, 0, 1, 0),
    (1.03, 106, 95, 151, -10, -3, -3, 66, 18, 30, 0, 1, 0),
    (0.97, 102, 111, 163, -6, 4, 6, 48, 16, 23, 0, 2, 0),
    (0.92, 96, 122, 170, -5, 7, 10, 31, 16, 20, 0, 3, 1),
    (0.87, 92, 119, 174, -4, 8, 11, 21, 16, 19, 1, 3, 2),
    (0.78, 94, 105, 178, -2, 8, 8, 17, 16, 19, 2, 2, 3),
    (0.6, 85, 78, 172, 0, 4, 4, 14, 14, 14, 2, 2, 3),
    (0.4, 68, 78, 168, 0, 2, 2, 12, 12, 12, 2, 2, 3),
)
# In mm: the x of the middle, front, back and half width. Then the shares added by curves, by fat and by muscle.
LEG = (
    (0.8, 2, 84, 96, 82, 0.05, 0.17, 0.03),
    (0.7, 7, 80, 82, 75, 0.03, 0.18, 0.07),
    (0.6, 11, 67, 66, 63, 0.01, 0.18, 0.07),
    (0.53, 12, 57, 54, 53, 0, 0.16, 0.03),
    (0.49, 12, 56, 50, 50, -0.01, 0.15, 0.02),
    (0.44, 9, 47, 54, 48, -0.01, 0.15, 0.04),
    (0.36, 4, 45, 65, 53, -0.01, 0.15, 0.08),
    (0.27, 2, 40, 53, 44, -0.02, 0.15, 0.06),
    (0.17, 0, 33, 37, 31, -0.03, 0.14, 0.03),
    (0.11, 0, 33, 35, 28, -0.04, 0.1, 0.02),
    (0.05, 0, 36, 36, 27, -0.04, 0.05, 0),
)
# In mm: half the depth and half the thickness. Then the shares, as above.
ARM = (
    (1.38, 58, 46, -0.07, 0.06, 0.04),
    (1.33, 55, 46, -0.07, 0.12, 0.08),
    (1.27, 49, 42, -0.05, 0.22, 0.12),
    (1.21, 48, 40, -0.02, 0.22, 0.15),
    (1.15, 40, 37, -0.02, 0.2, 0.09),
    (1.115, 38, 37, -0.02, 0.18, 0.07),
    (1.06, 42, 38, -0.03, 0.17, 0.11),
    (0.98, 35, 30, -0.03, 0.17, 0.09),
    (0.9, 27, 21, -0.02, 0.12, 0.04),
    (0.864, 27, 19, 0, 0.08, 0.02),
)
MILLIMETRE = 0.001
CHEST, SEAT = 1.3, 0.92  # m: the heights between which loose cloth spans the waist
BUST = 0.033  # m


def trunk_radii(build: Build, heights: ArrayLike, drape: float = 0) -> np.ndarray:
    """Front, back and half width (3, ...), without the bust."""
    rows = np.array(TRUNK)
    radii = MILLIMETRE * np.array([1, *build[:3]]) @ rows[:, 1:].reshape(-1, 4, 3)
    chest, seat = (radii[rows[:, 0] == height] for height in (CHEST, SEAT))
    shares = ((rows[:, :1] - SEAT) / (CHEST - SEAT)).clip(0, 1)
    hollow = np.maximum(seat + shares * (chest - seat) - radii, 0) * (shares > 0) * (shares < 1)
    return curve(np.column_stack([rows[:, 0], radii + drape * hollow]), heights)


def trunk_points(build: Build, angles: ArrayLike, heights: ArrayLike, ease: ArrayLike, drape: float = 0) -> np.ndarray:
    """Points `ease` off the trunk. Below the hips it goes on round both legs, as a skirt does."""
    heights = np.asarray(heights)
    front, back, side = (radius + ease for radius in trunk_radii(build, heights, drape))
    x, y = oval(angles, front, back, side, np.interp(heights, (0.75, 0.95, 1.38, 1.47), (2.9, 2.4, 2.45, 2)))
    under = np.where(np.less(heights, 1.28), 0.045 + 0.07 * drape, 0.062)
    bust = bump(heights, 1.28, under) * bump(np.maximum(abs(y), 0.055), 0.065, 0.062) * ramp(x, 0, 0.06)
    return points_of(x + BUST * build.curves * bust, y, heights + 0.7 * np.multiply(ease, ramp(heights, 1.4, 1.46)))


def leg_radii(build: Build, heights: ArrayLike) -> np.ndarray:
    """The x of the middle, front, back and half width (4, ...)."""
    columns = curve(LEG, heights)
    columns[1:4] *= 1 + np.tensordot(build[:3], columns[4:], 1)
    return MILLIMETRE * columns[:4]


def arm_radii(build: Build, heights: ArrayLike) -> np.ndarray:
    """Half the depth and half the thickness (2, ...)."""
    columns = curve(ARM, heights)
    return MILLIMETRE * columns[:2] * (1 + np.tensordot(build[:3], columns[2:], 1))


def fitted_head(face: Face, points: ArrayLike) -> np.ndarray:
    """From where a head is modeled to the reference human: a little larger, and with the face's own length."""
    points = np.array(points, float)
    points[..., Z] -= (face.length - 1) * np.clip(EYE_LEVEL - points[..., Z], 0, 0.12)
    return HEAD_TOP + HEAD_SIZE * (points - HEAD_TOP)
