import json
import subprocess
import sys
from pathlib import Path

import bpy
import numpy as np
import pytest
import shapely
from sets import add_quad, add_room, corners
from soups import moved, plane, scenery

from footfall.scene.export.floor_file import write_floor
from footfall.sim import FootfallError, floor_mesh
from footfall.sim.layout import Area, Layout, Link
from footfall.sim.navigation import floor_steps
from footfall.sim.profiles import ADULT
from footfall.sim.progress import finish
from footfall.sim.settings import AreaSettings

AWKWARD = 'Rö"ad\nv 0 0 0 #\\'


def street(shift=(0, 0, 0)):
    """Plain floor, then a road, and a jump up to a deck."""
    soups = [plane(0, 0, 4, 4), plane(4, 0, 8, 4), plane(9, 0, 12, 4, 1)]
    world = scenery(*[(moved(points, 0, shift), faces) for points, faces in soups])
    world = type(world)(**{**vars(world), "areas": np.array([-1, 0, -1], np.int32)[world.owners]})
    link = Link(AWKWARD, np.add((7.5, 2, 0), shift), np.add((9.5, 2, 1), shift))
    areas = (Area(AWKWARD, AreaSettings(3), frozenset({"Child"})),)
    return floor_mesh(finish(floor_steps(Layout(world, areas, (link,)), ADULT)))


def faces_of(thing, origin=(0, 0, 0)):
    points = np.array([vertex.co for vertex in thing.data.vertices], float)
    matrix = np.array(thing.matrix_world)
    return (points @ matrix[:3, :3].T + matrix[:3, 3] - origin)[[face.vertices[:] for face in thing.data.polygons]]


def outputs():
    return [thing for thing in bpy.data.objects if "footfall_output" in thing]


@pytest.mark.parametrize(("suffix", "far"), [(".glb", 0), (".glb", 1e5), (".gltf", 0), (".OBJ", 0)])
def test_blenders_importers_read_back_the_faces_and_the_areas(scene, tmp_path, suffix, far):
    mesh, path = street((far, far, 0)), tmp_path / f"floor{suffix}"
    write_floor(mesh, path)
    (bpy.ops.wm.obj_import if suffix == ".OBJ" else bpy.ops.import_scene.gltf)(filepath=str(path))
    bpy.context.view_layer.update()
    (thing,) = scene.objects
    assert faces_of(thing) == pytest.approx(mesh.vertices[mesh.triangles], abs=1e-4)
    names = [thing.data.materials[face.material_index].name for face in thing.data.polygons]
    road = 'Rö"ad_v_0_0_0___' if suffix == ".OBJ" else AWKWARD
    assert names == [road if area == 0 else "Floor" for area in mesh.areas]
    assert thing.name == ("Floor" if suffix == ".OBJ" else "Floor-navmesh")


def test_the_json_has_cells_that_meet_and_the_links_and_areas(tmp_path):
    write_floor(street((1e5, 0, 0)), tmp_path / "floor.json")
    floor = json.loads((tmp_path / "floor.json").read_text())
    assert (floor["format"], floor["version"], floor["profile"]["radius"]) == ("footfall-floor", 1, 0.25)
    assert floor["areas"] == [{"name": AWKWARD, "cost": 3, "barred": ["Child"]}]
    cells, (link,) = floor["cells"], floor["links"]
    shapes = [shapely.Polygon(cell["polygon"]) for cell in cells]
    assert sum(shape.area for shape, cell in zip(shapes, cells, strict=True) if cell["area"] == 0) == pytest.approx(
        16, abs=0.02
    )
    assert sum(shape.area for shape in shapes) == pytest.approx(44, abs=0.05)
    portals = [
        (at, side, to) for at, cell in enumerate(cells) for side, to in enumerate(cell["neighbors"]) if to is not None
    ]
    assert portals
    for at, side, to in portals:
        assert cells[at]["polygon"][side][:2] in [corner[:2] for corner in cells[to]["polygon"]]
        assert cells[at]["widths"][side] is None or cells[at]["widths"][side] > 3.99
    assert (link["name"], link["kind"], link["two_way"]) == (AWKWARD, "jump", True)
    assert link["end"] == pytest.approx([1e5 + 9.5, 2, 1])
    assert shapes[link["end_cell"]].contains(shapely.Point(link["end"]))
    assert np.array(floor["mesh"]["vertices"])[floor["mesh"]["triangles"]].min(axis=(0, 1))[1] == pytest.approx(
        0.25, abs=1e-3
    )


@pytest.mark.parametrize(("name", "message"), [("floor.fbx", "ends in .glb"), ("no/floor.obj", "Cannot write")])
def test_a_file_that_cannot_be_written_leaves_nothing(tmp_path, name, message):
    with pytest.raises(FootfallError, match=message):
        write_floor(street(), tmp_path / name)
    assert list(tmp_path.iterdir()) == []


def test_the_operator_takes_the_active_profile_or_another_radius(scene, tmp_path):
    add_quad("Ground", 0, 0, 6, 6)
    scene.footfall.active_profile = scene.footfall.profiles.find("Horse")
    for own_radius, radius in ((False, 0.5), (True, 1.0)):
        scene.footfall.export.own_radius, scene.footfall.export.radius = own_radius, 1.0
        bpy.ops.footfall.export_floor(filepath=str(tmp_path / "floor.json"))
        floor = json.loads((tmp_path / "floor.json").read_text())
        assert (floor["profile"]["name"], floor["mesh"]["radius"]) == ("Horse", radius)


def test_the_object_is_in_scene_units_and_is_not_scenery(scene):
    add_quad("Ground", 0, 0, 600, 600)
    scene.unit_settings.scale_length = 0.01
    before = corners()
    bpy.ops.footfall.make_floor_mesh()
    assert faces_of(*outputs()).max(axis=(0, 1)) == pytest.approx([575, 575, 0], abs=0.1)
    assert np.array_equal(corners(), before)


def test_a_second_run_renews_the_object_and_keeps_its_name_and_modifiers(scene):
    add_room()
    bpy.ops.footfall.make_floor_mesh()
    (thing,), meshes = outputs(), len(bpy.data.meshes)
    thing.name, before = "Mine", faces_of(thing)
    thing.modifiers.new("Thick", "SOLIDIFY")
    bpy.context.view_layer.objects.active = thing
    for mode in ("EDIT", "OBJECT"):
        bpy.ops.object.mode_set(mode=mode)
    scene.footfall.export.own_radius, scene.footfall.export.radius = True, 0.5
    bpy.ops.footfall.make_floor_mesh()
    assert (outputs(), thing.name, len(thing.modifiers), len(bpy.data.meshes)) == ([thing], "Mine", 1, meshes)
    assert before[..., 0].max() - faces_of(thing)[..., 0].max() == pytest.approx(0.25, abs=1e-3)


def test_an_edited_object_is_kept_and_a_deleted_one_is_made_again(scene, capfd):
    add_quad("Ground", 0, 0, 6, 6)
    bpy.ops.footfall.make_floor_mesh()
    (edited,) = outputs()
    edited.data.vertices[0].co.z = 7
    bpy.ops.footfall.make_floor_mesh()
    assert '"Adult Floor" has been edited' in capfd.readouterr().out
    assert edited.data.vertices[0].co.z == 7
    (newer,) = set(outputs()) - {edited}
    scene.collection.objects.unlink(newer)
    bpy.ops.footfall.make_floor_mesh()
    assert len(outputs()) == 2
    assert all(thing.name in scene.objects for thing in outputs())


def test_the_command_exports_a_level_and_will_not_write_over_it(tmp_path):
    def floor(*arguments):
        command = [sys.executable, "-m", "footfall", "floor", "level.obj", *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=600, check=False)

    (tmp_path / "level.obj").write_text("v 0 0 0\nv 6 0 0\nv 6 0 -6\nv 0 0 -6\nf 1 2 3 4\n")
    result = floor("--out", "new/floor.json", "--profile", "Horse")
    assert result.returncode == 0, result.stderr
    assert np.ptp(json.loads((tmp_path / "new/floor.json").read_text())["mesh"]["vertices"], axis=0) == pytest.approx(
        [5, 5, 0], abs=0.002
    )
    for arguments, message in ((["level.obj"], "the level itself"), (["a.glb", "--radius", "-1"], "Radius is -1")):
        result = floor("--out", *arguments)
        assert (result.returncode, message in result.stderr) == (1, True)


def test_the_manuals_example_runs(tmp_path, monkeypatch):
    page = (Path(__file__).parents[3] / "docs" / "export.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    exec(page.split("```python")[1].split("```")[0], {})
    assert (tmp_path / "floor.glb").read_bytes().startswith(b"glTF")
