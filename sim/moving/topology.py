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
from ..jit import Rows, kernel
from ..links.courses import Solids
from ..movers import Mover
from .assembly import Assembly
from .fleet import Fleet, Placing, corners_of
from .prisms import (
    BLOCKS,
    CONTACT,
    CORNERS,
    HINDERS,
    PRISM,
    REACHED,
    Gait,
    Prisms,
    boxes_about,
    meet_movers,
    meet_prisms,
    meet_triangles,
    reach_of,
    wrap_boxes,
    wrap_cells,
)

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
        self._still = tree_of(self.boxes_of(self._wrapped(np.arange(assembly.first_deck))))
        self._reach = reach_of(gait)

    def update(self, placing: Placing, is_changed: np.ndarray) -> None:
        """After the assembly is placed. Only the contacts of the movers that have changed are found again."""
        owners, changed = self.owners, np.append(is_changed, False)
        is_shown = np.concatenate([self.assembly.is_up, placing.is_shown[owners[self.first_solid : -1]]])
        self.shown = self.assembly.first_deck + is_shown.nonzero()[0]
        fresh = self.shown[changed[owners[self.shown]]]
        self._wrapped(fresh[fresh < self.first_solid])
        wrap_boxes(self.prisms, fresh[fresh >= self.first_solid], self.corners, placing.matrices, warnings_of(placing))
        among = meet_movers(self.prisms, fresh, self.shown, changed, self.gait)
        on_floor, on_decks = self._with_world(fresh[~placing.is_loose[owners[fresh]]])
        self.contacts = _renewed(self.contacts, changed[owners], (among, on_floor, on_decks))

    def graph(self) -> Graph:
        tails, heads, bearings = _arcs(self.contacts, self.owners)
        firsts = distinct(tails, heads, bearings)[1]
        return Graph(tails[firsts], heads[firsts], bearings[firsts])

    def boxes_of(self, prisms: np.ndarray, margin: float = 0.0, bottom: float = 0.0, top: float = 0.0) -> Boxes:
        """Swept as `Boxes.swept` does."""
        return boxes_about(self.prisms.rows, prisms, margin, bottom, top)

    def _with_world(self, fresh: np.ndarray) -> tuple[Rows, Rows]:
        gait, zones, none = self.gait, fresh[fresh < self.first_solid], self.contacts[:0]
        asked, cells = pairs(self._still, self.boxes_of(fresh, gait.margin, -self._reach, self._reach))
        on_floor = meet_prisms(self.prisms, fresh[asked], cells, gait) if len(cells) else none
        asked, triangles = pairs(self.solids.tree, self.boxes_of(zones, gait.margin, FLUSH, gait.height + gait.up))
        if not len(triangles):
            return on_floor, none
        return on_floor, meet_triangles(self.prisms, zones[asked], self.solids.corners, triangles, gait)

    def _wrapped(self, cells: np.ndarray) -> np.ndarray:
        wrap_cells(self.prisms, cells, self.assembly.subdivision.edges, *self.assembly.extents)
        return cells


def warnings_of(placing: Placing) -> np.ndarray:
    """(M,) m by which each mover counts as lower than it is, since it is coming down."""
    return np.minimum(np.maximum(-WARNING * placing.rates[:, 2, 3], 0), MOST_WARNING)


@kernel
def _renewed(old: Rows, is_changed: np.ndarray, fresh: tuple[Rows, Rows, Rows]) -> Rows:
    """`is_changed` has a flag for each prism, and for NONE."""
    contacts, count = np.empty(len(old) + len(fresh[0]) + len(fresh[1]) + len(fresh[2]), CONTACT), 0
    for contact in old:
        if not (is_changed[contact.zone] or is_changed[contact.other]):
            contacts[count], count = contact, count + 1
    for some in fresh:
        for contact in some:
            contacts[count], count = contact, count + 1
    return contacts[:count]


@kernel
def _arcs(contacts: Rows, owners: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """One for each bearing of each contact."""
    arcs, count = np.empty((3, 2 * len(contacts)), np.int64), 0
    tails, heads, bearings = arcs[0], arcs[1], arcs[2]
    for bearing in (REACHED, BLOCKS, HINDERS):
        for contact in contacts:
            if contact.bearing & bearing:
                zone, other = owners[contact.zone], owners[contact.other]
                tails[count], heads[count] = (zone, other) if bearing == REACHED else (other, zone)
                bearings[count], count = bearing, count + 1
    return tails[:count], heads[:count], bearings[:count]


def _solids_of(mover: Mover) -> np.ndarray:
    """(N, 2, 3) the boxes round its connected parts."""
    corners = mover.vertices[mover.triangles]
    a, b, c = welded(corners).T
    parts = distinct(components(corners.size // 3, np.r_[a, a], np.r_[b, c])[a])[0]
    if (count := parts.max() + 1) > MOST_SOLIDS:
        starts = least(parts, corners[:, 0, np.ptp(mover.vertices, axis=0).argmax()], count)
        parts, count = (starts.argsort().argsort() * MOST_SOLIDS // count)[parts], MOST_SOLIDS
    return np.stack([least(parts, corners.min(axis=1), count), most(parts, corners.max(axis=1), count)], axis=1)
