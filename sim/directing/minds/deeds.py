"""Compiles what a crowd's actions need in the simulation: their machines, costs and context checks.

That is done for each action as its class has it, before any floor says how it is grounded.
"""

import dataclasses
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ...bcool.classes import Classes, Schema
from ...bcool.folding import is_folded
from ...bcool.syntax import THIS
from ...behavior.compiling import Compiler
from ...behavior.expressions import Expressions, Spot
from ...behavior.library import BUILT_IN
from ...behavior.parameters import HANDS
from ...behavior.programs import Plan, Program
from ...behavior.syntax import Child, Code, Name, Where
from ...behavior.terms import Term, cell, constant
from ...behavior.vocabulary import Kind
from ...directions import Behavior
from ...mind_settings import REALIZE
from ...minds import AT, DOOR, PLACE, PURSUE, Lore, Mind

GOALS = Behavior("Goals", PURSUE, key=-1)
BOUNDS = Behavior("Go Round Places", "go_round", key=-2), Behavior("Keep to Places", "keep_bounds", key=-3)
DOORS = Behavior("Go Through Doors", "heed_doors", key=-4)
IMPORTANCE = "importance"
LANES = 2  # copies of a machine, so that one can go on while the same action is done again

# A schema's class and name, and the hands that those of its parameters stand for which its code names
Key = tuple[str, str, tuple[str, ...]]


class Lane(NamedTuple):
    program: int
    importance: int | None  # the cell that takes the goal's priority


class Formula(NamedTuple):
    """A cost or a context check. It is asked of a Pairing."""

    term: Term
    places: tuple[int, ...]  # of the instances that it names, among an action's owner and its arguments


class Deed(NamedTuple):
    lanes: tuple[Lane, ...]  # none for an action with no machine
    cost: Formula | None  # unless it has been settled in grounding
    context: Formula | None


@dataclass
class Repertoire(Plan):
    """The Plan of a crowd that has goals."""

    pursuit: int = 0  # the program whose children carry the actions out
    deeds: dict[Key, Deed] = field(default_factory=dict)
    hands: dict[tuple[str, str], tuple[int, ...]] = field(default_factory=dict)  # by schema: the places in its Keys
    inlets: list[int] = field(default_factory=list)  # by place: the cell from which a machine's arguments are read


def repertoire_of(compiler: Compiler, classes: Classes, lore: Lore, mind: Mind) -> Repertoire:
    """`compiler` has the crowd's own behaviors."""
    *_, pursuit = (
        compiler.add(line, compiler.library.definition(Name(line.machine, where=Where(BUILT_IN))))
        for line in _lines(classes, lore, mind)
    )
    plan = compiler.plan = Repertoire(**vars(compiler.plan), pursuit=pursuit.number)
    members = classes.kinds[mind.kind].members if mind.kind in classes.kinds else {}
    hand_kinds = {members[hand] for hand in HANDS if hand in members}
    for schema in _schemas(classes, lore, mind):
        signature = signature_of(schema)
        plan.inlets += [plan.new_cell(float) for _ in range(len(signature) - len(plan.inlets))]
        named = _words(schema.arguments, schema.cost, schema.context)
        places = tuple(place for place, (name, kind) in enumerate(signature) if name in named and kind in hand_kinds)
        plan.hands[schema.kind, schema.name] = places
        for hands in itertools.product(HANDS, repeat=len(places)):
            fixed = {signature[at][0]: constant(Kind.RESOURCE, hand) for at, hand in zip(places, hands, strict=True)}
            plan.deeds[schema.kind, schema.name, hands] = _deed(compiler, pursuit, schema, plan.inlets, fixed)
    return plan


def _lines(classes: Classes, lore: Lore, mind: Mind) -> Iterator[Behavior]:
    """Those that a crowd with goals has after its own, as far as it may need them."""
    present = {kind for one in lore.objects if one.kind in classes.kinds for kind in classes.kinds[one.kind].ancestors}
    personalities = filter(None, (classes.personalities.get(wish.facts.strip()) for wish in mind.wishes))
    wishes = [*mind.wishes, *(wish for one in personalities for wish in one.wishes)]
    if PLACE in present and any(one.settings.aim != REALIZE and AT in re.findall(r"\w+", one.facts) for one in wishes):
        yield from BOUNDS
    if DOOR in present:
        yield DOORS
    yield GOALS


def signature_of(schema: Schema) -> list[tuple[str, str]]:
    """The name and the class of an action's owner, and of each of its parameters."""
    return [(THIS, schema.kind), *((one.name, one.kind) for one in schema.parameters)]


def _schemas(classes: Classes, lore: Lore, mind: Mind) -> Iterator[Schema]:
    """Those that the shot may have instances for, as each costs a few machines."""
    written = (word for source in lore.facts for word in re.findall(r"\w+", source.text))
    names = [mind.kind, PLACE, *(one.kind for one in lore.objects), *written]
    names = [name for name in dict.fromkeys(names) if name in classes.kinds]
    for name in names:  # which grows
        names += [kind for kind in dict.fromkeys(classes.kinds[name].members.values()) if kind not in names]
    kinds = [classes.kinds[name] for name in sorted(names)]
    present = {ancestor for kind in kinds for ancestor in kind.ancestors}
    for schema in {(one.kind, one.name): one for kind in kinds for one in kind.actions.values()}.values():
        if all(kind in present for _, kind in signature_of(schema)):
            yield schema


def _deed(compiler: Compiler, pursuit: Program, schema: Schema, inlets: list[int], hands: dict[str, Term]) -> Deed:
    places = {name: place for place, (name, _) in enumerate(signature_of(schema)) if name not in hands}
    lanes = []
    if schema.machine:
        child = Child(schema.name, schema.machine, schema.arguments, where=schema.machine.where)
        names = {name: cell(Kind.TARGET, inlets[place]) for name, place in places.items()} | hands
        adopted = (compiler.adopt(pursuit, child, names, IMPORTANCE) for _ in range(LANES))
        lanes = [Lane(program.number, index) for program, index in adopted]
    scope = dataclasses.replace(pursuit.scope, names={name: _bound(place) for name, place in places.items()} | hands)

    def formula(label: str, code: Code | None, kind: Kind) -> Formula | None:
        if code is None or is_folded(code):
            return None
        term = Expressions(Spot(scope, f"{label} {schema.kind} {schema.name}"), (code,)).whole(kind)
        return Formula(term, tuple(place for name, place in places.items() if name in _words(code)))

    return Deed(tuple(lanes), formula("cost", schema.cost, Kind.NUMBER), formula("context", schema.context, Kind.TRUTH))


def _bound(place: int) -> Term:
    def read(pairing: Any) -> Any:
        return pairing.targets_at(place)

    return Term(Kind.TARGET, read)


def _words(*codes: Code | None) -> set[str]:
    return {word for code in codes if code for word in re.findall(r"\w+", code.text)}
