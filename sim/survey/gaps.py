"""The places where a floor narrows between two walls."""

from typing import NamedTuple

import numpy as np

from ..floor import Piece
from ..floor.cells import lines_of
from ..paths.sight import new_probe, wall_distances
from .chart import homes_of

WIDTHS = (0.05, 10.0)  # m; anything narrower is a crack, and anything wider is open ground
SLACK = 0.99


class Gaps(NamedTuple):
    """Narrowest first."""

    lines: np.ndarray  # (N, 2, 3) in piece space
    widths: np.ndarray  # (N,) m
    passes: np.ndarray  # (N,) whether the body does

    def under(self, width: float) -> "Gaps":
        return Gaps(*(column[: np.searchsorted(self.widths, width)] for column in self))


def gaps_of(piece: Piece, radius: float) -> Gaps:
    """Portals with no wall nearer to their middle than their ends are. The others only cut off a corner."""
    plain, widths = piece.plain, piece.plain.edges["width"]
    portals = np.flatnonzero((plain.edges["twin"] > np.arange(len(widths))) & (widths >= WIDTHS[0]))
    portals = portals[widths[portals] <= WIDTHS[1]]
    middles, cells = lines_of(plain.edges[portals]).mean(axis=1), homes_of(plain)[portals].astype(np.int32)
    room = wall_distances(plain, new_probe(plain), cells, np.ascontiguousarray(middles), WIDTHS[1] / 2)
    portals = portals[2 * room >= SLACK * widths[portals]]
    edges = plain.edges[portals[np.argsort(widths[portals], kind="stable")]]
    return Gaps(lines_of(edges), edges["width"], edges["clearance"] >= np.float32(2 * radius))
