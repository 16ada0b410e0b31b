"""Goals acted out in symbols alone, by one agent in a world that nobody else changes."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ..jit import Row
from .beliefs import apply
from .choosing import Chooser, satisfied
from .task import CHOICE, FORMS, NONE, UNSURE, Aim, Form, Outlooks, Task, Verdict


def rehearse(task: Task, importances: np.ndarray, planner: str, beliefs: np.ndarray | None = None) -> Iterator[Row]:
    """Each CHOICE, until every goal is reached or given up. The agent knows the world, unless given beliefs (F,).

    An action that was chosen on a false belief does nothing but correct it, and has that precondition as its `cause`.
    """
    chooser, world = Chooser(task, planner), task.initial.copy()
    beliefs = np.array(world if beliefs is None else beliefs, np.float32)
    wants = np.array(importances, np.float32).reshape(len(task.aims))
    pursued, seen = np.array([NONE], np.int32), set()
    while True:
        are_met = satisfied(task, beliefs[None])[0]
        for goal in np.flatnonzero(are_met & (task.aims == Aim.REALIZE) & (wants > 0)):
            wants[goal] = 0
            yield from _illusions(task, goal, beliefs, world)
        for choice in _next(chooser, task, Outlooks(beliefs[None], wants[None], task.costs[None]), pursued):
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
                choice["cause"] = _attempt(task, action, beliefs, world)
            yield choice
            is_as_planned = action != NONE and choice["cause"] == NONE
            if not is_as_planned or (satisfied(task, beliefs[None])[0] != are_met).any():
                break


def _next(chooser: Chooser, task: Task, outlooks: Outlooks, pursued: np.ndarray) -> Iterator[Row]:
    """One choice; or a plan as far as its first look, since the rest of a cheapest plan is one too."""
    if not chooser.is_goap:
        yield chooser.choose(outlooks, pursued, np.zeros(1))[0]
        return
    (choice,), _, actions = chooser.plans(outlooks, pursued, np.zeros(1))
    yield choice.copy()
    for done, action in pairwise(actions):
        if (task.effects.of(done) % FORMS >= Form.KNOWN).any():
            return
        choice["action"], choice["rank"] = action, choice["rank"] - task.costs[done]
        yield choice.copy()


def _illusions(task: Task, goal: int, beliefs: np.ndarray, world: np.ndarray) -> Iterator[Row]:
    """The failure of a goal that seems to hold only because nothing can tell that it does not."""
    facts, forms = np.divmod(task.ways.literals[task.goals[task.ways.owners] == goal], FORMS)
    assumed, informed = facts[(forms < Form.KNOWN) & (beliefs[facts] == UNSURE)], beliefs.copy()
    informed[assumed] = world[assumed]
    if not satisfied(task, informed[None])[0, goal]:
        cause = FORMS * assumed[0] + Form.KNOWN
        yield np.array([(Verdict.UNREACHABLE, goal, NONE, np.inf, cause)], CHOICE)[0]


def _attempt(task: Task, action: int, beliefs: np.ndarray, world: np.ndarray) -> int:
    """Gives the precondition that is false, or NONE."""
    for literal in task.preconditions.of(action):
        fact, form = divmod(literal, FORMS)
        if form < Form.KNOWN and world[fact] != (form == Form.TRUE):
            beliefs[fact] = world[fact]
            return literal
    apply(task.effects.of(action), beliefs, world)
    return NONE
