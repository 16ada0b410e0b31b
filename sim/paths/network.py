"""A floor's hierarchy for one size of body, and the plans that are made on it."""

import itertools
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeAlias

import numpy as np

from ..errors import FootfallError
from ..floor import Piece
from ..floor.arrays import bounds_of, distinct
from ..jit import Rows
from ..progress import Progress, Work, finish
from ..threads import share_out
from .crossings import Lineage, crossing_steps
from .ends import Ends, select
from .planning import CROSSING, END, Desk, Query, plan_each, plan_from
from .roadmap import Roadmap, roadmap_of
from .routes import Routes, cut_short, pin_at_waypoints, routes_of, slide_pins
from .search import TICKS, Graph, Method, new_search
from .topology import Tree, abstract

SHARING = 64  # this many who are bound for one point share one search
MOST_DOORS = 20_000  # of one cell, whose crossings then take 1.6 GB
LARGE, SEARCHES = 1000, 10  # on a floor of more cells than the first, so many searches are worth a thread

Found: TypeAlias = tuple[Rows, np.ndarray]  # a ROUTE each, and the doors of all


@dataclass(frozen=True, eq=False)
class Network:
    """It also serves wider bodies, exactly but more slowly. No end may be in cell NONE."""

    piece: Piece
    links: Rows  # LINK
    radius: float
    roadmap: Roadmap
    tree: Tree
    graph: Graph
    lineage: Lineage
    _desks: dict[int, Desk] = field(default_factory=dict, init=False, repr=False)  # by worker

    def plan(self, starts: Ends, goals: Ends, radii: np.ndarray, most: int = 0) -> Routes:
        """The cheapest route from each start to its goal; with `most`, no more than its first so many steps."""
        numbers = distinct(*np.c_[goals.points, radii].view(np.int64).T)[0]
        is_shared = np.bincount(numbers)[numbers] >= SHARING
        alone, shared = np.flatnonzero(~is_shared), np.flatnonzero(is_shared)
        shared = shared[np.argsort(numbers[shared], kind="stable")]
        groups = np.split(shared, np.flatnonzero(np.diff(numbers[shared])) + 1) if len(shared) else []

        def plan_groups(worker: int, part: slice) -> list[Found]:
            return [
                self._nearest(worker, select(starts, group), select(goals, group[:1]), radii[group[0]])
                for group in groups[part]
            ]

        found = self._each(select(starts, alone), select(goals, alone), radii[alone], Method.A_STAR, False)
        found += itertools.chain(*share_out(plan_groups, len(groups), 1 if self._is_large else 3 * SEARCHES))
        rows, doors = _joined(found)
        return self._routes(rows.take(np.argsort(np.r_[alone, shared])), doors, starts, goals, most)

    def plan_nearest(self, starts: Ends, goals: Ends, radius: float) -> Routes:
        """The route from each start to the nearest of some goals, whose index is the route's `seed`."""
        rows, doors = self._nearest(0, starts, goals, radius)
        return self._routes(rows, doors, starts, select(goals, rows["seed"]))

    def sketch_nearest(self, worker: int, starts: Ends, goals: Ends, radius: float) -> Routes:
        """As `plan_nearest`, with no pins, for a worker of `share_out`."""
        return routes_of(self.roadmap, *self._nearest(worker, starts, goals, radius))

    def search(self, starts: Ends, goals: Ends, radius: float, method: Method, is_flat: bool) -> Routes:
        """As `plan`, one by one and in a chosen way. After a single one, `desk(0).search` is left as it ended."""
        found = self._each(starts, goals, np.full(len(starts.cells), radius), method, is_flat)
        return self._routes(*_joined(found), starts, goals)

    def desk(self, worker: int) -> Desk:
        if worker not in self._desks:
            metas, doors = len(self.graph.metas), len(self.roadmap.doors)
            search, splits = new_search(len(self.roadmap.rates), doors), np.zeros(metas, np.int32)
            self._desks[worker] = Desk(search, np.zeros(metas, bool), splits, np.zeros((2, doors), CROSSING))
        return self._desks[worker]

    @property
    def _is_large(self) -> bool:
        return len(self.roadmap.rates) > LARGE

    @cached_property
    def has_costs(self) -> bool:
        return bool(np.ptp(self.roadmap.rates[: len(self.piece.subdivision.cells)]) > 0)

    @cached_property
    def _cheapest(self) -> float:
        return float(self.roadmap.rates.min())

    @cached_property
    def backward(self) -> tuple[Graph, Lineage]:
        """The hierarchy with every link turned round, for searching from the goal."""
        if self.links["two_way"].all():
            return self.graph, self.lineage
        doors = self.roadmap.doors.copy()
        doors["toll"] = doors["toll"][np.arange(len(doors)) ^ 1]
        return finish(crossing_steps(self.roadmap._replace(doors=doors), self.tree))

    def _each(self, starts: Ends, goals: Ends, radii: np.ndarray, method: Method, is_flat: bool) -> list[Found]:
        query, froms, tos = self._query(method, is_flat), self._aims(starts), self._aims(goals)
        widths = 2 * radii * (radii > self.radius)

        def plan_part(worker: int, part: slice) -> Found:
            return plan_each(self.graph, self.lineage, self.desk(worker), query, froms[part], tos[part], widths[part])

        return share_out(plan_part, len(radii), SEARCHES if self._is_large else 160 * SEARCHES)

    def _nearest(self, worker: int, starts: Ends, goals: Ends, radius: float) -> Found:
        query, desk = self._query(Method.DIJKSTRA, False), self.desk(worker)
        width = 2.0 * radius * (radius > self.radius)
        rows, doors = plan_from(*self.backward, desk, query, self._aims(goals), self._aims(starts), width)
        rows["first"], rows["end"] = len(doors) - rows["end"], len(doors) - rows["first"]
        return rows, doors[::-1] ^ 1

    def _query(self, method: Method, is_flat: bool) -> Query:
        return Query(int(method), is_flat, self._cheapest * TICKS)

    def _aims(self, ends: Ends) -> Rows:
        aims = np.empty(len(ends.cells), END)
        aims["leaf"], aims["rate"] = ends.cells, self.roadmap.rates[ends.cells] * TICKS
        aims["x"], aims["y"], aims["z"] = ends.points.T
        return aims

    def _routes(self, rows: Rows, doors: np.ndarray, starts: Ends, goals: Ends, most: int = 0) -> Routes:
        if most:
            doors, goals = cut_short(self.roadmap, rows, doors, goals, most)
        routes = routes_of(self.roadmap, rows, doors)
        if self.has_costs:
            edges, rates = self.piece.subdivision.edges, self.roadmap.rates
            pin_at_waypoints(edges, self.roadmap.doors, rates, routes.pins, np.ascontiguousarray(doors))

            def slide(_: int, part: slice) -> None:
                ends = select(starts, part), select(goals, part)
                slide_pins(edges, rates, self.links, routes._replace(rows=routes.rows[part]), *ends, self.radius)

            share_out(slide, len(rows), 3 * SEARCHES)
        return routes


def _joined(found: list[Found]) -> Found:
    for (rows, _), used in zip(found, bounds_of(np.array([len(doors) for _, doors in found])), strict=False):
        rows["first"] += used
        rows["end"] += used
    return np.concatenate([rows for rows, _ in found]), np.concatenate([doors for _, doors in found])


def network_steps(piece: Piece, rates: np.ndarray, links: Rows, radius: float) -> Work[Network]:
    """`rates` has the cost of a metre in each cell."""
    yield Progress(0, "Building the hierarchy")
    roadmap = roadmap_of(piece, rates, links, radius)
    _check_gates(piece, roadmap)
    tree = abstract(len(roadmap.rates), *roadmap.gates)
    return Network(piece, links, radius, roadmap, tree, *(yield from crossing_steps(roadmap, tree)))


def _check_gates(piece: Piece, roadmap: Roadmap) -> None:
    counts = np.bincount(roadmap.doors["leaf"], minlength=1)
    if counts.max() > MOST_DOORS:
        corner = piece.subdivision.edges[piece.subdivision.cells["first"][counts.argmax()]]
        x, y, z = piece.origin + np.array([corner["ax"], corner["ay"], corner["az"]])
        raise FootfallError(
            f"The open floor beside ({x:z.1f}, {y:z.1f}, {z:z.1f}) m has {counts.max():,} ways out, and the limit is "
            f"{MOST_DOORS:,}: raise the Spacing of generated links, or mark the fine detail round it as Ignore"
        )
