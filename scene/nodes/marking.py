"""Colors the nodes, and puts a mistake's cause on the node that has it."""

from ...sim.behavior.library import built_in_sources
from ...sim.behavior.splicing import records_at
from ...sim.behavior.syntax import BehaviorError, Comment
from ..read.sources import read_sources
from . import graph
from .filling import record_key
from .graph import Node, Tree, arrows_of, key_of, nodes_of, put

MISTAKEN = (0.55, 0.08, 0.07)
COLORS = {
    graph.MACHINE: (0.30, 0.22, 0.40),
    graph.STATE: (0.14, 0.29, 0.46),
    graph.COMMENT: (0.28, 0.26, 0.16),
    "Initial": (0.13, 0.38, 0.24),
    "End": (0.36, 0.27, 0.14),
}
PLAIN, BACKGROUND = (0.22, 0.22, 0.22), 0.11
DIMMING = 0.55  # of the way to the background


def node_at(tree: Tree, mistake: BehaviorError) -> Node | None:
    """The one whose text has the mistake, whether that is the machine's own or inherited."""
    source = next((one for one in (*read_sources(), *built_in_sources()) if one.name == mistake.where.source), None)
    try:
        found = source and records_at(source.text, mistake.where)
    except BehaviorError:
        return None
    if not found:
        return None
    machine, index = found[0].record, found[1]
    is_own = machine.name == tree.machine
    if index is None:
        return nodes_of(tree)[0] if is_own else None
    keys = [record_key(one) for one in machine.members[: index + 1] if not isinstance(one, Comment)]
    nodes = [node for node in nodes_of(tree) if [key_of(node)] == keys[-1:] and (is_own or node.ancestor)]
    return nodes[min(keys.count(keys[-1]), len(nodes)) - 1] if nodes else None


def mark(tree: Tree, mistake: BehaviorError | None) -> None:
    """One that is in another machine goes on the Machine node, with its place."""
    marked = mistake and node_at(tree, mistake)
    for node in nodes_of(tree):
        put(node, mistake=mistake.cause if mistake and node == marked else "")
    if mistake and not marked:
        nodes_of(tree)[0].mistake = str(mistake)


def color(tree: Tree) -> None:
    states, initials = nodes_of(tree, graph.STATE), nodes_of(tree, graph.INITIAL)
    leaving = {start.name for start, _ in arrows_of(tree)}
    for state in states:
        is_initial = state.title == initials[-1].target if initials else state.title == _first(states).title
        put(state, role="Initial" if is_initial else "" if state.name in leaving else "End")
    for node in nodes_of(tree):
        own = COLORS.get(node.role) or COLORS.get(node.bl_idname, PLAIN)
        shown = [channel + (BACKGROUND - channel) * DIMMING * node.is_inherited for channel in own]
        node.use_custom_color, node.color = True, MISTAKEN if node.flaw or node.mistake else shown


def _first(states: list[Node]) -> Node:
    """An overridden state keeps its place among the inherited ones."""
    return min(states, key=lambda state: (not state.ancestor, state.inherited_order if state.ancestor else state.order))
