"""Clips on bodies of other proportions, judged by where their feet, knees and hands are."""

from dataclasses import replace

import numpy as np
import pytest
from takes import carried, gait, soles

from footfall.sim.clips.retarget import retarget
from footfall.sim.people.human import human_skeleton
from footfall.sim.people.library import human_clips
from footfall.sim.rigs.arms import reach
from footfall.sim.rigs.kinematics import forward_kinematics
from footfall.sim.rigs.quaternions import ACROSS, IDENTITY, about, inverse, rotate, to_vectors

HUMAN = human_skeleton()


def warped(heights=((0, 2), (0, 2)), wide=1.0, long=1.0):
    """The human with each height moved, and stretched from side to side and from back to front."""

    def warp(points):
        return np.stack([points[..., 0] * long, points[..., 1] * wide, np.interp(points[..., 2], *heights)], axis=-1)

    return replace(
        HUMAN,
        **{name: warp(getattr(HUMAN, name)) for name in ("joints", "ends", "bulk", "mouth")},
        arms=tuple(arm._replace(grip=warp(arm.grip)) for arm in HUMAN.arms),
        legs=tuple(leg._replace(heel=leg.heel * long, tip=leg.tip * long) for leg in HUMAN.legs),
    )


def swollen(bones, factor):
    bulk, bones = HUMAN.bulk.copy(), list(bones)
    middles = bulk[bones].mean(axis=1, keepdims=True)
    bulk[bones] = middles + (bulk[bones] - middles) * factor
    return replace(HUMAN, bulk=bulk)


BODIES = {
    "short legs on big feet": warped(((0, 0.078, 0.495, 0.915, 2), (0, 0.28, 0.55, 0.915, 2.4)), 1.5, 1.7),
    "long shins": warped(((0, 0.078, 0.495, 0.915, 2), (0, 0.05, 0.58, 0.915, 1.8)), 0.8, 0.8),
}


def knee_bends(clip):
    legs = forward_kinematics(clip.skeleton, clip.rotations, clip.shifts)[0][:, list(clip.skeleton.legs[0][:3])]
    upper, lower = np.diff(legs, axis=1).swapaxes(0, 1)
    return np.degrees(np.arctan2(np.linalg.norm(np.cross(upper, lower), axis=1), (upper * lower).sum(axis=1)))


def holding(wrists):
    """A stand with the wrists at two places."""
    rotations, shifts = np.tile(IDENTITY, (5, len(HUMAN.names), 1)), np.zeros((5, 3))
    for side, wrist in enumerate(wrists):
        if wrist:
            reach(HUMAN, side, rotations, shifts, np.tile(wrist, (5, 1)))
    return replace(human_clips("IDLE")[0], rotations=rotations, shifts=shifts)


def grip(clip, side):
    return carried(clip, clip.skeleton.arms[side].hand, clip.skeleton.arms[side].grip)[0]


@pytest.mark.parametrize("body", BODIES)
@pytest.mark.parametrize("source", [gait("WALK", 1.35), gait("RUN", 3)], ids=["walk", "run"])
def test_feet_stay_planted_with_the_knees_bent_as_they_were(source, body):
    clip = retarget(source, BODIES[body])
    ankle = clip.skeleton.joints[clip.skeleton.legs[0].foot, 2]
    assert clip.speed == pytest.approx(source.speed * (0.915 - ankle) / (0.915 - 0.078), rel=0.02)
    planted = slice(*(round(time * clip.rate) for time in clip.contacts[0][0]))
    points = soles(clip, 0)[planted]
    assert np.abs(points[..., 2].min(axis=1)).max() < 0.012
    slide, given = (np.linalg.norm(np.diff(soles(it, 0)[planted], axis=0), axis=2).min(axis=1) for it in (clip, source))
    assert (slide.mean() - given.mean()) * clip.rate < 0.025
    assert abs(np.mean(knee_bends(clip)[planted] - knee_bends(source)[planted])) < 5
    assert np.allclose(clip.shifts[0], clip.shifts[-1], atol=1e-3)


@pytest.mark.parametrize("body", BODIES)
def test_hands_that_touch_the_lips_or_each_other_still_do(body):
    source = holding([None, (0.13, -0.02, 1.46)])
    clip = retarget(source, BODIES[body])
    assert grip(clip, 1) - clip.skeleton.mouth - clip.shifts[0] == pytest.approx(
        grip(source, 1) - HUMAN.mouth, abs=0.03
    )
    source = holding([(0.32, 0.07, 1.2), (0.32, -0.07, 1.2)])
    clip = retarget(source, BODIES[body])
    assert grip(clip, 0) - grip(clip, 1) == pytest.approx(grip(source, 0) - grip(source, 1), abs=0.01)


@pytest.mark.parametrize(
    ("bones", "factor", "source"),
    [
        ((0, *HUMAN.spine), (2, 2, 1), gait("WALK", 1.35)),
        ((HUMAN.head,), (4, 4.5, 2), holding([(0.02, 0.25, 1.75), (0.02, -0.25, 1.75)])),
    ],
    ids=["belly", "head"],
)
def test_arms_stay_out_of_a_wider_body_and_a_bigger_head(bones, factor, source):
    body = swollen(bones, factor)

    def nearest(clip):
        joints, turns = forward_kinematics(body, clip.rotations, clip.shifts)
        radii = []
        for bone in bones:
            points = joints[:, [part for arm in body.arms for part in (arm.fore, arm.hand)]] - joints[:, [bone]]
            points = rotate(inverse(turns[:, [bone]]), points) + body.joints[bone] - body.bulk[bone].mean(axis=0)
            radii.append(np.linalg.norm(2 * points / np.ptp(body.bulk[bone], axis=0), axis=-1).min())
        return min(radii)

    assert nearest(source) < 0.9 and nearest(retarget(source, body)) > 0.98


def test_a_shorter_spine_ends_at_the_same_turn_and_a_fingerless_source_gives_relaxed_hands():
    source = holding([None, None])
    source.rotations[:, HUMAN.spine] = about(ACROSS, 0.2)
    source.rotations[:, HUMAN.lids] = about(ACROSS, 1)
    bare = replace(HUMAN, arms=tuple(arm._replace(fingers=(), thumb=()) for arm in HUMAN.arms))
    clip = retarget(replace(source, skeleton=bare), replace(HUMAN, spine=HUMAN.spine[:2]))
    turns = forward_kinematics(HUMAN, clip.rotations, clip.shifts)[1][0]
    assert to_vectors(turns[HUMAN.spine[1]]) == pytest.approx((0, 0.6, 0))
    assert to_vectors(clip.rotations[0, HUMAN.lids[0]]) == pytest.approx((0, 1, 0))
    assert 0.4 < np.linalg.norm(to_vectors(clip.rotations[0, HUMAN.arms[0].fingers[0]]).sum(axis=0)) < 1.2


def test_long_arms_swing_the_hands_no_farther_than_the_stride_calls_for():
    shoulder = HUMAN.joints[HUMAN.arms[0].upper, 2]
    joints, bones = HUMAN.joints.copy(), [bone for arm in HUMAN.arms for bone in (arm.fore, arm.hand)]
    joints[bones, 2] = shoulder + 1.8 * (joints[bones, 2] - shoulder)
    arms = tuple(arm._replace(grip=arm.grip + joints[arm.hand] - HUMAN.joints[arm.hand]) for arm in HUMAN.arms)
    walk = max(human_clips("WALK"), key=lambda clip: clip.speed)
    ours, theirs = (
        np.ptp(forward_kinematics(clip.skeleton, clip.rotations, clip.shifts)[0][:, arms[0].hand, 0])
        for clip in (retarget(walk, replace(HUMAN, joints=joints, arms=arms)), walk)
    )
    assert theirs < ours < 1.35 * theirs


def test_a_knee_that_is_bent_at_rest_does_not_crouch_in_a_walk():
    joints = HUMAN.joints.copy()
    joints[[leg.shin for leg in HUMAN.legs], 0] += 0.08
    walk = human_clips("WALK")[1]
    assert (
        np.percentile(knee_bends(retarget(walk, replace(HUMAN, joints=joints))), 30)
        < np.percentile(knee_bends(walk), 30) + 8
    )
