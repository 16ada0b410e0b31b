"""The cheapest ways across each meta-cell, stored as ways across its children (Lamarche 2003, section 1.2.3.1)."""

from typing import NamedTuple

import numpy as np

from ..floor.arrays import bounds_of, ranks_of
from ..floor.cells import NONE
from ..jit import Row, Rows, helper, int64, kernel
from ..progress import Progress, Work
from .roadmap import Roadmap
from .search import (
    META,
    NEVER,
    TICKS,
    Aim,
    Graph,
    Method,
    Search,
    add_room,
    begin,
    enter,
    new_search,
    open_room,
    reset,
    run,
    ticks_between,
    with_toll,
)
from .topology import MOST_GATES, Tree, nearest_above

GROWTH = 4.0  # crossings are stored each time that a branch of the tree has grown by this factor
BATCH = 3_000_000  # trails between two chances to pause

KIN = np.dtype(  # of a slot
    [
        ("trail", np.int64),  # added to a child's slot, the place of its trail for having come in here
        ("down", np.int32),  # the child's slot for the same door; NONE in a leaf
        ("mate", np.int32),  # a sibling's slot for the door that faces it, or NONE
    ]
)


class Lineage(NamedTuple):
    """What turns a crossing into those of the children."""

    children: np.ndarray  # (M,) int32: the meta-cells, with siblings together
    kin: Rows  # (S,) KIN
    trails: np.ndarray  # int32: having come in at a row's door, the slot by which a column's child was entered


def crossing_steps(roadmap: Roadmap, tree: Tree) -> Work[tuple[Graph, Lineage]]:
    leaves, doors = len(roadmap.rates), roadmap.doors
    metas, children = _metas(_stored_parents(tree), doors["leaf"].astype(np.int64))
    sizes, lengths = (metas["count"].astype(np.int64) * metas[name] for name in ("count", "inner_count"))
    metas["crossings"], metas["trails"] = bounds_of(sizes)[:-1], bounds_of(lengths)[:-1]
    slots = np.zeros(metas["count"].sum(), np.int32)
    firsts = metas["first"][doors["leaf"]]
    slots[firsts + ranks_of(doors["leaf"])] = np.arange(len(doors))
    graph = Graph(metas, slots, np.zeros((3, len(slots)), np.float32), np.empty(sizes.sum(), np.int32), doors)
    lineage = Lineage(children, np.zeros(len(slots), KIN), np.empty(lengths.sum(), np.int32))
    lineage.kin["down"] = NONE
    cross_leaves(graph, roadmap.rates, np.arange(leaves))
    search = new_search(leaves, len(doors))
    stops = np.unique(np.r_[leaves, np.searchsorted(metas["trails"], range(BATCH, lengths.sum(), BATCH)), len(metas)])
    for first, end in zip(stops.tolist(), stops[1:].tolist(), strict=False):
        yield Progress(metas["trails"][first] / max(lengths.sum(), 1), "Building the hierarchy")
        _cross_metas(graph, lineage, search, first, end)
    graph.places[:] = [doors[axis][slots] for axis in "xyz"]
    return graph, lineage


def _stored_parents(tree: Tree) -> np.ndarray:
    """The tree without the meta-cells that save a search nothing: those almost as large as their parents, and hubs."""
    ranks = np.floor(np.log(tree.sizes) / np.log(GROWTH) + 1e-9)
    is_small = tree.arities <= MOST_GATES
    stored = (tree.heights == 0) | (tree.parents == NONE) | ((ranks < ranks[tree.parents]) & is_small)
    parents = (np.cumsum(stored) - 1)[nearest_above(tree.parents, stored)[tree.parents]]
    return np.where(tree.parents == NONE, NONE, parents)[stored]


def _metas(parents: np.ndarray, door_leaves: np.ndarray) -> tuple[Rows, np.ndarray]:
    metas, children = np.zeros(len(parents), META), np.argsort(parents, kind="stable").astype(np.int32)
    metas["parent"] = parents
    _count_doors(metas, door_leaves)
    bounds, spans = bounds_of(metas["count"][children]), np.searchsorted(parents[children], np.arange(len(metas) + 1))
    metas["first"][children], metas["child_first"], metas["child_end"] = bounds[:-1], spans[:-1], spans[1:]
    metas["inner_first"], metas["inner_count"] = bounds[spans[:-1]], np.diff(bounds[spans])
    return metas, children


@kernel
def _count_doors(metas: Rows, door_leaves: np.ndarray) -> None:
    """A door belongs to each meta-cell over its leaf, up to the one that has both its sides."""
    for door in range(0, len(door_leaves), 2):
        one, other = door_leaves[door], door_leaves[door + 1]
        while one != other:
            one, other = min(one, other), max(one, other)
            metas[one].count += 1
            one = int64(metas[one].parent)


@kernel
def cross_leaves(graph: Graph, rates: np.ndarray, leaves: np.ndarray) -> None:
    for leaf in leaves:
        meta, rate = graph.metas[leaf], rates[leaf] * TICKS
        slots, place = graph.slots[meta.first : meta.first + meta.count], meta.crossings
        for way_in in slots:
            here = graph.doors[way_in]
            for way_out in slots:
                there = graph.doors[way_out]
                ticks = with_toll(ticks_between(there, float(here.x), float(here.y), float(here.z), rate), there)
                # To go back through the same portal gains nothing, unless this side of it is the cheaper.
                is_cheaper = rates[leaf] < rates[graph.doors[way_in ^ 1].leaf]
                turns_back = way_in == way_out or (here.step == there.step and here.step >= 0 and not is_cheaper)
                graph.crossings[place], place = NEVER if turns_back else ticks, place + 1


@kernel
def _cross_metas(graph: Graph, lineage: Lineage, search: Search, first: int, end: int) -> None:
    nowhere = Aim(int64(NONE), 0.0, 0.0, 0.0, 0.0)
    for meta in graph.metas[first:end]:
        begin(search, 0.0)
        for child in lineage.children[meta.child_first : meta.child_end]:
            add_room(graph, search, int64(child))
        _find_doors(graph, lineage.kin, search, meta)
        outer = lineage.kin[meta.first : meta.first + meta.count]
        for row in range(meta.count):
            reset(search, int64(Method.DIJKSTRA), nowhere, 0.0)
            for room in search.rooms[: search.tally[0].rooms]:
                open_room(graph, search, room)
            for kin in outer:
                search.guesses[kin.down - meta.inner_first] = NEVER  # nobody goes out through them
            enter(graph, search, int64(graph.slots[meta.first + row]), int64(0))
            run(graph, search, nowhere, int64(NEVER))
            crossings = graph.crossings[meta.crossings + row * meta.count :]
            for column in range(len(outer)):
                crossings[column] = search.costs[outer[column].down - meta.inner_first]
            outer[row].trail = meta.trails + row * meta.inner_count - meta.inner_first
            trails = lineage.trails[meta.trails + row * meta.inner_count :]
            for seat in range(meta.inner_count):
                trails[seat] = meta.inner_first + search.entries[seat]


@helper
def _find_doors(graph: Graph, kin: Rows, search: Search, meta: Row) -> None:
    """Of the children's doors, pair those that face each other, and give the rest to their parent."""
    slot = meta.first
    for seat in range(meta.inner_count):
        door = search.doors[seat]
        across = search.wheres[door ^ 1].seat
        if across < meta.inner_count and search.doors[across] == door ^ 1:
            kin[meta.inner_first + seat].mate = meta.inner_first + across
        else:
            graph.slots[slot], kin[slot].down = door, meta.inner_first + seat
            slot += 1
