"""Picks points in order, each clear of those picked before, so that asking for more changes no earlier one."""

import math
from typing import Any

import numpy as np

from ..jit import helper, kernel

STOREY = 1.0  # m of height within which two bodies are in each other's way
FUSSINESS = 25  # refusals in a row over which the wish for comfort fades
STOWAGE = 1.3  # times the area that a body's length adds: what it takes among others that face any way


@kernel
def pick_spaced(
    points: np.ndarray, radii: np.ndarray, fixed: int, wanted: int, comfort: float, patience: int, owners: Any = None
) -> tuple:
    """The indices of up to `wanted` points after the first `fixed`, which are taken already, and whether it gave up.

    It prefers a gap of `comfort` between bodies, and gives up after `patience` refusals in a row.
    With `owners`, a number under `wanted` for each point after the fixed, it picks one at most for each of those.
    """
    size, buckets = 2 * radii.max() + comfort, 1024
    while buckets < 2 * (fixed + wanted):
        buckets *= 2
    heads, nexts = np.full(buckets, -1, np.int64), np.empty(len(points), np.int64)
    picked, count, refusals = np.empty(wanted, np.int64), 0, 0
    has_one = np.zeros(0 if owners is None else wanted, np.bool_)
    for index in range(len(points)):
        if count == wanted or refusals >= patience:
            break
        column, line = math.floor(points[index, 0] / size), math.floor(points[index, 1] / size)
        if index >= fixed:
            if owners is not None and has_one[owners[index - fixed]]:
                continue
            gap = comfort * max(1 - refusals / FUSSINESS, 0.0)
            if is_taken(points, radii, heads, nexts, index, (column, line), gap):
                refusals += 1
                continue
            picked[count], count, refusals = index, count + 1, max(min(refusals, FUSSINESS) - 3, 0)
            if owners is not None:
                has_one[owners[index - fixed]] = True
        bucket = bucket_of(column, line, buckets)
        nexts[index], heads[bucket] = heads[bucket], index
    return picked[:count], refusals >= patience


def bulk_of(radius: Any, length: Any) -> Any:
    """The radius of the disc that a body is placed as. Long ones are then turned and shifted clear of each other."""
    spine = np.maximum(length - 2 * radius, 0)
    return np.where(spine > 0, np.sqrt(radius**2 + STOWAGE * 2 * radius * spine / math.pi), radius)


def overlaps(points: np.ndarray, radius: float, taken: np.ndarray, taken_radii: np.ndarray) -> np.ndarray:
    """Whether a body at each point overlaps one that is taken. A taken point may be NaN."""
    reach = radius + taken_radii.max(initial=0)
    low, high = points.min(axis=0, initial=np.inf) - reach, points.max(axis=0, initial=-np.inf) + reach
    near = ((low < taken) & (taken < high))[:, :2].all(axis=1)
    if not near.any():
        return np.zeros(len(points), bool)
    every = np.ascontiguousarray(np.r_[taken[near], points])
    return _overlaps(every, np.r_[taken_radii[near], np.full(len(points), radius)], int(near.sum()))


@kernel
def _overlaps(points: np.ndarray, radii: np.ndarray, fixed: int) -> np.ndarray:
    size, buckets = 2 * radii.max(), 1024
    while buckets < 2 * fixed:
        buckets *= 2
    heads, nexts, found = np.full(buckets, -1, np.int64), np.empty(fixed, np.int64), np.zeros(len(points), np.bool_)
    for index in range(len(points)):
        column, line = math.floor(points[index, 0] / size), math.floor(points[index, 1] / size)
        if index < fixed:
            bucket = bucket_of(column, line, buckets)
            nexts[index], heads[bucket] = heads[bucket], index
        else:
            found[index] = is_taken(points, radii, heads, nexts, index, (column, line), 0.0)
    return found[fixed:]


@helper
def bucket_of(column: int, line: int, buckets: int) -> int:
    return (column + line * 40503) & (buckets - 1)


@helper
def is_taken(
    points: np.ndarray, radii: np.ndarray, heads: np.ndarray, nexts: np.ndarray, index: int, square: tuple, gap: float
) -> bool:
    for around in range(9):
        other = heads[bucket_of(square[0] + around % 3 - 1, square[1] + around // 3 - 1, len(heads))]
        while other >= 0:
            x, y = points[other, 0] - points[index, 0], points[other, 1] - points[index, 1]
            reach = radii[other] + radii[index] + gap
            if x * x + y * y < reach * reach and abs(points[other, 2] - points[index, 2]) < STOREY:
                return True
            other = nexts[other]
    return False
