"""The skinned body against ground whose height is known by formula."""

import dataclasses

import numpy as np
import pytest
from staged import Take, person
from walks import (
    RUNS,
    WALKS,
    crags,
    cross,
    faults_of,
    joints_of,
    level,
    posed,
    ramp,
    record,
    seconds,
    skinned,
    stairs,
    steer,
    together,
)

from footfall.sim.people.body import human_skin
from footfall.sim.people.human import human_skeleton
from footfall.sim.people.looks import FIGURES
from footfall.sim.rigs.skeleton import PELVIS

PEOPLE = [(0, 1.55), (1, 1.72), (2, 1.93)]  # look and height
SKELETON = human_skeleton()
ANKLES, KNEES = ([getattr(leg, bone) for leg in SKELETON.legs] for bone in ("foot", "shin"))


def walked(name, look=1, height=1.72, fps=24):
    terrain, walk = (WALKS | RUNS)[name]
    recording = walk(terrain, look=look, height=height)
    return posed(recording, terrain, np.arange(0, recording.seconds, 1 / fps)), terrain


def knee_bends(joints):
    """(T, 2) degrees."""
    upper = joints[:, KNEES] - joints[:, [leg.thigh for leg in SKELETON.legs]]
    lower = joints[:, ANKLES] - joints[:, KNEES]
    return np.degrees(np.arctan2(np.linalg.norm(np.cross(upper, lower), axis=2), (upper * lower).sum(axis=2)))


def footprints(joints):
    """(N, 3) the ankles' places at rest, for each foot."""
    still = np.linalg.norm(np.diff(joints[:, ANKLES], axis=0), axis=2) < 1e-5
    begins = still & ~np.roll(still, 1, axis=0) | still.all(axis=0) & (np.arange(len(still)) == 0)[:, None]
    return [joints[:-1, ankle][begins[:, side]] for side, ankle in enumerate(ANKLES)]


@pytest.mark.parametrize("name", WALKS)
def test_feet_are_planted_and_nothing_pops(name):
    for look, height in PEOPLE:
        poses, terrain = walked(name, look, height)
        faults = faults_of(skinned(poses), terrain, 24)
        assert faults.slide < 0.5
        assert faults.scrape < 15
        assert faults.floating < 2
        assert faults.sunk == 0
        assert faults.pop < 25
        assert np.linalg.norm(np.diff(joints_of(poses)[:, ANKLES], axis=1), axis=2).min() > 0.085 * poses.size


@pytest.mark.parametrize("fps", [12, 30, 60])
@pytest.mark.parametrize("name", ["1.34 m/s", "up stairs", "down stairs", "crush"])
def test_feet_are_planted_at_any_frame_rate(name, fps):
    poses, terrain = walked(name, fps=fps)
    faults = faults_of(skinned(poses), terrain, fps)
    assert faults.slide < 3
    assert faults.floating < 5
    assert faults.sunk == 0


@pytest.mark.parametrize("name", ["2.5 m/s", "3.5 m/s", "5 m/s", "dash"])
def test_runners_fly_between_planted_feet(name):
    poses, terrain = walked(name, fps=120)
    points = skinned(poses)
    lowest = points[..., 2].min(axis=1)
    assert 0.05 < np.mean(lowest > 0.005) < 0.6
    assert lowest.min() > -0.01
    speeds = np.linalg.norm(np.diff(points, axis=0), axis=2).min(axis=1) * 120
    assert np.median(speeds[(lowest[1:] < 0.001) & (lowest[:-1] < 0.001)]) < 0.005
    assert faults_of(points[::5], terrain, 24).pop < 25


def test_a_walk_has_a_persons_proportions():
    poses, _ = walked("1.34 m/s", height=1.75, fps=60)
    joints = joints_of(poses)
    knees, ahead = knee_bends(joints), joints[..., 0] - joints[:, [PELVIS], 0]
    assert 1.3 < np.diff(footprints(joints)[0][1:, 0]).mean() < 1.5  # m in a stride
    assert knees.min() < 12 and 58 < knees.max() < 72
    assert 0.025 < np.ptp(joints[:, PELVIS, 2]) < 0.05
    assert 0.025 < np.ptp(joints[:, PELVIS, 1]) < 0.06
    assert np.corrcoef(ahead[:, SKELETON.names.index("hand.L")], ahead[:, ANKLES[0]])[0, 1] < -0.8


@pytest.mark.parametrize("name", ["up stairs", "down stairs", "up steep stairs", "down shallow stairs"])
def test_stairs_are_taken_one_tread_to_a_step(name):
    poses, terrain = walked(name, fps=60)
    prints = np.concatenate(footprints(joints_of(poses))) - (0, 0, poses.size * SKELETON.joints[ANKLES[0], 2])
    treads = np.unique(terrain.quads[..., 2])[1:-1]
    assert [np.count_nonzero(np.abs(prints[:, 2] - tread) < 0.002) for tread in treads] == [1] * len(treads)


def test_the_body_stays_upright_on_a_slope_while_the_soles_lie_on_it():
    terrain = ramp(0.4, 40)
    poses = posed(cross(terrain, 10, 0, 4, speed=0.9), terrain, np.arange(240) / 60)
    joints, points = joints_of(poses), skinned(poses)
    trunk = joints[:, SKELETON.head] - joints[:, PELVIS]
    assert np.degrees(np.arctan2(trunk[:, 0], trunk[:, 2])).max() < 12
    touching = np.abs(points[..., 2] - terrain.height(points[..., 0], 0)) < 0.001
    sole = np.count_nonzero(human_skin(FIGURES[0]).vertices[:, 2] == 0) // 2
    assert np.mean(touching.sum(axis=1) >= sole) > 0.2


@pytest.mark.parametrize(("start", "heading"), [(-2, 0), (5, np.pi)], ids=["up", "down"])
@pytest.mark.parametrize("terrain", [crags(), stairs(0.16, 0.15, 20)], ids=["crags", "a winder's inside"])
def test_nobody_lunges_or_sinks_where_no_foothold_is_good(terrain, start, heading):
    for look, height in PEOPLE:
        recording = cross(terrain, start, heading, 9, stair_speed=0.5, look=look, height=height)
        poses = posed(recording, terrain, np.arange(216) / 24)
        faults = faults_of(skinned(poses), terrain, 24)
        assert knee_bends(joints_of(poses)).min(axis=1).max() < 80
        assert faults.sunk == 0
        assert faults.pop < 25


def test_a_steep_slope_is_climbed_on_the_balls_of_the_feet():
    terrain = ramp(0.85, 40)
    joints = joints_of(posed(cross(terrain, 10, 0, 4, speed=0.55), terrain, np.arange(96) / 24))
    foot, shin = (
        joints[:, [getattr(leg, bone) for leg in SKELETON.legs]] - joints[:, ANKLES] for bone in ("toe", "shin")
    )
    ankle = np.arctan2(np.linalg.norm(np.cross(foot, shin), axis=2), (foot * shin).sum(axis=2))
    assert np.degrees(ankle).min() > 60  # 112 at rest


@pytest.mark.parametrize(("speed", "length", "turns"), [(0.4, 3, False), (0.65, 0.6, False), (0.65, 4, True)])
def test_someone_backs_up_a_little_or_turns_round_and_never_walks_like_a_crab(speed, length, turns):
    terrain, times = level(), seconds(8)
    speeds = np.where((times > 2) & (times < 2 + length), speed, 0)
    poses = posed(steer(terrain, speeds, 3.1, 0), terrain, times)
    assert np.ptp(poses.facings) > 3 if turns else np.ptp(poses.facings) < 0.1
    assert np.count_nonzero(speeds * np.abs(np.sin(poses.facings - 3.1)) > 0.3) < 10
    assert np.cos(poses.facings[-1]) > 0.99


def test_someone_who_has_walked_a_loop_does_not_spin_to_unwind():
    terrain, times = level(), seconds(10)
    speeds, ways = np.interp(times, (7, 8), (1.2, 0)), np.interp(times, (1, 5), (0, 2 * np.pi))
    assert np.ptp(posed(steer(terrain, speeds, ways, 0), terrain, times[times > 6]).facings) < 0.1


@pytest.mark.parametrize("distance", [0.13, 0.14, 0.15])
def test_a_swinging_foot_clears_a_plinth_beside_its_way(distance):
    terrain = level()
    plinth = [[(2, distance, 0.17), (2.2, distance, 0.17), (2.2, 1, 0.17), (2, 1, 0.17)]]
    terrain = terrain._replace(
        height=lambda x, y: 0.17 * ((x > 2) & (x < 2.2) & (y > distance)), quads=np.vstack([terrain.quads, plinth])
    )
    for look in range(6):
        poses = posed(cross(terrain, 0, 0.03, 3, look=look), terrain, np.arange(180) / 60)
        assert faults_of(skinned(poses), terrain, 60).sunk == 0


def test_a_child_finds_the_ground_beyond_a_high_step():
    for name in ("up a high step", "down a high step"):
        poses, terrain = walked(name, height=0.85)
        assert faults_of(skinned(poses), terrain, 24).sunk == 0


def test_someone_who_stands_takes_no_steps_and_someone_who_turns_does():
    terrain, jitter = level(), np.random.default_rng(0).normal(0, 0.005, (3, 61))
    standing = joints_of(posed(record(terrain, *jitter), terrain, np.arange(144) / 24))
    assert np.ptp(standing[:, ANKLES], axis=0).max() < 0.002
    turning = joints_of(walked("turn on the spot")[0])
    assert all(3 <= len(prints) <= 8 for prints in footprints(turning))


def test_a_walker_who_stops_closes_up_its_feet():
    joints = joints_of(walked("start and stop")[0])[-1]
    assert np.abs(joints[ANKLES, 0] - joints[PELVIS, 0]).max() < 0.08


def test_people_appear_in_mid_stride_and_out_of_step():
    terrain = level()
    recording = together([cross(terrain, 0, 0, 1, look=look, first=10) for look in range(30)])
    ankles = np.array([joints_of(posed(recording, terrain, np.ones(1), row))[0, ANKLES, 0] for row in range(30)])
    assert np.histogram(np.diff(ankles), 4, (-0.8, 0.8))[0].min() >= 2


def test_a_pose_depends_on_the_time_alone_and_not_on_which_others_are_asked_for():
    terrain = stairs()
    recording = together([cross(terrain, -3, 0, 8, stair_speed=0.7, look=look) for look in range(2)])
    times = np.arange(192) / 24
    whole = posed(recording, terrain, times, 1)
    for chosen in (np.array([77]), np.arange(60, 100), np.array([150, 3, 90])):
        part = posed(recording, terrain, times[chosen], 1)
        for name in ("places", "facings", "rotations", "shifts"):
            assert np.array_equal(getattr(part, name), getattr(whole, name)[chosen])


def test_quaternions_keep_their_sign_through_spins():
    terrain = level()
    poses = posed(steer(terrain, 0.3, seconds(8) * 3), terrain, np.arange(192) / 24)
    assert (poses.rotations[1:] * poses.rotations[:-1]).sum(axis=2).min() > 0.9


def test_with_no_ground_underfoot_the_recorded_height_stands_in():
    terrain = level()
    recording = cross(terrain, 500, 0, 3)
    recording.offsets[..., 2] = 7
    lowest = skinned(posed(recording, terrain, seconds(3)))[..., 2].min(axis=1)
    assert np.abs(lowest - 7).max() < 0.01


@pytest.mark.parametrize("rate", [5, 60])
@pytest.mark.parametrize("height", [0.4, 3.5])
@pytest.mark.parametrize("samples", [1, 2, 200])
def test_any_recording_gives_finite_poses(samples, height, rate):
    terrain, random = stairs(), np.random.default_rng(samples)
    leaps = np.cumsum(random.normal(size=(3, samples)) * random.choice([0, 0.02, 1], samples), axis=1)
    recording = dataclasses.replace(record(terrain, *leaps, height=height), rate=rate)
    poses = posed(recording, terrain, np.linspace(-5, recording.seconds + 5, 300))
    assert np.isfinite(joints_of(poses)).all()
    assert np.allclose(np.linalg.norm(poses.rotations, axis=2), 1, atol=1e-5)


@pytest.mark.parametrize("name", ["start and stop", "corner"])
@pytest.mark.parametrize("look", [0, 1])
def test_no_toe_is_dragged_as_one_slows(name, look):
    who, (terrain, walk) = person("Worker"), WALKS[name]
    assert Take(who, walk(terrain, look=look, height=who.height)).slide() < 5
