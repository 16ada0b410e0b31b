"""Which cells a body gets to from which, known without a search."""

import numpy as np

from ..floor.arrays import any_of, components
from ..floor.cells import NONE, Subdivision, passable
from ..jit import Rows


class Reach:
    """Regions are cells that a body goes both ways between. One-way links lead from one region to another.

    Cell NONE may be asked about, and leads nowhere.
    """

    def __init__(self, subdivision: Subdivision, links: Rows, radius: float, in_use: np.ndarray | bool = True) -> None:
        """`in_use` flags the edges that count."""
        cells, edges = subdivision
        portals = np.flatnonzero(passable(edges, radius) & in_use)
        homes = edges["beyond"][edges["twin"][portals]]
        both, single = links[links["two_way"]], links[~links["two_way"]]
        joined = np.r_[homes, both["start_cell"]], np.r_[edges["beyond"][portals], both["end_cell"]]
        self.regions = components(len(cells) + 1, *joined)  # (C + 1,), the last for cell NONE
        self._tails, self._heads = self.regions[single["start_cell"]], self.regions[single["end_cell"]]

    def leads(self, starts: np.ndarray, goals: np.ndarray) -> np.ndarray:
        """Whether each start leads to its own goal."""
        origins, ends = self.regions[starts], self.regions[goals]
        found = (origins == ends) & (starts != NONE)
        for region in np.intersect1d(ends[~found], self._heads):
            rows = np.flatnonzero(ends == region)
            found[rows] = _spread(any_of(region, len(self.regions)), self._heads, self._tails)[origins[rows]]
        return found

    def toward(self, goals: np.ndarray) -> np.ndarray:
        """(C + 1,) whether each cell leads to any of the goals."""
        return _spread(self._flags(goals), self._heads, self._tails)[self.regions]

    def beyond(self, starts: np.ndarray) -> np.ndarray:
        """(C + 1,) whether any of the starts leads to each cell."""
        return _spread(self._flags(starts), self._tails, self._heads)[self.regions]

    def _flags(self, cells: np.ndarray) -> np.ndarray:
        return any_of(self.regions[cells[cells != NONE]], len(self.regions))


def _spread(flags: np.ndarray, tails: np.ndarray, heads: np.ndarray) -> np.ndarray:
    while len(news := heads[flags[tails] & ~flags[heads]]):
        flags[news] = True
    return flags


def widest_body(
    subdivision: Subdivision, links: Rows, start: np.ndarray, goal: np.ndarray, radius: float
) -> tuple[float, int]:
    """The width of the widest body that gets from a (1,) cell to another, and the portal that stops wider ones.

    A body of no width must get there, and one of the given radius must not.
    """
    edges = subdivision.edges
    portals = np.flatnonzero((edges["twin"] != NONE) & ~passable(edges, radius))
    widths = np.unique(edges["clearance"][portals])
    passes, fails = 0, len(widths)
    while fails - passes > 1:
        middle = (passes + fails) // 2
        is_passed = Reach(subdivision, links, widths[middle] / 2).leads(start, goal)[0]
        passes, fails = (middle, fails) if is_passed else (passes, middle)
    portals = portals[edges["clearance"][portals] == widths[passes]]
    inside = Reach(subdivision, links, np.nextafter(widths[passes], np.float32(np.inf)) / 2).beyond(start)
    homes = subdivision.homes()[portals]
    leads_on = Reach(subdivision, links, widths[passes] / 2).toward(goal)[edges["beyond"][portals]]
    return float(widths[passes]), int(portals[(inside[homes] & ~inside[edges["beyond"][portals]] & leads_on).argmax()])
