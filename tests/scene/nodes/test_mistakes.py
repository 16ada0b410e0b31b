"""A mistake marks its node, and no work is lost."""

import bpy
import pytest
from noding import PAUSE, marks, opened, titled
from sets import add_room

from footfall.scene.nodes import graph
from footfall.scene.nodes.syncing import sync_all


@pytest.fixture
def used(scene):
    """A machine that a crowd has."""
    add_room(count=1, frames=3)
    tree, text = opened()
    bpy.ops.footfall.add_behavior(machine="pause")
    return tree, text


def change(node, name, value):
    setattr(node, name, value) if hasattr(node, name) else node.set_part(name, value)


@pytest.mark.parametrize(
    ("title", "name", "value", "cause"),
    [
        ("end", "condition", "elapsed >", "syntax"),
        ("pausing", "entry", "wait()\nwiat()", 'did you mean "wait"'),
        ("pausing", "uses", "lgs", 'did you mean "legs"'),
        ("stroll", "machine", "wlak", 'did you mean "walk"'),
        ("wait_for", "default", "soon enough", "must be a number"),
        ("pause", "parents", "pause", "cycle"),
    ],
)
def test_a_mistake_marks_its_node_until_it_is_mended(used, title, name, value, cause):
    tree, text = used
    change(titled(tree, title), name, value)
    with pytest.raises(RuntimeError, match=rf"line \d+, column \d+: .*{cause}"):
        bpy.ops.footfall.simulate()
    assert (list(marks(tree)), cause in titled(tree, title).mistake) == ([title], True)
    text.from_string(PAUSE)
    assert marks(tree) == {}


def test_a_cycle_through_another_machine_marks_both(scene):
    first, _ = opened("machine a : b { state s {} }\nmachine b : a {}", "a")
    bpy.ops.footfall.edit_nodes(machine="b")
    assert "cycle" in marks(first)["a"]
    assert "cycle" in marks(bpy.data.node_groups["b"])["b"]


def test_the_state_past_the_limit_is_marked(scene):
    tree, _ = opened("machine big {" + "".join(f" state s{n} {{}}" for n in range(257)) + "}", "big")
    assert "over the limit of 256 states" in marks(tree)["s256"]


def test_a_parents_mistake_marks_the_inherited_node(scene):
    words = "pattern base { state s { entry { use_it() } } }\nmachine heir : base {}"
    heir, _ = opened(words, "heir")
    bpy.ops.footfall.edit_nodes(machine="base")
    assert list(marks(heir)) == list(marks(bpy.data.node_groups["base"])) == ["s"]


def test_a_mistake_that_only_a_crowd_shows_is_marked_by_simulate(scene):
    add_room(count=1, frames=3)
    children = "".join(f" child c{n} : leaf" for n in range(130))
    tree, _ = opened(f"machine leaf {{ state s {{}} }} machine bush {{ state s {{}} {children} }}", "leaf")
    for _ in range(2):
        bpy.ops.footfall.add_behavior(machine="bush")
    assert marks(tree) == {}
    with pytest.raises(RuntimeError, match="limit of 256 machines"):
        bpy.ops.footfall.simulate()
    assert "limit of 256 machines" in marks(tree)["leaf"]


@pytest.mark.parametrize(
    ("title", "name", "value", "cause"),
    [
        ("begin", "target", "", "no target"),
        ("idle", "title", "", "no name"),
        ("pausing", "entry", "wait() } state x {", "a brace"),
        ("pausing", "uses", "left hand", "cannot be a name"),
        ("wait_for", "low", "0", "not two numbers"),
        ("pause", "title", "other", "already"),
        ("off", "mute", True, "muted"),
    ],
)
def test_a_half_made_node_is_kept_and_is_not_simulated_as_the_older_text(used, tmp_path, title, name, value, cause):
    tree, text = used
    key = titled(tree, title).name
    change(tree.nodes[key], name, value)
    for operator in (bpy.ops.footfall.simulate, bpy.ops.footfall.check_behaviors):
        with pytest.raises(RuntimeError, match=f"unfinished: .*{cause}"):
            operator()
    assert text.as_string() == PAUSE
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "half.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "half.blend"))
    tree = bpy.data.node_groups["pause"]
    assert cause in marks(tree)[tree.nodes[key].title]


def test_saving_writes_the_nodes_to_the_text(scene, tmp_path):
    titled(opened()[0], "wait_for").default = "7"
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "saved.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "saved.blend"))
    assert bpy.data.texts["mine.hpts"].as_string() == PAUSE.replace("= 1 ", "= 7 ")


def test_a_text_that_does_not_parse_leaves_the_nodes_and_their_edits_wait(scene):
    tree, text = opened()
    text.from_string(PAUSE.replace("state off", "stat off"))
    titled(tree, "wait_for").default = "7"
    assert "line 11, column 5" in marks(tree)["pause"]
    assert "the nodes stay as they were" in tree.problem
    assert len(graph.nodes_of(tree, graph.STATE)) == 3
    text.from_string(PAUSE)
    assert (marks(tree), text.as_string()) == ({}, PAUSE.replace("= 1 ", "= 7 "))


@pytest.mark.parametrize(("keep", "default"), [("NODES", "7"), ("TEXT", "8")])
def test_when_both_have_changed_the_user_chooses(used, keep, default):
    tree, text = used
    titled(tree, "wait_for").default = "7"
    text.from_string(PAUSE.replace("= 1 ", "= 8 "))
    with pytest.raises(RuntimeError, match="changed both"):
        bpy.ops.footfall.simulate()
    bpy.ops.footfall.resolve_nodes(tree=tree.name, keep=keep)
    assert (titled(tree, "wait_for").default, tree.problem) == (default, "")
    assert text.as_string() == PAUSE.replace("= 1 ", f"= {default} ")


def test_nodes_outlive_their_text_and_can_be_written_again_or_discarded(scene):
    tree, text = opened()
    bpy.data.texts.remove(text)
    sync_all()
    assert "is in no text" in tree.problem
    bpy.ops.footfall.resolve_nodes(tree=tree.name, keep="NODES")
    assert "elapsed > wait_for" in bpy.data.texts["pause.hpts"].as_string()
    tree.text.clear()
    bpy.ops.footfall.resolve_nodes(tree=tree.name, keep="TEXT")
    assert not bpy.data.node_groups


def test_undo_and_redo_take_the_text_with_the_nodes(scene):
    opened()
    for default in ("1", "7"):
        titled(bpy.data.node_groups["pause"], "wait_for").default = default
        bpy.ops.ed.undo_push()
        sync_all()  # after the step, as in a window
    for step, default in ((bpy.ops.ed.undo, "1"), (bpy.ops.ed.redo, "7")):
        step()
        sync_all()
        assert titled(bpy.data.node_groups["pause"], "wait_for").default == default
        assert bpy.data.texts["mine.hpts"].as_string() == PAUSE.replace("= 1 ", f"= {default} ")


def test_an_oscillation_marks_its_transition_until_it_is_mended(scene):
    add_room(count=1, frames=48)
    words = "machine flicker { state a {} state b { uses eyes } transition on : a -> b {} transition off : b -> a {} }"
    tree, _ = opened(words, "flicker")
    bpy.ops.footfall.add_behavior(machine="flicker")
    bpy.ops.footfall.simulate()
    [(title, cause)] = marks(tree).items()
    assert (title in ("on", "off"), "oscillates" in cause) == (True, True)
    titled(tree, "off").set_part("condition", "elapsed > 1")
    assert marks(tree) == {}
