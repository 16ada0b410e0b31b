"""Classes, properties, relations and places, from the operators to the Shot."""

import bpy
import numpy as np
import pytest
from sets import add_box, add_object, add_quad, add_room, add_text, roles

from footfall.scene.objects import select_only
from footfall.scene.read.informed import slots_in
from footfall.scene.simulating import reading_of, shot_of
from footfall.sim.bcool.classes import read_classes
from footfall.sim.bcool.worlds import World
from footfall.sim.directions import Purpose
from footfall.sim.errors import FootfallError
from footfall.sim.minds import Lore
from footfall.sim.planning.task import Fact

ops = bpy.ops.footfall


def shot():
    return shot_of(bpy.context.scene, reading_of(bpy.context.scene))


def classed():
    return {one.thing.name: one for one in shot().lore.objects}


def add_classed(name, kind, x=2):
    thing = add_box(name, x, 2, x + 0.3, 2.3, 0, 1)
    ops.set_class(kind=kind, object=name)
    return thing


def world():
    lore = shot().lore
    made = World(read_classes(lore.sources))
    for one in lore.objects:
        made.add(one.thing.name, one.kind, one.values, one.parent)
    for source in lore.facts:
        made.read(source)
    return made


@pytest.fixture
def crowd(scene):
    crowd = add_room(count=2)
    ops.add_goal(facts="me.has_ticket")
    return crowd


def test_an_object_reaches_the_shot_with_its_class_and_the_properties_that_differ(crowd):
    add_classed("Cup", "Glass")
    ops.set_property(name="full", object="Cup")
    ops.set_property(name="taken", value=False, object="Cup")
    cup = classed()["Cup"]
    assert (cup.kind, cup.values, cup.thing.info.purpose) == ("Glass", {"full": True}, Purpose.PROP)
    assert "Cup" not in roles()
    ops.set_class(kind="Tap", object="Cup")
    assert (classed()["Cup"].values, classed()["Cup"].thing.info, roles()["Cup"]) == ({}, None, "AUTO")


def test_without_a_goal_no_class_reaches_the_shot_and_no_broken_text_stops_it(crowd):
    add_classed("Cup", "Glass")
    add_text("object {", "mine.bcool")
    with pytest.raises(FootfallError, match=r'"mine.bcool", line 1, column 8'):
        shot()
    crowd.goals[0].enabled = False
    assert (shot().lore, shot().crowds[0].mind) == (Lore(), None)


@pytest.mark.parametrize(
    ("kind", "implied"),
    [("Key", "PROP"), ("TicketDoor", "DOOR"), ("Seat", "SEAT"), ("TicketCounter", "COUNTER"), ("Tap", "NONE")],
)
def test_a_class_implies_a_kind_for_as_long_as_it_is_there(scene, kind, implied):
    thing = add_classed("Object", kind)
    assert thing.footfall_kind == implied
    ops.clear_class(object="Object")
    assert (thing.footfall_class, thing.footfall_kind) == ("", "NONE")


@pytest.mark.parametrize("mark", ["EXHIBIT", "SEAT", "NONE"])
def test_the_artists_own_mark_outlasts_the_class(crowd, mark):
    thing = add_classed("Throne", "Seat")
    ops.inform(kind=mark, object="Throne")
    shot()
    assert thing.footfall_kind == mark
    ops.clear_class(object="Throne")
    assert thing.footfall_kind == mark


def test_the_kind_follows_a_class_text_but_not_while_that_is_broken(crowd):
    add_text("object Vase inherits Thing {}", "mine.bcool")
    vase = add_classed("Ming", "Vase")
    add_text("object Vase inherits Carriable {}", "mine.bcool")
    assert classed()["Ming"].thing.info.purpose == Purpose.PROP
    add_text("object Vase inherits", "mine.bcool")
    reading_of(bpy.context.scene)
    assert vase.footfall_kind == "PROP"
    bpy.data.texts.remove(bpy.data.texts["mine.bcool"])
    with pytest.raises(FootfallError, match='"Ming" has the class "Vase", which no text defines'):
        shot()


@pytest.mark.parametrize("shape", ["AREA", "BOX", "SPOT"])
def test_an_added_place_is_four_metres_wide_and_neither_scenery_nor_rendered(crowd, scene, shape):
    before = roles()
    ops.add_place(name="Kitchen", shape=shape)
    zone = classed()["Kitchen"].thing
    assert (np.ptp(zone.points[:, 0]) if zone.shapes else 2 * zone.size[0]) == pytest.approx(4)
    assert roles() == before
    assert bpy.context.object.hide_render or bpy.context.object.type == "EMPTY"


def test_a_bare_box_leaves_the_render_while_the_ground_stays_floor_and_furniture_is_no_part_of_it(crowd):
    box, ground = add_box("Pantry", 1, 1, 3, 3), add_quad("Yard", 8, -4, 12, 4)
    add_box("Table", 9, 0, 10, 1, 0, 0.8, parent=ground)
    for thing in (box, ground):
        ops.set_class(kind="Place", object=thing.name)
    assert (box.hide_render, ground.hide_render) == (True, False)
    assert [roles().get(name) for name in ("Pantry", "Yard", "Table")] == [None, "MARKER", "AUTO"]
    assert len(classed()["Yard"].thing.shapes) == 1


def test_a_relation_survives_renames_and_copies_whatever_the_names(crowd, scene):
    key, door = add_classed("Key", "CutKey"), add_classed("Gate", "Door", 4)
    ops.add_relation(name="fits", object="Key", other="Gate")
    door.name = 'Porte d\'entrée "A" \\ 1'
    scene.collection.objects.link(key.copy())
    assert world().truths["fits", False] == {("Key", door.name), ("Key.001", door.name)}


def test_a_relation_that_has_lost_its_object_says_so(crowd, scene):
    key, door = add_classed("Key", "CutKey"), add_classed("Gate", "Door", 4)
    ops.add_relation(name="fits", object="Key", other="Gate")
    for spoil, words in (
        (lambda: ops.set_class(kind="Tap", object="Gate"), "is between CutKey and Door, not CutKey and Tap"),
        (lambda: scene.collection.objects.unlink(door), 'names "Gate", which is not in the scene'),
        (lambda: bpy.data.objects.remove(door), "lacks an object"),
    ):
        spoil()
        with pytest.raises(FootfallError, match=f'The relation "fits" of "Key" {words}'):
            shot()
    select_only(bpy.context, key)
    ops.remove_relation()
    assert shot().lore.facts == ()


def test_copying_gives_the_class_the_properties_and_the_relations(crowd):
    key, _ = add_classed("Key", "CutKey"), add_classed("Gate", "Door", 4)
    ops.add_relation(name="fits", object="Key", other="Gate")
    ops.set_property(name="taken", object="Key")
    select_only(bpy.context, key)
    add_box("Spare", 0, 2, 0.1, 2.1).select_set(True)
    ops.copy_class()
    assert world().holds(Fact("fits", ("Spare", "Gate")))
    assert world().holds(Fact("taken", ("Spare",), True))


def test_a_hidden_object_counts_and_a_classed_empty_is_no_slot_of_its_parent(crowd, scene):
    bar = add_classed("Bar", "Counter")
    add_object("Spout", parent=bar, hide_viewport=True, hide_render=True)
    ops.set_class(kind="Tap", object="Spout")
    assert (classed()["Spout"].parent, bar.footfall_class, slots_in(scene)) == ("Bar", "Counter", {})


def test_a_linked_object_keeps_the_class_of_its_own_file(crowd, scene, tmp_path):
    cup = add_classed("Cup", "Glass")
    bpy.data.libraries.write(str(tmp_path / "props.blend"), {cup})
    with bpy.data.libraries.load(str(tmp_path / "props.blend"), link=True) as (_, wanted):
        wanted.objects = ["Cup"]
    scene.collection.objects.link(wanted.objects[0])
    with pytest.raises(FootfallError, match='2 objects with a class are named "Cup"'):
        shot()
    bpy.data.objects.remove(cup)
    assert classed()["Cup"].kind == "Glass"
    with pytest.raises(RuntimeError, match='"Cup" is linked'):
        ops.clear_class(object="Cup")


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: ops.set_class(kind="Glas", object="Pillar"), 'There is no class "Glas": did you mean "Glass"'),
        (lambda: ops.set_class(kind="Person", object="Pillar"), "is a class of people"),
        (lambda: ops.set_property(name="full", object="Pillar"), 'has the property "full"'),
        (lambda: ops.add_relation(name="fits", object="Pillar"), 'can begin no relation "fits"'),
    ],
)
def test_a_wrong_request_is_refused_with_the_remedy(crowd, call, words):
    with pytest.raises(RuntimeError, match=words):
        call()
