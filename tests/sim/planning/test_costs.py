from dataclasses import replace

import numpy as np
import pytest
from domains import beliefs_of, outlooks_of, task_of

from footfall.sim.errors import FootfallError
from footfall.sim.planning.costs import compare, situations
from footfall.sim.planning.task import Aim


def journey(taxi=10):
    actions = {"taxi": ("cash", "there", taxi), "walk": ("", "stop", 1), "bus": ("stop", "there", 3)}
    return task_of(actions, "there", true="cash")


def compared(task, *beliefs, costs=None):
    rows = np.array([beliefs_of(task, **values) for values in beliefs])
    return compare(task, outlooks_of(task, rows, costs), np.zeros(len(rows), np.int32))


def test_plans_and_their_lengths_are_counted_under_both_costs():
    comparison = compared(journey(), {}, {}, {}, {"cash": 0}, {"cash": 0, "stop": 1}, {"there": 1})
    assert comparison.authored == {("walk", "bus"): 4, ("bus",): 1}
    assert comparison.unit == {("taxi",): 3, ("walk", "bus"): 1, ("bus",): 1}
    assert comparison.lengths() == [(1, 1, 4), (2, 4, 1)]
    assert (comparison.situations, comparison.failures, comparison.changed, comparison.excess) == (6, 0, 3, 1.5)
    lines = comparison.text().splitlines()
    assert lines[0].startswith("The costs matter: ")
    assert "60.0% of their plans, and those would cost 150% more" in lines[0]
    assert "     80.0%     20.0%  walk, bus" in lines


def test_costs_that_seldom_change_a_plan_matter_little():
    assert compared(journey(), {}, *[{"cash": 0}] * 19).text().startswith("The costs matter little: ")


@pytest.mark.parametrize("taxi", [2, 4])
def test_costs_do_not_matter_where_the_shortest_plan_is_as_cheap_as_any(taxi):
    assert compared(journey(taxi), {}, {"cash": 0}).text().startswith("The costs do not matter")


def test_a_context_check_prunes_under_unit_costs_too():
    costs = np.float32([[np.inf, 1, 3], [np.inf, 1, np.inf]])
    comparison = compared(journey(), {}, {}, costs=costs)
    assert (comparison.unit, comparison.changed, comparison.failures) == ({("walk", "bus"): 1}, 0, 1)


def test_goals_that_hold_already_leave_nothing_to_compare():
    assert compared(journey(), {"there": 1}).text().startswith("There is nothing to compare")


def test_situations_can_be_reached_and_have_a_goal_that_is_unmet_and_not_avoided():
    steps = {f"s{step}": (f"f{step}", f"!f{step} f{step + 1}", 1) for step in range(5)}
    task = task_of(steps, "f0", "f5", "f2 | f5", true="f0")
    task = replace(task, aims=np.int8([Aim.AVOID, Aim.REALIZE, Aim.MAINTAIN]))
    outlooks, goals = situations(task, 300, 1)
    assert (outlooks.beliefs.sum(axis=1) == 1).all()
    found = set(zip(outlooks.beliefs.argmax(axis=1).tolist(), goals.tolist(), strict=True))
    assert found == {(step, goal) for step in range(5) for goal in (1, 2)} - {(2, 2)}
    assert (situations(task, 300, 1)[0].beliefs == outlooks.beliefs).all()
    assert (situations(task, 300, 2)[0].beliefs != outlooks.beliefs).any()
    assert compare(task, outlooks, goals).authored.total() == 300


def test_situations_need_a_goal():
    with pytest.raises(FootfallError, match="no goal to plan for"):
        situations(replace(journey(), aims=np.int8([Aim.AVOID])), 5)
