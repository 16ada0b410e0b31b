"""Shifts and turns long bodies, and those who touch them, out of what overlap a move or a start has left."""

import math

import numpy as np

from ...jit import Row, Rows, inlined, kernel
from ...paths.sight import norm
from ..grid import Grid, within_gap
from ..state import Ground, People, is_in_the_way
from .limits import LIMIT, MOST_LIMITS, Motion, limit_by_body, limit_by_walls, nearest_within, to_ground
from .spines import pair_of

BRUSH = 0.005  # m of overlap that is left alone


@kernel
def find_partings(
    rows: np.ndarray, ground: Ground, people: People, spines: Rows, grid: Grid, is_fixed: np.ndarray, most: float
) -> np.ndarray:
    """Put a push of `most` metres at most in each one's `next`, and give those who have one."""
    limits, found = np.empty(MOST_LIMITS, LIMIT), np.empty(len(spines) + 1, np.uint32)
    pushed, total = np.empty(len(rows), np.uint32), 0
    for row in rows:
        body, mind, spine, count = people.bodies[row], people.minds[row], spines[row], 0
        for index in found[: within_gap(grid, body, spine.half + most, found)]:
            other, first = people.bodies[index], count
            if index != row and is_in_the_way(other):
                x, y = _apart(other.x - body.x, other.y - body.y, mind)
                pair = pair_of(x, y, spine, spines[index])
                count = limit_by_body(limits, count, spine, pair, body.radius + other.radius, most)
                for limit in limits[first:count]:
                    limit.most = limit.gap if is_fixed[index] else limit.gap / 2
        count, deepest = limit_by_walls(limits, count, ground, body, mind, spine, most), 0.0
        for limit in limits[:count]:
            deepest = max(deepest, -limit.gap)
        if deepest > BRUSH:
            ahead, aside, swing = nearest_within(limits, count, spine, Motion(0.0, 0.0, 0.0))
            scale = min(min(most, 2 * deepest) / (norm(ahead, abs(aside) + abs(swing)) + 1e-12), 1.0)
            mind.next_x, mind.next_y = to_ground(spine, scale * ahead, scale * aside)
            spine.next_turn = scale * swing / spine.half if spine.half else 0.0
            pushed[total], total = row, total + 1
    return pushed[:total]


@inlined
def _apart(x: float, y: float, mind: Row) -> tuple[float, float]:
    """Of two on one spot, each leaves in a direction of its own."""
    if x or y:
        return x, y
    return BRUSH * math.cos(2 * math.pi * mind.rank), BRUSH * math.sin(2 * math.pi * mind.rank)
