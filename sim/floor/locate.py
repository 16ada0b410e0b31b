"""The cell and the height under points."""

from typing import NamedTuple

import numpy as np

from ..jit import helper, kernel
from .atlas import Atlas, outside_by
from .cells import NONE, Subdivision
from .grid import members_at
from .relief import Relief, patch_height
from .surface import Surface, ground_at, height_on
from .tolerances import BLOCKER_GROWTH, SLACK

ON_FLOOR = 1.6 * BLOCKER_GROWTH  # a point on a modeled wall is this near the floor
ON_EDGE = 1e-9  # m
LAST_RESORT = 1e6  # m; added to the miss of a floor that serves only when there is no other


class Wish(NamedTuple):
    """Which floor is wanted, in heights relative to a point."""

    lowest: float
    best: float  # the floor nearest this is taken
    highest: float
    last_resort: float  # failing that, the lowest floor up to here
    step: float


@kernel
def find(
    atlas: Atlas,
    relief: Relief,
    subdivision: Subdivision,
    points: np.ndarray,
    wish: Wish,
    cells: np.ndarray,
    heights: np.ndarray,
) -> None:
    """Fill in a cell and a height for each point. Where a cell is given already, only that one is looked at."""
    for index in range(len(points)):
        x, y, z = points[index, 0], points[index, 1], points[index, 2]
        only, least = cells[index], np.inf
        cells[index], heights[index] = NONE, np.nan
        low, high = z + wish.lowest - wish.step, z + wish.last_resort + wish.step
        first, end = members_at(atlas.grid, x, y)
        for member in range(first, end):
            triangle = atlas.grid.members[member]
            plane = relief.planes[atlas.patches[triangle]]
            if plane.high < low or plane.low > high or np.isnan(height_on(atlas.corners, triangle, x, y, SLACK)):
                continue
            height = patch_height(relief, atlas.patches[triangle], x, y)
            if not low <= height <= high:
                continue
            cell, outside = _nearest_cell(atlas, subdivision, triangle, only, x, y)
            if outside > SLACK or (outside > ON_EDGE and not _is_on_floor(atlas, relief, x, y, height, wish.step)):
                continue
            height = ground_at(relief.surface, x, y, height, wish.step)[0]
            miss = abs(height - z - wish.best) + outside + (LAST_RESORT if height - z > wish.highest else 0.0)
            if wish.lowest <= height - z <= wish.last_resort and miss < least:
                least, cells[index], heights[index] = miss, cell, height


@helper
def _is_on_floor(atlas: Atlas, relief: Relief, x: float, y: float, z: float, step: float) -> bool:
    """Whether a point is on the floor as it was before its walls were straightened."""
    first, end = members_at(atlas.grid, x, y)
    for member in range(first, end):
        triangle = atlas.grid.members[member]
        near = not np.isnan(height_on(atlas.corners, triangle, x, y, ON_FLOOR))
        if near and abs(patch_height(relief, atlas.patches[triangle], x, y) - z) <= step:
            return True
    return False


@helper
def _nearest_cell(
    atlas: Atlas, subdivision: Subdivision, triangle: int, only: int, x: float, y: float
) -> tuple[int, float]:
    """Of the cells that a lifted triangle overlaps, the one that a point is least outside, and by how far."""
    nearest, least = NONE, np.inf
    for entry in range(atlas.bounds[triangle], atlas.bounds[triangle + 1]):
        cell, outside = atlas.cells[entry], 0.0
        if only != NONE and only != cell:
            continue
        for edge in range(subdivision.cells[cell].first, subdivision.cells[cell].end):
            outside = max(outside, outside_by(subdivision.edges[edge], x, y))
        if outside < least:
            nearest, least = cell, outside
    return nearest, least


@kernel
def find_triangles(surface: Surface, points: np.ndarray, reach: float, triangles: np.ndarray) -> None:
    """Fill in the exposed triangle under each point, or NONE."""
    for index in range(len(points)):
        triangles[index] = ground_at(surface, points[index, 0], points[index, 1], points[index, 2], reach)[1]
