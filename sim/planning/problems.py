"""The part of a Task that bears on one goal, in the form that the search reads.

An atom is a literal that something asks for. Each way to the goal is an action that costs nothing and adds the atom
GOAL. A set of atoms is a row of words, with a bit for each.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from .task import FORMS, NONE, Form, Lists, Task, lists_of

GOAL = 0  # the atom
BITS = 63  # in a word, which is never negative
LEAST_COST = 2.0**-20  # a step that cost nothing could be planned again and again, with no progress


class Need(NamedTuple):
    literal: int
    is_implied: bool = False  # the knowledge of a fact that is asked for, where the author did not ask for that too


class Operator(NamedTuple):
    needs: tuple[Need, ...]  # in the written order
    adds: frozenset[Need] = frozenset()
    deletes: frozenset[Need] = frozenset()
    is_look: bool = False


class Problem(NamedTuple):
    """With P atoms in W words, and A actions, of which the ways come last."""

    preconditions: Lists  # of atoms
    adds: Lists
    deletes: Lists
    achievers: Lists  # the actions that add each atom
    needed: np.ndarray  # (A, W) int64: the preconditions
    added: np.ndarray  # (A, W)
    sensed: np.ndarray  # (A, W): the knowledge that a look adds
    lasting: np.ndarray  # (W,): what no action deletes
    opposites: np.ndarray  # (P,) int32, or NONE


class Excerpt(NamedTuple):
    """A Problem, and what its numbers stand for in the Task."""

    problem: Problem
    conflicts: np.ndarray  # (A, W) int64: what cannot hold after each action, whatever is believed
    actions: np.ndarray  # int32: of the Task, for those that are not ways
    literals: np.ndarray  # (P,) int32; NONE for GOAL
    is_implied: np.ndarray  # (P,) bool
    is_sensed: np.ndarray  # (P,) bool: it is a fact, or its negation, that some action senses

    def costs_of(self, costs: np.ndarray) -> np.ndarray:
        """In float64, where sums of float32 are exact, so that plans of equal cost tie in whatever order they add."""
        own = np.zeros((len(costs), len(self.conflicts)))
        own[:, : len(self.actions)] = np.maximum(costs[:, self.actions], LEAST_COST)
        own[np.isnan(own)] = np.inf
        return own


class Operators:
    """A Task's actions, with the looks that their preconditions imply and the knowledge that their effects do."""

    def __init__(self, task: Task) -> None:
        self.task = task
        effects = [task.effects.of(action).tolist() for action in range(len(task.steps))]
        senses = [_sensed_by(one) for one in effects]
        self.sensed = set[int]().union(*senses)
        self.operators = [
            _operator(self._needs(task.preconditions.of(action).tolist(), own), effects[action], bool(own))
            for action, own in enumerate(senses)
        ]
        self.achievers = defaultdict[Need, list[int]](list)
        for action, operator in enumerate(self.operators):
            for need in operator.adds:
                self.achievers[need].append(action)

    def _needs(self, literals: list[int], own: Collection[int] = ()) -> tuple[Need, ...]:
        needs = []
        for literal in literals:
            fact, known = literal // FORMS, _known(literal)
            if fact in self.sensed and fact not in own and known not in literals and known ^ 1 not in literals:
                needs.append(Need(known, True))
            needs.append(Need(literal))
        return tuple(dict.fromkeys(needs))

    def excerpt(self, goal: int) -> Excerpt:
        task = self.task
        ways = [Operator(self._needs(task.ways.of(way).tolist())) for way in np.flatnonzero(task.goals == goal)]
        ways = [way._replace(adds=frozenset([Need(NONE)])) for way in ways if _is_consistent(way)]
        atoms, actions = {Need(NONE): GOAL}, set[int]()
        waiting = [need for way in ways for need in way.needs]
        for need in waiting:
            if need not in atoms:
                atoms[need] = len(atoms)
                for action in self.achievers.get(need, ()):
                    if action not in actions and _is_consistent(self.operators[action]):
                        actions.add(action)
                        waiting += self.operators[action].needs
        literals = np.array([need.literal for need in atoms], np.int32)
        return Excerpt(
            *_problem([*(self.operators[action] for action in sorted(actions)), *ways], atoms),
            np.array(sorted(actions), np.int32),
            literals,
            np.array([need.is_implied for need in atoms]),
            np.isin(literals // FORMS, list(self.sensed)) & (literals % FORMS < Form.KNOWN),
        )


def _known(literal: int) -> int:
    return literal - literal % FORMS + Form.KNOWN


def _sensed_by(effects: list[int]) -> set[int]:
    changed = {literal // FORMS for literal in effects if literal % FORMS < Form.KNOWN}
    return {literal // FORMS for literal in effects if literal % FORMS == Form.KNOWN} - changed


def _is_consistent(operator: Operator) -> bool:
    return not any(Need(need.literal ^ 1) in operator.needs for need in operator.needs)


def _operator(needs: tuple[Need, ...], effects: list[int], is_look: bool) -> Operator:
    outcome = {}  # of a literal and its opposite, the later stands
    for literal in effects:
        outcome[_known(literal) // 2] = _known(literal)
        outcome[literal // 2] = literal
    adds = {Need(literal, is_implied) for literal in outcome.values() for is_implied in (False, True)}
    deletes = frozenset(Need(need.literal ^ 1, need.is_implied) for need in adds)
    return Operator(needs, frozenset(adds.difference(needs)), deletes, is_look)


def _problem(operators: list[Operator], atoms: dict[Need, int]) -> tuple[Problem, np.ndarray]:
    preconditions = [[atoms[need] for need in operator.needs] for operator in operators]
    adds = [sorted(atoms[need] for need in operator.adds if need in atoms) for operator in operators]
    deletes = [sorted(atoms[need] for need in operator.deletes if need in atoms) for operator in operators]
    opposites = [atoms.get(Need(need.literal ^ 1, need.is_implied), NONE) for need in atoms]
    achievers: list[list[int]] = [[] for _ in atoms]
    for action, added_atoms in enumerate(adds):
        for atom in added_atoms:
            achievers[atom].append(action)

    def words_of(sets: Sequence[Sequence[int]]) -> np.ndarray:
        words, lists = np.zeros((len(sets), len(atoms) // BITS + 1), np.int64), lists_of(sets)
        places, bits = np.divmod(lists.literals.astype(np.int64), BITS)
        np.bitwise_or.at(words, (np.repeat(np.arange(len(sets)), np.diff(lists.starts)), places), 1 << bits)
        return words

    added, deleted = words_of(adds), words_of(deletes)
    knowledge = words_of([[atom for need, atom in atoms.items() if need.literal % FORMS == Form.KNOWN]])
    sensed = added & knowledge * np.array([operator.is_look for operator in operators], np.int64)[:, None]
    denied = words_of([[opposites[atom] for atom in one if opposites[atom] != NONE] for one in preconditions])
    lists = (lists_of(one) for one in (preconditions, adds, deletes, achievers))
    lasting = ~np.bitwise_or.reduce(deleted, axis=0)
    problem = Problem(*lists, words_of(preconditions), added, sensed, lasting, np.array(opposites, np.int32))  # type: ignore[call-arg]
    return problem, deleted | denied & ~added
