"""Gestures and gaze, as the Recording's acts show them."""

import dataclasses

import numpy as np
import pytest
from crowding import area_place, spot_place
from directed import acting, acts_of, behavior, empty, staged, visits
from soups import block

from footfall.sim.acts import NOTHING, Deed, Mask, Side
from footfall.sim.behavior.syntax import BehaviorError
from footfall.sim.directions import Who
from footfall.sim.layout import Link
from footfall.sim.settings import LinkSettings


def trial(hooks, until="done", when="time > 0.95", uses="eyes, left_hand, right_hand", seconds=12, crowd=(), **values):
    """One state that acts, between two that do not."""
    text = f"""machine trial {{
        parameter it : target = None
        state before {{}}  state acting {{ uses {uses}  {hooks} }}  state after {{}}  state foiled {{}}
        transition begin : before -> acting {{ condition {{ {when} }} }}
        transition end : acting -> after {{ condition {{ {until} and not failed }} }}
        transition fail : acting -> foiled {{ condition {{ failed }} }}
    }}"""
    made = acting(behavior("trial", **values), count=2)
    return staged(dataclasses.replace(made, **dict(crowd)), text=text, seconds=seconds)


def test_a_clip_is_done_after_one_play_and_changes_nobodys_track():
    recording = trial('entry { play("WAVE", left_hand) }')
    assert visits(recording, "trial") == [(0, "before"), (1, "acting"), (4.2, "after")]
    assert recording.acts[["side", "mask"]].tolist() == [(Side.LEFT, Mask.AUTO)] * 2
    assert recording.acts["end"] == pytest.approx(4.2)
    assert np.array_equal(recording.offsets, staged(acting(count=2), seconds=12).offsets, equal_nan=True)


def test_a_crowds_own_clip_has_its_own_length_and_a_loop_lasts_as_long_as_its_state():
    own = {"cues": {"Nod": 1.5}}
    once = trial('entry { play("Nod", part="head") }', "elapsed >= 5", crowd=own)
    looped = trial('during { play("Nod", part="head", loop=True) }', "elapsed >= 5", crowd=own)
    assert once.acts[["start", "end", "mask"]].tolist() == [(1, 2.5, Mask.HEAD)] * 2
    assert looped.acts[["start", "end"]].tolist() == [(1, 6)] * 2


def test_a_state_is_done_when_all_its_gestures_are():
    recording = trial('during { play("WAVE", left_hand); reach(goal, right_hand); look(goal) }')
    assert visits(recording, "trial")[-1] == (4.2, "after")
    assert sorted(recording.acts["deed"][:3]) == [Deed.PLAY, Deed.LOOK, Deed.REACH]
    assert acts_of(recording, Deed.LOOK)["point"][0] + recording.origin == pytest.approx([9, 0, 1.6], abs=0.3)


def test_what_is_begun_on_entering_is_under_way():
    acts = trial('entry { play("PHONE", loop=True) }', "False", "entering", seconds=3).acts
    assert len(set(acts["start"])) == 2
    assert (acts["start"] < -2).all()
    assert (acts["end"] > 5).all()


def test_people_look_at_a_moving_thing_a_still_one_and_each_other():
    car = trial("during { look(it) }", "elapsed > 3", it=empty("Car", (10, 3, 1), (-10, 3, 1)))
    assert car.acts["target"].tolist() == [0, 0]
    assert car.targets[0, 60] + car.origin == pytest.approx([0, 3, 1])
    sign = trial("entry { look(it) }", "elapsed > 3", it=[empty("Far", (9, 3, 2)), empty("Near", (-5, 3, 2))])
    assert sign.acts["target"].tolist() == [NOTHING] * 2
    assert sign.acts["point"][0] + sign.origin == pytest.approx([-5, 3, 2])
    assert trial("entry { look(it) }", "elapsed > 3", it=Who(0)).acts["partner"].tolist() == [1, 0]


@pytest.mark.parametrize("call", ["look(None)", "look(me)", "reach(None, left_hand)"])
def test_an_act_with_no_target_fails(call):
    recording = trial(f"entry {{ {call} }}", seconds=2)
    assert (visits(recording, "trial")[-1][1], len(recording.acts)) == ("foiled", 0)


@pytest.mark.parametrize("call", ["look(goal)", "reach(goal, left_hand)", 'use("DRINK", left_hand)'])
def test_a_state_must_hold_what_it_moves(call):
    with pytest.raises(BehaviorError, match="which this state does not use"):
        trial(f"entry {{ {call} }}", uses="right_hand")


def test_a_gesture_waits_on_a_ladder():
    ladder = Link("Ladder", np.array([7, 5.5, 0.0]), np.array([7, 6.4, 2.0]), LinkSettings(kind="LADDER"))
    text = 'machine call { state on { entry { play("PHONE", loop=True) } } transition no : on -> on {condition {0}} }'
    climber = acting(behavior("call"), count=1, source=area_place(2, 2, 3, 3), goal=spot_place(4, 9.5, 2))
    recording = staged(climber, furniture=[block(3, 6, 10, 10, 0, 2)], text=text, layout={"links": (ladder,)})
    (trip,), (before, after) = recording.trips, recording.acts
    assert (before["end"], after["start"]) == pytest.approx((trip["first"] / 10, trip["last"] / 10))
