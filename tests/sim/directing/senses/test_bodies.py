import numpy as np
import pytest
from crowding import area_place, spot_place
from directed import acting
from probing import gaps, probe
from soups import plane

from footfall.sim.layout import Link

BUMPS = {"other": "bumped", "culprit": "bumped_by"}
WEST, EAST = area_place(-9, -3, -3, 3), area_place(3, -3, 9, 3)


def onsets(answers):
    return [
        (step + 1, agent)
        for step, agent in np.argwhere(answers[1:] != answers[:-1])
        if answers[step + 1, agent] is not None
    ]


@pytest.mark.parametrize("rate", [10, 30])
def test_some_bump_in_a_dense_crowd_and_each_touches_and_walks_toward_the_other(rate):
    crowds = acting(source=WEST, goal=EAST, count=50), acting(source=EAST, goal=WEST, count=50, key=1)
    found = probe(*crowds, ground=[plane(-10, -3, 10, 3)], targets=BUMPS, seconds=15, rate=rate)
    recording, bumps = found.recording, onsets(found["other"])
    assert 10 <= len(bumps) <= 100
    for step, agent in bumps:
        other, positions = found["other"][step, agent], recording.positions
        assert gaps(recording, step)[agent, other] < recording.agents["radius"][[agent, other]].sum() + 0.03
        assert (positions[step, agent] - positions[step - rate // 5, agent]) @ (
            positions[step, other] - positions[step, agent]
        ) > 0
        assert found["culprit"][step, other] is not None


def test_those_who_stand_close_never_bump():
    packed = acting(source=area_place(-2, -2, 2, 2), walks=False, count=40, personal_space=0)
    found = probe(packed, targets=BUMPS)
    assert gaps(found.recording, -1).min() < 0.55
    assert {*found["other"].ravel(), *found["culprit"].ravel()} == {None}


def test_an_agent_knows_its_own_body():
    names = (
        "ordinal",
        "height",
        "speed",
        "own_speed",
        "altitude",
        "on_link",
        "speed_of(item(anyone, 0))",
        "speed_of(goal)",
    )
    crowd = acting(source=area_place(-9, -5, -8, 5, 2), goal=area_place(8, -5, 9, 5, 2), count=3)
    found = probe(crowd, ground=[plane(-10, -6, 10, 6, 2)], numbers=dict(zip("abcdefgh", names, strict=True)))
    recording = found.recording
    speeds = 30 * np.linalg.norm(recording.positions[-1] - recording.positions[-2], axis=1)
    expected = recording.agents["ordinal"], recording.agents["height"], speeds, speeds, 2, 0, speeds[0], 0
    for name, values in zip("abcdefgh", expected, strict=True):
        assert np.allclose(found[name][-1], values, atol=0.02)


def test_one_is_on_a_link_for_as_long_as_its_trip_lasts():
    ground, ladder = (
        [plane(-10, -3, 0, 3), plane(0, -3, 10, 3, 3)],
        Link("Link", np.array([-1.0, 0, 0]), np.array([1.0, 0, 3])),
    )
    crowd = acting(source=WEST, goal=spot_place(9, 0, 3), count=1)
    found = probe(crowd, ground=ground, layout={"links": (ladder,)}, numbers={"on": "on_link"}, seconds=20, rate=10)
    (trip,), steps = found.recording.trips, np.flatnonzero(found["on"] == 1)
    assert np.allclose(steps[[0, -1]], [trip["first"], trip["last"]], atol=1)
