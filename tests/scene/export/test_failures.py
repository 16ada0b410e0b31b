"""A job that cannot be done says why, and leaves earlier files and takes as they were."""

import io
import json
import zipfile

import bpy
import numpy as np
import pytest
import rigging
from casts import add_material, add_street, operators, shader_of
from disks import room_for
from sets import add_box, add_room, census, simulated

from footfall import commands
from footfall.sim.errors import FootfallError

OUTS = [f"crowd{suffix}" for suffix in (".blend", ".csv", ".glb", ".gltf", ".fbx", ".usdc", ".usda", ".usdz", ".json")]


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def save(folder):
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "shot.blend"))
    return folder / "shot.blend"


def textured_shot(folder):
    """With a take."""
    armature = rigging.build(plan := rigging.biped(), is_bare=True)
    material = add_material("Shirt", (1, 1, 1), rigging.add_skin(armature, plan, "Body"))
    bpy.data.images.new("Drawn", 4, 4).save(filepath=str(folder / "cloth.png"))
    texture = material.node_tree.nodes.new("ShaderNodeTexImage")
    texture.image = bpy.data.images.load(str(folder / "cloth.png"))
    material.node_tree.links.new(texture.outputs[0], shader_of(material).inputs["Base Color"])
    add_street(armature.name, 2, 6)
    simulated()
    operators.keep_take(name="Good")
    return save(folder)


@pytest.mark.parametrize(("name", "given"), [*((name, {}) for name in OUTS), ("each.fbx", {"fbx_layout": "PER_AGENT"})])
@pytest.mark.usefixtures("capsys")  # which keeps what is printed out of any file
def test_a_full_disk_leaves_the_earlier_files(scene, tmp_path, name, given):
    shot, out = textured_shot(tmp_path), tmp_path / "out" / name
    commands.bake(shot, out, None, False, **given)
    before, largest = contents(tmp_path), max(len(data or "") for data in contents(out.parent).values())
    for size in (0, largest // 2, largest * 9 // 10):
        with pytest.raises(FootfallError, match=f'Cannot write ".*{out.stem}') as caught, room_for(size):
            commands.bake(shot, out, None, False, **given)
        assert contents(tmp_path) == before and ".part" not in str(caught.value)
        assert ".footfall" not in str(caught.value)


@pytest.mark.parametrize("name", OUTS)
def test_a_path_that_cannot_be_written_is_named(scene, tmp_path, name):
    shot = textured_shot(tmp_path)
    (tmp_path / name / "kept").mkdir(parents=True)
    before = contents(tmp_path)
    for out, message in ((tmp_path / name, f'Cannot write ".*{name}"'), (shot / name, "Cannot make the folder")):
        with pytest.raises(FootfallError, match=message):
            commands.bake(shot, out, None, False)
    if not name.endswith(".blend"):
        held = census()
        with pytest.raises(RuntimeError, match=r'Cannot write ".*nowhere'):
            operators.export(filepath=str(tmp_path / "nowhere" / name))
        assert census() == held
    assert contents(tmp_path) == before


def test_a_missing_texture_stops_an_export_and_is_a_warning_in_a_blend(scene, tmp_path, capsys):
    shot = textured_shot(tmp_path)
    for name in ("crowd.glb", "crowd.fbx", "crowd.usdc", "crowd.json"):
        (tmp_path / name).write_text("earlier")
    (tmp_path / "cloth.png").unlink()
    before = contents(tmp_path)
    for out in tmp_path.glob("crowd.*"):
        with pytest.raises(FootfallError, match=r'"cloth.png" of the material "Shirt" is missing'):
            commands.bake(shot, out, None, False)
    assert contents(tmp_path) == before
    commands.bake(shot, tmp_path / "crowd.blend", None, False)
    assert f'is missing, at "{tmp_path / "cloth.png"}"' in capsys.readouterr().err


def test_a_shot_that_has_lost_a_library_is_not_simulated_without_its_walls(scene, tmp_path):
    wall = add_box("Wall", 2, -3, 2.2, 4)
    bpy.data.libraries.write(str(tmp_path / "set.blend"), {wall})
    bpy.data.objects.remove(wall)
    with bpy.data.libraries.load(str(tmp_path / "set.blend"), link=True) as (_, linked):
        linked.objects = ["Wall"]
    scene.collection.objects.link(linked.objects[0])
    add_room(count=2, frames=5)
    simulated()
    commands.bake(shot := save(tmp_path), tmp_path / "tracks.csv", None, False)
    (tmp_path / "set.blend").unlink()
    before = contents(tmp_path)
    with pytest.raises(FootfallError, match=r'links "Wall" from ".*set\.blend", where it is not found'):
        commands.bake(shot, tmp_path / "tracks.csv", None, False)
    assert contents(tmp_path) == before


def cut(data):
    return data[: len(data) // 2]


def flipped(data):
    entry = zipfile.ZipFile(io.BytesIO(data)).getinfo("offsets_0")
    at = entry.header_offset + len(entry.FileHeader()) + entry.compress_size // 2
    return data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]


def newer(data):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive, archive.open("header.npy", "w") as entry:
        np.save(entry, np.array(json.dumps({"format": 999})))
    return file.getvalue()


@pytest.mark.parametrize(("spoil", "cause"), [(cut, "damaged"), (flipped, "damaged"), (newer, "newer Footfall")])
def test_a_spoiled_recording_is_refused_and_another_take_still_bakes(scene, tmp_path, spoil, cause):
    add_room(count=2, frames=5)
    simulated()
    operators.keep_take(name="Good")
    commands.bake(save(tmp_path), tmp_path / "good.csv", None, False)
    crowd = bpy.context.scene.footfall.crowds[0]
    crowd.seed = 1
    simulated()
    text = bpy.context.scene.footfall.simulation
    data = spoil(text.pop("recording"))
    text.id_properties_ensure().update({"recording": data, "content": spoil.__name__})
    shot, before = save(tmp_path), contents(tmp_path)
    for out in (shot, tmp_path / "good.csv", tmp_path / "crowd.glb"):
        with pytest.raises(FootfallError, match=cause):
            commands.bake(shot, out, None, True)
    assert contents(tmp_path) == before
    commands.bake(shot, tmp_path / "again.csv", None, False, take="Good")
    assert (tmp_path / "again.csv").read_bytes() == (tmp_path / "good.csv").read_bytes()
