"""From a selected character to a crowd of it: the selection, its name and size, its profile, and cancelling."""

import bpy
import numpy as np
import pytest
import rigging
from casts import add_street, baked, operators, parts_of, points_of
from keying import curves, keyed, show
from sets import add_box, add_object, add_quad, census, simulated, stale
from takes import gait

from footfall.scene import jobs, status
from footfall.scene.crowds import add_crowd
from footfall.scene.properties.character import character_named
from footfall.scene.read import keys, library
from footfall.scene.read.clips import clips_for, gait_speeds
from footfall.sim.progress import finish


def select(*things):
    for thing in bpy.context.scene.objects:
        thing.select_set(thing in things)
    bpy.context.view_layer.objects.active = things[-1] if things else None


def cast_of(crowd):
    return [line.character for line in crowd.cast]


def lists_of(scene):
    settings = scene.footfall
    return settings.characters.keys(), settings.clips.keys(), settings.profiles.keys(), settings.profile


def test_add_crowd_takes_the_selected_characters_and_never_for_its_ends(scene):
    add_quad("Street", -20, 4, 20, 20)
    door, way_out, rig = add_quad("Door", -18, 5, -6, 19), add_object("Way Out", location=(18, 12, 0)), rigging.mixamo()
    select(*rig.children, rigging.quadruped(), rigging.mixamo(name="Mocap", is_bare=True), door, way_out)
    operators.add_crowd(use_selection=True)
    crowd = scene.footfall.crowds[0]
    assert (cast_of(crowd), crowd.source, crowd.goal) == (["Beast", "Mixamo"], door, way_out)


def test_with_none_selected_add_crowd_takes_the_active_character_once(scene):
    operators.add_character(armature=rigging.mixamo().name)
    select()
    for _ in range(2):
        operators.add_crowd(count=2, use_selection=True)
    assert [cast_of(crowd) for crowd in scene.footfall.crowds] == [["Mixamo"], []]


def test_a_rig_with_a_plain_name_is_listed_under_that_of_its_skin(scene):
    rig = rigging.mixamo(name="Armature.001")
    rig.children[0].name = "Pirate_Body"
    operators.add_character(armature=rig.name)
    assert character_named(scene, "Armature.001").name == "Pirate"


def test_an_unrigged_import_is_named_by_its_root(scene):
    root, part = add_object("Toy"), add_box("Wheel", 0, 0, 1, 1)
    part.parent = root
    select(root, part)
    with pytest.raises(RuntimeError, match='"Toy" has no armature'):
        operators.add_character()


def test_add_crowd_leaves_nothing_wherever_it_is_cancelled(scene):
    add_quad("Street", -20, 4, 20, 20)
    rig = rigging.mixamo(fingers=0)
    rig.scale *= 3
    keyed(rig, gait("WALK", 1.35), "Stroll")
    before = lists_of(scene), census()
    for steps in range(1, 6):
        work = add_crowd(scene, "", "", 2, 0, "", [rig.name])
        for _ in range(steps):
            next(work)
        had = lists_of(scene)
        work.close()
        assert (lists_of(scene), census()) == before
    assert (had[0], had[1], had[2][-1]) == (["Mixamo"], ["Stroll"], "Mixamo")


def test_height_resizes_the_copies_and_the_profile_follows(scene):
    rig = rigging.mixamo(fingers=0)
    rig.scale *= 3
    crowd, entry = add_street("Mixamo", count=1, frames=2), scene.footfall.characters[0]
    crowd.height_spread = 0
    assert (simulated().agents["height"], crowd.profile) == (pytest.approx(3 * rigging.HEIGHT, 0.01), "Mixamo")
    entry.height = 1.7
    assert stale() == {"simulation"}
    work = jobs.simulate(scene)
    next(work), next(work), work.close()
    assert crowd.profile == "Mixamo"
    (person,) = baked()
    assert np.ptp(points_of(parts_of(person).values())[:, 2]) == pytest.approx(1.7, abs=0.06)
    assert (crowd.profile, "Mixamo" in scene.footfall.profiles, stale()) == ("Adult", False, set())
    assert 'The original of "Mixamo" renders too' in finish(jobs.bake(scene)).summary


def test_a_profile_that_was_picked_or_edited_stays(scene):
    rigging.mixamo(fingers=0).scale *= 3
    crowd = add_street("Mixamo", count=1, frames=2)
    scene.footfall.profiles["Mixamo"].ladder = False
    simulated()
    assert crowd.profile == "Mixamo"
    operators.remove_from_cast()
    assert (crowd.profile, "Mixamo" in scene.footfall.profiles) == ("Adult", True)
    crowd.profile = "Child"
    operators.add_to_cast(character="Mixamo")
    assert crowd.profile == "Child"


def test_built_in_figures_beside_a_giant_keep_their_width(scene):
    rigging.mixamo(fingers=0).scale *= 2
    crowd = add_street("Mixamo", count=8, frames=2)
    operators.add_to_cast(character="Built-in Cast")
    made = simulated()
    assert made.problems == ()
    assert made.agents["radius"].min() == pytest.approx(scene.footfall.profiles["Adult"].radius, 0.1)
    assert scene.footfall.profiles.keys()[4:] == [crowd.profile]


def test_a_line_up_stands_clear_of_the_original(scene):
    rig = rigging.mixamo(fingers=0)
    operators.add_character(armature=rig.name)
    bpy.context.view_layer.update()
    operators.line_up(who="ACTIVE", variations=2)
    copies = [thing for thing in scene.objects if "footfall_part" in thing and thing.type == "MESH"]
    assert len(copies) == 2
    assert points_of(copies)[:, 1].max() < points_of(rig.children)[:, 1].min() - 0.5


def test_a_new_behavior_leaves_out_what_is_still_selected(scene):
    rig, bench = rigging.mixamo(), add_box("Bench", 0, 8, 2, 8.5, z1=0.45)
    crowd = add_street("Mixamo")
    select(rig, *rig.children, bench, crowd.goal)
    operators.add_behavior(machine="sit")
    assert crowd.behaviors["Sit"].value("objects") == bench


def test_the_clips_panel_turns_to_the_active_characters_walk(scene):
    for rig in (rigging.mixamo(fingers=0), rigging.unreal()):
        keyed(rig, gait("WALK", 1.35), f"A {rig.name} Walk")
        keyed(rig, gait("RUN", 3), f"B {rig.name} Run")
        operators.add_character(armature=rig.name)
    assert scene.footfall.clips[scene.footfall.active_clip].name == "A Unreal Walk"
    scene.footfall.active_character = 0
    assert scene.footfall.clips[scene.footfall.active_clip].name == "A Mixamo Walk"


def test_after_a_click_only_the_edited_actions_are_read(scene, monkeypatch):
    rig = rigging.mixamo(fingers=0)
    action = keyed(rig, gait("WALK", 1.35), "Stroll")[0]
    show(rig, action)
    add_street("Mixamo", count=1, frames=2)
    baked()
    assert not status.refresh_after_edits(scene).bake_is_stale
    with monkeypatch.context() as patch:
        patch.setattr(keys, "_points", lambda *_: pytest.fail("keys were read"))
        status.refresh_after_edits(scene)
    curves(action)[0].keyframe_points[3].co.y += 0.01
    bpy.context.view_layer.update()
    assert status.refresh_after_edits(scene).bake_is_stale


def test_a_character_is_measured_as_by_its_clips_without_playing_them(scene, monkeypatch):
    rig = rigging.mixamo(fingers=0)
    keyed(rig, gait("WALK", 1.35), "Stroll")
    operators.add_character(armature=rig.name)
    entry = scene.footfall.characters[0]
    (walk,) = clips_for(scene, entry)
    library.forget()
    monkeypatch.setattr(library, "play", lambda *_: pytest.fail("an Action was played"))
    assert gait_speeds(scene, entry) == ([pytest.approx(walk.speed)], [])
    assert status.refresh(scene).characters[entry.key].measures.speed == pytest.approx(walk.speed, 0.02)


def test_a_dropped_cast_brings_no_clutter_and_add_crowd_takes_it(scene, tmp_path):
    rig, mocap = rigging.mixamo(fingers=0), rigging.mixamo(name="Mocap", is_bare=True, fingers=0)
    bpy.context.view_layer.update()
    rig.pose.bones[0].custom_shape = add_box("Widget", 0, 0, 1, 1)
    keyed(mocap, gait("WALK", 1.35), "Take")
    operators.add_clip(action="Take", armature="Mocap")
    add_street("Mixamo")
    operators.add_to_cast(character="Built-in Cast")
    operators.save_cast(name="Extras")
    operators.save_cast(name="Extras")
    bpy.ops.wm.save_as_mainfile(filepath=str(path := tmp_path / "cast.blend"))
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.wm.append(directory=str(path / "Collection"), filename="Extras", instance_collections=True)
    assert bpy.context.scene.objects.keys() == ["Extras"]
    operators.add_crowd(count=2, use_selection=True)
    settings = bpy.context.scene.footfall
    assert (cast_of(settings.crowds[0]), settings.clips.keys()) == (["Mixamo", "Built-in Cast"], ["Take"])
    assert settings.crowds[0].source.location.z == pytest.approx(0, abs=0.05)
