"""Animals lie down and get up, as their tracks and the Recording's acts show."""

import dataclasses

import numpy as np
import pytest
from crowding import all_left
from directed import acting, acts_of, behavior, overlapping, staged, track_during, visits

from footfall.sim.acts import LYING_DOWN, STANDING_UP, Deed
from footfall.sim.shot import Actor

COW = Actor(101, name="Cow", height=1.4, speed=1.2, length=2)
NAP = """machine nap : behavior {
    parameter importance = 10
    parameter when = 2
    parameter hurry = 0
    state idle {}
    state sinking { uses legs entry { lie(at_once=True) } }
    state down { uses legs entry { lie() } }
    state up {}
    state again { uses legs entry { lie() } }
    state over {}
    state refused {}
    transition to_sinking : idle -> sinking { condition { elapsed >= when } }
    transition to_refused : sinking -> refused { condition { failed } }
    transition to_down : sinking -> down { condition { done and not failed } }
    transition to_up : down -> up { condition { elapsed >= 4 } }
    transition to_again : up -> again { condition { hurry > 0 } }
    transition to_over : again -> over { condition { done } }
}"""


def napped(cast=(COW,), count=1, **values):
    crowd = dataclasses.replace(acting(behavior("nap", **values), count=count), cast=cast)
    return staged(crowd, text=NAP, seconds=50)


def times_of(recording):
    return {state: time for time, state in visits(recording, "nap")}


def test_an_animal_is_still_from_lying_down_until_it_is_up_and_then_goes_on():
    recording = napped(count=4)
    acts = acts_of(recording, Deed.LIE)
    assert sorted(acts["agent"]) == [0, 1, 2, 3]
    assert all(np.ptp(track, axis=0).max() < 1e-3 for act in acts for track in track_during(recording, act))
    assert all_left(recording)
    assert not recording.problems


def test_it_is_done_once_down_and_lies_on_through_the_next_state():
    recording = napped()
    (act,), times = acts_of(recording, Deed.LIE), times_of(recording)
    assert times["down"] == pytest.approx(act["start"] + LYING_DOWN, abs=0.2)
    assert act["end"] == pytest.approx(times["up"] + STANDING_UP, abs=0.01)


def test_one_who_is_told_again_as_it_rises_first_gets_up():
    recording = napped(hurry=1)
    acts = acts_of(recording, Deed.LIE)
    assert len(acts) == 2
    assert not overlapping(acts)
    assert times_of(recording)["over"] == pytest.approx(acts["start"][1] + LYING_DOWN, abs=0.2)


def test_one_who_enters_lying_is_already_down():
    recording = napped(when=0)
    assert acts_of(recording, Deed.LIE)["start"][0] < -LYING_DOWN
    assert times_of(recording)["down"] < 0.5


def test_people_fail_and_are_reported():
    recording = napped(cast=(), count=2)
    assert len(acts_of(recording, Deed.LIE)) == 0
    assert "refused" in times_of(recording)
    assert [(problem.count, "four legs" in problem.message) for problem in recording.problems] == [(2, True)]
