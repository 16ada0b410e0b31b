"""Behaviors of the user's own: making, opening and checking their texts."""

import subprocess
import sys

import bpy
import numpy as np
import pytest
from sets import add_behavior, add_room, add_text, simulated, stale

from footfall.scene import mistakes
from footfall.scene.read.sources import library, read_sources
from footfall.sim.behavior.library import BUILT_IN

operators = bpy.ops.footfall
FLICKER = """machine flicker {
    state a {}
    state b { uses eyes }
    transition there : a -> b {}
    transition back : b -> a {}
}"""


def selected_by(message):
    place = mistakes.place_in(message)
    operators.go_to_line(text=place.source, line=place.line, column=place.column)
    return bpy.data.texts[place.source].region_as_string()


def test_a_new_behavior_works_as_it_is(scene):
    crowd = add_room(count=3, frames=240)
    operators.new_behavior()
    crowd.behaviors["My Behavior"].set(interval=1)
    assert operators.check_behaviors() == {"FINISHED"}
    recording = simulated()
    speeds = np.linalg.norm(np.diff(recording.positions, axis=0), axis=2) * recording.rate
    assert ((speeds[20:] < 0.05).sum(axis=0) > 10).all()
    assert recording.problems == ()
    operators.new_behavior()
    assert set(library().own) == {"my_behavior", "my_behavior_2"}
    with pytest.raises(RuntimeError, match='"2_x" cannot name a machine'):
        operators.new_behavior(name="2 x")


def test_a_view_of_the_library_is_never_read_and_typing_in_it_is_kept(scene):
    add_room()
    operators.open_text()
    view = next(text for text in bpy.data.texts if text.name.startswith(BUILT_IN))
    assert view.region_as_string() == "walk"
    view.write("my notes")
    assert read_sources() == ()
    operators.open_text()
    assert ["my notes" in text.as_string() for text in bpy.data.texts] == [False, True]


def test_an_heir_takes_the_lines_values_and_a_copy_hides_the_library(scene):
    line = add_room(count=2, frames=12).behaviors[0]
    line.set(importance=3)
    before = simulated().positions
    operators.open_text(mode="COPY")
    assert (library().machines["walk"].where.source, stale()) == ("walk.hpts", set())
    operators.open_text(mode="INHERIT")
    assert (line.machine, line.value("importance")) == ("my_walk", 3)
    assert np.array_equal(simulated().positions, before)
    add_text("machine walk : behavior { state still {} }", "walk.hpts")
    assert np.ptp(simulated().positions, axis=0).max() < 0.01


@pytest.mark.parametrize("machine", ["état", "other"])
def test_check_finds_the_word_in_a_file_with_a_mark_accents_and_windows_line_ends(scene, tmp_path, machine):
    words = 'machine état "Été" { variable é { tme } state a {} }\r\n'
    words += "machine other {\r\n  variable été { 1 + tme } state a {} }"
    (tmp_path / "é.hpts").write_bytes(words.encode("utf-8-sig"))
    bpy.data.texts.load(str(tmp_path / "é.hpts"))
    with pytest.raises(RuntimeError, match=r'"é.hpts", line 1, column 35: .*did you mean "time"'):
        operators.check_behaviors()
    assert [selected_by(message) for message in mistakes.last_found()] == ["tme", "tme"]
    add_room(frames=2)
    add_behavior(machine)
    with pytest.raises(RuntimeError, match=f"line {1 if machine == 'état' else 3}"):
        simulated()
    assert [selected_by(message) for message in mistakes.last_found()] == ["tme"]
    add_text(words.replace("tme", "time"), "é.hpts")
    assert mistakes.last_found() is None
    assert operators.check_behaviors() == {"FINISHED"}


def test_a_broken_text_stops_only_those_who_use_it(scene):
    add_room(frames=2)
    add_text("pattern base { state a {} }", "base.hpts")
    add_text("machine heir : base {}")
    add_text("# machine walk is not here\nmachine half { state", "broken.hpts")
    add_text("machine twin { state a {} } machine twin { state a {} }", "twins.hpts")
    add_behavior("heir")
    simulated()
    for words in ("pattern base { state a {}", "patern base { state a {} }"):
        add_text(words, "base.hpts")
        assert stale() == {"simulation"}
        with pytest.raises(RuntimeError, match=r'"base.hpts", line 1'):
            simulated()
    add_text("pattern base { state a {} }", "base.hpts")
    add_text("machine walk { state", "broken.hpts")
    with pytest.raises(RuntimeError, match=r'"broken.hpts", line 1'):
        simulated()


def test_an_oscillation_leads_to_its_transition(scene):
    add_room(count=1, frames=48)
    add_text(FLICKER)
    add_behavior("flicker")
    (problem,) = simulated().problems
    assert (problem.kind, selected_by(problem.message)) == ("OSCILLATES", "there")


def test_the_command_line_reads_the_files_texts_and_runs_no_driver_of_pythons(scene, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    add_room(count=2, frames=24)
    add_text(
        "machine halt : behavior { state a {} state b { uses legs } transition t : a -> b {} "
        "transition u : b -> a { preference { -1 } } }"
    )
    line = add_behavior("halt", importance=2)
    command = [sys.executable, "-m", "footfall", "bake", "shot.blend", "--out", "tracks.csv"]
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
    subprocess.run(command, check=True, timeout=600)
    assert np.loadtxt("tracks.csv", delimiter=",", skiprows=1, usecols=6).max() < 0.05
    line.parameters.driver_add('["importance"]').driver.expression = "open('ran', 'w').close() or 1"
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
    (tmp_path / "ran").unlink(missing_ok=True)
    result = subprocess.run(command, check=False, timeout=600, capture_output=True, text=True)
    assert 'Importance of "Halt" of "Crowd 1" has a driver that does not run' in result.stderr
    assert not (tmp_path / "ran").exists()


def test_an_appended_scene_brings_the_texts_of_its_behaviors_and_their_parents(scene, tmp_path):
    add_room(count=1, frames=12)
    add_text("machine amble : walk {}", "parent.hpts"), add_text("machine dawdle : amble {}", "heir.hpts")
    add_text("machine unused {}", "other.hpts")
    add_behavior("dawdle")
    bpy.data.libraries.write(path := str(tmp_path / "shot.blend"), {scene})
    bpy.data.batch_remove(list(bpy.data.texts))
    with bpy.data.libraries.load(path) as (there, here):
        here.scenes = there.scenes
    assert [source.name for source in read_sources()] == ["heir.hpts", "parent.hpts"]
