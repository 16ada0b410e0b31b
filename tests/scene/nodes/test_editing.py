"""What an artist does to nodes."""

import re

import bpy
import pytest
from noding import PAUSE, duplicate, marks, opened, titled
from sets import add_room, simulated

from footfall.scene.nodes import graph
from footfall.scene.nodes.syncing import sync_all
from footfall.sim.behavior.library import Library
from footfall.sim.behavior.parsing import parse


def link(tree, start, end):
    tree.links.new(start.outputs[0], end.inputs[0])
    sync_all()


def test_a_machine_made_only_of_nodes_is_simulated(scene):
    crowd = add_room(count=2, frames=72)
    tree = bpy.data.node_groups.new("Made", graph.TREE)
    head, before, after, limit = map(tree.nodes.new, (graph.MACHINE, graph.STATE, graph.STATE, graph.PARAMETER))
    head.title, head.parents, limit.title, limit.default = "vanish", "behavior", "limit", "1"
    after.set_part("entry", "leave()")
    link(tree, before, after)
    bpy.ops.footfall.add_behavior(machine="vanish")
    graph.nodes_of(tree, graph.TRANSITION)[0].set_part("condition", "time >= limit")
    (offer := scene.objects["Pillar"].footfall_offer).machine = "vanish"
    head.title = "go_away"
    recording = simulated()
    assert recording.agents["last"] / recording.rate == pytest.approx([1, 1], abs=0.25)
    assert (crowd.behaviors[-1].machine, offer.machine, len(tree.links)) == ("go_away", "go_away", 0)


def test_renaming_a_state_or_a_child_renames_its_uses(scene):
    tree, text = opened()
    state = titled(tree, "pausing")
    for title in ("", "idle", "no good", "resting"):
        state.title = title
        sync_all()
    titled(tree, "stroll").label = "amble"
    sync_all()
    assert text.as_string() == PAUSE.replace("pausing", "resting").replace("stroll", "amble")


def test_a_new_name_is_followed_in_code_and_in_other_machines(scene):
    words = """machine pause {
    parameter NEAR = 1
    variable LAST { NEAR }
    child STROLL : walk
    state IDLE { during { LAST = density(within=NEAR)  # within and last
    } }
    transition on : IDLE -> IDLE { condition { is_in(pause, "IDLE") or is_in(STROLL, "idle") or heard("last") } }
}
machine boss {
    child rest : pause
    child other : walk
    state idle { during { if is_in(rest, "IDLE") or is_in(other, "idle"): pass } }
}
"""
    names = {
        "NEAR": ("within", "reach"),
        "LAST": ("last", "seen"),
        "STROLL": ("stroll", "amble"),
        "IDLE": ("idle", "calm"),
    }
    before, after = (re.sub("[A-Z]{4,}", lambda word, at=at: names[word[0]][at], words) for at in (0, 1))
    tree, text = opened(before)
    for old, new in names.values():
        titled(tree, old).title = new
        sync_all()
    assert text.as_string().split() == after.split()


def test_a_duplicated_state_and_transition_go_together(scene):
    tree, text = opened()
    duplicate(titled(tree, "pausing")), duplicate(titled(tree, "begin"))
    assert marks(tree) == {}
    assert "state pausing_2 {\n        uses legs" in text.as_string()
    assert "begin : idle -> pausing {}" in text.as_string()
    assert "begin_2 : idle -> pausing_2" in text.as_string()


def test_deleting_a_node_deletes_its_words_and_marks_what_needs_it(scene):
    tree, text = opened()
    tree.nodes.remove(titled(tree, "begin"))
    tree.nodes.remove(titled(tree, "pause"))  # which comes back
    assert marks(tree) == {}
    assert text.as_string() == PAUSE.replace("\n\n    transition begin : idle -> pausing {}", "")
    tree.nodes.remove(titled(tree, "off"))
    assert 'no state "off"' in marks(tree)["end"]


def test_links_and_connect_make_and_change_transitions(scene):
    tree, text = opened()
    link(tree, titled(tree, "off"), titled(tree, "begin"))
    link(tree, titled(tree, "end"), titled(tree, "idle"))
    for node in tree.nodes:
        node.select = node.title == "off"
    tree.nodes.active = titled(tree, "off")
    bpy.ops.footfall.connect_states(tree=tree.name)
    bpy.ops.footfall.make_initial(tree=tree.name)
    for words in ("idle, off -> pausing", "idle, pausing -> idle", "to_off : off -> off {}", "initial state off"):
        assert words in text.as_string()
    assert [state.role for state in graph.nodes_of(tree, graph.STATE)] == ["", "", "Initial"]


def test_buttons_build_a_hook_of_several_lines(scene):
    tree, text = opened()
    state, operators = titled(tree, "idle"), bpy.ops.footfall
    at = {"tree": tree.name, "node": state.name}
    for part in ("exit", "uses", "entry"):
        operators.add_node_part(part=part, **at)
    state.parts[1].text = "if elapsed > 1:"
    operators.insert_word(part=1, word="wait", **at)
    operators.add_node_line(part=1, line=1, **at)
    assert state.parts[1].text == "if elapsed > 1:\n    wait()\n    "
    operators.remove_node_line(part=1, line=2, **at)
    operators.remove_node_line(part=2, line=-1, **at)
    wanted = "state idle { uses legs entry {\nif elapsed > 1:\n    wait()\n} }"
    assert parse(text.as_string(), "") == parse(PAUSE.replace("state idle {}", wanted), "")
    operators.insert_word(tree=tree.name, node=titled(tree, "end").name, part=0, word="done")
    assert "elapsed > wait_for and done" in text.as_string()


def test_what_is_inherited_is_shown_and_can_be_overridden(scene):
    opened()
    bpy.ops.footfall.edit_nodes(machine="pause", mode="INHERIT")
    heir = bpy.data.node_groups["my_pause"]
    assert [node.title for node in graph.nodes_of(heir) if not node.is_inherited] == ["my_pause", ""]  # and a comment
    assert (titled(heir, "importance").ancestor, len(graph.arrows_of(heir))) == ("behavior", 5)
    bpy.ops.footfall.override_node(tree=heir.name, node=titled(heir, "end").name, part="condition")
    bpy.ops.footfall.override_node(tree=heir.name, node=titled(heir, "wait_for").name)
    assert (marks(heir), len(graph.arrows_of(heir))) == ({}, 5)
    assert "transition end {\n        condition { elapsed > wait_for }" in heir.text.as_string()
    assert "parameter wait_for = 1\n" in heir.text.as_string()
    heir.nodes.remove(titled(heir, "end"))
    titled(bpy.data.node_groups["pause"], "begin").title = "start"
    sync_all()
    assert [(node.title, node.is_inherited) for node in graph.nodes_of(heir, graph.TRANSITION)] == [
        ("start", True),
        ("end", True),
    ]


def test_a_library_machine_is_only_read_and_its_copy_is_edited(scene):
    bpy.ops.footfall.edit_nodes(machine="walk")
    tree = bpy.data.node_groups["walk"]
    state = graph.nodes_of(tree, graph.STATE)[0]
    with pytest.raises(RuntimeError, match="only for reading"):
        bpy.ops.footfall.add_node_part(tree="walk", node=state.name, part="exit")
    title = state.title
    tree.nodes.remove(state)
    sync_all()
    assert titled(tree, title).role == "Initial"
    bpy.ops.footfall.edit_nodes(machine="walk", mode="COPY")
    copy = bpy.data.node_groups["walk"]
    assert parse(copy.text.as_string(), "")[-1] == Library().machines["walk"]
    titled(copy, "walk").about = "Mine"
    sync_all()
    assert '"Mine"' in copy.text.as_string()


def test_new_as_nodes_gives_the_crowd_a_sound_machine(scene):
    crowd = add_room()
    bpy.ops.footfall.new_nodes(name="linger")
    assert (crowd.behaviors[-1].machine, marks(bpy.data.node_groups["linger"])) == ("linger", {})
    bpy.ops.footfall.edit_nodes()
    assert len(bpy.data.node_groups) == 1
    with pytest.raises(RuntimeError, match='did you mean "linger"'):
        bpy.ops.footfall.edit_nodes(machine="lingr")
