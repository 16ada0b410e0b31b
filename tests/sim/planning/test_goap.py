import copy
import functools

import numpy as np
import pytest
from classics import blocks, elevator, gripper
from domains import Exhaustive, beliefs_of, names_of, outlooks_of, pigeons, planned, random_task, task_of

from footfall.sim.planning import goap
from footfall.sim.planning.goap import Planner
from footfall.sim.planning.task import NONE, Verdict

COMBAT = {"Attack": ("loaded", "dead", 6), "AttackMelee": ("", "dead", 3), "Reload": ("", "loaded", 5)}
PUZZLES = [blocks(5, 0), blocks(5, 1), blocks(6, 2), gripper(3), gripper(5), elevator(3, 0), elevator(4, 1)]
ROOMS = ("hall", "kitchen", "bedroom", "study")


@pytest.fixture(params=["short", "pairs", "landmarks and pairs", "landmarks"])
def tier(request, monkeypatch):
    """Small problems would never get past the first search."""
    if request.param != "short":
        monkeypatch.setattr(goap, "SHORT_NODES", 1)
    if request.param == "landmarks and pairs":
        monkeypatch.setattr(goap, "MIDDLE_NODES", 1)
    if request.param == "landmarks":
        monkeypatch.setattr(goap, "MOST_PAIRED", 0)


def flat(goal="held", true="hall", **more):
    """Rooms off a hall, and a glass. No precondition has a K."""
    actions = dict(more)
    for room in ROOMS:
        if room != "hall":
            actions[f"to_{room}"] = ("hall", f"!hall {room}", 1)
            actions[f"from_{room}"] = (room, f"hall !{room}", 1)
        actions[f"take_{room}"] = (f"glass_{room} {room}", f"held !glass_{room}", 1)
        actions[f"put_{room}"] = (f"held {room}", f"!held glass_{room}", 1)
        actions[f"look_{room}"] = (room, f"K(glass_{room})", 1)
    return task_of(actions, goal, true=true)


def lost(task, value=0.5):
    return beliefs_of(task, **{f"glass_{room}": value for room in ROOMS})


def cause_in(task, costs=None):
    choice, actions = planned(task, costs=costs)
    assert (choice["verdict"], choice["action"], actions) == (Verdict.UNREACHABLE, NONE, [])
    return task.text_of(choice["cause"]).replace("()", "")


def test_the_papers_soldier_strikes_for_3_and_shoots_for_11_when_out_of_reach(tier):
    task = task_of(COMBAT, "dead")
    choice, actions = planned(task)
    assert (choice["verdict"], choice["rank"], names_of(task, actions)) == (Verdict.PLANNED, 3, ["AttackMelee"])
    choice, actions = planned(task, costs=np.array([6, np.inf, 5], np.float32))
    assert (choice["rank"], choice["action"], names_of(task, actions)) == (11, 2, ["Reload", "Attack"])


@pytest.mark.parametrize("looks", [0, 3])
def test_random_plans_are_valid_and_cost_what_an_exhaustive_search_finds(tier, looks):
    random, lengths, failures = np.random.default_rng(looks), [], 0
    for number in range(200):
        task = random_task(random, looks=looks) if number % 2 else random_task(random, 8, 1, looks, turns=18)
        beliefs = random.choice(np.float32([0, 1, 0, 1, 0.25, 0.75, 0.4, 0.6, 0.5]), len(task.facts))
        costs = np.where(random.random(len(task.costs)) < 0.1, np.float32(np.inf), task.costs)
        twin, (choice, actions) = Exhaustive(task), planned(task, beliefs, costs)
        least = twin.least_cost(beliefs, costs)
        if least < np.inf:
            assert choice["verdict"] == (Verdict.PLANNED if least else Verdict.CONTENT)
            assert twin.is_valid(beliefs, actions)
            assert choice["rank"] == pytest.approx(least) == costs[actions].sum()
            lengths.append(len(actions))
        elif not looks:  # with looks, it goes on to doubt its beliefs
            assert choice["verdict"] == Verdict.UNREACHABLE
            assert choice["cause"] in {*task.preconditions.literals, *task.ways.literals}
            failures += 1
    assert len(lengths) > 50
    assert max(lengths) >= 6
    assert looks or failures > 5


@functools.cache
def solved(number):
    task = PUZZLES[number].task()
    return task, Exhaustive(task).least_cost(task.initial, task.costs)


@pytest.mark.parametrize("number", range(len(PUZZLES)), ids=[puzzle.name for puzzle in PUZZLES])
def test_blocks_gripper_and_elevator_plans_are_valid_and_cost_what_an_exhaustive_search_finds(tier, number):
    task, least = solved(number)
    choice, actions = planned(task)
    assert choice["rank"] == len(actions) == least >= 8
    assert Exhaustive(task).is_valid(task.initial, actions)


@pytest.mark.parametrize(("puzzle", "nodes"), [(blocks(8, 0), 20_000), (elevator(10, 0), 5_000)])
def test_the_bounds_keep_long_plans_to_few_nodes(puzzle, nodes):
    task = puzzle.task()
    _, actions = planned(task, planner=Planner(task, nodes))
    assert len(actions) >= 18
    assert Exhaustive(task).is_valid(task.initial, actions)


def test_the_cheapest_of_several_ways_is_taken(tier):
    task = task_of({"dear": ("", "a", 3), "first": ("", "b", 1), "second": ("b", "c", 1)}, "a | c")
    assert names_of(task, planned(task)[1]) == ["first", "second"]


def test_a_crowd_gets_the_plans_that_each_would_get_alone(tier):
    random, task = np.random.default_rng(4), flat()
    beliefs = np.repeat(random.choice(np.float32([0, 0, 0.5, 1]), (20, len(task.facts))), 2, axis=0)
    costs = random.choice(np.float32([1, 2, 3, np.inf]), (40, len(task.steps)))
    costs[:20] = task.costs
    goals = np.where(np.arange(40) % 7, 0, NONE).astype(np.int32)
    planner = Planner(task)
    plans = planner.plan(outlooks_of(task, beliefs, costs), goals)
    for agent, goal in enumerate(goals):
        actions = plans.actions[plans.starts[agent] : plans.starts[agent + 1]].tolist()
        if goal == NONE:
            assert (plans.choices[agent]["verdict"], actions) == (Verdict.CONTENT, [])
        else:
            assert (plans.choices[agent], actions) == planned(task, beliefs[agent], costs[agent])
    assert {*plans.choices["verdict"]} == {Verdict.CONTENT, Verdict.PLANNED, Verdict.UNREACHABLE}
    assert (copy.deepcopy(planner).plan(outlooks_of(task, beliefs, costs), goals).choices == plans.choices).all()


def test_no_agents_get_no_plans():
    task = flat()
    plans = Planner(task).plan(outlooks_of(task, np.zeros((0, len(task.facts)), np.float32)), np.zeros(0, np.int32))
    assert (len(plans.choices), plans.starts.tolist(), len(plans.actions)) == (0, [0], 0)


def test_beliefs_that_could_never_be_true_are_planned_on(tier):
    task = flat("both", join=("kitchen study", "both", 1))
    assert planned(task)[0]["verdict"] == Verdict.UNREACHABLE
    assert names_of(task, planned(task, beliefs_of(task, kitchen=1))[1]) == ["to_study", "join"]


def test_a_needed_fact_that_is_unknown_is_looked_at(tier):
    task = flat(true="hall glass_study")
    assert names_of(task, planned(task)[1]) == ["to_study", "take_study"]
    assert names_of(task, planned(task, beliefs_of(task, glass_study=0.75))[1]) == ["to_study", "take_study"]
    faded = beliefs_of(task, glass_study=0.7)
    assert names_of(task, planned(task, faded)[1]) == ["to_study", "look_study", "take_study"]


def test_a_goal_that_may_hold_is_looked_at(tier):
    task = flat("glass_hall")
    assert names_of(task, planned(task, lost(task))[1]) == ["look_hall"]


def test_one_who_has_no_other_hope_looks_again_where_memory_has_faded(tier):
    task = flat()
    assert planned(task, lost(task, 0.25))[0]["verdict"] == Verdict.UNREACHABLE
    assert names_of(task, planned(task, lost(task, 0.3))[1]) == ["look_hall", "take_hall"]


def test_only_the_look_that_cannot_be_had_is_left_out(tier):
    actions = {"see_a": ("never", "K(a)", 1), "see_b": ("", "K(b)", 1), "use": ("a b", "done", 1)}
    task = task_of(actions, "done")
    assert names_of(task, planned(task, beliefs_of(task, a=0.6, b=0.6))[1]) == ["see_b", "use"]
    assert planned(task, beliefs_of(task, a=0.4, b=0.6))[0]["verdict"] == Verdict.UNREACHABLE


def test_a_look_that_would_spoil_the_plan_is_left_out(tier):
    task = task_of({"see": ("", "K(a) !fresh", 1), "use": ("a fresh", "done", 1)}, "done", true="fresh")
    assert names_of(task, planned(task, beliefs_of(task, a=0.6))[1]) == ["use"]


@pytest.mark.parametrize("look", [{}, {"look": ("", "K(f)", 1)}])
def test_no_plan_counts_on_both_sides_of_an_unknown_fact(tier, look):
    actions = {"yes": ("f", "a", 1), "no": ("!f", "b", 1), **look}
    task = task_of(actions, "a b")
    assert planned(task, beliefs_of(task, f=0.5))[0]["verdict"] == Verdict.UNREACHABLE
    task = task_of({**actions, "clear": ("", "!f", 9)}, "a b")
    assert names_of(task, planned(task, beliefs_of(task, f=0.5))[1]) == [*look, "yes", "clear", "no"]


@pytest.mark.parametrize("room", [*ROOMS, "nowhere"])
def test_planning_again_after_each_step_searches_each_room_once(tier, room):
    task = flat(true=f"hall glass_{room}")
    planner, beliefs, truth, done = Planner(task), lost(task), task.initial.copy(), []
    while (choice := planned(task, beliefs, planner=planner)[0])["verdict"] == Verdict.PLANNED and len(done) < 20:
        done += names_of(task, [choice["action"]])
        assert all(truth[need // 4] != need % 4 for need in task.preconditions.of(choice["action"]))
        for fact, form in zip(*np.divmod(task.effects.of(choice["action"]), 4), strict=True):
            beliefs[fact] = truth[fact] = not form if form < 2 else truth[fact]
    assert choice["verdict"] == (Verdict.UNREACHABLE if room == "nowhere" else Verdict.CONTENT)
    assert len(set(done)) == len(done)


@pytest.mark.parametrize("goal", ["held tool", "tool held"])
@pytest.mark.parametrize(("glass", "tool"), [("study", "kitchen"), ("kitchen", "study")])
def test_at_equal_cost_the_look_comes_before_the_fetching_of_a_tool(tier, goal, glass, tool):
    task = flat(goal, fetch=(tool, "tool", 1))
    actions = names_of(task, planned(task, beliefs_of(task, **{f"glass_{glass}": 0.5}))[1])
    assert actions == [f"to_{glass}", f"look_{glass}", f"take_{glass}", f"from_{glass}", f"to_{tool}", "fetch"]


def test_the_cause_is_at_the_bottom_of_what_is_lacking(tier):
    vault = {
        "from_safe": ("safe", "vault !safe", 1),
        "to_safe": ("vault", "safe !vault", 1),
        "enter": ("hall open", "vault !hall", 1),
        "unlock": ("held hall", "open", 1),
    }
    assert cause_in(flat("vault", **vault)) == "held"
    assert cause_in(flat("vault", "hall glass_hall", **vault | {"unlock": ("held code", "open", 1)})) == "code"
    assert cause_in(task_of(COMBAT, "dead"), np.array([6, np.inf, np.nan], np.float32)) == "loaded"


def test_of_two_facts_that_exclude_each_other_one_is_the_cause():
    assert cause_in(flat("study kitchen")) == "kitchen"


def test_a_goal_that_contradicts_itself_is_unreachable():
    assert planned(flat("study !study"))[0]["verdict"] == Verdict.UNREACHABLE


def test_a_search_past_its_limit_is_too_hard():
    task = pigeons(7)
    assert planned(task, planner=Planner(task, most_nodes=500))[0]["verdict"] == Verdict.TOO_HARD
    assert planned(task)[0]["verdict"] == Verdict.UNREACHABLE


def test_a_plan_of_hundreds_of_steps_is_found(tier):
    task = task_of({f"s{step}": (f"f{step}", f"!f{step} f{step + 1}", 1) for step in range(200)}, "f200", true="f0")
    assert planned(task)[1] == list(range(200))
