from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from domains import Exhaustive, beliefs_of
from wishing import WITH_K, random_wishes, select_alone, story, told, walks, written

from footfall.sim.mind_settings import GOAP, SELECT
from footfall.sim.planning.beliefs import apply, holds
from footfall.sim.planning.choosing import Chooser, satisfied
from footfall.sim.planning.rehearsing import rehearse
from footfall.sim.planning.task import NONE, Outlooks, Verdict, lists_of

both = pytest.mark.parametrize("planner", [SELECT, GOAP])
AB = {"A": "a > !a", "B": "!a b > a !b"}
RING = walks("ab", "bc", "ad", "de", "ec")  # from a to c, the short way is through b
CUP = {"take": "!cup > cup", "put": "cup > !cup"}


def verdicts(task, importances):
    return [Verdict(choice["verdict"]).name for choice in rehearse(task, importances, SELECT)]


def test_selection_reaches_the_first_goal_of_section_4_4_1_and_goap_the_second():
    first, second = (written(AB, [f"realize {goal}"], "a b") for goal in ("!b !a", "!a !b"))
    assert story(first, [1]) == story(second, [1]) == story(second, [1], GOAP) == ["A", "B", "A"]
    assert verdicts(first, [1]) == ["SELECTED"] * 3
    assert verdicts(second, [1]) == ["PLANNED", "PLANNED", "SELECTED"]


def test_goap_takes_over_where_selection_would_go_round_for_ever():
    # Each step toward one way spoils that way, and brings the other nearer.
    actions = {"Y": "> y v z !x !u !w", "X": "> x u w !y !v !z", "dear": "> u w $9"}
    task = written(actions, ["realize y u w|x v z"], "x u w")
    beliefs, world, alone = beliefs_of(task), task.initial.copy(), []
    for _ in range(4):
        choice = select_alone(task, beliefs, [1])[0]
        apply(task.effects.of(choice["action"]), beliefs, world)
        alone.append(told(task, choice))
    assert alone == ["Y", "X", "Y", "X"]
    assert story(task, [1]) == ["Y", "dear"]
    del actions["dear"]
    assert story(written(actions, ["realize y u w|x v z"], "x u w"), [1]) == ["CONFLICTED x"]


def test_selection_does_not_burn_a_bridge_that_it_needs():
    task = written({"leap": "top > !top down", "fetch": "top > rope"}, ["realize down rope"], "top")
    assert told(task, select_alone(task, beliefs_of(task), [1])[0]) == "leap"
    assert story(task, [1]) == ["fetch", "leap"]


@both
def test_an_avoid_turns_one_aside_and_yields_only_to_a_more_important_goal(planner):
    task = written(RING, ["realize c", "avoid b"], "a")
    assert story(task, [0.5, 0], planner) == story(task, [0.5, 0.05], planner) == ["ab", "bc"]
    assert story(task, [0.5, 0.4], planner) == story(task, [0.5, 0.9], planner) == ["ad", "de", "ec"]
    task = written(walks("ab", "bc"), ["realize c", "avoid b"], "a")
    assert story(task, [0.5, 0.4], planner) == ["ab", "bc"]
    assert story(task, [0.5, 0.5], planner) == ["INHIBITED b"]


@both
def test_avoids_along_the_way_add_up(planner):
    task = written(walks("ab", "bc", "cd"), ["realize d a", "avoid b", "avoid c"], "a")
    assert story(task, [0.5, 0.3, 0.2], planner) == ["INHIBITED b"]


@both
def test_an_avoid_that_bars_only_the_way_back_is_named(planner):
    task = written(walks("ab") | {"fetch": "b > cup"}, ["realize cup a", "avoid a"], "a")
    assert story(task, [0.5, 0.6], planner) == ["INHIBITED a"]
    assert story(task, [0.5, 0.4], planner) == ["ab", "fetch", "ba"]


@both
def test_a_compound_avoid_forbids_only_the_whole(planner):
    task = written(walks("ab") | CUP, ["realize b", "realize cup", "avoid cup b"], "a")
    assert story(task, [0.5, 0, 0.9], planner) == ["ab"]
    assert story(task, [0.5, 0.6, 0.9], planner) == ["take", "put", "ab"]
    assert story(task, [0.6, 0.5, 0.9], planner) == ["ab", "ba", "take"]
    assert story(task, [0.5, 0.6, 0], planner) == ["take", "ab"]


@both
def test_a_maintained_goal_is_kept_from_lesser_goals_and_restored_after_greater(planner):
    actions = {"open": "shut > !shut", "close": "!shut > shut", "fill": "!shut > full"}
    task = written(actions, ["realize full", "maintain shut"], "shut")
    assert story(task, [0.6, 0.4], planner) == ["open", "fill", "close"]
    assert story(task, [0.4, 0.6], planner) == ["INHIBITED !shut"]


@both
def test_a_compound_maintain_may_be_undone_on_the_way_to_it_but_not_after(planner):
    task = written(AB | {"undo": "> a c"}, ["maintain !b !a", "realize c"], "a b")
    assert story(task, [0.6, 0.4], planner) == ["A", "B", "A", "INHIBITED a"]


@both
def test_a_maintained_goal_may_pass_from_one_way_to_another(planner):
    task = written(walks("ab", "bc", "ad", "dc"), ["maintain a|b|d", "realize b", "realize c"], "a")
    assert story(task, [0.9, 0.5, 0.4], planner) == ["ab", "INHIBITED !b"]


@both
def test_the_greatest_goal_fails_aloud_before_a_lesser_is_pursued(planner):
    task = written(CUP, ["realize cup", "realize moon", "realize cup"])
    task = replace(task, ways=lists_of([task.ways.of(0), task.ways.of(1)]), goals=task.goals[:2])  # the last has no way
    assert story(task, [0.2, 0.5, 0.9], planner) == ["UNREACHABLE", "UNREACHABLE moon", "take"]


@both
def test_the_cause_is_the_deepest_thing_that_cannot_be_had(planner):
    actions = walks("ab", "cd") | {"enter": "b open > !b c", "leave": "c open > !c b"}
    for thing, room, hand in product(("cup", "key"), "abcd", "LR"):
        actions[f"take {thing} {room} {hand}"] = f"{thing}_{room} {room} > {thing}{hand} !{thing}_{room}"
        actions[f"put {thing} {room} {hand}"] = f"{thing}{hand} {room} > !{thing}{hand} {thing}_{room}"
        actions[f"unlock {hand}"] = f"key{hand} b > open"
    assert story(written(actions, ["realize cupL|cupR"], "a key_a"), [1], planner) == ["UNREACHABLE cupL"]
    for true in "a cup_d", "a cup_d key_d":
        assert story(written(actions, ["realize cupL|cupR"], true), [1], planner) == ["UNREACHABLE keyL"]


def test_a_goal_at_odds_with_itself_names_the_lock():
    assert story(written(walks("ab"), ["realize a b"], "a"), [1]) == ["CONFLICTED a"]


@both
def test_a_goal_is_not_reached_by_ignorance(planner):
    task = written(walks("ab") | {"look": "b > K(shut)", "close": "b K(shut) !shut > shut"}, ["realize shut"], "a")
    beliefs = np.array([beliefs_of(task, shut=value) for value in (0.4, 0.5, 0.6)])
    assert satisfied(task, beliefs)[:, 0].tolist() == [False, False, True]
    assert story(task, [1], planner, shut=0.5) == ["ab", "look", "close"]
    assert story(written({"look": "b > K(shut)"}, ["realize shut"]), [1], planner, shut=0.5) == ["UNREACHABLE b"]


@both
def test_a_false_belief_is_found_out_in_the_attempt(planner):
    task = written({"enter": "open > inside", "unlock": "> open"}, ["realize inside"])
    assert story(task, [1], planner, open=1) == ["enter", "unlock", "enter"]


@both
def test_equal_goals_are_drawn_and_then_kept_to(planner):
    task = written({name: f"> {name}" for name in "abcd"}, [f"realize {name}" for name in "abcd"])
    outlooks = Outlooks(np.zeros((5, 4), np.float32), np.float32([[0.5, 0.2, 0.5, 0.5]] * 5), task.costs[None])
    pursued, draws = np.int32([NONE, NONE, NONE, 3, 1]), np.array([0.3, 0.4, 0.99, 0, 0])
    assert Chooser(task, planner).choose(outlooks, pursued, draws)["goal"].tolist() == [0, 2, 3, 3, 0]


@both
def test_each_of_a_crowd_chooses_as_it_would_alone(planner):
    random = np.random.default_rng(3)
    for _ in range(10):
        task = random_wishes(random, ["realize", "realize", "maintain", "avoid"])
        tables = Outlooks(
            random.choice(np.float32([0, 1, 0, 1, 0.5]), (20, len(task.facts))),
            random.choice(np.float32([0, 0, 0.3, 0.8]), (20, 4)),
            random.choice(np.float32([1, 2, 3, np.inf]), (20, len(task.steps))),
        )
        chooser, pursued, draws = Chooser(task, planner), np.full(20, NONE, np.int32), random.random(20)
        choices, plans = chooser.choose(tables, pursued, draws), chooser.plans(tables, pursued, draws)
        for row, choice in enumerate(choices):
            alone = Outlooks(*(table[[row]] for table in tables)), pursued[[row]], draws[[row]]
            assert chooser.choose(*alone)[0] == choice
            assert np.array_equal(chooser.plans(*alone).actions, plans.actions[slice(*plans.starts[row : row + 2])])
            assert (choice["action"] != NONE) == (choice["verdict"] in (Verdict.SELECTED, Verdict.PLANNED))
            assert choice["action"] == NONE or tables.costs[row, choice["action"]] < np.inf


@both
def test_no_agents_no_goals_and_no_actions_are_no_trouble(planner):
    task = written(CUP, ["realize cup"])
    nobody = Outlooks(np.zeros((0, 1), np.float32), np.zeros((0, 1), np.float32), task.costs[None])
    assert len(Chooser(task, planner).choose(nobody, np.zeros(0, np.int32), np.zeros(0))) == 0
    assert story(written(CUP, []), [], planner) == story(written({}, []), [], planner) == []
    assert story(written({}, ["realize a"]), [1], planner) == ["UNREACHABLE a"]


def after(task, world, action):
    beliefs, world = world.astype(np.float32), world.copy()
    apply(task.effects.of(action), beliefs, world)
    return world


def is_possible(task, world, action):
    return holds(world.astype(np.float32), task.preconditions.of(action)).all()


def reached(task, world):
    return satisfied(task, world[None].astype(np.float32))[0]


def worlds_in(task, importances, planner):
    """Each step's choice, with the worlds before and after it."""
    world = task.initial
    for choice in rehearse(task, importances, planner):
        if choice["action"] != NONE:
            assert is_possible(task, world, choice["action"])
            yield choice, world, (world := after(task, world, choice["action"]))


@both
def test_every_goal_is_reached_that_a_search_of_all_states_can_reach(planner):
    random, planned = np.random.default_rng(1), 0
    for _ in range(300):
        task = random_wishes(random, ["realize"])
        steps = list(worlds_in(task, [0.5], planner))
        assert reached(task, steps[-1][2] if steps else task.initial)[0] == (
            Exhaustive(task).least_cost(beliefs_of(task), task.costs) < np.inf
        )
        planned += any(choice["verdict"] == Verdict.PLANNED for choice, _, _ in steps)
    assert planned >= 3


@both
def test_no_step_completes_an_avoid_or_breaks_a_maintain_that_matters_as_much(planner):
    random, count = np.random.default_rng(2), 0
    for _ in range(300):
        task = random_wishes(random, ["realize", "maintain", "avoid", "avoid"])
        importances = random.choice([0.2, 0.5, 0.5, 0.8], 4)
        for choice, before, world in worlds_in(task, importances, planner):
            changes = reached(task, world).astype(int) - reached(task, before)
            # An action may take its activation from any goal that is still to be reached.
            most = max(importances[choice["goal"]], *(importances * ~reached(task, before))[:2])
            assert (importances[1:][changes[1:] == [-1, 1, 1]] < most).all()
            count += 1
    assert count > 100


@both
def test_with_any_beliefs_each_goal_is_reached_or_fails_for_a_cause(planner):
    random = np.random.default_rng(4)
    for _ in range(150):
        task = random_wishes(random, ["realize", "maintain", "maintain", "avoid"], WITH_K)
        beliefs = random.choice([0, 1, 0.5, 0.4, 0.7], len(task.facts))
        for choice in rehearse(task, random.choice([0, 0.2, 0.5, 0.8], 4), planner, beliefs):
            assert (choice["action"] != NONE) == (choice["verdict"] in (Verdict.SELECTED, Verdict.PLANNED))
            assert choice["action"] != NONE or choice["cause"] != NONE or choice["verdict"] == Verdict.UNREACHABLE
