"""The file's classes, from its class texts and the built-in ones, and the objects that have a class."""

import functools
from collections.abc import Iterable

import bpy

from ...sim.bcool.classes import Classes, Kind, read_classes
from ...sim.behavior.syntax import BehaviorError
from ...sim.directions import Source
from .sources import CLASS_SUFFIX, read_sources


def is_ours(thing: bpy.types.Object) -> bool:
    return "footfall_output" in thing


def classes() -> Classes:
    """All that can be used. A text that has a mistake is left out."""
    return _sound_classes(read_sources(CLASS_SUFFIX))[0]


def class_mistake() -> BehaviorError | None:
    """The first, of all the class texts together."""
    return _sound_classes(read_sources(CLASS_SUFFIX))[1]


def heirs_of(ancestor: str) -> list[Kind]:
    """With the class itself."""
    return [kind for kind in classes().kinds.values() if ancestor in kind.ancestors]


def signatures() -> list[tuple[str, tuple[str, ...]]]:
    """Each relation with the classes that it takes. One that is not declared has those that actions use it with."""
    known = classes()
    declared = [(name, one.kinds) for name, some in known.relations.items() for one in some]
    uses = (use for some in known.undeclared.values() for use in some)
    return declared + [(use.name, tuple(one.kind for one in use.arguments)) for use in uses]


def classed_in(scene: bpy.types.Scene) -> list[bpy.types.Object]:
    things = [thing for thing in scene.objects if thing.footfall_class and not is_ours(thing)]
    return sorted(things, key=lambda thing: thing.name_full)


def of_class(things: Iterable[bpy.types.Object], ancestor: str) -> list[bpy.types.Object]:
    """Those that have it, or one of its heirs."""
    classed = [thing for thing in things if thing.footfall_class]
    names = {kind.name for kind in heirs_of(ancestor)} if classed else ()
    return [thing for thing in classed if thing.footfall_class in names]


def has_goals(crowd: bpy.types.PropertyGroup) -> bool:
    return any(goal.enabled for goal in crowd.goals)


def is_reasoned(scene: bpy.types.Scene) -> bool:
    """Whether a simulation of it depends on classes."""
    return any(crowd.enabled and has_goals(crowd) for crowd in scene.footfall.crowds)


def class_machines() -> set[str]:
    """The names of the machines that carry actions out."""
    return {one.machine.text for kind in classes().kinds.values() for one in kind.actions.values() if one.machine}


@functools.lru_cache(maxsize=2)
def _sound_classes(sources: tuple[Source, ...]) -> tuple[Classes, BehaviorError | None]:
    try:
        return read_classes(sources), None
    except BehaviorError as mistake:
        if not sources:
            raise
        # One that breaks a built-in class by replacing another is not named by the mistake.
        others = tuple(source for source in sources if source.name != mistake.where.source)
        return _sound_classes(others if others != sources else sources[:-1])[0], mistake
