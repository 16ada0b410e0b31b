"""The ground that feet land on: the scene's own floor triangles, found by a grid."""

from typing import NamedTuple

import numpy as np

from ..jit import Row, Rows, helper, inlined, kernel
from .grid import Grid, grid_of, members_at
from .tolerances import RIM, SLACK

HEADROOM_SLACK = 0.01  # m
AROUND = tuple((SLACK * np.cos(turn), SLACK * np.sin(turn)) for turn in np.arange(8) * np.pi / 4)

BOX = np.dtype([(name, np.float32) for name in ("west", "south", "bottom", "east", "north", "top")])


class Surface(NamedTuple):
    corners: np.ndarray  # (T, 3, 3) float64, counter-clockwise from above, in metres in piece space
    boxes: Rows  # (T,) BOX, a little larger than each triangle, to pass over most of them quickly
    grid: Grid
    headroom: float  # m; ground with other ground less than this above it is not exposed


def surface_of(corners: np.ndarray, headroom: float = 1.8) -> Surface:
    """The surface made of (T, 3, 3) floor triangles that face up."""
    corners = np.ascontiguousarray(corners, np.float64).reshape(-1, 3, 3)
    a, b, c = corners.swapaxes(0, 1)
    boxes = np.hstack([np.minimum(np.minimum(a, b), c) - SLACK, np.maximum(np.maximum(a, b), c) + SLACK], dtype="f4")
    return Surface(corners, boxes.view(BOX).ravel(), grid_of(corners, RIM), float(headroom) - HEADROOM_SLACK)


@helper
def ground_height(surface: Surface, x: float, y: float, z: float, reach: float) -> float:
    """The height of the exposed ground nearest z within `reach`, else NaN."""
    return ground_at(surface, x, y, z, reach)[0]


@helper
def ground_at(surface: Surface, x: float, y: float, z: float, reach: float) -> tuple[float, int]:
    """As `ground_height`, with the triangle that is underfoot, or -1."""
    height, triangle = _exposed(surface, x, y, z, reach)
    for dx, dy in AROUND:
        if triangle >= 0:
            break
        height, triangle = _exposed(surface, x + dx, y + dy, z, reach)
    return height, triangle


@kernel
def ground_heights(surface: Surface, points: np.ndarray, reach: float) -> np.ndarray:
    """`ground_height` for (N, 3) points."""
    heights = np.empty(len(points))
    for index in range(len(points)):
        heights[index] = ground_height(surface, points[index, 0], points[index, 1], points[index, 2], reach)
    return heights


@helper
def level_around(surface: Surface, x: float, y: float, z: float, radius: float, reach: float) -> float:
    """The height of ground within `reach` of z that is plainly whole and level for `radius` around, else NaN.

    It is a short cut past many probes, and gives up wherever one triangle does not hold the whole disc.
    """
    first, end = members_at(surface.grid, x - radius, y - radius)
    if (first, end) != members_at(surface.grid, x + radius, y + radius):
        return np.nan
    level, is_whole = np.nan, False
    for member in range(first, end):
        near = surface.grid.members[member]
        if _meets(surface.boxes[near], x, y, radius, z - reach, z + reach + surface.headroom):
            level = surface.corners[near, 0, 2] if np.isnan(level) else level
            for corner in range(3):
                if surface.corners[near, corner, 2] != level:
                    return np.nan
            is_whole = is_whole or _holds(surface.corners, near, x, y, radius)
    return level if is_whole and abs(level - z) <= reach else np.nan


@inlined
def _meets(box: Row, x: float, y: float, radius: float, bottom: float, top: float) -> bool:
    is_across = (box.west <= x + radius) & (box.east >= x - radius)
    is_along = (box.south <= y + radius) & (box.north >= y - radius)
    return is_across & is_along & (box.bottom <= top) & (box.top >= bottom)


@helper
def _holds(corners: np.ndarray, triangle: int, x: float, y: float, radius: float) -> bool:
    for corner in range(3):
        ax, ay = corners[triangle, corner, 0] - x, corners[triangle, corner, 1] - y
        bx, by = corners[triangle, (corner + 1) % 3, 0] - x, corners[triangle, (corner + 1) % 3, 1] - y
        if not _beyond(ay * bx - ax * by, bx - ax, by - ay, radius):
            return False
    return True


@helper
def _exposed(surface: Surface, x: float, y: float, z: float, reach: float) -> tuple[float, int]:
    first, end = members_at(surface.grid, x, y)
    best, found, limit = np.nan, -1, z + reach
    while limit >= z - reach:
        under, over, triangle = -np.inf, np.inf, -1  # the ground on each side of the limit
        for member in range(first, end):
            near = surface.grid.members[member]
            if not _meets(surface.boxes[near], x, y, 0.0, z - reach, limit + surface.headroom):
                continue
            height = height_on(surface.corners, near, x, y, RIM)
            if height > limit:
                over = min(over, height)
            elif height > under:
                under, triangle = height, near
        if triangle < 0 or under < z - reach:
            break
        if over - under >= surface.headroom and not abs(best - z) <= abs(under - z):
            best, found = under, triangle
        limit = under - surface.headroom
    return best, found


@helper
def height_on(corners: np.ndarray, triangle: int, x: float, y: float, rim: float) -> float:
    """A triangle's height at a point within `rim` of it in plan, else NaN."""
    ax, ay = corners[triangle, 0, 0] - x, corners[triangle, 0, 1] - y
    bx, by = corners[triangle, 1, 0] - x, corners[triangle, 1, 1] - y
    cx, cy = corners[triangle, 2, 0] - x, corners[triangle, 2, 1] - y
    a, b, c = bx * cy - by * cx, cx * ay - cy * ax, ax * by - ay * bx
    if _beyond(a, cx - bx, cy - by, rim) or _beyond(b, ax - cx, ay - cy, rim) or _beyond(c, bx - ax, by - ay, rim):
        return np.nan
    if min(ax, bx, cx) > rim or max(ax, bx, cx) < -rim or min(ay, by, cy) > rim or max(ay, by, cy) < -rim:
        return np.nan  # past the tip of a sliver
    az, bz, cz = corners[triangle, 0, 2], corners[triangle, 1, 2], corners[triangle, 2, 2]
    if min(a, b, c) >= 0 and a + b + c > 0:
        return az + (b * (bz - az) + c * (cz - az)) / (a + b + c)
    least, height = np.inf, np.nan
    for _ in range(3):
        distance, edge_height = _nearest(ax, ay, az, bx, by, bz)
        if distance < least:
            least, height = distance, edge_height
        ax, ay, az, bx, by, bz, cx, cy, cz = bx, by, bz, cx, cy, cz, ax, ay, az
    return height


@helper
def _beyond(weight: float, dx: float, dy: float, rim: float) -> bool:
    return weight < 0 and weight * weight > rim * rim * (dx * dx + dy * dy)


@helper
def _nearest(ax: float, ay: float, az: float, bx: float, by: float, bz: float) -> tuple[float, float]:
    """The squared distance in plan from the origin to an edge, and the edge's height there."""
    dx, dy = bx - ax, by - ay
    share = min(max(-(ax * dx + ay * dy) / max(dx * dx + dy * dy, 1e-30), 0.0), 1.0)
    x, y = ax + share * dx, ay + share * dy
    return x * x + y * y, az + share * (bz - az)
