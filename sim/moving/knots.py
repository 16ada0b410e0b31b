"""Knots: the sets of cells that moving things touch, each of which is cut and joined as a whole."""

from typing import NamedTuple

import numpy as np

from ..floor.arrays import bounds_of, components, distinct, owners_of, spans
from ..floor.cells import NONE
from .assembly import edges_of
from .topology import Topology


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
        self._order, self._bounds = np.argsort(self.plains, kind="stable"), bounds_of(np.bincount(self.plains))

    def knots(self) -> list[Knot]:
        """Cells are in one knot if a portal joins them, or if they are of two objects and near each other."""
        topology, contacts = self.topology, self.topology.contacts
        touched, zones = np.unique(self.plains[contacts["zone"]], return_inverse=True)
        edges, counts = edges_of(self.assembly.plain, touched)
        beyond = self.assembly.plain.edges["beyond"][edges]
        places = np.searchsorted(touched, beyond).clip(0, len(touched) - 1)
        is_joined = touched[places] == beyond
        is_zone = (contacts["other"] != NONE) & (contacts["other"] < topology.first_solid)
        others = np.searchsorted(touched, self.plains[contacts["other"][is_zone]])
        labels = components(
            len(touched), np.r_[owners_of(counts)[is_joined], zones[is_zone]], np.r_[places[is_joined], others]
        )
        sizes = self._bounds[touched + 1] - self._bounds[touched]
        cells = _grouped(labels.repeat(sizes), self._order[spans(self._bounds[touched], sizes)], labels)
        owners, homes = topology.owners[np.r_[contacts["zone"], contacts["other"]]], np.tile(labels[zones], 2)
        firsts = distinct(homes, owners)[1]
        firsts = firsts[owners[firsts] != NONE]
        return list(map(Knot, cells, _grouped(homes[firsts], owners[firsts], labels)))


def _grouped(homes: np.ndarray, values: np.ndarray, labels: np.ndarray) -> list[np.ndarray]:
    """The values of each label, in order."""
    bounds = bounds_of(np.bincount(homes, minlength=labels.max(initial=-1) + 1)).tolist()
    values = values[np.lexsort((values, homes))]
    return [values[first:end] for first, end in zip(bounds, bounds[1:], strict=False)]
