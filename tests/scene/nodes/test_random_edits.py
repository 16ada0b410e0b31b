"""Whatever is done to the nodes and the text, they agree afterwards, or the user is told why not."""

import random

import bpy
import pytest
from authoring import CODES, NAMES, TEXTS, random_member
from noding import PAUSE, duplicate, opened

from footfall.scene.nodes import graph
from footfall.scene.nodes.editing import give_part, parts_for
from footfall.scene.nodes.inheriting import override
from footfall.scene.nodes.reading import read_tree
from footfall.scene.nodes.syncing import sync, unwritten
from footfall.scene.read.sources import machines_in, read_sources
from footfall.sim.behavior.writing import written

TYPED = (*NAMES, *NAMES, *TEXTS, *CODES, "walk", "pause", "idle, off", "}", "if", "nothing", "1e999", "\r")
FIELDS = ("title", "origins", "target", "parents", "about", "kind", "default", "low", "high", "machine", "label")


def edit(draws, tree, text):
    node, other = (draws.choice(graph.nodes_of(tree)) for _ in range(2))
    match draws.randrange(12):
        case 0:
            tree.nodes.new(draws.choice((*graph.KINDS, "NodeFrame", "NodeReroute")))
        case 1:
            tree.nodes.remove(next((one for one in graph.nodes_of(tree) if one.flaw), node))
        case 2 if node.bl_idname in graph.GRAPH:
            duplicate(node)
        case 3 if node.outputs and other.inputs:
            tree.links.new(node.outputs[0], other.inputs[0])
        case 4 if parts_for(node):
            override(node)
            give_part(node, draws.choice(parts_for(node)))
        case 5 if node.parts:
            draws.choice(node.parts).text = draws.choice(TYPED)
        case 6:
            node.location = draws.uniform(-900, 900), draws.uniform(-900, 900)
        case 7:
            text.from_string(text.as_string().rstrip().removesuffix("}") + f"\n{written(random_member(draws))}\n}}\n")
        case 8:
            text.from_string(draws.choice((PAUSE, PAUSE[:-4], "")))
        case _:
            setattr(node, draws.choice([name for name in FIELDS if hasattr(node, name)]), draws.choice(TYPED))


@pytest.mark.parametrize("seed", range(2))
def test_after_any_edits_the_text_is_the_nodes_or_the_user_is_told(scene, seed):
    draws, (tree, text), agreements = random.Random(seed), opened(), 0
    for _ in range(120):
        for _ in range(draws.choice((1, 1, 1, 3))):
            if graph.nodes_of(tree):
                edit(draws, tree, text)
        sync(tree)
        if tree.problem or unwritten(read_sources()):
            if draws.random() < 0.5:
                text.from_string(PAUSE.replace("machine pause", f"machine {tree.machine}"))
                bpy.ops.footfall.resolve_nodes(tree=tree.name, keep="TEXT")
            continue
        (source,) = read_sources()
        assert read_tree(tree).machine in machines_in(source)
        sync(tree)
        assert text.as_string() == source.text
        agreements += 1
    assert agreements > 40
