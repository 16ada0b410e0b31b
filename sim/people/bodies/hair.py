"""Hair, and what else is worn on the head."""

import numpy as np
from numpy.typing import ArrayLike

from ...rigs.curves import ramp
from ..figures import Figure, Hair
from ..loft import Loft
from .head import MOUTH_LEVEL, ON_HEAD, face_points, hairline, skull_points
from .physique import CROWN, EYE_LEVEL, trunk_radii
from .shapes import X, Y, Z, around, ball, bump, curve, oval, points_of, tube, unit
from .weights import on_hair

SIDES = 42
SHARES = np.array([0.03, 0.2, 0.37, 0.53, 0.68, 0.81, 0.92, 1])  # of the way from the crown to the hairline
MIDDLE = np.array([-0.003, 0, 1.635])  # of the skull
WIDEST = 1.65  # m: the height from which hair hangs
BALD_LINE = 1.682  # m
UNDER_CAP = 1.695  # m
CURLS = 72  # round a whole sphere
# Along a ponytail: x, height and radius.
PONYTAIL = (
    (-0.088, 1.672, 0.02), (-0.112, 1.684, 0.013), (-0.122, 1.688, 0.014), (-0.143, 1.684, 0.023),
    (-0.16, 1.657, 0.029), (-0.162, 1.615, 0.029), (-0.153, 1.57, 0.023), (-0.146, 1.53, 0.014),
    (-0.148, 1.498, 0.003),
)  # fmt: skip
BEARD_LINE = ((0, 1.553), (16, 1.555), (27, 1.574), (45, 1.584), (66, 1.602), (74, 1.63), (84, 1.63), (100, 1.57))
CAP_LINE = ((0, 1.677), (60, 1.673), (100, 1.663), (180, 1.648))


def add_hair(loft: Loft, figure: Figure) -> None:
    hair, angles = figure.hair, around(SIDES)
    shares = (np.linspace(0.03, 1, 13) if hair.curls or hair.hangs else SHARES)[:, None]
    grooves = (np.arange(SIDES) % 3 == 0) + 0.35 * np.sin(7.3 * np.arange(SIDES) ** 2)
    edge = hairline(hair, angles) + 0.8 * hair.locks * grooves * (1 + 2 * (hairline(hair, angles) < 1.52))
    start = CROWN
    if hair.bald or "cap" in figure.extras:
        shares = np.linspace(0, 1, 5)[:, None]
        start = np.maximum(BALD_LINE - 0.026 * ramp(np.cos(angles), 0, 0.5) if hair.bald else UNDER_CAP, edge)
    first, last = np.sqrt(CROWN - start), np.sqrt(CROWN - edge)
    heights = CROWN - (first + shares * (last - first)) ** 2
    thickness = _thickness(hair, angles, heights, shares) - hair.locks * grooves * ramp(shares, 0, 0.4) * 0.7
    if np.any(start != CROWN):
        thickness = np.where(start > edge, thickness * ramp(shares, 0, 0.4), -0.004)
    points = _hanging(figure, angles, heights, thickness) if hair.hangs else _over_skull(angles, heights, thickness)
    if hair.curls:
        points += hair.curls * _curls(points) * unit(points - MIDDLE) * ramp(thickness, 0, 0.02)[..., None]
    roots = _over_skull(angles, np.maximum(edge, 1.575 if hair.hangs else 0), -0.003)
    grid = loft.sheet(np.vstack([points, roots[None]]), on_hair, "hair")
    if np.all(start == CROWN):
        loft.cap(grid[0], "hair")


def _thickness(hair: Hair, angles: np.ndarray, heights: np.ndarray, shares: np.ndarray) -> np.ndarray:
    thickness = hair.sides + (hair.top - hair.sides) * ramp(heights, 1.66, 1.725)
    swept = bump((angles + np.pi) % (2 * np.pi) - np.pi, -0.2, 0.7)
    thickness = thickness + hair.quiff * swept * ramp(shares, 0.3, 0.85)
    return np.maximum(thickness * (1 - (0.4 if hair.hangs else 0.62) * ramp(shares, 0.78, 1.05) ** 2), 0.004)


def _over_skull(angles: np.ndarray, heights: np.ndarray, thickness: ArrayLike) -> np.ndarray:
    points = skull_points(angles, heights)
    return points + np.asarray(thickness)[..., None] * unit(points - MIDDLE)


def _hanging(figure: Figure, angles: np.ndarray, heights: np.ndarray, thickness: np.ndarray) -> np.ndarray:
    """It falls from the widest of the skull, draws in toward the neck, and lies on the back."""
    points = _over_skull(angles, np.maximum(heights, WIDEST), thickness)
    points[..., :Z] *= 1 - 0.1 * ramp(heights, 1.61, 1.5)[..., None]
    points[..., Z] += np.minimum(heights - WIDEST, 0)
    back = trunk_radii(figure.build, heights)[1] + figure.top.ease + thickness + 0.006
    lying = ramp(heights, 1.53, 1.44) * ramp(np.cos(angles), -0.1, -0.6)
    points[..., X] += lying * np.minimum(-back * (1 - 12 * points[..., Y] ** 2) - points[..., X], 0)
    return points


def _curls(points: np.ndarray) -> np.ndarray:
    """From 0 atop each curl to about -1 between them. They are spread by the golden angle."""
    up, turn = np.linspace(-1, 1, CURLS), np.pi * (3 - 5**0.5) * np.arange(CURLS)
    centers = points_of(np.sqrt(1 - up**2) * np.cos(turn), np.sqrt(1 - up**2) * np.sin(turn), up)
    return ((unit(points - MIDDLE) @ centers.T).max(axis=-1, keepdims=True) - 1) * CURLS / 2.2


def add_ponytail(loft: Loft) -> None:
    x, z, radii = np.array(PONYTAIL).T
    rings = tube(points_of(x, 0, z), radii[:, None], 10, (0, 1, 0))
    rings[3:, ::2] += 0.2 * (rings[3:].mean(axis=1, keepdims=True) - rings[3:, ::2])
    grid = loft.sheet(rings, ON_HEAD, ["hair", "dark", *["hair"] * (len(x) - 3)])
    loft.cap(grid[-1, ::-1], "hair")


def add_bun(loft: Loft) -> None:
    loft.solid(ball((-0.112, 0, 1.678), (0.036, 0.042, 0.038), 12), ON_HEAD, "hair")


def add_beard(loft: Loft, figure: Figure) -> None:
    degrees = np.array([-100, -84, -74, -66, -55, -45, -36, -27, -16, -8, 0])
    angles, shares = np.radians([*degrees, *-degrees[-2::-1]]), np.array([0, 0.14, 0.4, 0.62, 0.8, 0.93, 1])[:, None]
    line = np.interp(abs(np.degrees(angles)), *np.array(BEARD_LINE).T)
    points = face_points(figure.face, angles, line + shares * (1.515 - line))
    thickness = (0.005 + 0.009 * ramp(points[..., Z], 1.6, 1.53)) * (shares > 0) * (abs(angles) < 1.7) - 0.0005
    points += thickness[..., None] * unit(points - (0.02, 0, 1.59))
    grid = loft.sheet(points, ON_HEAD, "hair", wrap=False)
    loft.cap(grid[-1, ::-1], "hair")


def add_moustache(loft: Loft, figure: Figure) -> None:
    across = np.linspace(-1, 1, 9)
    path = face_points(figure.face, 0.46 * across, MOUTH_LEVEL + 0.012 - 0.012 * across**2)
    loft.solid(tube(path, np.outer(1 - 0.55 * across**4, (0.005, 0.0068)), 6), ON_HEAD, "hair")


def add_glasses(loft: Loft) -> None:
    angles = around(14)
    up, aside = oval(angles, 0.014, 0.018, 0.023, 2.8)
    rim = points_of(0.105 - 0.16 * (aside + 0.023), 0.033 + aside, EYE_LEVEL + up)
    level = EYE_LEVEL + 0.007
    arm = [(0.098, 0.055, level), (0.09, 0.069, level), (0.04, 0.079, level + 0.003), (-0.006, 0.08, level + 0.006)]
    for _ in loft.sides():
        rings = loft.add(tube(rim[np.arange(-1, len(rim) + 1) % len(rim)], 0.0016, 4)[1:-1], ON_HEAD)
        loft.join([*rings, rings[0]], "dark")
        loft.solid(tube(arm, 0.0017, 4, (0, 0, 1)), ON_HEAD, "dark")
    loft.solid(
        tube([(0.105, -0.012, level), (0.108, 0, level + 0.002), (0.105, 0.012, level)], 0.0016, 4), ON_HEAD, "dark"
    )


def add_cap(loft: Loft, figure: Figure) -> None:
    angles, shares = around(24), np.array([0.04, 0.25, 0.45, 0.65, 0.84, 1, 1])[:, None]

    def line(angles: np.ndarray) -> np.ndarray:
        return curve(CAP_LINE, np.degrees(np.arccos(np.cos(angles))))[0]

    thickness = figure.hair.top + np.array([0, 0, 0, -0.001, -0.002, -0.003, -0.018])[:, None]
    thickness = thickness + 0.008 * bump(shares, 0.65, 0.25) * np.maximum(np.cos(angles), 0)
    dome = loft.sheet(_over_skull(angles, CROWN - shares**2 * (CROWN - line(angles)), thickness), ON_HEAD, "trim")
    loft.cap(dome[0], "trim")
    angles = np.radians(np.linspace(-66, 66, 11))
    root = _over_skull(angles, line(angles), 0.008)
    out = np.array([0, 0.55, 1, 1, 0])[:, None] * np.cos(1.33 * angles) ** 0.55
    drop = (
        0.008 * out + 0.014 * out * np.sin(angles) ** 2 * 2 + np.array([-0.004, -0.003, -0.001, 0.003, 0.002])[:, None]
    )
    loft.sheet(root + points_of(0.068 * out, 0, -drop), ON_HEAD, "trim", wrap=False)
