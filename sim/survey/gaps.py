"""The places where a floor narrows between two walls."""

from typing import NamedTuple

import numpy as np

from ..floor import Piece
from ..floor.arrays import any_of
from ..floor.cells import Subdivision, lines_of, passable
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

    def under(self, width: float, heights: tuple[float, float] = (-np.inf, np.inf)) -> "Gaps":
        """Those narrower than a width, with their middles between two heights."""
        middles = self.lines[:, :, 2].mean(axis=1)
        chosen = (self.widths < width) & (middles >= heights[0]) & (middles <= heights[1])
        return Gaps(*(column[chosen] for column in self))


def gaps_of(piece: Piece, radius: float) -> Gaps:
    """Those that the body passes where it has room, and one in each way that is too narrow for it."""
    plain, edges, homes = piece.plain, piece.plain.edges, piece.plain.homes()
    regions = Reach(plain, NO_LINKS.rows, radius).regions
    holds = any_of(regions[standing_cells(plain, radius)], len(regions))
    portals = np.flatnonzero(edges["twin"] > np.arange(len(edges)))
    portals = portals[np.argsort(-edges["clearance"][portals], kind="stable")]
    sides = regions[np.c_[homes[portals], edges["beyond"][portals]]]
    passes = passable(edges[portals], radius)
    is_shown = passes & holds[sides[:, 0]]
    is_shown[~passes] = _stoppers(sides[~passes], edges["clearance"][portals[~passes]] >= radius, holds)
    portals = _between_walls(plain, portals[is_shown])
    found = edges[portals[np.argsort(edges["width"][portals], kind="stable")]]
    return Gaps(lines_of(found), found["width"], passable(found, radius))


def _between_walls(plain: Subdivision, portals: np.ndarray) -> np.ndarray:
    """Portals with no wall nearer to their middle than their ends are. The others only cut off a corner."""
    widths = plain.edges["width"]
    portals = portals[(widths[portals] >= WIDTHS[0]) & (widths[portals] <= WIDTHS[1])]
    middles, cells = lines_of(plain.edges[portals]).mean(axis=1), plain.homes()[portals].astype(np.int32)
    room = wall_distances(plain, new_probe(plain), cells, np.ascontiguousarray(middles), WIDTHS[1] / 2)
    return portals[2 * room >= SLACK * widths[portals]]


def _stoppers(sides: np.ndarray, is_ample: np.ndarray, holds: np.ndarray) -> np.ndarray:
    """Which portals, given widest first with the regions on their sides, are the narrowest of a way between rooms.

    The body is thought to shrink. A portal counts if the body has room on both sides by the time that it opens.
    One that is not ample is a slit, and counts only if no wider way joins its sides.
    """
    parents, has_room, found = list(range(len(holds))), holds.tolist(), np.zeros(len(sides), bool)

    def root(region: int) -> int:
        while parents[region] != region:
            parents[region] = parents[parents[region]]
            region = parents[region]
        return region

    for row, pair in enumerate(sides.tolist()):
        here, beyond = map(root, pair)
        found[row] = has_room[here] and has_room[beyond] and (here != beyond or is_ample[row])
        parents[here], has_room[beyond] = beyond, has_room[here] or has_room[beyond]
    return found
