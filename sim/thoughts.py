"""What agents with goals wanted, believed and chose, as a Recording keeps it."""

from dataclasses import dataclass, field
from enum import IntEnum

import numpy as np


class Event(IntEnum):
    CHOSE = 0  # an action for a goal
    SUCCEEDED = 1  # in the action
    FAILED = 2  # in the action: `cause` is the precondition that did not hold, or -1 if its behavior failed
    WANTED = 3  # the goal from now on, with `value` as its importance; at 0, no longer
    REACHED = 4  # the goal
    GAVE_UP = 5  # the goal, for a `verdict` and a `cause`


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


@dataclass(frozen=True)
class Thoughts:
    topics: dict[int, Topics] = field(default_factory=dict)  # by the crowd's key
    thoughts: np.ndarray = field(default_factory=lambda: np.zeros(0, THOUGHT))
    beliefs: np.ndarray = field(default_factory=lambda: np.zeros(0, BELIEF))
