"""Needs, such as thirst: a value and a rate for each agent (the thesis's equation 3.7), worked out when asked."""

import math
from typing import Any

import numpy as np

from ...behavior.runs import Call
from ...behavior.vocabulary import Number, Text, action, sense
from ..driver import Driver


class Need:
    def __init__(self, count: int) -> None:
        self.values, self.rates, self.times = np.zeros((3, count))  # each value is that at its time
        self.lows, self.highs = np.full(count, -math.inf), np.full(count, math.inf)

    def at(self, rows: np.ndarray, time: float) -> np.ndarray:
        values = self.values[rows] + self.rates[rows] * (time - self.times[rows])
        return np.minimum(np.maximum(values, self.lows[rows]), self.highs[rows])


class Needs(Driver):
    def __init__(self, world: Any) -> None:
        super().__init__(world)
        self._needs: dict[str, Need] = {}

    def named(self, name: str) -> Need:
        if name not in self._needs:
            self._needs[name] = Need(len(self.world.members))
        return self._needs[name]


@sense
def need(call: Call, name: Text) -> Number:
    """How strong a need is now. It starts at 0, and all of an agent's machines share it."""
    return call.world.part(Needs).named(name).at(call.rows, call.time)


@action
def grow(call: Call, name: Text, rate: Number, low: Number = -math.inf, high: Number = math.inf) -> None:
    """Let a need change by so much a second, between two limits, until it is given another rate. Below 0 it falls."""
    own, rows = call.world.part(Needs).named(name), call.rows
    own.values[rows], own.times[rows] = own.at(rows, call.time), call.time
    own.rates[rows], own.lows[rows], own.highs[rows] = rate, low, high


@action
def set_need(call: Call, name: Text, value: Number) -> None:
    """Set a need at once. It keeps its rate."""
    own = call.world.part(Needs).named(name)
    own.values[call.rows], own.times[call.rows] = value, call.time
