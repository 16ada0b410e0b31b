"""Splitting convex faces in two, and sharing out their segments between the halves."""

from typing import NamedTuple

import numpy as np

from ..jit import Row, Rows, helper, kernel
from .cells import NONE

ALONGSIDE = 0.1  # the sine of the angle under which a segment near a line runs along it
SHORTEST = 1e-6  # m
FINER = 0.1  # of the tolerance: how far a chord bends to meet the end of another chord

SEGMENT = np.dtype([("ax", np.float64), ("ay", np.float64), ("bx", np.float64), ("by", np.float64)])
SIDE = np.dtype(
    [
        ("origin", np.int64),
        ("twin", np.int64),
        ("next", np.int64),
        ("cell", np.int64),  # the given cell that it is in
        ("edge", np.int64),  # the given edge that it lies on, or NONE
    ]
)
POINT = np.dtype(
    [
        ("x", np.float64),
        ("y", np.float64),
        ("edge", np.int64),  # the given edge that it starts or lies on, or NONE
        ("given", np.bool_),  # whether it is a corner of a given cell
    ],
    align=True,
)
TASK = np.dtype([("side", np.int64), ("first", np.int64), ("end", np.int64)])  # a face, and its span of segments
USED = np.dtype([("sides", np.int64), ("points", np.int64)])


class Faces(NamedTuple):
    """Convex faces, cut from given cells."""

    sides: Rows  # SIDE, counter-clockwise round each face, face after face once they are cut
    points: Rows  # POINT


class Cutting(NamedTuple):
    sides: Rows
    points: Rows
    used: Rows  # (1,) USED
    tolerance: float


@kernel
def clip_all(faces: Faces, starts: np.ndarray, segments: Rows, tolerance: float, kept: np.ndarray) -> None:
    """Clip each segment to the face that has a given side, and flag those of which anything is left."""
    sides, points = faces
    for index in range(len(segments)):
        side = starts[index]
        while True:
            a, b = points[sides[side].origin], points[sides[sides[side].next].origin]
            kept[index] = _clip(segments[index], a, b, tolerance, segments[index])
            side = sides[side].next
            if side == starts[index] or not kept[index]:
                break


@kernel
def cut_all(cutting: Cutting, starts: np.ndarray, spans: np.ndarray, segments: Rows, tasks: Rows, stack: Rows) -> bool:
    """Cut the face at each start by its span of segments, in their order. False when out of room."""
    for cell in range(len(starts) - 1):
        count, waiting = spans[cell + 1] - spans[cell], 1
        for index in range(count):
            stack[index] = segments[spans[cell] + index]
        tasks[0].side, tasks[0].first, tasks[0].end = starts[cell], 0, count
        while waiting:
            task = tasks[waiting - 1]
            if task.first == task.end:
                waiting -= 1
                continue
            if cutting.used[0].points + 2 > len(cutting.points) or cutting.used[0].sides + 6 > len(cutting.sides):
                return False
            if 2 * task.end - task.first > len(stack) or waiting == len(tasks):
                return False
            chord = _cut(cutting, task.side, stack[task.first])
            task.first += 1
            if chord != NONE:
                _share_out(cutting, chord, stack, task, tasks[waiting])
                waiting += 1
    return True


@helper
def _share_out(cutting: Cutting, chord: int, stack: Rows, task: Row, other: Row) -> None:
    """Leave a task the face and the segments left of a chord, and give another those on the right."""
    twin = cutting.sides[chord].twin
    a, b = cutting.points[cutting.sides[chord].origin], cutting.points[cutting.sides[twin].origin]
    other.side, other.first, other.end = twin, task.end, task.end
    task.side, task.end = chord, task.first
    for index in range(task.first, other.first):
        other.end += _clip(stack[index], b, a, cutting.tolerance, stack[other.end])
        task.end += _clip(stack[index], a, b, cutting.tolerance, stack[task.end])


@helper
def _clip(segment: Row, a: Row, b: Row, tolerance: float, kept: Row) -> bool:
    """Write the part of a segment that is left of a line. False when there is none, or it runs along the line."""
    dx, dy, x, y = b.x - a.x, b.y - a.y, segment.ax, segment.ay
    run_x, run_y, width = segment.bx - x, segment.by - y, np.sqrt(dx * dx + dy * dy)
    start, rise = (dx * (y - a.y) - dy * (x - a.x)) / width, (dx * run_y - dy * run_x) / width
    farthest, length = max(start, start + rise), np.sqrt(run_x * run_x + run_y * run_y)
    if farthest <= 0 or (farthest < tolerance and abs(rise) < ALONGSIDE * length):
        return False
    first, last = -start / rise if start < 0 else 0.0, -start / rise if start + rise < 0 else 1.0
    kept.ax, kept.ay, kept.bx, kept.by = x + first * run_x, y + first * run_y, x + last * run_x, y + last * run_y
    return (last - first) * length > SHORTEST


@helper
def _left_by(cutting: Cutting, side: int, segment: Row) -> float:
    """How far a side's origin is to the left of a segment's line."""
    point, dx, dy = cutting.points[cutting.sides[side].origin], segment.bx - segment.ax, segment.by - segment.ay
    return (dx * (point.y - segment.ay) - dy * (point.x - segment.ax)) / np.sqrt(dx * dx + dy * dy)


@helper
def _cut(cutting: Cutting, start: int, segment: Row) -> int:
    """Split a face along a segment's line and give the new side, or NONE where that would only shave it."""
    sides, side = cutting.sides, start
    left, right, most, least = start, start, 0.0, 0.0
    while True:
        offset = _left_by(cutting, side, segment)
        if offset > most:
            left, most = side, offset
        if offset < least:
            right, least = side, offset
        side = sides[side].next
        if side == start:
            break
    if min(most, -least) <= cutting.tolerance:
        return NONE
    one, other = _crossing(cutting, left, segment), _crossing(cutting, right, segment)
    chord = cutting.used[0].sides
    cutting.used[0].sides += 2
    past_one, past_other = sides[one].next, sides[other].next
    for new, twin, behind, ahead in ((chord, chord + 1, one, past_other), (chord + 1, chord, other, past_one)):
        sides[new].origin, sides[new].twin, sides[new].next = sides[sides[behind].next].origin, twin, ahead
        sides[new].cell, sides[new].edge, sides[behind].next = sides[start].cell, NONE, new
    return chord


@helper
def _crossing(cutting: Cutting, side: int, segment: Row) -> int:
    """The first side from one on that ends on a segment's line. A side is split unless its corner is near enough."""
    sides, previous = cutting.sides, NONE
    here, there = _left_by(cutting, side, segment), _left_by(cutting, sides[side].next, segment)
    while (here > 0) == (there > 0):
        previous, side = side, sides[side].next
        here, there = there, _left_by(cutting, sides[side].next, segment)
    a, b = cutting.points[sides[side].origin], cutting.points[sides[sides[side].next].origin]
    at_a = abs(here) / (cutting.tolerance * (1.0 if a.given else FINER))
    at_b = abs(there) / (cutting.tolerance * (1.0 if b.given else FINER))
    if min(at_a, at_b) < 1:
        return previous if at_a < at_b else side
    point, share, twin = cutting.points[cutting.used[0].points], here / (here - there), sides[side].twin
    point.x, point.y, point.edge = a.x + share * (b.x - a.x), a.y + share * (b.y - a.y), sides[side].edge
    rest = _split(cutting, side)
    if twin != NONE:
        sides[side].twin = _split(cutting, twin)
        sides[twin].twin = rest
    cutting.used[0].points += 1
    return side


@helper
def _split(cutting: Cutting, side: int) -> int:
    """End a side at the next unused point, and give the new side that is the rest of it."""
    sides, rest = cutting.sides, cutting.used[0].sides
    cutting.used[0].sides += 1
    sides[rest] = sides[side]
    sides[rest].origin, sides[side].next = cutting.used[0].points, rest
    return rest
