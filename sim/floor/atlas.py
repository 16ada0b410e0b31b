"""Which ground each cell lies on.

A cell may span a hill or a flight of stairs, so it has no plane. The lifted triangles each lie on one patch, and
they tie a cell to its heights.
"""

from typing import NamedTuple

import numpy as np

from ..jit import Row, Rows, helper, kernel
from ..progress import Progress, Work
from .arrays import bounds_of, least, most, owners_of
from .cells import NONE, Subdivision
from .grid import Grid, grid_of, members_at
from .lift import Lifted
from .middles import ROUNDING, cut_short, middle_triangles
from .relief import Relief, patch_heights
from .tolerances import FLAT, SLACK


class Atlas(NamedTuple):
    corners: np.ndarray  # (L, 3, 3) the lifted triangles, at height 0
    grid: Grid
    patches: np.ndarray  # (L,)
    bounds: np.ndarray  # (L + 1,) each triangle's span of `cells`
    cells: np.ndarray  # those that it overlaps


class Touches(NamedTuple):
    triangles: np.ndarray
    cells: np.ndarray
    overlaps: np.ndarray  # whether the triangle reaches into the cell, beyond touching it


def atlas_steps(floor: Lifted, subdivision: Subdivision, seeds: np.ndarray, relief: Relief) -> Work[Atlas]:
    """Also fills in the cells' heights. `seeds` has an edge of the lifted triangles at the start of each edge."""
    touches = touches_of(floor, subdivision, middle_triangles(floor, subdivision, seeds))
    _set_heights(subdivision, floor.patches[seeds // 3], relief)
    _set_levels(
        subdivision, touches.cells[touches.overlaps], relief.planes[floor.patches[touches.triangles[touches.overlaps]]]
    )
    yield Progress(0.5, "Indexing the cells")
    corners = np.dstack([floor.corners, np.zeros(floor.corners.shape[:2])])
    return Atlas(corners, grid_of(corners, SLACK), floor.patches, *listed(touches, len(corners)))


def finer_atlas(
    atlas: Atlas, floor: Lifted, subdivision: Subdivision, starts: np.ndarray, relief: Relief, stray: float
) -> Atlas:
    """The atlas of other cells on the same floor, given the triangle at the middle of each. Also fills in their levels.

    Ground that reaches no farther than `stray` into a cell does not count toward its level.
    """
    touches = touches_of(floor, subdivision, starts)
    _flag_deep(floor, subdivision, touches, stray)
    deep = touches.overlaps | (touches.triangles == starts[touches.cells])
    _set_levels(subdivision, touches.cells[deep], relief.planes[floor.patches[touches.triangles[deep]]])
    return Atlas(atlas.corners, atlas.grid, atlas.patches, *listed(touches, len(atlas.corners)))


def triangles_under(atlas: Atlas, cells: np.ndarray, plan: np.ndarray) -> np.ndarray:
    """The lifted triangle at each of (N, 2) points in given cells."""
    some = np.empty(atlas.cells.max() + 1, np.int64)
    some[atlas.cells] = owners_of(np.diff(atlas.bounds))
    triangles = some[cells]  # a sliver may lie wholly in a straightened wall
    _find_under(atlas, cells.astype(np.int64), np.ascontiguousarray(plan), triangles)
    return triangles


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


def listed(touches: Touches, count: int) -> tuple[np.ndarray, np.ndarray]:
    bounds = bounds_of(np.bincount(touches.triangles, minlength=count))
    return bounds, touches.cells[np.argsort(touches.triangles, kind="stable")]


@kernel
def _find_under(atlas: Atlas, cells: np.ndarray, plan: np.ndarray, triangles: np.ndarray) -> None:
    for index in range(len(cells)):
        x, y, best = plan[index, 0], plan[index, 1], -np.inf
        first, end = members_at(atlas.grid, x, y)
        for member in range(first, end):
            triangle, depth = atlas.grid.members[member], np.inf
            for side in range(3):
                depth = min(depth, inside_by(atlas.corners, triangle, side, x, y))
            for entry in range(atlas.bounds[triangle], atlas.bounds[triangle + 1] if depth > best else 0):
                if atlas.cells[entry] == cells[index]:
                    triangles[index], best = triangle, depth
            if best > 0:
                break


@helper
def inside_by(corners: np.ndarray, triangle: int, side: int, x: float, y: float) -> float:
    """How far a point is to the left of a triangle's side."""
    ax, ay = corners[triangle, side, 0], corners[triangle, side, 1]
    dx, dy = corners[triangle, (side + 1) % 3, 0] - ax, corners[triangle, (side + 1) % 3, 1] - ay
    return (dx * (y - ay) - dy * (x - ax)) / np.sqrt(dx * dx + dy * dy)


@kernel
def _flag_deep(floor: Lifted, subdivision: Subdivision, touches: Touches, depth: float) -> None:
    for index in range(len(touches.cells)):
        cell = subdivision.cells[touches.cells[index]]
        ring = subdivision.edges[cell.first : cell.end]
        touches.overlaps[index] = reaches_into(ring, floor.corners, touches.triangles[index], depth)


@helper
def reaches_into(ring: Rows, corners: np.ndarray, triangle: int, depth: float) -> bool:
    """Whether a triangle would have to move farther than a depth to be clear of a cell."""
    for side in range(3):
        inside = False
        for index in range(len(ring)):
            inside = inside or inside_by(corners, triangle, side, ring[index].ax, ring[index].ay) > depth
        if not inside:
            return False
    return _overlaps(ring, corners[triangle], depth)


def touches_of(floor: Lifted, subdivision: Subdivision, starts: np.ndarray) -> Touches:
    count = len(floor.corners)
    room = 4 * (count + len(subdivision.edges))
    while True:
        touches = Touches(np.empty(room, np.int64), np.empty(room, np.int64), np.empty(room, bool))
        found = _flood(floor, subdivision, starts, np.full(count, NONE, np.int64), touches)
        if found != NONE:
            return Touches(*(array[:found] for array in touches))
        room *= 4


@kernel
def _flood(floor: Lifted, subdivision: Subdivision, starts: np.ndarray, marks: np.ndarray, touches: Touches) -> int:
    """Spread from each cell's middle over the edges that enter it. Counts the touches; NONE when out of room."""
    count = 0
    for cell in range(len(starts)):
        ring, head = subdivision.edges[subdivision.cells[cell].first : subdivision.cells[cell].end], count
        if count + len(marks) > len(touches.cells):
            return NONE
        marks[starts[cell]], touches.triangles[count] = cell, starts[cell]
        count += 1
        while head < count:
            triangle = touches.triangles[head]
            touches.cells[head], touches.overlaps[head] = cell, _overlaps(ring, floor.corners[triangle], FLAT)
            head += 1
            for side in range(3):
                twin = floor.twins[3 * triangle + side]
                if twin != NONE and marks[twin // 3] != cell and _enters(ring, floor.corners[triangle], side):
                    marks[twin // 3], touches.triangles[count] = cell, twin // 3
                    count += 1
    return count


@helper
def _enters(ring: Rows, corners: np.ndarray, side: int) -> bool:
    """Whether some of a triangle's side is inside a cell, and not just on its border."""
    span = 0.0, 1.0
    for index in range(len(ring)):
        a = outside_by(ring[index], corners[side, 0], corners[side, 1])
        b = outside_by(ring[index], corners[(side + 1) % 3, 0], corners[(side + 1) % 3, 1])
        span = cut_short(span, a + ROUNDING, b + ROUNDING)
    return span[0] < span[1]


@helper
def _overlaps(ring: Rows, corners: np.ndarray, depth: float) -> bool:
    for index in range(len(ring)):
        inside = False
        for corner in range(3):
            inside |= outside_by(ring[index], corners[corner, 0], corners[corner, 1]) < -depth
        if not inside:
            return False
    return True
