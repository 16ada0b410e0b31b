"""Locked crowds keep all that they did, and the others are simulated round them."""

import dataclasses
import time

import numpy as np
import pytest
from crowding import area_place, crowd, placed_as, spot_place
from directed import HALL, acting, acts_of, behavior, chair, placed, staged, thing, visits
from flocked import birds
from scipy.spatial import cKDTree
from soups import block, plane, scenery
from staged import person

from footfall.sim.acts import NOTHING, Deed
from footfall.sim.directions import Who
from footfall.sim.errors import FootfallError
from footfall.sim.layout import Layout
from footfall.sim.locks import Lock
from footfall.sim.navigation import floor_steps
from footfall.sim.people.looks import FIGURES
from footfall.sim.placement import new_marks
from footfall.sim.poses import pose_agent
from footfall.sim.profiles import ADULT
from footfall.sim.progress import finish
from footfall.sim.recording import Recording
from footfall.sim.resuming.history import History
from footfall.sim.run import simulate
from footfall.sim.shot import Shot

WEST, EAST, MIDDLE = area_place(-9, -5, -5, 5), area_place(5, -5, 9, 5), area_place(-2, -4, 2, 4)
ROW = [placed(chair(), -5, y) for y in (-2, -1, 0, 1)]
CHAIRS = new_marks(np.array([(-5.2, y, 0.45) for y in (-2, -1, 0, 1)]), 0, 0.45)


def lock(recording, key, **more):
    return Lock(f"Crowd {key}", key, recording, ADULT.name, **more)


def floor_for(*soups):
    return finish(floor_steps(Layout(scenery(*soups)), ADULT))


def around(locks, *crowds, ground=(HALL,), seconds=20, **more):
    floor = floor_for(*ground)
    return finish(simulate(Shot(floor.layout, crowds, seconds, locks=tuple(locks), **more), {ADULT.name: floor}))


def rows(recording, key):
    return np.flatnonzero(recording.agents["crowd"] == key)


def assert_same_tracks(old, new, key):
    assert old.agents[rows(old, key)].tobytes() == new.agents[rows(new, key)].tobytes()
    for name in ("offsets", "headings"):
        before, after = getattr(old, name)[:, rows(old, key)], getattr(new, name)[:, rows(new, key)]
        assert before.tobytes() == after[: len(before)].tobytes()


def gaps(recording, key):
    """For each of the others on each sample, to the nearest of a crowd."""
    found, is_own, radii = [], recording.agents["crowd"] == key, recording.agents["radius"]
    for places in recording.offsets[..., :2]:
        own, others = (np.flatnonzero(np.isfinite(places[:, 0]) & side) for side in (is_own, ~is_own))
        if len(own) and len(others):
            ways, nearest = cKDTree(places[own]).query(places[others])
            found.append(ways - radii[own[nearest]] - radii[others])
    return np.concatenate(found)


@pytest.mark.parametrize(
    "others",
    [
        crowd(EAST, WEST, 0, count=25),
        crowd(WEST, EAST, 0, count=25),
        dataclasses.replace(crowd(MIDDLE, MIDDLE, 0, count=25, arrival="STAY"), behaviors=()),
    ],
    ids=["head-on", "alongside", "standing"],
)
@pytest.mark.parametrize("preroll", [0, 2])
def test_others_keep_clear_of_a_locked_crowd_that_never_knew_of_them(others, preroll):
    alone = staged(crowd(WEST, EAST, 1, count=25), seconds=25)
    both = around([lock(alone, 1)], others, seconds=25, preroll=preroll)
    assert_same_tracks(alone, both, 1)
    assert gaps(both, 1).min() > -0.01
    assert (both.agents["last"][rows(both, 0)] < 250).all() == bool(others.behaviors)
    assert len(rows(both, 0)) == 25
    assert both.problems == ()


def test_few_are_pressed_into_a_locked_crowd_at_a_door_that_it_fills():
    ground, found = (HALL, block(-0.2, -6, 0.2, -0.6, 0, 2.5), block(-0.2, 0.6, 0.2, 6, 0, 2.5)), []
    for seed in (3, 4, 5):
        alone = around([], crowd(WEST, EAST, 1, count=30, seed=seed + 9), ground=ground, seconds=60)
        both = around([lock(alone, 1)], crowd(WEST, EAST, 0, count=30, seed=seed), ground=ground, seconds=60)
        assert (both.agents["last"] < 599).all()
        found.append(gaps(both, 1))
    assert (np.concatenate(found) < -0.1).mean() < 0.006


@pytest.mark.parametrize(("skipped", "seconds"), [(0, 14), (0, 8), (0, 20), (13, 10)])
def test_poses_and_journal_stay_the_same_though_those_who_were_looked_at_change(skipped, seconds):
    watchers = acting(behavior("glance", key=2), behavior("phone", key=3, share=0.4), source=WEST, key=1, count=6)
    old = staged(crowd(MIDDLE, WEST, 0, count=30), watchers, seconds=14)
    partners = acts_of(old, Deed.LOOK)["partner"]
    assert (old.agents["crowd"][partners[partners != NOTHING]] == 0).any()
    others = acting(behavior("glance", key=2), source=EAST, goal=WEST, count=11, seed=4)
    new = Recording.from_bytes(around([lock(old, 1, skipped=skipped)], others, seconds=seconds).to_bytes())
    assert_same_tracks(old, new, 1)
    assert (new.agents["first"][rows(new, 0)] == skipped).all()
    looked_at = acts_of(new, Deed.LOOK)["partner"][new.agents["crowd"][acts_of(new, Deed.LOOK)["agent"]] == 0]
    assert np.isin(looked_at, rows(new, 1)).any()
    piece, character, times = floor_for(HALL).world, person(FIGURES[0].name).character, np.arange(140) / 10.3
    for before, after in zip(rows(old, 1), rows(new, 1), strict=True):
        one, other = pose_agent(character, old, piece, before, times), pose_agent(character, new, piece, after, times)
        assert (one.rotations.tobytes(), one.places.tobytes()) == (other.rotations.tobytes(), other.places.tobytes())
        assert visits(old, "glance", before) == visits(new, "glance", after) != []


@pytest.mark.parametrize("posture", ["SIT", "STAND"])
def test_seats_stay_taken(posture):
    def audience(key, count):
        one = crowd(spot_place(-5, 0), spot_place(9, 0), key, count=count)
        one = placed_as(one, {"spots": CHAIRS}, mode="SEATS", posture=posture, fill=count / 4)
        return dataclasses.replace(one, behaviors=(behavior("stay_seated"),))

    old = staged(audience(1, 3), furniture=ROW, seconds=20)
    locks, ground = [lock(old, 1, mode="SEATS")], (HALL, *ROW)
    assert len(rows(around(locks, audience(0, 4), ground=ground), 0)) == 1
    seats = [thing(f"Chair {number}", one) for number, one in enumerate(ROW)]
    new = around(locks, acting(behavior("sit", objects=seats, to_the_end=True), count=4), ground=ground)
    (sitting,) = (act for act in acts_of(new, Deed.SIT) if act["agent"] in rows(new, 0))
    assert np.abs(old.offsets[0, :, 1] - sitting["point"][1]).min() > 0.5


def test_props_stay_taken():
    cups = [thing(f"Cup {y}", block(0, y, 0.08, y + 0.08, 0.8, 0.9)) for y in (-2, 2)]
    old = staged(acting(behavior("carry", props=cups, delay=3), key=1, count=1), seconds=20)
    new = around([lock(old, 1)], acting(behavior("carry", props=cups), source=MIDDLE, count=3))
    takers = {new.props[act["prop"]].name: new.agents["crowd"][act["agent"]] for act in acts_of(new, Deed.TAKE)}
    assert len(acts_of(new, Deed.TAKE)) == 2
    assert takers[old.props[0].name] == 1
    assert sorted(takers.values()) == [0, 1]


def test_partners_are_locked_together_or_not_at_all():
    hosts = acting(behavior("greet", partners=Who(1)), source=MIDDLE, count=2, walks=False)
    guests = acting(behavior("greet", partners=Who(0)), source=MIDDLE, key=1, count=2, walks=False)
    old = staged(hosts, guests, seconds=15)
    assert len(acts_of(old, Deed.PAIR))
    with pytest.raises(FootfallError, match=r'"Crowd 0" is locked, and its people pair up .* "Crowd 1"'):
        around([lock(old, 0)], guests)
    new = around([lock(old, 0, fellows=frozenset({1})), lock(old, 1, fellows=frozenset({0}))], seconds=15)
    assert new.acts.tobytes() == old.acts.tobytes()
    assert new.offsets.tobytes() == old.offsets.tobytes()


def test_a_flock_keeps_its_flights_and_a_set_that_has_moved_moves_nobody():
    old = staged(dataclasses.replace(birds(count=6), key=1), seconds=6)
    new = around([lock(old, 1)], crowd(WEST, EAST, 0, count=3), ground=[plane(-10, -6, 900, 700)], seconds=6)
    assert_same_tracks(old, new, 1)
    assert np.array_equal(new.origin, old.origin)
    assert (new.positions[0, rows(new, 0), 0] < -5).all()
    assert len(old.trips)
    assert new.trips[["first", "last"]].tolist() == old.trips[["first", "last"]].tolist()


def test_a_run_round_a_locked_crowd_is_resumed():
    floor, history = floor_for(HALL), History()
    locks, floors = (lock(staged(crowd(WEST, EAST, 1, count=10), seconds=14), 1),), {ADULT.name: floor}
    short, long = (Shot(floor.layout, (crowd(EAST, WEST, count=10),), seconds, locks=locks) for seconds in (8, 14))
    finish(history.simulate(short, floors))
    assert finish(history.simulate(long, floors)).to_bytes() == finish(simulate(long, floors)).to_bytes()
    assert history.resumed > 5


def test_time_grows_in_proportion_to_those_who_are_locked():
    ground, seconds = [plane(-100, -100, 100, 100)], []
    for count, side in ((1000, 25), (8000, 70)):
        place, goal = area_place(-side, -side, side, side), area_place(90, -90, 99, 90)
        old = around([], crowd(place, goal, 1, count=count), ground=ground, seconds=3)
        start = time.process_time()
        around([lock(old, 1)], crowd(place, area_place(-99, -90, -90, 90), count=count // 10), ground=ground, seconds=3)
        seconds.append(time.process_time() - start)
    assert seconds[1] < 16 * seconds[0]
