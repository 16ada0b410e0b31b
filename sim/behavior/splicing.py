"""Changes one machine of a text, and keeps every character of what has not changed."""

import bisect
import difflib
import functools
import re
from pathlib import Path
from typing import Any, NamedTuple

import lark

from . import syntax
from .parsing import parse
from .syntax import Where
from .writing import BLOCKS, INDENT, heading, indented, line_breaks, written

_HEADING = re.compile(r'(?:"(?:[^"\\]|\\.)*"|[^{"])*')  # up to the first brace that is not in a tooltip
_MEMBERS = {"machine", "comment", "parameter", "variable", "resource", "child", "initial", "field", "state"}
_MEMBERS |= {"transition", "uses", "runs"}  # the grammar's rules that give a record


class Span(NamedTuple):
    """Where a record stands in its text."""

    record: Any
    start: int
    end: int
    members: tuple["Span", ...]


@functools.lru_cache(maxsize=64)
def spans(text: str, source: str) -> tuple[Span, ...]:
    """Of the text's machines and comments."""
    document = parse(text, source)
    return _spans(_parser().parse(_plain(text)), document)


def records_at(text: str, where: Where) -> tuple[Span, int | None] | None:
    """The machine round a place, and the index of its member there, if there is one."""
    offset = sum(len(line) + 1 for line in _plain(text).split("\n")[: where.line - 1]) + where.column - 1
    for span in spans(text, where.source):
        if span.start <= offset < span.end and isinstance(span.record, syntax.Machine):
            index = bisect.bisect(span.members, offset, key=lambda member: member.start) - 1
            return span, index if index >= 0 else None
    return None


def with_machine(text: str, name: str, machine: syntax.Machine) -> str:
    """The text with `machine` in place of the one called `name`, or at its end if it has none."""
    for span in spans(text, ""):
        if isinstance(span.record, syntax.Machine) and span.record.name == name:
            return text[: span.start] + _revised(text, span, machine) + text[span.end :]
    return text + "\n" * (2 - text.endswith("\n")) * bool(text) + written(machine) + "\n"


@functools.cache
def _parser() -> lark.Lark:
    grammar = Path(__file__).with_name("grammar.lark").read_text("utf-8")
    return lark.Lark(grammar, parser="lalr", propagate_positions=True)


def _plain(text: str) -> str:
    """As the parser sees it, but of the same length."""
    return re.sub("^\ufeff|\r(?=\n)", " ", text).replace("\r", "\n")


def _spans(tree: Any, records: tuple) -> tuple[Span, ...]:
    branches = [branch for branch in tree.children if isinstance(branch, lark.Tree) and branch.data in _MEMBERS]
    return tuple(
        Span(record, branch.meta.start_pos, branch.meta.end_pos, _spans(branch, getattr(record, "members", ())))
        for branch, record in zip(branches, records, strict=True)
    )


def _indent_at(text: str, offset: int) -> str:
    line = text[text.rfind("\n", 0, offset) + 1 : offset]
    return line[: len(line) - len(line.lstrip(" \t"))]


def _revised(text: str, span: Span, new: Any) -> str:
    old, indent = span.record, _indent_at(text, span.start)
    if written(old) == written(new):
        return text[span.start : span.end]
    if type(old) is not type(new) or not isinstance(new, BLOCKS) or not (old.members and new.members):
        return indented(written(new), indent)
    brace = _HEADING.match(text, span.start).end()  # type: ignore[union-attr]
    head = text[span.start : brace]
    if heading(old) != heading(new):
        head = heading(new) + head[len(head.rstrip()) :]
    return f"{head}{{{_members(text, span, brace + 1, new.members)}}}"


def _members(text: str, span: Span, start: int, members: tuple) -> str:
    """What stands between a block's braces. A member that stays, or is changed, keeps the space before it."""
    ends, outer = [start, *(member.end for member in span.members)], _indent_at(text, span.start)
    first = span.members[0].start
    inner = _indent_at(text, first) if "\n" in text[start:first] else outer + INDENT
    pieces, before, is_open = [], None, True
    for member, index in zip(members, _counterparts(span, members), strict=True):
        gap, body = (line_breaks(before, member) if before else "\n") + inner, indented(written(member), inner)
        if index is not None:
            old, body = text[ends[index] : span.members[index].start], _revised(text, span.members[index], member)
            if (is_open or "\n" in old) and (index == 0) == (before is None):
                gap = old or " " * (before is not None)
        pieces += [gap, body]
        before, is_open = member, index is not None and not _ends_its_line(member, body)
    tail = text[ends[-1] : span.end - 1]
    return "".join(pieces) + (tail if is_open or "\n" in tail else "\n" + outer)


def _ends_its_line(member: Any, text: str) -> bool:
    """A comment would take in what follows it, and an open quote might."""
    unquoted = re.sub("\"[^\"]*\"|'[^']*'", "", text.rpartition("\n")[2])
    return isinstance(member, syntax.Comment) or '"' in unquoted or "'" in unquoted


def _counterparts(span: Span, members: tuple) -> list[int | None]:
    """For each new member, the index of the old one that it is, or that it replaces."""
    olds = [member.record for member in span.members]
    counterparts: list[int | None] = [None] * len(members)
    matcher = difflib.SequenceMatcher(None, [*map(_identity, olds)], [*map(_identity, members)], autojunk=False)
    for _, old_start, old_end, start, end in matcher.get_opcodes():
        for old, new in zip(range(old_start, old_end), range(start, end), strict=False):
            counterparts[new] = old if type(olds[old]) is type(members[new]) else None
    return counterparts


def _identity(record: Any) -> tuple[type, str]:
    return type(record), getattr(record, "name", None) or written(record)
