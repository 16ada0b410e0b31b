import numba
import numpy as np
import pytest
import shapely
import triangle
from crowding import floor_of, level
from soups import joined, plane

from footfall import sim
from footfall.sim.steering.grid import new_grid, sort_into_grid
from footfall.sim.steering.neighbors import VIEW, find_direct, look
from footfall.sim.steering.state import BODY, INTENT, MANNER, MIND, SEATS, WALKING, Agent, People


@numba.njit(error_model="numpy")
def look_round(subdivision, people, grid, views, found):
    for row in range(len(views)):
        agent = Agent(people.bodies[row], people.manners[row], people.minds[row], people.intents[row], views[row])
        look(subdivision, people, None, grid, agent, row, found)
        find_direct(views[row])


def graph(floor, points, gap):
    """The pairs that see each other, and those of them that are direct neighbors."""
    people = People(*(np.zeros(len(points), layout) for layout in (BODY, MANNER, MIND, INTENT)))
    bodies, views = people.bodies, np.zeros(len(points), VIEW)
    bodies["x"], bodies["y"], bodies["z"] = floor.local(points).T
    bodies["cell"], bodies["radius"], bodies["status"] = floor.cell_at(points), 0.25, WALKING
    people.minds["reach"], people.minds["period"] = gap, 0.2
    grid = new_grid(bodies["radius"])
    sort_into_grid(grid, bodies)
    look_round(floor.world.subdivision, people, grid, views, np.zeros(len(points) + 1, np.uint32))
    seats = [(row, seat) for row, view in enumerate(views) for seat in range(view["count"])]
    seen = {(row, int(views["row"][row, seat])): views["direct"][row, seat] for row, seat in seats}
    return set(seen), {pair for pair, is_direct in seen.items() if is_direct}


@pytest.mark.parametrize("seed", range(4))
def test_direct_neighbors_are_the_edges_of_the_delaunay_triangulation(seed):
    points = np.random.default_rng(seed).uniform(0, 10, (SEATS + 1, 2))
    _, direct = graph(floor_of(shapely.box(-1, -1, 11, 11)), level(points), gap=15)
    edges = triangle.triangulate({"vertices": points}, "e")["edges"]
    assert direct == {tuple(pair) for pair in np.r_[edges, edges[:, ::-1]].tolist()}


def test_everyone_within_the_gap_is_seen_however_wide_the_scene():
    points = np.random.default_rng(0).uniform(0, 40, (400, 2)) + np.repeat([[0, 0], [3000, -900]], 200, axis=0)
    seen, _ = graph(floor_of(shapely.box(-1, -1000, 3100, 50)), level(points), gap=2)
    near = np.linalg.norm(points[:, None] - points, axis=2) < 2.5
    assert seen == {(first, second) for first, second in np.argwhere(near).tolist() if first != second}


def test_a_full_view_keeps_the_nearest():
    points = np.random.default_rng(0).uniform(0, 5, (60, 2))
    seen, _ = graph(floor_of(shapely.box(-1, -1, 6, 6)), level(points), gap=7)
    nearest = np.argsort(np.linalg.norm(points - points[0], axis=1))[1 : SEATS + 1]
    assert {other for row, other in seen if row == 0} == set(nearest)


def test_nobody_is_joined_across_a_wall_or_between_storeys():
    walled = floor_of(shapely.box(-5, -5, 5, 5) - shapely.box(-0.05, -4, 0.05, 4))
    assert graph(walled, level([(-0.5, 0), (0.5, 0), (-0.5, 1)]), gap=5)[0] == {(0, 2), (2, 0)}
    decks = sim.build_floor(*joined(plane(-5, -5, 5, 5), plane(-5, -5, 5, 5, 2)))
    assert graph(decks, np.array([(-3, 0, 0), (0, 0, 2), (3, 0, 0.0)]), gap=7)[1] == {(0, 2), (2, 0)}
