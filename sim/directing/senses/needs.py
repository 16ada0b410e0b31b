"""Needs, such as thirst: a value and a rate for each agent (the thesis's equation 3.7), worked out when asked."""

import math

import numpy as np

from ...behavior.runs import Call
from ...behavior.vocabulary import Number, Text, action, sense
from ...jit import Rows, kernel
from ..driver import Driver, World

NEED = np.dtype(
    [(name, np.float64) for name in ("value", "time", "rate", "low", "high")]
)  # the value is that at the time


class Needs(Driver):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        self._needs: dict[str, Rows] = {}

    def named(self, name: str) -> Rows:
        if name not in self._needs:
            self._needs[name] = np.full(len(self.world.members), np.array((0, 0, 0, -math.inf, math.inf), NEED))
        return self._needs[name]


@sense
def need(call: Call, name: Text) -> Number:
    """How strong a need is now. It starts at 0, and all of an agent's machines share it."""
    return _values_at(call.world.part(Needs).named(name), call.rows, call.time)


@action
def grow(call: Call, name: Text, rate: Number, low: Number = -math.inf, high: Number = math.inf) -> None:
    """Let a need change by so much a second, between two limits, until it is given another rate. Below 0 it falls."""
    own, rows = call.world.part(Needs).named(name), call.rows
    own["value"][rows], own["time"][rows] = _values_at(own, rows, call.time), call.time
    own["rate"][rows], own["low"][rows], own["high"][rows] = rate, low, high


@action
def set_need(call: Call, name: Text, value: Number) -> None:
    """Set a need at once. It keeps its rate."""
    own = call.world.part(Needs).named(name)
    own["value"][call.rows], own["time"][call.rows] = value, call.time


@kernel
def _values_at(needs: Rows, rows: np.ndarray, time: float) -> np.ndarray:
    values = np.empty(len(rows))
    for index, row in enumerate(rows):
        need = needs[row]
        values[index] = min(max(need.value + need.rate * (time - need.time), need.low), need.high)
    return values
