"""Small Tasks for the planner's tests, and an exhaustive forward search that shares no code with it."""

import heapq
import itertools
import re

import numpy as np

from footfall.sim.planning.goap import Planner
from footfall.sim.planning.task import FORMS, Fact, Form, Outlooks, Step, Task, lists_of


def task_of(actions, *goals, true=""):
    """Actions are {name: (preconditions, effects, cost)}, in words such as "a !b K(c)". A goal's ways part at "|"."""
    names = {}

    def literals(text):
        found = re.findall(r"(!?)(K\()?(\w+)", text)
        return [FORMS * names.setdefault(name, len(names)) + 2 * bool(known) + bool(no) for no, known, name in found]

    needs, effects = ([literals(action[part]) for action in actions.values()] for part in (0, 1))
    ways = [(number, literals(way)) for number, goal in enumerate(goals) for way in goal.split("|")]
    return Task(
        tuple(Fact(name, ()) for name in names),
        np.array([name in true.split() for name in names], bool),
        tuple(Step("me", name, (), "me") for name in actions),
        lists_of(needs),
        lists_of(effects),
        np.array([action[2] for action in actions.values()], np.float32),
        np.zeros(len(goals), np.int8),
        lists_of([way for _, way in ways]),
        np.array([goal for goal, _ in ways], np.int32),
    )


def beliefs_of(task, **values):
    return np.array([values.get(fact.name, true) for fact, true in zip(task.facts, task.initial, strict=True)], "f4")


def outlooks_of(task, beliefs, costs=None):
    beliefs = np.atleast_2d(beliefs)
    importances = np.ones((len(beliefs), len(task.aims)), np.float32)
    return Outlooks(beliefs, importances, np.atleast_2d(task.costs if costs is None else costs))


def planned(task, beliefs=None, costs=None, planner=None):
    """One agent's choice for the first goal, and its actions."""
    outlooks = outlooks_of(task, task.initial.astype(np.float32) if beliefs is None else beliefs, costs)
    plans = (planner or Planner(task)).plan(outlooks, np.zeros(1, np.int32))
    return plans.choices[0], plans.actions.tolist()


def names_of(task, actions):
    return [task.steps[action].name for action in actions]


class Exhaustive:
    """A state is the set of literals that hold, in one of the worlds that the beliefs allow."""

    def __init__(self, task):
        self.effects = [task.effects.of(action).tolist() for action in range(len(task.steps))]
        senses = [
            {one for one in own if one % FORMS == Form.KNOWN and not {one - 1, one - 2} & {*own}}
            for own in self.effects
        ]
        sensed = set().union(*senses)

        def needs(literals, own=frozenset()):
            looks = {one - one % FORMS + Form.KNOWN for one in literals} & sensed - own
            return {*literals, *(look for look in looks if look + 1 not in literals)}

        self.needs = [needs(task.preconditions.of(action).tolist(), own) for action, own in enumerate(senses)]
        self.ways = [needs(task.ways.of(way).tolist()) for way in np.flatnonzero(task.goals == 0)]

    def worlds(self, beliefs):
        sides = [[0, 1] if value == 0.5 else [int(value < 0.5)] for value in beliefs]
        known = [FORMS * fact + 2 + int(0.25 < value < 0.75) for fact, value in enumerate(beliefs)]
        for world in itertools.product(*sides):
            yield frozenset([*known, *(FORMS * fact + side for fact, side in enumerate(world))])

    def after(self, state, action):
        state = set(state)
        for effect in self.effects[action]:
            for literal in (effect - effect % FORMS + Form.KNOWN, effect):
                state.discard(literal ^ 1)
                state.add(literal)
        return frozenset(state)

    def least_cost(self, beliefs, costs):
        numbers, closed = itertools.count(), set()
        heap = [(0.0, next(numbers), state) for state in self.worlds(beliefs)]
        while heap:
            cost, _, state = heapq.heappop(heap)
            if any(way <= state for way in self.ways):
                return cost
            if state not in closed:
                closed.add(state)
                for action, needs in enumerate(self.needs):
                    if needs <= state and costs[action] < np.inf:
                        heapq.heappush(heap, (cost + float(costs[action]), next(numbers), self.after(state, action)))
        return np.inf

    def is_valid(self, beliefs, actions):
        for state in self.worlds(beliefs):
            for action in actions:
                if not self.needs[action] <= state:
                    break
                state = self.after(state, action)
            else:
                if any(way <= state for way in self.ways):
                    return True
        return False


def random_task(random, facts=8, actions=22, looks=0, turns=0):
    """A turn uses one fact up for another, which makes for mutexes."""

    def words(least, most):
        chosen = random.choice(facts, random.integers(least, most + 1), replace=False)
        return " ".join(f"{random.choice(['', '!'])}f{fact}" for fact in chosen)

    def cost():
        return random.choice([1, 2, random.uniform(0.1, 5)])

    table = {f"a{number}": (words(number > 0, 3), words(1, 3), cost()) for number in range(actions)}
    table |= {f"look{fact}": (words(0, 2), f"K(f{fact})", cost()) for fact in range(looks)}
    for number in range(turns):
        old, new = random.choice(facts, 2, replace=False)
        table[f"turn{number}"] = (f"f{old} {words(0, 1)}", f"!f{old} f{new}", cost())
    goal = "|".join(words(*((1, 3) if turns else (3, 6))) for _ in range(random.integers(1, 3)))
    return task_of(table, goal, true=" ".join(f"f{fact}" for fact in range(facts) if random.random() < 0.5))


def pigeons(count):
    """With a hole too few. Any two of them fit, so no table shows that all do not."""
    pairs = itertools.product(range(count), range(count - 1))
    actions = {f"p{bird}h{hole}": (f"!h{hole}", f"h{hole} p{bird}", 1) for bird, hole in pairs}
    return task_of(actions, " ".join(f"p{bird}" for bird in range(count)))
