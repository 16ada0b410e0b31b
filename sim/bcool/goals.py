"""Reads goals. In one, a class's name stands for any one of its instances, the same throughout."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ..behavior.definitions import unknown
from ..behavior.syntax import BehaviorError, Name
from ..directions import Source
from ..errors import FootfallError
from ..minds import ME, Wish
from .parsing import parse_goal
from .records import Parameter, Pattern, Personality
from .resolving import Scope
from .syntax import Literal, Quoted, Use
from .worlds import World


class Goal(NamedTuple):
    variables: tuple[Parameter, ...]
    instances: tuple[str, ...]  # that each variable is; empty for any of its class
    patterns: tuple[Pattern, ...]


class _GoalScope(Scope):
    """Each name becomes a variable when it is first met."""

    def __init__(self, world: World) -> None:
        super().__init__(world.classes)
        self.world, self.instances = world, list[str]()

    def start(self, names: Sequence[Name]) -> tuple[int, Sequence[Name]]:
        name, world = names[0], self.world
        instance = instance_called(world, name)
        if not instance and name.text not in self.classes.kinds:
            raise unknown(name.text, name.where, "instance or class", [*self.classes.kinds, *world.names])
        pairs = list(zip((one.name for one in self.variables), self.instances, strict=True))
        if (name.text, instance) in pairs:
            return pairs.index((name.text, instance)), names[1:]
        self.variables.append(Parameter(name.text, world.kinds[instance] if instance else name.text))
        self.instances.append(instance)
        return len(pairs), names[1:]


def instance_called(world: World, name: Name) -> str:
    """None that is named after its class, as a "Glass" beside "Glass.001" is, unless the name is in quotes."""
    instance = world.names.get(name.text, "")
    if instance and not isinstance(name, Quoted) and world.is_a(instance, name.text):
        return "" if sum(world.is_a(one, name.text) for one in world.kinds) > 1 else instance
    return instance


def with_me(world: World, kind: str) -> World:
    """The world as one person of that class has it; with no class, the world itself."""
    if not kind or world.kinds.get(ME) == kind:
        return world
    if ME in world.kinds:
        raise FootfallError(f'In a goal, "{ME}" is whoever has it: rename the object "{ME}"')
    world = world.copy()
    world.add(ME, kind)
    return world


def goal_of(world: World, literals: Sequence[Literal]) -> Goal:
    scope, patterns, classes = _GoalScope(world), [], world.classes
    stated = [name for name, is_property in world.truths if not is_property]
    for literal in literals:
        if isinstance(use := literal.fact, Use):
            if use.name not in (known := [*classes.relations, *classes.undeclared, *stated]):
                raise unknown(use.name, use.where, "relation", known)
            if all(instance_called(world, path.names[0]) for path in use.arguments):
                world.fact_of(use)
        patterns.append(scope.pattern(literal))
    return Goal(tuple(scope.variables), tuple(scope.instances), tuple(patterns))


def goals_of(world: World, wishes: Sequence[Wish]) -> Iterator[tuple[Wish, Goal]]:
    """A personality gives each of its goals. They keep its key, so that the same people have them all."""
    for wish in wishes:
        name = unicodedata.normalize("NFC", wish.facts.strip())
        if not (personality := world.classes.personalities.get(name)):
            literals = parse_goal(Source(wish.name, wish.facts))
            _check_bare(world, name, literals)
            yield wish, goal_of(world, literals)
            continue
        for own, written in zip(personality.wishes, personality.goals, strict=True):
            importance = own.settings.importance * wish.settings.importance
            settings = replace(wish.settings, aim=own.settings.aim, importance=importance)
            yield Wish(name_of(wish, personality, own), wish.key, own.facts, settings), goal_of(world, written.literals)


def name_of(line: Wish, personality: Personality, own: Wish) -> str:
    """Of one of the goals that a line gives."""
    return line.name if len(personality.wishes) == 1 else f"{line.name}: {own.name}"


def _check_bare(world: World, name: str, literals: Sequence[Literal]) -> None:
    """One word alone is most likely meant for a personality."""
    classes = world.classes
    is_known = name in classes.relations or name in classes.kinds or name in world.names
    if name.isidentifier() and classes.personalities and not is_known:
        cause = unknown(name, literals[0].fact.where, "personality", classes.personalities).cause
        raise BehaviorError(literals[0].fact.where, f"{cause} (a fact is written as me.{name} or {name}(...))")
