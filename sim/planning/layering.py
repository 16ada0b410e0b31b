"""The planning graph, the spread of activation through it, and its ranks (Lamarche 2003, section 4.3.3)."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..jit import Row, Rows, float64, helper, inlined, int64
from .beliefs import ENOUGH
from .framing import Frame, deeds_of, each
from .task import FORMS, NONE, UNSURE, Aim, Form, Lists, lists_of

SLIGHT = 1e-6  # what rounding can leave of an activation less an equal inhibition
TIED = 1e-6  # ranks that differ by less than this share are the same, but for rounding

LITERAL = np.dtype(
    [
        ("activation", np.float64),
        ("rank", np.float64),
        ("best", np.int64),  # the first action that adds it at that rank
        ("holds", np.bool_),
        ("is_locked", np.bool_),
        ("is_settled", np.bool_),
    ],
    align=True,
)
ACTION = np.dtype(
    [
        ("cost", np.float64),
        ("activation", np.float64),
        ("inhibition", np.float64),
        ("rank", np.float64),
        ("taboo", np.int64),  # the literal for which it is inhibited
        ("missing", np.int64),  # preconditions that have no rank yet
    ]
)
ENTRY = np.dtype([("key", np.float64), ("literal", np.int64)])


class Graph(NamedTuple):
    """A phantom literal for each goal follows the literals, and a free phantom action for each way the actions."""

    needs: Lists  # by action
    adds: Lists
    adders: Lists  # actions, by literal
    users: Lists
    is_sought: np.ndarray  # (G,) bool: not avoided
    taboos: Rows  # TABOO
    first_goal: int
    first_way: int


class Layers(NamedTuple):
    """Scratch space, for one agent at a time."""

    literals: Rows  # LITERAL
    actions: Rows  # ACTION
    heap: Rows  # ENTRY


def graph_of(frame: Frame) -> Graph:
    task, deeds = frame.task, deeds_of(frame.task)
    first_goal = FORMS * len(task.facts)
    needs = [deed.needs for deed in deeds] + each(task.ways)
    adds = [deed.adds for deed in deeds] + [[first_goal + goal] for goal in task.goals]
    adders, users = (_inverse(lists, first_goal + len(task.aims)) for lists in (adds, needs))
    is_sought = task.aims != Aim.AVOID
    return Graph(lists_of(needs), lists_of(adds), adders, users, is_sought, frame.taboos, first_goal, len(deeds))


def _inverse(lists: Sequence[Sequence[int]], count: int) -> Lists:
    inverse: list[list[int]] = [[] for _ in range(count)]
    for action, literals in enumerate(lists):
        for literal in literals:
            inverse[literal].append(action)
    return lists_of(inverse)


def layers_for(graph: Graph) -> Layers:
    literals, actions = len(graph.adders.starts) - 1, len(graph.needs.starts) - 1
    entries = literals + max(len(graph.needs.literals), len(graph.adds.literals))
    return Layers(np.zeros(literals, LITERAL), np.zeros(actions, ACTION), np.zeros(entries, ENTRY))


@helper
def believe(graph: Graph, layers: Layers, beliefs: np.ndarray, costs: np.ndarray) -> None:
    """Start afresh, with no locks and no inhibitions."""
    literals = layers.literals
    for fact in range(len(beliefs)):
        value, first = beliefs[fact], FORMS * fact
        certainty = 2 * abs(value - UNSURE)
        literals[first + Form.TRUE.value].holds = value >= ENOUGH
        literals[first + Form.FALSE.value].holds = 1 - value >= ENOUGH
        literals[first + Form.KNOWN.value].holds = certainty >= ENOUGH
        literals[first + Form.UNKNOWN.value].holds = 1 - certainty >= ENOUGH
    for index in range(len(literals)):
        literals[index].is_locked = False
        literals[index].holds &= index < graph.first_goal
    for index in range(len(layers.actions)):
        action = layers.actions[index]
        action.cost, action.inhibition, action.taboo = costs[index] if index < graph.first_way else 0.0, 0.0, NONE
        if index >= graph.first_way and first_unmet(graph.needs, literals, index) == NONE:
            literals[graph.adds.literals[graph.adds.starts[index]]].holds = True


@helper
def inhibit(graph: Graph, layers: Layers, importances: np.ndarray) -> None:
    for index in range(len(graph.taboos)):
        taboo = graph.taboos[index]
        action, importance = layers.actions[taboo.action], importances[taboo.goal]
        if importance > action.inhibition and (
            taboo.way == NONE or first_unmet(graph.needs, layers.literals, graph.first_way + taboo.way) == NONE
        ):
            action.inhibition, action.taboo = importance, taboo.literal


@inlined
def first_unmet(needs: Lists, literals: Rows, action: int) -> int:
    for at in range(needs.starts[action], needs.starts[action + 1]):
        if not literals[needs.literals[at]].holds:
            return int64(needs.literals[at])
    return NONE


@inlined
def is_allowed(action: Row) -> bool:
    return action.activation - action.inhibition > SLIGHT and action.cost < math.inf


@helper
def activate(graph: Graph, layers: Layers, importances: np.ndarray, lock: float, is_foreseeing: np.bool_) -> None:
    """Equations 4.1 to 4.4, the most active literal first. Foresight also passes through what holds for now."""
    literals, actions, heap, size = layers.literals, layers.actions, layers.heap, int64(0)
    for index in range(len(actions)):
        actions[index].activation = 0.0
    for index in range(len(literals)):
        literal, goal = literals[index], index - graph.first_goal
        literal.activation = lock if literal.is_locked else 0.0
        if goal >= 0 and graph.is_sought[goal] and not literal.holds:
            literal.activation = importances[goal]
        if literal.activation > 0 and (goal >= 0 or literals[index ^ 1].holds):
            size = _push(heap, size, -literal.activation, index)
    while size:
        key, index = _pop(heap, size)
        size -= 1
        for at in range(graph.adders.starts[index], graph.adders.starts[index + 1]):
            adder = graph.adders.literals[at]
            action = actions[adder]
            if action.activation > 0:
                continue
            action.activation = -key
            if not is_allowed(action):
                continue
            tendency = action.activation - action.inhibition
            for place in range(graph.needs.starts[adder], graph.needs.starts[adder + 1]):
                need = int64(graph.needs.literals[place])
                if tendency > literals[need].activation:
                    literals[need].activation = tendency
                    if is_foreseeing or literals[need ^ 1].holds:
                        size = _push(heap, size, -tendency, need)


@helper
def rank(graph: Graph, layers: Layers) -> None:
    """Equations 4.5 and 4.6, the nearest literal first."""
    literals, actions, size = layers.literals, layers.actions, int64(0)
    for index in range(len(literals)):
        literal = literals[index]
        literal.rank, literal.best, literal.is_settled = 0.0 if literal.holds else math.inf, NONE, literal.holds
    for index in range(len(actions)):
        action = actions[index]
        action.rank, action.missing = math.inf, NONE
        if is_allowed(action):
            action.missing = 0
            for at in range(graph.needs.starts[index], graph.needs.starts[index + 1]):
                action.missing += not literals[graph.needs.literals[at]].holds
            if action.missing == 0:
                size = _reach(graph, layers, index, size)
    while size:
        index = _pop(layers.heap, size)[1]
        size -= 1
        if not literals[index].is_settled:
            literals[index].is_settled = True
            for at in range(graph.users.starts[index], graph.users.starts[index + 1]):
                user = int64(graph.users.literals[at])
                actions[user].missing -= 1
                if actions[user].missing == 0:
                    size = _reach(graph, layers, user, size)


@inlined
def _reach(graph: Graph, layers: Layers, index: int, size: int) -> int:
    action = layers.actions[index]
    total = action.cost / (action.activation - action.inhibition)
    for at in range(graph.needs.starts[index], graph.needs.starts[index + 1]):
        total += layers.literals[graph.needs.literals[at]].rank
    action.rank = total
    for at in range(graph.adds.starts[index], graph.adds.starts[index + 1]):
        added = int64(graph.adds.literals[at])
        literal = layers.literals[added]
        if not literal.is_settled and total < literal.rank * (1 + TIED if index < literal.best else 1 - TIED):
            literal.rank, literal.best = total, index
            if added < graph.first_goal:  # a goal stays open, for a way that is written earlier and ties
                size = _push(layers.heap, size, float64(total), added)
    return size


@inlined
def _push(heap: Rows, size: int, key: float, literal: int) -> int:
    place = size
    while place and heap[(place - 1) // 2].key > key:
        heap[place] = heap[(place - 1) // 2]
        place = (place - 1) // 2
    heap[place].key, heap[place].literal = key, literal
    return size + 1


@inlined
def _pop(heap: Rows, size: int) -> tuple[float, int]:
    top, last, place = (heap[0].key, heap[0].literal), size - 1, 0
    while 2 * place + 1 < last:
        child = 2 * place + 1
        child += heap[child + 1].key < heap[child].key
        if heap[child].key >= heap[last].key:
            break
        heap[place] = heap[child]
        place = child
    heap[place] = heap[last]
    return top
