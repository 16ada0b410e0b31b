"""An object has a deck for each way up. To those who stand on it they are one floor, in its own space."""

import numpy as np

from ..floor.arrays import distinct, owners_of, spans
from ..floor.cells import NONE, lines_of
from ..jit import Rows
from ..paths.links import LINK, Kind
from .assembly import Assembly
from .fleet import Placing, inverted, moved

SAME_SURFACE = 0.05  # m


def own_points(placing: Placing, movers: np.ndarray | int, points: np.ndarray) -> np.ndarray:
    """The own space of mover NONE is the world's piece's."""
    return moved(inverted(np.r_[placing.matrices, [np.eye(4)]][movers]), points)


def points_now(placing: Placing, movers: np.ndarray | int, points: np.ndarray) -> np.ndarray:
    return moved(np.r_[placing.matrices, [np.eye(4)]][movers], points)


def carried(was: Placing, then: Placing, movers: np.ndarray, points: np.ndarray) -> np.ndarray:
    """Points that are on movers in one placing, where another has them."""
    return points_now(then, movers, own_points(was, movers, points))


def kin_links(assembly: Assembly, regions: np.ndarray, placing: Placing) -> Rows:
    """A LINK between each two regions of one object's decks that share some surface."""
    yard, (cells, edges) = assembly.yard, assembly.yard.piece.subdivision
    middles = np.add.reduceat(lines_of(edges)[:, 0], cells["first"]) / (cells["end"] - cells["first"])[:, None]
    middles[:, 2] = yard.piece.heights_in(np.arange(len(cells)), middles)
    owners = np.r_[yard.movers, NONE][yard.decks]
    counts = np.where(owners == NONE, 0, np.searchsorted(yard.movers, owners, "right") - yard.decks - 1)
    tails, decks = owners_of(counts), spans(yard.decks + 1, counts)
    own = moved(yard.outward[yard.decks[tails]], middles[tails])
    points = moved(inverted(yard.outward)[decks], own)
    heads, heights = yard.piece.locate(points)
    at = np.flatnonzero((yard.decks[heads] == decks) & (np.abs(heights - points[:, 2]) < SAME_SURFACE))
    at = at[distinct(*regions[assembly.first_deck + np.array([tails[at], heads[at]])])[1]]
    links: Rows = np.zeros(len(at), LINK)
    links["start_cell"], links["end_cell"] = tails[at] + assembly.first_deck, heads[at] + assembly.first_deck
    links["start"] = links["end"] = points_now(placing, yard.movers[decks[at]], own[at])
    links["kind"], links["seconds"], links["cost"], links["two_way"] = Kind.STEP, 1, 1, True
    return links
