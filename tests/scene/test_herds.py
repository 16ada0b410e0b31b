"""Herds and their pasture as an artist makes them, from Add Herd to the reports."""

import csv
from types import SimpleNamespace

import bpy
import numpy as np
import pytest
import rigging
from layouts import Layout
from mathutils import Vector
from sets import add_box, add_quad, add_room, add_text, census, recording, roles, simulated, stale, warnings_of

from footfall.panels import herds, pastures, widgets
from footfall.panels.viewport.cells import hexagons
from footfall.scene import status
from footfall.scene.herds import add_herd
from footfall.scene.objects import select_only
from footfall.scene.read.pasture import mothers_mistake
from footfall.scene.snapshots import differences
from footfall.scene.starter import middle_of
from footfall.scene.write.grassed import grass_object
from footfall.sim.herd_settings import MACHINES, PRESETS, HerdSettings
from footfall.sim.progress import finish


@pytest.fixture
def flock(scene):
    add_quad("Field", -15, -12, 15, 12)
    add_quad("Start", -5, -4, 3, 4, hide_render=True)
    scene.frame_end, scene.footfall.pasture.days = 48, 0
    bpy.ops.footfall.add_herd(source="Start", count=6)
    bpy.ops.footfall.add_patch()
    return scene.footfall.crowds[0]


def drawn(monkeypatch):
    monkeypatch.setattr(widgets, "_letters_a_line", lambda text: 1000)
    status.refresh(bpy.context.scene)
    panel = SimpleNamespace(layout=Layout())
    for kind in (herds.FOOTFALL_PT_herd, *pastures.CLASSES):
        if "draw" in vars(kind):
            kind.draw(panel, bpy.context)
    return panel.layout


def machines_of(crowd):
    return tuple(entry.machine for entry in crowd.behaviors)


def test_in_an_empty_scene_a_herd_takes_one_click_and_its_water_another(scene):
    scene.frame_end = 12
    bpy.ops.footfall.add_herd(preset="CATTLE", count=5)
    crowd = scene.footfall.crowds[0]
    assert (crowd.name, crowd.goal, machines_of(crowd), crowd.herd.weight) == ("Cattle", None, MACHINES, 600)
    assert "no water in reach" in warnings_of("simulate")
    bpy.ops.footfall.add_patch()
    assert roles() == {"Ground": "AUTO", "Trough": "OBSTACLE"}
    assert (warnings_of("simulate"), len(recording().grazing.animals)) == ("", 5)


def test_the_pasture_is_the_ground_under_the_source(scene):
    add_quad("Lake", -50, -50, 50, 50, z=2.5)
    add_quad("Hill", -10, -10, 10, 10, z=3)
    add_box("Stone", -1, -1, 1, 1, 3, 3.2)
    bpy.ops.footfall.add_herd(source=add_quad("Start", -4, -4, 4, 4, z=3.01).name, count=3)
    bpy.ops.footfall.add_patch(kind="REST")
    assert scene.footfall.pasture.ground.name == "Hill"
    assert scene.footfall.pasture.patches[0].object.location.z == pytest.approx(3)


def test_a_trough_lies_along_a_slope(scene):
    add_quad("Hill", -20, -20, 20, 20, rotation_euler=(0, 0.2, 0))
    bpy.ops.footfall.make_pasture(ground="Hill")
    scene.cursor.location = 5, 3, 9
    bpy.ops.footfall.add_patch()
    trough = scene.objects["Trough"]
    assert (*trough.location, np.cos(trough.rotation_euler.z)) == pytest.approx((5, 3, -5 * np.tan(0.2), 0), abs=1e-4)


def add_hills(height):
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=40, y_subdivisions=40, size=60)
    hills = bpy.context.object
    for vertex in hills.data.vertices:
        vertex.co.z = height * np.sin(vertex.co.x / 4) * np.cos(vertex.co.y / 5)
    bpy.context.view_layer.update()
    return hills


def test_on_steep_hills_the_start_holds_the_herd_and_the_trough_rests_within_its_reach(scene):
    hills, scene.frame_end, scene.footfall.pasture.days = add_hills(3), 2, 0
    bpy.ops.footfall.add_herd(count=30)
    bpy.ops.footfall.add_patch()
    bpy.context.view_layer.update()
    trough = scene.objects["Trough"]
    corners = [trough.matrix_world @ Vector((x, y, 5)) for x in (-2, 0, 2) for y in (-0.3, 0.3)]
    heights = [hills.ray_cast(corner, (0, 0, -1))[1].z for corner in corners]
    assert heights == pytest.approx([trough.location.z] * 6, abs=0.2)
    assert (warnings_of("simulate"), len(recording().grazing.animals)) == ("", 30)


def test_a_herd_climbs_more_where_its_floor_would_be_scraps_and_is_told_so(scene):
    add_quad("Bank", -15, -15, 15, 15, rotation_euler=(0, np.radians(33), 0))
    add_quad("Ledge", 20, 0, 23, 3)
    assert "is now 35°" in finish(add_herd(scene, "SHEEP", "", 30, "", 0)).warnings[0]
    assert scene.objects["Start"].dimensions.y > 10


@pytest.mark.parametrize("height", [0, 1])
def test_a_start_is_centered_on_the_cursor_and_the_trough_keeps_out_of_it(scene, height):
    add_hills(height)
    scene.cursor.location = -8, 3, 0
    bpy.ops.footfall.add_herd(count=25)
    bpy.ops.footfall.add_patch()
    start, trough = scene.objects["Start"], scene.objects["Trough"]
    assert middle_of(scene, start)[:2] == pytest.approx((-8, 3), abs=1e-3)
    assert (len(start.data.polygons) > 1) == bool(height)
    assert (trough.location - start.location).length > start.dimensions.x / 2


def test_mothers_that_were_removed_stop_simulate_until_the_field_is_cleared(scene, flock):
    bpy.ops.footfall.add_herd(source="Start", count=2)
    lambs = scene.footfall.crowds[1].herd
    lambs.measure, lambs.mothers, scene.footfall.active_crowd = "ONE", "Sheep", 0
    bpy.ops.footfall.remove_crowd()
    with pytest.raises(RuntimeError, match=r"Mothers of .* have been removed"):
        bpy.ops.footfall.simulate()
    lambs = scene.footfall.crowds[0].herd
    assert lambs.mothers == "(Removed)"
    lambs.mothers = ""
    assert not mothers_mistake(scene.footfall.crowds[0])


def test_a_users_quadruped_is_a_herd_of_horses_when_it_is_selected(scene):
    select_only(bpy.context, rigging.quadruped())
    bpy.ops.footfall.add_herd(preset="HORSES", count=3, use_selection=True)
    crowd = scene.footfall.crowds[0]
    assert ([line.key for line in crowd.cast], crowd.herd.chewing) == ([scene.footfall.characters[0].key], 0)


def test_horses_need_a_rig(scene):
    before = census()
    with pytest.raises(RuntimeError, match="no built-in horses"):
        bpy.ops.footfall.add_herd(preset="HORSES")
    assert census() == before


def test_the_switch_swaps_walk_for_a_herds_behaviors_and_leaves_the_rest(scene):
    crowd = add_room()
    bpy.ops.footfall.add_behavior(machine="wander")
    crowd.herd.is_on = True
    assert machines_of(crowd) == ("wander", *MACHINES)
    bpy.ops.footfall.apply_herd_preset(preset="HORSES")
    bpy.ops.footfall.duplicate_crowd()
    twin = scene.footfall.crowds[1]
    assert (machines_of(twin), twin.herd.grazing) == (("wander", *MACHINES), PRESETS["HORSES"].grazing)
    twin.herd.is_on = False
    assert machines_of(twin) == ("wander", "walk")


def test_paint_makes_a_vertex_group_and_goes_to_it(scene, flock):
    pasture = scene.footfall.pasture
    bpy.ops.footfall.add_grass(name="Clover")
    bpy.ops.footfall.paint_pasture()
    bpy.ops.footfall.add_patch(kind="SITE", form="PAINTED")
    assert (pasture.grasses[1].weights, pasture.patches[1].weights) == ("Clover", "Feeding Site")
    assert (bpy.context.mode, pasture.ground.vertex_groups.active.name) == ("PAINT_WEIGHT", "Feeding Site")
    bpy.ops.footfall.remove_from_pasture(part="PATCH")
    assert pasture.patches.keys() == ["Trough"]


def test_the_panels_show_every_setting_and_each_mistake(scene, flock, monkeypatch):
    fields = {name for _, name in drawn(monkeypatch).fields}
    flock.herd.measure, flock.herd.herd_far, scene.footfall.pasture.table = "ONE", 2, add_text("1,2,3\n4,x,6", "days")
    scene.footfall.pasture.patches.clear()
    layout = drawn(monkeypatch)
    assert fields | {name for _, name in layout.fields} >= {name for name, *_ in HerdSettings.described()}
    assert all(words in " ".join(layout.words) for words in ("out of order", "Row 2", "Add Trough"))


def test_each_input_makes_the_simulation_stale_and_names_and_the_grass_do_not(scene, flock):
    pasture = scene.footfall.pasture
    bpy.ops.footfall.add_patch(kind="REST")
    (group := pasture.ground.vertex_groups.new(name="Rye")).add(range(4), 1, "REPLACE")
    pasture.grasses[0].weights, pasture.table = "Rye", add_text("150,12,7", "days")

    def paint(weight):
        group.add([0], weight, "REPLACE")
        pasture.ground.update_tag()

    def resize(size):
        pasture.patches[1].object.empty_display_size = size

    edits = [
        (lambda value: setattr(pasture, "hour", value), 9, 10),
        (lambda value: setattr(pasture.grasses[0], "liking", value), 1, 2),
        (lambda value: setattr(pasture.patches[1], "kind", value), "REST", "SITE"),
        (lambda value: setattr(flock.herd, "herd_far", value), 15, 1),
        (pasture.table.from_string, "150;12,0;7", "150,13,7"),
        (paint, 1, 0.5),
        (resize, 4, 2),
    ]
    simulated()
    for edit, usual, other in edits:
        edit(other)
        assert "simulation" in stale()
        edit(usual)
        assert stale() == set()
    pasture.patches[0].name = pasture.ground.name = "Other"
    for name in ("add_blades", "grass_to_ground", "write_grass", "bake", "write_grass"):
        getattr(bpy.ops.footfall, name)()
        scene.frame_set(scene.frame_current + 5)
        assert stale() == set()


def test_the_grazing_outlasts_edits_takes_locks_and_saving(scene, flock, tmp_path):
    entries = simulated().grazing.entries
    bpy.ops.footfall.keep_take(name="Morning")
    scene.footfall.pasture.hour = 11
    assert [one.label for one in differences(scene, scene.footfall.simulation)] == ["Pasture: Time of Day"]
    assert len(simulated().grazing.entries) > len(entries)
    bpy.ops.footfall.use_take(name="Morning")
    bpy.ops.footfall.restore_take_settings(name="Morning")
    assert stale() == set()
    bpy.ops.footfall.lock_crowd()
    assert (simulated().grazing.entries == entries).all()
    bpy.ops.footfall.add_herd(source="Start", count=2)
    grazing = simulated().grazing
    assert np.count_nonzero(grazing.animals["crowd"][grazing.entries["animal"]] == 0) == len(entries)
    bpy.ops.footfall.pick_people(agents="0")
    bpy.ops.footfall.add_edit(kind="MOVE")
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "shot.blend"))
    assert stale() == set() and (recording().grazing.entries == grazing.entries).all()
    bpy.ops.footfall.bake()
    assert len(grass_object(bpy.context.scene).data.vertices) == len(grazing.kinds)
    assert len(hexagons(grazing, np.ones(len(grazing.kinds)))) == 6 * np.isfinite(grazing.heights).sum()


def test_the_reports_are_written_alone_or_with_the_measures(scene, flock, tmp_path):
    moves = np.count_nonzero(simulated().grazing.entries["choice"])
    bpy.ops.footfall.export_herd_reports(directory=str(tmp_path / "herd"))
    bpy.ops.footfall.export_measures(directory=str(tmp_path / "all"))
    names = {"activities.png", "grazing.png", "activities.csv", "trajectories.csv"}
    assert {path.name for path in (tmp_path / "herd").iterdir()} == names
    assert {path.name for path in (tmp_path / "all").iterdir()} > names
    rows = list(csv.DictReader((tmp_path / "herd" / "trajectories.csv").read_text().splitlines()))
    assert len(rows) == moves and {row["animal"] for row in rows} == set("012345")
    bpy.ops.footfall.show_plot(plot="grazing")
    assert bpy.data.images["Footfall Plot"].size[0] > 1000
