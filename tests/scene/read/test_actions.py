"""Motions that are read from Actions, beside what Blender shows when it plays them."""

import math
from dataclasses import replace

import bpy
import numpy as np
import pytest
import rigging
from keying import add_slot, census, curves, keyed, new_action, show
from takes import gait

from footfall.scene.read.actions import body_size, play
from footfall.scene.read.rig import size_of_rig, skeleton_of
from footfall.scene.read.stage import new_stage
from footfall.scene.units import frame_rate
from footfall.sim.clips.study import study
from footfall.sim.errors import FootfallError
from footfall.sim.rigs.kinematics import forward_kinematics

WALK = gait("WALK", 1.35)
SHARES = np.linspace(0, 1, 9)[:, None]


def read_motion(armature, action, skeleton, slot="", rate=0):
    rate = rate or frame_rate(bpy.context.scene)
    with new_stage() as stage:
        motion = play(stage, armature, action, skeleton, slot, rate)
    return replace(motion, rate=motion.rate * rate * math.sqrt(body_size(armature, skeleton)))


def strays(armature, motion, first=1):
    """Metres between the motion's joints and those of the armature as it plays, on the worst frame."""
    skeleton, scene = motion.skeleton, bpy.context.scene
    bones = [skeleton.head, *(bone for limb in (*skeleton.legs, *skeleton.arms) for bone in limb[1:3])]
    joints, worst = forward_kinematics(skeleton, motion.rotations, motion.shifts)[0][:, bones], 0
    scene.frame_set(first)
    to_character = skeleton.to_character @ np.array(armature.matrix_world.inverted())
    for frame, expected in enumerate(joints, first):
        scene.frame_set(frame)
        heads = np.array([armature.matrix_world @ armature.pose.bones[skeleton.names[bone]].head for bone in bones])
        worst = max(worst, np.abs(heads @ to_character[:3, :3].T + to_character[:3, 3] - expected).max())
    return worst


def test_hips_in_centimetres_give_the_right_stride_and_nothing_is_changed(scene):
    rig = rigging.mixamo()
    action, pace = keyed(rig, WALK, "Walk", travels=True, first=1001)
    scene.render.fps, scene.render.fps_base, scene.frame_current = 24, 1.001, 7
    before, skeleton = census(), skeleton_of(rig)
    motion, size = read_motion(rig, action, skeleton), size_of_rig(rig, skeleton)
    assert census() == before and rig.animation_data is None
    assert motion.rate == pytest.approx(23.976 * size**0.5, rel=1e-4)
    assert study(motion).speed * size**0.5 == pytest.approx(pace * 23.976, rel=0.01)
    show(rig, action)
    assert strays(rig, motion, 1001) < 1e-3


def test_root_motion_on_the_object_and_a_root_bone_and_any_rotation_mode(scene):
    rig = rigging.unreal()
    rig.rotation_euler.z, rig.scale = 0.7, (2, 2, 2)
    rig.pose.bones["thigh_l"].rotation_mode, rig.pose.bones["calf_l"].rotation_mode = "ZXY", "AXIS_ANGLE"
    channels = {
        "location": (5, 0, 0) + SHARES * (1, -2, 0),
        'pose.bones["root"].location': SHARES * (0, 1, 0),
        'pose.bones["thigh_l"].rotation_euler': SHARES * (0.5, 0.2, -0.3),
        'pose.bones["calf_l"].rotation_axis_angle': (0, 1, 0, 0) + SHARES * (0.8, 0, 0, 0),
    }
    action = new_action("Mixed", channels, range(1, 10))
    motion = read_motion(rig, action, skeleton_of(rig))
    show(rig, action)
    assert np.ptp(motion.shifts, axis=0).max() > 0.2 and strays(rig, motion) < 1e-3


def test_the_current_pose_the_nla_and_the_rest_position_play_no_part(scene):
    rig = rigging.unreal()
    nod = new_action(
        "Nod", {'pose.bones["neck_01"].rotation_quaternion': (1, 0, 0, 0) + SHARES * (0, 0.3, 0, 0)}, range(9)
    )
    kick = new_action("Kick", {'pose.bones["thigh_l"].rotation_quaternion': [(1, 0.5, 0, 0)] * 2}, (0, 9))
    plain = read_motion(rig, nod, skeleton_of(rig))
    rig.animation_data_create().nla_tracks.new().strips.new("Kick", 0, kick)
    rig.pose.bones["upperarm_l"].rotation_quaternion, rig.data.pose_position = (0.8, 0.6, 0, 0), "REST"
    rig.hide_viewport = True
    assert np.allclose(read_motion(rig, nod, skeleton_of(rig)).rotations, plain.rotations, atol=1e-6)
    assert np.ptp(plain.rotations, axis=0).max() > 0.2
    assert rig.pose.bones["upperarm_l"].rotation_quaternion.x == pytest.approx(0.6)


def test_what_a_stashed_action_leaves_out_stays_as_the_rig_is_posed(scene):
    rig = rigging.unreal()
    nod = new_action("Nod", {'pose.bones["neck_01"].rotation_quaternion': [(1, 0.3, 0, 0)] * 2}, (0, 9))
    skeleton, track = skeleton_of(rig), rig.animation_data_create().nla_tracks.new()
    track.mute, rig.pose.bones["upperarm_l"].rotation_quaternion = True, (0.8, 0.6, 0, 0)
    arm = skeleton.arms[0].upper
    assert abs(read_motion(rig, nod, skeleton).rotations[0, arm] @ skeleton.rest[arm]) == pytest.approx(0.8, abs=1e-4)


def test_a_control_rig_is_played_through_its_constraints(scene):
    rig = rigging.rigify()
    channels = {
        'pose.bones["foot_ik.L"].location': SHARES * (0, -0.2, 0.2),
        'pose.bones["torso"].location': SHARES * (0, 0, -0.1),
    }
    action = new_action("Step", channels, range(1, 10))
    motion = read_motion(rig, action, skeleton_of(rig))
    show(rig, action)
    assert np.ptp(motion.rotations[:, motion.skeleton.legs[0].shin], axis=0).max() > 0.3
    assert strays(rig, motion) < 0.03  # its IK stretches bones, which a Motion does not


def test_keys_for_another_prefix_are_mapped_and_a_slot_is_chosen(scene):
    source, rig = rigging.mixamo(), rigging.mixamo("mixamorig1:", "Other")
    action = keyed(source, WALK, "Walk")[0]
    add_slot(action, "Lamp", {"location": SHARES * (1, 1, 1)}, range(100, 109))
    paths = [curve.data_path for curve in curves(action)]
    motion, expected = (read_motion(each, action, skeleton_of(each)) for each in (rig, source))
    assert len(motion.shifts) == 25 and np.allclose(motion.rotations, expected.rotations, atol=1e-5)
    assert [curve.data_path for curve in curves(action)] == paths and bpy.data.actions.keys() == ["Walk"]


def test_an_action_for_other_bones_says_which_are_missing(scene):
    action, rig = keyed(rigging.mixamo(), WALK, "Walk")[0], rigging.nameless()
    before = census()
    with pytest.raises(FootfallError, match=r'"Walk" is for bones that "Nameless" lacks \("mixamorig:Hips".*Armature'):
        read_motion(rig, action, skeleton_of(rig))
    assert census() == before
