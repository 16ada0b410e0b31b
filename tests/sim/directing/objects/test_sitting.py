"""People sit down and get up, as their tracks and the Recording's acts show."""

import dataclasses

import numpy as np
import pytest
from crowding import all_left, area_place, spot_place
from directed import acting, acts_of, behavior, chair, empty, overlapping, placed, staged, thing, track_during
from soups import block

from footfall.sim.acts import Deed
from footfall.sim.layout import Link
from footfall.sim.settings import LinkSettings
from footfall.sim.shot import Actor

SOUP = placed(chair(1.9), 0, 3, -np.pi / 2)
BENCH = thing("Bench", SOUP)
CALL = """machine call : behavior {
    parameter importance = 10
    parameter when = 0
    state a {}  state b { uses legs  entry { go(home) } }  state c {}
    transition x : a -> b { condition { time >= when } }
    transition y : b -> c { condition { elapsed > 5 } }
}"""


def assert_still_and_smooth(recording):
    for one in acts_of(recording, Deed.SIT):
        places, headings = track_during(recording, one)
        assert max(np.ptp(places, axis=0).max(), np.ptp(headings)) < 1e-5
    assert np.nanmax(np.linalg.norm(np.diff(recording.offsets, axis=0), axis=2)) * recording.rate < 2.6


def test_a_seat_is_given_to_one_at_a_time_even_across_crowds():
    sit = behavior("sit", objects=BENCH, duration=2)
    late = acting(
        behavior("sit", objects=BENCH, duration=2, delay=2),
        key=1,
        count=3,
        arrival="STAY",
        goal=area_place(2, -2, 5, 0),
    )
    recording = staged(acting(sit, count=2, source=area_place(-4, 0, -2, 2)), late, furniture=[SOUP], seconds=50)
    acts = acts_of(recording, Deed.SIT)
    assert (len(acts), recording.problems) == (5, ())
    assert_still_and_smooth(recording)
    for one in acts:
        places, headings = track_during(recording, one)
        assert places[0, :2] - one["point"][:2] == pytest.approx([0, -0.25], abs=0.05)
        assert np.sin(headings[0]) == pytest.approx(-1)
        assert not overlapping(acts[np.abs(acts["point"][:, 0] - one["point"][0]) < 0.3])
    assert (recording.positions[-1, 2:, 0] > 1.5).all()


def test_seats_that_run_out_and_an_object_with_none_are_reported_by_name():
    shelf = block(4, 3, 5, 4, 0, 1.5)
    seated = behavior("sit", objects=[BENCH, thing("Shelf", shelf)], from_the_start=True, to_the_end=True)
    recording = staged(acting(seated, count=5), furniture=[SOUP, shelf], seconds=5)
    told = {problem.kind: problem.message for problem in recording.problems}
    assert told.keys() == {"NO_SLOT", "NO_WAY"}
    assert told["NO_SLOT"].startswith("2 people") and 'of the 3 at "Bench": add more' in told["NO_SLOT"]
    assert told["NO_WAY"].startswith('"Shelf" has no seat')
    assert len(recording.acts) == 3
    assert ((recording.acts["start"] < -2) & (recording.acts["end"] > 5)).all()
    assert_still_and_smooth(recording)


def test_those_whom_the_shot_leaves_no_time_are_counted():
    recording = staged(acting(behavior("sit", objects=BENCH, delay=30), count=4), furniture=[SOUP], seconds=3)
    assert [(problem.count, "lower Delay" in problem.message) for problem in recording.problems] == [(4, True)]


def test_one_who_is_called_away_gets_up_first_and_comes_back_for_the_rest():
    sit = behavior("sit", objects=BENCH, from_the_start=True, duration=12)
    recording = staged(acting(sit, behavior("call", key=2, when=3), count=1), furniture=[SOUP], text=CALL)
    first, second = acts_of(recording, Deed.SIT)
    assert first["end"] == pytest.approx(4.5, abs=0.11)
    assert 6 < second["end"] - second["start"] - 3 < 12.2
    assert_still_and_smooth(recording)
    assert all_left(recording)


def test_a_negative_importance_gets_people_up_and_keeps_them_off():
    importance = np.r_[np.full(10, 2.0), np.full(31, -1.0)]
    sit = behavior("sit", objects=BENCH, from_the_start=True, to_the_end=True, importance=importance)
    recording = staged(acting(sit, count=3), furniture=[SOUP])
    assert acts_of(recording, Deed.SIT)["end"] == pytest.approx([10.9] * 3, abs=0.2)
    assert all_left(recording)


def test_the_nearest_gets_the_one_seat_and_nobody_goes_where_there_is_no_way_back():
    near, far = empty("Near", (0, 0, 0)), empty("Pit", (-8, -8, -2))
    drop = Link("Drop", np.array([-8, -5.6, 0.0]), np.array([-8, -6.6, -2]), LinkSettings(kind="DROP", two_way=False))
    sit = behavior("sit", objects=[near, far], spread=0, to_the_end=True)
    crowd = acting(sit, count=12, walks=False, goal=spot_place(0, 0))
    recording = staged(crowd, furniture=[block(-10, -10, -5, -6, -3, -2)], seconds=15, layout={"links": (drop,)})
    (act,) = recording.acts
    assert act["agent"] == np.hypot(*(recording.positions[0, :, :2] - (0.45, 0)).T).argmin()


def test_an_errand_leads_up_a_ladder():
    loft, seat = block(3, 6, 10, 10, 0, 2), empty("Seat", (7, 9, 2), facing=-np.pi / 2)
    ladder = Link("Ladder", np.array([7, 5.5, 0.0]), np.array([7, 6.4, 2.0]), LinkSettings(kind="LADDER"))
    crowd = acting(behavior("sit", objects=seat, duration=1), count=1)
    recording = staged(crowd, furniture=[loft], seconds=60, layout={"links": (ladder,)})
    (sit,), (up, down) = recording.acts, recording.trips
    assert up["last"] < 10 * sit["start"] < down["first"]
    assert all_left(recording)


@pytest.mark.parametrize("seat", ["None", "me", "objects", 'slot_at(objects, "seat")', "spot"])
def test_sitting_on_what_is_no_reserved_seat_fails(seat):
    text = f"""machine m {{
        parameter objects : objects
        variable spot {{ None }}
        state a {{}}
        state b {{ uses legs  entry {{
            spot = reserve(objects, "exhibit")
            sit({seat}, at_once=True)
        }} }}
        state c {{ entry {{ report("it failed") }} }}
        transition x : a -> b {{}}
        transition y : b -> c {{ condition {{ done and failed }} }}
    }}"""
    recording = staged(
        acting(behavior("m", objects=BENCH), count=2, walks=False), furniture=[SOUP], seconds=1, text=text
    )
    assert (len(recording.acts), [problem.count for problem in recording.problems]) == (0, [2])


def test_sitters_read_and_smoke_without_leaving_their_seats():
    sit = behavior("sit", objects=BENCH, from_the_start=True, to_the_end=True)
    crowd = acting(sit, behavior("read", key=2), behavior("smoke", key=3, hand="right_hand"), count=3)
    recording = staged(crowd, furniture=[SOUP], seconds=30)
    assert len(acts_of(recording, Deed.SIT)) == 3
    assert len(set(acts_of(recording, Deed.USE)[["agent", "cue"]].tolist())) == 6
    assert np.ptp(recording.offsets, axis=0).max() == 0


def test_animals_among_people_walk_past_the_seats_and_are_reported():
    cast = Actor(100, name="Person", height=1.7, speed=1.3), Actor(101, name="Dog", height=0.6, speed=1.3, length=0.9)
    crowd = dataclasses.replace(acting(behavior("sit", objects=BENCH, duration=3), count=4), cast=cast)
    recording = staged(crowd, furniture=[SOUP], seconds=60)
    is_dog = recording.agents["character"] == 101
    assert set(acts_of(recording, Deed.SIT)["agent"]) == set(np.flatnonzero(~is_dog))
    assert [(problem.count, "four legs" in problem.message) for problem in recording.problems] == [(is_dog.sum(), True)]
    assert all_left(recording)
