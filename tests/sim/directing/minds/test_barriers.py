"""Goals and doors keep people out, whichever behavior has their legs."""

import dataclasses

import numpy as np
import pytest
from crowding import area_place, spot_place
from directed import marked
from housed import ROOMS, box, door, room
from minded import mind, people, pursued, reachers, wish
from soups import block, plane

from footfall.sim.mind_settings import AVOID, MAINTAIN

KITCHEN, BEDROOM = area_place(-8, 2, -5, 5), spot_place(7, 3)
PARK = {"objects": [room("Park", -10, -10, 10, 10), room("Lawn", -3, -3, 3, 3)], "ground": [plane(-10, -10, 10, 10)]}


def gate(kind="Door", name="Gate", x=3, ends=(4.5, 5.7), **values):
    one = door(name, x, *ends, **values)
    return dataclasses.replace(one, kind=kind, thing=marked(one.thing, "DOOR"))


def messages(recording):
    return " ".join(problem.message for problem in recording.problems)


def farthest(recording):
    return np.nanmax(recording.positions[..., 0], axis=0)


@pytest.mark.parametrize(("share", "on_it"), [(1, 0), (0, 6)])
def test_a_walk_goes_round_a_place_that_is_avoided(share, on_it):
    shy = mind(wish("at(me, Lawn)", aim=AVOID, share=share))
    walkers = people(shy, source=area_place(-9, -2, -7, 2), goal=spot_place(9, 0), count=6, arrival="LEAVE")
    recording = pursued(walkers, **PARK)
    assert (np.abs(recording.positions[..., :2]) < 3).all(axis=2).any(axis=0).sum() == on_it
    assert (farthest(recording) > 7).all()
    assert recording.problems == ()


def test_a_more_important_goal_leads_into_an_avoided_place():
    bold = mind(wish("at(me, Lawn)", 0.2, AVOID), wish("holds(me, Ball)", 0.9))
    objects = [*PARK["objects"], box("Ball", "Carriable", 0, 0, size=0.15)]
    assert reachers(pursued(people(bold, source=spot_place(-8, 0)), objects=objects, ground=PARK["ground"])) == [0]


@pytest.mark.parametrize("goal", [wish("at(me, Hall)", aim=AVOID), wish("at(me, Kitchen)", aim=MAINTAIN)])
def test_a_walk_with_no_way_round_stops_at_the_border_and_is_reported(goal):
    recording = pursued(people(mind(goal), source=KITCHEN, goal=BEDROOM, count=2))
    assert (farthest(recording) < -3).all()
    assert np.ptp(recording.positions[-10 * recording.rate :], axis=0).max() < 0.1
    assert '2 people of "Crowd 0" did not do "Keep to Places"' in messages(recording)


@pytest.mark.parametrize(
    ("closed", "cause"), [(gate(locked=True), "Gate is locked"), (gate("TicketDoor"), "the person has no ticket")]
)
def test_those_who_cannot_open_a_door_do_not_walk_through_it_and_say_why(closed, cause):
    walkers = people(mind("at(me, Bedroom)"), source=KITCHEN, goal=BEDROOM, count=3)
    recording = pursued(walkers, objects=[*ROOMS, closed])
    assert (farthest(recording) < 3).all()
    assert f'gave up the goal "at(me, Bedroom)": believes that {cause}' in messages(recording)
    assert "a door on their way is closed to them" in messages(recording)


def test_a_ticket_counts_at_a_door_though_no_goal_asks_for_one():
    idle = mind(wish("!me.tired", share=0), starts=[("me.has_ticket", 0.5)])
    walkers = people(idle, source=KITCHEN, goal=BEDROOM, count=8)
    recording = pursued(walkers, objects=[*ROOMS, gate("TicketDoor")], seconds=45)
    (refused,) = (problem for problem in recording.problems if "closed to them" in problem.message)
    assert 0 < refused.count == (farthest(recording) < 3).sum() < 8


def test_people_spread_over_a_row_of_gates():
    edges = (-10, -2.1), (-0.9, -0.6), (0.6, 0.9), (2.1, 10)
    ground = [plane(-12, -10, 12, 10), *(block(-0.15, south, 0.15, north) for south, north in edges)]
    gates = [gate("TicketDoor", f"Gate {y}", 0, (y - 0.6, y + 0.6)) for y in (-1.5, 0, 1.5)]
    objects = [room("Hall", -12, -10, 0, 10), room("Platform", 0, -10, 12, 10), *gates]
    holders = mind("at(me, Platform)", starts=[("me.has_ticket", 1)])
    crowd = people(holders, source=area_place(-10, -4, -6, 4), goal=spot_place(10, 0), count=18, arrival="LEAVE")
    recording = pursued(crowd, objects=objects, ground=ground, seconds=50)
    crossings = recording.positions[(recording.positions[..., 0] > 0).argmax(axis=0), np.arange(18), 1]
    assert reachers(recording) == list(range(18))
    assert np.bincount(np.digitize(crossings, (-0.75, 0.75))).tolist() == pytest.approx([6] * 3, abs=1)
