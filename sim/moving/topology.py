"""ToD: every object's volumes of interaction, and the graph of how objects bear on each other (section 4).

A navigable zone is a cell of an object's own floor. Its accessibility volume reaches a stride beyond it, from a step
down to a step up. A forbidden volume is the box round a solid, and the headroom under that. The graph is optimistic:
it has every true relation, and some that the exact floor then refutes.
"""

from typing import NamedTuple

import numpy as np

from ..floor.arrays import components, distinct, least, most
from ..floor.cells import NONE
from ..floor.soup import welded
from ..floor.tolerances import FLUSH
from ..floor.tree import Boxes, pairs, tree_of
from ..jit import Rows
from ..links.courses import Solids
from ..movers import Mover
from .assembly import Assembly
from .fleet import Fleet, Placing, corners_of, moved
from .prisms import CONTACT, CORNERS, PRISM, Bearing, Gait, Prisms, meet_prisms, meet_triangles, wrap_boxes, wrap_cells

MOST_SOLIDS = 48  # of one object; more are boxed together with their neighbors
WARNING = 1.5  # s before it comes down to head height at which a thing forbids the floor under it
MOST_WARNING = 3.0  # m


class Graph(NamedTuple):
    """Directed arcs between movers, where NONE is the unmoving world."""

    tails: np.ndarray
    heads: np.ndarray
    bearings: np.ndarray  # REACHED: one gets from the tail to the head. BLOCKS, HINDERS: the tail does that to the head


class Topology:
    def __init__(self, assembly: Assembly, fleet: Fleet, solids: Solids, gait: Gait) -> None:
        self.assembly, self.fleet, self.solids, self.gait = assembly, fleet, solids, gait
        (cells, edges), boxes = assembly.subdivision, [_solids_of(mover) for mover in fleet.movers]
        self.corners = corners_of(np.concatenate([np.zeros((0, 2, 3)), *boxes]))  # in their movers' own spaces
        self.first_solid, count = len(cells), len(self.corners)
        rows: Rows = np.zeros(len(cells) + count, PRISM)
        rows["first"] = np.r_[cells["first"], len(edges) + CORNERS * np.arange(count)]
        rows["end"][: len(cells)], rows["is_zone"][: len(cells)] = cells["end"], True
        rows["mover"] = np.r_[assembly.movers[:-1], np.repeat(np.arange(len(boxes)), [len(own) for own in boxes])]
        self.prisms = Prisms(rows, np.zeros((len(edges) + CORNERS * count, 2)))
        self.owners = np.r_[rows["mover"], NONE]  # of each prism, and of NONE
        self.shown = np.zeros(0, np.int64)  # the movers' prisms that count now
        self.contacts: Rows = np.zeros(0, CONTACT)
        self._still = tree_of(self._boxes(self._wrapped(np.arange(assembly.first_deck))))

    def update(self, placing: Placing, is_changed: np.ndarray) -> None:
        """After the assembly is placed. Only the contacts of the movers that have changed are found again."""
        changed, owners = np.r_[is_changed, False], self.owners
        solids = self.first_solid + np.flatnonzero(placing.is_shown[owners[self.first_solid : -1]])
        zones = self.assembly.first_deck + np.flatnonzero(self.assembly.is_up)
        self.shown, zones, solids = np.r_[zones, solids], zones[changed[owners[zones]]], solids[changed[owners[solids]]]
        self._wrapped(zones)
        corners = moved(placing.matrices[owners[solids], None], self.corners[solids - self.first_solid])
        wrap_boxes(self.prisms, solids, corners)
        self.prisms.rows["low"][solids, 2] -= warnings_of(placing)[owners[solids]]
        is_kept = ~(changed[owners[self.contacts["zone"]]] | changed[owners[self.contacts["other"]]])
        fresh = np.r_[zones, solids]
        found = self._among_movers(fresh, changed), *self._with_world(fresh[~placing.is_loose[owners[fresh]]])
        self.contacts = np.concatenate([self.contacts[is_kept], *found])

    def graph(self) -> Graph:
        zones, others, bearings = self.owners[self.contacts["zone"]], self.owners[self.contacts["other"]], []
        for bearing in (Bearing.REACHED, Bearing.BLOCKS, Bearing.HINDERS):
            at = np.flatnonzero(self.contacts["bearing"] & int(bearing))
            tails, heads = (zones[at], others[at]) if bearing == Bearing.REACHED else (others[at], zones[at])
            firsts = distinct(tails, heads)[1]
            bearings.append((tails[firsts], heads[firsts], np.full(len(firsts), int(bearing))))
        return Graph(*map(np.concatenate, zip(*bearings, strict=True)))

    def _among_movers(self, fresh: np.ndarray, is_changed: np.ndarray) -> Rows:
        asked, found = pairs(tree_of(self._boxes(self.shown)), self._around(fresh))
        ones, others = fresh[asked], self.shown[found]
        is_once = (ones < others) | ~is_changed[self.owners[others]]
        return meet_prisms(self.prisms, ones[is_once], others[is_once], self.gait)

    def _with_world(self, fresh: np.ndarray) -> tuple[Rows, Rows]:
        asked, cells = pairs(self._still, self._around(fresh))
        on_floor, zones = meet_prisms(self.prisms, fresh[asked], cells, self.gait), fresh[fresh < self.first_solid]
        over = self._boxes(zones).swept(self.gait.margin, FLUSH, self.gait.height + self.gait.up)
        asked, triangles = pairs(self.solids.tree, over)
        return on_floor, meet_triangles(self.prisms, zones[asked], self.solids.corners, triangles, self.gait)

    def _wrapped(self, cells: np.ndarray) -> np.ndarray:
        wrap_cells(self.prisms, cells, self.assembly.subdivision.edges, *self.assembly.extents)
        return cells

    def _boxes(self, which: np.ndarray) -> Boxes:
        return Boxes(self.prisms.rows["low"][which], self.prisms.rows["high"][which])

    def _around(self, which: np.ndarray) -> Boxes:
        rise = max(self.gait.height + self.gait.up, self.gait.down) + FLUSH
        return self._boxes(which).swept(self.gait.margin, -rise, rise)


def warnings_of(placing: Placing) -> np.ndarray:
    """(M,) m by which each mover counts as lower than it is, since it is coming down."""
    return np.clip(-WARNING * placing.rates[:, 2, 3], 0, MOST_WARNING)


def _solids_of(mover: Mover) -> np.ndarray:
    """(N, 2, 3) the boxes round its connected parts."""
    corners = mover.vertices[mover.triangles]
    a, b, c = welded(corners).T
    parts = distinct(components(corners.size // 3, np.r_[a, a], np.r_[b, c])[a])[0]
    if (count := parts.max() + 1) > MOST_SOLIDS:
        starts = least(parts, corners[:, 0, np.ptp(mover.vertices, axis=0).argmax()], count)
        parts, count = (starts.argsort().argsort() * MOST_SOLIDS // count)[parts], MOST_SOLIDS
    return np.stack([least(parts, corners.min(axis=1), count), most(parts, corners.max(axis=1), count)], axis=1)
