"""What a keyframe bake shows: the poses, on time, at any scale and distance, with no add-on."""

import dataclasses
import subprocess
import sys

import bpy
import numpy as np
import pytest
from walks import cross, faults_of, level, posed, seconds, skinned, stairs, steer, together

from footfall.scene.write.bake import bake_keyframes
from footfall.scene.write.baked import CHANNELS, bake_bytes, baked_count, lives_in
from footfall.scene.write.company import Company
from footfall.sim.characters import Character
from footfall.sim.people.human import figure_skeleton
from footfall.sim.people.looks import FIGURES, PARTS, colors_of, linear_color
from footfall.sim.poses import pose_agent
from footfall.sim.progress import finish

FIGURE = Character("Figure", figure_skeleton(FIGURES[0]))
FARM = """
import sys, bpy
bpy.ops.wm.open_mainfile(filepath=sys.argv[1] + "/shot.blend", use_scripts=False)
for frame in (50, 3, 27):
    bpy.context.scene.frame_set(frame)
    bpy.context.scene.render.filepath = f"{sys.argv[1]}/farm{frame}.png"
    bpy.ops.render.render(write_still=True)
assert "footfall" not in sys.modules
"""


def bake(scene, recording, terrain, frames=(1, 72), first_frame=None):
    scene.frame_start, scene.frame_end = frames
    if not scene.footfall.crowds:
        scene.footfall.crowds.add().cast.add().build_spread = 0
    first_frame = frames[0] if first_frame is None else first_frame
    count = finish(bake_keyframes(Company.of(scene, recording, {0: terrain.floor(recording.origin)}, first_frame)))
    rigs = sorted(
        (thing for thing in scene.objects if "footfall_agent" in thing), key=lambda rig: rig["footfall_agent"]
    )
    assert count == len(rigs) == baked_count(scene)
    return rigs


def vertices(scene, rig, frame):
    scene.frame_set(int(frame // 1), subframe=frame % 1)
    body = rig.children[0].evaluated_get(bpy.context.evaluated_depsgraph_get())
    points = np.empty(len(body.data.vertices) * 3, np.float32)
    body.data.vertices.foreach_get("co", points)
    matrix = np.array(body.matrix_world, float)
    return points.reshape(-1, 3) @ matrix[:3, :3].T + matrix[:3, 3]


def curves(rig):
    return rig.animation_data.action.layers[0].strips[0].channelbag(rig.animation_data.action_slot).fcurves


def prepare_render(scene, look_at):
    camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    scene.collection.objects.link(camera)
    camera.location, camera.rotation_euler, scene.camera = (look_at, -4, 0.9), (np.pi / 2, 0, 0), camera
    scene.world = bpy.data.worlds.new("World")
    scene.world.color = (1, 1, 1)
    render = scene.render
    render.engine, render.resolution_x, render.resolution_y = "CYCLES", 64, 48
    render.use_motion_blur = render.film_transparent = True
    scene.cycles.samples, scene.cycles.use_denoising = 16, False


def picture(path):
    return np.array(bpy.data.images.load(str(path)).pixels).reshape(-1, 4)


def rendered(scene, frame, path):
    scene.frame_set(frame)
    scene.render.filepath = str(path)
    bpy.ops.render.render(write_still=True)
    return picture(path)


@pytest.mark.parametrize(("system", "scale", "unit"), [("METRIC", 1, 1), ("METRIC", 0.01, 0.01), ("NONE", 0.01, 1)])
def test_blender_shows_the_pipelines_poses_in_the_scenes_unit(scene, system, scale, unit):
    scene.unit_settings.system, scene.unit_settings.scale_length = system, scale
    terrain = stairs()
    walkers = [cross(terrain, -1, look / 9, 3, 0.7 + look / 2, look=look, height=1.5 + look / 9) for look in range(4)]
    recording = together([*walkers, steer(terrain, 0 * seconds(3), 2.0, look=4)])
    for row, rig in enumerate(bake(scene, recording, terrain)):
        frames = np.array([1, 30, 72])
        expected = skinned(pose_agent(FIGURE, recording, terrain.floor().world, row, (frames - 1) / 24))
        shown = np.array([vertices(scene, rig, frame) for frame in frames]) * unit
        assert np.abs(shown - expected).max() < 3e-3


def test_two_full_circles_have_no_flip_between_frames(scene):
    terrain, angles = level(), seconds(6) * 4 * np.pi / 6
    recording = together([steer(terrain, 1.0, angles), steer(terrain, 0, -angles)])
    for rig in bake(scene, recording, terrain, (1, 145)):
        points = np.array([vertices(scene, rig, frame) for frame in np.arange(1, 145.1, 0.5)])
        assert np.abs(points[1::2] - (points[:-1:2] + points[2::2]) / 2).max() < 0.02
        turned = curves(rig).find("rotation_euler", index=2)
        assert abs(turned.evaluate(145) - turned.evaluate(1)) == pytest.approx(4 * np.pi, abs=0.5)


def test_timing_and_lifetime_are_kept_at_23_976_from_frame_1001(scene):
    scene.render.fps, scene.render.fps_base = 24, 1.001
    terrain = level()
    walk = cross(terrain, 0, 0, 5.1, speed=0.4, first=23)
    recording = dataclasses.replace(walk, rate=30)  # 1.2 m/s, from frame 1019.4 to frame 1060.1
    (rig,) = bake(scene, recording, terrain, (1001, 1100))
    for frame in (1001, 1019, 1020, 1040, 1060, 1061, 1100, 1030):
        scene.frame_set(frame)
        alive = 1020 <= frame <= 1060
        assert {(thing.hide_render, thing.hide_viewport) for thing in (rig, *rig.children)} == {(not alive,) * 2}
        if alive:
            assert rig.location.x == pytest.approx(1.2 * ((frame - 1001) * 1.001 / 24 - 23 / 30), abs=1e-4)


def test_only_agents_who_appear_in_the_frame_range_are_baked(scene):
    terrain = level()
    recording = together([cross(terrain, 0, 0, 1, first=first) for first in (0, 0, 50, 10)])
    recording.agents["last"][1] = -1
    assert [rig["footfall_agent"] for rig in bake(scene, recording, terrain)] == [0, 3]
    assert bake(scene, recording, terrain, (500, 510), first_frame=1) == []


def test_people_who_share_an_actions_shape_keep_their_own_lifetimes(scene):
    terrain = level()
    rigs = bake(scene, together([cross(terrain, 0, 1, 1, first=first) for first in (0, 5, 10, 15)]), terrain)
    for frame, shown in ((2, [0]), (20, [0, 1]), (30, [1, 2]), (55, [3]), (70, [])):
        scene.frame_set(frame)
        assert [index for index, rig in enumerate(rigs) if not rig.children[0].hide_render] == shown


def test_keys_are_linear_and_constant_channels_have_none(scene):
    terrain = level()
    recording = together([cross(terrain, 0, 0.3, 3, look=look) for look in range(3)])
    for rig in bake(scene, recording, terrain):
        assert 30 < len(curves(rig)) <= CHANNELS
        for curve in curves(rig):
            assert {key.interpolation for key in curve.keyframe_points} == {"LINEAR"}
            assert np.ptp([key.co.y for key in curve.keyframe_points]) > 0
    keys = sum(len(curve.keyframe_points) for curve in curves(rig)) * 3
    assert 146 * keys < bake_bytes(scene, recording, lives_in(scene, recording, 1)) < 146 * keys * 1.3 + 1e6


def test_people_differ_in_color_but_share_their_data(scene):
    terrain = level()
    rigs = bake(scene, together([cross(terrain, 0, 0, 1, look=look) for look in range(20)]), terrain, (1, 5))
    assert len(bpy.data.armatures) == 1
    assert len(bpy.data.meshes) == 1
    for look, rig in enumerate(rigs):
        for slot, part, name in zip(rig.children[0].material_slots, PARTS, colors_of(FIGURES[0], look), strict=True):
            shader = next(node for node in slot.material.node_tree.nodes if node.type == "BSDF_PRINCIPLED")
            for color in (slot.material.diffuse_color, shader.inputs["Base Color"].default_value):
                assert color[:3] == pytest.approx(linear_color(part, name))
    for kind in ("actions", "armatures", "collections", "materials", "meshes", "objects"):
        assert all("footfall_output" in block for block in getattr(bpy.data, kind))


@pytest.mark.parametrize("distance", [1500, 100_000])
def test_feet_stay_planted_far_from_the_origin(scene, distance):
    terrain, origin = level(), np.array([distance, -distance, 0.0])
    recording = steer(terrain, 1.3, seconds(3), origin=origin)
    (rig,) = bake(scene, recording, terrain)
    points = np.array([vertices(scene, rig, frame) for frame in range(1, 73)])
    assert faults_of(points - origin, terrain, 24).slide < 0.5
    assert np.abs(points - skinned(posed(recording, terrain, np.arange(72) / 24))).max() < 0.002


def test_motion_blur_is_whole_on_the_first_and_last_frames_of_a_life(scene, tmp_path):
    terrain = level()
    prepare_render(scene, 0.9)
    scene.render.motion_blur_shutter = 1
    bake(scene, cross(terrain, 0, 0, 1, speed=1.8, first=5), terrain, (1, 72))
    short = [rendered(scene, frame, tmp_path / f"short{frame}.png") for frame in (12, 13, 37, 38)]
    assert [image[:, 3].any() for image in short] == [False, True, True, False]
    (rig,) = [thing for thing in scene.objects if "footfall_agent" in thing]
    for thing in (rig, *rig.children):
        bag = thing.animation_data.action.layers[0].strips[0].channelbag(thing.animation_data.action_slot)
        for path in ("hide_render", "hide_viewport"):
            bag.fcurves.remove(bag.fcurves.find(path))
            setattr(thing, path, False)
    for frame, image in ((13, short[1]), (37, short[2])):
        assert np.abs(rendered(scene, frame, tmp_path / f"always{frame}.png") - image).max() < 0.02
        before, now, after = (vertices(scene, rig, frame + shift)[:, 0].mean() for shift in (-0.5, 0, 0.5))
        assert min(now - before, after - now) > 0.02


def test_a_farm_with_no_add_on_renders_the_same_pictures_in_any_order(scene, tmp_path):
    terrain = level()
    prepare_render(scene, 1.5)
    bake(scene, together([cross(terrain, 0.5, 0, 3, 0.9), cross(terrain, 2.5, 3, 1, look=1, first=5)]), terrain)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
    here = {frame: rendered(scene, frame, tmp_path / f"here{frame}.png") for frame in (3, 27, 50)}
    subprocess.run([sys.executable, "-c", FARM, str(tmp_path)], check=True, timeout=300, capture_output=True)
    assert here[27][:, 3].sum() > 1.4 * here[50][:, 3].sum() > 50
    for frame, image in here.items():
        assert np.abs(picture(tmp_path / f"farm{frame}.png") - image).max() < 0.01
