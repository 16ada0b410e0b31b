"""Which area the floor has at a point, and the segments along which that may change."""

from typing import NamedTuple

import numpy as np

from ..areas import plan_areas
from ..jit import kernel
from .arrays import any_of, components
from .cells import NONE
from .grid import members_at
from .lift import Lifted
from .patches import Patches
from .relief import Relief, patch_heights
from .soup import edge_numbers, mates_of, welded
from .surface import Surface, ground_at, height_on
from .tolerances import FLAT, FLUSH, RIM
from .tree import boxes_of, pairs, tree_of
from .volumes import ANKLE, Volumes, overridden, waterlines

TIE = FLAT / 2  # m; of two grounds with areas, one that is this much higher is on top
NICK = 0.003  # m; a shorter edge between patches is only the growth round a corner


class Zoning(NamedTuple):
    relief: Relief
    areas: np.ndarray  # (F,) of the surface's triangles
    sizes: np.ndarray  # (F,) m2 of the stretch of one area that each is part of
    volumes: Volumes
    borders: np.ndarray  # (S, 2, 3) every border between areas, among segments that are hidden or repeated
    step: float

    def areas_at(self, patches: np.ndarray, plan: np.ndarray) -> np.ndarray:
        """The area of the floor at (N, 2) points on given patches."""
        points, areas = np.c_[plan, patch_heights(self.relief, patches, plan)], np.empty(len(plan), np.int64)
        _underfoot(self.relief.surface, self.areas, self.sizes, points, self.step, areas)
        return overridden(self.volumes, points, areas) if len(self.volumes.corners) else areas


def zoning_of(
    relief: Relief, areas: np.ndarray, volumes: Volumes, patches: Patches, floor: Lifted, step: float
) -> Zoning:
    """`areas` has the area of each of the surface's triangles."""
    zoned, sizes = np.flatnonzero(areas != NONE), np.zeros(len(areas))
    rims, sizes[zoned] = _stretches(relief.surface.corners[zoned], areas[zoned])
    borders = [rims, _seams(floor, relief, any_of(relief.labels[zoned], len(relief.planes)), volumes)]
    if len(volumes.corners):
        borders.append(waterlines(volumes, patches))
    return Zoning(relief, areas.astype(np.int64), sizes, volumes, np.concatenate(borders), step + FLAT)


def _stretches(corners: np.ndarray, areas: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The (S, 2, 3) edges round the connected sets of triangles with one area, and the size of each triangle's set."""
    triangles = welded(corners)
    mates, starts = mates_of(edge_numbers(triangles)), triangles.ravel()
    inner = (mates != NONE) & (np.repeat(areas, 3) == areas[mates // 3]) & (starts != starts[mates])
    stretches = components(len(corners), np.flatnonzero(inner) // 3, mates[inner] // 3)
    faces, sides = np.divmod(np.flatnonzero(~inner), 3)
    rims = np.stack([corners[faces, sides], corners[faces, (sides + 1) % 3]], axis=1)
    return rims, np.bincount(stretches, plan_areas(corners))[stretches]


def _seams(floor: Lifted, relief: Relief, zoned: np.ndarray, volumes: Volumes) -> np.ndarray:
    """(S, 2, 3) where one patch gives way to another: a slope may sink into the ground, or a stair leave a volume."""
    edges = np.flatnonzero(floor.twins > np.arange(len(floor.twins)))
    edges = edges[floor.patches[edges // 3] != floor.patches[floor.twins[edges] // 3]]
    here, there = floor.patches[edges // 3], floor.patches[floor.twins[edges] // 3]
    plan = floor.corners[edges[:, None] // 3, (edges[:, None] + np.arange(2)) % 3]
    seams = np.dstack([plan, patch_heights(relief, here[:, None], plan)])
    boxes = boxes_of(seams)
    beyond = patch_heights(relief, there[:, None], plan)
    boxes.lows[:, 2] = np.minimum(boxes.lows[:, 2], beyond.min(axis=1))
    boxes.highs[:, 2] = np.maximum(boxes.highs[:, 2], beyond.max(axis=1))
    in_volume = any_of(pairs(tree_of(volumes.boxes), boxes.grown(FLUSH + ANKLE))[0], len(seams))
    return seams[(zoned[here] | zoned[there] | in_volume) & (np.hypot(*(plan[:, 1] - plan[:, 0]).T) > NICK)]


@kernel
def _underfoot(
    surface: Surface, areas: np.ndarray, sizes: np.ndarray, points: np.ndarray, step: float, found: np.ndarray
) -> None:
    """Move points onto the ground, and fill in its area. Of grounds that are flush, the highest with an area counts,
    and then the smallest."""
    for index in range(len(points)):
        x, y = points[index, 0], points[index, 1]
        top, best = ground_at(surface, x, y, points[index, 2], step)
        found[index], level = NONE, top
        if best == NONE:
            continue
        first, end = members_at(surface.grid, x, y)
        for member in range(first, end):
            triangle = surface.grid.members[member]
            height = height_on(surface.corners, triangle, x, y, RIM) if areas[triangle] != NONE else np.nan
            smaller = height > level - TIE and sizes[triangle] < sizes[best]
            if abs(height - top) < FLUSH and (areas[best] == NONE or height > level + TIE or smaller):
                best, level = triangle, height
        found[index], points[index, 2] = areas[best], top
