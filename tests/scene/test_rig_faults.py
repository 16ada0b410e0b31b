"""The ways in which rigs commonly go wrong in a crowd, from Add Character to the skin that Blender deforms."""

import math

import bpy
import numpy as np
import pytest
import rigging
from mathutils import Matrix
from sets import add_object, add_quad

FPS, FRAMES = 24, 72
operators = bpy.ops.footfall


def walk_across(scene, armature, frames=FRAMES):
    """Bake one agent that walks along +X, and return its armature."""
    add_quad("Hall", -2, -3, 30, 3)
    add_object("Start")
    add_object("Exit", location=(28, 0, 0))
    scene.render.fps, scene.frame_end = FPS, frames
    operators.add_crowd(source="Start", goal="Exit", count=1, character=armature.name)
    scene.footfall.crowds[0].height_spread = scene.footfall.crowds[0].speed_spread = 0
    operators.simulate()
    operators.bake(mode="KEYFRAMES")
    return next(thing for thing in scene.objects if thing.type == "ARMATURE" and "footfall_agent" in thing)


def skin_of(thing):
    posed = thing.evaluated_get(bpy.context.evaluated_depsgraph_get())
    return np.array([posed.matrix_world @ vertex.co for vertex in posed.data.vertices])


def played(scene, read, frames=range(1, FRAMES + 1)):
    found = []
    for frame in frames:
        scene.frame_set(int(frame), subframe=frame % 1)
        found.append(read())
    return np.array(found)


def assert_walks(scene, agent, height):
    """It is whole and as tall as its source, it gets on, and a foot is always still on the ground."""
    meshes = [thing for thing in agent.children_recursive if thing.type == "MESH"]
    points = played(scene, lambda: np.vstack([skin_of(thing) for thing in meshes]))
    assert points[..., 2].max() == pytest.approx(height, rel=0.04)
    assert np.abs(points[..., 2].min(axis=1)).max() < 0.015
    assert np.ptp(points[..., :2], axis=1).max() < 1.9
    assert (points[-1] - points[0])[:, 0].mean() > 1.5
    is_down = np.maximum(points[1:, :, 2], points[:-1, :, 2]) < 0.02
    speeds = np.linalg.norm(np.diff(points[..., :2], axis=0), axis=2) * FPS
    assert np.where(is_down, speeds, np.inf).min(axis=1).mean() < 0.03


def key_walk(armature, prefix, speed=1.2, seconds=4):
    """Root motion on a Mixamo rig: stiff legs that vault, with the hips keyed in the rig's centimetres."""
    bones, reach = armature.pose.bones, 0.84

    def key(name, pitch, frame):
        bone = bones[prefix + name]
        axes = bone.bone.matrix_local.to_3x3()
        bone.rotation_quaternion = (axes.inverted() @ Matrix.Rotation(-pitch, 3, "X") @ axes).to_quaternion()
        bone.keyframe_insert("rotation_quaternion", frame=frame)

    for frame in range(seconds * FPS + 1):
        for side, lag in (("Left", 0), ("Right", 0.5)):
            phase = (frame / FPS + lag) % 1
            swing = max(2 * phase - 1, 0)
            ahead = speed * (0.25 - phase + swing * swing * (3 - 2 * swing))
            pitch, bend = math.asin(ahead / reach), 0.9 * math.sin(math.pi * swing)
            for name, angle in (("UpLeg", pitch + bend / 2), ("Leg", -bend), ("Foot", bend / 2 - pitch)):
                key(side + name, angle, frame)
            if not swing:
                shift = 100 * np.array([0, reach * (math.cos(pitch) - 1), speed * frame / FPS])
        hips = bones[prefix + "Hips"]
        hips.location = shift @ np.array(hips.bone.matrix_local.to_3x3())
        hips.keyframe_insert("location", frame=frame)
    armature.animation_data.action.name = "Walk"
    return armature.animation_data.action


def test_an_import_scale_gives_the_right_height_and_stride(scene):
    armature = rigging.mixamo()
    key_walk(armature, "mixamorig:")
    agent = walk_across(scene, armature)
    assert_walks(scene, agent, rigging.HEIGHT)
    places = played(scene, lambda: (agent.matrix_world @ agent.pose.bones["mixamorig:LeftFoot"].head).x)
    footprints = np.unique(places[1:][np.abs(np.diff(places)) < 1e-3].round(1))
    assert np.diff(footprints).max() == pytest.approx(1.2, abs=0.15)


def test_a_clip_with_another_prefix_is_mapped_and_a_missing_bone_is_named(scene):
    source = rigging.mixamo(name="Source")
    action = key_walk(source, "mixamorig:")
    source.pose.bones["mixamorig:LeftToeBase"].keyframe_insert("rotation_quaternion", frame=0)
    action.use_fake_user = True
    bpy.data.batch_remove([source, *source.children])
    armature = rigging.mixamo("mixamorig1:", toes=False)
    assert_walks(scene, walk_across(scene, armature), rigging.HEIGHT)
    clip = scene.footfall.clips["Walk"]
    assert (clip.role, clip.armature) == ("WALK", armature)
    assert "LeftToeBase" in clip.note


@pytest.mark.parametrize("is_instance", [False, True])
def test_a_linked_character_moves_as_one_with_its_prop(scene, tmp_path, is_instance):
    agent = walk_across(scene, rigging.linked(tmp_path, is_instance))
    assert_walks(scene, agent, rigging.HEIGHT)
    sword = next(thing for thing in agent.children_recursive if "Sword" in thing.name)
    gaps = played(scene, lambda: skin_of(sword).mean(axis=0) - agent.matrix_world @ agent.pose.bones["hand.R"].head)
    assert np.linalg.norm(gaps, axis=1) == pytest.approx(math.hypot(0.07, 0.4, 0.03), abs=2e-3)


def test_a_control_rig_gives_one_deform_skeleton_with_one_root(scene):
    armature = rigging.rigify()
    height = skin_of(armature.children[0])[:, 2].max()
    agent = walk_across(scene, armature)
    assert len([bone for bone in agent.data.bones if not bone.parent]) == 1
    assert {bone.name for bone in armature.data.bones if bone.use_deform} <= set(agent.data.bones.keys())
    assert not [bone for bone in agent.pose.bones if bone.constraints or bone.name.startswith(("MCH", "ORG"))]
    assert_walks(scene, agent, height)


@pytest.mark.parametrize(("make", "height"), [(rigging.robot, 1.548), (rigging.unreal, 1.8), (rigging.nameless, 1.8)])
def test_rigid_parts_twist_bones_and_mirrored_rigs_walk(scene, make, height):
    armature = make()
    armature.scale.x = -1
    assert_walks(scene, walk_across(scene, armature), height)


def test_two_full_circles_have_no_flip_between_frames(scene):
    """The way to the goal winds twice up a ramp."""
    angles = np.linspace(-0.5, 2 * math.tau + 0.5, 100)
    rim = np.column_stack([np.cos(angles), np.sin(angles), 0 * angles])
    rise = np.outer(angles, (0, 0, 2.4 / math.tau))
    faces = [(k, k + 100, k + 101, k + 1) for k in range(99)]
    rigging.add_mesh("Ramp", np.vstack([1.2 * rim + rise, 3 * rim + rise]), faces)
    add_object("Start", location=(2, 0, 0))
    add_object("Exit", location=(2, 0.5, 4.9))
    scene.render.fps, scene.frame_end = 12, 300
    operators.add_crowd(source="Start", goal="Exit", count=1, character=rigging.mixamo(fingers=0).name)
    scene.footfall.crowds[0].arrival = "STAY"
    operators.simulate()
    operators.bake(mode="KEYFRAMES")
    agent = next(thing for thing in scene.objects if thing.type == "ARMATURE" and "footfall_agent" in thing)
    left, right = (agent.pose.bones[f"mixamorig:{side}UpLeg"] for side in ("Left", "Right"))
    across = played(scene, lambda: agent.matrix_world.to_3x3() @ (left.head - right.head), np.arange(1, 300, 0.5))
    headings = np.unwrap(np.arctan2(across[:, 1], across[:, 0]))
    assert np.ptp(headings) > 1.75 * math.tau
    assert np.abs(np.diff(headings)).max() < 0.3
