"""Has those plan again for whom a change of the floor may have opened a shorter way."""

import numpy as np

from ...jit import kernel
from ...paths.search import TICKS
from ...points import points_of
from ...steering.state import WALKING
from .footholds import Footholds

BEAT = 1.0  # s between two looks
GAIN = (1.15, 2.0)  # a way must be shorter by this factor, and by so many m more


class Shortcuts:
    def __init__(self, footholds: Footholds) -> None:
        self.footholds = footholds
        self._is_changed = np.zeros(footholds.floor.zoned.first_cell, bool)  # of the assembly's cells

    def look(self, is_touched: np.ndarray) -> None:
        own, world = self.footholds, self.footholds.world
        self._is_changed |= is_touched[: len(self._is_changed)]
        if world.clock.is_on_beat(BEAT) and len(cells := np.flatnonzero(self._is_changed)):
            (bodies, _, minds, intents), rows, self._is_changed[:] = world.people, own.present, False
            rows = rows[(bodies["status"][rows] == WALKING) & ~minds["is_short"][rows] & ~minds["is_led"][rows]]
            prisms, costs = own.floor.topology.prisms.rows[cells], world.steering.routing.costs[rows] / TICKS
            starts, goals, most = points_of(bodies, rows), points_of(intents, rows), (costs - GAIN[1]) / GAIN[0]
            minds["lost"][rows[_might_gain(starts, goals, most, prisms["low"].copy(), prisms["high"].copy())]] = True


@kernel
def _might_gain(
    starts: np.ndarray, goals: np.ndarray, costs: np.ndarray, lows: np.ndarray, highs: np.ndarray
) -> np.ndarray:
    """Whether the least that a way through any of some boxes could be is under each cost."""
    might = np.zeros(len(costs), np.bool_)
    for row, cost in enumerate(costs):
        straight = np.hypot(goals[row, 0] - starts[row, 0], goals[row, 1] - starts[row, 1])
        for box in range(len(lows) * (straight < cost)):
            least = 0.0
            for end in (starts[row], goals[row]):
                x, y = (
                    max(lows[box, 0] - end[0], end[0] - highs[box, 0], 0.0),
                    max(lows[box, 1] - end[1], end[1] - highs[box, 1], 0.0),
                )
                least += np.hypot(x, y)
            might[row] |= least < cost
    return might
