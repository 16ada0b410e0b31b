"""A behavior's values, from their fields to the Shot."""

import bpy
import numpy as np
import pytest
from sets import add_behavior, add_box, add_collection, add_room, add_text, census

from footfall.scene import status
from footfall.scene.read.scenery import read_scenery
from footfall.scene.read.shot import read_shot
from footfall.sim.directions import Who
from footfall.sim.errors import FootfallError

TEXT = """machine dial : behavior "Has one of each" {
    parameter level = 2 from 0 to 10 "How high"
    parameter reach : distance = 3 "How far"
    parameter pace : speed = 1.5
    parameter times : count = 2
    parameter loud : switch = False
    parameter name : text = "bell"
    parameter mood : text = "calm" among "calm", "très fâché"
    parameter clip : clip = "WAVE"
    parameter hand : hand = right_hand
    parameter spot : object = None
    parameter whom : target = None
    constant hidden = 1
    state idle {}
}
"""


@pytest.fixture
def line(scene):
    add_room(frames=11)
    add_text(TEXT)
    return add_behavior("dial")


def values(name="Dial", crowd=0):
    scene = bpy.context.scene
    behaviors = read_shot(scene, read_scenery(scene)).crowds[crowd].behaviors
    return next(behavior.values for behavior in behaviors if behavior.name == name)


def rewrite(*pairs):
    words = TEXT
    for old, new in pairs:
        words = words.replace(old, new)
    add_text(words)
    status.refresh(bpy.context.scene)


def test_each_field_has_its_parameters_range_unit_and_tooltip(line):
    def look(key):
        return line.parameters.id_properties_ui(key).as_dict()

    assert [look("level")[name] for name in ("min", "max", "default", "description")] == [0, 10, 2, "How high"]
    assert (look("reach")["subtype"], look("pace")["subtype"]) == ("DISTANCE", "VELOCITY")
    assert [item[1] for item in look("hand")["items"]] == ["Right Hand", "Left Hand"]
    assert [item[1] for item in look("whom crowd")["items"]] == ["No Crowd", "Crowd 1"]
    assert (look("spot")["id_type"], look("whom collection")["id_type"]) == ("OBJECT", "COLLECTION")
    assert (type(line.parameters["times"]), line.parameters["loud"]) == (int, False)
    assert "hidden" not in line.parameters


def test_only_what_is_set_reaches_the_shot_in_metres(scene, line):
    assert values() == {}
    scene.unit_settings.scale_length = 0.5
    plain = {"level": 5, "reach": 4, "times": 3, "loud": True, "name": "gong", "mood": "très fâché"}
    plain |= {"clip": "CLAP", "hand": "left_hand"}
    line.set(whom=scene.footfall.crowds[0], **plain)
    assert values() == plain | {"whom": Who(0)}
    assert (line.parameters["reach"], line.parameters["pace"], line.value("pace")) == (8, 3, 1.5)
    add_box("Crate", 2, 2, 3, 3, into=(crates := add_collection("Crates")))
    line.set(whom=crates, spot=scene.objects["Crate"])
    read = values()
    assert read["whom"].things[0] is read["spot"].things[0]


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("level", 11, 'Level of "Dial" must be from 0 to 10'),
        ("level", "high", "must be a number"),
        ("hand", "foot", "must be one of right_hand, left_hand"),
        ("spot", "Pillar", "must be an object"),
        ("hidden", 2, 'has no parameter "hidden": it has level, reach, .*, importance'),
    ],
)
def test_a_wrong_value_is_refused(line, name, value, message):
    with pytest.raises(FootfallError, match=message):
        line.set(**{name: value})
    assert values() == {}


def test_untouched_values_follow_the_text_and_set_ones_outlast_it(scene, line):
    line.parameters["level"] = 7.0  # as its field does
    line.set(times=2, spot=scene.objects["Pillar"], mood="très fâché")
    rewrite(("state idle {}", "state idle {"))
    rewrite(("parameter level", "# parameter level"), ("parameter spot", "# parameter spot"))
    rewrite(("level = 2", "level = 7"))
    rewrite(
        ("distance = 3", "distance = 6"), ("count = 2", "count = 9"), ('"WAVE"', '"CLAP"'), ('"calm",', '"a", "calm",')
    )
    scene.objects["Pillar"].name = "Column"
    assert [line.value(name) for name in ("level", "times", "mood")] == [7, 2, "très fâché"]
    assert (line.parameters["reach"], line.value("clip"), values()["spot"].name) == (6, "CLAP", "Column")
    bpy.ops.footfall.reset_behavior()
    assert (line.parameters["level"], line.parameters["times"], set(values())) == (2, 9, {"spot"})


def test_fields_that_are_up_to_date_are_not_written_again(scene, line):
    scene.unit_settings.scale_length = 0.3
    line.set(reach=1.7, pace=0.7)
    looks = [line.parameters.id_properties_ui(key) for key in ("level", "reach", "pace", "times")]
    for look in looks:
        look.update(step=77)
    status.refresh(scene)
    assert [look.as_dict()["step"] for look in looks] == [77] * 4


def test_a_parameter_that_changes_its_kind_gets_a_new_field(line):
    line.set(level=5, hand="left_hand", times=4)
    rewrite(
        ("level = 2 from 0 to 10", "level : switch = True"), ("hand = right_hand", "count = 1"), (": count = 2", "= 2")
    )
    assert (line.parameters["level"], line.parameters["hand"], values()) == (True, 1, {"times": 4})
    assert "items" not in line.parameters.id_properties_ui("hand").as_dict()


def test_values_and_keys_survive_saving_and_undo(scene, line, tmp_path):
    line.set(clip="CLAP", spot=scene.objects["Pillar"])
    line.keyframe(1, level=0)
    line.keyframe(11, level=10)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "shot.blend"))
    bpy.ops.ed.undo_push()
    bpy.ops.footfall.remove_behavior()
    bpy.ops.ed.undo_push()
    bpy.ops.ed.undo()
    read = values()
    assert (read["clip"], read["spot"].name, read["level"][[0, 5, 10]].tolist()) == ("CLAP", "Pillar", [0, 5, 10])


def drive(line, key, thing):
    driver = line.parameters.driver_add(f'["{key}"]').driver
    variable = driver.variables.new()
    variable.type, variable.targets[0].id, driver.type = "TRANSFORMS", thing, "SUM"


def test_keys_and_drivers_are_tracks_that_follow_their_line_and_their_crowd(scene, line):
    exit_ = scene.objects["Exit"]
    for frame, x in ((1, 7), (11, 5)):
        exit_.location.x = x
        exit_.keyframe_insert("location", frame=frame)
    bpy.ops.footfall.add_crowd(source="Start", goal="Exit", count=1)
    line = add_behavior("dial", crowd=1)
    line.keyframe(1, loud=False, level=1)
    line.keyframe(6, loud=True, level=9)
    drive(line, "reach", exit_)
    add_behavior("dial", crowd=1)
    bpy.ops.footfall.move_behavior(direction="UP")
    scene.footfall.crowds[1].active_behavior = 0
    bpy.ops.footfall.remove_behavior()
    scene.footfall.active_crowd = 0
    bpy.ops.footfall.remove_crowd()
    scene.frame_set(4)
    before, read = census(), values()
    assert (census(), scene.frame_current, values("Dial 2")) == (before, 4, {})
    assert read["loud"].tolist() == [False] * 5 + [True] * 6
    assert np.r_[read["level"][[0, 5]], read["reach"][[0, 5, 10]]] == pytest.approx([1, 9, 7, 6, 5])


def test_a_duplicated_crowd_has_the_values_and_keys_as_its_own(scene, line):
    line.set(clip="CLAP", whom=scene.objects["Pillar"], times=2)
    line.keyframe(1, level=0)
    line.keyframe(11, level=10)
    drive(line, "reach", scene.objects["Exit"])
    bpy.ops.footfall.duplicate_crowd()
    scene.footfall.crowds[0].behaviors["Dial"].keyframe(11, level=2)
    read, twin = values(crowd=1), scene.footfall.crowds[1]
    assert (twin.name, twin.key, twin.source.name) == ("Crowd 2", 1, "Start")
    assert (read["clip"], read["whom"].name, read["times"], read["reach"][0]) == ("CLAP", "Pillar", 2, 7)
    assert (set(read), read["level"][-1], values()["level"][-1]) == (set(values()), 10, 2)


def test_a_copy_of_the_scene_keeps_its_keys_when_a_line_is_removed_here(scene, line):
    line.keyframe(1, level=4)
    twin = scene.copy()
    bpy.ops.footfall.remove_behavior()
    assert ("level" in keyed_in(scene), "level" in keyed_in(twin)) == (False, True)


def keyed_in(scene):
    curves = scene.animation_data.action.layers[0].strips[0].channelbags[0].fcurves
    return " ".join(curve.data_path for curve in curves)


def test_a_length_keeps_its_metres_when_the_unit_scale_changes(scene, line):
    line.set(reach=4)
    for scale in (2.5, 0.3048, 1):
        scene.unit_settings.scale_length = scale
        assert values() == {"reach": pytest.approx(4)}
        status.refresh(scene)
        assert (line.value("reach"), line.parameters["reach"] * scale) == pytest.approx((4, 4))
        assert values().keys() == {"reach"}
