"""Taking and putting down, by machines that do not take care."""

import numpy as np
import pytest
from crowding import area_place, spot_place
from directed import acting, acts_of, behavior, empty, staged, thing, visits
from soups import block
from tables import TOP, Terrace, assert_coherent, cup

from footfall.sim.acts import Deed, Side
from footfall.sim.directions import Who

COUNTER = block(0.5, -1, 1.1, 1, 0, TOP)
HERE = {"source": area_place(0, -0.01, 0.02, 0.01), "count": 1}


def script(*steps, more=""):
    """A machine that does each step when the last is done, and stops at one that fails."""
    states = "".join(
        f"state s{index} {{ uses left_hand, right_hand{', legs' * ('go(' in step)}  entry {{ {step} }} }}"
        f" transition t{index} : s{index} -> s{index + 1} {{ condition {{ done and not failed }} }}"
        f" transition f{index} : s{index} -> foiled {{ condition {{ failed }} }}"
        for index, step in enumerate(steps)
    )
    return f"""machine script {{
        parameter it : target = None  parameter other : target = None  parameter start_at = 0.5
        variable slot {{ None }}
        priority {{ 2 }}  state first {{}}  {states}  state s{len(steps)} {{}}  state foiled {{}}
        transition begin : first -> s0 {{ condition {{ time > start_at }} }}
    }} {more}"""


def standing(text, *others, furniture=(COUNTER,), seconds=15, **values):
    crowd = acting(behavior("script", **values), *others, walks=False, **HERE)
    recording = staged(crowd, text=text, furniture=furniture, seconds=seconds)
    assert_coherent(recording)
    return recording


def ending(recording, agent=0):
    return visits(recording, "script", agent)[-1][1]


def test_a_prop_is_taken_again_with_the_other_hand_from_where_it_was_put():
    steps = "take(it, left_hand)", "put(left_hand, other)", "take(it, right_hand)", "put(right_hand)"
    recording = standing(script(*steps), it=cup(0.6, 0), other=empty("Mat", (0.6, 0.4, TOP)))
    assert recording.acts["side"].tolist() == [Side.LEFT] * 2 + [Side.RIGHT] * 2
    assert (recording.acts["point"] + recording.origin)[:, 1] == pytest.approx([0, 0.4, 0.4, 0.4], abs=1e-4)
    assert (len(recording.props), ending(recording)) == (1, "s4")


@pytest.mark.parametrize("it", [None, Who(0), cup(5, 5), cup(0.6, 0, 3), cup(-0.7, 0)])
def test_nothing_a_crowd_and_what_is_far_high_or_behind_a_wall_cannot_be_taken(it):
    recording = standing(script("take(it, left_hand)"), furniture=[block(-0.5, -2, -0.4, 2)], seconds=3, it=it)
    assert (ending(recording), len(recording.acts)) == ("foiled", 0)


def test_a_full_hand_first_puts_its_prop_back_and_a_far_place_is_refused():
    steps = "take(it, left_hand)", "take(other, left_hand)", "put(left_hand, goal)"
    recording = standing(script(*steps), it=cup(0.6, 0), other=cup(0.6, 0.3))
    assert recording.acts[["deed", "prop"]].tolist() == [(Deed.TAKE, 0), (Deed.PUT, 0), (Deed.TAKE, 1)]
    assert ending(recording) == "foiled"


def test_senses_follow_a_prop_and_far_from_its_place_it_is_put_on_the_floor():
    steps = (
        "take(it, left_hand)",
        "go(other)",
        "put(left_hand)",
        "go(home)",
        "go(it, within=0.8)",
        "take(it, left_hand)",
    )
    recording = standing(script(*steps), seconds=30, it=[cup(0.6, 0), cup(8, 5)], other=empty("Far", (-5, 0, 0)))
    (put,) = acts_of(recording, Deed.PUT)
    assert put["point"] + recording.origin == pytest.approx([-5.3, 0, 0], abs=0.5)
    assert (ending(recording), len(recording.acts)) == ("s6", 3)


def test_one_who_walks_stops_to_take_and_then_goes_on():
    crowd = acting(behavior("script", it=cup(1.5, 0.6, 0), start_at=0.9), goal=spot_place(9, 0), **HERE)
    recording = staged(crowd, text=script("take(it, right_hand)"), seconds=20)
    assert_coherent(recording)
    assert len(recording.acts) == 1
    assert recording.agents["last"][0] < 150


def test_of_two_who_reach_at_once_one_gets_it():
    crowd = acting(behavior("script", it=cup(0, 0, 0)), walks=False, count=2, source=area_place(-0.6, -0.6, 0.6, 0.6))
    recording = staged(crowd, text=script("take(it, right_hand)"), seconds=5)
    assert sorted(ending(recording, agent) for agent in (0, 1)) == ["foiled", "s1"]


def test_those_who_sit_take_from_their_own_table_only():
    terrace = Terrace(2, pitch=0.8)
    crowd = acting(terrace.sit(), behavior("script", it=[terrace.cups[1], cup(5, 5)]), count=2)
    recording = staged(crowd, text=script("take(it, right_hand)"), furniture=terrace.furniture, seconds=5)
    seats, takes = acts_of(recording, Deed.SIT), acts_of(recording, Deed.TAKE)
    assert takes["point"][:, 1] - seats["point"][takes["agent"], 1] == pytest.approx([-0.2], abs=1e-3)


@pytest.mark.parametrize("moment", [2.5, 9.3])
@pytest.mark.parametrize("order", ["kill(handle)", "suspend(handle)", "kill(sit)"])
def test_borrowed_props_are_put_back_when_their_machines_stop_or_the_person_gets_up(order, moment):
    terrace = Terrace(4)
    text = f"""machine boss {{
        state a {{}}  state b {{ entry {{ {order} }} }}  transition t : a -> b {{ condition {{ time > {moment} }} }}
    }}"""
    crowd = acting(terrace.sit(), *terrace.habits(), behavior("boss", key=8), count=4)
    recording = staged(crowd, text=text, furniture=terrace.furniture, seconds=moment + 8)
    assert_coherent(recording)
    takes, puts, seats = (acts_of(recording, deed) for deed in (Deed.TAKE, Deed.PUT, Deed.SIT))
    assert len(takes) == len(puts) > 0
    assert (puts["end"] < seats["end"][puts["agent"]] - 1.4).all()
    assert (acts_of(recording, Deed.USE)["end"] < moment + 5).all()


def test_one_who_stands_with_a_borrowed_prop_puts_it_back_before_walking_on():
    text = "machine later : walk { transition set_off { condition { time > 7 } } }"
    crowd = acting(behavior("later", key=2), behavior("read", props=cup(0.6, 0)), walks=False, **HERE)
    recording = staged(crowd, text=text, furniture=[COUNTER], seconds=25)
    assert_coherent(recording)
    (put,) = acts_of(recording, Deed.PUT)
    assert 7 < put["start"] < 7.5
    assert recording.agents["last"][0] < 240


def test_a_box_leaves_no_hand_for_a_cup():
    box = thing("Box", block(0.55, -0.6, 0.95, -0.2, TOP, TOP + 0.3))
    recording = standing(script("take(it, left_hand)", "take(other, right_hand)"), it=box, other=cup(0.6, 0))
    assert (ending(recording), len(recording.acts)) == ("foiled", 1)
    assert np.allclose(recording.props[0].size, [0.4, 0.4, 0.3])
