"""Wandering: strolls from spot to spot, with pauses."""

from typing import Any

import numpy as np

from ...behavior.runs import Call
from ...behavior.vocabulary import Number, Target, action
from ...floor.cells import NONE
from ...paths import Ends, select
from ...steering.state import WALKING
from ..footing import along, heading
from ..legs import Legs
from ..outcomes import FAILED
from ..room import is_in_doorway
from ..targets import each_value
from .move import Move
from .spots import Spots

BEAT = 0.5  # seconds
STROLL = 0.75  # of one's walking speed
TRIES, LEAST_WAY = 3, 2.0  # spots among which the first is taken that is so many metres off
OFF_WALLS = 0.6  # m
HELD_UP = 4.0  # seconds of being stuck after which one goes elsewhere
PAUSE, TURN, DISTANCE = range(10, 40, 10)  # what a draw is for
NO_WAY = "they have no way to its area: join that to their floor, or move it nearer"


class Wander(Move):
    def __init__(self, legs: Any) -> None:
        super().__init__(legs)
        count = len(self.bodies)
        self.middles = Ends(np.full(count, NONE, np.int32), np.zeros((count, 3)))
        self.areas, self.leaves_at = np.zeros((2, count))  # single targets; and s, or NaN for one who is under way

    def prepare(self, crowd: int, rows: np.ndarray) -> None:
        """With no area, one who is interrupted keeps the middle that one had."""
        targets = self.legs.current["target"][rows]
        new = rows[(self.middles.cells[rows] == NONE) | (self.areas[rows] != 0) | self._has_strayed(rows)]
        self.middles.cells[new], self.middles.points[new] = self.orders.places(new)
        self.areas[rows] = self.world.targets.single(targets, rows)

    def begin(self, crowd: int, rows: np.ndarray) -> None:
        self._set_off(crowd, rows)

    def steer(self, crowd: int, rows: np.ndarray) -> None:
        self.later(rows, BEAT)
        is_walking = self.bodies["status"][rows] == WALKING
        arrived = rows[~is_walking & np.isnan(self.leaves_at[rows])]
        self.leaves_at[arrived] = self.world.time + 2 * self.legs.current["pause"][arrived] * self.draws(arrived, PAUSE)
        is_due = (self.leaves_at[rows] <= self.world.time) | (is_walking & (self.minds["stuck"][rows] > HELD_UP))
        if is_due.any():
            self._set_off(crowd, rows[is_due])

    def retune(self, rows: np.ndarray) -> None:
        self.intents["speed"][rows] = self.speeds(rows, STROLL)

    def _has_strayed(self, rows: np.ndarray) -> np.ndarray:
        ways = np.linalg.norm(self.orders.places(rows).points - self.middles.points[rows], axis=1)
        return ways > 2 * self.legs.current["reach"][rows]

    def _set_off(self, crowd: int, rows: np.ndarray) -> None:
        rows = rows[self.legs.outcomes[rows] != FAILED]
        footing, here = self.world.footing_of(crowd), self.orders.places(rows)
        spots = self._choices(crowd, rows, here)
        ways = spots.points - np.repeat(here.points, TRIES, axis=0)
        scores = np.minimum(np.linalg.norm(ways, axis=1), LEAST_WAY)
        scores[~footing.leads(np.repeat(here.cells, TRIES), spots.cells)] = -np.inf
        best = scores.reshape(-1, TRIES).argmax(axis=1) + TRIES * np.arange(len(rows))
        if (is_lost := np.isinf(scores[best])).any():
            self.legs.end(rows[is_lost], True, NO_WAY)
            self.halt(crowd, rows[is_lost])
            rows, best = rows[~is_lost], best[~is_lost]
        spots, ways = select(spots, best), along(heading(ways[best]))
        if len(at := np.flatnonzero(is_in_doorway(footing, spots, ways))):
            spots.cells[at], spots.points[at] = footing.toward(select(spots, at), LEAST_WAY * ways[at])
        self.orders.send(rows, spots, self.speeds(rows, STROLL), True)
        self.leaves_at[rows] = np.nan
        self.later(rows, BEAT)

    def _choices(self, crowd: int, rows: np.ndarray, here: Ends) -> Ends:
        """TRIES for each agent: in its area, or else in sight of its middle."""
        finder, footing, each = self.world.part(Spots), self.world.footing_of(crowd), np.repeat(rows, TRIES)
        tries = np.tile(np.arange(TRIES), len(rows))
        turns, shares = self.draws(each, TURN + tries), self.draws(each, DISTANCE + tries)
        dealt = []
        for area, _ in each_value(self.areas[rows]):
            if (venue := finder.venue(crowd, area)) and venue.is_area:
                dealt.append((self.areas[each] == area, venue.spots))
        is_round = self.areas[rows] != 0
        for at, _ in dealt:
            is_round &= ~at[::TRIES]
        if len(some := rows[is_round]):
            found = finder.find(crowd, some, self.areas[some], select(here, is_round))
            self.middles.cells[some], self.middles.points[some] = found
        middles, ways = select(self.middles, each), along(2 * np.pi * turns)
        radii = np.maximum(self.legs.current["reach"][each], 0) + OFF_WALLS
        free = radii * np.nan_to_num(footing.free_share(middles, middles.points + radii[:, None] * ways))
        spots = footing.toward(middles, (np.maximum(free - OFF_WALLS, 0) * np.sqrt(shares))[:, None] * ways)
        for at, own in dealt:
            spots.cells[at], spots.points[at] = select(own, (shares[at] * len(own.cells)).astype(np.int64))
        return spots


@action(needs=("legs",))
def wander(call: Call, area: Target = None, radius: Number = 6, pause: Number = 3, speed: Number = 0) -> None:
    """Stroll about a mesh's area, or within so many metres of any other target, or of where one began.

    Pauses last so many seconds on average. It fails, and is reported, if there is no way to the area.
    """
    call.world.part(Legs).ask(call, Wander, True, target=area, reach=radius, pause=pause, speed=speed)
