"""Ties a crowd's grounded actions to the scene: to their machines, and to the objects that they name."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...bcool.folding import LEAST_COST
from ...bcool.grounding import Grounded
from ...behavior.parameters import HANDS
from ...behavior.runs import Call, Run
from ...draws import uniform
from ...errors import FootfallError
from ...planning.task import Step
from ..targets import Sort, each_value, handles
from .deeds import Formula, Key, Repertoire

ONESELF = -1.0  # in place of a target: the agent
PAIRS_AT_ONCE = 200_000  # of an agent and an action, which bounds the memory that senses take


class Pairing(Call):
    """Agents, each with the instances of an action. An agent may be there many times, with other instances."""

    __slots__ = ("instances", "picks")

    def __init__(self, run: Run, local: np.ndarray, instances: np.ndarray, picks: np.ndarray) -> None:
        """`picks` has each one's row of `instances`."""
        super().__init__(run, local)
        self.instances, self.picks = instances, picks

    def targets_at(self, place: int) -> np.ndarray:
        targets = self.instances[self.picks, place]
        return np.where(targets == ONESELF, handles(Sort.AGENT, self.rows), targets)

    def subset(self, index: np.ndarray) -> "Pairing":
        part = Pairing(self.run, self.local[index], self.instances, self.picks[index])
        part.site = self.site
        return part

    def where(self, truths: np.ndarray) -> Call | None:
        found = super().where(truths)
        return found if found is None or found is self else self.subset(truths.nonzero()[0])

    def draws(self, purpose: int = 0, is_lasting: bool = False) -> np.ndarray:
        return uniform(super().draws(purpose, is_lasting).view(np.int64), self.picks)


class Question(NamedTuple):
    """A formula, and the actions that it is asked for. Those that differ only in what it does not name share a row."""

    formula: Formula
    actions: np.ndarray
    instances: np.ndarray  # (B, P) targets
    rows: np.ndarray  # of `instances`, for each action


class Bindings:
    def __init__(self, run: Run, plan: Repertoire, grounded: Grounded, target_of: Callable[[str], float]) -> None:
        """`run` is the crowd's pursuit. `target_of` gives an instance's object, or ONESELF."""
        self.run, self.task, self.inlets = run, grounded.task, plan.inlets
        steps, numbers = self.task.steps, {key: number for number, key in enumerate(plan.deeds)}
        self.deeds = list(plan.deeds.values())
        self.numbers = np.array([numbers[_key_of(plan, step)] for step in steps], np.int64)  # each action's Deed
        self.instances = np.zeros((len(steps), len(plan.inlets)))
        for row, step in zip(self.instances, steps, strict=True):
            row[: len(step.arguments) + 1] = [target_of(name) for name in (step.owner, *step.arguments)]
        every = [(self.deeds[number], np.arange(len(steps))[at]) for number, at in each_value(self.numbers)]
        self._costs = [self._question(deed.cost, actions) for deed, actions in every if deed.cost]
        self._contexts = [self._question(deed.context, actions) for deed, actions in every if deed.context]

    def hand_over(self, local: np.ndarray, actions: np.ndarray) -> None:
        """Put actions' instances where their machines' arguments are read from."""
        pairing = Pairing(self.run, local, self.instances, actions)
        for place, index in enumerate(self.inlets):
            self.run.cells[index][local] = pairing.targets_at(place)

    @np.errstate(all="ignore")
    def costs(self, local: np.ndarray) -> np.ndarray:
        """(N or 1, A) float32 as they are now. One that is no number rules its action out, as a context check does."""
        if not (self._costs or self._contexts):
            return self.task.costs[None]
        costs = np.tile(self.task.costs, (len(local), 1))
        for question in self._costs:
            answers = self._ask(question, local)
            costs[:, question.actions] = np.where(np.isnan(answers), np.inf, np.maximum(answers, LEAST_COST))
        for question in self._contexts:
            costs[:, question.actions] += np.where(self._ask(question, local), 0, np.inf)
        return costs

    def _question(self, formula: Formula, actions: np.ndarray) -> Question:
        is_named = np.isin(np.arange(len(self.inlets)), formula.places)
        instances, rows = np.unique(self.instances[actions] * is_named, axis=0, return_inverse=True)
        return Question(formula, actions, instances, rows.ravel())

    def _ask(self, question: Question, local: np.ndarray) -> np.ndarray:
        count, answers = len(question.instances), []
        for some in np.array_split(local, min(len(local) * count // PAIRS_AT_ONCE + 1, len(local))):
            pairing = Pairing(self.run, some.repeat(count), question.instances, np.tile(np.arange(count), len(some)))
            answers.append(pairing.spread(question.formula.term.of(pairing)))
        return np.concatenate(answers).reshape(len(local), count)[:, question.rows]


def _key_of(plan: Repertoire, step: Step) -> Key:
    names = [(step.owner, *step.arguments)[place] for place in plan.hands[step.kind, step.name]]
    hands = tuple(name.rpartition(".")[2] for name in names)
    for name, hand in zip(names, hands, strict=True):
        if hand not in HANDS:
            remedy = f"give it another class than {' and '.join(HANDS)} have"
            raise FootfallError(f'"{step.name}" of "{step.kind}" takes "{name}" for a hand, which it is not: {remedy}')
    return step.kind, step.name, hands
