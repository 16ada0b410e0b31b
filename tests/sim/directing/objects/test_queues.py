"""People wait their turns at counters and doors."""

import dataclasses

import numpy as np
import pytest
from crowding import all_left, area_place, least_distance, spot_place
from directed import acting, acts_of, behavior, marked, overlapping, staged, thing, visits
from soups import block

from footfall.sim.acts import Deed
from footfall.sim.profiles import PROFILES

BOX, LONG = block(3, -0.5, 3.8, 0.5, 0, 1), block(3, -2.4, 3.8, 2.4, 0, 1)
WALLS = [block(-2, -6, -1.85, 1.5), block(-2, 2.5, -1.85, 6)]
DOOR = marked(thing("Door", block(-1.95, 1.5, -1.9, 2.5, 0, 2)), "DOOR", offer=0)
OFFERS = {"offers": (behavior("go_through"),)}


def spans_in(recording, machine, state):
    """Each agent's first stay in a state."""
    spans = np.full(len(recording.agents), np.nan, [("start", float), ("end", float)])
    for agent in range(len(spans)):
        times, states = zip(*visits(recording, machine, agent), (np.inf, ""), strict=True)
        if state in states:
            spans[agent] = times[states.index(state)], times[states.index(state) + 1]
    return spans


def test_people_are_served_one_at_a_time_in_the_order_in_which_they_came():
    queue = behavior("queue", objects=thing("Box", BOX), duration=4)
    streams = {"entry": 8}
    other = dataclasses.replace(acting(queue, key=1, count=3, **streams), profile=PROFILES[1])
    recording = staged(acting(queue, count=5, **streams), other, furniture=[BOX], seconds=90)
    served, places = spans_in(recording, "queue", "there"), recording.positions
    assert not overlapping(served)
    assert (recording.problems, all_left(recording)) == ((), True)
    for agent, start in enumerate(served["start"]):
        assert places[int(10 * start) + 1, agent, :2] == pytest.approx([2.58, 0], abs=0.05)
    stopped = (np.linalg.norm(np.diff(places, axis=0), axis=2) < 0.01) & (places[1:, :, 0] > -4.5)
    in_line = np.where(np.isnan(places[250, :, 0]) | (served["start"] < 25), np.nan, -places[250, :, 0])
    assert np.isfinite(in_line).sum() >= 4
    assert (np.diff(served["start"][np.argsort(in_line)[: np.isfinite(in_line).sum()]]) > 0).all()
    assert (stopped.argmax(axis=0)[np.argsort(served["start"])][2:] > stopped.argmax(axis=0).min()).all()
    assert least_distance(recording) > 0.33


def test_the_shortest_line_is_chosen():
    queue = behavior("queue", objects=thing("Desk", LONG), duration=100)
    recording = staged(acting(queue, count=12, source=area_place(-9, 2, -6, 5)), furniture=[LONG], seconds=25)
    assert np.sort(recording.positions[-1, :, 1]) == pytest.approx(np.repeat([-1.6, 0, 1.6], 4), abs=0.15)


def test_a_gap_closes_when_people_tire_of_waiting():
    box = thing("Box", BOX)
    patient, hasty = (behavior("queue", objects=box, duration=100, patience=time) for time in (600, 18))
    recording = staged(acting(patient, count=5), acting(hasty, key=1, count=4, seed=3), furniture=[BOX], seconds=45)
    xs = np.sort(recording.positions[-1, :, 0])[: np.isfinite(recording.positions[-1, :, 0]).sum()]
    assert 5 <= len(xs) <= 6
    assert np.diff(xs) == pytest.approx([0.8] * (len(xs) - 2) + [1.15], abs=0.05)
    assert any("raise Patience" in problem.message for problem in recording.problems)


def test_one_who_has_nothing_else_to_do_makes_room_at_the_counter():
    queue = behavior("queue", objects=thing("Box", BOX), duration=1)
    recording = staged(acting(queue, count=3, walks=False), furniture=[BOX], seconds=45)
    assert recording.positions[-1] == pytest.approx(recording.positions[0], abs=0.7)
    assert np.isfinite(spans_in(recording, "queue", "there")["end"]).all()


def test_people_from_both_sides_open_a_door_and_go_through_one_at_a_time():
    doors = behavior("open_doors", objects=DOOR)
    back = acting(doors, key=1, count=4, source=area_place(2, -2, 5, 4), goal=spot_place(-9, 0))
    staying = acting(doors, key=2, count=3, source=area_place(-4, -5, -3, -2), goal=spot_place(-3, 5))
    recording = staged(acting(doors, count=4), back, staying, furniture=WALLS, seconds=75, shot=OFFERS)
    reaches = acts_of(recording, Deed.REACH)
    assert reaches["agent"].tolist() == list(range(8))
    assert reaches["point"] + recording.origin == pytest.approx(np.tile((-1.925, 2, 1.05), (8, 1)), abs=0.05)
    assert not overlapping(spans_in(recording, "open_doors", "using")[:8])
    assert (recording.problems, all_left(recording)) == ((), True)


def test_a_door_is_opened_from_the_side_that_ones_way_leads_to():
    walls = [block(-2, -3, -1.85, 1.5), block(-2, 2.5, -1.85, 6), block(-2, -3, 10, -2.85)]
    crowd = acting(behavior("use_object", objects=DOOR), count=1, source=area_place(4, -5, 5, -4))
    recording = staged(crowd, furniture=walls, shot=OFFERS)
    (reach,) = acts_of(recording, Deed.REACH)
    assert recording.positions[int(10 * reach["start"]), 0, 0] < -2
    assert all_left(recording)


def test_people_go_over_to_a_line_that_has_emptied():
    desk = thing("Desk", block(3, -1.6, 3.8, 1.6, 0, 1))
    slow = acting(behavior("queue", objects=desk, duration=200, spread=0), count=1, source=area_place(0, 1, 1, 2))
    quick = acting(behavior("queue", objects=desk, duration=1, delay=1), key=1, count=11)
    recording = staged(slow, quick, furniture=[block(3, -1.6, 3.8, 1.6, 0, 1)], seconds=70)
    assert np.isfinite(recording.positions[-1, :, 0]).sum() == 2
