"""The facts of takes that were made from clips whose speed and contacts are known."""

from dataclasses import replace

import numpy as np
import pytest
from takes import after_a_t_pose, between_stands, cycle, gait, noisy, placed, played, soles

from footfall.sim.clips.cutting import cut
from footfall.sim.clips.study import study
from footfall.sim.errors import FootfallError
from footfall.sim.people.library import human_clips
from footfall.sim.rigs.quaternions import ACROSS, AHEAD, about, multiply

WALK, RUN, STAND = gait("WALK", 1.35), gait("RUN", 3), human_clips("IDLE")[0]
FRAME = 1 / 24

TAKES = {
    "in place": lambda clip: cycle(clip, 30, 0.3),
    "no repeated frame": lambda clip: cycle(clip, 24, 0.1, repeats=False),
    "root motion": lambda clip: played(clip, clip.seconds, 30 / clip.seconds, 0.2),
    "treadmill": lambda clip: played(clip, 4.3, 30, 0.2, travels=False),
    "uncut": lambda clip: after_a_t_pose(placed(between_stands(played(clip, 4, 120)), 2.2, (3, -4, 0.4))),
    "root motion too fast": lambda clip: played(replace(clip, speed=1.4 * clip.speed), 4.3),
    "noisy": lambda clip: noisy(placed(played(clip, 4.3, 120), -1)),
    "before a turn": lambda clip: placed(played(clip, 6), np.clip(np.arange(181) - 90, 0, 99) / 30),
}


@pytest.mark.parametrize("kind", TAKES)
@pytest.mark.parametrize("source", [WALK, RUN], ids=["walk", "run"])
def test_a_stride_is_found_with_its_speed_and_contacts(source, kind):
    motion = TAKES[kind](source)
    clip = cut(motion, study(motion))
    assert (clip.role, clip.is_loop) == (source.role, True)
    assert clip.speed == pytest.approx(source.speed, rel=0.04)
    assert clip.seconds == pytest.approx(source.seconds, abs=0.012)
    assert np.abs(np.subtract(clip.contacts, source.contacts)).max() < FRAME
    assert np.allclose(clip.rotations[0], clip.rotations[-1]) and np.allclose(clip.shifts[0], clip.shifts[-1])
    start, end = (round(time * clip.rate) for time in clip.contacts[0][0])
    planted = soles(clip, 0)[start + 3 : end - 2]
    assert np.abs(planted[..., 2].min(axis=1)).max() < 0.015
    assert np.ptp(planted[:, 1, :2], axis=0).max() < 0.05


def test_a_cycle_whose_feet_slide_is_still_a_walk():
    phases, rotations = np.linspace(0, 2 * np.pi, 25), np.tile([1.0, 0, 0, 0], (25, len(WALK.skeleton.names), 1))
    for leg, shift in zip(WALK.skeleton.legs, (0, np.pi), strict=True):
        rotations[:, leg.thigh] = about(ACROSS, -0.35 * np.cos(phases + shift))
        rotations[:, leg.shin] = about(ACROSS, 0.8 * np.maximum(-np.sin(phases + shift), 0))
    shifts = np.outer(np.cos(phases) ** 2, (0, 0, -0.04))
    facts = study(replace(cycle(WALK, 24), rate=24, rotations=rotations, shifts=shifts))
    assert facts.role == "WALK"
    assert facts.speed == pytest.approx(4 * 0.915 * np.sin(0.35), rel=0.35)
    assert all(0.5 < end - start < 0.7 for ((start, end),) in facts.contacts)


@pytest.mark.parametrize(
    "name", ["Crouch_Fwd_Loop", "Walking_Backwards", "WalkStrafeLeft", "Walk_Start", "walk turn 90", "Rig|Zombie Walk"]
)
def test_a_name_keeps_a_special_walk_from_everybody(name):
    facts = study(cycle(WALK, 30, name=name))
    assert facts.role == "OTHER" and "name" in facts.reason


@pytest.mark.parametrize("name", ["Sword_Idle", "Idle_Pose", "2H_Melee_Idle", "Jump_Idle", "Sitting_Enter", "Sit"])
def test_a_stand_under_these_names_has_no_role(name):
    assert study(played(STAND, STAND.seconds, name=name)).role == "OTHER"


def test_the_motion_overrules_a_name():
    walk = played(WALK, 4, name="Walk")
    backward = replace(walk, rotations=walk.rotations[::-1], shifts=walk.shifts[::-1])
    assert "backward" in study(backward).reason
    assert "turns" in study(placed(walk, np.arange(121) / 45)).reason
    assert study(played(RUN, 4, name="Walk")).role == "RUN"
    assert study(replace(walk, name="Idle")).role == "OTHER"
    assert study(replace(walk, name="Marche")).role == "WALK"
    assert study(replace(walk, rotations=walk.rotations[:1], shifts=walk.shifts[:1])).reason == "It is a pose"


def test_a_stand_loops_without_a_jolt_on_still_feet():
    motion = played(STAND, 6)
    times = np.arange(181) / 30
    motion.rotations[:, motion.skeleton.spine[0]] = about(AHEAD, 0.1 * np.sin(times**1.3))
    motion.rotations[:, 0] = multiply(about(AHEAD, 0.004 * times), motion.rotations[:, 0])
    motion = replace(placed(motion, 2, (5, 1, -0.3)), is_captured=True)
    clip = cut(motion, study(motion))
    assert clip.role == "IDLE" and clip.is_loop and clip.seconds > 2.9
    feet = np.stack([soles(clip, side) for side in (0, 1)])
    assert np.ptp(feet, axis=1).max() < 1e-3 and np.abs(feet[..., 2].min(axis=2)).max() < 0.003
    assert feet[0, 0, 0, 1] > 0 > feet[1, 0, 0, 1] and np.abs(feet[:, 0, 0, 0].mean()) < 0.1
    lean = np.concatenate([clip.rotations[:-1], clip.rotations])[:, motion.skeleton.spine[0], 1]
    assert np.abs(np.diff(lean, 2)).max() < 2.5 * np.abs(np.diff(0.05 * np.sin(times**1.3), 2)).max()


def test_a_given_role_and_range_are_kept():
    motion = played(WALK, 5, name="Zombie")
    facts = study(motion, "WALK", (1.0, 4.0))
    assert facts.role == "WALK" and 1 <= facts.start < facts.end <= 4
    assert cut(motion, facts).speed == pytest.approx(WALK.speed, rel=0.03)


def test_a_walk_without_a_stride_says_what_to_set():
    motion = played(STAND, 2, name="Statue")
    with pytest.raises(FootfallError, match=r'"Statue" has no stride.*Speed'):
        cut(motion, study(motion, "WALK"))


@pytest.mark.parametrize("role", ["SIT", "FALL", "JUMP", "WAVE", "CLAP", "DRINK", "PICK_UP"])
def test_an_act_is_told_from_its_poses_under_a_name_that_says_nothing(role):
    source = human_clips(role)[0]
    assert study(placed(played(source, source.seconds, name="14_07"), 1, (2, 2, 0))).role == role


@pytest.mark.parametrize(("role", "name"), [("BLOW", "Punch_Left"), ("PICK_UP", "pickUp"), ("HIT", "Hit_A")])
def test_the_peak_is_where_it_was_keyed(role, name):
    source = human_clips(role)[0]
    motion = played(source, source.seconds, name=name)
    clip = cut(motion, facts := study(motion))
    assert (clip.role, clip.is_loop) == (role, False)
    assert facts.start + clip.peak == pytest.approx(source.peak, abs=0.15)
