"""Thoughts stay with their people wherever a Recording goes."""

import dataclasses

import numpy as np
import pytest
from editing import edit, edited
from pondered import TOPICS, pondering

from footfall.sim import FootfallError, Recording
from footfall.sim.editing.changes import Duplicate, Hide, Move, Retime
from footfall.sim.locks import Lock
from footfall.sim.merging import with_locked
from footfall.sim.recording import rows_of
from footfall.sim.thoughts import Thoughts


def told(recording, agent, shift=0):
    """One agent's rows of both tables, without its number."""
    tables = recording.thoughts.thoughts, recording.thoughts.beliefs
    return [[(step + shift, *rest) for _, step, *rest in rows_of(table, agent).tolist()] for table in tables]


def test_thoughts_survive_being_saved():
    saved = pondering(topics=dataclasses.replace(TOPICS, facts=("Thé 群.full", *TOPICS.facts[1:])))
    loaded = Recording.from_bytes(saved.to_bytes()).thoughts
    assert loaded.topics == saved.thoughts.topics
    assert loaded.thoughts.tobytes() == saved.thoughts.thoughts.tobytes()
    assert loaded.beliefs.tobytes() == saved.thoughts.beliefs.tobytes()


@pytest.mark.parametrize(
    ("table", "column", "value"),
    [
        *[("thoughts", "agent", value) for value in (-1, 0, 2)],
        *[("thoughts", column, 99) for column in ("event", "verdict", "goal", "action", "cause")],
        *[("thoughts", column, -2) for column in ("event", "goal", "action", "cause")],
        *[("beliefs", "value", value) for value in (np.nan, 1.5, -1)],
        *[("beliefs", column, value) for column in ("agent", "fact", "heard") for value in (-1, 6)],
    ],
)
def test_a_number_that_stands_for_nothing_is_refused(table, column, value):
    recording = pondering()
    getattr(recording.thoughts, table)[column][-1] = value
    with pytest.raises(FootfallError, match="damaged: simulate again"):
        Recording.from_bytes(recording.to_bytes())


@pytest.mark.parametrize(
    "damage",
    [
        {"beliefs": (1,)},
        {"beliefs": (None,) * 6},
        {"memory": -1},
        {"memory": [1, 2]},
        {"facts": 3},
        {"goals": (("Drink", 7, ""),) * 4},
        {"goals": (("Drink",),) * 4},
        {"needs": ((), (), (24,))},
        {"needs": ()},
        {"lasting": (6,)},
        {"wants": (("x",),) * 4},
    ],
    ids=str,
)
def test_damaged_topics_are_refused(damage):
    with pytest.raises(FootfallError, match="damaged"):
        Recording.from_bytes(pondering(topics=dataclasses.replace(TOPICS, **damage)).to_bytes())


def test_thoughts_of_a_crowd_that_has_no_topics_are_refused():
    with pytest.raises(FootfallError, match="damaged"):
        Recording.from_bytes(pondering(key=5).to_bytes())


@pytest.mark.parametrize("skipped", [0, 7])
def test_a_locked_crowd_keeps_its_thoughts_among_others(skipped):
    old, others = pondering(), pondering(key=3, topics=dataclasses.replace(TOPICS, memory=0))
    agents = np.r_[old.agents, old.agents]
    agents["crowd"][:2] = 3
    tracks = {name: getattr(old, name).repeat(2, axis=1) for name in ("offsets", "headings")}
    new = dataclasses.replace(others, agents=agents, crowds={3: "Hosts", 0: "Guests"}, **tracks)
    both = Recording.from_bytes(with_locked(new, [Lock("Guests", 0, old, "Adult", skipped=skipped)]).to_bytes())
    assert both.thoughts.topics == others.thoughts.topics | old.thoughts.topics
    assert [told(both, agent) for agent in (2, 3)] == [told(old, agent) for agent in (0, 1)]
    assert [told(both, agent, -skipped) for agent in (0, 1)] == [told(others, agent) for agent in (0, 1)]
    assert with_locked(new, [Lock("Guests", 0, dataclasses.replace(old, thoughts=Thoughts()), "Adult")]).thoughts.topics


def test_a_duplicate_has_the_thoughts_of_its_source_and_the_hidden_have_none():
    recording = pondering()
    shown = edited(recording, edit(Duplicate(Move((1, 0, 0)), 0), 1), edit(Hide(), 1)).shown
    assert [told(shown, agent) for agent in range(3)] == [told(recording, 0), [[], []], told(recording, 1)]


def test_thoughts_are_retimed_with_their_person():
    recording = pondering()
    shown = edited(recording, edit(Retime(1.0, 2.0), 1)).shown
    assert rows_of(shown.thoughts.beliefs, 1)["step"].tolist() == [0, 20, 25, 25, 35, 45, 55]
    assert rows_of(shown.thoughts.thoughts, 1)["step"][-1] == 55
    assert told(shown, 0) == told(recording, 0)
