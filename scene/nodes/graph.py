"""The names of the kinds of node, and what can be asked of a tree of them."""

from typing import Any, TypeAlias

import bpy

Node: TypeAlias = Any
Tree: TypeAlias = Any

TREE = "FootfallBehaviorTree"
MACHINE, PARAMETER, RESOURCE = "FootfallMachineNode", "FootfallParameterNode", "FootfallResourceNode"
VARIABLE, CHILD, HOOK = "FootfallVariableNode", "FootfallChildNode", "FootfallHookNode"
INITIAL, STATE, TRANSITION = "FootfallInitialNode", "FootfallStateNode", "FootfallTransitionNode"
COMMENT = "FootfallCommentNode"
KINDS = MACHINE, PARAMETER, RESOURCE, VARIABLE, CHILD, HOOK, INITIAL, STATE, TRANSITION, COMMENT  # as a text has them
GRAPH = STATE, TRANSITION  # the others stand in a column beside these
GRAPH_WIDTH, COLUMN_WIDTH = 220, 290  # pixels
NOTE, REMARK, INNER_COMMENT = "note", "remark", "comment"  # the parts for comments above, beside and inside a member


def trees() -> list[Tree]:
    return [tree for tree in bpy.data.node_groups if tree.bl_idname == TREE and tree.is_editable]


def nodes_of(tree: Tree, *kinds: str) -> list[Node]:
    """In the order of the text, with what is inherited first. Frames and reroutes are left out."""
    nodes = [node for node in tree.nodes if node.bl_idname in (kinds or KINDS)]
    return sorted(nodes, key=_rank)


def _rank(node: Node) -> tuple[bool, bool, float]:
    return node.bl_idname != MACHINE, not node.is_inherited, node.inherited_order if node.is_inherited else node.order


def key_of(node: Node) -> tuple[str, str]:
    """An heir overrides what has the same key."""
    return node.bl_idname, node.title


def is_read_only(tree: Tree) -> bool:
    return tree.is_built_in or not tree.is_editable or bool(tree.text and not tree.text.is_editable)


def listed(text: str) -> list[str]:
    return [name for piece in text.split(",") if (name := " ".join(piece.split()))]


def ends_of(transition: Node) -> tuple[list[str], str]:
    """Its origins and its target: its own, or else the inherited ones."""
    if transition.origins or transition.target:
        return listed(transition.origins), transition.target.strip()
    return listed(transition.inherited_origins), transition.inherited_target


def arrows_of(tree: Tree) -> list[tuple[Node, Node]]:
    """From each state to its transitions, and from each of those to its target."""
    states, arrows = {state.title: state for state in nodes_of(tree, STATE)}, []
    for transition in nodes_of(tree, TRANSITION):
        origins, target = ends_of(transition)
        arrows += [(states[origin], transition) for origin in origins if origin in states]
        arrows += [(transition, states[target])] if target in states else []
    return arrows


def text_of(parts: Any, name: str) -> str | None:
    return parts[name].text if name in parts else None


def add_part(parts: Any, name: str, text: str) -> None:
    part = parts.add()
    part.name, part.text = name, text


def set_part(parts: Any, name: str, text: str) -> None:
    if name in parts:
        parts[name].text = text
    else:
        add_part(parts, name, text)


def new_node(tree: Tree, kind: str) -> Node:
    """The selection stays the user's."""
    node = tree.nodes.new(kind)
    node.select = False
    return node


def put(owner: Any, **values: Any) -> None:
    """Set only what differs, as each setting redraws the editor."""
    for name, value in values.items():
        if getattr(owner, name) != value:
            setattr(owner, name, value)


def has_moved(node: Node) -> bool:
    return max(abs(now - then) for now, then in zip(node.location_absolute, node.placed, strict=True)) > 0.5


def place(node: Node, location: Any) -> None:
    node.location_absolute = location
    node.placed = node.location_absolute
