import os
import subprocess
import sys

import pytest
from housing import CLASSES, FOLDER

from footfall.__main__ import main

HOUSE = [str(FOLDER / "house.bcool"), str(FOLDER / "house.world")]
FETCH = [
    "action(zoé.go, lounge, hall)",
    "action(zoé.go, hall, bedroom)",
    "action(cup.take, zoé, zoé.leftHand, bedroom)",
    "action(zoé.go, bedroom, hall)",
    "action(zoé.go, hall, kitchen)",
    "action(kitchen.sink.fill, zoé, zoé.leftHand, cup, kitchen)",
]


@pytest.fixture
def plan(capsys):
    def run(goal, *options, files=HOUSE):
        status = main(["plan", *map(str, files), "--goal", goal, *options])
        out, err = capsys.readouterr()
        return status, out.splitlines(), err

    return run


@pytest.mark.parametrize("planner", ["select", "goap"])
def test_it_prints_one_action_a_line(plan, planner):
    assert plan("!cup.empty", "--planner", planner) == (0, FETCH, "")


def test_it_looks_for_what_is_unknown_and_shows_ranks(plan):
    status, lines, _ = plan("!cup.empty", "--unknown", "inside(cup, Room)", "--ranks")
    assert (status, lines[0]) == (0, "action(cup.look, zoé, lounge)  // rank 10")
    assert [line.split("  //")[0] for line in lines[-4:]] == FETCH[-4:]


@pytest.mark.parametrize("option", [("--avoid", "!zoé.leftHand.empty"), ("--maintain", "zoé.leftHand.empty")])
def test_it_keeps_to_what_is_avoided_or_maintained(plan, option):
    assert plan("!cup.empty", *option) == (0, [line.replace("left", "right") for line in FETCH], "")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["adjoins(hall, hall)"], "no action brings about adjoins(hall, hall)"),
        (["inside(zoé, hall), inside(zoé, kitchen)"], "cannot be reached"),
        (["!cup.empty", "--avoid", "inside(zoé, kitchen)"], "inside(zoé, kitchen), against --avoid"),
        (["!cup.emty"], '"--goal", line 1, column 6'),
        (["cup.taken", "--unknown", "mug.empty"], '"--unknown", line 1, column 1'),
    ],
)
def test_a_failure_prints_its_cause_and_no_action(plan, arguments, cause):
    status, lines, err = plan(*arguments)
    assert (status, lines) == (1, [])
    assert cause in err


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "Cannot read"),
        ("\n// pièce".encode("cp1252"), "line 2, column 6: this is not UTF-8"),
        (CLASSES.replace("target this", "cost { distanse(this) }").encode(), 'did you mean "distance"'),
    ],
    ids=["missing", "encoding", "sense"],
)
def test_a_bad_file_is_named(plan, tmp_path, content, cause):
    if content:
        (tmp_path / "own.bcool").write_bytes(content)
    status, _, err = plan("cup.taken", files=[tmp_path / "own.bcool", HOUSE[1]])
    assert status == 1
    assert "own.bcool" in err
    assert cause in err


def test_the_built_in_classes_are_read_only_when_asked_for(plan, tmp_path):
    files = [tmp_path / "classes", tmp_path / "world"]
    files[0].write_text("object Yard inherits Place {}")
    files[1].write_text("Person ann Place hall Yard yard at(ann, hall) connected(hall, yard)")
    assert plan("at(ann, yard)", "--built-in", files=files) == (0, ["action(ann.walk, hall, yard)"], "")
    assert 'no class "Place"' in plan("at(ann, yard)", files=files)[2]


def test_a_goal_that_holds_prints_nothing_and_waits_for_neither_blender_nor_numba():
    script = (
        "import sys; from footfall.__main__ import main; sys.exit(main() or len({'bpy', 'numba'} & set(sys.modules)))"
    )
    command = [sys.executable, "-c", script, "plan", *HOUSE, "--goal", "cup.empty"]
    done = subprocess.run(command, capture_output=True, env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)})
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")


def test_the_cost_report_finds_a_dear_short_cut_unless_that_is_avoided(plan, tmp_path):
    files = [tmp_path / "classes", tmp_path / "world"]
    files[0].write_text("""object Guest { property home; property at_stop; property broke;
        action taxi { effect home, broke; cost 10; }
        action walk { effect at_stop; }
        action bus { precondition at_stop; effect home; cost 2; } }""")
    files[1].write_text("Guest ann")
    status, lines, _ = plan("ann.home", "--compare-costs", files=files)
    assert (status, lines[0].split(":")[0]) == (0, "The costs matter")
    assert plan("ann.home", "--compare-costs", "--avoid", "ann.broke", files=files)[1][0].startswith("The costs do not")


def test_the_manuals_example_gives_the_plan_that_it_shows(plan, tmp_path):
    classes, world, session = (FOLDER.parents[2] / "docs" / "bcool.md").read_text("utf-8").split("```")[1:6:2]
    files = [tmp_path / "classes", tmp_path / "world"]
    for file, text in zip(files, (classes, world), strict=True):
        file.write_text(text)
    assert plan("inside(ann, cellar)", files=files) == (0, session.splitlines()[2:], "")


GUEST = """object Guest { property out; property open; property lucky;
    action door { precondition open; effect out; } action climb { effect out; cost 5; } }
    personality restless { realize me.out; }"""


@pytest.mark.parametrize("planner", ["select", "goap"])
@pytest.mark.parametrize(
    ("arguments", "lines", "error"),
    [
        ("x.out --unknown x.open", ["// action(x.door) fails, and shows that !x.open", "action(x.climb)"], ""),
        ("x.lucky --unknown x.lucky", [], "K(x.lucky)"),
        ("restless --me x", ["action(x.climb)"], ""),
        ("restless --me y", [], 'no instance "y"'),
        ("x.out --avoid restless", [], "is a personality"),
    ],
)
def test_only_what_really_happens_is_printed_as_an_action(plan, tmp_path, planner, arguments, lines, error):
    files = [tmp_path / "classes", tmp_path / "world"]
    for file, text in zip(files, (GUEST, "Guest x"), strict=True):
        file.write_text(text)
    status, out, err = plan(*arguments.split(), "--planner", planner, files=files)
    assert (status, out) == (bool(error), lines)
    assert error in err


@pytest.mark.parametrize("planner", ["select", "goap"])
def test_facts_that_exclude_each_other_are_not_called_out_of_reach(plan, planner):
    assert "cannot hold together" in plan("inside(zoé, hall), inside(zoé, kitchen)", "--planner", planner)[2]
