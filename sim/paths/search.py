"""The one search engine, which runs as A*, Dijkstra or best-first (after Ferber's lectures).

It searches any set of meta-cells that covers the floor, over their stored crossings. With the leaves, that is a flat
search. The heap holds meta-cells and not their doors, and costs are whole numbers, so that all the crossings from one
door are weighed in a few vector instructions, and any two sets of meta-cells give exactly the same cost.
"""

import math
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from ..floor.cells import NONE
from ..jit import Row, Rows, helper, inlined, int32, int64

TICKS = 256  # of cost in a metre
NEVER = 2**30 - 1  # the cost of what cannot be done; twice this fits in 32 bits
UNSEEN = NEVER + 1  # in place of the least key of a room that has not been entered
SEEDED = -2  # an entry of SEEDED - n stands for the nth seed


class Method(IntEnum):
    A_STAR = 0  # cheapest first, counting the straight line to the goal
    DIJKSTRA = 1  # cheapest first
    BEST_FIRST = 2  # nearest the goal first, whatever it has cost


META = np.dtype(
    [
        ("parent", np.int32),  # NONE for a root
        ("first", np.int32),  # its slots, one for each of its doors
        ("count", np.int32),
        ("inner_first", np.int32),  # its children's slots, which follow one another
        ("inner_count", np.int32),
        ("child_first", np.int32),  # in `children`
        ("child_end", np.int32),
        ("crossings", np.int64),  # where its count x count costs begin: in at a row's door and out at a column's
        ("trails", np.int64),  # where its count x inner_count trails begin
    ],
    align=True,
)


class Graph(NamedTuple):
    """What a search reads."""

    metas: Rows  # (M,) META, the leaves first
    slots: np.ndarray  # (S,) int32: the door of each
    places: np.ndarray  # (3, S) float32: its x, y and z
    crossings: np.ndarray  # int32 ticks
    doors: Rows  # DOOR


ROOM = np.dtype(  # a meta-cell in a search
    [
        ("meta", np.int32),
        ("seat", np.int32),  # its first
        ("count", np.int32),
        ("least", np.int32),  # of its seats' keys, or UNSEEN
        ("crossings", np.int64),
    ]
)
TALLY = np.dtype(
    [
        ("rooms", np.int64),
        ("seats", np.int64),
        ("heaped", np.int64),
        ("arcs", np.int64),  # crossings weighed since these two were cleared
        ("closed", np.int64),  # seats
        ("counts_cost", np.bool_),
        ("width", np.float32),  # of the body; 0 for one that passes every door
        ("goal_x", np.float32),
        ("goal_y", np.float32),
        ("goal_z", np.float32),
        ("rate", np.float32),  # ticks that a metre to the goal is guessed to cost
    ],
    align=True,
)
WHERE = np.dtype([("seat", np.int32), ("room", np.int32)])


class Search(NamedTuple):
    """Scratch space. Each door of each room has a seat, which stands for leaving the room through it."""

    rooms: Rows  # ROOM
    costs: np.ndarray  # (D,) int32 for each seat
    guesses: np.ndarray  # of the cost from there on; NEVER once the seat is closed
    entries: np.ndarray  # the seat by which the room was entered
    doors: np.ndarray
    wheres: Rows  # (D,) WHERE for each door
    heap: np.ndarray  # int64: a room's least key, above its number
    tally: Rows  # (1,) TALLY


class Aim(NamedTuple):
    """A point to be reached."""

    leaf: int
    x: float
    y: float
    z: float
    rate: float  # ticks that a metre costs in its leaf


def new_search(leaves: int, doors: int) -> Search:
    costs, guesses, entries, seated = np.zeros((4, doors), np.int32)
    heap = np.zeros(2 * doors + leaves + 1, np.int64)
    rooms, wheres = np.zeros(leaves, ROOM), np.zeros(doors, WHERE)
    return Search(rooms, costs, guesses, entries, seated, wheres, heap, np.zeros(1, TALLY))


@helper
def begin(search: Search, width: float) -> None:
    tally = search.tally[0]
    tally.rooms, tally.seats, tally.width = 0, 0, width


@inlined
def add_room(graph: Graph, search: Search, index: int) -> None:
    tally, meta = search.tally[0], graph.metas[index]
    room, seat, number = search.rooms[tally.rooms], tally.seats, tally.rooms
    room.meta, room.seat, room.count, room.crossings = index, seat, meta.count, meta.crossings
    slots, doors = graph.slots[meta.first : meta.first + meta.count], search.doors[seat : seat + meta.count]
    for offset in range(len(slots)):
        where = search.wheres[np.uint32(slots[offset])]
        doors[offset], where.seat, where.room = slots[offset], seat + offset, number
    tally.rooms, tally.seats = number + 1, seat + meta.count


@helper
def reset(search: Search, method: int, goal: Aim, cheapest: float) -> None:
    """Make ready to search the rooms. `cheapest` is the fewest ticks that a metre costs anywhere."""
    tally = search.tally[0]
    tally.heaped, tally.counts_cost = 0, method != Method.BEST_FIRST
    tally.goal_x, tally.goal_y, tally.goal_z = goal.x, goal.y, goal.z
    tally.rate = 0 if method == Method.DIJKSTRA else cheapest
    costs = search.costs[: tally.seats]
    for seat in range(len(costs)):
        costs[seat] = NEVER
    for room in search.rooms[: tally.rooms]:
        room.least = UNSEEN


@inlined
def open_room(graph: Graph, search: Search, room: Row) -> None:
    """Make a room's guesses, unless that is done. Most rooms are never entered."""
    if room.least == UNSEEN:
        tally, first, room.least = search.tally[0], graph.metas[room.meta].first, NEVER
        x, y, z, rate = tally.goal_x, tally.goal_y, tally.goal_z, tally.rate
        guesses = search.guesses[room.seat : room.seat + room.count]
        xs, ys, zs = graph.places[0, first:], graph.places[1, first:], graph.places[2, first:]
        for slot in range(len(guesses)):
            dx, dy, dz = xs[slot] - x, ys[slot] - y, zs[slot] - z
            guesses[slot] = int32(rate * np.sqrt(dx * dx + dy * dy + dz * dz))


@inlined
def ticks_between(door: Row, x: float, y: float, z: float, rate: float) -> int:
    """Rounded up, and one more, so that no rounding makes a guess too high."""
    return int64(rate * math.sqrt((door.x - x) ** 2 + (door.y - y) ** 2 + (door.z - z) ** 2)) + 2


@inlined
def with_toll(ticks: int, door: Row) -> int:
    return min(ticks + int64(min(door.toll * TICKS, NEVER)), NEVER)


@helper
def seed(graph: Graph, search: Search, start: Aim, number: int) -> None:
    """Start from a point too. Its leaf must be a room."""
    meta = graph.metas[start.leaf]
    for door in graph.slots[meta.first : meta.first + meta.count]:
        seat = search.wheres[door].seat
        open_room(graph, search, search.rooms[search.wheres[door].room])
        cost = with_toll(ticks_between(graph.doors[door], start.x, start.y, start.z, start.rate), graph.doors[door])
        if cost < search.costs[seat]:
            search.costs[seat], search.entries[seat] = cost, SEEDED - number


@helper
def queue_rooms(search: Search) -> None:
    """Call after the last seed."""
    for number, room in enumerate(search.rooms[: search.tally[0].rooms]):
        if room.least != UNSEEN:
            for seat in range(room.seat, room.seat + room.count):
                room.least = min(
                    room.least, _key(search.costs[seat], search.guesses[seat], search.tally[0].counts_cost)
                )
            _queue(search, number, int64(room.least))


@inlined
def enter(graph: Graph, search: Search, door: int, cost: int) -> None:
    """Come into a room by one of its doors, and weigh every crossing from there."""
    where, tally = search.wheres[door], search.tally[0]
    room, entry, so_far = search.rooms[where.room], where.seat, int32(cost)
    open_room(graph, search, room)
    first, least, counts_cost = room.seat, int32(NEVER), tally.counts_cost
    row = graph.crossings[room.crossings + int64(entry - first) * room.count :]
    costs, entries, guesses = search.costs[first : first + room.count], search.entries[first:], search.guesses[first:]
    for seat in range(len(costs)):
        offer, old, old_entry = int32(so_far + row[seat]), costs[seat], entries[seat]
        costs[seat], entries[seat] = min(offer, old), entry if offer < old else old_entry
        least = min(least, _key(min(offer, old), guesses[seat], counts_cost))
    tally.arcs += room.count - 1
    if least < room.least:
        _queue(search, int64(where.room), int64(least))


@helper
def run(graph: Graph, search: Search, goal: Aim, best: int) -> tuple[int, int]:
    """Search until nothing can beat the best way to the goal, which begins at a given cost.

    Gives the seat by which that way enters the goal's leaf, or NONE, and its cost. With no such leaf, every seat ends
    with its least cost.
    """
    tally, last = search.tally[0], int64(NONE)
    while tally.heaped:
        key, number = _pop(search)
        if key >= best or (last != NONE and not tally.counts_cost):
            break
        room = search.rooms[number]
        if key != room.least:
            continue
        seat, least = _close_least(search, room)
        _queue(search, number, least)
        tally.closed += 1
        index, cost = int64(search.doors[seat] ^ 1), int64(search.costs[seat])
        if tally.width and graph.doors[index].clearance < tally.width:
            search.costs[seat] = NEVER
            continue
        if search.rooms[search.wheres[index].room].meta == goal.leaf:
            total = cost + ticks_between(graph.doors[index], goal.x, goal.y, goal.z, goal.rate)
            last, best = seat if total < best else last, min(total, best)
        enter(graph, search, index, cost)
    return last, best


@inlined
def _key(cost: int, guess: int, counts_cost: bool) -> int:
    return int32((cost if counts_cost | (cost == int32(NEVER)) else int32(0)) + guess)


@inlined
def _close_least(search: Search, room: Row) -> tuple[int, int]:
    """Close the seat with a room's least key. Gives that seat, and the least key of the rest."""
    costs, guesses = search.costs[room.seat : room.seat + room.count], search.guesses[room.seat :]
    never, least, counts_cost = int32(NEVER), room.least, search.tally[0].counts_cost
    first, last, rest = never, int32(0), never
    for seat in range(len(costs)):
        key = _key(costs[seat], guesses[seat], counts_cost)
        first, last = min(first, int32(seat) if key == least else never), max(last, int32(seat * (key == least)))
        rest = min(rest, never if key == least else key)
    guesses[first] = NEVER
    return int64(room.seat + first), int64(least if last > first else rest)


@inlined
def _queue(search: Search, number: int, key: int) -> None:
    """A room's older places in the heap stay there, and are passed over."""
    heap, tally = search.heap, search.tally[0]
    search.rooms[number].least = key
    if key < NEVER:
        item, place = key << 32 | number, tally.heaped
        tally.heaped += 1
        while place > 0 and heap[(place - 1) >> 1] > item:
            heap[place], place = heap[(place - 1) >> 1], (place - 1) >> 1
        heap[place] = item


@inlined
def _pop(search: Search) -> tuple[int, int]:
    heap, tally = search.heap, search.tally[0]
    tally.heaped -= 1
    top, moved, place, count = heap[0], heap[tally.heaped], 0, tally.heaped
    while 2 * place + 1 < count:
        child = 2 * place + 1
        child += heap[child + 1] < heap[child]
        if heap[child] >= moved:
            break
        heap[place], place = heap[child], child
    heap[place] = moved
    return top >> 32, top & 0xFFFFFFFF
