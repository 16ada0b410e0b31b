"""Acts from the sidebar to the Recording."""

import csv
import math

import bpy
import numpy as np
import pytest
import rigging
from sets import add_box, add_collection, add_object, add_room, census, roles, simulated, stale

from footfall.sim.acts import Deed


def added(kind, **arguments):
    assert bpy.ops.footfall.add_act(kind=kind, **arguments) == {"FINISHED"}
    return bpy.context.scene.footfall.crowds[0].acts[-1]


def key_flight(thing, start, end):
    for frame, place in ((1, start), (49, end)):
        thing.location = place
        thing.keyframe_insert("location", frame=frame)


def test_acts_take_the_selection_and_keep_their_keys_when_moved(scene):
    crowd = add_room()
    scene.camera = add_object("Camera", bpy.data.cameras.new("Camera"), location=(0, -30, 0))
    assert (added("LOOK").target, crowd.acts[0].within) == (scene.camera, 36)
    boxes = [add_box(f"Box {x}", x, 2, x + 0.5, 2.5, z1=0.5) for x in (2, 4)]
    for thing in (*boxes, crowd.source):
        thing.select_set(True)
    assert set(added("SIT").collection.objects) == set(boxes)
    assert added("PLAY", clip="WAVE").clip == "WAVE"
    crowd.acts[-1].clip = "CLAP"
    bpy.ops.footfall.move_act(direction="UP")
    assert [(act.name, act.key) for act in crowd.acts] == [("Look At", 0), ("Play", 2), ("Sit", 1)]
    assert crowd.acts[1].cue == "CLAP"
    bpy.ops.footfall.remove_act()
    assert added("FALL").key == 3


def test_a_keyed_camera_is_followed_and_nothing_is_left_changed(scene):
    add_room(frames=49)
    rig = add_object("Dolly")
    key_flight(rig, (-3, -3, 0), (-3, 3, 0))
    camera = add_object("Camera", bpy.data.cameras.new("Camera"), parent=rig, location=(0, 0, 1.5))
    added("LOOK", target="Camera").spread = 0
    scene.frame_set(20)
    rig.location.x, calls = 9, []  # a change that has no key yet
    bpy.app.handlers.frame_change_post.append(lambda seen, _: calls.append(seen.frame_current))
    recording = simulated()
    bpy.app.handlers.frame_change_post.pop()
    assert recording.targets[0, [0, 10, 20]] + recording.origin == pytest.approx(
        np.array([(-3, y, 1.5) for y in (-3, 0, 3)]), abs=1e-4
    )
    assert (scene.frame_current, rig.location.x, set(calls) - {1}) == (20, 9, set())
    assert (recording.acts["target"] == 0).sum() >= 4
    assert stale() == set()
    scene.frame_set(30)
    assert stale() == set()
    camera.location.z = 2
    assert "simulation" in stale()


def test_only_the_settings_that_count_make_a_simulation_stale(scene):
    add_room(frames=12)
    act = added("PLAY")
    simulated()
    act.name, act.within = "Phone", 3
    assert stale() == set()
    for name, value in (("share", 0.9), ("clip", "WAVE"), ("enabled", False)):
        usual = getattr(act, name)
        setattr(act, name, value)
        assert stale() == {"simulation"}
        setattr(act, name, usual)
    assert stale() == set()


def test_instanced_chairs_of_several_parts_are_seats_in_any_units(scene):
    scene.unit_settings.scale_length = 0.5
    add_room(count=3, scale=(2, 2, 2))
    model, chairs = bpy.data.collections.new("Chair"), add_collection("Chairs")
    add_box("Seat", -0.45, -0.22, 0, 0.22, z1=0.45, into=model)
    add_box("Back", -0.5, -0.22, -0.45, 0.22, z1=0.9, into=model)
    for x in (4, 8):
        placing = {"location": (x, 4, 0), "rotation_euler": (0, 0, -math.pi / 2), "scale": (2, 2, 2)}
        add_object("Chair", into=chairs, instance_type="COLLECTION", instance_collection=model, **placing)
    added("SIT", collection="Chairs").already = True
    recording = simulated()
    points = np.array(sorted((recording.acts["point"] + recording.origin).tolist()))
    assert points == pytest.approx(np.array([(2, 2, 0.45), (4, 2, 0.45)]), abs=1e-3)
    assert np.sin(recording.acts["facing"]) == pytest.approx([-1, -1])
    assert [(problem.kind, problem.count) for problem in recording.problems] == [("NO_SLOT", 1)]


def test_a_prop_is_not_scenery_and_the_csv_names_the_acts(scene, tmp_path):
    add_room(count=1, frames=240)
    crate = add_box("Crate", -3, 1, -2.6, 1.4, z1=0.4)
    add_box("Lid", -3, 1, -2.6, 1.4, 0.4, 0.45, parent=crate)
    added("CARRY", target="Crate")
    look = added("LOOK", target="Exit")
    look.endless, look.within = True, 100
    assert not {"Crate", "Lid"} & roles().keys()
    recording = simulated()
    assert recording.props[0].size == pytest.approx([0.4, 0.4, 0.45])
    assert Deed.TAKE in recording.acts["deed"]
    bpy.ops.footfall.export(filepath=str(tmp_path / "tracks.csv"))
    with (tmp_path / "tracks.csv").open() as file:
        told = [row["activity"] for row in csv.DictReader(file)]
    assert "take" in told
    assert set(told[-1].split("+")) == {"walk", "carry", "look"}


def test_what_an_act_lacks_is_named_and_nothing_is_changed(scene):
    crowd = add_room(frames=12)

    def refused(message):
        before = census()
        with pytest.raises(RuntimeError, match=message):
            bpy.ops.footfall.simulate()
        assert census() == before
        crowd.acts.clear()

    added("SIT")
    refused('"Sit" of "Crowd 1" has no seat: pick an object or a collection')
    added("PLAY", clip="Moonwalk")
    refused('plays "Moonwalk", and no character of the crowd has a clip for that')
    added("CARRY", target="Exit")
    refused('the prop "Exit", which has no faces')
    added("REACH", target="Pillar")
    scene.collection.objects.unlink(scene.objects["Pillar"])
    refused('names "Pillar", which is not in the scene')
    bpy.ops.footfall.add_crowd(source="Exit", goal="Start", count=1)
    added("MEET", crowd="Crowd 1").partners = "Crowd 2"
    scene.footfall.crowds[1].enabled = False
    crowd = scene.footfall.crowds[0]
    refused("meets a crowd that is removed or switched off")
    with pytest.raises(RuntimeError, match='no object named "Sofa"'):
        added("SIT", target="Sofa")


def nodding_hero(frames):
    hero = rigging.mixamo()
    head = hero.pose.bones["mixamorig:Head"]
    for frame, tilt in ((1, 0), (1 + frames // 2, 0.3), (1 + frames, 0)):
        head.rotation_quaternion = (1, tilt, 0, 0)
        head.keyframe_insert("rotation_quaternion", frame=frame)
    return hero


def test_a_character_is_looked_in_the_face_and_its_pose_makes_nothing_stale(scene):
    add_room(frames=48)
    hero = nodding_hero(48)
    added("LOOK", target=hero.name)
    recording = simulated()
    head = hero.matrix_world @ hero.data.bones["mixamorig:Head"].head_local
    assert recording.acts["point"][0] + recording.origin == pytest.approx(np.array(head), abs=0.2)
    assert stale() == set()
    scene.frame_set(25)
    hero.update_tag(refresh={"OBJECT", "DATA"})
    assert stale() == set()


def test_a_clip_of_the_library_is_in_the_menu_and_played_once_for_its_length(scene):
    crowd = add_room(count=2, frames=96)
    hero = nodding_hero(48)
    bpy.ops.footfall.add_clip(action=hero.animation_data.action.name, armature=hero.name)
    clip, act = scene.footfall.clips[0], added("PLAY")
    clip.name, clip.is_shared, clip.role, clip.start, clip.end = "Nod, slowly", False, "OTHER", 1, 37
    act.clip, act.once, act.share = clip.name, True, 1
    with pytest.raises(RuntimeError, match="no character of the crowd has a clip"):
        simulated()
    clip.is_shared = True
    recording = simulated()
    assert (recording.cues, len(recording.acts)) == ((clip.name,), crowd.count)
    assert recording.acts["end"] - recording.acts["start"] == pytest.approx([1.5, 1.5], abs=0.05)
    clip.end = 25
    assert stale() == {"simulation"}
