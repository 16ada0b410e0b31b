"""The reader who drinks and smokes (Lamarche 2003, section 3.4)."""

import itertools
from pathlib import Path

import numpy as np
import pytest
from directed import acting, acts_of, behavior, overlapping, staged, visits
from tables import Terrace, assert_coherent, uses_of

import footfall
from footfall.sim.acts import Deed

HABITS = [behavior(name, key=key) for key, name in enumerate(("read", "drink", "smoke"), 1)]
COUNT = 8


def losses(recording, machine, rival, agent):
    """How often a machine gave its hand up as a rival asked, and later had it again."""
    own, asked = (
        visits(recording, machine, agent),
        [t for t, state in visits(recording, rival, agent) if state == "asking"],
    )
    last = max((time for time, state in own if state == "holding"), default=0)
    return sum(state == "putting" and time in asked and time < last for time, state in own)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("has_props", [True, False])
def test_cup_and_cigarette_reach_the_mouth_apart_and_a_hand_is_given_up_and_got_back(has_props, seed):
    terrace = Terrace(COUNT)
    crowd = acting(terrace.sit(), *(terrace.habits() if has_props else HABITS), count=COUNT, seed=seed)
    recording = staged(crowd, furniture=terrace.furniture, seconds=60)
    assert_coherent(recording)
    assert recording.problems == ()
    for agent in range(COUNT):
        sips, drags = (uses[uses["agent"] == agent] for uses in (uses_of(recording, cue) for cue in ("DRINK", "SMOKE")))
        assert min(len(sips), len(drags)) >= 2
        assert not overlapping(np.r_[sips, drags])
        assert losses(recording, "read", "smoke", agent) + losses(recording, "smoke", "read", agent) > 0
        for machine in ("read", "drink", "smoke"):
            edges = [time for time, state in visits(recording, machine, agent) if state in ("taking", "putting")]
            assert all(later - earlier > 8 for earlier, later in itertools.pairwise(edges))
    assert len(acts_of(recording, Deed.TAKE)) >= 4 * COUNT * has_props


def test_the_needs_rise_and_fall_as_in_the_thesis():
    recording = staged(acting(*HABITS, count=1, arrival="STAY"), seconds=60)
    journal = recording.journal
    slopes = {
        journal.outlines[number].machine: set(np.round(np.diff(track[1:, 0].astype(float)) * 10, 3).tolist()) - {0}
        for number, track in journal.priorities.items()
    }
    assert slopes["drink"] >= {0.02, -0.08}
    assert slopes["smoke"] >= {0.05, -0.07}
    assert [outline.priority for outline in journal.outlines if outline.machine == "read"] == [2]


def test_a_reader_gives_the_eyes_to_a_small_wish_only_at_a_pages_end_and_to_a_great_one_at_once():
    text = """machine peek : behavior {
        state a {} state b { uses eyes } transition t : a -> b { condition { time > 4 } }
    }"""

    def waits(importance):
        crowd = acting(HABITS[0], behavior("peek", key=2, importance=importance), walks=False, count=20)
        recording = staged(crowd, text=text, seconds=20)
        return np.array([visits(recording, "peek", agent)[1][0] - 4.1 for agent in range(20)])

    pages, sentences, at_once = waits(0.2), waits(0.5), waits(2.1)
    assert at_once.max() < 0.01
    assert 1 < sentences.max() < 3.5 < 7 < pages.max()


def test_habits_go_on_while_walking_and_wind_down():
    fading = np.array([1.0, 1, -1, -1])
    habits = [behavior(one.machine, key=one.key, importance=fading) for one in HABITS]
    plain, busy = (staged(acting(*own, count=6, arrival="STAY"), seconds=40) for own in ((), habits))
    assert np.array_equal(plain.offsets, busy.offsets)
    assert set(busy.cues) == {"READ", "DRINK", "SMOKE"}
    assert busy.acts["end"].max() < 24


def test_from_the_start_those_who_sit_have_their_own_books_and_others_copies():
    terrace = Terrace(2)
    crowd = acting(terrace.sit(), terrace.habits(from_the_start=True)[0], count=3)
    recording = staged(crowd, furniture=terrace.furniture, seconds=3)
    assert sorted(prop.is_copy for prop in recording.props) == [False, False, True]
    assert (acts_of(recording, Deed.TAKE)["end"] < 0).all()
    assert (uses_of(recording, "READ")["start"] < -1).tolist() == [True] * 3


def test_props_that_are_never_within_reach_are_reported():
    (problem,) = staged(acting(Terrace(1).habits()[0], count=3), seconds=5).problems
    assert problem.message.startswith('3 people of "Crowd 0" did not do "Read", as no free prop was within their reach')


def test_a_call_is_broken_off_for_something_more_important_and_taken_up_again():
    wave = behavior("gesture", key=2, importance=3, delay=8, spread=0)
    recording = staged(acting(behavior("phone", duration=12), wave, walks=False, count=1), seconds=45)
    calls = uses_of(recording, "PHONE")
    assert recording.acts["deed"].tolist() == [Deed.USE, Deed.PLAY, Deed.USE]
    assert 9 <= (calls["end"] - calls["start"]).sum() <= 15.2


def test_the_manuals_own_machine_works():
    text = (Path(footfall.__file__).parent / "docs" / "props.md").read_text().split("```")[1]
    terrace = Terrace(1)
    crowd = acting(terrace.sit(), behavior("snack", props=terrace.cups), count=1)
    recording = staged(crowd, text=text, furniture=terrace.furniture, seconds=20)
    assert (len(acts_of(recording, Deed.TAKE)), len(uses_of(recording, "EAT"))) == (1, 2)
