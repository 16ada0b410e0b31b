"""Reads texts of classes, relations and personalities, and checks them against each other."""

import functools
from collections.abc import Sequence
from pathlib import Path

from ..behavior.definitions import unknown
from ..behavior.library import BUILT_IN
from ..behavior.syntax import BehaviorError, Name
from ..directions import Source
from ..mind_settings import GoalSettings
from ..minds import Wish
from ..planning.task import Form
from . import syntax
from .folding import check_code
from .inheritance import Family
from .parsing import parse_classes
from .records import Classes, Kind, Personality, Schema, Signature
from .resolving import Scope

__all__ = ["Classes", "Kind", "Personality", "Schema", "built_in_sources", "read_classes"]

FOLDER = Path(__file__).with_name("library")


@functools.cache
def built_in_sources() -> tuple[Source, ...]:
    return tuple(Source(BUILT_IN + path.name, path.read_text("utf-8")) for path in sorted(FOLDER.glob("*.bcool")))


def read_classes(sources: Sequence[Source], built_in: bool = True) -> Classes:
    """The result is shared, and must not be changed."""
    return _read((*(built_in_sources() if built_in else ()), *sources))


@functools.lru_cache(maxsize=8)
def _read(sources: tuple[Source, ...]) -> Classes:
    items = [item for source in sources for item in parse_classes(source)]
    family = Family(item for item in items if isinstance(item, syntax.Class))
    classes = Classes(family.kinds)
    for relation in (item for item in items if isinstance(item, syntax.Relation)):
        _declare(relation, classes)
    schemas = {
        (name, part.name.text): _schema(part, name, classes)
        for name, written in family.written.items()
        for part in written.parts
        if isinstance(part, syntax.Action)
    }
    for name, kind in classes.kinds.items():
        kind.actions = {one.name.text: schemas[owner, one.name.text] for owner, one in family.actions_of(name)}
    names: dict[str, Name] = {}
    for one in (item for item in items if isinstance(item, syntax.Personality)):
        if (first := names.get(one.name.text)) and not first.where.source.startswith(BUILT_IN):
            raise BehaviorError(one.name.where, f'there is a personality "{first.text}" at {first.where}: rename one')
        names[one.name.text], classes.personalities[one.name.text] = one.name, _personality(one)
    return classes


def _declare(relation: syntax.Relation, classes: Classes) -> None:
    scope, name = Scope(classes, relation.parameters), relation.name
    if name.text == "K":
        raise BehaviorError(name.where, "K(...) says that a fact is known: rename this relation")
    signature = Signature(
        tuple(one.kind for one in scope.variables), scope.constraints(relation.constraint), name.where
    )
    for other in classes.relations.setdefault(name.text, []):
        if other.kinds == signature.kinds:
            raise BehaviorError(name.where, f'"{name.text}" is declared for these classes at {other.where}: remove one')
    classes.relations[name.text].append(signature)


def _schema(action: syntax.Action, kind: str, classes: Classes) -> Schema:
    scope = Scope(classes, action.parameters, kind)
    schema = Schema(
        kind,
        action.name.text,
        tuple(scope.variables[1:]),
        scope.constraints(action.constraint),
        tuple(map(scope.pattern, action.precondition)),
        tuple(map(scope.pattern, action.effect)),
        scope.reference(action.target) if action.target else None,
        action.cost,
        action.context,
        action.machine,
        action.arguments,
        action.name.where,
    )
    for pattern in (*schema.preconditions, *schema.effects):
        if pattern.is_property or pattern.name in classes.relations:
            continue
        if pattern in schema.effects and pattern.form != Form.KNOWN:
            cause = unknown(pattern.name, pattern.where, "relation", classes.relations).cause
            raise BehaviorError(pattern.where, f"{cause} (one that an action changes must be declared)")
        classes.undeclared.setdefault(pattern.name, []).append(pattern)
    check_code(schema, scope)
    return schema


def _personality(written: syntax.Personality) -> Personality:
    wishes = []
    for key, goal in enumerate(written.goals):
        facts = ", ".join(map(str, goal.literals))
        wishes.append(Wish(f"{goal.aim.lower()} {facts}", key, facts, GoalSettings(goal.aim, goal.importance)))
    return Personality(written.about, tuple(wishes), written.goals)
