"""What of a drawing is shown: the lines between two heights, and the labels that have room on a screen."""

from collections.abc import Sequence

import numpy as np

Box = tuple[float, float, float, float]  # left, bottom, right and top, in pixels

MARGIN = 0.3  # m that a point may be behind what is drawn, and still count as seen
MARGIN_SHARE = 0.01  # of its depth, on top of that
DEPTH_STEP = 2.0**-23  # of a depth buffer, in normalized device coordinates


def between(lines: np.ndarray, low: float, high: float) -> np.ndarray:
    """The parts of (N, 2, 3) lines between two heights."""
    first, last = lines[:, :, 2].T
    lines = lines[(np.maximum(first, last) >= low) & (np.minimum(first, last) <= high)]
    runs, heights = lines[:, 1] - lines[:, 0], lines[:, :, 2]
    shifts = (np.clip(heights, low, high) - heights) / np.where(runs[:, 2:] == 0, 1, runs[:, 2:])
    return lines + shifts[:, :, None] * runs[:, None]


def on_screen(points: np.ndarray, matrix: np.ndarray, size: Sequence[int]) -> tuple[np.ndarray, np.ndarray]:
    """The (N, 2) pixels of points under a projection, and their depths, which are infinite out of view."""
    x, y, _, depths = matrix[:, :3] @ points.T + matrix[:, 3:]
    is_seen = (np.abs(x) < depths) & (np.abs(y) < depths)
    depths = np.where(is_seen, depths, np.inf)
    return (np.c_[x / depths, y / depths] + 1) / 2 * size, depths


def in_sight(points: np.ndarray, matrix: np.ndarray, buffer: np.ndarray) -> np.ndarray:
    """Whether each point is in view and before what a (rows, columns) depth buffer holds, from 0 near to 1 far."""
    pixels, depths = on_screen(points, matrix, buffer.shape[::-1])
    is_seen = np.isfinite(depths)
    (columns, rows), away = pixels[is_seen].astype(int).T, matrix[2, :3] / np.linalg.norm(matrix[2, :3])
    nearer = points[is_seen] - (MARGIN + MARGIN_SHARE * depths[is_seen, None]) * away
    z, w = matrix[2:, :3] @ nearer.T + matrix[2:, 3:]
    is_seen[is_seen] = z <= w * (2 * buffer[rows, columns].astype(float) - 1 + 2 * DEPTH_STEP)
    return is_seen


def overlaps(box: Box, others: Sequence[Box]) -> bool:
    left, bottom, right, top = box
    return any(left < other[2] and other[0] < right and bottom < other[3] and other[1] < top for other in others)
