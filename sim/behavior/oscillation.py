"""Finds machines that go back and forth on every step (Lamarche 2003, section 3.2.3)."""

import numpy as np

from ..journal import BY_SIGNAL, Journal, Outline, TransitionOutline
from ..recording import Problem
from ..words import people
from .syntax import Where

FLIPS = 8  # on steps in a row


def oscillations(journal: Journal, crowds: dict[int, str]) -> list[Problem]:
    """One for each pair of transitions between which a machine oscillated."""
    changes = journal.changes[journal.changes["transition"] != BY_SIGNAL]
    if len(changes) <= FLIPS:
        return []
    changes = changes.take(np.lexsort((changes["machine"], changes["agent"])))
    agents, machines, transitions = changes["agent"], changes["machine"], changes["transition"]
    is_next = (np.diff(agents) == 0) & (np.diff(machines) == 0) & (np.diff(changes["step"]) == 1)
    is_next &= np.diff(changes["state"]) != 0
    is_flip = is_next[1:] & is_next[:-1] & (transitions[2:] == transitions[:-2])
    totals = np.r_[0, np.cumsum(is_flip)]
    starts = np.flatnonzero(totals[FLIPS - 2 :] - totals[: 2 - FLIPS] == FLIPS - 2)
    pairs = np.sort(np.c_[transitions[starts], transitions[starts + 1]], axis=1)
    cases = np.unique(np.c_[machines[starts], pairs, agents[starts]], axis=0)
    found, counts = np.unique(cases[:, :3], axis=0, return_counts=True)
    return [
        _problem(journal.outlines[machine], crowds, count, one, other)
        for (machine, one, other), count in zip(found.tolist(), counts.tolist(), strict=True)
    ]


def _problem(outline: Outline, crowds: dict[int, str], count: int, first: int, second: int) -> Problem:
    one, other = outline.transitions[first], outline.transitions[second]
    states, crowd = (
        f'"{outline.states[one.origin].name}" and "{outline.states[one.target].name}"',
        crowds[outline.crowd],
    )
    what = f'"{outline.machine}" oscillates between {states} on every step, for {people(count)} of "{crowd}"'
    return Problem(crowd, "OSCILLATES", count, f"{Where(*one.where)}: {what}: {_remedy(one, other)}")


def _remedy(one: TransitionOutline, other: TransitionOutline) -> str:
    names = f'"{one.name}" and "{other.name}"'
    if one.preference is not None and other.preference is not None and one.preference * other.preference < 0:
        if one.preference + other.preference:
            values = f"{one.preference:g} and {other.preference:g}"
            return f"give {names} opposite preferences, and not {values}, or give one a condition"
        return "it is outweighed one way and then the other, so steady the priorities, or mend its rival"
    return f"give {names} conditions that do not hold together, or opposite preferences"
