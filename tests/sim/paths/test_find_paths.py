import heapq

import numpy as np
import pytest
import shapely
from crowding import cluttered_room, floor_of, level, points_in, two_rooms
from soups import block, joined, plane, staircase, terrain

from footfall import sim

STRAIGHTENED = 0.012  # how far the floor's walls may be from the modelled ones


def shortest_by_visibility(area, start, goal):
    points = np.r_[[start, goal], shapely.get_coordinates(area)]
    padded, done, waiting = area.buffer(1e-6), set(), [(0.0, 0)]
    shapely.prepare(padded)
    while True:
        cost, index = heapq.heappop(waiting)
        if index == 1:
            return cost
        if index not in done:
            done.add(index)
            lines = shapely.linestrings(np.stack([np.broadcast_to(points[index], points.shape), points], axis=1))
            for other in np.flatnonzero(shapely.covers(padded, lines)):
                heapq.heappush(waiting, (cost + lines[other].length, other))


@pytest.mark.parametrize("radius", [0.1, 0.25, 0.6])
@pytest.mark.parametrize("seed", range(6))
def test_paths_keep_their_radius_and_exist_exactly_where_the_shrunk_floor_is_joined(seed, radius):
    random = np.random.default_rng(seed)
    area = cluttered_room(random)
    strict, lenient = (shapely.get_parts(area.buffer(-radius + slack)) for slack in (-0.03, 0.03))
    starts, goals = (points_in(random, area.buffer(-radius - 0.04), 150) for _ in range(2))
    paths = floor_of(area).find_paths(level(starts), level(goals), radius)
    for start, goal, path in zip(starts, goals, paths, strict=True):
        ends = shapely.multipoints([start, goal])
        if path is None:
            assert not shapely.contains(strict, ends).any()
            continue
        assert shapely.contains(lenient, ends).any()
        assert np.allclose(path.points[[0, -1], :2], [start, goal])
        assert area.boundary.distance(shapely.LineString(path.points[:, :2])) > 0.98 * radius - STRAIGHTENED


@pytest.mark.parametrize("seed", range(3))
def test_paths_are_close_to_the_shortest_in_a_visibility_graph(seed):
    random = np.random.default_rng(seed)
    area = max(shapely.get_parts(cluttered_room(random, count=14)), key=shapely.area)
    starts, goals = (points_in(random, area.buffer(-0.05), 12) for _ in range(2))
    lengths = [path.length for path in floor_of(area).find_paths(level(starts), level(goals), 0)]
    ratios = np.array(lengths) / [shortest_by_visibility(area, *ends) for ends in zip(starts, goals, strict=True)]
    assert 0.998 < ratios.min() <= ratios.mean() < 1.01


def test_a_body_goes_round_the_end_of_a_wall_in_an_arc():
    area = shapely.box(-5, -5, 5, 5) - shapely.box(-0.05, -5, 0.05, 0)
    (path,) = floor_of(area).find_paths(level([-0.55, -3]), level([0.55, -3]), 0.5)
    assert path.length == pytest.approx(6 + 0.1 + np.pi * 0.5, abs=0.02)


def test_a_long_serpentine_is_walked_whole():
    walls = [shapely.box(k, k % 2, k + 0.1, 9 + k % 2) for k in range(1, 200)]
    (path,) = floor_of(shapely.box(0, 0, 200, 10) - shapely.union_all(walls)).find_paths(
        level([0.5, 0.5]), level([199.6, 0.5])
    )
    assert np.allclose(path.points[-1], [199.6, 0.5, 0])
    assert path.length > 199 * 8


def test_there_is_no_path_to_a_sealed_goal_off_the_floor_or_through_too_narrow_a_door():
    floor = floor_of(two_rooms(0.45, 0.2) | shapely.box(20, 0, 22, 2))
    goals = level([(21, 1), (50, 50), (5, 0), (np.nan, 0)])
    assert floor.find_paths(level([(-5, 0)] * 4), goals) == [None] * 4
    assert floor.find_paths(level([-5, 0]), level([5, 0]), 0.2)[0].length == pytest.approx(10)


def test_an_end_against_a_wall_moves_to_where_the_body_fits():
    (path,) = floor_of(shapely.box(0, 0, 5, 5)).find_paths(level([0.05, 0.05]), level([4.9, 2]))
    assert np.allclose(path.points[:, :2], [[0.25, 0.25], [4.75, 2]], atol=0.002)


def test_a_path_lies_on_stairs_and_hills():
    stairs = joined(plane(-5, 0, 0, 2), staircase(0, 0, 2, 16), block(4.8, 0, 9, 2, 0, 2.72))
    hill = terrain(20, 40, lambda x, y: 3 * np.exp(-((x - 10) ** 2) / 20))
    for soup, start, goal in ((stairs, (-4, 1, 0), (8, 1, 2.72)), (hill, (1, 5, 0), (19, 5, 0))):
        floor = sim.build_floor(*soup)
        (path,) = floor.find_paths([start], [goal])
        shares = np.linspace(0, 1, 20)[:, None, None]
        points = (path.points[:-1] + shares * np.diff(path.points, axis=0)).reshape(-1, 3)
        assert np.abs(floor.height_at(points) - points[:, 2]).max() < 0.25
        assert len(path.points) < 12


def test_bad_arguments_are_named():
    floor = floor_of(shapely.box(0, 0, 5, 5))
    assert floor.find_paths([], []) == []
    with pytest.raises(sim.FootfallError, match="2 starts and 1 goals"):
        floor.find_paths(np.ones((2, 3)), np.ones((1, 3)))
    with pytest.raises(sim.FootfallError, match=r"\(N, 3\)"):
        floor.height_at(np.ones((2, 2)))
    with pytest.raises(sim.FootfallError, match="radius"):
        floor.find_paths(np.ones((1, 3)), np.ones((1, 3)), -1)
