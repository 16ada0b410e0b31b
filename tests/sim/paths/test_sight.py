import numpy as np
import pytest
import shapely
from crowding import cluttered_room, floor_of, level, points_in
from soups import joined, plane

from footfall import sim


@pytest.mark.parametrize("seed", range(4))
def test_wall_distances_match_shapely(seed):
    random = np.random.default_rng(seed)
    area = cluttered_room(random)
    points = points_in(random, area.buffer(-0.02), 500)
    expected = shapely.distance(area.boundary, shapely.points(points))
    floor = floor_of(area)
    assert np.allclose(floor.wall_distance(level(points)), expected, atol=0.012)
    assert np.allclose(floor.wall_distance(level(points), reach=0.6), np.minimum(expected, 0.6), atol=0.012)


@pytest.mark.parametrize("seed", range(4))
def test_rays_stop_at_the_first_wall(seed):
    random = np.random.default_rng(seed)
    area = cluttered_room(random)
    starts, ends = points_in(random, area.buffer(-0.02), 500), random.uniform(-2, 22, (500, 2))
    shares = floor_of(area).ray_cast(level(starts), level(ends))
    stops = starts + shares[:, None] * (ends - starts)
    assert shapely.covers(area.buffer(0.012), shapely.linestrings(np.stack([starts, stops], axis=1))).all()
    assert (shapely.distance(area.boundary, shapely.points(stops[shares < 1])) < 0.012).all()
    assert 0 < np.mean(shares == 1) < 1


def test_walls_of_another_storey_do_not_count():
    floor = sim.build_floor(*joined(plane(-10, -10, 10, 10), plane(-1, -1, 1, 1, 3)))
    points = [(0, 0, 0), (0, 0, 3), (50, 0, 0)]
    assert np.allclose(floor.wall_distance(points, 20), [10, 1, np.nan], atol=0.002, equal_nan=True)
    assert np.allclose(floor.ray_cast(points, [(4, 0, 0)] * 3), [1, 0.25, np.nan], atol=0.002, equal_nan=True)
    assert len(set(floor.cell_at(points))) == 3
