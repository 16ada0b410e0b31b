"""A new bake shows what the user has changed since the last."""

import bpy
import pytest
import rigging
from casts import add_material, add_street, operators, parts_of, rigs_of, shader_of
from sets import simulated


def bake_after_a_note():
    operators.pick_people(agents="1")
    operators.add_edit(kind="HIDE")
    operators.bake()
    return [thing for rig in rigs_of(bpy.context.scene) for thing in parts_of(rig).values()]


@pytest.mark.parametrize("mode", ["KEYFRAMES", "SKINNED"])
def test_a_change_to_a_character_reaches_everyone_in_a_bake_after_a_note(scene, mode):
    armature = rigging.mixamo()
    cloth = add_material("Cloth", (0.1, 0.2, 0.8), *armature.children)
    add_street(armature.name, count=6, frames=3)
    rule = scene.footfall.characters[0].wardrobe.colors.add()
    rule.material, rule.mode, rule.hue = cloth, "SHIFT", 1
    simulated()
    operators.bake(mode=mode)
    shader_of(cloth).inputs["Roughness"].default_value = 0.125
    for thing in armature.children:
        thing.modifiers.new("Added", "TRIANGULATE")
    parts = bake_after_a_note()
    assert {shader_of(part.material_slots[0].material).inputs["Roughness"].default_value for part in parts} == {0.125}
    assert all("Added" in part.modifiers for part in parts)
