"""Reads a behavior's text into the records of `syntax`."""

import functools
import keyword
import math
import re
import textwrap
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeAlias

import lark

from . import syntax
from .syntax import BehaviorError, Code, Document, Literal, Name, Where

MOST_CHARACTERS = 500_000  # of a text
LONGEST_NAME = 48
WORDS: dict[str, Literal] = {"True": True, "False": False, "None": None}
_QUOTED_OR_HARD_SPACE = re.compile(r"""("[^"\n]*"|'[^'\n]*')|\xa0""")
_OPENS_BLOCK = re.compile(r"\s*if\b[^#]*:\s*(#.*)?")
# What a message calls the terminals that are not one word or sign.
EXPECTED = {
    "SORT": "machine, pattern",
    "PARAMETER": "parameter, constant",
    "FIELD": "a field such as priority, entry or condition",
    "NAME": "a name",
    "NUMBER": "a number",
    "STRING": "text in double quotes",
    "CODE": "code between { and }",
    "$END": "the end of the text",
}

Names: TypeAlias = tuple[Name, ...]


@functools.lru_cache(maxsize=64)
def parse(text: str, source: str) -> Document:
    """`source` is what messages call the text."""
    return read(text, _parser(), _Builder(source))


def read(text: str, parser: lark.Lark, builder: "Builder", start: str = "start") -> Any:
    """For any of our languages."""
    text, source = unicodedata.normalize("NFC", re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))), builder.source
    if len(text) > MOST_CHARACTERS:
        where = Where(source, text.count("\n", 0, MOST_CHARACTERS) + 1)
        raise BehaviorError(where, f"the text is over the limit of {MOST_CHARACTERS:,} characters: split it")
    try:
        return builder.transform(parser.parse(text, start))
    except lark.exceptions.VisitError as wrapped:
        raise wrapped.orig_exc from None
    except (lark.UnexpectedCharacters, lark.UnexpectedToken) as mistake:
        raise _explained(mistake, text, parser, builder) from None


@functools.cache
def _parser() -> lark.Lark:
    return lark.Lark(Path(__file__).with_name("grammar.lark").read_text("utf-8"), parser="lalr")


def _explained(mistake: Any, text: str, parser: lark.Lark, builder: "Builder") -> BehaviorError:
    expected, source = mistake.interactive_parser.accepts() - {"COMMENT"}, builder.source
    if isinstance(mistake, lark.UnexpectedToken) and mistake.token.type == "$END":
        lines = text.rstrip().split("\n")
        where, found = Where(source, len(lines), len(lines[-1]) + 1), "the text ends"
    else:
        where, word = (
            Where(source, mistake.line, mistake.column),
            re.match(r"\w{1,30}|.", text[mistake.pos_in_stream :]),
        )
        found = f"found {word[0]!r}" if word else "the line ends"
        if "CODE" in expected and word and word[0] == "{":
            return BehaviorError(where, "this { has no } before the next { or the end: close it")
        if "STRING" in expected and word and word[0] == '"':
            return BehaviorError(where, 'this text must end with " on its line, and have \\\\ for each \\ in it')
        if text.startswith("/*", mistake.pos_in_stream) and builder.has_long_comments:
            return BehaviorError(where, "this comment has no */ after it: close it")
    words = sorted({builder.expected.get(name) or _called(name, parser) for name in expected})
    return BehaviorError(where, f"{found}, but what may come here is {', '.join(words)}")


def _called(terminal: str, parser: lark.Lark) -> str:
    text = parser.get_terminal(terminal).pattern.value.removesuffix(r"\b")
    return text if text.isalpha() else repr(text)


def unquoted(token: str | None) -> str:
    return re.sub(r"\\(.)", r"\1", token[1:-1]) if token else ""


class Builder(lark.visitors.Transformer_NonRecursive):
    """Makes records of a grammar's rules, however deeply they are nested."""

    expected: Mapping[str, str] = EXPECTED
    has_long_comments = False

    def __init__(self, source: str) -> None:
        super().__init__(visit_tokens=False)
        self.source = source

    def _where(self, token: Any) -> Where:
        return Where(self.source, token.line, token.column)

    def _number(self, token: lark.Token) -> float:
        if not math.isfinite(number := float(token)):
            raise BehaviorError(self._where(token), "this number is too large")
        return number

    def _code(self, token: Any) -> Code:
        text = _QUOTED_OR_HARD_SPACE.sub(lambda found: found[1] or " ", token[1:-1])  # as web pages have them
        first, *rest = written = [line.rstrip() for line in text.split("\n")]
        below = textwrap.dedent("\n".join(rest))
        if _OPENS_BLOCK.fullmatch(first) and not below.lstrip("\n")[:1].isspace():  # all that follows is its block
            below = textwrap.indent(below, "    ")
        lines = [first.lstrip(), *below.split("\n")][: len(written)]
        margins = [len(old) - len(new) for old, new in zip(written, lines, strict=True)]
        margins[0] += token.column
        skipped = next((index for index, line in enumerate(lines) if line), 0)
        where = Where(self.source, token.line + skipped, margins[skipped] + 1)
        return Code("\n".join(lines).strip("\n"), tuple(margins[skipped:]), where=where)


@lark.v_args(inline=True)
class _Builder(Builder):
    """A method for each rule of the grammar."""

    def start(self, *items: syntax.Located) -> tuple:
        return items

    names = start

    def name(self, token: lark.Token) -> Name:
        text, where = unicodedata.normalize("NFKC", str(token)), self._where(token)  # as Python does in code
        if not text.isidentifier() or keyword.iskeyword(text) or len(text) > LONGEST_NAME:
            rule = f"use at most {LONGEST_NAME} letters, digits and _, and no word of Python's"
            raise BehaviorError(where, f"{text[:LONGEST_NAME]!r} cannot be a name: {rule}")
        return Name(text, where=where)

    def comment(self, token: lark.Token) -> syntax.Comment:
        return syntax.Comment(token[1:].rstrip(), where=self._where(token))

    def machine(
        self, sort: str, name: Name, parents: Names | None, about: lark.Token | None, *members: syntax.Member
    ) -> syntax.Machine:
        _check_fields(members, syntax.MACHINE_FIELDS, "machine")
        return syntax.Machine(name.text, parents or (), unquoted(about), members, sort == "pattern", where=name.where)

    def parameter(self, sort: str, name: Name, kind: Name | None, *rest: Any) -> syntax.Parameter:
        default, limits, choices, about = rest
        is_constant = sort == "constant"
        return syntax.Parameter(
            name.text, kind, default, limits, choices or (), unquoted(about), is_constant, where=name.where
        )

    def default(self, token: lark.Token) -> tuple[Literal]:
        if token.type == "NAME":
            return (WORDS[token] if token in WORDS else self.name(token).text,)
        return (self._number(token) if token.type == "NUMBER" else unquoted(token),)

    def limits(self, *tokens: lark.Token) -> tuple[float, ...]:
        return tuple(self._number(token) for token in tokens)

    position = limits

    def choices(self, *tokens: lark.Token) -> tuple[str, ...]:
        return tuple(unquoted(token) for token in tokens)

    def variable(self, name: Name, code: lark.Token) -> syntax.Variable:
        return syntax.Variable(name.text, self._code(code), where=name.where)

    def resource(self, name: Name) -> syntax.Resource:
        return syntax.Resource(name.text, where=name.where)

    def child(self, local: lark.Token | None, name: Name, machine: Name, code: lark.Token | None) -> syntax.Child:
        return syntax.Child(name.text, machine, self._code(code) if code else None, bool(local), where=name.where)

    def initial(self, name: Name) -> syntax.Initial:
        return syntax.Initial(name, where=name.where)

    def field(self, token: lark.Token, code: lark.Token) -> syntax.Field:
        return syntax.Field(" ".join(token.split()), self._code(code), where=self._where(token))

    def state(self, name: Name, position: tuple[float, float] | None, *members: Any) -> syntax.State:
        _check_fields(members, syntax.STATE_FIELDS, "state")
        return syntax.State(name.text, members, position, where=name.where)

    def uses(self, token: lark.Token, *resources: syntax.Use) -> syntax.Uses:
        return syntax.Uses(resources, where=self._where(token))

    def use(self, reserve: lark.Token | None, name: Name) -> syntax.Use:
        return syntax.Use(name.text, bool(reserve), where=name.where)

    def runs(self, token: lark.Token, *children: Name) -> syntax.Runs:
        return syntax.Runs(children, where=self._where(token))

    def transition(
        self,
        name: Name,
        origins: Names | None,
        target: Name | None,
        position: tuple[float, float] | None,
        *members: Any,
    ) -> syntax.Transition:
        _check_fields(members, syntax.TRANSITION_FIELDS, "transition")
        return syntax.Transition(name.text, origins or (), target, members, position, where=name.where)


def _check_fields(members: tuple, allowed: tuple[str, ...], owner: str) -> None:
    for member in members:
        if isinstance(member, syntax.Field) and member.name not in allowed:
            raise BehaviorError(member.where, f"a {owner} has no {member.name}: its fields are {', '.join(allowed)}")
