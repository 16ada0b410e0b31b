"""From keys and rigid bodies to baked feet, through the operators."""

import bpy
import numpy as np
import pytest
from crowding import all_left, last_places
from instanced import seen
from ridden import FAR_OFF, Shot, faults_of
from sets import add_behavior, add_box, add_object, add_quad, simulated
from stirring import in_space_of

from footfall.scene.read.scenery import read_scenery

operators = bpy.ops.footfall


def key(thing, path, *keys):
    """A key is a time and a value."""
    for seconds, value in keys:
        setattr(thing, path, value)
        thing.keyframe_insert(path, frame=1 + 24 * seconds)
    return thing


def crossing(scene, seconds, goal=(28, 0, 0), count=6):
    add_quad("Start", 1, -3, 5, 3)
    add_object("Exit", location=goal)
    scene.frame_end = 1 + 24 * seconds
    operators.add_crowd(source="Start", goal="Exit", count=count)
    return simulated()


def banks():
    add_box("West", 0, -4, 10, 4, -1, 0)
    add_box("East", 24, -4, 32, 4, -1, 0)


def test_people_board_a_ferry_that_arrives_only_after_the_shot(scene):
    banks()
    key(add_box("Ferry", -2, -2, 2, 2, -0.3, 0), "location", (12, (12.1, 0, 0)), (40, (21.9, 0, 0)))
    recording = crossing(scene, 24)
    assert (last_places(recording)[:, 0] > 14).all() and not recording.problems


def test_simulated_and_baked_feet_stay_on_a_ferry_that_turns_and_rocks(scene):
    banks()
    ferry = key(add_box("Ferry", -3, -3, 3, 3, -0.3, 0), "location", (12, (13.1, 0, 0)), (22, (20.9, 0, 0)))
    key(ferry, "rotation_euler", (13.5, (0, 0, 0)), (16, (0.08, 0, 0.3)), (18, (-0.06, 0.03, -0.2)), (20.5, (0, 0, 0)))
    recording = crossing(scene, 32, count=3)
    assert all_left(recording) and not recording.problems
    assert operators.bake(mode="KEYFRAMES") == {"FINISHED"}
    frames, shot = np.arange(24 * 12, 24 * 21), Shot(FAR_OFF, read_scenery(scene).movers, recording)
    people = [seen(frame) for frame in frames.tolist()]
    for agent in range(3):
        faults = faults_of(np.array([one[agent][""][1] for one in people]), shot, (frames - 1) / 24)
        assert faults.slip < 3 and faults.floating == faults.sunk == 0


def test_people_take_the_ready_made_lift_past_a_storey(scene):
    for level in range(3):
        add_box(f"Landing {level}", 0, -4, 10, 4, 4 * level - 0.2, 4 * level)
    assert operators.add_device(kind="LIFT", location=(10, 0, 0), facing=-np.pi / 2, stops=3) == {"FINISHED"}
    recording = crossing(scene, 110, (2, 0, 8), 9)
    assert all_left(recording) and not recording.problems


def test_people_go_round_crates_that_unbaked_physics_drops_in_their_way(scene):
    things = [add_box("Ground", 0, -4, 32, 4, -1, 0)]
    things += [add_box("Crate", -0.5, -0.5, 0.5, 0.5, -0.5, 0.5, location=(15 + z / 4, 0, 2 + 2 * z)) for z in range(4)]
    for thing in things:
        with bpy.context.temp_override(object=thing, active_object=thing):
            bpy.ops.rigidbody.object_add(type="PASSIVE" if thing is things[0] else "ACTIVE")
    scene.rigidbody_world.point_cache.frame_end = 1000
    recording = crossing(scene, 32, count=20)
    crates = np.array([mover.at(20.0)[:3, 3] for mover in read_scenery(scene).movers])
    assert all_left(recording) and not recording.problems and len(crates) == 4
    assert np.nanmin(np.linalg.norm(recording.positions[:, :, None] - crates[crates[:, 2] < 1], axis=3)) > 0.85


def aboard_a_ship(scene, machine, target="", delay=0):
    """Each one's track in the ship's space."""
    ship = key(add_box("Ship", -6, -4, 6, 4, -0.3, 0), "location", (0, (0, 0, 1)), (30, (100, 20, 1.5)))
    key(ship, "rotation_euler", (0, (0, 0, 0)), (30, (0, 0, 1)))
    scene.frame_set(1)
    add_quad("Start", 2, -3, 5, 3, parent=ship)
    add_box("Bench", -3, -1, -2.55, 1, 0, 0.45, parent=ship)
    scene.frame_end = 24 * 30
    operators.add_crowd(source="Start", goal="Start", count=3)
    scene.footfall.crowds[0].arrival, scene.footfall.crowds[0].delay = "STAY", delay
    add_behavior(machine, target)
    recording = simulated()
    assert not recording.problems
    return in_space_of(read_scenery(scene).movers[0], recording)


@pytest.mark.parametrize(("area", "west"), [("Start", 1.5), ("", -6)])
def test_people_wander_about_a_ship_under_way(scene, area, west):
    late = aboard_a_ship(scene, "wander", area)[150:290]
    assert np.linalg.norm(np.diff(late, axis=0), axis=2).sum(axis=0).min() > 1 and late[..., 0].min() > west


def test_people_who_appear_on_a_ship_under_way_find_its_bench(scene):
    assert aboard_a_ship(scene, "sit", "Bench", delay=10)[250, :, 0] == pytest.approx(-2.3, abs=0.1)
