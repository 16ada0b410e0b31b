"""Which objects are heroes, and where they are read to be."""

import bpy
import numpy as np
import pytest
import rigging
from grouped import gaps_to
from sets import add_box, add_curve, add_object, add_room, roles, simulated, stale

from footfall.scene.read.scenery import read_scenery


def keyed(thing, *places, path="location"):
    for frame, place in zip((1, 60), places, strict=True):
        setattr(thing, path, place)
        thing.keyframe_insert(path, frame=frame)
    return thing


def heroes():
    return {hero.name: hero for hero in read_scenery(bpy.context.scene).heroes}


def movers():
    return [mover.name for mover in read_scenery(bpy.context.scene).movers]


def course(hero):
    return np.c_[hero.boxes["x"], hero.boxes["y"]][[0, -1]]


def test_people_make_way_for_a_keyed_cart_and_its_settings_mark_the_simulation_stale(scene):
    add_room(count=20, frames=200)
    cart = add_box("Cart", -1, -0.5, 1, 0.5, z1=1.2)
    add_box("Load", -0.5, -0.4, 0.5, 0.4, 1.2, 1.6, parent=cart)
    for frame, cart.location in ((1, (4, 1.5, 0)), (200, (-6, 1.5, 0))):
        cart.keyframe_insert("location", frame=frame)
    (hero,) = heroes().values()
    assert tuple(hero.boxes[0]) == pytest.approx((4, 1.5, 0, 1, 0.5, 0, 0, 1.6), abs=1e-5)
    assert {"Cart", "Load"}.isdisjoint(roles())
    near = np.nanmin(gaps_to(hero, simulated()), axis=0)
    scene.frame_set(90)
    assert (near.min() > 0.05, stale()) == (True, set())
    cart.footfall_hero.berth = 1
    assert "simulation" in stale()
    assert np.nanmin(gaps_to(hero, simulated()), axis=0).mean() > near.mean() + 0.1
    cart.footfall_hero.avoid = "NEVER"
    assert ("simulation" in stale(), heroes(), roles()["Load"]) == (True, {}, "AUTO")


@pytest.mark.parametrize(
    ("box", "way"),
    [
        ((0, 0, 3, 3, 0, 0.3), (4, 0, 0)),  # a platform
        ((0, 0, 0.1, 1, 0, 2), (0, 1, 0)),  # a sliding door
        ((0, 0, 30, 3, 0, 3), (9, 0, 0)),  # a train
        ((0, 0, 2, 2, 0, 2.4), (0, 0, 3)),  # a lift
        ((0, 0, 1, 1, 0, 1), (0.2, 0, 0)),  # what sways
    ],
)
def test_floors_doors_and_huge_things_are_only_movers_unless_the_artist_says(scene, box, way):
    add_room()
    thing = keyed(add_box("Thing", *box), (1, 1, 0), np.add((1, 1, 0), way))
    assert (heroes(), movers()) == ({}, ["Thing"])
    thing.footfall_hero.avoid = "ALWAYS"
    assert (list(heroes()), movers(), "Thing" in roles()) == (["Thing"], [], False)


def test_marks_cameras_empties_and_a_keyed_set_are_no_heroes(scene):
    add_room()
    for thing in (add_object("Camera", bpy.data.cameras.new("Camera")), add_object("Empty"), scene.objects["Room"]):
        keyed(thing, (0, 0, 0), (5, 0, 0))
    keyed(add_box("Aboard", 0, 2, 1, 3, parent=scene.objects["Room"]), (0, 0, 0), (3, 0, 0))
    for mark in ("OBSTACLE", "FLOOR", "IGNORE"):
        keyed(add_box(mark, 0, 0, 1, 1, footfall_mark=mark), (0, 0, 0), (5, 0, 0))
    assert (heroes(), sorted(movers())) == ({}, ["Aboard", "FLOOR", "OBSTACLE", "Room"])


def test_a_path_and_a_moving_parent_carry_props(scene):
    add_room()
    road = add_curve("Road", (0, 2, 0), (6, 2, 0))
    tie = add_box("Car", -0.5, -0.5, 0.5, 0.5).constraints.new("FOLLOW_PATH")
    tie.target, tie.use_fixed_location, road.data.use_path = road, True, True
    keyed(tie, 0, 1, path="offset_factor")
    parade = keyed(add_object("Parade"), (0, 0, 0), (0, -2, 0))
    add_box("Left", -5, 0, -4.5, 0.5, parent=parade), add_box("Right", 4.5, 1, 5, 1.5, parent=parade)
    assert course(heroes()["Car"]) == pytest.approx(np.array([[0, 2], [6, 2]]), abs=0.01)
    assert sorted(hero.boxes["x"][0] for hero in read_scenery(scene).heroes) == pytest.approx(
        [-4.75, 0, 4.75], abs=0.01
    )
    simulated()
    scene.frame_set(30)
    assert stale() == set()
    road.data.splines[0].points[1].co.y = 3
    assert "simulation" in stale()


def test_a_character_is_followed_by_its_bones_unless_it_is_of_the_cast(scene):
    add_room()
    rig = rigging.mixamo()
    (still,) = heroes().values()
    assert 0.2 < still.boxes["rounding"][0] + still.boxes["along"][0] < 0.4
    simulated()
    hips = next(bone for bone in rig.pose.bones if bone.parent is None)
    to_bone = (rig.matrix_world @ hips.bone.matrix_local).to_3x3().inverted()
    keyed(hips, (0, 0, 0), np.array(to_bone) @ (4, 1, 0))
    assert "simulation" in stale()
    assert np.diff(course(heroes()[rig.name]), axis=0)[0] == pytest.approx((4, 1), abs=0.01)
    bpy.ops.footfall.add_crowd(source="Start", goal="Exit", count=1, character=rig.name)
    assert heroes() == {}


def test_a_bake_is_no_hero_and_a_hidden_prop_is_not_there(scene):
    add_room(count=2)
    simulated()
    bpy.ops.footfall.bake()
    assert (heroes(), stale()) == ({}, set())
    keyed(keyed(add_box("Cart", 0, 2, 1, 3), (0, 0, 0), (4, 0, 0)), True, False, path="hide_render")
    assert np.isnan(heroes()["Cart"].boxes["x"]).tolist() == [True] * 59 + [False]


def test_a_scene_in_centimetres_has_the_same_hero(scene):
    add_room(scale=(100, 100, 100))
    scene.unit_settings.scale_length = 0.01
    cart = keyed(add_box("Cart", -100, -50, 100, 50, z1=120), (400, 0, 0), (0, 200, 0))
    cart.footfall_hero.berth_in_scene_units = 80
    hero = heroes()["Cart"]
    assert (hero.berth, *hero.boxes[-1]) == pytest.approx((0.8, 0, 2, 0, 1, 0.5, 0, 0, 1.2), abs=1e-4)
