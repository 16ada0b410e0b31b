"""Slots and lines are found at objects of known measures."""

import numpy as np
import pytest
import shapely
from directed import HALL, chair, empty, marked, placed, thing
from soups import block, joined, plane, scenery

from footfall.sim.directing.footing import Footing, along
from footfall.sim.directing.objects.finding import find_slots, purposes_of
from footfall.sim.directing.objects.lines import lay_lines
from footfall.sim.directions import Purpose
from footfall.sim.layout import Layout
from footfall.sim.navigation import floor_steps
from footfall.sim.profiles import ADULT
from footfall.sim.progress import finish

DESK = block(3, -1.6, 3.8, 1.6, 0, 1)


def footing_among(*furniture):
    floor = finish(floor_steps(Layout(scenery(HALL, *furniture)), ADULT))
    return Footing(floor, 0.25, floor.standing(np.array([(-8.0, 0, 0)]), 0.25))


def found(one, purpose, *furniture):
    """Spots in plan, and unit vectors of their facings."""
    footing = footing_among(*furniture)
    slots = find_slots([one], Purpose[purpose], footing)
    return (slots["spot"] + footing.piece.origin)[:, :2], along(slots["facing"])[:, :2]


def least_gap(points):
    return (np.linalg.norm(points[:, None] - points, axis=2) + 9 * np.eye(len(points))).min()


@pytest.mark.parametrize("angle", [0, 0.6, 2.9])
def test_a_picture_is_seen_from_its_own_side_of_the_wall(angle):
    wall, picture = placed(block(-3, 0, 3, 0.1), 0, 0, angle), placed(block(-0.6, -0.03, 0.6, 0, 1.2, 2), 0, 0, angle)
    spots, ways = found(thing("Picture", picture), "EXHIBIT", wall, picture)
    depths = spots @ (np.sin(angle), -np.cos(angle))
    assert len(spots) >= 8
    assert 1 < depths[0] < 1.5
    assert depths.min() > 0.3
    assert ((ways * -spots).sum(axis=1) > 0.95 * np.hypot(*spots.T)).all()
    assert least_gap(spots) > 0.8


def test_a_statue_is_seen_from_all_round_but_not_through_a_screen():
    statue, screen = block(-0.3, -0.3, 0.3, 0.3, 0, 1.8), block(1, -6, 1.1, 3)
    spots, _ = found(thing("Statue", statue), "EXHIBIT", statue, screen)
    sights = shapely.shortest_line(shapely.points(spots), shapely.box(-0.3, -0.3, 0.3, 0.3))
    assert not shapely.intersects(sights, shapely.box(1, -6, 1.1, 3)).any()
    assert spots[:, 0].min() < -1.5 < 1.5 < min(spots[:, 1].max(), -spots[:, 1].min())
    assert len(found(marked(thing("Statue", statue), "EXHIBIT", count=3), "EXHIBIT", statue)[0]) == 3


def test_people_stop_all_over_an_area_and_round_an_empty_from_itself_outward():
    spots, _ = found(thing("Rug", plane(1, 1, 5, 4)), "EXHIBIT")
    assert len(spots) >= 8
    assert ((spots > 1) & (spots < (5, 4))).all()
    spots, ways = found(empty("Spot", (2, 1, 0), facing=np.pi / 2), "EXHIBIT", block(2.6, -6, 2.7, 4))
    assert spots[0] == pytest.approx([2, 1], abs=0.01)
    assert spots[:, 0].max() < 2.6
    assert ways[:, 1] == pytest.approx(np.ones(len(ways)))


def test_a_counter_serves_on_its_open_long_side_and_as_many_as_are_asked_for():
    spots, ways = found(thing("Desk", DESK), "COUNTER", DESK)
    assert spots[np.argsort(spots[:, 1])] == pytest.approx(np.array([(2.58, -0.8), (2.58, 0.8)]), abs=0.02)
    assert ways[:, 0] == pytest.approx([1, 1])
    assert (found(thing("Desk", DESK), "COUNTER", DESK, block(1.6, -2, 1.8, 2))[0][:, 0] > 3.8).all()
    assert [len(found(marked(thing("Desk", DESK), "COUNTER", count=n), "COUNTER", DESK)[0]) for n in (1, 3, 6)] == [
        1,
        3,
        6,
    ]


def test_empties_take_the_place_of_an_objects_own_slots():
    places = empty("A", (0, 1, 0), facing=1), empty("B", (0, -1, 0))
    for purpose in ("COUNTER", "EXHIBIT"):
        spots, ways = found(marked(thing("Desk", DESK), purpose, slots=places), purpose, DESK)
        assert spots == pytest.approx(np.array([(0, 1), (0, -1)]), abs=1e-3)
        assert ways[:, 0] == pytest.approx([np.cos(1), 1])
    assert len(found(marked(thing("Desk", DESK), "SEAT", slots=places), "SEAT", DESK)[0]) == 2


@pytest.mark.parametrize("count", [1, 2, 3, 5, 9])
def test_a_bench_seats_no_more_than_are_asked_for(count):
    bench = chair(3.1)
    assert len(found(marked(thing("Bench", bench), "SEAT", count=count), "SEAT", bench)[0]) == min(count, 5)


def test_an_object_that_is_not_marked_is_what_it_looks_like():
    soups = chair(), block(3, 3, 3.1, 3.1, 0.8, 0.9), block(5, 0, 6, 1, 0, 2)
    things = [*(thing("Thing", soup) for soup in soups), marked(thing("Desk", DESK), "COUNTER")]
    names = [Purpose(one).name for one in purposes_of(things, footing_among(*soups, DESK))]
    assert names == ["SEAT", "PROP", "EXHIBIT", "COUNTER"]


def test_lines_bend_round_obstacles_and_each_other_and_keep_out_of_a_doorway():
    boxes = (-1.5, -1.5, -0.5, 1), (-5, -6, -4.8, -0.6), (-5, 0.6, -4.8, 6)
    footing = footing_among(DESK, joined(*(block(*box) for box in boxes)))
    heads = find_slots([thing("Desk", DESK)], Purpose.COUNTER, footing)
    lines = [
        (line["spot"] + footing.piece.origin)[:, :2]
        for line in lay_lines(heads, np.zeros(2), 20, footing, np.zeros((0, 3)))
    ]
    solid, ways = shapely.union_all([shapely.box(*box) for box in boxes]), [shapely.LineString(one) for one in lines]
    assert min(map(len, lines)) >= 12
    assert min(way.distance(solid) for way in ways) > 0.15
    assert min(way.distance(shapely.Point(-4.9, 0)) for way in ways) > 1.5
    assert ways[0].distance(ways[1]) > 1
    assert all(way.is_simple for way in ways)
    assert least_gap(np.concatenate(lines)) > 0.7


def test_lines_run_side_by_side_from_places_that_are_close_and_through_a_wide_gap():
    walls = block(-1, -6, -0.8, -1.7), block(-1, 1.7, -0.8, 6)
    footing = footing_among(DESK, *walls)
    heads = find_slots([marked(thing("Desk", DESK), "COUNTER", count=3)], Purpose.COUNTER, footing)
    lines = lay_lines(heads, np.zeros(3), 10, footing, np.zeros((0, 3)))
    assert [len(line) for line in lines] == [10] * 3
    assert least_gap(np.concatenate(lines)["spot"]) > 0.55
