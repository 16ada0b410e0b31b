"""A user's character is baked as it was made, whatever it is made of. Blender's own evaluation of it is the answer."""

import math

import bpy
import numpy as np
import pytest
import rigging
from casts import add_street, baked, operators, parts_of, points_of, rigs_of, unlikeness
from mathutils import Matrix
from sets import add_collection, add_object, census, recording

from footfall.scene import status
from footfall.scene.characters import read_character
from footfall.scene.floors import floor_of
from footfall.scene.properties.profile import profile_with
from footfall.scene.read.parts import node_inputs_of
from footfall.scene.write.baked import bake_bytes, lives_in
from footfall.scene.write.channels import Encoder
from footfall.scene.write.models import set_target
from footfall.sim.people.human import human_skeleton
from footfall.sim.poses import Poses, pose_agent
from footfall.sim.rigs.kinematics import forward_kinematics
from footfall.sim.rigs.quaternions import ACROSS, AHEAD, IDENTITY, UP, about, to_matrices

FRAME = 10


def dressed():
    """Skins with origins of their own, a shape key, a mirror, a lattice, and parts on a bone, an empty and a vertex."""
    armature, plan = rigging.build(rigging.biped(droop=40), is_bare=True), rigging.biped(droop=40)
    body = rigging.add_skin(armature, plan, "Body", (0.3, -0.2, 1))
    body.shape_key_add()
    body.shape_key_add(name="Belly").value = 0.5
    body.data.shape_keys.key_blocks["Belly"].data[3].co.y -= 0.1
    sleeve = rigging.add_skin(armature, [bone for bone in plan if bone.name == "forearm.L"], "Sleeve", (1, 1, 1))
    sleeve.parent = None
    sleeve.vertex_groups.new(name="forearm.R")
    sleeve.modifiers.new("Mirror", "MIRROR").mirror_object = add_object("Middle", parent=armature)
    sleeve.modifiers.move(1, 0)
    sleeve.modifiers.new("Smooth", "SUBSURF")
    hat = rigging.add_box(armature, "head", "Hat", (-0.1, -0.1, 1.8), (0.1, 0.1, 1.9))
    cage = add_object("Cage", bpy.data.lattices.new("Cage"), parent=hat)
    cage.data.points[0].co_deform.z -= 0.2
    hat.modifiers.new("Dent", "LATTICE").object = cage
    holder = add_object("Holder", parent=armature, parent_type="BONE", parent_bone="hand.R", scale=(1, 2, -0.5))
    add_object("Stick", hat.data, parent=holder, rotation_euler=(0.3, 0.5, 0), scale=(0.3, 1, 1))
    add_object("Button", hat.data, parent=body, parent_type="VERTEX_3", scale=(0.1,) * 3).parent_vertices = (20, 22, 30)
    return armature


def poses_of(scene, row):
    character = read_character(scene, scene.footfall.characters[0])
    floor = floor_of(scene, profile_with(scene, scene.footfall.crowds[0].profile_key)).floor
    return character.skeleton, pose_agent(character, recording(), floor.world, row, np.array([(FRAME - 1) / 24]))


def pose_source(armature, skeleton, poses):
    """Give the source that pose, and return the matrix from its space to where the person is."""
    joints, turns = forward_kinematics(
        skeleton, np.stack([skeleton.rest, poses.rotations[0]]), np.stack([skeleton.rest_shift, poses.shifts[0]])
    )
    frames = np.tile(np.eye(4), (*joints.shape[:2], 1, 1))
    frames[..., :3, :3], frames[..., :3, 3] = to_matrices(turns), joints
    moves = np.linalg.inv(skeleton.to_character) @ frames[1] @ np.linalg.inv(frames[0]) @ skeleton.to_character
    moved = {name: Matrix(move) for name, move in zip(skeleton.names, moves, strict=True)}
    for bone in armature.pose.bones:
        own, above = (moved.get(each and each.name, Matrix()) for each in (bone, bone.parent))
        if bone.name in moved:
            rest = bone.bone.matrix_local
            bone.matrix_basis = rest.inverted() @ above.inverted() @ own @ rest
    place = (
        Matrix.Translation(poses.places[0]) @ Matrix.Rotation(poses.facings[0], 4, "Z") @ Matrix.Scale(poses.size, 4)
    )
    return np.array(place) @ skeleton.to_character


@pytest.mark.parametrize(
    "make", [dressed, rigging.mixamo, rigging.unreal, rigging.nameless, rigging.robot, rigging.quadruped]
)
def test_a_person_is_the_source_in_the_pipelines_pose(scene, make):
    armature = make()
    add_street(armature.name)
    rigs = baked()
    scene.frame_set(FRAME)
    for row, rig in enumerate(rigs):
        parts = parts_of(rig)
        assert set(parts) == {
            thing.name for thing in bpy.data.objects if thing.type == "MESH" and "footfall_output" not in thing
        } - {"Street", "Start"}
        assert all(thing.data == bpy.data.objects[name].data for name, thing in parts.items())
        assert [bone.parent for bone in rig.data.bones].count(None) == 1
        shown = points_of(parts.values())
        place = pose_source(armature, *poses_of(scene, row)) @ np.linalg.inv(armature.matrix_world)
        expected = points_of(bpy.data.objects[name] for name in parts) @ place[:3, :3].T + place[:3, 3]
        assert np.abs(shown - expected).max() < 3e-3


@pytest.mark.parametrize("scale", [(-1, 1, 1), (1.3, 0.8, 1.1)])
def test_a_mirrored_or_stretched_character_keeps_its_shape_and_its_limbs_stay_rigid(scene, scale):
    armature = rigging.robot()
    armature.scale, armature.rotation_euler.z = scale, 0.7
    add_street(armature.name, count=1)
    (rig,) = baked()
    scene.frame_set(FRAME)
    parts = parts_of(rig)
    assert (
        max(unlikeness(points_of([thing]), points_of([bpy.data.objects[name]])) for name, thing in parts.items()) < 1e-3
    )
    rig.data.pose_position = "REST"
    assert unlikeness(points_of(parts.values()), points_of(bpy.data.objects[name] for name in parts)) < 1e-3


def test_hair_stays_on_each_persons_scalp_and_curves_and_instances_come_along(scene):
    armature = rigging.build(rigging.biped())
    body, at = armature.children[0], bpy.context.view_layer.objects
    at.active = body
    body.data.uv_layers.new()
    corners = np.array([(0.1, 0.1), (0.9, 0.1), (0.9, 0.9), (0.1, 0.9)])
    face = max((face for face in body.data.polygons if face.loop_total == 4), key=lambda face: face.center.z)
    uvs = np.full((len(body.data.loops), 2), 2.0)
    uvs[list(face.loop_indices)] = corners
    body.data.uv_layers[0].uv.foreach_set("vector", uvs.ravel())
    bpy.ops.object.curves_empty_hair_add()
    hair = at.active
    hair.data.add_curves([2])
    hair.data.attributes["position"].data.foreach_set("vector", [*face.center, *face.center + face.normal / 10])
    hair.data.attributes.new("surface_uv_coordinate", "FLOAT2", "CURVE").data[0].vector = 0.5, 0.5
    grower = hair.modifiers.new("Grow", "NODES")
    tree = bpy.data.node_groups.new("Grow", "GeometryNodeTree")
    socket = tree.interface.new_socket("Surface", socket_type="NodeSocketObject")
    grower.node_group, grower.show_viewport = tree, False
    set_target(grower, socket.identifier, body)
    on_head = {"parent": armature, "parent_type": "BONE", "parent_bone": "head"}
    add_object("Glasses", bpy.data.curves.new("Glasses", "CURVE"), **on_head)
    add_object("Hat", instance_type="COLLECTION", instance_collection=bpy.data.collections.new("Hat"), **on_head)
    add_street(armature.name)
    for _ in range(2):
        rigs = baked()
    scene.frame_set(FRAME)
    for rig in rigs:
        graph = bpy.context.evaluated_depsgraph_get()
        parts = {thing["footfall_part"]: thing.evaluated_get(graph) for thing in rig.children}
        assert set(parts) == {body.name, hair.name, "Glasses", "Hat"}
        assert [target for _, _, target in node_inputs_of(parts[hair.name].original)] == [parts[body.name].original]
        grown = parts[hair.name].evaluated_geometry()
        root = parts[hair.name].matrix_world @ grown.curves.points[0].position
        scalp = parts[body.name].matrix_world @ parts[body.name].data.polygons[face.index].center
        assert (root - scalp).length < 1e-3
    operators.clear_bake()
    assert (bpy.data.hair_curves[:], hair.data.surface) == ([hair.data], body)


def test_bones_that_are_held_at_a_scale_keep_it(scene):
    armature = rigging.build(rigging.biped(extras=("root",)))
    armature.pose.bones["root"].scale, armature.pose.bones["hand.L"].scale = (0.8,) * 3, (2, 2, 2)
    add_street(armature.name, count=1).height_spread = 0
    (rig,) = baked()
    rig.animation_data_clear()
    for bone in rig.pose.bones:
        bone.location, bone.rotation_quaternion, bone.rotation_euler = (0, 0, 0), IDENTITY, (0, 0, 0)
    shown, own = points_of(parts_of(rig).values()), points_of([bpy.data.objects["Rig Body"]])
    assert unlikeness(shown, own) < 1e-3
    assert np.ptp(shown[:, 2]) == pytest.approx(np.ptp(own[:, 2]), abs=1e-3)


@pytest.mark.parametrize("kind", ["collection", "instance", "override"])
def test_a_linked_character_is_baked_with_its_linked_meshes(scene, tmp_path, kind):
    armature = rigging.linked(tmp_path, kind == "instance")
    if kind == "override":
        armature.users_collection[0].override_hierarchy_create(scene, bpy.context.view_layer)
    add_street("Hero" if kind == "instance" else armature.name, count=1)
    (rig,) = baked()
    parts = parts_of(rig)
    assert set(parts) == {"Top", "Legs", "Sword"}
    assert all(thing.data.library and not thing.library and not thing.override_library for thing in parts.values())
    assert np.ptp(points_of([parts["Top"], parts["Legs"]])[:, 2]) == pytest.approx(
        recording().agents["height"][0], 0.04
    )
    assert operators.put_away_characters() == {"FINISHED"}
    assert status.refresh(scene).on_show == ""


def test_the_source_is_untouched_and_what_moves_it_does_not_move_its_copies(scene):
    armature = dressed()
    hat = bpy.data.objects["Hat"]
    hat.constraints.new("COPY_ROTATION").target = add_object("Vane")
    hat.keyframe_insert("location")
    armature.pose.bones["head"].constraints.new("DAMPED_TRACK").target = bpy.data.objects["Vane"]
    add_street(armature.name)
    hat.select_set(True)
    things = list(scene.objects)
    before, points = census(), points_of(thing for thing in things if thing.type == "MESH")
    for rig in baked():
        assert not any(owner.constraints for owner in (*rig.pose.bones, *rig.children_recursive))
        assert not any(thing.animation_data or thing.select_get() for thing in rig.children_recursive)
    operators.clear_bake()
    operators.clear_simulation()
    assert census() == before
    assert np.array_equal(points, points_of(thing for thing in things if thing.type == "MESH"))


@pytest.mark.parametrize("way", ["hidden", "excluded", "put away"])
def test_copies_show_however_the_source_is_kept_out_of_the_render(scene, way):
    armature = rigging.robot()
    add_street(armature.name, count=1)
    shown = points_of(parts_of(baked()[0]).values())
    assert '"Robot"' in status.refresh(scene).on_show
    if way == "put away":
        operators.put_away_characters()
    store = add_collection("Store")
    for thing in (armature, *armature.children) if way != "put away" else ():
        thing.hide_render = thing.hide_viewport = way == "hidden"
        store.objects.link(thing)
        scene.collection.objects.unlink(thing)
    bpy.context.view_layer.layer_collection.children["Store"].exclude = way == "excluded"
    now = status.refresh(scene)
    assert (now.on_show, now.simulation_is_stale, now.bake_is_stale) == ("", False, False)
    parts = parts_of(baked()[0]).values()
    assert all(thing.visible_get() for thing in parts)
    assert np.abs(points_of(parts) - shown).max() < 1e-4


def test_all_of_a_persons_meshes_come_and_go_with_it(scene):
    add_street(dressed().name, count=1, frames=24).delay = 0.5
    (rig,) = baked()
    for frame, count in ((2, 0), (20, 5), (3, 0)):
        scene.frame_set(frame)
        assert len(parts_of(rig)) == count


def test_baking_again_replaces_every_part_and_hands_a_prop_to_the_same_one(scene):
    add_street(dressed().name)
    badge = add_object("Badge", parent=parts_of(baked()[1])["Hat"])
    once = census()
    operators.bake()
    assert census() == once
    assert badge.parent == parts_of(rigs_of(scene)[1])["Hat"]


def test_the_memory_estimate_follows_the_characters_keys_and_meshes(scene):
    add_street(rigging.mixamo().name, count=1, frames=100)
    (rig,) = baked()
    curves = rig.animation_data.action.layers[0].strips[0].channelbags[0].fcurves
    plain = bake_bytes(scene, recording(), lives_in(scene, recording(), 1))
    keys = sum(len(curve.keyframe_points) for curve in curves)
    assert 146 * keys < plain < 4 * 146 * keys
    bpy.data.objects["Mixamo Body"].modifiers.new("Smooth", "SUBSURF").levels = 3
    assert bake_bytes(scene, recording(), lives_in(scene, recording(), 1)) > plain + 12 * len(
        points_of([bpy.data.objects["Mixamo Body"]])
    )


@pytest.mark.parametrize("axis", [AHEAD, ACROSS, UP])
def test_a_bone_that_spins_needs_a_curve_for_w_and_one_that_sways_needs_none(axis):
    skeleton, angles = human_skeleton(), np.linspace(0, 2 * math.tau, 50)
    rotations = np.tile(IDENTITY, (50, len(skeleton.names), 1))
    spinning, swaying = (arm.upper for arm in skeleton.arms)
    rotations[:, spinning], rotations[:, swaying] = about(axis, angles), about(axis, 0.5 * np.sin(angles))
    poses = Poses(np.zeros((50, 3)), np.zeros(50), 1, rotations, np.zeros((50, 3)))
    channels = Encoder(skeleton).channels(poses, 1, 1, np.zeros(3))
    assert {bone for _, _, bone in channels.paths} == {skeleton.names[spinning], skeleton.names[swaying]}
    assert [bone for _, index, bone in channels.paths if index == 0] == [skeleton.names[spinning]]
    turns = np.array(
        [
            keys[:, 1]
            for path, keys in zip(channels.paths, channels.keys, strict=True)
            if path[2] == skeleton.names[spinning]
        ]
    )
    assert np.abs(np.diff(turns / np.linalg.norm(turns, axis=0))).max() < 0.2
