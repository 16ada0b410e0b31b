"""Walking to a place."""

from typing import Any

import numpy as np

from ...behavior.runs import Call
from ...behavior.vocabulary import Number, Target, Truth, action
from ...floor.cells import NONE
from ...paths import Ends, select
from ...steering.state import WALKING
from ...steering.stopping import ON_THE_SPOT
from ..footing import lengths_of
from ..legs import Legs
from ..outcomes import FAILED, OUTRUN, UNDER_WAY
from ..slots import Slots
from ..targets import Sort, each_value, handles, parts_of
from .move import GLANCE, Move, coasted
from .spots import Spots

NEAR, CHECK = 4.0, 1.0  # m from its end at which a walk is watched closely; and seconds between checks before that
HELD_UP = 30.0  # seconds of being stuck, or of being near and not getting there, after which one gives up
ARMS_LENGTH = 0.9  # m, and a body's radius, from something that moves at which one is there
SHIFT, SHIFT_SHARE = 0.5, 0.2  # m, and a share of the way left, that a target moves before a new route is planned
RUNNING_ON = 1.2  # seconds
PACKED = 0.6  # m: the radius of a throng is under this, times the root of its number
SPAN = 0.8  # m: a long body of this length takes the room of a person
STOREY = 1.0  # m of height
NO_WAY = "they have no way there: join the place to their floor, or move it nearer to it"
JAMMED = "they were held up on the way: widen it, or send fewer people"


class Go(Move):
    """The walk to one's own goal, for which the spot was dealt, is only watched by the steering, and never gives up."""

    ends = True

    def __init__(self, legs: Any) -> None:
        super().__init__(legs)
        count = len(self.bodies)
        self.spots = Ends(np.full(count, NONE, np.int32), np.zeros((count, 3)))
        self.aims = np.zeros(count)  # the target, or the member of it that was chosen
        self.facings = np.full(count, np.nan)  # of those who dock
        self.seen = np.full((count, 3), np.nan)  # where a target that moves was when the route was planned
        self.far_at = np.zeros(count)  # s: when it was last not near

    def prepare(self, crowd: int, rows: np.ndarray) -> None:
        members, targets = self.world.members, self.legs.current["target"][rows]
        self.spots.cells[rows], self.spots.points[rows] = members["goal_cell"][rows], members["goal"][rows]
        self.aims[rows], self.facings[rows], self.seen[rows] = targets, np.nan, np.nan
        is_own = targets == handles(Sort.GOAL, rows)
        if len(others := rows[~is_own]):
            here = self.orders.places(others)
            self.aims[others] = self.world.part(Spots).choose(crowd, others, targets[~is_own], here)
            self._find(crowd, others)
            self.legs.end(others[(self.spots.cells[others] == NONE) & (self.aims[others] != 0)], True, NO_WAY)
        if len(strays := rows[is_own & (self.world.entries[rows] < self.world.clock.step)]):
            self._bar(crowd, strays[self.spots.cells[strays] != NONE])

    def begin(self, crowd: int, rows: np.ndarray) -> None:
        if (is_lost := (self.spots.cells[rows] == NONE) | (self.legs.outcomes[rows] == FAILED)).any():
            self._give_up(crowd, rows[is_lost])
            rows = rows[~is_lost]
        self.far_at[rows], self.legs.outcomes[rows] = self.world.time, UNDER_WAY
        is_docking = np.isfinite(self.facings[rows])
        if len(docking := rows[is_docking]):
            self.orders.dock(docking, select(self.spots, docking), self.facings[docking], self.speeds(docking))
        walking = rows[~is_docking]
        spots, here, stops = (
            select(self.spots, walking),
            self.orders.places(walking),
            self.legs.current["stops"][walking],
        )
        self.orders.send(walking, spots, self.speeds(walking), stops)
        if len(there := walking[stops & (spots.points == here.points).all(axis=1)]):
            self.orders.settle(there, select(self.spots, there))
            self.legs.end(there)
        is_plain = (self.aims[rows] == handles(Sort.GOAL, rows)) & (self.legs.current["reach"][rows] <= 0)
        self.legs.is_plain[rows] = is_plain
        if len(rows := rows[~is_plain]):
            self.steer(crowd, rows)

    def steer(self, crowd: int, rows: np.ndarray) -> None:
        rows = rows[self.legs.outcomes[rows] == UNDER_WAY]
        if len(chasing := rows[np.isfinite(self.seen[rows, 0])]):
            self._chase(crowd, chasing)
            rows = rows[self.legs.outcomes[rows] != FAILED]
        here, reaches = self.orders.places(rows), self._reaches(rows)
        ways = self.spots.points[rows] - here.points
        left = lengths_of(ways)
        is_there = (left < reaches) & (np.abs(ways[:, 2]) < STOREY)
        if len(at := np.flatnonzero(is_there)):
            is_there[at] = self.world.footing_of(crowd).free_share(select(here, at), self.spots.points[rows[at]]) == 1
            self.halt(crowd, rows[is_there & self.legs.current["stops"][rows]])
        is_there |= self.orders.is_still(rows)
        if is_there.any():
            self._succeed(rows[is_there])
        self._watch(crowd, rows[~is_there], (left - reaches)[~is_there])

    def arrive(self, rows: np.ndarray) -> None:
        rows = rows[
            (self.legs.outcomes[rows] == UNDER_WAY) & np.isnan(self.facings[rows]) & np.isnan(self.seen[rows, 0])
        ]
        self._run_on(rows[self.bodies["status"][rows] == WALKING])
        self._succeed(rows)

    def retune(self, rows: np.ndarray) -> None:
        self.intents["speed"][rows] = self.speeds(rows)
        self.later(rows[~(self.legs.is_fresh[rows] | self.legs.is_plain[rows])], GLANCE)

    def stay(self, rows: np.ndarray) -> None:
        """One who is pinned at a slot is there."""
        rows = rows[parts_of(self.legs.current["target"][rows])[0] == Sort.SLOT]
        spots = self.world.targets.places(self.legs.current["target"][rows], rows)
        self.legs.end(rows[lengths_of(spots - self.orders.places(rows).points) < 4 * ON_THE_SPOT])

    def _find(self, crowd: int, rows: np.ndarray) -> None:
        finder, aims, here = self.world.part(Spots), self.aims[rows], self.orders.places(rows)
        sorts, indices = parts_of(aims)
        if len(at := np.flatnonzero(sorts != Sort.SLOT)):
            self.spots.cells[rows[at]], self.spots.points[rows[at]] = finder.find(
                crowd, rows[at], aims[at], select(here, at)
            )
        if len(at := np.flatnonzero(sorts == Sort.SLOT)):
            footing, slots = self.world.footing_of(crowd), self.world.part(Slots).rows.take(indices[at])
            cells, self.spots.points[rows[at]] = footing.standing(slots["spot"])
            self.spots.cells[rows[at]] = np.where(footing.leads(here.cells[at], cells), cells, NONE)
            self.facings[rows[at]] = np.where(self.legs.current["stops"][rows[at]], slots["facing"], np.nan)
        if len(moving := rows[finder.moves(aims)]):
            self.seen[moving] = self.world.targets.places(self.aims[moving], moving)

    def _bar(self, crowd: int, rows: np.ndarray) -> None:
        """Take their goals from those whom another behavior has led past a one-way link."""
        footing, cells = self.world.footing_of(crowd), self.orders.places(rows).cells
        is_barred, radii = ~footing.leads(cells, self.spots.cells[rows]), self.world.members["radius"][rows]
        if is_barred.any():
            reach = footing.floor.planner.reach(float(radii[is_barred].min()))
            barred = rows[is_barred & ~reach.leads(cells, self.spots.cells[rows])]
            self.legs.end(barred, True, NO_WAY)

    def _chase(self, crowd: int, rows: np.ndarray) -> None:
        now = self.world.targets.places(self.aims[rows], rows)
        left = lengths_of(now - self.orders.places(rows).points)
        has_moved = lengths_of(now - self.seen[rows]) > np.maximum(SHIFT, SHIFT_SHARE * left)
        if len(moved := rows[has_moved]):
            spots = self.world.part(Spots).find(crowd, moved, self.aims[moved], self.orders.places(moved))
            moved, spots = moved[spots.cells != NONE], select(spots, spots.cells != NONE)
            self.seen[rows[has_moved]], (self.spots.cells[moved], self.spots.points[moved]) = now[has_moved], spots
            self.orders.steer(moved, spots, self.speeds(moved))
        self._give_up(crowd, rows[np.isnan(left)])

    def _reaches(self, rows: np.ndarray) -> np.ndarray:
        least = np.where(np.isnan(self.seen[rows, 0]), 0, ARMS_LENGTH + self.bodies["radius"][rows])
        return np.maximum(self.legs.current["reach"][rows], least)

    def _run_on(self, rows: np.ndarray) -> None:
        """Those who come at full speed keep their course until they have their next order, and stop if none comes."""
        for crowd, at in each_value(self.world.crowds[rows]):
            spots = coasted(self.orders, self.world.footing_of(crowd), rows[at], RUNNING_ON)
            self.orders.steer(rows[at], spots, self.speeds(rows[at]))

    def _succeed(self, rows: np.ndarray) -> None:
        """The steering settles those who are stuck ever further out. That is there only if others fill the place."""
        left = lengths_of(self.spots.points[rows] - self.orders.places(rows).points) - self._reaches(rows)
        is_short = left > NEAR
        for aim, at in each_value(self.aims[rows[short := np.flatnonzero(is_short)]]):
            is_short[short[at]] = left[short[at]] > PACKED * np.sqrt(self._throng(aim))
        if is_short.any():
            self.legs.end(rows[is_short], True, JAMMED, "STUCK")
        self.legs.end(rows := rows[~is_short])
        self.legs.outcomes[rows[np.isfinite(self.seen[rows, 0])]] = OUTRUN

    def _throng(self, aim: float) -> float:
        """How many make for a target. A long body counts as the people whose room it takes."""
        return float(np.sum(np.maximum(self.world.members["length"][self.aims == aim] / SPAN, 1) ** 2))

    def _watch(self, crowd: int, rows: np.ndarray, left: np.ndarray) -> None:
        self.far_at[rows[(left > NEAR) | np.isfinite(self.seen[rows, 0])]] = self.world.time
        is_held_up = np.maximum(self.minds["stuck"][rows], self.world.time - self.far_at[rows]) > HELD_UP
        is_close = (left < NEAR) & ((self._reaches(rows) > 0) | np.isfinite(self.facings[rows]))
        self.later(rows[~is_close], CHECK)
        self.later(rows[is_close], GLANCE)
        self._give_up(crowd, rows[is_held_up], JAMMED)

    def _give_up(self, crowd: int, rows: np.ndarray, cause: str = "") -> None:
        if len(rows):
            self.legs.end(rows, True, cause, "STUCK")
            self.halt(crowd, rows)


@action(needs=("legs",))
def go(call: Call, place: Target, speed: Number = 0, stop: Truth = True, within: Number = 0) -> None:
    """Walk to a spot in an area, to the floor nearest anything else, or onto a slot; at a speed of 0, at one's own.

    It is done there, or within so many metres and in sight of it, and without `stop` one comes at full speed.
    It fails, and is reported, if there is no way or one is held up for 30 s; and fails if the target is None or leaves.
    """
    is_idle = place == handles(Sort.GOAL, call.rows)
    call.world.part(Legs).ask(call, Go, is_idle, target=place, speed=speed, stops=stop, reach=within)
