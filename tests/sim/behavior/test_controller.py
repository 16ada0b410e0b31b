import numpy as np
import pytest
from machines import Stage

from footfall.sim.behavior.oscillation import oscillations
from footfall.sim.directions import Behavior, Who
from footfall.sim.journal import OUTCLASSED, OUTWEIGHED, UNWANTED, Mode


def talkative(name, more="", inner=""):
    """A machine that notes each of its hooks."""

    def hooks(owner, *names):
        return " ".join(f'{hook} {{ note("{name} {owner}{hook}") }}' for hook in names)

    signals = "kill", "suspend", "resume"
    return f"""
    machine {name} {{
        {hooks("", "before step", "after step", *signals)} {more}
        state a {{ {hooks("a ", "entry", "during", "exit", *signals)} {inner} }}
        state b {{ {hooks("b ", "entry", "during")} }}
        transition go : a -> b {{ condition {{ given("go") }} action {{ note("{name} action") }} }}
        transition back : b -> a {{ condition {{ False }} }}
    }}"""


SIGNALLER = """
machine boss {
    state a { during {
        if given("signal") == 1:
            suspend(one)
        elif given("signal") == 2:
            resume(one)
        elif given("signal") == 3:
            kill(one)
    } }
    transition never : a -> a { condition { False } }
}"""

TAKER = """
pattern taker {
    state idle {}
    state busy { uses eyes  entry { note("busy") } }
    transition take : idle -> busy {}
    transition give : busy -> idle { preference { -1 } }
}
machine one : taker { priority { given("one") } }
machine two : taker { priority { given("two") } }
"""


def test_each_phase_is_done_for_all_machines_from_the_last_to_the_first():
    stage = Stage(talkative("one") + talkative("two"), "one", "two").step().step(go=1)
    phases = "before step", "a exit", "action", "b entry", "b during", "after step"
    assert stage.said() == [f"{name} {phase}" for phase in phases for name in ("two", "one")]


def test_a_machine_takes_one_transition_a_step_and_ends_in_a_state_with_no_way_out():
    text = """machine m { state a {} state b {} state c { uses eyes entry { note("end") } }
        transition x : a -> b {} transition y : b -> c {} }"""
    stage = Stage(text, "m")
    assert stage.step().states() == {"m": "b"}
    assert (stage.step().states(), stage.said(), stage.freed) == ({}, ["end"], [(1, "m")])
    assert stage.journal.changes["mode"][-1] == Mode.FINISHED


def test_signals_wait_for_the_next_step_and_reach_the_state_first_except_to_resume():
    stage = Stage(talkative("one") + SIGNALLER, "one", "boss").step(signal=1)
    assert "one" in stage.states()
    assert stage.step(signal=0).said() == ["one a suspend", "one suspend"]
    assert stage.step(signal=2, go=1).said() == []
    assert stage.step(signal=3, go=0).said()[:3] == ["one resume", "one a resume", "one before step"]
    assert stage.step().said() == ["one a kill", "one kill"]
    assert stage.step(signal=2).step().states() == {"boss": "a"}


def test_children_run_before_their_parent_and_get_its_signals():
    parent = talkative("one", "child young : kid", "runs young")
    stage = Stage(parent + talkative("kid") + SIGNALLER, "one", "boss").step()
    assert stage.said()[:4] == ["one a entry", "kid a entry", "kid before step", "one before step"]
    assert stage.step(signal=1).step(signal=2).said() == [
        "one a suspend",
        "one suspend",
        "kid a suspend",
        "kid suspend",
    ]
    assert stage.step(signal=3).states() == {"one": "a", "young": "a", "boss": "a"}
    assert stage.step().said() == ["one a kill", "one kill", "kid a kill", "kid kill"]


def test_a_child_is_killed_when_its_state_is_left_and_kept_when_the_next_runs_it_too():
    text = """machine m { child kid : slow
        state a { runs kid } state b { runs kid } state c {}
        transition x : a -> b { condition { elapsed > 0.1 } } transition y : b -> c { condition { elapsed > 0.1 } }
        transition z : c -> c { condition { False } } }
    machine slow { state s { entry { note("start") } kill { note("kill") } }
        transition t : s -> s { condition { False } } }"""
    assert [(step, said) for step, said, _ in Stage(text, "m").step(8).notes] == [(0, "start"), (5, "kill")]


def test_a_child_gets_its_arguments_when_it_starts_and_its_parent_sees_how_it_ended():
    text = """machine m { variable n { given("n") } child kid : judge { limit = n * 2 }
        state a { entry { start(kid) } } state good {} state bad {}
        transition x : a -> good { condition { finished(kid) and is_in(kid, "high") } action { note("good") } }
        transition y : a -> bad { condition { finished(kid) and is_in(kid, "low") } action { note("bad") } } }
    machine judge { parameter limit = 0  state s {} state high {} state low {}
        transition u : s -> high { condition { limit > 3 } } transition v : s -> low { condition { limit <= 3 } } }"""
    notes = Stage(text, "m", count=3, n=[1, 2, 0]).step(3).notes
    assert sorted(note[1:] for note in notes) == [("bad", [0, 2]), ("good", [1])]


def test_a_suspended_machine_gives_up_its_resources_and_resumes_when_they_are_free():
    stage = Stage(TAKER + SIGNALLER, "one", "two", "boss", one=2, two=1).step(signal=1)
    assert stage.step(signal=2).states() == {"two": "busy", "boss": "a"}
    assert stage.freed == [(1, "one")]
    assert "one" not in stage.step(3, signal=0).states()
    assert stage.step(two=-1).step().states() == {"one": "busy", "two": "idle", "boss": "a"}
    assert stage.said() == ["busy"]  # with no resume hook, its entry runs again


def test_signals_that_send_each_other_come_to_an_end():
    text = """machine m { suspend { resume(m) } resume { suspend(m) }
        state a { entry { suspend(m) } } transition t : a -> a { condition { False } } }"""
    assert len(Stage(text, "m").step(10).journal.changes) <= 3 * 10


def test_the_higher_priority_takes_a_resource_and_a_negative_one_winds_down():
    stage = Stage(TAKER, "one", "two", count=3, one=[2, 1, -1], two=[1, 2, -1]).step()
    assert [list(stage.states(agent).values()) for agent in range(3)] == [
        ["busy", "idle"],
        ["idle", "busy"],
        ["idle"] * 2,
    ]
    stage.step(one=[-1, 3, 0], two=[-1, 2, 0])
    assert [list(stage.states(agent).values()) for agent in range(3)] == [["idle"] * 2, ["busy", "idle"], ["idle"] * 2]


def test_a_reservation_makes_another_machine_free_the_hand_in_its_own_way():
    text = """pattern handler {
        state rest {} state asking { uses reserve left_hand } state holding { uses left_hand, reserve left_hand }
        state putting { uses left_hand }
        transition ask : rest -> asking {} transition take : asking -> holding {}
        transition give : holding -> putting { preference { -1 } }
        transition put : putting -> rest { condition { elapsed >= 0.3 } preference { onward } } }
    machine one : handler { priority { 1 } } machine two : handler { priority { given("two") } }"""
    stage = Stage(text, "one", "two").step(3)
    seen = [tuple(stage.step(two=2).states().values()) for _ in range(5)]
    assert seen == [("putting", "asking")] * 3 + [("rest", "holding")] * 2
    assert stage.step(6, two=-1).states() == {"one": "holding", "two": "rest"}


def test_local_children_vie_among_themselves_and_their_parent_reads_the_winner():
    text = (
        TAKER
        + """machine expert : taker { parameter skill = 0 variable answer { skill * 10 } priority { skill } }
    machine panel { local child low : expert { skill = 1 } local child high : expert { skill = given("skill") }
        state a { runs low, high  during {
            keep("answer", holder_value(eyes, "answer"))
            keep("high", holder(eyes) == high)
            keep("free", holder(mouth) is None) } }
        transition t : a -> a { condition { False } } }"""
    )
    stage = Stage(text, "one", "panel", count=2, one=9, skill=[0.5, 3]).step()
    assert stage.states(1) == {"one": "busy", "panel": "a", "low": "idle", "high": "busy"}
    assert {name: kept.tolist() for name, kept in stage.kept.items()} == {
        "answer": [10, 30],
        "high": [0, 1],
        "free": [1, 1],
    }


def test_who_holds_a_resource_is_known_by_name_and_by_ancestor():
    text = (
        TAKER
        + """machine spy { state a { during {
        keep("one", holder(eyes) == one)
        keep("any", holds(taker, eyes)) } } transition t : a -> a { condition { False } } }"""
    )
    kept = Stage(text, "one", "two", "spy", count=3, one=[2, 1, -1], two=[1, 2, -1]).step().kept
    assert (kept["one"].tolist(), kept["any"].tolist()) == ([1, 0, 0], [1, 1, 0])


def test_a_state_that_waits_for_a_child_inherits_what_the_child_may_take():
    text = TAKER + "machine m { child kid : one state a {} state b { uses legs runs kid } transition t : a -> b {} }"
    assert Stage(text, "m").journal.outlines[0].states[1].inherited == ("eyes",)


def test_an_offered_child_runs_the_behavior_of_its_place():
    text = """machine m { parameter place : crowd  child using : offered { place = place } state a { runs using }
        transition t : a -> a { condition { False } } }
    machine say { parameter place : target  parameter word : text = ""  state s { entry { note(word) } } }"""
    offers = [Behavior(word, "say", values={"word": word}) for word in ("sit", "pay")]
    assert Stage(text, Behavior("M", "m", values={"place": Who(1)}), offers=offers).step(2).notes == [(0, "pay", [0])]


def test_a_keyed_parameter_follows_its_track_into_a_child():
    text = """machine m { parameter level = 0 child kid : reader { level = level } state a { runs kid }
        transition t : a -> a { condition { False } } }
    machine reader { parameter level = 0 state s { during { keep("level", level) } } transition t : s -> s {} }"""
    stage = Stage(text, Behavior("M", "m", values={"level": np.array([0.0, 50, 0])}))
    assert [stage.step(steps).kept["level"][0] for steps in (1, 100, 600)] == pytest.approx([0, 10, 30])


def test_draws_depend_on_the_agent_and_not_on_who_else_there_is():
    text = """machine m { variable trait { random(2, 4) }
        state a { during { keep("value", trait + random()) } } transition t : a -> a { condition { chance(1) } } }"""
    line = Behavior("M", "m", 5, share=0.5)
    many, few = (Stage(text, line, seeds=seeds).step(3).kept["value"] for seeds in (range(400), range(399, 379, -1)))
    assert np.array_equal(many[:379:-1], few, equal_nan=True)
    assert np.isnan(many).mean() == pytest.approx(0.5, abs=0.08)
    assert np.nanmean(many) == pytest.approx(3.5, abs=0.15)


def test_every_is_true_once_in_its_time_and_chance_at_its_rate():
    text = """machine m { variable ticks { 0 } variable luck { 0 }
        before step { ticks += every(0.5)
                      luck += chance(2) }
        after step { keep("ticks", ticks)
                     keep("luck", luck) }
        state a {} transition t : a -> a { condition { False } } }"""
    kept = Stage(text, "m", count=200).step(50).kept
    assert set(kept["ticks"]) == {10}
    assert kept["luck"].mean() == pytest.approx(10, abs=0.7)


def test_one_who_leaves_has_every_machine_killed():
    stage = Stage(talkative("one", "child young : kid", "runs young") + talkative("kid"), "one", count=2).step()
    stage.controller.dismiss(np.array([1]))
    assert (stage.step().states(1), len(stage.states(0))) == ({}, 2)


def test_the_journal_has_why_a_transition_did_not_fire():
    text = TAKER + 'machine three : taker { transition take { condition { time >= 0 and given("x") and True } } }'
    stage = Stage(text, "one", "two", "three", one=2, two=1).step(3).step(2, two=-1)
    refusals = stage.journal.refusals[["machine", "first", "last", "cause"]].tolist()
    assert {(1, 0, 0, OUTWEIGHED), (1, 1, 2, OUTCLASSED), (1, 3, 4, UNWANTED), (2, 0, 4, 1)} <= set(refusals)
    assert stage.journal.priorities[1][:5, 0].tolist() == [1, 1, 1, -1, -1]


def test_refusals_on_a_beat_are_one_span():
    text = TAKER + "machine three : taker { transition take { condition { beat(0.3) and time < 0 } } }"
    refusals = Stage(text, "three").step(10).journal.refusals
    assert refusals[["first", "last", "period", "cause"]].tolist() == [(0, 9, 3, 1)]


# Figure 3.8 of the thesis.
SEESAW = """machine a { priority { 2 } state a1 {} state a2 { uses eyes }
    transition enter : a1 -> a2 { preference { 0.7 } }
    transition leave : a2 -> a1 { preference { -%s } } }
machine b { state b1 {} state b2 { uses eyes }
    transition enter : b1 -> b2 {} transition leave : b2 -> b1 { preference { -1 } } }"""


def test_the_thesis_oscillation_is_reported_at_its_line_with_the_remedy():
    problem = oscillations(Stage(SEESAW % 0.3, "a", "b", count=4).step(12).journal, {0: "Crowd"})[0]
    assert (problem.kind, problem.count) == ("OSCILLATES", 4)
    assert problem.message.startswith('"Test", line 2, column 16: "a" oscillates between "a1" and "a2"')
    assert "opposite preferences, and not 0.7 and -0.3" in problem.message


def test_opposite_preferences_are_stable():
    stage = Stage(SEESAW % 0.7, "a", "b").step(12)
    assert (oscillations(stage.journal, {0: "Crowd"}), stage.states()) == ([], {"a": "a2", "b": "b1"})


def test_of_equals_the_higher_in_the_list_takes_and_the_lower_gives_way():
    assert Stage(TAKER, "one", "two", one=1, two=1).step().states() == {"one": "busy", "two": "idle"}
    text = TAKER + "machine two_handed : taker { state busy { uses mouth } }"
    text += """machine either { priority { 2 } state idle {} state x { uses eyes } state y { uses mouth }
        transition p : idle -> x { condition { time > 0 } } transition q : idle -> y { condition { time > 0 } }
        transition never : x, y -> idle { condition { False } } }"""
    assert Stage(text, "either").step(2).states() == {"either": "x"}
    assert list(Stage(text, "one", "two_handed", "either", one=1).step(2).states().values()) == ["busy", "idle", "y"]


def test_rounding_takes_no_resource_from_an_equal():
    text = (
        TAKER
        + """machine restless { priority { given("other") } state a {} state b { uses eyes }
        transition t : a -> a {} transition never : a -> b { condition { False } } }"""
    )
    level, other = np.random.default_rng(0).uniform(0.1, 3, (2, 50))
    stage = Stage(text, "restless", "one", "two", count=50, one=level, two=level, other=other).step()
    assert stage.step().said() == []


def test_a_keyed_parameter_follows_its_track_into_a_grandchild():
    text = """pattern p { parameter level = 0 state a {} transition t : a -> a { condition { False } } }
    machine m : p { child kid : middle { level = level } state a { runs kid } }
    machine middle : p { child kid : reader { level = level } state a { runs kid } }
    machine reader : p { after step { keep("level", level) } }"""
    stage = Stage(text, Behavior("M", "m", values={"level": np.array([0.0, 100])}))
    assert stage.step(101).kept["level"][0] == pytest.approx(10)


def test_an_offered_child_forgets_how_another_offer_ended():
    text = """machine m { parameter first : crowd  parameter second : crowd
        child using : offered { place = first if time < 0.2 else second }
        state a { runs using  during { keep("sat", is_in(using, "sat")) } }
        transition t : a -> a { condition { elapsed > 0.3 } } }
    machine sitter { parameter place : target  state sat {} }
    machine payer { parameter place : target  state paid {} }"""
    line, offers = Behavior("M", "m", values={"first": Who(0), "second": Who(1)}), ("sitter", "payer")
    stage = Stage(text, line, offers=[Behavior(name, name) for name in offers])
    assert [stage.step(steps).kept["sat"][0] for steps in (2, 5)] == [1, 0]
