"""Targets: what an expression holds of an agent, an object, a slot or a place. Each is one float64, and 0 is None."""

from enum import IntEnum
from typing import Any

import numpy as np

from ..directions import Group, Thing, Who

SPAN = 2.0**32  # indices of each sort


class Sort(IntEnum):
    """With what a target's index counts."""

    NOBODY = 0
    AGENT = 1  # rows
    GOAL = 2  # rows: that agent's own spot in its crowd's goal
    HOME = 3  # rows: where that agent appeared
    THING = 4  # Targets.things
    SLOT = 5  # the slots
    GROUP = 6  # Targets.groups: several things
    CROWD = 7  # keys


def handles(sort: Sort, indices: Any) -> Any:
    """None where an index is below 0."""
    return (sort * SPAN + indices) * (indices >= 0)


def parts_of(targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Their Sorts and their indices."""
    whole = targets.astype(np.int64)
    return whole >> 32, whole & 0xFFFFFFFF


class Targets:
    def __init__(self, world: Any) -> None:
        self.world = world
        self.things: list[Thing] = []
        self.groups: list[np.ndarray] = []  # indices into `things`
        self.group_names: list[str] = []
        self._numbers: dict[Thing, int] = {}
        self._handles: dict[tuple[Thing, ...], float] = {}

    def number_of(self, thing: Thing) -> int:
        if thing not in self._numbers:
            self._numbers[thing] = len(self.things)
            self.things.append(thing)
        return self._numbers[thing]

    def handle(self, value: Group | Who) -> float:
        """A group of one is that thing."""
        if isinstance(value, Who):
            return handles(Sort.CROWD, value.key)
        numbers = [self.number_of(thing) for thing in value.things]
        if len(numbers) < 2:
            return handles(Sort.THING, numbers[0] if numbers else -1)
        if value.things not in self._handles:
            self._handles[value.things] = handles(Sort.GROUP, len(self.groups))
            self.groups.append(np.array(numbers))
            self.group_names.append(value.name)
        return self._handles[value.things]
