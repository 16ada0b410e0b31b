"""Quadrupeds along recordings drawn by formula, measured on their skin."""

from dataclasses import replace

import numpy as np
import pytest
from beasts import BREEDS, FPS, beast, frames, hide_of, joints_of, judge, roam
from walks import RATE, Terrain, cross, level, ramp, record, seconds, stairs, steer, strips

from footfall.sim.acts import ACT, NOTHING, Deed, Mask, Side
from footfall.sim.characters import Character
from footfall.sim.errors import FootfallError
from footfall.sim.paths.links import Kind
from footfall.sim.recording import TRIP
from footfall.sim.rigs.kinematics import forward_kinematics
from footfall.sim.rigs.legs import FOOT
from footfall.sim.rigs.measures import middle_of
from footfall.sim.rigs.paws import tail_of
from footfall.sim.rigs.quaternions import ACROSS, AHEAD, IDENTITY, about, multiply, rotate

HEIGHT = 1.4  # m, at which the body's own lengths are the world's
TIMES = seconds(9)
STAIRS, FLAT = stairs(count=8), level()
COURSES = {
    "walk": lambda **who: (FLAT, cross(FLAT, 0, 0.4, 9, 1.1, **who)),
    "up": lambda **who: (STAIRS, cross(STAIRS, -3, 0.1, 9, 1.0, **who)),
    "down": lambda **who: (STAIRS, cross(STAIRS, 5, np.pi, 9, 1.0, 0.7, **who)),
    "ramp": lambda **who: (ramp(0.3), cross(ramp(0.3), -2, 0.5, 9, 1.0, **who)),
    "stop": lambda **who: (FLAT, steer(FLAT, np.interp(TIMES, [1, 1.5, 4, 4.5], [0, 1.1, 1.1, 0]), 0, **who)),
    "back": lambda **who: (FLAT, steer(FLAT, np.interp(TIMES, [1, 1.3, 4, 4.3], [0, 0.4, 0.4, 0]), np.pi, 0, **who)),
    "spin": lambda **who: (FLAT, steer(FLAT, 0 * TIMES, 0, np.interp(TIMES, [3, 4], [0, 3]), **who)),
    "turn": lambda **who: (FLAT, steer(FLAT, 1.1, np.interp(TIMES, [2, 2.6, 4, 8], [0, 1.6, 1.6, -1.5]), **who)),
}


def posed(character, course, times=None, **who):
    terrain, recording = COURSES[course](**{"height": HEIGHT} | who)
    return roam(character, recording, terrain, frames(9) if times is None else times)


def soles(character, poses):
    """(T, 4, 8, 3): the corners of each paw, of which the first four are its sole's."""
    return hide_of(character, poses)[:, :32].reshape(-1, 4, 8, 3)


def planted(character, poses):
    """(T - 1, 4): whether some corner of each sole is still."""
    return np.linalg.norm(np.diff(soles(character, poses)[:, :, :4], axis=0), axis=-1).min(axis=-1) < 5e-4


def landings(character, poses):
    """The frames at which each foot lands."""
    down = planted(character, poses)
    return [np.flatnonzero(foot[1:] & ~foot[:-1]) for foot in down.T]


@pytest.mark.parametrize("course", COURSES)
@pytest.mark.parametrize("breed", BREEDS)
def test_feet_are_planted_on_the_ground_and_nothing_pops(breed, course):
    character, terrain = beast(breed), COURSES[course]()[0]
    poses = posed(character, course)
    verdict = judge(hide_of(character, poses), terrain)
    assert planted(character, poses).sum(axis=1).min() >= 1
    assert verdict.slide < 0.002
    assert verdict.floating == 0
    assert verdict.scraping < 0.05
    assert verdict.depth < 0.03
    assert verdict.pop < 0.3


@pytest.mark.parametrize("height", [0.7, 2.1])
@pytest.mark.parametrize("look", range(4))
def test_any_size_climbs_a_stair_on_its_treads(height, look):
    character = beast("cow")
    poses = posed(character, "up", height=height, look=look)
    x, _, z = np.moveaxis(soles(character, poses)[1:, :, :4][planted(character, poses)], -1, 0)
    is_flat = np.ptp(z, axis=1) < 0.002
    assert (x[is_flat] > 0).any()
    assert z[is_flat, 0] == pytest.approx(STAIRS.height(x[is_flat].mean(axis=1), 0), abs=0.003)
    assert judge(hide_of(character, poses), STAIRS).depth < 0.02


@pytest.mark.parametrize(("speed", "order"), [(1.1, (0, 0.5, 0.25, 0.75)), (2.8, (0, 0.5, 0.5, 0))])
def test_a_walk_has_four_beats_and_a_trot_has_two(speed, order):
    character, times = beast("dog"), np.arange(1, 7, 1 / 120)
    beats = landings(character, roam(character, cross(FLAT, 0, 0, 9, speed, height=HEIGHT), FLAT, times))
    stride = np.diff(beats[0]).mean()
    late = np.array([foot[2] - beats[0][2] for foot in beats]) / stride
    assert (late - order + 0.5) % 1 - 0.5 == pytest.approx(0, abs=0.04)


def test_a_change_of_gait_keeps_the_feet_planted():
    character = beast("cow")
    recording = steer(FLAT, np.interp(TIMES, [0, 4, 5, 9], [0.3, 3, 3, 0.3]), 0, height=HEIGHT)
    poses = roam(character, recording, FLAT, frames(9))
    assert planted(character, poses).any(axis=1).mean() > 0.85
    assert judge(hide_of(character, poses), FLAT).pop < 0.4


def test_at_its_own_speed_a_gait_is_the_clip():
    character = beast("cow")
    clip = character.offered("WALK")[0]
    poses = posed(character, "walk", np.arange(2, 7, 0.01))
    ours = forward_kinematics(character.skeleton, poses.rotations, poses.shifts)[0]
    theirs = forward_kinematics(character.skeleton, clip.rotations, clip.shifts)[0]
    gaps = np.linalg.norm(ours[:, None] - theirs, axis=-1).mean(axis=-1).min(axis=1)
    assert gaps.max() < 0.03


def test_a_clip_that_slides_and_hovers_does_neither():
    plain = beast("dog")
    walk = plain.offered("WALK")[0]
    sloppy = replace(walk, shifts=walk.shifts + np.array([0, 0, 0.05]), speed=1.2 * walk.speed)
    character = Character("Sloppy", plain.skeleton, [sloppy])
    verdict = judge(hide_of(character, posed(character, "walk")), FLAT)
    assert verdict.slide < 0.002
    assert verdict.floating == 0


def test_a_gait_in_which_a_foot_never_lands_is_refused():
    plain = beast("dog")
    walk = plain.offered("WALK")[0]
    character = Character("Lame", plain.skeleton, [replace(walk, contacts=((), *walk.contacts[1:]))])
    with pytest.raises(FootfallError, match='never lands in the clip "Walk"'):
        posed(character, "walk")


def test_a_stand_has_still_feet_and_a_head_that_moves():
    character = beast("cow")
    poses = posed(character, "stop", frames(2.5, 6.5))
    assert np.ptp(soles(character, poses), axis=0).max() < 2e-4
    assert np.ptp(joints_of(character, poses)[:, character.skeleton.head], axis=0).max() > 0.01


def test_a_turn_on_the_spot_is_made_by_steps_that_do_not_cross():
    character = beast("cow")
    poses = posed(character, "spin")
    paws = forward_kinematics(character.skeleton, poses.rotations, poses.shifts)[0][:, character.legs["foot"]]
    assert poses.facings[[0, -1]] == pytest.approx([0, 3], abs=0.02)
    assert min(map(len, landings(character, poses))) >= 3
    assert (paws[:, [0, 2], 1] - paws[:, [1, 3], 1]).min() > 0.05


def test_the_spine_bends_into_a_turn():
    character = beast("cow")
    poses = posed(character, "turn", frames(2, 5))
    turns = forward_kinematics(character.skeleton, poses.rotations, poses.shifts)[1]
    pelvis, chest = (rotate(turns[:, bone], AHEAD)[:, 1] for bone in (0, character.skeleton.spine[-1]))
    assert (chest - pelvis).max() < -0.2


def test_the_trunk_pitches_with_a_slope_and_the_head_less():
    character, hill = beast("cow"), ramp(0.3, 20)
    poses = roam(character, cross(hill, 0, 0, 9, 1, height=HEIGHT), hill, frames(4, 3))
    turns = forward_kinematics(character.skeleton, poses.rotations, poses.shifts)[1]
    trunk, head = (np.arcsin(rotate(turns[:, bone], AHEAD)[:, 2]).mean() for bone in (0, character.skeleton.head))
    assert trunk == pytest.approx(np.arctan(0.3), abs=0.06)
    assert 0 < head < 0.6 * trunk


def test_a_long_tail_is_clear_of_the_ground_and_of_the_stair_behind():
    plain = beast("cow").skeleton
    tip, ends = tail_of(plain)[-1], plain.ends.copy()
    ends[tip] -= (1.2, 0, 0)
    character = Character("Long tail", replace(plain, ends=ends))
    assert judge(hide_of(character, posed(character, "down")), STAIRS).depth < 0.02


def test_an_animal_grazes_on_a_slope_with_still_feet():
    plain, hill = beast("cow"), ramp(0.2, 20)
    stand, skeleton = plain.offered("IDLE")[0], plain.skeleton
    rotations = stand.rotations.copy()
    rotations[:, skeleton.neck[0]] = about(ACROSS, 1.4)
    character = Character("Grazer", skeleton, [replace(stand, name="Graze", role="EAT", rotations=rotations)])
    act = 0, Deed.PLAY, 2, 7, 0, Mask.AUTO, Side.EITHER, NOTHING, NOTHING, NOTHING, (0, 0, 0), 0, 0, 0
    recording = replace(record(hill, 5 + 0 * TIMES, 0, 0, height=HEIGHT), acts=np.array([act], ACT), cues=("EAT",))
    poses = roam(character, recording, hill, frames(9))
    heads = joints_of(character, poses)[:, skeleton.head, 2]
    assert heads[4 * FPS] < heads[0] - 0.4
    assert np.ptp(soles(character, poses), axis=0).max() < 0.002


def test_slices_equal_the_whole():
    character, times = beast("dog"), frames(9)
    whole, part = posed(character, "up", times), posed(character, "up", times[70:75])
    for name in ("places", "facings", "rotations", "shifts"):
        assert np.array_equal(getattr(whole, name)[70:75], getattr(part, name))


def test_neighbors_have_their_own_phase_and_tempo():
    character = beast("cow")
    beats = [landings(character, posed(character, "walk", np.arange(0, 9, 0.01), look=look))[0] for look in range(6)]
    assert np.ptp([one[0] for one in beats]) > 30
    assert np.ptp([np.diff(one).mean() for one in beats]) > 1


@pytest.mark.parametrize("breed", BREEDS)
def test_any_pose_is_corrected_to_its_feet(breed):
    character, random = beast(breed), np.random.default_rng(1)
    clip, paws = character.offered("RUN")[0], character.legs["foot"]
    feet = np.zeros((len(clip.shifts), 4), FOOT)
    wanted = forward_kinematics(clip.skeleton, clip.rotations, clip.shifts)[0][:, paws]
    wanted += random.uniform((-0.05, -0.05, 0.05), (0.05, 0.05, 0.2), wanted.shape)
    feet["x"], feet["y"], feet["z"] = np.moveaxis(wanted, -1, 0)
    rotations = multiply(clip.rotations, about(AHEAD, random.uniform(-0.02, 0.02, clip.rotations.shape[:2])))
    rotations = rotations.astype(np.float32)
    character.solve_legs(feet, rotations, clip.shifts)
    joints, turns = forward_kinematics(clip.skeleton, rotations, clip.shifts)
    assert joints[:, paws] == pytest.approx(wanted, abs=1e-3)
    assert np.abs(turns[:, paws] - IDENTITY).max() < 1e-4


@pytest.mark.parametrize(("kind", "fall"), [(Kind.JUMP, 0), (Kind.DROP, 1), (Kind.STEP, 0.7), (Kind.SWIM, 0)])
def test_a_link_is_crossed_with_the_feet_drawn_up_and_no_pop(kind, fall):
    character, first, steps = beast("dog"), 30, 40 if kind == Kind.SWIM else 8
    x = 0.12 * (np.arange(first + steps + 30) - first)
    gap, shares = x[first + steps], np.clip(x / x[first + steps], 0, 1)
    terrain = strips((-100, 0.2, fall, fall), (0.2, gap - 0.2, -5, -5), (gap - 0.2, 100, 0, 0))
    z = (
        fall * (shares < 0.5)
        if kind == Kind.STEP
        else fall * (1 - shares**2) + (kind == Kind.JUMP) * shares * (1 - shares)
    )
    recording = record(Terrain(lambda *_: z, None), x, 0, 0, height=HEIGHT)
    recording = replace(recording, trips=np.array([(0, kind, first, first + steps)], TRIP))
    poses = roam(character, recording, terrain, frames(recording.seconds))
    middle, paws = round((first + steps / 2) / RATE * FPS), character.legs["foot"]
    joints = joints_of(character, poses)
    assert np.linalg.norm(np.diff(joints, 2, axis=0), axis=-1).max() < 0.3
    assert (joints[middle, character.legs["thigh"], 2] - joints[middle, paws, 2]).mean() < 0.75
    assert kind == Kind.STEP or poses.places[middle, 0] + middle_of(character.skeleton)[0] == pytest.approx(
        gap / 2, abs=0.15
    )
    assert soles(character, poses)[-1, :, :, 2].min() == pytest.approx(0, abs=0.005)


@pytest.mark.parametrize("samples", [1, 2, 5])
def test_the_shortest_life_has_poses(samples):
    character = beast("cow")
    poses = roam(character, record(FLAT, 0.1 * np.arange(samples), 0, 0, height=HEIGHT), FLAT, frames(1, -0.3))
    assert soles(character, poses)[..., 2].min(axis=(1, 2)) == pytest.approx(0, abs=0.002)


@pytest.mark.parametrize("breed", ["dog", "toy"])
def test_the_gaits_of_another_breed_can_be_borrowed(breed):
    character = Character(breed, beast(breed).skeleton, beast("cow").offered("WALK"))
    verdict = judge(hide_of(character, posed(character, "up")), STAIRS)
    assert verdict.slide < 0.002
    assert verdict.depth < 0.03
    assert verdict.pop < 0.3
