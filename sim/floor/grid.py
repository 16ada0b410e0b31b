"""A nested grid that lists the triangles near a point in plan. Crowded slots hold a finer grid of their own."""

from typing import NamedTuple

import numpy as np

from ..jit import Row, Rows, helper, kernel
from .arrays import owners_of, spans

NESTED = -1
DEPTH = 4
CROWDED = 24  # a slot with the centers of more triangles than this gets its own grid
SLOTS_ACROSS = 4  # at most, for the mean triangle; it bounds the memory that slivers and storeys take

BLOCK = np.dtype(
    [
        ("x", np.float64),  # the low corner
        ("y", np.float64),
        ("size", np.float64),  # the side of a slot
        ("columns", np.int32),
        ("rows", np.int32),
        ("first", np.int64),  # its slots start here, row by row
    ]
)
SLOT = np.dtype([("first", np.int32), ("end", np.int32)])  # of members; when end is NESTED, first is a block


class Grid(NamedTuple):
    blocks: Rows  # (B,) BLOCK; the first covers everything
    slots: Rows  # (S,) SLOT
    members: np.ndarray  # (M,) int32 triangles


@helper
def members_at(grid: Grid, x: float, y: float) -> tuple[int, int]:
    """The span of `grid.members` that holds every triangle within the grid's margin of a point."""
    block = grid.blocks[0]
    if not (0 <= x - block.x <= block.columns * block.size and 0 <= y - block.y <= block.rows * block.size):
        return 0, 0
    while True:
        column, row = _place(x - block.x, block.size, block.columns), _place(y - block.y, block.size, block.rows)
        slot = grid.slots[block.first + row * block.columns + column]
        if slot.end != NESTED:
            return slot.first, slot.end
        block = grid.blocks[slot.first]


def grid_of(corners: np.ndarray, margin: float) -> Grid:
    """The grid of (T, 3, 3) triangles, each listed wherever it comes within `margin`."""
    if not len(corners):
        return Grid(np.array([(0, 0, 1, 1, 1, 0)], BLOCK), np.zeros(1, SLOT), np.zeros(0, np.int32))
    a, b, c = (corners[:, corner, :2] for corner in range(3))
    lows, highs = np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c)
    extents = np.maximum(*(highs - lows).T) + 2 * margin
    low = np.array([[axis.min() - margin for axis in lows.T]])
    span = np.array([[axis.max() + margin for axis in highs.T]]) - low
    listed = np.arange(len(corners), dtype=np.int32)
    counts = centered = np.array([len(corners)])
    levels: list[Grid] = []
    for depth in range(DEPTH):
        homes = owners_of(counts)
        mean_extent = np.bincount(homes, np.minimum(extents[listed], span.max(axis=1)[homes])) / counts
        blocks = _blocks(low, span, np.maximum(np.sqrt(span.prod(axis=1) / centered), mean_extent / SLOTS_ACROSS))
        slots, members, centers = _filled(corners, blocks, homes, listed, margin)
        crowded = np.flatnonzero(centers > CROWDED) if depth < DEPTH - 1 else np.zeros(0, int)
        low, span = _slot_boxes(blocks, crowded)
        counts, centered = (slots["end"] - slots["first"])[crowded], centers[crowded]
        listed = members[spans(slots["first"][crowded], counts)]
        levels.append(_appended(levels, Grid(blocks, slots, members), crowded))
        if not len(crowded):
            break
    return Grid(*(np.concatenate(arrays) for arrays in zip(*levels, strict=True)))


def _blocks(low: np.ndarray, span: np.ndarray, sizes: np.ndarray) -> Rows:
    blocks: Rows = np.zeros(len(low), BLOCK)
    blocks["x"], blocks["y"], blocks["size"] = *low.T, sizes
    blocks["columns"], blocks["rows"] = np.ceil(span.T / sizes)
    counts = blocks["columns"] * blocks["rows"]
    blocks["first"] = np.cumsum(counts) - counts
    return blocks


def _filled(
    corners: np.ndarray, blocks: Rows, homes: np.ndarray, listed: np.ndarray, margin: float
) -> tuple[Rows, np.ndarray, np.ndarray]:
    """The slots of some blocks, their members, and how many triangles have their center in each."""
    slots = np.zeros(int((blocks["columns"] * blocks["rows"]).sum()), SLOT)
    centers = np.zeros(len(slots), np.int32)
    _scatter(corners, Grid(blocks, slots, np.zeros(0, np.int32)), homes, listed, margin, centers)
    ends = np.cumsum(slots["end"])
    slots["first"] = slots["end"] = ends - slots["end"]
    members = np.zeros(ends[-1], np.int32)
    _scatter(corners, Grid(blocks, slots, members), homes, listed, margin, centers)
    return slots, members, centers


def _slot_boxes(blocks: Rows, slots: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    home = blocks[np.searchsorted(blocks["first"], slots, "right") - 1]
    rows, columns = np.divmod(slots - home["first"], home["columns"])
    size = home["size"]
    return np.c_[home["x"] + columns * size, home["y"] + rows * size], np.c_[size, size]


def _appended(levels: list[Grid], level: Grid, crowded: np.ndarray) -> Grid:
    """Renumber a level to follow the coarser ones, and point its crowded slots at the next."""
    blocks, slots, members = (sum(len(earlier[field]) for earlier in levels) for field in range(3))
    level.blocks["first"] += slots
    level.slots["first"] += members
    level.slots["end"] += members
    level.slots["first"][crowded] = blocks + len(level.blocks) + np.arange(len(crowded))
    level.slots["end"][crowded] = NESTED
    return level


@helper
def _place(offset: float, size: float, count: int) -> int:
    return int(min(max(offset / size, 0.0), count - 1.0))


@kernel
def _scatter(
    corners: np.ndarray, grid: Grid, homes: np.ndarray, listed: np.ndarray, margin: float, centers: np.ndarray
) -> None:
    """Count each slot's triangles and centers while the grid has no members, and else fill them in."""
    for entry in range(len(listed)):
        block, triangle = grid.blocks[homes[entry]], listed[entry]
        low = min(corners[triangle, 0, 1], corners[triangle, 1, 1], corners[triangle, 2, 1]) - margin - block.y
        high = max(corners[triangle, 0, 1], corners[triangle, 1, 1], corners[triangle, 2, 1]) + margin - block.y
        for row in range(_place(low, block.size, block.rows), _place(high, block.size, block.rows) + 1):
            south = block.y + row * block.size
            west, east = _extent_in_row(corners, triangle, south - margin, south + block.size + margin)
            west, east = west - margin - block.x, east + margin - block.x
            if east < 0 or west > block.columns * block.size:
                continue
            for column in range(_place(west, block.size, block.columns), _place(east, block.size, block.columns) + 1):
                slot = grid.slots[block.first + row * block.columns + column]
                if len(grid.members):
                    grid.members[slot.end] = triangle
                slot.end += 1
        if not len(grid.members):
            _count_center(corners, triangle, block, centers)


@helper
def _count_center(corners: np.ndarray, triangle: int, block: Row, centers: np.ndarray) -> None:
    x = ((corners[triangle, 0, 0] + corners[triangle, 1, 0] + corners[triangle, 2, 0]) / 3 - block.x) / block.size
    y = ((corners[triangle, 0, 1] + corners[triangle, 1, 1] + corners[triangle, 2, 1]) / 3 - block.y) / block.size
    if 0 <= x < block.columns and 0 <= y < block.rows:
        centers[block.first + int(y) * block.columns + int(x)] += 1


@helper
def _extent_in_row(corners: np.ndarray, triangle: int, south: float, north: float) -> tuple[float, float]:
    west, east = np.inf, -np.inf
    for corner in range(3):
        ax, ay = corners[triangle, corner, 0], corners[triangle, corner, 1]
        bx, by = corners[triangle, (corner + 1) % 3, 0], corners[triangle, (corner + 1) % 3, 1]
        if south <= ay <= north:
            west, east = min(west, ax), max(east, ax)
        for y in (south, north):
            if (ay < y) != (by < y):
                x = ax + (bx - ax) * (y - ay) / (by - ay)
                west, east = min(west, x), max(east, x)
    return west, east
