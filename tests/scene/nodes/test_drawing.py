"""What the Node Editor shows, as far as it goes without a window."""

import itertools
import re
from pathlib import Path
from types import SimpleNamespace

import bpy
import numpy as np
import pytest
import shapely
from authoring import random_document
from layouts import Layout
from noding import marks, opened, titled
from sets import add_room, simulated

from footfall.panels import node_arrows, nodes, widgets
from footfall.scene.nodes import faces, graph, routes
from footfall.scene.nodes.editing import PART_TOOLTIPS, parts_for
from footfall.sim.behavior.writing import write


@pytest.fixture(autouse=True)
def wide(monkeypatch):
    monkeypatch.setattr(widgets, "_letters_a_line", lambda text: 1000)


def drawn(draw, tree):
    context = SimpleNamespace(space_data=SimpleNamespace(edit_tree=tree), window_manager=bpy.context.window_manager)
    draw(panel := SimpleNamespace(layout=Layout()), context)
    return panel.layout


def test_every_line_of_every_node_has_a_field(scene):
    for seed in range(2):
        document = random_document(seed)
        tree, text = opened(write(document), document[-1].name)
        for node in graph.nodes_of(tree):
            tree.nodes.active = node
            fields = drawn(nodes.FOOTFALL_PT_node.draw, tree).fields
            assert {(line, "text") for part in node.parts for line in part.lines} <= set(fields)
            assert {name for name in type(node).__annotations__ if "inherited" not in name} <= {n for _, n in fields}
            assert set(parts_for(node)) <= PART_TOOLTIPS.keys()
        bpy.data.batch_remove((tree, text))


def test_the_add_menu_has_every_kind_that_the_user_adds(scene):
    tree, _ = opened()
    menus = nodes.add_menu_entries, nodes.FOOTFALL_MT_add_hook.draw
    kinds = {button.type for menu in menus for name, _, button in drawn(menu, tree).buttons if name == "add_node"}
    assert kinds == set(graph.KINDS) - {graph.MACHINE, graph.INITIAL}


def test_a_mistake_shows_on_its_node_in_the_sidebar_and_in_the_header(scene):
    tree, _ = opened()
    assert drawn(nodes.header_entries, tree).words == []
    titled(tree, "begin").target = ""
    marks(tree)
    faces.draw_node(layout := Layout(), titled(tree, "begin"), SimpleNamespace(regions=()))
    assert "It has no target" in " ".join(layout.words)
    assert "begin: it has no target" in " ".join(drawn(nodes.FOOTFALL_PT_node_tree.draw, tree).words)
    assert "Cannot Be Simulated" in drawn(nodes.header_entries, tree).words


def test_the_words_are_searched_with_their_help(scene):
    tree, _ = opened()
    bpy.context.window_manager.footfall_word_search = "LEAVE"
    words = drawn(nodes.FOOTFALL_PT_words.draw, tree).words
    assert ("leave()" in words, "random" in words) == (True, False)


def test_an_arrow_runs_from_edge_to_edge_and_passes_the_one_that_comes_back():
    centers, halves = np.array([(0.0, 0), (400, 0)]), np.array([(100.0, 40), (50, 40)])
    there, back = routes.routes_for(centers, halves, np.array([(0, 1), (1, 0)]))
    aside = routes.KEEP_RIGHT
    assert np.array([there, back]).tolist() == [[[100, -aside], [350, -aside]], [[350, aside], [100, aside]]]


def test_arrows_go_round_the_nodes_in_their_way():
    centers = np.array([(x * 290.0, y * 160.0) for x in range(4) for y in range(3)])
    halves, arrows = np.full((12, 2), (110.0, 50)), np.array(list(itertools.permutations(range(12), 2)))
    for (start, end), points in zip(arrows, routes.routes_for(centers, halves, arrows), strict=True):
        path = shapely.LineString(points)
        boxes = shapely.box(*(centers - halves).T, *(centers + halves).T)
        assert np.flatnonzero(shapely.distance(boxes, path) < 0.01).tolist() == sorted((start, end))


def test_each_origin_and_each_target_has_an_arrow(scene):
    lines, heads = node_arrows.arrow_shapes(opened()[0], 1)[node_arrows.OWN]
    assert (len(lines) >= 2 * 5, len(heads)) == (True, 3 * 5)


def test_the_inspected_agents_state_is_lit(scene):
    add_room(count=1, frames=72)
    words = "machine clock { state early {} state late {} transition tick : early -> late { condition { time > 1 } } }"
    tree, _ = opened(words, "clock")
    bpy.ops.footfall.add_behavior(machine="clock")
    simulated()
    scene.footfall.inspector.agent = 0
    for frame, title in ((12, "early"), (48, "late")):
        scene.frame_set(frame)
        assert node_arrows.lit_states(scene, tree) == [titled(tree, title)]


def test_the_manuals_example_makes_a_sound_machine(scene):
    page = (Path(__file__).parents[3] / "docs" / "nodes.md").read_text(encoding="utf-8")
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], {"bpy": bpy})
    assert marks(tree := bpy.data.node_groups["linger"]) == {}
    assert "idle -> gone {\n        condition { time > 20 }" in tree.text.as_string()
