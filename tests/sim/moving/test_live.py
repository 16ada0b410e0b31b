import dataclasses

import numpy as np
import pytest
import soups
from soups import block, plane
from stirring import crate, deck, floor_with, length, mover, pose, put, still_floor

from footfall.sim.layout import Link
from footfall.sim.profiles import ADULT, Profile
from footfall.sim.settings import LayoutSettings, LinkSettings

WEST, EAST = (1, 1, 0), (19, 1, 0)


def corridor():
    return still_floor(plane(0, 0, 20, 2))


def ledge(height, **more):
    return still_floor(plane(0, 0, 10, 6), block(10, 0, 16, 6, -1, height), **more)


def banks(gap=3.0):
    return still_floor(plane(0, 0, 8, 6), plane(8 + gap, 0, 20, 6))


def test_a_crate_blocks_a_corridor_until_it_is_moved():
    floor = floor_with(corridor(), mover("Crate", crate(1, 1.4), (0, 10, 1)))
    assert length(floor, WEST, EAST) is None
    put(floor, pose(10, 0.7))
    assert 18 < length(floor, WEST, EAST) < 18.2
    put(floor, None)
    assert length(floor, WEST, EAST) == pytest.approx(18)


@pytest.mark.parametrize(("gap", "passes"), [(0.48, False), (0.52, True)])
def test_the_gap_between_a_crates_corner_and_a_wall_is_exact(gap, passes):
    floor = floor_with(corridor(), mover("Crate", crate(1.3, 1.3), (0, 10, 2 - gap - 1.3 / np.sqrt(2), 0, np.pi / 4)))
    assert (length(floor, WEST, EAST) is not None) == passes


@pytest.mark.parametrize("gap", [0, 0.1, 0.28])
def test_a_crate_is_the_step_to_a_ledge(gap):
    floor, top = floor_with(ledge(0.6), mover("Crate", crate(height=0.3), (0, 5, 3))), (14, 3, 0.6)
    assert length(floor, (1, 3, 0), top) is None
    put(floor, pose(9.5 - gap, 3))
    assert length(floor, (1, 3, 0), top) == pytest.approx(13.3, abs=0.2)
    assert length(floor, top, (1, 3, 0)) == pytest.approx(13.3, abs=0.2)


def test_a_crate_more_than_a_stride_from_a_ledge_is_no_step():
    floor = floor_with(ledge(0.6), mover("Crate", crate(height=0.3), (0, 9.15, 3)))
    assert length(floor, (1, 3, 0), (14, 3, 0.6)) is None


def test_stacked_crates_make_a_stair():
    crates = [mover(f"Crate {at}", crate(height=0.3), (0, *at)) for at in ((8.5, 3, 0), (9.5, 3, 0), (9.5, 3, 0.3))]
    floor = floor_with(ledge(0.9), *crates)
    assert length(floor, (1, 3, 0), (14, 3, 0.9))
    put(floor, pose(8.5, 3), pose(9.5, 3), None)
    assert length(floor, (1, 3, 0), (14, 3, 0.9)) is None


@pytest.mark.parametrize("how", ["step", "drop"])
def test_a_drop_onto_a_crate_cannot_be_climbed_back(how):
    nimble = Profile("Nimble", dataclasses.replace(ADULT.body, step_down=0.7))
    more = {"profile": nimble} if how == "step" else {"settings": LayoutSettings(drops=True)}
    height = 0.9 if how == "step" else 1.7
    floor, top = floor_with(ledge(height, **more), mover("Crate", crate(1.2, 2, 0.3), (0, 5, 3))), (14, 3, height)
    assert length(floor, top, (1, 3, 0)) is None
    put(floor, pose(9.4, 3))
    assert length(floor, top, (1, 3, 0))
    assert length(floor, (1, 3, 0), top) is None


def test_a_plank_spans_a_gap_flat_or_tilted():
    floor = floor_with(banks(), mover("Plank", crate(4, 0.8, 0.05), (0, 9.5, 3)))
    assert length(floor, (1, 3, 0), (19, 3, 0)) == pytest.approx(18, abs=0.05)
    still = still_floor(plane(0, 0, 8, 6), block(11, 0, 20, 6, -1, 1.2))
    floor = floor_with(still, mover("Plank", crate(4.2, 0.8, 0.05), (0, 9.3, 3, 0.68, 0, -0.32)))
    assert length(floor, (1, 3, 0), (19, 3, 1.2)) == pytest.approx(18.3, abs=0.2)


def test_a_third_object_blocks_the_crossing_between_two_floors():
    """The board stands in the gap, on neither floor."""
    still = still_floor(plane(0, 0, 8, 6))
    floor = floor_with(still, mover("Raft", deck(4, 3), (0, 10.2, 3)), mover("Board", crate(0.05, 4, 2), (0, 8.1, 3)))
    assert length(floor, (1, 3, 0), (11, 3, 0)) is None
    put(floor, pose(10.2, 3), pose(8.1, 6))
    assert length(floor, (1, 3, 0), (11, 3, 0)) == pytest.approx(10, abs=0.01)


@pytest.mark.parametrize(("apart", "is_navigable"), [(2.2, True), (1.4, False)])
def test_the_exact_floor_tells_apart_the_two_cases_of_figure_5(apart, is_navigable):
    """Two forbidden volumes cut into one zone, and the graph is the same whether or not they leave any of it."""
    posts = [mover(f"Block {side}", crate(1.5, 3), (0, 5 + side * apart / 2, 5, 1.6)) for side in (-1, 1)]
    floor = floor_with(still_floor(plane(0, 0, 10, 10)), mover("Table", crate(2, 2), (0, 5, 5)), *posts)
    tails, heads, bearings = floor.topology.graph()
    assert sorted(tails[(heads == 0) & (bearings == 2)]) == [1, 2]
    assert (length(floor, (5, 4.4, 1), (5, 5.6, 1)) is not None) == is_navigable


def test_nobody_stands_inside_a_tall_crate():
    floor = floor_with(still_floor(plane(0, 0, 10, 10)), mover("Crate", crate(3, 3, 3), (0, 5, 5)))
    assert np.isnan(floor.height_at([(5, 5, 0)])).all()
    assert floor.height_at([(5, 5, 3), (1, 1, 0)]) == pytest.approx([3, 0])


def test_a_crate_on_a_stair_blocks_it_and_one_under_a_bridge_does_not_block_that():
    stair = soups.staircase(4, 0, 2, 15)
    still = still_floor(plane(0, 0, 14, 2), stair, block(8.5, 0, 14, 2, 2.35, 2.55))
    floor = floor_with(still, mover("Crate", crate(0.5, 1.8), (0, 6.25, 1, 1.36)))
    assert length(floor, (1, 1, 0), (13, 1, 2.55)) is None
    put(floor, pose(11, 1))
    assert length(floor, (1, 1, 0), (13, 1, 2.55)) == pytest.approx(length(still, (1, 1, 0), (13, 1, 2.55)), abs=0.02)


def test_a_crate_on_the_end_of_a_link_shuts_it():
    link = Link("Jump", np.array([7.5, 3, 0]), np.array([9.5, 3, 0]), LinkSettings())
    floor = floor_with(
        still_floor(plane(0, 0, 8, 6), plane(9, 0, 20, 6), links=(link,)), mover("Crate", crate(), (0, 5, 1))
    )
    assert length(floor, (1, 3, 0), (19, 3, 0))
    put(floor, pose(7.4, 3))
    assert length(floor, (1, 3, 0), (19, 3, 0)) is None
    assert length(floor, (19, 3, 0), (1, 3, 0)) is None


def test_things_on_the_move_are_cut_at_once_and_leave_those_at_rest_alone():
    still = still_floor(*(plane(10 * room, 0, 10 * room + 8, 2) for room in range(3)))
    sliding = [mover("Sliding", crate(1, 1.4), (0, x, 1), (4, x + 2, 1), eased=False) for x in (3, 13)]
    floor = floor_with(still, *sliding, mover("Resting", crate(1, 0.5), (0, 24, 0.25)))
    (inlay,) = floor.place(floor.fleet.at(2.0))
    assert list(inlay.knot.movers) == [0, 1]
    assert floor.wall_distance([(3.2, 1, 0), (13.2, 1, 0), (24, 0.8, 0)]) == pytest.approx([0.3] * 3, abs=0.01)
    assert [length(floor, (x, 1, 0), (x + 6, 1, 0)) is None for x in (1, 11, 21)] == [True, True, False]


def test_a_traveling_hero_is_not_cut_from_the_ground_beside_a_moving_crate():
    car = mover("Car", crate(2, 2, 2.5), (0, 5, 5), (4, 9, 5), eased=False, is_hero=True)
    things = car, mover("Crate", crate(), (0, 5, 7), (4, 6, 7), eased=False)
    floor = floor_with(still_floor(plane(0, 0, 12, 12)), *things)
    assert length(floor, (1, 5, 0), (11, 5, 0)) == pytest.approx(10)


def test_a_point_just_inside_a_crate_is_off_the_floor():
    floor = floor_with(still_floor(plane(0, 0, 10, 10)), mover("Crate", crate(), (0, 5, 5)))
    assert (floor.cell_at([(4.49, 5, 0), (4.508, 5, 0)]) >= 0).tolist() == [True, False]


def test_a_low_crate_on_a_slab_is_not_measured_from_the_rough_ground_under_that():
    ground = soups.terrain(10, 10, lambda x, y: 0.03 * np.sin(x) * np.cos(y))
    still = still_floor(ground, block(2, 2, 8, 8, -1, 0.2))
    floor = floor_with(still, mover("Crate", crate(height=0.3), (0, 5, 5, 0.2)))
    assert floor.wall_distance([(4.3, 5, 0.2), (5, 5, 0.5)], 2) == pytest.approx([2, 2])
