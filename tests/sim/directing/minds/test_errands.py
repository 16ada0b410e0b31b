"""Each built-in class, acted out under both planners."""

import dataclasses

import numpy as np
import pytest
from crowding import area_place, crowd, least_distance, play, spot_place
from directed import acts_of, chair, marked, overlapping, placed, thing
from minded import actions_of, mind, reachers
from soups import block, joined, plane
from tables import TOP, assert_coherent, cup, uses_of

from footfall.sim.acts import Deed, Side
from footfall.sim.directions import Source
from footfall.sim.mind_settings import FIXTURES, GOAP, SELECT
from footfall.sim.minds import Classed, Lore
from footfall.sim.thoughts import Event

pytestmark = pytest.mark.parametrize("planner", [SELECT, GOAP])

# Three rooms in a row, from west to east. The doorways are at opposite sides, so that none is seen through.
FLOOR = plane(-9, -4, 9, 4)
WALLS = [
    block(x - 0.05, a, x + 0.05, b, 0, 2.5) for x, gap in ((-3, 2), (3, -3)) for a, b in ((-4, gap), (gap + 1.2, 4))
]
ROOMS = [
    Classed(thing(name, plane(x, -4, x + 6, 4)), "Place") for name, x in (("Kitchen", -9), ("Hall", -3), ("Study", 3))
]
DESK, SHELF, STAND = (block(x, y, x + 1.2, y + 0.6, 0, TOP) for x, y in ((7, 3.4), (-6, -4), (-0.6, 3.4)))
IN_KITCHEN, IN_HALL = spot_place(-5, -1), spot_place(0, 0)


def classed(name, kind, soup, **values):
    return Classed(thing(name, soup), kind, values)


def small(name, kind, x, y, **values):
    return Classed(dataclasses.replace(cup(x, y), name=name), kind, values)


def sink(y):
    """Its spout is at (-8.6, y, 1.15)."""
    tap = block(-8.97, y - 0.015, -8.94, y + 0.015, 0.9, 1.22), block(-8.97, y - 0.015, -8.6, y + 0.015, 1.19, 1.22)
    return joined(block(-9, y - 0.4, -8.4, y + 0.4, 0, 0.9), *tap, block(-8.61, y - 0.01, -8.59, y + 0.01, 1.15, 1.2))


TUMBLER, TAP = small("Tumbler", "Glass", 7.6, 3.6), classed("Sink", "Tap", sink(0))
TABLE = classed("Shelf", "Surface", SHELF)


def door(kind="Door", **values):
    return Classed(marked(thing("Study Door", block(2.98, -3, 3.02, -1.8, 0, 2)), "DOOR"), kind, values)


def people(planner, *goals, source=IN_KITCHEN, key=0, count=1, starts=(), **settings):
    made = crowd(source, source, key, count=count, arrival="STAY")
    return dataclasses.replace(made, mind=mind(*goals, starts=starts, planner=planner, **settings))


def at_home(objects, *crowds, seconds=60, rooms=ROOMS, facts="", walls=WALLS):
    solid = [one for one in objects if one.kind in ("Tap", "Seat", "Counter", "TicketCounter")]
    fixtures = [(one.thing.points, np.arange(len(one.thing.points)).reshape(-1, 3)) for one in solid]
    lore = Lore(objects=(*rooms, *objects), facts=(Source("Facts", facts),))
    return play([FLOOR, *walls, DESK, SHELF, STAND, *fixtures], *crowds, seconds=seconds, shot={"lore": lore})


def deeds(recording, agent=0):
    return [name for name in actions_of(recording, agent=agent) if name != "walk"]


def points(recording, deed):
    return acts_of(recording, deed)["point"] + recording.origin


def test_a_walk_through_two_doorways_does_not_slow_at_either(planner):
    recording = at_home([], people(planner, "at(me, Study)"), seconds=20)
    track = recording.positions[:, 0, :2]
    speeds = np.linalg.norm(np.diff(track, axis=0), axis=1) * recording.rate
    arrival = (track[:, 0] > 3.3).argmax()
    assert reachers(recording) == [0]
    assert speeds[2 * recording.rate : arrival].min() > 0.6


@pytest.mark.parametrize("rooms", [ROOMS, []], ids=["rooms", "no places"])
def test_a_glass_is_fetched_and_held_under_the_spout(planner, rooms):
    recording = at_home([TUMBLER, TAP], people(planner, "holds(me, Glass), Glass.full"), rooms=rooms)
    assert (deeds(recording), reachers(recording), recording.problems) == (["take", "fill"], [0], ())
    assert points(recording, Deed.REACH) == pytest.approx(np.array([[-8.6, 0, 1.125]]), abs=0.02)
    assert (
        acts_of(recording, Deed.TAKE)["side"].tolist()
        == acts_of(recording, Deed.REACH)["side"].tolist()
        == [Side.RIGHT]
    )


def test_one_who_does_not_know_where_the_glass_is_looks_round_each_room_until_it_is_seen(planner):
    recording = at_home([TUMBLER], people(planner, "holds(me, Glass)", knowledge=FIXTURES))
    assert deeds(recording)[:2] == ["look_for", "look_for"]
    assert deeds(recording)[-1] == "take"
    assert len(acts_of(recording, Deed.LOOK)) > 6


@pytest.mark.parametrize(("others", "place"), [([TABLE], (-5.4, -3.7)), ([], (7.6, 3.6))], ids=["surface", "back"])
def test_one_who_is_thirsty_and_tidy_drinks_and_puts_the_glass_down(planner, others, place):
    recording = at_home([TUMBLER, TAP, *others], people(planner, "thirsty", "tidy"), seconds=80)
    assert deeds(recording) == ["take", "fill", "drink", "put_on" if others else "put_back"]
    ((*plan, height),) = points(recording, Deed.PUT)
    assert (plan, height) == (pytest.approx(place, abs=0.55), pytest.approx(TOP, abs=1e-3))
    assert recording.problems == ()


@pytest.mark.parametrize("settings", [{}, {"knowledge": FIXTURES}], ids=["knowing", "searching"])
def test_one_who_loses_the_race_for_the_glass_drinks_after_the_other(planner, settings):
    both = people(planner, "thirsty", "tidy", source=area_place(-2, -1, 2, 1), count=2, **settings)
    recording = at_home([TUMBLER, TAP, TABLE], both, seconds=120)
    sips = uses_of(recording, "DRINK")
    assert sorted(sips["agent"].tolist()) == [0, 1]
    assert_coherent(recording)
    assert least_distance(recording) > 0.3


def test_people_spread_over_glasses_and_taps(planner):
    glasses = [small(f"Glass {index}", "Glass", -0.5 + 0.2 * index, 3.55) for index in range(6)]
    taps = [classed(f"Sink {y}", "Tap", sink(y)) for y in (-2, 0, 2)]
    six = people(planner, "thirsty", source=area_place(-2, -3, 2, 1), count=6)
    recording = at_home([*glasses, *taps], six, seconds=80)
    assert reachers(recording) == list(range(6))
    assert np.unique(points(recording, Deed.REACH)[:, 1].round(), return_counts=True)[1].max() <= 3


def test_three_who_want_two_seats_all_get_their_rest(planner):
    seats = [classed(f"Chair {y}", "Seat", placed(chair(), -2, y)) for y in (-2, 0)]
    recording = at_home(seats, people(planner, "lazy", source=area_place(0, -2, 2, 2), count=3), seconds=75)
    sits = acts_of(recording, Deed.SIT)
    assert (sorted(sits["agent"].tolist()), reachers(recording)) == ([0, 1, 2], [0, 1, 2])
    assert overlapping(sits)


def test_one_who_loses_the_last_seat_of_a_room_takes_one_in_the_next(planner):
    seats = [classed(f"Chair {x}", "Seat", placed(chair(), x, -1)) for x in (-2, 5)]
    recording = at_home(seats, people(planner, "!me.tired", source=area_place(0, 0, 2, 2), count=2), seconds=35)
    assert sorted(points(recording, Deed.SIT)[:, 0].round().tolist()) == [-2, 5]
    assert overlapping(acts_of(recording, Deed.SIT))


def test_a_crowd_that_appears_at_once_spreads_over_three_counters(planner):
    counters = [classed(f"Desk {y}", "Counter", block(8.4, y - 0.5, 9, y + 0.5, 0, 1)) for y in (-2.5, -0.5, 1.5)]
    many = people(planner, "me.served", source=area_place(-8, -3, -2, 3), count=36)
    recording = at_home(counters, many, seconds=150, rooms=[], walls=[])
    talks = acts_of(recording, Deed.PLAY)
    ys = recording.positions[(talks["start"] * recording.rate).astype(int), talks["agent"], 1]
    assert reachers(recording) == list(range(36))
    assert np.bincount(np.digitize(ys, (-1.5, 0.5))).tolist() == pytest.approx([12] * 3, abs=2)


def test_the_key_is_fetched_before_a_locked_door_is_gone_through(planner):
    key = small("Latchkey", "Key", -5.4, -3.6)
    recording = at_home([door(locked=True), key], people(planner, "at(me, Study)", source=IN_HALL), seconds=45)
    assert deeds(recording)[:2] == ["take", "unlock"]
    assert (reachers(recording), recording.problems) == ([0], ())
    turning, opening = acts_of(recording, Deed.REACH)
    assert (turning["side"], opening["side"]) == (Side.RIGHT, Side.LEFT)
    assert (recording.positions[:, 0, 0] > 3).argmax() > opening["end"] * recording.rate


def test_a_cut_key_is_passed_over_unless_it_fits(planner):
    keys = small("Near", "CutKey", 0, 3.6), small("Far", "CutKey", -5.4, -3.6)
    one = people(planner, "at(me, Study)", source=IN_HALL)
    recording = at_home([door(locked=True), *keys], one, seconds=45, facts='fits(Far, "Study Door")')
    assert ([prop.name for prop in recording.props], reachers(recording)) == (["Far"], [0])


def test_nobody_goes_through_a_locked_door_that_has_no_key(planner):
    recording = at_home([door(locked=True)], people(planner, "at(me, Study)"), seconds=20)
    assert recording.positions[..., 0].max() < 3
    assert Event.GAVE_UP in recording.thoughts.thoughts["event"]


def test_only_those_without_a_ticket_buy_one_before_the_turnstile(planner):
    desk = classed("Desk", "TicketCounter", block(-9, -1.5, -8.4, 1.5, 0, 1))
    some = people(planner, "at(me, Study)", source=area_place(-2, -1, 2, 2), count=8, starts=(("me.has_ticket", 0.5),))
    recording = at_home([desk, door("TicketDoor")], some, seconds=90)
    buyers = [agent for agent in range(8) if "serve" in deeds(recording, agent)]
    assert 0 < len(buyers) < 8
    assert np.flatnonzero(recording.positions[..., 0].min(axis=0) < -4).tolist() == buyers
    assert reachers(recording) == list(range(8))


def test_one_look_round_a_room_serves_for_every_glass(planner):
    glasses = [small(f"Glass {index}", "Glass", 7.2 + 0.2 * index, 3.6) for index in range(4)]
    recording = at_home(glasses, people(planner, "holds(me, Glass)", knowledge=FIXTURES), seconds=45)
    assert deeds(recording).count("look_for") <= 3
    assert reachers(recording) == [0]


def test_one_who_has_searched_in_vain_says_so(planner):
    keeper = people(planner, "holds(me, Glass)", source=spot_place(7.6, 2.5), key=1)
    keeper = dataclasses.replace(
        keeper, goal=spot_place(8, -3), settings=dataclasses.replace(keeper.settings, arrival="LEAVE")
    )
    recording = at_home([TUMBLER], people(planner, "holds(me, Glass)", knowledge=FIXTURES, memory=0), keeper)
    assert "has found Tumbler in no place" in recording.problems[0].message


def test_a_dozen_who_wait_for_two_glasses_leave_room_for_those_who_have_them(planner):
    glasses = [small(f"Glass {x}", "Glass", x, -3.55) for x in (-5.7, -5.2)]
    dozen = people(planner, "thirsty", "tidy", source=area_place(-2, -3, 2, 3), count=12)
    recording = at_home([*glasses, TAP, TABLE], dozen, seconds=130, rooms=[], walls=[])
    assert len(uses_of(recording, "DRINK")) >= 7
    assert Event.GAVE_UP not in recording.thoughts.thoughts["event"]
