"""Whatever its rest pose, a rig comes to the neutral stand."""

import contextlib
import math

import numpy as np
import pytest
from rigging import HEEL, HIP, TIP, WIDTH, Bone, as_rig, beast, biped

from footfall.sim.errors import FootfallError
from footfall.sim.fitting.detect import detect
from footfall.sim.fitting.fit import fit
from footfall.sim.fitting.flesh import measure_bulk, measure_sole
from footfall.sim.fitting.mapping import PARTS
from footfall.sim.rigs.kinematics import forward_kinematics
from footfall.sim.rigs.measures import measure
from footfall.sim.rigs.quaternions import about, normalized, rotate
from footfall.sim.rigs.skeleton import ARM_SPREAD, HIP_HEIGHT, Skeleton

TRIES = 60


def fitted(plan, **how) -> Skeleton:
    rig = as_rig(plan, **how)
    return fit(rig, detect(rig))


def turned(plan, words, axis, degrees):
    """The left bones with these words in their names, about the first of them."""
    is_moved = [bone.name.endswith(".L") and bone.name.startswith(words) for bone in plan]
    pivot, turn = plan[is_moved.index(True)].head, about(np.array(axis), math.radians(degrees))
    return [
        bone._replace(head=pivot + rotate(turn, bone.head - pivot), tail=pivot + rotate(turn, bone.tail - pivot))
        if moved
        else bone
        for bone, moved in zip(plan, is_moved, strict=True)
    ]


@pytest.mark.parametrize("pose", [{"droop": 45, "elbow": 35}, {"droop": 80, "splay": 14}, {"elbow": 80, "knee": 50}])
def test_every_rest_pose_gives_the_same_stand(pose):
    assert fitted(biped(**pose)).joints == pytest.approx(fitted(biped()).joints, abs=0.02)


def test_the_stand_is_as_the_skeleton_states():
    skeleton = fitted(biped(droop=40, elbow=30, splay=10))
    joints, scale = skeleton.joints, HIP_HEIGHT / HIP
    for sign, leg, arm in zip((1, -1), skeleton.legs, skeleton.arms, strict=True):
        assert joints[[leg.thigh, leg.foot]] == pytest.approx(
            np.array([[0, sign * 0.1, HIP], [0, sign * 0.1, 0.08]]) * scale, abs=1e-6
        )
        assert leg[4:] == pytest.approx(np.array([HEEL, TIP, WIDTH]) * scale)
        ways = normalized(np.diff(joints[[arm.upper, arm.fore, arm.hand]], axis=0))
        assert ways == pytest.approx(np.tile([0, sign * math.sin(ARM_SPREAD), -math.cos(ARM_SPREAD)], (2, 1)), abs=1e-6)
        assert (np.diff(joints[[arm.thumb[-1], *(finger[0] for finger in arm.fingers)], 0]) < -0.015).all()
        assert abs(arm.grip[1]) < abs(joints[arm.fingers[1][0], 1])
    assert skeleton.mouth[0] == pytest.approx(0.1, abs=0.01)


def test_a_palm_that_faces_ahead_is_turned_to_the_thigh():
    plan = turned(biped(), ("hand", "thumb", "index", "middle", "ring", "pinky"), (1, 0, 0), -90)
    assert fitted(plan).joints == pytest.approx(fitted(biped()).joints, abs=1e-6)


@pytest.mark.parametrize("plan", [biped(droop=50, elbow=40, knee=40, splay=9, twist="chain"), beast()])
def test_rest_gives_the_rigs_own_pose_back(plan):
    skeleton = fitted(plan)
    joints = forward_kinematics(skeleton, skeleton.rest[None], skeleton.rest_shift[None])[0][0]
    heads = {bone.name: skeleton.to_character @ (*bone.head, 1) for bone in plan}
    assert joints == pytest.approx(np.array([heads[name][:3] for name in skeleton.names]), abs=1e-6)


@pytest.mark.parametrize("degrees", [18, -40])
def test_a_stylized_or_backward_knee_is_kept(degrees):
    skeleton = fitted(biped(knee=degrees))
    upper, lower = normalized(np.diff(skeleton.joints[list(skeleton.legs[0][:3])], axis=0))
    assert math.degrees(math.asin(np.cross(upper, lower)[1])) == pytest.approx(degrees)


def test_a_toe_a_hand_and_a_head_are_made_up_where_there_are_none():
    skeleton = fitted([bone for bone in biped(hands=False, toes=False, neck=0) if bone.name != "head"])
    leg, arm = skeleton.legs[0], skeleton.arms[0]
    assert [skeleton.parents[bone] for bone in (leg.toe, arm.hand, skeleton.head)] == [
        leg.foot,
        arm.fore,
        skeleton.spine[-1],
    ]
    assert skeleton.joints[leg.toe, ::2] == pytest.approx([leg.tip, 0])


def test_it_holds_every_bone_with_flesh_and_no_other():
    plan = biped(twist="beside", extras=("ends", "tail", "wings", "hair"))
    assert set(fitted(plan).names) == {bone.name for bone in plan if bone.girth or bone.box}


def test_a_spine_that_is_above_the_hips_in_the_rig_comes_under_them():
    plan = biped()
    hips, spine = plan[0]._replace(parent="spine1"), plan[1]._replace(parent="")
    skeleton = fitted([spine, hips, *plan[2:]])
    assert [skeleton.names[bone] for bone in (0, *skeleton.spine)] == ["hips", "spine1", "spine2", "spine3"]


def test_feet_that_hang_or_are_uneven_come_flat_on_the_ground():
    plan = [bone._replace(girth=0.02, box=()) if bone.box else bone for bone in biped(toes=False, knee=10)]
    skeleton = fitted(turned(plan, ("foot",), (1, 0, 0), 15))
    feet = [leg.foot for leg in skeleton.legs]
    assert skeleton.bulk[feet, 0, 2] == pytest.approx([0, 0], abs=1e-6)
    assert np.ptp(skeleton.bulk[feet, :, 2], axis=1) == pytest.approx(
        np.full(2, 0.04 * skeleton.to_character[2, 2]), abs=1e-4
    )


@pytest.mark.parametrize("radius", [0.01, 0.04, 0.08])
def test_a_rounded_sole_neither_sinks_nor_hovers_as_it_rolls(radius):
    angles = np.linspace(0, math.tau, 120)
    ring = radius * np.column_stack([np.cos(angles), np.cos(7 * angles), 1 + np.sin(angles)])
    points = np.vstack([ring, ring + np.array([0.2, 0, 0])])
    sole = measure_sole(points)
    for pivot, pitches in ((sole.heel, np.radians(range(21))), (sole.tip, -np.radians(range(46)))):
        lowest = [
            ((points[:, 0] - pivot) * math.sin(pitch) + points[:, 2] * math.cos(pitch)).min() for pitch in pitches
        ]
        assert min(lowest) > -1e-4
        assert max(lowest) < 0.1 * radius


def test_a_quadruped_stands_on_all_four_with_its_hind_hip_at_hip_height():
    plan = [
        b._replace(box=(np.add(b.box[0], (0, 0, 0.03)), b.box[1])) if b.box and "front" in b.name else b
        for b in beast()
    ]
    skeleton = fitted(plan)
    assert skeleton.bulk[[leg.toe for leg in skeleton.legs], 0, 2] == pytest.approx(np.zeros(4), abs=1e-4)
    assert skeleton.joints[skeleton.legs[0].thigh, 2] == pytest.approx(HIP_HEIGHT)
    assert 0.2 < measure(skeleton, 1.18, [], []).radius < 0.3  # half its width


def test_a_clips_speed_counts_within_reason():
    skeleton = fitted(biped())
    speeds = [measure(skeleton, 4, walks, []).speed for walks in ([], [1.2], [0.1], [9])]
    assert speeds == pytest.approx([2 * 1.34, 2 * 1.2, 2 * 1.34 * 0.85, 2 * 1.34 * 1.1])


def test_bulk_is_the_box_of_a_bones_vertices_or_else_of_the_bone():
    points, joints = np.array([[0, 1, 2], [3, -1, 5.0]]), np.zeros((2, 3))
    bulk = measure_bulk(points, np.array([1, 1]), joints, joints - 1)
    assert bulk.tolist() == [[[-1, -1, -1], [0, 0, 0]], [[0, -1, 2], [3, 1, 5]]]


def test_a_bone_that_holds_a_prop_is_no_finger():
    slot = [
        Bone(f"slot.{side}", f"hand.{side}", (sign * 0.85, 0, 1.4), (sign * 0.85, -0.1, 1.4))
        for side, sign in (("L", 1), ("R", -1))
    ]
    assert fitted(biped(fingers=0) + slot, is_bare=True).arms[0].fingers == ()


def test_a_limb_whose_twist_bones_have_all_its_flesh_has_their_bulk():
    skeleton = fitted(
        [bone._replace(girth=0) if bone.name.startswith("thigh.") else bone for bone in biped(twist="beside")]
    )
    assert np.ptp(skeleton.bulk[skeleton.legs[0].thigh], axis=0) == pytest.approx([0.14, 0.14, 0.42], abs=0.01)


@pytest.mark.parametrize("plan", [biped(fingers=1, spine=2), beast(joints=3)])
def test_any_correction_gives_a_skeleton_or_a_message(plan):
    rig, random = as_rig(plan), np.random.default_rng(0)
    found, fits = detect(rig), 0
    for _ in range(TRIES):
        changes = {random.choice(PARTS): random.choice(rig.names) for _ in range(random.integers(1, 3))}
        bones = {
            part: name for part, name in found.bones.items() if name not in changes.values() and random.random() > 0.03
        }
        with contextlib.suppress(FootfallError):
            skeleton = fit(rig, found._replace(bones=bones | changes))
            assert all(
                np.isfinite(array).all() for array in (skeleton.joints, skeleton.rest, skeleton.bulk, skeleton.axes)
            )
            assert all(parent < bone for bone, parent in enumerate(skeleton.parents))
            fits += 1
    assert fits > TRIES / 10
