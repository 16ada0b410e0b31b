"""The height of a given patch at a point in plan."""

from typing import NamedTuple

import numpy as np

from ..jit import Rows, helper, kernel
from .grid import members_at
from .surface import AROUND, Surface, height_on
from .tolerances import RIM

HERE_AND_AROUND = ((0.0, 0.0), *AROUND)


class Relief(NamedTuple):
    surface: Surface
    labels: np.ndarray  # (F,) the patch of each of the surface's triangles
    planes: Rows  # (P,) PLANE


@helper
def patch_height(relief: Relief, patch: int, x: float, y: float) -> float:
    """Exact on the patch and just beside it; farther off, the height of the plane that fits it."""
    plane = relief.planes[patch]
    if not plane.exact:
        for dx, dy in HERE_AND_AROUND:
            first, end = members_at(relief.surface.grid, x + dx, y + dy)
            for member in range(first, end):
                triangle = relief.surface.grid.members[member]
                if relief.labels[triangle] == patch:
                    height = height_on(relief.surface.corners, triangle, x + dx, y + dy, RIM)
                    if not np.isnan(height):
                        return height
    return min(max(plane.z + plane.dx * x + plane.dy * y, plane.low), plane.high)


def patch_heights(relief: Relief, patches: np.ndarray, points: np.ndarray) -> np.ndarray:
    """`patch_height` for patches and points of any one shape."""
    flat = np.array(points[..., :2], float, order="C").reshape(-1, 2)
    heights = np.empty(len(flat))
    _fill_heights(relief, np.broadcast_to(patches, points.shape[:-1]).astype(np.int64).flatten(), flat, heights)
    return heights.reshape(points.shape[:-1])


@kernel
def _fill_heights(relief: Relief, patches: np.ndarray, points: np.ndarray, heights: np.ndarray) -> None:
    for index in range(len(heights)):
        heights[index] = patch_height(relief, patches[index], points[index, 0], points[index, 1])
