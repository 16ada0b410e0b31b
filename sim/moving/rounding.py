"""Snap rounding of one knot's outlines. It gives what `floor.snapping` gives for a tile, in a single call."""

import math

import numpy as np

from ..floor.snapping import DOUBT
from ..floor.tiles import Segments
from ..jit import Rows, helper, kernel
from .overlaps import boxes_round, overlaps

STOP = np.dtype([("line", np.int64), ("along", np.int64), ("pixel", np.int64)])


def rounded(lines: np.ndarray, patches: np.ndarray) -> Segments:
    """The fragments of (N, 2, 2) directed lines in units. Those of one patch are closed."""
    starts, ends, wholes = _routed(lines, _hot_pixels(lines))
    return Segments(starts, ends, patches[wholes], np.zeros(len(wholes), np.int64))


@kernel
def _hot_pixels(lines: np.ndarray) -> np.ndarray:
    """(P, 1, 2) those that hold an end or a crossing, some of them more than once."""
    boxes, found = boxes_round(lines), [(line[0, 0], line[0, 1]) for line in lines]
    ones, others = overlaps(boxes, boxes)
    for pair in range(len(ones)):
        one, other = ones[pair], others[pair]
        if one >= other or not _straddles(lines, one, other) or not _straddles(lines, other, one):
            continue
        x, y, end_x, end_y = lines[one, 0, 0], lines[one, 0, 1], lines[one, 1, 0], lines[one, 1, 1]
        before = _side(lines, other, x, y)
        share = before / (before - _side(lines, other, end_x, end_y))
        dx, dy = (end_x - x) * share + 0.5, (end_y - y) * share + 0.5
        for column in range(math.floor(dx - DOUBT), math.floor(dx + DOUBT) + 1):
            for row in range(math.floor(dy - DOUBT), math.floor(dy + DOUBT) + 1):
                found.append((x + column, y + row))
    return np.array(found).reshape(-1, 1, 2)


@kernel
def _routed(lines: np.ndarray, pixels: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each line goes through the center of every pixel that it passes. Gives the fragments' ends, and their lines."""
    which, near = overlaps(boxes_round(lines), boxes_round(pixels))
    stops, count, first = np.empty(len(which), STOP), 0, 0
    for pair in range(len(which)):
        line, x, y = which[pair], pixels[near[pair], 0, 0], pixels[near[pair], 0, 1]
        dx, dy = lines[line, 1, 0] - lines[line, 0, 0], lines[line, 1, 1] - lines[line, 0, 1]
        side, first = _side(lines, line, x, y), first if pair and which[pair - 1] == line else count
        spare = abs(dx) + abs(dy) - 2 * abs(side)
        # A pixel holds its low sides and not its high ones, which decides a line through its corner.
        if spare > 0 or (spare == 0 and (side > 0) != (dy > 0)):
            along = (x - lines[line, 0, 0]) * dx + (y - lines[line, 0, 1]) * dy
            _insert(stops[first : count + 1], line, along, near[pair])
            count += 1
    starts, ends, wholes, made = np.empty((count, 2), np.int64), np.empty((count, 2), np.int64), which.copy(), 0
    for stop in range(1, count):
        line, here, there = stops[stop].line, stops[stop - 1].pixel, stops[stop].pixel
        for axis in range(2):
            starts[made, axis], ends[made, axis], wholes[made] = pixels[here, 0, axis], pixels[there, 0, axis], line
        made += line == stops[stop - 1].line and (starts[made, 0] != ends[made, 0] or starts[made, 1] != ends[made, 1])
    return starts[:made], ends[:made], wholes[:made]


@helper
def _insert(stops: Rows, line: int, along: int, pixel: int) -> None:
    """Into sorted stops, of which the last is spare."""
    place = len(stops) - 1
    stops[place].line = line
    while place and stops[place - 1].along > along:
        stops[place].along, stops[place].pixel, place = stops[place - 1].along, stops[place - 1].pixel, place - 1
    stops[place].along, stops[place].pixel = along, pixel


@helper
def _side(lines: np.ndarray, line: int, x: int, y: int) -> int:
    """Positive for a point on a line's left."""
    ax, ay = lines[line, 0, 0], lines[line, 0, 1]
    return (lines[line, 1, 0] - ax) * (y - ay) - (lines[line, 1, 1] - ay) * (x - ax)


@helper
def _straddles(lines: np.ndarray, one: int, other: int) -> bool:
    start = _side(lines, other, lines[one, 0, 0], lines[one, 0, 1])
    end = _side(lines, other, lines[one, 1, 0], lines[one, 1, 1])
    return (start < 0 < end) or (end < 0 < start)
