"""The neighbor graph: a Delaunay triangulation of the agents, filtered by visibility (Lamarche 2003, section 2.2).

One triangulation of everyone would let people on one storey hide those on another. So each agent finds its own edges,
among those whom it sees within a reach that follows the crowd's density. Arrivals and departures then cost nothing.

A view has a fixed number of seats in single precision, and loops over them do not branch, so that they compile to
vector instructions. A plain constant in such a loop would widen it to double precision.
"""

import math

import numpy as np

from ..floor.cells import Subdivision
from ..jit import Row, Rows, float32, helper, inlined
from ..paths.sight import cast, norm, sees
from ..scalars import clamp
from .grid import Grid, within_reach
from .long.outlines import outline
from .long.spines import half_of
from .state import SEATS, Agent, People, agreement, is_in_the_way, spot_under

ZERO, ONE, NEVER = float32(0), float32(1), float32(np.inf)
FAR = float32(1e4)  # m: where an empty seat is
MATE = float32(-1e3)
USUAL_NEIGHBORS = 9
LEAST_GAP = 0.3  # m within which bodies always see each other, besides what they close before they look again
FIRST_GAP = 2.0
MOST_GAP = 6.0
ALL_ROUND = 1.0  # m within which a walker heeds those behind as it does those ahead
FORWARD = 0.33  # of its reach beyond that: how far ahead of it the middle of its view is
DENSITY_MEMORY = 0.6

VIEW = np.dtype(  # an agent's neighbors
    [
        ("x", np.float32, SEATS),  # m from the agent
        ("y", np.float32, SEATS),
        ("square", np.float32, SEATS),  # of that distance
        ("distance", np.float32, SEATS),
        ("vx", np.float32, SEATS),  # their own velocities
        ("vy", np.float32, SEATS),
        ("touch", np.float32, SEATS),  # the distance at which the bodies touch
        ("alike", np.float32, SEATS),  # the agreement of their courses with the agent's
        ("swerve", np.float32, SEATS),
        ("berth", np.float32, SEATS),  # m more that is kept from them; MATE for one of the agent's band
        ("direct", np.float32, SEATS),  # 1 for a neighbor in the Delaunay graph, else 0
        ("reach", np.float32, SEATS),  # the distance that counts as a collision, for the module at work
        ("first", np.float32, SEATS),  # scratch
        ("second", np.float32, SEATS),
        ("row", np.uint32, SEATS),
        ("count", np.int64),  # of the seats that are taken
        ("gap", np.float64),  # m between the agent's body and the nearest
        ("has_claims", np.bool_),  # one of them has a claim, or gives way to one
    ],
    align=True,
)


@inlined
def look(
    subdivision: Subdivision, people: People, spines: Rows | None, grid: Grid, agent: Agent, own: int, found: np.ndarray
) -> None:
    """Fill an agent's view. `own` is its row, and `found` is scratch space."""
    body, mind, view = agent.body, agent.mind, agent.around
    gap, seen = mind.reach if mind.period else FIRST_GAP, 0
    view.has_claims = False
    before, extent = people.manners[own], body.radius + half_of(spines, own)
    lead = FORWARD * max(gap - ALL_ROUND, 0.0) * (before.course_x**2 + before.course_y**2)  # 0 with no course
    middle = body.x + lead * before.course_x, body.y + lead * before.course_y, body.z
    for index in range(within_reach(grid, middle, gap - lead + extent, found)):
        other = people.bodies[found[index]]
        if (found[index] != own) & is_in_the_way(other) and (
            other.cell == body.cell or _sees(subdivision, body, other)
        ):
            seat = seen if seen < SEATS else _seat_for(view, other.x - body.x, other.y - body.y)
            if seat >= 0:
                _take_seat(agent, seat, found[index], other, people.manners[found[index]])
            seen += 1
    view.count = min(seen, SEATS)
    outline(view, spines, own)
    _measure(view)
    across = gap + 2 * extent
    density = seen / (math.pi * (across - lead) ** 2)
    mind.density = density + DENSITY_MEMORY * (mind.density - density) if mind.period else density
    growth = math.sqrt(math.sqrt((USUAL_NEIGHBORS + 1) / (density * math.pi * across * across + 1)))
    closing = 2 * norm(body.vx, body.vy) * mind.period
    mind.reach = clamp(across * growth - 2 * extent, LEAST_GAP + closing, MOST_GAP)


@helper
def _sees(subdivision: Subdivision, body: Row, other: Row) -> bool:
    """Bodies of different profiles have no cell in common. A curb that stops one of them does not hide the other."""
    if body.floor == other.floor:
        return sees(subdivision, spot_under(body), spot_under(other))
    return (
        cast(subdivision, spot_under(body), other.x, other.y)[1] == 1
        or cast(subdivision, spot_under(other), body.x, body.y)[1] == 1
    )


@helper
def _seat_for(view: Row, x: float, y: float) -> int:
    """When all seats are taken: that of the farthest neighbor, or -1 if someone at (x, y) is farther still."""
    farthest, square = -1, x * x + y * y
    for seat in range(SEATS):
        if view.x[seat] ** 2 + view.y[seat] ** 2 > square:
            farthest, square = seat, view.x[seat] ** 2 + view.y[seat] ** 2
    return farthest


@inlined
def _take_seat(agent: Agent, seat: int, row: int, other: Row, manner: Row) -> None:
    body, view = agent.body, agent.around
    view.row[seat], view.x[seat], view.y[seat] = row, other.x - body.x, other.y - body.y
    view.vx[seat], view.vy[seat], view.touch[seat] = other.vx, other.vy, body.radius + other.radius
    view.alike[seat], view.swerve[seat] = agreement(agent.manner, manner), manner.swerve
    view.berth[seat] = MATE if (manner.band == agent.manner.band) & (manner.band != 0) else manner.berth
    view.has_claims |= manner.claim + manner.giving_way > 0


@inlined
def _measure(view: Row) -> None:
    count = np.int32(view.count)
    for seat in range(SEATS):
        is_taken = np.int32(seat) < count
        x, y = view.x[seat] if is_taken else FAR, view.y[seat] if is_taken else FAR
        view.x[seat], view.y[seat], view.square[seat] = x, y, x * x + y * y
        view.distance[seat] = math.sqrt(x * x + y * y)
        view.alike[seat] = view.alike[seat] if is_taken else ZERO
        view.first[seat] = view.distance[seat] - view.touch[seat]
    view.gap = least(view.first)


@inlined
def find_direct(view: Row) -> None:
    """Mark the neighbors in the Delaunay graph, which are those on a circle with the agent that holds nobody.

    Each other neighbor limits how far that circle may bulge to its side of the edge. The edge holds when the limits on
    the left and on the right leave some room.
    """
    for seat in range(SEATS):
        view.first[seat] = view.second[seat] = NEVER if view.x[seat] < FAR else -NEVER
    for other in range(view.count):
        x, y, square = view.x[other], view.y[other], view.square[other]
        for seat in range(SEATS):
            side = view.x[seat] * y - view.y[seat] * x
            bulge = (square - (view.x[seat] * x + view.y[seat] * y)) / abs(side)  # NaN for the edge's own end
            view.first[seat] = bulge if (side >= ZERO) & (bulge < view.first[seat]) else view.first[seat]
            view.second[seat] = bulge if (side < ZERO) & (bulge < view.second[seat]) else view.second[seat]
    for seat in range(SEATS):
        view.direct[seat] = ONE if view.first[seat] > -view.second[seat] else ZERO


@inlined
def least(values: np.ndarray) -> float:
    lowest = NEVER
    for seat in range(SEATS):
        lowest = values[seat] if values[seat] < lowest else lowest
    return float(lowest)


@inlined
def total(values: np.ndarray) -> float:
    first = second = ZERO
    for seat in range(0, SEATS, 2):
        first, second = first + values[seat], second + values[seat + 1]
    return float(first + second)
