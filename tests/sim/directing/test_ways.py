"""The nearest of several things is the one that is the shortest walk away."""

import numpy as np
import pytest
from crowding import spot_place
from directed import acting, acts_of, behavior, chair, empty, placed, staged, thing
from soups import block

from footfall.sim.acts import Deed

WALL = block(0, -6, 0.2, 4.5)
PLACES = (1.5, -4), (1.5, -3), (-6, -4)  # two just behind the wall, and one further off on this side
START = {"source": spot_place(-1, -4), "count": 1, "walks": False}


@pytest.mark.parametrize(("walls", "x"), [([], 1.5), ([WALL], -6)])
def test_a_seat_behind_a_wall_is_not_the_nearest(walls, x):
    chairs = [placed(chair(), *place) for place in PLACES]
    sit = behavior("sit", objects=[thing("Chair", one) for one in chairs])
    recording = staged(acting(sit, **START), furniture=chairs + walls, seconds=10)
    assert acts_of(recording, Deed.SIT)["point"][0, 0] + recording.origin[0] == pytest.approx(x, abs=0.1)


@pytest.mark.parametrize(("walls", "x"), [([], 1.5), ([WALL], -6)])
def test_nor_is_a_place(walls, x):
    go_to = behavior("go_to", place=[empty("Spot", (*place, 0)) for place in PLACES])
    recording = staged(acting(go_to, **START), furniture=walls, seconds=10)
    assert np.linalg.norm(recording.positions[-1, 0] - (x, -4, 0)) < 0.5
    assert recording.problems == ()


def test_one_who_has_not_got_there_when_the_shot_ends_is_reported():
    recording = staged(acting(behavior("go_to", place=empty("Spot", (9, 0, 0))), **START), seconds=3)
    assert ["before they got there" in problem.message for problem in recording.problems] == [True]
