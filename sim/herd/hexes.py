"""Hexagons in kernels. A direction counts sixths of a turn from +X toward +Y."""

import math

import numpy as np

from ..grazing import ROW_PITCH, Lattice
from ..jit import helper, inlined, kernel

SIXTH = math.pi / 3
VIEW_ROWS = 3  # of 3, 5 and 7 cells
MARGIN = VIEW_ROWS + 1  # cells round a lattice that are never stood on, so that no view leaves it
_ALONG, _UP = (1, 0, -1, -1, 0, 1), (0, 1, 1, 0, -1, -1)  # a step in each direction, along direction 0 and direction 1

# The 15 cells in view, row by row and each from the right. `aside` counts cells to the left of straight ahead.
VIEW_ROW, VIEW_ASIDE = np.array([(row, aside) for row in (1, 2, 3) for aside in range(-row, row + 1)]).T.copy()
VIEW_CELLS = len(VIEW_ROW)
FAR_RIGHT, FAR_LEFT = 8, 14  # among them


@inlined
def view_index(row: int, aside: int) -> int:
    return row * row + row - 1 + aside


@inlined
def stepped(lattice: Lattice, cell: int, direction: int, count: int) -> int:
    row = cell // lattice.columns
    way = (direction + 6) % 6
    rise = _UP[way] * count
    return cell + rise * lattice.columns + _ALONG[way] * count + ((row + rise) >> 1) - (row >> 1)


@inlined
def in_view(lattice: Lattice, cell: int, direction: int, index: int) -> int:
    row, aside = VIEW_ROW[index], VIEW_ASIDE[index]
    ahead = stepped(lattice, cell, direction, row - abs(aside))
    return stepped(lattice, ahead, direction + np.sign(aside), abs(aside))


@inlined
def middle_of(lattice: Lattice, cell: int) -> tuple[float, float]:
    row = cell // lattice.columns
    column = cell - row * lattice.columns + 0.5 * (row & 1)
    return lattice.x + column * lattice.pitch, lattice.y + row * ROW_PITCH * lattice.pitch


@helper
def cell_at(lattice: Lattice, x: float, y: float) -> int:
    """The nearest. For a point beyond the lattice it is one of its margin."""
    along = min(max((x - lattice.x) / lattice.pitch, 1.0), lattice.columns - 2.0)
    up = min(max((y - lattice.y) / (lattice.pitch * ROW_PITCH), 0.0), lattice.rows - 1.5)
    best, least = 0, math.inf
    for row in range(int(up), int(up) + 2):
        column = int(along - 0.5 * (row & 1) + 0.5)
        gap = (column + 0.5 * (row & 1) - along) ** 2 + ((row - up) * ROW_PITCH) ** 2
        if gap < least:
            best, least = row * lattice.columns + column, gap
    return best


@kernel
def cells_at(lattice: Lattice, points: np.ndarray) -> np.ndarray:
    cells = np.empty(len(points), np.int64)
    for index, point in enumerate(points):
        cells[index] = cell_at(lattice, point[0], point[1])
    return cells


@kernel
def neighbors(lattice: Lattice, cells: np.ndarray, direction: int) -> np.ndarray:
    """Of cells that are not of the margin."""
    others = np.empty_like(cells)
    for index, cell in enumerate(cells):
        others[index] = stepped(lattice, cell, direction, 1)
    return others


@inlined
def direction_of(x: float, y: float) -> int:
    """The nearest to a vector's."""
    return int(math.atan2(y, x) / SIXTH + 6.5) % 6
