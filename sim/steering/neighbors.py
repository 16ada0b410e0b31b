"""The neighbor graph: a Delaunay triangulation of the agents, filtered by visibility (Lamarche 2003, section 2.2).

One triangulation of everyone would let people on one storey hide those on another. So each agent finds its own edges,
among those whom it sees within a reach that follows the crowd's density. Arrivals and departures then cost nothing.
"""

import math
from typing import NamedTuple

import numpy as np

from ..draws import GOLDEN
from ..floor.cells import Subdivision
from ..jit import Row, Rows, helper, kernel
from ..paths.sight import sees
from .state import MOST_NEIGHBORS, People, is_present, spot_under

SQUARE = 2.0  # m, of the grid
USUAL_NEIGHBORS = 9
LEAST_GAP = 0.55  # m between bodies, within which they always see each other: what two close before they look again
MOST_GAP = 7.0
DENSITY_MEMORY = 0.6
MOST_FOUND = 512

MARK = np.dtype(  # an agent, as the grid holds it
    [("x", np.float32), ("y", np.float32), ("z", np.float32), ("radius", np.float32)]
)
NEAR = np.dtype([("x", np.float64), ("y", np.float64), ("square", np.float64), ("row", np.int64)])  # from the agent


class Grid(NamedTuple):
    """Present agents sorted by square. Squares wrap round a table, so that its size does not depend on the scene's."""

    firsts: np.ndarray  # (B + 1,) int32: where each bucket begins; B is a power of two
    rows: np.ndarray  # (N,) int32; the last of `firsts` tells how many are in use
    marks: Rows  # (N,) MARK, in the same order
    stride: int  # buckets from one line of squares to the next
    widest: float  # m: the largest radius


def new_grid(radii: np.ndarray) -> Grid:
    buckets = max(1024, 1 << (2 * len(radii)).bit_length())
    # A golden stride keeps nearby lines far apart in the table.
    stride = int(buckets * GOLDEN) | 1
    firsts, rows = np.zeros(buckets + 1, np.int32), np.zeros(len(radii), np.int32)
    return Grid(firsts, rows, np.zeros(len(radii), MARK), stride, float(radii.max(initial=0)))


@helper
def square_of(coordinate: float) -> int:
    return math.floor(coordinate * (1 / SQUARE))


@helper
def bucket_of(grid: Grid, column: int, line: int) -> int:
    return (line * grid.stride + column) & (len(grid.firsts) - 2)


@kernel
def sort_into_grid(grid: Grid, bodies: Rows) -> int:
    """Fill the grid, and return how many agents are present."""
    firsts = grid.firsts
    for bucket in range(len(firsts)):
        firsts[bucket] = 0
    for body in bodies:
        if is_present(body):
            firsts[bucket_of(grid, square_of(body.x), square_of(body.y))] += 1
    for bucket in range(1, len(firsts)):
        firsts[bucket] += firsts[bucket - 1]
    for row in range(len(bodies) - 1, -1, -1):
        body = bodies[row]
        if is_present(body):
            bucket = bucket_of(grid, square_of(body.x), square_of(body.y))
            firsts[bucket] -= 1
            mark = grid.marks[firsts[bucket]]
            grid.rows[firsts[bucket]], mark.x, mark.y, mark.z, mark.radius = row, body.x, body.y, body.z, body.radius
    return firsts[-1]


@helper
def within_gap(grid: Grid, body: Row, gap: float, found: np.ndarray) -> int:
    """Put in `found` the rows of those within a gap of a body, itself included, and not on a storey far from its own."""
    count, reach, present = 0, gap + body.radius, grid.firsts[-1]
    x, y, z, extent = body.x, body.y, body.z, reach + grid.widest
    left, right = square_of(x - extent), square_of(x + extent)
    for line in range(square_of(y - extent), square_of(y + extent) + 1):
        first, last = bucket_of(grid, left, line), bucket_of(grid, right, line)
        for turn in range(grid.firsts[first], grid.firsts[last + 1] + (present if last < first else 0)):
            slot = turn - present if turn >= present else turn
            mark = grid.marks[slot]
            square = (mark.x - x) ** 2 + (mark.y - y) ** 2
            found[count] = grid.rows[slot]
            count += (
                (square < (reach + mark.radius) ** 2) & ((mark.z - z) ** 2 < 2 + 2 * square) & (count < len(found) - 1)
            )
    return count


@kernel
def find_neighbors(subdivision: Subdivision, people: People, grid: Grid, rows: np.ndarray) -> None:
    found, near = np.empty(MOST_FOUND, np.int32), np.empty(MOST_FOUND, NEAR)
    for row in rows:
        body, mind = people.bodies[row], people.minds[row]
        gap, count = _gather(grid, body, mind.reach if mind.reach else MOST_GAP, found)
        seen = _in_sight(subdivision, people.bodies, row, found[:count], near)
        density = seen / (math.pi * (gap + 2 * body.radius) ** 2)
        mind.density = density + DENSITY_MEMORY * (mind.density - density) if mind.reach else density
        growth = math.sqrt(math.sqrt((USUAL_NEIGHBORS + 1) / (seen + 1)))
        mind.reach = min(max((gap + 2 * body.radius) * growth - 2 * body.radius, LEAST_GAP), MOST_GAP)
        mind.count = _keep_nearest(near, seen)
        mind.direct = _delaunay_first(near[: mind.count])
        for index in range(mind.count):
            mind.neighbors[index] = near[index].row


@helper
def _gather(grid: Grid, body: Row, gap: float, found: np.ndarray) -> tuple[float, int]:
    count = within_gap(grid, body, gap, found)
    while count > MOST_NEIGHBORS and gap > LEAST_GAP:
        gap = max(gap * 0.7, LEAST_GAP)
        count = within_gap(grid, body, gap, found)
    return gap, count


@helper
def _in_sight(subdivision: Subdivision, bodies: Rows, row: int, found: np.ndarray, near: Rows) -> int:
    body, count = bodies[row], 0
    for other_row in found:
        other = bodies[other_row]
        if other_row != row and sees(subdivision, spot_under(body), spot_under(other)):
            entry = near[count]
            entry.x, entry.y, entry.row = other.x - body.x, other.y - body.y, other_row
            entry.square = entry.x * entry.x + entry.y * entry.y
            count += 1
    return count


@helper
def _swap(first: Row, second: Row) -> None:
    first.x, second.x, first.y, second.y = second.x, first.x, second.y, first.y
    first.square, second.square, first.row, second.row = second.square, first.square, second.row, first.row


@helper
def _nearest(near: Rows, first: int, end: int) -> int:
    nearest = first
    for index in range(first + 1, end):
        nearest = index if near[index].square < near[nearest].square else nearest
    return nearest


@helper
def _keep_nearest(near: Rows, count: int) -> int:
    if count > MOST_NEIGHBORS:
        for index in range(MOST_NEIGHBORS):
            _swap(near[index], near[_nearest(near, index, count)])
    return min(count, MOST_NEIGHBORS)


@helper
def _delaunay_first(near: Rows) -> int:
    """Move the agent's Delaunay neighbors to the front, and return their number.

    The nearest is one. From there, triangles are added round the agent, one way until they close or end, then the other.
    """
    if len(near) == 0:
        return 0
    _swap(near[0], near[_nearest(near, np.int64(0), len(near))])
    count = 1
    for turn in (1.0, -1.0):
        apex = _apex(near, near[0], turn)
        while apex >= count:
            _swap(near[count], near[apex])
            apex = _apex(near, near[count], turn)
            count += 1
        if apex >= 0:
            break
    return count


@helper
def _apex(near: Rows, edge: Row, turn: float) -> int:
    """The third corner of the Delaunay triangle on one side of an edge from the agent, or -1."""
    best, least, x, y = -1, math.inf, edge.x, edge.y
    for index in range(len(near)):
        other = near[index]
        side = turn * (x * other.y - y * other.x)
        bulge = (other.square - x * other.x - y * other.y) / side  # of the circle through all three, to that side
        bulge = bulge if side > 1e-9 else math.inf
        best = index if bulge < least else best
        least = min(bulge, least)
    return best
