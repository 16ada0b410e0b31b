"""A Delivery puts every vertex where the keyframe bake has it. Blender's evaluation of the bake is the answer."""

import bpy
import numpy as np
import pytest
import rigging
from casts import add_street, baked
from delivered import baked_skin, bones_of, delivered, gap, matrix_of, read, rests_of, skin_of
from mathutils import Matrix
from sets import add_box, add_collection, add_object, add_quad, census, simulated

from footfall.scene.behaviors import set_value
from footfall.scene.write.baked import PART
from footfall.sim.slices import Share, Slice

NEAR = 5e-4  # m


def worst_gap(rigs, delivery, frames=(1, 7, 12)):
    gaps = []
    for rig, person in zip(rigs, delivery.people, strict=True):
        motion = person.motion()
        gaps += [gap(skin_of(person, motion, frame), baked_skin([rig], frame)) for frame in frames]
    return max(gaps)


def figure(**more):
    armature = rigging.build(plan := rigging.biped(droop=40), is_bare=True, **more)
    return armature, rigging.add_skin(armature, plan, "Body", (0.3, -0.2, 1))


@pytest.mark.parametrize("root_motion", [False, True])
def test_the_built_in_cast_is_where_the_bake_has_it(scene, root_motion):
    rigs, delivery = delivered(count=3, root_motion=root_motion)
    assert worst_gap(rigs, delivery) < NEAR
    for motion in (person.motion() for person in delivery.people):
        travels = len(motion.node.offsets) > 1, len(motion.bones[0].offsets) > 1
        assert travels == (not root_motion, root_motion) and np.abs(motion.bones[0].offsets[0]).max() < 1e-5


def test_built_in_normals_and_colors_are_those_of_the_bake(scene):
    add_street(count=1, frames=2)
    simulated()
    ((mesh, materials),) = read()[0].people[0].worn
    body = baked()[0].children[0]
    normals = np.array([vertex.normal for vertex in body.data.vertices])
    assert np.median(np.einsum("vi,vi->v", normals, mesh.normals)) > 0.999
    colors = [slot.material.diffuse_color[:] for slot in body.material_slots]
    assert np.allclose([material.color for material in materials], colors, atol=1e-6)


def test_parts_of_every_kind_are_where_the_bake_has_them(scene):
    armature, body = figure()
    body.shape_key_add()
    body.shape_key_add(name="Belly").value = 0.5
    body.data.shape_keys.key_blocks["Belly"].data[3].co.y -= 0.1
    sleeve = rigging.add_skin(
        armature, [bone for bone in rigging.biped(droop=40) if bone.name == "forearm.L"], "Sleeve"
    )
    sleeve.vertex_groups.new(name="forearm.R")
    sleeve.modifiers.new("Mirror", "MIRROR")
    sleeve.modifiers.move(1, 0)
    smooth = sleeve.modifiers.new("Smooth", "SUBSURF")
    smooth.levels = smooth.render_levels = 1
    hat = rigging.add_box(armature, "head", "Hat", (-0.1, -0.1, 1.8), (0.1, 0.1, 1.9))
    holder = add_object("Holder", parent=armature, parent_type="BONE", parent_bone="hand.R", scale=(1, 2, -0.5))
    add_object("Stick", hat.data, parent=holder, rotation_euler=(0.3, 0.5, 0), scale=(0.3, 1, 1))
    add_object("Button", hat.data, parent=body, parent_type="VERTEX_3", scale=(0.1,) * 3).parent_vertices = (0, 1, 2)
    armature.pose.bones["head"].scale = (1.3, 1.3, 1.3)
    add_street(armature.name, 3).cast[0].build_spread = 0.2
    rigs, (delivery, warnings) = baked(), read()
    assert worst_gap(rigs, delivery) < NEAR and not warnings
    for mesh, _ in delivery.people[0].worn:
        first, second, third = mesh.positions[mesh.triangles.T].astype(float)
        faces = np.cross(second - first, third - first)
        assert (np.einsum("fi,fi->f", faces, mesh.normals[mesh.triangles[:, 0]]) > 0).all()
    stick = next(mesh for mesh, _ in delivery.people[0].worn if "Stick" in mesh.name)
    outward = stick.positions - stick.positions.mean(axis=0)
    assert (np.einsum("vi,vi->v", outward, stick.normals) > 0).all()


def test_text_and_instances_become_meshes_and_hair_is_named(scene):
    armature, body = figure()
    on_head = {"parent": armature, "parent_type": "BONE", "parent_bone": "head"}
    add_object("Number", bpy.data.curves.new("Number", "FONT"), **on_head).data.body = "7"
    add_box("Gem", 0, 0, 0.1, 0.1, 0, 0.1, into=(kit := add_collection("Kit")))
    add_object("Crown", instance_type="COLLECTION", instance_collection=kit, **on_head)
    add_object("Beard", bpy.data.hair_curves.new("Beard"), **on_head).data.surface = body
    add_street(armature.name, 1, 2)
    simulated()
    delivery, warnings = read()
    (person,) = delivery.people
    holders = {mesh.name.split()[-1]: set(mesh.bones.ravel().tolist()) for mesh, _ in person.worn}
    assert holders["Number"] == holders["Crown"] == {person.rig.names.index("head")}
    assert len(warnings) == 1 and 'hair of "Beard"' in warnings[0]


@pytest.mark.parametrize("by_envelopes", [False, True])
def test_weights_are_taken_as_the_armature_modifier_takes_them(scene, by_envelopes):
    armature, body = figure()
    groups, vertices, random = list(body.vertex_groups), body.data.vertices, np.random.default_rng(1)
    chest = [vertex.index for vertex in vertices if 1.1 < (body.matrix_basis @ vertex.co).z < 1.4]
    for index in chest[::3]:
        for group in random.choice(groups, 7, replace=False):
            group.add([index], random.uniform(0.02, 0.3), "ADD")
    for group in groups:
        group.remove(chest[1::6])
    body.vertex_groups.new(name="Mask").add(chest[2::6], 0.4, "REPLACE")
    modifier = body.modifiers[0]
    modifier.vertex_group, modifier.invert_vertex_group, modifier.use_bone_envelopes = "Mask", True, by_envelopes
    rigs, delivery = delivered(armature.name)
    mesh = delivery.people[0].worn[0].mesh
    assert mesh.bones.shape[1] > 4 and np.allclose(mesh.weights.sum(axis=1), 1)
    assert worst_gap(rigs, delivery) < NEAR


@pytest.mark.parametrize("make", [rigging.unreal, rigging.mixamo, rigging.robot, rigging.quadruped])
def test_a_rig_keeps_its_names_parents_and_rest_pose_under_one_root(scene, make):
    armature = make()
    bpy.context.view_layer.update()
    rigs, delivery = delivered(armature.name, root_motion=True)
    rig, bones = delivery.people[0].rig, armature.data.bones
    assert rig.parents.count(-1) == 1 and set(rig.names) == {"root", *bones.keys()}
    parents = [rig.names[rig.parents[rig.names.index(bone.name)]] for bone in bones if bone.parent]
    assert parents == [bone.parent.name for bone in bones if bone.parent]
    own = [(armature.matrix_world @ bone.matrix_local).decompose() for bone in bones]
    own = np.array([Matrix.LocRotScale(place, turn, None) for place, turn, _ in own])
    moves = rests_of(rig)[[rig.names.index(bone.name) for bone in bones]] @ np.linalg.inv(own)
    assert np.abs(moves - moves[0]).max() < 1e-3
    assert worst_gap(rigs, delivery) < NEAR


def test_a_root_that_holds_some_skin_is_still_the_root(scene):
    armature = rigging.unreal()
    body = next(thing for thing in armature.children if thing.vertex_groups)
    (body.vertex_groups.get("root") or body.vertex_groups.new(name="root")).add(range(40), 0.5, "ADD")
    rigs, delivery = delivered(armature.name, root_motion=True)
    names = delivery.people[0].rig.names
    assert (names[0], names[-1]) == ("root", "root_skin") and worst_gap(rigs, delivery) < NEAR


def test_a_control_rig_gives_its_deforming_bones_under_its_root(scene):
    rigs, delivery = delivered(rigging.rigify().name, 1)
    names = delivery.people[0].rig.names
    assert names[0] == "root" and not [name for name in names if name.startswith(("MCH", "ORG"))]
    assert worst_gap(rigs, delivery) < NEAR


def test_people_share_rigs_meshes_and_materials(scene):
    add_street(rigging.mixamo().name, 6, 2).cast[0].build_spread = 0
    simulated()
    people = read()[0].people
    assert len({person.rig for person in people}) == len({person.worn for person in people}) == 1


def test_birds_are_where_the_bake_has_them(scene):
    scene.frame_end = 12
    add_quad("Square", -10, -10, 10, 10)
    add_quad("Start", -3, -3, 3, 3)
    bpy.ops.footfall.add_crowd(character="Pigeon", source="Start", count=2)
    assert worst_gap(baked(), read()[0]) < NEAR


def test_lengths_are_metres_in_a_scene_of_centimetres(scene):
    scene.unit_settings.scale_length, scene.frame_end = 0.01, 12
    armature = rigging.build(rigging.biped())
    armature.scale = (100,) * 3
    add_quad("Street", -2000, 400, 2000, 2000)
    add_quad("Start", -1800, 500, -600, 1900)
    add_object("Exit", location=(1800, 1200, 0))
    rigs, delivery = delivered(armature.name)
    assert worst_gap(rigs, delivery) < NEAR
    assert 1.6 < np.ptp(delivery.people[0].worn[0].mesh.positions[:, 2]) < 1.9


def test_far_away_the_root_travels_in_steps_as_fine_as_near_by(scene):
    def toes(location):
        bpy.data.objects["Set"].location = location
        simulated()
        person = read()[0].people[0]
        motion, toe = person.motion(), person.rig.names.index("toe.L")
        return np.array([bones_of(person, motion, frame)[toe, :3, 3] for frame in range(1, 13)]) - location

    add_street(count=1)
    things, home = list(scene.objects), add_object("Set")
    for thing in things:
        thing.parent = home
    near, far = toes((0, 0, 0)), toes((65536, 0, 0))
    assert np.abs(np.diff(far, axis=0) - np.diff(near, axis=0)).max() < 1e-3


def test_a_life_is_the_frames_on_which_the_bake_shows_someone(scene):
    add_street(count=1, frames=30)
    add_street(count=1, frames=30).delay = 0.5
    rigs, (delivery, _) = baked(), read()
    shown = [frame for frame in range(1, 31) if scene.frame_set(frame) or not rigs[1].children[0].hide_render]
    late = delivery.people[1]
    assert (late.first, late.last) == (shown[0], 30) and late.first > 10
    assert worst_gap(rigs, delivery, (late.first, 30)) < NEAR


def test_reading_needs_no_bake_and_leaves_the_file_as_it_was(scene):
    armature, body = figure()
    body.modifiers.new("Smooth", "SUBSURF").levels = 0
    add_street(armature.name)
    add_street()
    simulated()
    scene.frame_set(5)
    before = census()
    delivery, _ = read()
    assert census() == before and body.modifiers["Smooth"].levels == 0
    assert [person.number for person in delivery.people] == [0, 1, 2, 3]


def item_points(item, frame):
    matrix = matrix_of(item.track, frame - item.first)
    return np.vstack([mesh.positions for mesh, _ in item.worn]) @ matrix[:3, :3].T + matrix[:3, 3]


def points_in(things):
    return np.array([thing.matrix_world @ vertex.co for thing in things for vertex in thing.data.vertices])


def test_a_prop_that_people_use_in_turn_is_one_item_that_goes_where_the_bake_has_it(scene):
    scene.render.fps, scene.frame_start, scene.frame_end = 10, 0, 250
    add_quad("Hall", -4, -4, 4, 4)
    add_quad("Start", -3, -2, -1.5, 2)
    add_box("Table", 1, -0.25, 1.5, 0.25, z1=0.8)
    cup = add_box("Cup", -0.06, -0.06, 0.06, 0.06, 0, 0.2, location=(1.15, 0, 0.8), scale=(0.5, 0.5, 0.5))
    add_box("Straw", 0, 0, 0.01, 0.01, 0, 0.1, parent=cup, location=(0, 0, 0.2))
    bpy.ops.footfall.add_crowd(source="Start", goal="Start", count=2)
    bpy.ops.footfall.add_behavior(machine="use_prop", target="Cup")
    scene.footfall.crowds[0].arrival = "STAY"
    set_value(scene.footfall.crowds[0].behaviors[-1], "duration", 3)
    baked()
    (item,) = read()[0].items()
    copies = [thing for thing in scene.objects if thing.get(PART, "").startswith("Cup")]
    assert len(item.worn) == 2 and item.is_shown.all() and np.ptp(item.track.offsets[:, 2]) > 0.3
    for frame in range(0, 251, 5):
        scene.frame_set(frame)
        assert gap(item_points(item, frame), points_in(copies)) < NEAR
    for half in (1, 2):
        (part,) = read(Slice(range(200, 251), Share(half, 2)))[0].items()
        assert all(np.allclose(item_points(part, frame), item_points(item, frame), atol=1e-4) for frame in (200, 250))


def test_a_built_in_prop_shows_when_and_where_the_bake_has_it(scene):
    scene.render.fps = 10
    add_street(count=1, frames=60)
    bpy.ops.footfall.add_behavior(machine="gesture")
    set_value(scene.footfall.crowds[0].behaviors[-1], "clip", "PHONE")
    baked()
    (item,) = read()[0].items()
    (copy,) = (thing for thing in scene.objects if thing.get(PART) == "Phone")
    assert (item.first, len(item.is_shown)) == (1, 60)
    for frame, is_shown in enumerate(item.is_shown, 1):
        scene.frame_set(frame)
        assert is_shown != copy.hide_render and gap(item_points(item, frame), points_in([copy])) < NEAR
