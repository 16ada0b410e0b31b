"""Finds the nearest of some marks, or counts them: in the squares near by, or in a tree whose boxes follow them."""

import math
from typing import NamedTuple

import numpy as np

from ...floor.cells import NONE
from ...floor.tree import FAN, Tree
from ...jit import Row, Rows, inlined, int64, kernel
from .marks import MARK, square_to
from .sight import View, is_in_sight
from .squares import FURTHEST, Squares, gather

TOO_FAR = -2  # in place of an answer
BLIND = 2.0  # in place of a cosine: sight plays no part
GRAIN, BITS = 0.5, 15  # m between the Hilbert curve's turns, and how often it halves


class Queries(NamedTuple):
    rows: np.ndarray  # (Q,) int64: who asks
    ranges: np.ndarray  # (Q,) m
    cosines: np.ndarray  # (Q,) of half the field of view, or BLIND
    selves: Rows = np.zeros(0, MARK)  # (Q,) their own marks, if it is they who must be seen by whom they find

    def part(self, at: np.ndarray | slice) -> "Queries":
        return Queries(*(values[at] if len(values) else values for values in self))


@kernel
def hilbert_codes(marks: Rows) -> np.ndarray:
    """Places along a curve that fills the plan without a jump, so that runs of marks in its order have tight boxes."""
    codes = np.zeros(len(marks), np.int64)
    for index, mark in enumerate(marks):
        x, y, code = int64(mark.x / GRAIN) + 2 ** (BITS - 1), int64(mark.y / GRAIN) + 2 ** (BITS - 1), 0
        for bit in range(BITS - 1, -1, -1):
            is_east, is_north = (x >> bit) & 1, (y >> bit) & 1
            code = (code << 2) | ((3 * is_east) ^ is_north)
            flip, swap = -(is_east & (1 - is_north)), (x ^ y) & (is_north - 1)
            x, y = x ^ swap ^ flip, y ^ swap ^ flip
        codes[index] = code if mark.is_there else -1
    return codes


@kernel
def refit(tree: Tree, marks: Rows) -> None:
    """Fit the boxes to the marks that are there, and label each node with how many it holds."""
    lows, highs, tree.labels[:] = tree.boxes.lows, tree.boxes.highs, 0
    for leaf, item in enumerate(tree.items):
        mark = marks[item]
        x = abs(mark.axis_x) * mark.length + abs(mark.axis_y) * mark.width if mark.is_there else -math.inf
        y = abs(mark.axis_y) * mark.length + abs(mark.axis_x) * mark.width if mark.is_there else -math.inf
        z, tree.labels[leaf] = mark.rise if mark.is_there else -math.inf, mark.is_there
        lows[leaf, 0], lows[leaf, 1], lows[leaf, 2] = mark.x - x, mark.y - y, mark.z - z
        highs[leaf, 0], highs[leaf, 1], highs[leaf, 2] = mark.x + x, mark.y + y, mark.z + z
    for level in range(1, len(tree.levels)):
        for place in range((tree.levels[level] - tree.levels[level - 1]) // FAN):
            node, first = tree.levels[level] + place, tree.levels[level - 1] + place * FAN
            tree.labels[node] = tree.labels[first : first + FAN].sum()
            for axis in range(3):
                low, high = math.inf, -math.inf
                for child in range(first, first + FAN):
                    low, high = min(low, lows[child, axis]), max(high, highs[child, axis])
                lows[node, axis], highs[node, axis] = low, high


@kernel
def search_near(view: View, squares: Squares, marks: Rows, queries: Queries, is_counting: bool) -> np.ndarray:
    """As `search_far`, but TOO_FAR for a query whose answer may lie beyond the squares that are looked in."""
    answers, found = np.full(len(queries.rows), TOO_FAR), np.empty(len(marks) + 1, np.int64)
    furthest = FURTHEST * squares.side - squares.widest
    for index, row in enumerate(queries.rows):
        body, height, most = view.bodies[row], view.heights[row], queries.ranges[index]
        reach, done = min(most if is_counting else squares.side, most), -1.0
        while answers[index] == TOO_FAR and reach <= furthest:
            limit, best, count = reach * abs(reach), NONE, 0
            for item in found[: gather(squares, body.x, body.y, max(reach, 0.0), found)]:
                square = square_to(marks[item], body, height)
                is_better = square > done and _is_better(square, item, limit, best)
                if is_better and _is_found(view, queries, index, marks[item], square):
                    count += 1
                    if not is_counting:
                        best, limit = item, square
            if count or not reach < most:
                answers[index] = count if is_counting else best
            reach, done = min(2 * reach, most), limit
    return answers


@kernel
def search_far(view: View, tree: Tree, marks: Rows, queries: Queries, is_counting: bool) -> np.ndarray:
    """For each query, how many other marks are in range; or else the nearest it finds, the first of equals, or NONE."""
    answers = np.zeros(len(queries.rows), np.int64)
    stack, squares = np.empty((FAN * len(tree.levels), 2), np.int64), np.empty(FAN * len(tree.levels))
    for index, row in enumerate(queries.rows):
        body, height = view.bodies[row], view.heights[row]
        limit, best, count = min(queries.ranges[index] * abs(queries.ranges[index]), 1e300), NONE, 0
        size, stack[0, 0], stack[0, 1], squares[0] = 1, len(tree.levels) - 1, 0, 0.0
        while size:
            size -= 1
            level, first, bottom = stack[size, 0], stack[size, 1], size
            if not squares[size] <= limit:
                continue
            for place in range(first, first + FAN):
                square = _square_to_box(tree, tree.levels[level] + place, body, height)
                if square > limit:
                    continue
                # A box that holds the asker is opened, so that it does not count itself.
                if is_counting and square > 0 and _square_across(tree, tree.levels[level] + place, body) < limit:
                    count += tree.labels[tree.levels[level] + place]
                    continue
                if level:
                    size = _push(stack, squares, (bottom, size), (level - 1, place * FAN), square)
                    continue
                item = tree.items[place]
                square = square_to(marks[item], body, height)
                if _is_better(square, item, limit, best) and _is_found(view, queries, index, marks[item], square):
                    count += 1
                    if not is_counting:
                        best, limit = item, square
        answers[index] = count if is_counting else best
    return answers


@inlined
def _is_better(square: float, item: int, limit: float, best: int) -> bool:
    return square < limit or (square == limit and (best == NONE or item < best))


@inlined
def _is_found(view: View, queries: Queries, index: int, mark: Row, square: float) -> bool:
    row, cosine = queries.rows[index], queries.cosines[index]
    if mark.row == row or square > mark.range * mark.range:
        return False
    if len(queries.selves):
        return mark.row != NONE and is_in_sight(view, int64(mark.row), queries.selves[index], cosine)
    return cosine == BLIND or is_in_sight(view, row, mark, cosine)


@inlined
def _square_to_box(tree: Tree, node: int, body: Row, height: float) -> float:
    """Never more than the square to a mark in it, whatever the rounding."""
    lows, highs = tree.boxes.lows, tree.boxes.highs
    x = max(lows[node, 0] - body.x, body.x - highs[node, 0], 0.0)
    y = max(lows[node, 1] - body.y, body.y - highs[node, 1], 0.0)
    z = max(lows[node, 2] - body.z - height, body.z - highs[node, 2], 0.0)
    return (x * x + y * y + z * z) * (1 - 1e-9)


@inlined
def _square_across(tree: Tree, node: int, body: Row) -> float:
    """To a box's farthest corner."""
    lows, highs = tree.boxes.lows, tree.boxes.highs
    x = max(highs[node, 0] - body.x, body.x - lows[node, 0])
    y = max(highs[node, 1] - body.y, body.y - lows[node, 1])
    z = max(highs[node, 2] - body.z, body.z - lows[node, 2])
    return x * x + y * y + z * z


@inlined
def _push(stack: np.ndarray, squares: np.ndarray, span: tuple[int, int], nodes: tuple[int, int], square: float) -> int:
    """Put nodes among the stack's entries of a span, so that the nearest is on top. Gives the new size."""
    slot = span[1]
    while slot > span[0] and squares[slot - 1] < square:
        stack[slot, 0], stack[slot, 1], squares[slot] = stack[slot - 1, 0], stack[slot - 1, 1], squares[slot - 1]
        slot -= 1
    stack[slot, 0], stack[slot, 1], squares[slot] = nodes[0], nodes[1], square
    return span[1] + 1
