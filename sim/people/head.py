"""The built-in human's head: skull, face and hair."""

import numpy as np

from .loft import Loft, Section, around, outline
from .looks import Figure

SIDES = 16
SKULL = (
    Section(1.738, 0.005, 0, 0.03, 0.038, 0.027),
    Section(1.722, 0.007, 0, 0.064, 0.074, 0.054),
    Section(1.692, 0.009, 0, 0.086, 0.094, 0.071),
    Section(1.656, 0.01, 0, 0.093, 0.099, 0.075),
    Section(1.632, 0.01, 0, 0.088, 0.096, 0.074),
    Section(1.6, 0.015, 0, 0.088, 0.086, 0.07),
    Section(1.565, 0.025, 0, 0.078, 0.07, 0.061),
    Section(1.535, 0.045, 0, 0.053, 0.055, 0.044),
    Section(1.521, 0.06, 0, 0.028, 0.03, 0.022),
)
NOSE = (
    Section(1.645, 0.094, 0, 0.007, 0.004, 0.007),
    Section(1.603, 0.101, 0, 0.021, 0.006, 0.014),
    Section(1.591, 0.1, 0, 0.012, 0.006, 0.016),
)
# Center and radii, on the left.
EYE = ((0.088, 0.032, 1.635), (0.006, 0.011, 0.006))
BROW = ((0.089, 0.033, 1.655), (0.009, 0.019, 0.004))
EAR = ((0.002, 0.074, 1.622), (0.015, 0.008, 0.028))
MOUTH = ((0.096, 0, 1.568), (0.0075, 0.022, 0.0016))
BUN = ((-0.108, 0, 1.685), (0.042, 0.044, 0.042))
# The height of the hair's edge by degrees from the front.
HAIRLINES = {
    "short": {0: 1.698, 40: 1.7, 62: 1.665, 72: 1.63, 90: 1.652, 112: 1.62, 140: 1.585, 180: 1.575},
    "bun": {0: 1.7, 35: 1.69, 65: 1.648, 90: 1.645, 115: 1.61, 180: 1.585},
    "bob": {0: 1.69, 30: 1.678, 48: 1.655, 62: 1.54, 110: 1.525, 180: 1.52},
}
HAIR_SIDES, HAIR_ROWS = 24, 7
HAIR_THICKNESS = 0.012
WIDEST = 1.656  # the height from which a bob hangs straight


def add_head(loft: Loft, figure: Figure) -> None:
    loft.closed([outline(section, around(SIDES), 0.03) for section in SKULL], _on_head, "skin")
    loft.closed([outline(section, around(6)) for section in NOSE], _on_head, "skin")
    loft.blob(*MOUTH, "head", "eyes")
    loft.closed(_hair(figure.hair), _on_head, "hair")
    if figure.hair == "bun":
        loft.blob(*BUN, "head", "hair", sides=10)
    for loft.sign in (-1, 1):
        loft.blob(*EYE, "head", "eyes")
        loft.blob(*BROW, "head", "hair")
        loft.blob(*EAR, "head", "skin")


def _on_head(_: np.ndarray) -> dict[str, float]:
    return {"head": 1}


def _hair(style: str) -> list[np.ndarray]:
    """Rings over the skull from the crown to the hairline, and a last one tucked under the skin."""
    angles, line = around(HAIR_SIDES), HAIRLINES[style]
    edge = np.interp(np.degrees(np.minimum(angles, 2 * np.pi - angles)), list(line), list(line.values()))
    crown, rings = SKULL[0].z, []
    for share in np.linspace(0, 1, HAIR_ROWS):
        thickness = HAIR_THICKNESS * (1 if style == "bob" else 1 - 0.6 * share**4)
        heights = crown + (edge - crown) * share**1.6
        points = _on_skull(angles, np.maximum(heights, WIDEST) if style == "bob" else heights, thickness)
        points[:, 2] = heights + HAIR_THICKNESS * (1 - share)
        rings.append(points)
    return [*rings, _on_skull(angles, edge, -HAIR_THICKNESS / 2)]


def _on_skull(angles: np.ndarray, heights: np.ndarray, thickness: float) -> np.ndarray:
    columns, points = np.array(SKULL[::-1]).T, []
    for angle, height in zip(angles, heights, strict=True):
        z, x, y, *radii = (float(np.interp(height, columns[0], column)) for column in columns)
        points.append(outline(Section(z, x, y, *(radius + thickness for radius in radii)), np.array([angle]), 0.03))
    return np.concatenate(points)
