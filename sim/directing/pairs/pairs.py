"""Takes two who were matched to a place with room, and keeps them together until either has something else to do."""

from typing import Any

import numpy as np

from ...acts import Deed
from ...behavior.runs import Call
from ...draws import uniform
from ...floor.cells import NONE
from ...paths import select
from ...points import points_of
from ...steering.state import ABSENT, CARRIED, LEAVING, SETTLED
from ...steering.stopping import FREE, STILL
from ..driver import Driver, World
from ..fallen import Fallen
from ..footing import along, heading, lengths_of
from ..legs import Legs
from ..moves.going import Go
from ..moves.move import Move, coasted
from ..moves.standing import Wait
from ..moves.wandering import Wander
from ..targets import Sort, each_value, parts_of
from .places import Half, close_places, meeting_places

MATCHED, WILLING, COMING, MET = range(4)
BEAT = 0.5  # seconds: pairs greet and pass the word together, so that their machines move in few batches
ANSWER, ANSWER_STEPS = 0.6, 3  # seconds, and steps at the least, in which both must take a match up
GETTING_FREE = 8.0  # seconds that one waits for the other to get up, or off a link
PATIENCE, DETOUR = 15.0, 3.0  # seconds, and times the straight walk, after which they give up
CLOSE_PATIENCE = 2.5  # the same seconds, for those who are close
DRIFT, CLOSE_DRIFT = 1.0, 0.3  # seconds of their velocities by which two who are walking meet further on
REACH = 0.9  # of its height: how far off the partner of one who strikes may stand
CLOSING = 0.15  # m by which the discs of a pair reach toward each other, so that nobody passes between
TURN_SECONDS = 2.5, 6.0  # for which one has the word, at the least and the most
PARTING = 0.5  # seconds that they stand after it, as an act eases out
TURNS = 500  # what a draw is for


class Meet(Move):
    """The legs go on as they were until they are lent."""


class Pairs(Driver):
    """A pair lasts until either's machine lets go, or has the legs do something else.

    A partner with no machine in it was drawn in, and stays only while idle.
    """

    rank, bit = 15, 8

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.legs: Legs = world.part(Legs)
        self.orders, count = self.legs.orders, len(world.members)
        self.partners, self.owners = np.full((2, count), NONE)
        self.phases, self.has_word = np.zeros(count, np.int8), np.zeros(count, bool)
        self.has_met: dict[int, np.ndarray] = {}  # by owner
        self.leads = np.zeros(0, np.int64)  # one of each pair: the one who asked
        self.parted: list[np.ndarray] = []  # those whose pairs have ended, for Duets to read and clear
        self._dues, self._rooms = np.zeros((2, count))  # of leads: s at which the phase or the turn ends; and m
        self._is_waiting, self._has_quit = np.zeros((2, count), bool)  # for `meet` to be done; and to be parted
        self.is_close = np.zeros(count, bool)  # of leads
        self._gazes = np.full(count, NONE)  # the acts of those who were drawn in

    def is_idle(self, rows: Any) -> np.ndarray:
        """Whether each only stands, wanders, marches or walks to the goal."""
        legs, moves, sorts = self.legs, self.legs.wishes["move"][rows], parts_of(self.legs.wishes["target"][rows])[0]
        is_idle = (
            ((moves == legs.number_of(Go)) & (sorts == Sort.GOAL)) | (moves == 0) | (moves == legs.number_of(Wander))
        )
        is_idle |= np.array([move.is_idle for move in legs.moves])[moves]
        return is_idle & (legs.pins[rows] <= self.world.time)

    def join(
        self, rows: np.ndarray, owner: int, others: np.ndarray, hosts: np.ndarray | int, is_close: np.ndarray
    ) -> None:
        """Those that are close meet where they are, with little room."""
        self.is_close[rows] = is_close
        self.partners[rows], self.partners[others], self.owners[rows], self.owners[others] = others, rows, owner, hosts
        self.phases[rows], self.phases[others] = MATCHED, np.where(self.owners[others] == NONE, WILLING, MATCHED)
        self._dues[rows] = self.world.time + max(ANSWER, ANSWER_STEPS / self.world.clock.rate)
        self.leads, self._rooms[rows] = np.concatenate([self.leads, rows]), 0

    def accept(self, call: Call, room: np.ndarray) -> None:
        rows, is_own = call.rows, self.owners[call.rows] == call.owner
        self.legs.ask(call, Meet)
        self.world.failures[call.owner, rows[~is_own]] = True
        self.phases[rows[is_own]], self._rooms[rows] = np.maximum(self.phases[rows[is_own]], WILLING), room
        if waiting := call.where(is_own & (self.phases[rows] < MET)):
            self.begin(waiting)
            self._is_waiting[waiting.rows] = True

    def end_state(self, owner: int, rows: np.ndarray) -> None:
        if len(self.leads):
            self._is_waiting[rows[self.owners[rows] == owner]] = False

    def let_go(self, owner: int, rows: np.ndarray) -> None:
        if len(self.leads):
            self._has_quit[rows[self.owners[rows] == owner]] = True

    def commit(self) -> None:
        if len(leads := self.leads) == 0:
            return
        others = self.partners[leads]
        phases = np.minimum(self.phases[leads], self.phases[others])
        is_late = self._dues[leads] + GETTING_FREE * (phases == WILLING) < self.world.time
        is_over = self._is_off(np.concatenate([leads, others])).reshape(2, -1).any(axis=0) | (is_late & (phases < MET))
        stages = [(self.part, is_over), (self._set_off, ~is_over & (phases == WILLING))]
        if (self.world.clock.step + 1) % self.world.clock.steps(BEAT) == 0:  # machines see it on the beat
            is_there = (self.orders.phases[leads] == STILL) & (self.orders.phases[others] == STILL)
            stages.append((self._greet, ~is_over & (phases == COMING) & is_there))
            stages.append((self._pass_word, ~is_over & (phases == MET) & is_late))
        for stage, is_due in stages:
            if is_due.any():
                stage(leads[is_due])

    def part(self, leads: np.ndarray) -> None:
        rows, legs = np.concatenate([leads, self.partners[leads]]), self.legs
        waiting, met, lent = rows[self._is_waiting[rows]], rows[self.phases[rows] == MET], rows[legs.is_lent[rows]]
        self.complete(self.owners[waiting], waiting, has_failed=True)
        self.world.log.close(self._gazes[rows[self._gazes[rows] != NONE]])
        self.parted.append(met)
        self.partners[rows] = self.owners[rows] = self._gazes[rows] = NONE
        self._is_waiting[rows] = self._has_quit[rows] = self.has_word[rows] = legs.is_lent[rows] = False
        self.phases[rows], self.leads = MATCHED, self.leads[self.partners[self.leads] != NONE]
        self.orders.phases[lent[~self.world.steering.is_held[lent]]] = FREE
        legs.restart(lent)
        legs.pin(met, self.world.time + PARTING)

    def _is_off(self, rows: np.ndarray) -> np.ndarray:
        statuses, moves = self.world.people.bodies["status"][rows], self.legs.wishes["move"][rows]
        is_busy = (moves != self.legs.number_of(Meet)) & (moves != self.legs.number_of(Wait)) & (moves != 0)
        if (is_drawn := self.owners[rows] == NONE).any():
            is_busy[is_drawn] = ~self.is_idle(rows[is_drawn])
        is_gone = (statuses == ABSENT) | (statuses == LEAVING) | self.legs.is_lying[rows]
        return self._has_quit[rows] | is_gone | (is_busy & (self.phases[rows] != MATCHED))

    def _set_off(self, leads: np.ndarray) -> None:
        both, members = np.stack([leads, self.partners[leads]]), self.world.members
        is_bound = (self.legs.pins[both] > self.world.time) | (self.world.people.bodies["status"][both] == CARRIED)
        leads = leads[~is_bound.any(axis=0)]
        leads = leads[np.lexsort((members["ordinal"][leads], self.world.crowds[leads]))]
        for crowd, own in each_value(self.world.crowds[leads]):
            for other, at in each_value(self.world.crowds[self.partners[leads[own]]]):
                for is_close, some in each_value(self.is_close[leads[own][at]]):
                    self._send(leads[own][at][some], is_close, crowd, other)

    def _send(self, leads: np.ndarray, is_close: bool, *crowds: int) -> None:
        drift = CLOSE_DRIFT if is_close else DRIFT
        sides, members = (leads, self.partners[leads]), self.world.members
        footings = [self.world.footing_of(crowd) for crowd in crowds]
        one, other = (
            Half(footing, members["height"][rows], members["radius"][rows], coasted(self.orders, footing, rows, drift))
            for footing, rows in zip(footings, sides, strict=True)
        )
        lying = self._middles(np.flatnonzero(self.legs.is_lying))
        if is_close:
            fits, here, there = close_places(one, other, self._taken(sides, is_close), lying)
        else:
            taken = np.concatenate([self._taken(sides, is_close), lying])
            fits, here, there = meeting_places(one, other, self._rooms[leads], taken)
        facings, ways = (
            heading(there.points - here.points),
            lengths_of(other.places.points - one.places.points),
        )
        self._dues[leads] = (
            self.world.time + (CLOSE_PATIENCE if is_close else PATIENCE) + DETOUR * ways / members["speed"][leads]
        )
        for side, spots, turn in zip(sides, (here, there), (0, np.pi), strict=True):
            rows = side[fits]
            self.legs.lend(rows)
            self.phases[rows] = COMING
            if len(lying):
                self.world.part(Fallen).clear_for(spots.points[fits])
            self.orders.dock(rows, select(spots, fits), facings[fits] + turn, members["speed"][rows])
            for owner, at in each_value(self.owners[rows]):
                self.has_met.setdefault(owner, np.zeros(len(members), bool))[rows[at]] = True
        if not fits.all():
            self.part(leads[~fits])

    def _taken(self, sides: tuple[np.ndarray, np.ndarray], is_close: bool) -> np.ndarray:
        """Where others hold, or are about to; for those who are close, also where anyone else stands."""
        has_spot, is_other = self.orders.phases != FREE, ~self.legs.is_lying
        is_other[np.concatenate(sides)] = False
        stands = (self.world.people.bodies["status"] == SETTLED) & is_other & ~has_spot & is_close
        return np.concatenate([self.orders.holds["spot"][has_spot & is_other], self._middles(stands.nonzero()[0])])

    def _middles(self, rows: np.ndarray) -> np.ndarray:
        return points_of(self.world.people.bodies, rows)

    def _greet(self, leads: np.ndarray) -> None:
        """Two who are close, and have had to stop out of each other's reach, part."""
        gaps = lengths_of(self._middles(leads) - self._middles(self.partners[leads]))
        if (is_short := self.is_close[leads] & (gaps > REACH * self.world.members["height"][leads])).any():
            self.part(leads[is_short])
            leads = leads[~is_short]
        rows = np.concatenate([leads, self.partners[leads]])
        waiting, drawn = rows[self._is_waiting[rows]], rows[self.owners[rows] == NONE]
        self.complete(self.owners[waiting], waiting)
        self.phases[rows], self._is_waiting[rows], self.has_word[rows] = MET, False, False
        self._gazes[drawn] = self.world.log.open(Deed.LOOK, drawn, self.world.time, partner=self.partners[drawn])
        for crowd, at in each_value(self.world.crowds[rows]):
            ways = along(self.world.people.bodies["heading"][rows[at]])
            self.legs.sprawl(self.world.footing_of(crowd), rows[at], CLOSING * ways)
        self._pass_word(leads)

    def _pass_word(self, leads: np.ndarray) -> None:
        self.has_word[self.partners[leads]] = self.has_word[leads]
        self.has_word[leads] ^= True
        draws = uniform(self.world.seeds[leads], TURNS, self.world.clock.step)
        self._dues[leads] = self.world.time + np.interp(draws, (0, 1), TURN_SECONDS)
