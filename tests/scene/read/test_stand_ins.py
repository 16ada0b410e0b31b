"""Zones, areas and moving targets are in nobody's way."""

import bpy
import numpy as np
import pytest
from sets import add_behavior, add_box, add_quad, add_room, add_text, roles, simulated, stale

from footfall.scene.inspector import subject_of
from footfall.scene.read.scenery import read_scenery
from footfall.sim.inspection import timeline_of

TEXT = """machine vanish {
    parameter zone : object
    state calm {}
    state gone { entry { leave() } }
    transition quit : calm -> gone { condition { inside(zone) } }
}"""


def test_people_walk_into_a_box_that_is_a_zone(scene):
    add_room(frames=120)
    add_text(TEXT)
    add_box("Trigger", -3, -4, -2, 4)
    add_behavior("vanish", "Trigger")
    recording = simulated()
    lasts = recording.positions[recording.agents["last"], np.arange(6), 0]
    assert (lasts == pytest.approx([-2.9] * 6, abs=0.2), recording.problems) == (True, ())
    bpy.ops.footfall.mark(mark="OBSTACLE", object="Trigger")
    assert roles()["Trigger"] == "OBSTACLE"


@pytest.mark.parametrize(
    ("machine", "size", "role"),
    [
        ("wander", (4, 4, 2), "MARKER"),
        ("wander", (4, 4, 0.3), "AUTO"),  # a stage
        ("wander", (1, 1, 2), "AUTO"),  # a pillar
        ("go_to", (4, 4, 2), "AUTO"),  # a house
        ("glance", (4, 4, 2), "AUTO"),
    ],
)
def test_only_a_roomy_box_to_wander_in_or_one_drawn_as_wire_is_open(scene, machine, size, role):
    add_room()
    box = add_box("Box", 1, -2, 1 + size[0], size[1] - 2, z1=size[2])
    add_behavior(machine, "Box")
    assert roles()["Box"] == role
    box.display_type = "WIRE"
    assert roles()["Box"] == "MARKER"


def test_a_plane_at_waist_height_is_an_area_to_go_to(scene):
    add_room(frames=240).behaviors["Walk"].enabled = False
    area = add_quad("Patch", -3, 1, 0, 4, location=(0, 0, 0.8))
    add_behavior("go_to", "Patch")
    ends = simulated().positions[-1]
    assert (np.abs(ends - (-1.5, 2.5, 0)) <= (1.6, 1.6, 0.01)).all()
    area.display_type = "WIRE"
    assert "simulation" in stale()


@pytest.mark.parametrize(("travel", "is_solid"), [(0.3, True), (5, False)])
def test_a_target_that_travels_leaves_no_obstacle_behind(scene, travel, is_solid):
    add_room()
    cart = add_box("Cart", -3, 1, -2, 2, z1=1)
    add_box("Load", -3, 1, -2, 2, 1, 1.5, parent=cart)
    for frame, cart.location.x in ((1, 0), (50, travel)):
        cart.keyframe_insert("location", frame=frame)
    add_behavior("follow", "Cart")
    assert {"Cart", "Load"}.isdisjoint(roles())
    assert [len(mover.triangles) for mover in read_scenery(scene).movers] == [24] * is_solid


def test_open_doors_opens_a_door_that_is_not_marked(scene):
    add_room(count=1, frames=480)
    add_box("Wall", 3, -4, 3.2, -0.6), add_box("Wall", 3, 0.6, 3.2, 4), add_box("Door", 3.05, -0.6, 3.15, 0.6)
    add_behavior("open_doors", "Door")
    assert simulated().problems == ()
    lanes = timeline_of(subject_of(scene, 0).story).resources
    bars = sorted((bar.start, bar.label) for lane in lanes if lane.name == "Legs" for bar in lane.bars)
    first, *between, last = (label for _, label in bars)
    assert (first, "Open Doors" in between, last) == ("Walk", True, "Walk")
    scene.objects["Door"].footfall_kind = "NONE"
    assert "Door" not in roles()
