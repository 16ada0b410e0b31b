"""The goals, actions and beliefs that are read from hand-made Thoughts."""

import dataclasses

import numpy as np
import pytest
from pondered import (
    CLOSE,
    DARK,
    DRINK,
    FACTS,
    HELD,
    IN_HALL,
    LIT,
    LOOK,
    SHUT,
    TAKE,
    TAKEN,
    THERE,
    TIDY,
    TOPICS,
    belief,
    literal,
    pondering,
    thought,
)

from footfall.sim.inspection import Story, musing_of, timeline_of
from footfall.sim.inspection.musings import told
from footfall.sim.inspection.pursuits import Attempt, Outcome, Status
from footfall.sim.planning.task import NONE, Form, Verdict
from footfall.sim.thoughts import Event, Heard, Thoughts, faded

WANTS = [thought(0, Event.WANTED, goal, value=value) for goal, value in ((DRINK, 0.5), (TIDY, 0.25), (DARK, 0.75))]


def statuses(story, time):
    return {goal.name: goal.status.label for goal in musing_of(story, time).goals}


def test_goals_go_from_waiting_to_pursued_to_reached_or_given_up():
    story = Story(pondering(), 1)
    assert list(statuses(story, 0).items()) == [("Dark", "Avoided"), ("Drink", "Waiting"), ("Tidy", "Reached")]
    assert [statuses(story, time)["Drink"] for time in (0.9, 1, 4.9, 5)] == ["Waiting", *["Pursued"] * 2, "Given Up"]
    assert [statuses(story, time)["Tidy"] for time in (6.9, 7, 9)] == ["Reached", "Pursued", "Reached"]
    assert story.turns == [-5, 10, 30, 50, 70, 90]
    assert statuses(Story(pondering(), 0), 5) == {"Others": "Waiting"}


def test_the_action_has_its_chooser_and_its_outcome():
    story = Story(pondering(), 1)
    idle, looking, taking, stopped = (musing_of(story, time).attempt for time in (0.5, 2.9, 3, 5))
    assert idle is None
    assert stopped is None
    assert (looking.text, looking.is_planned, looking.value) == ("Look for Glass in Kitchen", False, 0.75)
    assert (looking.outcome, taking.is_planned, taking.value) == (Outcome.SUCCEEDED, True, 3.5)
    assert told(taking, 120) == "Failed on frame 120: found that Glass is taken"
    sentence = "Gave up “Drink” on frame 212: believes that Glass is taken, and nothing it can do changes that"
    assert told(story.pursuits.history[musing_of(story, 5).past - 1], 212) == sentence


def test_an_action_is_dropped_for_another_or_with_its_goal_and_the_last_goes_on_to_the_end():
    rows = [
        thought(10, Event.CHOSE, TIDY, CLOSE),
        thought(20, Event.CHOSE, DRINK, LOOK),
        thought(25, Event.WANTED, TIDY, value=0),
        thought(30, Event.WANTED, DRINK, value=0),
        thought(40, Event.WANTED, DRINK, value=1),
        thought(45, Event.CHOSE, DRINK, TAKE),
        thought(601, Event.SUCCEEDED, DRINK, TAKE),
    ]
    story = Story(pondering(thoughts=WANTS + rows), 1)
    ends = [(one.end, one.outcome) for one in story.pursuits.history if isinstance(one, Attempt)]
    assert ends == [(20, Outcome.DROPPED), (30, Outcome.DROPPED), (600, Outcome.UNDER_WAY)]
    assert statuses(story, 2)["Tidy"] == statuses(story, 4)["Drink"] == "Waiting"
    assert list(statuses(story, 3)) == ["Dark"]
    assert musing_of(story, 60).attempt.number == TAKE


def test_a_kept_goal_waits_again_when_it_is_undone_but_not_when_it_only_matters_more():
    rows = [thought(0, Event.REACHED, TIDY), *(thought(step, Event.WANTED, TIDY, value=0.5) for step in (10, 20))]
    story = Story(pondering(thoughts=WANTS + rows), 1)
    assert [statuses(story, time)["Tidy"] for time in (0, 1, 2)] == ["Reached", "Reached", "Waiting"]


@pytest.mark.parametrize(
    ("verdict", "cause", "words"),
    [
        (Verdict.UNREACHABLE, literal(HELD), "believes that the person does not hold Glass, and nothing"),
        (Verdict.UNREACHABLE, literal(THERE), "does not know whether Glass is in Kitchen"),
        (Verdict.UNREACHABLE, literal(THERE, Form.KNOWN), "does not know whether Glass is in Kitchen"),
        (Verdict.UNREACHABLE, literal(SHUT, Form.UNKNOWN), "the person knows whether Tap is shut, and nothing"),
        (Verdict.UNREACHABLE, NONE, "knows of no action that brings it about"),
        (Verdict.INHIBITED, literal(LIT), "only if Lamp is lit, which goes against “Dark”"),
        (Verdict.INHIBITED, literal(SHUT, Form.FALSE), "only if Tap is not shut, which goes against “Tidy”"),
        (Verdict.INHIBITED, literal(HELD), "which goes against another goal"),
        (Verdict.CONFLICTED, literal(SHUT), "cannot have it so that Tap is shut together with all else"),
        (Verdict.TOO_HARD, NONE, "the search came to its limit"),
    ],
)
def test_every_verdict_has_a_reason_and_a_remedy_and_is_told_once(verdict, cause, words):
    rows = [thought(step, Event.GAVE_UP, DRINK, cause=cause, verdict=verdict) for step in (10, 15)]
    (goal,) = Story(pondering(thoughts=WANTS + rows), 1).pursuits.history
    assert words in goal.why.reason
    assert goal.why.remedy


@pytest.mark.parametrize("has_recovered", [False, True])
def test_a_behavior_that_failed_is_blamed_until_it_succeeds(has_recovered):
    ends = [Event.FAILED, Event.SUCCEEDED] if has_recovered else [Event.FAILED]
    rows = [thought(5, event, DRINK, LOOK) for end in ends for event in (Event.CHOSE, end)]
    rows.append(thought(6, Event.GAVE_UP, DRINK, cause=literal(HELD), verdict=Verdict.UNREACHABLE))
    attempt, *_, goal = Story(pondering(thoughts=WANTS + rows), 1).pursuits.history
    assert told(attempt, 13) == "Failed on frame 13: the behavior that carries it out failed"
    assert ("“Look for Glass in Kitchen” came to nothing" in goal.why.reason) != has_recovered


def test_beliefs_say_how_sure_they_are_and_how_they_came_about():
    story = Story(pondering(), 1)

    def about(fact, time):
        return next(one[1:] for one in musing_of(story, time).beliefs if one.fact == FACTS[fact])

    assert about(TAKEN, 2.9) == ("Whether Glass is taken", None, 0, Heard.START, 0, False, False)
    assert about(TAKEN, 3) == ("Glass is not taken", False, 1, Heard.SEEN, 3, False, False)
    assert about(TAKEN, 15) == ("Glass is taken", True, 0.5, Heard.DONE, 5, False, False)
    assert about(TAKEN, 50) == ("Whether Glass is taken", None, 0, Heard.DONE, 5, False, True)
    assert about(SHUT, 7)[:4] == ("Tap is not shut", False, pytest.approx(0.8), Heard.TOLD)
    assert about(SHUT, 60) == ("Tap is shut", True, 1, Heard.DONE, 9, True, False)
    assert about(LIT, 10)[:3] == ("Lamp is not lit", False, 0.5)
    assert about(HELD, 60) == ("The person does not hold Glass", False, 1, Heard.START, 0, False, False)


def test_the_relevant_come_first_and_then_the_latest_to_change():
    story = Story(pondering(), 1)
    orders = [[FACTS.index(one.fact) for one in musing_of(story, time).beliefs] for time in (4, 6)]
    assert orders == [[THERE, TAKEN, LIT, HELD, SHUT, IN_HALL], [TAKEN, LIT, HELD, SHUT, THERE, IN_HALL]]


def test_beliefs_among_thousands_are_those_of_a_replay_and_are_bounded_and_filtered():
    rng, count = np.random.default_rng(3), 3000
    facts = tuple(f"Cup {number}.full" for number in range(count))
    topics = dataclasses.replace(TOPICS, facts=facts, beliefs=tuple(rng.choice([0, 0.5, 1], count)))
    steps = np.sort(rng.integers(-20, 600, 5000))
    rows = [belief(step, rng.integers(count), rng.random(), Heard.SEEN, rng.random() < 0.3) for step in steps]
    story = Story(pondering(topics=topics, beliefs=rows), 1)
    for now in (0, 77, 600):
        latest = {fact: (value, 0, fact in topics.lasting) for fact, value in enumerate(topics.beliefs)}
        latest |= {fact: (value, step, is_held) for _, step, fact, value, _, is_held in rows if step <= now}
        replayed = [value if held else faded(value, (now - step) / 10, 10) for value, step, held in latest.values()]
        assert np.allclose(story.pursuits.beliefs.values(now), replayed, atol=1e-6)
    some, found = musing_of(story, 30, most=8), musing_of(story, 30, "2999 CUP", 8)
    assert (len(some.beliefs), some.unlisted) == (8, count - 8)
    assert ([one.fact for one in found.beliefs], found.unlisted) == (["Cup 2999.full"], 0)


def test_the_timeline_has_a_lane_for_each_goal_that_is_sought():
    drink, tidy = timeline_of(Story(pondering(), 1)).goals
    assert [(bar.start, bar.end, bar.status) for bar in drink.bars] == [
        (0, 1, Status.WAITING),
        (1, 3, Status.PURSUED),
        (3, 5, Status.GIVEN_UP),
        (5, 60, Status.GIVEN_UP),
    ]
    assert [bar.label for bar in tidy.bars] == ["Reached", "Tap: close", "Reached"]


def test_a_crowd_with_no_goals_has_nothing_to_tell():
    story = Story(dataclasses.replace(pondering(), thoughts=Thoughts()), 1)
    assert (musing_of(story, 1), timeline_of(story).goals) == (None, ())
