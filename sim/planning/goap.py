"""Goal-oriented action planning (after Prévost and others 2019): plans of least cost, on what each agent believes.

Everyone gets a short search with a bound that costs next to nothing. Only those whom it fails pay for tables.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from .beliefs import ENOUGH, certainty
from .bounds import Bounds, landmarks_from, pairs_from
from .guesses import costs_of, starts_of
from .problems import GOAL, Excerpt, Operators
from .regression import search
from .shortfalls import cause_of
from .task import CHOICE, FORMS, NONE, Outlooks, Plans, Task, Verdict

SHORT_NODES = 1024  # of the search that has no tables, which then has taken about as long as they do
MIDDLE_NODES = 4096  # of the search that has the pairs, but no landmarks
MOST_NODES = 2_000_000
MOST_BYTES = 256 << 20
MOST_PAIRED = 2048  # atoms; the table of pairs is not made for more
MOST_PAIRINGS = 8_000_000  # nor for a greater product of atoms and actions
REMEMBERED = 256  # answers of the longer searches
_NODE_BYTES = 64  # beside its subgoal


class Answer(NamedTuple):
    verdict: int
    cost: float = 0.0
    actions: tuple[int, ...] = ()  # of the Excerpt
    cause: int = NONE


class Planner:
    """A plan depends only on its agent's beliefs and costs: not on who else plans, nor on what was planned before."""

    def __init__(self, task: Task, most_nodes: int = MOST_NODES) -> None:
        self.task, self.most_nodes = task, most_nodes
        self._operators = Operators(task)
        self._excerpts: dict[int, Excerpt] = {}
        self._answers: dict[tuple[int, bytes], Answer] = {}

    def plan(self, outlooks: Outlooks, goals: np.ndarray) -> Plans:
        """For each agent's goal. The verdict is CONTENT, with no steps, if that holds already or is NONE."""
        beliefs, costs = (np.require(table, np.float32, ["C", "W"]) for table in (outlooks.beliefs, outlooks.costs))
        outlooks, choices = Outlooks(beliefs, outlooks.importances, costs), np.zeros(len(goals), CHOICE)
        choices["goal"], choices["action"], choices["cause"] = goals, NONE, NONE
        owners, steps = [np.zeros(0, np.int64)], [np.zeros(0, np.int32)]
        for goal in set(goals.tolist()) - {NONE}:
            for agents, actions in self._plan(goal, outlooks, np.flatnonzero(goals == goal), choices):
                owners.append(agents)
                steps.append(actions)
        doers = np.concatenate(owners)
        order = np.argsort(doers, kind="stable")
        actions, starts = np.concatenate(steps)[order], np.searchsorted(doers[order], np.arange(len(goals) + 1))
        has_plan = starts[1:] > starts[:-1]
        choices["action"][has_plan] = actions[starts[:-1][has_plan]]
        return Plans(choices, starts.astype(np.int32), actions)

    def _plan(
        self, goal: int, outlooks: Outlooks, rows: np.ndarray, choices: np.ndarray
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Fills in some rows' choices, and yields the steps of their plans, with the row of each."""
        if goal not in self._excerpts:
            self._excerpts[goal] = self._operators.excerpt(goal)
        excerpt = self._excerpts[goal]
        starts = starts_of(excerpt.literals, outlooks.beliefs, rows)
        costs = costs_of(excerpt.actions, len(excerpt.conflicts), outlooks.costs, rows)
        limit = min(SHORT_NODES, self.most_nodes)
        verdicts, totals, lengths, actions = search(excerpt.problem, Bounds(excerpt.conflicts), starts, costs, limit)
        choices["verdict"][rows], choices["rank"][rows] = verdicts, totals
        yield np.repeat(rows, lengths), excerpt.actions[actions]
        if len(others := np.flatnonzero(verdicts >= Verdict.UNREACHABLE)):
            beliefs = outlooks.beliefs[rows[others] % len(outlooks.beliefs)]
            doubts = np.zeros((len(others), len(excerpt.literals)), bool)
            facts = excerpt.literals[excerpt.is_sensed] // FORMS
            doubts[:, excerpt.is_sensed] = certainty(beliefs[:, facts]) < ENOUGH
            answers = [
                self._answer(goal, starts[other], doubted, costs[other % len(costs)])
                for other, doubted in zip(others, doubts, strict=True)
            ]
            rows = rows[others]
            choices["verdict"][rows], choices["rank"][rows], plans, choices["cause"][rows] = zip(*answers, strict=True)
            yield np.repeat(rows, list(map(len, plans))), excerpt.actions[[step for plan in plans for step in plan]]

    def _answer(self, goal: int, start: np.ndarray, doubted: np.ndarray, costs: np.ndarray) -> Answer:
        key = goal, start.tobytes() + doubted.tobytes() + costs.tobytes()
        answer = self._answers.pop(key, None) or self._reconsider(self._excerpts[goal], start, doubted, costs)
        self._answers[key] = answer
        if len(self._answers) > REMEMBERED:
            del self._answers[next(iter(self._answers))]
        return answer

    def _reconsider(self, excerpt: Excerpt, start: np.ndarray, doubted: np.ndarray, costs: np.ndarray) -> Answer:
        """Where beliefs allow no plan, one hopes that a look will prove a doubt right, and then does without looks."""
        answer, singles = self._solve(excerpt, start, costs)
        if answer.verdict == Verdict.UNREACHABLE and (doubted & ~start).any():
            hopeful, _ = self._solve(excerpt, start | doubted, costs)
            if hopeful.verdict != Verdict.UNREACHABLE:
                return hopeful
        for waived in (excerpt.is_implied & (singles == np.inf), excerpt.is_implied):
            if answer.verdict == Verdict.UNREACHABLE and (waived & ~start).any():
                start = start | waived
                answer, _ = self._solve(excerpt, start, costs)
        return answer

    def _solve(self, excerpt: Excerpt, start: np.ndarray, costs: np.ndarray) -> tuple[Answer, np.ndarray]:
        """With the least cost of each atom."""
        for bounds, singles, limit in self._tiers(excerpt, start, costs):
            if singles[GOAL] == np.inf:
                break
            verdicts, totals, _, actions = search(excerpt.problem, bounds, start[None], costs[None], limit)
            if verdicts[0] < Verdict.UNREACHABLE:
                return Answer(int(verdicts[0]), float(totals[0]), tuple(actions.tolist())), singles
            if verdicts[0] == Verdict.UNREACHABLE:
                break
        else:
            return Answer(Verdict.TOO_HARD), singles
        cause = cause_of(excerpt.problem, start, costs, singles, bounds.pairs)
        return Answer(Verdict.UNREACHABLE, cause=int(excerpt.literals[cause])), singles

    def _tiers(
        self, excerpt: Excerpt, start: np.ndarray, costs: np.ndarray
    ) -> Iterator[tuple[Bounds, np.ndarray, int]]:
        """Ever stronger bounds, each with the least costs of the atoms and the nodes that its search may have."""
        problem, bounds = excerpt.problem, Bounds(excerpt.conflicts.copy())
        limit = min(self.most_nodes, MOST_BYTES // (_NODE_BYTES + problem.lasting.nbytes))
        is_paired = len(start) <= MOST_PAIRED and len(start) * len(costs) <= MOST_PAIRINGS
        if is_paired:
            bounds = bounds._replace(pairs=pairs_from(problem, start, costs, bounds.conflicts))
            yield bounds, bounds.pairs.diagonal(), min(MIDDLE_NODES, limit)
        landmarks, weights, left, singles = landmarks_from(problem, start, costs)
        bounds = bounds._replace(landmarks=landmarks, weights=weights)
        if is_paired:
            bounds = bounds._replace(remainders=pairs_from(problem, start, left, bounds.conflicts[:0]))
        yield bounds, bounds.pairs.diagonal() if is_paired else singles, limit
