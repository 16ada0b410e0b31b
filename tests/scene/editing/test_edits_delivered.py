"""In instances and in exports too, an edit changes its person and leaves every other as it was, bit for bit."""

import numpy as np
import pytest
from casts import operators
from delivered import read
from instanced import seen
from sets import add_room, simulated


@pytest.fixture
def edit_some(scene):
    add_room(count=8, frames=16)
    simulated()

    def edit():
        for agent, kind in enumerate(("HIDE", "MOVE", "RETIME", "GAZE", "DRESS", "DUPLICATE")):
            operators.pick_people(agents=str(agent))
            operators.add_edit(kind=kind)
            one = scene.footfall.edits[-1]
            one.offset, one.speed, one.outfit, one.character = (0.4, 0.3, 0), 1.5, "CHARACTER", "Child"

    return edit


def changed(before, after):
    assert sorted(after) == list(range(1, 9))
    return [agent for agent in range(1, 8) if after[agent] != before[agent]]


def test_other_instances_are_as_they_were(edit_some):
    def vertices():
        operators.bake(mode="INSTANCES")
        return {agent: np.sort(parts[""][1], axis=0).tobytes() for agent, parts in seen(12).items()}

    before = vertices()
    edit_some()
    assert changed(before, vertices()) == [1, 2, 3, 4]


def test_others_are_exported_as_they_were(edit_some):
    def tracks():
        delivery = read()[0]
        return {
            person.number: [part.tobytes() for track in (motion.node, *motion.bones) for part in track]
            for person, motion in ((person, person.motion()) for person in delivery.people)
        }

    before = tracks()
    edit_some()
    assert changed(before, tracks()) == [1, 2, 3, 4]
