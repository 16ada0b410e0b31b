"""The check, from the sidebar and from the command line."""

import json
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import bpy
import pytest
from sets import add_box, add_object, add_quad

import footfall
from footfall.__main__ import main
from footfall.scene import status

operators = bpy.ops.footfall

WRITERS = {
    "blend": "wm.save_as_mainfile(filepath=path)",
    "glb": "export_scene.gltf(filepath=path)",
    "gltf": "export_scene.gltf(filepath=path, export_format='GLTF_SEPARATE')",
    "fbx": "export_scene.fbx(filepath=path)",
    "obj": "wm.obj_export(filepath=path)",
}


@pytest.fixture
def level(scene, tmp_path, monkeypatch):
    """A corridor of 16 m from a spawn to an exit, with a beam too low for a horse and a curb too high for wheels."""
    monkeypatch.chdir(tmp_path)
    add_quad("Ground", -10, -2, 10, 2)
    add_box("Beam", -3, -3, -2, 3, 2, 2.3)
    add_box("Curb", 2, -3, 4, 3, -0.1, 0.12)
    add_quad("SPAWN west", -8.6, -0.1, -8.4, 0.1, 0.01)
    add_quad("exit", 7.4, -0.1, 7.6, 0.1, 0.01)
    return scene


def check(*arguments):
    """The exit status, with the add-on as a new process has it."""
    footfall.unregister()
    try:
        return main(["check", *arguments])
    finally:
        footfall.register()


def save():
    bpy.ops.wm.save_as_mainfile(filepath=str(Path("level.blend").absolute()))


def apart(*lines):
    """Run lines on the saved level in another process: bpy 4.5 hangs at exit after glTF or a Python driver."""
    opening = "import os, bpy; bpy.ops.wm.open_mainfile(filepath=os.path.abspath('level.blend'), use_scripts=False)"
    script = "\n".join((opening, *lines, "os._exit(0)"))
    subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=120, check=True)


def command(*arguments):
    words = [sys.executable, "-m", "footfall", "check", *arguments]
    return subprocess.run(words, capture_output=True, text=True, timeout=600, check=False)


def passes(tmp_path):
    routes = json.loads((tmp_path / "report.json").read_text())["routes"]
    return {route["profile"]: route["length"] for route in routes if route["passed"]}


def test_the_sidebar_lists_the_failures_first_and_goes_stale(level):
    operators.check()
    results = [(result.name.split(":")[0], result.passed) for result in level.footfall.check_results]
    assert results == [("Wheelchair", False), ("Horse", False), ("Adult", True), ("Child", True)]
    assert not status.refresh(level).check_is_stale
    level.footfall.profiles["Horse"].height = 1.9
    assert status.refresh(level).check_is_stale
    level.footfall.profiles["Wheelchair"].is_checked = False
    operators.check()
    assert level.footfall.check_summary == "Routes that pass: 3 of 3"


@pytest.mark.parametrize("suffix", WRITERS)
def test_a_beam_stops_the_horse_and_a_curb_the_wheelchair_in_every_format(level, tmp_path, suffix):
    save()
    apart(f"path = os.path.abspath('level.{suffix}')", f"bpy.ops.{WRITERS[suffix]}")
    assert command(f"level.{suffix}", "--report", "report.json").returncode == 1
    assert passes(tmp_path) == pytest.approx({"Adult": 16, "Child": 16}, abs=0.3)


def test_options_pick_ends_and_profiles_and_change_the_set(level, tmp_path):
    level.footfall.profiles.remove(3)
    save()
    options = ["--source", "-9,0,0", "--goal", "EX*", "--profile", "horse", "--report", "report.json"]
    assert check("level.blend", *options) == 1
    assert check("level.blend", *options, "--ignore", "Be?m") == 0
    assert passes(tmp_path) == pytest.approx({"Horse": 16.5}, abs=0.2)
    assert check("level.blend", "--profile", "Horse", "--scale", "2", "--report", "report.json") == 0
    assert passes(tmp_path) == pytest.approx({"Horse": 32}, abs=0.6)
    assert check("level.blend", "--profile", "Adult", "--obstacle", "Curb") == 1


def test_the_crowds_ends_go_before_the_names(level, tmp_path):
    for name, x in (("A", 5), ("B", 9)):
        add_object(name, location=(x, 0, 0))
    operators.add_crowd(source="A", goal="B")
    save()
    assert check("level.blend") == 0
    assert check("level.blend", "--source", "SPAWN*") == check("level.blend", "--no-crowds") == 1


def test_a_profile_with_no_floor_fails_and_the_others_are_tried(scene):
    add_quad("Hill", -10, -10, 10, 10, rotation_euler=(0.3, 0, 0))
    add_object("Start", location=(-5, 0, 0))
    add_object("Goal", location=(5, 0, 0))
    operators.check()
    assert scene.footfall.check_summary == "Routes that pass: 3 of 4"
    assert scene.footfall.check_results[0].name.startswith("Wheelchair")


@pytest.mark.parametrize("fault", ["off the floor", "deleted", "negative"])
def test_a_broken_link_fails_a_level_whose_routes_pass(level, capfd, fault):
    operators.add_link(name="Leap")
    link = level.footfall.links[0]
    link.end.location.y, link.cost = 50 * (fault == "off the floor"), -(fault == "negative")
    if fault == "deleted":
        bpy.data.objects.remove(link.end)
    save()
    assert check("level.blend", "--profile", "Adult") == 1
    said = capfd.readouterr().out
    assert '"Leap"' in said
    assert "Routes that pass: 1 of 1. Broken links: 1" in said


def test_names_stay_text_and_the_files_scripts_do_not_run(level, tmp_path):
    name = bpy.data.objects["exit"].name = 'exit [red]<é&"\x1b'
    script = bpy.data.texts.new("startup.py")
    script.write("open('ran', 'w').close()")
    script.use_module = True
    save()
    driver = "bpy.data.objects['Beam'].driver_add('location', 1).driver"
    apart(f'{driver}.expression = \'open("ran", "w").close() or 0\'', "bpy.ops.wm.save_mainfile()")
    result = command("level.blend", "--report", "out/report.xml")
    shown = name.replace("\x1b", "\\x1b")
    assert (result.returncode, result.stdout.count(shown) >= 4, "level.blend" in result.stdout) == (1, True, False)
    root = ElementTree.parse(tmp_path / "out" / "report.xml").getroot()
    assert (root.get("tests"), root.get("failures")) == ("4", "2")
    assert {case.get("name") for case in root.iter("testcase")} == {f"SPAWN west to {shown}"}
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("missing.glb", 'no file "missing.glb"'),
        ("level.usd", "ends in .blend, .glb"),
        ("broken.blend", "Cannot open"),
        ("broken.glb", "Cannot import"),
        ("broken.fbx", '"broken.fbx"'),
        ("broken.obj", '"broken.obj"'),
        ("level.blend --report out.txt", ".json or .xml"),
        ("level.blend --source Door", 'matches the source "Door"'),
        ("level.blend --goal 1,nan,0", 'matches the goal "1,nan,0"'),
        ("level.blend --ignore exit", "There is no goal"),
        ("level.blend --ignore Tree*", 'matches --ignore "Tree*"'),
        ("level.blend --profile Cat", 'no profile named "Cat"'),
        ("level.blend --scale 0", "--scale is 0"),
        ("level.blend --up Z", "only for an .obj"),
    ],
)
def test_bad_input_gets_a_message_and_no_report(level, tmp_path, capfd, arguments, message):
    save()
    for suffix in ("blend", "glb", "fbx", "obj"):
        (tmp_path / f"broken.{suffix}").write_text("not a level")
    assert check("--report", "report.json", *arguments.split()) == 2
    assert message in capfd.readouterr().err
    assert not (tmp_path / "report.json").exists()


WALK = "v 0 0 2\nv 9 0 2\nv 9 0 -2.5\nv 0 0 -2.5\no Ground\ng default\nf 1 2 3 4\n"


@pytest.mark.parametrize(
    ("content", "status", "message"),
    [
        (WALK.encode("utf-8-sig"), 0, "7.0 m"),
        (WALK.replace("\n", "\r").encode(), 0, "7.0 m"),
        (WALK.encode("utf-16"), 2, "is not UTF-8"),
        (WALK.replace(".", ",").encode(), 2, 'a comma in "v 9 0 -2,5"'),
        (f"{WALK}f 1/1 2/1 5/1".encode(), 2, "has 4 vertices"),
    ],
    ids=["mark", "old line ends", "wide", "commas", "cut short"],
)
def test_an_obj_is_read_right_or_refused(scene, tmp_path, capfd, content, status, message):
    (tmp_path / "walk.obj").write_bytes(content)
    assert check(str(tmp_path / "walk.obj"), "--source", "1,1,0", "--goal", "8,1,0", "--floor", "Ground") == status
    assert message in "".join(capfd.readouterr())


def test_a_missing_library_is_bad_input(level, tmp_path, capfd):
    bpy.data.libraries.write(str(tmp_path / "kit.blend"), {bpy.data.objects["Beam"]})
    with bpy.data.libraries.load(str(tmp_path / "kit.blend"), link=True) as (_, loaded):
        loaded.objects = ["Beam"]
    level.collection.objects.link(loaded.objects[0])
    save()
    (tmp_path / "kit.blend").unlink()
    assert check("level.blend") == 2
    assert "restore that library" in capfd.readouterr().err
