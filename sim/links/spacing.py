"""Which of the links that a ledge allows are kept."""

import numpy as np

from ..floor.arrays import dot, owners_of, spans
from ..floor.cells import NONE
from ..floor.tree import Boxes, pairs, tree_of
from ..jit import Rows
from ..paths.links import Kind
from .ledges import Sites

TWINS = 0.6  # of the spacing; links whose starts and ends are both nearer than this do the same
ALIKE = np.cos(np.radians(45))  # of their directions in plan


def spaced(sites: Sites, rows: Rows, rooms: np.ndarray, spacing: float) -> Rows:
    """Of links from sites in order, some that are evenly spread over each unbroken stretch, and at least one."""
    breaks = np.diff(sites.numbers, prepend=-2) != 1
    for label in (sites.ledges, rooms[rows["start_cell"]], rooms[rows["end_cell"]], rows["two_way"].astype(int)):
        breaks |= np.diff(label, prepend=NONE) != 0
    lengths = np.bincount(np.cumsum(breaks) - 1, sites.lengths)
    counts = np.maximum(np.round(lengths / spacing), 1).astype(np.int64)
    stretches = owners_of(counts)
    shares = (spans(np.zeros_like(counts), counts) + 0.5) / counts[stretches]
    marks = np.cumsum(lengths)[stretches] - shares * lengths[stretches]
    return rows[np.unique(np.searchsorted(np.cumsum(sites.lengths), marks))]


def without_twins(settled: Rows, rows: Rows, rooms: np.ndarray, spacing: float) -> Rows:
    """The links that do what no settled link does, nor one before them."""
    every, near = np.concatenate([settled, rows], dtype=rows.dtype), TWINS * spacing
    middles = (every["start"] + every["end"]) / 2
    later, earlier = pairs(tree_of(Boxes(middles, middles)), Boxes(middles, middles).grown(near))
    rivals = (earlier < later) & (later >= len(settled))
    later, earlier = later[rivals], earlier[rivals]
    first, second = every[earlier], every[later]
    twins = _is_like(first, second, ("start", "end"), rooms, near) & (first["two_way"] | ~second["two_way"])
    twins |= _is_like(first, second, ("end", "start"), rooms, near) & first["two_way"]
    twins &= (first["kind"] <= Kind.DROP) | (first["kind"] == second["kind"])
    kept = [True] * len(every)
    for link, twin in zip(later[twins].tolist(), earlier[twins].tolist(), strict=True):
        kept[link] &= not kept[twin]
    return rows[np.array(kept[len(settled) :], bool)]


def _is_like(first: Rows, second: Rows, sides: tuple[str, str], rooms: np.ndarray, near: float) -> np.ndarray:
    """Whether each second link leads the same way as the first does between its given sides."""
    run, other = first[sides[1]] - first[sides[0]], second["end"] - second["start"]
    alike = dot(run, other) >= ALIKE * np.sqrt(dot(run, run) * dot(other, other))
    for side, own in zip(sides, ("start", "end"), strict=True):
        alike &= rooms[first[f"{side}_cell"]] == rooms[second[f"{own}_cell"]]
        alike &= np.linalg.norm(first[side] - second[own], axis=1) < near
    return alike
