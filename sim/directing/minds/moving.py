"""Keeps the true world right when things move: by keys, or in the hands of any behavior."""

from collections.abc import Mapping

import numpy as np

from ...floor.cells import NONE
from ...jit import Rows
from ...minds import EMPTY, GRIPS, HANDS, HOLDS, ME, TAKEN, TOOK
from ...planning.task import Fact
from ...points import points_of
from ...steering.state import ABSENT
from ...thoughts import Heard
from ..driver import World
from ..footing import lengths_of
from ..handling.hands import Hands
from ..handling.props import Props
from ..senses.marks import MARK
from ..targets import Sort, handles
from .knowers import Knowers
from .locating import Locator
from .truth import Truth

GRACE = 0.5  # s after a hand is at rest, in which the action that moved it can say so itself
STRAY = 0.25  # m that a keyed thing goes before its place is found again


class Movables:
    """The true world's things, by its numbers."""

    def __init__(
        self,
        world: World,
        truth: Truth,
        numbers: np.ndarray,
        crowds: Mapping[int, Knowers],
        land: tuple[Locator, list[str]],
    ) -> None:
        """`numbers` are the things' among the targets, or NONE for places. `land` has the names of its places."""
        self.world, self.truth, self.crowds, (self.locator, self.places) = world, truth, crowds, land
        self._real = np.flatnonzero(numbers != NONE)
        self._numbers, count = numbers, len(numbers)
        self._carriers, self._hands = np.full((2, count), NONE)  # who has each; and the hand that has it or last had
        self._dues = np.full(count, np.inf)  # s at which the facts are to follow
        self._rests = points_of(self.marks())  # where each was when its place was last found

    def marks(self) -> Rows:
        """(K,) MARK as things are now, with the rows of their carriers. One that has left with someone is not there."""
        marks: Rows = np.zeros(len(self._numbers), MARK)
        targets = handles(Sort.THING, self._numbers[self._real])
        marks.put(self._real, self.world.targets.marks(targets, self._real * 0))
        marks["row"], is_carried = self._carriers, self._carriers != NONE
        marks["is_there"][is_carried] = self.world.people.bodies["status"][self._carriers[is_carried]] != ABSENT
        return marks

    def follow_hands(self) -> None:
        carriers = self.world.part(Props).carriers[self._numbers[self._real]]
        if (is_new := carriers != self._carriers[self._real]).any():
            things, carriers = self._real[is_new], carriers[is_new]
            self._lay(things[(carriers != NONE) & (self._hands[things] != NONE)])  # taken again, before that was due
            self._carriers[things], self._dues[things] = carriers, self.world.time + GRACE
            things, lefts, hands = things[carriers != NONE], 2 * carriers[carriers != NONE], self.world.part(Hands).all
            self._hands[things] = lefts + (hands["prop"][lefts] != self._numbers[things])
            self._dues[things] = np.maximum(self._dues[things], hands["until"][self._hands[things]] + GRACE)
            self.truth.is_placed[things] = False
        if len(things := np.flatnonzero(self._dues <= self.world.time)):
            self._dues[things] = np.inf
            self._lay(things[self._carriers[things] == NONE])
            for thing in things[self._carriers[things] != NONE].tolist():
                self.truth.put(thing, "")
                self._state_grip(thing, True)

    def follow_keys(self, marks: Rows) -> None:
        has_strayed = (lengths_of(points_of(marks) - self._rests) > STRAY) & (self._hands == NONE)
        if has_strayed.any():
            self._locate(np.flatnonzero(has_strayed), marks)

    def _lay(self, things: np.ndarray) -> None:
        """An action's word for where it has put one stands, so that a table on a border does not undo the action."""
        if len(things):
            for thing in things.tolist():
                self._state_grip(thing, False)
            self._hands[things], marks = NONE, self.marks()
            self._rests[things] = points_of(marks, things)
            self._locate(things[~self.truth.is_placed[things]], marks)

    def _locate(self, things: np.ndarray, marks: Rows) -> None:
        self._rests[things] = points_of(marks, things)
        for thing, place in zip(things.tolist(), self.locator.places_of(marks.take(things)).tolist(), strict=True):
            self.truth.put(thing, [*self.places, ""][place])

    def _state_grip(self, thing: int, is_held: bool) -> None:
        name, (row, side) = self.truth.names[thing], divmod(int(self._hands[thing]), 2)
        self.truth.state(Fact(TAKEN, (name,), True), is_held)
        if knowers := self.crowds.get(int(self.world.crowds[row])):
            hand, person = f"{ME}.{HANDS[side]}", np.searchsorted(knowers.rows, [row])
            values = {Fact(HOLDS, (ME, name)): is_held, Fact(GRIPS, (hand, name)): is_held}
            values[Fact(EMPTY, (hand,), True)] = not is_held
            values |= {Fact(TOOK, (ME, name, place)): False for place in self.places if not is_held}
            for fact in filter(knowers.numbers.__contains__, values):
                knowers.state(person, np.array([knowers.numbers[fact]]), values[fact], Heard.DONE)
