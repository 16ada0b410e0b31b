import numpy as np
import pytest
from crowding import all_left, area_place, spot_place
from directed import acting, acts_of, behavior, empty, overlapping, staged, track_during, visits

from footfall.sim.acts import PAIR_GAP, Deed
from footfall.sim.directions import Who

YARD, NEARBY = area_place(0, -3, 4, 3), area_place(-9, -1, -7, 1)


def idlers(*behaviors, count=5):
    return acting(*behaviors, source=YARD, goal=YARD, key=1, count=count, arrival="STAY")


def states(recording, machine, agent):
    return [str(name) for _, name in visits(recording, machine, agent)]


@pytest.mark.parametrize("count", [2, 41])
def test_pairs_stand_face_to_face_and_nobody_waits_for_ever(count):
    recording = staged(acting(behavior("greet"), count=count, source=area_place(-9, -5, -1, 5)), seconds=70)
    acts = acts_of(recording, Deed.PAIR)
    assert len(acts) >= 0.85 * count
    assert count - len(acts) == (sum(problem.count for problem in recording.problems) or count % 2)
    for one in acts:
        (other,) = acts[acts["agent"] == one["partner"]]
        assert (other["partner"], other["start"], other["end"]) == (one["agent"], one["start"], one["end"])
        (here, heading), (there, _) = track_during(recording, one), track_during(recording, other)
        gap = PAIR_GAP * recording.agents["height"][[one["agent"], one["partner"]]].mean() / 1.72
        assert (there - here)[0, :2] == pytest.approx(gap * np.r_[np.cos(heading[0]), np.sin(heading[0])], abs=0.05)
        assert np.ptp(here, axis=0).max() == 0
    assert all_left(recording)


def test_a_blow_fells_one_of_another_crowd_away_from_the_striker():
    recording = staged(acting(behavior("strike", partners=Who(1)), count=2), idlers())
    falls, pairs = acts_of(recording, Deed.FALL), acts_of(recording, Deed.PAIR)
    assert recording.agents["crowd"][falls["agent"]].tolist() == [1, 1]
    assert [recording.cues[cue] for cue in pairs["cue"]] == ["BLOW", "BLOW", "HIT", "HIT"]
    assert (np.cos(falls["facing"] - recording.headings[-1, falls["agent"]]) < -0.3).all()
    assert all(np.ptp(track_during(recording, fall)[0], axis=0).max() == 0 for fall in falls)


def test_one_who_is_struck_and_stays_up_goes_back():
    recording = staged(acting(behavior("strike", partners=Who(1), knock_down=False), count=1), idlers(count=1))
    assert len(acts_of(recording, Deed.PAIR)) == 2 and len(acts_of(recording, Deed.FALL)) == 0
    assert np.linalg.norm(recording.positions[-1, 1] - recording.positions[0, 1]) < 0.4


@pytest.mark.parametrize("is_drawn_in", [False, True])
def test_two_who_chat_take_turns_and_look_at_each_other(is_drawn_in):
    chat = behavior("chat", duration=20, partners=Who(1) if is_drawn_in else None)
    crowds = [acting(chat, count=1), idlers(count=1)] if is_drawn_in else [acting(chat, count=2, source=NEARBY)]
    recording = staged(*crowds, seconds=50)
    talks, looks = np.sort(acts_of(recording, Deed.PLAY), order="start"), acts_of(recording, Deed.LOOK)
    assert len(talks) >= 4 and (np.diff(talks["agent"]) != 0).all()
    talks["end"] -= 0.15
    assert not overlapping(talks)
    assert looks[["agent", "partner"]].tolist() == [(0, 1), (1, 0)]
    assert (looks["end"] - looks["start"] > 15).all() and np.isnan(recording.positions[-1, 0, 0])


@pytest.mark.parametrize(("importance", "is_drawn_in"), [(2, True), (4, False)])
def test_one_is_drawn_in_only_from_something_less_important(importance, is_drawn_in):
    stroller = acting(behavior("wander", importance=importance), key=1, count=1, arrival="STAY")
    recording = staged(acting(behavior("chat", partners=Who(1)), count=1, arrival="STAY"), stroller, seconds=25)
    assert (len(acts_of(recording, Deed.PLAY)) > 0) == is_drawn_in


def test_what_wants_only_the_mouth_has_it_and_the_chat_goes_on():
    text = """machine cough { priority { 2.6 }  state a {} state b { uses mouth } state c {}
        transition x : a -> b { condition { time > 8 } } transition y : b -> c { condition { elapsed > 6 } } }"""
    recording = staged(
        acting(behavior("chat", duration=25), behavior("cough", key=2), count=2, source=NEARBY), text=text
    )
    talks = acts_of(recording, Deed.PLAY)
    assert not ((talks["start"] < 14) & (talks["end"] > 8.2)).any() and (talks["start"] > 14).any()
    assert np.ptp(recording.positions[80:200], axis=0).max() == 0


@pytest.mark.parametrize("machine", ["chat", "greet"])
@pytest.mark.parametrize("time", [1.5, 5.5, 7])
@pytest.mark.parametrize("leaves", [False, True])
def test_one_whose_partner_is_called_away_or_leaves_goes_on(machine, time, leaves):
    text = """machine quit { parameter at = 0  state a {} state b { entry { leave() } }
        transition x : a -> b { condition { time > at } } }"""
    quit_ = behavior("quit", key=2, at=time)
    away = behavior("go_to", key=2, place=empty("Mark", (0, 5, 0)), delay=time, importance=9, stay=99)
    other = idlers(behavior(machine, partners=Who(0), spread=0), quit_ if leaves else away, count=1)
    one = acting(behavior(machine, partners=Who(1), spread=0), source=spot_place(-6, 0), count=1)
    recording = staged(one, other, text=text, seconds=22)
    assert "coming" in states(recording, machine, 0) and np.isnan(recording.positions[-1, 0, 0])
    assert (recording.acts["end"][recording.acts["agent"] == 0] < time + 1.5).all()
    assert leaves or np.linalg.norm(recording.positions[-1, 1] - (0, 5, 0)) < 0.5


def test_one_can_ask_for_a_particular_person():
    text = """machine accost : greet { parameter whom : crowd
        state looking { entry { invite("accost", item(whom, 3)) } } }"""
    recording = staged(acting(behavior("accost", whom=Who(1)), count=1), idlers(), text=text, seconds=20)
    assert acts_of(recording, Deed.PAIR)["agent"].tolist() == [0, 4]


def test_those_who_find_no_partner_are_reported():
    recording = staged(acting(behavior("greet", partners=Who(1)), count=4), idlers(count=1), seconds=18)
    assert [(problem.kind, problem.count) for problem in recording.problems] == [("NO_SLOT", 3)]
