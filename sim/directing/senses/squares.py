"""Marks sorted by the squares of the plan. They are quicker than a tree to make, and to ask for what is near."""

import math
from typing import NamedTuple

import numpy as np

from ...jit import Rows, inlined, int64, kernel

EVEN, CROWDED = 2.5, 6.0  # marks in a mark's square: what is aimed at, and over which the squares are made smaller
LEAST_SIDE = 0.25  # m
FURTHEST = 8  # squares from the asker's to the last that is looked in
LEAST_WIDTH = 32  # squares in a line of the table, so that none is looked in twice


class Squares(NamedTuple):
    """They wrap round a table, whose size does not depend on the scene's."""

    firsts: np.ndarray  # (W * W + 1,) where each square begins in the others; the last is how many marks are there
    items: np.ndarray  # indices of marks
    xs: np.ndarray  # of their middles
    ys: np.ndarray
    width: int  # W, a power of two
    side: float  # m
    widest: float  # m in plan from a mark's middle to its furthest corner
    bounds: tuple[float, float, float, float]  # of the middles: west, south, east and north


@kernel
def squares_of(marks: Rows) -> Squares:
    items, (xs, ys) = np.empty(len(marks), np.int64), np.empty((2, len(marks)))
    west, south, east, north, widest, count, width = math.inf, math.inf, -math.inf, -math.inf, 0.0, 0, LEAST_WIDTH
    for item, mark in enumerate(marks):
        if mark.is_there:
            items[count], xs[count], ys[count], count = item, mark.x, mark.y, count + 1
            west, south, east, north = min(west, mark.x), min(south, mark.y), max(east, mark.x), max(north, mark.y)
            widest = max(widest, mark.length + mark.width)
    while width * width < count:
        width *= 2
    area = max((east - west) * (north - south), max(east - west, north - south) ** 2 / count) if count else 0.0
    side = math.sqrt((EVEN - 1) * area / max(count, 1))
    homes, firsts, crowding = np.empty(count, np.int64), np.empty(width * width + 1, np.int64), EVEN
    for _ in range(3):
        side, firsts[:], pairs = max(side * math.sqrt(EVEN / crowding), LEAST_SIDE), 0, 0
        scale, mask = 1 / side, width * width - 1
        for index in range(count):
            homes[index] = (math.floor(ys[index] * scale) * width + math.floor(xs[index] * scale)) & mask
            pairs += 2 * firsts[homes[index]] + 1
            firsts[homes[index]] += 1
        crowding = pairs / max(count, 1)
        if crowding < CROWDED:
            break
    firsts, order = np.cumsum(firsts), np.empty(count, np.int64)
    for index in range(count):
        firsts[homes[index]] -= 1
        order[firsts[homes[index]]] = index
    return Squares(firsts, items[order], xs[order], ys[order], width, side, widest, (west, south, east, north))


@inlined
def gather(squares: Squares, x: float, y: float, reach: float, found: np.ndarray) -> int:
    """Put in `found`, which is longer than the marks, all that may be within a reach in plan. Gives their number."""
    (west, south, east, north), reach = squares.bounds, (reach + squares.widest) * (1 + 1e-9)
    if max(west - x, x - east, south - y, y - north) > reach:
        return 0
    count, mask, total, scale = 0, len(squares.firsts) - 2, len(squares.items), 1 / squares.side
    left, right = math.floor((x - reach) * scale), math.floor((x + reach) * scale)
    for line in range(math.floor((y - reach) * scale), math.floor((y + reach) * scale) + 1):
        first, last = (line * squares.width + left) & mask, (line * squares.width + right) & mask
        for place in range(squares.firsts[first], squares.firsts[last + 1] + total * int64(last < first)):
            slot = np.uint64(place - total * int64(place >= total))
            found[np.uint64(count)] = squares.items[slot]
            count += (squares.xs[slot] - x) ** 2 + (squares.ys[slot] - y) ** 2 <= reach * reach
    return count
