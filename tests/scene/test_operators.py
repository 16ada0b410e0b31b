"""The operators, used again and again, cancelled, undone and misused."""

import subprocess
import sys
from types import SimpleNamespace
from unittest.mock import Mock

import bpy
import numpy as np
import pytest
from sets import add_box, add_object, add_quad, add_room, census, recording, simulated, stale, warnings_of

import footfall
from footfall.operators.long import LongOperator
from footfall.scene import jobs, status
from footfall.scene.floors import floor_of
from footfall.scene.selection import selected_places
from footfall.scene.write import bake, staging


def rigs():
    return [thing for thing in bpy.context.scene.objects if "footfall_agent" in thing]


def fails(operator, message, **arguments):
    """The operator refuses with this message, and leaves the file as it was."""
    before = census()
    with pytest.raises(RuntimeError, match=message):
        operator(**arguments)
    assert census() == before


def test_the_startup_scene_gives_a_crowd_in_three_clicks(scene):
    bpy.ops.wm.read_factory_settings()
    bpy.ops.footfall.add_crowd()
    assert not warnings_of("simulate")
    tracks = recording().positions
    assert np.nanmin(np.abs(tracks[..., :2]).max(axis=2)) > 1.2  # round the cube
    assert np.nanmedian(tracks[-1, :, 0] - tracks[0, :, 0]) > 5


def test_a_made_start_and_goal_lie_on_the_floor_at_any_unit_scale(scene):
    scene.unit_settings.scale_length = 0.01
    add_quad("Yard", 10_000, 0, 13_000, 2000, 500)
    add_box("Hut", 11_000, 500, 12_000, 1500, 500, 800)
    for _ in range(2):
        bpy.ops.footfall.add_crowd(count=30)
    assert not warnings_of("simulate")
    assert recording().positions[0, :, 2] == pytest.approx(5, abs=1e-3)
    first, second = scene.footfall.crowds
    assert (first.source.location - first.goal.location).length > 1000
    assert (first.source.location - second.source.location).length > 1000


def test_in_a_tight_set_a_made_start_stays_on_the_floor_and_people_enter_one_by_one(scene):
    add_quad("Corridor", 0, 0, 40, 4)
    bpy.ops.footfall.add_crowd()
    scene.frame_end = round((scene.footfall.crowds[0].entry + 5) * scene.render.fps)
    assert not warnings_of("simulate")
    assert np.nanmax(np.abs(recording().positions[..., 1] - 2)) < 2
    assert status.refresh(scene).simulation.people == 100
    assert (recording().agents["first"] == 0).sum() < 5


def test_of_two_selected_objects_the_active_one_is_the_goal(scene):
    here, there = add_quad("Here", 0, 0, 1, 1), add_object("There")
    here.select_set(True)
    assert selected_places(bpy.context) == ("", "")
    there.select_set(True)
    for source, goal in ((here, there), (there, here)):
        bpy.context.view_layer.objects.active = goal
        assert selected_places(bpy.context) == (source.name, goal.name)


def test_keys_outlast_removal_and_disabled_crowds_stay_out(scene):
    add_room(count=2)
    for _ in range(2):
        bpy.ops.footfall.add_crowd(source="Start", goal="Exit", count=3)
    bpy.ops.footfall.remove_crowd()
    bpy.ops.footfall.add_crowd(source="Start", goal="Exit", count=1)
    scene.footfall.crowds[1].enabled = False
    assert simulated().agents["crowd"].tolist() == [0, 0, 3]


def test_baking_twice_leaves_one_bake_and_clearing_leaves_nothing(scene):
    add_room(count=3, frames=12)
    untouched = census()
    simulated()
    bpy.ops.footfall.bake()
    once = census()
    simulated()
    bpy.ops.footfall.bake()
    assert (census(), len(rigs())) == (once, 3)
    bpy.ops.footfall.clear_simulation()
    assert len(rigs()) == 3
    bpy.ops.footfall.clear_bake()
    assert census() == untouched


@pytest.mark.parametrize("job", ["build_floor", "simulate", "bake"])
def test_a_job_that_is_cancelled_at_any_step_changes_nothing(scene, monkeypatch, job):
    add_room(count=3, frames=12)
    simulated()
    bpy.ops.footfall.bake()
    monkeypatch.setattr(staging, "SLICE_SECONDS", 0)
    bpy.data.objects["Pillar"].location.y = 1
    before, floor, steps = census(), floor_of(scene), 1
    while True:
        work = getattr(jobs, job)(scene)
        if sum(1 for _ in zip(range(steps), work, strict=False)) < steps:
            break
        work.close()
        assert (census(), floor_of(scene)) == (before, floor)
        steps += 1
    assert steps > 5


def test_in_a_window_a_job_shuts_out_edits_and_stops_at_esc(scene):
    class Simulate(LongOperator):
        bl_idname, report = "footfall.simulate", Mock()

        def job(self, context):
            return jobs.simulate(context.scene)

    def send(kind):
        return operator.modal(context, SimpleNamespace(type=kind))

    add_room()
    before, operator, context = census(), Simulate(), Mock(scene=scene, screen=None)  # bpy has no event loop
    operator.start(context)
    assert (send("Z"), send("MIDDLEMOUSE"), send("ESC")) == ({"RUNNING_MODAL"}, {"PASS_THROUGH"}, {"CANCELLED"})
    assert (census(), LongOperator.progress) == (before, None)
    operator.start(context)
    while (result := send("TIMER")) == {"RUNNING_MODAL"}:
        assert not bpy.ops.footfall.simulate.poll()
    assert (result, len(recording().agents), LongOperator.progress) == ({"FINISHED"}, 6, None)


def test_undo_and_redo_take_the_simulation_and_the_bake_with_them(scene):
    add_room(count=3, frames=12)
    bpy.ops.ed.undo_push()
    states = [census()]
    for operator in (bpy.ops.footfall.simulate, bpy.ops.footfall.bake, bpy.ops.footfall.simulate):
        bpy.context.scene.footfall.crowds[0].seed += operator.idname_py() == "footfall.simulate"
        operator()
        bpy.ops.ed.undo_push()
        states.append(census())
    for state in states[-2::-1]:
        bpy.ops.ed.undo()
        assert (census(), stale()) == (state, set())
    for state in states[1:]:
        bpy.ops.ed.redo()
        assert census() == state


def test_every_operator_that_changes_the_file_can_be_undone(scene):
    lasting = {name for name in dir(bpy.ops.footfall) if "UNDO" not in getattr(bpy.ops.footfall, name).bl_options}
    looking = {"check_behaviors", "find_slots", "frame_agent", "next_change", "toggle_timeline", "go_to_frame"}
    looking |= {"show_places", "hide_places"}
    looking |= {"show_starts", "hide_starts", "click_people"}  # the last pushes a step a click
    looking |= {"measure", "clear_measures", "go_to_problem", "show_plot"}  # a plot is made anew, as a render is
    writing = {"export", "export_floor", "export_measures", "export_pedpy", "export_herd_reports"}
    assert lasting - looking == writing | {"build_floor", "click_tool"}  # it pushes a step a click


def test_a_renamed_source_still_works(scene):
    add_room()
    before = simulated()
    bpy.data.objects["Start"].name = "Ausgang é"
    assert np.array_equal(simulated().offsets, before.offsets)


@pytest.mark.parametrize("in_viewport", [False, True])
def test_a_deleted_source_is_named_and_the_simulation_can_still_be_baked(scene, in_viewport):
    add_room(count=3, frames=12)
    simulated()
    if in_viewport:
        bpy.data.objects["Start"].select_set(True)
        bpy.ops.object.delete()
    else:
        bpy.data.objects.remove(bpy.data.objects["Start"])
    fails(bpy.ops.footfall.simulate, r'"Crowd 1".* source.*' if not in_viewport else '"Start", the source of "Crowd 1"')
    assert warnings_of("bake") == jobs.STALE
    assert len(rigs()) == 3


def test_the_simulation_survives_a_save_without_the_add_on(scene, tmp_path):
    add_room().speed = 2
    before = simulated().to_bytes()
    footfall.unregister()
    try:
        for name in ("first.blend", "second.blend"):
            bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / name))
            bpy.ops.wm.open_mainfile(filepath=str(tmp_path / name))
            bpy.ops.outliner.orphans_purge(do_recursive=True)
    finally:
        footfall.register()
    assert bpy.context.scene.footfall.simulation["recording"] == before
    assert bpy.context.scene.footfall.crowds[0].speed == 2
    assert not warnings_of("bake")


def test_two_scenes_stay_apart(scene):
    add_room(count=3)
    first = simulated()
    other = scene.copy()
    with bpy.context.temp_override(scene=other):
        other.footfall.crowds[0].count = 5
        assert len(simulated().agents) == 5
        bpy.ops.footfall.clear_simulation()
    assert np.array_equal(recording().offsets, first.offsets)
    assert stale() == set()


def test_simulate_works_in_edit_mode_and_bake_says_why_not(scene):
    add_room()
    bpy.context.view_layer.objects.active = bpy.data.objects["Pillar"]
    bpy.ops.object.mode_set(mode="EDIT")
    assert len(simulated().agents) == 6
    fails(bpy.ops.footfall.bake, "Switch to Object Mode")


def test_no_floor(scene):
    fails(bpy.ops.footfall.build_floor, "(?i)no floor")
    add_box("Rock", 0, 0, 5, 5, footfall_mark="OBSTACLE")
    fails(bpy.ops.footfall.build_floor, "(?i)no floor")


def test_a_source_off_the_floor(scene):
    add_room().source = add_object("Lost", location=(50, 0, 0))
    fails(bpy.ops.footfall.simulate, "Lost.*floor.*: ")


@pytest.mark.parametrize("name", ["Pillar", "Start"])
def test_a_vertex_that_is_not_a_number(scene, name):
    add_room()
    simulated()
    bpy.data.objects[name].data.vertices[1].co.x = float("nan")
    fails(bpy.ops.footfall.simulate, f"{name}.*not a .*number.*: ")


def test_a_bake_too_large_for_memory(scene, monkeypatch):
    add_room(count=3, frames=12)
    simulated()
    bpy.ops.footfall.bake()
    monkeypatch.setattr(bake, "free_bytes", lambda: status.status_of(scene).bake_bytes - 1)
    fails(bpy.ops.footfall.bake, "Baking 3 people.*memory.*fewer people")


def test_those_who_do_not_fit_are_counted_and_the_rest_go_on(scene):
    add_room(count=500)
    (problem,) = simulated().problems
    assert 0 < problem.count == 500 - status.status_of(scene).simulation.people < 500
    assert problem.message in warnings_of("simulate")


def test_a_damaged_simulation_is_reported_and_replaced(scene):
    add_room()
    simulated()
    scene.footfall.simulation.id_properties_ensure().update({"recording": b"PK\0\0", "content": "other"})
    assert "damaged: simulate again" in status.refresh(scene).damage
    with pytest.raises(RuntimeError, match="damaged: simulate again"):
        bpy.ops.footfall.bake()
    assert len(simulated().agents) == 6


def test_what_cannot_work_is_refused_with_a_reason(scene):
    operators = bpy.ops.footfall
    fails(operators.simulate, "Add a crowd first")
    fails(operators.bake, "Simulate first")
    fails(operators.export, "Simulate first", filepath="tracks.csv")
    fails(operators.mark, "Select an object first", mark="FLOOR")
    add_room()
    add_object("Lamp", bpy.data.lights.new("Lamp", "POINT"))
    fails(operators.add_crowd, 'no object named "Nowhere"', source="Nowhere")
    fails(operators.add_crowd, '"Lamp" cannot be a source or goal', source="Start", goal="Lamp")
    fails(operators.add_crowd, 'no object named "Hero"', source="Start", goal="Exit", character="Hero")
    scene.frame_end = scene.frame_start
    fails(operators.simulate, "lasts one frame")


def test_enabling_imports_nothing_heavy():
    script = (
        "import sys, bpy, footfall; footfall.register(); footfall.unregister();"
        "sys.exit(sorted({'numba', 'shapely', 'pyclipper', 'rich'} & set(sys.modules)) or 0)"
    )
    subprocess.run([sys.executable, "-c", script], check=True, timeout=60)
