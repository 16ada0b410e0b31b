"""Machines that are built so that the answer is known."""

import subprocess
import sys

import pytest
from directed import acting, behavior, staged

from footfall.sim import FootfallError
from footfall.sim.inspection import Cause, Story, moment_of, timeline_of
from footfall.sim.inspection.timeline import Grip
from footfall.sim.journal import Mode
from footfall.sim.recording import Recording

TEXT = """
machine grab {
    parameter rank = 1
    parameter begin = 0
    parameter firm = 0
    priority { rank }
    state idle {}
    state using { uses right_hand }
    transition take : idle -> using { condition { time >= 0.5 and time >= begin } }
    transition give_way : using -> idle { condition { time >= firm } preference { -1 } }
}
machine thirsty : grab { priority { time - 2 } }
machine shy : grab {
    transition take { condition { every(0.5) and super() and time >= 4 } preference { 0.25 } }
}
machine knife {
    parameter begin = 1
    parameter one : hand = left_hand
    parameter other : hand = right_hand
    state idle {}
    state half { uses one }
    state whole { uses one, other }
    transition take : idle -> half { condition { time >= begin } }
    transition more : half -> whole { condition { time >= 50 } }
}
machine fork {
    state idle {}  state near {}  state far {}
    transition short : idle -> near { condition { time >= 1 } preference { 0.5 } }
    transition long : idle -> far { condition { time >= 1 } }
}
machine boss {
    child kid : grab { rank = 5 }
    local child inner : grab
    state idle {}
    state first { uses reserve mouth  runs kid, inner }
    state second { entry { suspend(knife) } }
    state third { entry { resume(knife) } }
    transition begin : idle -> first {}
    transition pause : first -> second { condition { time >= 2 } }
    transition go_on : second -> third { condition { time >= 4 } }
}
"""


def story_of(*behaviors):
    recording = staged(acting(*behaviors, count=2, walks=False), text=TEXT, seconds=8)
    return Story(Recording.from_bytes(recording.to_bytes()), 1)


def reasons(story, time, line):
    return {one.transition: one.reason for one in moment_of(story, time).behaviors[line].verdicts}


@pytest.fixture(scope="module")
def rivals():
    return story_of(behavior("grab", rank=1.5, begin=1, firm=3), behavior("thirsty", key=2))


def test_the_clause_that_is_false_is_quoted(rivals):
    assert reasons(rivals, 0.2, 0)["take"].text == "“time >= 0.5” is false"
    assert reasons(rivals, 0.7, 0)["take"].text == "“time >= begin” is false"


def test_a_rising_priority_is_too_low_then_kept_waiting_then_outweighed_and_then_wins(rivals):
    assert [reasons(rivals, time, 1)["take"].text for time in (1.5, 2.5, 3.2, 3.6)] == [
        "The priority is -0.5, and not above 0",
        "Needs the right hand, which Grab holds at priority 1.5 and cannot give up just now, in “using”",
        "Needs the right hand, which Grab holds at priority 1.5",
        "Fired on this step",
    ]
    causes = [reasons(rivals, time, 0)["give_way"].cause for time in (1.5, 2.5, 3.2, 3.6)]
    assert causes == [Cause.GIVES_WAY, Cause.CONDITION, Cause.GIVES_WAY, Cause.FIRED]


def test_an_inherited_clause_is_quoted_and_a_reason_stands_until_it_is_asked_again():
    story = story_of(behavior("grab"), behavior("shy", key=2, begin=2))
    for first, text in (
        (10, "“time >= begin” is false"),
        (25, "“time >= 4” is false"),
        (45, "Needs the right hand, which Grab holds at priority 1. It asks with a weight of 0.25"),
    ):
        assert {reasons(story, step / 10, 1)["take"].text for step in range(first, first + 10)} == {text}


def test_a_moment_has_states_times_priorities_holders_and_what_fired_last(rivals):
    moment = moment_of(rivals, 5.04)
    grab, thirsty = moment.behaviors
    assert (grab.state, grab.held, grab.priority, grab.fired.transition) == ("idle", (), 1.5, "give_way")
    assert (thirsty.state, thirsty.held, thirsty.priority) == ("using", ("right_hand",), 3)
    assert (thirsty.seconds, thirsty.fired.time) == pytest.approx((1.4, 3.6))
    assert TEXT.splitlines()[thirsty.where[1] - 1].strip().startswith("state using")
    assert [(one.resource, one.holder) for one in moment.holdings] == [("right_hand", thirsty.number)]
    assert not moment_of(rivals, -0.1).is_present
    assert not moment_of(rivals, 8.05).is_present


def test_the_timeline_has_bars_for_behaviors_and_resources_and_the_priorities(rivals):
    timeline = timeline_of(rivals)
    assert [(bar.start, bar.end, bar.label, bar.grip) for bar in timeline.behaviors[0].bars] == [
        (0, 1, "idle", Grip.NOTHING),
        (1, 3.6, "using", Grip.HOLDS),
        (3.6, 8, "idle", Grip.NOTHING),
    ]
    (hand,) = timeline.resources
    assert (hand.name, [bar[:3] for bar in hand.bars]) == ("Right Hand", [(1, 3.6, "Grab"), (3.6, 8, "Thirsty")])
    steady, rising = (curve.points for curve in timeline.priorities)
    assert steady[:2].tolist() == [[0, 1.5], [8, 1.5]]
    assert rising[:, 1] == pytest.approx(rising[:, 0] - 2, abs=1e-5)
    assert rivals.turns == [0, 10, 36]


@pytest.mark.parametrize("late", [0, 1])
def test_the_diner_of_the_thesis_is_told_who_it_could_deadlock_with(late):
    diners = [behavior("knife"), behavior("knife", key=2, one="right_hand", other="left_hand", begin=2)]
    reason = reasons(story_of(*(diners if late else diners[::-1])), 3, late)["take"]
    assert reason.text == "Could deadlock with Knife over the left hand and the right hand"


def test_the_transition_that_was_preferred_is_named_on_the_step_that_ends_a_machine():
    story = story_of(behavior("fork"))
    assert reasons(story, 1, 0)["short"].text == "“long” was preferred"
    (fork,) = moment_of(story, 2).behaviors
    assert (fork.mode, fork.state, fork.verdicts, fork.priority) == (Mode.FINISHED, "far", (), None)


def test_children_local_controllers_reservations_suspensions_and_shares():
    knife, never = behavior("knife", key=3), behavior("fork", key=4, share=0)
    story = story_of(behavior("boss"), behavior("grab", key=2, begin=0.8), knife, never)
    moment = moment_of(story, 0.9)
    assert [(child.name, child.state) for child in moment.behaviors[0].children] == [
        ("kid", "using"),
        ("inner", "using"),
    ]
    assert {
        story.resource_title(one.controller, one.resource): [
            None if machine is None else story.title(machine) for machine in (one.holder, one.reserver)
        ]
        for one in moment.holdings
    } == {
        "Right Hand": ["Boss / kid", None],
        "Mouth": [None, "Boss"],
        "Right Hand in Boss": ["Boss / inner", None],
        "Left Hand": [None, None],
    }
    assert reasons(story, 0.9, 1)["take"].rivals == ("Boss / kid",)
    assert (moment.behaviors[3].mode, moment.behaviors[3].state) == (Mode.OFF, "")

    boss, _, paused, _ = moment_of(story, 3).behaviors
    assert (boss.children, paused.mode, paused.held, paused.seconds) == ((), Mode.SUSPENDED, (), 1.1)
    assert moment_of(story, 5.1).behaviors[2].seconds == 2.1
    lanes = timeline_of(story).behaviors
    assert [(lane.name, lane.depth) for lane in lanes[:3]] == [("Boss", 0), ("kid", 1), ("inner", 1)]
    assert [bar.grip for bar in lanes[0].bars[:2]] == [Grip.RESERVES, Grip.HOLDS]


def test_an_agent_that_does_not_exist_is_a_mistake(rivals):
    with pytest.raises(FootfallError, match="from 0 to 1"):
        Story(rivals.recording, 2)


def test_reading_needs_no_compiler():
    code = "import sys, footfall.sim.inspection; sys.exit('numba' in sys.modules or 'bpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
