"""People on escalators and moving walkways, and at automatic doors."""

import math

import bpy
import numpy as np
import pytest
from sets import add_box, add_object, add_quad, built_floor

from footfall.scene import status, store
from footfall.scene.devices.roots import parts_of
from footfall.sim.export.description import _links
from footfall.sim.paths.links import Kind
from footfall.sim.survey.sketches import own_links, unused_links


def add(kind, **settings):
    assert bpy.ops.footfall.add_device(kind=kind, **settings) == {"FINISHED"}
    return bpy.context.object


def two_storeys(**settings):
    """An escalator from the ground to a gallery, whose edge is at y = 11."""
    add_quad("Ground", -8, -10, 8, 20)
    add_box("Gallery", -8, 11, 8, 20, 3.8, 4)
    return add("ESCALATOR", **settings)


def simulated(start, goal, count, seconds):
    scene = bpy.context.scene
    add_quad("Start", start[0] - 2, start[1] - 2, start[0] + 2, start[1] + 2, start[2])
    add_object("Exit", location=goal)
    scene.frame_end = scene.frame_start + seconds * scene.render.fps
    bpy.ops.footfall.add_crowd(source="Start", goal="Exit", count=count)
    assert bpy.ops.footfall.simulate() == {"FINISHED"}
    return store.simulation_of(scene).recording


def least_gap(recording):
    """Between the middles of a rider and anyone else, in plan."""
    gaps = [math.inf]
    for agent, _, first, last in recording.trips.tolist():
        offsets = recording.offsets[first + 1 : last]
        apart = np.delete(offsets - offsets[:, [agent]], agent, axis=1)
        gaps.append(np.nanmin(np.hypot(apart[..., 0], apart[..., 1]), initial=math.inf))
    return min(gaps)


def hardest_push(recording):
    """m/s2 in plan, from a little before each ride until a little after."""
    tracks = [recording.offsets[max(first - 1, 0) : last + 2, agent, :2] for agent, _, first, last in recording.trips]
    return max(np.nanmax(np.linalg.norm(np.diff(track, 2, axis=0), axis=1)) for track in tracks) * recording.rate**2


@pytest.mark.parametrize(("direction", "first", "preroll"), [("UP", 1, 0), ("DOWN", 107, 7.3)])
def test_standing_riders_go_in_file_each_on_the_middle_of_one_tread(scene, direction, first, preroll):
    root, ends = two_storeys(direction=direction), [(0, -5, 0), (0, 17, 4)]
    built_floor()
    scene.frame_start, scene.footfall.preroll, scene.render.fps = first, preroll, 30
    recording = simulated(*(ends if direction == "UP" else ends[::-1]), count=12, seconds=60)
    assert recording.trips["kind"].tolist() == [Kind.BELT] * 12
    assert not recording.problems
    assert np.diff(np.sort(recording.trips["last"])).mean() / recording.rate < 2.1
    assert least_gap(recording) > 0.45
    assert hardest_push(recording) < 4
    treads, most = [thing for thing in root.children if "footfall_tread" in thing], 0
    for sample in range(0, len(recording.offsets), 17):
        scene.frame_set(first + 3 * sample)
        middles, feet = np.array([thing.matrix_world.translation for thing in treads]), recording.positions[sample]
        riders = feet[(feet[:, 1] > 2.2) & (feet[:, 1] < 10.1)]
        assert (np.linalg.norm(riders[:, None] - middles, axis=2).min(axis=1) < 0.005).all()
        most = max(most, len(riders))
    assert most >= 8


def test_walkers_add_their_pace_to_a_turned_walkway_and_nobody_overtakes(scene):
    add_quad("Ground", -10, -6, 45, 6)
    add("WALKWAY", length=30, facing=-math.pi / 2, location=(0, 1, 0))
    recording = simulated((-6, 0, 0), (40, 0, 0), count=14, seconds=50)
    assert len(recording.trips) == 14
    speeds = np.diff(recording.positions[..., 0], axis=0)[np.abs(recording.positions[1:, :, 0] - 16) < 10]
    assert 1.45 < speeds.min() * recording.rate < speeds.max() * recording.rate < 2.6
    assert least_gap(recording) > 0.45
    assert hardest_push(recording) < 4


@pytest.mark.parametrize(("speed", "is_taken"), [(0.5, True), (0.2, False)])
def test_an_escalator_is_preferred_to_the_stairs_beside_it_unless_it_is_slow(scene, speed, is_taken):
    root = two_storeys(speed=speed)
    for step in range(24):
        add_box("Stair", 1, 3.8 + 0.3 * step, 3, 11, 0, (step + 1) / 6)
    ends = np.array([(1.0, -5, 0), (1, 17, 4)])
    up, down = built_floor().find_paths(ends, ends[::-1])
    assert ((up.links >= 0).any(), (down.links >= 0).any()) == (is_taken, False)
    root.footfall_device.escalator.pace = "WALK"
    assert status.refresh(scene).floor_is_stale


@pytest.mark.parametrize("profile", [2, 3])
def test_wheelchairs_and_horses_take_walkways_and_not_escalators(scene, profile):
    two_storeys()
    add("WALKWAY", location=(4, -6, 0))
    assert len(scene.footfall.profiles) == 4
    scene.footfall.active_profile = profile
    floor = built_floor()
    assert [(link["name"], link["kind"]) for link in _links(floor)] == [("Walkway", "belt")]
    assert [name.text for name in own_links(floor).names] == ["Walkway (Belt)"]
    assert "not for" in unused_links(floor).names[0].text
    assert floor.cell_at(np.array([(4.0, 0, 0), (0, 2, 0)])).tolist() == [-1, -1]


def slides(root, frames):
    """The share by which a door is open."""
    curve = parts_of(root)["Right Leaf"].animation_data.action.layers[0].strips[0].channelbags[0].fcurves[0]
    return np.array([curve.evaluate(frame) for frame in frames]) / (root.footfall_device.door.width / 2)


def test_a_door_is_keyed_by_simulate_and_bake_and_makes_nothing_stale(scene):
    add_quad("Ground", -2, -12, 2, 8)
    root, upstairs = add("DOOR"), add("DOOR", location=(0, 0, 3))
    recording, frames = simulated((0, -9, 0), (0, 7, 0), count=2, seconds=18), np.arange(1, 18 * 24)
    ways = recording.sample((frames - 1) / 24).positions[..., 1]
    assert slides(root, frames[(np.abs(ways) < 0.5).any(axis=1)]) == pytest.approx(1)
    assert slides(root, frames[[0, -1]]).tolist() == [0, 0]
    assert not slides(upstairs, frames).any()
    root.footfall_device.door.stay = 30
    assert slides(root, frames[-1:]) == pytest.approx(1)
    assert not status.refresh(scene).simulation_is_stale
    parts_of(root)["Right Leaf"].animation_data_clear()
    assert bpy.ops.footfall.bake() == {"FINISHED"}
    assert not status.refresh(scene).bake_is_stale
    bpy.ops.footfall.clear_simulation()
    assert slides(root, frames).max() == pytest.approx(1)
    bpy.ops.footfall.clear_bake()
    assert not any(leaf.location.x or (leaf.animation_data and leaf.animation_data.action) for leaf in root.children)


def test_a_crowd_shares_two_escalators_side_by_side_and_nobody_boards_through_another(scene):
    two_storeys()
    add("ESCALATOR", location=(1.5, 0, 0))
    recording = simulated((0, -5, 0), (0, 17, 4), count=40, seconds=70)
    sides = recording.positions[recording.trips["last"] - 30, recording.trips["agent"], 0] > 0.75
    assert len(sides) == 40
    assert 15 <= sides.sum() <= 25
    assert least_gap(recording) > 0.25
