"""Takes in what Blender's own tools have done to a tree: new nodes, duplicates, labels and dragged links."""

from itertools import count

from . import graph
from .graph import KINDS, STATE, TRANSITION, Node, Tree, ends_of, key_of, new_node, nodes_of, put
from .inheriting import override
from .renaming import replace_name

_NAMED = graph.PARAMETER, graph.RESOURCE, graph.VARIABLE, graph.CHILD, STATE, TRANSITION


def settle(tree: Tree) -> None:
    for node in nodes_of(tree):
        if node.label and node.bl_idname in (*_NAMED, graph.MACHINE):  # as F2 sets it
            put(node, title=node.title if node.is_inherited else node.label, label="")
    _take_links(tree)
    if fresh := [node for node in nodes_of(tree) if node.seen_as != node.name]:
        fresh = [node for node in fresh if not node.seen_as or node.seen_as in tree.nodes]  # and not just renamed
        _name_duplicates(tree, [node for node in fresh if node.seen_as and node.bl_idname in _NAMED])
        _take_into_order(tree, fresh)


def free_title(tree: Tree, wish: str) -> str:
    taken, stem = {node.title for node in nodes_of(tree)}, wish.rstrip("0123456789").rstrip("_")[:44]
    wish = wish[:48]
    return wish if wish not in taken else next(name for number in count(2) if (name := f"{stem}_{number}") not in taken)


def connect(origin: Node, target: Node) -> Node:
    """A new transition between two states."""
    transition = new_node(origin.id_data, TRANSITION)
    transition.title = free_title(origin.id_data, f"to_{target.title}")
    put(transition, origins=origin.title, target=target.title)
    return transition


def _is_namesake(tree: Tree, node: Node) -> bool:
    return any(other != node and key_of(other) == key_of(node) for other in nodes_of(tree, node.bl_idname))


def _take_links(tree: Tree) -> None:
    for link in list(tree.links):
        start, end = link.from_node, link.to_node
        tree.links.remove(link)
        if (start.bl_idname, end.bl_idname) == (STATE, STATE):
            connect(start, end)
        elif (start.bl_idname, end.bl_idname) == (STATE, TRANSITION):
            origins, target = ends_of(end)
            override(end)
            put(end, origins=", ".join(dict.fromkeys([*origins, start.title])), target=target)
        elif (start.bl_idname, end.bl_idname) == (TRANSITION, STATE):
            override(start)
            put(start, origins=", ".join(ends_of(start)[0]), target=end.title)


def _name_duplicates(tree: Tree, copies: list[Node]) -> None:
    """A copy has all that its original inherits. Transitions that were copied with a state lead to its copy."""
    for node in copies:
        if node.bl_idname == TRANSITION:
            put(node, origins=", ".join(ends_of(node)[0]), target=ends_of(node)[1])
        for part in node.inherited if node.bl_idname in graph.GRAPH else ():
            if part.name not in node.parts:
                node.set_part(part.name, part.text)
        node.is_inherited = False
    for node in (node for node in copies if _is_namesake(tree, node)):
        old, node.known_as = node.title, ""
        node.title = free_title(tree, old)
        replace_name(copies, node.bl_idname, old, node.title)


def _take_into_order(tree: Tree, fresh: list[Node]) -> None:
    """A new node goes after the last of its kind, or of a kind that comes before it."""
    names = {node.name for node in fresh}
    order = [node for node in nodes_of(tree) if node.name not in names and not node.is_inherited]
    for node in fresh:
        kinds = [one.bl_idname for one in order]
        before = {node.bl_idname} & set(kinds) or KINDS[: KINDS.index(node.bl_idname)]
        order.insert(max((index + 1 for index, kind in enumerate(kinds) if kind in before), default=0), node)
    for index, node in enumerate(order):
        put(node, order=index)
    for node in nodes_of(tree):
        put(node, seen_as=node.name)
