"""Goals acted out in symbols alone, by one agent in a world that nobody else changes."""

from collections.abc import Iterator

import numpy as np

from ..jit import Row
from .beliefs import apply
from .choosing import Chooser, satisfied
from .task import FORMS, NONE, Aim, Form, Outlooks, Task, Verdict


def rehearse(task: Task, importances: np.ndarray, planner: str, beliefs: np.ndarray | None = None) -> Iterator[Row]:
    """Each CHOICE, until every goal is reached or given up. The agent knows the world, unless given beliefs (F,).

    An action that was chosen on a false belief does nothing but correct it.
    """
    chooser, world = Chooser(task, planner), task.initial.copy()
    beliefs = np.array(world if beliefs is None else beliefs, np.float32)
    wants = np.array(importances, np.float32).reshape(len(task.aims))
    pursued, seen = np.array([NONE], np.int32), set()
    while True:
        wants[satisfied(task, beliefs[None])[0] & (task.aims == Aim.REALIZE)] = 0
        choice = chooser.choose(Outlooks(beliefs[None], wants[None], task.costs[None]), pursued, np.zeros(1))[0]
        if choice["verdict"] == Verdict.CONTENT:
            return
        pursued[0], action = choice["goal"], choice["action"]
        state = b"".join(array.tobytes() for array in (world, beliefs, wants, pursued))
        if state in seen:  # as when it forgets what it has found out
            choice["verdict"], choice["action"], action = Verdict.CONFLICTED, NONE, NONE
        seen.add(state)
        if action == NONE:
            wants[pursued] = 0
        else:
            _attempt(task, action, beliefs, world)
        yield choice


def _attempt(task: Task, action: int, beliefs: np.ndarray, world: np.ndarray) -> None:
    for literal in task.preconditions.of(action):
        fact, form = divmod(literal, FORMS)
        if form < Form.KNOWN and world[fact] != (form == Form.TRUE):
            beliefs[fact] = world[fact]
            return
    apply(task.effects.of(action), beliefs, world)
