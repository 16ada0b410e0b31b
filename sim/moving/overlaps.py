"""The pairs of boxes that touch, found on a grid in plan. For boxes that are searched once, a tree costs too much."""

import math

import numpy as np

from ..floor.tree import Boxes
from ..jit import helper, kernel

MOST_SLOTS = 1024  # along each side of the grid
SLOTS_ACROSS = 2  # at most, for the mean box

Frame = tuple[float, float, float, int, int]  # the grid's low corner, its slots a metre, its columns and its rows


@kernel
def overlaps(asked: Boxes, boxes: Boxes) -> tuple[np.ndarray, np.ndarray]:
    """Each pair of an asked box and another that touch, in order of the first."""
    frame, ones, others = _frame_of(boxes), [np.int64(0)][:0], [np.int64(0)][:0]
    bounds, members = _listed(boxes, frame)
    seen, (lows, highs) = np.full(len(boxes.lows), -1), boxes
    for one in range(len(asked.lows)):
        west, south, bottom = asked.lows[one, 0], asked.lows[one, 1], asked.lows[one, 2]
        east, north, top = asked.highs[one, 0], asked.highs[one, 1], asked.highs[one, 2]
        (left, lower), (right, upper) = _slot_of(frame, west, south), _slot_of(frame, east, north)
        for row in range(lower, upper + 1):
            for member in range(bounds[row * frame[3] + left], bounds[row * frame[3] + right + 1]):
                other = members[member]
                touches = (lows[other, 0] <= east) & (lows[other, 1] <= north) & (lows[other, 2] <= top)
                touches &= (highs[other, 0] >= west) & (highs[other, 1] >= south) & (highs[other, 2] >= bottom)
                if touches and seen[other] != one:
                    seen[other] = one
                    ones.append(np.int64(one))
                    others.append(np.int64(other))
    return np.array(ones), np.array(others)


@kernel
def boxes_round(corners: np.ndarray) -> Boxes:
    """Of (N, K, 3) polygons; or of (N, K, 2) ones, at height 0."""
    lows, highs = np.zeros((len(corners), 3)), np.zeros((len(corners), 3))
    for index in range(len(corners)):
        for axis in range(corners.shape[2]):
            low, high = math.inf, -math.inf
            for corner in range(corners.shape[1]):
                low, high = min(low, corners[index, corner, axis]), max(high, corners[index, corner, axis])
            lows[index, axis], highs[index, axis] = low, high
    return Boxes(lows, highs)


@kernel
def _listed(boxes: Boxes, frame: Frame) -> tuple[np.ndarray, np.ndarray]:
    """Where each slot's boxes begin, and those boxes. They are counted first, and then filled in backward."""
    bounds, members = np.zeros(frame[3] * frame[4] + 1, np.int64), np.zeros(0, np.int32)
    for is_counted in (False, True):
        for box in range(len(boxes.lows) - 1, -1, -1):
            left, lower = _slot_of(frame, boxes.lows[box, 0], boxes.lows[box, 1])
            right, upper = _slot_of(frame, boxes.highs[box, 0], boxes.highs[box, 1])
            for row in range(lower, upper + 1):
                for slot in range(row * frame[3] + left, row * frame[3] + right + 1):
                    bounds[slot] += -1 if is_counted else 1
                    if is_counted:
                        members[bounds[slot]] = box
        if not is_counted:
            bounds = np.cumsum(bounds)
            members = np.empty(bounds[-1], np.int32)
    return bounds, members


@helper
def _frame_of(boxes: Boxes) -> Frame:
    (lows, highs), count = boxes, len(boxes.lows)
    west, south, east, north, extent = math.inf, math.inf, -math.inf, -math.inf, 0.0
    for box in range(count):
        west, south = min(west, lows[box, 0]), min(south, lows[box, 1])
        east, north = max(east, highs[box, 0]), max(north, highs[box, 1])
        extent += max(highs[box, 0] - lows[box, 0], highs[box, 1] - lows[box, 1]) / count
    width, depth = east - west, north - south
    size = max(math.sqrt(width * depth / max(count, 1)), extent / SLOTS_ACROSS, max(width, depth) / MOST_SLOTS)
    if not 0 < size < math.inf:
        return 0.0, 0.0, 0.0, 1, 1
    return west, south, 1 / size, int(width / size) + 1, int(depth / size) + 1


@helper
def _slot_of(frame: Frame, x: float, y: float) -> tuple[int, int]:
    column, row = (x - frame[0]) * frame[2], (y - frame[1]) * frame[2]
    return int(min(column, frame[3] - 1)) if column > 0 else 0, int(min(row, frame[4] - 1)) if row > 0 else 0
