"""Lays a pasture's cells over its ground, with their grass and their marks."""

import math
from typing import NamedTuple

import numpy as np

from ..errors import FootfallError
from ..floor.cells import NONE
from ..grazing import NO_GRASS, REST, ROW_PITCH, SITE, WATER, Lattice
from ..herd_settings import MOST_CELLS, MOST_GRASSES
from ..jit import Rows, kernel
from ..navigation import Floor
from ..pastures import Pasture, Patch
from ..paths import Ends
from .hexes import MARGIN, cells_at

PAINTED = 0.5  # the weight from which a cell has a painted mark
SPARSE = 0.05  # the weight under which no grass grows
ALOFT = 2.0  # m: water with no corner nearer to the ground is not of the pasture
HIGH = 1e5  # m: over any floor
AWASH = 0.02  # m that water may be under the ground

CELL = np.dtype(  # grass is in grams of dry matter
    [
        ("grass", np.float32),
        ("full", np.float32),  # the most that grows on it
        ("eaten", np.float32),
        ("holder", np.int32),  # the animal that grazes it, or NONE
        ("kind", np.int8),  # or NO_GRASS
        ("marks", np.uint8),
    ],
    align=True,
)


class Land(NamedTuple):
    lattice: Lattice  # in the space of the floor's piece, as the heights are
    heights: np.ndarray  # (C,) m; NaN where there is no ground
    cells: Rows  # (C,) CELL

    def points(self, cells: np.ndarray) -> np.ndarray:
        """(N, 3) their middles, on the ground."""
        return np.c_[self.lattice.middles(cells), self.heights[cells]]

    def cells_at(self, points: np.ndarray) -> np.ndarray:
        return cells_at(self.lattice, np.ascontiguousarray(points, float))

    def grounded(self, floor: Floor, plan: np.ndarray) -> Ends:
        """(N, 2) places on the floor at the ground, or beyond that on the highest floor."""
        near = self.heights[self.cells_at(plan)]
        points = np.c_[plan, np.where(np.isnan(near), HIGH, near + self.lattice.pitch / 2)]
        cells, points[:, 2] = floor.world.drop(points, HIGH, 2 * HIGH)
        return Ends(cells, points)


def land_of(pasture: Pasture, origin: np.ndarray) -> Land:
    """`origin` is that of the floor's piece."""
    lattice = _lattice_over(pasture.ground, origin, float(pasture.settings.cell))
    heights = _laid(pasture.ground, lattice, origin)[0]
    land = Land(lattice, heights, np.zeros(len(heights), CELL))
    land.cells["holder"], land.cells["kind"] = NONE, NO_GRASS
    for mark, patches in ((SITE, pasture.sites), (WATER, pasture.waters), (REST, pasture.rests)):
        shapes = [
            one.corners
            for one in patches
            if one.weights is None and not (mark == WATER and _is_aloft(one, land, origin))
        ]
        whole = [Patch("", np.concatenate(shapes))] if shapes else []  # as each takes a pass over all cells
        for patch in (*whole, *(one for one in patches if one.weights is not None)):
            land.cells["marks"][_covered(patch, land, origin, mark)] |= mark
    _sow(land, pasture, origin)
    return land


def _lattice_over(ground: Patch, origin: np.ndarray, pitch: float) -> Lattice:
    if not len(ground.corners):
        raise FootfallError(f'"{ground.name}", the ground of the pasture, has no faces: pick a mesh that has')
    plan, steps = ground.corners.reshape(-1, 3)[:, :2] - origin[:2], pitch * np.array([1, ROW_PITCH])
    low, counts = plan.min(axis=0), np.ceil(np.ptp(plan, axis=0) / steps)
    if not counts.prod() <= MOST_CELLS:
        raise FootfallError(
            f'"{ground.name}" has {counts.prod():,.0f} cells of grass, over the limit of {MOST_CELLS:,}: '
            "raise Cell Size, or use a smaller ground"
        )
    x, y = (low + steps * (0.25 - MARGIN, 0.5 - MARGIN)).tolist()
    return Lattice(x, y, pitch, int(counts[0]) + 2 * MARGIN, int(counts[1]) + 2 * MARGIN)


def _is_aloft(water: Patch, land: Land, origin: np.ndarray) -> bool:
    points = water.corners.reshape(-1, 3) - origin
    return bool((points[:, 2] - land.heights[land.cells_at(points)] > ALOFT).all())


def _covered(patch: Patch, land: Land, origin: np.ndarray, mark: int) -> np.ndarray:
    """A site or a resting place that is smaller than a cell still marks one."""
    tops, weights = _laid(patch, land.lattice, origin)
    if patch.weights is not None:
        return weights >= PAINTED
    if mark == WATER:
        return np.isfinite(tops) & ~(tops < land.heights - AWASH)
    is_covered = np.isfinite(tops)
    is_covered[land.cells_at(patch.corners.mean(axis=1) - origin)] = True
    return is_covered & np.isfinite(land.heights)


def _sow(land: Land, pasture: Pasture, origin: np.ndarray) -> None:
    """A cell has the kind that shows most, and is as thick as all of them make it."""
    cells, grasses = land.cells, pasture.grasses
    if not 0 < len(grasses) <= MOST_GRASSES:
        raise FootfallError(f"The pasture has {len(grasses)} kinds of grass: give it from 1 to {MOST_GRASSES}")
    bare, most, kinds = np.ones(len(cells)), np.zeros(len(cells)), np.zeros(len(cells), np.int8)
    for kind, grass in reversed(list(enumerate(grasses))):
        shown = bare * (_laid(grass.patch, land.lattice, origin)[1] if grass.patch else 1)
        kinds[shown > most], most, bare = kind, np.maximum(most, shown), bare - shown
    has_grass = np.isfinite(land.heights) & (1 - bare >= SPARSE) & (cells["marks"] & WATER == 0)
    fulls, starts = np.array([(grass.settings.full, grass.settings.start) for grass in grasses]).T
    cells["kind"] = np.where(has_grass, kinds, NO_GRASS)
    cells["full"] = has_grass * (1 - bare) * fulls[kinds] * land.lattice.cell_area
    cells["grass"] = cells["full"] * starts[kinds]


def _laid(patch: Patch, lattice: Lattice, origin: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each cell, the height of a patch's highest face over its middle and the weight there; else NaN and 0."""
    corners = (patch.corners - origin - (lattice.x, lattice.y, 0)) / (lattice.pitch, lattice.pitch * ROW_PITCH, 1)
    weights = np.ones(corners.shape[:2]) if patch.weights is None else np.clip(patch.weights, 0, 1)
    return _rasterized(np.ascontiguousarray(np.dstack([corners, weights])), lattice.columns, lattice.rows)


@kernel
def _rasterized(faces: np.ndarray, columns: int, rows: int) -> tuple[np.ndarray, np.ndarray]:
    """`faces` are (T, 3, 4): each corner's column, row, height and weight. It goes along each row that one crosses."""
    tops, weights, ends = np.full(columns * rows, np.nan), np.zeros(columns * rows), np.empty((2, 4))
    for face in faces:
        low, high = min(face[0, 1], face[1, 1], face[2, 1]), max(face[0, 1], face[1, 1], face[2, 1])
        for row in range(max(math.ceil(low), MARGIN), min(math.floor(high) + 1, rows - MARGIN)):
            ends[0, 0], ends[1, 0] = math.inf, -math.inf
            for corner in range(3):
                one, other = face[corner], face[(corner + 1) % 3]
                if one[1] > other[1]:  # so that two faces cut their edge at the very same place
                    one, other = other, one
                if one[1] <= row <= other[1] and one[1] < other[1]:
                    share = (row - one[1]) / (other[1] - one[1])
                    along = one[0] + share * (other[0] - one[0])
                    for side, is_further in enumerate((along < ends[0, 0], along > ends[1, 0])):
                        for axis in range(4 * is_further):
                            ends[side, axis] = one[axis] + share * (other[axis] - one[axis])
            left, right = ends[0, 0] - 0.5 * (row & 1), ends[1, 0] - 0.5 * (row & 1)
            if left < right:
                for column in range(max(math.ceil(left), MARGIN), min(math.floor(right) + 1, columns - MARGIN)):
                    cell, share = row * columns + column, (column - left) / (right - left)
                    height = ends[0, 2] + share * (ends[1, 2] - ends[0, 2])
                    if not height <= tops[cell]:
                        tops[cell], weights[cell] = height, ends[0, 3] + share * (ends[1, 3] - ends[0, 3])
    return tops, weights
