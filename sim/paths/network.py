"""A floor's hierarchy for one size of body, and the plans that are made on it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..errors import FootfallError
from ..floor import Piece
from ..floor.arrays import distinct
from ..jit import Rows
from ..progress import Progress, Work, finish
from .crossings import Lineage, crossing_steps
from .ends import Ends, select
from .planning import CROSSING, END, ROUTE, Desk, Query, plan_each, plan_from
from .roadmap import Roadmap, roadmap_of
from .routes import Routes, pin_at_waypoints, routes_of, slide_pins
from .search import TICKS, Graph, Method, new_search
from .topology import Tree, abstract

SHARING = 64  # this many who are bound for one point share one search
MOST_DOORS = 20_000  # of one cell, whose crossings then take 1.6 GB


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

    def plan(self, starts: Ends, goals: Ends, radii: np.ndarray) -> Routes:
        """The cheapest route from each start to its goal."""
        numbers = distinct(*np.c_[goals.points, radii].view(np.int64).T)[0]
        is_shared = np.bincount(numbers)[numbers] >= SHARING
        shared = np.flatnonzero(is_shared)
        shared = shared[np.argsort(numbers[shared], kind="stable")]
        groups = np.split(shared, np.flatnonzero(np.diff(numbers[shared])) + 1) if len(shared) else []
        alone, rows = np.flatnonzero(~is_shared), np.zeros(len(radii), ROUTE)
        rows[alone], doors = self._each(select(starts, alone), select(goals, alone), radii[alone], Method.A_STAR, False)
        found, used = [doors], len(doors)
        for group in groups:
            rows[group], doors = self._nearest(select(starts, group), select(goals, group[:1]), radii[group[0]])
            rows["first"][group] += used
            rows["end"][group] += used
            found, used = [*found, doors], used + len(doors)
        return self._routes(rows, np.concatenate(found), starts, goals)

    def plan_nearest(self, starts: Ends, goals: Ends, radius: float) -> Routes:
        """The route from each start to the nearest of some goals, whose index is the route's `seed`."""
        rows, doors = self._nearest(starts, goals, radius)
        return self._routes(rows, doors, starts, select(goals, rows["seed"]))

    def search(self, starts: Ends, goals: Ends, radius: float, method: Method, is_flat: bool) -> Routes:
        """As `plan`, one by one and in a chosen way. `desk.search` is left as the last one ended."""
        rows, doors = self._each(starts, goals, np.full(len(starts.cells), radius), method, is_flat)
        return self._routes(rows, doors, starts, goals)

    @cached_property
    def desk(self) -> Desk:
        metas, doors = len(self.graph.metas), len(self.roadmap.doors)
        search = new_search(len(self.roadmap.rates), doors)
        return Desk(search, np.zeros(metas, bool), np.zeros(metas, np.int32), np.zeros((2, doors), CROSSING))

    @cached_property
    def has_costs(self) -> bool:
        return bool(self.roadmap.rates.max() > self._cheapest)

    @cached_property
    def _cheapest(self) -> float:
        return float(self.roadmap.rates.min())

    @cached_property
    def _backward(self) -> tuple[Graph, Lineage]:
        """The hierarchy with every link turned round, for searching from the goal."""
        if self.links["two_way"].all():
            return self.graph, self.lineage
        doors = self.roadmap.doors.copy()
        doors["toll"] = doors["toll"][np.arange(len(doors)) ^ 1]
        return finish(crossing_steps(self.roadmap._replace(doors=doors), self.tree))

    def _each(self, starts: Ends, goals: Ends, radii: np.ndarray, method: Method, is_flat: bool) -> tuple:
        query, ends = self._query(method, is_flat), (self._aims(starts), self._aims(goals))
        return plan_each(self.graph, self.lineage, self.desk, query, *ends, 2 * radii * (radii > self.radius))

    def _nearest(self, starts: Ends, goals: Ends, radius: float) -> tuple[Rows, np.ndarray]:
        query = self._query(Method.DIJKSTRA, False)
        width = 2.0 * radius * (radius > self.radius)
        rows, doors = plan_from(*self._backward, self.desk, query, self._aims(goals), self._aims(starts), width)
        rows["first"], rows["end"] = len(doors) - rows["end"], len(doors) - rows["first"]
        return rows, doors[::-1] ^ 1

    def _query(self, method: Method, is_flat: bool) -> Query:
        return Query(int(method), is_flat, self._cheapest * TICKS)

    def _aims(self, ends: Ends) -> Rows:
        aims = np.empty(len(ends.cells), END)
        aims["leaf"], aims["rate"] = ends.cells, self.roadmap.rates[ends.cells] * TICKS
        aims["x"], aims["y"], aims["z"] = ends.points.T
        return aims

    def _routes(self, rows: Rows, doors: np.ndarray, starts: Ends, goals: Ends) -> Routes:
        routes = routes_of(self.roadmap, rows, doors)
        if self.has_costs:
            edges = self.piece.subdivision.edges
            pin_at_waypoints(edges, self.roadmap, routes, doors)
            slide_pins(edges, self.roadmap.rates, self.links, routes, starts, goals, self.radius)
        return routes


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
