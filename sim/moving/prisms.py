"""Upright convex prisms, of which all volumes of interaction are made, and how two of them bear on each other."""

import math
from enum import IntFlag
from typing import NamedTuple

import numpy as np

from ..floor.cells import NONE
from ..floor.tolerances import FLUSH
from ..floor.tree import Boxes
from ..jit import Row, Rows, helper, kernel
from .fleet import applied
from .overlaps import overlaps

CORNERS = 8  # of a box, and so the most of its outline in plan
TOUCHING = 1e-3  # m
ROUNDING = 1e-9  # m2


class Bearing(IntFlag):
    """Of something on a navigable zone (Lopez and Lamarche, section 4.2)."""

    REACHED = 1  # it is a zone that meets the zone's accessibility volume
    BLOCKS = 2  # its forbidden volume meets the zone
    HINDERS = 4  # its forbidden volume meets the zone's accessibility volume
    NEAR = 8  # the zone's cells may depend on it


REACHED, BLOCKS, HINDERS, NEAR = map(int, Bearing)
PRISM = np.dtype(
    [
        ("first", np.int64),  # its outline's points, counter-clockwise
        ("end", np.int64),
        ("low", np.float64, 3),  # the box round it
        ("high", np.float64, 3),
        ("mover", np.int64),  # or NONE, for the unmoving world
        ("is_zone", np.bool_),  # or else it is round a solid
    ],
    align=True,
)
CONTACT = np.dtype([("zone", np.int64), ("other", np.int64), ("bearing", np.int64)])  # other: a prism, or NONE


class Prisms(NamedTuple):
    rows: Rows  # PRISM
    points: np.ndarray  # (P, 2)


class Gait(NamedTuple):
    """What shapes the volumes, in metres."""

    stride: float
    up: float
    down: float
    height: float
    margin: float  # in plan, within which a gap may be too narrow for a body


@kernel
def wrap_boxes(prisms: Prisms, which: np.ndarray, corners: np.ndarray, matrices: np.ndarray, drops: np.ndarray) -> None:
    """Fit some of the last prisms round their (8, 3) corners, as each mover's matrix and drop put them."""
    box = np.empty((CORNERS, 3))
    for number in which:
        prism, own, start = prisms.rows[number], corners[number - len(prisms.rows)], 0
        for corner in range(CORNERS):
            place = applied(matrices[prism.mover], own[corner, 0], own[corner, 1], own[corner, 2])
            box[corner, 0], box[corner, 1], box[corner, 2] = place
            if box[corner, 0] + TOUCHING * box[corner, 1] < box[start, 0] + TOUCHING * box[start, 1]:
                start = corner
        prism.end, here = prism.first, start
        for axis in range(3):
            prism.low[axis], prism.high[axis] = box[:, axis].min(), box[:, axis].max()
        prism.low[2] -= drops[prism.mover]
        while prism.end < prism.first + CORNERS:
            prisms.points[prism.end, 0], prisms.points[prism.end, 1] = box[here, 0], box[here, 1]
            prism.end, here = prism.end + 1, _next_corner(box, here)
            if math.hypot(box[here, 0] - box[start, 0], box[here, 1] - box[start, 1]) < TOUCHING:
                break


@helper
def _next_corner(box: np.ndarray, here: int) -> int:
    best, x, y = here, 0.0, 0.0
    for corner in range(CORNERS):
        dx, dy = box[corner, 0] - box[here, 0], box[corner, 1] - box[here, 1]
        side, far = x * dy - y * dx, dx * dx + dy * dy
        if far > TOUCHING**2 and (side < -ROUNDING or (side < ROUNDING and far > x * x + y * y)):
            best, x, y = corner, dx, dy
    return best


@kernel
def wrap_cells(prisms: Prisms, cells: np.ndarray, edges: Rows, lows: np.ndarray, highs: np.ndarray) -> None:
    """A cell's prism and its points have the numbers of the cell and of its edges."""
    for cell in cells:
        prism = prisms.rows[cell]
        for edge in range(prism.first, prism.end):
            prisms.points[edge, 0], prisms.points[edge, 1] = edges[edge].ax, edges[edge].ay
        for axis in range(2):
            ring = prisms.points[prism.first : prism.end, axis]
            prism.low[axis], prism.high[axis] = ring.min(), ring.max()
        prism.low[2], prism.high[2] = lows[cell], highs[cell]


@kernel
def boxes_about(rows: Rows, which: np.ndarray, margin: float, bottom: float, top: float) -> Boxes:
    """Those of some prisms, swept as `Boxes.swept` does."""
    lows, highs = np.empty((len(which), 3)), np.empty((len(which), 3))
    for index, number in enumerate(which):
        for axis in range(3):
            lows[index, axis] = rows[number].low[axis] + (bottom if axis == 2 else -margin)
            highs[index, axis] = rows[number].high[axis] + (top if axis == 2 else margin)
    return Boxes(lows, highs)


@kernel
def meet_movers(prisms: Prisms, fresh: np.ndarray, shown: np.ndarray, is_changed: np.ndarray, gait: Gait) -> Rows:
    """The CONTACTs of the changed movers' prisms with all that are shown."""
    rows, count = prisms.rows, 0
    around = boxes_about(rows, fresh, gait.margin, -reach_of(gait), reach_of(gait))
    ones, others = overlaps(around, boxes_about(rows, shown, 0.0, 0.0, 0.0))
    for pair in range(len(ones)):
        one, other = fresh[ones[pair]], shown[others[pair]]
        ones[count], others[count] = one, other
        count += one < other or not is_changed[rows[other].mover]
    return meet_prisms(prisms, ones[:count], others[:count], gait)


@kernel
def reach_of(gait: Gait) -> float:
    """How far apart in height two prisms may be that bear on each other."""
    return max(gait.height + gait.up, gait.down) + FLUSH


@kernel
def meet_prisms(prisms: Prisms, ones: np.ndarray, others: np.ndarray, gait: Gait) -> Rows:
    """The CONTACTs, either way, of pairs of prisms."""
    found, count = np.empty(2 * len(ones), CONTACT), 0
    for index in range(len(ones)):
        one, other = prisms.rows[ones[index]], prisms.rows[others[index]]
        if one.mover == other.mover or not (one.is_zone or other.is_zone):
            continue
        if not (_bears(one, other, 0.0, gait) or _bears(other, one, 0.0, gait)):
            continue
        gap = _gap(prisms.points[one.first : one.end], prisms.points[other.first : other.end], gait.margin)
        for zone, second in ((ones[index], others[index]), (others[index], ones[index])):
            bearing = _bears(prisms.rows[zone], prisms.rows[second], gap, gait)
            found[count].zone, found[count].other, found[count].bearing = zone, second, bearing
            count += bearing != 0
    return found[:count]


@kernel
def meet_triangles(prisms: Prisms, zones: np.ndarray, corners: np.ndarray, triangles: np.ndarray, gait: Gait) -> Rows:
    """A CONTACT with the unmoving solids for each zone that has one, from pairs in order of zone."""
    found, count = np.empty(len(zones), CONTACT), 0
    for index, number in enumerate(zones):
        zone, own = prisms.rows[number], corners[triangles[index]]
        is_known = count > 0 and found[count - 1].zone == number
        if is_known and found[count - 1].bearing & BLOCKS:
            continue
        gap = _gap(prisms.points[zone.first : zone.end], own, gait.margin)
        bearing = _bearing(zone, own[:, 2].min(), own[:, 2].max(), False, gap, gait)
        if is_known:
            found[count - 1].bearing |= bearing
        elif bearing:
            found[count].zone, found[count].other, found[count].bearing, count = number, NONE, bearing, count + 1
    return found[:count]


@helper
def _bears(zone: Row, other: Row, gap: float, gait: Gait) -> int:
    return _bearing(zone, other.low[2], other.high[2], other.is_zone, gap, gait)


@helper
def _bearing(zone: Row, low: float, high: float, is_zone: bool, gap: float, gait: Gait) -> int:
    if not zone.is_zone or gap > gait.margin:
        return 0
    if is_zone:
        rise, fall = low - zone.high[2] - TOUCHING, zone.low[2] - high - TOUCHING
        is_reached = gap <= gait.stride and rise <= gait.up and fall <= gait.down
        return REACHED * is_reached + NEAR * (max(rise, fall) <= max(gait.up, gait.down))
    if high <= zone.low[2] + FLUSH or low - gait.height >= zone.high[2] + gait.up:
        return 0
    return NEAR + HINDERS * (gap <= gait.stride) + BLOCKS * (gap <= TOUCHING and low - gait.height < zone.high[2])


@helper
def _gap(one: np.ndarray, other: np.ndarray, enough: float) -> float:
    """Between two convex outlines, along the normal of a side of either. So it is never more than their distance."""
    gap = _gap_from(one, other, enough)
    return gap if gap > enough else max(gap, _gap_from(other, one, enough))


@helper
def _gap_from(ring: np.ndarray, other: np.ndarray, enough: float) -> float:
    gap = 0.0
    for side in range(len(ring)):
        x, y = ring[side, 1] - ring[side - 1, 1], ring[side - 1, 0] - ring[side, 0]
        length = math.sqrt(x * x + y * y)
        if length > TOUCHING:
            (low, high), (far_low, far_high) = _span(ring, x, y), _span(other, x, y)
            gap = max(gap, max(far_low - high, low - far_high) / length)
            if gap > enough:
                break
    return gap


@helper
def _span(ring: np.ndarray, x: float, y: float) -> tuple[float, float]:
    low, high = math.inf, -math.inf
    for point in range(len(ring)):
        along = ring[point, 0] * x + ring[point, 1] * y
        low, high = min(low, along), max(high, along)
    return low, high
