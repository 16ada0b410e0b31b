"""The library's behaviors through the operators, as the baked people and props show it."""

import bpy
import numpy as np
import pytest
from sets import add_behavior, add_box, add_object, add_quad, census, simulated, stale

from footfall.scene.write.baked import AGENT, PART
from footfall.sim.acts import Deed
from footfall.sim.people.human import human_skeleton
from footfall.sim.rigs.skeleton import PELVIS, RIGHT

BODY = human_skeleton()


@pytest.fixture
def crowd(scene):
    scene.render.fps, scene.frame_start, scene.frame_end = 10, 0, 130
    add_quad("Hall", -4, -4, 7, 4)
    add_quad("Start", -3, -1.2, -2, 1.2)
    add_object("Exit", location=(5, 0, 0))
    bpy.ops.footfall.add_crowd(source="Start", goal="Exit", count=1)
    return scene.footfall.crowds[0]


def add(machine, target="", **values):
    return add_behavior(machine, target, spread=0, **values)


def baked():
    recording = simulated()
    assert recording.problems == ()
    assert bpy.ops.footfall.bake() == {"FINISHED"}
    return recording


def go_to(act, share=0.5):
    bpy.context.scene.frame_set(round(10 * (act["start"] + share * (act["end"] - act["start"]))))


def bone(index, agent=0):
    """Its matrix in the world, and that at rest in the armature."""
    (rig,) = (thing for thing in bpy.data.objects if thing.get(AGENT) == agent)
    posed = rig.pose.bones[BODY.names[index]]
    return rig.matrix_world @ posed.matrix, posed.bone.matrix_local


def joint(index, agent=0):
    return np.array(bone(index, agent)[0].translation)


def wrists(agent=0):
    return np.array([joint(arm.hand, agent) for arm in BODY.arms])


def part(name):
    (thing,) = (thing for thing in bpy.data.objects if thing.get(PART) == name)
    return thing


def middle(thing):
    return np.mean([thing.matrix_world @ vertex.co for vertex in thing.data.vertices], axis=0)


def add_cup():
    """It is turned, scaled, parented and in two parts, and its origin is not in it."""
    table = add_box("Table", -0.5, 1.5, 0.5, 2.1, z1=0.75)
    cup = add_box("Cup", 0.1, -0.02, 0.14, 0.02, 0, 0.05, parent=table)
    cup.location, cup.rotation_euler.z, cup.scale = (0, 1.4, 0.75), np.pi / 2, (2, 2, 2)
    add_box("Lid", 0.1, -0.02, 0.14, 0.02, 0, 0.005, parent=cup, location=(0, 0, 0.05))
    bpy.context.view_layer.update()
    return cup


def test_a_prop_moves_only_in_a_hand_and_ends_on_the_shelf(scene, crowd):
    cup, scene.frame_end = add_cup(), 170
    rest, lid = middle(cup), middle(scene.objects["Lid"])
    add("carry", "Cup", put_on=add_box("Shelf", 2, -2, 3, -1.5, z1=0.9))
    baked()
    places, gaps = [], []
    for frame in range(171):
        scene.frame_set(frame)
        places.append(middle(part("Cup")))
        gaps.append(np.linalg.norm(wrists() - places[-1], axis=1).min())
        assert middle(part("Cup 1")) - places[-1] == pytest.approx(lid - rest, abs=1e-3)
        assert (cup.hide_render, cup.visible_get(), part("Cup").hide_render) == (True, False, False)
    moving = np.flatnonzero(np.linalg.norm(np.diff(places, axis=0), axis=1) > 1e-3)
    assert places[0] == pytest.approx(rest, abs=1e-4)
    assert max(gaps[moving[0] : moving[-1] + 1]) < 0.2
    assert places[-1] == pytest.approx([2.5, -1.75, 0.95], abs=0.5)
    assert places[-1][2] == pytest.approx(0.95, abs=1e-3)
    assert part("Cup").data == cup.data


def test_baking_again_leaves_no_orphans_and_clearing_gives_the_prop_back(scene, crowd):
    cup, scene.frame_end = add_cup(), 70
    scene.objects["Lid"].hide_render = True
    add("carry", "Cup")
    add("phone", from_the_start=True)
    simulated()
    before = census()
    bpy.ops.footfall.bake()
    once = census()
    assert stale() == set()
    bpy.ops.footfall.bake()
    assert census() == once
    assert (part("Cup").hide_render, part("Cup 1").hide_render) == (False, True)
    bpy.ops.footfall.clear_bake()
    assert census() == before
    assert (cup.hide_render, cup.hide_viewport, scene.objects["Lid"].hide_render) == (False, False, True)
    assert stale() == set()
    cup.name = "Mug"
    with pytest.raises(RuntimeError, match='The prop "Cup" has been removed or renamed'):
        bpy.ops.footfall.bake()


def test_copies_that_are_held_from_the_start_come_and_go_with_their_people(scene, crowd):
    cup, crowd.delay = add_cup(), 1
    add("carry", "Cup", from_the_start=True)
    baked()
    for frame, is_hidden in ((5, True), (10, False), (40, False), (130, True)):
        scene.frame_set(frame)
        assert (part("Cup").hide_render, part("Cup 1").hide_viewport, cup.hide_render) == (is_hidden, is_hidden, False)
        assert is_hidden or np.linalg.norm(wrists() - middle(part("Cup")), axis=1).min() < 0.2


def test_a_phone_is_at_the_ear_only_for_the_call(scene, crowd):
    add("gesture", clip="PHONE", delay=1, duration=3.5)
    baked()
    scene.frame_set(28)
    assert not part("Phone").hide_render
    assert np.linalg.norm(middle(part("Phone")) - joint(BODY.head)) < 0.2
    scene.frame_set(2)
    assert part("Phone").hide_render


def test_the_head_turns_to_a_keyed_camera(scene, crowd):
    scene.camera = add_object("Camera", bpy.data.cameras.new("Camera"))
    for frame, y in ((0, -3), (40, 3)):
        scene.camera.location = (5, y, 1.6)
        scene.camera.keyframe_insert("location", frame=frame)
    add("glance", "Camera", within=20, duration=20)
    baked()
    scene.frame_set(40)
    posed, rest = bone(BODY.head)
    ahead = -np.array(posed.to_quaternion().to_matrix() @ rest.to_3x3().inverted())[:2, 1]
    way = np.array(scene.camera.location[:2]) - joint(BODY.head)[:2]
    assert ahead @ way / np.linalg.norm(way) > np.cos(0.35)


def test_a_hand_gets_to_what_it_reaches_for(crowd):
    add_object("Bell", location=(0, 2, 1.3))
    add("touch", "Bell")
    go_to(baked().acts[0])
    assert np.linalg.norm(wrists() - (0, 2, 1.3), axis=1).min() < 0.22


def test_the_hips_rest_on_the_seat(crowd):
    seat = add_box("Chair", 0, 2, 0.45, 2.45, z1=0.45)
    add_box("Back", 0, 2.45, 0.45, 2.5, z1=0.9, parent=seat)
    add("sit", "Chair", duration=3)
    go_to(baked().acts[0])
    x, y, z = joint(PELVIS)
    assert (x, 2.05 < y < 2.45, 0.48 < z < 0.65) == (pytest.approx(0.225, abs=0.05), True, True)
    assert joint(BODY.legs[0].shin)[1] < 2


def test_two_right_hands_meet(crowd):
    crowd.count = 2
    add("greet")
    go_to(baked().acts[0])
    assert np.linalg.norm(wrists(0)[RIGHT] - wrists(1)[RIGHT]) < 0.25


@pytest.mark.parametrize("machine", ["fall", "strike"])
def test_one_who_falls_ends_on_the_ground(scene, crowd, machine):
    crowd.count, scene.frame_end = 2, 80
    add(machine)
    acts = baked().acts
    scene.frame_set(80)
    for fall in acts[acts["deed"] == Deed.FALL]:
        head, hips = joint(BODY.head, fall["agent"]), joint(PELVIS, fall["agent"])
        assert 0 < min(head[2], hips[2]) < max(head[2], hips[2]) < 0.3
        assert (head - hips)[:2] @ (np.cos(fall["facing"]), np.sin(fall["facing"])) > 0.25
    assert (acts["deed"] == Deed.FALL).sum() == (2 if machine == "fall" else 1)
