import numpy as np
import pytest
from herded import FIELD, TROUGH, aims_of, herd, posed, stocked, tried
from soups import block

from footfall.sim.grazing import FOR_HERD, FOR_LEADER, Activity
from footfall.sim.herd.embodying import send_herd


def moved(places, count=400, state=(), **rules):
    life = posed(stocked(herd(count=len(places), **rules)), places)
    return tried(life, "looks", count, **dict(state))


def led_from(x, scenery=(FIELD, TROUGH), end=(45.0, 20.0)):
    """The second animal sets off from the origin, and the first is at some X."""
    life = posed(stocked(herd(count=2), scenery=scenery), [(x, 20), (0, 20)])
    life.world.animals["is_away"] = False
    send_herd(life.world, np.array([1]), int(Activity.GRAZE), np.array([end]))
    life._lay_trail(0)
    return life


@pytest.mark.parametrize(
    ("gap", "chance"), [(0.13, 0.9), (0.65, 0.5), (1.29, 0.01), (1.31, 0), (6.99, 0), (9, 0.25), (13, 0.75), (15.01, 1)]
)
def test_the_three_distances_to_the_herd(gap, chance):
    after = moved([(0, 0), (gap, 0)], measure="NEAREST")
    going = after[after["is_moving"]]
    assert len(going) / len(after) == pytest.approx(chance, abs=0.06 if 0 < chance < 1 else 0)
    assert (going["choice"] == FOR_HERD).all()
    gaps = np.linalg.norm(aims_of(going) - (gap, 0), axis=1)
    assert ((gaps > 1.29) & (gaps < 7)).all()


def test_one_steps_away_to_the_far_corner_of_its_view_that_is_further_from_its_neighbor():
    for side in (-1, 1):
        after = moved([(0, 0), (0, 0.1 * side)], 20)
        assert np.abs(aims_of(after[after["is_moving"]]) - (1.5, -2.6 * side)).max() < 0.6


def test_one_who_lies_does_not_mind_a_neighbor():
    assert not moved([(0, 0), (0.2, 0)], 20, {"lies": True})["is_moving"].any()


@pytest.mark.parametrize(
    ("rules", "chance"),
    [
        ({"measure": "NEAREST"}, 0),
        ({"measure": "FEW", "few": 3}, 0.5),
        ({"measure": "FEW", "few": 2}, 0),
        ({"measure": "ONE", "particular": 1}, 0),
        ({"measure": "ONE", "particular": 4}, 1),
    ],
)
def test_the_distance_is_to_the_nearest_to_the_nearest_few_or_to_one(rules, chance):
    """The middle of the nearest three is under 5 m away, but their mean distance is 11."""
    after = moved([(0, 0), (3, 0), (11, 0), (-19, 0), (0, 33)], **rules)
    assert after["is_moving"].mean() == pytest.approx(chance, abs=0.07 if chance == 0.5 else 0)


@pytest.mark.parametrize(("gap", "chance"), [(1.49, 1), (1.51, 0), (7.99, 0), (11, 0.25), (17, 0.75), (20.01, 1)])
def test_the_three_distances_to_a_leader(gap, chance):
    after = tried(led_from(-gap), "looks")
    going = after[after["is_moving"]]
    assert len(going) / len(after) == pytest.approx(chance, abs=0.06 if 0 < chance < 1 else 0)
    assert (going["choice"] == FOR_LEADER).all()
    assert (going["speed"] > 1.1).all() == (gap > 20 or not len(going))


def test_a_follower_aims_anew_as_the_leader_moves_and_ends_near_it():
    life = led_from(-25)
    life.advance(life.now + 100)
    own = life.entries[(life.entries["animal"] == 0) & (life.entries["choice"] == FOR_LEADER)]
    assert np.allclose(np.diff(own["time"])[:8], 4, atol=0.02)
    assert (np.diff(life.land.lattice.middles(own["cell"])[:8, 0]) > 2).all()
    assert 1 < np.linalg.norm(life.land.lattice.middles(own["cell"][-1:]) - (45, 20)) <= 8.5
    assert not life.world.animals["follows"].any()


def test_a_leader_takes_the_way_round_a_wall_and_its_follower_ends_on_its_side():
    life = led_from(-5, (FIELD, TROUGH, block(10, -20, 10.3, 35, 0, 1.5)), (12.0, 20.0))
    life.advance(life.now + 200)
    trail = life.entries[life.entries["leads"]]
    assert life.land.lattice.middles(trail["cell"])[:, 1].min() < -17
    assert (life.world.animals["x"] > 10).all()
