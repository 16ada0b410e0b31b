import heapq

import numpy as np
import pytest
import shapely
from crowding import cluttered_room, floor_of, level, points_in, two_rooms
from soups import block, paved, plane, scenery

from footfall.sim import BodySettings, FootfallError, Profile
from footfall.sim.layout import Area, Layout, Link, Volume
from footfall.sim.navigation import floor_steps
from footfall.sim.paths import select
from footfall.sim.paths.network import SHARING
from footfall.sim.paths.search import NEVER, TICKS, Method
from footfall.sim.paths.topology import CellType, abstract
from footfall.sim.progress import finish
from footfall.sim.settings import AreaSettings, LayoutSettings, LinkSettings


def random_floor(seed, radius=0.25):
    """A cluttered room. Odd seeds add costly and cheap areas, and those from 4 up add links, half of them one-way."""
    random = np.random.default_rng(seed)
    area = cluttered_room(random)
    volumes = []
    for index, (x, y) in enumerate(points_in(random, area, 4 * (seed % 2))):
        vertices, triangles = block(x - 3, y - 2, x + 3, y + 2, -1, 1)
        volumes.append(Volume(f"Volume {index}", index % 2, vertices[triangles]))
    ends = level(points_in(random, area.buffer(-0.6), 16)).reshape(8, 2, 3)[: 8 * (seed >= 4)]
    links = tuple(Link(f"Link {n}", *pair, LinkSettings(two_way=n % 2 == 0)) for n, pair in enumerate(ends))
    areas = Area("Mud", AreaSettings(6)), Area("Path", AreaSettings(0.5))
    layout = Layout(scenery(paved(area), volumes=tuple(volumes)), areas, links)
    floor = finish(floor_steps(layout, Profile("Body", BodySettings(radius))))
    starts, goals = (floor.standing(level(points_in(random, area, 150)), radius) for _ in range(2))
    stands = (starts.cells >= 0) & (goals.cells >= 0)
    return floor, select(starts, stands), select(goals, stands)


def cost_by_plain_dijkstra(roadmap, start, goal):
    doors, rates = roadmap.doors, roadmap.rates
    places = np.column_stack([doors[axis] for axis in "xyz"]).astype(float)
    (home,), (end,) = start.cells, goal.cells
    best = rates[home] * np.linalg.norm(goal.points - start.points) if home == end else np.inf
    waiting, done = [(0.0, -1)], set()
    while waiting:
        cost, door = heapq.heappop(waiting)
        if door not in done:
            done.add(door)
            leaf, place = (home, start.points[0]) if door < 0 else (doors["leaf"][door ^ 1], places[door])
            if leaf == end:
                best = min(best, cost + rates[leaf] * np.linalg.norm(goal.points[0] - place))
            for out in np.flatnonzero(doors["leaf"] == leaf):
                is_back = door >= 0 and doors["step"][out] == doors["step"][door ^ 1] != -1
                if not is_back or rates[leaf] < rates[doors["leaf"][door]]:
                    length = np.linalg.norm(places[out] - place)
                    heapq.heappush(waiting, (cost + rates[leaf] * length + doors["toll"][out], out))
    return best


@pytest.mark.parametrize("radius", [0.1, 0.25, 0.55])
@pytest.mark.parametrize("seed", range(8))
def test_the_hierarchy_agrees_with_flat_search_on_reach_and_on_cost(seed, radius):
    floor, starts, goals = random_floor(seed, radius)
    network = floor.planner.network(radius)
    flat = network.search(starts, goals, radius, Method.DIJKSTRA, True).rows["cost"]
    assert ((flat < NEVER) == floor.planner.reach(radius).leads(starts.cells, goals.cells)).all()
    for method, is_flat in ((Method.A_STAR, False), (Method.A_STAR, True), (Method.DIJKSTRA, False)):
        assert (network.search(starts, goals, radius, method, is_flat).rows["cost"] == flat).all()
    for is_flat in (False, True):
        greedy = network.search(starts, goals, radius, Method.BEST_FIRST, is_flat).rows["cost"]
        assert ((greedy < NEVER) == (flat < NEVER)).all()
        assert (greedy >= flat).all()


@pytest.mark.parametrize("seed", [0, 1, 4, 5])
def test_costs_are_those_of_a_plain_dijkstra_over_the_waypoints(seed):
    floor, starts, goals = random_floor(seed)
    network = floor.planner.network(0.25)
    costs = network.plan(starts, goals, np.full(len(starts.cells), 0.25)).rows["cost"]
    for row in range(4):
        expected = cost_by_plain_dijkstra(network.roadmap, select(starts, [row]), select(goals, [row]))
        assert costs[row] == NEVER if np.isinf(expected) else costs[row] / TICKS == pytest.approx(expected, abs=0.3)


@pytest.mark.parametrize("seed", range(8))
def test_routes_are_chains_of_wide_enough_portals_and_links_whatever_body_the_hierarchy_is_for(seed):
    floor, starts, goals = random_floor(seed, 0.1)
    radii = np.random.default_rng(seed).uniform(0.1, 0.6, len(starts.cells))
    network, (cells, edges), links = floor.planner.network(0.1), floor.world.subdivision, floor.links.rows
    routes = network.plan(starts, goals, radii)
    for row, (route, radius) in enumerate(zip(routes.rows, radii, strict=True)):
        flat = network.search(select(starts, [row]), select(goals, [row]), radius, Method.A_STAR, True)
        assert route["cost"] == flat.rows["cost"][0]
        cell = starts.cells[row]
        for step in routes.steps[route["first"] : route["end"]]:
            if step >= 0:
                assert cells["first"][cell] <= step < cells["end"][cell]
                assert edges["clearance"][step] >= 2 * radius
                cell = edges["beyond"][step]
            else:
                link, is_backward = links[(-2 - step) // 2], step % 2
                assert link["two_way"] or not is_backward
                here, there = (link["start_cell"], link["end_cell"])[:: 1 - 2 * is_backward]
                assert here == cell
                cell = there
        assert cell == goals.cells[row] or route["cost"] == NEVER


@pytest.mark.parametrize("seed", range(8))
def test_those_bound_for_one_goal_share_one_search_and_lose_nothing(seed):
    floor, starts, goals = random_floor(seed)
    network, count = floor.planner.network(0.25), len(starts.cells)
    goals = select(goals, np.zeros(count, int))
    assert count >= SHARING
    shared, alone = network.plan(starts, goals, np.full(count, 0.25)), network.search(starts, goals, 0.25, 0, False)
    assert np.abs(shared.rows["cost"] - alone.rows["cost"]).max() <= 2
    assert shared.rows["arcs"].sum() < alone.rows["arcs"].sum() / 2


@pytest.mark.parametrize("seed", range(8))
def test_the_nearest_goal_is_the_cheapest_of_all(seed):
    floor, starts, goals = random_floor(seed)
    network, count, goals = floor.planner.network(0.25), len(starts.cells), select(goals, slice(5))
    each = [network.search(starts, select(goals, np.full(count, n)), 0.25, 0, False).rows["cost"] for n in range(5)]
    rows = network.plan_nearest(starts, goals, 0.25).rows
    assert np.abs(rows["cost"] - np.min(each, axis=0)).max() <= 2
    assert np.abs(rows["cost"] - np.choose(rows["seed"], each)).max() <= 2


def test_the_nearest_goal_is_by_walking_and_not_as_the_crow_flies():
    floor = floor_of(two_rooms(1, 0.2))
    goals = level([[1, 6], [-6, 6], [50, 50]])
    paths, chosen = floor.find_nearest(level([[-1, 6], [3, 3], [50, 50]]), goals)
    assert chosen.tolist() == [1, 0, -1]
    assert paths[0].length == pytest.approx(5)
    assert paths[2] is None


def test_dijkstra_explores_more_than_a_star_which_explores_more_than_best_first():
    floor, starts, goals = random_floor(0)
    network = floor.planner.network(0.25)
    joined = floor.planner.reach(0.25).leads(starts.cells, goals.cells)
    ends = select(starts, joined), select(goals, joined)
    arcs = {method: network.search(*ends, 0.25, method, True).rows["arcs"].sum() for method in Method}
    assert arcs[Method.DIJKSTRA] > 1.5 * arcs[Method.A_STAR] > 1.5 * arcs[Method.BEST_FIRST]


def test_a_cell_is_typed_by_the_portals_that_the_body_passes():
    floor = floor_of(shapely.union_all([two_rooms(0.7, 2)]))
    door = floor.cell_at(level([1, 0]))[0]
    assert floor.planner.network(0.25).tree.types[door] == CellType.PASSAGE
    assert floor.planner.network(0.5).tree.types[door] == CellType.CLOSED


def test_the_four_phases_unite_runs_then_dead_ends_then_passages_then_crossroads():
    # Crossroads 0 to 3 all touch, 0 and 1 by way of the passage 4. The run 5 to 8 is a dead end off 3.
    gates = np.array([[0, 4], [4, 1], [0, 2], [0, 3], [1, 2], [1, 3], [2, 3], [3, 5], [5, 6], [6, 7], [7, 8]])
    tree = abstract(9, *gates.T)
    assert tree.types[:9].tolist() == [3, 3, 3, 3, 2, 2, 2, 2, 1]
    run = tree.parents[tree.parents[5]]
    assert (tree.sizes[run], tree.heights[run], tree.types[run]) == (4, 2, CellType.DEAD_END)
    assert tree.parents[run] == tree.parents[3] < tree.parents[4]
    assert tree.parents[4] in tree.parents[[0, 1]]
    assert (tree.sizes[-1], tree.types[-1], tree.parents[-1]) == (9, CellType.CLOSED, -1)


@pytest.mark.parametrize("seed", range(4))
def test_each_level_of_the_tree_parts_the_floor_into_meta_cells_of_the_stated_arity(seed):
    network = random_floor(seed)[0].planner.network(0.25)
    tree, gates = network.tree, network.roadmap.gates
    for height in range(tree.heights.max() + 1):
        metas = tree.at_level(height)
        first, second = metas[gates]
        arities = np.bincount(np.r_[first[first != second], second[first != second]], minlength=len(tree.parents))
        assert (arities[metas] == tree.arities[metas]).all()
    assert not arities.any()


def test_a_cell_with_too_many_ways_out_is_refused_with_its_place(monkeypatch):
    monkeypatch.setattr("footfall.sim.paths.network.MOST_DOORS", 20)
    layout = Layout(scenery(plane(0, 0, 20, 20, 1), plane(-5, -5, 25, 25)), settings=LayoutSettings(drops=True))
    with pytest.raises(FootfallError, match=r"beside .* 1\.0\) m has .* ways out.*Spacing"):
        finish(floor_steps(layout, Profile("Body"))).find_paths(level([-2, -2]), level([22, 22]))
