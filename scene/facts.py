"""Checks typed facts and world texts against the scene's classed objects, without reading the set."""

import functools
from typing import NamedTuple

import bpy

from ..sim.bcool.classes import Classes
from ..sim.bcool.goals import goals_of, with_me
from ..sim.bcool.grounding import literals_in
from ..sim.bcool.worlds import World
from ..sim.behavior.syntax import BehaviorError
from ..sim.directions import Source
from ..sim.errors import FootfallError
from ..sim.minds import EVERYWHERE, PERSON, PLACE, Wish
from .properties.lists import Entry
from .read.classes import classed_in, classes
from .read.mentions import facts_of
from .read.minds import parent_of
from .read.sources import WORLD_SUFFIX, read_sources

_TYPED = "typed"  # the name of the Source of a field's words


class Names(NamedTuple):
    """All that facts can name. It is equal for scenes in which the same facts can be said."""

    classes: Classes
    objects: tuple[tuple[str, str, str], ...]  # each one's name, class and parent
    facts: tuple[Source, ...]


class Flaw(NamedTuple):
    cause: str
    column: int = 0  # in the field, from 1; 0 if it is at no one place


def names_of(scene: bpy.types.Scene) -> Names:
    known = classes()
    things = {thing.name: thing for thing in classed_in(scene) if thing.footfall_class in known.kinds}
    objects = tuple((name, thing.footfall_class, parent_of(thing)) for name, thing in things.items())
    return Names(known, objects, read_sources(WORLD_SUFFIX))


def world_mistakes(names: Names) -> list[FootfallError]:
    return _world(names)[1]


def people_flaw(crowd: Entry) -> str:
    kind = classes().kinds.get(crowd.mind.kind)
    is_right = kind is not None and PERSON in kind.ancestors
    return "" if is_right else f'"{crowd.mind.kind}" is no class of people: pick {PERSON}, or one that inherits it'


def flaw_in(names: Names, crowd: Entry, entry: Entry, is_goal: bool) -> Flaw | None:
    """Of a goal or a starting fact."""
    kind = PERSON if people_flaw(crowd) or crowd.mind.kind not in names.classes.kinds else crowd.mind.kind
    return _flaw(names, kind, facts_of(entry), is_goal)


def crowd_flaws(names: Names, crowd: Entry) -> list[str]:
    """As messages, for a crowd that has goals."""
    lines = [(f'the goal "{goal.name}"', goal, True) for goal in crowd.goals if goal.enabled]
    lines += [
        (f'the starting fact "{start.facts}"', start, False) for start in crowd.mind.starts if start.facts.strip()
    ]
    found = [people_flaw(crowd)] if people_flaw(crowd) else []
    for called, entry, is_goal in lines:
        if flaw := flaw_in(names, crowd, entry, is_goal):
            found.append(f"{called}{f', column {flaw.column}' * bool(flaw.column)}: {flaw.cause}")
    return [f'In "{crowd.name}", {flaw}' for flaw in found]


@functools.lru_cache(maxsize=2)
def _world(names: Names) -> tuple[World, list[FootfallError]]:
    """With as much as can be read."""
    world, mistakes = World(names.classes), list[FootfallError]()
    has_place = any(names.classes.is_a(kind, PLACE) for _, kind, _ in names.objects)
    for name, kind, parent in (*names.objects, *[(EVERYWHERE, PLACE, "")] * (not has_place)):
        try:
            world.add(name, kind, parent=parent)
        except FootfallError as mistake:
            mistakes.append(mistake)
    for source in names.facts:
        try:
            world.read(source)
        except FootfallError as mistake:
            mistakes.append(mistake)
    return world, mistakes


@functools.lru_cache(maxsize=256)
def _flaw(names: Names, kind: str, facts: str, is_goal: bool) -> Flaw | None:
    if not facts.strip():
        return Flaw("it has no facts: type some, or add a ready one")
    try:
        world = with_me(_world(names)[0], kind)
        if is_goal:
            list(goals_of(world, [Wish(_TYPED, 0, facts)]))
        else:
            literals_in(world, facts, kind, _TYPED)
    except BehaviorError as mistake:
        return Flaw(mistake.cause, mistake.where.column) if mistake.where.source == _TYPED else Flaw(str(mistake))
    except FootfallError as mistake:
        return Flaw(str(mistake))
    return None
