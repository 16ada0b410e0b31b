"""A hero rig is exported as Blender shows it, whatever the animator has done to it."""

import bpy
import numpy as np
import pytest
import rigging
from casts import add_street, baked, operators, points_of
from delivered import gap, matrix_of, read, skin_of
from sets import add_box, add_object, census

from footfall.scene.behaviors import set_value
from footfall.scene.write.baked import PART


def hero(character="", frames=12):
    add_street(character, 2, frames)
    return promoted()


def promoted():
    rig = baked()[0]
    operators.pick_people(agents="0")
    operators.promote()
    return rig


def worst_gap(scene, rig, person, frames=(1, 6, 12)):
    motion, things = person.motion(), [thing for thing in rig.children_recursive if thing.type == "MESH"]
    return max(scene.frame_set(frame) or gap(skin_of(person, motion, frame), points_of(things)) for frame in frames)


@pytest.mark.parametrize(("make", "root_motion"), [(None, False), (None, True), (rigging.unreal, True)])
def test_keys_layers_constraints_and_new_parts_carry_over(scene, make, root_motion):
    rig = hero(make().name if make else "")
    operators.add_hero_layer()
    spine, head = (next(bone for bone in rig.pose.bones if word in bone.name) for word in ("spine", "head"))
    for frame, amount in ((1, 0), (12, 0.4)):
        spine.rotation_quaternion, head.scale, rig.location.z = (1, amount, 0, 0), (1 + amount,) * 3, amount
        for owner, name in ((spine, "rotation_quaternion"), (head, "scale"), (rig, "location")):
            owner.keyframe_insert(name, frame=frame)
    head.constraints.new("DAMPED_TRACK").target = add_object("Kite", location=(0, 0, 9))
    add_box("Hat", 0, 0, 0.2, 0.2, 0, 0.1, parent=rig, parent_type="BONE", parent_bone=head.name)
    scene.frame_set(4)
    before = census()
    first, second = read(root_motion=root_motion)[0].people
    assert census() == before and rig.data.pose_position == "POSE"
    assert first.name == rig.name and worst_gap(scene, rig, first) < 1e-3
    assert not make or first.rig is second.rig


def test_a_hero_whose_bones_have_changed_gets_a_skeleton_of_its_own(scene):
    rig = hero()
    rig.data.bones["head"].name = "skull"
    first, _ = read()[0].people
    assert "skull" in first.rig.names and first.rig.parents.count(-1) == 1
    assert worst_gap(scene, rig, first) < 1e-3


def test_a_hero_lives_on_the_frames_on_which_it_renders(scene):
    rig = hero()
    for frame, is_hidden in ((1, True), (4, False), (10, True)):
        rig.children[0].hide_render = is_hidden
        rig.children[0].keyframe_insert("hide_render", frame=frame)
    person = read()[0].people[0]
    assert (person.first, person.last) == (4, 9) and worst_gap(scene, rig, person, (4, 9)) < 1e-3


def test_a_prop_of_a_hero_is_there_once_and_as_it_is_keyed(scene):
    scene.render.fps = 10
    add_street(count=1, frames=30)
    operators.add_behavior(machine="gesture")
    set_value(scene.footfall.crowds[0].behaviors[-1], "clip", "PHONE")
    promoted()
    (phone,) = (thing for thing in scene.objects if thing.get(PART) == "Phone")
    phone.delta_location.z = 1
    (item,) = read()[0].items()
    scene.frame_set(frame := item.first + int(np.flatnonzero(item.is_shown)[-1]))
    bpy.context.view_layer.update()
    matrix = matrix_of(item.track, frame - item.first)
    assert gap(item.worn[0].mesh.positions @ matrix[:3, :3].T + matrix[:3, 3], points_of([phone])) < 1e-3
