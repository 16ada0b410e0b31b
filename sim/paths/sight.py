"""What a body in a cell can see and touch: ray casts and nearby walls (Lamarche 2003, section 1.1.3)."""

import math
from typing import NamedTuple

import numpy as np

from ..floor.cells import NONE, Subdivision
from ..jit import Row, Rows, helper, int64, kernel

SKIN = 1e-6  # m: a walk stops this far short of a wall
SNUG = 1e-4  # m: a body that is this little inside a wall fits
MOST_WALLS = 64  # of those near one body; further ones replace the farthest
NUDGES = 8

WALL = np.dtype(
    [
        ("distance", np.float64),  # m, from the point that was asked about to the nearest point of the wall
        ("away_x", np.float64),  # unit vector from the wall to the point
        ("away_y", np.float64),
    ]
)


class Spot(NamedTuple):
    """A point in plan, and the cell that tells on which storey it is."""

    cell: int
    x: float
    y: float


class Probe(NamedTuple):
    """Scratch space for `near_walls`."""

    seen: np.ndarray  # (C,) bool, all false between calls
    queue: np.ndarray  # (C,) int32
    walls: Rows  # (MOST_WALLS,) WALL: the answer


def new_probe(subdivision: Subdivision) -> Probe:
    count = len(subdivision.cells)
    return Probe(np.zeros(count, bool), np.zeros(count, np.int32), np.zeros(MOST_WALLS, WALL))


@helper
def norm(x: float, y: float) -> float:
    return math.sqrt(x * x + y * y)


@helper
def inset(edge: Row, x: float, y: float) -> float:
    """How far a point is on the cell's side of an edge's line, times the edge's width."""
    return (edge.bx - edge.ax) * (y - edge.ay) - (edge.by - edge.ay) * (x - edge.ax)


@helper
def from_edge(edge: Row, x: float, y: float) -> tuple[float, float]:
    """The vector to a point from the nearest point of an edge."""
    along_x, along_y = edge.bx - edge.ax, edge.by - edge.ay
    share = min(max(((x - edge.ax) * along_x + (y - edge.ay) * along_y) / (edge.width * edge.width), 0.0), 1.0)
    return x - edge.ax - share * along_x, y - edge.ay - share * along_y


@helper
def exit_edge(subdivision: Subdivision, start: Spot, x: float, y: float) -> int:
    """The edge through which the walk to a point leaves the start's cell, or NONE when the point is in that cell."""
    cell = subdivision.cells[start.cell]
    ahead_x, ahead_y = x - start.x, y - start.y
    best, least_miss = NONE, math.inf
    for index in range(cell.first, cell.end):
        edge = subdivision.edges[index]
        if inset(edge, x, y) < -1e-12:
            # The walk's line passes between the ends of its exit. The least miss stands in when rounding leaves none.
            a_left = ahead_x * (edge.ay - start.y) - ahead_y * (edge.ax - start.x)
            b_left = ahead_x * (edge.by - start.y) - ahead_y * (edge.bx - start.x)
            miss = max(a_left, -b_left)
            if miss < least_miss:
                best, least_miss = index, miss
    return best


@helper
def share_before(edge: Row, start: Spot, x: float, y: float) -> float:
    """The share of the walk to a point beyond an edge that ends just short of it."""
    inside = max(inset(edge, start.x, start.y), 0.0)
    return max(inside - SKIN * edge.width, 0.0) / (inside - inset(edge, x, y))


@helper
def cast(subdivision: Subdivision, start: Spot, x: float, y: float) -> tuple[Spot, float]:
    """Walk straight toward a point: where the walk ends, and the share of it that no wall stopped."""
    cell = start.cell
    for _ in range(len(subdivision.cells)):
        index = exit_edge(subdivision, Spot(cell, start.x, start.y), x, y)
        if index == NONE:
            return Spot(cell, x, y), 1.0
        edge = subdivision.edges[index]
        if edge.twin == NONE:
            share = share_before(edge, start, x, y)
            return Spot(cell, start.x + share * (x - start.x), start.y + share * (y - start.y)), share
        cell = int64(edge.beyond)
    return start, 0.0


@helper
def sees(subdivision: Subdivision, start: Spot, end: Spot) -> bool:
    """Whether a straight walk joins two spots. It does not when one is above the other."""
    if start.cell == end.cell:
        return True
    reached, share = cast(subdivision, start, end.x, end.y)
    return share == 1 and reached.cell == end.cell


@helper
def near_walls(subdivision: Subdivision, probe: Probe, spot: Spot, reach: float) -> int:
    """Put the walls that face a spot from within reach in `probe.walls`, and return their number."""
    probe.queue[0] = spot.cell
    probe.seen[spot.cell] = True
    done, queued, count = 0, 1, 0
    while done < queued:
        cell = subdivision.cells[probe.queue[done]]
        done += 1
        for index in range(cell.first, cell.end):
            edge = subdivision.edges[index]
            if not -SNUG * edge.width <= inset(edge, spot.x, spot.y) < reach * edge.width:
                continue
            x, y = from_edge(edge, spot.x, spot.y)
            if x * x + y * y >= reach * reach:
                continue
            if edge.twin == NONE:
                count = _note_wall(probe.walls, count, edge, x, y)
            elif not probe.seen[edge.beyond]:
                probe.seen[edge.beyond] = True
                probe.queue[queued] = edge.beyond
                queued += 1
    for index in range(queued):
        probe.seen[probe.queue[index]] = False
    return count


@helper
def _note_wall(walls: Rows, count: int, edge: Row, x: float, y: float) -> int:
    distance = norm(x, y)
    slot = count
    if count == len(walls):
        slot = 0
        for index in range(count):
            if walls[index].distance > walls[slot].distance:
                slot = index
        if walls[slot].distance < distance:
            return count
    wall = walls[slot]
    wall.distance = distance
    if distance > SNUG:
        wall.away_x, wall.away_y = x / distance, y / distance
    else:
        wall.away_x, wall.away_y = (edge.ay - edge.by) / edge.width, (edge.bx - edge.ax) / edge.width
    return max(count, slot + 1)


@helper
def nearest_wall(walls: Rows, count: int) -> Row:
    nearest = 0
    for index in range(1, count):
        if walls[index].distance < walls[nearest].distance:
            nearest = index
    return walls[nearest]


@helper
def make_room(subdivision: Subdivision, probe: Probe, spot: Spot, radius: float) -> tuple[Spot, bool]:
    """Push a body out of the walls that it overlaps, and say whether it then fits."""
    for _ in range(NUDGES):
        count = near_walls(subdivision, probe, spot, radius - SNUG)
        if count == 0:
            return spot, True
        wall = nearest_wall(probe.walls, count)
        depth = radius - wall.distance
        spot, _ = cast(subdivision, spot, spot.x + depth * wall.away_x, spot.y + depth * wall.away_y)
    return spot, False


@kernel
def fit_bodies(
    subdivision: Subdivision, probe: Probe, cells: np.ndarray, points: np.ndarray, radii: np.ndarray
) -> None:
    """Move each point clear of the walls, in place. Its cell becomes NONE where the body does not fit."""
    for index in range(len(cells)):
        if cells[index] != NONE:
            x, y = points[index, 0], points[index, 1]
            spot, fits = make_room(subdivision, probe, Spot(int64(cells[index]), x, y), radii[index])
            cells[index] = spot.cell if fits else NONE
            points[index, 0], points[index, 1] = spot.x, spot.y


@kernel
def wall_distances(
    subdivision: Subdivision, probe: Probe, cells: np.ndarray, points: np.ndarray, reach: float
) -> np.ndarray:
    distances = np.full(len(cells), np.nan)
    for index in range(len(cells)):
        if cells[index] != NONE:
            spot = Spot(int64(cells[index]), points[index, 0], points[index, 1])
            count, tried = 0, 0.25
            while count == 0 and tried < 2 * max(reach, 0.25):  # a wider search than needed visits many cells
                count = near_walls(subdivision, probe, spot, min(tried, reach))
                tried *= 2
            distances[index] = nearest_wall(probe.walls, count).distance if count else reach
    return distances


@kernel
def ray_casts(
    subdivision: Subdivision, cells: np.ndarray, starts: np.ndarray, ends: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For each walk, the share that is done before a wall, and the cell in which it ends."""
    shares, reached = np.full(len(cells), np.nan), cells.copy()
    for index in range(len(cells)):
        if cells[index] != NONE and math.isfinite(ends[index, 0] + ends[index, 1]):
            start = Spot(int64(cells[index]), starts[index, 0], starts[index, 1])
            end, shares[index] = cast(subdivision, start, ends[index, 0], ends[index, 1])
            reached[index] = end.cell
    return shares, reached
