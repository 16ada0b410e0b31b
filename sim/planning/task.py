"""A grounded world as one agent reasons about it, and what is chosen in it. Importing this does not import numba."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import numpy as np

NONE = -1  # in place of a goal, an action or a literal
FORMS = 4
UNSURE = 0.5  # the belief in a fact of which nothing is known; 0 is surely false, and 1 surely true


class Form(IntEnum):
    """A literal is `FORMS * fact + form`, and its opposite is `literal ^ 1`."""

    TRUE = 0
    FALSE = 1
    KNOWN = 2
    UNKNOWN = 3


class Aim(IntEnum):
    REALIZE = 0
    MAINTAIN = 1
    AVOID = 2


class Lists(NamedTuple):
    """A list of literals for each action or way, in the order in which they were written."""

    starts: np.ndarray  # (K + 1,) int32
    literals: np.ndarray  # int32

    @property
    def owners(self) -> np.ndarray:
        """For each literal, the number of its list."""
        return np.repeat(np.arange(len(self.starts) - 1), np.diff(self.starts))

    def of(self, index: int) -> np.ndarray:
        return self.literals[self.starts[index] : self.starts[index + 1]]


def lists_of(lists: Sequence[Sequence[int]]) -> Lists:
    starts = np.cumsum([0, *map(len, lists)], dtype=np.int32)
    return Lists(starts, np.array([literal for one in lists for literal in one], np.int32))


def _listed(names: Sequence[str]) -> str:
    """With quotes wherever the list could not be taken apart again."""
    return ", ".join(json.dumps(name, ensure_ascii=False) if {",", '"'} & {*name} else name for name in names)


def names_in(listed: str) -> list[str]:
    """Of a Fact's or a Step's text, between its parentheses."""
    names = re.findall(r'(?:^|, )("(?:[^"\\]|\\.)*"|[^,]*)', listed)
    return [json.loads(name) if name.startswith('"') else name for name in names]


class Fact(NamedTuple):
    """A relation, or a property of its one argument. Instances are named by their paths, such as "jean.leftHand"."""

    name: str
    arguments: tuple[str, ...]
    is_property: bool = False

    def __str__(self) -> str:
        return (
            f"{_listed(self.arguments)}.{self.name}" if self.is_property else f"{self.name}({_listed(self.arguments)})"
        )


class Step(NamedTuple):
    """A grounded action."""

    owner: str
    name: str
    arguments: tuple[str, ...]
    target: str  # who does it
    kind: str = ""  # the class that defines it

    def __str__(self) -> str:
        return f"action({_listed([f'{self.owner}.{self.name}', *self.arguments])})"


@dataclass(frozen=True, eq=False)
class Task:
    """All of a crowd share one. Facts that nothing changes or hides have been settled, and are not in it."""

    facts: tuple[Fact, ...]
    initial: np.ndarray  # (F,) bool: the true world at the start
    steps: tuple[Step, ...]
    preconditions: Lists
    effects: Lists  # as written: the knowledge that each implies is not listed
    costs: np.ndarray  # (A,) float32, above 0; 1 where only the simulation can tell
    aims: np.ndarray  # (G,) int8: each goal's Aim
    # Each is one way to satisfy a goal. "Hold any glass" has one for each glass, and a goal may have none.
    ways: Lists
    goals: np.ndarray  # (W,) int32, ascending: the goal of each way

    def text_of(self, literal: int) -> str:
        fact, form = divmod(int(literal), FORMS)
        return ("{}", "!{}", "K({})", "!K({})")[form].format(self.facts[fact])


class Outlooks(NamedTuple):
    """How things stand for those who choose at one time. A table of one row stands for them all."""

    beliefs: np.ndarray  # (N, F) float32
    importances: np.ndarray  # (N, G) float32, from 0 to 1; 0 for a goal that one does not have
    costs: np.ndarray  # (N or 1, A) float32; infinite where a context check rules the action out


class Verdict(IntEnum):
    CONTENT = 0  # no goal asks for anything
    SELECTED = 1
    PLANNED = 2
    UNREACHABLE = 3  # no actions bring the goal about, as far as the agent believes
    INHIBITED = 4  # every way to it does what is avoided, or undoes what is maintained
    CONFLICTED = 5  # each thing that it takes can be had, but getting one undoes another
    TOO_HARD = 6  # the search passed its limit


CHOICE = np.dtype(
    [
        ("verdict", np.int8),  # a Verdict
        ("goal", np.int32),  # that is pursued, or that has failed
        ("action", np.int32),
        ("rank", np.float32),  # of the goal, or the cost of its plan
        ("cause", np.int32),  # of a failure: the literal that cannot be had, is inhibited, or is locked
    ]
)


class Plans(NamedTuple):
    """Of a goal for each of some agents."""

    choices: np.ndarray  # (N,) CHOICE, with each plan's first action
    starts: np.ndarray  # (N + 1,) int32
    actions: np.ndarray  # int32, in the order in which they are done
