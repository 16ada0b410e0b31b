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
        """An action's word for where it has put a thing stands, so that a table on a border does not undo it."""
        carriers = self.world.part(Props).carriers[self._numbers[self._real]]
        if (is_new := carriers != self._carriers[self._real]).any():
            things = self._real[is_new]
            self._carriers[things], self._dues[things] = carriers[is_new], self.world.time + GRACE
            self._note_lifts(things[self._carriers[things] != NONE])
        if len(things := np.flatnonzero(self._dues <= self.world.time)):
            self._dues[things] = np.inf
            for thing in things.tolist():
                is_held = bool(self._carriers[thing] != NONE)
                if not (is_held and self.truth.is_placed[thing]):  # else it is on its way down already
                    self.truth.state(Fact(TAKEN, (self.truth.names[thing],), True), is_held)
                    self._state_grip(thing, is_held)
            marks = self.marks()
            self._rests[things] = points_of(marks, things)
            self._locate(things[~self.truth.is_placed[things]], marks)

    def follow_keys(self, marks: Rows) -> None:
        has_strayed = (lengths_of(points_of(marks) - self._rests) > STRAY) & (self._hands == NONE)
        if has_strayed.any():
            self._locate(np.flatnonzero(has_strayed), marks)

    def _note_lifts(self, things: np.ndarray) -> None:
        lefts, every = 2 * self._carriers[things], self.world.part(Hands).all
        hands = lefts + (every["prop"][lefts] != self._numbers[things])
        for thing in things[(self._hands[things] != NONE) & (self._hands[things] != hands)].tolist():
            self._state_grip(thing, False)  # it was put down only just now
        self._hands[things], self.truth.is_placed[things] = hands, False
        self._dues[things] = np.maximum(self._dues[things], every["until"][hands] + GRACE)

    def _locate(self, things: np.ndarray, marks: Rows) -> None:
        places, lying = np.full(len(things), NONE), np.flatnonzero(self._carriers[things] == NONE)
        places[lying], self._rests[things] = self.locator.places_of(marks.take(things[lying])), points_of(marks, things)
        for thing, place in zip(things.tolist(), places.tolist(), strict=True):
            self.truth.put(thing, "" if place == NONE else self.places[place])

    def _state_grip(self, thing: int, is_held: bool) -> None:
        """What is true of the one who has it, or last had. That hand may have taken something else since."""
        name, number = self.truth.names[thing], int(self._hands[thing])
        self._hands[thing] = number if is_held else NONE
        if knowers := self.crowds.get(int(self.world.crowds[number // 2])):
            hand, person = f"{ME}.{HANDS[number % 2]}", np.searchsorted(knowers.rows, [number // 2])
            values = {Fact(GRIPS, (hand, name)): is_held, Fact(EMPTY, (hand,), True): number not in self._hands}
            if is_held or self._carriers[thing] != number // 2:
                values[Fact(HOLDS, (ME, name))] = is_held
                values |= {Fact(TOOK, (ME, name, place)): False for place in self.places if not is_held}
            for fact in filter(knowers.numbers.__contains__, values):
                knowers.state(person, np.array([knowers.numbers[fact]]), values[fact], Heard.DONE)
