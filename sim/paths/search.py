"""A* over the portals that a body fits through."""

import math
from typing import NamedTuple

import numpy as np

from ..floor.cells import NONE, Subdivision
from ..jit import Row, Rows, helper, int64, kernel
from .sight import Spot, inset, norm

CLOSED = -1


class Leg(NamedTuple):
    """The last straight part of a way."""

    from_x: float  # on the portal before, or the start
    from_y: float
    cost: float  # m from the start to there
    x: float  # where it crosses its portal
    y: float


NODE = np.dtype(  # one for each directed edge
    [
        *[(name, np.float64) for name in Leg._fields],
        ("estimate", np.float64),  # m from the start to the goal through there, were the rest straight
        ("parent", np.int32),  # the portal before, or NONE
        ("slot", np.int32),  # in the heap, or CLOSED
        ("visit", np.int64),  # the search that last wrote this node
    ]
)
TALLY = np.dtype([("visit", np.int64), ("open", np.int64)])


class Search(NamedTuple):
    """Scratch space that serves any number of searches without being cleared."""

    nodes: Rows  # (E,) NODE
    heap: np.ndarray  # (E,) int32: open nodes by estimate
    tally: Rows  # (1,) TALLY
    portals: np.ndarray  # (E,) int32: the answer


def new_search(subdivision: Subdivision) -> Search:
    count = len(subdivision.edges)
    return Search(np.zeros(count, NODE), np.zeros(count, np.int32), np.zeros(1, TALLY), np.zeros(count, np.int32))


@helper
def find_corridor(subdivision: Subdivision, search: Search, start: Spot, goal: Spot, radius: float) -> int:
    """Put the portals from start to goal in `search.portals` and return their number, or NONE when there is no way."""
    if start.cell == goal.cell:
        return 0
    tally = search.tally[0]
    tally.visit += 1
    tally.open = 0
    here, parent = start, int64(NONE)
    while here.cell != goal.cell:
        cell = subdivision.cells[here.cell]
        back = NONE if parent == NONE else subdivision.edges[parent].twin
        for index in range(cell.first, cell.end):
            edge = subdivision.edges[index]
            if edge.twin != NONE and index != back and edge.width >= 2 * radius and not _is_closed(search, index):
                x, y = _crossing(edge, here, goal, radius)
                leg = Leg(start.x, start.y, 0.0, x, y)
                if parent != NONE:
                    leg = _leg_from(subdivision.edges[parent], search.nodes[parent], x, y, radius)
                _offer(search, int64(index), parent, leg, goal)
        if tally.open == 0:
            return NONE
        parent = _pop(search)
        here = Spot(int64(subdivision.edges[parent].beyond), search.nodes[parent].x, search.nodes[parent].y)
    return _trace(search, parent)


@helper
def _is_closed(search: Search, index: int) -> bool:
    return search.nodes[index].visit == search.tally[0].visit and search.nodes[index].slot == CLOSED


@helper
def _leg_from(portal: Row, node: Row, x: float, y: float, radius: float) -> Leg:
    """The leg from a portal to a point. Now that this point is known, the portal is crossed where it suits it best."""
    from_x, from_y = _crossing(portal, Spot(int64(NONE), node.from_x, node.from_y), Spot(int64(NONE), x, y), radius)
    return Leg(from_x, from_y, node.cost + norm(from_x - node.from_x, from_y - node.from_y), x, y)


@helper
def _crossing(edge: Row, here: Spot, goal: Spot, radius: float) -> tuple[float, float]:
    """The point of a portal, a radius clear of its ends, that makes the way from here to the goal shortest."""
    along_x, along_y = (edge.bx - edge.ax) / edge.width, (edge.by - edge.ay) / edge.width
    from_here = (here.x - edge.ax) * along_x + (here.y - edge.ay) * along_y
    from_goal = (goal.x - edge.ax) * along_x + (goal.y - edge.ay) * along_y
    before, after = abs(inset(edge, here.x, here.y)), abs(inset(edge, goal.x, goal.y))
    along = from_here + (from_goal - from_here) * before / (before + after + 1e-30)
    along = min(max(along, radius), edge.width - radius)
    return edge.ax + along * along_x, edge.ay + along * along_y


@helper
def _offer(search: Search, index: int, parent: int, leg: Leg, goal: Spot) -> None:
    node, tally = search.nodes[index], search.tally[0]
    estimate = leg.cost + norm(leg.x - leg.from_x, leg.y - leg.from_y) + norm(goal.x - leg.x, goal.y - leg.y)
    if node.visit != tally.visit:
        node.visit, node.slot = tally.visit, tally.open
        tally.open += 1
    elif estimate >= node.estimate:
        return
    node.from_x, node.from_y, node.cost, node.x, node.y = leg
    node.estimate, node.parent = estimate, parent
    slot = int64(node.slot)
    while slot > 0 and search.nodes[search.heap[(slot - 1) // 2]].estimate > estimate:
        _seat(search, int64(search.heap[(slot - 1) // 2]), slot)
        slot = (slot - 1) // 2
    _seat(search, index, slot)


@helper
def _pop(search: Search) -> int:
    nodes, heap, tally = search.nodes, search.heap, search.tally[0]
    tally.open -= 1
    best, moved, slot = int64(heap[0]), int64(heap[tally.open]), int64(0)
    while 2 * slot + 1 < tally.open:
        child = 2 * slot + 1
        if child + 1 < tally.open and nodes[heap[child + 1]].estimate < nodes[heap[child]].estimate:
            child += 1
        if nodes[heap[child]].estimate >= nodes[moved].estimate:
            break
        _seat(search, int64(heap[child]), slot)
        slot = child
    _seat(search, moved, slot)
    nodes[best].slot = CLOSED
    return best


@helper
def _seat(search: Search, index: int, slot: int) -> None:
    search.heap[slot] = index
    search.nodes[index].slot = slot


@helper
def _trace(search: Search, last: int) -> int:
    count, index = 0, last
    while index != NONE:
        count, index = count + 1, search.nodes[index].parent
    for slot in range(count - 1, -1, -1):
        search.portals[slot] = last
        last = search.nodes[last].parent
    return count


@kernel
def regions(subdivision: Subdivision, radius: float) -> np.ndarray:
    """A label for each cell, the same for those that a body can walk between, then NONE as the label of cell NONE."""
    count = len(subdivision.cells)
    labels, waiting = np.full(count + 1, NONE, np.int32), np.empty(count, np.int32)
    for seed in range(count):
        if labels[seed] != NONE:
            continue
        labels[seed], waiting[0], left = seed, seed, 1
        while left:
            left -= 1
            cell = subdivision.cells[waiting[left]]
            for index in range(cell.first, cell.end):
                edge = subdivision.edges[index]
                if edge.twin != NONE and edge.width >= 2 * radius and labels[edge.beyond] == NONE:
                    labels[edge.beyond], waiting[left] = seed, edge.beyond
                    left += 1
    return labels


def widest_body(subdivision: Subdivision, start: int, goal: int, below: float) -> float:
    """The width, to a millimetre, of the widest body under a given radius that gets from one cell to another."""
    low, high = 0.0, below
    for _ in range(math.ceil(math.log2(below / 0.0005))):
        labels = regions(subdivision, (low + high) / 2)
        low, high = ((low + high) / 2, high) if labels[start] == labels[goal] else (low, (low + high) / 2)
    return 2 * low
