"""Writes the records of `syntax` as tidy text, which `parsing` reads back as equal records."""

import keyword
from collections.abc import Iterable
from typing import Any

from . import syntax
from .parameters import BODY
from .syntax import Code, Document, Literal, Name

INDENT = "    "
BLOCKS = syntax.Machine, syntax.State, syntax.Transition  # the records that have members


def write(document: Document) -> str:
    return _listed(document) + "\n" if document else ""


def written(record: syntax.Located) -> str:
    """A machine, or any member of one, with no indent and no final line break."""
    match record:
        case syntax.Machine() | syntax.State() | syntax.Transition():
            return f"{heading(record)} {_block(_listed(record.members))}"
        case syntax.Comment(text):
            return f"#{text}"
        case syntax.Field(name, code):
            return f"{name} {_braced(code)}"
        case syntax.Parameter():
            return _parameter(record)
        case syntax.Variable(name, value):
            return f"variable {name} {_braced(value)}"
        case syntax.Resource(name):
            return f"resource {name}"
        case syntax.Child(name, machine, arguments, is_local):
            return _words("local" * is_local, "child", name, ":", machine.text, arguments and _braced(arguments))
        case syntax.Initial(state):
            return f"initial state {state.text}"
        case syntax.Uses(resources):
            return "uses " + (", ".join("reserve " * use.is_reserved + use.resource for use in resources) or "nothing")
        case syntax.Runs(children):
            return f"runs {names(children) or 'nothing'}"
    raise TypeError(record)


def heading(record: syntax.Machine | syntax.State | syntax.Transition) -> str:
    """What comes before the brace."""
    if isinstance(record, syntax.Machine):
        parents, about = record.parents and f": {names(record.parents)}", record.about and quoted(record.about)
        return _words("pattern" if record.is_pattern else "machine", record.name, parents, about)
    position = record.position and f"at {', '.join(map(number, record.position))}"
    if isinstance(record, syntax.State):
        return _words("state", record.name, position)
    ends = record.target and f": {names(record.origins)} -> {record.target.text}"
    return _words("transition", record.name, ends, position)


def names(listed: Iterable[Name]) -> str:
    return ", ".join(name.text for name in listed)


def number(value: float) -> str:
    return repr(float(value)).removesuffix(".0")


def quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def literal(value: Literal, kind: Name | None) -> str:
    """A parameter's default. A resource goes without quotes."""
    if isinstance(value, str):
        is_resource = kind.text in ("hand", "resource") if kind else value in BODY
        is_plain = value.isascii() and value.isidentifier() and not keyword.iskeyword(value)
        return value if is_resource and is_plain else quoted(value)
    return str(value) if value is None or isinstance(value, bool) else number(value)


def indented(text: str, indent: str) -> str:
    """All lines but the first, which follows whatever is on its line."""
    first, *rest = text.split("\n")
    return "\n".join([first, *(line and indent + line for line in rest)])


def line_breaks(before: syntax.Located | None, after: syntax.Located | None) -> str:
    """Blocks stand apart, and a comment stays with what follows it."""
    if isinstance(before, syntax.Comment):
        return "\n"
    return "\n\n" if isinstance(before, BLOCKS) or isinstance(after, BLOCKS) else "\n"


def _listed(records: tuple) -> str:
    pieces: list[str] = []
    following = None  # the next record that is no comment
    for index in reversed(range(len(records))):
        following = following if isinstance(records[index], syntax.Comment) else records[index]
        pieces += [written(records[index]), line_breaks(records[index - 1], following) if index else ""]
    return "".join(reversed(pieces))


def _block(text: str) -> str:
    return indented("{\n" + text, INDENT) + "\n}" if text else "{}"


def _braced(code: Code) -> str:
    """A comment would take a brace on its line with it."""
    is_one_line = code.text and not code.text[0].isspace() and "\n" not in code.text and "#" not in code.text
    return f"{{ {code.text} }}" if is_one_line else _block(code.text)


def _parameter(one: syntax.Parameter) -> str:
    return _words(
        "constant" if one.is_constant else "parameter",
        one.name,
        one.kind and f": {one.kind.text}",
        one.default and f"= {literal(one.default[0], one.kind)}",
        one.limits and f"from {number(one.limits[0])} to {number(one.limits[1])}",
        one.choices and f"among {', '.join(map(quoted, one.choices))}",
        one.about and quoted(one.about),
    )


def _words(*words: Any) -> str:
    return " ".join(word for word in words if word)
