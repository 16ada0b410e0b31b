"""Behaviors as they are written. Two texts that differ only in layout give equal records."""

from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from ..errors import FootfallError

SIGNAL_HOOKS = ("kill", "suspend", "resume")
MACHINE_FIELDS = ("priority", "before step", "after step", *SIGNAL_HOOKS)
STATE_FIELDS = ("entry", "during", "exit", *SIGNAL_HOOKS)
TRANSITION_FIELDS = ("condition", "preference", "action")

Literal: TypeAlias = float | str | bool | None  # a resource is its name


class Where(NamedTuple):
    source: str = ""
    line: int = 1  # from 1
    column: int = 1  # from 1, in characters

    def __str__(self) -> str:
        return f'"{self.source}", line {self.line}, column {self.column}'


class BehaviorError(FootfallError):
    """A mistake at a place in a behavior's text."""

    def __init__(self, where: Where, cause: str) -> None:
        super().__init__(f"{where}: {cause}")
        self.where, self.cause = where, cause


@dataclass(frozen=True)
class Located:
    where: Where = field(default=Where(), compare=False, kw_only=True)


@dataclass(frozen=True)
class Name(Located):
    text: str


@dataclass(frozen=True)
class Code(Located):
    """An expression or statements, without their braces and their common indent. `where` is its first character."""

    text: str
    margins: tuple[int, ...] = field(default=(), compare=False)  # for each line, the characters before it

    def at(self, line: int, column: int) -> Where:
        """Of a character of `text`; both count from 0."""
        line = min(max(line, 0), self.text.count("\n"))
        margin = self.margins[line] if self.margins else 0
        return Where(self.where.source, self.where.line + line, margin + column + 1)


@dataclass(frozen=True)
class Comment(Located):
    text: str  # after the #


@dataclass(frozen=True)
class Field(Located):
    """A hook, or an expression such as the priority."""

    name: str
    code: Code


@dataclass(frozen=True)
class Parameter(Located):
    """What is left out is inherited."""

    name: str
    kind: Name | None = None
    default: tuple[Literal] | None = None  # boxed, as None is a value too
    limits: tuple[float, float] | None = None
    choices: tuple[str, ...] = ()
    about: str = ""
    is_constant: bool = False  # no artist sets it


@dataclass(frozen=True)
class Variable(Located):
    name: str
    value: Code  # at the machine's start


@dataclass(frozen=True)
class Resource(Located):
    name: str


@dataclass(frozen=True)
class Child(Located):
    name: str
    machine: Name
    arguments: Code | None = None
    is_local: bool = False  # it runs under its parent's own controller


@dataclass(frozen=True)
class Initial(Located):
    state: Name


@dataclass(frozen=True)
class Use(Located):
    resource: str
    is_reserved: bool = False  # the resource's reservation, and not the resource


@dataclass(frozen=True)
class Uses(Located):
    resources: tuple[Use, ...]


@dataclass(frozen=True)
class Runs(Located):
    children: tuple[Name, ...]


@dataclass(frozen=True)
class State(Located):
    name: str
    members: tuple[Comment | Uses | Runs | Field, ...] = ()
    position: tuple[float, float] | None = None  # of its node


@dataclass(frozen=True)
class Transition(Located):
    name: str
    origins: tuple[Name, ...] = ()  # with none, it overrides one and keeps its ends
    target: Name | None = None
    members: tuple[Comment | Field, ...] = ()
    position: tuple[float, float] | None = None


Member: TypeAlias = Comment | Parameter | Variable | Resource | Child | Initial | Field | State | Transition


@dataclass(frozen=True)
class Machine(Located):
    name: str
    parents: tuple[Name, ...] = ()
    about: str = ""
    members: tuple[Member, ...] = ()
    is_pattern: bool = False  # it is only inherited from, or run as a child


Document: TypeAlias = tuple[Comment | Machine, ...]
