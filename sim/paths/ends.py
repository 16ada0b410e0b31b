"""Places on the floor, where paths start and end."""

from typing import NamedTuple

import numpy as np

from ..floor import Piece
from ..jit import helper, int64
from .sight import Spot, fit_bodies, new_probe


class Ends(NamedTuple):
    cells: np.ndarray  # (N,) int32, NONE where the body does not fit
    points: np.ndarray  # (N, 3) m, on the floor, in piece space


def select(places: Ends, which: np.ndarray | slice) -> Ends:
    return Ends(places.cells[which], places.points[which])


def stand(piece: Piece, points: np.ndarray, radius: float | np.ndarray) -> Ends:
    """Where a body stands for each point: on the floor, and moved clear of a wall that is nearer than its radius."""
    cells, heights = piece.locate(points)
    ends = Ends(cells.copy(), np.c_[points[:, :2], heights])
    fit_bodies(piece.subdivision, new_probe(piece.subdivision), *ends, np.full(len(cells), radius, float))
    return ends


@helper
def spot_of(ends: Ends, index: int) -> Spot:
    return Spot(int64(ends.cells[index]), ends.points[index, 0], ends.points[index, 1])
