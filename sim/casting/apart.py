"""Deals by weight so that neighbors differ. Each person heeds only earlier ones, so a later one changes nobody."""

import math

import numpy as np

from ..jit import helper, kernel

NEAR = 4.0  # m within which two people are neighbors
CLOSENESS = np.array([1.0, 0.9, 0.8, 0.7, 0.55, 0.4, 0.3, 0.2])  # how much each neighbor counts, the nearest first
NOBODY = -1
WISH = 0.3  # how much a person's own draw counts beside that
DEBT = 0.25  # and each time that a choice has been dealt less often than its weight asks


def find_neighbors(starts: np.ndarray, lags: np.ndarray, leads: np.ndarray) -> np.ndarray:
    """(N, K) the rows of each one's nearest earlier people, or NOBODY.

    `lags` are the metres that each could have walked before it appears, and `leads` those that it soon gains by pace.
    """
    return _nearest_earlier(np.c_[starts[:, :2], lags, starts[:, 2], leads] / NEAR, len(CLOSENESS))


def among(neighbors: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """The neighbors of the people of some rows, in order, as indices into those rows. Others become NOBODY."""
    near = neighbors[rows]
    slots = np.searchsorted(rows, near)
    return np.where(rows[np.minimum(slots, len(rows) - 1)] == near, slots, NOBODY).astype(np.int32)


def deal_apart(weights: np.ndarray, draws: np.ndarray, rivals: np.ndarray, closeness: np.ndarray) -> np.ndarray:
    """(N,) a choice for each even draw, in the shares of the weights. `rivals` and `closeness` are (N, K)."""
    choices = np.empty(len(draws), np.int64)
    deal_after(choices, 0, np.asarray(weights, float) / np.sum(weights), draws, rivals, closeness)
    return choices


@kernel
def deal_after(
    choices: np.ndarray, first: int, shares: np.ndarray, draws: np.ndarray, rivals: np.ndarray, closeness: np.ndarray
) -> None:
    """Fill `choices` from the row `first`, at which the other arrays begin. Those before it may be NOBODY.

    A choice scores by how much rarer than its share it is, both among the rivals and among all who were dealt so far.
    """
    debts, scores = np.zeros(len(shares)), np.zeros(len(shares))
    for row in range(len(draws)):
        crowding, below, best = 0.0, 0.0, NOBODY
        for choice in range(len(shares)):
            debts[choice] += shares[choice]
            scores[choice] = DEBT * debts[choice] + WISH * (below <= draws[row] < below + shares[choice])
            below += shares[choice]
        for slot in range(rivals.shape[1]):
            rival = rivals[row, slot]
            if rival != NOBODY and choices[rival] != NOBODY:
                scores[choices[rival]] -= closeness[row, slot]
                crowding += closeness[row, slot]
        for choice in range(len(shares)):
            scores[choice] += crowding * shares[choice]
            if shares[choice] > 0 and (best == NOBODY or scores[choice] > scores[best]):
                best = choice
        choices[first + row] = best
        debts[best] -= 1


@kernel
def _nearest_earlier(points: np.ndarray, count: int) -> np.ndarray:
    """Of those within 1. The first three coordinates sort the points into cubes."""
    buckets = 1024
    while buckets < 2 * len(points):
        buckets *= 2
    heads, nexts = np.full(buckets, NOBODY, np.int64), np.empty(len(points), np.int64)
    found, gaps = np.full((len(points), count), NOBODY, np.int32), np.ones((len(points), count))
    for row in range(len(points)):
        x, y, z = math.floor(points[row, 0]), math.floor(points[row, 1]), math.floor(points[row, 2])
        for around in range(27):
            other = heads[_bucket(x + around % 3 - 1, y + around // 3 % 3 - 1, z + around // 9 - 1, buckets)]
            while other != NOBODY:
                _note(points, found, gaps, row, other)
                other = nexts[other]
        bucket = _bucket(x, y, z, buckets)
        nexts[row], heads[bucket] = heads[bucket], row
    return found


@helper
def _bucket(x: int, y: int, z: int, buckets: int) -> int:
    return (x + y * 40503 + z * 1000003) & (buckets - 1)


@helper
def _note(points: np.ndarray, found: np.ndarray, gaps: np.ndarray, row: int, other: int) -> None:
    """Put `other` in its place among the nearest of `row`."""
    gap, slot = 0.0, found.shape[1] - 1
    for axis in range(points.shape[1]):
        gap += (points[row, axis] - points[other, axis]) ** 2
    if gap < gaps[row, slot]:
        while slot > 0 and gap < gaps[row, slot - 1]:
            found[row, slot], gaps[row, slot] = found[row, slot - 1], gaps[row, slot - 1]
            slot -= 1
        found[row, slot], gaps[row, slot] = other, gap
