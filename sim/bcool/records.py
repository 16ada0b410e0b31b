"""Classes, relations and actions once their names are resolved and their types are checked."""

from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from ..behavior.syntax import Code, Name, Where
from ..minds import Wish
from ..planning.task import Form
from . import syntax

Topic: TypeAlias = tuple[str, bool]  # the name of a relation or a property, and whether it is a property


class Parameter(NamedTuple):
    name: str
    kind: str


class Reference(NamedTuple):
    """An instance, as it is reached from a variable."""

    variable: int  # in an action, 0 is `this` and the parameters follow
    kind: str  # the class that it has at least; empty for an owner, which may have any
    members: tuple[str, ...] = ()
    owners: int = 0  # how many times `from` is then applied


class Constraint(NamedTuple):
    operator: str  # one of syntax's, but for FROM and OTHER. SAME has two References, and the rest have Constraints
    operands: tuple


class Pattern(NamedTuple):
    """A literal whose arguments are not yet instances."""

    name: str
    is_property: bool
    arguments: tuple[Reference, ...]
    form: Form
    where: Where

    @property
    def topic(self) -> Topic:
        return self.name, self.is_property


class Signature(NamedTuple):
    kinds: tuple[str, ...]
    constraints: tuple[Constraint, ...]  # all must hold
    where: Where


@dataclass(frozen=True, eq=False)
class Schema:
    """An action as its class has it."""

    kind: str  # the class that defines it
    name: str
    parameters: tuple[Parameter, ...]  # without `this`
    constraints: tuple[Constraint, ...]
    preconditions: tuple[Pattern, ...]
    effects: tuple[Pattern, ...]
    target: Reference | None  # with none, anyone may do it
    cost: Code | None
    context: Code | None
    machine: Name | None
    arguments: Code | None
    where: Where


@dataclass(eq=False)
class Kind:
    """A class, with all that it inherits."""

    name: str
    description: str
    ancestors: tuple[str, ...]  # itself first
    properties: dict[str, bool] = field(default_factory=dict)  # with their defaults
    members: dict[str, str] = field(default_factory=dict)  # with their classes
    actions: dict[str, Schema] = field(default_factory=dict)


@dataclass(frozen=True)
class Personality:
    description: str
    wishes: tuple[Wish, ...]
    goals: tuple[syntax.Goal, ...]  # the wishes as they are written, with their places in the text


@dataclass(frozen=True, eq=False)
class Classes:
    kinds: dict[str, Kind]
    relations: dict[str, list[Signature]] = field(default_factory=dict)
    personalities: dict[str, Personality] = field(default_factory=dict)
    # The relations that preconditions use and only a world declares, each with its uses
    undeclared: dict[str, list[Pattern]] = field(default_factory=dict)

    def is_a(self, kind: str, ancestor: str) -> bool:
        return ancestor in self.kinds[kind].ancestors

    def overlap(self, one: str, other: str) -> bool:
        """Whether an instance can have both classes."""
        if self.is_a(one, other) or self.is_a(other, one):
            return True
        return any(one in kind.ancestors and other in kind.ancestors for kind in self.kinds.values())
