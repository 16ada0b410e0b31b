"""The Agent panel of a person with goals."""

import dataclasses
from types import SimpleNamespace

import bpy
import numpy as np
import pytest
from layouts import Layout
from pondered import DRINK, LOOK, THOUGHTS, TOPICS, pondering, thought
from sets import add_room, simulated

from footfall.panels import widgets
from footfall.panels.musings import MOST_BELIEFS
from footfall.panels.timeline.chart import Chart
from footfall.panels.timeline.inks import inks_for
from footfall.panels.viewport.marker import label_of
from footfall.scene import status, store
from footfall.scene.inspector import subject_of
from footfall.sim.inspection import timeline_of
from footfall.sim.inspection.pursuits import Status
from footfall.sim.thoughts import Event

ops = bpy.ops.footfall


def drawn(scene, frame):
    scene.frame_set(frame)
    status.refresh(scene)
    panel = SimpleNamespace(layout=Layout())
    bpy.types.FOOTFALL_PT_agent.draw(panel, bpy.context)
    return panel.layout


def words(scene, frame):
    return " ".join(filter(None, drawn(scene, frame).words))


def jumps(scene, frame):
    return {text: values for name, text, values in drawn(scene, frame).buttons if name == "go_to_frame"}


def give_thoughts(scene, **parts):
    made, text = store.simulation_of(scene), scene.footfall.simulation
    recording = pondering(made.recording, key=scene.footfall.crowds[0].key, **parts)
    store.keep(scene, dataclasses.replace(made, recording=recording), store.pasts_in(text), text["settings"])


@pytest.fixture(autouse=True)
def unwrapped(monkeypatch):
    monkeypatch.setattr(widgets, "_letters_a_line", lambda text: 1000)


@pytest.fixture
def walkers(scene):
    add_room(count=2, frames=300).arrival = "STAY"
    simulated()
    scene.footfall.inspector.agent = 1


def test_the_panel_says_what_is_wanted_done_and_believed(scene, walkers):
    assert not {"Goals", "History", "Beliefs"} & set(drawn(scene, 30).words)
    assert label_of(subject_of(scene), 30) == "Agent 1"
    give_thoughts(scene)
    looking = "Drink Pursued   0.8 Realize holds(me, Glass) Look for Glass in Kitchen By selection, at rank 0.75"
    assert looking in words(scene, 30)
    assert label_of(subject_of(scene), 30) == "Agent 1 · Drink · Look for Glass in Kitchen"
    assert "By GOAP, in a plan of cost 3.5" in words(scene, 100)
    late = words(scene, 241)
    assert "Gave up “Drink” on frame 121: believes that Glass is taken, and nothing it can do changes that" in late
    assert "Glass is taken 71% sure, done on 121" in late
    assert "Tap is shut 100% sure, in sight" in late
    scene.footfall.inspector.belief_filter = "lamp"
    assert words(scene, 290).split("Beliefs")[1].startswith(" Lamp is not lit Doubts, 44%, from the start Behavior")
    assert not status.status_of(scene).simulation_is_stale
    scene.footfall.inspector.belief_filter = "teapot"
    assert "No belief has these words" in words(scene, 290)


def test_rows_of_the_history_jump_to_their_frames(scene, walkers):
    give_thoughts(scene)
    rows = jumps(scene, 130)
    for text, frame in (("25  Look for Glass in Kitchen", 25), ("Failed on frame 121: found that Glass is taken", 121)):
        ops.go_to_frame(**vars(rows[text]))
        assert scene.frame_current == frame
    assert "action(Glass.look_for, me, Kitchen)" in rows["25  Look for Glass in Kitchen"].note
    ops.go_to_frame(frame=-11)
    ops.next_change()
    assert scene.frame_current == 25


def test_the_panel_stays_short_for_long_histories_and_large_worlds(scene, walkers):
    facts = (*TOPICS.facts, *(f"Cup {number}.full" for number in range(2000)))
    choices = [thought(step, Event.CHOSE, DRINK, LOOK) for step in range(120)]
    topics = dataclasses.replace(TOPICS, facts=facts, beliefs=(0.5,) * len(facts))
    give_thoughts(scene, topics=topics, thoughts=[*THOUGHTS[:4], *choices])
    assert f"{len(facts) - MOST_BELIEFS:,} more: filter to find them" in words(scene, 100)
    assert sorted(values.frame for values in jumps(scene, 121).values()) == [114, 117, 119, 121, 124, 126]


def test_the_chart_has_the_goals_on_top_in_the_colors_of_their_states(scene, walkers):
    give_thoughts(scene)
    story = subject_of(scene).story
    inks = inks_for(story)
    chart = Chart(timeline_of(story), inks, 10, 400, 16, lambda text: 6 * len(text))
    assert [lane.name for lane, _ in chart.rows[:3]] == ["Drink", "Tidy", "Walk"]
    boxes = chart.tracks(2000, 0, 100).boxes
    assert [round(box[0]) for box, color in boxes if np.allclose(color, inks.statuses[Status.GIVEN_UP])] == [300]
