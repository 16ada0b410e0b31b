"""Turns a machine's records into nodes. Nodes that are there already are used again, and stay where they are."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from ...sim.behavior import syntax
from ...sim.behavior.writing import literal, names, number, written
from . import graph
from .graph import INNER_COMMENT, NOTE, REMARK, Node, Tree, add_part, key_of, new_node, nodes_of, place, put

KIND_OF = {
    syntax.Machine: graph.MACHINE,
    syntax.Parameter: graph.PARAMETER,
    syntax.Resource: graph.RESOURCE,
    syntax.Variable: graph.VARIABLE,
    syntax.Child: graph.CHILD,
    syntax.Field: graph.HOOK,
    syntax.Initial: graph.INITIAL,
    syntax.State: graph.STATE,
    syntax.Transition: graph.TRANSITION,
    syntax.Comment: graph.COMMENT,
}


@dataclass
class Entry:
    """What one node shows: a member, with the comments above it and beside it."""

    record: Any
    notes: list[syntax.Comment] = field(default_factory=list)
    remark: syntax.Comment | None = None


def record_key(record: Any) -> tuple[str, str]:
    return KIND_OF[type(record)], getattr(record, "name", "")


def fill_tree(tree: Tree, machine: syntax.Machine) -> None:
    entries = [Entry(machine), *_entries(machine.members)]
    for order, (entry, node) in enumerate(zip(entries, _nodes_for(tree, entries), strict=True)):
        fill_node(node, entry.record)
        if entry.notes:
            add_part(node.parts, NOTE, "\n".join(map(comment_line, entry.notes)))
            node.parts.move(len(node.parts) - 1, 0)
        if entry.remark:
            add_part(node.parts, REMARK, comment_line(entry.remark))
        put(node, order=order, is_inherited=False, mute=False)


def fill_node(node: Node, record: Any) -> None:
    title = record_key(record)[1]
    put(node, known_as=title, seen_as=node.name, title=title, **_values(record))
    fill_parts(node.parts, record)
    position = getattr(record, "position", None)
    text = ", ".join(map(number, position or ()))
    if text != node.position:
        node.position = text
        place(node, position or node.location_absolute)


def fill_parts(parts: Any, record: Any) -> None:
    parts.clear()
    for name, text in _parts(record):
        if name == INNER_COMMENT and parts and parts[-1].name == name:
            parts[-1].lines.add().text = text
        else:
            add_part(parts, name, text)


def comment_line(comment: syntax.Comment) -> str:
    """Without its # and one space, unless it is written in another way."""
    is_usual = comment.text[:1] in ("", " ") and comment.text[1:2] != "#"
    return comment.text[1:] if is_usual else f"#{comment.text}"


def _entries(members: tuple) -> list[Entry]:
    entries: list[Entry] = []
    notes: list[syntax.Comment] = []
    for member in members:
        if not isinstance(member, syntax.Comment):
            entries.append(Entry(member, notes))
            notes = []
        elif entries and not notes and member.where.line == entries[-1].record.where.line:
            entries[-1].remark = member
        else:
            notes.append(member)
    return [*entries, Entry(notes[0], notes)] if notes else entries


def _nodes_for(tree: Tree, entries: list[Entry]) -> list[Node]:
    """The node of the same name; or one that is left over, as after a change of name; or a new one."""
    by_key = defaultdict(list)
    for node in nodes_of(tree):
        by_key[key_of(node)].append(node)
    keys = [record_key(entry.record) for entry in entries]
    found: list[Node] = [by_key[key].pop(0) if by_key[key] else None for key in keys]
    spare = defaultdict(list)
    for node in (node for nodes in by_key.values() for node in nodes if not node.is_inherited):
        spare[node.bl_idname].append(node)
    for index, (kind, _) in enumerate(keys):
        found[index] = found[index] or (spare[kind].pop(0) if spare[kind] else new_node(tree, kind))
    for node in (node for nodes in spare.values() for node in nodes):
        tree.nodes.remove(node)
    for node in found:
        node.known_as = ""  # so that no new name counts as the user's renaming
    return found


def _values(record: Any) -> dict[str, Any]:
    match record:
        case syntax.Machine():
            return {"parents": names(record.parents), "about": record.about, "is_pattern": record.is_pattern}
        case syntax.Parameter():
            low, high = map(number, record.limits) if record.limits else ("", "")
            return {
                "kind": record.kind.text if record.kind else "",
                "default": literal(record.default[0], record.kind) if record.default else "",
                "low": low,
                "high": high,
                "about": record.about,
                "is_constant": record.is_constant,
            }
        case syntax.Child():
            return {"machine": record.machine.text, "is_local": record.is_local}
        case syntax.Initial():
            return {"target": record.state.text}
        case syntax.Transition():
            return {"origins": names(record.origins), "target": record.target.text if record.target else ""}
    return {}


def _parts(record: Any) -> list[tuple[str, str]]:
    match record:
        case syntax.State() | syntax.Transition():
            return [_inner_part(member) for member in record.members]
        case syntax.Parameter() if record.choices:
            return [("choices", "\n".join(record.choices))]
        case syntax.Variable():
            return [("value", record.value.text)]
        case syntax.Child() if record.arguments:
            return [("arguments", record.arguments.text)]
        case syntax.Field():
            return [("code", record.code.text)]
    return []


def _inner_part(member: Any) -> tuple[str, str]:
    if isinstance(member, syntax.Field):
        return member.name, member.code.text
    if isinstance(member, syntax.Comment):
        return INNER_COMMENT, comment_line(member)
    name, _, text = written(member).partition(" ")
    return name, text
