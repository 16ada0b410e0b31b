"""Text becomes nodes, and nodes become the same text."""

import itertools

import bpy
import numpy as np
from authoring import random_document
from noding import PAUSE, marks, opened, titled

from footfall.scene.nodes import graph, grid
from footfall.scene.nodes.arranging import boxes_of
from footfall.scene.nodes.filling import fill_tree
from footfall.scene.nodes.reading import read_tree
from footfall.scene.nodes.syncing import sync_all
from footfall.sim.behavior.library import Library
from footfall.sim.behavior.parsing import parse
from footfall.sim.behavior.syntax import Machine
from footfall.sim.behavior.writing import write, written


def overlaps(tree):
    corners, sizes = boxes_of(nodes := graph.nodes_of(tree))
    lows, highs = corners - sizes * (0, 1), corners + sizes * (1, 0)
    pairs = itertools.combinations(range(len(nodes)), 2)
    return [
        (nodes[a].title, nodes[b].title) for a, b in pairs if (lows[a] < highs[b]).all() & (lows[b] < highs[a]).all()
    ]


def test_random_machines_come_back_from_their_nodes(scene):
    tree = bpy.data.node_groups.new("Reused", graph.TREE)
    for seed in range(60):
        for machine in (one for one in parse(write(random_document(seed)), "") if isinstance(one, Machine)):
            fill_tree(tree, machine)
            assert read_tree(tree) == (machine, {}), seed
            assert written(read_tree(tree).machine) == written(machine)


def test_opening_random_machines_leaves_their_text_as_it_is(scene):
    for seed in range(8):
        document = random_document(seed)
        words = write(document).replace("\n\n", "\n \n\n").replace("state ", "state  \t")
        tree, text = opened(words, document[-1].name)
        sync_all()
        assert (text.as_string(), tree.problem) == (words, ""), seed
        bpy.data.batch_remove((tree, text))


def test_the_whole_library_opens_whole_unmarked_and_with_no_overlap(scene, monkeypatch):
    for name in ("TRIES", "ROUGH_SWEEPS", "FINE_SWEEPS"):  # which only shorten the arrows
        monkeypatch.setattr(grid, name, 1)
    for name, machine in Library().machines.items():
        bpy.ops.footfall.edit_nodes(machine=name)
        tree = bpy.data.node_groups[name]
        assert (read_tree(tree).machine, marks(tree), overlaps(tree)) == (machine, {}, []), name
        bpy.data.node_groups.remove(tree)
    assert not bpy.data.texts


def test_a_ring_is_laid_out_with_short_arrows():
    arrows = np.array([(node, (node + 1) % 12) for node in range(12)])
    cells = grid.cells_for(12, arrows, 0)
    assert len(np.unique(cells, axis=0)) == 12
    assert np.abs(cells[arrows[:, 0]] - cells[arrows[:, 1]]).max() == 1


def test_a_change_to_one_node_changes_only_its_words(scene):
    tree, text = opened()
    titled(tree, "end").set_part("condition", "done")
    titled(tree, "wait_for").default = "2.5"
    sync_all()
    assert text.as_string() == PAUSE.replace("elapsed > wait_for", "done").replace("= 1 ", "= 2.5 ")


def test_a_moved_node_has_its_position_in_the_text_until_all_are_arranged(scene):
    tree, text = opened()
    titled(tree, "pausing").location = 900.2, -40
    titled(tree, "wait_for").location = -900, 0
    sync_all()
    assert text.as_string() == PAUSE.replace("state pausing", "state pausing at 900, -40")
    text.from_string(text.as_string().replace("900", "700"))
    sync_all()
    assert (titled(tree, "pausing").location.x, titled(tree, "wait_for").location.x) == (700, -900)
    bpy.ops.footfall.arrange_nodes(tree=tree.name)
    assert (text.as_string(), overlaps(tree)) == (PAUSE, [])


def test_an_edit_of_the_text_reaches_the_nodes_and_moves_none(scene):
    tree, text = opened()
    before = {node.title: node.location[:] for node in graph.nodes_of(tree, *graph.GRAPH)}
    text.from_string(PAUSE.replace("wait()", "leave()").replace("    state off", "    state new {}\n    state off"))
    sync_all()
    assert titled(tree, "pausing").parts["entry"].text == "leave()"
    assert titled(tree, "new").role == "End"
    assert {title: titled(tree, title).location[:] for title in before} == before
    assert overlaps(tree) == []


def test_the_nodes_follow_their_machine_to_a_new_name_and_to_another_text(scene):
    tree, text = opened()
    text.from_string(PAUSE.replace("machine pause", "machine rest"))
    sync_all()
    assert (tree.name, graph.nodes_of(tree)[0].title) == ("rest", "rest")
    bpy.data.texts.new("second.hpts").from_string(text.as_string())
    text.clear()
    sync_all()
    assert (tree.text.name, tree.problem) == ("second.hpts", "")
