"""Seats are found in furniture of known measures."""

import numpy as np
import pytest
from directed import HALL, chair, empty, placed, thing
from soups import block, flipped, joined, prism, scenery

from footfall.sim.acts import NEAR, SEAT_GAP
from footfall.sim.directing.footing import Footing, along
from footfall.sim.directing.seats import find_seats
from footfall.sim.layout import Layout
from footfall.sim.navigation import floor_steps
from footfall.sim.profiles import ADULT
from footfall.sim.progress import finish


def seats(*things, furniture=()):
    """Front edges in the world, facings, spots, and how many objects gave none."""
    floor = finish(floor_steps(Layout(scenery(HALL, *furniture)), ADULT))
    slots = find_seats(things, Footing(floor, 0.25, floor.standing(np.array([(-8.0, 0, 0)]), 0.25)))
    useless = len(things) - len(set(slots["unit"]))
    return slots["point"] + floor.world.origin, slots["facing"], slots["spot"] + floor.world.origin, useless


def seats_in(soup, *others):
    return seats(thing("Seat", soup), furniture=(soup, *others))


def disc(radius, bottom, top, sides=24):
    turns = np.arange(sides) * 2 * np.pi / sides
    return prism(radius * np.c_[np.cos(turns), np.sin(turns)], bottom, top)


@pytest.mark.parametrize("angle", [0, 0.7, 2.5, -1.9])
@pytest.mark.parametrize("soup", [chair(), chair(0.6, arms=True), flipped(chair())], ids=["plain", "arms", "flipped"])
def test_a_chair_faces_from_its_back(soup, angle):
    points, facings, spots, useless = seats_in(placed(soup, 2, 1, angle))
    assert points == pytest.approx(np.array([(2, 1, 0.45)]), abs=0.02)
    assert np.cos(facings - angle) == pytest.approx([1], abs=1e-3)
    assert spots[:, :2] == pytest.approx((points + SEAT_GAP * along(facings))[:, :2], abs=0.05)
    assert useless == 0


def test_a_round_chair_faces_from_its_back_too():
    soup = placed(joined(disc(0.22, 0, 0.45), block(-0.24, -0.15, -0.2, 0.15, 0.45, 0.85)), 0, 0, 0.4)
    points, facings, *_ = seats_in(soup)
    assert facings % (2 * np.pi) == pytest.approx([0.4], abs=0.05)
    assert np.hypot(*points[0, :2]) == pytest.approx(0.22, abs=0.03)


def test_a_slatted_bench_seats_several_in_a_row():
    slats = [block(x, -0.95, x + 0.08, 0.95, 0.42, 0.45) for x in np.arange(-0.41, 0, 0.11)]
    ends = [block(-0.45, y, 0, y + 0.05, 0, 0.42) for y in (-0.9, 0.85)]
    points, facings, *_ = seats_in(joined(*slats, *ends, block(-0.47, -0.95, -0.43, 0.95, 0.6, 0.85)))
    assert np.sort(points[:, 1]) == pytest.approx([-0.63, 0, 0.63], abs=0.02)
    assert np.cos(facings) == pytest.approx([1, 1, 1])


@pytest.mark.parametrize("soup", [disc(0.17, 0, 0.7), block(-0.25, -0.25, 0.25, 0.25, 0, 0.5)], ids=["stool", "box"])
def test_a_stool_or_a_box_seats_one_who_does_not_face_the_wall(soup):
    points, facings, *_ = seats_in(soup, block(-0.5, -3, -0.27, 3))
    assert points[:, 2] == pytest.approx([soup[0][:, 2].max()])
    assert np.cos(facings[0]) > -0.3


def test_a_walls_ledge_seats_people_along_its_open_side():
    points, facings, *_ = seats_in(joined(block(-3, 2.4, 3, 2.7, 0, 3), block(-3, 2, 3, 2.4, 0, 0.5)))
    assert len(points) == 10
    assert points[:, 1:] == pytest.approx(np.tile((2, 0.5), (10, 1)), abs=0.01)
    assert np.sin(facings) == pytest.approx(-np.ones(10))


def test_a_round_planter_seats_people_all_round_it():
    points, facings, *_ = seats_in(disc(2, 0, 0.5, 48))
    assert len(points) >= 18
    assert (along(facings)[:, :2] * points[:, :2]).sum(axis=1) == pytest.approx(np.full(len(points), 2), abs=0.12)


def test_a_chair_at_a_table_is_taken_from_its_side():
    table = joined(block(0.05, -0.4, 0.85, 0.4, 0.71, 0.75), block(0.4, -0.05, 0.5, 0.05, 0, 0.71))
    points, facings, spots, _ = seats_in(chair(), table)
    assert np.cos(facings) == pytest.approx([1])
    assert np.hypot(*(spots - points)[0, :2]) < NEAR


def test_an_empty_is_a_seat_on_the_floor_or_at_its_own_height():
    points, facings, *_ = seats(empty("Low", (0, 0, 0), facing=np.pi / 2), empty("High", (3, 0, 0.6)))
    assert points == pytest.approx(np.array([(0, 0.2, 0.45), (3.2, 0, 0.6)]), abs=1e-3)
    assert facings == pytest.approx([np.pi / 2, 0])


def test_what_is_too_high_or_faces_a_wall_is_no_seat():
    soups = block(0, 0, 1, 1, 0, 1.4), placed(chair(), 4, 0), placed(chair(), 4, 3)
    points, *_, useless = seats(*(thing("Seat", soup) for soup in soups), furniture=(*soups, block(4.1, -2, 4.4, 2)))
    assert (len(points), useless) == (1, 2)


def test_nobody_sits_on_the_back_of_a_sofa():
    points, facings, *_ = seats_in(joined(block(-0.6, -0.9, 0, 0.9, 0, 0.42), block(-0.9, -0.9, -0.6, 0.9, 0, 0.85)))
    assert points[:, 2] == pytest.approx([0.42] * 3)
    assert np.cos(facings) == pytest.approx([1] * 3)


@pytest.mark.parametrize(("under", "count"), [(0.1, 1), (0.3, 0)])
def test_a_chair_may_be_a_little_way_under_its_table(under, count):
    table = joined(block(-under, -0.8, 1, 0.8, 0.71, 0.75), block(0.5, -0.05, 0.6, 0.05, 0, 0.71))
    assert len(seats_in(chair(), table)[0]) == count
