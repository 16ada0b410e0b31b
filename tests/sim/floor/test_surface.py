import numba
import numpy as np
import pytest
from soups import joined, plane, ramp, terrain

from footfall.sim.floor.grid import NESTED
from footfall.sim.floor.surface import ground_heights, level_around, surface_of


def heights(soup, points, reach=0.35):
    return ground_heights(surface_of(soup[0][soup[1]]), np.array(points, float), reach)


def test_ground_under_a_tread_is_not_exposed():
    soup = joined(plane(-5, -5, 5, 5), plane(0, 0, 1, 1, 0.2), plane(1, 0, 2, 1, 0.9))
    found = heights(soup, [(-1, 0.5, 0), (0.5, 0.5, 0), (1.5, 0.5, 0), (1.5, 0.5, 1)])
    np.testing.assert_allclose(found, [0, 0.2, np.nan, 0.9])


def test_the_storey_nearest_z_is_chosen():
    soup = joined(*[plane(0, 0, 4, 4, z) for z in (0, 3, 6)])
    np.testing.assert_allclose(heights(soup, [(1, 2, z) for z in (-1, 1.4, 1.6, 9)], np.inf), [0, 0, 3, 6])


def test_a_height_is_given_just_past_a_ledge_and_no_farther():
    found = heights(ramp(0, 0, 4, 4, 0, 1), [(2, 4, 0.5), (2, 4.01, 0.5), (2, 4.03, 0.5)])
    np.testing.assert_allclose(found, [0.5, 0.5, np.nan], atol=0.004)


@pytest.mark.parametrize("point", [(np.nan, 1, 0), (1, 1, np.nan), (np.inf, 1, 0), (1, 1, np.inf), (1e30, 0, 0)])
def test_a_point_that_is_nowhere_has_no_height(point):
    assert np.isnan(heights(plane(0, 0, 4, 4), [point])).all()


def test_an_empty_surface_has_no_height():
    assert np.isnan(ground_heights(surface_of(np.zeros((0, 3, 3))), np.zeros((1, 3)), 1.0)).all()


def test_a_far_prop_leaves_the_slots_over_fine_ground_short():
    vertices, triangles = joined(terrain(20, 100, lambda x, y: 0.1 * x - 0.2 * y), plane(1000, 900, 1001, 901))
    surface = surface_of(vertices[triangles])
    slots = surface.grid.slots[surface.grid.slots["end"] != NESTED]
    assert (slots["end"] - slots["first"]).max() < 60
    x, y = np.random.default_rng(0).uniform(0, 20, (2, 5000))
    np.testing.assert_allclose(ground_heights(surface, np.c_[x, y, 0 * x], 9.0), 0.1 * x - 0.2 * y, atol=1e-3)


@numba.njit
def levels_around(surface, points, radius):
    return np.array([level_around(surface, x, y, z, radius, 0.6) for x, y, z in points])


def test_ground_that_is_called_level_is_so_all_round():
    random = np.random.default_rng(0)
    corners = random.uniform(-1, 1, (60, 1, 3)) * (20, 20, 0) + [(-4, -3, 0), (4, -3, 0), (0, 5, 0)]
    corners[:, :, 2] = random.choice([0, 0, 0, 0.2, 3], (60, 1))
    corners[::7, 0, 2] += 0.5
    surface, points = surface_of(corners), random.uniform(-1, 1, (3000, 3)) * (20, 20, 0)
    levels = levels_around(surface, points, 0.4)
    found = ~np.isnan(levels)
    assert 100 < found.sum() < 2000
    for turn in np.linspace(0, 6, 12):
        around = points[found] + 0.39 * np.array([np.cos(turn), np.sin(turn), 0])
        assert np.array_equal(ground_heights(surface, around, 0.6), levels[found])
