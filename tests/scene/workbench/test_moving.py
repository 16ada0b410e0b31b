"""The overlay, the probe, the check and the starts among objects that move or are dragged."""

from types import SimpleNamespace

import bpy
import numpy as np
import pytest
from layouts import Layout
from sets import add_box, add_object, add_quad

from footfall.operators import following
from footfall.panels import widgets
from footfall.scene import status
from footfall.scene.asking import Floors
from footfall.scene.starts import STARTS
from footfall.scene.workbench import benches, questions, stages
from footfall.scene.workbench.sightings import cause_of, sighting_of
from footfall.sim import navigation
from footfall.sim.errors import FootfallError

AWAY, SHUT = (-4, 3, 0), (0, 0, 0)


def add_doorway(scene, unit=1.0):
    """Two rooms, a doorway 1.6 m wide between them, and a crate that would fill it."""
    scene.unit_settings.scale_length, scene.frame_end = unit, 40
    crate = add_box("Crate", -0.7, -0.7, 0.7, 0.7, 0, 1, location=np.divide(AWAY, unit))
    walls = add_box("North", -0.1, 0.8, 0.1, 5), add_box("South", -0.1, -5, 0.1, -0.8)
    for thing in (add_quad("Ground", -8, -5, 8, 5), crate, *walls):
        thing.scale = (1 / unit,) * 3
    settings = scene.footfall.workbench
    settings.start, settings.goal, settings.show_probe = (-5 / unit, 0, 0), (5 / unit, 0, 0), True
    return crate


def keyed(thing, *places):
    for frame, thing.location in zip((1, 40), places, strict=True):
        thing.keyframe_insert("location", frame=frame)
    bpy.context.scene.frame_set(1)
    return thing


def finding(scene):
    bpy.context.view_layer.update()
    return questions.finding_of(scene, benches.bench_of(scene))


def settle(scene):
    """What the timers do in a window."""
    for _ in range(3):
        status.refresh(scene)
        while following.tick() < following.IDLE_SECONDS:
            pass
    assert benches.is_current(scene) and not benches.failure_of(scene) and not benches.trouble_of(scene)


def test_the_probe_follows_the_playhead_and_names_what_is_in_the_way(scene):
    keyed(add_doorway(scene), AWAY, SHUT)
    bpy.ops.footfall.open_workbench()
    assert finding(scene).length == pytest.approx(10)
    assert benches.bench_of(scene) is benches.bench_of(scene)
    scene.frame_set(40)
    assert '"Crate" is in the way' in finding(scene).reason
    assert [cause_of(mover) for mover in sighting_of(scene).reading.movers] == ["Animated"]


def test_the_plain_overlay_follows_the_playhead_and_an_edit_of_a_mover_once_it_is_read(scene):
    crate = keyed(add_doorway(scene), AWAY, SHUT)
    bpy.ops.footfall.build_floor()
    settle(scene)
    points = np.array([AWAY, SHUT])
    assert (benches.drawing_of(scene).floor.cell_at(points) >= 0).tolist() == [False, True]
    scene.frame_set(40)
    assert (benches.drawing_of(scene).floor.cell_at(points) >= 0).tolist() == [True, False]
    for vertex in crate.data.vertices:
        vertex.co.z *= 1.5
    bpy.ops.footfall.build_floor()
    settle(scene)
    assert benches.drawing_of(scene).floor.height_at([(0, 0, 1.5)]) == pytest.approx(1.5)


@pytest.mark.parametrize("few_cells", [0, 2000])
def test_every_view_and_question_is_of_the_current_frame(scene, monkeypatch, few_cells):
    monkeypatch.setattr("footfall.scene.workbench.bench.FEW_CELLS", few_cells)
    keyed(add_doorway(scene), AWAY, (-3, 0, 0))
    bpy.ops.footfall.open_workbench()
    scene.frame_set(40)
    settings, bench = scene.footfall.workbench, benches.bench_of(scene)
    for settings.view in ("ISLAND", "TYPE", "LEVEL", "AREA"):
        assert len(questions.view_of(scene, bench).colors) == len(bench.floor.world.subdivision.cells)
    settings.show_explored = True
    for settings.graph in ("FLAT", "HIERARCHY"):
        assert 10.2 < finding(scene).length < 11
        assert len(questions.view_of(scene, bench).colors) == len(bench.floor.world.subdivision.cells)
    settings.spot, settings.show_answer = (-3, 0, 0), True
    assert questions.answer_of(scene, bench).blamed == "Crate"
    settings.spot = (-3, 0, 1)
    assert 'a ledge of "Crate"' in questions.answer_of(scene, bench).message
    assert bench.picker.hits(np.array([-3, 0.1, 9]), np.array([0, 0, -1.0])).points[0, 2] == pytest.approx(1)
    assert np.isclose(bench.gaps.widths, 1.6, atol=0.03).any()


@pytest.mark.parametrize("unit", [1, 0.01])
def test_a_still_crate_is_followed_during_its_first_drag_and_the_set_is_never_cut_again(scene, monkeypatch, unit):
    crate = add_doorway(scene, unit)
    bpy.ops.footfall.open_workbench()
    with monkeypatch.context() as dragging:
        dragging.setattr(following, "_is_dragging", lambda window: True)
        crate.location = (-3 / unit, 0, 0)
        bpy.context.view_layer.update()
        while following.tick() < following.IDLE_SECONDS:
            pass
        assert 10.2 < finding(scene).length < 11
    assert benches.dragged_in(scene) == ["Crate"]
    with monkeypatch.context() as frozen:
        frozen.setattr(navigation, "piece_steps", None)
        frozen.setattr(stages, "floor_steps", None)
        for place, is_open in ((SHUT, False), (AWAY, True), (SHUT, False)):
            crate.location = np.divide(place, unit)
            assert (finding(scene).path is not None) == is_open
            settle(scene)
            assert (finding(scene).path is not None) == is_open
    scene.footfall.workbench.show_probe = False
    settle(scene)
    assert not benches.dragged_in(scene) and benches.bench_of(scene).built is status.status_of(scene).floor
    assert not status.status_of(scene).floor_is_stale


def test_other_edits_show_while_a_crate_is_loose(scene):
    crate = add_doorway(scene)
    bpy.ops.footfall.open_workbench()
    crate.location = (3, 3, 0)
    settle(scene)
    plug = add_box("Plug", -0.2, -1, 0.2, 1)
    settle(scene)
    assert finding(scene).path is None and benches.dragged_in(scene) == ["Crate"]
    for thing in (plug, crate):
        bpy.data.objects.remove(thing)
    finding(scene)
    settle(scene)
    assert finding(scene).path and not benches.dragged_in(scene)


def test_a_dragged_mover_is_followed_with_no_key_and_no_reading(scene):
    crate = keyed(add_doorway(scene), AWAY, (3, 3, 0))
    bpy.ops.footfall.open_workbench()
    reading, crate.location = sighting_of(scene).reading, SHUT
    assert finding(scene).path is None
    settle(scene)
    assert finding(scene).path is None and sighting_of(scene).reading is reading


def test_the_panel_lists_what_moves_and_why(scene, monkeypatch):
    monkeypatch.setattr(widgets, "_letters_a_line", lambda text: 1000)
    crate = add_doorway(scene)
    keyed(add_box("Cart", 3, 2, 4, 3), (0, 0, 0), (1, 0, 0))
    with bpy.context.temp_override(object=(stone := add_box("Stone", 3, -3, 4, -2, 9, 10)), active_object=stone):
        bpy.ops.rigidbody.object_add()
    bpy.ops.footfall.open_workbench()
    crate.location.y = 2
    settle(scene)
    bpy.types.FOOTFALL_PT_moving.draw(panel := SimpleNamespace(layout=Layout()), bpy.context)
    assert "Crate Dragged Cart Animated Stone Physics" in " ".join(filter(None, panel.layout.words))


def test_the_ground_is_never_loose(scene):
    add_doorway(scene)
    bpy.ops.footfall.open_workbench()
    scene.objects["Ground"].location.x = 0.5
    settle(scene)
    assert not benches.dragged_in(scene) and not status.status_of(scene).floor_is_stale


def test_a_script_asks_about_any_frame(scene):
    keyed(add_doorway(scene), AWAY, SHUT)
    floors = Floors(scene)
    assert [floors.at(frame).reaches([(-5, 0, 0)], [(5, 0, 0)])[0] for frame in (1, 40, 2)] == [True, False, True]
    with pytest.raises(FootfallError, match='no profile "Giant"'):
        Floors(scene, "Giant")


def add_ferry(scene, landing):
    scene.frame_end = 40
    add_quad("West", -10, -3, -4, 3)
    add_quad("East", 4, -3, 10, 3)
    keyed(add_box("Ferry", -2, -2, 2, 2, -0.3, 0), (-2, 0, 0), (landing, 0, 0))
    add_object("Exit", location=(8, 0, 0))


@pytest.mark.parametrize(("landing", "passes"), [(2, True), (0, False)])
def test_the_check_passes_a_way_by_ferry_only_if_it_lands(scene, landing, passes):
    add_ferry(scene, landing)
    add_object("Start", location=(-8, 0, 0))
    bpy.ops.footfall.check()
    result = scene.footfall.check_results[0]
    assert result.passed == passes == ("things that move" in result.detail)


def test_the_check_measures_the_way_round_a_mover_and_is_stale_when_that_is_edited(scene):
    crate = keyed(add_doorway(scene), (-3, 0, 0), AWAY)
    add_object("Start", location=(-5, 0, 0))
    add_object("Exit", location=(5, 0, 0))
    bpy.ops.footfall.check()
    assert 10.2 < float(scene.footfall.check_results[0].detail.split()[0]) < 11
    assert not status.refresh(scene).check_is_stale
    keyed(crate, SHUT, AWAY)
    assert status.refresh(scene).check_is_stale


def test_starts_are_shown_on_a_deck(scene):
    add_ferry(scene, 2)
    add_quad("Start", -3, -1, -1, 1)
    bpy.ops.footfall.add_crowd(source="Start", goal="Exit", count=4)
    bpy.ops.footfall.show_starts()
    (marks,) = STARTS.of(scene).marks.values()
    assert len(marks) == 4 and (np.abs(marks[:, 0] + STARTS.of(scene).origin[0] + 2) <= 1).all()
