"""The mistakes that Check or Simulate last found in the user's texts. They hold until a text is edited."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import bpy

from ..sim.behavior.syntax import BehaviorError, Machine, Name, Where
from ..sim.directions import Source
from ..sim.errors import FootfallError
from .facts import names_of, world_mistakes
from .nodes.syncing import mark_nodes, sync_all, unwritten
from .read.classes import class_mistake
from .read.sources import SUFFIXES, WORLD_SUFFIX, machines_in, mistake_in, needs_of, read_sources

_PLACE = re.compile(r'"([^\n]+?\.(?:hpts|bcool|world))", line (\d+), column (\d+): ')
_found: dict[tuple[Source, ...], list[str]] = {}  # by the texts as they were


def place_in(message: str) -> Where | None:
    """The place with which a message begins."""
    found = _PLACE.match(message)
    return Where(found[1], int(found[2]), int(found[3])) if found else None


def last_found() -> list[str] | None:
    """None if the texts have not been checked as they now are."""
    return _found.get(read_sources(SUFFIXES))


def check(scene: bpy.types.Scene) -> list[str]:
    """The first mistake of each text that cannot be parsed, of each machine of the others, and of the classes."""
    sync_all()
    sources = read_sources()
    errors = [mistake_in(source) for source in sources]
    errors += [_mistake_of(machine) for source in sources for machine in machines_in(source)]
    found = [*sorted(filter(None, errors), key=lambda error: error.where), *_mistakes_in_classes(scene)]
    return _keep([*map(str, found), *unwritten(sources)])


@contextmanager
def noting_mistakes() -> Iterator[None]:
    _found.clear()
    try:
        yield
    except BehaviorError as mistake:
        _keep([str(mistake)])
        raise


def note_warnings(warnings: Iterable[str]) -> None:
    """Those of a simulation that are about a place in the user's texts, such as an oscillation, go on its node too."""
    own = {source.name for source in read_sources()}
    placed = {warning: place for warning in warnings if (place := place_in(warning)) and place.source in own}
    for warning, place in placed.items():
        mark_nodes(BehaviorError(place, _PLACE.sub("", warning, count=1)))
    if placed:
        _keep(placed)


def _mistake_of(machine: Machine) -> BehaviorError | None:
    """A pattern may lack what its heirs add, so its code is checked in them."""
    from ..sim.directing.plans import check_machine  # imports numba

    try:
        library = needs_of([machine.name]).library
        library.definition(Name(machine.name))
        if not machine.is_pattern:
            check_machine(library, machine.name)
    except BehaviorError as mistake:
        return mistake
    return None


def _mistakes_in_classes(scene: bpy.types.Scene) -> list[FootfallError]:
    """Facts are not held against classes that cannot be read."""
    if mistake := class_mistake():
        return [mistake]
    return world_mistakes(names_of(scene)) if read_sources(WORLD_SUFFIX) else []


def _keep(messages: Iterable[str]) -> list[str]:
    _found.clear()
    return _found.setdefault(read_sources(SUFFIXES), list(dict.fromkeys(messages)))
