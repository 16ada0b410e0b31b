"""Checks the true world as actions succeed. Of those that cannot all succeed on one step, a draw decides."""

import numpy as np

from ...bcool.grounding import Grounded
from ...planning.task import FORMS, NONE, Form, Lists


class Referee:
    """One crowd's. Where people are is not checked again, as most actions move them, nor what they still know."""

    def __init__(self, grounded: Grounded, is_whereabouts: np.ndarray) -> None:
        self.needs = _padded(grounded.task.preconditions, ~is_whereabouts)
        self.changes = _padded(grounded.task.effects, ~grounded.is_private)

    def judge(self, truths: np.ndarray, actions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each, in the order in which they go: the precondition that is false or NONE, and whether it must wait.

        One waits to be judged again if another before it changes a fact that it needs.
        """
        needs, changes, turns = self.needs[actions], self.changes[actions], np.arange(len(actions))
        is_unmet = _are_false(truths, needs)
        causes = np.where(is_unmet.any(axis=1), needs[turns, is_unmet.argmax(axis=1)], NONE)
        at, places = (_are_false(truths, changes) & (causes == NONE)[:, None]).nonzero()
        firsts = np.full(truths.shape[1] + 1, len(actions))  # who first changes each fact; the last is for padding
        np.minimum.at(firsts, changes[at, places] // FORMS, at)
        return causes, (causes == NONE) & (firsts[needs // FORMS] < turns[:, None]).any(axis=1)


def _are_false(truths: np.ndarray, literals: np.ndarray) -> np.ndarray:
    return (literals != NONE) & (np.take_along_axis(truths, literals // FORMS, 1) != (literals % FORMS == Form.TRUE))


def _padded(lists: Lists, is_kept: np.ndarray) -> np.ndarray:
    """(A, L) the literals that say whether some facts are true, with NONE for the others and for padding."""
    counts, literals = np.diff(lists.starts), lists.literals
    table = np.full((len(counts), counts.max(initial=1)), NONE, np.int32)
    is_plain = is_kept[literals // FORMS] & (literals % FORMS < Form.KNOWN)
    table[np.arange(table.shape[1]) < counts[:, None]] = np.where(is_plain, literals, NONE)
    return table
