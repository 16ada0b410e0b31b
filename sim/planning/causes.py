"""Why a goal has no rank, as the one literal that tells an artist most."""

import math

import numpy as np

from ..jit import Row, Rows, float64, helper, int64
from .layering import Graph, Layers, activate, is_allowed, rank
from .task import NONE, Verdict

VISIT = np.dtype(  # of a literal
    [
        ("depth", np.int64),  # 0 before the visit; and after it, that of the literal to which it leads back
        ("reach", np.int64),  # the greatest depth to which one of its own visits led back
        ("parent", np.int64),
    ]
)


@helper
def explain(graph: Graph, layers: Layers, free: Layers, visits: Rows, importances: np.ndarray, choice: Row) -> None:
    """Rank the graph again in `free`, without inhibitions, to see whether they are to blame."""
    for index in range(len(layers.literals)):
        free.literals[index].holds = layers.literals[index].holds
    for index in range(len(layers.actions)):
        free.actions[index].cost = layers.actions[index].cost
    activate(graph, free, importances, float64(0), np.bool_(False))
    rank(graph, free)
    goal = graph.first_goal + choice.goal
    if free.literals[goal].rank < math.inf:
        choice.verdict, choice.cause = Verdict.INHIBITED.value, _taboo(graph, layers, free, goal)
    else:
        cause = _deepest(graph, free, visits, goal)
        choice.verdict, choice.cause = Verdict.UNREACHABLE.value, NONE if cause == goal else cause


@helper
def _taboo(graph: Graph, layers: Layers, free: Layers, literal: int) -> int:
    """Follow the way that one with no inhibitions would take, to an action that they stop."""
    while True:
        action = free.literals[literal].best
        if not is_allowed(layers.actions[action]):
            return layers.actions[action].taboo
        at = graph.needs.starts[action]
        while layers.literals[graph.needs.literals[at]].rank < math.inf:
            at += 1
        literal = int64(graph.needs.literals[at])


@helper
def _deepest(graph: Graph, layers: Layers, visits: Rows, literal: int) -> int:
    """Search what is lacked, depth first, for a literal that nothing adds or that can only be had from itself.

    A key that is nowhere could be taken from the table if it were put there. The cause is the key, not the table.
    """
    for index in range(len(visits)):
        visits[index].depth = visits[index].reach = 0
    depth = visits[literal].depth = 1
    while True:
        visit = visits[literal]
        lacked, circle = _next_lacked(graph, layers, visits, literal)
        if lacked != NONE:
            depth += 1
            visits[lacked].depth, visits[lacked].parent = depth, literal
            literal = lacked
            continue
        visit.depth = visit.reach if visit.reach else circle
        if visit.depth >= depth:
            return literal
        literal, depth = visit.parent, depth - 1
        visits[literal].reach = max(visits[literal].reach, visit.depth)


@helper
def _next_lacked(graph: Graph, layers: Layers, visits: Rows, literal: int) -> tuple[int, int]:
    """What the untried adder that lacks fewest lacks first, and the least depth to which the others lead back."""
    lacked, fewest, circle = int64(NONE), len(visits), len(visits)
    for at in range(graph.adders.starts[literal], graph.adders.starts[literal + 1]):
        adder, first, back = graph.adders.literals[at], int64(NONE), int64(0)
        action = layers.actions[adder]
        if not is_allowed(action):
            continue
        for place in range(graph.needs.starts[adder], graph.needs.starts[adder + 1]):
            need = int64(graph.needs.literals[place])
            if layers.literals[need].rank == math.inf:
                first, back = need if first == NONE else first, max(back, visits[need].depth)
        if back:
            circle = min(circle, back)
        elif action.missing < fewest:
            lacked, fewest = first, action.missing
    return lacked, circle
