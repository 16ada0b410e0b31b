"""Wandering: strolls from spot to spot, with pauses."""

from typing import Any

import numpy as np

from ...behavior.runs import Call
from ...behavior.vocabulary import Number, Target, action
from ...floor.cells import NONE
from ...paths import Ends, select
from ...steering.state import WALKING
from ..footing import along, heading, lengths_of
from ..legs import Legs
from ..outcomes import FAILED
from ..room import is_in_doorway
from .move import Move
from .spots import Spots

BEAT, CHECK = 0.5, 2.0  # seconds between two looks at one who pauses, and at one who strolls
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
        is_walking = self.bodies["status"][rows] == WALKING
        self.later(rows, BEAT)
        self.later(rows[is_walking], CHECK)
        arrived = rows[~is_walking & np.isnan(self.leaves_at[rows])]
        self.leaves_at[arrived] = self.world.time + 2 * self.legs.current["pause"][arrived] * self.draws(arrived, PAUSE)
        is_due = (self.leaves_at[rows] <= self.world.time) | (is_walking & (self.minds["stuck"][rows] > HELD_UP))
        if is_due.any():
            self._set_off(crowd, rows[is_due])

    def arrive(self, rows: np.ndarray) -> None:
        self.later(rows, BEAT)

    def retune(self, rows: np.ndarray) -> None:
        self.intents["speed"][rows] = self.speeds(rows, STROLL)

    def _has_strayed(self, rows: np.ndarray) -> np.ndarray:
        ways = lengths_of(self.orders.places(rows).points - self.middles.points[rows])
        return ways > 2 * self.legs.current["reach"][rows]

    def _set_off(self, crowd: int, rows: np.ndarray) -> None:
        rows = rows[self.legs.outcomes[rows] != FAILED]
        footing, here = self.world.footing_of(crowd), self.orders.places(rows)
        spots = self._choices(crowd, rows)
        ways = spots.points - np.repeat(here.points, TRIES, axis=0)
        scores = np.minimum(lengths_of(ways), LEAST_WAY)
        is_led = footing.leads(np.repeat(here.cells, TRIES), spots.cells)
        scores[~is_led] = -np.inf
        scores[is_led] -= LEAST_WAY * is_in_doorway(footing, select(spots, is_led), along(heading(ways[is_led])))
        best = scores.reshape(-1, TRIES).argmax(axis=1) + TRIES * np.arange(len(rows))
        if (is_lost := np.isinf(scores[best])).any():
            self.legs.end(rows[is_lost], True, NO_WAY)
            self.halt(crowd, rows[is_lost])
            rows, best = rows[~is_lost], best[~is_lost]
        self.orders.send(rows, select(spots, best), self.speeds(rows, STROLL), True)
        self.leaves_at[rows] = np.nan
        self.later(rows, CHECK)

    def _choices(self, crowd: int, rows: np.ndarray) -> Ends:
        """TRIES for each agent: in its area, or else in sight of its middle."""
        finder, each, tries = self.world.part(Spots), np.repeat(rows, TRIES), np.tile(np.arange(TRIES), len(rows))
        turns, shares = self.draws(each, TURN + tries), self.draws(each, DISTANCE + tries)
        spots = Ends(np.full(len(each), NONE, np.int32), np.zeros((len(each), 3)))
        for _, venue, at in finder.venues(crowd, self.areas[each]):
            if venue.is_area:
                drawn = (shares[at] * len(venue.spots.cells)).astype(np.int64)
                spots.cells[at], spots.points[at] = select(venue.spots, drawn)
        if len(at := np.flatnonzero(spots.cells == NONE)):
            self._find_middles(crowd, each[at[::TRIES]])
            spots.cells[at], spots.points[at] = self._round_middles(crowd, each[at], turns[at], shares[at])
        return spots

    def _find_middles(self, crowd: int, rows: np.ndarray) -> None:
        """Of those who keep near a target, which may have moved."""
        if len(rows := rows[self.areas[rows] != 0]):
            middles = self.world.part(Spots).find(crowd, rows, self.areas[rows], self.orders.places(rows))
            self.middles.cells[rows], self.middles.points[rows] = middles

    def _round_middles(self, crowd: int, rows: np.ndarray, turns: np.ndarray, shares: np.ndarray) -> Ends:
        footing, middles, ways = self.world.footing_of(crowd), select(self.middles, rows), along(2 * np.pi * turns)
        radii = np.maximum(self.legs.current["reach"][rows], 0) + OFF_WALLS
        free = radii * np.nan_to_num(footing.free_share(middles, middles.points + radii[:, None] * ways))
        return footing.toward(middles, (np.maximum(free - OFF_WALLS, 0) * np.sqrt(shares))[:, None] * ways)


@action(needs=("legs",))
def wander(call: Call, area: Target = None, radius: Number = 6, pause: Number = 3, speed: Number = 0) -> None:
    """Stroll about a mesh's area, or within so many metres of any other target, or of where one began.

    Pauses last so many seconds on average. It fails, and is reported, if there is no way to the area.
    """
    call.world.part(Legs).ask(call, Wander, True, target=area, reach=radius, pause=pause, speed=speed)
