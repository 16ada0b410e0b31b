import pytest
from sets import add_room

from footfall.farm.knobs import knobs_of, set_knob, shown
from footfall.sim.errors import FootfallError


def test_settings_are_set_by_name_in_one_crowd_or_in_all(scene):
    one = add_room()
    one.name = 'A.b "c"'
    add_room()
    one, other = scene.footfall.crowds
    names = "count", 'A.b "c".speed', "arrival", "Walk.importance", "steering.horizon", "entrance.emits", "goal"
    for name, text in zip(names, ("7", "1.5", "stay", "0.25", "2", "on", "Start"), strict=True):
        set_knob(scene, name, text)
    assert (one.count, other.count, one.speed, other.speed, other.arrival) == (7, 7, 1.5, 0, "STAY")
    assert (other.behaviors["Walk"].value("importance"), scene.footfall.steering.horizon) == (0.25, 2)
    assert one.entrance.emits and other.goal.name == "Start"
    assert shown(knobs_of(scene)["speed"]) == "1.5, 0"


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("cuont", "1", '"count" is like it'),
        ("count", "0", "from 1 to 200000"),
        ("count", "1+1", "use a number"),
        ("count", "2.5", "whole number"),
        ("speed", "nan", "from 0 to 20"),
        ("arrival", "fly", "LEAVE"),
        ("goal", "Nowhere", "has that name"),
        ("Walk.delay", "-5", "must be from"),
        ("Walk.cue_switch", "on", "has keys"),
    ],
)
def test_a_wrong_name_or_value_is_explained(scene, name, text, message):
    add_room().behaviors["Walk"].keyframe(1, cue_switch=False)
    with pytest.raises(FootfallError, match=message):
        set_knob(scene, name, text)
