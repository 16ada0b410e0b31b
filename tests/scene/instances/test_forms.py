"""The automatic bake's choice of a form for each person."""

import bpy
import numpy as np
import pytest
from bpy_extras.object_utils import world_to_camera_view
from instanced import errors, seen
from mathutils import Vector
from sets import add_object, add_quad, simulated, stale

from footfall.scene.write.baked import baked_count, forms_text

operators = bpy.ops.footfall


def add_avenue(scene):
    add_quad("Avenue", -4, -20, 4, 90)
    add_quad("Start", -3, -15, 3, 60)
    add_object("Exit", location=(0, 89, 0))
    scene.frame_end = 13
    operators.add_crowd(source="Start", goal="Exit", count=30)
    scene.camera = add_camera("Camera", 0)
    return simulated()


def add_camera(name, y, turn=0):
    return add_object(name, bpy.data.cameras.new(name), location=(0, y, 1.6), rotation_euler=(np.pi / 2, 0, turn))


def forms(scene):
    assert operators.bake(mode="AUTOMATIC") == {"FINISHED"}
    own = {thing["footfall_agent"]: thing.type for thing in scene.objects if "footfall_agent" in thing}
    return np.array([own.get(agent, "INSTANCE") for agent in range(30)])


def test_people_get_their_form_by_their_height_in_the_picture(scene):
    recording = add_avenue(scene)
    chosen, feet = forms(scene), recording.positions[0]
    assert set(chosen) == {"ARMATURE", "EMPTY", "INSTANCE"}
    for form, foot, height in zip(chosen, feet, recording.agents["height"], strict=True):
        low, high = (world_to_camera_view(scene, scene.camera, Vector(foot) + Vector((0, 0, up))) for up in (0, height))
        if foot[1] < -3:
            assert form == "INSTANCE"
        elif (
            low.z > 0 and 0 < low.x < 1 and min(abs((size := high.y - low.y) / edge - 1) for edge in (0.1, 0.3)) > 0.05
        ):
            assert form == ("ARMATURE" if size > 0.3 else "EMPTY" if size > 0.1 else "INSTANCE")
    assert baked_count(scene) == 30
    assert f"{np.sum(chosen == 'EMPTY')} skinned" in forms_text(scene)
    mixed = {frame: seen(frame) for frame in (1, 13)}
    operators.bake(mode="KEYFRAMES")
    assert errors(mixed, {frame: seen(frame) for frame in mixed}).max() < 0.055


@pytest.mark.parametrize("change", ["move", "zoom", "cut"])
def test_whoever_the_camera_ever_comes_near_has_an_armature_throughout(scene, change):
    recording = add_avenue(scene)
    far = np.abs(recording.positions[0, :, 1] - 50) < 5
    assert set(forms(scene)[far]) == {"INSTANCE"}
    if change == "cut":
        scene.timeline_markers.new("A", frame=1).camera = scene.camera
        scene.timeline_markers.new("B", frame=13).camera = add_camera("Reverse", 60, np.pi)
    else:
        owner, path, value = (
            (scene.camera, "location", (0, 38, 1.6)) if change == "move" else (scene.camera.data, "lens", 250)
        )
        owner.keyframe_insert(path, frame=1)
        setattr(owner, path, value)
        owner.keyframe_insert(path, frame=13)
        scene.frame_set(1)
    assert stale() == {"bake"}
    assert "ARMATURE" in forms(scene)[far]
    assert "INSTANCE" not in forms(scene)[far]
    assert scene.frame_current == 1


def test_with_no_camera_it_says_so(scene):
    add_avenue(scene)
    scene.camera = None
    with pytest.raises(RuntimeError, match="goes by the camera, and the scene has none"):
        operators.bake(mode="AUTOMATIC")
    assert scene.footfall.bake.mode == "KEYFRAMES"
