"""Where things are and which places are connected follows from the floor."""

import itertools

import numpy as np
import pytest
import shapely
from crowding import cluttered_room, points_in
from housed import FLAT, GLASS, ROOMS, box, door, room, round_place, set_up, wall
from scipy.sparse.csgraph import shortest_path
from soups import block, paved, plane, staircase

from footfall.sim.directing.minds.geography import survey
from footfall.sim.directions import Thing
from footfall.sim.errors import FootfallError
from footfall.sim.layout import Link, Role
from footfall.sim.minds import Classed
from footfall.sim.settings import LinkSettings


def surveyed(ground, *objects, **more):
    shot, floor = set_up(ground, *objects, **more)
    return survey(shot.lore, floor)


def ways(found):
    return {(one.start, one.end, one.door) for one in found.connections}


def both_ways(*triples):
    return {way for start, end, through in triples for way in ((start, end, through), (end, start, through))}


def assert_reached_as_on_the_floor(found, floor):
    names, spots = list(found.spots), np.array(list(found.spots.values()))
    graph = np.zeros((len(names),) * 2)
    for one in found.connections:
        graph[names.index(one.start), names.index(one.end)] = 1
    starts, ends = np.indices(graph.shape).reshape(2, -1)
    assert (np.isfinite(shortest_path(graph)).ravel() == floor.reaches(spots[starts], spots[ends])).all()


def test_rooms_in_a_row_are_connected_by_their_walks():
    shot, floor = set_up(FLAT, *ROOMS, GLASS)
    found = survey(shot.lore, floor)
    assert ways(found) == both_ways(("Kitchen", "Hall", ""), ("Hall", "Bedroom", ""))
    assert found.whereabouts == {"Cup": "Kitchen"}
    assert found.warnings == ()
    assert np.allclose(found.spots["Hall"], (0, 3, 0), atol=0.25)
    for one in found.connections:
        (path,) = floor.find_paths([found.spots[one.start]], [found.spots[one.end]])
        assert one.length == pytest.approx(path.length)
        assert one.length > 6.5


@pytest.mark.parametrize("reach", [0, 0.3, 1.5])
def test_a_wall_is_no_connection_though_the_zones_touch_or_reach_through_it(reach):
    rooms = room("West", -6, 0, reach, 6), room("East", 0, 0, 9, 6)
    found = surveyed([plane(-6, 0, 9, 6), *wall(0, 0, 6)], *rooms, box("Vase", "Thing", 0.2, 3, 1))
    assert ways(found) == set()
    assert found.whereabouts == {"Vase": "East"}
    assert any("cut off" in warning for warning in found.warnings)


@pytest.mark.parametrize(("gap", "count"), [(0.3, 0), (0.55, 2)])
def test_a_gap_connects_only_if_the_body_passes(gap, count):
    ground = [plane(-6, 0, 6, 6), *wall(0, 0, 3, 3 + gap, 6)]
    assert len(surveyed(ground, room("West", -5, 1, -1, 5), room("East", 1, 1, 5, 5)).connections) == count


def test_nobody_slips_between_a_wall_and_a_zone_that_nearly_reaches_it():
    places = room("West", -9, 0, -6, 2), room("Middle", -1, 0.12, 1, 1.88), room("East", 6, 0, 9, 2)
    assert ways(surveyed([plane(-9, 0, 9, 2)], *places)) == both_ways(("West", "Middle", ""), ("Middle", "East", ""))
    assert len(surveyed([plane(-9, 0, 9, 3)], *places).connections) == 6


@pytest.mark.parametrize("reach", [-1, 0, 1])
@pytest.mark.parametrize("is_empty", [False, True])
def test_a_door_joins_what_it_parts(reach, is_empty):
    leaf = Classed(Thing("Leaf", np.array([[3, 5.1, 0]])), "Door") if is_empty else door("Leaf", 3, 4.55, 5.65)
    found = surveyed(FLAT, ROOMS[0], room("Hall", -3, 0, 3 + reach, 6), room("Bedroom", 4, 0, 9, 6), leaf)
    assert ways(found) == both_ways(("Kitchen", "Hall", ""), ("Hall", "Bedroom", "Leaf"))


def test_both_leaves_of_a_double_door_join_and_one_in_the_open_is_reported():
    leaves = door("Left", 3, 4.5, 5.1), door("Right", 3, 5.1, 5.7), door("Stray", 6, 2, 3)
    found = surveyed(FLAT, *ROOMS[1:], *leaves)
    assert ways(found) == both_ways(("Hall", "Bedroom", "Left"), ("Hall", "Bedroom", "Right"))
    assert [warning.split(":")[0] for warning in found.warnings] == ['The door "Stray" joins no two places']


def test_unmarked_floor_between_doors_is_a_place_of_its_own():
    doors = door("One", -3, 4.5, 5.7), door("Two", 3, 4.5, 5.7)
    found = surveyed(FLAT, ROOMS[0], ROOMS[2], *doors, box("Vase", "Thing", 2.5, 1))
    assert ways(found) == both_ways(("Kitchen", "Beyond One", "One"), ("Beyond One", "Bedroom", "Two"))
    assert found.whereabouts["Vase"] == "Beyond One"


def test_a_one_way_link_connects_one_way():
    link = Link("Leap", np.array([-1.0, 3, 0]), np.array([1.0, 3, 0]), LinkSettings(two_way=False))
    ground, places = [plane(-9, 0, -0.5, 6), plane(0.5, 0, 9, 6)], (round_place("A", -6, 3), round_place("B", 6, 3))
    found = surveyed(ground, *places, links=(link,))
    assert ways(found) == {("A", "B", "")}
    assert found.warnings == ()


def test_the_smallest_place_counts_and_the_larger_lies_round_it():
    things = box("In", "Thing", 0.9, 3), box("Out", "Thing", 1.15, 3)
    found = surveyed(FLAT, *ROOMS, room("Rug", -1, 2, 1, 4), *things)
    assert found.whereabouts == {"In": "Rug", "Out": "Hall"}
    assert ways(found) == both_ways(("Kitchen", "Hall", ""), ("Hall", "Bedroom", ""), ("Hall", "Rug", ""))
    assert np.abs(np.subtract(found.spots["Hall"], (0, 3, 0))).max() > 1.5


def test_a_tap_is_on_its_own_side_of_the_wall_whatever_stands_under_it():
    worktop, taps = block(-4, 1, -3.05, 4, 0, 0.9), (box("A", "Tap", -3.04, 2, 1.1), box("B", "Tap", -2.96, 3, 1.1))
    found = surveyed([*FLAT, worktop], room("Kitchen", -9, 0, -4, 6), room("Hall", -3.1, 0, 3, 6), *taps)
    assert found.whereabouts == {"A": "Kitchen", "B": "Hall"}


def test_a_thing_in_no_place_is_at_the_nearest_by_the_walk():
    found = surveyed(FLAT, round_place("Close", -4.2, 1), round_place("Farther", 1.5, 1), box("Vase", "Thing", -2.5, 1))
    assert found.whereabouts == {"Vase": "Farther"}


def test_storeys_are_told_apart():
    ground = [
        plane(-8, 0, 8, 6),
        block(0, 0, 8, 6, 2.86, 3.06),
        staircase(-5.4, 0, 1.5, 18),
        block(3, 2, 6, 5, 3.06, 3.8),
    ]
    things = box("Lamp", "Thing", 4, 3, 2.7), box("Low", "Thing", 4, 3), box("High", "Thing", 4.5, 3.5, 3.8)
    shot, floor = set_up(ground, room("Down", 0, 0, 8, 6), round_place("Up", 4, 3, 3.06, 3.5), *things)
    found = survey(shot.lore, floor)
    assert found.whereabouts == {"Lamp": "Down", "Low": "Down", "High": "Up"}
    assert ways(found) == both_ways(("Down", "Up", ""))
    assert found.spots["Up"][2] == pytest.approx(3.06, abs=0.01)


def test_places_with_no_floor_are_reported():
    covered = room("Both", -9, 0, 3, 6)
    found = surveyed(FLAT, *ROOMS, room("Cloud", 0, 0, 2, 2, 9), covered, round_place("Dot", 6, 3, size=0.02))
    assert sorted(found.spots) == ["Bedroom", "Dot", "Hall", "Kitchen"]
    assert [warning.split('"')[1] for warning in found.warnings] == ["Cloud", "Both"]


def test_a_scene_with_no_place_has_one():
    found = surveyed(FLAT, GLASS, door("Leaf", 3, 4.5, 5.7))
    assert list(found.spots) == ["Everywhere"]
    assert found.whereabouts == {"Cup": "Everywhere", "Leaf": "Everywhere"}
    assert found.connections == found.warnings == ()


def test_an_unknown_class_is_named_with_its_object():
    with pytest.raises(FootfallError, match=r'"Vase" has the class "Vaze"'):
        surveyed(FLAT, box("Vase", "Vaze", 0, 0))


@pytest.mark.parametrize("seed", range(4))
def test_two_places_are_connected_if_a_walk_round_all_others_joins_them(seed):
    """The other answer is that of a floor on which the other places are obstacles."""
    random = np.random.default_rng(seed)
    area = cluttered_room(random, 14, 40)
    middles = points_in(random, area, 5)[:, :2]
    squares = {f"P{index}": shapely.box(x - 1.2, y - 1.2, x + 1.2, y + 1.2) for index, (x, y) in enumerate(middles)}
    shot, floor = set_up([paved(area)], *(room(name, *square.bounds) for name, square in squares.items()))
    found = survey(shot.lore, floor)
    assert_reached_as_on_the_floor(found, floor)
    for start, end in itertools.combinations(found.spots, 2):
        others = [(Role.OBSTACLE, block(*one.bounds)) for name, one in squares.items() if name not in (start, end)]
        if set_up([paved(area), *others])[1].reaches([found.spots[start]], [found.spots[end]])[0]:
            assert (start, end, "") in ways(found)


def test_hundreds_of_places_on_open_ground_keep_few_connections_and_all_are_reached():
    places = [round_place(f"P{x} {y}", 3 * x + 60 * (x > 9), 3 * y, size=0.8) for x in range(20) for y in range(12)]
    shot, floor = set_up([plane(-3, -3, 120, 36)], *places)
    found = survey(shot.lore, floor)
    assert len(found.spots) == 240
    assert len(found.connections) < 32 * 240
    assert_reached_as_on_the_floor(found, floor)
