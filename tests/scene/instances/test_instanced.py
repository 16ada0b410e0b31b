"""What the instanced and skinned forms show, against the keyframe bake of the same simulation."""

import bpy
import numpy as np
import pytest
import rigging
from casts import add_material, add_street
from instanced import errors, farthest, number_vertices, seen
from sets import add_behavior, add_box, add_object, add_quad, add_room, simulated

from footfall.scene import jobs
from footfall.scene.instances.leaving import leave_out
from footfall.scene.write.baked import baked_count
from footfall.sim.instancing import dictionary, matching, tolerance
from footfall.sim.progress import finish
from footfall.sim.slices import Slice

operators = bpy.ops.footfall
LIMITS = {"INSTANCES": 0.05, "SKINNED": 0.001}
FORMS = pytest.mark.parametrize("mode", LIMITS)


def shown(mode, frames):
    bpy.context.scene.footfall.bake.reduction = 0
    assert operators.bake(mode=mode) == {"FINISHED"}
    return {frame: seen(frame) for frame in frames}


def holds(mode, frames, share=0.99):
    found = errors(shown(mode, frames), shown("KEYFRAMES", frames))
    assert len(found) >= len(frames)
    assert np.mean(found < LIMITS[mode]) >= (share if mode == "INSTANCES" else 1)
    assert found.max() < 2.5 * LIMITS[mode]


def add_stairs(count=8):
    add_quad("Hall", -6, -3, 0, 3)
    for step in range(8):
        add_box(f"Step {step}", 0.3 * step, -3, 0.3 * step + 0.3, 3, 0, 0.17 * (step + 1))
    add_quad("Landing", 2.4, -3, 20, 3, 1.36)
    add_quad("Start", -4, -2.5, -1, 2.5)
    add_object("Exit", location=(19, 0, 1.36))
    bpy.context.scene.frame_end = 120
    operators.add_crowd(source="Start", goal="Exit", count=count)
    return bpy.context.scene.footfall.crowds[-1]


def props_of(people):
    return [points for kinds in people.values() for kind, (_, points) in kinds.items() if kind]


def assert_same(first, second):
    assert first.keys() == second.keys()
    for agent, kinds in first.items():
        assert kinds.keys() == second[agent].keys()
        for kind, (_, points) in kinds.items():
            assert np.array_equal(np.unique(points, axis=0), np.unique(second[agent][kind][1], axis=0))


@FORMS
def test_vertices_are_where_keyframes_have_them_on_stairs_and_with_gaze(scene, mode):
    add_stairs()
    add_object("Sign", location=(1, 6, 2.5))
    add_behavior("glance")
    assert len(simulated().acts)
    holds(mode, range(1, 121, 3))


@FORMS
@pytest.mark.parametrize("make", [rigging.mixamo, rigging.robot, rigging.quadruped])
def test_so_are_those_of_imported_characters_of_any_build(scene, mode, make):
    armature = make()
    number_vertices(armature.children_recursive)
    add_street(armature.name, count=5, frames=40).cast[0].build_spread = 0.1
    simulated()
    holds(mode, range(1, 41, 2))


@FORMS
def test_so_are_those_in_centimetres_far_from_the_origin(scene, mode):
    scene.unit_settings.scale_length = 0.01
    add_room(count=3, frames=30, scale=(100, 100, 100), location=(3e5, 0, 0))
    simulated()
    frames = range(1, 31, 3)
    assert errors(shown(mode, frames), shown("KEYFRAMES", frames)).max() / 100 < LIMITS[mode] * 1.2


@pytest.mark.parametrize("sharers", [tolerance.SHARERS, (1, 30)], ids=["few", "as if thousands"])
def test_dictionaries_learned_from_a_few_serve_the_rest(scene, monkeypatch, sharers):
    monkeypatch.setattr(tolerance, "SHARERS", sharers)
    crowd = add_street(count=240, frames=100)
    crowd.cast.add().key = 0
    simulated()
    wanted, frames = set(range(0, 240, 6)), range(1, 101, 7)
    bakes = []
    for mode in ("INSTANCES", "KEYFRAMES"):
        operators.bake(mode=mode)
        bakes.append({frame: seen(frame, wanted) for frame in frames})
    assert np.mean(errors(*bakes) < 0.05) >= 0.99


def test_a_larger_error_gives_fewer_poses_and_still_holds(scene):
    add_stairs(4)
    simulated()
    true, sizes = shown("KEYFRAMES", range(1, 121, 5)), []
    for error in (0.03, 0.12):
        scene.footfall.bake.error = error
        found = errors(shown("INSTANCES", true), true)
        assert error / 2 < np.quantile(found, 0.98) < error
        sizes.append(sum(len(mesh.vertices) for mesh in bpy.data.meshes if mesh.name.endswith("Matrices")))
    assert sizes[1] < sizes[0] / 3


def test_a_pose_that_is_near_no_entry_is_skinned_as_it_is(scene, monkeypatch):
    monkeypatch.setattr(dictionary, "MOST_ENTRIES", 3)
    add_stairs(5)
    simulated()
    holds("INSTANCES", range(1, 121, 9), share=0.97)
    operators.bake(mode="INSTANCES")
    assert any(mesh.name.endswith("Schedule") for mesh in bpy.data.meshes)


@FORMS
def test_people_move_evenly_between_frames(scene, mode):
    add_room(count=3, frames=40)
    simulated()
    frames = (30.25, 30.5, 30.75)
    assert errors(shown(mode, frames), shown("KEYFRAMES", frames)).max() < (
        0.08 if mode == "INSTANCES" else 0.006
    )  # skinned vertices go straight
    middles = [people[0][""][1].mean(axis=0) for people in shown(mode, (29.6, 29.8, 30, 30.2, 30.4)).values()]
    steps = np.linalg.norm(np.diff(middles, axis=0), axis=1)
    assert steps.min() > 0.7 * steps.max() > 0.003


@FORMS
def test_props_are_in_the_hands_that_keyframes_put_them_in(scene, mode):
    add_room(count=4, frames=100)
    add_behavior("phone")
    simulated()
    frames = range(1, 101, 9)
    found, true = (
        [np.sort(np.concatenate([np.zeros((0, 3)), *props]), axis=0) for props in map(props_of, bake.values())]
        for bake in (shown(mode, frames), shown("KEYFRAMES", frames))
    )
    assert sum(map(len, true)) > 100
    for own, keyed in zip(found, true, strict=True):
        np.testing.assert_allclose(own, keyed, atol=1e-3)


@FORMS
def test_each_wears_the_parts_that_it_was_dealt(scene, mode):
    armature = rigging.mixamo()
    head = "mixamorig:Head"
    for name, height in (("Hat A", 1.9), ("Hat B", 2.0)):
        rigging.add_box(armature, head, name, (-0.1, -0.1, 1.75), (0.1, 0.1, height))
    add_material("Cloth", (0.8, 0.1, 0.1), *armature.children)
    number_vertices(armature.children_recursive)
    add_street(armature.name, count=8, frames=6)
    wardrobe = scene.footfall.characters[0].wardrobe
    wardrobe.groups.clear()
    group = wardrobe.groups.add()
    for name in ("Hat A", "Hat B"):
        group.parts.add().part = bpy.data.objects[name]
    simulated()
    (found,), (true,) = shown(mode, [3]).values(), shown("KEYFRAMES", [3]).values()
    worn = [{agent: frozenset(one[""][0].tolist()) for agent, one in people.items()} for people in (found, true)]
    assert worn[0] == worn[1]
    assert len(set(worn[0].values())) >= 2


def test_a_subdivided_character_is_skinned_exactly_and_one_that_cannot_be_keeps_its_armature(scene):
    armature = rigging.mixamo()
    body = bpy.data.objects["Mixamo Body"]
    number_vertices([body])
    body.modifiers.new("Smooth", "SUBSURF").levels = 1
    add_street(armature.name, count=2, frames=20)
    simulated()
    bakes = []
    for mode in ("SKINNED", "KEYFRAMES"):
        scene.footfall.bake.reduction = 0
        operators.bake(mode=mode)
        bakes.append({agent: next(iter(kinds.values()))[1] for agent, kinds in seen(15).items()})
        assert any(thing.type == "ARMATURE" and "footfall_agent" in thing for thing in scene.objects) == bool(bakes[1:])
    assert max(np.abs(bakes[0][agent] - points).max() for agent, points in bakes[1].items()) < 1e-3
    body.modifiers[0].use_deform_preserve_volume = True
    outcome = finish(jobs.bake(scene, mode="SKINNED"))
    assert "keep their armatures" in outcome.warnings[-1]
    assert {thing.type for thing in scene.objects if "footfall_agent" in thing} == {"ARMATURE"}


@FORMS
def test_a_slice_is_exactly_that_part_of_the_whole(scene, mode, monkeypatch):
    monkeypatch.setattr(matching, "LESSON_PEOPLE", 1)
    add_stairs()
    add_behavior("glance")
    simulated()
    frames = (59.75, 60, 71, 80.25)
    whole = shown(mode, frames)
    finish(jobs.bake(scene, Slice(range(60, 81), (range(2, 5),)), mode))
    for frame in frames:
        assert_same(seen(frame), {agent: whole[frame][agent] for agent in (2, 3, 4)})


def test_those_who_are_left_out_go_and_the_rest_stay_as_they_were(scene):
    add_room(count=5, frames=20)
    simulated()
    (before,) = shown("INSTANCES", [9]).values()
    leave_out(scene, [1, 3])
    assert_same(seen(9), {agent: before[agent] for agent in (0, 2, 4)})
    assert baked_count(scene) == 3
    assert farthest(seen(9)[0], before[0]) < 0.05
