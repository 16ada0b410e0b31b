"""The floor's subdivision: convex cells, each a counter-clockwise ring of directed edges.

Everything is in metres, in the space of the piece that holds the cells. Cells of different storeys overlap in plan.
The plain subdivision knows only walls. Cutting its cells along the borders of areas gives the one that is walked on.
"""

from typing import NamedTuple

import numpy as np

from ..jit import Rows

NONE = -1

EDGE = np.dtype(
    [
        ("ax", np.float64),  # from a to b, with the cell on the left; in the plain subdivision both ends lie on walls
        ("ay", np.float64),
        ("bx", np.float64),
        ("by", np.float64),
        ("width", np.float64),  # from a to b in plan, above 0
        ("az", np.float32),  # the floor's height at the ends
        ("bz", np.float32),
        ("twin", np.int32),  # the same portal seen from the cell beyond; NONE for a wall or a ledge
        ("beyond", np.int32),  # the twin's cell, or NONE
        ("clearance", np.float32),  # the widest body that passes a portal: its plain edge's width, or infinite
        ("plain", np.int32),  # the edge of the plain subdivision that it lies on, or NONE
    ],
    align=True,
)

CELL = np.dtype(
    [
        ("first", np.int32),  # its edges are first up to end, without end
        ("end", np.int32),
        ("island", np.int32),  # cells joined by portals of any width share an island; numbered from 0
        ("level", np.float32),  # the floor's height where it is the same all over the cell (within 1 mm), else NaN
        ("area", np.int32),  # an index into the Layout's areas, or NONE
        ("plain", np.int32),  # the cell of the plain subdivision that it lies in
    ],
    align=True,
)


def lines_of(edges: Rows) -> np.ndarray:
    """(N, 2, 3) the ends of edges."""
    return np.stack([np.c_[edges[f"{end}x"], edges[f"{end}y"], edges[f"{end}z"]] for end in "ab"], axis=1)


def passable(edges: Rows, radius: float) -> np.ndarray:
    """Whether each edge is a portal that a body passes."""
    return (edges["twin"] != NONE) & (edges["clearance"] >= np.float32(2 * radius))


class Subdivision(NamedTuple):
    cells: Rows  # (C,) CELL
    edges: Rows  # (E,) EDGE

    def homes(self) -> np.ndarray:
        """(E,) the cell of each edge."""
        return np.repeat(np.arange(len(self.cells)), self.cells["end"] - self.cells["first"])
