"""Which objects are movers, where they are read to be, and what a change of one makes stale."""

import bpy
import numpy as np
import pytest
from sets import add_box, add_collection, add_object, add_quad, add_room, built_floor, census, roles, stale, warnings_of

from footfall.scene import status
from footfall.scene.read.geometry import placed
from footfall.scene.read.movers import poses_now
from footfall.scene.read.scenery import read_scenery
from footfall.scene.read.shot import inputs_digest, read_shot
from footfall.scene.simulating import reading_of
from footfall.sim.errors import FootfallError
from footfall.sim.layout import Role


def keyed(thing, *values, path="location", frames=(1, 60)):
    for frame, value in zip(frames, values, strict=True):
        setattr(thing, path, value)
        thing.keyframe_insert(path, frame=frame)
    return thing


def movers(**given):
    return {mover.name: mover for mover in read_scenery(bpy.context.scene, **given).movers}


def bounds(mover, frame):
    points = placed(mover.vertices, mover.at((frame - bpy.context.scene.frame_start) / mover.rate))
    return np.array([points.min(axis=0), points.max(axis=0)])


def played_bounds(frame, *things):
    """As Blender has them."""
    bpy.context.scene.frame_set(frame)
    points = np.array([thing.matrix_world @ vertex.co for thing in things for vertex in thing.data.vertices])
    return pytest.approx(np.array([points.min(axis=0), points.max(axis=0)]), abs=1e-4)


def add_deck(name="Deck", **properties):
    return keyed(add_box(name, -2, -2, 2, 2, -0.3, 0, **properties), (10, 0, 0), (20, 0, 0))


def add_body(thing, kind="ACTIVE"):
    with bpy.context.temp_override(object=thing, active_object=thing):
        bpy.ops.rigidbody.object_add(type=kind)
    return thing


def add_crate(scene, **properties):
    add_room()
    add_body(scene.objects["Hall"], "PASSIVE")
    return add_body(add_box("Crate", -0.5, -0.5, 0.5, 0.5, -0.5, 0.5, location=(3, 2, 4), **properties))


def inputs(scene):
    """The digest of the simulation's inputs as the status knows it, and that of the scenery."""
    digests = status._digests(scene)
    return digests and (inputs_digest(scene, digests), digests.scenery)


@pytest.mark.parametrize("scale", [(1, 1, 1), (2, 0.5, 3), (1, -2, 1)])
def test_a_deck_and_its_children_are_one_rigid_mover_and_no_scenery(scene, scale):
    add_room()
    deck = keyed(add_deck(scale=scale), (0, 0, 0.3), (0.1, 0, 2), path="rotation_euler")
    rail = add_box("Rail", 1, 1, 2, 2, parent=deck, footfall_mark="OBSTACLE")
    (mover,) = read_shot(scene, read_scenery(scene)).movers
    assert (mover.name, mover.is_hero, mover.is_physical) == ("Deck", False, False)
    assert (set(mover.roles), set(roles())) == ({Role.AUTO, Role.OBSTACLE}, {"Hall", "Pillar", "Start"})
    turns = mover.matrices[:, :3, :3]
    assert np.abs(turns @ turns.transpose(0, 2, 1) - np.eye(3)).max() < 1e-5
    assert turns[:, 2, 2].min() > 0.9
    assert np.linalg.det(turns).min() > 0
    assert np.linalg.det(mover.vertices[mover.triangles]).sum() > 0  # its faces look outward
    for frame in (1, 23, 60):
        assert bounds(mover, frame) == played_bounds(frame, deck, rail)


def test_what_keys_leave_still_and_what_is_never_avoided_stay_scenery(scene):
    add_room()
    still, deck = add_box("Still", 2, 2, 3, 3), add_box("Deck", -2, -2, 2, 2, -0.3, 0, location=(10, 0, 0))
    before = read_scenery(scene).digests
    keyed(still, (0, 0, 0), (5, 0, 0), frames=(100, 200))
    keyed(deck, (10, 0, 0), (20, 0, 0)).footfall_hero.avoid = "NEVER"
    assert (movers(), read_scenery(scene).digests) == ({}, before)


def test_drivers_constraints_and_bones_move_things(scene):
    add_room()
    driven, tied = add_box("Driven", 0, 0, 3, 3, 0, 0.2), add_box("Tied", 0, 0, 3, 3, 0, 0.2)
    driven.driver_add("location", 2).driver.expression = "frame / 10"
    tied.constraints.new("COPY_LOCATION").target = keyed(add_object("Lead"), (0, 0, 0), (0, 9, 0))
    bpy.context.view_layer.objects.active = rig = add_object("Crane", bpy.data.armatures.new("Crane"))
    bpy.ops.object.mode_set(mode="EDIT")
    rig.data.edit_bones.new("Jib").tail = (0, 1, 0)
    bpy.ops.object.mode_set(mode="OBJECT")
    keyed(rig.pose.bones["Jib"], (0, 0, 0), (0, 0, 4))
    hung = add_box("Hung", 0, 0, 2, 2, 0, 0.2, parent=rig, parent_type="BONE", parent_bone="Jib", footfall_mark="FLOOR")
    found = movers()
    assert (set(found), read_scenery(scene).heroes) == ({"Driven", "Tied", "Hung"}, ())
    for thing in (driven, tied, hung):
        assert bounds(found[thing.name], 40) == played_bounds(40, thing)


@pytest.mark.parametrize("way", ["hide_render", "hide_viewport", "scale"])
def test_what_appears_later_has_its_shape(scene, way):
    add_room()
    plank = add_box("Plank", 0, 0, 4, 1, 0, 0.1, location=(1, 2, 0))
    if way == "scale":
        keyed(plank, (0, 0, 0), (1, 1, 1), path=way, frames=(29, 30))
    for path in {"hide_render", way} if way != "scale" else ():
        keyed(plank, True, False, path=path, frames=(1, 30))
    scene.frame_set(1)
    mover = movers()["Plank"]
    assert mover.shows_at(np.array([0, 28, 29, 59]) / mover.rate).tolist() == [False, False, True, True]
    assert bounds(mover, 1) == pytest.approx(np.array([[1, 2, 0], [5, 3, 0.1]]))
    assert np.linalg.det(mover.matrices) == pytest.approx(1)
    assert poses_now(scene, read_scenery(scene))[1].tolist() == [False]


def test_a_child_does_not_vanish_with_its_parent(scene):
    add_room()
    deck = keyed(add_deck(), False, True, path="hide_render")
    add_box("Rail", 1, 1, 2, 2, parent=deck)
    assert {name: mover.is_shown.all() for name, mover in movers().items()} == {"Deck": False, "Rail": True}


def test_a_cart_is_a_hero_and_a_mover_but_a_tread_is_no_hero(scene):
    add_room()
    for name in ("Cart", "Step"):
        keyed(add_box(name, 0, 2, 1, 3, z1=1), (0, 0, 0), (4, 0, 0))
    scene.objects["Step"]["footfall_tread"] = True
    assert [hero.name for hero in read_scenery(scene).heroes] == ["Cart"]
    assert {name: (one.is_hero, one.is_tread) for name, one in movers().items()} == {
        "Cart": (True, False),
        "Step": (False, True),
    }


def test_the_preroll_and_a_frame_beyond_each_end_are_read(scene):
    add_room()
    scene.footfall.preroll = 1.2
    deck = keyed(add_box("Deck", -2, -2, 2, 2, -0.3, 0), (0, 0, 0), (40, 0, 0), frames=(-100, 100))
    shot = read_shot(scene, read_scenery(scene))
    assert shot.movers[0].start <= -shot.lead_seconds - 1 / shot.movers[0].rate
    assert not bpy.context.preferences.edit.use_negative_frames
    for frame in (-36, 0, 61):
        assert bounds(shot.movers[0], frame) == played_bounds(frame, deck)


def test_order_and_digests_do_not_depend_on_names(scene):
    add_room()
    decks = [add_deck("A"), add_deck("B", scale=(2, 2, 1))]
    before = read_scenery(scene)
    decks[0].name = "Z"
    after = read_scenery(scene)
    assert after.digests == before.digests
    assert [one.name for one in after.movers] == [one.name.replace("A", "Z") for one in before.movers]


@pytest.mark.parametrize("is_baked", [False, True])
def test_a_rigid_body_and_its_children_fall_as_blender_has_them(scene, is_baked):
    crate = add_crate(scene)
    add_collection("Lids").objects.link(lid := add_box("Lid", 0, 0, 0.2, 0.2, 0.5, 0.6, parent=crate))
    scene.collection.objects.unlink(lid)
    keyed(lid, (0, 0, 0), (0, 0, 0.3))
    if is_baked:
        bpy.ops.ptcache.bake_all()
    scene.frame_start = 5
    scene.frame_set(7)
    before, found = census(), movers()
    assert (census(), len(scene.view_layers), scene.rigidbody_world.point_cache.is_baked) == (before, 1, is_baked)
    assert (found["Crate"].is_physical, found["Lid"].is_physical) == (True, True)
    assert bounds(found["Crate"], 60)[0, 2] == pytest.approx(0, abs=0.1)
    for frame in range(1, 61):
        for thing in (crate, lid):
            assert bounds(found[thing.name], frame) == played_bounds(frame, thing) or frame < 5


def test_a_body_that_keys_throw_is_a_physical_hero(scene):
    crate = keyed(add_crate(scene), (-3, 2, 2), (-1, 2, 2), frames=(1, 10))
    keyed(crate.rigid_body, True, False, path="kinematic", frames=(1, 7))
    reading = read_scenery(scene)
    (hero,), (mover,) = reading.heroes, reading.movers
    assert (mover.is_physical, mover.is_hero, len(hero.boxes)) == (True, True, 60)
    assert (hero.boxes["low"][-1], hero.boxes["high"][-1]) == pytest.approx(bounds(mover, 60)[:, 2], abs=1e-4)
    assert bounds(mover, 60)[0, 2] < 0.3


def test_physics_that_cannot_run_is_told_with_its_remedy(scene):
    add_crate(scene)
    assert read_scenery(scene).notes == ()
    scene.rigidbody_world.point_cache.frame_end = 10
    assert '"Crate" on frame 10, where its cache ends: set End to 60' in read_scenery(scene).notes[0]
    scene.rigidbody_world.enabled = False
    assert ('"Crate"' in read_scenery(scene).notes[0], movers(), roles()["Crate"]) == (True, {}, "AUTO")


EDITS = {
    "keys": lambda things: keyed(things["Deck"], (10, 0, 0), (20, 5, 0)),
    "shape": lambda things: setattr(things["Deck"].data.vertices[0].co, "x", -3),
    "unkeyed turn": lambda things: setattr(things["Deck"], "rotation_euler", (0, 0, 1)),
    "start": lambda things: setattr(things["Crate"], "location", (3, 2, 5)),
    "damping": lambda things: setattr(things["Crate"].rigid_body, "linear_damping", 0.9),
    "gravity": lambda _: setattr(bpy.context.scene, "gravity", (0, 0, -2)),
    "target": lambda things: keyed(things["Lead"], (0, 0, 0), (0, 5, 0)),
}


@pytest.mark.parametrize("edit", EDITS)
def test_an_edit_of_a_mover_changes_the_inputs_but_not_the_floor_and_playing_changes_nothing(scene, edit):
    add_crate(scene), add_deck()
    tie = add_box("Tied", 0, 0, 3, 3, 0, 0.2).constraints.new("COPY_LOCATION")
    tie.target = keyed(add_object("Lead"), (0, 0, 0), (0, 9, 0))
    built_floor()
    before = inputs(scene)
    for frame in range(1, 20):
        scene.frame_set(frame)
    status.touch({thing.session_uid for thing in scene.objects})
    assert (inputs(scene), stale()) == (before, set())
    assert (inputs_digest(scene, reading_of(scene).digests), inputs(scene)) == (before[0], before)
    EDITS[edit](scene.objects)
    for _ in ("as watched", "as read"):
        assert (inputs(scene)[0] != before[0], inputs(scene)[1], stale()) == (True, before[1], set())
        reading_of(scene)
    scene.objects["Pillar"].location.x = 1
    assert stale() == {"floor"}


@pytest.mark.parametrize(("x", "is_child", "is_aboard"), [(9, False, True), (11.5, False, False), (5, True, True)])
def test_a_source_on_a_mover_is_no_floor_of_its_own(scene, x, is_child, is_aboard):
    crowd, deck = add_room(), add_deck()
    crowd.source = add_quad("Berth", x, -1, x + 2, 1, 0.02, parent=deck if is_child else None)
    markers = [place.name for place in read_scenery(scene).markers]
    assert ("Berth" not in roles(), "Berth" not in markers) == (is_aboard, is_aboard)


def test_a_set_that_all_moves_has_a_token_floor(scene):
    add_room()
    keyed(scene.objects["Room"], (0, 0, 0), (5, 0, 0))
    assert (roles(), warnings_of("build_floor"), stale()) == ({}, "", set())
    keyed(scene.objects["Room"], (0, 0, 0), (9, 0, 0))
    assert stale() == set()


def test_deforming_ground_is_told_only_if_people_stand_on_it(scene):
    add_room()
    add_quad("Pond", 20, 0, 30, 9).modifiers.new("Ripples", "WAVE")
    assert warnings_of("simulate") == ""
    hall = scene.objects["Hall"]
    hall.shape_key_add()
    keyed(hall.shape_key_add(), 0, 1, path="value")
    assert 'People stand on "Hall", which has animated shape keys' in warnings_of("simulate")


def test_skinned_ground_explains_a_missing_floor(scene):
    add_room()
    scene.objects["Hall"].modifiers.new("Skin", "ARMATURE").object = add_object("Rig", bpy.data.armatures.new("Rig"))
    with pytest.raises(FootfallError, match='"Hall" is no floor, as an armature deforms it'):
        warnings_of("simulate")


def test_poses_follow_the_viewport_and_a_loose_object_is_dragged(scene):
    add_room(scale=(100, 100, 100))
    scene.unit_settings.scale_length = 0.01
    deck, pillar = add_deck(scale=(100, -200, 100)), scene.objects["Pillar"]
    add_box("Sign", 0, 0, 1, 1, 2, 3, parent=pillar)
    reading = read_scenery(scene, loose={pillar})
    rows = {mover.name: row for row, mover in enumerate(reading.movers)}
    loose, moving = reading.movers[rows["Pillar"]], reading.movers[rows["Deck"]]
    assert (len(loose.matrices), len(loose.triangles), set(reading.scenery.names)) == (1, 24, {"Hall", "Start"})
    pillar.location.x, pillar.name = 2, "Renamed"
    scene.frame_set(30)
    poses, is_shown = poses_now(scene, reading)
    assert poses[rows["Deck"]] == pytest.approx(moving.at(29 / moving.rate), abs=1e-5)
    assert (*poses[rows["Pillar"], :3, 3], *is_shown) == pytest.approx((2, 0, 0, True, True))
    bpy.data.objects.remove(deck)
    assert not poses_now(scene, reading)[1][rows["Deck"]]
