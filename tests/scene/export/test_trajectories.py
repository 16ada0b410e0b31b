import csv

import bpy
import numpy as np
import pytest
from sets import add_room, simulated, warnings_of

from footfall.scene import jobs
from footfall.scene.export.trajectories import write_trajectories
from footfall.sim.progress import finish
from footfall.sim.recording import AGENT, Recording


def rows_of(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def random_recording(agents=40, samples=30):
    generator = np.random.default_rng(0)
    table = np.zeros(agents, AGENT)
    table["first"], table["last"] = generator.integers(0, samples, (2, agents))
    offsets = generator.normal(size=(samples, agents, 3)) * 10.0 ** generator.integers(-6, 4, (agents, 1))
    headings = generator.normal(size=(samples, agents))
    return Recording(10, np.array([0, 450_000.0, 0]), offsets.astype("f4"), headings.astype("f4"), table, {0: "Crowd"})


def test_rows_agree_with_plain_formatting(tmp_path):
    recording, frames = random_recording(), range(-20, 50)
    count = finish(write_trajectories(tmp_path / "tracks.csv", recording, frames, 24))
    times = np.arange(len(frames)) / 24
    positions, headings, speeds, present = recording.sample(times)
    expected = ["agent,frame,x,y,z,heading,speed,activity"]
    for row, agent in zip(*np.nonzero(present), strict=True):
        numbers = (f"{value:z.4f}" for value in (*positions[row, agent], headings[row, agent], speeds[row, agent]))
        expected.append(",".join((str(agent), str(frames[row]), *numbers, "")))
    assert (tmp_path / "tracks.csv").read_text().splitlines() == expected
    assert count == len(expected) - 1 > 100


def test_timing_and_lifetime_are_kept_at_a_film_rate_from_frame_1001(scene, tmp_path):
    scene.render.fps, scene.render.fps_base, scene.frame_end, scene.frame_start = 24, 1.001, 1100, 1001
    crowd = add_room(count=1, frames=100)
    crowd.delay, crowd.speed_spread = 0.8, 0
    crowd.source, crowd.goal = bpy.data.objects["Exit"], bpy.data.objects["Start"]
    crowd.source.location.x, crowd.goal.scale = 2, (-0.9, 0.1, 1)
    recording = simulated()
    bpy.ops.footfall.export(filepath=str(tmp_path / "tracks.csv"))
    rows = rows_of(tmp_path / "tracks.csv")
    frames = [int(row["frame"]) for row in rows]
    leaves = recording.agents["last"][0] / recording.rate
    assert frames == list(range(1001 + 20, 1001 + int(leaves * 24 / 1.001) + 1))
    assert frames[-1] < 1100
    assert {row["activity"] for row in rows} == {"walk"}

    bpy.ops.footfall.bake()
    (rig,) = (thing for thing in scene.objects if "footfall_agent" in thing)
    for row in rows[::7]:
        scene.frame_set(int(row["frame"]))
        assert rig.location.xy[:] == pytest.approx((float(row["x"]), float(row["y"])), abs=0.02)
    middle = rows[10:21]
    walked = np.hypot(*(float(middle[-1][axis]) - float(middle[0][axis]) for axis in "xy"))
    assert walked / (10 * 1.001 / 24) == pytest.approx(float(middle[5]["speed"]), rel=0.05)


@pytest.mark.parametrize(("fps", "base"), [(24, 1.001), (25, 1), (60, 1.001)])
def test_every_frame_of_the_shot_is_written_and_no_more(scene, tmp_path, fps, base):
    scene.render.fps, scene.render.fps_base = fps, base
    add_room(count=1, frames=37)
    simulated()
    bpy.ops.footfall.export(filepath=str(tmp_path / "tracks.csv"))
    assert [int(row["frame"]) for row in rows_of(tmp_path / "tracks.csv")] == list(range(1, 38))


def test_a_stale_simulation_is_exported_with_a_warning(scene, tmp_path):
    crowd = add_room()
    simulated()
    assert not warnings_of("export", tmp_path / "fresh.csv")
    crowd.count = 2
    assert warnings_of("export", tmp_path / "stale.csv") == jobs.STALE
    assert rows_of(tmp_path / "stale.csv") == rows_of(tmp_path / "fresh.csv")


def test_a_cancelled_export_leaves_the_earlier_file(tmp_path):
    path = tmp_path / "tracks.csv"
    path.write_text("earlier")
    work = write_trajectories(path, random_recording(), range(5000), 2400)
    next(work), next(work)
    work.close()
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "earlier")


@pytest.mark.parametrize(
    ("name", "message"),
    [("crowd.abc", r"ends in .*\.csv"), ("nowhere/tracks.csv", "Cannot write"), ("folder.csv", "Cannot write")],
)
def test_a_file_that_cannot_be_written_is_named(scene, tmp_path, name, message):
    add_room()
    simulated()
    (tmp_path / "folder.csv").mkdir()
    with pytest.raises(RuntimeError, match=message) as error:
        bpy.ops.footfall.export(filepath=str(tmp_path / name))
    assert name in str(error.value)
    assert [path.name for path in tmp_path.iterdir()] == ["folder.csv"]
