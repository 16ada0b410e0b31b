"""What an engine is told of a material. For colors, what Cycles makes of the bake's nodes is the answer."""

import bpy
import numpy as np
import pytest
import rigging
from casts import add_material, add_street, shader_of
from delivered import read
from sets import add_quad, census, simulated

from footfall.scene.export.images import pixels_of
from footfall.scene.export.materials import Library, key_of
from footfall.scene.write.shades import Shade, shaded
from footfall.sim.slices import Share, Slice

SIDE = 8  # pixels


def add_image(name="Cloth", seed=0, **more):
    image = bpy.data.images.new(name, SIDE, SIDE, alpha=True, **more)
    image.pixels = np.random.default_rng(seed).uniform(0.1, 1, SIDE * SIDE * 4).tolist()
    return image


def add_node(material, kind, into, output=0, **properties):
    node = material.node_tree.nodes.new(f"ShaderNode{kind}")
    for name, value in properties.items():
        setattr(node, name, value)
    material.node_tree.links.new(
        node.outputs[output], shader_of(material).inputs[into] if isinstance(into, str) else into
    )
    return node


def textured(image, *things):
    material = add_material("Shirt", (1, 1, 1), *things)
    add_node(material, "TexImage", "Base Color", image=image, interpolation="Closest")
    return material


def loaded(texture, folder, is_color=True):
    (folder / texture.name).write_bytes(texture.data)
    image = bpy.data.images.load(str(folder / texture.name))
    image.colorspace_settings.name = "sRGB" if is_color else "Non-Color"
    return pixels_of(image)


def baked_color(scene, material):
    """(SIDE, SIDE, 3): its diffuse color over the unit square of UVs."""
    quad, target = add_quad("Sample", 0, 0, 1, 1), bpy.data.images.new("Target", SIDE, SIDE, float_buffer=True)
    quad.data.uv_layers.new()
    quad.data.materials.append(material)
    shader_of(material).inputs["Specular IOR Level"].default_value = 0
    material.node_tree.nodes.active = holder = material.node_tree.nodes.new("ShaderNodeTexImage")
    holder.image, scene.render.engine, scene.cycles.samples = target, "CYCLES", 1
    quad.select_set(True)
    bpy.context.view_layer.objects.active = quad
    bpy.ops.object.bake(type="DIFFUSE", pass_filter={"COLOR"}, margin=0)
    return np.reshape(target.pixels[:], (SIDE, SIDE, 4))[..., :3]


def test_plain_values_come_from_the_principled_shader(scene):
    material, library = add_material("Brass", (0.8, 0.5, 0.1)), Library()
    values = {"Roughness": 0.25, "Metallic": 1, "Alpha": 0.5, "Emission Color": (1, 0.5, 0, 1), "Emission Strength": 2}
    for name, value in values.items():
        shader_of(material).inputs[name].default_value = value
    made = library.material(key_of(material))
    assert made.color == pytest.approx((0.8, 0.5, 0.1, 0.5)) and made.is_clear and not made.maps
    assert (made.roughness, made.metallic, made.emission) == (0.25, 1, (2, 1, 0)) and not library.warnings


@pytest.mark.parametrize(
    "shade", [None, Shade(0.3, 1.4, 0.8), Shade(-0.2, 0.5, 0.9, None, True), Shade(dye=(0.9, 0.2, 0.1))]
)
def test_the_colors_of_a_shaded_texture_are_those_that_render(scene, tmp_path, shade):
    image = add_image()
    image.alpha_mode, material = "CHANNEL_PACKED", textured(image)
    texture = shader_of(material).inputs["Base Color"].links[0].from_socket
    tint = add_node(material, "MixRGB", "Base Color", blend_type="MULTIPLY")
    tint.inputs[0].default_value, tint.inputs[2].default_value = 1, (1, 0.8, 0.6, 1)
    material.node_tree.links.new(texture, tint.inputs[1])
    made = Library().material(key_of(material), shade)
    exported = loaded(made.maps["color"], tmp_path)[..., :3] * made.color[:3]
    assert np.abs(exported - baked_color(scene, shaded(material, shade) if shade else material)).max() < 0.012


@pytest.mark.parametrize(
    ("kind", "suffix"), [("PNG", ".png"), ("JPEG", ".jpg"), ("TARGA", ".tga"), ("OPEN_EXR", ".exr")]
)
@pytest.mark.parametrize("is_packed", [False, True])
def test_a_file_is_passed_on_as_it_is_or_else_turned_to_png(scene, tmp_path, kind, suffix, is_packed):
    path, drawn = tmp_path / f'a "wörn" shirt{suffix}', add_image(float_buffer=kind == "OPEN_EXR")
    drawn.file_format = kind
    drawn.save(filepath=str(path))
    image, data = bpy.data.images.load(str(path)), path.read_bytes()
    if is_packed:
        image.pack()
        path.unlink()
    texture = Library().material(key_of(textured(image))).maps["color"]
    assert texture.name == "a_w_rn_shirt" + (".jpg" if kind == "JPEG" else ".png")
    assert (texture.data == data) == (kind in ("PNG", "JPEG"))
    assert np.abs(loaded(texture, tmp_path) - pixels_of(image).clip(0, 1)).max() < 0.006


def test_roughness_metal_and_alpha_are_put_in_their_channels(scene, tmp_path):
    material = textured(add_image())
    images = {
        name: add_image(name, seed, is_data=True) for seed, name in enumerate(("Roughness", "Metallic", "Alpha"), 1)
    }
    for name, image in images.items():
        add_node(material, "TexImage", name, "Alpha", image=image)
    bumps = add_image("Bumps", is_data=True)
    add_node(material, "TexImage", add_node(material, "NormalMap", "Normal").inputs["Color"], image=bumps)
    made, wanted = Library().material(key_of(material)), [pixels_of(image)[..., 3] for image in images.values()]
    finish, color = loaded(made.maps["finish"], tmp_path, False), loaded(made.maps["color"], tmp_path)
    assert np.allclose([finish[..., 1], finish[..., 2], color[..., 3]], wanted) and made.is_clear
    assert np.allclose(loaded(made.maps["normal"], tmp_path, False), pixels_of(bumps))


def wearing(make):
    """A simulated crowd of a character, whose body has the material that `make` gives it."""
    armature = rigging.build(plan := rigging.biped(), is_bare=True)
    body = rigging.add_skin(armature, plan, "Body")
    material = make(body)
    add_street(armature.name, 6, 2).cast[0].build_spread = 0
    simulated()
    return body, material


def add_rule(scene, material):
    rule = scene.footfall.characters[0].wardrobe.colors.add()
    rule.material, rule.mode, rule.shades, rule.hue = material, "SHIFT", 3, 1
    return rule


def test_each_person_has_the_color_of_their_bake(scene):
    _, material = wearing(lambda body: add_material("Shirt", (0.8, 0.1, 0.1), body))
    add_rule(scene, material)
    colors = [person.worn[0].materials[0].color for person in read()[0].people]
    bpy.ops.footfall.bake()
    bodies = sorted((thing for thing in scene.objects if "footfall_part" in thing), key=lambda thing: thing.name)
    assert np.allclose(colors, [body.material_slots[0].material.diffuse_color for body in bodies], atol=1e-6)
    assert len(set(colors)) == 3


def test_a_painted_mesh_has_its_colors_in_each_shade(scene):
    body, material = wearing(lambda body: add_material("Paint", (1, 1, 1), body))
    paint = body.data.color_attributes.new("Paint", "FLOAT_COLOR", "POINT")
    paint.data.foreach_set("color", (0.8, 0, 0, 1) * len(paint.data))
    add_node(material, "VertexColor", "Base Color", layer_name="Paint")
    add_rule(scene, material).keep_skin = False
    scene.footfall.characters[0].wardrobe.colors[0].saturation = scene.footfall.characters[0].wardrobe.colors[
        0
    ].value = 0
    worn = {person.worn[0] for person in read()[0].people}
    colors = sorted(tuple(mesh.colors[0, :3] * materials[0].color[:3]) for mesh, materials in worn)
    assert np.allclose(sorted(map(tuple, np.round(colors, 4))), [(0, 0, 0.8), (0, 0.8, 0), (0.8, 0, 0)])


def test_uvs_are_those_that_the_image_is_mapped_with(scene):
    body, material = wearing(lambda body: textured(add_image(), body))
    body.data.uv_layers.new(name="First")
    body.data.uv_layers.new(name="Second").uv.foreach_set("vector", (0.25, 0.5) * len(body.data.loops))
    texture = shader_of(material).inputs["Base Color"].links[0].from_node
    mapping = add_node(material, "Mapping", texture.inputs["Vector"])
    mapping.inputs["Scale"].default_value, mapping.inputs["Location"].default_value = (2, 3, 1), (0.1, 0, 0)
    add_node(material, "UVMap", mapping.inputs["Vector"], uv_map="Second")
    delivery, warnings = read()
    assert np.allclose(delivery.people[0].worn[0].mesh.uvs, (0.6, 1.5)) and not warnings


def test_a_weakened_normal_map_is_named(scene):
    material, library = add_material("Coat", (1, 1, 1)), Library()
    normal = add_node(material, "NormalMap", "Normal", name="Folds")
    add_node(material, "TexImage", normal.inputs["Color"], image=add_image(is_data=True))
    assert library.material(key_of(material)).maps and not library.warnings
    normal.inputs["Strength"].default_value, library = 0.2, Library()
    assert library.material(key_of(material)).maps and '"Folds"' in " ".join(library.warnings)


def test_a_procedural_node_is_named(scene):
    _, material = wearing(lambda body: add_material("Shirt", (0.8, 0.1, 0.1), body))
    add_node(material, "TexChecker", "Base Color", name="Plaid")
    (warning,) = read()[1]
    assert '"Shirt"' in warning and '"Plaid"' in warning


@pytest.mark.parametrize(("content", "fault"), [(None, "is missing"), (b"\x89PNG\r\n\x1a\n", "cannot be read")])
def test_a_missing_texture_is_named_and_nothing_is_written(scene, tmp_path, content, fault):
    image, out = bpy.data.images.new("Cloth", 1, 1), tmp_path / "out"
    image.source, image.filepath = "FILE", str(tmp_path / "cloth.png")
    if content:
        (tmp_path / "cloth.png").write_bytes(content)
    wearing(lambda body: textured(image, body))
    out.mkdir()
    (out / "crowd.gltf").write_text("earlier")
    before = census()
    with pytest.raises(RuntimeError, match=rf'"Cloth" of the material "Shirt" {fault}, at ".*cloth\.png"'):
        bpy.ops.footfall.export(filepath=str(out / "crowd.gltf"))
    assert [path.read_text() for path in out.iterdir()] == ["earlier"] and census() == before


def test_one_fbx_file_has_a_gray_map_of_roughness_and_keeps_the_metallic_value(scene, tmp_path):
    _, material = wearing(lambda body: textured(add_image(), body))
    shader_of(material).inputs["Metallic"].default_value = 0.75
    add_node(material, "TexImage", "Roughness", "Alpha", image=(image := add_image("Wear", 1, is_data=True)))
    wanted = pixels_of(image)[..., 3]
    made = Library(parts_finish=True).material(key_of(material))
    assert np.allclose(loaded(made.maps["roughness"], tmp_path, False)[..., 1], wanted)
    bpy.ops.footfall.export(filepath=str(tmp_path / "crowd.fbx"))
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.fbx(filepath=str(tmp_path / "crowd.fbx"))
    inputs = shader_of(bpy.data.materials["Shirt"]).inputs
    assert inputs["Metallic"].default_value == pytest.approx(0.75)
    assert inputs["Roughness"].default_value == pytest.approx(wanted.mean(), abs=1e-4)
    assert np.allclose(inputs["Roughness"].links[0].from_node.image.pixels[:][1::4], wanted.ravel())


def test_a_shade_has_one_name_in_every_slice(scene):
    _, material = wearing(lambda body: add_material("Shirt", (0.8, 0.1, 0.1), body))
    add_rule(scene, material)
    names = [person.worn[0].materials[0].name for person in read()[0].people]
    assert names == [read(Slice(None, Share(at + 1, 6)))[0].people[0].worn[0].materials[0].name for at in range(6)]
