"""Split bakes and sweeps, on local clusters."""

import csv
import importlib.util
import subprocess
import sys
import time
from contextlib import suppress

import bpy
import psutil
import pytest
from disks import room_for
from distributed import LocalCluster
from sets import add_room, recording, simulated

from footfall import commands
from footfall.farm import cluster
from footfall.scene import jobs
from footfall.scene.opening import save_blend
from footfall.sim.errors import FootfallError
from footfall.sim.progress import finish
from footfall.sim.slices import Slice


def save(folder):
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "shot.blend"))
    return folder / "shot.blend"


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


def is_running(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def test_a_worker_is_killed_midway_and_the_result_is_the_same(scene, tmp_path):
    add_room(count=5, frames=30)
    save(tmp_path)
    arguments = "bake", "shot.blend", "--out", "out/tracks.csv", "--split", "3", "--workers", "2"
    command, family, hosts = psutil.Popen([sys.executable, "-m", "footfall", *arguments], cwd=tmp_path), set(), set()
    victim = None
    while command.poll() is None:
        with suppress(psutil.NoSuchProcess):
            family.update(members := command.children(recursive=True))
            errands = [each for each in members if "serve()" in " ".join(each.cmdline())]
            if errands and not victim:
                sockets = [one for each in (command, *members) for one in each.net_connections()]
                hosts = {one.laddr.ip for one in sockets if one.status == psutil.CONN_LISTEN}
                (victim := errands[0].parent()).kill()
        time.sleep(0.3)
    assert (command.returncode, hosts) == (0, {"127.0.0.1"}) and victim
    simulated()
    finish(jobs.export(scene, tmp_path / "whole.csv"))
    assert (tmp_path / "out" / "tracks.csv").read_bytes() == (tmp_path / "whole.csv").read_bytes()
    assert names_in(tmp_path / "out") == ["tracks.csv"]
    psutil.wait_procs([*filter(is_running, family)], timeout=10)
    assert not any(map(is_running, family))


def test_a_sweep_on_a_scheduler_keeps_the_runs_that_work_and_one_can_be_adopted(scene, tmp_path):
    add_room(count=3, frames=40)
    save(tmp_path)
    quiet = {"dashboard_address": None, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0", "dashboard": False}}
    with LocalCluster(n_workers=1, threads_per_worker=2, host="127.0.0.1", local_directory=tmp_path, **quiet) as local:
        arguments = "sweep", "shot.blend", "--out", "out", "--seeds", "4", "--set", "count=6", "--set", "enabled=on,off"
        command = [sys.executable, "-m", "footfall", *arguments, "--scheduler", local.scheduler_address]
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=600, check=False)
        with cluster.site_at(tmp_path / "shot.blend", tmp_path) as site:
            for change, message in (
                ({"version": "another"}, "install the same"),
                ({"shot": tmp_path / "unshared.blend"}, "does not see"),
                ({"scratch": tmp_path / "unshared" / "scratch"}, "cannot write in"),
            ):
                with pytest.raises(FootfallError, match=message):
                    finish(cluster.spread([], site._replace(**change), local.scheduler_address, None))
    assert result.returncode == 1 and "1 of 2 runs failed" in result.stderr, result.stderr
    assert names_in(tmp_path / "out") == ["run_001.blend", "sweep.csv", "sweep.png"]
    good, bad = csv.DictReader((tmp_path / "out" / "sweep.csv").read_text().splitlines())
    assert (good["count"], good["seed"], good["people"], good["failure"]) == ("6", "4", "6", "")
    assert float(good["peak_density"]) > 0 and bad["failure"] in result.stdout and bad["failure"]
    assert bpy.data.images.load(str(tmp_path / "out" / "sweep.png")).size[0] > 800
    scene.footfall.crowds[0].count, scene.footfall.crowds[0].seed = 6, 4
    by_hand = simulated().offsets
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "out" / "run_001.blend"))
    assert "up to date" in finish(commands.simulate_if_stale(bpy.context.scene)).summary
    assert recording().offsets.tobytes() == by_hand.tobytes()


def test_only_drafts_are_cleared_away(tmp_path):
    kept = [".other.blend.7.part", "a_001.blend", "a_001.part"]
    for name in (*kept, ".a_001.blend.7.part@", ".a_001.bin.7.part"):
        (tmp_path / name).touch()
    (tmp_path / ".a_001.usdc.x.part" / "maps").mkdir(parents=True)
    cluster.remove_drafts([tmp_path / "a_001.blend"])
    assert names_in(tmp_path) == kept


def test_a_missing_dask_is_explained(monkeypatch):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    with pytest.raises(FootfallError, match="blender,farm"):
        cluster.check_dask()


def test_a_saved_slice_has_its_frames_and_finds_its_textures(scene, tmp_path):
    add_room(count=2, frames=20)
    image = bpy.data.images.new("Wood", 1, 1)
    image.source, image.use_fake_user = "FILE", True
    save(tmp_path)
    image.filepath = "//maps/wood.png"
    out = tmp_path / "parts" / "deep" / "part.blend"
    shot = save(tmp_path)
    for _ in range(2):
        commands.bake(shot, out, None, False, Slice(range(5, 9)))
    assert names_in(out.parent) == ["part.blend"]
    bpy.ops.wm.open_mainfile(filepath=str(out))
    assert (bpy.context.scene.frame_start, bpy.context.scene.frame_end) == (5, 8)
    assert bpy.data.images["Wood"].filepath.replace("\\", "/") == "//../../maps/wood.png"


def test_a_save_that_runs_out_of_room_leaves_the_earlier_file(scene, tmp_path):
    add_room()
    save_blend(out := tmp_path / "out.blend")
    before = out.read_bytes()
    for room in (len(before) // 2, len(before) - 100):
        with room_for(room), pytest.raises(FootfallError, match=r"Cannot write .*out\.blend"):
            save_blend(out)
        assert (names_in(tmp_path), out.read_bytes()) == (["out.blend"], before)


@pytest.mark.parametrize("suffix", [".blend", ".csv", ".glb", ".fbx", ".usdc", ".json"])
def test_a_slice_with_nobody_is_written(scene, tmp_path, suffix):
    add_room(count=2, frames=5)
    commands.bake(save(tmp_path), tmp_path / f"out{suffix}", None, False, Slice(agents=(range(7, 9),)))
    assert (tmp_path / f"out{suffix}").stat().st_size
