"""Ordered selection alone, against the tables of section 4.4.1 and a transcription of the formulas."""

from dataclasses import replace
from math import inf

import numpy as np
import pytest
from domains import beliefs_of
from wishing import WITH_K, random_wishes, select_alone, told, word_for, written

from footfall.sim.planning.task import FORMS, NONE, Aim, Form, Lists, Verdict

AB = {"A": "a > !a", "B": "!a b > a !b"}


@pytest.mark.parametrize(
    ("goal", "true", "chosen", "ranks"),
    [
        ("!b !a", "a b", "A", {"a": 0, "!a": 1, "b": 0, "!b": 2, "A": 1, "B": 2, "F": 3}),
        # The table has 2 for A here, against equation 4.6 and its own other passes: A has no activation.
        ("!b !a", "b", "B", {"a": 1, "!a": 0, "b": 0, "!b": 1, "A": inf, "B": 1, "F": 1}),
        ("!b !a", "a", "A", {"a": 0, "!a": 1, "b": inf, "!b": 0, "A": 1, "B": inf, "F": 1}),
        ("!a !b", "a b", "A", {"a": 0, "!a": 1, "b": 0, "!b": 2, "A": 1, "B": 2, "F": 3}),
        ("!a !b", "b", "CONFLICTED !a", {"a": inf, "!a": 0, "b": 0, "!b": inf, "A": inf, "B": inf, "F": inf}),
    ],
)
def test_each_pass_of_figures_4_5_and_4_6(goal, true, chosen, ranks):
    task = written(AB, [f"realize {goal}"], true)
    choice, selector = select_alone(task, beliefs_of(task), [1])
    layers = selector.desk.layers
    found = {word_for(task, literal): layers.literals["rank"][literal] for literal in range(2 * FORMS)}
    found |= dict(zip("ABF", layers.actions["rank"], strict=True))
    assert found == ranks | {"K(a)": 0, "K(b)": 0, "!K(a)": inf, "!K(b)": inf}
    assert (told(task, choice), choice["rank"]) == (chosen, ranks["F"])


def test_a_lock_turns_selection_to_a_dearer_action():
    task = written({"cheap": "> b !a", "dear": "> b $5"}, ["realize a b"], "a")
    assert told(task, select_alone(task, beliefs_of(task), [1])[0]) == "dear"


def test_a_lock_that_bars_a_subgoal_sends_selection_back_to_the_goal():
    task = written({"cheap": "> c !a", "finish": "c > b", "dear": "> b $5"}, ["realize a b"], "a")
    assert told(task, select_alone(task, beliefs_of(task), [1])[0]) == "dear"


class Formulas:
    """Section 4.3 as it is printed, with sets and sweeps. Only a goal of several literals or ways has a phantom."""

    def __init__(self, task, beliefs, importances):
        self.true, self.goals, self.inhibitions = set(), {}, []
        for fact, value in enumerate(beliefs.tolist()):
            values = value, 1 - value, 2 * abs(0.5 - value), 1 - 2 * abs(0.5 - value)
            self.true |= {FORMS * fact + form for form in Form if values[form] >= 0.5}
        self.actions = []
        for action, cost in enumerate(task.costs.tolist()):
            needs, effects = task.preconditions.of(action).tolist(), set(task.effects.of(action).tolist())
            known = {one - one % FORMS + Form.KNOWN for one in effects if one % FORMS < Form.KNOWN}
            self.actions.append((needs, (effects | known) - set(needs), cost))
        for goal, (aim, importance) in enumerate(zip(task.aims, importances, strict=True)):
            ways = [task.ways.of(way).tolist() for way in np.flatnonzero(task.goals == goal)]
            literal = ways[0][0]
            if len(ways) > 1 or len(ways[0]) > 1:
                literal = FORMS * (len(beliefs) + goal)
                self.true.add(literal if any(set(way) <= self.true for way in ways) else literal ^ 1)
                self.actions += [(way, {literal}, 0) for way in ways]
            if aim != Aim.REALIZE:
                self.inhibitions.append((literal ^ int(aim == Aim.MAINTAIN), importance))
            if aim != Aim.AVOID:
                self.goals[goal] = literal, importance

    def strength(self, goal):
        literal, importance = self.goals[goal]
        return importance - max((value for other, value in self.inhibitions if other == literal), default=0)

    def layer(self, locks):
        activations, sats, before = {}, [], None
        for literal, value in [*self.goals.values(), *locks]:
            activations[literal] = max(value, activations.get(literal, 0))
        inhibitions = self.inhibitions + [(literal ^ 1, inf) for literal, _ in locks]
        while before != activations:
            before, sats = dict(activations), []
            for needs, adds, _ in self.actions:
                activation = max((activations.get(one, 0) for one in adds if one ^ 1 in self.true), default=0)
                sats.append(activation - max((value for one, value in inhibitions if one in adds), default=0))
                for need in needs if sats[-1] > 0 else ():
                    activations[need] = max(activations.get(need, 0), sats[-1])
        ranks, before = dict.fromkeys(self.true, 0), None
        while before != ranks:
            before, self.action_ranks = dict(ranks), []
            for (needs, adds, cost), sat in zip(self.actions, sats, strict=True):
                self.action_ranks.append(cost / sat + sum(ranks.get(one, inf) for one in needs) if sat > 0 else inf)
                ranks |= {one: min(ranks.get(one, inf), self.action_ranks[-1]) for one in adds}
        self.rank = lambda literal: ranks.get(literal, inf)

    def action(self, goal, value, subgoal, locks):
        if self.rank(goal) == inf:
            return NONE
        if self.rank(subgoal) == inf:
            return self.action(goal, value, goal, locks)
        chosen = next(
            index
            for index, (_, adds, _) in enumerate(self.actions)
            if subgoal in adds and self.action_ranks[index] <= self.rank(subgoal) + 1e-9
        )
        needs, adds, _ = self.actions[chosen]
        if any(literal ^ 1 in adds for literal, _ in locks):
            self.layer(locks)
            return self.action(goal, value, subgoal, locks)
        for index, need in enumerate(needs):
            if need not in self.true:
                return self.action(goal, value, need, locks + [(one, value) for one in needs[:index]])
        return chosen


def test_choices_and_ranks_are_those_of_the_formulas():
    random, verdicts = np.random.default_rng(8), []
    while len(verdicts) < 600:
        task = random_wishes(random, ["realize", "realize", "maintain", "avoid"], WITH_K, 1)
        # The thesis has no compound avoid or maintain, nor our rule that a goal is not reached by ignorance.
        ends = np.array([*task.ways.starts[:3], task.ways.starts[2] + 1, task.ways.starts[2] + 2], np.int32)
        literals = np.append(task.ways.literals[: ends[3]], task.ways.of(3)[0])
        task = replace(task, ways=Lists(ends, literals))
        beliefs = random.choice(np.float32([0, 1, 0, 1, 0.2, 0.4, 0.5, 0.7]), len(task.facts))
        beliefs[literals[beliefs[literals // FORMS] == 0.5] // FORMS] = 0.6
        importances = (random.permutation([7, 5, 2, 1]) / 8 * (random.random(4) < 0.7)).tolist()

        choice, formulas = select_alone(task, beliefs, importances)[0], Formulas(task, beliefs, importances)
        wanted = [goal for goal, (literal, value) in formulas.goals.items() if value and literal not in formulas.true]
        if not wanted:
            assert choice["verdict"] == Verdict.CONTENT
            continue
        formulas.layer([])
        literal, strength = formulas.goals[choice["goal"]][0], formulas.strength(choice["goal"])
        rank, most = formulas.rank(literal), max(map(formulas.strength, wanted))
        assert strength == most or strength <= 0
        assert choice["action"] == formulas.action(literal, strength, literal, [])
        assert (choice["verdict"] in (Verdict.UNREACHABLE, Verdict.INHIBITED)) == (rank == inf)
        assert choice["action"] == NONE or choice["rank"] == pytest.approx(rank)
        verdicts.append(choice["verdict"])
    assert np.bincount(verdicts)[[Verdict.SELECTED, Verdict.UNREACHABLE, Verdict.INHIBITED, Verdict.CONFLICTED]].all()
