"""Bridges: level patches over the gaps that people stride across, between a deck and other floor."""

from typing import NamedTuple

import numpy as np

from ..areas import cross
from ..floor.arrays import dot, owners_of, spans
from ..floor.cells import NONE
from ..floor.gaps import FACING, where_positive
from ..floor.tolerances import FLAT, STRAIGHT
from ..jit import kernel
from .assembly import Assembly, edges_of
from .fleet import Placing

STRIDE = 0.3  # m: the widest gap that is walked over
SLIPPING = 1.2  # m/s between two floors over which nobody steps from one to the other
FLARE = 0.4  # m by which a bridge widens for each that it spans, so that those round a bend leave no hole
LONGEST = 0.5  # m of a border that is not level, for one bridge
SHORTEST = 0.002  # m


class Bridges(NamedTuple):
    quads: np.ndarray  # (B, 4, 2) counter-clockwise
    heights: np.ndarray  # (B,)


NO_BRIDGES = Bridges(np.zeros((0, 4, 2)), np.zeros(0))


def bridges_of(assembly: Assembly, cells: np.ndarray, placing: Placing) -> Bridges:
    """Between those borders of some cells that face each other. Solids have yet to be cut from them."""
    if cells[-1] < assembly.first_deck:
        return NO_BRIDGES
    homes, lines = _borders(assembly, cells)
    ones, others = _facing(
        lines, assembly.movers[homes], *(side[homes] for side in assembly.extents), assembly.settings.step
    )
    if not len(ones):
        return NO_BRIDGES
    base, run = lines[ones, 0], lines[ones, 1] - lines[ones, 0]
    length = np.hypot(*run.T)
    run, far = run / length[:, None], lines[others].swapaxes(0, 1) - base
    along, across = dot(far, run), cross(far, run)
    spread = FLARE * across
    first, last = where_positive(along + spread, length + spread - along, across + STRAIGHT, STRIDE + FLAT - across)
    kept = np.flatnonzero((last - first) * (along[0] - along[1]) > SHORTEST)
    ones, others, base, run, length = (column[kept] for column in (homes[ones], homes[others], base, run, length))
    opposite = far[0, kept, None] + np.c_[first[kept], last[kept]][..., None] * (far[1] - far[0])[kept, None]
    near = dot(opposite, run[:, None]).clip(0, length[:, None])[..., None] * run[:, None]
    out = STRAIGHT * np.c_[run[:, 1], -run[:, 0]][:, None]
    quads = np.concatenate([near - out, opposite[:, ::-1] + out], axis=1) + base[:, None]
    quads += SHORTEST * np.array([1, -1, -1, 1])[:, None] * run[:, None]
    sides = np.c_[ones, ones, others, others]
    heights = assembly.ground_of(sides.ravel(), quads.reshape(-1, 2)).reshape(-1, 4)
    middles = np.c_[quads.mean(axis=1), heights.mean(axis=1)]
    slips = placing.velocities(assembly.movers[ones], middles) - placing.velocities(assembly.movers[others], middles)
    is_level = np.abs(heights[:, :2] - heights[:, :1:-1]).max(axis=1) <= assembly.settings.step + FLAT
    kept = np.flatnonzero(is_level & (np.linalg.norm(slips, axis=1) < SLIPPING))
    return Bridges(quads[kept], middles[kept, 2])


def _borders(assembly: Assembly, cells: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The cell and the (2, 2) ends of each piece of wall."""
    numbers, counts = edges_of(assembly.subdivision, cells)
    is_wall = assembly.subdivision.edges["twin"][numbers] == NONE
    walls, homes = assembly.subdivision.edges[numbers[is_wall]], cells.repeat(counts)[is_wall]
    is_level = np.isfinite(assembly.subdivision.cells["level"][homes])
    counts = np.where(is_level, 1, np.ceil(walls["width"] / LONGEST)).astype(np.int64)
    whole, starts = owners_of(counts), np.c_[walls["ax"], walls["ay"]]
    shares = (spans(0 * counts, counts)[:, None] + (0, 1)) / counts[whole, None]
    return homes[whole], starts[whole, None] + shares[..., None] * (np.c_[walls["bx"], walls["by"]] - starts)[
        whole, None
    ]


@kernel
def _facing(
    lines: np.ndarray, movers: np.ndarray, lows: np.ndarray, highs: np.ndarray, step: float
) -> tuple[np.ndarray, np.ndarray]:
    """Pairs of borders that may be within a stride. The first of each is of the later mover."""
    ones, others = [np.int64(0)][:0], [np.int64(0)][:0]
    wests, easts = np.minimum(lines[:, 0, 0], lines[:, 1, 0]), np.maximum(lines[:, 0, 0], lines[:, 1, 0])
    souths, norths = np.minimum(lines[:, 0, 1], lines[:, 1, 1]), np.maximum(lines[:, 0, 1], lines[:, 1, 1])
    xs, ys = lines[:, 1, 0] - lines[:, 0, 0], lines[:, 1, 1] - lines[:, 0, 1]
    for one in np.flatnonzero(movers != NONE):
        for other in range(len(lines)):
            apart = max(wests[one] - easts[other], wests[other] - easts[one])
            apart = max(apart, souths[one] - norths[other], souths[other] - norths[one])
            rise = max(lows[one] - highs[other], lows[other] - highs[one])
            if movers[other] < movers[one] and apart <= STRIDE + FLAT and rise <= step + FLAT:
                lengths = np.hypot(xs[one], ys[one]) * np.hypot(xs[other], ys[other])
                if xs[one] * xs[other] + ys[one] * ys[other] < FACING * lengths:
                    ones.append(one)
                    others.append(other)
    return np.array(ones), np.array(others)
