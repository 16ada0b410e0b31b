"""The floor of one instant, its chart, and the volumes and the graph that are drawn on it."""

import numpy as np
import pytest
import soups
from stirring import crate, deck, floor_with, mover, pose, put, still_floor

from footfall.sim.areas import plan_areas
from footfall.sim.survey import interactions
from footfall.sim.survey.chart import chart_of
from footfall.sim.survey.instants import Instant
from footfall.sim.survey.palette import GREEN, RED
from footfall.sim.survey.patches import chart_at
from footfall.sim.survey.probe import probe_path


def ground(slope=0.0):
    corners = [(x, y, slope * x) for x, y in ((-8, -5), (8, -5), (8, 5), (-8, 5))]
    return np.array(corners, float), np.array([(0, 1, 2), (0, 2, 3)])


@pytest.mark.parametrize("slope", [0, 0.15])
def test_the_chart_covers_each_cell_once_and_lies_on_the_ground(slope):
    still = still_floor(ground(slope), soups.block(-1, -1, 0, 1, -1, 3), soups.block(4, 2, 5, 3, -1, 3))
    live, random = floor_with(still, mover("Crate", crate(1.5, 1.5, 1.2))), np.random.default_rng(0)
    for x, y, yaw in random.uniform((-6, -3, 0), (6, 3, 3), (12, 3)):
        put(live, pose(x, y, slope * x - 0.2, yaw, slope / 2))
        floor = Instant(live)
        chart = chart_at(floor, chart_of(still))
        cells = np.r_[chart.numbers[chart.outline.cells], chart.patch.cells]
        triangles = np.r_[chart.outline.triangles, chart.patch.triangles][cells >= 0]
        areas = np.abs(plan_areas(triangles))
        assert np.bincount(cells[cells >= 0], areas, len(chart.areas)) == pytest.approx(chart.areas, abs=0.02)
        middles = triangles[areas > 0.01].mean(axis=1) + floor.world.origin
        assert floor.height_at(middles) == pytest.approx(middles[:, 2], abs=0.01)
        edges = floor.world.subdivision.edges
        drawn = np.hypot(*np.diff(chart.outline.walls, axis=1)[:, 0, :2].T).sum()
        assert drawn == pytest.approx(edges["width"][edges["twin"] < 0].sum(), rel=1e-4)


def test_the_probe_agrees_with_a_floor_that_is_built_with_the_crate():
    live = floor_with(still_floor(ground()), mover("Crate", crate(2, 2, 1)))
    start, goal = np.array([-5.0, 0, 0]), np.array([5.0, 0.3, 0])
    built = probe_path(still_floor(ground(), crate(2, 2, 1)), start, goal)
    assert probe_path(Instant(live), start, goal).length == pytest.approx(built.length, abs=0.05)


def test_the_probe_climbs_a_tilted_plank():
    plank = mover("Plank", deck(4.2, 1), (0, 2, 0, 0.5, 0, -np.arctan(0.25)))
    live = floor_with(still_floor(ground(), soups.block(4, -2, 7, 2, 0, 1)), plank)
    x, _, z = probe_path(Instant(live), np.array([-3.0, 0, 0]), np.array([6.0, 0, 1])).path.points.T
    assert np.interp([-1, 1, 2, 3, 5], x, z) == pytest.approx([0, 0.25, 0.5, 0.75, 1], abs=0.03)


def test_the_volumes_have_the_measures_of_the_body():
    live = floor_with(still_floor(ground()), mover("Deck", deck(2, 2), (0, 0, 0, 3)))
    gait, origin = live.topology.gait, live.world.origin
    for volumes, reach, low, high in (
        (interactions.accessibility_of(live.topology), 1 + gait.stride, 3 - gait.down, 3 + gait.up),
        (interactions.forbidden_of(live.topology), 1, 2.8 - gait.height, 3),
    ):
        points = volumes.walls.reshape(-1, 3) + origin
        assert points.min(axis=0) == pytest.approx((-reach, -reach, low), abs=0.03)
        assert points.max(axis=0) == pytest.approx((reach, reach, high), abs=0.03)


@pytest.mark.parametrize(("height", "colors"), [(0.15, {GREEN, RED}), (1.5, {RED})])
def test_the_graph_has_a_step_only_onto_a_low_crate(height, colors):
    live = floor_with(still_floor(ground()), mover("Crate", crate(2, 2, height)))
    graph = interactions.graph_of(live.topology)
    assert set(map(tuple, graph.colors.tolist())) == colors
    assert [name.text for name in graph.names] == ["Crate"]


def test_nothing_is_drawn_of_what_is_not_there():
    still = still_floor(ground())
    live = floor_with(still, mover("Crate", crate()))
    put(live, None)
    assert not len(interactions.graph_of(live.topology).lines) + len(interactions.forbidden_of(live.topology).lines)
    assert not len(chart_at(Instant(live), chart_of(still)).patch.cells)
