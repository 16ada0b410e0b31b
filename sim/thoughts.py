"""What agents with goals wanted, believed and chose, as a Recording keeps it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

import numpy as np

from .planning.task import FORMS, NONE, Aim, Verdict

_PAST_SURE = 1.001  # no belief comes to this


class Event(IntEnum):
    CHOSE = 0  # an action for a goal
    SUCCEEDED = 1  # in the action
    FAILED = 2  # in the action: `cause` is the precondition that did not hold, or -1 if its behavior failed
    WANTED = 3  # the goal from now on, with `value` as its importance; at 0, no longer. Also when it is undone
    REACHED = 4  # the goal
    GAVE_UP = 5  # the goal, for a `verdict` and a `cause`; an `action` lacks that, or with none is ruled out
    DROPPED = 6  # the action, with no blame: it had become pointless, or was broken off


NOTICEABLE = 0.05  # a smaller change of importance is not recorded
FORGOTTEN = 0.2  # the confidence, from 0 to 1, below which a belief is dropped


def faded(values: np.ndarray, seconds: np.ndarray | float, memory: float) -> np.ndarray:
    """Beliefs some seconds on. One that has grown faint is exactly 0.5 again, so that it is worth another look."""
    values = np.asarray(values, np.float32)
    if not memory:
        return values
    leanings = (values - 0.5) * np.exp2(np.maximum(seconds, 0, dtype=np.float32) / np.float32(-memory))
    return 0.5 + leanings * (np.abs(leanings) >= FORGOTTEN / 2)


class Heard(IntEnum):
    """How a belief came about."""

    START = 0
    SEEN = 1
    DONE = 2  # by the agent's own action, or found out in trying it
    TOLD = 3


THOUGHT = np.dtype(  # by agent, and then in order of time
    [
        ("agent", np.int32),
        ("step", np.int32),  # a sample
        ("event", np.int8),  # an Event
        ("verdict", np.int8),  # a Verdict of sim/planning/task.py
        ("goal", np.int32),  # these three are of the Topics of the agent's crowd, or -1
        ("action", np.int32),
        ("cause", np.int32),  # a literal
        ("value", np.float32),  # the goal's rank, or its plan's cost
    ]
)

BELIEF = np.dtype(  # by agent, and then in order of time. Each stands until the next for its fact
    [
        ("agent", np.int32),
        ("step", np.int32),
        ("fact", np.int32),
        ("value", np.float32),  # from 0 to 1 on that step
        ("heard", np.int8),  # a Heard
        ("is_watched", np.bool_),  # it stays in sight, or is about the agent itself, and so does not fade
    ]
)


@dataclass(frozen=True)
class Topics:
    """The words for one crowd's numbers."""

    facts: tuple[str, ...]
    actions: tuple[str, ...]
    goals: tuple[tuple[str, int, str], ...]  # a name, an Aim, and the facts
    beliefs: tuple[float, ...]  # with which everyone appears, where no BELIEF says otherwise
    memory: float  # s in which a belief's distance from 0.5 halves; 0 for never
    needs: tuple[tuple[int, ...], ...] = ()  # each action's preconditions, as literals
    wants: tuple[tuple[int, ...], ...] = ()  # the literals of all of each goal's ways
    lasting: tuple[int, ...] = ()  # the facts that never fade. The rest of `beliefs` do, from an agent's first sample


@dataclass(frozen=True)
class Thoughts:
    topics: dict[int, Topics] = field(default_factory=dict)  # by the crowd's key
    thoughts: np.ndarray = field(default_factory=lambda: np.zeros(0, THOUGHT))
    beliefs: np.ndarray = field(default_factory=lambda: np.zeros(0, BELIEF))

    def each(self, change: Callable[[np.ndarray], np.ndarray]) -> "Thoughts":
        """With one change made to both tables, which both have an `agent` and a `step`."""
        return Thoughts(self.topics, change(self.thoughts), change(self.beliefs))

    def header(self) -> list[tuple[int, dict[str, Any]]]:
        return [(key, vars(topics)) for key, topics in self.topics.items()]

    def arrays(self) -> dict[str, np.ndarray]:
        """Column by column, which compresses far better than row by row."""
        tables = {"thoughts": self.thoughts, "beliefs": self.beliefs} if self.topics else {}
        return {f"{name}_{column}": table[column] for name, table in tables.items() for column in _columns(table.dtype)}

    @classmethod
    def from_parts(cls, header: list[tuple[int, dict[str, Any]]], arrays: Any, crowds: np.ndarray) -> "Thoughts":
        """`crowds` has each agent's key. It is a ValueError if any number stands for nothing."""
        if not (topics := {key: _topics(**fields) for key, fields in header}):
            return cls()
        thoughts, beliefs = _table(arrays, "thoughts", THOUGHT), _table(arrays, "beliefs", BELIEF)
        facts, actions, goals = np.zeros((3, len(crowds)), np.int64)
        for key, one in topics.items():
            own = crowds == key
            facts[own], actions[own], goals[own] = len(one.facts), len(one.actions), len(one.goals)
        for table in (thoughts, beliefs):
            _check(table["agent"], 0, len(crowds))
            _check(np.diff(table["agent"]), 0, len(crowds))
        _check(thoughts["event"], 0, len(Event))
        _check(thoughts["verdict"], 0, len(Verdict))
        for column, counts in (("goal", goals), ("action", actions), ("cause", FORMS * facts)):
            _check(thoughts[column], NONE, counts[thoughts["agent"]])
        _check(beliefs["fact"], 0, facts[beliefs["agent"]])
        _check(beliefs["heard"], 0, len(Heard))
        _check(beliefs["value"], 0, _PAST_SURE)
        return cls(topics, thoughts, beliefs)


def _columns(record: np.dtype) -> tuple[str, ...]:
    return record.names or ()


def _table(arrays: Any, name: str, record: np.dtype) -> np.ndarray:
    columns = {column: arrays[f"{name}_{column}"] for column in _columns(record)}
    table = np.empty(len(columns["agent"]), record)
    for column, values in columns.items():
        np.copyto(table[column], values.reshape(table.shape), casting="equiv")
    return table


def _topics(
    facts: list[str],
    actions: list[str],
    goals: list[list[Any]],
    beliefs: list[float],
    memory: float,
    needs: list[list[int]],
    wants: list[list[int]],
    lasting: list[int],
) -> Topics:
    _check(np.array(beliefs, float).reshape(len(facts)), 0, _PAST_SURE)
    _check(np.array(memory, float), 0, np.inf)
    _check(np.array([literal for one in (*needs, *wants) for literal in one], float), 0, FORMS * len(facts))
    _check(np.array(lasting, float), 0, len(facts))
    if (len(needs), len(wants)) != (len(actions), len(goals)):
        raise ValueError("the topics are not of one task")
    return Topics(
        tuple(map(str, facts)),
        tuple(map(str, actions)),
        tuple((str(name), int(Aim(aim)), str(text)) for name, aim, text in goals),
        tuple(map(float, beliefs)),
        float(memory),
        tuple(tuple(map(int, one)) for one in needs),
        tuple(tuple(map(int, one)) for one in wants),
        tuple(map(int, lasting)),
    )


def _check(values: np.ndarray, least: float, ends: np.ndarray | float) -> None:
    if not ((least <= values) & (values < ends)).all():
        raise ValueError("a number of the thoughts is out of its range")
