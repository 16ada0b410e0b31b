"""Opens machines as nodes, for tests."""

import bpy

from footfall.scene.nodes import graph
from footfall.scene.nodes.syncing import sync_all

PAUSE = """\
# Before.
machine other {state a{}}

machine pause : behavior "Stop once" {
    parameter wait_for : seconds = 1   # beside
    child stroll : walk

    state idle {}
    # Above.
    state pausing { uses legs   entry { wait() } }
    state off { runs stroll }

    transition begin : idle -> pausing {}
    transition end : idle, pausing -> off { condition { elapsed > wait_for } }
}
"""


def opened(words=PAUSE, machine="pause", name="mine.hpts"):
    """The tree, and its text."""
    text = bpy.data.texts.new(name)
    text.from_string(words)
    bpy.ops.footfall.edit_nodes(machine=machine)
    return bpy.data.node_groups[machine], text


def titled(tree, title):
    return next(node for node in graph.nodes_of(tree) if node.title == title)


def marks(tree):
    """The cause on each red node, by its title."""
    sync_all()
    return {node.title: node.flaw or node.mistake for node in tree.nodes if node.color.r > 0.5}


def duplicate(node):
    """As Shift D does, which needs a window."""
    twin = node.id_data.nodes.new(node.bl_idname)
    twin.seen_as = twin.known_as = ""
    for name in ("origins", "target", "inherited_origins", "inherited_target", "is_inherited", "order"):
        if hasattr(node, name):
            setattr(twin, name, getattr(node, name))
    twin.title, twin.known_as, twin.seen_as = node.title, node.known_as, node.seen_as
    for held in ("parts", "inherited"):
        for part in getattr(node, held):
            graph.add_part(getattr(twin, held), part.name, part.text)
    return twin
