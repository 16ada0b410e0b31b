"""What the senses read of Blender's objects."""

import bpy
import numpy as np
from sets import add_behavior, add_object, add_room, add_text, simulated, stale

TEXT = """machine alert {
    parameter dial : object
    state calm {}
    state gone { entry { leave() } }
    transition quit : calm -> gone { condition { %s } }
}"""


def set_up(condition, **properties):
    add_room(frames=73)
    add_text(TEXT % condition)
    dial = add_object("Dial", **properties)
    add_behavior("alert", "Dial")
    return dial


def test_a_keyed_custom_property_is_sensed_and_only_an_edit_of_that_one_is_a_change(scene):
    dial = set_up('keyed(dial, "heat") > 4.9')
    for frame, heat in ((1, 0.0), (49, 10.0)):
        dial["heat"] = heat
        dial.keyframe_insert('["heat"]', frame=frame)
    recording = simulated()
    assert (recording.agents["last"] == recording.rate).all()
    dial["other"] = 3.0
    dial.update_tag()
    bpy.context.view_layer.update()
    assert not stale()
    dial["heat"] = 10.0
    dial.keyframe_insert('["heat"]', frame=10)
    bpy.context.view_layer.update()
    assert stale()


def test_an_empty_is_a_zone_of_the_size_at_which_it_is_drawn(scene):
    dial = set_up("inside(dial)", empty_display_type="CUBE", empty_display_size=2, location=(0, 0, 0))
    dial.scale = 2.5, 50, 1
    recording = simulated()
    lasts = recording.positions[recording.agents["last"], np.arange(len(recording.agents)), 0]
    is_gone = recording.agents["last"] < len(recording.positions) - 1
    assert is_gone.all()
    assert np.allclose(lasts, np.maximum(recording.positions[0, :, 0], -4.92), atol=0.08)
    dial.empty_display_size = 1
    assert stale()
