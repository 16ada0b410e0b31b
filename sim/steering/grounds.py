"""The floors of several profiles joined into one ground, so that all their people are steered together."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..floor import Piece
from ..floor.arrays import bounds_of, distinct
from ..floor.cells import CELL, EDGE, NONE, Subdivision
from ..floor.surface import Surface, surface_of
from ..jit import Rows
from ..navigation import Floor
from ..paths import rise_of
from ..paths.links import LINK
from ..paths.sight import new_probe
from .state import Ground

PART = np.dtype(  # where a floor's numbers begin among those of the ground
    [(name, np.int64) for name in ("cell", "edge", "plain_cell", "plain_edge", "link", "piece")]
)


class Grounds(NamedTuple):
    ground: Ground
    parts: Rows  # PART for each floor
    links: Rows  # LINK


def grounds_of(floors: Sequence[Floor]) -> Grounds:
    pieces = list(dict.fromkeys(floor.world for floor in floors))
    parts: Rows = np.zeros(len(floors), PART)
    parts["piece"] = [pieces.index(floor.world) for floor in floors]
    # Nobody stands in a plain cell, but some are given routes through plain portals.
    layers = [piece.subdivision for piece in pieces]
    layers += [piece.plain for piece in pieces if piece.plain is not piece.subdivision]
    plains = [next(index for index, layer in enumerate(layers) if layer is piece.plain) for piece in pieces]
    first_cells, first_edges = (bounds_of(np.array([len(layer[side]) for layer in layers])) for side in range(2))
    parts["cell"], parts["edge"] = first_cells[parts["piece"]], first_edges[parts["piece"]]
    parts["plain_cell"], parts["plain_edge"] = first_cells[plains][parts["piece"]], first_edges[plains][parts["piece"]]
    counts = np.array([len(floor.links.rows) for floor in floors])
    parts["link"] = bounds_of(counts)[:-1]
    links: Rows = np.concatenate([floor.links.rows for floor in floors], dtype=LINK)
    for end in ("start_cell", "end_cell"):
        links[end] += np.repeat(parts["cell"], counts)
    subdivision = _joined(layers)
    for index, plain in enumerate(plains if len(layers) > 1 else ()):
        numbers = subdivision.edges["plain"][first_edges[index] : first_edges[index + 1]]
        numbers[numbers != NONE] += first_edges[plain]
    step, rise = max(piece.settings.step for piece in pieces), max(map(rise_of, pieces))
    ground = Ground(subdivision, _surface(pieces), new_probe(subdivision), float(step), rise)
    return Grounds(ground, parts, links)


def _joined(subdivisions: list[Subdivision]) -> Subdivision:
    whole = subdivisions[0]
    for cells, edges in subdivisions[1:]:
        cells, edges = cells.copy(), edges.copy()
        cells["first"] += len(whole.edges)
        cells["end"] += len(whole.edges)
        edges["beyond"][edges["twin"] != NONE] += len(whole.cells)
        edges["twin"][edges["twin"] != NONE] += len(whole.edges)
        whole = Subdivision(
            np.concatenate([whole.cells, cells], dtype=CELL), np.concatenate([whole.edges, edges], dtype=EDGE)
        )
    return whole


def _surface(pieces: list[Piece]) -> Surface:
    """All the ground that anyone walks on. What is exposed for a tall body is for a short one too."""
    if len(pieces) == 1:
        return pieces[0].surface
    corners = np.concatenate([piece.surface.corners for piece in pieces])
    corners = corners[distinct(*corners.reshape(-1, 9).view(np.int64).T)[1]]
    return surface_of(corners, min(piece.settings.height for piece in pieces))
