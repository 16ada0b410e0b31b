"""The machines that can be used: the built-in ones, and those of the user's texts."""

import functools
from collections.abc import Iterable
from pathlib import Path

from ..directions import Source
from .definitions import Definition, merged, unknown
from .parsing import parse
from .syntax import BehaviorError, Machine, Name, Where

FOLDER = Path(__file__).with_name("machines")
BUILT_IN = "Footfall library: "  # before the name of a built-in source
MOST_ANCESTORS = 32


@functools.cache
def built_in_sources() -> tuple[Source, ...]:
    return tuple(Source(BUILT_IN + path.name, path.read_text("utf-8")) for path in sorted(FOLDER.glob("*.hpts")))


@functools.cache
def _built_in() -> dict[str, Machine]:
    return _machines_of(built_in_sources())


def _machines_of(sources: Iterable[Source]) -> dict[str, Machine]:
    machines: dict[str, Machine] = {}
    for item in (item for source in sources for item in parse(source.text, source.name)):
        if isinstance(item, Machine) and (first := machines.setdefault(item.name, item)) is not item:
            raise BehaviorError(item.where, f'there is a machine "{item.name}" at {first.where}: rename one')
    return machines


class Library:
    """A user's machine hides a built-in one of its name, though not from the other built-in ones."""

    def __init__(self, sources: Iterable[Source] = ()) -> None:
        self.own = _machines_of(sources)
        self.machines = _built_in() | self.own
        self._definitions: dict[Where, Definition] = {}

    def definition(self, name: Name) -> Definition:
        machine = self._find(name)
        if machine.where not in self._definitions:
            self._definitions[machine.where] = merged(self._lineage(machine, (), []))
        return self._definitions[machine.where]

    def lineage(self, name: Name) -> list[Machine]:
        """A machine after its ancestors."""
        return self._lineage(self._find(name), (), [])

    def _find(self, name: Name) -> Machine:
        machines = _built_in() if name.where.source.startswith(BUILT_IN) else self.machines
        if name.text not in machines:
            raise unknown(name.text, name.where, "machine", machines)
        return machines[name.text]

    def _lineage(self, machine: Machine, heirs: tuple[Machine, ...], found: list[Machine]) -> list[Machine]:
        """Ancestors come before their heirs, and a parent that is named first comes last, so that it wins."""
        heirs = (*heirs, machine)
        for name in reversed(machine.parents):
            parent = self._find(name)
            if any(heir is parent for heir in heirs):
                chain = " inherits ".join(one.name for one in (*heirs, parent))
                raise BehaviorError(name.where, f"{chain}, which is a cycle: remove one of these parents")
            if all(one is not parent for one in found):
                if len(heirs) + len(found) > MOST_ANCESTORS:
                    raise BehaviorError(
                        name.where, f'"{heirs[0].name}" is over the limit of {MOST_ANCESTORS} ancestors'
                    )
                self._lineage(parent, heirs, found)
        found.append(machine)
        return found
