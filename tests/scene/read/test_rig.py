"""Reading a rig, against what Blender itself makes of it."""

import math

import bpy
import numpy as np
import pytest
import rigging
from mathutils import Euler, Matrix

from footfall.scene.read.placing import meshes_of
from footfall.scene.read.rig import detected, size_of_rig, skeleton_of
from footfall.sim.rigs.kinematics import forward_kinematics
from footfall.sim.rigs.quaternions import from_matrices, inverse, multiply
from footfall.sim.rigs.rig import orthonormalized


def world_height(armature):
    skeleton = skeleton_of(armature)
    return skeleton.height * size_of_rig(armature, skeleton)


def pose_anyhow(armature):
    random = np.random.default_rng(0)
    for bone in armature.pose.bones:
        bone.rotation_quaternion = Euler(random.uniform(-0.6, 0.6, 3)).to_quaternion()
    bpy.context.view_layer.update()


@pytest.mark.parametrize("make", [rigging.mixamo, rigging.unreal, rigging.nameless])
@pytest.mark.parametrize("mirror", [1, -1])
def test_the_skeleton_repeats_any_pose_of_the_rig(scene, make, mirror):
    armature = make()
    armature.delta_scale.x = mirror
    pose_anyhow(armature)
    skeleton = skeleton_of(armature)
    placed = skeleton.to_character @ np.array([armature.pose.bones[name].matrix for name in skeleton.names])
    turns = from_matrices(orthonormalized(placed[:, :3, :3]) @ skeleton.axes.swapaxes(1, 2))
    rotations = np.vstack([turns[:1], multiply(inverse(turns[list(skeleton.parents)]), turns)[1:]])
    joints = forward_kinematics(skeleton, rotations[None], placed[:1, :3, 3] - skeleton.joints[0])[0][0]
    assert joints == pytest.approx(placed[:, :3, 3], abs=1e-4)
    assert world_height(armature) == pytest.approx(rigging.HEIGHT, abs=1e-4)


def test_a_pose_changes_nothing_and_reading_changes_nothing(scene):
    armature = rigging.robot()
    skeleton = skeleton_of(armature)
    pose_anyhow(armature)
    armature.location, armature.rotation_euler.z = (5, 3, 1), 2
    before = [bone.matrix.copy() for bone in armature.pose.bones], len(bpy.data.objects)
    assert skeleton_of(armature) is skeleton
    assert ([bone.matrix for bone in armature.pose.bones], len(bpy.data.objects)) == before


def test_size_follows_parents_deltas_and_the_scenes_unit(scene):
    armature, holder = rigging.mixamo(), rigging.add_thing("Holder", None)
    armature.parent, holder.rotation_euler, holder.delta_scale = holder, (0, 0, 1), (3, 3, 3)
    scene.unit_settings.scale_length = 0.5
    assert world_height(armature) == pytest.approx(1.5 * rigging.HEIGHT, rel=1e-4)


def test_an_uneven_scale_is_part_of_the_body(scene):
    armature, holder = rigging.mixamo(), rigging.add_thing("Holder", None)
    armature.parent, holder.scale = holder, (2, 1, 1.25)
    skeleton = skeleton_of(armature)
    size = size_of_rig(armature, skeleton)
    measures = [size * value for value in (skeleton.height, skeleton.legs[0].width, skeleton.legs[0].tip)]
    assert measures == pytest.approx([1.25 * rigging.HEIGHT, 2 * rigging.WIDTH, rigging.TIP], rel=2e-3)


def test_hats_capes_and_props_go_with_it_but_are_not_measured(scene):
    armature = rigging.build(rigging.biped())
    plain = skeleton_of(armature)
    rigging.add_box(armature, "head", "Hat", (-0.4, -0.4, 1.8), (0.4, 0.4, 2.3))
    rigging.add_box(armature, "spine3", "Cape", (-0.5, 0.2, -0.1), (0.5, 0.6, 1.5))
    rigging.add_box(armature, "hand.R", "Spear", (-0.8, -2, 1.4), (-0.78, 1, 1.42))
    dressed = skeleton_of(armature)
    assert len(meshes_of(armature)) == 4
    assert dressed.height == pytest.approx(plain.height)
    assert dressed.bulk == pytest.approx(plain.bulk)
    assert dressed.arms[1].grip == pytest.approx(plain.arms[1].grip)


def test_a_mesh_that_is_only_bound_by_a_modifier_counts_and_so_does_a_mirrored_half(scene):
    plan = rigging.biped()
    armature = rigging.build(plan, is_bare=True)
    half = rigging.add_skin(armature, [bone for bone in plan if not bone.name.endswith(".R")], "Half")
    half.parent = None
    for name in (bone.name for bone in plan if bone.name.endswith(".R")):
        half.vertex_groups.new(name=name)
    half.modifiers.new("Mirror", "MIRROR")
    half.modifiers.move(1, 0)
    skeleton = skeleton_of(armature)
    assert [leg.tip * size_of_rig(armature, skeleton) for leg in skeleton.legs] == pytest.approx([0.2, 0.2], abs=1e-4)
    assert (len(bpy.data.scenes), len(bpy.data.objects)) == (1, 2)


def test_an_instance_gives_a_linked_rig_its_size(scene, tmp_path):
    armature = rigging.linked(tmp_path, is_instance=True)
    scene.objects["Hero"].scale = (0.5, 0.5, 0.5)
    assert [thing.name for thing in meshes_of(armature)] == ["Legs", "Sword", "Top"]
    assert world_height(armature) == pytest.approx(rigging.HEIGHT / 2, abs=1e-4)


def test_an_override_has_its_own_meshes(scene, tmp_path):
    rigging.linked(tmp_path)
    override = bpy.data.collections["Hero"].override_hierarchy_create(scene, bpy.context.view_layer)
    armature = next(thing for thing in override.objects if thing.type == "ARMATURE")
    assert [thing.library for thing in meshes_of(armature)] == [None] * 3
    assert world_height(armature) == pytest.approx(rigging.HEIGHT, abs=1e-4)


def test_motion_capture_with_a_useless_rest_pose_is_fitted_to_its_action(scene):
    plan = rigging.biped(droop=70, fingers=0)
    standing = skeleton_of(rigging.build(plan, "Standing", is_bare=True))
    armature = rigging.build(plan, "Captured", is_bare=True)
    bpy.ops.object.mode_set(mode="POSE")
    wrenched = {"spine1": Matrix.Rotation(math.pi / 2, 3, "Z"), "upper_arm.R": Matrix.Rotation(2, 3, "X")}
    for name, turn in wrenched.items():
        armature.pose.bones[name].rotation_quaternion = turn.to_quaternion()
    bpy.ops.pose.armature_apply()
    for name, turn in wrenched.items():
        armature.pose.bones[name].rotation_quaternion = turn.inverted().to_quaternion()
        for frame in (1, 10):
            armature.pose.bones[name].keyframe_insert("rotation_quaternion", frame=frame)
    assert detected(armature).bones["hand_right"] == "hand.R"
    assert skeleton_of(armature).joints == pytest.approx(standing.joints, abs=2e-3)
