"""A picture to draw on, in pixels from its top left corner. Its words are only listed: whoever has a font sets them."""

from typing import NamedTuple

import numpy as np

from ..floor.arrays import owners_of, spans
from ..pictures import png_of
from ..survey.palette import Color

FINE = 2  # dots along a pixel, for smooth edges
DOTS_AT_ONCE = 1_000_000
INK = (0.13, 0.14, 0.16)


class Words(NamedTuple):
    text: str
    x: float
    y: float  # of the baseline
    size: float = 15
    anchor: float = 0  # the share of their width that is left of x
    color: Color = INK
    room: float = np.inf  # wider words are cut short


class Canvas:
    def __init__(self, width: int, height: int) -> None:
        self.dots = np.full((FINE * height, FINE * width, 3), 255, np.uint8)
        self.words: list[Words] = []

    def box(self, left: float, top: float, right: float, bottom: float, color: Color) -> None:
        left, top, right, bottom = (max(round(FINE * each), 0) for each in (left, top, right, bottom))
        self.dots[top:bottom, left:right] = _bytes(color)

    def paste(self, left: int, top: int, colors: np.ndarray) -> None:
        """(H, W, 3) colors."""
        dots = _bytes(colors).repeat(FINE, axis=0).repeat(FINE, axis=1)
        self.dots[FINE * top : FINE * top + len(dots), FINE * left : FINE * left + dots.shape[1]] = dots

    def lines(self, lines: np.ndarray, colors: np.ndarray | Color, width: float) -> None:
        """(N, 2, 2) lines with round ends, so that one of no length is a dot. One with a NaN is left out."""
        is_real = np.isfinite(lines).all(axis=(1, 2))
        inks, lines = np.broadcast_to(_bytes(colors), (len(lines), 3))[is_real], FINE * lines[is_real]
        runs, pen = lines[:, 1] - lines[:, 0], _pen(width)
        counts = np.abs(runs).max(axis=1).astype(np.int64) + 2
        for rows in np.array_split(np.arange(len(lines)), counts.sum() * len(pen) // DOTS_AT_ONCE + 1):
            owners = rows[owners_of(counts[rows])]
            shares = spans(np.zeros_like(rows), counts[rows]) / (counts[owners] - 1)
            dots = np.rint(lines[owners, 0] + shares[:, None] * runs[owners]).astype(np.int64)[:, None] + pen
            x, y = (np.clip(dots[..., axis], 0, self.dots.shape[1 - axis] - 1) for axis in (0, 1))
            self.dots[y, x] = inks[owners, None]

    def png(self) -> bytes:
        """With no words."""
        parts = (self.dots[row::FINE, column::FINE].astype(np.uint16) for row in range(FINE) for column in range(FINE))
        return png_of((np.add.reduce(list(parts)) // FINE**2).astype(np.uint8))


def _bytes(colors: np.ndarray | Color) -> np.ndarray:
    return np.rint(255 * np.asarray(colors)).astype(np.uint8)


def _pen(width: float) -> np.ndarray:
    """(K, 2) the dots of a round pen."""
    across = max(round(FINE * width), 1)
    dots = np.indices((across, across)).reshape(2, -1).T
    return dots[np.hypot(*(dots - (across - 1) / 2).T) <= across / 2] - across // 2
