"""Cells that change in place: the assembly's, and after them room for inlays. A cell keeps its number while it lasts.

A cell that an inlay has taken the place of stays as it was, but no living cell leads into it.
"""

import numpy as np

from ..floor.cells import CELL, EDGE, NONE, Subdivision
from ..jit import Rows, kernel
from .assembly import renumbered
from .cuts import Cut

EDGES_A_CELL = 5


class Layer:
    def __init__(self, base: Subdivision, still: int, spare: int, links: Rows) -> None:
        """The first `still` cells of the base are of no deck."""
        self.base, self.still, self.links = base, still, links
        self.first_cell, self.first_edge = len(base.cells), len(base.edges)  # of the room for inlays
        cells, edges = np.zeros(self.first_cell + spare, CELL), np.zeros(self.first_edge + EDGES_A_CELL * spare, EDGE)
        edges["twin"] = edges["beyond"] = edges["plain"] = cells["area"] = NONE
        cells[: self.first_cell], edges[: self.first_edge] = base
        self.subdivision, self.is_alive = Subdivision(cells, edges), np.arange(len(cells)) < still
        self.homes = np.r_[base.homes(), np.full(len(edges) - self.first_edge, self.first_cell)]  # of each edge
        self.next_cell, self.next_edge = self.first_cell, self.first_edge
        self.version = 0
        self._touched: list[np.ndarray] = []  # cells that have come or gone
        self._written: list[np.ndarray] = []  # cells whose rows or edges have changed

    @property
    def moving(self) -> np.ndarray:
        """The living cells that are not still ones."""
        return self.still + np.flatnonzero(self.is_alive[self.still :])

    def has_room(self, cuts: list[Cut]) -> bool:
        cells, edges = (sum(len(cut.subdivision[side]) for cut in cuts) for side in range(2))
        return self.next_cell + cells <= len(self.is_alive) and self.next_edge + edges <= len(self.homes)

    def rewind(self) -> None:
        """Once no inlay is laid."""
        self.next_cell, self.next_edge = self.first_cell, self.first_edge
        self.subdivision.edges["twin"][self.first_edge :] = NONE  # or old portals would count for the new cells

    def shift(self, decks: np.ndarray) -> None:
        """Move some cells of decks to where the base has them. Their portals lead where they did."""
        _shift(self.base, self.subdivision, decks)
        self._written.append(decks)
        self.version += len(decks) > 0

    def lay(self, cut: Cut, old: np.ndarray, plain: tuple[int, int] | None) -> tuple[int, int]:
        """Put cells in the place of old ones. Gives where they begin; `plain` is that of their plain ones."""
        (cells, edges), cell, edge = self.subdivision, self.next_cell, self.next_edge
        part = renumbered(cut.subdivision, cell, edge, *(plain or (cell, edge)))
        self.next_cell, self.next_edge = cell + len(part.cells), edge + len(part.edges)
        cells[cell : self.next_cell], edges[edge : self.next_edge] = part
        self.homes[edge : self.next_edge] = cell + cut.subdivision.homes()
        outer = self.base.edges["twin"][cut.seams]
        _sew(edges, self.homes, outer, cut.sides, edge)
        self.set_alive(old, False)
        self.set_alive(np.arange(cell, self.next_cell), True)
        self._written += [np.arange(cell, self.next_cell), self.homes[outer]]
        return cell, edge

    def lift(self, cut: Cut, old: np.ndarray, cell: int) -> None:
        """Undo `lay`, given where the cells begin."""
        edges, outer = self.subdivision.edges, self.base.edges["twin"][cut.seams]
        edges["twin"][outer], edges["beyond"][outer] = cut.seams, self.homes[cut.seams]
        self.set_alive(cell + np.arange(len(cut.subdivision.cells)), False)
        self.set_alive(old, True)
        self._written.append(self.homes[outer])

    def set_alive(self, cells: np.ndarray, are_alive: np.ndarray | bool) -> None:
        self._touched.append(cells[self.is_alive[cells] != are_alive])
        self.is_alive[cells] = are_alive
        self.version += 1

    def news(self) -> tuple[np.ndarray, np.ndarray]:
        """The cells that have come or gone, and those whose rows have changed, since this was last asked."""
        touched, written = (np.concatenate([np.zeros(0, np.int64), *cells]) for cells in (self._touched, self._written))
        self._touched, self._written = [], []
        return touched, written


@kernel
def _shift(base: Subdivision, live: Subdivision, cells: np.ndarray) -> None:
    for cell in cells:
        live.cells[cell].level = base.cells[cell].level
        for edge in range(base.cells[cell].first, base.cells[cell].end):
            twin, beyond = live.edges[edge].twin, live.edges[edge].beyond
            live.edges[edge] = base.edges[edge]
            live.edges[edge].twin, live.edges[edge].beyond = twin, beyond


@kernel
def _sew(edges: Rows, homes: np.ndarray, outer: np.ndarray, sides: np.ndarray, first: int) -> None:
    """Join portals to the sides of a cut whose edges begin at `first`, or close them."""
    for seam, edge in enumerate(outer):
        edges[edge].twin = edges[edge].beyond = NONE
        if sides[seam] != NONE:
            inner = first + sides[seam]
            edges[inner].twin, edges[inner].beyond = edge, homes[edge]
            edges[edge].twin, edges[edge].beyond = inner, homes[inner]
