"""The workbench's tools and updates, driven without a window."""

import bpy
import numpy as np
import pytest
from sets import add_box, add_object, add_quad

from footfall.operators import following
from footfall.scene import status
from footfall.scene.units import length_text
from footfall.scene.workbench import benches, clicks, questions

DOWN = np.array([0, 0, -1.0])


def open_house(scene, unit=1.0):
    """A ground floor with a low beam, and a deck 3 m over its east half."""
    scene.unit_settings.scale_length = unit
    for thing in (
        add_quad("Ground", -6, -4, 6, 4),
        add_quad("Deck", 0, -4, 6, 4, 3),
        add_box("Beam", -5, 2, -4, 3, 1, 1.2),
    ):
        thing.scale = (1 / unit,) * 3
    bpy.ops.footfall.open_workbench()
    return scene.footfall.workbench


def settled(scene):
    """What the timers do in a window."""
    status.refresh(scene)
    while following.tick() < following.IDLE_SECONDS:
        pass
    return benches.bench_of(scene)


def clicked_height(scene):
    return clicks.spot_along(scene, benches.bench_of(scene), np.array([3, 1, 20.0]), DOWN)[0][2]


@pytest.mark.parametrize("unit", [1, 0.01])
def test_a_click_passes_what_is_hidden_or_above_the_isolated_storey(scene, unit):
    settings = open_house(scene, unit)
    assert clicked_height(scene) == pytest.approx(3)
    for by, height, text in ((-1, 0, "1 of 2, at 0.00 m"), (1, 3, "2 of 2, at 3.00 m"), (1, 3, "2 of 2, at 3.00 m")):
        bpy.ops.footfall.step_storey(by=by)
        assert clicked_height(scene) == pytest.approx(height, abs=1e-5)
        assert questions.storey_text(scene, benches.bench_of(scene)) == f"Storey {text}"
    settings.isolate, settings.low, settings.high = "RANGE", 1 / unit, -1 / unit
    assert clicked_height(scene) == pytest.approx(0, abs=1e-5)
    settings.isolate = "ALL"
    bpy.data.objects["Deck"].hide_set(True)
    assert clicked_height(scene) == pytest.approx(0, abs=1e-5)


def test_a_click_in_x_ray_passes_a_ceiling(scene):
    add_quad("Ceiling", -6, -4, 6, 4, 6).rotation_euler.x = np.pi
    bpy.data.objects["Ceiling"].location.z = 12
    settings = open_house(scene)
    assert clicked_height(scene) == pytest.approx(6, abs=1e-4)
    settings.isolate = "X_RAY"
    assert clicked_height(scene) == pytest.approx(3)


def test_the_probe_reads_in_the_scenes_units(scene):
    settings = open_house(scene, 0.01)
    scene.unit_settings.length_unit = "CENTIMETERS"
    settings.start, settings.goal, settings.show_probe = (-300, 0, 0), (370, 0, 0), True
    readings = questions.readings_of(scene, questions.finding_of(scene, benches.bench_of(scene)))
    assert (readings["Length"], readings["Time"]) == ("670 cm", "5.0 s")
    assert settings.gap_width == pytest.approx(120)
    settings.goal = (370, 0, 300)
    assert "no floor joins" in questions.finding_of(scene, benches.bench_of(scene)).reason
    scene.unit_settings.system = "IMPERIAL"
    assert length_text(scene, 0.9144) == "3.00 ft"


def test_the_object_to_blame_is_selected(scene):
    settings = open_house(scene)
    settings.spot, settings.show_answer = (-4.5, 2.5, 0), True
    bpy.ops.footfall.select_blamed()
    assert [thing.name for thing in bpy.context.selected_objects] == ["Beam"]
    bpy.data.objects["Beam"].hide_set(True)
    with pytest.raises(RuntimeError, match='"Beam" cannot be selected'):
        bpy.ops.footfall.select_blamed()


def test_an_island_is_dropped_and_brought_back_with_no_new_cutting(scene):
    open_house(scene).auto_update = False
    whole = benches.bench_of(scene).floor.whole
    for keeps, lost in ((False, 48), (True, 0)):
        bpy.ops.footfall.pin_island(location=(3, 1 + keeps, 3), keeps=keeps)
        floor = settled(scene).floor
        assert floor.world.area == pytest.approx(whole.area - lost, abs=0.1)
        assert floor.whole is whole
        assert len(scene.footfall.pins) == 1
    with pytest.raises(RuntimeError, match="no floor for Adult there"):
        bpy.ops.footfall.pin_island(location=(3, 1, 1.5))


def test_the_last_island_is_not_dropped(scene):
    add_quad("Ground", 0, 0, 5, 5)
    bpy.ops.footfall.open_workbench()
    with pytest.raises(RuntimeError, match="last island"):
        bpy.ops.footfall.pin_island(location=(1, 1, 0), keeps=False)
    assert not scene.footfall.pins


def test_the_picture_follows_the_profile_and_the_links_unless_told_not_to(scene):
    settings = open_house(scene)
    scene.footfall.active_profile = 1
    assert settled(scene).floor.profile.name == "Child"
    bpy.ops.footfall.add_link(kind="LADDER")
    assert len(settled(scene).floor.links.rows) == 1
    settings.auto_update, scene.footfall.links[0].end.location.z = False, 30
    assert len(settled(scene).floor.links.rows) == 1
    assert not benches.is_current(scene)
    bpy.ops.footfall.open_workbench()
    assert [name.text for name in settled(scene).links[1].names] == ["Ladder: broken"]


def test_labels_and_answers_follow_a_change_of_name(scene):
    settings = open_house(scene)
    bpy.ops.footfall.add_link(kind="LADDER")
    settings.spot, settings.show_answer = (-4.5, 2.5, 0), True
    settled(scene)
    scene.footfall.links[0].name, bpy.data.objects["Beam"].name = "Fire Ladder", "Lintel"
    bench = settled(scene)
    assert [name.text for name in bench.links[0].names] == ["Fire Ladder"]
    assert questions.answer_of(scene, bench).blamed == "Lintel"
    scene.collection.objects.link(bpy.data.objects.new("Note", None))
    assert settled(scene) is bench


def test_a_failed_update_is_told_and_is_tried_again_after_the_next_edit(scene):
    open_house(scene)
    bpy.ops.footfall.add_area(name="Road")
    scene.footfall.areas[0].cost = -1
    settled(scene)
    assert "Cost is -1" in benches.failure_of(scene)
    scene.footfall.areas[0].cost = 2
    settled(scene)
    assert benches.is_current(scene)
    assert not benches.failure_of(scene)


def test_a_saved_workbench_opens_with_its_file(scene, tmp_path):
    open_house(scene).view = "TYPE"
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "house.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "house.blend"))
    scene = bpy.context.scene
    assert benches.bench_of(scene) is None
    assert questions.view_of(scene, bench := settled(scene)) is bench.types


def test_the_probe_goes_to_the_selected_object_that_is_the_shortest_walk_away(scene):
    settings = open_house(scene)
    settings.start = (1, 0, 0)
    for name, location in (("Overhead", (1, 0, 3)), ("Far", (-5, -3, 0)), ("Near", (5, 1, 0))):
        add_object(name, location=location).select_set(True)
    bpy.context.view_layer.update()
    bpy.ops.footfall.probe_nearest()
    assert settings.goal[:] == (5, 1, 0)
    assert questions.finding_of(scene, benches.bench_of(scene)).length == pytest.approx(np.hypot(4, 1))


def test_the_probe_names_objects_as_they_are_called_now_and_says_why_an_end_is_off_the_floor(scene):
    settings = open_house(scene)
    scene.objects["Deck"].name = "Balcony"
    bpy.ops.footfall.open_workbench()
    settings.start, settings.goal, settings.show_probe = (-3, 0, 0), (3, 0, 3), True
    assert 'no floor joins "Balcony"' in questions.finding_of(scene, benches.bench_of(scene)).reason
    settings.goal = (-4.5, 2.5, 0)
    assert '"Beam" is 1.00 m above' in questions.finding_of(scene, benches.bench_of(scene)).reason
