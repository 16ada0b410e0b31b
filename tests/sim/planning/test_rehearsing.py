"""The two traces of annex D of Lamarche's thesis, and personalities, from their text."""

import numpy as np
import pytest
from housing import CLASSES, world_of
from wishing import select_alone, story, written

from footfall.sim.bcool.grounding import ground
from footfall.sim.mind_settings import GOAP, SELECT, GoalSettings
from footfall.sim.minds import Wish
from footfall.sim.planning.beliefs import apply
from footfall.sim.planning.rehearsing import rehearse
from footfall.sim.planning.task import NONE, UNSURE, Fact, Verdict

CUP_PLACES = [Fact("inside", ("cup", room)) for room in ("lounge", "hall", "kitchen", "bedroom")]
TEMPERS = """
personality thirsty { realize !cup.empty importance 0.6; }
personality discreet { avoid inside(zoé, bedroom) importance 0.8; }
personality homely { maintain inside(zoé, lounge) importance 0.4; }
personality neat { maintain Cup.taken, inside(zoé, hall) importance 0.7; }
"""
FETCH = ["go lounge hall", "go hall bedroom", "take zoé zoé.leftHand bedroom"]
FILL = ["go bedroom hall", "go hall kitchen", "fill zoé zoé.leftHand cup kitchen"]


def house(wishes, doubted=()):
    world = world_of(CLASSES + TEMPERS)
    lines = [Wish(text, key, text, GoalSettings(importance=value)) for key, (text, value) in enumerate(wishes.items())]
    grounded = ground(world, lines, doubted=doubted)
    return grounded.task, [wish.settings.importance for wish in grounded.wishes]


def words(task, choices):
    return [
        f"{Verdict(choice['verdict']).name} {task.text_of(choice['cause'])}"
        if choice["action"] == NONE
        else " ".join((task.steps[choice["action"]].name, *task.steps[choice["action"]].arguments))
        for choice in choices
    ]


def check_trace(task, importances, beliefs, steps, ranks):
    choices = np.array(list(rehearse(task, importances, SELECT, beliefs)))
    assert words(task, choices) == steps
    assert choices["rank"] == pytest.approx(ranks, abs=1e-4)
    world = task.initial.copy()
    for choice in choices:  # it is the thesis's mechanism that chooses, with no help
        assert select_alone(task, beliefs, importances)[0] == choice
        apply(task.effects.of(choice["action"]), beliefs, world)


def test_the_first_trace_in_which_the_place_of_the_cup_is_known():
    task, importances = house({"!cup.empty": 0.3})
    ranks = [20, 13.3333, 13.3333, 10, 6.66667, 3.33333]  # just after the take, 20 is printed
    check_trace(task, importances, task.initial.astype(np.float32), FETCH + FILL, ranks)


def test_the_second_trace_in_which_it_is_not():
    task, importances = house({"!cup.empty": 0.5}, CUP_PLACES)
    beliefs = np.where([fact in CUP_PLACES for fact in task.facts], UNSURE, task.initial).astype(np.float32)
    search = ["look zoé lounge", "go lounge hall", "look zoé hall", "go hall kitchen", "look zoé kitchen"]
    search += ["go kitchen hall", "go hall bedroom", "look zoé bedroom", FETCH[-1]]
    ranks = [10, 14, 8, 12, 6, 14, 12, 10, 8, 6, 4, 2]  # just after the take, 12 is printed
    check_trace(task, importances, beliefs, search + FILL, ranks)


def test_the_kitchen_and_the_bedroom_tie_in_the_second_trace():
    task, importances = house({"!cup.empty": 0.5}, CUP_PLACES)
    beliefs = task.initial.astype(np.float32)
    beliefs[[task.facts.index(fact) for fact in CUP_PLACES]] = 0, 0, UNSURE, UNSURE
    beliefs[[task.facts.index(Fact("inside", ("zoé", room))) for room in ("lounge", "hall")]] = 0, 1
    ranks = select_alone(task, beliefs, importances)[1].desk.layers.actions["rank"]
    takes = [ranks[index] for index, step in enumerate(task.steps) if step.name == "take"]
    assert sorted(takes)[:4] == [8] * 4  # in either room, with either hand


@pytest.mark.parametrize("planner", [SELECT, GOAP])
@pytest.mark.parametrize(
    ("tempers", "expected"),
    [
        ({"thirsty": 1, "discreet": 1}, ["INHIBITED inside(zoé, bedroom)"]),
        ({"thirsty": 1, "discreet": 0.5}, FETCH + FILL),
        ({"thirsty": 1, "homely": 1}, [*FETCH, *FILL, "go kitchen hall", "go hall lounge"]),
        ({"thirsty": 0.5, "homely": 1}, ["INHIBITED !inside(zoé, lounge)"]),
        ({"thirsty": 1, "neat": 1}, [*FETCH, FILL[0], "INHIBITED !inside(zoé, hall)"]),
    ],
)
def test_personalities_compete_by_importance(tempers, expected, planner):
    task, importances = house(tempers)
    found = words(task, rehearse(task, importances, planner))
    assert [step.replace("right", "left") for step in found] == expected


def test_a_rehearsal_ends_though_a_lesson_is_forgotten_each_time():
    actions = {"Y": "> y v z !x !u !w K(p) !K(q)", "X": "> x u w !y !v !z K(q) !K(p)"}
    task = written(actions, ["realize y u w|x v z"], "x u w")
    assert story(task, [1], p=0.5) == ["Y", "X", "CONFLICTED"]
