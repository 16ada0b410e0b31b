"""A machine with all that it inherits. Whatever it writes again is overridden, field by field."""

import difflib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from . import syntax
from .parameters import check_declaration, overridden
from .syntax import BehaviorError, Code, Name, Where

MOST_STATES, MOST_TRANSITIONS, MOST_NAMES = 256, 1024, 256  # of a machine, with those that it inherits
LIKENESS = 0.75  # of two names, from which one may be a slip for the other

Fields: TypeAlias = dict[str, tuple[Code, ...]]  # each field's code, after those that it overrides


@dataclass
class StateDefinition:
    name: str
    where: Where
    uses: tuple[syntax.Use, ...] = ()
    runs: tuple[Name, ...] = ()
    fields: Fields = field(default_factory=dict)


@dataclass
class TransitionDefinition:
    name: str
    where: Where
    origins: tuple[Name, ...]
    target: Name
    fields: Fields = field(default_factory=dict)


@dataclass
class Definition:
    machine: syntax.Machine
    lineage: tuple[str, ...]  # the names of its ancestors, and its own
    parameters: dict[str, syntax.Parameter] = field(default_factory=dict)
    variables: dict[str, syntax.Variable] = field(default_factory=dict)
    first_values: Fields = field(default_factory=dict)  # of the variables
    resources: dict[str, syntax.Resource] = field(default_factory=dict)
    children: dict[str, syntax.Child] = field(default_factory=dict)
    fields: Fields = field(default_factory=dict)
    initial: Name | None = None
    states: dict[str, StateDefinition] = field(default_factory=dict)
    transitions: dict[str, TransitionDefinition] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.machine.name


def unknown(name: str, where: Where, what: str, known: Iterable[str]) -> BehaviorError:
    remedy = f'did you mean "{close}"?' if (close := closest(name, known)) else "check its spelling"
    return BehaviorError(where, f'there is no {what} "{name}": {remedy}')


def closest(name: str, known: Iterable[str]) -> str:
    folded = {one.casefold(): one for one in known}
    near = difflib.get_close_matches(name.casefold(), folded, 3, LIKENESS)
    shuffled = (one for one in near if sorted(one) == sorted(name.casefold()))  # as by two keys in the wrong order
    return next((folded[one] for one in (*shuffled, *near)), "")


def merged(lineage: Sequence[syntax.Machine]) -> Definition:
    """The last of some machines, each of which overrides those before it."""
    definition = Definition(lineage[-1], tuple(machine.name for machine in lineage))
    for machine in lineage:
        _check_unique(machine.members)
        for member in machine.members:
            _merge(definition, member)
    _check_sizes(definition)
    _check_names(definition)
    definition.initial = definition.initial or first_state(lineage)
    _check_overrides(definition)
    return definition


def first_state(lineage: Sequence[syntax.Machine]) -> Name | None:
    """Where the last of some machines starts if none of them says: as its first parent that has states does."""
    firsts, latest = dict[str, Name | None](), None
    for machine in lineage:
        inherited = (firsts.get(parent.text) for parent in machine.parents)
        own = (Name(one.name, where=one.where) for one in machine.members if isinstance(one, syntax.State))
        firsts[machine.name] = next(filter(None, (*inherited, *own)), None)
        latest = firsts[machine.name] or latest
    return latest


def _merge(definition: Definition, member: syntax.Member) -> None:
    match member:
        case syntax.Parameter(name):
            definition.parameters[name] = overridden(definition.parameters.get(name, member), member)
        case syntax.Variable(name):
            definition.variables[name] = member
            definition.first_values[name] = (*definition.first_values.get(name, ()), member.value)
        case syntax.Resource(name):
            definition.resources[name] = member
        case syntax.Child(name):
            definition.children[name] = member
        case syntax.Initial(state):
            definition.initial = state
        case syntax.Field():
            _merge_parts(definition, (member,))
        case syntax.State(name):
            _merge_parts(definition.states.setdefault(name, StateDefinition(name, member.where)), member.members)
        case syntax.Transition():
            _merge_parts(_transition(definition, member), member.members)


def _transition(definition: Definition, written: syntax.Transition) -> TransitionDefinition:
    name, old = written.name, definition.transitions.get(written.name)
    if written.target:
        fields = old.fields if old else {}
        definition.transitions[name] = TransitionDefinition(
            name, written.where, written.origins, written.target, fields
        )
    elif old is None:
        raise BehaviorError(written.where, f'"{name}" overrides no transition: give it ends, as in "{name} : a -> b"')
    return definition.transitions[name]


def _merge_parts(owner: Definition | StateDefinition | TransitionDefinition, members: Sequence[syntax.Located]) -> None:
    _check_unique(members)
    for member in members:
        match member:
            case syntax.Field(name, code):
                owner.fields[name] = (*owner.fields.get(name, ()), code)
            case syntax.Uses(resources) if isinstance(owner, StateDefinition):
                owner.uses = tuple(dict.fromkeys(resources))
            case syntax.Runs(children) if isinstance(owner, StateDefinition):
                owner.runs = tuple(dict.fromkeys(children))


def _check_unique(members: Sequence[syntax.Located]) -> None:
    seen: dict[tuple[type, str], Where] = {}
    for member in members:
        if not isinstance(member, syntax.Comment):
            key = type(member), getattr(member, "name", type(member).__name__.lower())
            if key in seen:
                raise BehaviorError(member.where, f'"{key[1]}" is already given on line {seen[key].line}: remove one')
            seen[key] = member.where


def _declarations(definition: Definition) -> list[Any]:
    tables: tuple[dict[str, Any], ...]
    tables = definition.parameters, definition.variables, definition.resources, definition.children
    return [member for table in tables for member in table.values()]


def _check_sizes(definition: Definition) -> None:
    parts: tuple[tuple[list[Any], int, str], ...] = (
        (list(definition.states.values()), MOST_STATES, "states"),
        ([one for one in definition.transitions.values() for _ in one.origins], MOST_TRANSITIONS, "transitions"),
        (_declarations(definition), MOST_NAMES, "parameters, variables, resources and children"),
    )
    for members, most, what in parts:
        if len(members) > most:
            cause = f'"{definition.name}" is over the limit of {most:,} {what}: move some into a child'
            raise BehaviorError(members[most].where, cause)


def _check_overrides(definition: Definition) -> None:
    """A misspelled override would be a new state that is never entered."""
    ends = {name for one in definition.transitions.values() for name in (*one.origins, one.target)}
    own = {one.where: one for one in definition.machine.members if isinstance(one, syntax.State)}
    inherited = [name for name, state in definition.states.items() if state.where not in own]
    for state in definition.states.values():
        is_stray = state.where in own and state.fields and Name(state.name) not in (*ends, definition.initial)
        if is_stray and not definition.machine.is_pattern and (close := closest(state.name, inherited)):
            raise BehaviorError(state.where, f'no transition leads to "{state.name}": did you mean "{close}"?')


def _check_names(definition: Definition) -> None:
    seen: set[str] = set()
    for member in _declarations(definition):
        if member.name in seen:
            raise BehaviorError(member.where, f'"{member.name}" names two things in "{definition.name}": rename one')
        seen.add(member.name)
    for parameter in definition.parameters.values():
        check_declaration(parameter)
    ends = [name for one in definition.transitions.values() for name in (*one.origins, one.target)]
    for name in (*ends, definition.initial):
        if name and name.text not in definition.states:
            raise unknown(name.text, name.where, "state", definition.states)
    for name in (name for state in definition.states.values() for name in state.runs):
        if name.text not in definition.children:
            raise unknown(name.text, name.where, "child", definition.children)
