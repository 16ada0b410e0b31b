"""Finds the goals, facts and instances that a behavior's code names, for one crowd."""

from collections.abc import Callable

import numpy as np

from ...bcool.goals import name_of
from ...bcool.grounding import Grounded, literals_in
from ...bcool.worlds import World
from ...behavior.runs import Call
from ...behavior.syntax import BehaviorError
from ...minds import Mind
from ...planning.beliefs import ENOUGH, truth_of
from ...planning.task import FORMS, Fact, Form, lists_of
from .knowers import Knowers


class Phrases:
    def __init__(self, world: World, mind: Mind, grounded: Grounded, knowers: Knowers, target_of: Callable) -> None:
        self.world, self.kind, self.knowers = world, mind.kind, knowers
        self._goals: dict[str, dict[int, float]] = {}
        for goal, wish in enumerate(grounded.wishes):
            self._goals.setdefault(wish.name, {})[goal] = 1.0
        for line in mind.wishes:  # a personality's goals keep their proportions
            if personality := world.classes.personalities.get(line.facts.strip()):
                for own in personality.wishes:
                    goals = dict.fromkeys(self.goals_named(name_of(line, personality, own)), own.settings.importance)
                    self._goals.setdefault(line.name, {}).update(goals)
        self._instances = {target: name for name in reversed(world.kinds) if (target := target_of(name)) > 0}
        self._literals: dict[str, list[tuple[Fact, Form]]] = {}

    def goals_named(self, name: str) -> dict[int, float]:
        """With the share of an importance that each gets."""
        return self._goals.get(name, {})

    def travel(self, start: float, end: float) -> float | None:
        """None unless both targets are instances."""
        names = self._instances
        return self.world.travel(names[start], names[end]) if start in names and end in names else None

    def are_believed(self, call: Call, text: str) -> np.ndarray:
        """Of a fact that no goal touches, everyone believes what held on the first frame."""
        found, knowers = np.ones(len(call), bool), self.knowers
        for fact, form in self._read(call, text):
            if (number := knowers.numbers.get(fact)) is None:
                beliefs = np.full(len(call), float(self.world.holds(fact)))
            else:
                beliefs = knowers.beliefs.now((call.local, number))
            truths = truth_of(beliefs[:, None], np.array([form]))[:, 0]
            found &= truths >= ENOUGH if form == Form.KNOWN else truths > ENOUGH
        return found

    def make_true(self, call: Call, text: str) -> None:
        knowers, literals = self.knowers, self._read(call, text)
        if known := [FORMS * knowers.numbers[fact] + form for fact, form in literals if fact in knowers.numbers]:
            knowers.bring_about(call.local, lists_of([known]), np.zeros(len(call), np.int64))
        for fact, form in literals:  # it may matter to another crowd
            if fact not in knowers.numbers and form < Form.KNOWN:
                knowers.truth.state(fact, form == Form.TRUE)

    def _read(self, call: Call, text: str) -> list[tuple[Fact, Form]]:
        if text not in self._literals:
            try:
                self._literals[text] = literals_in(self.world, text, self.kind)
            except BehaviorError as mistake:
                raise BehaviorError(call.site.where, f'in "{text}", {mistake.cause}') from None
        return self._literals[text]
