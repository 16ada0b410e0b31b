"""Ordered selection of one action for a goal, with locks (Lamarche 2003, figure 4.3)."""

import math
from typing import NamedTuple

import numpy as np

from ..jit import Row, Rows, float64, helper, int64, kernel
from .causes import VISIT, explain
from .framing import Frame
from .goals import Picks
from .layering import Graph, Layers, activate, believe, first_unmet, graph_of, inhibit, is_allowed, layers_for, rank
from .task import CHOICE, FORMS, NONE, UNSURE, Form, Lists, Outlooks, Verdict

FORESIGHT = 256  # steps; selection that has neither failed nor gone round by then is trusted


class Desk(NamedTuple):
    """Scratch space, for one agent at a time."""

    layers: Layers
    free: Layers  # with no locks or inhibitions, ever
    visits: Rows  # VISIT
    imagined: np.ndarray  # (F,) float32: beliefs after the steps so far
    marked: np.ndarray  # (F,) float32: earlier ones, to which a circle would come back


class Scruples(NamedTuple):
    """Inhibitions, in the terms of a planner."""

    choices: np.ndarray  # (N,) CHOICE: INHIBITED where they stop selection outright
    costs: np.ndarray  # (N, A) float32: infinite where they rule an action out, and raised where they yield
    taboos: np.ndarray  # (N, A) int32: the literal for which it is ruled out, or NONE


def blank_choices(goals: np.ndarray) -> np.ndarray:
    choices = np.zeros(len(goals), CHOICE)
    choices["goal"], choices["action"], choices["cause"] = goals, NONE, NONE
    return choices


class Selector:
    """Works in the terms of a Frame."""

    def __init__(self, frame: Frame) -> None:
        self.graph, self.effects = graph_of(frame), frame.task.effects
        layers, beliefs = layers_for(self.graph), np.zeros(len(frame.task.facts), np.float32)
        self.desk = Desk(layers, layers_for(self.graph), np.zeros(len(layers.literals), VISIT), beliefs, beliefs.copy())

    def select(self, outlooks: Outlooks, picks: Picks, foresight: int = FORESIGHT) -> np.ndarray:
        """(N,) CHOICE. A failure that would come within so many further steps is given now."""
        choices = blank_choices(picks.goals)
        _select_all(self.graph, self.effects, self.desk, outlooks, picks.strengths, foresight, choices)
        return choices

    def scruples(self, outlooks: Outlooks, goals: np.ndarray) -> Scruples:
        shape = len(goals), self.graph.first_way
        scruples = Scruples(blank_choices(goals), np.empty(shape, np.float32), np.empty(shape, np.int32))
        _weigh_all(self.graph, self.desk, outlooks, scruples)
        return scruples


@kernel
def _select_all(
    graph: Graph, effects: Lists, desk: Desk, outlooks: Outlooks, strengths: np.ndarray, foresight: int, choices: Rows
) -> None:
    for row in range(len(choices)):
        choice, importances = choices[row], outlooks.importances[row]
        if choice.goal == NONE:
            continue
        costs = outlooks.costs[min(row, len(outlooks.costs) - 1)]
        for fact in range(len(desk.imagined)):
            desk.imagined[fact] = desk.marked[fact] = outlooks.beliefs[row, fact]
        choice.verdict = Verdict.SELECTED.value
        for step in range(foresight + 1):
            distance = _layer(graph, desk, desk.imagined, importances, costs, choice)
            if distance == math.inf or desk.layers.literals[graph.first_goal + choice.goal].holds:
                break
            action = _descend(graph, desk.layers, importances, float64(strengths[row]), choice)
            if step == 0:
                choice.action, choice.rank = action, distance
            if action == NONE or not _imagine(effects, desk.layers.literals, action, desk.imagined):
                break
            if _has_come_round(desk, step):
                choice.verdict = Verdict.CONFLICTED.value
                choice.cause = first_unmet(graph.adds, desk.layers.literals, action)  # which it does again and again
                break
        if choice.verdict != Verdict.SELECTED.value:
            choice.action, choice.rank = NONE, math.inf


@helper
def _layer(
    graph: Graph, desk: Desk, beliefs: np.ndarray, importances: np.ndarray, costs: np.ndarray, choice: Row
) -> float:
    """Gives the goal's rank. If it has none, the choice says why."""
    layers = desk.layers
    believe(graph, layers, beliefs, costs)
    goal = layers.literals[graph.first_goal + choice.goal]
    if goal.holds:
        return 0.0
    inhibit(graph, layers, importances)
    activate(graph, layers, importances, float64(0), np.bool_(False))
    rank(graph, layers)
    if goal.rank == math.inf:
        explain(graph, layers, desk.free, desk.visits, importances, choice)
    return goal.rank


@helper
def _descend(graph: Graph, layers: Layers, importances: np.ndarray, strength: float, choice: Row) -> int:
    """From the goal down to an action that can be done. If the locks leave none, the choice says so."""
    literals, conflict = layers.literals, int64(NONE)
    wanted = goal = graph.first_goal + choice.goal
    while literals[goal].rank < math.inf:
        if literals[wanted].rank == math.inf:
            wanted = goal
        action = literals[wanted].best
        broken = _broken_lock(graph, literals, action)
        if broken != NONE:
            conflict = broken
            for other in range(graph.first_way):
                if _broken_lock(graph, literals, other) != NONE:
                    layers.actions[other].inhibition = math.inf
            activate(graph, layers, importances, strength, np.bool_(False))
            rank(graph, layers)
            continue
        wanted = first_unmet(graph.needs, literals, action)
        if wanted == NONE:
            return action
        at = graph.needs.starts[action]
        while graph.needs.literals[at] != wanted:
            literals[graph.needs.literals[at]].is_locked = True
            at += 1
    choice.verdict, choice.cause = Verdict.CONFLICTED.value, conflict
    return NONE


@helper
def _broken_lock(graph: Graph, literals: Rows, action: int) -> int:
    if action < graph.first_way:
        for at in range(graph.adds.starts[action], graph.adds.starts[action + 1]):
            if literals[graph.adds.literals[at] ^ 1].is_locked:
                return int64(graph.adds.literals[at] ^ 1)
    return NONE


@helper
def _imagine(effects: Lists, literals: Rows, action: int, beliefs: np.ndarray) -> bool:
    """Believe its effects. Gives False if it senses what is not known, since there is no telling what comes next."""
    for at in range(effects.starts[action], effects.starts[action + 1]):
        fact, form = effects.literals[at] // FORMS, effects.literals[at] % FORMS
        if form == Form.UNKNOWN.value:
            beliefs[fact] = UNSURE
        elif form != Form.KNOWN.value:
            beliefs[fact] = form == Form.TRUE.value
        elif not literals[effects.literals[at]].holds:
            return False
    return True


@helper
def _has_come_round(desk: Desk, step: int) -> bool:
    """Brent's test for a cycle: the mark moves up whenever the count of steps is a power of two."""
    is_same = True
    for fact in range(len(desk.marked)):
        is_same &= desk.marked[fact] == desk.imagined[fact]
        if step & (step + 1) == 0:
            desk.marked[fact] = desk.imagined[fact]
    return is_same


@kernel
def _weigh_all(graph: Graph, desk: Desk, outlooks: Outlooks, scruples: Scruples) -> None:
    for row in range(len(scruples.choices)):
        importances, costs = outlooks.importances[row], outlooks.costs[min(row, len(outlooks.costs) - 1)]
        _layer(graph, desk, outlooks.beliefs[row], importances, costs, scruples.choices[row])
        # A plan may have to restore what holds now, with actions that selection would activate only then.
        activate(graph, desk.layers, importances, float64(0), np.bool_(True))
        for index in range(graph.first_way):
            action, cost, taboo = desk.layers.actions[index], float64(costs[index]), int64(NONE)
            if action.inhibition > 0 and is_allowed(action):
                cost *= action.activation / (action.activation - action.inhibition)
            elif action.inhibition > 0:
                cost, taboo = math.inf, action.taboo
            scruples.costs[row, index], scruples.taboos[row, index] = cost, taboo
