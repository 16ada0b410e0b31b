"""Goals from the sidebar: its panels, its jobs, and a simulation of what it sets."""

from types import SimpleNamespace

import bpy
import numpy as np
import pytest
import rigging
from casts import rigs_of
from layouts import Layout
from minded import actions_of, reachers, thoughts_of
from sets import add_box, add_quad, add_room, add_text, simulated

from footfall.panels import widgets
from footfall.panels.viewport.places import labels_of
from footfall.scene import reasoning, status
from footfall.scene.objects import select_only
from footfall.scene.write.baked import PART
from footfall.sim.progress import finish
from footfall.sim.thoughts import Event

ops = bpy.ops.footfall


@pytest.fixture(autouse=True)
def unwrapped(monkeypatch):
    monkeypatch.setattr(widgets, "_letters_a_line", lambda text: 1000)


def drawn(name):
    status.refresh(bpy.context.scene)
    panel = SimpleNamespace(layout=Layout())
    getattr(bpy.types, f"FOOTFALL_{name}").draw(panel, bpy.context)
    return panel.layout


def words(name):
    return " ".join(filter(None, drawn(name).words))


def press(name, text):
    ((operator, values),) = [(operator, values) for operator, label, values in drawn(name).buttons if label == text]
    return getattr(ops, operator)(**vars(values))


def add_classed(name, kind, *box):
    thing = add_box(name, *box)
    select_only(bpy.context, thing)
    press("MT_set_class", kind)
    return thing


@pytest.fixture
def crowd(scene):
    """One person, a glass on a table, and a tap."""
    crowd = add_room(count=1, frames=900)
    add_box("Table", -4, 3, -3, 3.8, 0, 0.75)
    add_classed("Cup", "Glass", -3.55, 3.1, -3.47, 3.18, 0.75, 0.87)
    add_classed("Sink", "Tap", 3, 3, 3.8, 3.8, 0, 1.1)
    return crowd


def add_rooms():
    for name, west in (("West", -8), ("East", 0)):
        ops.set_class(kind="Place", object=add_quad(name, west, -4, west + 8, 4, 0.01).name)


@pytest.mark.parametrize("planner", ["SELECT", "GOAP"])
def test_a_goal_from_the_menu_is_acted_out(crowd, planner):
    press("MT_add_goal", "Have a Full Glass")
    crowd.mind.planner = planner
    recording = simulated()
    assert (actions_of(recording), reachers(recording)) == (["take", "fill"], [0])


def test_the_menu_offers_only_what_the_scene_has_the_classes_for(crowd):
    assert "Have a Ticket" not in words("MT_add_goal")
    add_classed("Desk", "TicketCounter", 0, 3, 1, 3.8, 0, 1)
    add_rooms()
    press("MT_add_goal", "Keep out of East")
    assert "Have a Ticket" in words("MT_add_goal")
    assert (crowd.goals[0].facts, crowd.goals[0].aim) == ("at(me, East)", "AVOID")


def test_a_property_set_in_the_panel_changes_the_plan(crowd):
    press("MT_add_goal", "Drink")
    select_only(bpy.context, bpy.data.objects["Cup"])
    press("PT_classes", "Full")
    assert actions_of(simulated()) == ["take", "drink"]


def test_a_starting_fact_from_the_menu_leaves_nothing_to_do(crowd):
    press("MT_add_goal", "Drink")
    press("MT_add_start", "Not Thirsty")
    crowd.mind.starts[0].share = 1
    recording = simulated()
    assert (actions_of(recording), reachers(recording)) == ([], [0])


def test_a_mistake_in_typed_facts_shows_at_once_and_stops_the_simulation(crowd):
    ops.add_goal(facts="holds(me, Cupp)")
    assert 'At letter 11, there is no instance or class "Cupp": did you mean "Cup"' in words("PT_goals")
    with pytest.raises(RuntimeError, match='"Cupp"'):
        ops.simulate()
    crowd.goals[0].facts = "holds(me, Cup)"
    assert "At letter" not in words("PT_goals")


def test_facts_follow_a_renamed_object(crowd):
    ops.add_goal(facts="holds(me, Cup)")
    bpy.data.objects["Cup"].name = "Verre à eau"
    assert actions_of(simulated()) == ["take"]
    assert crowd.goals[0].facts == 'holds(me, "Verre à eau")'


@pytest.mark.parametrize(
    "change",
    [
        lambda crowd: setattr(crowd.goals[0], "importance", 0.9),
        lambda crowd: setattr(crowd.mind, "knowledge", "FIXTURES"),
        lambda crowd: ops.set_property(name="full", object="Cup"),
        lambda crowd: ops.clear_class(object="Sink"),
        lambda crowd: add_text("Thing weather", "mine.world"),
    ],
)
def test_whatever_people_reason_about_makes_the_simulation_stale(crowd, scene, change):
    scene.frame_end = 24
    ops.add_goal(facts="thirsty")
    simulated()
    assert not status.refresh(scene).simulation_is_stale
    change(crowd)
    assert status.refresh(scene).simulation_is_stale


def test_the_example_of_new_classes_is_acted_out(crowd):
    ops.new_classes()
    add_classed("Reading Lamp", "Lamp", 0, 3, 0.3, 3.3, 0, 1.3)
    press("MT_add_goal", "Lamplighter")
    recording = simulated()
    ((time, _),) = thoughts_of(recording, Event.SUCCEEDED)
    assert actions_of(recording) == ["switch_on"]
    assert recording.positions[round(time * recording.rate), 0, :2] == pytest.approx((0.15, 3.15), abs=1)


def test_a_relation_is_added_and_picked_in_the_panel(crowd):
    key = add_classed("Latchkey", "CutKey", -3.9, 3.1, -3.85, 3.15, 0.75, 0.77)
    press("PT_classes", "Fits Door")
    assert "lacks an object" in words("PT_classes")
    key.footfall_relations[0].others[0].object = add_classed("Gate", "Door", 0, -1, 0.05, 0, 0, 2)
    select_only(bpy.context, key)
    assert "The relation" not in words("PT_classes")


def test_places_are_shown_with_their_ways_and_follow_edits(crowd, scene):
    assert not ops.show_places.poll()
    ops.add_goal(facts="thirsty")
    add_rooms()
    ops.show_places()
    east, west, way = (key.text for _, key, _ in labels_of(scene, reasoning.PLACES.of(scene)))
    assert (east, west, float(way.removesuffix(" m"))) == ("East", "West", pytest.approx(8, abs=1.5))
    select_only(bpy.context, cup := bpy.data.objects["Cup"])
    assert "It is in West" in words("PT_classes")
    cup.location.x += 7
    bpy.context.view_layer.update()
    status.refresh(scene)
    assert reasoning.PLACES.is_stale(scene)
    finish(reasoning.follow_edits(scene))
    assert "It is in East" in words("PT_classes")
    ops.hide_places()
    assert "It is in" not in words("PT_classes")


def test_the_cost_report_tells_a_shot_in_which_costs_matter_from_one_in_which_they_do_not(crowd, scene):
    ops.add_goal(facts="holds(me, Glass)")
    ops.compare_costs()
    assert "The costs do not matter" in bpy.data.texts["costs.txt"].as_string()
    add_box("Far Table", 6, 3, 7, 3.8, 0, 0.75)
    add_classed("Beaker", "Glass", 6.5, 3.1, 6.58, 3.18, 0.75, 0.87)
    ops.compare_costs()
    assert "The costs matter: " in bpy.data.texts["costs_2.txt"].as_string()
    assert status.refresh(scene).simulation is None


def test_the_lists_show_each_lines_number_or_that_it_is_wrong(crowd, scene):
    for facts in ("me.served", "me.servd"):
        ops.add_goal(facts=facts, importance=0.7)
        ops.add_start(facts=facts, share=0.25)
    status.refresh(scene)
    for kind, entries, number in (("goals", crowd.goals, "0.7 "), ("starts", crowd.mind.starts, "25%")):
        rows = [Layout() for _ in entries]
        for row, entry in zip(rows, entries, strict=True):
            getattr(bpy.types, f"FOOTFALL_UL_{kind}").draw_entry(None, row, entry)
        assert [number in row.words for row in rows] == [True, False]
    assert 'did you mean "served"' in words("PT_people")


def test_an_imported_rig_acts_a_goal_out_and_is_baked(crowd, scene):
    ops.add_to_cast(character=rigging.mixamo().name)
    for actor in list(crowd.cast)[:-1]:
        actor.weight = 0
    press("MT_add_goal", "Have a Glass")
    scene.frame_end = 240
    assert reachers(simulated()) == [0]
    ops.bake()
    scene.frame_set(scene.frame_end)
    (rig,) = rigs_of(scene)
    (cup,) = (one for one in scene.objects if one.get(PART, one.name) == "Cup" and not one.hide_render)
    middle = np.mean([cup.matrix_world @ vertex.co for vertex in cup.data.vertices], axis=0)
    assert np.linalg.norm(middle - rig.matrix_world @ rig.pose.bones["mixamorig:RightHand"].head) < 0.2
