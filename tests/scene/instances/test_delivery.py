"""The Delivery rows of the faults, and the pictures, for every form of bake."""

import dataclasses
import subprocess
import sys

import bpy
import numpy as np
import pytest
import rigging
from casts import add_material, add_street, shader_of
from instanced import seen
from sets import add_behavior, add_object, add_room, census, simulated, stale
from walks import cross, level

from footfall.scene import jobs
from footfall.scene.write import bake as bake_module
from footfall.scene.write import staging
from footfall.scene.write.bake import bake_crowd
from footfall.scene.write.company import Company
from footfall.sim.bake_settings import BakeSettings
from footfall.sim.progress import finish

operators = bpy.ops.footfall
FORMS = pytest.mark.parametrize("mode", ["KEYFRAMES", "SKINNED", "INSTANCES"])
NODE_FORMS = pytest.mark.parametrize("mode", ["SKINNED", "INSTANCES"])
FARM = """
import os, sys, bpy
bpy.ops.wm.open_mainfile(filepath=sys.argv[1] + "/shot.blend", use_scripts=False)
for frame in (50, 3, 27):
    bpy.context.scene.frame_set(frame)
    bpy.context.scene.render.filepath = f"{sys.argv[1]}/farm{frame}.png"
    bpy.ops.render.render(write_still=True)
os._exit("footfall" in sys.modules)
"""


def prepare_render(scene, place, width=96, height=48, turn=(np.pi / 2, 0, 0), scale=0):
    scene.camera = add_object("Camera", bpy.data.cameras.new("Camera"), location=place, rotation_euler=turn)
    if scale:
        scene.camera.data.type, scene.camera.data.ortho_scale = "ORTHO", scale
    scene.world = bpy.data.worlds.new("World")
    scene.world.color = (1, 1, 1)
    if scene.world.node_tree:
        scene.world.node_tree.nodes["Background"].inputs[0].default_value = (1, 1, 1, 1)
    render = scene.render
    render.engine, render.resolution_x, render.resolution_y = "CYCLES", width, height
    render.film_transparent, scene.view_settings.view_transform = True, "Standard"
    scene.cycles.samples, scene.cycles.use_denoising = 16, False


def picture(path):
    image = bpy.data.images.load(str(path))
    return np.array(image.pixels).reshape(image.size[1], image.size[0], 4)


def rendered(scene, frame, path):
    scene.frame_set(frame)
    scene.render.filepath = str(path)
    bpy.ops.render.render(write_still=True)
    return picture(path)


def bake_walk(scene, mode, recording, first_frame=1):
    scene.footfall.crowds.add().cast.add().build_spread = 0
    company = Company.of(scene, recording, {0: level().floor(recording.origin)}, first_frame)
    assert finish(bake_crowd(company, BakeSettings(mode=mode))).people == len(recording.agents)


@FORMS
def test_timing_and_lifetime_are_kept_at_23_976_from_frame_1001(scene, mode):
    scene.render.fps, scene.render.fps_base, scene.frame_end, scene.frame_start = 24, 1.001, 1100, 1001
    walk = cross(level(), 0, 0, 5.1, speed=0.4, first=23)
    bake_walk(scene, mode, dataclasses.replace(walk, rate=30), 1001)  # 1.2 m/s, from frame 1019.4 to frame 1060.1
    for frame in (1, 1001, 1019, 1020, 1040, 1060, 1061, 1100, 1030, 5000):
        people = seen(frame)
        assert list(people) == [0] * (1020 <= frame <= 1060)
        for _, points in (kinds[""] for kinds in people.values()):
            head = points[points[:, 2] > points[:, 2].max() - 0.2]
            assert head[:, 0].mean() == pytest.approx(1.2 * ((frame - 1001) * 1.001 / 24 - 23 / 30), abs=0.12)


@NODE_FORMS
def test_a_farm_with_no_add_on_renders_the_same_pictures_in_any_order(scene, mode, tmp_path):
    add_room(count=4, frames=60)
    add_behavior("phone")
    simulated()
    operators.bake(mode=mode)
    prepare_render(scene, (-4, -10, 0.9))
    scene.render.use_motion_blur = True
    own = {frame: rendered(scene, frame, tmp_path / f"own{frame}.png") for frame in (3, 27, 50)}
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
    subprocess.run([sys.executable, "-c", FARM, tmp_path], check=True, timeout=300)
    for frame, expected in own.items():
        assert np.abs(picture(tmp_path / f"farm{frame}.png") - expected).max() < 0.01
    assert np.abs(own[3] - own[50]).max() > 0.5


@NODE_FORMS
def test_motion_blur_spreads_a_runner_as_it_does_with_keyframes(scene, mode, tmp_path):
    scene.frame_end, scene.render.fps, scene.render.motion_blur_shutter = 12, 8, 0.9
    recording, covers = cross(level(), 0, 0, 6, speed=3.0), {}
    prepare_render(scene, (1.9, -6, 1.3), 96, 24, scale=2)
    for form, is_blurred in ((mode, False), (mode, True), ("KEYFRAMES", True)):
        bake_walk(scene, form, recording)
        scene.render.use_motion_blur = is_blurred
        covers[form, is_blurred] = rendered(scene, 6, tmp_path / "blur.png")[..., 3]
    assert np.sum(covers[mode, True] > 0.05) > 1.4 * np.sum(covers[mode, False] > 0.05) > 100
    assert np.abs(covers[mode, True] - covers["KEYFRAMES", True]).mean() < 0.02


def colors_match(scene, tmp_path):
    """Each person's mean color, from above, is the same for instances as for keyframes."""
    recording = simulated()
    scene.objects["Street"].visible_camera = scene.objects["Start"].visible_camera = False
    prepare_render(scene, (-12, 12, 9), 256, 256, (0, 0, 0), scale=16)
    pixels, means = ((recording.positions[0, :, :2] - (-20, 4)) * 16).astype(int), []
    for mode in ("INSTANCES", "KEYFRAMES"):
        operators.bake(mode=mode)
        image = rendered(scene, 1, tmp_path / f"{mode}.png")
        patches = (image[y - 4 : y + 5, x - 4 : x + 5].reshape(-1, 4) for x, y in pixels)
        means.append(np.array([np.average(patch[:, :3], 0, patch[:, 3]) for patch in patches]))
    assert np.abs(means[0] - means[1]).max() < 0.06
    assert np.ptp(means[1], axis=0).max() > 0.2


def test_built_in_instances_render_in_their_own_colors(scene, tmp_path):
    add_street(count=8, frames=2)
    colors_match(scene, tmp_path)


@pytest.mark.parametrize(
    ("mode", "is_textured"), [("SHIFT", False), ("SHIFT", True), ("PALETTE", True), ("MATERIALS", False)]
)
def test_so_do_those_of_a_wardrobe(scene, tmp_path, mode, is_textured):
    armature = rigging.mixamo()
    cloth = add_material("Cloth", (0.1, 0.2, 0.8), *armature.children)
    if is_textured:
        color = cloth.node_tree.nodes.new("ShaderNodeRGB")
        color.outputs[0].default_value = (0.1, 0.2, 0.8, 1)
        cloth.node_tree.links.new(color.outputs[0], shader_of(cloth).inputs["Base Color"])
    add_street(armature.name, count=8, frames=2)
    rule = scene.footfall.characters[0].wardrobe.colors.add()
    rule.material, rule.mode, rule.hue = cloth, mode, 1
    for color in ((1, 0, 0), (0, 1, 0)):
        swatch = rule.swatches.add()
        swatch.color, swatch.material = color, add_material("Other", color)
    colors_match(scene, tmp_path)


@pytest.mark.parametrize("has_matte", [False, True])
def test_the_next_bake_keeps_an_edit_to_a_built_in_material(scene, has_matte):
    add_street(count=3, frames=2)
    simulated()
    scene.footfall.bake.matte = has_matte
    operators.bake(mode="INSTANCES")
    shader_of(bpy.data.materials["Footfall Instanced Skin"]).inputs["Metallic"].default_value = 0.75
    operators.bake(mode="INSTANCES")
    skins = [material for material in bpy.data.materials if material.name.startswith("Footfall Instanced Skin")]
    assert [shader_of(skin).inputs["Metallic"].default_value for skin in skins] == [0.75] * (1 + has_matte)
    operators.clear_bake()
    assert not [material for material in bpy.data.materials if "Instanced" in material.name]


def test_a_material_can_read_each_instances_number_and_the_matte_pass_holds_it(scene, tmp_path):
    add_street(count=5, frames=2)
    recording = simulated()
    scene.footfall.bake.matte = True
    operators.bake(mode="INSTANCES")
    assert [output.name for output in bpy.context.view_layer.aovs] == ["footfall_matte"]
    for material in {slot for thing in bpy.data.objects if thing.type == "MESH" for slot in thing.data.materials} - {
        None
    }:
        tree = material.node_tree
        written = next(node for node in tree.nodes if node.type == "OUTPUT_AOV" and node.aov_name == "footfall_matte")
        output = next(node for node in tree.nodes if node.type == "OUTPUT_MATERIAL")
        tree.links.new(written.inputs["Value"].links[0].from_socket, output.inputs["Surface"])
    prepare_render(scene, (-12, 12, 9), 256, 256, (0, 0, 0), scale=16)
    scene.render.image_settings.file_format, scene.cycles.filter_width = "OPEN_EXR", 0.01
    image = rendered(scene, 1, tmp_path / "matte.exr")
    pixels = ((recording.positions[0, :, :2] - (-20, 4)) * 16).astype(int)
    assert [round(image[y, x, 0]) for x, y in pixels] == [1, 2, 3, 4, 5]


@NODE_FORMS
def test_baking_again_cancelling_and_clearing_leave_nothing_behind(scene, mode, monkeypatch):
    add_room(count=3, frames=30)
    add_behavior("phone")
    simulated()
    empty = census()
    operators.bake(mode=mode)
    once = census()
    operators.bake()
    assert census() == once
    monkeypatch.setattr(staging, "SLICE_SECONDS", -1)
    total = sum(1 for _ in jobs.bake(scene))
    for steps in range(total - 1, 3, -3):
        work = jobs.bake(scene)
        assert sum(1 for _ in zip(range(steps), work, strict=False)) == steps
        work.close()
        assert census() == once
    operators.bake(mode="KEYFRAMES")
    assert not bpy.data.node_groups
    operators.bake(mode=mode)
    operators.clear_bake()
    assert census() == empty


@NODE_FORMS
def test_undo_brings_the_earlier_bake_back_and_a_lost_source_changes_nothing(scene, mode):
    add_room(count=3, frames=20)
    simulated()
    operators.bake(mode=mode)
    before = seen(10)
    bpy.ops.ed.undo_push(message="Baked")
    operators.bake(mode="KEYFRAMES")
    bpy.ops.ed.undo_push(message="Baked again")
    bpy.ops.ed.undo()
    bpy.data.objects.remove(bpy.data.objects["Start"])
    assert all(np.array_equal(before[agent][""][1], kinds[""][1]) for agent, kinds in seen(10).items())
    assert len(seen(10)) == 3


@NODE_FORMS
def test_a_bake_is_no_scenery_and_its_settings_make_only_it_stale(scene, mode):
    add_room(count=3, frames=10)
    tracks = simulated().offsets
    operators.bake(mode=mode)
    assert (scene.footfall.bake.mode, stale()) == (mode, set())
    assert np.array_equal(simulated().offsets, tracks, equal_nan=True)
    scene.footfall.bake.mode = "KEYFRAMES"
    assert stale() == {"bake"}


def test_instances_fit_where_keyframes_are_refused(scene, monkeypatch):
    add_street(count=200, frames=200).cast.add().key = 0
    simulated()
    monkeypatch.setattr(bake_module, "free_bytes", lambda: 1e8)
    with pytest.raises(RuntimeError, match="use Instances, fewer people"):
        operators.bake(mode="KEYFRAMES")
    assert operators.bake(mode="INSTANCES") == {"FINISHED"}
