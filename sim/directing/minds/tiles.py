"""A floor cut into small squares, since one convex cell may hold many places and doors."""

import heapq
import math
from typing import NamedTuple

import numpy as np

from ...floor import Piece
from ...floor.arrays import bounds_of, least, most, owners_of, spans
from ...floor.cells import NONE, lines_of, passable
from ...jit import kernel
from ...navigation import Floor
from ...paths import Ends
from ...paths.sight import fit_bodies, new_probe
from ..footing import lengths_of

SIDE = 0.25  # m, of a square
MOST_SQUARES = 200_000  # on a larger floor, they are larger
SHIFT = np.array([0.3137, 0.1913])  # of a square, so that no wall lies along the grid
BITS = 20  # of a key, for each of a square's two numbers
INWARD = 1e-4  # share of the way to its cell's middle by which a point is moved off the cell's edge
PART = 0.35  # of a square, that a tile on its cell's edge is taken to cover


class Tiles(NamedTuple):
    """A tile is the part of a cell that is in one square. Tiles are joined just as a body gets from cell to cell."""

    corner: np.ndarray  # (2,) m in piece space: where the grid begins
    side: float
    keys: np.ndarray  # (T,) ascending: of its cell and its square
    spots: Ends  # where a body stands for each, which is clear of walls. The cell is NONE where no body gets
    areas: np.ndarray  # (T,) m2, roughly
    tails: np.ndarray  # (S,) with `heads`, the steps from tile to tile
    heads: np.ndarray
    is_mutual: np.ndarray  # (S,) whether the step back is there too

    @property
    def lengths(self) -> np.ndarray:
        return lengths_of(self.spots.points[self.heads] - self.spots.points[self.tails])

    def under(self, ends: Ends) -> np.ndarray:
        """The tile of each point on the floor, else NONE."""
        squares = ((np.nan_to_num(ends.points[:, :2]) - self.corner) // self.side).astype(np.int64)
        return _found(self.keys, _keys_of(ends.cells, squares[:, 0], squares[:, 1]))

    def spread(self, seeds: np.ndarray, costs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each tile, the seed from which it is cheapest to get to, or NONE; and that cost. `costs` are by step."""
        order, count = np.argsort(self.tails, kind="stable"), len(self.keys)
        if len(seeds) == 0:
            return np.full(count, NONE), np.full(count, np.inf)
        return _spread(bounds_of(np.bincount(self.tails, minlength=count)), self.heads[order], costs[order], seeds)


def tiles_of(floor: Floor, radius: float) -> Tiles:
    piece = floor.world
    edges, homes = piece.subdivision.edges, piece.subdivision.homes()
    side, lines = max(SIDE, math.sqrt(piece.area / MOST_SQUARES)), lines_of(edges)[..., :2]
    corner = lines.min(axis=(0, 1), initial=0) - (1 + SHIFT) * side
    which, middles = _cut((lines - corner) / side)
    columns, rows = middles.astype(np.int64).T
    rims = _keys_of(homes[which], columns, rows)
    keys = _filled(rims)
    cells, rims = (keys >> 2 * BITS).astype(np.int32), np.searchsorted(keys, rims)

    counts = np.bincount(rims, minlength=len(keys))
    plan = np.column_stack([keys >> BITS, keys]) % (1 << BITS) + 0.5
    plan[counts > 0] = _means(rims, middles)[counts > 0] if len(keys) else 0
    plan = corner + side * plan
    plan += INWARD * (_means(homes, lines[:, 0])[cells] - plan)

    is_portal = passable(edges, radius)[which]
    beyond = _found(keys, _keys_of(edges["beyond"][which], columns, rows)[is_portal])
    tails = np.r_[np.arange(len(keys)), np.arange(len(keys)), rims[is_portal]]
    heads = np.r_[_found(keys, keys + 1), _found(keys, keys + (1 << BITS)), beyond]
    tails, heads = tails[heads != NONE], heads[heads != NONE]
    steps = np.r_[tails, heads], np.r_[heads, tails], np.ones(2 * len(tails), bool)
    spots = Ends(cells, np.c_[plan, np.zeros(len(keys))])
    tiles = Tiles(corner, side, keys, spots, side**2 * np.where(counts > 0, PART, 1), *steps)
    return _linked(_stood_on(tiles, piece, floor.planner.reach(radius).regions, radius), floor, radius)


def _cut(lines: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Cut (E, 2, 2) lines at whole numbers. Gives the line and the middle of each piece."""
    every = np.arange(len(lines))
    owners, shares = [every, every], [np.zeros(len(lines)), np.ones(len(lines))]
    for starts, ends in lines.transpose(2, 1, 0):
        firsts = np.minimum(starts, ends).astype(np.int64) + 1
        counts = np.maximum(starts, ends).astype(np.int64) + 1 - firsts
        owners.append(which := owners_of(counts))
        shares.append((spans(firsts, counts) - starts[which]) / (ends - starts)[which])
    which, cuts = np.concatenate(owners), np.concatenate(shares)
    order = np.lexsort((cuts, which))
    which, cuts = which[order], cuts[order]
    is_piece = which[1:] == which[:-1]
    which, halfway = which[1:][is_piece], (cuts[1:] + cuts[:-1])[is_piece, None] / 2
    return which, lines[which, 0] + halfway * (lines[which, 1] - lines[which, 0])


def _filled(rims: np.ndarray) -> np.ndarray:
    """The keys of all tiles, from those on the cells' edges. A cell is convex, so its columns have no gaps."""
    strips, labels = np.unique(rims >> BITS, return_inverse=True)
    rows = (rims % (1 << BITS)).astype(float)
    lows, highs = (bound(labels, rows, len(strips)).astype(np.int64) for bound in (least, most))
    return spans((strips << BITS) + lows, highs - lows + 1)


def _stood_on(tiles: Tiles, piece: Piece, regions: np.ndarray, radius: float) -> Tiles:
    """With each spot where a body fits, so that none slips between a wall and a door or a zone that ends near it."""
    cells, points = tiles.spots.cells.copy(), tiles.spots.points.copy()
    fit_bodies(piece.subdivision, new_probe(piece.subdivision), cells, points, np.full(len(cells), float(radius)))
    fits = np.flatnonzero(regions[cells] == regions[tiles.spots.cells])
    points[fits, 2] = piece.heights_in(cells[fits], points[fits])
    fits = fits[np.isfinite(points[fits, 2])]
    nearest = tiles.spread(fits, tiles.lengths)[0]
    spots = Ends(np.where(nearest == NONE, np.int32(NONE), cells[nearest]), points[nearest])
    return tiles._replace(spots=spots, areas=tiles.areas * (nearest == np.arange(len(cells))))


def _linked(tiles: Tiles, floor: Floor, radius: float) -> Tiles:
    links = floor.links.rows[: len(floor.links.rows) * (radius <= floor.planner.radius)]
    starts, ends = (tiles.under(Ends(links[f"{end}_cell"], links[end])) for end in ("start", "end"))
    is_good = (starts != NONE) & (ends != NONE)
    starts, ends, is_mutual = starts[is_good], ends[is_good], links["two_way"][is_good]
    return tiles._replace(
        tails=np.r_[tiles.tails, starts, ends[is_mutual]],
        heads=np.r_[tiles.heads, ends, starts[is_mutual]],
        is_mutual=np.r_[tiles.is_mutual, is_mutual, is_mutual[is_mutual]],
    )


def _means(labels: np.ndarray, plan: np.ndarray) -> np.ndarray:
    """(K, 2) of the points with each label."""
    sums = np.column_stack([np.bincount(labels, values) for values in plan.T])
    return sums / np.maximum(np.bincount(labels), 1)[:, None]


def _keys_of(cells: np.ndarray, columns: np.ndarray, rows: np.ndarray) -> np.ndarray:
    return (cells.astype(np.int64) << 2 * BITS) + (columns << BITS) + rows


def _found(keys: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    places = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
    return np.where(keys[places] == wanted, places, NONE)


@kernel
def _spread(bounds: np.ndarray, heads: np.ndarray, costs: np.ndarray, seeds: np.ndarray) -> tuple:
    """Dijkstra's search. `bounds` has where each tile's steps begin."""
    nearest, totals = np.full(len(bounds) - 1, NONE), np.full(len(bounds) - 1, np.inf)
    heap = [(0.0, seed) for seed in seeds]  # which ascend, and so are a heap already
    for seed in seeds:
        nearest[seed], totals[seed] = seed, 0.0
    while len(heap):
        total, tile = heapq.heappop(heap)
        if total == totals[tile]:
            for step in range(bounds[tile], bounds[tile + 1]):
                head = heads[step]
                if total + costs[step] < totals[head]:
                    nearest[head], totals[head] = nearest[tile], total + costs[step]
                    heapq.heappush(heap, (totals[head], head))
    return nearest, totals
