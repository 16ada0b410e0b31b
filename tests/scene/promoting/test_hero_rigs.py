"""Promoted people keep their poses, are shown once, and keep whatever an animator does to them."""

import bpy
import numpy as np
import pytest
from casts import add_street, baked, points_of, rigs_of
from instanced import farthest, seen
from rigging import mixamo
from sets import add_behavior, add_box, add_object, add_quad, add_room, census, roles, simulated, stale, warnings_of

from footfall.scene import jobs, status
from footfall.scene.editing.results import shown_of
from footfall.scene.picking import bodies_to_pick, pick
from footfall.scene.promoting.changes import curves_in
from footfall.scene.promoting.making import promote
from footfall.scene.selection import cast_for_new_crowd
from footfall.scene.write.baked import instance_roots
from footfall.sim.editing.identities import from_pairs
from footfall.sim.progress import finish
from footfall.sim.slices import WHOLE

operators = bpy.ops.footfall


def promoted(*ordinals):
    pick(bpy.context.scene, from_pairs([(0, ordinal) for ordinal in ordinals]))
    assert operators.promote() == {"FINISHED"}
    return bpy.context.scene.footfall.hero_rigs[-1].rig


def course(things, frames=(1, 2, 7, 12)):
    """(F, V, 3) of the meshes among some objects and their children."""
    meshes = sorted({one for thing in things for one in (thing, *thing.children) if one.type == "MESH"}, key=str)
    return np.array([bpy.context.scene.frame_set(frame) or points_of(meshes) for frame in frames])


def keys(rig):
    return [[point.co[:] for point in curve.keyframe_points] for curve in curves_in(rig.animation_data.action)]


def colors(rig):
    return [slot.material.diffuse_color[:] for body in rig.children for slot in body.material_slots if slot.material]


def ordinals(scene):
    return sorted(rig["footfall_ordinal"] for rig in rigs_of(scene))


@pytest.mark.parametrize("is_baked", [True, False])
@pytest.mark.parametrize("is_imported", [True, False])
def test_a_promoted_person_looks_and_moves_as_baked_and_is_there_once(scene, is_baked, is_imported):
    add_street(mixamo().name if is_imported else "", count=3)
    rig = baked()[1]
    before, worn = course([rig]), colors(rig)
    if not is_baked:
        operators.clear_bake()
    hero = promoted(1)
    assert np.array_equal(course([hero]), before)
    assert (colors(hero), stale(), bpy.context.object) == (worn, set(), hero)
    assert ordinals(scene) == ([0, 1, 2] if is_baked else [1])
    assert len({bone.rotation_mode for bone in hero.pose.bones}) == hero.data.users == 1
    operators.bake()
    assert ordinals(scene) == [0, 1, 2]
    assert finish(jobs.gather(scene)).company.heroes == {1: hero.name}
    assert cast_for_new_crowd(bpy.context) == []
    assert roles().keys().isdisjoint(body.name for body in hero.children)


@pytest.mark.parametrize("mode", ["INSTANCES", "SKINNED"])
def test_other_forms_of_bake_lose_a_promoted_person(scene, mode):
    add_room(count=3, frames=12)
    simulated()
    operators.bake(mode=mode)
    before = seen(6)
    promoted(1)
    for _ in range(2):
        after = seen(6)
        assert (sorted(after), status.refresh(scene).baked, stale()) == ([0, 1, 2], 2, set())
        assert len(after[1][""][1]) == len(scene.footfall.hero_rigs[0].rig.children[0].data.vertices)
        assert farthest(before[1], after[1]) < (0.05 if mode == "INSTANCES" else 0.005)
        operators.bake(mode=mode)


def test_a_skinned_person_who_is_keyed_outlasts_bakes_and_keeps_the_keys_when_given_bones(scene, tmp_path):
    add_room(count=2, frames=12)
    simulated()
    operators.bake(mode="SKINNED")
    root = rigs_of(scene)[0]
    root.location.z = 1
    root.keyframe_insert("location", frame=7)
    before = course([root])
    assert f'"{root.name}" had been changed by hand, and is now a hero rig' in warnings_of("bake")
    operators.bake(mode="INSTANCES")
    assert np.array_equal(course([root]), before)
    assert (sorted(seen(6)), status.refresh(scene).baked, stale()) == ([0, 1], 1, set())
    assert "is skinned, and is exported as simulated" in warnings_of("export", tmp_path / "a.glb")
    hero = promoted(0)
    assert (hero.type, hero.name, len(scene.footfall.hero_rigs), stale()) == ("ARMATURE", "Crowd 1 0000", 1, set())
    assert np.abs(course([hero, root]) - before).max() < 0.002
    assert "skinned" not in warnings_of("export", tmp_path / "a.glb")
    operators.return_to_crowd()
    operators.clear_bake()
    assert not [block for block in (*bpy.data.objects, *bpy.data.meshes) if "footfall_output" in block]


def test_promoting_a_skinned_person_who_is_keyed_changes_no_pose(scene):
    add_room(count=2, frames=12)
    simulated()
    operators.bake(mode="SKINNED")
    (root := rigs_of(scene)[1]).delta_location.y = 1
    before = course([root])
    assert np.abs(course([promoted(1)]) - before).max() < 0.002
    assert (ordinals(scene), stale()) == ([0, 1], set())


def test_a_hero_rig_keeps_its_name_shows_its_bones_and_is_picked_where_it_is(scene):
    add_room(count=2, frames=12)
    simulated()
    operators.bake(mode="SKINNED")
    hero = promoted(1)
    assert (hero.name, hero.show_in_front) == ("Crowd 1 0001", True)
    hero.delta_location.y = 20
    scene.frame_set(1)
    edited = shown_of(scene, status.refresh(scene).simulation).edited
    assert bodies_to_pick(scene, edited, 0).feet[1] == pytest.approx(hero.matrix_world.translation[:])
    assert edited.bodies_at(0).feet[1, 1] < 4
    assert status.status_of(scene).bake_people == 1


def test_keys_on_instances_stay_in_the_file_and_the_bake_says_so(scene):
    add_room(count=2, frames=12)
    simulated()
    operators.bake(mode="INSTANCES")
    (root := instance_roots(scene)[0]).keyframe_insert("location")
    action = root.animation_data.action
    assert "had been changed by hand and is replaced" in warnings_of("bake")
    assert (action.use_fake_user, warnings_of("bake")) == (True, "")


@pytest.mark.parametrize("mode", ["SKINNED", "INSTANCES"])
def test_someone_whom_a_hat_is_parented_to_keeps_an_armature_in_a_cheaper_bake(scene, mode):
    add_room(count=3, frames=12)
    rig, hat = baked()[1], add_object("Hat")
    hat.parent, hat.parent_type, hat.parent_bone = rig, "BONE", rig.pose.bones[-1].name
    scene.frame_set(9)
    before = hat.matrix_world.copy()
    assert '1 person, such as "Crowd 1 0001", kept their form' in warnings_of("bake", WHOLE, mode)
    scene.frame_set(9)
    assert hat.matrix_world == before
    assert [thing for thing in scene.objects if thing.type == "ARMATURE"] == [hat.parent]


def test_nothing_overwrites_a_hero_rig(scene, tmp_path):
    crowd = add_room(count=3, frames=12)
    baked()
    operators.keep_take()
    hero = promoted(2)
    hero.name, hero.location.z = "Ann", 1
    hero.keyframe_insert("location", frame=5)
    hero.children[0].material_slots[0].material.diffuse_color = (1, 0, 1, 1)
    before = keys(hero), colors(hero), course([hero]).tobytes()
    crowd.seed = 4
    assert (1, 0, 1, 1) not in [color for rig in baked() if rig != hero for color in colors(rig)]
    operators.use_take(name="Take 1")
    pick(scene, from_pairs([(0, 2)]))
    operators.add_edit(kind="HIDE")
    operators.bake()
    operators.clear_bake()
    crowd.count = 2
    simulated()
    assert 'The hero rig "Ann" stands for someone who is not in the shot' in warnings_of("bake")
    assert hero["footfall_agent"] == -1
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "ann.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "ann.blend"))
    hero = bpy.data.objects["Ann"]
    assert (keys(hero), colors(hero), course([hero]).tobytes()) == before


def move_a_key(rig):
    curves_in(rig.animation_data.action)[9].keyframe_points[1].co.y += 0.01


def ease_a_key(rig):
    curves_in(rig.animation_data.action)[0].keyframe_points[0].interpolation = "BEZIER"


CHANGES = {
    "a key": move_a_key,
    "an ease": ease_a_key,
    "a new channel": lambda rig: rig.keyframe_insert("scale"),
    "noise": lambda rig: curves_in(rig.animation_data.action)[0].modifiers.new("NOISE"),
    "a track": lambda rig: rig.animation_data.nla_tracks.new(),
    "a constraint": lambda rig: rig.pose.bones[3].constraints.new("DAMPED_TRACK"),
    "a delta": lambda rig: setattr(rig, "delta_location", (0, 1, 0)),
    "a size": lambda rig: setattr(rig, "scale", (2, 2, 2)),
    "a moved mesh": lambda rig: setattr(rig.children[0], "location", (0, 1, 0)),
    "a key on a mesh": lambda rig: rig.children[0].keyframe_insert("scale"),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_bake_promotes_whom_an_animator_has_changed(scene, change):
    add_room(count=3, frames=12)
    other, rig, _ = baked()
    other.name, other.animation_data.action.name = "Renamed", "Renamed"
    CHANGES[change](rig)
    before = keys(rig)
    assert f'"{rig.name}" had been changed by hand, and is now a hero rig' in warnings_of("bake")
    assert ([entry.rig for entry in scene.footfall.hero_rigs], keys(rig)) == ([rig], before)
    assert ordinals(scene) == [0, 1, 2]


@pytest.mark.parametrize("mode", ["KEYFRAMES", "SKINNED"])
def test_playing_and_reopening_promote_nobody(scene, mode, tmp_path):
    add_street(mixamo().name, count=2)
    simulated()
    operators.bake(mode=mode)
    scene.frame_set(7, subframe=0.3)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
    assert (warnings_of("bake"), len(bpy.context.scene.footfall.hero_rigs)) == ("", 0)


def test_clear_bake_spares_them_too_and_a_dropped_job_changes_nothing(scene):
    add_room(count=3, frames=12)
    move_a_key(rig := baked()[0])
    before, work = census(), jobs.bake(scene)
    while "motion" not in next(work).label:
        pass
    work.close()
    assert (census(), len(scene.footfall.hero_rigs)) == (before, 0)
    operators.clear_bake()
    assert rigs_of(scene) == [rig]
    before, work = census(), promote(scene, [(0, 1)])
    while "motion" not in next(work).label:
        pass
    work.close()
    assert census() == before


def test_a_layer_changes_no_pose_until_it_is_keyed_and_then_adds_to_the_motion(scene):
    add_room(count=2, frames=12)
    simulated()
    hero = promoted(0)
    before, motion = course([hero]), hero.animation_data.action
    operators.add_hero_layer()
    assert np.abs(course([hero]) - before).max() < 1e-5
    hero.location.z += 0.5
    for bone in hero.pose.bones:
        bone.keyframe_insert("rotation_quaternion")
    hero.keyframe_insert("location")
    hero.keyframe_insert("scale")
    assert np.abs(course([hero]) - before - (0, 0, 0.5)).max() < 1e-4
    layer = hero.animation_data.action
    operators.add_hero_layer()
    assert np.abs(course([hero]) - before - (0, 0, 0.5)).max() < 1e-4
    for action in (layer, motion):
        action.use_fake_user = False
    operators.bake()
    names = layer.name, motion.name
    operators.return_to_crowd()
    assert (ordinals(scene), stale()) == ([1], {"bake"})
    operators.bake()
    assert all(bpy.data.actions[name].use_fake_user for name in names)
    assert ordinals(scene) == [0, 1]
    assert not [block for kind in (bpy.data.materials, bpy.data.meshes) for block in kind if not block.users]


def test_a_duplicate_stands_for_nobody_and_a_deleted_rig_gives_its_person_back(scene):
    add_room(count=2, frames=12)
    baked()
    hero = promoted(0)
    before, action, objects = keys(hero), hero.animation_data.action.name, len(scene.objects)
    bpy.ops.object.duplicate()
    twin = bpy.context.object
    with bpy.context.temp_override(selected_objects=[hero]):
        bpy.ops.object.delete()
    assert stale() == {"bake"}
    operators.bake()
    assert (len(scene.footfall.hero_rigs), len(scene.objects)) == (0, objects + 1)
    assert twin in rigs_of(scene)
    assert keys(twin) == before
    assert bpy.data.actions[action].use_fake_user


def test_undo_takes_back_a_return_and_a_promotion(scene):
    add_room(count=2, frames=12)
    baked()
    before = census()
    bpy.ops.ed.undo_push()
    promoted(0)
    bpy.ops.ed.undo_push()
    operators.return_to_crowd()
    bpy.ops.ed.undo_push()
    bpy.ops.ed.undo()
    assert (stale(), bpy.context.scene.footfall.hero_rigs[0].rig.name) == (set(), "Crowd 1 0000")
    bpy.ops.ed.undo()
    assert (census(), len(bpy.context.scene.footfall.hero_rigs)) == (before, 0)


def test_a_bake_that_is_out_of_date_gives_those_who_are_selected_in_it_as_they_are(scene):
    crowd = add_room(count=2, frames=12)
    rig = baked()[0]
    crowd.seed = 3
    simulated()
    rig.children[0].select_set(True)
    operators.promote()
    assert scene.footfall.hero_rigs[0].rig == rig


@pytest.mark.parametrize("mode", ["KEYFRAMES", "SKINNED", "INSTANCES"])
def test_someone_picked_over_an_old_bake_is_made_as_simulated_now_and_leaves_that_bake(scene, mode):
    add_room(count=2, frames=12)
    operators.add_crowd(source="Exit", goal="Start", count=2)
    simulated()
    operators.bake(mode=mode)
    scene.footfall.crowds[0].count = 3  # which gives the second crowd other numbers
    recording = simulated()
    pick(scene, from_pairs([(1, 0)]))
    operators.promote()
    hero = scene.footfall.hero_rigs[0].rig
    scene.frame_set(1)
    assert np.linalg.norm(recording.positions[0, 3] - hero.location) < 0.1
    hero["footfall_agent"] = 9
    assert (sorted(seen(1)), stale()) == ([0, 1, 3, 9], {"bake"})


@pytest.mark.parametrize("mode", ["KEYFRAMES", "INSTANCES", None])
def test_a_prop_goes_with_a_hero_rig_and_keeps_what_others_do_with_it(scene, mode):
    scene.render.fps, scene.frame_end = 10, 300
    add_quad("Hall", -4, -4, 4, 4)
    add_quad("Start", -3, -2, -1.5, 2)
    add_box("Table", 1, -0.25, 1.5, 0.25, z1=0.8)
    cup = add_box("Cup", 1.12, -0.03, 1.18, 0.03, 0.8, 0.9)
    operators.add_crowd(source="Start", goal="Start", count=2)
    scene.footfall.crowds[0].arrival = "STAY"
    add_behavior("use_prop", "Cup", duration=3)
    baked()

    def cups():
        return [thing for thing in scene.objects if thing.data == cup.data and not thing.hide_render]

    before = course(cups(), range(1, 300, 7))
    operators.bake(mode=mode) if mode else operators.clear_bake()
    promoted(1)
    for operator in (
        operators.select_hero_rig,
        operators.bake,
        operators.clear_bake,
        operators.simulate,
        operators.bake,
    ):
        operator()
        assert np.array_equal(course(cups(), range(1, 300, 7)), before)
        assert stale() == set()
    operators.clear_bake()
    operators.return_to_crowd()
    assert cups() == [cup]


def test_a_prop_that_a_skinned_hero_gets_with_its_bones_comes_back_with_the_person(scene):
    scene.render.fps, scene.frame_end = 10, 100
    add_quad("Hall", -4, -4, 4, 4)
    add_quad("Start", -3, -2, -1.5, 2)
    add_box("Table", 1, -0.25, 1.5, 0.25, z1=0.8)
    cup = add_box("Cup", 1.12, -0.03, 1.18, 0.03, 0.8, 0.9)
    operators.add_crowd(source="Start", goal="Start", count=1)
    scene.footfall.crowds[0].arrival = "STAY"
    simulated()
    operators.bake(mode="SKINNED")
    rigs_of(scene)[0].delta_location.z = 0.1
    add_behavior("use_prop", "Cup", duration=3)
    simulated()
    promoted(0)
    assert cup.hide_render
    operators.return_to_crowd()
    assert not cup.hide_render


def test_people_avoid_a_hero_rig_on_request_and_its_own_person_does_not(scene):
    add_room(count=8, frames=240)
    before = simulated()
    hero = promoted(0)
    bpy.data.actions.remove(hero.animation_data.action)
    hero.location = spot = before.positions[45, 3]
    hero.keyframe_insert("location")
    assert stale() == set()
    assert np.array_equal(simulated().offsets, before.offsets, equal_nan=True)
    scene.footfall.hero_rigs[0].is_avoided = True
    assert "simulation" in stale()
    after = simulated()
    assert np.array_equal(after.offsets[0], before.offsets[0])
    assert np.nanmin(np.linalg.norm(after.positions[:, 1:] - spot, axis=2)) > 0.5
    hero.location = spot = before.positions[45, 0]
    hero.keyframe_insert("location")
    assert "simulation" in stale()
    assert np.nanmin(np.linalg.norm(simulated().positions[:, 0] - spot, axis=1)) < 0.3
