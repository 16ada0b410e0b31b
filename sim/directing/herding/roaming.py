"""The legs of an animal: they make the moves that its rules decide on, and tell those when each is over."""

from typing import Any

import numpy as np

from ...floor.cells import NONE
from ...herd.state import DRINK, GRAZE, JOIN, LEAD
from ...paths import Ends, select
from ...rigs.angles import shortest
from ...steering.state import WALKING
from ...steering.stopping import FREE
from ..footing import along, heading
from ..moves.move import Move
from .herding import Herding

CHECK = 0.5  # s between two looks at one who is on its way
HELD_UP, LEADER_HELD_UP = 3.0, 30.0  # s of being stuck after which one stops where it is
RUN_IN, IN_LINE = 2.0, 0.45  # lengths of its body behind a spot at the water, and radians, from which one walks in
EASING_IN = 0.7  # share of its speed at which it does
DAWDLING = 3.0  # times as long as its way would take, after which a short move is over too


class Roam(Move):
    def __init__(self, legs: Any) -> None:
        super().__init__(legs)
        self.herding: Herding = self.world.part(Herding)
        self._given = np.full(len(self.bodies), NONE)  # the animal's `orders` that are being carried out
        self._latest = np.zeros(len(self.bodies))  # s: when its move is over, wherever it is
        self._is_lining_up = np.zeros(len(self.bodies), bool)  # behind its spot at the water
        self._docks = Ends(np.zeros(len(self.bodies), np.int32), np.zeros((len(self.bodies), 3)))  # those spots

    def begin(self, crowd: int, rows: np.ndarray) -> None:
        self._given[rows] = NONE
        self.steer(crowd, rows)

    def steer(self, crowd: int, rows: np.ndarray) -> None:
        animals = self.herding.animals[["orders", "is_moving", "activity"]][self.herding.numbers[rows]]
        is_new, self._given[rows] = animals["orders"] != self._given[rows], animals["orders"]
        self.halt(crowd, rows[is_new & ~animals["is_moving"]])
        if len(going := rows[is_new & animals["is_moving"]]):
            self._set_off(crowd, going)
        self._is_lining_up[rows[~animals["is_moving"]]] = False
        if len(coming := rows[self._is_lining_up[rows]]):
            self._turn_in(coming)
        self.later(rows[animals["is_moving"]], CHECK)
        if len(at := np.flatnonzero(~is_new & animals["is_moving"])):
            rows, is_long = rows[at], animals["activity"][at] == LEAD
            is_late = (self.minds["stuck"][rows] > np.where(is_long, LEADER_HELD_UP, HELD_UP)) | (
                self.world.time > self._latest[rows]
            )
            self.halt(crowd, rows[is_late])
            self._end(rows[is_late | self.orders.is_still(rows)])

    def arrive(self, rows: np.ndarray) -> None:
        """One who eases onto a spot has yet to turn."""
        rows = rows[~self._is_lining_up[rows]]
        self._end(rows[(self.orders.phases[rows] == FREE) & (self.bodies["status"][rows] != WALKING)])

    def _set_off(self, crowd: int, rows: np.ndarray) -> None:
        life, footing, here = self.herding.life, self.world.footing_of(crowd), self.orders.places(rows)
        animals = self.herding.animals[self.herding.numbers[rows]]
        points = life.land.grounded(footing.floor, np.c_[animals["to_x"], animals["to_y"]]).points
        ends, speeds = footing.standing(np.where(np.isnan(points), here.points, points)), animals["speed"]
        is_led, is_short = footing.leads(here.cells, ends.cells), np.isin(animals["activity"], (GRAZE, JOIN))
        seconds = np.linalg.norm(ends.points - here.points, axis=1) / speeds
        self._latest[rows] = np.where(is_short, self.world.time + HELD_UP + DAWDLING * seconds, np.inf)
        self.legs.is_milling[rows] = animals["activity"] != LEAD
        self._is_lining_up[rows] = is_led & (animals["activity"] == DRINK)
        if len(at := np.flatnonzero(self._is_lining_up[rows])):
            self._docks.cells[rows[at]], self._docks.points[rows[at]] = select(ends, at)
            backs = -RUN_IN * animals["length"][at, None] * along(self._facings(rows[at]))
            ends.cells[at], ends.points[at] = footing.toward(select(ends, at), backs)
        self.orders.steer(rows[is_led], select(ends, is_led), speeds[is_led])
        self.halt(crowd, rows[~is_led])

    def _turn_in(self, rows: np.ndarray) -> None:
        """A long body has no room to turn at the water. So it goes there once it is behind its spot, or has stopped."""
        facings, docks = self._facings(rows), select(self._docks, rows)
        ways = docks.points - self.orders.places(rows).points
        is_in_line = np.abs(shortest(heading(ways) - facings)) < IN_LINE
        if len(at := np.flatnonzero(is_in_line | (self.bodies["status"][rows] != WALKING))):
            speeds, self._is_lining_up[rows[at]] = self.herding.animals["speed"][self.herding.numbers[rows[at]]], False
            self.orders.dock(rows[at], select(docks, at), facings[at], EASING_IN * speeds)
            self.orders.lean(rows[at])

    def _facings(self, rows: np.ndarray) -> np.ndarray:
        return self.herding.life.world.spots["facing"][self.herding.animals["spot"][self.herding.numbers[rows]]]

    def _end(self, rows: np.ndarray) -> None:
        animals, numbers = self.herding.animals, self.herding.numbers[rows]
        is_own = animals["is_moving"][numbers] & (animals["orders"][numbers] == self._given[rows])
        animals["due"][numbers[is_own]] = self.herding.life.now
