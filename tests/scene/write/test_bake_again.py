"""A bake replaces its own earlier output and nothing else, and one that is dropped leaves no trace."""

import subprocess
import sys

import bpy
import numpy as np
import pytest
from walks import cross, level, together

from footfall.scene.write import bake as bake_module
from footfall.scene.write import staging
from footfall.scene.write.bake import bake_keyframes
from footfall.scene.write.baked import baked_count, remove_bake
from footfall.scene.write.company import Company
from footfall.sim.errors import FootfallError
from footfall.sim.people.human import figure_skeleton
from footfall.sim.people.looks import FIGURES
from footfall.sim.progress import finish

KINDS = ("actions", "armatures", "collections", "materials", "meshes", "objects", "scenes")


def work(scene, count=3):
    terrain = level()
    scene.frame_end = 24
    recording = together([cross(terrain, look, 0, 1, look=look) for look in range(count)])
    return bake_keyframes(Company.of(scene, recording, {0: terrain.floor()}, 1))


def bake(scene, count=3):
    assert finish(work(scene, count)) == count
    return rigs_of(scene)


def rigs_of(scene):
    return sorted(
        (thing for thing in scene.objects if "footfall_agent" in thing), key=lambda rig: rig["footfall_agent"]
    )


def names():
    return {kind: sorted(getattr(bpy.data, kind).keys()) for kind in KINDS}


def identities():
    return {(block.session_uid, block.name, block.users) for kind in KINDS for block in getattr(bpy.data, kind)}


def orphans():
    return [block for kind in KINDS for block in getattr(bpy.data, kind) if not block.users]


def add_empty(name, collection):
    thing = bpy.data.objects.new(name, None)
    collection.objects.link(thing)
    return thing


def select(*things):
    bpy.context.view_layer.update()
    for thing in bpy.context.view_layer.objects:
        thing.select_set(thing in things)
    bpy.context.view_layer.objects.active = things[0]


@pytest.fixture
def every_person_yields(monkeypatch):
    monkeypatch.setattr(staging, "SLICE_SECONDS", -1)


def test_baking_twice_leaves_what_baking_once_did_and_removing_leaves_nothing(scene):
    empty = names()
    bake(scene)
    once = names()
    bake(scene, 5)
    bake(scene)
    assert names() == once
    assert not orphans()
    remove_bake(scene)
    assert names() == empty
    assert baked_count(scene) == 0


@pytest.mark.parametrize("steps", [1, 2, 4])
def test_a_dropped_bake_leaves_the_earlier_one_as_it_was(scene, every_person_yields, steps):
    bake(scene)
    before, dropped = identities(), work(scene, 5)
    for _ in range(steps):
        next(dropped)
    assert len(scene.objects) == 6
    dropped.close()
    assert identities() == before
    assert baked_count(scene) == 3


def test_an_error_halfway_leaves_the_earlier_bake_as_it_was(scene):
    bake(scene)
    before, terrain = identities(), level()
    recording = together([cross(terrain, 0, 0, 1) for _ in range(3)])
    recording.agents["crowd"][2] = 9
    with pytest.raises(KeyError):
        finish(bake_keyframes(Company.of(scene, recording, {0: terrain.floor()}, 1)))
    assert identities() == before


def test_a_file_loaded_during_a_bake_ends_it_with_a_message(scene, every_person_yields):
    running = work(scene)
    for _ in range(3):
        next(running)
    bpy.ops.wm.read_homefile(use_empty=True)
    with pytest.raises(FootfallError, match="bake again"):
        finish(running)
    assert not bpy.data.objects


def test_renamed_and_moved_output_is_replaced_after_reopening(scene, tmp_path):
    rigs = bake(scene)
    (home,) = scene.collection.children
    heroes = bpy.data.collections.new("Heroes")
    scene.collection.children.link(heroes)
    heroes.objects.link(rigs[0])
    home.objects.unlink(rigs[0])
    rigs[0].name, rigs[1].children[0].name, rigs[2].animation_data.action.name, home.name = "Ann", "Bo", "Cy", "Extras"
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "shot.blend"))
    bake(bpy.context.scene)
    assert (len(bpy.data.objects), len(bpy.data.actions)) == (6, 3)
    assert {collection.name: len(collection.objects) for collection in bpy.data.collections} == {
        "Extras": 6,
        "Heroes": 0,
    }


def test_the_users_objects_and_uses_of_our_material_survive(scene):
    rigs = bake(scene)
    (home,) = scene.collection.children
    add_empty("Mine", home)
    sign = bpy.data.objects.new("Sign", bpy.data.meshes.new("Sign"))
    scene.collection.objects.link(sign)
    sign.data.materials.append(rigs[0].children[0].material_slots[0].material)
    bake(scene)
    remove_bake(scene)
    assert set(scene.objects.keys()) == {"Mine", "Sign"}
    assert list(bpy.data.materials) == list(sign.data.materials) != [None]
    assert not orphans()


def test_an_edited_material_is_worn_again_and_the_users_own_of_that_name_is_not(scene):
    skin, hair = (slot.material for slot in bake(scene)[0].children[0].material_slots[:2])
    skin.diffuse_color, name = (0, 1, 0, 1), hair.name
    hair.name = "Renamed"
    own = bpy.data.materials.new(name)
    worn = [slot.material for slot in bake(scene)[0].children[0].material_slots]
    assert worn[0].diffuse_color[:] == (0, 1, 0, 1)
    assert own not in worn


def test_a_prop_and_a_constraint_follow_their_person_into_the_new_bake(scene):
    rigs = bake(scene)
    bag, camera = add_empty("Bag", scene.collection), add_empty("Camera", scene.collection)
    bag.parent, bag.parent_type, bag.parent_bone = rigs[1], "BONE", "hand.L"
    camera.constraints.new("TRACK_TO").target = rigs[2]
    scene.frame_set(10)
    place = np.array(bag.matrix_world)
    rigs = bake(scene)
    scene.frame_set(10)
    assert (bag.parent, bag.parent_bone, camera.constraints[0].target) == (rigs[1], "hand.L", rigs[2])
    assert np.allclose(bag.matrix_world, place, atol=1e-5)
    assert baked_count(scene) == 3
    remove_bake(scene)
    scene.frame_set(20)
    assert np.allclose(bag.matrix_world, place, atol=1e-5)


def test_what_is_aimed_at_a_persons_mesh_follows_too(scene):
    """A click on a person selects the mesh, so that is what an eyedropper picks."""
    rigs = bake(scene)
    label, lens = add_empty("Label", scene.collection), bpy.data.cameras.new("Lens")
    label.parent = lens.dof.focus_object = rigs[1].children[0]
    label.constraints.new("TRACK_TO").target = rigs[1]
    rigs = bake(scene)
    assert label.parent == lens.dof.focus_object == rigs[1].children[0]
    assert label.constraints[0].target == rigs[1]
    assert len(scene.objects) == 7


@pytest.mark.parametrize("linked", [False, True])
def test_a_duplicated_person_is_kept_even_when_the_original_was_deleted(scene, linked):
    rigs = bake(scene)
    original = (rigs[0], rigs[0].children[0])
    select(*original)
    assert bpy.ops.object.duplicate(linked=linked) == {"FINISHED"}
    copy = bpy.context.active_object
    select(*original)
    bpy.ops.object.delete()
    assert baked_count(scene) == 2
    bake(scene)
    remove_bake(scene)
    assert set(bpy.data.objects) == {copy, copy.children[0]}
    assert all(slot.material for slot in copy.children[0].material_slots)
    scene.frame_set(20)
    assert copy.location.x > 1
    assert not orphans()


def test_each_scene_has_its_own_bake(scene):
    first, other = bake(scene), bpy.data.scenes.new("Other")
    bake(other, 2)
    bake(other, 4)
    remove_bake(other)
    assert rigs_of(scene) == first
    assert len(bpy.data.objects) == 6


@pytest.mark.parametrize("kind", ["LINK_COPY", "FULL_COPY"])
def test_baking_a_copied_scene_leaves_the_original_alone(scene, kind):
    first = bake(scene)
    with bpy.context.temp_override(window=bpy.context.window_manager.windows[0]):
        bpy.ops.scene.new(type=kind)
    (copy,) = (other for other in bpy.data.scenes if other != scene)
    assert baked_count(copy) == 3
    second = bake(copy, 2)
    assert (rigs_of(scene), len(second)) == (first, 2)
    assert len(bake(scene, 4)) == 4
    assert rigs_of(copy) == second
    assert len(bpy.data.objects) == 12
    assert not orphans()


def test_a_bake_leaves_the_users_mode_and_selection_alone(scene):
    bpy.ops.mesh.primitive_cube_add()
    cube = bpy.context.active_object
    bpy.ops.object.mode_set(mode="EDIT")
    assert len(bake(scene)[0].pose.bones) == len(figure_skeleton(FIGURES[0]).names)
    assert (bpy.context.mode, bpy.context.selected_objects) == ("EDIT_MESH", [cube])


@pytest.mark.parametrize("mode", ["POSE", "EDIT"])
def test_baking_again_works_while_a_baked_rig_is_being_edited(scene, mode):
    select(bake(scene)[0])
    bpy.ops.object.mode_set(mode=mode)
    bake(scene)
    scene.frame_set(5)
    assert (len(bpy.data.objects), len(bpy.data.armatures)) == (6, 1)


def test_a_bake_too_large_for_memory_is_refused_at_once(scene, monkeypatch):
    bake(scene)
    before = identities()
    monkeypatch.setattr(bake_module, "free_bytes", lambda: 1_000_000)
    with pytest.raises(FootfallError, match=r'50 people over 24 frames of "Scene" needs .* fewer people'):
        next(work(scene, 50))
    assert identities() == before


def test_what_panels_call_does_not_import_numba():
    script = "import sys, bpy, footfall.scene.write.baked; assert 'numba' not in sys.modules"
    subprocess.run([sys.executable, "-c", script], check=True, timeout=120)


def test_a_bake_goes_into_its_collection_when_that_is_excluded(scene):
    bake(scene)
    bpy.context.view_layer.layer_collection.children[0].exclude = True
    assert len(bake(scene, 2)) == 2
    assert not bpy.context.view_layer.objects
