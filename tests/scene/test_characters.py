"""Adding and correcting characters, through the operators."""

import math

import bpy
import numpy as np
import pytest
import rigging
from sets import add_box, add_quad

from footfall.panels.viewport.bones import joints_of
from footfall.scene import status
from footfall.scene.characters import measures_of, read_character
from footfall.scene.properties.character import mapping_in
from footfall.scene.read.roster import roster_of
from footfall.sim.errors import FootfallError

operators = bpy.ops.footfall


def added(scene, armature):
    operators.add_character(armature=armature.name)
    return scene.footfall.characters[-1]


def summary(scene):
    return status.refresh(scene).characters[scene.footfall.characters[-1].key]


def select(*things):
    for thing in bpy.context.scene.objects:
        thing.select_set(thing in things)


def test_a_selected_mesh_or_parent_stands_for_its_armature(scene):
    one, other, holder = rigging.mixamo(), rigging.quadruped(), rigging.add_thing("Holder", None)
    other.parent = holder
    select(one.children[0], holder, add_box("Crate", 0, 0, 1, 1))
    operators.add_character()
    operators.add_character(armature=one.name)
    assert [(entry.armature, entry.body) for entry in scene.footfall.characters] == [
        (other, "QUADRUPED"),
        (one, "BIPED"),
    ]


def test_an_object_with_no_armature_says_so(scene):
    with pytest.raises(RuntimeError, match="Select the armature"):
        operators.add_character()
    select(add_box("Statue", 0, 0, 1, 1))
    with pytest.raises(RuntimeError, match='"Statue" has no armature: rig it'):
        operators.add_character()
    assert not scene.footfall.characters


def test_a_rig_whose_legs_are_not_found_is_listed_until_they_are_set(scene):
    plan = rigging.biped(fingers=0, toes=False)
    lopsided = [
        bone for bone in plan if not bone.name.endswith(".R") or bone.name.startswith(("thigh", "shin", "foot"))
    ]
    entry = added(scene, rigging.build([b._replace(parent="spine1") if b.name == "thigh.R" else b for b in lopsided]))
    assert 'The legs of "Rig" were not found: set Hips, Left Thigh, Left Shin, Right Thigh' in summary(scene)
    entry.bones.hips, entry.bones.head = "hips", "head"
    for part in ("thigh", "shin", "foot"):
        setattr(entry.bones, f"{part}_left", f"{part}.L")
        setattr(entry.bones, f"{part}_right", f"{part}.R")
    assert summary(scene).measures.height == pytest.approx(rigging.HEIGHT, abs=1e-4)


def test_measures_follow_the_scale_unless_they_are_set(scene):
    entry = added(scene, rigging.mixamo())
    plain = measures_of(scene, entry)
    assert plain.speed == pytest.approx(1.34 * math.sqrt(rigging.HIP / 0.915), rel=1e-3)
    assert 0.19 < plain.radius < 0.26
    entry.armature.scale *= 0.25
    assert measures_of(scene, entry) == pytest.approx(np.array(plain) * (0.25, 0.5, 0.5, 0.25))
    entry.speed, entry.radius = 2, 0.5
    assert measures_of(scene, entry)[1::2] == (2, 0.5)


def test_mistakes_say_what_to_set(scene):
    entry = added(scene, rigging.quadruped())
    armature = entry.armature
    armature.scale *= 40
    assert "is 76.1 m tall: set its Height" in summary(scene)
    armature.scale /= 40
    armature.data.bones["shin.L"].name = "Knee"
    assert '"Beast" has no bone "shin.L": set its Left Shin' in summary(scene)
    operators.detect_bones()
    assert entry.bones.shin_left == "Knee"
    entry.bones.foot_left = "Knee"
    assert '"Knee" is both Left Shin and Left Foot' in summary(scene)
    entry.bones.shin_left, entry.bones.toe_left = "toe.L", ""
    assert 'the bone "toe.L" hangs on "Knee"' in summary(scene)
    scene.collection.objects.unlink(armature)
    with pytest.raises(FootfallError, match='The armature of the character "Beast" was deleted'):
        read_character(scene, entry)


@pytest.mark.parametrize("make", [rigging.unreal, rigging.quadruped])
def test_turning_around_twice_gives_the_same_mapping(scene, make):
    entry = added(scene, make())
    before = mapping_in(entry)
    assert summary(scene).facing == "-Y"
    operators.turn_character()
    assert summary(scene).facing == "+Y"
    operators.turn_character()
    assert mapping_in(entry) == before


def test_the_user_can_change_the_kind_of_body(scene):
    entry = added(scene, rigging.quadruped())
    operators.detect_bones(body="BIPED")
    assert len(read_character(scene, entry).skeleton.legs) == 2
    operators.detect_bones()
    assert len(read_character(scene, entry).skeleton.legs) == 4


def test_a_character_stays_while_a_crowd_has_it_and_is_never_scenery(scene):
    ground, entry = add_quad("Ground", -9, -9, 9, 9), added(scene, rigging.robot())
    assert list(roster_of(scene, set())) == [ground]
    operators.add_crowd(count=2, character=entry.name)
    with pytest.raises(RuntimeError, match='"Robot" is in the cast of "Crowd 1"'):
        operators.remove_character()
    operators.remove_crowd()
    operators.remove_character()
    assert not scene.footfall.characters
    assert "Robot" in scene.objects


def test_the_stick_figure_lies_on_an_instance(scene, tmp_path):
    rigging.linked(tmp_path, is_instance=True)
    scene.objects["Hero"].location.x = 4
    entry = added(scene, scene.objects["Hero"])
    assert joints_of(entry)["thigh_left"] == pytest.approx((4.1, 0, rigging.HIP))
