"""People see a thing coming that slides, swings or tumbles along the floor, and make way as they do for a hero."""

import numpy as np

from ...floor.cells import NONE
from ...jit import Rows
from ...moving.bridges import SLIPPING
from ...moving.fleet import inverted, moved
from ...moving.live import LiveFloor
from ..driver import NO_ROWS, World
from ..heroes.clearing import MOVER, UNDERFOOT, are_clear, clear_ways
from ..heroes.heroes import MakingWay

SWEEPING = 0.4  # m/s in plan from which a solid is made way for
ROUND = 0.9  # its width over its length, from which one that only spins, such as a turntable, sweeps nothing
BERTH = 0.15  # m


class Sweeping(MakingWay):
    rank = 24  # it bends wishes after the heroes do, and so gives them back first

    def __init__(self, world: World) -> None:
        super().__init__(world)
        floor = world.steering.routing.floors[0]
        assert isinstance(floor, LiveFloor)
        self._floor, self._boxes = floor, np.zeros(0, MOVER)

    def _find(self) -> np.ndarray:
        self._boxes = boxes = (
            _sweeping_boxes(self._floor) if self._floor.placing.rates[:, :2].any() else self._boxes[:0]
        )
        return (
            self._call(clear_ways, self._scene(), boxes, self.world.steering.grid, self._found)
            if len(boxes)
            else NO_ROWS
        )

    def _are_clear(self, rows: np.ndarray, points: np.ndarray) -> np.ndarray:
        radii = self.world.people.bodies["radius"][rows]
        is_free = self._floor.standing_at(points, self._floor.planner.radius / 2).cells != NONE
        return is_free & are_clear(self._boxes, points, radii, self.dodges["height"][rows])


def _sweeping_boxes(floor: LiveFloor) -> Rows:
    """A MOVER round each solid that moves in plan. One that is slow enough to step onto counts as a step lower."""
    topology, placing = floor.topology, floor.placing
    movers, own = topology.owners[topology.first_solid : -1], topology.corners
    velocities = moved(placing.rates[movers, None], own)[..., :2]
    speeds = np.linalg.norm(velocities, axis=2).max(axis=1)
    at = np.flatnonzero((speeds > SWEEPING) & ~placing.is_loose[movers])
    boxes: Rows = np.zeros(len(at), MOVER)
    matrices = placing.matrices[movers[at]]
    corners = moved(matrices[:, None], own[at])
    plan = corners[..., 0] + 1j * corners[..., 1]
    sides, middles = plan[:, (1, 2, 4)] - plan[:, :1], plan.mean(axis=1)
    boxes["yaw"] = np.angle(sides[np.arange(len(at)), np.abs(sides).argmax(axis=1)])
    turned = (plan - middles[:, None]) * np.exp(-1j * boxes["yaw"])[:, None]
    boxes["x"], boxes["y"], boxes["along"], boxes["across"] = (
        middles.real,
        middles.imag,
        turned.real.max(axis=1),
        turned.imag.max(axis=1),
    )
    boxes["low"], boxes["high"] = corners[..., 2].min(axis=1), corners[..., 2].max(axis=1)
    boxes["high"] -= (speeds[at] < SLIPPING) * (floor.world.settings.step - UNDERFOOT / 2)
    boxes["vx"], boxes["vy"] = velocities[at].mean(axis=1).T
    boxes["spin"] = (placing.rates[movers[at]] @ inverted(matrices))[:, 1, 0]
    boxes["berth"], boxes["own"], boxes["is_cut"] = BERTH, NONE, True
    is_round = np.minimum(boxes["along"], boxes["across"]) > ROUND * np.maximum(boxes["along"], boxes["across"])
    return boxes[~is_round | (np.hypot(boxes["vx"], boxes["vy"]) > SWEEPING / 2)]
