"""Turns nodes into a machine's records, and says which nodes cannot be written as text."""

import functools
import keyword
import math
import textwrap
import unicodedata
from dataclasses import replace
from typing import Any, NamedTuple

from ...sim.behavior import syntax
from ...sim.behavior.parsing import LONGEST_NAME, parse
from ...sim.behavior.syntax import BehaviorError, Code, Literal, Name
from ...sim.behavior.writing import written
from ...sim.errors import FootfallError
from . import graph
from .graph import INNER_COMMENT, NOTE, REMARK, Node, Tree, has_moved, listed, nodes_of, text_of


class Reading(NamedTuple):
    machine: syntax.Machine | None  # None if there are flaws
    flaws: dict[str, str]  # by Blender's name for the node


def read_tree(tree: Tree) -> Reading:
    records, flaws = [], {}
    for index, node in enumerate(node for node in nodes_of(tree) if not node.is_inherited):
        try:
            if node.bl_idname == graph.MACHINE and index:
                raise FootfallError("a tree has one Machine node: delete this one")
            records += _records(node)
        except FootfallError as error:
            flaws[node.name] = str(error)
    return Reading(None if flaws else replace(records[0], members=tuple(records[1:])), flaws)


def position_of(node: Node) -> tuple[float, float] | None:
    """A node that was laid out for the user has none, until it is moved."""
    if has_moved(node):
        return round(node.location_absolute.x), round(node.location_absolute.y)
    x, comma, y = node.position.partition(",")
    return (float(x), float(y)) if comma else None


def _records(node: Node) -> list[Any]:
    if node.mute:
        raise FootfallError("a node cannot be muted: press M again, or delete it")
    notes, remarks = (_comments(text_of(node.parts, name)) for name in (NOTE, REMARK))
    own = [] if node.bl_idname == graph.COMMENT else [_record(node)]
    records = [*own, *notes, *remarks] if node.bl_idname == graph.MACHINE else [*notes, *own, *remarks]
    if flaw := next(filter(None, map(_flaw_in, records)), ""):
        raise FootfallError(flaw)
    return records


def _record(node: Node) -> Any:
    if node.bl_idname == graph.INITIAL:
        return syntax.Initial(_name(node.target, "state"))
    if node.bl_idname == graph.HOOK:
        if node.title not in syntax.MACHINE_FIELDS:
            raise FootfallError(f"a machine has no such hook: pick one of {', '.join(syntax.MACHINE_FIELDS)}")
        return syntax.Field(node.title, _code(text_of(node.parts, "code") or "", node.title))
    name = _name(node.title, "name").text
    match node.bl_idname:
        case graph.MACHINE:
            return syntax.Machine(name, _names(node.parents), node.about, (), node.is_pattern)
        case graph.PARAMETER:
            return _parameter(node, name)
        case graph.VARIABLE:
            return syntax.Variable(name, _code(text_of(node.parts, "value") or "", "value"))
        case graph.CHILD:
            arguments = _code(node.parts["arguments"].text, "arguments") if "arguments" in node.parts else None
            return syntax.Child(name, _name(node.machine, "machine"), arguments, node.is_local)
        case graph.STATE:
            return syntax.State(name, _members(node), position_of(node))
        case graph.TRANSITION:
            return syntax.Transition(name, *_ends(node), _members(node), position_of(node))
    return syntax.Resource(name)


def _ends(node: Node) -> tuple[tuple[Name, ...], Name | None]:
    """With neither, it overrides a transition and keeps its ends."""
    origins = _names(node.origins)
    if node.target.strip() and not origins:
        raise FootfallError("it leaves no state: drag from a state to it, or fill in From")
    if origins and not node.target.strip():
        raise FootfallError("it has no target: drag from it to a state, or fill in To")
    return origins, _name(node.target, "target") if origins else None


def _parameter(node: Node, name: str) -> syntax.Parameter:
    kind = _name(node.kind, "kind") if node.kind.strip() else None
    default = (_literal(node.default.strip()),) if node.default.strip() else None
    limits = (_number(node.low), _number(node.high)) if (node.low + node.high).strip() else None
    choices = tuple(node.parts["choices"].text.split("\n")) if "choices" in node.parts else ()
    return syntax.Parameter(name, kind, default, limits, choices, node.about, node.is_constant)


def _members(node: Node) -> tuple:
    members: list[Any] = []
    for part in node.parts:
        names = [] if part.text.strip() == "nothing" else listed(part.text.replace("\n", ","))
        if part.name == INNER_COMMENT:
            members += _comments(part.text)
        elif part.name == "uses":
            members.append(syntax.Uses(tuple(map(_use, names))))
        elif part.name == "runs":
            members.append(syntax.Runs(tuple(_name(name, "child") for name in names)))
        elif part.name not in (NOTE, REMARK):
            members.append(syntax.Field(part.name, _code(part.text, part.name)))
    return tuple(members)


def _use(text: str) -> syntax.Use:
    return syntax.Use(_name(text.removeprefix("reserve "), "resource").text, text.startswith("reserve "))


def _names(text: str) -> tuple[Name, ...]:
    return tuple(_name(name, "name") for name in listed(text))


def _name(text: str, what: str) -> Name:
    name = unicodedata.normalize("NFKC", text.strip())
    if not name:
        raise FootfallError(f"it has no {what}: give it one")
    if not name.isidentifier() or keyword.iskeyword(name) or len(name) > LONGEST_NAME:
        rule = f"use at most {LONGEST_NAME} letters, digits and _, and no word of Python's"
        raise FootfallError(f'"{name[:LONGEST_NAME]}" cannot be a name: {rule}')
    return Name(name)


def _number(text: str) -> float:
    try:
        if math.isfinite(number := float(text)):
            return number
    except ValueError:
        pass
    raise FootfallError("its range is not two numbers: fill in From and To, or neither")


@functools.lru_cache(maxsize=1024)
def _literal(text: str) -> Literal:
    """What is no number, word or quoted text is text as it stands."""
    try:
        match parse(f"machine m {{ parameter p = {text} }}", ""):
            case (syntax.Machine(members=(syntax.Parameter(default=(value,), limits=None, choices=(), about=""),)),):
                return value
    except BehaviorError:
        pass
    return text


def _comments(text: str | None) -> list[syntax.Comment]:
    lines = [] if text is None else text.split("\n")
    return [syntax.Comment((line[1:] if line.startswith("#") else f" {line}").rstrip()) for line in lines]


def _code(text: str, what: str) -> Code:
    code = Code(textwrap.dedent("\n".join(line.rstrip() for line in text.split("\n"))).strip("\n"))
    if _flaw_in(syntax.Variable("v", code)):
        raise FootfallError(f"its {what} has a brace or a line break that code cannot have: remove it")
    return code


@functools.lru_cache(maxsize=4096)
def _flaw_in(record: Any) -> str:
    """Nothing is written to the user's text unless it reads back as it was meant."""
    machine = record if isinstance(record, syntax.Machine) else syntax.Machine("m", members=(record,))
    try:
        is_sound = parse(written(machine), "") == (machine,)
    except BehaviorError as error:
        return error.cause
    return "" if is_sound else "one of its fields has a line break or a word of the language: remove it"
