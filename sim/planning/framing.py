"""A Task rewritten so that its goals ask no more of either planner than literals to reach and actions to shun."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import combinations, islice, product
from typing import NamedTuple

import numpy as np

from .task import FORMS, NONE, UNSURE, Aim, Fact, Form, Lists, Outlooks, Task, lists_of

MOST_GUARDS = 16  # copies of one action. Without the rest, some ways round an avoid are missed, but none is broken

TABOO = np.dtype(
    [
        ("goal", np.int32),  # that inhibits
        ("action", np.int32),
        ("literal", np.int32),  # that the action adds
        ("way", np.int32),  # only while this holds, or always if NONE
    ]
)


class Deed(NamedTuple):
    """An action, as literals."""

    needs: list[int]
    effects: list[int]
    adds: list[int]  # its effects and the knowledge of them, but for what it needs
    leaves: set[int]  # all that surely holds afterward


class Frame(NamedTuple):
    """The actions and facts of the original keep their numbers, and the new ones follow them."""

    task: Task
    origins: np.ndarray  # (A,) int32: of each action, the one that it is a guarded copy of, or itself
    # Facts of goals. Each has a new fact, that the agent has some idea of it, lest a goal be reached by ignorance.
    checked: np.ndarray
    taboos: np.ndarray  # TABOO, by goal

    def widened(self, outlooks: Outlooks) -> Outlooks:
        beliefs = np.hstack((outlooks.beliefs, outlooks.beliefs[:, self.checked] != UNSURE), dtype=np.float32)
        importances = np.broadcast_to(outlooks.importances, (len(beliefs), len(self.task.aims)))
        costs = np.asarray(outlooks.costs, np.float32).take(self.origins, axis=1)
        return Outlooks(np.ascontiguousarray(beliefs), np.array(importances, np.float32, order="C"), costs)

    def restore(self, choices: np.ndarray) -> None:
        """Put choices in the terms of the original."""
        actions, causes = choices["action"], choices["cause"]
        actions[actions != NONE] = self.origins[actions[actions != NONE]]
        first = len(self.task.facts) - len(self.checked)
        is_new = causes >= FORMS * first
        causes[is_new] = FORMS * self.checked[causes[is_new] // FORMS - first] + Form.KNOWN


def each(lists: Lists) -> list[list[int]]:
    """Without repeats."""
    return [list(dict.fromkeys(lists.of(index).tolist())) for index in range(len(lists.starts) - 1)]


def learnable(task: Task) -> np.ndarray:
    """(F,) bool: some action settles or senses it."""
    facts, forms = np.divmod(task.effects.literals, FORMS)
    return np.bincount(facts[forms != Form.UNKNOWN], minlength=len(task.facts)) > 0


def deed_of(needs: list[int], written: Iterable[int]) -> Deed:
    last: dict[int, int] = {}
    for literal in written:
        fact, form = divmod(literal, FORMS)
        if form != Form.KNOWN or last.get(fact, Form.UNKNOWN) % FORMS == Form.UNKNOWN:
            last[fact] = literal
    effects = list(last.values())
    known = [FORMS * fact + Form.KNOWN for fact, literal in last.items() if literal % FORMS < Form.KNOWN]
    made = effects + known
    leaves = {*made, *(literal for literal in needs if literal ^ 1 not in made)}
    return Deed(needs, effects, [literal for literal in made if literal not in needs], leaves)


def deeds_of(task: Task) -> list[Deed]:
    return [deed_of(needs, task.effects.of(action).tolist()) for action, needs in enumerate(each(task.preconditions))]


def frame_of(task: Task) -> Frame:
    deeds, ways = deeds_of(task), each(task.ways)
    goals = _Goals(task, ways)
    origins = list(range(len(deeds)))
    for action, deed in enumerate(deeds.copy()):
        for guard in islice(goals.guards(deed), MOST_GUARDS):
            origins.append(action)
            deeds.append(deed_of([*guard, *deed.needs], deed.effects))
    taboos = sorted((goal, action, *rest) for action, deed in enumerate(deeds) for goal, *rest in goals.taboos(deed))

    is_learnable = learnable(task)
    asked = [
        [one // FORMS for one in way if one % FORMS < Form.KNOWN and is_learnable[one // FORMS] and aim != Aim.AVOID]
        for way, aim in zip(ways, task.aims[task.goals], strict=True)
    ]
    checked = sorted({fact for facts in asked for fact in facts})
    ideas = {fact: FORMS * (len(task.facts) + index) for index, fact in enumerate(checked)}
    effects = [
        deed.effects
        + [ideas[one // FORMS] + (one % FORMS == Form.UNKNOWN) for one in deed.effects if one // FORMS in ideas]
        for deed in deeds
    ]
    framed = replace(
        task,
        facts=task.facts + tuple(Fact("idea", (str(task.facts[fact]),)) for fact in checked),
        initial=np.append(task.initial, np.ones(len(checked), bool)),
        steps=tuple(task.steps[action] for action in origins),
        preconditions=lists_of([deed.needs for deed in deeds]),
        effects=lists_of(effects),
        costs=task.costs[origins],
        ways=lists_of([way + [ideas[fact] for fact in facts] for way, facts in zip(ways, asked, strict=True)]),
    )
    return Frame(framed, np.array(origins, np.int32), np.array(checked, np.int32), np.array(taboos, TABOO))


class _Goals:
    """What the avoided and the maintained goals have against an action."""

    def __init__(self, task: Task, ways: list[list[int]]) -> None:
        self.ways, self.goals = [set(way) for way in ways], task.goals.tolist()
        self.counts = np.bincount(task.goals, minlength=len(task.aims))
        self.having: dict[tuple[int, int], list[int]] = defaultdict(list)  # ways, by their aim and a literal
        for way, literals in enumerate(ways):
            for literal in literals:
                self.having[int(task.aims[self.goals[way]]), literal].append(way)

    def _touched(self, aim: Aim, literals: Iterable[int]) -> Iterator[tuple[int, int]]:
        return ((way, literal) for literal in literals for way in self.having.get((aim, literal), ()))

    def _risked(self, deed: Deed) -> Iterator[tuple[int, int]]:
        """Each avoided way that it may complete, with what it adds to it."""
        for way, literal in self._touched(Aim.AVOID, deed.adds):
            if not any(other ^ 1 in deed.leaves for other in self.ways[way]):
                yield way, literal

    def guards(self, deed: Deed) -> Iterator[list[int]]:
        """Further preconditions, with each list of which it is sure not to complete some of the avoided goals."""
        escapes: dict[int, set[tuple[int, ...]]] = defaultdict(set)  # by goal, those of each way
        for way, _ in self._risked(deed):
            escapes[self.goals[way]].add(tuple(sorted(other ^ 1 for other in self.ways[way] - deed.leaves)))
        escapable = [sorted(ways) for ways in escapes.values() if all(ways)]
        # People of one crowd have different goals, and need not step round those of the others.
        for count in range(len(escapable), 0, -1):
            for goals in combinations(escapable, count):
                for guard in product(*(way for ways in goals for way in ways)):
                    yield list(dict.fromkeys(guard))

    def taboos(self, deed: Deed) -> Iterator[tuple[int, int, int]]:
        """Of each, the goal, the literal and the way."""
        for way, literal in self._risked(deed):
            yield self.goals[way], literal, NONE
        kept = {self.goals[way] for way, _ in self._touched(Aim.MAINTAIN, deed.leaves) if self.ways[way] <= deed.leaves}
        for way, undone in self._touched(Aim.MAINTAIN, (literal ^ 1 for literal in deed.adds)):
            goal = self.goals[way]
            is_always = self.counts[goal] == len(self.ways[way]) == 1 or self.ways[way] <= set(deed.needs)
            if goal not in kept:
                yield goal, undone ^ 1, NONE if is_always else way
