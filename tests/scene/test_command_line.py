"""The command line, in a process of its own as users run it."""

import subprocess
import sys

import bpy
import pytest
from sets import add_room, simulated


def footfall(folder, *arguments):
    command = [sys.executable, "-m", "footfall", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=600, check=False)


def save(folder):
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "shot.blend"))
    return (folder / "shot.blend").read_bytes()


def test_bake_simulates_and_saves_a_copy_without_running_the_files_scripts(scene, tmp_path):
    add_room(count=3, frames=12)
    script = bpy.data.texts.new("startup.py")
    script.write(f"open({str(tmp_path / 'ran')!r}, 'w').close()")
    script.use_module = True
    before = save(tmp_path)
    result = footfall(tmp_path, "bake", "shot.blend", "--out", "new/baked.blend")
    assert result.returncode == 0, result.stderr
    assert (tmp_path / "shot.blend").read_bytes() == before
    assert not (tmp_path / "ran").exists()
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "new" / "baked.blend"), use_scripts=False)
    assert sum("footfall_agent" in thing for thing in bpy.context.scene.objects) == 3


def test_a_saved_simulation_is_used_until_it_is_stale(scene, tmp_path):
    add_room(count=3, frames=12)
    simulated()
    other = scene.copy()
    other.name, other.use_fake_user, other.footfall.crowds[0].count = "Other", True, 5
    save(tmp_path)
    for options, said, people in (((), "up to date", 3), (("--scene", "Other"), "Simulated 5 people", 5)):
        assert said in footfall(tmp_path, "bake", "shot.blend", "--out", "tracks.csv", *options).stdout
        assert len((tmp_path / "tracks.csv").read_text().splitlines()) == 1 + 12 * people


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("bake shot.blend --out ./shot.blend", 1, "is the shot itself"),
        ("bake shot.blend --out crowd.abc", 1, "ends in .blend or .glb"),
        ("bake shot.blend --out baked.blend", 1, "has no crowd"),
        ("bake shot.blend --out baked.blend --scene Lost", 1, 'has no scene "Lost"'),
        ("bake missing.blend --out baked.blend", 1, 'no file "missing.blend"'),
        ("bake broken.blend --out baked.blend", 1, 'Cannot open "broken.blend"'),
        ("demo station --out shot.blend", 1, "Cannot make the folder"),
        ("demo station --out out --seed -1", 1, "Seed is -1"),
        ("demo zoo --out out", 2, "invalid choice"),
    ],
)
def test_mistakes_get_a_message_and_write_nothing(scene, tmp_path, arguments, status, message):
    before = save(tmp_path)
    (tmp_path / "broken.blend").write_text("not a Blender file")
    result = footfall(tmp_path, *arguments.split())
    assert (result.returncode, message in result.stderr, "Traceback" in result.stderr) == (status, True, False)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["broken.blend", "shot.blend"]
    assert (tmp_path / "shot.blend").read_bytes() == before
