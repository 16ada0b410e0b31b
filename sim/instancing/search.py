"""The nearest of many shapes. Two shapes are as far apart as their farthest pair of markers."""

from typing import NamedTuple

import numpy as np

from ..jit import float32, inlined, kernel

SLACK = 1.001  # so that rounding hides no tie


class Index(NamedTuple):
    points: np.ndarray  # (E, M, 3) float32
    neighbors: np.ndarray  # (E, E) int32: for each shape all of them, the nearest first
    gaps: np.ndarray  # (E, E) float32, m², in that order


def index_of(points: np.ndarray) -> Index:
    gaps = _gaps(points)
    order = np.argsort(gaps, axis=1)
    return Index(points, order.astype(np.int32), np.take_along_axis(gaps, order, axis=1))


@kernel
def nearest(index: Index, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each of some shapes the nearest, or the first of those, and its squared distance.

    The search starts from the answer before, and only what is under twice as far from that can be nearer.
    """
    found, squares = np.zeros(len(points), np.int32), np.full(len(points), np.inf, np.float32)
    best = 0
    for row in range(len(points) if len(index.points) else 0):
        start, least = best, _square(points, row, index.points, best, float32(np.inf))
        rank, limit = 1, 4 * SLACK * least
        while rank < len(index.points) and index.gaps[start, rank] <= limit:
            other, rank = index.neighbors[start, rank], rank + 1
            square = _square(points, row, index.points, other, least)
            if square < least or (square == least and other < best):
                best, least = other, square
                start, rank, limit = best, 1, 4 * SLACK * least
        found[row], squares[row] = best, least
    return found, squares


@kernel
def nearest_of_all(known: np.ndarray, points: np.ndarray) -> np.ndarray:
    """With no index, which would cost more than it saved for a few shapes."""
    found = np.zeros(len(points), np.int32)
    for row in range(len(points)):
        least = float32(np.inf)
        for other in range(len(known)):
            square = _square(points, row, known, other, least)
            if square < least:
                found[row], least = other, square
    return found


@kernel
def uncovered(known: np.ndarray, points: np.ndarray, order: np.ndarray, reach: float) -> np.ndarray:
    """Those of some shapes, taken in an order, that are out of reach of all that are known or were taken before."""
    taken, count, limit = np.empty(len(points), np.int64), 0, float32(reach * reach)
    for row in order:
        is_new = True
        for other in range(len(known) + count):
            if other < len(known):
                is_new = _square(points, row, known, other, limit) > limit
            else:
                is_new = _square(points, row, points, taken[other - len(known)], limit) > limit
            if not is_new:
                break
        if is_new:
            taken[count], count = row, count + 1
    return taken[:count]


@kernel
def _gaps(points: np.ndarray) -> np.ndarray:
    gaps = np.zeros((len(points), len(points)), np.float32)
    for row in range(len(points)):
        for other in range(row):
            gaps[row, other] = gaps[other, row] = _square(points, row, points, other, float32(np.inf))
    return gaps


@inlined
def _square(points: np.ndarray, row: int, others: np.ndarray, other: int, enough: float) -> float:
    """The squared distance, or something above `enough` if it is."""
    most = float32(0)
    for marker in range(points.shape[1]):
        x, y = points[row, marker, 0] - others[other, marker, 0], points[row, marker, 1] - others[other, marker, 1]
        z = points[row, marker, 2] - others[other, marker, 2]
        most = max(most, x * x + y * y + z * z)
        if most > enough:
            break
    return most
