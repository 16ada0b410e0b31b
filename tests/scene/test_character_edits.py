"""What artists do to a character and to its file after adding it."""

import bpy
import keying
import numpy as np
import pytest
import rigging
from casts import add_street, baked, operators, parts_of, points_of, rigs_of

import footfall
from footfall import commands
from footfall.scene import jobs, status
from footfall.scene.characters import add_character, read_character
from footfall.scene.clips import actions_of
from footfall.scene.write import staging
from footfall.sim.people.library import human_clips

UNSAVED = {"rna_type", "users", "tag", "session_uid", "is_runtime_data", "execution_time", "original"}


def walker(name="Hero", count=25, **shape):
    armature = rigging.mixamo(name=name, fingers=0, **shape)
    keying.show(armature, keying.keyed(armature, human_clips("WALK")[0], "Walk", count)[0])
    return armature


@pytest.fixture
def hero(scene):
    armature = walker()
    add_street(armature.name, count=1).height_spread = 0
    return armature


def shown(rigs, frame=9):
    bpy.context.scene.frame_set(frame)
    return points_of(thing for rig in rigs for thing in parts_of(rig).values())


def enter(thing, mode):
    bpy.context.view_layer.objects.active = thing
    thing.select_set(True)
    bpy.ops.object.mode_set(mode=mode)


def contents(struct, seen):
    """Every value that Blender shows of a datablock, down to each vertex weight and each key's handles."""
    if (place := (struct.as_pointer(), struct.bl_rna.identifier)) in seen:
        return None
    seen.add(place)

    def plain(value):
        if isinstance(value, bpy.types.ID):
            return value.name_full
        if isinstance(value, bpy.types.bpy_struct):
            return contents(value, seen)
        if isinstance(value, set):
            return sorted(value)
        return [plain(item) for item in value] if hasattr(value, "__len__") and not isinstance(value, str) else value

    names = [name for name in struct.bl_rna.properties.keys() if name not in UNSAVED]  # noqa: SIM118
    own = {"custom": sorted(struct.keys())} if isinstance(struct, bpy.types.ID) else {}
    return own | {name: plain(getattr(struct, name)) for name in names}


def test_no_value_of_a_character_changes(scene):
    armature = walker(count=9)
    body = bpy.data.objects["Hero Body"]
    body.modifiers.new("Smooth", "SUBSURF").levels = 0
    body.data.materials.append(bpy.data.materials.new("Cloth"))
    body.shape_key_add(), body.shape_key_add()
    things = [armature, body, rigging.add_box(armature, "mixamorig:Head", "Hat", (-0.1, -0.1, 1.8), (0.1, 0.1, 1.9))]
    blocks = [*things, *(thing.data for thing in things), body.data.shape_keys, *bpy.data.actions, *bpy.data.materials]
    scene.frame_set(3)
    for _ in range(2):  # reading makes the settings of other add-ons
        before = [contents(block, set()) for block in blocks]
    add_street(armature.name).cast[0].build_spread = 0.2
    baked()
    operators.line_up()
    for block, earlier in zip(blocks, before, strict=True):
        assert contents(block, set()) == earlier


def test_characters_with_the_same_bone_and_action_names_keep_their_own_clips(scene):
    rigs = [walker("Tall", 25, legs=1.2), walker("Short", 19, legs=0.7)]
    entries = [add_character(scene, rig.name).name for rig in rigs]
    assert [(clip.armature, clip.action) for clip in scene.footfall.clips] == [
        (rig, rig.animation_data.action) for rig in rigs
    ]
    for name in entries:
        character = read_character(scene, scene.footfall.characters[name])
        assert [clip.skeleton for clip in character.clips] == [character.skeleton]


@pytest.mark.parametrize("slots", [("Rig", "Rig.001"), ("Rig", "Rig")])
def test_takes_of_two_imports_with_the_same_names_go_to_their_own_rigs_after_renaming(scene, slots):
    rigs, takes = [rigging.build(rigging.biped(), name) for name in ("Rig", "Bob")], []
    for rig, slot in zip(rigs, slots, strict=True):
        channels = {'pose.bones["hips"].location': np.zeros((2, 3))}
        takes.append({keying.new_action(f"Rig|{name}", channels, [1, 2], slot) for name in ("Idle", "Walk")})
        keying.show(rig, min(takes[-1], key=lambda action: action.name))
    assert [set(actions_of(rig)) for rig in rigs] == takes


def test_a_switch_on_a_control_rig_changes_its_clips(scene, hero):
    head, entry = hero.pose.bones["mixamorig:Head"], scene.footfall.characters[0]
    head["nod"], limit = 0.0, head.constraints.new("LIMIT_ROTATION")
    limit.use_limit_x, limit.min_x, limit.max_x, limit.owner_space = True, 0.5, 0.5, "LOCAL"
    driver = limit.driver_add("influence").driver
    driver.type, target = "SUM", driver.variables.new().targets[0]
    target.id, target.data_path = hero, 'pose.bones["mixamorig:Head"]["nod"]'
    before = read_character(scene, entry)
    head["nod"] = 1.0
    turns = [each.clips[0].rotations[0, each.skeleton.head] for each in (before, read_character(scene, entry))]
    assert 2 * np.arccos(abs(turns[0] @ turns[1])) > 0.3


@pytest.mark.parametrize("is_linked", [False, True])
def test_a_duplicate_is_a_character_of_its_own(scene, hero, is_linked):
    for thing in (hero, *hero.children):
        thing.select_set(True)
    bpy.ops.object.duplicate(linked=is_linked)
    add_street("Hero.001", count=1)
    assert [set(parts_of(rig)) for rig in baked()] == [{"Hero Body"}, {"Hero Body.001"}]
    assert [len(read_character(scene, entry).clips) for entry in scene.footfall.characters] == [1, 1]


def test_renaming_changes_nothing_and_makes_nothing_stale(scene, hero):
    before = shown(baked())
    for block in (hero, hero.data, hero.children[0], hero.children[0].data, hero.animation_data.action):
        block.name = 'A "new" name'
    now = status.refresh(scene)
    assert (now.simulation_is_stale, now.bake_is_stale) == (False, False)
    assert np.abs(shown(baked()) - before).max() < 1e-4


@pytest.mark.parametrize(("doomed", "message"), [("Hero", '"Hero" was deleted'), ("Hero Body", '"Hero" has no mesh')])
@pytest.mark.parametrize("is_purged", [False, True])
def test_a_deleted_object_is_named_and_the_bake_stays(scene, hero, doomed, message, is_purged):
    before = shown(baked())
    thing = bpy.data.objects[doomed]
    bpy.data.objects.remove(thing) if is_purged else scene.collection.objects.unlink(thing)
    assert status.refresh(scene).bake_is_stale
    for operator in (operators.bake, baked):
        with pytest.raises(RuntimeError, match=message):
            operator()
    assert np.array_equal(shown(rigs_of(scene)), before)


def test_a_clip_whose_action_is_deleted_is_named_until_it_is_removed(scene, hero):
    baked()
    bpy.data.actions.remove(hero.animation_data.action)
    assert status.refresh(scene).bake_is_stale
    with pytest.raises(RuntimeError, match=r'"Walk" has no Action.*remove the clip'):
        baked()
    operators.remove_clip()
    assert len(baked()) == 1


def test_one_painted_vertex_is_noticed(scene):
    plan = rigging.biped(extras=("tail",))
    armature = rigging.build(plan, is_bare=True)
    body = rigging.add_skin(armature, [bone for bone in plan if "tail" not in bone.name], "Body")
    group = body.vertex_groups.new(name="tail2")
    add_street(armature.name, count=1)
    assert "tail2" not in baked()[0].data.bones
    group.add([1], 0.5, "REPLACE")
    body.data.update()
    bpy.context.view_layer.update()
    assert status.refresh(scene).bake_is_stale
    assert "tail2" in baked()[0].data.bones
    group.remove([1])
    assert "tail2" not in baked()[0].data.bones


@pytest.mark.parametrize(("has_envelopes", "message"), [(True, "by bone envelopes"), (False, "No bone of")])
def test_a_mesh_with_no_weights_says_what_to_do(scene, has_envelopes, message):
    body = rigging.build(rigging.biped()).children[0]
    body.vertex_groups.clear()
    body.modifiers[0].use_bone_envelopes = has_envelopes
    with pytest.raises(RuntimeError, match=message):
        add_street("Rig") and baked()


def test_an_edited_rest_pose_is_noticed(scene, hero):
    (rig,) = baked()
    before = rig.data.bones["mixamorig:LeftLeg"].head_local.z
    enter(hero, "EDIT")
    for side in ("Left", "Right"):
        hero.data.edit_bones[f"mixamorig:{side}Leg"].head.y += 5  # cm, upward
    bpy.ops.object.mode_set(mode="OBJECT")
    assert status.refresh(scene).simulation_is_stale
    assert baked()[0].data.bones["mixamorig:LeftLeg"].head_local.z == pytest.approx(before + 0.05, abs=0.002)


@pytest.mark.parametrize(
    ("name", "mode"), [("Hero", "EDIT"), ("Hero", "POSE"), ("Hero Body", "EDIT"), ("Hero Body", "WEIGHT_PAINT")]
)
def test_the_mode_that_a_character_is_in_plays_no_part(scene, name, mode):
    walker(count=23)
    enter(bpy.data.objects[name], mode)
    edited = bpy.data.objects[name]
    add_street("Hero", count=1)
    operators.simulate()
    assert (bpy.context.object, bpy.context.object.mode) == (edited, mode)
    assert scene.footfall.clips[0].role == "WALK"
    bpy.ops.object.mode_set(mode="OBJECT")
    operators.bake()
    (rig,) = rigs_of(scene)
    before = shown([rig])
    operators.analyze_clip()
    assert np.abs(shown(baked()) - before).max() < 1e-4


def test_centimeters_and_a_late_first_frame_give_the_same_crowd(scene, hero):
    scene.render.fps_base = 1.001
    before = shown(baked())
    operators.clear_bake()
    scene.unit_settings.scale_length, scene.frame_end, scene.frame_start = 0.01, 1012, 1001
    for thing in (thing for thing in scene.objects if not thing.parent):
        thing.location, thing.scale = 100 * thing.location, 100 * thing.scale
    assert np.abs(shown(baked(), 1009) / 100 - before).max() < 2e-3


def test_a_bake_that_is_dropped_at_any_step_leaves_the_file_as_it_was(scene, hero, monkeypatch):
    monkeypatch.setattr(staging, "SLICE_SECONDS", -1)
    scene.footfall.crowds[0].count, scene.footfall.crowds[0].cast[0].build_spread = 3, 0.2
    points = shown(baked())
    before, steps = keying.census(), len(list(jobs.bake(scene)))
    for count in range(steps):
        work = jobs.bake(scene)
        for _ in range(count + 1):
            next(work)
        work.close()
        assert keying.census() == before
    assert np.array_equal(shown(rigs_of(scene)), points)


def test_a_file_is_up_to_date_when_it_was_saved_without_the_add_on(scene, hero, tmp_path):
    before, path = shown(baked()), str(tmp_path / "shot.blend")
    footfall.unregister()
    try:
        for _ in range(2):
            bpy.ops.wm.save_as_mainfile(filepath=path)
            bpy.ops.wm.open_mainfile(filepath=path)
        assert np.array_equal(shown(rigs_of(bpy.context.scene)), before)
    finally:
        footfall.register()
    now = status.refresh(bpy.context.scene)
    assert (now.baked, now.simulation_is_stale, now.bake_is_stale) == (1, False, False)
    assert np.abs(shown(baked()) - before).max() < 1e-4


def test_the_command_line_runs_no_driver_and_no_script_of_a_character(scene, hero, tmp_path):
    proof = tmp_path / "ran"
    code = f"__import__('os').makedirs({str(proof)!r}, exist_ok=True) or 0"
    bpy.context.preferences.filepaths.use_scripts_auto_execute = False
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "shot.blend"), use_scripts=False)
    rig, body = bpy.data.objects["Hero"], bpy.data.objects["Hero Body"]
    body.shape_key_add()
    driven = (rig.pose.bones["mixamorig:Head"], "rotation_mode"), (body.shape_key_add(), "value")
    for owner, name in (*driven, (body.modifiers.new("Shell", "SOLIDIFY"), "thickness")):
        owner.driver_add(name).driver.expression = code
    text = bpy.data.texts.new("rig_ui.py")
    text.write(code)
    text.use_module = True
    keying.curves(rig.animation_data.action)[0].keyframe_points[0].co.y += 0.1  # so that it is played again
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
    commands.bake(tmp_path / "shot.blend", tmp_path / "baked.blend", None, False)
    assert len(shown(rigs_of(bpy.context.scene)))
    assert not proof.exists()
