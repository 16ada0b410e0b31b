"""A crowd's Task is made from the scene with no simulation."""

import dataclasses

import numpy as np
import pytest
from crowding import crowd, spot_place
from housed import FLAT, GLASS, ROOMS, box, door, minded, round_place, set_up
from soups import plane

from footfall.sim.directing.minds.worlds import grounds_of, premises_of
from footfall.sim.errors import FootfallError
from footfall.sim.minds import Mind, Wish
from footfall.sim.planning.goap import Planner
from footfall.sim.planning.task import Outlooks

TAP, LOCKED = box("Faucet", "Tap", -2.9, 2, 1), door("Leaf", -3, 4.5, 5.7, locked=True)
CHESTS = """
relation on(Carriable t, Thing under);
object Lid inherits Thing { property up = false; action lift(Person p) { effect this.up; target p; } }
object Chest inherits Thing { Lid lid; }
object Stacker inherits Person { action stack(Carriable t, Chest c) { effect on(t, c); target this; } }
object Guest inherits Person {
    action admire(Carriable t, Chest c) { precondition on(t, c); effect !this.tired; target this; }
}
"""


def wanting(facts, key=0, **mind):
    return minded(crowd(spot_place(7, 1), spot_place(7, 1), key), Mind((Wish("Goal", 1, facts),), **mind))


def grounded(one, *objects, others=(), ground=FLAT, **more):
    shot, floor = set_up(ground, *objects, crowds=(one, *others), **more)
    return grounds_of(shot, one, floor)


def plan_of(task):
    outlooks = Outlooks(task.initial[None].astype(np.float32), np.ones((1, 1), np.float32), task.costs[None])
    return [task.steps[action] for action in Planner(task).plan(outlooks, np.zeros(1, np.int32)).actions]


def truths(task):
    return {str(fact) for fact, holds in zip(task.facts, task.initial, strict=True) if holds}


def test_a_plan_leads_from_the_source_through_the_rooms_to_what_is_in_them():
    task = grounded(wanting("holds(me, Glass), Glass.full"), *ROOMS, GLASS, TAP).task
    assert [(step.name, step.arguments[-1]) for step in plan_of(task)] == [
        *(("walk", "Hall"), ("walk", "Kitchen"), ("take", "Kitchen")),
        *(("walk", "Hall"), ("fill", "Hall")),
    ]
    assert not any("Faucet" in fact.arguments for fact in task.facts)


def test_a_walk_costs_its_length_on_the_floor():
    shot, floor = set_up(FLAT, *ROOMS, crowds=(wanting("at(me, Kitchen)"),))
    premises = premises_of(shot, [(shot.crowds[0], floor, None)])[0]
    task, spot_of = premises.grounded.task, premises.geography.spot_of
    paths = floor.find_paths(*([spot_of(step.arguments[end]) for step in task.steps] for end in (0, 1)))
    assert task.costs == pytest.approx([0.5 + path.length / 1.3 for path in paths])
    assert len(paths) >= 2


def test_a_locked_door_takes_a_key_and_with_none_is_a_wall():
    wish = wanting("at(me, Kitchen)")
    steps = plan_of(grounded(wish, *ROOMS, LOCKED, box("Brass", "Key", 8, 5)).task)
    assert [step.name for step in steps] == ["take", "walk", "unlock", "go_through"]
    assert plan_of(grounded(wish, *ROOMS, LOCKED).task) == []


def test_what_only_another_crowd_brings_about_stays_in_the_task():
    guest, objects = wanting("!me.tired", kind="Guest"), (GLASS, box("Box", "Chest", 0, 1))
    assert grounded(guest, *objects, text=CHESTS).task.steps == ()
    task = grounded(guest, *objects, others=(wanting("on(Cup, Box)", 1, kind="Stacker"),), text=CHESTS).task
    assert "on(Cup, Box)" in {*map(str, task.facts)} - truths(task)
    assert [step.name for step in task.steps] == ["admire"]


def test_a_member_has_its_own_object_or_else_its_owners():
    lid = dataclasses.replace(box("Top", "Lid", 0, 1, 0.1), parent="Box")
    objects, wish = (lid, box("Box", "Chest", 0, 1), box("Box.001", "Chest", 1, 1)), wanting("Lid.up")
    shot, floor = set_up(FLAT, *objects, crowds=(wish,), text=CHESTS)
    things = premises_of(shot, [(wish, floor, None)])[0].things
    assert (things["Top"], things["Box.001.lid"]) == (lid.thing, objects[2].thing)
    assert "Box.lid" not in things


def test_a_text_places_a_thing_and_starts_that_all_have_are_in_the_task():
    wish = wanting("holds(me, Cup), me.has_ticket, !me.thirsty", starts=(("me.has_ticket", 1), ("!me.thirsty", 0.5)))
    held = truths(grounded(wish, *ROOMS, GLASS, facts="at(Cup, Hall);").task)
    assert {"at(Cup, Hall)", "at(me, Bedroom)", "me.has_ticket", "me.thirsty"} <= held
    assert "at(Cup, Kitchen)" not in held


def test_a_hundred_places_are_crossed():
    places = [round_place(f"P{x}_{y}", 7 - 4 * x, 1 + 4 * y) for x in range(10) for y in range(10)]
    steps = plan_of(grounded(wanting("at(me, P9_9)"), *places, ground=[plane(-32, -2, 10, 40)]).task)
    assert (steps[0].arguments[0], steps[-1].arguments[1]) == ("P0_0", "P9_9")


@pytest.mark.parametrize(
    ("wish", "objects", "words"),
    [
        (wanting("Cup.full"), (box("Cup", "Glass", 0, 1, ful=True),), '"Cup" sets "ful"'),
        (wanting("Cup.full"), (box("Cup", "Mug", 0, 1),), '"Cup" has the class "Mug"'),
        (wanting("Cop.full"), (GLASS,), "Cop"),
        (wanting("Cup.full", kind="Glass"), (GLASS,), '"Crowd 0" have the class "Glass"'),
        (wanting("Cup.full", starts=(("me.rich", 1),)), (GLASS,), "Crowd 0.*rich"),
        (wanting("Cup.full", starts=(("at(me, Hall)", 1),)), (GLASS,), '"Crowd 0" starts with'),
        (wanting("Cup.full"), (GLASS, box("me", "Thing", 0, 1)), 'rename the object "me"'),
    ],
)
def test_mistakes_name_what_is_wrong(wish, objects, words):
    with pytest.raises(FootfallError, match=words):
        grounded(wish, *ROOMS, *objects)
