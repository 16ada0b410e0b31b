import numpy as np
from domains import Exhaustive, random_task, task_of

from footfall.sim.planning.problems import Operators


def groups_in(task):
    excerpt = Operators(task).excerpt(0)
    groups = excerpt.problem.groups
    return [set(excerpt.literals[groups.of(group)].tolist()) for group in range(len(groups.starts) - 1)]


def test_the_places_where_one_is_and_what_a_hand_holds_are_groups():
    actions = {"out": ("home", "!home shop", 1), "back": ("shop", "!shop home", 1)}
    for thing, place in (("bag", "home"), ("milk", "shop")):
        actions[f"take_{thing}"] = (f"{place} free", f"!free {thing}", 1)
        actions[f"drop_{thing}"] = (thing, f"free !{thing}", 1)
    task = task_of(actions, "milk home")
    found = sorted(sorted(map(task.text_of, group)) for group in groups_in(task))
    assert found == [["bag()", "free()", "milk()"], ["home()", "shop()"]]


def test_no_action_leads_from_one_member_of_a_group_to_two():
    random, count = np.random.default_rng(0), 0
    for _ in range(300):
        task = random_task(random, facts=6, actions=1, turns=5)
        twin = Exhaustive(task)
        for group in groups_in(task):
            count += len(group) > 2
            for state in twin.worlds(np.full(len(task.facts), 0.5)):
                doable = [action for action, needs in enumerate(twin.needs) if needs <= state]
                assert len(state & group) > 1 or all(len(twin.after(state, one) & group) <= 1 for one in doable)
    assert count > 10
