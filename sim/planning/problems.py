"""The part of a Task that bears on one goal, in the form that the search reads.

An atom is a literal that something asks for. Each way to the goal is an action that costs nothing and adds the atom
GOAL. A set of atoms is a row of words, with a bit for each.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from .mutexes import groups_of
from .task import FORMS, NONE, Form, Lists, Task, lists_of

GOAL = 0  # the atom
BITS = 63  # in a word, which is never negative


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
    groups: Lists  # of atoms that exclude each other, for one who starts with no two of them
    touched: Lists  # the groups that each action needs an atom of
    rivals: np.ndarray  # (T, W) int64, for each of those: the members that the action neither needs nor adds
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
    achievers = _inverse(adds, len(atoms))

    def words_of(sets: Sequence[Sequence[int]]) -> np.ndarray:
        words, lists = np.zeros((len(sets), len(atoms) // BITS + 1), np.int64), lists_of(sets)
        places, bits = np.divmod(lists.literals.astype(np.int64), BITS)
        np.bitwise_or.at(words, (lists.owners, places), 1 << bits)
        return words

    needed, added, deleted = words_of(preconditions), words_of(adds), words_of(deletes)
    knowledge = words_of([[atom for need, atom in atoms.items() if need.literal % FORMS == Form.KNOWN]])
    sensed = added & knowledge * np.array([operator.is_look for operator in operators], np.int64)[:, None]
    denied = words_of([[opposites[atom] for atom in one if opposites[atom] != NONE] for one in preconditions])
    consumed = [[atom for atom in needs if atom in gone] for needs, gone in zip(preconditions, deletes, strict=True)]
    groups = [sorted(group) for group in groups_of(consumed, adds, achievers)]
    memberships = _inverse(groups, len(atoms))
    touched = lists_of([sorted({group for atom in needs for group in memberships[atom]}) for needs in preconditions])
    problem = Problem(
        lists_of(preconditions),
        lists_of(adds),
        lists_of(deletes),
        lists_of(achievers),
        lists_of(groups),
        touched,
        words_of(groups)[touched.literals] & np.repeat(~(needed | added), np.diff(touched.starts), axis=0),
        needed,
        added,
        sensed,
        ~np.bitwise_or.reduce(deleted, axis=0),
        np.array(opposites, np.int32),
    )
    return problem, deleted | denied & ~added


def _inverse(lists: list[list[int]], count: int) -> list[list[int]]:
    """The lists that each atom is in."""
    inverse: list[list[int]] = [[] for _ in range(count)]
    for number, atoms in enumerate(lists):
        for atom in atoms:
            inverse[atom].append(number)
    return inverse
