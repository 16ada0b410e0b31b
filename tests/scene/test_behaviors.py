"""Behaviors from the sidebar to the Recording."""

import bpy
import numpy as np
import pytest
import rigging
from sets import add_behavior, add_box, add_collection, add_object, add_room, add_text, census, roles, simulated, stale

TEXT = """
machine gaze : behavior "Look at something" {
    parameter target : target
    state looking { uses eyes  entry { look(target) } }
    state off {}
    initial state off
    transition begin : off -> looking { condition { entering } }
    transition end : looking -> off { condition { heard("Enough") } }
}
machine mime : behavior {
    parameter clip : clip = "WAVE"
    state playing { entry { play(clip) } }
    state over {}
    transition end : playing -> over { condition { done } }
}
machine own : behavior {
    parameter things : props
    parameter shelf : object = None
    state idle {}
}
machine dance { state a { entry { play("Tango") } } }
"""


@pytest.fixture
def text(scene):
    return add_text(TEXT)


def key_flight(thing, start, end):
    for frame, place in ((1, start), (49, end)):
        thing.location = place
        thing.keyframe_insert("location", frame=frame)


def test_behaviors_take_the_selection_and_keep_their_keys_when_moved(scene, text):
    crowd = add_room()
    boxes = [add_box(f"Box {x}", x, 2, x + 0.5, 2.5, z1=0.5) for x in (2, 4)]
    for thing in (*boxes, crowd.source):
        thing.select_set(True)
    assert set(add_behavior("own").value("things").objects) == set(boxes)
    scene.objects["Pillar"].select_set(True)
    assert add_behavior("gaze").value("target").name == "Pillar"
    bpy.ops.footfall.move_behavior(direction="UP")
    assert [(line.name, line.key) for line in crowd.behaviors] == [("Walk", 0), ("Gaze", 2), ("Own", 1)]
    bpy.ops.footfall.remove_behavior()
    assert add_behavior("gaze", "Crowd 1").key == 3
    assert crowd.behaviors[-1].value("target") == crowd


def test_a_crowd_that_does_not_walk_needs_no_goal(scene):
    crowd = add_room(frames=48)
    crowd.goal = None
    with pytest.raises(RuntimeError, match="has no goal"):
        simulated()
    crowd.behaviors["Walk"].enabled = False
    for crowd.entry in (0, 1):
        recording = simulated()
        assert np.abs(recording.positions[-1] - recording.positions[-6]).max() < 0.1
        assert (recording.positions[-1, :, 0].max() < -3.5, recording.problems) == (True, ())


def test_a_keyed_camera_is_followed_until_a_marker_and_nothing_is_left_changed(scene, text):
    add_room(frames=49)
    rig = add_object("Dolly")
    key_flight(rig, (-3, -3, 0), (-3, 3, 0))
    camera = add_object("Camera", bpy.data.cameras.new("Camera"), parent=rig, location=(0, 0, 1.5))
    add_behavior("gaze", "Camera")
    scene.timeline_markers.new("Enough", frame=37)
    scene.frame_set(20)
    rig.location.x, calls = 9, []  # a change that has no key yet
    bpy.app.handlers.frame_change_post.append(lambda seen, _: calls.append(seen.frame_current))
    recording = simulated()
    bpy.app.handlers.frame_change_post.pop()
    assert recording.targets[0, [0, 10, 20]] + recording.origin == pytest.approx(
        np.array([(-3, y, 1.5) for y in (-3, 0, 3)]), abs=1e-4
    )
    assert (scene.frame_current, rig.location.x, set(calls) - {1}) == (20, 9, set())
    assert recording.acts["end"] == pytest.approx([1.5] * 6, abs=0.15)
    scene.frame_set(30)
    assert stale() == set()
    camera.location.z = 2
    assert "simulation" in stale()


def test_only_what_counts_makes_a_simulation_stale(scene, text):
    crowd = add_room(frames=12)
    line, marker = add_behavior("gaze", "Pillar"), scene.timeline_markers.new("Enough", frame=5)
    line.keyframe(1, importance=1)
    line.keyframe(9, importance=4)
    variable = crowd.behaviors[0].parameters.driver_add('["importance"]').driver.variables.new()
    variable.targets[0].id, variable.targets[0].data_path = (dial := add_object("Dial")), "location.x"
    simulated()
    line.name = "Stare"
    scene.objects["Pillar"].name = "Column"
    scene.timeline_markers.new("Cut", frame=3)
    scene.frame_set(7)
    add_text("machine half {", "other.hpts")
    add_text("# A note\n" + TEXT.replace("Tango", "Waltz").replace("Look at something", "Look"))
    assert stale() == set()
    key = scene.animation_data.action.layers[0].strips[0].channelbags[0].fcurves[0].keyframe_points[1]
    edits = (line, "share", 0.9), (line, "enabled", False), (marker, "frame", 6), (key, "interpolation", "LINEAR")
    for owner, name, value in (*edits, (dial.location, "x", 2)):
        usual = getattr(owner, name)
        setattr(owner, name, value)
        assert stale() == {"simulation"}
        setattr(owner, name, usual)
        assert stale() == set()
    add_text(TEXT.replace('heard("Enough")', 'not heard("Enough")'))
    assert stale() == {"simulation"}


def test_instanced_chairs_of_several_parts_are_seats_in_any_units(scene):
    scene.unit_settings.scale_length = 0.5
    add_room(count=3, scale=(2, 2, 2))
    model, chairs = bpy.data.collections.new("Chair"), add_collection("Chairs")
    add_box("Seat", -0.45, -0.22, 0, 0.22, z1=0.45, into=model)
    add_box("Back", -0.5, -0.22, -0.45, 0.22, z1=0.9, into=model)
    for x in (4, 8):
        placing = {"location": (x, 4, 0), "rotation_euler": (0, 0, -np.pi / 2), "scale": (2, 2, 2)}
        add_object("Chair", into=chairs, instance_type="COLLECTION", instance_collection=model, **placing)
    add_behavior("sit", "Chairs", from_the_start=True)
    recording = simulated()
    points = np.array(sorted((recording.acts["point"] + recording.origin).tolist()))
    assert points == pytest.approx(np.array([(2, 2, 0.45), (4, 2, 0.45)]), abs=1e-3)
    assert np.sin(recording.acts["facing"]) == pytest.approx([-1, -1])
    assert [problem.count for problem in recording.problems] == [1]


def test_a_prop_is_not_scenery_and_other_targets_are(scene, text):
    add_room()
    crate = add_box("Crate", -3, 1, -2.6, 1.4, z1=0.4)
    add_box("Lid", -3, 1, -2.6, 1.4, 0.4, 0.45, parent=crate)
    line = add_behavior("own", "Crate", shelf=scene.objects["Pillar"])
    assert {"Crate", "Lid", "Pillar"} & roles().keys() == {"Pillar"}
    line.enabled = False
    assert {"Crate", "Lid"} < roles().keys()


def test_what_a_behavior_lacks_is_named_and_nothing_is_changed(scene, text):
    crowd = add_room(frames=12)

    def refused(message):
        before = census()
        with pytest.raises(RuntimeError, match=message):
            bpy.ops.footfall.simulate()
        assert census() == before
        bpy.ops.footfall.remove_behavior()

    add_behavior("own")
    refused('"Own" of "Crowd 1" has no Things: pick an object or a collection')
    add_behavior("mime", clip="Moonwalk")
    refused('^Error: "Mime" of "Crowd 1" plays "Moonwalk", and no character of the crowd has a clip for that')
    add_behavior("dance")
    refused('"mine.hpts", line 21, column 40: "Dance" of "Crowd 1" plays "Tango"')
    add_behavior("own", "Exit")
    refused('the prop "Exit", which has no faces')
    add_behavior("gaze", "Pillar")
    scene.collection.objects.unlink(scene.objects["Pillar"])
    refused('names "Pillar", which is not in the scene')
    add_behavior("mime").machine = "mine"
    refused('"Mime" uses the machine "mine", which is neither built in nor in a .hpts text')
    bpy.ops.footfall.duplicate_crowd()
    scene.footfall.crowds[1].enabled, scene.footfall.active_crowd = False, 0
    add_behavior("gaze", "Crowd 2")
    refused("names a crowd that is removed or switched off")
    crowd = scene.footfall.crowds[0]
    for machine, target, message in (
        ("gaze", "Sofa", 'no object, collection or crowd named "Sofa"'),
        ("gase", "", 'did you mean "gaze"'),
        ("behavior", "", "a pattern, which can only be inherited"),
        ("own", "Crowd 1", "must be an object or a collection"),
    ):
        with pytest.raises(RuntimeError, match=message):
            add_behavior(machine, target)
        assert crowd.behaviors.keys() == ["Walk"]


def nodding_hero(frames):
    hero = rigging.mixamo()
    head = hero.pose.bones["mixamorig:Head"]
    for frame, tilt in ((1, 0), (1 + frames // 2, 0.3), (1 + frames, 0)):
        head.rotation_quaternion = (1, tilt, 0, 0)
        head.keyframe_insert("rotation_quaternion", frame=frame)
    return hero


def test_a_character_is_looked_in_the_face_and_its_pose_makes_nothing_stale(scene, text):
    add_room(frames=48)
    hero = nodding_hero(48)
    add_behavior("gaze", hero.name)
    recording = simulated()
    head = hero.matrix_world @ hero.data.bones["mixamorig:Head"].head_local
    assert recording.acts["point"][0] + recording.origin == pytest.approx(np.array(head), abs=0.2)
    scene.frame_set(25)
    hero.update_tag(refresh={"OBJECT", "DATA"})
    assert stale() == set()


def test_a_clip_of_the_library_is_in_the_menu_and_played_once_for_its_length(scene, text):
    crowd = add_room(count=2, frames=96)
    hero = nodding_hero(48)
    bpy.ops.footfall.add_clip(action=hero.animation_data.action.name, armature=hero.name)
    clip = scene.footfall.clips[0]
    clip.name, clip.is_shared, clip.role, clip.start, clip.end = "Nod, slowly", False, "OTHER", 1, 37
    line = add_behavior("mime")
    items = line.parameters.id_properties_ui("clip").as_dict()["items"]
    line.parameters["clip"] = next(item[4] for item in items if item[1] == clip.name)
    with pytest.raises(RuntimeError, match="no character of the crowd has a clip"):
        simulated()
    clip.is_shared = True
    recording = simulated()
    assert (recording.cues, len(recording.acts)) == ((clip.name,), crowd.count)
    assert recording.acts["end"] - recording.acts["start"] == pytest.approx([1.5, 1.5], abs=0.11)
    clip.end = 25
    assert stale() == {"simulation"}


def test_a_keyed_importance_starts_an_errand_and_a_low_one_waits_for_the_arrival(scene):
    crowd = add_room(count=1, frames=480)
    crowd.arrival = "STAY"
    add_box("Stool", 5, 2, 5.45, 2.45, z1=0.45)
    line = add_behavior("sit", "Stool", importance=0.5, spread=0)
    recording = simulated()
    arrival = np.argmax(recording.positions[:, 0, 0] > 6.3) / recording.rate
    assert 0 < arrival < recording.acts["start"].min()
    line.keyframe(359, importance=-1)
    line.keyframe(360, importance=2)
    assert 15 < simulated().acts["start"].min() < 20


def test_the_menu_gives_an_optional_target_what_is_selected_for_it_alone(scene):
    crowd = add_room()
    add_box("Cup", 2, 2, 2.1, 2.1, 0.7, 0.8), add_box("Bench", 4, 2, 6, 2.5, z1=0.45)
    add_behavior("sit", "Bench")

    def taken(machine, parameter, name, **more):
        bpy.context.view_layer.update()
        for thing in scene.objects:
            thing.select_set(thing.name == name)
        bpy.ops.footfall.add_behavior(machine=machine, **{"use_selection": True} | more)
        return crowd.behaviors[-1].value(parameter) == scene.objects[name]

    assert not taken("glance", "target", "Pillar", use_selection=False)
    assert [taken("drink", "props", name) for name in ("Pillar", "Cup", "Cup")] == [False, True, True]
    assert [taken("glance", "target", name) for name in ("Hall", "Bench", "Cup", "Pillar")] == [False] * 3 + [True]


def test_a_seat_that_is_deleted_in_the_viewport_no_longer_counts(scene):
    add_room(count=2, frames=12)
    stools = [add_box("Stool", x, 2, x + 0.45, 2.45, z1=0.45) for x in (2, 4)]
    for stool in stools:
        stool.select_set(True)
    add_behavior("sit", from_the_start=True)
    assert len(simulated().acts) == 2
    scene.collection.objects.unlink(stools[0])
    assert "simulation" in stale()
    assert (len(simulated().acts), stale()) == (1, set())
    scene.collection.objects.unlink(stools[1])
    with pytest.raises(RuntimeError, match="is not in the scene"):
        simulated()
