"""Informed objects, from the sidebar to the simulation."""

import bpy
import numpy as np
import pytest
from directed import acts_of, visits
from sets import add_behavior, add_box, add_collection, add_object, add_room, add_text, roles, simulated, stale

from footfall.operators import following
from footfall.scene import slots, status
from footfall.scene.objects import select_only
from footfall.scene.read.scenery import read_scenery
from footfall.scene.read.shot import read_shot
from footfall.sim.acts import Deed
from footfall.sim.progress import finish

ops = bpy.ops.footfall
BOW = """machine bow : at_slot "Bow" {
    parameter duration = 1
    state there { entry { play("CLAP") } }
}"""


@pytest.fixture
def bench(scene):
    add_room(count=2, frames=800)
    bench = add_box("Bench", -3, 3.5, -1.1, 4, 0, 0.45)
    select_only(bpy.context, bench)
    ops.inform(kind="SEAT")
    return bench


def outline(thing):
    return slots.SURVEYS.of(bpy.context.scene).outlines[thing.session_uid]


def test_a_marked_seat_offers_sitting_with_the_artists_values(bench):
    bench.footfall_offer.set(duration=2, pose="READ")
    add_behavior("use_object", "Bench")
    recording = simulated()
    sits = acts_of(recording, Deed.SIT)
    assert (len(sits), recording.problems, recording.cues) == (2, (), ("READ",))
    assert (sits["end"] - sits["start"] < 5).all()
    assert sits["point"][:, 1:] + recording.origin[1:] == pytest.approx(np.array([[3.5, 0.45]] * 2), abs=0.01)


def test_an_object_offers_the_artists_own_machine_at_a_slot_that_is_placed_by_hand(bench, scene):
    add_text(BOW)
    ops.inform(kind="EXHIBIT")
    ops.offer(machine="bow")
    scene.cursor.location = (-2, 2, 0)
    ops.add_slot()
    add_behavior("use_object", "Bench")
    recording = simulated()
    for agent in range(2):
        (_, _), (start, _), (end, state) = visits(recording, "bow", agent)
        sample = int(5 * (start + end))
        assert state == "over"
        assert recording.positions[sample, agent] == pytest.approx([-2, 2, 0], abs=0.02)
        assert np.sin(recording.headings[sample, agent]) == pytest.approx(1, abs=0.01)


def test_all_that_is_said_of_an_object_in_use_makes_the_simulation_stale(bench, scene):
    scene.frame_end = 10
    add_behavior("use_object", "Bench")
    edits = (
        lambda: setattr(bench, "footfall_slots", 1),
        lambda: bench.footfall_offer.set(duration=3),
        lambda: ops.offer(machine="admire"),
        lambda: ops.inform(kind="COUNTER"),
        ops.add_slot,
        lambda: setattr(bpy.context.object, "location", (0, 2, 0)),
    )
    for edit in edits:
        simulated()
        assert stale() == set()
        edit()
        assert "simulation" in stale()
    simulated()
    bench.name = "Renamed"
    assert stale() == set()


def test_doors_and_props_do_not_block_the_floor_and_like_offers_are_read_once(bench, scene):
    things = add_collection("Things")
    for name, x in (("Door", 2), ("Cup", 3), ("A", 4), ("B", 5), ("C", 6)):
        add_box(name, x, 3, x + 0.4, 3.4, 0, 0.45, into=things)
    add_box("Handle", 2, 3, 2.1, 3.1, parent=bpy.data.objects["Door"], into=things)
    ops.inform(kind="SEAT", collection="Things")
    ops.inform(kind="DOOR", object="Door")
    ops.inform(kind="PROP", object="Cup")
    bpy.data.objects["C"].footfall_offer.set(duration=1)
    assert {"Door", "Handle", "Cup"}.isdisjoint(roles())
    assert {"A", "Bench"} <= roles().keys()
    add_behavior("use_object", "Things")
    shot = read_shot(scene, read_scenery(scene))
    offered = {one.name: shot.offers[one.info.offer] for one in shot.crowds[0].behaviors[1].values["objects"].things}
    assert len(shot.offers) == 4
    assert {name: (offer.machine, dict(offer.values)) for name, offer in offered.items()} == {
        "A": ("take_seat", {}),
        "B": ("take_seat", {}),
        "C": ("take_seat", {"duration": 1}),
        "Cup": ("pick_up", {}),
        "Door": ("go_through", {}),
    }


def test_a_marking_is_copied_to_the_selected_objects(bench):
    other = add_box("Other", 1, 3, 2, 4, 0, 0.45)
    bench.footfall_slots = 2
    bench.footfall_offer.set(duration=7)
    other.select_set(True)
    ops.copy_informed()
    assert (other.footfall_kind, other.footfall_slots, other.footfall_offer.value("duration")) == ("SEAT", 2, 7)


def test_the_picture_of_the_slots_follows_edits_and_names_an_object_that_has_none(bench, scene):
    high = add_box("High", 2, 2, 3, 3, 0, 1.6)
    ops.inform(kind="SEAT", object="High")
    assert finish(slots.find_slots(scene)).warnings[0].startswith('"High" has no seat that people can get to')
    status.refresh(scene)
    assert (outline(bench).room, outline(high).room, slots.SURVEYS.is_stale(scene)) == (3, 0, False)
    ops.inform(kind="COUNTER", object="Bench")
    status.refresh(scene)
    assert slots.SURVEYS.is_stale(scene)
    for _ in range(50):
        following._begin_if_due(scene) if not following._updates else following._advance(scene, following._updates[0])
    assert (outline(bench).room, slots.SURVEYS.is_stale(scene)) == (1, False)
    assert np.ptp(outline(bench).lines[..., 1]) > 4


def test_mistakes_name_the_object_and_the_remedy(bench):
    with pytest.raises(RuntimeError, match='"walk" cannot be offered: pick a machine that has a parameter "place"'):
        ops.offer(machine="walk")
    text = add_text(BOW)
    ops.offer(machine="bow")
    add_behavior("use_object", "Bench")
    bpy.data.texts.remove(text)
    with pytest.raises(RuntimeError, match=r'offer of "Bench".*"bow".*pick another'):
        ops.simulate()
    select_only(bpy.context, add_object("Plain"))
    with pytest.raises(RuntimeError, match="Select an informed object"):
        ops.add_slot()


def test_a_marked_prop_is_picked_up_and_baked(bench, scene):
    cup = add_box("Cup", -2, 3.55, -1.92, 3.63, 0.45, 0.57)
    select_only(bpy.context, cup)
    ops.inform(kind="PROP")
    scene.frame_end, scene.footfall.crowds[0].count = 300, 1
    assert add_behavior("use_object").value("objects") == cup
    assert [prop.name for prop in simulated().props] == ["Cup"]
    ops.bake()
    assert (cup.hide_render, stale()) == (True, set())
    cup.name = "Mug"
    assert "simulation" in stale()
