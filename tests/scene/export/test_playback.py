"""Shared clips, read back with no code of the product's and compared with the bake."""

import json
import re
from pathlib import Path

import bpy
import numpy as np
import pytest
import rigging
from casts import add_street, baked, operators, parts_of
from decoding import Playback
from delivered import baked_skin
from disks import room_for
from scipy.spatial import cKDTree
from sets import simulated

import footfall
from footfall.scene import jobs
from footfall.sim.errors import FootfallError
from footfall.sim.playback import sheets
from footfall.sim.progress import finish
from footfall.sim.slices import Slice


def exported(folder, name="crowd.json", **settings):
    assert operators.export(filepath=str(folder / name), **settings) == {"FINISHED"}
    return Playback(folder / name)


def files_in(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def misses(playback, rig, frame):
    """From each played vertex to the nearest of the bake's."""
    played = playback.skin(rig["footfall_agent"], frame / playback.data["rate"])
    return cKDTree(baked_skin([rig], frame)).query(played)[0]


def add_character(make):
    operators.add_character(armature=make().name)
    return bpy.context.scene.footfall.characters[-1].name


@pytest.mark.parametrize(
    ("make", "preset"),
    [(None, "GODOT"), (rigging.mixamo, "UNREAL"), (rigging.robot, "PLAIN"), (rigging.quadruped, "UNITY")],
)
def test_the_files_play_what_the_bake_shows(scene, tmp_path, make, preset):
    add_street(add_character(make) if make else "", count=2, frames=60)
    rigs, playback = baked(), exported(tmp_path, preset=preset, walk_styles=9)
    assert (playback.data["up"], playback.data["unit"]) == {"UNREAL": ("Z", 0.01), "PLAIN": ("Z", 1)}.get(
        preset, ("Y", 1)
    )
    for rig in rigs:
        found = np.array([misses(playback, rig, frame) for frame in (1, 23, 41, 60)])
        assert found.mean() < (0.04 if make is rigging.quadruped else 0.025)
        assert np.percentile(found, 90) < 0.1
    assert len(playback.data["footsteps"]) > 4
    for time, number, _, *place in playback.data["footsteps"]:
        assert cKDTree(playback.skin(number, time)).query(playback.in_blender(place))[0] < 0.1


@pytest.mark.parametrize("widest", [sheets.WIDEST, 1000])
def test_the_textures_are_the_skinned_clips_for_every_build(scene, tmp_path, monkeypatch, widest):
    monkeypatch.setattr(sheets, "WIDEST", widest)
    add_street(count=30, frames=6)
    simulated()
    finish(jobs.export(scene, tmp_path / "crowd.json", Slice(agents=(range(14),)), preset="GODOT"))
    playback = Playback(tmp_path / "crowd.json")
    data = playback.data
    assert len(data["sheets"]) == len(data["characters"]) < len(data["meshes"])
    assert max(coarse.shape[1] for coarse, *_ in playback.pictures) <= widest
    for index, mesh in enumerate(data["meshes"]):
        clip = data["characters"][mesh["character"]]["clips"][-1]
        for frame in (0, clip["frames"] // 3):
            time = clip["seconds"] * frame / (clip["frames"] - 1)
            points, normals = playback.models[mesh["character"]].skinned(mesh["node"], clip["name"], time)
            found, turned = playback.frame(index, clip["first_frame"] + frame)
            assert np.abs(found - points).max() < 0.003
            assert np.percentile(np.degrees(np.arccos((normals * turned).sum(axis=1).clip(-1, 1))), 99) < 3


def test_people_keep_their_colors_their_names_and_their_lifetimes(scene, tmp_path):
    scene.render.fps, scene.render.fps_base, scene.frame_start = 24, 1.001, 1001
    crowd = add_street(count=2, frames=1040)
    crowd.name, crowd.delay = 'Fans "é"/\\.', 0.8
    rigs, playback = baked(), exported(tmp_path, "the crowd é.json")
    assert (playback.data["start"], playback.data["end"]) == pytest.approx((1001 * 1.001 / 24, 1040 * 1.001 / 24))
    for rig in rigs:
        person = playback.people[rig["footfall_agent"]]
        assert person["crowd"] == crowd.name
        colors = [playback.data["materials"][index]["color"] for index in person["wears"][0][1]]
        scene.frame_set(1040)
        body = parts_of(rig)["Body"]
        slots = sorted({face.material_index for face in body.data.polygons})
        assert np.allclose(colors, [body.material_slots[slot].material.diffuse_color for slot in slots], atol=1e-3)
        for frame in range(1001, 1041):
            scene.frame_set(frame)
            assert (person["life"][0] <= frame * 1.001 / 24 <= person["life"][1]) != rig.hide_render
        assert person["life"][0] > playback.data["start"]
        assert misses(playback, rig, 1035).mean() < 0.04
    for scene_file in (tmp_path / "the crowd é_files" / name for name in ("crowd.tscn", "preview.tscn")):
        assert all(
            (scene_file.parent / name).is_file() for name in re.findall(r'path="(.*?)"', scene_file.read_text("utf-8"))
        )


def test_a_slice_plays_as_the_whole_does(scene, tmp_path):
    add_street(count=3, frames=60)
    simulated()
    finish(jobs.export(scene, tmp_path / "part.json", Slice(frames=range(30, 41), agents=(range(1, 2),))))
    whole, part = exported(tmp_path), Playback(tmp_path / "part.json")
    assert list(part.people) == [1]
    for frame in (30, 34.5, 40):
        assert np.abs(part.skin(1, frame / 24) - whole.skin(1, frame / 24)).max() < 0.002
    assert part.data["footsteps"] == [
        step for step in whole.data["footsteps"] if step[1] == 1 and 29.5 < 24 * step[0] < 40.5
    ]


def test_edits_carry_over_and_heroes_are_listed_apart(scene, tmp_path):
    add_street(count=4, frames=24)
    simulated()
    before = exported(tmp_path)
    operators.pick_people(agents="0")
    operators.add_edit(kind="HIDE")
    operators.pick_people(agents="1")
    operators.add_edit(kind="MOVE")
    scene.footfall.edits[-1].offset = (1, 0, 0)
    operators.pick_people(agents="2")
    operators.promote()
    outcome, after = finish(jobs.export(scene, tmp_path / "crowd.json")), Playback(tmp_path / "crowd.json")
    assert list(after.people) == [1, 3]
    (hero,) = after.data["heroes"]
    assert hero["number"] == scene.objects[hero["name"]]["footfall_agent"] == 2
    assert any(hero["name"] in warning for warning in outcome.warnings)
    assert after.key(1, 0.5)[0] - before.key(1, 0.5)[0] == pytest.approx((1, 0, 0), abs=0.02)
    assert np.abs(after.skin(3, 0.5) - before.skin(3, 0.5)).max() < 0.001


def test_more_clip_error_gives_fewer_frames(scene, tmp_path):
    add_street(count=1, frames=24)
    simulated()
    fine, coarse = (exported(tmp_path, clip_error=error).data["sheets"][0]["frames"] for error in (0.005, 0.05))
    assert coarse < fine / 2


def test_a_failed_or_cancelled_export_leaves_the_earlier_files(scene, tmp_path, monkeypatch):
    add_street(count=1, frames=6)
    simulated()
    exported(tmp_path)
    before, path = files_in(tmp_path), tmp_path / "crowd.json"
    work = jobs.export(scene, path, preset="UNREAL")
    next(progress for progress in work if progress.label == "Writing the textures")
    work.close()
    with room_for(20_000), pytest.raises(FootfallError, match="Cannot write"):
        finish(jobs.export(scene, tmp_path / "other.json"))
    with pytest.raises(FootfallError, match="Cannot write"):
        finish(jobs.export(scene, tmp_path / "missing" / "crowd.json"))
    monkeypatch.setattr(sheets, "TALLEST", 4)
    with pytest.raises(FootfallError, match="raise Clip Error"):
        finish(jobs.export(scene, path))
    assert files_in(tmp_path) == before


def test_exporting_again_removes_the_textures_that_are_no_longer_used(scene, tmp_path):
    add_street(count=4, frames=6)
    simulated()
    exported(tmp_path)
    (mine := tmp_path / "crowd_files" / "mine.png").write_bytes(b"")
    finish(jobs.export(scene, tmp_path / "crowd.json", Slice(agents=(range(1),))))
    assert len(list(mine.parent.glob("*.glb"))) == 1
    assert len(list(mine.parent.glob("*.png"))) == 4


def test_the_manual_names_every_field(scene, tmp_path):
    add_street(count=1, frames=6)
    simulated()
    fields, manual = set(), (Path(footfall.__file__).parent / "docs" / "playback.md").read_text()
    exported(tmp_path)
    json.loads((tmp_path / "crowd.json").read_text(), object_hook=lambda entry: fields.update(entry))
    assert {field for field in fields if f"`{field}`" not in manual} == set()


def test_a_new_export_keeps_the_scene_that_was_set_up_in_godot(scene, tmp_path):
    add_street(rigging.mixamo().name, 1, 4)
    simulated()
    exported(tmp_path)
    own = (path := tmp_path / "crowd_files" / "crowd.tscn").read_text() + "looping = false\n"
    path.write_text(own)
    exported(tmp_path)
    assert path.read_text() == own
