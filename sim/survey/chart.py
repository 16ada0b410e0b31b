"""A floor as it is drawn, dropped islands included. All is in piece space."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from ..areas import plan_areas
from ..floor import Piece
from ..floor.cells import NONE, Subdivision
from ..floor.outline import Outline
from ..floor.pruning import kept_islands
from ..navigation import Floor
from ..paths.sight import fit_bodies, new_probe
from ..progress import Work, finish

GONE = NONE - 1  # in place of a cell that moving things have cut

_outlines: WeakKeyDictionary[Piece, Outline] = WeakKeyDictionary()


class Patch(NamedTuple):
    """The ground of the cells that moving things have made."""

    triangles: np.ndarray  # (T, 3, 3)
    cells: np.ndarray  # (T,) the floor's


class Chart(NamedTuple):
    outline: Outline  # of the whole piece, so that dropping an island drapes nothing again
    numbers: np.ndarray  # for each cell of the whole piece, the floor's cell, or NONE where it is dropped, or GONE
    areas: np.ndarray  # (C,) m² in plan, of the floor's cells
    wall_cells: np.ndarray  # (W,) the floor's cell at each wall of the outline, or NONE
    portal_cells: np.ndarray  # (P, 2) those on both sides of each portal
    patch: Patch | None = None


def outline_of(piece: Piece) -> Outline:
    return finish(draping_steps(piece))


def draping_steps(piece: Piece) -> Work[Outline]:
    """It is kept as long as the piece is."""
    if piece not in _outlines:
        _outlines[piece] = yield from piece.outline_steps()
    return _outlines[piece]


def chart_of(floor: Floor) -> Chart:
    whole = floor.whole
    outline, (cells, edges) = outline_of(whole), whole.subdivision
    kept = kept_islands(whole, floor.layout)[0][cells["island"]]
    numbers, homes = np.where(kept, np.cumsum(kept) - 1, NONE), whole.subdivision.homes()
    areas = np.bincount(outline.cells, np.abs(plan_areas(outline.triangles)), len(cells))
    sides = np.c_[homes[outline.portal_edges], edges["beyond"][outline.portal_edges]]
    return Chart(outline, numbers, areas[kept], numbers[homes[outline.wall_edges]], numbers[sides])


def standing_cells(subdivision: Subdivision, radius: float) -> np.ndarray:
    """Where a body comes to stand when it is put in the middle of each cell."""
    edges, homes = subdivision.edges, subdivision.homes()
    points = np.stack([np.bincount(homes, edges[f"a{axis}"]) / np.bincount(homes) for axis in "xyz"], axis=1)
    cells = np.arange(len(points), dtype=np.int32)
    fit_bodies(subdivision, new_probe(subdivision), cells, points, np.full(len(cells), radius))
    return cells[cells != NONE]


def wall_tables(piece: Piece) -> tuple[np.ndarray, np.ndarray]:
    """What a shader needs to walk to the nearest wall, as rows of four numbers.

    A cell's row has the first and the end of the edges of its plain cell. A plain edge has two rows: its ends in
    plan, and then the row of the cell beyond it, which is zeros for a wall.
    """
    cells, edges = piece.plain
    spans = np.zeros((len(cells) + 1, 4))
    spans[:-1, 0], spans[:-1, 1] = cells["first"], cells["end"]
    rows = np.c_[edges["ax"], edges["ay"], edges["bx"], edges["by"], spans[edges["beyond"]]]
    return spans[piece.subdivision.cells["plain"]], rows.reshape(-1, 4)
