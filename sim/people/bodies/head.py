"""The head: a skull with a face's relief, and ears, lips and brows."""

import numpy as np
from numpy.typing import ArrayLike

from ...rigs.curves import ramp
from ..figures import Face, Figure, Hair
from ..loft import Loft, border, quads
from .eyes import add_eye
from .patches import FRONT, Ground, lay
from .physique import CROWN
from .shapes import around, bump, curve, oval, points_of
from .weights import rigid

# Height; the x of the front, of the widest place and of the back; and half the width.
SKULL = (
    (CROWN, -0.007, -0.008, -0.009, 0.001), (1.724, 0.037, -0.008, -0.05, 0.033), (1.705, 0.071, -0.006, -0.08, 0.057),
    (1.68, 0.089, -0.003, -0.095, 0.071), (1.655, 0.095, 0, -0.1, 0.076), (1.63, 0.094, 0.003, -0.097, 0.075),
    (1.605, 0.095, 0.008, -0.085, 0.073), (1.58, 0.097, 0.012, -0.069, 0.068), (1.56, 0.095, 0.014, -0.05, 0.061),
    (1.54, 0.09, 0.028, -0.02, 0.049), (1.525, 0.086, 0.048, 0.004, 0.032), (1.515, 0.073, 0.055, 0.03, 0.013),
)  # fmt: skip
ROWS = (
    1.7315, 1.726, 1.714, 1.696, 1.674, 1.658, 1.648, 1.638, 1.627, 1.617, 1.608, 1.6, 1.594, 1.589, 1.585, 1.577,
    1.566, 1.555, 1.545, 1.532, 1.521, 1.515,
)  # fmt: skip
COLUMNS = (0, 4, 8, 12.5, 17, 23, 29, 35, 42, 50, 60, 72, 86, 102, 120, 140, 160)  # degrees, on the left
ANGLES = np.radians([*COLUMNS, 180, *(360 - degrees for degrees in COLUMNS[:0:-1])])
SOCKET = np.s_[6:10, 2:9]  # the rows and columns round the left eye
# Height, how far the nose stands out there, and half its width.
NOSE = (
    (1.585, 0, 0.015), (1.589, 0.011, 0.015), (1.594, 0.02, 0.0155), (1.6, 0.022, 0.0135), (1.608, 0.018, 0.0105),
    (1.617, 0.012, 0.009), (1.627, 0.006, 0.008), (1.638, 0.001, 0.008), (1.648, 0, 0.008),
)  # fmt: skip
MOUTH_LEVEL, MOUTH_WIDTH = 1.566, 0.0255  # m; the width is from the middle to a corner
# From the top down: height above the line between the lips, and how far they stand out.
LIPS = ((0.0062, 0.0003), (0.0035, 0.0024), (0.0004, 0.0012), (-0.0004, 0.0012), (-0.004, 0.0026), (-0.0082, 0.0003))
# From the nose outward: y, height and half the thickness.
BROW = ((0.013, 1.6535, 0.002), (0.019, 1.6548, 0.0032), (0.031, 1.656, 0.003), (0.044, 1.6555, 0.0025),
        (0.055, 1.651, 0.0008))  # fmt: skip
# Rings from the skull out to the rim and into the hollow: a factor on the outline, and the way out.
EAR = ((0.75, -0.008), (0.95, 0.003), (1, 0.008), (0.75, 0.008), (0.45, 0.002))
ON_HEAD = rigid("head")


def add_head(loft: Loft, figure: Figure) -> np.ndarray:
    """Returns the skull's grid."""
    face, heights = figure.face, np.array(ROWS)[:, None]
    grid = loft.add(face_points(face, ANGLES, heights), ON_HEAD)
    covered = heights > np.maximum(hairline(figure.hair, ANGLES), 1.6) + 0.012
    skip = quads(covered).all(axis=2) & (not figure.hair.bald)
    skip[SOCKET[0].start : SOCKET[0].stop - 1, SOCKET[1].start : SOCKET[1].stop - 1] = True
    skip[SOCKET[0].start : SOCKET[0].stop - 1, 1 - SOCKET[1].stop : -SOCKET[1].start] = True
    loft.join(grid, "skin", skip=skip)
    loft.cap(grid[-1, ::-1], "skin")
    if figure.hair.bald:
        loft.cap(grid[0], "skin")
    ground = Ground(loft, [grid], FRONT)
    _add_lips(loft, face, ground)
    for sign in loft.sides():
        add_eye(loft, face, border(grid[:, sign * np.arange(len(ANGLES))][SOCKET]))
        _add_brow(loft, face, ground)
        if not figure.hair.hangs:
            _add_ear(loft, face)
    return grid


def hairline(hair: Hair, angles: np.ndarray) -> np.ndarray:
    return np.interp(np.degrees(angles) % 360, *np.array(hair.line).T)


def skull_points(angles: ArrayLike, heights: ArrayLike) -> np.ndarray:
    table, heights = np.array(SKULL), np.asarray(heights)
    table[:, 0] = np.sqrt(CROWN - table[:, 0])  # in which a dome is smooth
    front, middle, back, side = curve(table, np.sqrt(np.maximum(CROWN - heights, 0)))
    power = 2.1 + (np.cos(angles) > 0) * np.interp(heights, (1.54, 1.59, 1.63, 1.67, 1.72), (-0.1, 0, 0.35, 0.35, 0))
    x, y = oval(angles, front - middle, middle - back, side, power)
    return points_of(middle + x, y, heights)


def face_points(face: Face, angles: ArrayLike, heights: ArrayLike) -> np.ndarray:
    x, y, z = np.moveaxis(skull_points(angles, heights), -1, 0)
    aside, ahead = abs(y), ramp(x, 0.02, 0.06)
    cheek = bump(z, 1.582, 0.024) * bump(aside, 0.05, 0.022)
    relief = (
        0.0025 * face.brows**2 * bump(z, 1.655, 0.009) * bump(aside, 0.025, 0.035)  # the ridge of the brow
        - 0.004 * bump(z, 1.632, 0.014) * bump(aside, 0.028, 0.02)  # the sockets
        + 0.004 * bump(z, 1.605, 0.014) * bump(aside, 0.047, 0.018)  # the cheekbones
        + 0.005 * face.cheeks * cheek
        + 0.003 * bump(z, MOUTH_LEVEL + 0.003, 0.014) * bump(aside, 0, 0.022)
        - 0.003 * bump(z, 1.549, 0.007) * bump(aside, 0, 0.025)
        + 0.004 * face.jaw**4 * bump(z, 1.532, 0.011) * bump(aside, 0, 0.022)  # the chin
        - 0.003 * face.age * bump(aside, 0.021 + 0.45 * (1.592 - z), 0.005) * bump(z, 1.575, 0.022)  # the folds
    )
    levels, rises, widths = np.array(NOSE).T
    width = np.interp(z, levels, widths) * (0.6 + 0.4 * face.nose)
    nose = (0.3 + 0.7 * face.nose) * np.interp(z, levels, rises) * np.exp(-((aside / width) ** 2.4))
    wider = (face.jaw - 1) * ramp(z, 1.62, 1.55) + 0.04 * face.cheeks * cheek + 0.07 * face.age * bump(z, 1.545, 0.016)
    return points_of(x + ahead * (relief + nose), y * (1 + wider), z)


def _add_lips(loft: Loft, face: Face, ground: Ground) -> None:
    across = np.array([-1, -0.78, -0.5, -0.22, 0, 0.22, 0.5, 0.78, 1])
    rises, lifts = np.array(LIPS).T[..., None]
    full = face.lips * (1 - across**2) ** 0.7 * np.where(rises > 0, 1 - 0.2 * bump(across, 0, 0.15), 1)
    full = np.where(abs(rises) < 0.001, 1, full + 0.12)
    heights = MOUTH_LEVEL + 0.003 * face.smile * across**2 + rises * full
    places = np.stack(np.broadcast_arrays(across * MOUTH_WIDTH * (0.4 + 0.6 * face.jaw), heights), axis=-1)
    grid = lay(loft, ground, places, 0.0005 + lifts * (1 - across**2) * face.lips**0.5)
    loft.join(grid, ["lips", "lips", "dark", "lips", "lips"], wrap=False)


def _add_brow(loft: Loft, face: Face, ground: Ground) -> None:
    across, heights, thickness = np.array(BROW).T
    heights = heights + 0.002 * face.lashes * bump(across, 0.04, 0.014)
    heights = heights + face.brows * thickness * np.array([[1], [0], [-1]])
    places = np.stack(np.broadcast_arrays(across, heights), axis=-1)
    loft.join(lay(loft, ground, places, [[0.0007], [0.0025], [0.0007]]), "hair", wrap=False)


def _add_ear(loft: Loft, face: Face) -> None:
    angles, size = around(10), 1 + 0.15 * face.age
    factors, outs = np.array(EAR).T[..., None]
    up = 0.027 * size * factors * np.sin(angles)
    ahead = 0.0155 * size * factors * np.cos(angles) * (1 + 0.25 * np.sin(angles)) - 0.2 * up
    points = points_of(ahead - 0.004, 0.073 + outs - 0.38 * ahead * (outs > 0) + 0.05 * up, 1.619 + up)
    grid = loft.sheet(points, ON_HEAD, "skin")
    loft.cap(grid[-1, ::-1], "skin")
