"""People watch exhibits, and visit collections in turn."""

import numpy as np
import pytest
from crowding import all_left, area_place
from directed import acting, acts_of, behavior, empty, marked, staged, thing, visits
from soups import block, plane

from footfall.sim.acts import Deed

WALL = block(-8, 5, 8, 5.2, 0, 3)
PICTURE = thing("Picture", block(0, 4.96, 1.4, 5, 1.2, 2.1))
SPOTS = {"stop 10": (-5, -3, 0), "Stop 2": (6, 3, 0), "Stop 1": (1, -3, 0)}
STOPS = [empty(name, spot) for name, spot in SPOTS.items()]


def stops_of(recording, agent=0):
    times = [time for time, state in visits(recording, "visit", agent) if state == "there"]
    places = recording.positions[[int(10 * time) for time in times], agent]
    return np.linalg.norm(places[:, None] - list(SPOTS.values()), axis=2).argmin(axis=1).tolist()


def test_watchers_stand_before_a_picture_and_their_eyes_wander_over_it():
    recording = staged(acting(behavior("watch", objects=PICTURE), count=5), furniture=[WALL])
    looks = acts_of(recording, Deed.LOOK)
    points = looks["point"] + recording.origin
    assert ((points > (0, 4.9, 1.2)) & (points < (1.4, 5.01, 2.1))).all()
    assert min(len(np.unique(points[looks["agent"] == agent], axis=0)) for agent in range(5)) >= 2
    samples = (10 * looks["start"]).astype(int), looks["agent"]
    assert (np.sin(recording.headings[samples]) > 0.55).all()
    assert (recording.problems, all_left(recording)) == ((), True)


@pytest.mark.parametrize(("order", "expected"), [("name", [2, 1, 0, 2]), ("nearest", [0, 2, 1, 2])])
def test_stops_are_visited_in_order_and_again(order, expected):
    visit = behavior("visit", objects=STOPS, order=order, duration=1, repeat=True)
    assert stops_of(staged(acting(visit, count=1), seconds=55))[:4] == expected


def test_at_random_each_goes_to_every_stop_once():
    recording = staged(acting(behavior("visit", objects=STOPS, order="random", duration=1), count=10), seconds=70)
    orders = [stops_of(recording, agent) for agent in range(10)]
    assert all(sorted(order) == [0, 1, 2] for order in orders)
    assert len(set(map(tuple, orders))) >= 3
    assert (len(recording.acts), recording.problems, all_left(recording)) == (0, (), True)


def test_with_no_stay_people_pass_through_areas_and_a_stop_out_of_reach_is_named():
    stops = [thing("A", plane(-3, 3, -1, 5)), empty("B", (50, 50, 0)), thing("C", plane(2, -5, 4, -3))]
    recording = staged(acting(behavior("visit", objects=stops, duration=0, spread=0), count=3))
    for middle in ((-2, 4), (3, -4)):
        assert (np.nanmin(np.linalg.norm(recording.positions[..., :2] - middle, axis=2), axis=0) < 2).all()
    assert np.nanmin(np.linalg.norm(np.diff(recording.positions[20:], axis=0), axis=2)) > 0.01
    assert [problem.message[:26] for problem in recording.problems] == ['"B" has no place to stand ']


def test_more_visitors_than_places_all_get_their_turn():
    visit = behavior("visit", objects=marked(PICTURE, "EXHIBIT", count=3), duration=2)
    recording = staged(acting(visit, count=12, source=area_place(-5, -3, 0, 0)), furniture=[WALL], seconds=70)
    assert set(acts_of(recording, Deed.LOOK)["agent"]) == set(range(12))
    assert (recording.problems, all_left(recording)) == ((), True)
