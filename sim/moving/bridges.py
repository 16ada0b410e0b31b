"""Bridges: level patches over the gaps that people stride across, between a deck and other floor."""

from typing import NamedTuple

import numpy as np

from ..floor.cells import NONE, Subdivision
from ..floor.gaps import FACING
from ..floor.middles import cut_short
from ..floor.tolerances import FLAT, STRAIGHT
from ..floor.tree import Boxes
from ..jit import Row, Rows, helper, kernel
from .assembly import Assembly, Extents
from .fleet import Placing
from .overlaps import overlaps

STRIDE = 0.3  # m: the widest gap that is walked over
SLIPPING = 1.2  # m/s between two floors over which nobody steps from one to the other
FLARE = 0.4  # m by which a bridge widens for each that it spans, so that those round a bend leave no hole
LONGEST = 0.5  # m of a border that is not level, for one bridge
SHORTEST = 0.002  # m

BORDER = np.dtype(  # a piece of a cell's wall
    [
        ("x", np.float64),  # where it starts
        ("y", np.float64),
        ("dx", np.float64),  # its direction, of unit length
        ("dy", np.float64),
        ("length", np.float64),
        ("cell", np.int64),
    ]
)


class Bridges(NamedTuple):
    quads: np.ndarray  # (B, 4, 2) counter-clockwise
    heights: np.ndarray  # (B,)


NO_BRIDGES = Bridges(np.zeros((0, 4, 2)), np.zeros(0))


def bridges_of(assembly: Assembly, cells: np.ndarray, placing: Placing) -> Bridges:
    """Between those borders of some cells that face each other. Solids have yet to be cut from them."""
    if cells[-1] < assembly.first_deck:
        return NO_BRIDGES
    borders = _borders(assembly.subdivision, cells)
    quads, sides = _spanned(borders, assembly.movers, assembly.extents, assembly.settings.step)
    if not len(quads):
        return NO_BRIDGES
    heights = assembly.ground_of(sides.repeat(2), quads.reshape(-1, 2)).reshape(-1, 4)
    middles, movers = np.column_stack([quads.sum(axis=1), heights.sum(axis=1)]) / 4, assembly.movers[sides]
    slips = placing.velocities(movers[:, 0], middles) - placing.velocities(movers[:, 1], middles)
    is_level = np.abs(heights[:, :2] - heights[:, :1:-1]).max(axis=1) <= assembly.settings.step + FLAT
    is_kept = is_level & ((slips**2).sum(axis=1) < SLIPPING**2)
    return Bridges(quads[is_kept], middles[is_kept, 2])


@kernel
def _borders(subdivision: Subdivision, cells: np.ndarray) -> Rows:
    borders, count = np.empty(0, BORDER), 0
    for is_counted in (False, True):
        borders, count = np.empty(count, BORDER), 0
        for number in cells:
            cell = subdivision.cells[number]
            for edge in subdivision.edges[cell.first : cell.end]:
                pieces = (edge.twin == NONE) * (int(np.ceil(edge.width / LONGEST)) if np.isnan(cell.level) else 1)
                for piece in range(pieces * is_counted):
                    border, dx, dy = borders[count + piece], edge.bx - edge.ax, edge.by - edge.ay
                    border.x, border.y = edge.ax + dx * piece / pieces, edge.ay + dy * piece / pieces
                    border.dx, border.dy = dx / edge.width, dy / edge.width
                    border.length, border.cell = edge.width / pieces, number
                count += pieces
    return borders


@kernel
def _spanned(borders: Rows, movers: np.ndarray, extents: Extents, step: float) -> tuple[np.ndarray, np.ndarray]:
    """(B, 4, 2) quads between borders within a stride; and (B, 2) their cells, the later mover's first."""
    lows, highs = np.empty((len(borders), 3)), np.empty((len(borders), 3))
    for index, border in enumerate(borders):
        for axis, start, run in ((0, border.x, border.dx * border.length), (1, border.y, border.dy * border.length)):
            lows[index, axis], highs[index, axis] = start + min(run, 0), start + max(run, 0) + STRIDE + FLAT
        lows[index, 2], highs[index, 2] = extents.lows[border.cell], extents.highs[border.cell] + step + FLAT
    ones, others = overlaps(Boxes(lows, highs), Boxes(lows, highs))
    quads, sides, count = np.empty((len(ones), 4, 2)), np.empty((len(ones), 2), np.int64), 0
    for pair in range(len(ones)):
        one, other = borders[ones[pair]], borders[others[pair]]
        if movers[other.cell] < movers[one.cell] and one.dx * other.dx + one.dy * other.dy < FACING:
            sides[count, 0], sides[count, 1] = one.cell, other.cell
            count += _span(one, other, quads[count])
    return quads[:count], sides[:count]


@helper
def _span(one: Row, other: Row, quad: np.ndarray) -> bool:
    """Fill in the quad from a border to what it faces of another, if anything. `out` is measured away from its cell."""
    x, y, dx, dy = other.x - one.x, other.y - one.y, other.dx * other.length, other.dy * other.length
    along, out = x * one.dx + y * one.dy, x * one.dy - y * one.dx
    run, rise = dx * one.dx + dy * one.dy, dx * one.dy - dy * one.dx
    shares = 0.0, 1.0
    for excess, growth in (
        (-along - FLARE * out, -run - FLARE * rise),
        (along - FLARE * out - one.length, run - FLARE * rise),
        (-out - STRAIGHT, -rise),
        (out - STRIDE - FLAT, rise),
    ):
        shares = cut_short(shares, excess, excess + growth)
    for end in range(2):
        far, wider = along + shares[end] * run, SHORTEST * (1 - 2 * end)
        near = min(max(far, 0.0), one.length)
        for corner, ahead, aside in ((end, near, -STRAIGHT), (3 - end, far, out + shares[end] * rise + STRAIGHT)):
            quad[corner, 0] = one.x + (ahead + wider) * one.dx + aside * one.dy
            quad[corner, 1] = one.y + (ahead + wider) * one.dy - aside * one.dx
    return (shares[0] - shares[1]) * run > SHORTEST
