"""Edited people are where they were asked to be, on the floor, with planted feet."""

import numpy as np
import pytest
from editing import TERRAINS, edit, edited, floor_of, remarks, with_trips
from staged import Take, act, acted, person, standing
from walks import RATE, cross, faults_of, level, record, seconds, skinned, steer

from footfall.sim.acts import Deed
from footfall.sim.editing.changes import Bend, Gaze, Move, Retime
from footfall.sim.paths.links import Kind
from footfall.sim.people.looks import FIGURES
from footfall.sim.poses import pose_agent
from footfall.sim.recording import FLIGHT
from footfall.sim.rigs.quaternions import AHEAD, rotate

WHO = person(FIGURES[0].name)


def faults(recording, on):
    poses = pose_agent(WHO.character, recording, floor_of(on).world, 0, np.arange(0, recording.seconds, 1 / 24))
    return faults_of(skinned(poses), TERRAINS[on], 24)


def misfacing(recording):
    """The most radians between the heading and the way that it goes."""
    steps = np.diff(recording.offsets[:, 0, 0] + 1j * recording.offsets[:, 0, 1])
    headings = (recording.headings[1:, 0] + recording.headings[:-1, 0]) / 2
    return np.abs(np.angle(steps * np.exp(-1j * headings)))[np.abs(steps) > 0.01].max()


@pytest.mark.parametrize(
    "change", [Move((6, 1, 0)), Move(angle=np.pi / 2, time=3), Bend((1.8, 0, 0), 0, 6)], ids=["move", "turn", "bend"]
)
def test_one_who_is_put_on_stairs_climbs_them_with_planted_feet_and_faces_the_way(change):
    terrain, is_moved = TERRAINS["stairs"], isinstance(change, Move) and not change.angle
    walk = cross(terrain, -8 if is_moved else -0.5, 0 if is_moved else -np.pi / 2, 6, 0.7)
    result = edited(walk, edit(change, 0), on="stairs")
    x, y, z = result.posed.offsets[:, 0].T
    assert z.max() > 0.6
    assert np.mean(np.abs(z - terrain.height(x, y)) < 1e-4) > 0.95  # at an edge, either tread will do
    assert (remarks(result)[0][:2], misfacing(result.posed) < 0.05) == (("", ()), True)
    found = faults(result.posed, "stairs")
    assert (found.slide < 3, found.floating < 3, found.sunk < 3) == (True, True, True), found


def test_a_move_turns_about_its_pivot_and_a_turn_about_each_ones_place():
    walk = cross(level(), 2, 0, 4, 1.0)
    assert edited(walk, edit(Move((0, 1, 0), np.pi / 2, (1, 0, 0)), 0)).posed.positions[0, 0] == pytest.approx(
        (1, 2, 0), abs=1e-5
    )
    assert edited(walk, edit(Move(angle=np.pi, time=1), 0)).posed.positions[[0, RATE], 0, 0] == pytest.approx(
        (4, 3), abs=1e-4
    )


def test_a_place_with_no_floor_is_named_with_its_frame_until_a_later_edit_mends_it():
    walk, over = cross(TERRAINS["gap"], -9, 0, 4, 1.0), edit(Move((7, 0, 0)), 0)
    (remark,) = remarks(edited(walk, over, on="gap"))
    assert remark.fault.startswith(
        ("There is no floor under agent 0 on frame 5", "There is no floor under agent 0 on frame 49")
    )
    assert [one.fault for one in remarks(edited(walk, over, edit(Move((5, 0, 0)), 0), on="gap"))] == ["", ""]


def test_a_jump_stays_one_along_its_gap_and_is_walked_where_there_is_ground():
    x = seconds(4) * 2 - 4
    leap = record(level(), x, 0, 0)
    first, last = np.searchsorted(x, (-0.3, 1.5))
    leap = with_trips(leap, (0, Kind.JUMP, first, last))
    along, away = (edited(leap, edit(Move(shift), 0), on="gap") for shift in ((0.1, 2, 0), (20, 0, 0)))
    assert (len(along.posed.trips), len(away.posed.trips)) == (1, 0)
    assert remarks(along)[0].fault == remarks(away)[0].fault == ""
    assert "no floor" in remarks(edited(leap, edit(Move((-1, 0, 0)), 0), on="gap"))[0].fault
    bent = edited(leap, edit(Bend((0, 1, 0), 0, 4), 0), on="gap").posed
    assert np.array_equal(bent.offsets[first : last + 1], leap.offsets[first : last + 1])
    late = edited(leap, edit(Retime(0.5), 0), on="gap").posed
    assert late.offsets[late.trips["first"][0], 0] == pytest.approx(leap.offsets[first, 0], abs=0.1)


def test_one_who_sits_takes_the_seat_along_to_another_level():
    sitter = acted(standing(WHO, 6, -3), act(Deed.SIT, 0, 6, point=(-3.25, 0, 0.45), facing=0))
    moved = edited(sitter, edit(Move((10, 0, 0), np.pi / 2, (-3, 0, 0)), 0), on="stairs").posed
    before, after = (Take(WHO, one, [3], TERRAINS["stairs"]).joints[0] for one in (sitter, moved))
    assert after == pytest.approx(np.c_[7 - before[:, 1], before[:, 0] + 3, before[:, 2] + 1.7], abs=0.005)


def test_a_bend_reaches_its_handle_leaves_the_rest_alone_and_does_not_move_one_who_waits():
    times = seconds(10)
    walk = steer(level(), 1.2 * (np.abs(times - 5) > 1), 0)
    bent = edited(walk, edit(Bend((0, 1.5, 0), 2, 8), 0)).posed
    is_outside = np.abs(times - 5) >= 3
    assert np.array_equal(bent.offsets[is_outside], walk.offsets[is_outside])
    assert bent.offsets[np.abs(times - 5) < 0.9, 0, 1] == pytest.approx(1.5, abs=0.01)
    assert faults(bent, "level").slide < 3


@pytest.mark.parametrize(("delay", "speed"), [(1.5, 1), (-1.5, 1), (0, 0.6), (0.5, 1.5)])
def test_one_who_is_retimed_passes_the_same_places_at_other_times_and_does_not_slide(delay, speed):
    walk = acted(cross(level(), 0, 0, 6, 1.2), act(Deed.LOOK, 3, 4, point=(9, 9, 1)))
    retimed = edited(walk, edit(Retime(delay, speed), 0)).posed
    places, _, _, present = retimed.sample(np.array([0, delay + 3 / speed, 6]))
    assert (places[1, 0, 0], present.all()) == (pytest.approx(3.6, abs=0.01), True)
    assert retimed.acts["start"][0] == pytest.approx(delay + 3 / speed)
    assert faults(retimed, "level").slide < 3


def test_a_life_within_the_shot_is_shifted_whole_and_a_bird_does_not_wait_in_the_air():
    late = edited(cross(level(), 0, 0, 4, first=RATE), edit(Retime(1), 0)).posed
    assert late.agents["first"][0] == 2 * RATE
    bird = with_trips(cross(level(), 0, 0, 4), (0, FLIGHT, 0, 9 * RATE))
    bird.agents["flies"] = True
    flown = edited(bird, edit(Retime(1), 0), edit(Move((0, 0, 3)), 0)).posed
    assert (flown.agents["first"][0], flown.trips["first"][0], flown.offsets[-1, 0, 2]) == (RATE, RATE, 3)
    assert "out of the shot" in remarks(edited(bird, edit(Retime(60), 0)))[0].notes[0]


def test_a_gaze_follows_its_target_over_its_frames_in_place_of_an_earlier_look():
    watcher = acted(standing(WHO, 10), act(Deed.LOOK, 0, 10, point=(3, -2, 1.6)))
    target = np.c_[np.full(len(seconds(10)), 4), seconds(10) - 3, np.full(len(seconds(10)), 1.6)]
    take = Take(WHO, edited(watcher, edit(Gaze(2, 7, target.tobytes()), 0)).posed, [1.5, 4, 6, 9])
    ways = rotate(take.turns[:, take.skeleton.eyes[0]], AHEAD)
    assert np.arctan2(ways[:, 1], ways[:, 0]) == pytest.approx(np.arctan2([-2, 1, 3, -2], [3, 4, 4, 3]), abs=0.06)
