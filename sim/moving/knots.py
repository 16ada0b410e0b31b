"""Knots: the sets of cells that moving things touch, each of which is cut and joined as a whole."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..floor.arrays import bounds_of, root_of
from ..floor.cells import NONE, Subdivision
from ..jit import Rows, helper, kernel
from .topology import Topology

KEY = 2**32  # a key is a knot's number times this, and a value


class Parts(NamedTuple):
    """How the assembly's cells lie in its plain ones."""

    plains: np.ndarray  # of each cell
    cells: np.ndarray  # in order of those
    bounds: np.ndarray  # each plain cell's span of `cells`


class Knot(NamedTuple):
    cells: np.ndarray  # of the assembly, in order; with each comes all of its plain cell
    movers: np.ndarray  # whose cells those are, or whose solids are near them; in order

    @property
    def key(self) -> tuple[bytes, bytes]:
        return self.cells.tobytes(), self.movers.tobytes()


class Knotter:
    def __init__(self, topology: Topology) -> None:
        self.topology, self.assembly = topology, topology.assembly
        self.plains = self.assembly.subdivision.cells["plain"].astype(np.int64)
        self._parts = Parts(self.plains, np.argsort(self.plains, kind="stable"), bounds_of(np.bincount(self.plains)))
        self._nodes = np.full(len(self.assembly.plain.cells), NONE)

    def knots(self, is_moving: np.ndarray) -> list[Knot]:
        """Cells are in one knot if a portal joins them, or if they are of two objects and near each other.

        Those of all movers that are on the move are in one as well. They are cut anew on every step, which is
        quicker at once than one by one.
        """
        contacts, owners = self.topology.contacts, self.topology.owners
        if not len(contacts):
            return []
        cells, movers = _tied(contacts, owners, is_moving, self.assembly.plain, self._parts, self._nodes)
        return list(map(Knot, _grouped(cells), _grouped(movers)))


def _grouped(keys: np.ndarray) -> list[np.ndarray]:
    """The values of each knot, in order, and each once."""
    knots, values = np.divmod(np.unique(keys), KEY)
    bounds = [0, *((knots[1:] != knots[:-1]).nonzero()[0] + 1).tolist(), len(values)]
    return [values[first:end] for first, end in pairwise(bounds)]


@kernel
def _tied(
    contacts: Rows, owners: np.ndarray, is_moving: np.ndarray, plain: Subdivision, parts: Parts, nodes: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Keys of a knot and a cell, and of a knot and a mover. `nodes` is NONE for each plain cell, before and after."""
    touched, cells, movers = [np.int64(0)][:0], [np.int64(0)][:0], [np.int64(0)][:0]
    for contact in contacts:
        if nodes[parts.plains[contact.zone]] == NONE:
            nodes[parts.plains[contact.zone]] = len(touched)
            touched.append(parts.plains[contact.zone])
    parents = np.arange(len(touched) + 1)  # the last is for what moves
    for cell in touched:
        for edge in plain.edges[plain.cells[cell].first : plain.cells[cell].end]:
            _tie(parents, nodes[cell], NONE if edge.beyond == NONE else nodes[edge.beyond])
    for contact in contacts:
        node = nodes[parts.plains[contact.zone]]
        if NONE < contact.other < len(parts.plains):
            _tie(parents, node, nodes[parts.plains[contact.other]])
        for owner in (owners[contact.zone], owners[contact.other]):
            _tie(parents, node, len(touched) if owner != NONE and is_moving[owner] else NONE)
    last = np.full(len(is_moving), NONE)
    for contact in contacts:
        knot = root_of(parents, nodes[parts.plains[contact.zone]])
        for owner in (owners[contact.zone], owners[contact.other]):
            if owner != NONE and last[owner] != knot:
                last[owner] = knot
                movers.append(knot * KEY + owner)
    for cell in touched:
        for part in parts.cells[parts.bounds[cell] : parts.bounds[cell + 1]]:
            cells.append(root_of(parents, nodes[cell]) * KEY + part)
        nodes[cell] = NONE
    return np.array(cells), np.array(movers)


@helper
def _tie(parents: np.ndarray, one: int, other: int) -> None:
    if other != NONE:
        parents[root_of(parents, one)] = root_of(parents, other)
