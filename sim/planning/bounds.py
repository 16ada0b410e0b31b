"""Least costs of reaching sets of atoms from one start. A backward search never changes its start, so they are tables.

The table of pairs is h2 (Haslum and Geffner 2000), and its infinite entries are the mutexes. They come from the
agent's own start, so they hold even if it believes what could never be so. The landmarks are those of LM-cut (Helmert
and Domshlak 2009), which add up over separate errands, where h2 sees only the two longest.
"""

from typing import NamedTuple

import numpy as np

from ..jit import helper, inlined, kernel
from .problems import BITS, GOAL, Problem
from .task import NONE, Lists

_NEVER = -2  # in place of the dearest precondition of an action that cannot be done


class Bounds(NamedTuple):
    """A table that has not been made is empty."""

    conflicts: np.ndarray  # (A, W) int64: what cannot hold after each action
    pairs: np.ndarray = np.zeros((0, 0))  # (P, P): the least cost of both atoms at once
    landmarks: np.ndarray = np.zeros(0, np.int64)  # (P,): a bit for each set of actions of which the atom needs one
    weights: np.ndarray = np.zeros(0)  # (BITS,): the part of its actions' costs that each landmark has taken
    remainders: np.ndarray = np.zeros((0, 0))  # (P, P): the pairs, at the costs that the landmarks have left


@inlined
def span(lists: Lists, index: int) -> range:
    return range(lists.starts[index], lists.starts[index + 1])


@kernel
def pairs_from(problem: Problem, start: np.ndarray, costs: np.ndarray, conflicts: np.ndarray) -> np.ndarray:
    """The table of pairs. What its mutexes rule out is added to `conflicts`, unless that is empty."""
    count = len(start)
    pairs, after = np.empty((count, count)), np.empty(count)
    for atom in range(count):
        for other in range(count):
            pairs[atom, other] = 0 if start[atom] and start[other] and problem.opposites[atom] != other else np.inf
    changed = np.zeros(count, np.int64)  # the last sweep in which each atom's row fell
    sweep, has_changed = 0, True
    while has_changed:
        sweep, has_changed = sweep + 1, False
        for action in range(len(costs)):
            is_due = costs[action] < np.inf and _is_due(problem.preconditions, action, changed, sweep - 1)
            if is_due and _beside(problem, pairs, action, after):
                for index in span(problem.adds, action):
                    has_changed |= _lower(pairs, problem.adds.literals[index], after, costs[action], changed, sweep)
    for action in range(len(conflicts)):
        is_possible = _beside(problem, pairs, action, after)
        for atom in range(count):
            if not is_possible or after[atom] == np.inf:
                conflicts[action, atom // BITS] |= 1 << atom % BITS
    return pairs


@inlined
def _is_due(preconditions: Lists, action: int, changed: np.ndarray, since: int) -> bool:
    is_due = preconditions.starts[action] == preconditions.starts[action + 1]
    for index in span(preconditions, action):
        is_due |= changed[preconditions.literals[index]] >= since
    return is_due


@helper
def _beside(problem: Problem, pairs: np.ndarray, action: int, after: np.ndarray) -> bool:
    """Whether an action can be done, and what it costs to be ready for it such that each atom holds after it."""
    needs, ready = problem.preconditions, 0.0
    for index in span(needs, action):
        for other in range(needs.starts[action], index + 1):
            ready = max(ready, pairs[needs.literals[index], needs.literals[other]])
    if ready == np.inf:
        return False
    if needs.starts[action] == needs.starts[action + 1]:
        for atom in range(len(after)):
            after[atom] = pairs[atom, atom]
    else:
        for atom in range(len(after)):
            after[atom] = ready
    for index in span(needs, action):
        row = pairs[needs.literals[index]]
        for atom in range(len(after)):
            after[atom] = row[atom] if row[atom] > after[atom] else after[atom]
    for index in span(problem.deletes, action):
        after[problem.deletes.literals[index]] = np.inf
    for index in span(problem.adds, action):
        after[problem.adds.literals[index]] = ready
    return True


@inlined
def _lower(pairs: np.ndarray, atom: int, after: np.ndarray, cost: float, changed: np.ndarray, sweep: int) -> bool:
    row, lower = pairs[atom], 0
    for other in range(len(row)):  # this loop runs in vectors, and mostly spares the next
        lower += after[other] + cost < row[other]
    if lower:
        for other in range(len(row)):
            if after[other] + cost < row[other]:
                row[other] = pairs[other, atom] = after[other] + cost
                changed[atom] = changed[other] = sweep
    return lower > 0


@kernel
def landmarks_from(
    problem: Problem, start: np.ndarray, costs: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Each atom's landmarks, their weights, the costs that they leave, and each atom's least cost by itself."""
    landmarks, weights, left = np.zeros(len(start), np.int64), np.zeros(BITS), costs.copy()
    singles, values, without = np.empty(len(start)), np.empty(len(start)), np.empty(len(costs))
    dearest, zone = np.zeros(len(costs), np.int64), np.zeros(len(start), np.int64)
    _relax(problem, start, costs, singles, dearest)
    for landmark in range(BITS):
        _relax(problem, start, left, values, dearest)
        if not 0 < values[GOAL] < np.inf:
            break
        weights[landmark] = _cut(problem, left, dearest, zone, without)
        for action in range(len(costs)):
            if without[action] == np.inf and dearest[action] != _NEVER:
                left[action] -= weights[landmark]
        _relax(problem, start, without, values, dearest)
        for atom in range(len(start)):
            if values[atom] == np.inf:
                landmarks[atom] |= 1 << landmark
    return landmarks, weights, left, singles


@helper
def _relax(problem: Problem, start: np.ndarray, costs: np.ndarray, values: np.ndarray, dearest: np.ndarray) -> None:
    """hmax: each atom's cost if nothing were ever undone, and each action's dearest precondition."""
    for atom in range(len(start)):
        values[atom] = 0 if start[atom] else np.inf
    has_changed = True
    while has_changed:
        has_changed = False
        for action in range(len(costs)):
            ready, dearest[action] = 0.0, NONE
            for index in span(problem.preconditions, action):
                atom = problem.preconditions.literals[index]
                if values[atom] > ready:
                    ready, dearest[action] = values[atom], atom
            done = ready + costs[action]
            if done == np.inf:
                dearest[action] = _NEVER
            for index in span(problem.adds, action):
                if done < values[problem.adds.literals[index]]:
                    values[problem.adds.literals[index]], has_changed = done, True


@helper
def _cut(problem: Problem, costs: np.ndarray, dearest: np.ndarray, zone: np.ndarray, without: np.ndarray) -> float:
    """The least cost of the actions into the zone from which the goal is free. `without` rules those out."""
    for atom in range(len(zone)):
        zone[atom] = atom == GOAL
    has_grown = True
    while has_grown:
        has_grown = False
        for action in range(len(costs)):
            is_free = costs[action] == 0 and dearest[action] >= 0
            if is_free and not zone[dearest[action]] and _enters(problem.adds, action, zone):
                zone[dearest[action]], has_grown = True, True
    least = np.inf
    for action in range(len(costs)):
        without[action] = np.inf if dearest[action] == _NEVER else 0
        is_outside = dearest[action] == NONE or (dearest[action] >= 0 and not zone[dearest[action]])
        if is_outside and _enters(problem.adds, action, zone):
            least, without[action] = min(least, costs[action]), np.inf
    return least


@inlined
def _enters(adds: Lists, action: int, zone: np.ndarray) -> bool:
    count = 0
    for index in span(adds, action):
        count += zone[adds.literals[index]]
    return count > 0
