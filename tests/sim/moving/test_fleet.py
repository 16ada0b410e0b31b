import dataclasses

import numpy as np
import pytest
from stirring import crate, mover

from footfall.sim.moving.fleet import GLANCE, Fleet, inverted

ORIGIN = np.array([3.0, -2, 1])


def test_a_fleet_is_where_each_of_its_movers_says():
    keyed = mover("Keyed", crate(), (0, 0, 0), (2, 3, 1, 1, 2, 0.5), shown=(0.5, 1.5))
    fallen = dataclasses.replace(mover("Fallen", crate(), (0, 5, 5, 2), (1, 5, 6), is_physical=True), start=-0.5)
    fleet = Fleet([keyed, mover("Resting", crate()), fallen], ORIGIN)
    for time in np.linspace(-1, 3, 37):
        placing = fleet.at(time)
        assert placing.is_shown.tolist() == [one.shows_at(time) for one in fleet.movers]
        for index in np.flatnonzero(placing.is_shown):
            one = fleet.movers[index]
            now, glance = one.at(time), -GLANCE if one.is_physical else GLANCE
            assert placing.rates[index] == pytest.approx((one.at(time + glance) - now) / glance)
            now[:3, 3] -= ORIGIN
            assert placing.matrices[index] == pytest.approx(now)


@pytest.mark.parametrize("spoiled", [np.zeros((4, 4)), np.full((4, 4), np.nan), np.diag([1.0, 1, 0, 1])])
def test_what_has_no_size_or_no_place_is_not_shown(spoiled):
    placing = Fleet([mover("Crate", crate())], ORIGIN).placed(spoiled[None], np.ones(1, bool), spoiled[None])
    assert not placing.is_shown[0] and not placing.is_firm[0] and not placing.rates.any()
    assert (placing.matrices[0] == np.eye(4)).all()


def test_inverses_are_those_of_numpy():
    matrices = np.random.default_rng(0).normal(size=(5, 2, 4, 4))
    matrices[..., 3, :] = 0, 0, 0, 1
    assert inverted(matrices) == pytest.approx(np.linalg.inv(matrices))


def test_a_crate_that_trembles_under_physics_is_at_rest_and_one_that_creeps_is_followed():
    box = mover("Crate", crate(), (0, 0), (5, 0), (15, 0.1), eased=False, is_physical=True)
    box.matrices[:, 1, 3] = 1e-4 * np.sin(np.arange(len(box.matrices)))
    fleet = Fleet([box], np.zeros(3))
    assert not fleet.at(1).differs(fleet.at(4)).any()
    assert abs(fleet.at(15).matrices[0, 0, 3] - 0.1) < 0.003
