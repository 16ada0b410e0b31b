import numpy as np
import pytest
import shapely
from crowding import RADIUS, all_left, area_place, crowd, last_places, least_distance, play, spot_place, two_rooms
from directed import visits
from soups import block, joined, plane, ramp, sheet

from footfall.sim import BodySettings, FootfallError, Profile
from footfall.sim.layout import Place, Role

ROOM = shapely.box(-15, -15, 15, 15)
START, EXIT = area_place(-10, -3, -4, 3, name="Start"), area_place(8, -1, 10, 1, name="Exit")


def place_of(soup, name="Mesh"):
    return Place(name, soup[0].mean(axis=0), soup[0][soup[1]])


def test_people_start_apart_inside_the_source_and_differ():
    recording = play(ROOM, crowd(START, EXIT, count=50), seconds=0)
    assert shapely.contains_xy(shapely.box(-10, -3, -4, 3), *recording.positions[0, :, :2].T).all()
    assert least_distance(recording) > 2 * RADIUS
    assert 0.05 < recording.agents["height"].std() < 0.11
    assert len(set(recording.agents["look"])) == 50


@pytest.mark.parametrize("source", [START, spot_place(-5, 0)])
def test_adding_people_changes_nobody_elses_start_or_look(source):
    few, many = (play(ROOM, crowd(source, EXIT, count=count), seconds=0) for count in (20, 70))
    assert np.array_equal(few.offsets[0], many.offsets[0, :20])
    assert np.array_equal(few.agents, many.agents[:20])
    assert not np.array_equal(few.offsets, play(ROOM, crowd(source, EXIT, count=20, seed=1), seconds=0).offsets)


def test_crowds_that_share_a_source_do_not_overlap_in_whichever_order_they_come():
    crowds = crowd(START, EXIT, 3, count=30), crowd(START, EXIT, 7, count=30)
    recording = play(ROOM, *crowds, seconds=0)
    assert least_distance(recording) > 2 * RADIUS
    assert np.array_equal(recording.offsets, play(ROOM, *crowds[::-1], seconds=0).offsets)


def test_an_overfull_source_tells_the_number_that_fits():
    small = area_place(0, 0, 5, 2, name="Small")
    recording = play(ROOM, crowd(small, EXIT, count=500), seconds=0)
    (problem,), fits = recording.problems, len(recording.agents)
    assert 25 < fits < 46
    assert (problem.kind, problem.count) == ("NO_ROOM", 500 - fits)
    assert f'"Small" has room for {fits} people' in problem.message
    assert play(ROOM, crowd(small, EXIT, count=fits), seconds=0).problems == ()


def test_a_crowd_that_stays_in_its_source_keeps_off_the_tables_but_not_off_a_stage():
    tables, stage = [block(-5, -5, -4, -4, 0.7, 0.75), block(-5, 0, 1, 1.2, 0.7, 0.75)], block(2, -6, 6, 6, 0, 1)
    hall = area_place(-6, -6, 6, 6, z=1.2)
    starts = play(
        [plane(-8, -8, 8, 8), *tables, stage], crowd(hall, hall, count=150, arrival="STAY"), seconds=0
    ).positions
    assert set(starts[0, :, 2].round(2)) == {0, 1}


def test_nobody_starts_inside_a_solid_or_on_a_table():
    ground = joined(plane(-15, -15, 15, 15), block(-9, -2, -7, 2, 0, 2.5), block(-6, -2, -5, 2, 0.7, 0.8))
    recording = play(ground, crowd(area_place(-10, -3, -4, 3, z=1), EXIT, count=30), seconds=0)
    assert recording.problems == ()
    assert np.allclose(recording.positions[0, :, 2], 0)
    assert not shapely.contains_xy(shapely.box(-9, -2, -7, 2), *recording.positions[0, :, :2].T).any()


def test_a_box_is_a_source_on_the_floor_it_stands_on_and_a_doorway_is_a_goal_at_its_foot():
    decks = joined(plane(-15, -15, 15, 15), plane(-15, -15, 15, 15, 2.5))
    box, doorway = place_of(block(-8, -2, -4, 2, 0, 2.4)), place_of(sheet((15, -1), (15, 1), 0, 2.4))
    recording = play(decks, crowd(box, doorway, count=10), seconds=40)
    assert all_left(recording)
    assert np.allclose(last_places(recording), [14.5, 0, 0], atol=[0.4, 1.5, 0.001])


def test_people_round_a_spot_stay_on_its_side_of_a_wall():
    recording = play(two_rooms(1, 0.2), crowd(spot_place(-0.3, 6), EXIT, count=60), seconds=0)
    assert len(recording.agents) == 60
    assert (recording.positions[0, :, 0] < 0).all()


def test_those_who_are_shut_in_are_counted_and_stand_while_the_rest_go_on():
    pen = shapely.box(-9, -2, -6, 2)
    recording = play(ROOM - pen.buffer(0.2, join_style="mitre") | pen, crowd(START, EXIT, count=30))
    (problem,) = recording.problems
    penned = shapely.contains_xy(pen, *recording.positions[0, :, :2].T)
    assert (problem.kind, problem.count) == ("NO_WAY", penned.sum())
    assert '"Exit"' in problem.message
    assert np.array_equal(np.isfinite(recording.positions[-1, :, 0]), penned)
    assert np.allclose(recording.positions[-1, penned], recording.positions[0, penned])


def test_bodies_too_wide_for_the_way_are_told_its_width():
    crowds = (
        crowd(START, EXIT, 0, count=5, profile=Profile("Wide", BodySettings(radius=0.4))),
        crowd(area_place(-3, -3, -1, 3), EXIT, 1, count=5),
    )
    recording = play(two_rooms(0.7, 0.2), *crowds)
    (problem,) = recording.problems
    assert (problem.crowd, problem.kind, problem.count) == ("Crowd 0", "TOO_WIDE", 5)
    assert "narrows to 0.70 m" in problem.message
    assert np.isnan(recording.positions[-1, 5:]).all()


@pytest.mark.parametrize("lost", [spot_place(40, 0, name="Lost"), area_place(0, 0, 2, 2, z=9, name="Lost")])
def test_a_source_or_goal_off_the_floor_is_refused_by_name(lost):
    with pytest.raises(FootfallError, match='Source "Lost" is off the floor: move it'):
        play(ROOM, crowd(lost, EXIT))
    with pytest.raises(FootfallError, match='Goal "Lost" is off the floor: move it'):
        play(ROOM, crowd(START, lost))


def test_a_source_mesh_adrift_in_the_void_is_refused_by_name():
    raft = plane(40, 0, 45, 5)
    with pytest.raises(FootfallError, match='Source "Object 1" is off the floor'):
        play([plane(-15, -15, 15, 15), (Role.MARKER, raft)], crowd(place_of(raft, "Object 1"), EXIT, count=5))


def test_people_enter_over_time_at_speed_and_never_into_each_other():
    recording = play(ROOM, crowd(spot_place(-10, 0), EXIT, count=60, delay=5, entry=30), seconds=70)
    firsts = np.sort(recording.agents["first"]) / recording.rate
    assert firsts[0] >= 5
    assert np.abs(firsts - np.linspace(5, 35, 60)).mean() < 1
    assert least_distance(recording) > 1.9 * RADIUS
    assert all_left(recording)
    rows = np.arange(60)
    steps = (
        recording.positions[recording.agents["first"] + 1, rows] - recording.positions[recording.agents["first"], rows]
    )
    assert np.median(np.linalg.norm(steps, axis=1)) * recording.rate > 1


def test_those_who_never_find_room_to_enter_are_counted():
    recording = play(ROOM, crowd(area_place(0, 0, 0.5, 0.5), EXIT, count=200, entry=1), seconds=10)
    (problem,) = recording.problems
    assert 100 < problem.count == (recording.agents["last"] < 0).sum() < 195


def test_those_who_stay_spread_over_the_goal():
    recording = play(ROOM, crowd(START, area_place(4, -4, 12, 4), count=40, arrival="STAY"))
    ends = [visits(recording, "walk", agent)[-1] for agent in range(40)]
    assert all(state == "staying" and time < 55 for time, state in ends)
    assert shapely.contains_xy(shapely.box(3, -5, 13, 5), *recording.positions[-1, :, :2].T).all()
    assert (np.ptp(recording.positions[-1, :, :2], axis=0) > 6).all()


def test_a_platform_that_is_real_floor_and_has_no_way_down_is_no_stray():
    platform = plane(-10, -3, -4, 3, 2.5)
    ground = [plane(-15, -15, 15, 15), (Role.FLOOR, platform)]
    recording = play(ground, crowd(place_of(platform, "Object 1"), EXIT, count=5), seconds=1)
    assert [(problem.kind, problem.count) for problem in recording.problems] == [("NO_WAY", 5)]


def test_a_source_plane_through_a_hill_puts_nobody_underground():
    marker = plane(-12, -3, 12, 3)
    ground = [ramp(-15, -15, 15, 15, -6, 6), (Role.MARKER, marker)]
    recording = play(ground, crowd(place_of(marker, "Object 1"), spot_place(0, 12), count=60), seconds=0)
    assert recording.problems == ()
    assert np.allclose(recording.positions[0, :, 2], 0.4 * recording.positions[0, :, 0], atol=0.001)


@pytest.mark.parametrize(
    "source",
    [place_of(block(-6, -1, -4, 1, 2, 4)), place_of(block(-8, -3, -2, 3, 0.1, 6)), spot_place(-5, 0, 2.5)],
    ids=["cube", "large cube", "empty"],
)
def test_a_source_sunk_into_an_upper_deck_means_that_deck(source):
    decks = joined(plane(-15, -15, 15, 15), plane(-15, -15, 15, 15, 3))
    recording = play(decks, crowd(source, place_of(sheet((9, -1), (9, 1), 2.5, 5), "Door"), count=4), seconds=30)
    assert np.allclose(recording.positions[0, :, 2], 3)
    assert all_left(recording)


def test_people_keep_their_lanes_down_a_street_and_take_the_nearer_of_two_exits():
    street = play(shapely.box(0, 0, 60, 20), crowd(area_place(1, 0, 6, 20), area_place(58, 0, 60, 20), count=40))
    assert np.abs(last_places(street)[:, 1] - street.positions[0, :, 1]).mean() < 1.5
    exits = place_of(joined(plane(-14, -1, -12, 1), plane(12, -1, 14, 1)))
    room = play(ROOM, crowd(area_place(-8, -8, 8, 8), exits, count=40))
    clear = np.abs(room.positions[0, :, 0]) > 0.2
    assert (np.sign(last_places(room)[:, 0]) == np.sign(room.positions[0, :, 0]))[clear].all()


@pytest.mark.parametrize(
    ("thing", "goal"),
    [
        (block(4.7, -0.3, 5.3, 0.3), spot_place(5, 0)),
        (block(4.5, -1, 5.5, 1, 0.7, 0.75), spot_place(5, 0, 0.9)),
        (block(5, -5, 14, 5), place_of(sheet((5.1, -1), (5.1, 1), 0, 2))),
    ],
    ids=["in a pillar", "over a table", "set into a facade"],
)
def test_a_goal_just_inside_something_is_reached_beside_it(thing, goal):
    recording = play(joined(plane(-15, -15, 15, 15), thing), crowd(START, goal, count=10))
    assert all_left(recording)
    assert np.abs(last_places(recording) - [5, 0, 0]).max() < 2


def test_a_goal_on_a_roof_names_the_roof():
    (problem,) = play(
        [plane(-15, -15, 15, 15), block(3, -3, 9, 3)], crowd(START, spot_place(6, 0, 3), count=5)
    ).problems
    assert 'no floor joins "Object 1", which it is on, to "Object 0"' in problem.message


@pytest.mark.parametrize("space", [0.1, 1.2])
def test_people_start_and_gather_their_personal_space_apart(space):
    walkers = crowd(spot_place(-8, 0), spot_place(7, 0), count=30, arrival="STAY", personal_space=space)
    for points in play(ROOM, walkers).positions[[0, -1]]:
        nearest = np.sort(np.linalg.norm(points[:, None] - points, axis=2))[:, 1]
        assert np.median(nearest) == pytest.approx(2 * RADIUS + space, rel=0.3)


def test_a_crowd_whose_source_is_its_goal_stands_still():
    recording = play(ROOM, crowd(START, START, count=30, arrival="STAY"), seconds=10)
    assert np.array_equal(recording.offsets[0], recording.offsets[-1])


def test_what_is_unlikely_to_be_meant_is_listed():
    late, tall = crowd(START, EXIT, 0, count=10, entry=20), crowd(START, EXIT, 1, count=80, height=2.2)
    problems = play(ROOM, late, tall, crowd(START, EXIT, 2, count=80), seconds=10).problems
    assert [(problem.kind, problem.crowd) for problem in problems[:3]] == [
        ("LATE", "Crowd 0"),
        ("TOO_TALL", "Crowd 1"),
        ("NO_ROOM", "Crowd 2"),
    ]
    assert 4 <= problems[0].count <= 6
    assert "beside the other crowds" in problems[2].message
