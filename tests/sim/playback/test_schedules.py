"""Schedules of shared clips, against the poses that a bake would have."""

from dataclasses import replace

import numpy as np
import pytest
from beasts import beast
from scheduled import Replay, schedule_of
from staged import Person, act, acted, standing
from walks import RATE, WALKS, Terrain, cross, level, record, seconds, strips, together

from footfall.sim.acts import Deed
from footfall.sim.birds.pigeon import pigeon_skeleton
from footfall.sim.characters import Character, reference_character
from footfall.sim.paths.links import Kind
from footfall.sim.recording import FLIGHT, TRIP

HUMAN, LEVEL = reference_character(), level()
SEAT = (-0.3, 0, 0.44)


def still(*acts, length=8):
    return Replay(HUMAN, acted(standing(Person(HUMAN, 1.68), length, look=4), *acts), LEVEL)


@pytest.mark.parametrize("name", ["0.3 m/s", "0.7 m/s", "1.34 m/s", "start and stop", "back", "up stairs"])
@pytest.mark.parametrize(("look", "height"), [(3, 1.7), (8, 1.25)])
def test_a_walk_keeps_in_step_with_the_bake_and_its_feet_do_not_skate(name, look, height):
    terrain, make = WALKS[name]
    replay = Replay(HUMAN, make(terrain, look=look, height=height), terrain)
    assert replay.misses.mean() < (0.06 if name == "up stairs" else 0.03)
    assert replay.slide(replay.played) < replay.slide(replay.baked) + (0.07 if name == "back" else 0.04)
    assert replay.jolt() < 0.04


@pytest.mark.parametrize(("speed", "role"), [(1.85, "WALK"), (2.4, "RUN"), (4, "RUN")])
def test_nobody_changes_between_a_walk_and_a_run_at_a_steady_speed(speed, role):
    replay = Replay(HUMAN, cross(LEVEL, 0, 0, 8, speed), LEVEL)
    assert {spell.clip().role for spell in replay.schedule.spells} == {role}
    assert replay.misses.mean() < 0.04


@pytest.mark.parametrize("name", ["1.34 m/s", "start and stop", "corner"])
def test_footsteps_are_when_and_where_the_played_feet_come_to_rest(name):
    terrain, make = WALKS[name]
    replay = Replay(HUMAN, make(terrain, look=2), terrain)
    steps, ankles = replay.schedule.footsteps, [leg.foot for leg in HUMAN.skeleton.legs]
    assert (np.diff(steps["foot"]) == 0).sum() <= (name == "start and stop")
    moving = np.linalg.norm(np.diff(replay.baked[:, ankles], axis=0), axis=2) > 0.03
    assert abs(len(steps) - (moving[:-1] & ~moving[1:]).sum()) <= 2
    for time, foot, place in steps[steps["time"] > 0.3].tolist():
        before, now, after = (replay.at(time + wait)[ankles[foot]] for wait in (-0.2, 0, 0.2))
        assert np.linalg.norm(after - now) < 0.12
        assert np.linalg.norm(now - before) > np.linalg.norm(after - now)
        assert np.linalg.norm((now - place)[:2]) < 0.06
        assert abs(place[2]) < 0.05


def test_a_long_stand_goes_through_the_idles_of_the_bake_on_one_key():
    replay = still(length=60)
    assert len(set(replay.names)) > 1
    assert len(replay.schedule.path.times) == 1
    assert replay.misses.mean() < 0.01


@pytest.mark.parametrize(
    ("acts", "clip"),
    [
        ([act(Deed.SIT, 1, 7, point=SEAT)], "Sit Down"),
        ([act(Deed.SIT, -9, 99, point=SEAT), act(Deed.PLAY, 2, 6, cue="CLAP")], "Clap, seated"),
        ([act(Deed.SIT, -9, 99, point=SEAT), act(Deed.RISE, 2, 6), act(Deed.PLAY, 2, 6, cue="CLAP")], "Clap"),
        ([act(Deed.PLAY, 1, 6, cue="WAVE", side=1)], "Wave, left hand"),
        ([act(Deed.PLAY, 1, 6, cue="SORRY")], "Sorry"),
        ([act(Deed.FALL, 2, 99, facing=2.5)], "Fall"),
    ],
)
def test_acts_play_when_and_where_the_bake_has_them(acts, clip):
    replay = still(*acts)
    assert any(name.startswith(clip) for name in replay.names)
    assert replay.misses.mean() < 0.04
    assert np.median(replay.misses.max(axis=1)) < 0.15
    assert replay.jolt() < 0.05


def test_one_who_phones_on_the_way_walks_on_with_a_hand_at_the_ear():
    replay = Replay(HUMAN, acted(cross(LEVEL, 0, 0, 8), act(Deed.PLAY, 1, 7, cue="PHONE")), LEVEL)
    assert replay.misses[3 * 24 : 5 * 24, HUMAN.skeleton.arms[1].hand].max() < 0.1
    assert replay.slide(replay.played) < 0.04


@pytest.mark.parametrize(
    ("kind", "rise", "gap", "length", "role"),
    [(Kind.JUMP, 0, 1.2, 0.75, "JUMP"), (Kind.LADDER, 3, 0, 6, "CLIMB"), (Kind.SWIM, 0, 6, 8, "SWIM")],
)
def test_on_a_link_its_clip_plays_with_the_hips_where_the_bake_has_them(kind, rise, gap, length, role):
    times, terrain = seconds(length + 6), strips((-99, 0, 0, 0), (0, gap + 1e-6, -5, -5), (gap + 1e-6, 99, rise, rise))
    x = np.interp(times, (0, 3, 2.5 + length, 3 + length, 6 + length), (-4, -0.3, gap - 0.3, gap + 0.3, gap + 4))
    z = np.interp(times, (3, 2.5 + length), (0, rise))
    trips = np.array([(0, kind, 3 * RATE, round((3 + length) * RATE))], TRIP)
    replay = Replay(HUMAN, replace(record(Terrain(lambda *_: z, None), x, 0, 0), trips=trips), terrain)
    assert role in {spell.clip().role for spell in replay.schedule.spells}
    during = (replay.times > 3.05) & (replay.times < 2.4 + length)
    assert replay.misses[during, 0].max() < 0.04
    assert np.median(replay.misses[during]) < 0.08


@pytest.mark.parametrize("speed", [0.6, 3])
def test_a_beast_keeps_in_step_on_four_feet(speed):
    replay = Replay(beast("dog"), cross(LEVEL, 0, 0, 8, speed, height=1.0), LEVEL)
    assert replay.misses.mean() < 0.03
    counts = np.bincount(replay.schedule.footsteps["foot"])
    assert len(counts) == 4
    assert np.ptp(counts) <= 2


def test_a_bird_takes_off_banks_and_beats_its_wings_with_the_bake():
    angles = np.maximum(seconds(8) - 2, 0)
    course = record(Terrain(lambda *_: angles, None), 8 * np.sin(angles), 8 - 8 * np.cos(angles), angles, height=0.3)
    flight = replace(course, trips=np.array([(0, FLIGHT, 2 * RATE, 9 * RATE)], TRIP))
    replay = Replay(Character("Pigeon", pigeon_skeleton()), flight, LEVEL)
    assert replay.names[0] == "Rest"
    assert replay.misses[replay.times > 3].mean() < 0.02
    assert not len(replay.schedule.footsteps)


def test_walk_styles_limit_the_walks_that_a_character_has():
    crowd, piece = together([cross(LEVEL, 0, 0, 3, look=look) for look in range(12)]), LEVEL.floor().world

    def styles(most):
        firsts = (schedule_of(HUMAN, crowd, piece, row, most).spells[0].clip().name for row in range(12))
        return len({name.split()[0] for name in firsts})

    assert styles(1) == 1 < styles(2) < styles(9)


def test_a_cut_plays_as_the_whole_does_even_in_a_fade():
    terrain, make = WALKS["start and stop"]
    replay = Replay(HUMAN, make(terrain), terrain)
    whole = replay.schedule
    times = whole.spells[2].start + np.linspace(0.05, 1.5, 9)
    wanted, replay.schedule = [replay.at(time) for time in times], whole.cut(times[0], times[-1])
    assert len(replay.schedule.spells) < len(whole.spells)
    assert np.allclose([replay.at(time) for time in times], wanted)


@pytest.mark.parametrize("samples", [1, 2, 5])
def test_the_shortest_life_has_a_schedule(samples):
    brief = record(LEVEL, np.arange(samples) / RATE, 0, 0, first=7)
    path, spells, _ = schedule_of(HUMAN, brief, LEVEL.floor().world, 0, 2)
    assert np.abs(path.at(np.array([7 / RATE])).places).max() < 0.05
    assert spells[0].start == 7 / RATE
