"""What a body's neighbors and walls leave of its motion: linear limits, and the nearest motion that is within them."""

import math
from typing import NamedTuple

import numpy as np

from ...floor.cells import Subdivision
from ...jit import Row, Rows, helper, inlined
from ...paths.sight import SNUG, Probe, cast, near_walls, norm
from ..following import unit
from ..routes import walls_by
from ..state import Ground, spot_under
from .spines import Pair, approach, do_cross, share_along

MOST_LIMITS = 96
SWEEPS = 8
MET = 1e-4  # m or m/s: a sweep that changes less is the last
STATIONS = (0.0, 0.5, -0.5, 1.0, -1.0)  # shares along the spine from which walls are sought
SIDLING = 0.15  # how readily a long body gives way sideways, beside 1 for forward, back, and by a turn

LIMIT = np.dtype(
    [
        ("ahead", np.float64),  # how much of each part of a Motion closes the gap
        ("aside", np.float64),
        ("swing", np.float64),
        ("gap", np.float64),  # m; below 0 in an overlap
        ("most", np.float64),  # by which a motion may close it
        ("force", np.float64),  # scratch
    ]
)


class Motion(NamedTuple):
    """In a body's own space, in m or m/s. A disc's is that of the ground."""

    ahead: float
    aside: float  # to the left
    swing: float  # of the spine's front end to the left, by a turn about the middle


@inlined
def axis_of(spine: Row) -> tuple[float, float]:
    return (spine.way_x, spine.way_y) if spine.half else (1.0, 0.0)


@inlined
def to_own(spine: Row, x: float, y: float) -> tuple[float, float]:
    way_x, way_y = axis_of(spine)
    return x * way_x + y * way_y, y * way_x - x * way_y


@inlined
def to_ground(spine: Row, ahead: float, aside: float) -> tuple[float, float]:
    way_x, way_y = axis_of(spine)
    return ahead * way_x - aside * way_y, ahead * way_y + aside * way_x


@inlined
def add_limit(limits: Rows, count: int, closing: Motion, gap: float) -> int:
    """Gives the new count. Where there is no room for another, the limit with the widest gap is dropped."""
    slot = count
    if count == len(limits):
        slot = 0
        for index in range(count):
            slot = index if limits[index].gap > limits[slot].gap else slot
    limit = limits[slot]
    limit.ahead, limit.aside, limit.swing, limit.gap, limit.most = closing[0], closing[1], closing[2], gap, gap
    return max(count, slot + 1)


@inlined
def _closing(spine: Row, share: float, x: float, y: float) -> Motion:
    """For a gap in a unit direction from a place on the spine."""
    ahead, aside = to_own(spine, x, y)
    return Motion(ahead, aside, share * aside if spine.half else 0.0)


@helper
def limit_by_body(limits: Rows, count: int, spine: Row, pair: Pair, touch: float, reach: float) -> int:
    """Add a limit for each end of either spine whose gap is under `reach`, so that flanks lie steady side by side."""
    if do_cross(pair):
        x, y = unit(pair.x, pair.y)
        return add_limit(limits, count, _closing(spine, 0.0, x, y), -touch)
    for which in range(4):
        share, x, y = approach(pair, which)
        if 0 < x * x + y * y < (touch + reach) ** 2:
            distance = norm(x, y)
            count = add_limit(limits, count, _closing(spine, share, x / distance, y / distance), distance - touch)
    return count


@helper
def limit_by_walls(limits: Rows, count: int, ground: Ground, body: Row, mind: Row, spine: Row, reach: float) -> int:
    half = spine.half * (1 - spine.tuck)
    if walls_by(ground, body, mind, body.radius + half + reach) == 0:
        return count
    for station in STATIONS:
        if half or station == 0:
            count = _walls_from(limits, count, ground.subdivision, ground.probe, body, spine, (station * half, reach))
    return count


@inlined
def _walls_from(
    limits: Rows, count: int, subdivision: Subdivision, probe: Probe, body: Row, spine: Row, where: tuple[float, float]
) -> int:
    """`where` has the metres ahead of the middle from which to look, and the reach."""
    (along, reach), half = where, spine.half * (1 - spine.tuck)
    spot, done = cast(subdivision, spot_under(body), body.x + along * spine.way_x, body.y + along * spine.way_y)
    for wall in probe.walls[: near_walls(subdivision, probe, spot, body.radius + max(reach, half / 4))]:
        x, y, ahead, distance = -wall.away_x, -wall.away_y, along, wall.distance
        if done < 1:  # the spine goes through a wall
            distance -= max((1 - done) * along * (x * spine.way_x + y * spine.way_y), 0.0)
        elif distance > SNUG:  # a post may be nearer to the spine between two stations
            to_x, to_y = spot.x - body.x + distance * x, spot.y - body.y + distance * y
            ahead = half * share_along(to_x, to_y, half * spine.way_x, half * spine.way_y)
            to_x, to_y = to_x - ahead * spine.way_x, to_y - ahead * spine.way_y
            (x, y), distance = unit(to_x, to_y), norm(to_x, to_y)
        if distance < body.radius + reach:
            count = add_limit(
                limits, count, _closing(spine, ahead / (spine.half + 1e-12), x, y), distance - body.radius
            )
    return count


@helper
def nearest_within(limits: Rows, count: int, spine: Row, wanted: Motion) -> Motion:
    """By Hildreth's method. Where the limits leave nothing, the later ones count most."""
    (ahead, aside, swing), sidling = wanted, SIDLING if spine.half else 1.0
    for index in range(count):
        limits[index].force = 0
    for _ in range(SWEEPS):
        largest = 0.0
        for index in range(count):
            limit = limits[index]
            excess = limit.ahead * ahead + limit.aside * aside + limit.swing * swing - limit.most
            if excess > 0 or limit.force > 0:
                more = max(excess / (limit.ahead**2 + sidling * limit.aside**2 + limit.swing**2 + 1e-12), -limit.force)
                ahead, aside = ahead - more * limit.ahead, aside - more * sidling * limit.aside
                swing, limit.force, largest = swing - more * limit.swing, limit.force + more, max(largest, abs(more))
        if largest < MET:
            break
    return Motion(ahead, aside, swing)


@helper
def share_within(limits: Rows, count: int, motion: Motion, slack: float) -> float:
    """The most of a motion that passes no limit by over `slack`. None of them may forbid standing still."""
    share = 1.0
    for limit in limits[:count]:
        closing = limit.ahead * motion.ahead + limit.aside * motion.aside + limit.swing * motion.swing
        if closing > limit.most + slack:
            share = min(share, (limit.most + slack) / closing)
    return share


@inlined
def least_gap(limits: Rows) -> float:
    least = math.inf
    for limit in limits:
        least = min(least, limit.gap)
    return least
