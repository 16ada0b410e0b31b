"""Runs with goals that go on from a copy."""

import dataclasses

import pytest
from chores import TILL, chores, with_mind, workers
from crowding import area_place
from directed import behavior
from minded import mind, reachers, wish

from footfall.sim.mind_settings import GOAP, SELECT, MindSettings
from footfall.sim.progress import finish
from footfall.sim.resuming.history import History
from footfall.sim.run import simulate


def errands(planner=SELECT, delay=7.0, seconds=16):
    raised = behavior("change_goal", name="Home", delay=delay)
    wishes = wish("me.served", 0.8), "me.waved", wish("at(me, Kitchen)", 0, name="Home")
    crowd = workers(*wishes, behaviors=[raised], source=area_place(4, 1, 8, 5), count=5, settings={"planner": planner})
    return chores(crowd, objects=[TILL], seconds=seconds)


def resumed(old, new, floors):
    history = History()
    finish(history.simulate(old, floors))
    told = finish(history.simulate(new, floors))
    assert told.to_bytes() == finish(simulate(new, floors)).to_bytes()
    assert reachers(told)
    return history.resumed


@pytest.mark.parametrize("planner", [SELECT, GOAP])
def test_a_later_change_goes_on_from_the_middle_of_actions(planner):
    old, floors = errands(planner)
    assert resumed(old, errands(planner, delay=9.0)[0], floors) >= 4
    assert resumed(old, errands(planner, seconds=20)[0], floors) >= 12


def test_any_change_to_a_mind_or_to_the_lore_starts_again():
    old, floors = errands(seconds=6)
    lore, (text,) = old.lore, old.lore.sources
    lores = (
        dataclasses.replace(lore, objects=(*lore.objects[:-1], dataclasses.replace(TILL, values={"empty": True}))),
        dataclasses.replace(lore, sources=(text._replace(text=text.text.replace("seconds = 2", "seconds = 1")),)),
    )
    changed = [dataclasses.replace(old, lore=one) for one in lores]
    changed += [with_mind(old, settings=MindSettings(planner=GOAP)), with_mind(old, wishes=mind("me.waved").wishes)]
    assert [resumed(old, new, floors) for new in changed] == [None] * 4
