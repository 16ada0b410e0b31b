"""Parts, materials, colors and builds differ between the people of one character."""

import colorsys
from collections import Counter

import bpy
import numpy as np
import pytest
import rigging
from casts import add_material, add_street, baked, operators, outfit_of, parts_of, points_of, shader_of
from sets import add_object, census, stale

from footfall.scene.characters import add_character
from footfall.scene.write.shades import Shade, shaded


def armed(armature):
    """With three things in its right hand."""
    for name, length in (("Knife", 0.3), ("Sword", 0.9), ("Spear", 2)):
        rigging.add_box(armature, "hand.R", name, (-0.82, -length, 1.45), (-0.78, 0.1, 1.51))
    return armature


def groups_of(entry):
    return sorted(sorted(item.part.name for item in group.parts) for group in entry.wardrobe.groups)


def test_things_in_one_place_are_alternatives_but_eyes_hair_and_a_hat_are_not(scene):
    armature = armed(rigging.build(rigging.biped()))
    rigging.add_box(armature, "head", "Hair", (-0.11, -0.1, 1.6), (0.11, 0.12, 1.87))
    rigging.add_box(armature, "head", "Eyes", (-0.05, -0.11, 1.7), (0.05, -0.08, 1.73))
    rigging.add_box(armature, "head", "Cap", (-0.12, -0.12, 1.8), (0.12, 0.12, 1.92))
    rigging.add_box(armature, "head", "Helmet", (-0.125, -0.125, 1.79), (0.125, 0.125, 1.93))
    assert groups_of(add_character(scene, "Rig")) == [["Cap", "Helmet"], ["Knife", "Spear", "Sword"]]


def test_a_rigid_body_keeps_every_limb_and_plate(scene):
    armed(rigging.build(rigging.biped(), is_rigid=True))
    for bone in ("thigh.L", "hand.R", "head"):
        plate = bpy.data.objects[f"Rig {bone}"].copy()
        plate.scale = (1.05,) * 3
        scene.collection.objects.link(plate)
    assert groups_of(add_character(scene, "Rig")) == [["Knife", "Spear", "Sword"]]


def test_a_thing_that_would_drag_along_the_ground_is_not_dealt(scene):
    armature = rigging.build(rigging.biped())
    for name, length in (("Torch", 0.3), ("Pole", 1.5)):  # along the arm, which hangs in a walk
        rigging.add_box(armature, "hand.R", name, (-0.8 - length, -0.02, 1.45), (-0.78, 0.02, 1.51))
    (group,) = add_character(scene, "Rig").wardrobe.groups
    assert {item.part.name: item.weight for item in group.parts} == {"Torch": 1, "Pole": 0}


def test_parts_are_dealt_by_weight_with_what_hangs_on_them(scene):
    armed(rigging.build(rigging.biped()))
    add_object("Tassel", bpy.data.objects["Knife"].data, parent=bpy.data.objects["Spear"])
    add_street("Rig", count=40, frames=2)
    (group,) = scene.footfall.characters[0].wardrobe.groups
    group.bare = 0.2
    for item in group.parts:
        item.weight = {"Knife": 3, "Spear": 1, "Sword": 0}[item.part.name]
    counts = Counter(" ".join(sorted(parts_of(rig))) for rig in baked())
    assert counts == pytest.approx({"Knife Rig Body": 24, "Rig Body Spear Tassel": 8, "Rig Body": 8}, abs=3)


@pytest.mark.parametrize("mode", ["SHIFT", "PALETTE", "MATERIALS"])
def test_people_share_a_few_materials_and_the_sources_stay_as_they_were(scene, mode):
    rigging.build(rigging.biped())
    body = bpy.data.objects["Rig Body"]
    cloth, silk = add_material("Cloth", (0.5, 0.1, 0.1), body), add_material("Silk", (0, 0, 1))
    add_street("Rig", count=24, frames=2)
    operators.add_to_wardrobe(kind="COLOR")
    rule = scene.footfall.characters[0].wardrobe.colors[0]
    rule.mode, rule.shades, rule.hue, rule.swatches[0].material = mode, 4, 1, silk
    before = census()["materials"]
    worn = {parts_of(rig)["Rig Body"].material_slots[0].material for rig in baked()}
    colors = sorted(tuple(shader_of(material).inputs["Base Color"].default_value[:3]) for material in worn)
    assert colors == sorted(material.diffuse_color[:3] for material in worn)
    if mode == "SHIFT":
        assert sorted(colorsys.rgb_to_hsv(*color)[0] for color in colors) == pytest.approx(
            [0, 0.25, 0.5, 0.75], abs=1e-3
        )
    elif mode == "PALETTE":
        assert colors == sorted(swatch.color[:] for swatch in rule.swatches)
    else:
        assert worn == {cloth, silk}
    assert (body.material_slots[0].material, cloth.diffuse_color[:3]) == (cloth, pytest.approx((0.5, 0.1, 0.1)))
    operators.clear_bake()
    assert census()["materials"] == before


def test_a_texture_is_recolored_in_a_render_but_for_its_skin_tones(scene, tmp_path):
    blue, skin = (0.1, 0.1, 0.8), (0.7, 0.4, 0.25)
    image = bpy.data.images.new("Atlas", 2, 1, float_buffer=True)
    image.pixels = (*blue, 1, *skin, 1)
    bpy.ops.mesh.primitive_plane_add()
    plane = bpy.context.object
    tree = add_material("Atlas", (1, 1, 1), plane).node_tree
    texture, glow = tree.nodes.new("ShaderNodeTexImage"), tree.nodes.new("ShaderNodeEmission")
    texture.image, texture.interpolation = image, "Closest"
    tree.links.new(texture.outputs[0], glow.inputs[0])
    tree.links.new(glow.outputs[0], tree.get_output_node("ALL").inputs[0])
    scene.camera = add_object("Camera", bpy.data.cameras.new("Camera"), location=(0, 0, 2))
    render, scene.cycles.samples, scene.cycles.use_denoising = scene.render, 1, False
    render.engine, render.resolution_x, render.resolution_y = "CYCLES", 8, 4
    render.image_settings.file_format = "OPEN_EXR"

    def seen(shade):
        plane.material_slots[0].material = shaded(bpy.data.materials["Atlas"], shade)
        render.filepath = str(tmp_path / f"{len(bpy.data.materials)}.exr")
        bpy.ops.render.render(write_still=True)
        return np.array(bpy.data.images.load(render.filepath).pixels).reshape(4, 8, 4)[2, [1, 6], :3]

    assert seen(Shade(hue=1 / 3, value=0.5, keep_skin=True)) == pytest.approx(
        np.array([(0.4, 0.05, 0.05), skin]), abs=0.01
    )
    assert seen(Shade(dye=(0, 1, 0.5))) == pytest.approx(np.outer([0.8, 0.7], (0, 1, 0.5)), abs=0.01)


@pytest.mark.parametrize("character", ["Mixamo", "Casual Man"])
def test_a_stouter_build_thickens_the_trunk_and_leaves_soles_and_height_alone(scene, character):
    rigging.mixamo()
    line, shapes = add_street(character, count=1, frames=2).cast[0], []
    for line.build, line.build_spread in ((-0.15, 0), (0, 0), (0.2, 0)):
        (rig,) = baked()
        rig.data.pose_position = "REST"
        shapes.append(
            (points_of(parts_of(rig).values()) - rig.location) @ np.array(rig.matrix_world.to_3x3().normalized())
        )
    slim, own, stout = shapes
    height = own[:, 2].max()
    is_waist, is_end = (
        (np.abs(own[:, 2] / height - 0.63) < 0.04) & (np.abs(own[:, 0]) < 0.1),
        np.abs(own[:, 2] / height - 0.5) > 0.46,
    )
    depths = [np.ptp(shape[is_waist, 1]) / np.ptp(own[is_waist, 1]) for shape in (slim, stout)]
    assert 0.65 < depths[0] < 0.85 and 1.2 < depths[1] < 1.45
    assert max(np.abs(shape - own)[is_end].max() for shape in (slim, stout)) < 1e-5


def test_people_of_one_build_share_a_mesh(scene):
    rigging.mixamo()
    add_street("Mixamo", count=40, frames=2).cast[0].build_spread = 0.05
    assert 3 <= len({parts_of(rig)["Mixamo Body"].data for rig in baked()}) <= 7


def test_a_wardrobe_is_edited_from_the_sidebar_and_makes_only_the_bake_stale(scene):
    armature = rigging.build(rigging.biped())
    hat = rigging.add_box(armature, "head", "Hat", (-0.1, -0.1, 1.8), (0.1, 0.1, 1.9))
    add_street("Rig", count=4, frames=2)
    wardrobe = scene.footfall.characters[0].wardrobe
    assert len({outfit_of(rig) for rig in baked()}) == 1
    with pytest.raises(RuntimeError, match='"Rig" has no group for a part: add one first'):
        operators.add_to_wardrobe(kind="PART")
    with pytest.raises(RuntimeError, match='"Rig" has no material to vary'):
        operators.add_to_wardrobe(kind="COLOR")
    hat.select_set(True)
    operators.add_to_wardrobe(kind="GROUP")
    operators.add_to_wardrobe(kind="PART")
    assert ([item.part for item in wardrobe.groups[0].parts], stale()) == ([hat, None], {"bake"})
    assert len({outfit_of(rig) for rig in baked()}) == 2
    wardrobe.groups[0].name = "Hats"
    assert stale() == set()
    operators.remove_from_wardrobe(kind="GROUP", index=0)
    armed(armature)
    operators.find_alternatives()
    assert groups_of(scene.footfall.characters[0]) == [["Knife", "Spear", "Sword"]]
