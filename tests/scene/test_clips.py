"""The library: what is listed and imported, what each setting does, and who plays what."""

import bpy
import numpy as np
import pytest
import rigging
from keying import census, curves, keyed, show
from takes import gait

from footfall.panels.clips import is_shown
from footfall.scene.characters import add_character, read_character
from footfall.scene.clip_files import import_clips
from footfall.scene.read import library
from footfall.scene.read.cast import bake_digest
from footfall.scene.read.clips import clips_for
from footfall.scene.read.rig import skeleton_of
from footfall.sim.clips.four_legs import plain_clips
from footfall.sim.errors import FootfallError
from footfall.sim.people.library import human_clips

WALK, RUN = gait("WALK", 1.35), gait("RUN", 3)
operators = bpy.ops.footfall


@pytest.fixture
def hero(scene):
    rig = rigging.mixamo(name="Hero", fingers=0)
    keyed(rig, WALK, "Stroll")
    keyed(rig, human_clips("TALK")[0], "Dance")
    return add_character(scene, "Hero")


def played(scene, entry):
    return {clip.name: clip for clip in clips_for(scene, entry)}


def exported(path, **options):
    """Write a walk of three strides, and give its speed as an adult's."""
    rig, scene = rigging.mixamo(name="Export", fingers=0), bpy.context.scene
    action, pace = keyed(rig, WALK, "mixamo.com", count=33, laps=3, travels=True)
    show(rig, action)
    scene.render.fps, scene.frame_end = 30, 97
    if path.suffix == ".bvh":
        bpy.ops.export_anim.bvh(filepath=str(path), root_transform_only=True, **options)
    elif path.suffix == ".fbx":
        bpy.ops.export_scene.fbx(filepath=str(path), add_leaf_bones=False, bake_anim_simplify_factor=0, **options)
    else:
        bpy.ops.export_scene.gltf(filepath=str(path), **options)
    bpy.ops.wm.read_homefile(use_empty=True)
    return pace * 30 * 0.915 / rigging.HIP


def test_a_character_lists_its_own_actions_and_no_others(scene):
    twin, other, rig = rigging.mixamo(name="Twin"), rigging.unreal(), rigging.mixamo("mixamorig1:", "Hero", fingers=0)
    show(twin, keyed(twin, RUN, "Twin Run")[0])
    keyed(other, WALK, "Unreal Walk")
    keyed(rig, WALK, "Baked")[0]["footfall_output"] = True
    action, pace = keyed(rig, WALK, "Stroll")
    add_character(scene, "Hero")
    (clip,) = scene.footfall.clips
    assert (clip.action, clip.role, clip.start, clip.end) == (action, "WALK", 1, pytest.approx(25))
    assert clip.speed == pytest.approx(pace * 24, rel=0.04)
    operators.add_clip(action="Twin Run", armature="Hero")
    assert scene.footfall.clips["Twin Run"].role == "RUN" and 'lacks "mixamorig:' in scene.footfall.clips[1].note
    with pytest.raises(RuntimeError, match='"Unreal Walk" is for bones that "Hero" lacks'):
        operators.add_clip(action="Unreal Walk", armature="Hero")
    operators.remove_clip()
    assert scene.footfall.clips.keys() == ["Stroll"] and "Twin Run" in bpy.data.actions


def test_every_setting_of_a_clip_takes_effect(scene, hero):
    entry, dance = scene.footfall.clips["Stroll"], scene.footfall.clips["Dance"]
    found, speed = played(scene, hero)["Stroll"], entry.speed
    scene.render.fps = 60
    assert played(scene, hero)["Stroll"].seconds == found.seconds
    entry.frame_rate = 30
    assert played(scene, hero)["Stroll"].seconds == pytest.approx(found.seconds * 0.8)
    assert entry.speed == pytest.approx(speed / 0.8, rel=0.02)
    entry.speed, entry.weight = speed, 3
    entry.contacts[0].end -= 1.2
    clip = played(scene, hero)["Stroll"]
    assert (clip.speed, clip.weight) == (pytest.approx(found.speed), 3)
    assert clip.contacts[0][0][1] / clip.seconds == pytest.approx(
        found.contacts[0][0][1] / found.seconds - 0.05, abs=0.01
    )
    dance.role, dance.start, dance.end, dance.peak = "BLOW", 5, 17, 8
    clip = played(scene, hero)["Dance"]
    assert (clip.role, clip.is_loop) == ("BLOW", False)
    assert (clip.seconds, clip.peak) == pytest.approx((found.seconds / 2, found.seconds / 8), rel=1e-3)
    dance.is_loop = True
    assert np.allclose(*played(scene, hero)["Dance"].rotations[[0, -1]])
    dance.end = 3
    with pytest.raises(FootfallError, match='"Dance" has no frames from 5 to 3'):
        clips_for(scene, hero)
    scene.footfall.active_clip = scene.footfall.clips.find("Dance")
    operators.analyze_clip()
    assert (dance.role, dance.start, dance.mistake) == ("OTHER", 1, "")
    entry.is_used = False
    assert played(scene, hero) == {}


def test_contacts_are_added_and_removed(scene, hero):
    scene.footfall.active_clip = scene.footfall.clips.find("Stroll")
    operators.remove_contact()
    with pytest.raises(FootfallError, match="a contact for each foot"):
        clips_for(scene, hero)
    operators.add_contact()
    clip = played(scene, hero)["Stroll"]
    assert clip.contacts[0][0] == pytest.approx((0, clip.seconds / 2), abs=1e-5)


def test_an_edited_action_is_noticed_and_no_other_is_read_again(scene, hero, monkeypatch):
    operators.add_crowd(character="Hero")
    library.forget()
    read, play = [], library.play
    monkeypatch.setattr(library, "play", lambda *arguments: read.append(arguments[2].name) or play(*arguments))
    found, digest = played(scene, hero)["Stroll"], bake_digest(scene)
    assert clips_for(scene, hero)[0].skeleton is read_character(scene, hero).skeleton and read == ["Stroll"]
    for key in (key for curve in curves(bpy.data.actions["Stroll"]) for key in curve.keyframe_points):
        key.co.x *= 2
    assert bake_digest(scene) != digest
    assert played(scene, hero)["Stroll"].speed == pytest.approx(found.speed / 2, rel=0.03)
    operators.add_behavior(machine="gesture")
    scene.footfall.crowds[0].behaviors["Gesture"].set(clip="Dance")
    assert played(scene, hero)["Dance"].role == "OTHER"


def test_who_plays_what(scene, hero):
    hero = hero.name
    rigging.unreal("Bare")
    keyed(rigging.nameless("Actor"), WALK, "Lent")
    for name in ("Mare", "Dog"):
        rig = rigging.quadruped(name, joints=5 if name == "Mare" else 3)
        if name == "Mare":
            show(rig, keyed(rig, plain_clips(skeleton_of(rig), "WALK")[0], "Amble")[0])
    for name in ("Bare", "Mare", "Dog"):
        add_character(scene, name)
    operators.add_clip(action="Lent")

    def names():
        return [list(played(scene, scene.footfall.characters.get(name))) for name in (hero, "Bare", "Dog", "")]

    assert names() == [["Stroll"], ["Lent"], ["Amble"], ["Lent"]]
    operators.give_clips(character=hero)
    scene.footfall.clips["Lent"].is_shared = False
    assert names() == [["Lent"], [], ["Amble"], []]
    scene.footfall.active_character = 0
    scene.footfall.clips["Stroll"].is_given = True
    assert names()[0] == ["Stroll", "Lent"]
    with pytest.raises(RuntimeError, match='"Amble" is not for 2 legs'):
        operators.give_clips(clip="Amble")
    listed = [clip.name for clip in scene.footfall.clips if is_shown(clip, "walk", scene.footfall.characters[0], False)]
    assert listed == ["Stroll", "Lent"]


@pytest.mark.parametrize(
    ("name", "options"),
    [("a.bvh", {}), ("b.bvh", {"global_scale": 0.01}), ("c.fbx", {"axis_up": "Z", "axis_forward": "Y"}), ("d.glb", {})],
)
def test_an_import_leaves_only_the_clip(scene, tmp_path, name, options):
    speed, scene = exported(tmp_path / name, **options), bpy.context.scene
    if name == "b.bvh":
        (tmp_path / name).write_text((tmp_path / name).read_text(), encoding="utf-8-sig", newline="\r\n")
    rigging.add_thing("Mine", None).select_set(True)
    before = census()
    operators.import_clips(filepath=str(tmp_path / name))
    (clip,) = scene.footfall.clips
    assert (clip.name, clip.role, clip.frame_rate) == (name[0], "WALK", pytest.approx(30, rel=1e-3))
    assert clip.speed == pytest.approx(speed, rel=0.03)
    assert {kind for kind, held in census().items() if held != before[kind]} == {"objects", "armatures", "actions"}
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "saved.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "saved.blend"))
    library.forget()
    assert clips_for(bpy.context.scene, None)[0].speed == pytest.approx(speed, rel=0.03)
    operators.remove_clip()
    assert bpy.data.objects.keys() == ["Mine"] and not bpy.data.actions and not bpy.data.armatures


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("cut.bvh", "HIERARCHY\nROOT Hips\n{\n", "cannot be read"),
        ("noise.fbx", "noise", "cannot be read"),
        ("empty.gltf", '{"asset": {"version": "2.0"}}', "has no animated armature"),
        ("walk.txt", "", "is not a clip file"),
    ],
)
def test_a_failed_import_leaves_nothing(scene, tmp_path, name, text, message):
    exported(tmp_path / "good.bvh")
    (tmp_path / name).write_text(text)
    before = census()
    with pytest.raises(RuntimeError, match=f'"{name}" {message}'):
        operators.import_clips(directory=str(tmp_path), files=[{"name": "good.bvh"}, {"name": name}])
    assert census() == before and not bpy.context.scene.footfall.clips


def test_a_clip_is_shown_on_the_active_character(scene, hero):
    scene.footfall.active_clip = scene.footfall.clips.find("Stroll")
    operators.show_clip()
    (rig,) = (thing for thing in scene.objects if thing.type == "ARMATURE" and thing.name != "Hero")
    scene.frame_set(1)
    first = rig.pose.bones["mixamorig:LeftFoot"].head.copy()
    scene.frame_set(13)
    assert (rig.pose.bones["mixamorig:LeftFoot"].head - first).length > 0.4


def test_a_cancelled_import_leaves_nothing_and_a_removed_character_takes_its_clips(scene, tmp_path):
    exported(tmp_path / "good.bvh")
    scene, before = bpy.context.scene, census()
    work = import_clips(scene, [tmp_path / "good.bvh"] * 2)
    next(work), next(work)
    assert len(scene.footfall.clips) == 1
    work.close()
    assert census() == before
    keyed(rigging.unreal(), WALK, "Unreal|Walk")
    add_character(scene, "Unreal")
    assert scene.footfall.clips.keys() == ["Walk"]
    operators.remove_character()
    assert not scene.footfall.clips and "Unreal|Walk" in bpy.data.actions
