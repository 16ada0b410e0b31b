import dataclasses

import numpy as np
import pytest
from crowding import all_left, area_place, crowd, last_places, least_distance, play
from directed import acting, behavior, empty, staged
from soups import block, plane, scenery
from stirring import crate, deck, in_space_of, kinds, mover, standing

from footfall.sim.layout import Area, Layout, Volume
from footfall.sim.navigation import floor_steps
from footfall.sim.profiles import ADULT, Profile
from footfall.sim.progress import finish
from footfall.sim.run import simulate
from footfall.sim.settings import AreaSettings
from footfall.sim.shot import Shot
from footfall.sim.steering.routing import Routing

WEST, EAST = area_place(1, 1, 4, 7), area_place(26, 1, 29, 7)
HALL = plane(0, 0, 30, 8)


def wall(*doors):
    """Across the hall, with doorways of 1.6 m."""
    ends = np.r_[-1, np.add.outer(doors, (-0.8, 0.8)).ravel(), 40].reshape(-1, 2)
    return [block(14.9, south, 15.1, north, 0, 3) for south, north in ends]


def door(y, *keys, **more):
    """A key is a time and whether it is open."""
    return mover("Door", crate(0.1, 1.7, 2.4), *((time, 15, y + 1.7 * is_open) for time, is_open in keys), **more)


def crossed_at(recording):
    return recording.positions[(recording.positions[..., 0] > 15).argmax(axis=0), np.arange(len(recording.agents)), 1]


def depth_in(thing, recording):
    """The most that a body is inside its box."""
    own, half = in_space_of(thing, recording), thing.vertices.max(axis=0)
    gaps = np.linalg.norm(np.maximum(np.abs(own[..., :2]) - half[:2], 0), axis=2)
    return np.max(0.25 - gaps[(own[..., 2] > -1.7) & (own[..., 2] < half[2] - 0.01)], initial=0)


@pytest.mark.parametrize("is_physical", [False, True])
def test_a_door_that_shuts_on_a_planned_route_sends_people_to_the_other(is_physical):
    leaf = door(4, (0, 1), (4, 1), (5, 0), is_physical=is_physical)
    recording = play([plane(0, 0, 30, 20), *wall(4, 17)], crowd(WEST, EAST, count=10), shot={"movers": (leaf,)})
    assert all_left(recording) and not recording.problems
    assert (crossed_at(recording) > 16).all()


def test_people_wait_before_the_only_door_until_it_opens():
    leaf = door(4, (0, 0), (20, 0), (21, 1))
    recording = play([HALL, *wall(4)], crowd(WEST, EAST, count=12), seconds=50, shot={"movers": (leaf,)})
    waiting = recording.positions[18 * recording.rate : 20 * recording.rate]
    assert ((waiting[..., 0] > 10) & (waiting[..., 0] < 14.7)).all() and np.ptp(waiting, axis=0).max() < 0.02
    assert all_left(recording) and not recording.problems
    assert least_distance(recording) > 0.45


@pytest.mark.parametrize("shuts", [9, 10, 11])
def test_a_door_that_shuts_on_a_stream_goes_through_nobody(shuts):
    leaf = door(4, (0, 1), (shuts, 1), (shuts + 1.5, 0), (20, 0), (21, 1))
    recording = play([HALL, *wall(4)], crowd(WEST, EAST, count=25), shot={"movers": (leaf,)})
    assert all_left(recording) and not recording.problems
    assert depth_in(leaf, recording) < 0.1


def test_a_door_that_opens_is_a_shortcut_for_those_on_their_way_round():
    leaf = door(4, (0, 0), (3, 0), (4, 1))
    recording = play(
        [plane(0, 0, 30, 36), *wall(4, 33)], crowd(WEST, EAST, count=6), seconds=40, shot={"movers": (leaf,)}
    )
    assert all_left(recording) and (crossed_at(recording) < 5).all()


def test_people_get_out_of_the_way_of_a_crate_that_slides_through_them():
    sled = mover("Sled", crate(2, 2, 1.2), (0, 2, 4), (2, 2, 4), (14, 28, 4), is_physical=True)
    recording = play(HALL, standing(area_place(8, 2, 22, 6), 20), seconds=16, shot={"movers": (sled,)})
    assert depth_in(sled, recording) < 0.15 and not recording.problems
    assert np.linalg.norm(np.diff(recording.positions, axis=0), axis=2).max() * recording.rate < 4


def test_people_get_out_from_under_a_load_that_comes_down():
    load = mover("Load", crate(3, 3, 1), (0, 15, 4, 6), (2, 15, 4, 6), (8, 15, 4, 0))
    recording = play(HALL, standing(area_place(14, 3, 16, 5), 5), seconds=10, shot={"movers": (load,)})
    assert depth_in(load, recording) < 0.05 and not recording.problems


@pytest.mark.parametrize("height", [1.2, 4])
def test_those_whose_floor_vanishes_fall_and_are_listed(height):
    stage = mover("Stage", deck(4, 4), (0, 15, 4, height), shown=(-1, 3), seconds=8)
    recording = play(HALL, standing(area_place(14, 3, 16, 5, height), 4), seconds=8, shot={"movers": (stage,)})
    assert kinds(recording) == ["FELL"] and recording.problems[0].count == 4
    assert recording.positions[round(2.9 * recording.rate), :, 2] == pytest.approx(height)
    assert last_places(recording)[:, 2] == pytest.approx(0, abs=0.01)


def test_a_fall_with_nothing_below_ends_out_of_the_shot():
    raft = mover("Raft", deck(4, 4), (0, 40, 4), shown=(-1, 2), seconds=8)
    recording = play(HALL, standing(area_place(39, 3, 41, 5), 3), seconds=8, shot={"movers": (raft,)})
    assert kinds(recording) == ["FELL"] and all_left(recording)


def test_a_plank_that_falls_into_place_is_crossed():
    plank = mover("Plank", crate(5, 1.4, 0.05), (0, 15, 4, 5), (12, 15, 4, 5), (13, 15, 4, 0), is_physical=True)
    banks = [plane(0, 0, 13, 8), plane(17, 0, 30, 8)]
    recording = play(banks, crowd(WEST, EAST, count=6), seconds=40, shot={"movers": (plank,)})
    assert all_left(recording) and not recording.problems
    assert np.nanmax(recording.positions[: 12 * recording.rate, :, 0]) < 13


def test_people_step_down_onto_a_crate_that_they_could_not_climb_from():
    nimble = Profile("Nimble", dataclasses.replace(ADULT.body, step_down=0.7))
    step = mover("Crate", crate(1.2, 2, 0.3), (0, 20, 4), (5, 15.6, 4))
    down = crowd(area_place(1, 1, 4, 7, 0.9), EAST, count=4, profile=nimble)
    recording = play([block(0, 0, 15, 8, -1, 0.9), HALL], down, seconds=40, shot={"movers": (step,)})
    assert all_left(recording) and not recording.problems and len(recording.trips) == 4


def test_two_sizes_of_people_have_each_their_own_changing_floor():
    small = Profile("Small", dataclasses.replace(ADULT.body, radius=0.15, height=1.0))
    beam = mover("Beam", crate(1, 9, 0.6), (0, 15, 4, 1.2), (25, 15, 4, 1.2), (26, 15, 4, 3))
    crowds = crowd(WEST, EAST, count=4), crowd(WEST, EAST, 1, count=4, profile=small)
    recording = play(HALL, *crowds, seconds=45, shot={"movers": (beam,)})
    is_early = (recording.positions[: 25 * recording.rate, :, 0] > 16).any(axis=0)
    assert (is_early == (recording.agents["crowd"] == 1)).all() and all_left(recording)


def test_only_those_whose_routes_a_move_touches_plan_again(monkeypatch):
    planned, plan = [], Routing.plan_steps
    monkeypatch.setattr(Routing, "plan_steps", lambda self, rows: planned.extend(rows) or plan(self, rows))
    ground = [plane(0, 0, 30, 20), *(block(x, y, x + 0.5, y + 0.5, 0, 3) for x in range(6, 25, 3) for y in (8, 11, 14))]
    box = mover("Crate", crate(), (0, 15, 2), (2, 15, 2), (6, 15, 6))
    far = crowd(area_place(1, 17, 3, 19), area_place(27, 17, 29, 19), 1, count=3)
    recording = play(ground, crowd(WEST, EAST, count=3), far, seconds=7, shot={"movers": (box,)})
    assert sorted(np.bincount(planned) > 5) == [False] * 3 + [True] * 3 and not recording.problems


def test_people_do_not_foresee_a_floor_that_is_keyed_to_drop_away():
    tile = mover("Tile", deck(4, 8), (0, 15, 4), (12, 15, 4), (14, 15, 4, -30))
    recording = play(
        [plane(0, 0, 13, 8), plane(17, 0, 30, 8)],
        crowd(WEST, EAST, count=30, entry=8),
        seconds=16,
        shot={"movers": (tile,)},
    )
    assert recording.problems[0].kind == "FELL" and recording.problems[0].count > 3


def test_those_whose_deck_jumps_away_fall():
    stage = mover("Stage", deck(4, 4), (0, 15, 4, 1.5), (2, 15, 4, 1.5), (2.04, 45, 4, 1.5), seconds=5)
    recording = play(HALL, standing(area_place(14, 3, 16, 5, 1.5), 3), seconds=5, shot={"movers": (stage,)})
    assert kinds(recording) == ["FELL"] and last_places(recording)[:, 2] == pytest.approx(0, abs=0.01)


def test_an_exit_is_chosen_where_a_thing_has_cut_the_floor():
    leaving = acting(behavior("choose_exit", exits=empty("Exit", (0, 5, 0))), count=4)
    recording = staged(leaving, seconds=20, shot={"movers": (mover("Box", crate(), (0, 5, -4), (9, 6, -4)),)})
    assert np.linalg.norm(last_places(recording) - (0, 5, 0), axis=1).max() < 1.5


def test_nobody_appears_inside_a_crate_that_has_been_set_down_on_their_source():
    box = mover("Crate", crate(4, 4), (0, 2.5, 6, 9), (2, 2.5, 6))
    recording = play(HALL, crowd(WEST, EAST, count=8, delay=3, entry=2), seconds=8, shot={"movers": (box,)})
    assert np.nanmax(recording.positions[recording.agents["first"], np.arange(8), 1]) < 4
    assert kinds(recording) == ["NO_ROOM"]


def test_people_keep_out_of_costly_ground_while_a_thing_creeps_across_their_route():
    posts = [block(x, y, x + 0.3, y + 0.3, 0, 3) for x in range(24, 58, 4) for y in (3, 9, 15)]
    points, faces = block(12, -1, 20, 13, -1, 1)
    layout = Layout(
        scenery(plane(0, 0, 60, 20), *posts, volumes=(Volume("Mud", 0, points[faces]),)),
        (Area("Mud", AreaSettings(10)),),
    )
    box = mover("Crate", crate(), (0, 49, 5), (20, 49, 6), eased=False)
    shot = Shot(layout, (crowd(WEST, area_place(56, 3, 59, 7), count=8),), 20, movers=(box,))
    x, y, _ = finish(simulate(shot, {"Adult": finish(floor_steps(layout, ADULT))})).positions.T
    assert x.max() > 15 and not ((x > 13) & (x < 19) & (y < 12)).any()
