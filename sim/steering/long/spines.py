"""A long body is all that is within its radius of its spine, a line along its heading. A disc's spine is a point."""

import math
from typing import NamedTuple

import numpy as np

from ...jit import Row, Rows, helper, inlined, kernel
from ...paths.sight import norm
from ...scalars import clamp
from ..grid import Grid

SPINE = np.dtype(
    [
        ("half", np.float64),  # m from the body's middle to either end of it; 0 for a disc
        ("way_x", np.float64),  # the heading as a unit vector
        ("way_y", np.float64),
        ("next_turn", np.float64),  # with the mind's `next`: radians a second for a velocity, and radians for a push
        ("facing", np.float64),  # radians to which one who stands is to turn; else NaN
        ("futile", np.float64),  # seconds without getting on, of which those count less in which it moves freely
        ("thwarted", np.float64),  # such seconds that others have cost it near its goal, or that those who stand have
        ("nearest", np.float64),  # m: the least that has been left of its way, since it came near its goal
        ("balked", np.float64),  # seconds for which it has had no room to turn round
        ("wedged", np.float64),  # seconds for which walls alone have held it up
        ("tuck", np.float64),  # 0 to 1: the share of its spine that walls do not stop, where it has been wedged
        ("retreat", np.float64),  # m that it backs before it goes anywhere, as its head is over a rim
        ("leans", np.bool_),  # it is to stop with its head over a wall, as at a trough
        ("is_backing", np.bool_),
        ("is_first", np.bool_),  # all whom it touches leave it room
        ("is_cut_off", np.bool_),  # one who is a little ahead is at its flank, on the side that its course leads to
        ("is_met", np.bool_),  # it has come up to one who stands
        ("is_barred", np.bool_),  # it has come up to a wall or a body that leaves it no room at its goal
    ],
    align=True,
)


class Pair(NamedTuple):
    """Two spines, from the middle of the first."""

    x: float  # m to the other's middle
    y: float
    own_x: float  # m from each middle to its front end
    own_y: float
    other_x: float
    other_y: float


def new_spines(halves: np.ndarray) -> Rows | None:
    """None where nobody is longer than wide."""
    if not halves.any():
        return None
    spines = np.zeros(len(halves), SPINE)
    spines["half"], spines["facing"] = halves, np.nan
    return spines


@kernel
def mark_spines(grid: Grid, bodies: Rows, spines: Rows) -> None:
    """Bring spines into line with headings, and have the grid find each body by the circle round it."""
    for slot in range(grid.firsts[-1]):
        body, spine = bodies[grid.rows[slot]], spines[grid.rows[slot]]
        grid.marks[slot].radius = body.radius + spine.half
        if spine.half:
            spine.way_x, spine.way_y = math.cos(body.heading), math.sin(body.heading)


@kernel
def turn(rows: np.ndarray, bodies: Rows, spines: Rows, scale: float) -> None:
    """By their next turns, times a scale."""
    for row in rows:
        body, spine = bodies[row], spines[row]
        body.heading += scale * spine.next_turn
        spine.way_x, spine.way_y = math.cos(body.heading), math.sin(body.heading)


@inlined
def half_of(spines: Rows | None, row: int) -> float:
    if spines is None:
        return 0.0
    return spines[row].half


@inlined
def length_of(body: Row, spine: Row) -> float:
    return 2 * (spine.half + body.radius)


@inlined
def pair_of(x: float, y: float, own: Row, other: Row) -> Pair:
    return Pair(x, y, own.half * own.way_x, own.half * own.way_y, other.half * other.way_x, other.half * other.way_y)


@inlined
def share_along(x: float, y: float, end_x: float, end_y: float) -> float:
    """Where a spine is nearest a point, from -1 at its rear end to 1 at its front. Both are from its middle."""
    return clamp((x * end_x + y * end_y) / (end_x * end_x + end_y * end_y + 1e-12), -1.0, 1.0)


@inlined
def approach(pair: Pair, which: int) -> tuple[float, float, float]:
    """From one of the four ends straight to the other spine: the share along the first spine, and the way across.

    Spines that do not cross are nearest at one of these.
    """
    end = 1.0 - 2 * (which & 1)
    if which < 2:
        x, y = pair.x - end * pair.own_x, pair.y - end * pair.own_y
        share = share_along(-x, -y, pair.other_x, pair.other_y)
        return end, x + share * pair.other_x, y + share * pair.other_y
    x, y = pair.x + end * pair.other_x, pair.y + end * pair.other_y
    share = share_along(x, y, pair.own_x, pair.own_y)
    return share, x - share * pair.own_x, y - share * pair.own_y


@inlined
def do_cross(pair: Pair) -> bool:
    span = abs(pair.own_x * pair.other_y - pair.own_y * pair.other_x)
    own, other = pair.x * pair.other_y - pair.y * pair.other_x, pair.x * pair.own_y - pair.y * pair.own_x
    return abs(own) < span and abs(other) < span


@helper
def between(pair: Pair) -> tuple[float, float]:
    """The shortest way from the first spine to the other."""
    if do_cross(pair):
        return 0.0, 0.0
    _, least_x, least_y = approach(pair, 0)
    for which in range(1, 4):
        _, x, y = approach(pair, which)
        if x * x + y * y < least_x * least_x + least_y * least_y:
            least_x, least_y = x, y
    return least_x, least_y


@inlined
def way_to(bodies: Rows, spines: Rows | None, row: int, other: int) -> tuple[float, float]:
    """The shortest way from one agent's spine to another's."""
    x, y = bodies[other].x - bodies[row].x, bodies[other].y - bodies[row].y
    if spines is None:
        return x, y
    return between(pair_of(x, y, spines[row], spines[other]))


@inlined
def toward_spine(spines: Rows | None, row: int, x: float, y: float) -> tuple[float, float]:
    """The shortest way to an agent's spine, from a point that has the given way to its middle."""
    if spines is None:
        return x, y
    end_x, end_y = spines[row].half * spines[row].way_x, spines[row].half * spines[row].way_y
    share = share_along(-x, -y, end_x, end_y)
    return x + share * end_x, y + share * end_y


@inlined
def distance_of(pair: Pair) -> float:
    x, y = between(pair)
    return norm(x, y)
