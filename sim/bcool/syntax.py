"""Classes, worlds and goals as they are written. Two texts that differ only in layout give equal records."""

from dataclasses import dataclass
from typing import TypeAlias

from ..behavior.syntax import Code, Located, Name
from ..planning.task import Form

THIS = "this"
SAME, OTHER, NOT, AND, OR, XOR, FROM = "==", "!=", "not", "and", "or", "xor", "from"


@dataclass(frozen=True)
class Quoted(Name):
    """It is an instance's, even if a class has it too."""


@dataclass(frozen=True)
class Path(Located):
    names: tuple[Name, ...]

    def __str__(self) -> str:
        return ".".join(quoted(name.text) for name in self.names)


@dataclass(frozen=True)
class Use(Located):
    """Of a relation."""

    name: str
    arguments: tuple[Path, ...]

    def __str__(self) -> str:
        return f"{self.name}({', '.join(map(str, self.arguments))})"


@dataclass(frozen=True)
class Literal:
    fact: Use | Path
    form: Form

    def __str__(self) -> str:
        return written(self.fact, self.form)


@dataclass(frozen=True)
class Operation(Located):
    """In a constraint."""

    operator: str
    operands: tuple["Operation | Path", ...]
    depth: int


@dataclass(frozen=True)
class Typed:
    """A parameter or a member."""

    kind: Name
    name: Name


@dataclass(frozen=True)
class Property:
    name: Name
    default: bool


@dataclass(frozen=True)
class Action:
    name: Name
    parameters: tuple[Typed, ...]
    constraint: tuple[Operation | Path, ...] = ()
    precondition: tuple[Literal, ...] = ()
    effect: tuple[Literal, ...] = ()
    target: Path | None = None
    cost: Code | None = None
    context: Code | None = None
    machine: Name | None = None
    arguments: Code | None = None


Part: TypeAlias = Property | Typed | Action


@dataclass(frozen=True)
class Class:
    name: Name
    parents: tuple[Name, ...]
    about: str
    parts: tuple[Part, ...]


@dataclass(frozen=True)
class Relation:
    name: Name
    parameters: tuple[Typed, ...]
    constraint: tuple[Operation | Path, ...]


@dataclass(frozen=True)
class Goal(Located):
    aim: str  # one of mind_settings.AIMS
    literals: tuple[Literal, ...]
    importance: float


@dataclass(frozen=True)
class Personality:
    name: Name
    about: str
    goals: tuple[Goal, ...]


@dataclass(frozen=True)
class Setting:
    """A property's value, or the settings of an instance."""

    path: Path
    value: "bool | tuple[Setting, ...]"
    depth: int = 1


@dataclass(frozen=True)
class Instance:
    kind: Name
    name: Name
    settings: tuple[Setting, ...]


def quoted(name: str) -> str:
    """As it must be written."""
    return name if name.isidentifier() else '"' + name.replace("\\", "\\\\").replace('"', '\\"') + '"'


def written(fact: object, form: Form) -> str:
    return ("{}", "!{}", "K({})", "!K({})")[form].format(fact)
