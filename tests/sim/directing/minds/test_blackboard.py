"""What people choose is carried out by their bodies, and they hear how it went."""

import dataclasses

import numpy as np
import pytest
from chores import TILL, job, worked, workers
from crowding import area_place, spot_place
from directed import behavior, empty, visits
from housed import box
from minded import actions_of, people, reachers, thoughts_of, wish

from footfall.sim.activity import Activities
from footfall.sim.behavior.syntax import BehaviorError
from footfall.sim.entries import Entrance
from footfall.sim.entry_settings import EntrySettings
from footfall.sim.errors import FootfallError
from footfall.sim.mind_settings import GOAP, MAINTAIN, SELECT
from footfall.sim.shot import Actor
from footfall.sim.thoughts import Event

BEDROOM, MIDDLE = spot_place(7, 5), area_place(-2, 1, 2, 4)
both_planners = pytest.mark.parametrize("planner", [SELECT, GOAP])


def times_of(recording, event, agent=0):
    return [time for time, _ in thoughts_of(recording, event, agent)]


def messages(recording):
    return [problem.message for problem in recording.problems]


def twist(facts):
    """A machine that makes them true after 3 seconds."""
    states = f'state before {{}} state after {{ entry {{ make_true("{facts}") }} }}'
    return f"machine twist {{ {states} transition turn : before -> after {{ condition {{ time >= 3 }} }} }}"


def at_a_job(*parts, goal="me.paid", seconds=10, machines="", **given):
    crowd = workers(goal, **given)
    return worked(
        crowd, objects=[box("Desk", "Work", 0, 0.5)], classes=job("work", *parts), machines=machines, seconds=seconds
    )


@both_planners
def test_one_walks_through_three_rooms_without_a_hitch(planner):
    told = worked(workers("at(me, Kitchen)", source=BEDROOM, settings={"planner": planner}), seconds=12)
    assert actions_of(told) == ["walk", "walk"]
    (first, last), chosen = times_of(told, Event.SUCCEEDED), times_of(told, Event.CHOSE)
    assert chosen == pytest.approx([0, first + 1 / told.rate])
    speeds = np.linalg.norm(np.diff(told.positions[: int(last * told.rate), 0], axis=0), axis=1) * told.rate
    assert speeds[int(1.5 * told.rate) :].min() > 0.75 * speeds.max()
    assert reachers(told) == [0]
    assert not told.problems


def test_a_machine_goes_on_after_its_success_while_the_next_action_starts():
    told = worked(workers(wish("me.waved", 0.8), "me.served"), objects=[TILL], seconds=5)
    assert actions_of(told) == ["wave", "collect"]
    activities = Activities(told)
    assert activities.names[activities.at(np.array(1.0), np.array(0))] in ("flap+linger", "linger+flap")
    assert visits(told, "flap")[-1][0] > times_of(told, Event.SUCCEEDED)[1]


@pytest.mark.parametrize("crowds", [1, 2])
def test_of_those_who_succeed_at_one_thing_on_one_step_only_one_wins(crowds):
    every = [workers("me.served", source=MIDDLE, count=6 // crowds, key=key) for key in range(crowds)]
    told = worked(*every, objects=[TILL], seconds=4)
    (winner,) = reachers(told)
    rows = told.thoughts.thoughts
    lost = rows[rows["event"] == Event.FAILED]
    assert sorted([winner, *lost["agent"]]) == list(range(6))
    assert set(lost["step"] / told.rate) == set(times_of(told, Event.SUCCEEDED, winner))
    assert all(len(thoughts_of(told, Event.GAVE_UP, agent)) == 1 for agent in lost["agent"])
    assert sum(problem.count for problem in told.problems) == 5
    assert all('gave up the goal "me.served"' in text and "Till is empty" in text for text in messages(told))


def test_a_false_belief_is_found_out_as_the_action_starts():
    till = dataclasses.replace(box("Till", "Till", 2.5, 0.3), values={"empty": True})
    crowd = workers("me.served", settings={"starts": [("!Till.empty", 1.0)], "sight": 0.5})
    told = worked(crowd, objects=[till], seconds=2)
    assert times_of(told, Event.FAILED) == [0]
    assert not visits(told, "linger")
    assert times_of(told, Event.GAVE_UP) == [1 / told.rate]


@both_planners
def test_one_who_sees_that_an_action_is_pointless_drops_it(planner):
    rival = workers("me.served", key=1, source=spot_place(-1, 1))
    slow = workers("me.served", source=spot_place(8.5, 5.1), speed=0.6, settings={"planner": planner, "sight": 30})
    till = box("Till", "Till", 0, 5.1, 1.0)
    told = worked(slow, rival, objects=[till], seconds=6)
    assert actions_of(told, Event.DROPPED) == ["walk"]
    assert 2 < times_of(told, Event.DROPPED)[0] < 3.5
    assert reachers(told) == [1]


def test_a_more_important_goal_interrupts_and_the_first_is_taken_up_again():
    raised = behavior("change_goal", name="Greet", level=0.9, delay=1, spread=0)
    crowd = workers("me.served", wish("me.waved", 0, name="Greet"), behaviors=[raised])
    told = worked(crowd, objects=[TILL], seconds=6)
    assert actions_of(told, Event.CHOSE) == ["collect", "wave", "collect"]
    assert 1 <= times_of(told, Event.DROPPED)[0] <= 1.6
    assert [name for _, name in thoughts_of(told, Event.REACHED)] == ["Greet", "me.served"]


def test_a_less_important_goal_waits():
    raised = behavior("change_goal", name="Greet", level=0.2, delay=1, spread=0)
    told = worked(
        workers("me.served", wish("me.waved", 0, name="Greet"), behaviors=[raised]), objects=[TILL], seconds=4
    )
    assert actions_of(told, Event.CHOSE) == ["collect", "wave"]


def test_an_action_whose_behavior_fails_is_tried_ever_less_often():
    told = at_a_job("action botch()", seconds=45)
    gaps = np.diff(times_of(told, Event.CHOSE))
    assert len(gaps) == 3
    assert ((gaps > [4, 8, 16]) & (gaps < [7.5, 11.5, 19.5])).all()
    assert "“Desk: work” came to nothing" in messages(told)[0]


@both_planners
def test_another_way_is_taken_when_one_fails(planner):
    classes = job("botch", "cost 1", "action botch()") + job("toil", "cost 5", "action linger()")
    objects = box("A", "Botch", 0, 0.5), box("B", "Toil", 1, 0.5)
    told = worked(workers("me.paid", settings={"planner": planner}), objects=objects, classes=classes, seconds=3)
    assert (actions_of(told, Event.FAILED), actions_of(told)) == (["botch"], ["toil"])
    assert not told.problems


def test_an_action_that_is_always_interrupted_is_not_chosen_on_every_step():
    told = at_a_job("action shirk()", seconds=4)
    assert 5 <= len(times_of(told, Event.CHOSE)) <= 12
    assert not times_of(told, Event.FAILED)
    assert "did not reach the goal" in messages(told)[0]


def test_a_context_check_prunes_and_is_asked_again():
    told = at_a_job("context { time > 3 }")
    assert times_of(told, Event.GAVE_UP) == [0]
    assert 3 < times_of(told, Event.REACHED)[0] < 6
    assert not told.problems


@both_planners
@pytest.mark.parametrize(
    "cost", ["distance(this)", "travel(this, p) if this else 1", "distance(this) + travel(this, this)"]
)
def test_a_cost_is_asked_for_each_person_and_object(planner, cost):
    objects = box("West", "Work", -2.5, 0.5), box("East", "Work", 2.5, 0.5)
    crowd = workers("me.paid", source=MIDDLE, count=8, settings={"planner": planner})
    told = worked(crowd, objects=objects, classes=job("work", f"cost {{ {cost} }}"), seconds=1)
    is_east = ["East" in thoughts_of(told, Event.SUCCEEDED, agent)[0][1] for agent in range(8)]
    assert is_east == (told.positions[0, :, 0] > 0).tolist()


@pytest.mark.parametrize(
    ("part", "word", "cause"),
    [
        ("cost { 1 + distanse(this) }", "distanse", 'did you mean "distance"'),
        ("context { sees(thing) }", "thing)", 'no name "thing"'),
        ("action lingr()", "lingr", 'did you mean "linger"'),
        ("action linger(second = 1)", "second", 'did you mean "seconds"'),
        ("action linger(seconds = this)", "this", "a target, where a number is needed"),
        ("action stride()", "stride", 'needs a value for "place"'),
    ],
)
def test_a_mistake_in_an_actions_code_is_told_at_its_place(part, word, cause):
    with pytest.raises(BehaviorError, match=cause) as caught:
        at_a_job(part)
    where = caught.value.where
    assert (where.source, where.column) == ("Classes", job("work", part).rindex(word) + 1)


def test_a_maintained_goal_wakes_again_and_a_realized_one_does_not():
    undo = twist("!me.paid")
    for goal, count in ((wish("me.paid", aim=MAINTAIN), 2), (wish("me.paid"), 1)):
        told = at_a_job("action linger()", goal=goal, behaviors=[behavior("twist")], machines=undo, seconds=6)
        assert len(times_of(told, Event.REACHED)) == len(times_of(told, Event.SUCCEEDED)) == count
        assert not told.problems


def test_a_goal_that_was_given_up_is_tried_again_on_news():
    fill = twist("!Till.empty")
    refill = job("refill", "context { False or time < 0 }", effect="!t.empty").replace("Worker p", "Worker p, Till t")
    objects = dataclasses.replace(TILL, values={"empty": True}), box("Bank", "Refill", 1, 0.5)
    told = worked(
        workers("me.served", behaviors=[behavior("twist")]), objects=objects, classes=refill, machines=fill, seconds=7
    )
    assert times_of(told, Event.GAVE_UP) == [0]
    assert 3 <= times_of(told, Event.CHOSE)[0] <= 3.5
    assert not told.problems


def test_behaviors_read_minds():
    spy = """machine spy {
        state before {} state keen {} state after {}
        transition a : before -> keen { condition {
            wants("Pay") and believes("!me.paid, at(me, Hall)") and has_plans
        } }
        transition b : keen -> after { condition { believes("me.paid") and not wants("Pay") and not has_plans } }
    }"""
    told = at_a_job(
        "action linger()", goal=wish("me.paid", name="Pay"), behaviors=[behavior("spy")], machines=spy, seconds=2
    )
    (_, (keen, _), (after, _)) = visits(told, "spy")
    assert (keen, after) == (0, times_of(told, Event.REACHED)[0])


def test_wrong_names_in_a_behavior_are_told():
    told = at_a_job(behaviors=[behavior("change_goal", name="Nap", spread=0)], seconds=1)
    assert 'no goal "Nap"' in messages(told)[0]
    spy = 'machine spy { state s {} transition t : s -> s { condition { believes("me.payd") } } }'
    with pytest.raises(BehaviorError, match=r'"Machines".*in "me.payd".*"paid"'):
        at_a_job(behaviors=[behavior("spy")], machines=spy)


def test_one_at_the_goal_leaves_only_after_trying_even_the_least_goal():
    idle = "pattern idle { state a {} state b {} transition t : a -> b { condition { age > 3 } } }"
    told = at_a_job("action idle()", goal=wish("me.paid", 0.01), machines=idle, arrival="LEAVE")
    assert 0 <= told.agents["last"][0] / told.rate - times_of(told, Event.REACHED)[0] < 0.5
    hopeless = worked(workers("me.paid", arrival="LEAVE"))
    assert hopeless.agents["last"][0] < hopeless.rate
    assert "the person is not paid, and nothing it can do" in messages(hopeless)[0]


def test_with_nothing_to_ask_for_people_go_as_if_they_had_no_mind():
    given = {"source": MIDDLE, "goal": BEDROOM, "count": 5, "arrival": "LEAVE"}
    wander = behavior("glance")
    with_mind = worked(workers(wish("!me.paid", aim=MAINTAIN), behaviors=[wander], **given), seconds=15)
    without = worked(people(None, wander, **given), seconds=15)
    assert np.array_equal(with_mind.offsets, without.offsets, equal_nan=True)
    assert with_mind.acts.tobytes() == without.acts.tobytes()


@pytest.mark.parametrize(
    ("rival", "importance", "wins"), [("go_to", 0.5, True), ("go_to", 0.1, False), ("flee", 1, False)]
)
def test_an_action_vies_for_the_body_at_its_goals_priority(rival, importance, wins):
    mark = empty("Mark", (-2, 2, 0))
    other = behavior(rival, place=mark, stay=20, importance=3.5) if rival == "go_to" else behavior(rival, threat=mark)
    told = at_a_job("action linger()", goal=wish("me.paid", importance), behaviors=[other], seconds=3)
    assert bool(reachers(told)) == wins


def test_who_has_a_goal_does_not_depend_on_the_count_or_on_other_crowds():
    def havers(count, *others):
        told = worked(workers(wish("me.waved", share=0.5), source=MIDDLE, count=count, key=3), *others, seconds=1)
        found = told.agents[reachers(told)]
        return set(found["ordinal"][found["crowd"] == 3].tolist())

    few, many = havers(10), havers(20, workers("me.waved", source=BEDROOM, key=1))
    assert few == {ordinal for ordinal in many if ordinal < 10}
    assert 4 < len(many) < 16


def test_an_emitters_people_pursue_goals_from_the_pre_roll_on():
    crowd = workers("me.paid", source=MIDDLE, goal=BEDROOM, arrival="LEAVE")
    crowd = dataclasses.replace(crowd, entrance=Entrance(EntrySettings(emits=True, rate=0.7)))
    told = worked(
        crowd, objects=[box("Desk", "Work", 0, 0.5)], classes=job("work", "action linger()"), seconds=10, preroll=5
    )
    rows = told.thoughts.thoughts
    assert rows["step"].min() < 0
    assert {*np.flatnonzero((told.agents["last"] >= 0) & (told.agents["first"] < 8 * told.rate))} <= {*reachers(told)}
    assert len(reachers(told)) > 5
    assert not told.problems


def test_a_flock_cannot_have_goals():
    with pytest.raises(FootfallError, match="flies, and only those who walk can have goals"):
        worked(dataclasses.replace(workers("me.paid"), cast=(Actor(1, flies=True),)))
