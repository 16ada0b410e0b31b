"""The hierarchies of one floor, each built when a body of its size first needs it."""

import dataclasses
from collections.abc import Callable
from functools import cached_property, lru_cache, partial

import numpy as np

from ..floor import Piece
from ..jit import Rows
from ..progress import Work, finish
from .drawing import Path, draw_paths
from .ends import Ends, select
from .network import Network, network_steps
from .reach import Reach

KEPT = 6  # hierarchies
SIZES = 2  # hierarchies from one radius to twice that


class Planner:
    def __init__(self, piece: Piece, rates: np.ndarray, links: Rows, radius: float, broad: int = 0) -> None:
        """`rates` has the cost of a metre in each cell.

        The links were placed for `radius`, and take no wider body, but for the last `broad` of them.
        """
        self.piece, self.rates, self.links, self.radius = piece, rates, links, radius
        self.broad, self._links_for = broad, partial(_links_for, links, radius, broad)
        self.reach = lru_cache(KEPT)(partial(_reach, piece, self._links_for))
        self._networks: dict[tuple[float, int], Network] = {}

    @cached_property
    def heedless(self) -> "Planner":
        """One for the plain cells, which know nothing of areas."""
        links, plain = self.links.copy(), self.piece.plain
        for end in ("start_cell", "end_cell"):
            links[end] = self.piece.subdivision.cells["plain"][links[end]]
        piece = dataclasses.replace(self.piece, subdivision=plain)
        return Planner(piece, np.ones(len(plain.cells)), links, self.radius, self.broad)

    def sizes(self, radii: np.ndarray) -> np.ndarray:
        """A number for each radius, the same for those that share a hierarchy. Too wide for the links adds a half."""
        with np.errstate(divide="ignore"):
            sizes = np.floor(SIZES * np.log2(radii / self.radius))
        return np.where((radii > self.radius) & (sizes == 0) & (len(self.links) > 0), 0.5, sizes)

    def network_steps(self, radius: float) -> Work[Network]:
        """The hierarchy that serves a radius: that of the nearest size which is no larger."""
        links = self._links_for(radius)
        key = min(self.radius * 2 ** (float(np.floor(self.sizes(np.array(radius)))) / SIZES), radius), len(links)
        network = self._networks.pop(key, None) or (yield from network_steps(self.piece, self.rates, links, key[0]))
        self._networks = {**dict(list(self._networks.items())[1 - KEPT :]), key: network}
        return network

    def network(self, radius: float) -> Network:
        return finish(self.network_steps(radius))

    def paths(self, starts: Ends, goals: Ends, radius: float) -> list[Path | None]:
        rows = np.flatnonzero(self.reach(radius).leads(starts.cells, goals.cells))
        network, ends = self.network(radius), (select(starts, rows), select(goals, rows))
        routes = network.plan(*ends, np.full(len(rows), radius))
        return _placed(draw_paths(network, routes, *ends, radius), rows, len(starts.cells))

    def nearest(self, starts: Ends, goals: Ends, radius: float) -> tuple[list[Path | None], np.ndarray]:
        """The path from each start to the nearest goal, and that goal's index, or -1."""
        rows = np.flatnonzero(self.reach(radius).toward(goals.cells)[starts.cells])
        network, usable, chosen = self.network(radius), np.flatnonzero(goals.cells >= 0), np.full(len(starts.cells), -1)
        routes = network.plan_nearest(select(starts, rows), select(goals, usable), radius)
        chosen[rows] = usable[routes.rows["seed"]]
        paths = draw_paths(network, routes, select(starts, rows), select(goals, chosen[rows]), radius)
        return _placed(paths, rows, len(starts.cells)), chosen


def _links_for(links: Rows, placed_for: float, broad: int, radius: float) -> Rows:
    return links if radius <= placed_for else links[len(links) - broad :]


def _reach(piece: Piece, links_for: Callable[[float], Rows], radius: float) -> Reach:
    return Reach(piece.subdivision, links_for(radius), radius)


def _placed(paths: list[Path | None], rows: np.ndarray, count: int) -> list[Path | None]:
    placed: list[Path | None] = [None] * count
    for row, path in zip(rows.tolist(), paths, strict=True):
        placed[row] = path
    return placed
