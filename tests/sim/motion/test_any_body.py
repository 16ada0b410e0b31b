"""Bodies and clips that are unlike the built-in ones."""

import dataclasses

import numpy as np
import pytest
from walks import cross, in_world, level, seconds, stairs, steer

from footfall.sim.characters import Character
from footfall.sim.errors import FootfallError
from footfall.sim.motion.styles import styles_of
from footfall.sim.people.gaits import GAITS
from footfall.sim.people.human import human_skeleton
from footfall.sim.people.library import human_clips
from footfall.sim.people.strides import travel_clip
from footfall.sim.poses import pose_agent
from footfall.sim.rigs.kinematics import forward_kinematics
from footfall.sim.rigs.lineage import branch
from footfall.sim.rigs.quaternions import ACROSS, about, rotate

HUMAN, WALK = human_skeleton(), travel_clip(GAITS[1])


def moved(character, terrain, recording, fps=24):
    """The joints and each foot's heel and tip, in the world."""
    poses = pose_agent(character, recording, terrain.floor().world, 0, np.arange(0, recording.seconds, 1 / fps))
    skeleton = character.skeleton
    joints, turns = forward_kinematics(skeleton, poses.rotations, poses.shifts)
    soles = [
        joints[:, bone]
        + rotate(turns[:, bone], skeleton.joints[leg.foot] * (1, 1, 0) + (x, 0, 0) - skeleton.joints[bone])
        for leg in skeleton.legs
        for bone, x in ((leg.foot, leg.heel), (leg.toe, leg.tip))
    ]
    return in_world(poses, joints), in_world(poses, np.stack(soles, axis=1)), poses


def pop(points):
    return np.linalg.norm(np.diff(points, 2, axis=0), axis=2).max()


def depth(points, terrain):
    x, y, z = points.T
    return (np.minimum(terrain.height(x - 0.02, y), terrain.height(x + 0.02, y)) - z).max()


def stubby():
    """Short, wide-set legs in big boots, under a body that is three times as tall as they are."""
    joints = HUMAN.joints.copy()
    for leg, sign in zip(HUMAN.legs, (1, -1), strict=True):
        joints[list(leg[:4])] = np.array([(0, 0.3, 0.915), (0.03, 0.3, 0.52), (0, 0.3, 0.26), (0.2, 0.3, 0.05)])
        joints[list(leg[:4]), 1] *= sign
    legs = tuple(leg._replace(heel=-0.18, tip=0.45, width=0.4) for leg in HUMAN.legs)
    return dataclasses.replace(HUMAN, joints=joints, legs=legs, height=3.8)


@pytest.mark.parametrize("look", range(6))
def test_stubby_legs_climb_an_adults_stair_with_no_pop(look):
    terrain, character = stairs(), Character("Stubby", stubby())
    recording = cross(terrain, -1.5 - look / 10, 0, 9, 0.9, stair_speed=0.4, look=look, height=1.75)
    joints, soles, _ = moved(character, terrain, recording)
    assert joints[-1, 0, 2] > 1.5
    assert pop(joints) < 0.2
    assert depth(soles, terrain) < 0.03


def test_a_clip_that_claims_too_long_a_stride_makes_nobody_crouch():
    terrain, sliding = level(), dataclasses.replace(WALK, speed=2 * WALK.speed)
    joints, soles, _ = moved(Character("Skater", HUMAN, [sliding]), terrain, cross(terrain, 0, 0, 6, 1.5))
    assert joints[:, 0, 2].min() > HUMAN.joints[0, 2] - 0.12
    assert np.abs(soles[..., 2].min(axis=1)).max() < 0.005


def test_a_clip_of_four_straight_keys_makes_no_knee_snap():
    keyed = dataclasses.replace(WALK, rate=4 / WALK.seconds)
    keyed = dataclasses.replace(
        keyed, **dict(zip(("rotations", "shifts"), WALK.at(np.arange(5) / keyed.rate), strict=True))
    )
    terrain = level()
    joints, soles, _ = moved(Character("Puppet", HUMAN, [keyed]), terrain, cross(terrain, 0, 0, 6))
    assert pop(joints) < 0.15
    assert depth(soles, terrain) < 0.005


@pytest.mark.parametrize(("speed", "flies"), [(0.4, False), (1.95, False), (2.4, True)])
def test_one_walk_and_one_sprint_serve_every_pace(speed, flies):
    terrain, character = level(), Character("Plain", HUMAN, [WALK, travel_clip(GAITS[-1])])
    _, soles, _ = moved(character, terrain, cross(terrain, 0, 0, 6, speed), fps=120)
    assert (soles[..., 2].min(axis=1).max() > 0.006) == flies


def test_walks_of_one_speed_are_dealt_by_weight():
    slower = dataclasses.replace(WALK, rate=WALK.rate * 0.9, speed=WALK.speed * 0.9, weight=3 * WALK.weight)
    styles = styles_of(Character("Two", HUMAN, [WALK, slower]))
    speeds = [styles.dealt(share, False, None).gaits["speed"][2] for share in np.linspace(0.005, 0.995, 100)]
    assert np.count_nonzero(np.isclose(speeds, slower.speed, rtol=0.01)) == 75
    assert np.count_nonzero(np.isclose(speeds, WALK.speed, rtol=0.01)) == 25


def test_a_foot_that_never_lands_is_named():
    limping = dataclasses.replace(WALK, name="Hop", contacts=(WALK.contacts[0], ()))
    with pytest.raises(FootfallError, match='right foot never lands in "Hop"'):
        styles_of(Character("Hopper", HUMAN, [limping])).dealt(0.5, False, None)


def saluting(bone):
    stand = human_clips("IDLE")[0]
    rotations = stand.rotations.copy()
    rotations[:, bone] = about(ACROSS, -1.5)
    return dataclasses.replace(stand, rotations=rotations)


def test_an_idle_is_taken_up_in_a_long_stop_and_dropped_before_the_start():
    arm, terrain, times = HUMAN.arms[0].upper, level(), seconds(14)
    speeds = np.interp(times, (2, 2.2, 2.9, 3.1, 6, 6.2, 11, 11.2), (1, 0, 0, 1, 1, 0, 0, 1))
    poses = moved(Character("Guard", HUMAN, [saluting(arm)]), terrain, steer(terrain, speeds, 0), fps=10)[2]
    raised = -2 * np.arcsin(poses.rotations[:, arm, 2])
    assert raised[:60].max() < 0.5 and raised[111:].max() < 0.5
    assert raised[72:100] == pytest.approx(1.5, abs=0.01)


def test_someone_who_stands_for_long_changes_idles_smoothly():
    arms, terrain = [arm.upper for arm in HUMAN.arms], level()
    character = Character("Guard", HUMAN, [saluting(arm) for arm in arms])
    joints, _, poses = moved(character, terrain, steer(terrain, 0 * seconds(100), 0))
    assert (poses.rotations[:, arms, 2].min(axis=0) < -0.65).all()
    assert pop(joints) < 0.02


def test_arms_that_hang_to_the_ground_are_kept_out_of_a_stair():
    joints, bulk = HUMAN.joints.copy(), HUMAN.bulk.copy()
    for arm in HUMAN.arms:
        hand = branch(HUMAN, arm.hand)
        joints[arm.fore, 2] -= 0.3
        joints[hand, 2] -= 0.65
        bulk[hand, :, 2] -= 0.65
    arms = tuple(arm._replace(grip=arm.grip - (0, 0, 0.65)) for arm in HUMAN.arms)
    ape, terrain = Character("Ape", dataclasses.replace(HUMAN, joints=joints, bulk=bulk, arms=arms)), stairs()
    posed = moved(ape, terrain, cross(terrain, -2, 0, 8, stair_speed=0.65))[0]
    assert depth(posed, terrain) < 0
    assert pop(posed) < 0.25
