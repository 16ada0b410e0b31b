"""The unmoving floor and every deck as one piece, with each deck where its object is. Nothing is cut or joined."""

from dataclasses import dataclass, fields
from typing import NamedTuple

import numpy as np

from ..floor import Piece
from ..floor.arrays import least, most
from ..floor.cells import CELL, EDGE, NONE, Subdivision
from ..floor.locate import LAST_RESORT, Wish
from ..floor.tolerances import FLAT, FLUSH
from ..floor.tree import Boxes
from ..jit import Rows, helper, kernel
from .fleet import Placing, applied, invert
from .overlaps import overlaps
from .yard import TILT, Yard

MOST_MISS = 1.5 * TILT  # by which an object may differ from the deck that it has
TALLER = 0.1  # the weight in that of a change of height, which leaves the top of a piston as it is

DECK = np.dtype(
    [
        ("outward", np.float64, (4, 4)),  # from the yard's piece to the world's
        ("inward", np.float64, (4, 4)),
        ("low", np.float64, 3),  # the box round its floor
        ("high", np.float64, 3),
        ("is_up", np.bool_),  # it is its object's floor now
    ],
    align=True,
)


class Extents(NamedTuple):
    """Of each cell's ground."""

    lows: np.ndarray  # m
    highs: np.ndarray


@dataclass(frozen=True, eq=False)
class Assembly(Piece):
    """Its cells are those of the still piece and then the yard's. Its atlas and its surface are the still piece's."""

    still: Piece
    yard: Yard
    decks: Rows  # (D,) DECK
    movers: np.ndarray  # (C + 1,) that each cell is of, or NONE; the last is for cell NONE
    extents: Extents
    own_extents: Extents  # of the yard's cells, in the yard
    is_plane: np.ndarray  # (C,) the cell is a deck's, and is level in the yard

    @property
    def first_deck(self) -> int:
        """The first cell that is not the still piece's."""
        return len(self.still.subdivision.cells)

    @property
    def is_up(self) -> np.ndarray:
        """Of each of the yard's cells."""
        return np.append(self.decks["is_up"], False)[self.yard.decks]

    def place(self, placing: Placing, is_changed: np.ndarray) -> np.ndarray:
        """Put the decks of some movers where those are. Gives the yard's cells that have moved, come or gone."""
        is_moved = _put_up(self.decks, self.yard.movers, self.yard.outward, placing, is_changed)
        cells = is_moved[self.yard.decks].nonzero()[0]
        yard = self.yard.piece.subdivision, self.yard.decks, self.own_extents
        for layer in (self.subdivision, *(self.plain,) * (self.plain is not self.subdivision)):
            _place(layer, *yard, self.decks, cells, self.extents)
        return cells

    def find(self, points: np.ndarray, wish: Wish, only: np.ndarray | int = NONE) -> tuple[np.ndarray, np.ndarray]:
        """Of floors within a step of each other the highest counts, and of those that are flush a deck."""
        points = np.require(points, np.float64, ["C", "W"]).reshape(-1, 3)
        if np.any(only != NONE):
            return self._find_in(points, wish, np.broadcast_to(only, len(points)))
        cells, heights = self.still.find(points, wish)
        rows, decks = _over_decks(self.decks, points, float(wish.lowest), float(wish.last_resort))
        if len(rows):
            on_decks, deck_heights = self._on_decks(decks, points[rows], wish, NONE)
            _choose(points, wish, cells, heights, rows, on_decks, deck_heights)
        return cells, heights

    def owner_at(self, points: np.ndarray) -> np.ndarray:
        movers = self.movers[self.locate(points)[0]]
        return np.where(movers == NONE, self.still.owner_at(points), len(self.still.sources) + movers)

    def ground_of(self, cells: np.ndarray, points: np.ndarray) -> np.ndarray:
        """As `heights_in` for (N, 2) points, with no search in a level cell or a tilted one, and never NaN."""
        heights = self.subdivision.cells["level"][cells].astype(float)
        at = _plane_heights(self.subdivision, self.is_plane, cells.astype(np.int64), points.astype(float), heights)
        if len(at):
            middles = (self.extents.lows[cells[at]] + self.extents.highs[cells[at]]) / 2
            found = self.heights_in(cells[at], np.column_stack([points[at], middles]))
            heights[at] = np.where(np.isnan(found), middles, found)
        return heights

    def _find_in(self, points: np.ndarray, wish: Wish, only: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        cells, heights, is_still = np.empty(len(points), np.int32), np.empty(len(points)), only < self.first_deck
        cells[is_still], heights[is_still] = self.still.find(points[is_still], wish, only[is_still])
        own, points = only[~is_still] - self.first_deck, points[~is_still]
        for _ in range(2):  # a tilted deck's plan is not the world's, so the height is found again from nearer
            cells[~is_still], heights[~is_still] = self._on_decks(self.yard.decks[own], points, wish, own)
            points[:, 2] = np.where(np.isnan(heights[~is_still]), points[:, 2], heights[~is_still])
        return cells, heights

    def _on_decks(
        self, decks: np.ndarray, points: np.ndarray, wish: Wish, only: np.ndarray | int
    ) -> tuple[np.ndarray, np.ndarray]:
        own = _carried(self.decks["inward"], decks, points)
        cells, own[:, 2] = self.yard.piece.find(own, wish, only)
        is_found = (cells != NONE) & (self.yard.decks[cells] == decks)
        heights = _carried(self.decks["outward"], decks, own)[:, 2]
        return np.where(is_found, cells + self.first_deck, NONE).astype(np.int32), np.where(is_found, heights, np.nan)


def assembly_of(still: Piece, yard: Yard, names: tuple[str, ...]) -> Assembly:
    """No deck is up until it is placed. `names` are those of the movers."""
    plain = _with_decks(still.plain, still.plain, yard.piece.subdivision)
    is_zoned = still.subdivision is not still.plain
    subdivision = _with_decks(still.subdivision, still.plain, yard.piece.subdivision) if is_zoned else plain
    own = {field.name: getattr(still, field.name) for field in fields(Piece)}
    own |= {"subdivision": subdivision, "plain": plain, "sources": still.sources + names}
    movers = np.r_[np.full(len(still.subdivision.cells), NONE), np.r_[yard.movers, NONE][yard.decks], NONE]
    own_extents = _extents_of(yard.piece)
    extents = Extents(*map(np.concatenate, zip(_extents_of(still), own_extents, strict=True)))
    is_plane = np.r_[np.zeros(len(still.subdivision.cells), bool), np.isfinite(yard.piece.subdivision.cells["level"])]
    own |= {"movers": movers, "extents": extents, "own_extents": own_extents, "is_plane": is_plane}
    return Assembly(**own, still=still, yard=yard, decks=np.zeros(len(yard.movers), DECK))


def edges_of(subdivision: Subdivision, cells: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The edges of some cells, and how many each has."""
    return _edges_of(subdivision.cells, np.ascontiguousarray(cells, np.int64))


def renumbered(part: Subdivision, cell: int, edge: int, plain_cell: int, plain_edge: int) -> Subdivision:
    """A copy that begins at these numbers, and whose plain cells and edges do at those."""
    cells, edges = part.cells.copy(), part.edges.copy()
    _renumber(cells, edges, int(cell), int(edge), int(plain_cell), int(plain_edge))
    return Subdivision(cells, edges)


def _with_decks(still: Subdivision, plain: Subdivision, yard: Subdivision) -> Subdivision:
    decks = renumbered(yard, len(still.cells), len(still.edges), len(plain.cells), len(plain.edges))
    decks.cells["island"] += still.cells["island"].max() + 1
    return Subdivision(
        np.concatenate([still.cells, decks.cells], dtype=CELL), np.concatenate([still.edges, decks.edges], dtype=EDGE)
    )


def _extents_of(piece: Piece) -> Extents:
    atlas, levels = piece.atlas, piece.subdivision.cells["level"]
    planes = piece.relief.planes[np.repeat(atlas.patches, np.diff(atlas.bounds))]
    lows, highs = least(atlas.cells, planes["low"], len(levels)), most(atlas.cells, planes["high"], len(levels))
    return Extents(np.where(np.isnan(levels), lows, levels), np.where(np.isnan(levels), highs, levels))


@kernel
def _edges_of(rows: Rows, cells: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    counts = np.empty(len(cells), np.int64)
    for index, cell in enumerate(cells):
        counts[index] = rows[cell].end - rows[cell].first
    edges, count = np.empty(counts.sum(), np.int64), 0
    for cell in cells:
        for edge in range(rows[cell].first, rows[cell].end):
            edges[count], count = edge, count + 1
    return edges, counts


@kernel
def _renumber(cells: Rows, edges: Rows, cell: int, edge: int, plain_cell: int, plain_edge: int) -> None:
    for row in cells:
        row.first, row.end, row.plain = row.first + edge, row.end + edge, row.plain + plain_cell
    for side in edges:
        side.twin += edge * (side.twin != NONE)
        side.beyond += cell * (side.beyond != NONE)
        side.plain += plain_edge * (side.plain != NONE)


@kernel
def _carried(matrices: np.ndarray, which: np.ndarray, points: np.ndarray) -> np.ndarray:
    found = np.empty((len(points), 3))
    for row, number in enumerate(which):
        place = applied(matrices[number], points[row, 0], points[row, 1], points[row, 2])
        found[row, 0], found[row, 1], found[row, 2] = place
    return found


@kernel
def _plane_heights(
    subdivision: Subdivision, is_plane: np.ndarray, cells: np.ndarray, points: np.ndarray, heights: np.ndarray
) -> np.ndarray:
    """Fill in the heights that are NaN, where a cell's corners give its plane. Gives the rows that are left."""
    for row, cell in enumerate(cells):
        if np.isnan(heights[row]) and is_plane[cell]:
            ring = subdivision.edges[subdivision.cells[cell].first : subdivision.cells[cell].end]
            x, y, z, nx, ny, nz = ring[0].ax, ring[0].ay, np.float64(ring[0].az), 0.0, 0.0, 0.0
            for edge in ring:
                ax, ay, az, bx, by, bz = edge.ax - x, edge.ay - y, edge.az - z, edge.bx - x, edge.by - y, edge.bz - z
                nx, ny, nz = nx + ay * bz - az * by, ny + az * bx - ax * bz, nz + ax * by - ay * bx
            heights[row] = z - (nx * (points[row, 0] - x) + ny * (points[row, 1] - y)) / nz if nz > 0 else z
    return np.nonzero(np.isnan(heights))[0]


@kernel
def _put_up(
    decks: Rows, movers: np.ndarray, outward: np.ndarray, placing: Placing, is_changed: np.ndarray
) -> np.ndarray:
    """Give each changed mover the deck that is nearest to upright. Flags the decks that were or are up, and NONE."""
    is_moved, matrix = np.zeros(len(decks) + 1, np.bool_), np.empty((4, 4))
    misses, best = np.full(len(is_changed), MOST_MISS), np.full(len(is_changed), NONE)
    for number, mover in enumerate(movers):
        if is_changed[mover] and placing.is_firm[mover]:
            miss = _multiply(placing.matrices[mover], outward[number], matrix)
            if miss < misses[mover]:
                misses[mover], best[mover] = miss, number
    for number, mover in enumerate(movers):
        deck = decks[number]
        if is_changed[mover] and (deck.is_up or best[mover] == number):
            is_moved[number], deck.is_up = True, best[mover] == number
            _multiply(placing.matrices[mover], outward[number], deck.outward)
            invert(deck.outward, deck.inward)
            deck.low[:], deck.high[:] = np.inf, -np.inf
    return is_moved


@helper
def _multiply(a: np.ndarray, b: np.ndarray, product: np.ndarray) -> float:
    """Gives how far the product is from a turn about Z: its stretch and its tilt."""
    for row in range(4):
        for column in range(4):
            product[row, column] = 0.0
            for inner in range(4):
                product[row, column] += a[row, inner] * b[inner, column]
    stretch, height = 0.0, np.sqrt(product[0, 2] ** 2 + product[1, 2] ** 2 + product[2, 2] ** 2)
    for one in range(2):
        for other in range(one + 1):
            along = -1.0 * (one == other)
            for axis in range(3):
                along += product[axis, one] * product[axis, other]
            stretch = max(stretch, abs(along) / 2)
    return stretch + np.sqrt(max(2 - 2 * product[2, 2] / height, 0.0)) + TALLER * abs(np.log(height))


@kernel
def _place(
    layer: Subdivision,
    yard: Subdivision,
    homes: np.ndarray,
    own: Extents,
    decks: Rows,
    cells: np.ndarray,
    extents: Extents,
) -> None:
    """The yard's cells are the last of the layer's, and of the extents'."""
    for index in cells:
        cell, deck, low, high = yard.cells[index], decks[homes[index]], np.inf, -np.inf
        (a, b, c, x), (d, e, f, y), (g, h, i, z) = deck.outward[0], deck.outward[1], deck.outward[2]
        for number in range(cell.first, cell.end):
            old, new = yard.edges[number], layer.edges[number - len(yard.edges)]
            new.ax, new.ay = a * old.ax + b * old.ay + c * old.az + x, d * old.ax + e * old.ay + f * old.az + y
            new.bx, new.by = a * old.bx + b * old.by + c * old.bz + x, d * old.bx + e * old.by + f * old.bz + y
            new.az, new.bz = g * old.ax + h * old.ay + i * old.az + z, g * old.bx + h * old.by + i * old.bz + z
            new.width = new.clearance = np.hypot(new.bx - new.ax, new.by - new.ay)
            base = g * old.ax + h * old.ay + z
            low, high = min(low, base + i * own.lows[index]), max(high, base + i * own.highs[index])
            for axis, value in enumerate((new.ax, new.ay)):
                deck.low[axis], deck.high[axis] = min(deck.low[axis], value), max(deck.high[axis], value)
        deck.low[2], deck.high[2] = min(deck.low[2], low), max(deck.high[2], high)
        extents.lows[index - len(yard.cells)], extents.highs[index - len(yard.cells)] = low, high
        layer.cells[index - len(yard.cells)].level = high if high - low <= FLAT else np.nan


@kernel
def _over_decks(decks: Rows, points: np.ndarray, lowest: float, highest: float) -> tuple[np.ndarray, np.ndarray]:
    """Pairs of a point and a deck whose box has floor between two heights from it, in order of point."""
    ups = np.nonzero(decks.is_up)[0]
    lows, highs = np.empty((len(ups), 3)), np.empty((len(ups), 3))
    for index, number in enumerate(ups):
        for axis in range(3):
            lows[index, axis] = decks[number].low[axis] - (highest if axis == 2 else FLUSH)
            highs[index, axis] = decks[number].high[axis] - (lowest if axis == 2 else -FLUSH)
    rows, found = overlaps(Boxes(points, points), Boxes(lows, highs))
    return rows, ups[found]


@kernel
def _choose(
    points: np.ndarray,
    wish: Wish,
    cells: np.ndarray,
    heights: np.ndarray,
    rows: np.ndarray,
    others: np.ndarray,
    other_heights: np.ndarray,
) -> None:
    for index, row in enumerate(rows):
        new, old = other_heights[index] - points[row, 2], heights[row] - points[row, 2]
        if abs(new - old) <= wish.step:
            is_better = new > old - FLUSH
        else:
            is_better = not abs(old - wish.best) + LAST_RESORT * (old > wish.highest) <= (
                abs(new - wish.best) + LAST_RESORT * (new > wish.highest)
            )
        if others[index] != NONE and is_better:
            cells[row], heights[row] = others[index], other_heights[index]
