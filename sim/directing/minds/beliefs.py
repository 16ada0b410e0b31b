"""What one crowd's people believe. They are numbered as in their crowd, and facts as in its Topics."""

from typing import Any

import numpy as np

from ...behavior.runs import Clock
from ...growing import grown
from ...jit import Rows
from ...planning.beliefs import ENOUGH, certainty
from ...planning.task import UNSURE
from ...thoughts import BELIEF, FORGOTTEN, Heard, faded

NEVER = np.iinfo(np.int32).max


def stances_of(values: np.ndarray) -> np.ndarray:
    """All that planning can tell of a belief but its degree: its side, doubled if it is known."""
    return (np.sign(values - UNSURE) * (1 + (certainty(values) >= ENOUGH))).astype(np.int8)


class Beliefs:
    """Each is kept as it was when it was formed, and is faded when it is read."""

    def __init__(self, count: int, usual: np.ndarray, fades: np.ndarray, memory: float, clock: Clock) -> None:
        """`usual` are the beliefs with which people appear."""
        self.usual, self.fades, self.memory, self.clock = usual, fades & (memory > 0), memory, clock
        self.values = np.tile(usual, (count, 1))  # (N, F) float32
        self.stamps = np.zeros(self.values.shape, np.int32)  # the steps from which they fade
        self.is_held = np.tile(~self.fades, (count, 1))  # it does not fade for now
        self.stances = stances_of(self.values)  # as they were last made known
        self.wakes = np.full(count, NEVER, np.int64)  # no stance of one's fades before this step
        self._log: Rows = np.zeros(0, BELIEF)
        self._length = 0

    @property
    def log(self) -> Rows:
        return self._log[: self._length]

    def begin(self, people: np.ndarray) -> None:
        """Nothing that was known at the start fades in the pre-roll."""
        self.stamps[people] = start = max(self.clock.step, self.clock.lead)
        self.wakes[people] = self._wakes(self.usual, start, ~self.fades).min(initial=NEVER)

    def now(self, at: Any) -> np.ndarray:
        """Of an index into the table of people and facts."""
        values = self.values[at]
        if not self.fades.any():
            return values
        seconds = (self.clock.step - self.stamps[at]).astype(np.float32) / np.float32(self.clock.rate)
        return np.where(self.is_held[at], values, faded(values, seconds, self.memory))

    def learn(self, people: np.ndarray, facts: np.ndarray, values: Any, heard: Heard, is_watched: Any = False) -> Any:
        """Gives the indices of those that changed their stance."""
        at, step = (people, facts), self.clock.step
        values = np.broadcast_to(values, len(people)).astype(np.float32)
        is_held, stances = ~self.fades[facts] | is_watched, stances_of(values)
        is_same = (self.values[at] == values) & (self.is_held[at] == is_held)
        is_same &= is_held | (self.stamps[at] == step) | (values == UNSURE)
        news = np.flatnonzero(stances != self.stances[at])
        self.values[at], self.stamps[at], self.is_held[at], self.stances[at] = values, step, is_held, stances
        np.minimum.at(self.wakes, people, self._wakes(values, step, is_held))
        self._note(people[~is_same], facts[~is_same], heard)
        return news

    def doubts(self, people: np.ndarray) -> np.ndarray:
        """(N, F) whether each stance has faded to another. It is for those who are due to wake."""
        stances = stances_of(self.now(people))
        is_new, self.stances[people] = stances != self.stances[people], stances
        levels = np.where(np.abs(stances) > 1, ENOUGH, FORGOTTEN)
        wakes = self._wakes(self.values[people], self.stamps[people], self.is_held[people] | (stances == 0), levels)
        self.wakes[people] = np.maximum(wakes.min(axis=1, initial=NEVER), self.clock.step + 1)
        return is_new

    def _wakes(self, values: np.ndarray, stamps: Any, is_held: np.ndarray, levels: Any = None) -> np.ndarray:
        """The steps on which beliefs fall to some confidences, or else to the next that changes their stance."""
        sure = certainty(values).astype(float)
        levels = np.where(sure >= ENOUGH, ENOUGH, FORGOTTEN) if levels is None else levels
        steps = self.memory * self.clock.rate * np.log2(np.maximum(sure / levels, 1))
        return np.where(is_held | (sure == 0), NEVER, stamps + steps.astype(np.int64))

    def _note(self, people: np.ndarray, facts: np.ndarray, heard: Heard) -> None:
        first, self._length = self._length, self._length + len(people)
        if self._length > len(self._log):
            self._log = grown(self._log, self._length)
        rows = self._log[first : self._length]
        rows["agent"], rows["step"], rows["fact"], rows["heard"] = people, self.clock.sample, facts, heard
        rows["value"], rows["is_watched"] = self.values[people, facts], self.is_held[people, facts]
