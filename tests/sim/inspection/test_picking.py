from dataclasses import replace

import numpy as np
import pytest
from directed import acting, behavior, chair, placed, staged, thing

from footfall.sim.acts import Deed
from footfall.sim.inspection.picking import axis_of, bodies_at, pointed_at
from footfall.sim.recording import AGENT, Recording


@pytest.mark.parametrize(
    ("eye", "direction", "agent"),
    [
        ((90, 0, 1), (1, 0, 0), 0),  # the first of a row
        ((120, 0, 1), (-2, 0, 0), 1),  # the third has left
        ((101, 0, 1), (1, 0, 0), 1),  # not one behind the eye
        ((102, 0.1, 30), (0, 0, -1), 1),
        ((92, -10, 11), (1, 1, -1), 1),
        ((100.6, -9, 1), (0, 1, 0), 0),  # a near miss
        ((90, 0, 3), (1, 0, 0), None),
    ],
)
def test_a_ray_picks_the_first_body_that_it_hits(eye, direction, agent):
    agents = np.zeros(3, AGENT)
    agents["height"], agents["radius"], agents["last"] = 1.8, 0.25, (9, 9, 2)
    offsets = np.tile(np.float32([(0, 0, 0), (2, 0, 0), (4, 0, 0)]), (10, 1, 1))
    recording = Recording(10, np.array([100.0, 0, 0]), offsets, np.zeros((10, 3), np.float32), agents, {0: "Crowd"})
    assert pointed_at(bodies_at(recording, 0.5), np.array(eye, float), np.array(direction, float)) == agent


def test_one_who_sits_is_found_on_the_seat():
    seat = placed(chair(), 3, 2)
    sitter = acting(behavior("sit", objects=thing("Chair", seat), from_the_start=True), count=1)
    recording, eye, down = staged(sitter, furniture=[seat], seconds=3), np.array([3, 2, 9]), np.array([0, 0, -1.0])
    assert axis_of(recording, 0, 1) == pytest.approx(np.array([(3, 2, 0), (3, 2, 1.35)]), abs=0.3)
    assert bodies_at(recording, 1).feet[0] == pytest.approx(axis_of(recording, 0, 1)[0])
    assert np.linalg.norm(recording.positions[10, 0] - bodies_at(recording, 1).feet[0]) > 0.35
    assert pointed_at(bodies_at(recording, 1), eye, down) == 0


def test_one_who_gets_up_before_the_seat_is_seen_at_full_height():
    seat = placed(chair(), 3, 2)
    sitter = acting(behavior("sit", objects=thing("Chair", seat), from_the_start=True), count=1)
    recording = staged(sitter, furniture=[seat], seconds=6)
    rise = recording.acts[:1].copy()
    rise["deed"], rise["start"], rise["end"] = Deed.RISE, 1, 5
    recording = replace(recording, acts=np.r_[recording.acts, rise])
    before, between, up, after = (bodies_at(recording, time).heights[0] for time in (0.5, 1.4, 3, 5.5))
    assert before == after < between < up == pytest.approx(recording.agents["height"][0])
    assert axis_of(recording, 0, 3)[1, 2] == pytest.approx(up)
