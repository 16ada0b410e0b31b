"""Strips of cheap ground that are too narrow to walk on, such as a gap between a road and a wall."""

import numpy as np

from ..floor.cells import NONE, Subdivision
from ..jit import helper, int64, kernel
from .sight import Spot, exit_edge, share_before


@kernel
def without_strips(subdivision: Subdivision, rates: np.ndarray, width: float, cells: np.ndarray) -> np.ndarray:
    """The rates of some cells, with each such strip as costly as the ground beside it."""
    raised = rates[cells]
    for place, index in enumerate(cells):
        cell = subdivision.cells[index]
        ring, x, y, longest = subdivision.edges[cell.first : cell.end], 0.0, 0.0, cell.first
        for offset, edge in enumerate(ring):
            x, y = x + edge.ax / len(ring), y + edge.ay / len(ring)
            longest = cell.first + offset if edge.width > subdivision.edges[longest].width else longest
        side, middle = subdivision.edges[longest], Spot(int64(index), x, y)
        across_x, across_y = (side.ay - side.by) * width / side.width, (side.bx - side.ax) * width / side.width
        one, one_rate = _room(subdivision, rates, middle, x + across_x, y + across_y)
        other, other_rate = _room(subdivision, rates, middle, x - across_x, y - across_y)
        if one + other < 1 and min(one_rate, other_rate) < np.inf:
            raised[place] = min(one_rate, other_rate)
    return raised


@helper
def _room(subdivision: Subdivision, rates: np.ndarray, start: Spot, x: float, y: float) -> tuple[float, float]:
    """The share of a walk that is done before a wall or costlier ground, and that ground's rate, or infinity."""
    cell = start.cell
    for _ in range(len(rates)):
        index = exit_edge(subdivision, Spot(cell, start.x, start.y), x, y)
        if index == NONE:
            break
        cell = int64(subdivision.edges[index].beyond)
        if cell == NONE or rates[cell] > rates[start.cell]:
            return share_before(subdivision.edges[index], start, x, y), np.inf if cell == NONE else rates[cell]
    return 1.0, np.inf
