"""Which ground each cell lies on.

A cell may span a hill or a flight of stairs, so it has no plane. The lifted triangles each lie on one patch, and
they tie a cell to its heights.
"""

from typing import NamedTuple

import numpy as np

from ..jit import Row, Rows, helper, kernel
from .arrays import bounds_of, least, most
from .cells import NONE, Subdivision
from .grid import Grid, grid_of
from .lift import Lifted
from .relief import Relief, patch_heights
from .tolerances import FLAT, SLACK


class Atlas(NamedTuple):
    corners: np.ndarray  # (L, 3, 3) the lifted triangles, at height 0
    grid: Grid
    patches: np.ndarray  # (L,)
    bounds: np.ndarray  # (L + 1,) each triangle's span of `cells`
    cells: np.ndarray  # those that it touches


class Touches(NamedTuple):
    triangles: np.ndarray
    cells: np.ndarray
    overlaps: np.ndarray  # whether the triangle reaches into the cell, beyond touching it


def atlas_of(floor: Lifted, subdivision: Subdivision, seeds: np.ndarray, relief: Relief) -> Atlas:
    """Also fills in the subdivision's heights. `seeds` has a lifted triangle at the start of each edge."""
    touches = _touches(floor, subdivision, seeds)
    _set_heights(subdivision, floor.patches[seeds], relief)
    _set_levels(
        subdivision, touches.cells[touches.overlaps], relief.planes[floor.patches[touches.triangles[touches.overlaps]]]
    )
    corners = np.dstack([floor.corners, np.zeros(floor.corners.shape[:2])])
    bounds = bounds_of(np.bincount(touches.triangles, minlength=len(corners)))
    cells = touches.cells[np.argsort(touches.triangles, kind="stable")]
    return Atlas(corners, grid_of(corners, SLACK), floor.patches, bounds, cells)


@helper
def outside_by(edge: Row, x: float, y: float) -> float:
    """How far a point is to the right of an edge's line."""
    return ((x - edge.ax) * (edge.by - edge.ay) - (y - edge.ay) * (edge.bx - edge.ax)) / edge.width


def _set_heights(subdivision: Subdivision, patches: np.ndarray, relief: Relief) -> None:
    cells, edges = subdivision
    edges["az"] = patch_heights(relief, patches, np.c_[edges["ax"], edges["ay"]])
    following = np.arange(1, len(edges) + 1)
    following[cells["end"] - 1] = cells["first"]
    edges["bz"] = edges["az"][following]


def _set_levels(subdivision: Subdivision, cells: np.ndarray, planes: Rows) -> None:
    low, high = least(cells, planes["low"], len(subdivision.cells)), most(cells, planes["high"], len(subdivision.cells))
    subdivision.cells["level"] = np.where(np.abs(high - low) <= FLAT, high, np.nan)


def _touches(floor: Lifted, subdivision: Subdivision, seeds: np.ndarray) -> Touches:
    room = 4 * (len(floor.corners) + len(seeds))
    while True:
        touches = Touches(np.empty(room, np.int64), np.empty(room, np.int64), np.empty(room, bool))
        count = _flood(floor, subdivision, seeds, np.full(len(floor.corners), NONE, np.int64), touches)
        if count != NONE:
            return Touches(*(array[:count] for array in touches))
        room *= 4


@kernel
def _flood(floor: Lifted, subdivision: Subdivision, seeds: np.ndarray, marks: np.ndarray, touches: Touches) -> int:
    """Spread from each cell's corners over the edges that come near it. Counts the touches; NONE when out of room."""
    count = 0
    for cell in range(len(subdivision.cells)):
        first, end = subdivision.cells[cell].first, subdivision.cells[cell].end
        ring, head = subdivision.edges[first:end], count
        if count + len(marks) > len(touches.cells):
            return NONE
        for edge in range(first, end):
            if marks[seeds[edge]] != cell:
                marks[seeds[edge]], touches.triangles[count] = cell, seeds[edge]
                count += 1
        while head < count:
            triangle = touches.triangles[head]
            touches.cells[head], touches.overlaps[head] = cell, _overlaps(ring, floor.corners[triangle])
            head += 1
            for side in range(3):
                twin = floor.twins[3 * triangle + side]
                if twin != NONE and marks[twin // 3] != cell and _comes_near(ring, floor.corners[triangle], side):
                    marks[twin // 3], touches.triangles[count] = cell, twin // 3
                    count += 1
    return count


@helper
def _comes_near(ring: Rows, corners: np.ndarray, side: int) -> bool:
    """Whether no edge of a cell, and no line along or across a triangle's side, parts the two by the slack."""
    ax, ay, bx, by = corners[side, 0], corners[side, 1], corners[(side + 1) % 3, 0], corners[(side + 1) % 3, 1]
    dx, dy = bx - ax, by - ay
    length = np.sqrt(dx * dx + dy * dy)
    left = right = behind = ahead = True
    for index in range(len(ring)):
        edge = ring[index]
        if outside_by(edge, ax, ay) > SLACK and outside_by(edge, bx, by) > SLACK:
            return False
        across = ((edge.ay - ay) * dx - (edge.ax - ax) * dy) / length
        forward = ((edge.ax - ax) * dx + (edge.ay - ay) * dy) / length
        left, right = left & (across > SLACK), right & (across < -SLACK)
        behind, ahead = behind & (forward < -SLACK), ahead & (forward > length + SLACK)
    return not (left | right | behind | ahead)


@helper
def _overlaps(ring: Rows, corners: np.ndarray) -> bool:
    for index in range(len(ring)):
        inside = False
        for corner in range(3):
            inside |= outside_by(ring[index], corners[corner, 0], corners[corner, 1]) < -FLAT
        if not inside:
            return False
    return True
