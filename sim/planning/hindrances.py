"""What stands in the way of a literal that cannot be had: the action that comes nearest, and what that lacks."""

import numpy as np

from .beliefs import holds
from .goals import any_in
from .task import FORMS, NONE, Form, Task


def hindrances(task: Task, beliefs: np.ndarray, costs: np.ndarray, causes: np.ndarray) -> np.ndarray:
    """(N, 2): an action or NONE, and a literal, which is NONE where the action lacks nothing but is ruled out.

    Beliefs are (N, F), costs (N or 1, A) and causes (N,). A cause that no action brings about stays as it is.
    """
    is_allowed = np.broadcast_to(np.isfinite(costs), (len(causes), len(task.steps)))
    held = holds(beliefs, np.arange(FORMS * len(task.facts)))
    keys = np.c_[np.packbits(np.c_[held, is_allowed], axis=1), causes]
    _, firsts, which = np.unique(keys, return_index=True, return_inverse=True, axis=0)
    return np.array([_hindrance(task, held[row], is_allowed[row], causes[row]) for row in firsts])[which.ravel()]


def _hindrance(task: Task, held: np.ndarray, is_allowed: np.ndarray, cause: int) -> tuple[int, int]:
    effects, needs = task.effects.literals, task.preconditions
    doers = task.effects.owners
    can_hold, count = held.copy(), 0
    while count < (count := int(can_hold.sum())):
        gained = effects[(is_allowed & ~any_in(~can_hold[None, needs.literals], needs.starts)[0])[doers]]
        can_hold[gained] = can_hold[gained - gained % FORMS + Form.KNOWN] = True
    lacks = {int(action): needs.of(action)[~can_hold[needs.of(action)]] for action in doers[effects == cause]}
    if not lacks or can_hold[cause]:
        return NONE, cause
    action = min(lacks, key=lambda action: len(lacks[action]))
    return action, int(np.r_[lacks[action], NONE][0])
