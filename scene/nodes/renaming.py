"""Carries a new name to all that uses it."""

import re
from collections.abc import Iterable
from typing import Any

import bpy

from ...sim.behavior import syntax
from ...sim.directions import Source
from ..read.sources import is_source, machines_in
from .graph import CHILD, INNER_COMMENT, NOTE, PARAMETER, REMARK, RESOURCE, STATE, VARIABLE, Node, listed, nodes_of, put

_IN_CODE = CHILD, PARAMETER, RESOURCE, VARIABLE
_NO_CODE = NOTE, REMARK, INNER_COMMENT, "choices"
_TOKENS = re.compile(r"""#[^\n]*|"[^"\n]*"|'[^'\n]*'|[()]|\w+""")
_LABEL = re.compile(r"\s*=(?!=)")  # after the name of an argument


def rename_uses(node: Node) -> None:
    """Follow a node's new name in its tree, once it is one that no other has."""
    old, new, tree = node.known_as, node.title.strip(), node.id_data
    if old == new or not new.isidentifier() or node.bl_idname not in (STATE, *_IN_CODE):
        return
    others = [other for other in nodes_of(tree, *([STATE] if node.bl_idname == STATE else _IN_CODE)) if other != node]
    if all(other.title != new for other in others):
        if old and all(other.known_as != old or other.is_inherited for other in others):
            replace_name(nodes_of(tree), node.bl_idname, old, new)
        node.known_as = new


def replace_name(nodes: list[Node], kind: str, old: str, new: str) -> None:
    for node in (node for node in nodes if not node.is_inherited):
        for end in ("origins", "target") if kind == STATE else ():
            if old in (names := listed(getattr(node, end, ""))):
                put(node, **{end: ", ".join(new if name == old else name for name in names)})
        for part in (part for part in node.parts if part.name not in _NO_CODE):
            if kind == STATE:
                put(part, text=_with_state(part.text, [node.id_data.machine], old, new))
            elif kind in _IN_CODE:
                put(part, text=_with_name(part.text, old, new, part.name == "arguments"))


def follow_machine(old: syntax.Machine, new: syntax.Machine) -> None:
    """Follow its name in crowds' lists and objects' offers, and its states' names in the other machines' `is_in`."""
    before, after = _states_of(old), _states_of(new)
    for was, now in zip(before, after, strict=True) if len(before) == len(after) else ():
        if was not in after and now not in before:
            _follow_state(old.name, was, now)
    if old.name != new.name:
        crowds = [crowd for scene in bpy.data.scenes if scene.is_editable for crowd in scene.footfall.crowds]
        offers = [thing.footfall_offer for thing in bpy.data.objects if thing.is_property_set("footfall_offer")]
        for entry in (*(entry for crowd in crowds for entry in crowd.behaviors), *offers):
            if entry.machine == old.name and entry.id_data.is_editable:
                entry.machine = new.name


def rewrite(text: bpy.types.Text, wording: str) -> None:
    """The cursor stays where it is."""
    line, character = text.current_line_index, text.current_character
    text.from_string(wording)
    text.cursor_set(line, character=character)


def _follow_state(name: str, old: str, new: str) -> None:
    for text in (text for text in bpy.data.texts if is_source(text) and text.is_editable):
        machines, lines = machines_in(Source(text.name, text.as_string())), text.as_string().split("\n")
        starts = [machine.where.line - 1 for machine in machines]
        for machine, start, end in zip(machines, starts, [*starts[1:], len(lines)], strict=False):
            children = [one.name for one in _members(machine, syntax.Child) if one.machine.text == name]
            end = max(end, start + 1)
            lines[start:end] = _with_state("\n".join(lines[start:end]), [name, *children], old, new).split("\n")
        if "\n".join(lines) != text.as_string():
            rewrite(text, "\n".join(lines))


def _members(machine: syntax.Machine, kind: type) -> list[Any]:
    return [member for member in machine.members if isinstance(member, kind)]


def _states_of(machine: syntax.Machine) -> list[str]:
    return [state.name for state in _members(machine, syntax.State)]


def _with_state(code: str, behaviors: Iterable[str], old: str, new: str) -> str:
    named, opening = "|".join(map(re.escape, behaviors)), r"""\s*(?:\w+\s*=\s*)?["']?"""  # of an argument
    return re.sub(rf"""(\bis_in\({opening}(?:{named})["']?\s*,{opening}){re.escape(old)}\b""", rf"\g<1>{new}", code)


def _with_name(code: str, old: str, new: str, is_in_call: bool) -> str:
    """Not in text or comments, nor where it names a sense, an action or one of their arguments."""
    depth = int(is_in_call)

    def replaced(token: re.Match[str]) -> str:
        nonlocal depth
        depth += (token[0] == "(") - (token[0] == ")")
        is_other = code.startswith("(", token.end()) or (depth > 0 and _LABEL.match(code, token.end()))
        return new if token[0] == old and not is_other else token[0]

    return _TOKENS.sub(replaced, code)
