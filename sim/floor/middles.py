"""The lifted triangle at the middle of each cell, found by walking there over the floor.

Straightening may have taken a wall a little way over another storey, but not the middle of its cell.
"""

import numpy as np

from ..jit import Rows, helper, kernel
from .arrays import dot
from .cells import NONE, Subdivision
from .lift import Lifted
from .tolerances import SLACK

ROUNDING = 1e-8  # m

Pair = tuple[float, float]

WALK = np.dtype(
    [
        ("triangle", np.int64),  # the lifted triangle that it starts in
        ("start", np.float64, 2),
        ("goal", np.float64, 2),
    ]
)


def middle_triangles(floor: Lifted, subdivision: Subdivision, seeds: np.ndarray) -> np.ndarray:
    """`seeds` has an edge of the lifted triangles at the start of each of the cells' edges."""
    cells, edges = subdivision
    homes, corners = subdivision.homes(), np.c_[edges["ax"], edges["ay"]]
    middles = np.add.reduceat(corners, cells["first"]) / np.bincount(homes)[:, None]
    tails, heads = floor.corners[seeds // 3, seeds % 3], floor.corners[seeds // 3, (seeds + 1) % 3]
    shares = (dot(corners - tails, heads - tails) / dot(heads - tails, heads - tails)).clip(0, 1)
    starts, found = tails + shares[:, None] * (heads - tails), np.full(len(cells), NONE, np.int64)
    _first_arrivals(floor, _walks(seeds // 3, starts, middles[homes]), homes, ROUNDING, found)
    # Where specks of wall hem in every corner of a cell, come through a portal, the widest first.
    missing = len(found) + 1
    while 0 < (found == NONE).sum() < missing:
        missing = (found == NONE).sum()
        ways = np.flatnonzero((found[homes] == NONE) & (np.r_[found, NONE][edges["beyond"]] != NONE))
        ways = ways[np.argsort(-edges["width"][ways], kind="stable")]
        doors = (corners[ways] + np.c_[edges["bx"][ways], edges["by"][ways]]) / 2
        beyond, reached = edges["beyond"][ways], np.full(len(ways), NONE, np.int64)
        _first_arrivals(floor, _walks(found[beyond], middles[beyond], doors), np.arange(len(ways)), ROUNDING, reached)
        _first_arrivals(floor, _walks(reached, doors, middles[homes[ways]]), homes[ways], ROUNDING, found)
    _first_arrivals(floor, _walks(seeds // 3, starts, middles[homes]), homes, SLACK, found)
    return np.where(found == NONE, seeds[cells["first"]] // 3, found)  # a sliver may lie wholly in a straightened wall


def _walks(triangles: np.ndarray, starts: np.ndarray, goals: np.ndarray) -> Rows:
    walks = np.empty(len(triangles), WALK)
    walks["triangle"], walks["start"], walks["goal"] = triangles, starts, goals
    return walks


def _first_arrivals(floor: Lifted, walks: Rows, slots: np.ndarray, lane: float, found: np.ndarray) -> None:
    """Fill each empty slot of `found` with the triangle where the first of its walks to get through ends."""
    marks, queue = np.full((2, len(floor.corners)), NONE, np.int64)
    _walk_all(floor, walks, slots.astype(np.int64), lane, marks, queue, found)


@kernel
def _walk_all(
    floor: Lifted, walks: Rows, slots: np.ndarray, lane: float, marks: np.ndarray, queue: np.ndarray, found: np.ndarray
) -> None:
    for index in range(len(walks)):
        walk = walks[index]
        if found[slots[index]] == NONE and walk.triangle != NONE:
            queue[0], marks[walk.triangle] = walk.triangle, index
            found[slots[index]] = _walk(
                floor, (walk.start[0], walk.start[1]), (walk.goal[0], walk.goal[1]), lane, marks, queue
            )


@helper
def _walk(floor: Lifted, start: Pair, goal: Pair, lane: float, marks: np.ndarray, queue: np.ndarray) -> int:
    """The triangle at the end of a walk from the queued one that keeps within `lane` of a line, or NONE."""
    dx, dy = goal[0] - start[0], goal[1] - start[1]
    length, head, queued = np.sqrt(dx * dx + dy * dy), 0, 1
    while head < queued:
        triangle, arrived = queue[head], True
        head += 1
        for side in range(3):
            ax, ay = floor.corners[triangle, side, 0] - start[0], floor.corners[triangle, side, 1] - start[1]
            bx = floor.corners[triangle, (side + 1) % 3, 0] - start[0]
            by = floor.corners[triangle, (side + 1) % 3, 1] - start[1]
            arrived &= (bx - ax) * (dy - ay) >= (by - ay) * (dx - ax)
            twin = floor.twins[3 * triangle + side]
            if twin == NONE or marks[twin // 3] == marks[triangle]:
                continue
            a, b = (dx * ay - dy * ax) / length, (dx * by - dy * bx) / length
            span = cut_short(cut_short((0.0, 1.0), a - lane, b - lane), -a - lane, -b - lane)
            a, b = (dx * ax + dy * ay) / length, (dx * bx + dy * by) / length
            span = cut_short(cut_short(span, a - length - lane, b - length - lane), -a - lane, -b - lane)
            if span[0] < span[1]:
                marks[twin // 3], queue[queued] = marks[triangle], twin // 3
                queued += 1
        if arrived:
            return triangle
    return NONE


@helper
def cut_short(span: Pair, a: float, b: float) -> Pair:
    """The part of a span of 0 to 1 where the line from the value a to the value b is not positive."""
    if a > 0:
        return (1.0 if b > 0 else max(span[0], a / (a - b))), span[1]
    return span[0], (min(span[1], a / (a - b)) if b > 0 else span[1])
