"""Takes, hero rigs and shares of the people on the command line."""

import subprocess
import sys

import bpy
import pytest
from casts import operators
from sets import add_box, add_object, add_room, simulated

from footfall import commands
from footfall.sim.errors import FootfallError


def save(folder):
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "shot.blend"))
    return folder / "shot.blend"


def footfall(folder, *arguments):
    command = [sys.executable, "-m", "footfall", "bake", "shot.blend", *arguments]
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=900, check=False)
    assert result.returncode == 0, result.stderr
    return result


def two_takes(folder):
    """The CSV of each. The first has an edit, and the second is shown."""
    crowd = add_room(count=3, frames=8)
    for seed, name in enumerate(("Calm", "Wild")):
        crowd.seed = seed
        simulated()
        if name == "Calm":
            operators.pick_people(agents="1")
            operators.add_edit(kind="HIDE")
        else:
            operators.remove_edit()
        operators.keep_take(name=name)
        operators.export(filepath=str(folder / f"{name}.csv"))
    return (folder / "Calm.csv").read_bytes(), (folder / "Wild.csv").read_bytes()


def test_a_take_is_baked_with_its_edits_and_never_simulated_again(scene, tmp_path, capsys):
    (calm, wild), out = two_takes(tmp_path), tmp_path / "out.csv"
    shot = save(tmp_path)
    for take, wanted in (("Calm", calm), ("Wild", wild), (None, wild)):
        commands.bake(shot, out, None, False, take=take)
        assert out.read_bytes() == wanted
        assert ("The scene has changed" in capsys.readouterr().err) == (take == "Calm")
    with pytest.raises(FootfallError, match='no take named "Nope": use one of Calm, Wild'):
        commands.bake(shot, out, None, False, take="Nope")
    operators.use_take(name="Calm")
    commands.bake(save(tmp_path), out, None, False)
    assert out.read_bytes() == calm


def test_a_take_is_split(scene, tmp_path):
    calm, _ = two_takes(tmp_path)
    save(tmp_path)
    footfall(tmp_path, "--out", "out.csv", "--take", "Calm", "--split", "2", "--workers", "1")
    assert (tmp_path / "out.csv").read_bytes() == calm


def test_a_split_by_agents_shows_everyone_once_and_names_what_an_earlier_one_left(scene, tmp_path):
    add_room(count=4, frames=4)
    simulated()
    operators.bake()
    operators.pick_people(agents="3")
    operators.promote()
    hero = scene.footfall.hero_rigs[0].rig
    add_box("Hat", 0, 0, 0.2, 0.2, 1.8, 1.9, parent=hero)
    add_object("Eye", bpy.data.cameras.new("Eye"), parent=hero)
    whole = sorted(thing.name for thing in scene.objects if "footfall_part" in thing or thing.name == "Hat")
    save(tmp_path)
    (tmp_path / "part_003.blend").write_text("earlier")
    result = footfall(tmp_path, "--out", "part.blend", "--split", "2", "--split-by", "agents", "--workers", "1")
    assert result.stderr.count("left as they are: part_003.blend\n") == 1
    found = []
    for number in (1, 2):
        bpy.ops.wm.open_mainfile(filepath=str(tmp_path / f"part_00{number}.blend"))
        things = bpy.context.scene.objects
        found += [thing.name for thing in things if "footfall_part" in thing or thing.name == "Hat"]
        assert things["Eye"].parent.name in things and ("Hat" in things) == (number == 2)
    assert sorted(found) == whole
