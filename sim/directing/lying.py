"""Lays animals down and gets them up."""

import numpy as np

from ..acts import LYING_DOWN, STANDING_UP, Deed
from ..behavior.runs import Call
from ..behavior.vocabulary import Truth, action
from ..floor.cells import NONE
from .driver import NO_ROWS, Driver, World
from .legs import Legs
from .moves.standing import wait
from .objects.sitting import ALREADY, EARLY, LINGERING

TWO_LEGS = "only a body on four legs can lie down: cast animals, or have people sit or fall"


class Lying(Driver):
    """The legs are pinned from when an animal begins to lie down until it has got up."""

    rank, bit = 11, 32

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.legs: Legs = world.part(Legs)
        self._owners, self._acts = np.full((2, len(world.members)), NONE)  # the machine that wishes it; the open act
        self._down_at, self._free_at = np.full((2, len(world.members)), -np.inf)  # s: lying; and up again
        self._coming = self._ended = NO_ROWS  # those who are not down yet; and whose states have ended on this step

    def ask(self, call: Call, at_once: np.ndarray) -> None:
        is_beast = self.world.members["has_four_legs"][call.rows]
        if len(people := call.rows[~is_beast]):
            self.world.reports.note(call.owner, people, "NOT_DONE", TWO_LEGS)
            self.complete(call.owner, people, has_failed=True)
        if not (is_new := is_beast & (self._owners[call.rows] != call.owner)).any():
            return
        leads = np.interp(call.draws()[is_new], (0, 1), ALREADY) if at_once.any() else np.zeros(is_new.sum())
        call = call.subset(is_new)
        rows = call.rows
        self._owners[rows], self._coming = call.owner, np.union1d(self._coming, rows)
        self.begin(call)
        wait(call)
        is_placed = at_once[is_new] & (self.world.entries[rows] == self.world.clock.step) & (self._acts[rows] == NONE)
        if len(rows := rows[is_placed]):
            self.legs.place(rows, self.legs.orders.places(rows), self.world.people.bodies["heading"][rows])
            self._lie_down(rows, call.time - LYING_DOWN - leads[is_placed])

    def end_state(self, owner: int, rows: np.ndarray) -> None:
        if len(rows := rows[self._owners[rows] == owner]):
            self._owners[rows], self._ended = NONE, np.union1d(self._ended, rows)

    def observe(self) -> None:
        if len(self._coming):
            self._see_to(self._coming[self._owners[self._coming] != NONE])

    def commit(self) -> None:
        if len(rows := self._ended):
            self._ended = NO_ROWS
            self._get_up(rows[(self._owners[rows] == NONE) & (self._acts[rows] != NONE) & ~self.legs.is_lying[rows]])

    def _see_to(self, rows: np.ndarray) -> None:
        """Those who have stopped lie down, once they are up from the last time. One who has fallen is down."""
        owners, time, is_up = self._owners[rows], self.world.time + EARLY, self._acts[rows] == NONE
        is_over = (~is_up & (self._down_at[rows] <= time)) | self.legs.is_lying[rows]
        self.complete(owners[is_over], rows[is_over])
        has_stopped = (self.world.pending[owners, rows] & Legs.bit == 0) & self.legs.is_still(rows)
        if len(ready := rows[is_up & ~is_over & has_stopped & (self._free_at[rows] <= time)]):
            self._lie_down(ready, self.world.time)
        self._coming = rows[~is_over]

    def _lie_down(self, rows: np.ndarray, starts: np.ndarray | float) -> None:
        self._acts[rows], self._down_at[rows] = self.world.log.open(Deed.LIE, rows, starts), starts + LYING_DOWN
        self.legs.pin(rows, np.inf)

    def _get_up(self, rows: np.ndarray) -> None:
        ends = np.maximum(self._down_at[rows], self.world.time) + STANDING_UP
        self.world.log.close(self._acts[rows], ends - self.world.time)
        self._acts[rows], self._free_at[rows] = NONE, ends + LINGERING
        rows = rows[~self.legs.is_stranded[rows]]
        self.legs.unpin(rows, self._free_at[rows])


@action(needs=("legs",))
def lie(call: Call, at_once: Truth = False) -> None:
    """Stop as `wait` does, and lie down for as long as the state lasts. It is done once down, and fails on two legs.

    With `at_once`, one who is entering appears lying. Getting up takes 3.5 seconds, for which the legs wait.
    """
    call.world.part(Lying).ask(call, at_once)
