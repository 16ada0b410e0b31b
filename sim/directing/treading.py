"""Where bodies come to stand who walk straight on, as far as walls allow."""

import math

import numpy as np

from ..floor.cells import NONE, Subdivision
from ..floor.tolerances import FLAT
from ..jit import float64, int64, kernel
from ..paths import Ends
from ..paths.sight import Probe, Spot, cast, make_room


@kernel
def tread(
    subdivision: Subdivision, probe: Probe, starts: Ends, offsets: np.ndarray, radius: float, step: float
) -> tuple:
    """The cells and the points of the ends, and the indices of those whose heights are yet to be found.

    One stays at its start whose end has no room, is out of its sight, or is over a step from the walk's own height.
    """
    cells, points = starts.cells.copy(), starts.points.copy()
    sloping, count = np.empty(len(cells), np.int64), 0
    for index in range(len(cells)):
        start = Spot(int64(cells[index]), points[index, 0], points[index, 1])
        x, y = start.x + offsets[index, 0], start.y + offsets[index, 1]
        if start.cell == NONE or not math.isfinite(x + y):
            continue
        reached, share = cast(subdivision, start, x, y)
        end, fits = make_room(subdivision, probe, reached, radius)
        height, level = points[index, 2] + share * offsets[index, 2], float64(subdivision.cells[end.cell].level)
        if (
            fits
            and not abs(level - height) > step
            and (end == reached or cast(subdivision, start, end.x, end.y)[1] == 1)
        ):
            cells[index], points[index, 0], points[index, 1] = end.cell, end.x, end.y
            points[index, 2] = level if abs(level - height) > FLAT else height
            sloping[count], count = index, count + math.isnan(level)
    return cells, points, sloping[:count]
