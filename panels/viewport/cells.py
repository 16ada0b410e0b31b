"""A pasture's cells: a hexagon for each, in the color of its kind and as large as its grass is grown, and its marks."""

import functools
import math

import numpy as np

from ...sim.grazing import Grazing
from ...sim.survey.swards import KIND_COLORS, MARKS, shares_of
from . import strokes

MOST_DRAWN = 40_000  # of each color; of more, an even share is drawn
_CORNERS = np.exp(1j * math.tau * (np.arange(7) + 0.5) / 6) / math.sqrt(3)  # in cells, as x + y * 1j
_GROWN, _MARKED = 0.8, 0.95  # of a cell's size


def draw_cells(grazing: Grazing) -> None:
    """In metres from the middle of cell 0."""
    grass, marks = _strokes(grazing)
    strokes.draw(grass, 1, 0.7)
    strokes.draw_boldly(marks, 1.5)


def hexagons(grazing: Grazing, sizes: np.ndarray) -> np.ndarray:
    """(L, 2, 3) lines round the cells whose (C,) sizes are not 0."""
    lattice, cells = grazing.lattice, np.flatnonzero((sizes > 0) & np.isfinite(grazing.heights))
    cells = cells[:: len(cells) // MOST_DRAWN + 1]
    plan = lattice.pitch * sizes[cells, None] * _CORNERS
    middles = np.c_[lattice.middles(cells) - (lattice.x, lattice.y), grazing.heights[cells]]
    points = middles[:, None] + np.dstack([plan.real, plan.imag, np.zeros(plan.shape)])
    return np.stack([points[:, :-1], points[:, 1:]], axis=2).reshape(-1, 2, 3)


@functools.lru_cache(maxsize=1)
def _strokes(grazing: Grazing) -> tuple[strokes.Strokes, strokes.Strokes]:
    grown, grass, marks = _GROWN * shares_of(grazing)[0], strokes.Strokes(), strokes.Strokes()
    for kind, own in enumerate(KIND_COLORS[: len(grazing.names)].tolist()):
        grass += strokes.strokes_of(hexagons(grazing, grown * (grazing.kinds == kind)), tuple(own))
    for mark, (color, _) in MARKS.items():
        marks += strokes.strokes_of(hexagons(grazing, _MARKED * (grazing.marks & mark > 0)), color)
    return grass, marks


def release() -> None:
    _strokes.cache_clear()
