"""A finished piece less the islands that its layout drops. Nothing is cut again."""

import dataclasses

import numpy as np

from ..errors import FootfallError
from ..layout import Layout
from .arrays import any_of, bounds_of
from .cells import NONE, Subdivision
from .nearby import AROUND, HOVER, SUNK, UPRIGHT
from .outline import island_areas
from .piece import Piece
from .tolerances import ANCHOR_DROP


def pruned(piece: Piece, layout: Layout) -> tuple[Piece, tuple[str, ...]]:
    """The very same piece when nothing is dropped. Also gives a note for each pin that is off the floor."""
    kept, notes = kept_islands(piece, layout)
    if kept.all():
        return piece, notes
    if not kept.any():
        raise FootfallError(f"Every island of floor is dropped: {_remedy(layout)}")
    plain, cell_numbers, edge_numbers = _taken(piece.plain, kept)
    plain.cells["plain"], plain.edges["plain"] = np.arange(len(plain.cells)), np.arange(len(plain.edges))
    subdivision, numbers = plain, cell_numbers
    if piece.subdivision is not piece.plain:
        subdivision, numbers, _ = _taken(piece.subdivision, kept)
        subdivision.cells["plain"] = cell_numbers[subdivision.cells["plain"]]
        subdivision.edges["plain"] = edge_numbers[subdivision.edges["plain"]]
    listed = numbers[piece.atlas.cells]
    atlas = piece.atlas._replace(bounds=bounds_of(listed != NONE)[piece.atlas.bounds], cells=listed[listed != NONE])
    return dataclasses.replace(piece, subdivision=subdivision, plain=plain, atlas=atlas), notes


def kept_islands(piece: Piece, layout: Layout) -> tuple[np.ndarray, tuple[str, ...]]:
    """Whether each of a piece's islands is kept, and a note for each pin that is off the floor."""
    areas, settings = island_areas(piece.plain), layout.settings
    kept = areas >= (np.inf if settings.kept_only else settings.least_island)
    pinned = islands_under(piece, np.array([pin.point for pin in layout.pins]))
    keeps = np.array([pin.keeps for pin in layout.pins], bool)
    if not kept.all():
        spared = np.r_[pinned[keeps], islands_under(piece, layout.scenery.anchors), _linked_islands(piece, layout)]
        kept |= any_of(spared[spared != NONE], len(kept))
    kept[pinned[~keeps & (pinned != NONE)]] = False
    return kept, tuple(
        f'The pin "{pin.name}" is off the floor, so it does nothing: move it onto an island, or delete it'
        for pin, island in zip(layout.pins, pinned, strict=True)
        if island == NONE
    )


def islands_under(piece: Piece, points: np.ndarray) -> np.ndarray:
    cells, _ = piece.drop(points.reshape(-1, 3) - piece.origin, SUNK, ANCHOR_DROP)
    return np.where(cells == NONE, NONE, piece.subdivision.cells["island"][cells])


def _linked_islands(piece: Piece, layout: Layout) -> np.ndarray:
    """The island nearest each end of the user's links, or NONE."""
    ends = np.array([(link.start, link.end) for link in layout.links]).reshape(-1, 1, 3) - piece.origin
    cells, heights = (found.reshape(-1, len(AROUND)) for found in piece.drop(ends + AROUND, SUNK, HOVER))
    misses = np.hypot(np.linalg.norm(AROUND, axis=1), UPRIGHT * (heights - ends[:, :, 2]))
    cells = cells[np.arange(len(cells)), np.where(cells == NONE, np.inf, misses).argmin(axis=1)]
    return np.where(cells == NONE, NONE, piece.subdivision.cells["island"][cells])


def _taken(subdivision: Subdivision, islands: np.ndarray) -> tuple[Subdivision, np.ndarray, np.ndarray]:
    """The cells of the flagged islands, and the new number of each old cell and edge."""
    counts, kept = subdivision.cells["end"] - subdivision.cells["first"], islands[subdivision.cells["island"]]
    cells, edges, bounds = subdivision.cells[kept], subdivision.edges[np.repeat(kept, counts)], bounds_of(counts[kept])
    cell_numbers, edge_numbers = _numbers(kept), _numbers(np.repeat(kept, counts))
    cells["first"], cells["end"], cells["island"] = bounds[:-1], bounds[1:], _numbers(islands)[cells["island"]]
    edges["twin"], edges["beyond"] = edge_numbers[edges["twin"]], cell_numbers[edges["beyond"]]
    return Subdivision(cells, edges), cell_numbers, edge_numbers


def _numbers(kept: np.ndarray) -> np.ndarray:
    """The place of each flagged element among them, else NONE. A last entry keeps NONE as it is."""
    return np.r_[np.where(kept, np.cumsum(kept) - 1, NONE), NONE].astype(np.int64)


def _remedy(layout: Layout) -> str:
    remedies = [f'delete the pin "{pin.name}"' for pin in layout.pins if not pin.keeps][:1]
    if layout.settings.kept_only:
        remedies.append("keep an island with a pin, or turn off Drop the Rest")
    elif layout.settings.least_island:
        remedies.append("lower Smallest Island")
    return ", or ".join(remedies)
