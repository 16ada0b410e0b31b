"""The places where a floor narrows between two walls."""

from typing import NamedTuple

import numpy as np

from ..floor import Piece
from ..floor.arrays import any_of
from ..floor.cells import Subdivision, lines_of
from ..paths.links import NO_LINKS
from ..paths.reach import Reach
from ..paths.sight import new_probe, wall_distances
from .chart import standing_cells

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
    portals = _thoroughfares(plain, radius)
    portals = portals[(widths[portals] >= WIDTHS[0]) & (widths[portals] <= WIDTHS[1])]
    middles, cells = lines_of(plain.edges[portals]).mean(axis=1), plain.homes()[portals].astype(np.int32)
    room = wall_distances(plain, new_probe(plain), cells, np.ascontiguousarray(middles), WIDTHS[1] / 2)
    portals = portals[2 * room >= SLACK * widths[portals]]
    edges = plain.edges[portals[np.argsort(widths[portals], kind="stable")]]
    return Gaps(lines_of(edges), edges["width"], edges["clearance"] >= np.float32(2 * radius))


def _thoroughfares(plain: Subdivision, radius: float) -> np.ndarray:
    """Each portal once, but for those on sills and those that lead only into nooks, where the body has no room."""
    (cells, edges), homes, standing = plain, plain.homes(), standing_cells(plain, radius)
    portals = np.flatnonzero(edges["twin"] > np.arange(len(edges)))
    portals = portals[any_of(cells["island"][standing], len(cells))[cells["island"][homes[portals]]]]
    regions = Reach(plain, NO_LINKS.rows, radius).regions
    sides, holds = regions[np.c_[homes[portals], edges["beyond"][portals]]], any_of(regions[standing], len(regions))
    is_inner = sides[:, 0] == sides[:, 1]
    inner, narrow, sides = portals[is_inner & holds[sides[:, 0]]], portals[~is_inner], sides[~is_inner]
    while True:
        is_nook = ~holds & (np.bincount(sides.ravel(), minlength=len(holds)) == 1)
        leads_on = ~is_nook[sides].any(axis=1)
        if leads_on.all():
            return np.r_[inner, narrow]
        narrow, sides = narrow[leads_on], sides[leads_on]
