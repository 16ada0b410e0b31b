"""The sidebar and the preview, as far as they go without a window."""

from dataclasses import replace
from types import SimpleNamespace

import bpy
import numpy as np
import pytest
import rigging
from layouts import Layout
from sets import add_behavior, add_object, add_room, add_text, simulated
from walks import level, record, seconds

from footfall.operators.crowds import bring_into_view
from footfall.operators.long import LongOperator
from footfall.panels import bake, widgets
from footfall.panels.directing import is_idle
from footfall.panels.figures import crowd_color, figure, placements
from footfall.panels.topics import topics
from footfall.scene import status
from footfall.scene.properties.fields import title_of
from footfall.scene.properties.values import parameters_of
from footfall.sim.paths.links import Kind
from footfall.sim.progress import Progress
from footfall.sim.recording import TRIP


@pytest.fixture
def sidebar(scene, monkeypatch):
    monkeypatch.setattr(widgets, "_letters_a_line", lambda text: 1000)

    def words():
        status.refresh(scene)
        panel = SimpleNamespace(layout=Layout())
        menus = ("FOOTFALL_MT_",) * bool(scene.footfall.crowds)
        for kind in (getattr(bpy.types, name) for name in dir(bpy.types) if name.startswith(("FOOTFALL_PT_", *menus))):
            if not hasattr(kind, "poll") or kind.poll(bpy.context):
                for method in {"draw", "draw_header", "draw_header_preset"} & set(vars(kind)):
                    getattr(kind, method)(panel, bpy.context)
        for kind in ("crowds", "profiles", "areas", "links", "pins", "check_results"):
            for entry in getattr(scene.footfall, kind):
                getattr(bpy.types, f"FOOTFALL_UL_{kind}").draw_entry(None, panel.layout, entry)
        for entry in (entry for crowd in scene.footfall.crowds for entry in crowd.behaviors):
            bpy.types.FOOTFALL_UL_behaviors.draw_entry(None, panel.layout, entry)
        return " ".join(panel.layout.words)

    return words


def test_the_sidebar_says_what_comes_next_at_each_step(scene, sidebar):
    assert "Makes a start and a goal" in sidebar()
    crowd = add_room(count=3, frames=12)
    bpy.context.view_layer.objects.active = crowd.source
    simulated()
    assert "Play or scrub to preview" in sidebar()
    assert "Makes 3 armatures, in about 1 MB" in sidebar()
    bpy.ops.footfall.bake()
    assert "3 people baked" in sidebar()
    assert "Stale" not in sidebar()
    crowd.count = 500
    assert sidebar().count("Stale") == 2
    assert simulated().problems[0].message in sidebar()
    scene.collection.objects.unlink(crowd.goal)
    assert '"Exit" is not in the scene' in sidebar()
    bpy.data.objects.remove(crowd.goal)
    assert "Pick the goal" in sidebar()


def test_the_sidebar_shows_mistakes_in_areas_and_links_and_the_checks_results(scene, sidebar):
    add_room()
    for name in ("add_area", "add_volume", "add_link", "add_pin", "build_floor", "check"):
        getattr(bpy.ops.footfall, name)()
    assert "Adult: Start → Exit" in sidebar()
    scene.footfall.areas[0].cost, scene.footfall.areas[0].access = -1, "ONLY"
    scene.collection.objects.unlink(scene.footfall.links[0].end)
    assert "Cost is -1" in sidebar()
    assert '"Jump End" is not in the scene' in sidebar()


def test_a_running_job_shows_its_progress_and_keeps_the_others_out(scene, sidebar, monkeypatch):
    add_room()
    monkeypatch.setattr(LongOperator, "progress", Progress(0.4, "Walking"))
    monkeypatch.setattr(LongOperator, "running", "footfall.simulate")
    assert "40%" in sidebar()
    with pytest.raises(RuntimeError, match="Footfall is busy"):
        bpy.ops.footfall.build_floor()


def test_the_preview_shows_those_who_are_present_in_their_crowds_colors(scene):
    add_room(count=3)
    bpy.ops.footfall.add_crowd(source="Exit", goal="Start", count=2)
    scene.footfall.crowds[1].delay = 1
    recording = simulated()
    assert len(placements(recording, 0.5)) == 3
    rows = placements(recording, 2)
    assert rows[:, 0, :3] + recording.origin == pytest.approx(recording.positions[20], abs=1e-4)
    assert np.sign(np.cos(rows[:, 0, 3])).tolist() == [1, 1, 1, -1, -1]
    assert rows[:, 1, :3] == pytest.approx(np.array([crowd_color(key) for key in (0, 0, 0, 1, 1)]))
    triangles, white = figure()
    assert (triangles[white][..., 0] > 0).all()


def test_the_preview_sinks_a_swimmer_to_the_neck():
    recording = record(level(), seconds(6), 0, 0)
    recording = replace(recording, trips=np.array([(0, Kind.SWIM, 20, 50)], TRIP))
    heights = [placements(recording, time)[0, 0, 2] for time in (1, 3.5, 6)]
    assert heights == pytest.approx([0, -1.4, 0])


def test_the_list_of_links_says_which_one_the_floor_left_out(scene, sidebar):
    add_room()
    bpy.ops.footfall.add_link()
    scene.footfall.links[0].end.location.z = 30
    bpy.ops.footfall.build_floor()
    assert sidebar().count('The link "Jump" is left out') == 2
    scene.footfall.links[0].end.location.z = 0
    assert sidebar().count('The link "Jump" is left out') == 1


def test_every_machine_of_the_menu_is_added_and_drawn_and_says_what_it_lacks(scene, sidebar):
    crowd = add_room()
    names = [name for names in topics().values() for name in names]
    assert ({"walk", "sit", "chat"} < set(names), {"behavior", "take_seat"} & set(names)) == (True, set())
    for name in names:
        line = add_behavior(name)
        assert all(title_of(one.name) in sidebar() for one in parameters_of(line)[:1])
    add_behavior("sit")
    assert '"Sit 2" has no Objects: pick an object or a collection' in sidebar()
    crowd.behaviors.clear()
    assert "people stand where they appear" in sidebar()


def test_a_mistake_in_a_text_is_shown_with_a_way_to_it(scene, sidebar):
    add_room(frames=2)
    add_text("machine mine {\n    state a { entry { wiat() } }\n}")
    add_behavior("mine")
    assert "Go to Line" not in sidebar()
    with pytest.raises(RuntimeError):
        simulated()
    assert 'line 2, column 23: there is no sense or action "wiat"' in sidebar()
    add_text("\n\nmachine mine {")
    assert ("Go to Line 3" in sidebar(), "wiat" in sidebar()) == (True, False)


def test_the_characters_panel_shows_measures_bones_and_mistakes(scene, sidebar):
    assert "Select a rigged character" in sidebar()
    for armature, limb in ((rigging.quadruped(), "Front Thigh"), (rigging.mixamo(), "Upper Arm")):
        bpy.ops.footfall.add_character(armature=armature.name)
        assert limb in sidebar()
    entry = scene.footfall.characters[-1]
    assert "1.80 m tall, with a radius of 0.23 m. Walks 1.34 m/s" in sidebar()
    assert "Faces -Y" in sidebar()
    entry.bones.shin_left = ""
    assert "set Left Shin" in sidebar()
    layout = Layout()
    for each in scene.footfall.characters:
        bpy.types.FOOTFALL_UL_characters.draw_entry(None, layout, each)
    assert [word for word in layout.words if word] == ["1.90 m"]


def test_the_sidebar_shows_a_casts_means_its_wardrobe_and_what_is_left_to_do(scene, sidebar):
    crowd = add_room(count=1, frames=2)
    crowd.height, crowd.speed = 1.5, 2
    assert "Mean height 1.50 m, speed 2.00 m/s" in sidebar()
    bpy.ops.footfall.add_to_cast(character=rigging.mixamo().name)
    bpy.data.objects["Mixamo Body"].data.materials.append(bpy.data.materials.new("Cloth"))
    simulated()
    bpy.ops.footfall.bake()
    for kind in ("GROUP", "PART", "COLOR"):
        bpy.ops.footfall.add_to_wardrobe(kind=kind)
    scene.footfall.characters[0].wardrobe.colors[0].mode = "PALETTE"
    for words in ("Add Part", "Add Color", "have changed: bake again", 'The original of "Mixamo" renders too'):
        assert words in sidebar()


def test_the_buttons_name_the_character_that_they_would_take(scene, sidebar):
    add_room()
    assert "Add Crowd of" not in sidebar()
    rigging.mixamo().select_set(True)
    assert "Add Crowd of Mixamo" in sidebar()
    bpy.ops.footfall.add_character()
    assert "Add to the Cast of Crowd 1" in sidebar()
    bpy.ops.footfall.add_to_cast(character="Mixamo")
    assert "Add to the Cast" not in sidebar()


def test_behaviors_are_told_apart_and_their_warnings_fold_away(scene, sidebar):
    add_room(frames=3)
    for machine in ("watch", "touch"):
        add_behavior(machine, "Pillar", spread=0)
    assert "Pillar" in sidebar()
    assert len(simulated().problems) == 2
    assert "2 Problems" in sidebar()


def test_the_sidebar_shows_what_an_informed_object_offers_and_its_room(scene, sidebar):
    add_room()
    bpy.context.view_layer.objects.active = bpy.data.objects["Pillar"]
    assert "Give a crowd Use Object" in sidebar()
    bpy.ops.footfall.inform(kind="COUNTER")
    bpy.ops.footfall.find_slots()
    assert all(words in sidebar() for words in ("Be Served", "Pose", "Room for 1 at a time"))
    bpy.ops.footfall.add_slot()
    assert "1 by hand" in sidebar()


def test_what_only_objects_offer_is_not_for_a_crowds_list(scene):
    add_room()
    text = add_text("machine applaud : at_slot {}  machine amble : walk {}")
    assert {"take_seat", "applaud", "amble"} & {name for names in topics().values() for name in names} == {"amble"}
    panel = SimpleNamespace(layout=Layout())
    bpy.types.FOOTFALL_PT_text.draw(panel, SimpleNamespace(edit_text=text, scene=scene))
    assert [word for word in panel.layout.words if word.startswith("Add ")] == ["Add amble to Crowd 1"]


def test_the_sidebar_says_when_couples_lack_their_behavior(scene, sidebar):
    crowd = add_room()
    bpy.context.view_layer.objects.active = scene.objects["Pillar"]
    crowd.parties.couples = 0.5
    assert "Keep Together, under Behaviors" in sidebar()
    crowd.behaviors[1].enabled = False
    assert "They will drift apart" in sidebar()


def test_the_sidebar_offers_only_what_can_apply(scene, sidebar):
    crowd = add_room()
    scene.camera = add_object("Lens", bpy.data.cameras.new("Lens"))
    line = add_behavior("keep_clear")
    (depth,) = (one for one in parameters_of(line) if one.name == "depth")
    assert "Add Zone" in sidebar() and is_idle(line, depth)
    line.set(zone=scene.camera)
    assert "Add Zone" not in sidebar() and not is_idle(line, depth)
    crowd.placement.mode = "RANKS"
    assert "March in These Ranks" in sidebar()
    add_behavior("march")
    assert "March in These Ranks" not in sidebar()
    crowd.entrance.mode = "EMITTER"
    assert "fills no seats or ranks" in sidebar()


def test_the_view_goes_to_a_new_flock_though_it_has_no_goal(scene):
    bpy.ops.footfall.add_crowd(character="Pigeon")
    flock, view = scene.footfall.crowds[0], SimpleNamespace(view_perspective="PERSP")
    bring_into_view(SimpleNamespace(type="VIEW_3D", region_3d=view), flock)
    assert view.view_location == flock.source.location and view.view_distance > 10


def test_a_deleted_goal_has_no_share_and_a_cue_lists_the_triggers_events(scene, sidebar):
    add_room()
    add_behavior("trigger", event="bang")
    add_behavior("choose_goal", cue="event")
    for _ in range(3):
        bpy.ops.footfall.add_target()
    scene.collection.objects.unlink(bpy.context.object)
    assert (sidebar().count("50%"), 'Triggers raise "bang"' in sidebar()) == (2, True)


def test_each_way_of_adding_a_crowd_says_what_to_select(scene):
    chosen = bpy.context.window_manager.operator_properties_last("footfall.add_crowd")
    chosen.placement = "SEATS"
    assert bpy.types.FOOTFALL_OT_add_crowd.description(bpy.context, chosen).endswith("Select the seats first")
    chosen.property_unset("placement")


@pytest.mark.parametrize("text", [*bake.COSTS.values(), "iiii iiii iiii iiii iiii iiii WWWW WWWW WWWW WWWW WWWW"])
def test_no_line_of_a_paragraph_is_wider_than_the_sidebar(text, monkeypatch):
    preferences = SimpleNamespace(system=SimpleNamespace(ui_scale=1), ui_styles=bpy.context.preferences.ui_styles)
    context = SimpleNamespace(preferences=preferences, region=SimpleNamespace(width=280))
    monkeypatch.setattr(widgets, "bpy", SimpleNamespace(context=context))
    widgets.paragraph(layout := Layout(), text, "INFO")
    assert " ".join(layout.words).split() == text.split()
    assert 100 < max(map(widgets._pixels, layout.words)) <= 280 - widgets._MARGINS


def test_a_long_label_gets_more_of_the_width(scene):
    widgets.settings_column(short := Layout(), scene.footfall, ("preroll",))
    widgets.settings_column(long := Layout(), scene.footfall.steering, ("rate",))
    assert ("Pre-roll" in short.words, "Steps per Second" in long.words) == (False, True)
