"""A crowd's cast: what it deals, its profile, its stale marks, its line-up, and its life as an asset."""

import bpy
import numpy as np
import pytest
import rigging
from casts import add_material, add_street, baked, operators, outfit_of, parts_of, points_of
from sets import add_box, add_object, census, recording, roles, simulated, stale, warnings_of

from footfall.scene import status
from footfall.scene.write.line_up import stand_in_line
from footfall.sim.people.looks import FIGURES
from footfall.sim.shot import Actor


def test_people_take_their_characters_size_until_the_crowd_sets_one(scene):
    armature = rigging.build(rigging.biped())
    armature.scale = (0.7,) * 3
    crowd = add_street("Rig", count=60, frames=2)
    own = np.ptp(points_of([bpy.data.objects["Rig Body"]])[:, 2])
    agents = simulated().agents
    assert set(agents["character"]) == {scene.footfall.characters[0].key}
    assert (agents["height"].mean(), status.refresh(scene).means[crowd.key][0]) == pytest.approx((own, own), 0.02)
    crowd.height = own / 2
    smaller = simulated().agents
    assert smaller["height"] == pytest.approx(agents["height"] / 2, 0.01)
    assert smaller["radius"] == pytest.approx(agents["radius"] / 2, 0.01)


def test_a_large_animal_gets_room_a_profile_and_a_way_that_fits_it(scene):
    rigging.quadruped().scale = (1.8,) * 3
    add_box("Wall", -4.5, 4, -4, 11.6, z1=6)
    add_box("Other Wall", -4.5, 12.4, -4, 16, z1=6)  # a door for people, and a gate beyond
    crowd = add_street("Beast", count=4, frames=360)
    profile, made = scene.footfall.profiles[crowd.profile], simulated()
    assert (profile.name, profile.ladder, made.problems) == ("Beast", False, ())
    assert profile.height > made.agents["height"].mean() > 2.6
    starts = made.positions[0]
    assert np.sort(np.linalg.norm(starts[:, None] - starts, axis=2))[:, 1].min() > 3
    at_wall = made.positions[np.abs(made.positions[..., 0] + 4.25) < 0.3]
    assert len(at_wall) and at_wall[:, 1].min() > 16 + 0.9 * made.agents["radius"][0]
    crowd.profile = "Adult"
    assert "raise the Headroom of Adult, or pick another profile" in warnings_of("simulate")


def test_stale_marks_tell_what_changes_the_simulation_from_what_changes_the_bake(scene):
    armature = rigging.build(rigging.biped())
    armature.keyframe_insert('pose.bones["head"].rotation_quaternion')
    crowd = add_street("Rig", frames=2)
    operators.add_to_cast(character="Built-in Cast")
    baked()
    both, entry = {"simulation", "bake"}, scene.footfall.characters[0]
    for owner, name, value, marks in (
        (armature, "location", (3, 0, 0), set()),
        (entry, "name", "Hero", set()),
        (armature, "scale", (1.1,) * 3, both),
        (crowd.cast[0], "weight", 3, both),
        (crowd.cast[0], "height", 1.5, both),
        (entry, "speed", 1, both),
        (crowd.cast[1], "build", 0.1, {"bake"}),
        (scene.footfall.clips[0], "weight", 2, {"bake"}),
    ):
        before = getattr(owner, name)
        before = tuple(before) if isinstance(value, tuple) else before
        setattr(owner, name, value)
        assert stale() == marks, name
        setattr(owner, name, before)
    assert stale() == set()


def test_mistakes_in_a_cast_say_what_to_set(scene):
    crowd = add_street("Old Man", frames=2)
    with pytest.raises(RuntimeError, match='"Old Man" is already in the cast of "Crowd 1"'):
        operators.add_to_cast(character="Old Man")
    with pytest.raises(RuntimeError, match='"Street" has no armature'):
        operators.add_crowd(character="Street")
    crowd.cast[0].weight = 0
    with pytest.raises(RuntimeError, match='Every weight in the cast of "Crowd 1" is 0'):
        operators.simulate()
    operators.remove_from_cast()
    operators.add_to_cast(character=rigging.mixamo().name)
    simulated()
    scene.footfall.characters.clear()
    assert "has been removed: pick another under Cast" in status.refresh(scene).means[crowd.key]
    with pytest.raises(RuntimeError, match="has been removed: simulate again"):
        operators.bake()
    with pytest.raises(RuntimeError, match="no saved cast: append or link one"):
        operators.use_cast()


def test_a_line_up_stands_apart_moves_on_the_spot_is_no_scenery_and_leaves_nothing(scene):
    rigging.quadruped()
    add_street("Child", frames=2)
    operators.add_to_cast(character="Beast")
    baked()
    before, scenery = census(), roles()
    operators.line_up(variations=3)
    operators.line_up(variations=2, motion="WALK")
    things = bpy.data.collections["Footfall Line-Up"].objects
    assert sorted(thing.data.body for thing in things if thing.type == "FONT") == ["Beast", "Child"]
    rigs, shapes = [thing for thing in things if thing.type == "ARMATURE"], []
    for frame in (301, 307):
        scene.frame_set(frame)
        shapes.append(
            sorted((points_of(parts_of(rig).values()) for rig in rigs), key=lambda points: points[:, 0].min())
        )
    assert len(rigs) == 4 and (roles(), stale()) == (scenery, set())
    assert all(left[:, 0].max() < right[:, 0].min() for left, right in zip(shapes[0], shapes[0][1:], strict=False))
    assert all(
        0.1 < np.abs(first - second).max() < 1 and abs(first[:, 2].min()) < 0.06
        for first, second in zip(*shapes, strict=True)
    )
    scene.frame_set(1)
    operators.clear_line_up()
    assert (census(), len(bpy.data.curves)) == (before, 0)


def test_with_no_crowd_all_characters_line_up_and_a_dropped_line_up_leaves_nothing(scene):
    before, work = (
        census(),
        stand_in_line(scene, [Actor(key, height=1.7) for key in range(3)], 0, 0, "IDLE", 1, np.zeros(3)),
    )
    next(work), next(work), work.close()
    assert census() == before
    operators.line_up(variations=1)
    assert {text.body for text in bpy.data.curves} == {figure.name for figure in FIGURES}


def described(scene):
    """The crowd as it is baked."""
    rigs = baked()
    scene.frame_set(10)
    points = np.vstack([points_of(thing for _, thing in sorted(parts_of(rig).items())) for rig in rigs])
    return [outfit_of(rig) for rig in rigs], recording().agents["height"].tolist(), points


@pytest.mark.parametrize("way", ["append", "link", "instance"])
def test_a_saved_cast_gives_the_same_crowd_in_another_file(scene, tmp_path, way):
    armature = rigging.build(rigging.biped())
    for name, length in (("Knife", 0.3), ("Sword", 0.9)):
        rigging.add_box(armature, "hand.R", name, (-0.82, -length, 1.45), (-0.78, 0.1, 1.51))
    add_material("Cloth", (0.5, 0.1, 0.1), bpy.data.objects["Rig Body"])
    for frame, armature.pose.bones["head"].rotation_quaternion in ((1, (1, 0.2, 0, 0)), (30, (1, 0.25, 0, 0))):
        armature.keyframe_insert('pose.bones["head"].rotation_quaternion', frame=frame)
    crowd = add_street("Rig", count=8)
    armature.animation_data_clear()  # so that only the clip holds the Action
    operators.add_to_cast(character="Student")
    operators.add_to_wardrobe(kind="COLOR")
    crowd.cast[0].weight, crowd.cast[0].build, crowd.height_spread = 3, 0.1, 0.1
    scene.footfall.characters[0].bones.head, scene.footfall.clips[0].role = "neck1", "IDLE"
    scene.footfall.characters[0].bones.neck = ""
    outfits, heights, points = described(scene)
    operators.clear_bake()
    operators.save_cast(name="Guards")
    operators.save_cast(name="Guards")
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "library.blend"))

    bpy.ops.wm.read_homefile(use_empty=True)
    add_street(rigging.mixamo().name, count=8).profile = "Adult"
    with bpy.data.libraries.load(str(tmp_path / "library.blend"), link=way != "append", assets_only=True) as (
        held,
        wanted,
    ):
        wanted.collections = held.collections
    if way == "instance":
        add_object(
            "Guards", instance_type="COLLECTION", instance_collection=wanted.collections[0], location=(-12, 12, 0)
        )
    operators.use_cast()
    operators.use_cast(name="Guards")
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "shot.blend"))
    settings = bpy.context.scene.footfall
    assert (settings.characters.keys(), [clip.role for clip in settings.clips]) == (["Mixamo", "Rig"], ["IDLE"])
    again = described(bpy.context.scene)
    assert again[:2] == (outfits, heights)
    assert np.abs(again[2] - points).max() < 1e-4
