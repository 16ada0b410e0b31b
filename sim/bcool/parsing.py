"""Reads classes, worlds and goals into the records of `syntax`."""

import functools
import pathlib
from collections.abc import Mapping
from typing import Any

import lark

from ..behavior.parsing import EXPECTED, Builder, read, unquoted
from ..behavior.snippets import DEEPEST
from ..behavior.syntax import BehaviorError, Code, Name, Where
from ..directions import Source
from ..mind_settings import GoalSettings
from ..planning.task import Form
from . import syntax
from .syntax import Literal, Operation, Path, Setting, Typed, Use

MOST_PARAMETERS = 16
MOST_LITERALS = 256  # in one list
_CALLED = {
    "AIM": "realize, maintain, avoid",
    "TRUTH": "true, false",
    "FROM": "from(...)",
    "_K": "K(...)",
    "ARGUMENTS": "arguments between ( and )",
    "BARE_CODE": "a number",
}


@functools.lru_cache(maxsize=64)
def parse_classes(source: Source) -> tuple[syntax.Class | syntax.Relation | syntax.Personality, ...]:
    return read(source.text, _parser(), _Builder(source.name), "classes")


def parse_world(source: Source) -> tuple[syntax.Instance | Use | Setting, ...]:
    return read(source.text, _parser(), _Builder(source.name), "world")


def parse_goal(source: Source) -> tuple[Literal, ...]:
    return read(source.text, _parser(), _Builder(source.name), "goal")


@functools.cache
def _parser() -> lark.Lark:
    grammar = pathlib.Path(__file__).with_name("grammar.lark").read_text("utf-8")
    return lark.Lark(grammar, parser="lalr", start=["classes", "world", "goal"])


@lark.v_args(inline=True)
class _Builder(Builder):
    """A method for each rule of the grammar."""

    expected: Mapping[str, str] = EXPECTED | _CALLED
    has_long_comments = True

    def classes(self, *items: Any) -> tuple:
        return items

    world = settings = classes

    def kind(self, name: lark.Token, parents: tuple | None, about: lark.Token | None, *parts: tuple) -> syntax.Class:
        flat = tuple(part for some in parts for part in some)
        return syntax.Class(self._name(name), parents or (), unquoted(about), flat)

    def parents(self, *names: lark.Token) -> tuple[Name, ...]:
        return tuple(map(self._name, names))

    def property(self, name: lark.Token, default: lark.Token | None) -> tuple[syntax.Property]:
        return (syntax.Property(self._name(name), _is_true(default or "")),)

    def members(self, kind: lark.Token, *names: lark.Token) -> tuple[Typed, ...]:
        return tuple(self.parameter(kind, name) for name in names)

    def relation(self, name: lark.Token, parameters: tuple[Typed, ...], *body: Any) -> syntax.Relation:
        return syntax.Relation(self._name(name), parameters, body[1::2])

    def parameters(self, *parameters: Typed) -> tuple[Typed, ...]:
        if len(parameters) > MOST_PARAMETERS:
            cause = f"this is over the limit of {MOST_PARAMETERS} parameters: use fewer"
            raise BehaviorError(parameters[MOST_PARAMETERS].name.where, cause)
        return parameters

    def parameter(self, kind: lark.Token, name: lark.Token) -> Typed:
        return Typed(self._name(kind), self._name(name))

    def action(self, _: str, name: lark.Token, parameters: tuple[Typed, ...], *clauses: tuple) -> tuple[syntax.Action]:
        fields: dict[str, Any] = {}
        for word, given in clauses:
            if fields.keys() & given.keys():
                raise BehaviorError(self._where(word), f'"{name}" has its {word} above: write it once')
            fields |= given
        return (syntax.Action(self._name(name), parameters, **fields),)

    def clause(self, word: lark.Token, first: Any = None, second: lark.Token | None = None) -> tuple[str, dict]:
        """Its word, and the fields of an Action that it gives."""
        if word == "action":
            return word, {"machine": first and self._name(first), "arguments": second and self._code(second)}
        if word in ("cost", "context"):
            return word, {str(word): self._code(first) if first.type == "CODE" else self._bare_code(first)}
        return word, {str(word): (first,) if word == "constraint" else first or ()}

    def either(self, *operands: Operation | Path) -> Operation:
        return _operation(syntax.XOR, operands[0].where, *operands)

    def any(self, *operands: Operation | Path) -> Operation:
        return _operation(syntax.OR, operands[0].where, *operands)

    def all(self, *operands: Operation | Path) -> Operation:
        return _operation(syntax.AND, operands[0].where, *operands)

    def negation(self, word: lark.Token, operand: Operation | Path) -> Operation:
        return _operation(syntax.NOT, self._where(word), operand)

    def same(self, left: Operation | Path, right: Operation | Path) -> Operation:
        return _operation(syntax.SAME, left.where, left, right)

    def other(self, left: Operation | Path, right: Operation | Path) -> Operation:
        return _operation(syntax.OTHER, left.where, left, right)

    def owner(self, word: lark.Token, operand: Operation | Path) -> Operation:
        return _operation(syntax.FROM, self._where(word), operand)

    def personality(self, name: lark.Token, about: lark.Token | None, *goals: syntax.Goal) -> syntax.Personality:
        return syntax.Personality(self._name(name), unquoted(about), goals)

    def wish(self, aim: lark.Token, literals: tuple[Literal, ...], number: lark.Token | None) -> syntax.Goal:
        importance = self._number(number) if number else GoalSettings.importance
        if not 0 <= importance <= 1:
            raise BehaviorError(self._where(number), "an importance is from 0 to 1")
        return syntax.Goal(aim.upper(), literals, importance, where=self._where(aim))

    def goal(self, literals: tuple[Literal, ...]) -> tuple[Literal, ...]:
        return literals

    def literals(self, *literals: Literal) -> tuple[Literal, ...]:
        if len(literals) > MOST_LITERALS:
            cause = f"this list is over the limit of {MOST_LITERALS} facts: split it"
            raise BehaviorError(literals[MOST_LITERALS].fact.where, cause)
        return literals

    def literal(self, bang: lark.Token | None, fact: Use | Path) -> Literal:
        return Literal(fact, Form.FALSE if bang else Form.TRUE)

    def knowledge(self, bang: lark.Token | None, *inside: Any) -> Literal:
        """To know whether a fact is false is to know whether it is true."""
        return Literal(inside[-1], Form.UNKNOWN if bang else Form.KNOWN)

    def use(self, name: lark.Token, *arguments: Path) -> Use:
        return Use(str(name), arguments, where=self._where(name))

    def path(self, *tokens: lark.Token) -> Path:
        names = tuple(map(self._name, tokens))
        if tokens[0].type == "STRING":
            names = syntax.Quoted(names[0].text, where=names[0].where), *names[1:]
        return Path(names, where=names[0].where)

    def instance(self, kind: lark.Token, name: lark.Token, settings: tuple[Setting, ...] | None) -> syntax.Instance:
        return syntax.Instance(self._name(kind), self._name(name), settings or ())

    def setting(self, path: Path, value: lark.Token | tuple[Setting, ...]) -> Setting:
        if isinstance(value, str):
            return Setting(path, _is_true(value))
        return Setting(path, value, _deeper(value, path.where))

    def _name(self, token: lark.Token) -> Name:
        return Name(unquoted(token) if token.type == "STRING" else str(token), where=self._where(token))

    def _bare_code(self, token: Any) -> Code:
        return Code(token.rstrip(), (token.column - 1,), where=self._where(token))


def _is_true(word: str) -> bool:
    return word.lower() == "true"


def _operation(operator: str, where: Where, *operands: Operation | Path) -> Operation:
    return Operation(operator, operands, _deeper(operands, where), where=where)


def _deeper(parts: tuple, where: Where) -> int:
    depth = 1 + max((part.depth for part in parts if not isinstance(part, Path)), default=0)
    if depth > DEEPEST:
        raise BehaviorError(where, f"this is nested over {DEEPEST} deep: simplify it")
    return depth
