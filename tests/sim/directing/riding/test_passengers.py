import numpy as np
import pytest
from crowding import all_left, area_place, crowd, last_places, least_distance, play, spot_place
from soups import block, plane, scenery
from stirring import crate, deck, in_space_of, kinds, mover, standing, still_floor

from footfall.sim.layout import Layout
from footfall.sim.moving.outlook import outlooks_of
from footfall.sim.progress import finish
from footfall.sim.shot import Shot

BANKS = [plane(0, 0, 10, 8), plane(24, 0, 34, 8)]
WEST, EAST = area_place(1, 1, 6, 7), area_place(30, 1, 33, 7)
LANDINGS = [block(0, 0, 10, 8, -0.2, 0), block(0, 0, 10, 8, 3.8, 4)]


def shuttle(name, soup, here, there, stay, trip, rounds):
    starts = np.arange(2 * rounds) * (stay + trip)
    keys = [(start + wait, *(here, there)[leg % 2]) for leg, start in enumerate(starts) for wait in (0, stay)]
    return mover(name, soup, *keys)


def ferry(width=4, depth=4, stay=12, rounds=3):
    return shuttle("Ferry", deck(width, depth), (10.1 + width / 2, 4), (23.9 - width / 2, 4), stay, 8, rounds)


def test_people_wait_for_a_ferry_ride_it_and_never_stand_over_the_water():
    boat = shuttle("Ferry", deck(4, 4), (21.9, 4), (12.1, 4), 12, 8, 2)
    recording = play(BANKS, crowd(WEST, EAST, count=10), seconds=65, shot={"movers": (boat,)})
    x, own = recording.positions[..., 0], in_space_of(boat, recording)
    assert all_left(recording) and not recording.problems
    assert (np.abs(own[(x > 10.2) & (x < 23.8)][:, :2]) < 2).all()
    assert np.nanmax(x[: 19 * recording.rate]) < 10
    assert np.abs(own[39 * recording.rate] - own[35 * recording.rate]).max() < 0.01
    assert least_distance(recording) > 0.45


def test_those_who_find_no_room_take_the_next_ferry():
    boat = ferry(2, 2)
    recording = play(BANKS, crowd(WEST, EAST, count=11), seconds=125, shot={"movers": (boat,)})
    assert 4 <= (recording.positions[16 * recording.rate, :, 0] > 11).sum() <= 9
    assert all_left(recording) and not recording.problems
    assert least_distance(recording) > 0.42


@pytest.mark.parametrize("stay", [4, 5, 6])
def test_a_lift_that_leaves_during_boarding_takes_some_and_comes_back_for_the_rest(stay):
    lift = shuttle("Lift", deck(3, 3), (11.55, 4, 0), (11.55, 4, 4), stay, 5, 5)
    up = crowd(area_place(1, 1, 9, 7), area_place(1, 1, 3, 7, 4), count=12)
    recording = play(LANDINGS, up, seconds=95, shot={"movers": (lift,)})
    (x, _, z), own = np.moveaxis(recording.positions, 2, 0), in_space_of(lift, recording)
    assert 0 < (z[round((stay + 2.5) * recording.rate)] > 1).sum() < 12
    assert np.abs(own[x > 10.1][:, 2]).max() < 0.05
    assert all_left(recording) and not recording.problems


def test_a_lift_carries_people_both_ways():
    lift = shuttle("Lift", deck(3, 3), (11.55, 4, 0), (11.55, 4, 4), 14, 5, 3)
    low, high = area_place(1, 1, 4, 7), area_place(1, 1, 4, 7, 4)
    recording = play(
        LANDINGS, crowd(low, high, count=8), crowd(high, low, 1, count=8), seconds=70, shot={"movers": (lift,)}
    )
    assert all_left(recording) and not recording.problems


def test_nobody_waits_for_a_ferry_who_walks_round_sooner():
    boat = shuttle("Ferry", deck(4, 4), (21.9, 4), (12.1, 4), 20, 8, 2)
    recording = play([*BANKS, plane(0, 8, 34, 10)], crowd(WEST, EAST, count=6), seconds=40, shot={"movers": (boat,)})
    assert all_left(recording)


def test_a_ferry_is_taken_where_it_saves_a_long_way_round():
    ground = [plane(0, 0, 10, 60), plane(24, 0, 34, 60), plane(10, 58, 24, 60)]
    recording = play(ground, crowd(WEST, EAST, count=6), seconds=40, shot={"movers": (ferry(),)})
    assert all_left(recording) and np.nanmax(recording.positions[..., 1]) < 8


def test_people_stand_fixed_on_a_turning_deck_and_turn_with_it():
    table = mover("Deck", deck(8, 8), (0, 0, 0, 1), (20, 0, 0, 1, 2 * np.pi), eased=False)
    spot = area_place(-3, -3, 3, 3, 1)
    recording = play(plane(-9, -9, 9, 9), standing(spot, 8), seconds=15, shot={"movers": (table,)})
    own, turned = in_space_of(table, recording), np.unwrap(recording.headings, axis=0)
    assert np.abs(own - own[0]).max() < 0.002
    assert turned[-1] - turned[0] == pytest.approx(1.5 * np.pi, abs=0.02)


def test_people_walk_over_a_turning_deck():
    table = mover("Deck", crate(6, 6, 0.1), (0, 17, 4), (60, 17, 4, 0, 3 * np.pi), eased=False)
    recording = play(plane(0, 0, 34, 8), crowd(WEST, EAST, count=12), seconds=45, shot={"movers": (table,)})
    is_on = (np.abs(in_space_of(table, recording)[..., :2]) < 2.9).all(axis=2)
    assert is_on.any(axis=0).sum() > 8 and recording.positions[is_on][:, 2] == pytest.approx(0.1, abs=0.01)
    assert all_left(recording) and not recording.problems


def test_people_board_for_a_goal_that_is_aboard_and_leave_with_it():
    train = mover("Train", deck(4, 8), (0, 12.1, 4), (20, 12.1, 4), (30, 12.1, 60))
    riders = crowd(WEST, area_place(11, 1, 13.5, 7), count=10, arrival="STAY")
    recording = play(BANKS[0], riders, seconds=30, shot={"movers": (train,)})
    assert (last_places(recording)[:, 1] > 55).all() and not recording.problems


def test_those_whom_the_last_ferry_leaves_behind_are_listed():
    boat = mover("Ferry", deck(4, 4), (0, 12.1, 4), (1, 12.1, 4), (9, 21.9, 4))
    recording = play(BANKS, crowd(WEST, EAST, count=5), seconds=25, shot={"movers": (boat,)})
    assert kinds(recording) == ["NO_WAY"] and '"Ferry"' in recording.problems[0].message
    assert (last_places(recording)[:, 0] < 10).all()


def test_a_keyed_plank_is_walked_over_with_no_stop_on_it():
    plank = mover("Plank", crate(15, 1.4, 0.05), (0, 17, 4, 3), (2, 17, 4, 0), (45, 17, 4, 0), (47, 17, 4, 3))
    recording = play(BANKS, crowd(WEST, EAST, count=25), seconds=45, shot={"movers": (plank,)})
    speeds, x = np.linalg.norm(np.diff(recording.positions, axis=0), axis=2), recording.positions[1:, :, 0]
    assert all_left(recording) and speeds[(x > 12) & (x < 23)].min() * recording.rate > 0.2


def test_people_cross_a_plank_at_once_to_wait_for_the_lift_beyond_it():
    plank = mover("Plank", crate(15, 1.4, 0.05), (0, 17, 4, 3), (2, 17, 4, 0))
    lift = mover(
        "Lift", deck(4, 4), (0, 36.05, 4, 4), (35, 36.05, 4, 4), (38, 36.05, 4), (48, 36.05, 4), (52, 36.05, 4, 4)
    )
    up = crowd(WEST, area_place(25, 1, 28, 7, 4), count=10)
    recording = play([*BANKS, block(24, 0, 34, 8, 3.8, 4)], up, seconds=70, shot={"movers": (plank, lift)})
    assert (recording.positions[34 * recording.rate, :, 0] > 29).all() and all_left(recording)


def test_a_ferry_that_bobs_at_its_berth_is_boarded():
    boat = ferry(rounds=1)
    boat.matrices[:, 2, 3] = 0.15 * np.sin(3 * np.arange(len(boat.matrices)) / boat.rate)
    recording = play(BANKS, crowd(WEST, EAST, count=10), seconds=36, shot={"movers": (boat,)})
    assert all_left(recording) and not recording.problems


def test_a_slow_turntable_that_always_meets_the_floor_is_no_ferry():
    table = mover("Deck", crate(6, 6, 0.1), (0, 17, 4), (200, 17, 4, 0, 3 * np.pi), eased=False)
    shot = Shot(Layout(scenery(plane(0, 0, 34, 8))), (), 30, movers=(table,))
    (outlook,) = finish(outlooks_of({"Adult": still_floor(plane(0, 0, 34, 8))}, shot)).values()
    assert outlook.timetable.is_empty


@pytest.mark.parametrize("how", ["see-saw", "piston"])
def test_people_ride_a_deck_that_tips_or_grows(how):
    if how == "see-saw":
        thing, ground = (
            mover(
                "Plank", deck(14, 2), (0, 17, 4, 1.2, 0, -0.17), (12, 17, 4, 1.2, 0, -0.17), (15, 17, 4, 1.2, 0, 0.17)
            ),
            BANKS,
        )
    else:
        thing, ground = mover("Piston", crate(3, 3), (0, 8, 4), seconds=18), [BANKS[0], block(9.6, 0, 34, 8, 2.8, 3)]
        thing.matrices[:, 2, 2] = np.interp(np.arange(len(thing.matrices)) / thing.rate, (12, 17), (0.05, 3))
    goal = area_place(30, 1, 33, 7, 3 * (how == "piston"))
    recording = play(ground, crowd(area_place(1, 1, 4, 7), goal, count=5), seconds=42, shot={"movers": (thing,)})
    assert all_left(recording) and not recording.problems


def test_nobody_sets_foot_on_a_drawbridge_too_late_to_cross_it():
    leaf = block(0, -1.5, 14.2, 1.5, -0.1, 0.05)
    bridge = mover("Bridge", leaf, (0, 9.9, 4), (24, 9.9, 4), (32, 9.9, 4, 0, 0, -1.4))
    recording = play(BANKS, crowd(WEST, EAST, count=20, entry=20), seconds=40, shot={"movers": (bridge,)})
    assert kinds(recording) == ["NO_WAY"] and 4 < recording.problems[0].count < 16


@pytest.mark.parametrize("how", ["jumps", "is hidden"])
def test_sources_and_goals_stay_aboard_a_train_whatever_it_does(how):
    train = mover(
        "Train", deck(4, 8), (0, 12.1, 204), (1, 12.1, 204), (1.05 if how == "jumps" else 4, 12.1, 4), seconds=5
    )
    train.is_shown[20:100] = how == "jumps"
    aboard = area_place(11, 201, 13.5, 207)
    crowds = crowd(aboard, WEST, count=4, delay=6), crowd(WEST, aboard, 1, count=4)
    recording = play(BANKS[0], *crowds, seconds=25, shot={"movers": (train,)})
    assert all_left(recording) and not recording.problems


def test_a_goal_that_a_crate_has_passed_over_is_where_it_was():
    box = mover("Crate", crate(2, 2), (0, 30, 0), (2, 30, 0), (8, 30, 8))
    walker = crowd(WEST, spot_place(30, 4), count=1, arrival="STAY")
    recording = play(plane(0, 0, 34, 8), walker, seconds=30, shot={"movers": (box,)})
    assert last_places(recording)[0] == pytest.approx([30, 4, 0], abs=0.35)


def test_a_ferry_that_docks_too_far_off_is_named():
    boat = shuttle("Ferry", deck(4, 4), (12.4, 4), (21.6, 4), 5, 5, 1)
    (problem,) = play(BANKS, crowd(WEST, EAST, count=3), seconds=2, shot={"movers": (boat,)}).problems
    assert 'If "Ferry" is the way, have it come within 0.3 m' in problem.message


def test_a_throng_comes_through_a_narrow_gate_and_all_of_it_gets_a_ferry():
    ground = [plane(-20, 0, 10, 8), BANKS[1], block(-5, -1, -4.8, 3.4), block(-5, 4.6, -4.8, 9)]
    throng = crowd(area_place(-19, 1, -6, 7), EAST, count=70)
    recording = play(ground, throng, seconds=150, shot={"movers": (ferry(5, 6, 16, 4),)})
    assert all_left(recording) and not recording.problems


def test_those_who_wait_on_a_narrow_quay_let_others_by():
    boat = shuttle("Ferry", deck(4, 4), (21.9, 4), (12.1, 4), 45, 8, 1)
    waiting = crowd(area_place(8, -4, 9.8, 12), EAST, count=25)
    passing = crowd(area_place(8, -9, 9.8, -6), area_place(8, 16, 9.8, 19), 1, count=4, delay=10)
    recording = play([plane(7.8, -10, 10, 20), BANKS[1]], waiting, passing, seconds=50, shot={"movers": (boat,)})
    assert np.isnan(recording.positions[-1, recording.agents["crowd"] == 1]).all()
