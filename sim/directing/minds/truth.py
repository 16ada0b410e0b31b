"""The true world: each fact that is about no one agent, once for all crowds."""

from collections.abc import Iterable

import numpy as np

from ...floor.cells import NONE
from ...planning.task import Fact
from .changes import is_location
from .worlds import Premises


class Truth:
    """Things are the objects whose sight tells facts, and are numbered in the order of `names`."""

    def __init__(self, every: Iterable[Premises]) -> None:
        found: dict[Fact, tuple[bool, Premises]] = {}
        for premises in every:
            task, is_private = premises.grounded.task, premises.grounded.is_private
            for index in np.flatnonzero(~is_private):
                found.setdefault(task.facts[index], (bool(task.initial[index]), premises))
        self.facts, self.numbers = tuple(found), {fact: number for number, fact in enumerate(found)}
        self.values = np.array([value for value, _ in found.values()], bool)
        facts = [(fact, premises) for fact, (_, premises) in found.items()]
        self.changes = np.array([one.changes.changes(fact) for fact, one in facts], bool)
        self.varies = np.array([one.changes.varies(fact) or fact in one.rumors for fact, one in facts], bool)
        subjects = [
            _subject_of(fact, one) if varies else "" for (fact, one), varies in zip(facts, self.varies, strict=True)
        ]
        self.names, self.subjects = _numbered(subjects)  # (S,) the thing whose sight tells each fact, or NONE
        # (S,) the same for the facts that say where one instance is, of which at most one holds; else NONE
        self.families = _numbered([fact.arguments[0] if is_location(fact) else "" for fact in found])[1]
        self.is_placed = np.zeros(len(self.names), bool)  # an action has said where it is, since it last moved

    def write(self, facts: np.ndarray, values: np.ndarray) -> None:
        """The effects of actions. Where two disagree, the fact holds, whoever came first."""
        raised = facts[values]
        if len(moved := raised[self.families[raised] != NONE]):
            self.values[np.isin(self.families, self.families[moved])] = False
            self.is_placed[self.subjects[moved[self.subjects[moved] != NONE]]] = True
        self.values[facts[~values]] = False
        self.values[raised] = True

    def state(self, fact: Fact, value: bool) -> None:
        """One that matters to no crowd is not kept."""
        if fact in self.numbers:
            self.values[self.numbers[fact]] = value

    def put(self, thing: int, place: str) -> None:
        """With no place, it is in none."""
        for number in np.flatnonzero((self.subjects == thing) & (self.families != NONE)).tolist():
            if self.facts[number].arguments[0] == self.names[thing]:  # and not of a member
                self.values[number] = self.facts[number].arguments[1] == place


def _subject_of(fact: Fact, premises: Premises) -> str:
    thing = premises.things.get(fact.arguments[0]) if fact.arguments else None
    return thing.name if thing else ""


def _numbered(names: list[str]) -> tuple[tuple[str, ...], np.ndarray]:
    """The distinct names, and the number of each, which is NONE for an empty one."""
    numbers = {name: number for number, name in enumerate(dict.fromkeys(filter(None, names)))}
    return tuple(numbers), np.array([numbers.get(name, NONE) for name in names], np.int64)
