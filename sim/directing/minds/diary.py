"""Notes what people want and choose, as THOUGHT rows."""

from typing import Any

import numpy as np

from ...behavior.runs import Clock
from ...growing import grown
from ...jit import Rows
from ...planning.task import NONE
from ...thoughts import THOUGHT, Event


class Diary:
    """One crowd's. People are numbered as in it."""

    def __init__(self, clock: Clock) -> None:
        self.clock, self._length = clock, 0
        self._table: Rows = np.zeros(0, THOUGHT)

    @property
    def rows(self) -> Rows:
        """In order of time."""
        return self._table[: self._length]

    def note(self, event: Event, local: np.ndarray, goals: np.ndarray, **fields: Any) -> None:
        if len(local) == 0:
            return
        first, self._length = self._length, self._length + len(local)
        if self._length > len(self._table):
            self._table = grown(self._table, self._length)
        rows = self._table[first : self._length]
        rows["agent"], rows["step"], rows["event"], rows["goal"] = local, self.clock.sample, event, goals
        for name, values in ({"action": NONE, "cause": NONE} | fields).items():
            rows[name] = values
