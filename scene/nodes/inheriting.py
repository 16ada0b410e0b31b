"""Shows what a machine inherits, as nodes that the user can override."""

from dataclasses import replace
from typing import Any

from ...sim.behavior import syntax
from ...sim.behavior.definitions import first_state
from ...sim.behavior.parameters import overridden
from ...sim.behavior.writing import names, written
from . import graph
from .filling import fill_node, fill_parts, record_key
from .graph import GRAPH, Node, Tree, add_part, key_of, new_node, nodes_of, put, set_part

WAS = "overrides"  # the inherited part of a declaration


def show_inherited(tree: Tree, ancestors: list[syntax.Machine]) -> None:
    """Each of `ancestors` overrides those before it."""
    members, first, shown = _merged(ancestors), first_state(ancestors), {}
    for node in reversed(nodes_of(tree)):
        if node.is_inherited and (key_of(node) not in members or key_of(node) in shown):
            tree.nodes.remove(node)
        else:
            shown[key_of(node)] = node
            _show(node, *members.get(key_of(node), ("", None)))
    for order, (key, (ancestor, record)) in enumerate(members.items()):
        if key not in shown:
            shown[key] = new_node(tree, key[0])
            put(shown[key], is_inherited=True, known_as="")
            _show(shown[key], ancestor, record)
        put(shown[key], inherited_order=-1 if first and key == (graph.STATE, first.text) else order)


def override(node: Node, part: str = "") -> None:
    """Make an inherited node this machine's own, and copy one of its fields."""
    if node.is_inherited:
        put(node, is_inherited=False, seen_as="", position="", placed=node.location_absolute)
        if node.bl_idname == graph.PARAMETER:  # so that all but the default follows the parent's
            put(node, kind="", low="", high="", about="")
            node.parts.clear()
    if part:
        set_part(node.parts, part, node.inherited[part].text)


def _show(node: Node, ancestor: str, record: Any) -> None:
    is_block = node.bl_idname in GRAPH
    if node.is_inherited:
        fill_node(node, type(record)(record.name, position=record.position) if is_block else record)
    fill_parts(node.inherited, record if is_block else None)
    if record and not is_block and not node.is_inherited:
        add_part(node.inherited, WAS, written(replace(record, about="") if hasattr(record, "about") else record))
    if node.bl_idname == graph.TRANSITION:
        has_ends = record and record.target
        put(node, inherited_origins=names(record.origins) if has_ends else "")
        put(node, inherited_target=record.target.text if has_ends else "")
    put(node, ancestor=ancestor)


def _merged(ancestors: list[syntax.Machine]) -> dict[tuple[str, str], tuple[str, Any]]:
    """Each member as the last ancestor to write it leaves it, after that ancestor's name."""
    members: dict[tuple[str, str], tuple[str, Any]] = {}
    for machine in ancestors:
        for member in (member for member in machine.members if not isinstance(member, syntax.Comment)):
            key = record_key(member)
            members[key] = machine.name, _over(members.get(key, ("", member))[1], member)
    return members


def _over(old: Any, new: Any) -> Any:
    if isinstance(new, syntax.Parameter):
        return overridden(old, new)
    if not isinstance(new, syntax.State | syntax.Transition):
        return new
    fields = {(type(one), getattr(one, "name", "")): one for one in (*old.members, *new.members)}
    members = tuple(one for one in fields.values() if not isinstance(one, syntax.Comment))
    keeps_ends = isinstance(new, syntax.Transition) and not new.target
    return replace(old if keeps_ends else new, members=members, position=new.position or old.position)
