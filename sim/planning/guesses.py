"""An agent's start as the search reads it, and the least that a subgoal can cost from there.

The paper counts a subgoal's unmet facts, which is too much where one action brings several about, or costs under 1.
Here each counts for its least share in the cost of an action, and the tables of `bounds.py` may raise that sum.
"""

from typing import NamedTuple

import numpy as np

from ..jit import helper, inlined, int64, kernel
from .beliefs import ENOUGH
from .bounds import Bounds, span
from .problems import BITS, GOAL, Problem
from .task import FORMS, NONE, UNSURE, Form

LEAST_COST = 2.0**-20  # a step that cost nothing could be planned again and again, with no progress
_GRAIN = 1024  # shares of a cost are rounded down to so many parts of 1, so that their sums are exact
_MODULUS = 67  # no two powers of two in a word leave the same remainder
_PLACES = np.zeros(_MODULUS, np.int64)
_PLACES[[2**place % _MODULUS for place in range(BITS)]] = range(BITS)


class Start(NamedTuple):
    """One agent's, with scratch space."""

    held: np.ndarray  # (W,) int64
    settled: np.ndarray  # (W,) int64: what holds for good, and need never be asked for
    prices: np.ndarray  # (P,): the least share that an atom has in the cost of an action that adds it
    is_exclusive: np.ndarray  # bool: for each group, that no two of its atoms hold
    wanted: np.ndarray  # (P,) int64: the atoms of the subgoal that is expanded
    weighed: np.ndarray  # (P,) int64: those of the subgoal that is guessed at
    tried: np.ndarray  # (A,) int64: the last node for which each action was tried


@kernel
def starts_of(literals: np.ndarray, beliefs: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """(N, P) bool: the atoms that hold for some rows, as `beliefs.holds` has it, which takes longer than most plans."""
    starts = np.empty((len(rows), len(literals)), np.bool_)
    for agent in range(len(rows)):
        own, starts[agent, GOAL] = beliefs[min(rows[agent], len(beliefs) - 1)], False
        for atom in range(GOAL + 1, len(literals)):
            truth = own[literals[atom] // FORMS]
            truth = 2 * abs(truth - UNSURE) if literals[atom] & Form.KNOWN.value else truth
            starts[agent, atom] = truth <= ENOUGH if literals[atom] & Form.FALSE.value else truth >= ENOUGH
    return starts


@kernel
def costs_of(actions: np.ndarray, count: int, costs: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """(N or 1, count), with the ways. Sums of float32 are exact in float64, so plans tie in whatever order they add."""
    own = np.zeros((len(rows) if len(costs) > 1 else 1, count))
    for agent in range(len(own)):
        row = costs[min(rows[agent], len(costs) - 1)]
        for action in range(len(actions)):
            cost = row[actions[action]]
            own[agent, action] = max(cost, LEAST_COST) if cost < np.inf else np.inf
    return own


@helper
def begin(problem: Problem, holds: np.ndarray, costs: np.ndarray, start: Start) -> None:
    for word in range(len(start.held)):
        held, doubled = 0, 0
        for atom in range(word * BITS, min((word + 1) * BITS, len(holds))):
            opposite = problem.opposites[atom]
            held |= int64(holds[atom]) << (atom - word * BITS)
            doubled |= int64((opposite != NONE) & holds[opposite]) << (atom - word * BITS)
            start.prices[atom] = np.inf
        # Where a fact and its negation both hold, a subgoal has to remember which of them the plan counts on.
        start.held[word], start.settled[word] = held, held & problem.lasting[word] & ~doubled
    for group in range(len(start.is_exclusive)):
        members = 0
        for index in span(problem.groups, group):
            members += holds[problem.groups.literals[index]]
        start.is_exclusive[group] = members <= 1
    for action in range(len(costs)):
        start.tried[action], gains = NONE, 0
        for index in span(problem.adds, action):
            gains += not holds[problem.adds.literals[index]]
        if gains and costs[action] < np.inf:
            share = costs[action] if gains == 1 else np.floor(costs[action] * _GRAIN / gains) / _GRAIN
            for index in span(problem.adds, action):
                atom = problem.adds.literals[index]
                start.prices[atom] = min(start.prices[atom], share)


@inlined
def _lowest(bits: int) -> int:
    return _PLACES[np.uint64(bits & -bits) % np.uint64(_MODULUS)]


@inlined
def _append(bits: int, word: int, atoms: np.ndarray, count: int) -> int:
    while bits:
        atoms[count] = word * BITS + _lowest(bits)
        bits, count = bits & (bits - 1), count + 1
    return count


@inlined
def list_atoms(subgoals: np.ndarray, node: int, held: np.ndarray, atoms: np.ndarray) -> tuple[int, int]:
    """Write a subgoal's atoms, first those that do not hold at the start. How many those are, and how many all."""
    count = int64(0)
    for word in range(len(held)):
        count = _append(subgoals[node, word] & ~held[word], word, atoms, count)
    unmet = count
    for word in range(len(held)):
        count = _append(subgoals[node, word] & held[word], word, atoms, count)
    return unmet, count


@inlined
def _dearest(pairs: np.ndarray, atoms: np.ndarray, unmet: int, count: int) -> float:
    most = 0.0
    for place in range(unmet):
        row = pairs[atoms[place]]
        for other in range(place, count):
            most = max(most, row[np.uint64(atoms[other])])
    return most


@inlined
def guess_at(bounds: Bounds, start: Start, subgoals: np.ndarray, node: int) -> tuple[float, int]:
    """The greatest of the lower bounds on what a subgoal costs, and the effort that it took."""
    atoms, guess = start.weighed, 0.0
    unmet, count = list_atoms(subgoals, node, start.held, atoms)
    for place in range(unmet):
        guess += start.prices[atoms[place]]
    if len(bounds.pairs):
        guess = max(guess, _dearest(bounds.pairs, atoms, unmet, count))
    if len(bounds.landmarks):
        landmarks, total = 0, _dearest(bounds.remainders, atoms, unmet, count) if len(bounds.remainders) else 0.0
        for place in range(unmet):
            landmarks |= bounds.landmarks[atoms[place]]
        while landmarks:
            total, landmarks = total + bounds.weights[_lowest(landmarks)], landmarks & (landmarks - 1)
        guess = max(guess, total)
    return guess, 2 * unmet * count
