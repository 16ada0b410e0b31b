"""Planning on the minimal graph, and its refinement to portals and links (Lamarche 2003, section 1.2.3.2)."""

from typing import NamedTuple

import numpy as np

from ..floor.cells import NONE
from ..jit import Rows, helper, inlined, int64, kernel
from .crossings import Lineage
from .search import (
    NEVER,
    SEEDED,
    Aim,
    Graph,
    Method,
    Search,
    add_room,
    begin,
    queue_rooms,
    reset,
    run,
    seed,
    ticks_between,
)

END = np.dtype([("leaf", np.int64), ("x", np.float64), ("y", np.float64), ("z", np.float64), ("rate", np.float64)])

ROUTE = np.dtype(
    [
        ("first", np.int64),  # its doors
        ("end", np.int64),
        ("cost", np.int64),  # in ticks; NEVER where there is no way
        ("arcs", np.int64),  # weighed in finding it
        ("closed", np.int64),  # doors that its own search went through
        ("seed", np.int64),  # the start that it comes from, where there were several
    ]
)

CROSSING = np.dtype(  # as slots
    [
        ("way_in", np.int32),
        ("way_out", np.int32),
        ("last", np.int32),  # by which the last child on the way is entered
    ]
)


class Desk(NamedTuple):
    """Scratch space for planning."""

    search: Search
    split: np.ndarray  # (M,) bool, all false between plans
    splits: np.ndarray  # (M,) int32: those that are true
    crossings: Rows  # (2, D) CROSSING: a way, before and after it is refined by one level


class Query(NamedTuple):
    method: int
    is_flat: bool
    cheapest: float  # the fewest ticks that a metre costs


@kernel
def plan_each(
    graph: Graph, lineage: Lineage, desk: Desk, query: Query, starts: Rows, goals: Rows, widths: np.ndarray
) -> tuple[Rows, np.ndarray]:
    """A ROUTE from each start to its goal, and the doors of all."""
    routes, doors, used = np.zeros(len(starts), ROUTE), np.empty(2 * len(graph.doors), np.int32), int64(0)
    for index in range(len(starts)):
        doors, route, tally = _with_room(doors, used, len(graph.doors)), routes[index], desk.search.tally[0]
        start, goal, tally.arcs, tally.closed = _aim(starts, index), _aim(goals, index), 0, 0
        route.cost, count = _plan(graph, lineage, desk, query, start, goal, widths[index], doors[used:])
        route.arcs, route.closed = tally.arcs, tally.closed
        route.first, route.end, used = used, used + count, used + count
    return routes, doors[:used]


@kernel
def plan_from(
    graph: Graph, lineage: Lineage, desk: Desk, query: Query, starts: Rows, goals: Rows, width: float
) -> tuple[Rows, np.ndarray]:
    """A ROUTE to each goal from the nearest start, all from one run of Dijkstra, and the doors of all."""
    search, splits = desk.search, int64(0)
    for ends in (starts, goals):
        for end in ends:
            splits = _split_over(graph, desk, end.leaf, splits)
    for door in graph.doors[: len(graph.doors) if width else 0]:
        if door.clearance < np.float32(width):
            splits = _split_over(graph, desk, int64(door.leaf), splits)
    _furnish(graph, lineage, desk, query, splits, width)
    nowhere, search.tally[0].arcs = Aim(int64(NONE), 0.0, 0.0, 0.0, 0.0), 0
    reset(search, int64(Method.DIJKSTRA), nowhere, 0.0)
    heads, nexts = np.full(len(graph.metas), NONE), np.empty(len(starts), np.int64)
    for index in range(len(starts)):
        seed(graph, search, _aim(starts, index), index)
        nexts[index], heads[starts[index].leaf] = heads[starts[index].leaf], index
    queue_rooms(search)
    run(graph, search, nowhere, int64(NEVER))
    routes, doors, used = np.zeros(len(goals), ROUTE), np.empty(2 * len(graph.doors), np.int32), int64(0)
    for index in range(len(goals)):
        doors, route, goal = _with_room(doors, used, len(graph.doors)), routes[index], _aim(goals, index)
        last, route.cost = _best_way_in(graph, search, goal)
        start = heads[goal.leaf]
        while start != NONE:
            cost = ticks_between(starts[start], goal.x, goal.y, goal.z, goal.rate)
            if cost <= route.cost:
                last, route.cost, route.seed = int64(NONE), cost, start
            start = nexts[start]
        route.first = used
        if last != NONE:
            count, route.seed = _refine(graph, lineage, desk, last, doors[used:])
            used += count
        route.end, route.arcs = used, search.tally[0].arcs // len(goals)
    _rejoin(desk, splits)
    return routes, doors[:used]


@kernel
def _with_room(doors: np.ndarray, used: int, room: int) -> np.ndarray:
    if used + room <= len(doors):
        return doors
    more = np.empty(2 * len(doors), np.int32)
    for index in range(used):
        more[index] = doors[index]
    return more


@helper
def _aim(ends: Rows, index: int) -> Aim:
    end = ends[index]
    return Aim(end.leaf, end.x, end.y, end.z, end.rate)


@helper
def _plan(
    graph: Graph, lineage: Lineage, desk: Desk, query: Query, start: Aim, goal: Aim, width: float, doors: np.ndarray
) -> tuple[int, int]:
    """The cost of a route and the number of its doors.

    The stored crossings may be for a narrower body. Where the route turns out too narrow, the meta-cells over that
    place are split, so that the search sees the door for itself, and it is run again.
    """
    direct = ticks_between(start, goal.x, goal.y, goal.z, goal.rate) if start.leaf == goal.leaf else int64(NEVER)
    if start.leaf == goal.leaf and goal.rate <= query.cheapest:
        begin(desk.search, width)
        return direct, int64(0)
    splits, before = _split_over(graph, desk, goal.leaf, _split_over(graph, desk, start.leaf, int64(0))), int64(-1)
    cost, count = direct, int64(0)
    while splits > before:
        _furnish(graph, lineage, desk, query, splits, width)
        reset(desk.search, query.method, goal, query.cheapest)
        seed(graph, desk.search, start, int64(0))
        queue_rooms(desk.search)
        last, cost = run(graph, desk.search, goal, direct)
        count, before = _refine(graph, lineage, desk, last, doors)[0] if last != NONE else int64(0), splits
        for door in doors[: count if width else 0]:
            if graph.doors[door].clearance < np.float32(width):
                splits = _split_over(graph, desk, int64(graph.doors[door].leaf), splits)
    _rejoin(desk, splits)
    return cost, count


@helper
def _split_over(graph: Graph, desk: Desk, leaf: int, splits: int) -> int:
    """Split every meta-cell that holds a leaf (figure 1.14). Gives the new number of split ones."""
    meta = graph.metas[leaf].parent
    while meta != NONE and not desk.split[meta]:
        desk.split[meta], desk.splits[splits], splits = True, meta, splits + 1
        meta = graph.metas[meta].parent
    return splits


@helper
def _rejoin(desk: Desk, splits: int) -> None:
    for meta in desk.splits[:splits]:
        desk.split[meta] = False


@helper
def _furnish(graph: Graph, lineage: Lineage, desk: Desk, query: Query, splits: int, width: float) -> None:
    """Give the search its rooms: every leaf, or the minimal graph."""
    begin(desk.search, width)
    if query.is_flat:
        for leaf in range(len(desk.search.rooms)):
            add_room(graph, desk.search, leaf)
        return
    for meta in desk.splits[:splits]:
        for child in lineage.children[graph.metas[meta].child_first : graph.metas[meta].child_end]:
            if not desk.split[child]:
                add_room(graph, desk.search, int64(child))


@helper
def _best_way_in(graph: Graph, search: Search, goal: Aim) -> tuple[int, int]:
    meta, last, best = graph.metas[goal.leaf], int64(NONE), int64(NEVER)
    for door in graph.slots[meta.first : meta.first + meta.count]:
        seat = int64(search.wheres[door ^ 1].seat)
        cost = search.costs[seat] + ticks_between(graph.doors[door], goal.x, goal.y, goal.z, goal.rate)
        if cost < best:
            last, best = seat, cost
    return last, best


@helper
def _refine(graph: Graph, lineage: Lineage, desk: Desk, last: int, doors: np.ndarray) -> tuple[int, int]:
    """List the doors of the way that ends at a seat. Gives their number, and the seed that it starts from.

    All its crossings are refined by one level at a time, which lets the processor fetch several trails at once.
    """
    search, coarse, fine, count = desk.search, desk.crossings[0], desk.crossings[1], int64(0)
    while search.entries[last] > SEEDED:
        entry, room = search.entries[last], search.rooms[search.wheres[search.doors[last]].room]
        shift = graph.metas[room.meta].first - room.seat
        coarse[count].way_in, coarse[count].way_out, count = entry + shift, last + shift, count + 1
        last = int64(search.wheres[search.doors[entry] ^ 1].seat)
    is_done = False
    while not is_done:
        count, is_done = _refine_once(lineage, coarse[:count], fine)
        coarse, fine = fine, coarse
    doors[0] = search.doors[last]
    for index in range(count):
        doors[count - index] = graph.slots[coarse[index].way_out]
    return count + 1, int64(SEEDED - search.entries[last])


@inlined
def _refine_once(lineage: Lineage, coarse: Rows, fine: Rows) -> tuple[int, bool]:
    """Replace crossings, the last one first, by those of the children. Says too whether all were of leaves."""
    kin, count, is_done = lineage.kin, int64(0), True
    for crossing in coarse:  # the loop that waits for memory has no branch to get wrong
        entry, way_out = kin[crossing.way_in], kin[crossing.way_out].down
        crossing.last = lineage.trails[entry.trail + way_out] if entry.down != NONE else NONE
    for crossing in coarse:
        way_in, way_out, entry = crossing.way_in, crossing.way_out, kin[crossing.way_in]
        if entry.down != NONE:
            way_in, way_out, is_done = crossing.last, kin[way_out].down, False
            while way_in != entry.down:
                fine[count].way_in, fine[count].way_out, count = way_in, way_out, count + 1
                way_out = kin[way_in].mate
                way_in = lineage.trails[entry.trail + way_out]
        fine[count].way_in, fine[count].way_out, count = way_in, way_out, count + 1
    return count, is_done
