"""Backward A*: from the goal, through what must hold before each step, to a subgoal that holds already."""

import math

import numpy as np

from ..heaps import QUEUED, pop, push
from ..jit import helper, inlined, int64, kernel
from .bounds import Bounds, span
from .frontier import FIRST_SLOTS, NODE, Frontier, slot_of, spread
from .guesses import Start, begin, guess_at, list_atoms
from .problems import GOAL, Problem
from .task import NONE, Verdict

EFFORT = 400  # table entries and words that may be read for each node that the limit allows, on average
PATIENCE = 20_000  # nodes, after which a search no longer minds how late its looks come
_CIRCLE = 3  # steps back over which a subgoal is compared with those that it came from
_LOOKUP = 50  # the effort of looking for a subgoal among those met
_EXHAUSTED, _STOPPED = -1, -2  # in place of the node that a search has found
_NODE_BITS, _GUESS_BITS, _MOST_DELAY = 28, 16, 2**18


@kernel
def search(
    problem: Problem, bounds: Bounds, starts: np.ndarray, costs: np.ndarray, limit: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """For (N, P) starts and (N or 1, A) costs: verdicts, the plans' costs and lengths, and all their actions."""
    count, atoms, words = len(starts), starts.shape[1], len(problem.lasting)
    slots = np.empty(4 * limit + FIRST_SLOTS, np.int32)
    frontier = Frontier(np.empty(limit, NODE), np.empty((limit, words), np.int64), slots, np.empty(limit, QUEUED))
    start = Start(
        np.empty(words, np.int64),
        np.empty(words, np.int64),
        np.empty(atoms),
        np.empty(len(problem.groups.starts) - 1, np.bool_),
        np.empty(atoms, np.int64),
        np.empty(atoms, np.int64),
        np.empty(costs.shape[1], np.int64),
    )
    verdicts, totals, lengths = np.empty(count, np.int64), np.empty(count), np.empty(count, np.int64)
    actions, used = np.empty(count + limit, np.int64), 0
    for agent in range(count):
        own = costs[min(agent, len(costs) - 1)]
        begin(problem, starts[agent], own, start)
        node = _search(problem, bounds, start, own, frontier)
        verdicts[agent] = Verdict.UNREACHABLE.value if node == _EXHAUSTED else Verdict.TOO_HARD.value
        totals[agent], lengths[agent] = 0, 0
        if node >= 0:
            if used + limit > len(actions):
                earlier, actions = actions, np.empty(2 * len(actions), np.int64)
                for index in range(used):
                    actions[index] = earlier[index]
            totals[agent] = frontier.nodes[node].cost
            while frontier.nodes[node].parent > 0:  # the step into the root is a way, and no action
                actions[used], node = frontier.nodes[node].action, frontier.nodes[node].parent
                used, lengths[agent] = used + 1, lengths[agent] + 1
            verdicts[agent] = Verdict.PLANNED.value if lengths[agent] else Verdict.CONTENT.value
    return verdicts, totals, lengths, actions[:used]


@helper
def _search(problem: Problem, bounds: Bounds, start: Start, costs: np.ndarray, frontier: Frontier) -> int:
    nodes, subgoals, words = frontier.nodes, frontier.subgoals, len(start.held)
    for word in range(words):
        subgoals[0, word] = 0
    subgoals[0, 0] = 1 << GOAL
    nodes[0].cost, nodes[0].parent, nodes[0].looks, nodes[0].delay = 0, NONE, 0, 0
    frontier.heap[0].total, frontier.heap[0].order = 0, 0
    count, heaped, size, effort = int64(1), int64(1), int64(FIRST_SLOTS), 0
    spread(frontier, count, size)
    while heaped:
        heaped -= 1
        node = pop(frontier.heap, heaped) & ((1 << _NODE_BITS) - 1)
        here = nodes[node]
        if here.delay == NONE:
            continue
        unmet, wanted = list_atoms(subgoals, node, start.held, start.wanted)
        if not unmet:
            return node
        for place in range(wanted):
            for index in span(problem.achievers, start.wanted[place]):
                action, effort = problem.achievers.literals[index], effort + words
                if start.tried[action] == node or costs[action] == np.inf:
                    continue
                start.tried[action] = node
                if count == len(nodes) or effort > EFFORT * len(nodes):
                    return _STOPPED
                if _is_mutex(problem, bounds, start, subgoals, node, action):
                    continue
                new, effort = nodes[count], effort + _LOOKUP
                new.looks = here.looks + _regress(problem, start, subgoals, node, action, count)
                new.cost, new.parent, new.action = here.cost + costs[action], node, action
                new.delay = min(here.delay + here.looks, _MOST_DELAY) if count < PATIENCE else 0
                if _is_circular(frontier, count):
                    continue
                slot = slot_of(frontier, count, size)
                if frontier.slots[slot] == NONE:
                    new.guess, read = guess_at(bounds, start, subgoals, count)
                    effort += read
                    if new.guess == np.inf:
                        continue
                else:
                    old = nodes[frontier.slots[slot]]
                    is_sooner = new.delay < old.delay or (new.delay == old.delay and new.looks < old.looks)
                    if new.cost > old.cost or (new.cost == old.cost and not (is_sooner and count < PATIENCE)):
                        continue
                    new.guess, old.delay = old.guess, NONE
                frontier.slots[slot] = count
                push(frontier.heap, heaped, new.cost + new.guess, _order(new.cost, new.guess, new.delay, count))
                count, heaped = count + 1, heaped + 1
                if 2 * count > size:
                    size *= 4 if 4 * size <= len(frontier.slots) else 2
                    spread(frontier, count, size)
    return _EXHAUSTED


@inlined
def _order(cost: float, guess: float, delay: int, node: int) -> int:
    """Among equal totals: the earliest looks, then the nearest to the start, then the first written."""
    ahead = math.ceil(guess / (cost + guess) * ((1 << _GUESS_BITS) - 1)) if guess > 0 else 0
    return (int64(delay) << _GUESS_BITS | ahead) << _NODE_BITS | node


@inlined
def _overlap(sets: np.ndarray, row: int, others: np.ndarray, other: int) -> bool:
    common = 0
    for word in range(sets.shape[1]):
        common |= sets[row, word] & others[other, word]
    return common != 0


@inlined
def _is_mutex(problem: Problem, bounds: Bounds, start: Start, subgoals: np.ndarray, node: int, action: int) -> bool:
    """Whether a subgoal cannot hold after an action."""
    is_mutex = _overlap(subgoals, node, bounds.conflicts, action)
    for index in span(problem.touched, action):
        is_mutex |= start.is_exclusive[problem.touched.literals[index]] & _overlap(
            subgoals, node, problem.rivals, index
        )
    return is_mutex


@inlined
def _is_circular(frontier: Frontier, new: int) -> bool:
    """Whether a subgoal asks for all that a later one does, as when a thing is taken only to be put down."""
    later = frontier.nodes[new].parent
    for _ in range(_CIRCLE):
        later = frontier.nodes[later].parent
        if later <= 0:
            break
        lacking = 0
        for word in range(frontier.subgoals.shape[1]):
            lacking |= frontier.subgoals[later, word] & ~frontier.subgoals[new, word]
        if not lacking:
            return True
    return False


@inlined
def _regress(problem: Problem, start: Start, subgoals: np.ndarray, node: int, action: int, new: int) -> bool:
    """Write what must hold before an action, and say whether that is a look for something unknown."""
    learned = 0
    for word in range(subgoals.shape[1]):
        after = subgoals[node, word]
        learned |= after & problem.sensed[action, word] & ~start.held[word]
        subgoals[new, word] = (after & ~problem.added[action, word] | problem.needed[action, word]) & ~start.settled[
            word
        ]
    return learned != 0
