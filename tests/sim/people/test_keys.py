import numpy as np
import pytest

from footfall.sim.people.keys import eased, shares


@pytest.mark.parametrize("period", [None, 9.5])
@pytest.mark.parametrize("seed", range(5))
def test_numbers_pass_through_their_keys_and_stay_between_them(seed, period):
    random = np.random.default_rng(seed)
    knots, values = np.cumsum(random.uniform(0.1, 1.5, 6)), random.integers(0, 4, 6)
    keys = dict(zip(knots, values, strict=True))
    assert eased(keys, knots, period)[:, 0] == pytest.approx(values)
    between = eased(keys, np.linspace(knots[:-1], knots[1:], 30).ravel(), period).reshape(30, -1)
    assert (between > np.minimum(values[:-1], values[1:]) - 1e-9).all()
    assert (between < np.maximum(values[:-1], values[1:]) + 1e-9).all()


def test_a_pose_is_held_if_it_is_keyed_twice_and_else_flowed_through():
    mixes = shares({0: "down", 1: "middle", 2: "up", 3: "up"}, np.array([-1, 0.99, 1.01, 2.5, 9]), None)
    assert mixes.sum(axis=1) == pytest.approx(1)
    assert mixes[[0, 3, 4]] == pytest.approx(np.eye(3)[[0, 2, 2]])
    assert np.diff(mixes[1:3] @ [0, 1, 2]) / 0.02 == pytest.approx(1, abs=0.05)
