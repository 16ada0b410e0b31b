"""What each class has from its parents. An heir's part overrides its ancestors' of that name."""

from collections.abc import Iterable
from typing import NamedTuple

from ..behavior.definitions import unknown
from ..behavior.library import BUILT_IN, MOST_ANCESTORS
from ..behavior.snippets import DEEPEST
from ..behavior.syntax import BehaviorError, Name
from . import syntax
from .records import Kind
from .syntax import Action, Part, Property, Typed


class Defined(NamedTuple):
    kind: str
    part: Part


class Family:
    """`kinds` lack their actions, which can be checked only once every class has its properties and members."""

    def __init__(self, classes: Iterable[syntax.Class]) -> None:
        self.written: dict[str, syntax.Class] = {}
        for one in classes:
            if (first := self.written.setdefault(one.name.text, one)) is not one:
                raise _taken(one.name, first.name)
        self._ancestors: dict[str, tuple[str, ...]] = {}
        for one in self.written.values():
            self._trace(one.name, ())
        self._parts: dict[str, dict[tuple[str, bool], Defined]] = {}
        self.kinds = {name: self._kind(name) for name in self.written}
        self._depths: dict[str, int] = {}
        for name in self.written:
            self._check_members((name,))

    def actions_of(self, kind: str) -> list[tuple[str, Action]]:
        """Each with the class that defines it."""
        return [(owner, part) for owner, part in self._parts[kind].values() if isinstance(part, Action)]

    def _find(self, name: Name) -> syntax.Class:
        if name.text not in self.written:
            raise unknown(name.text, name.where, "class", self.written)
        return self.written[name.text]

    def _trace(self, name: Name, heirs: tuple[str, ...]) -> tuple[str, ...]:
        if name.text in heirs:
            chain = " inherits ".join((*heirs[heirs.index(name.text) :], name.text))
            raise BehaviorError(name.where, f"{chain}, which is a cycle: remove one of these parents")
        if name.text not in self._ancestors:
            found = [name.text]
            for parent in self._find(name).parents if len(heirs) <= MOST_ANCESTORS else ():
                found += self._trace(parent, (*heirs, name.text))
            self._ancestors[name.text] = ancestors = tuple(dict.fromkeys(found))
            if max(len(heirs), len(ancestors) - 1) > MOST_ANCESTORS:
                raise BehaviorError(name.where, f"this is over the limit of {MOST_ANCESTORS} ancestors: use fewer")
        return self._ancestors[name.text]

    def _kind(self, name: str) -> Kind:
        kind = Kind(name, self.written[name].about, self._ancestors[name])
        for _, part in self._parts_of(name).values():
            if isinstance(part, Property):
                kind.properties[part.name.text] = part.default
            elif isinstance(part, Typed):
                kind.members[part.name.text] = self._find(part.kind).name.text
        return kind

    def _parts_of(self, name: str) -> dict[tuple[str, bool], Defined]:
        """By name, and by whether it is an action: `open` may be both a property and what changes it."""
        if name in self._parts:
            return self._parts[name]
        written, offers = self.written[name], dict[tuple[str, bool], list[Defined]]()
        for parent in written.parents:
            for key, defined in self._parts_of(parent.text).items():
                offers.setdefault(key, []).append(defined)
        for part in written.parts:
            others = offers.setdefault((part.name.text, isinstance(part, Action)), [])
            if others and others[-1].kind == name:
                cause = f'"{name}" has "{part.name.text}" on line {others[-1].part.name.where.line}: rename one'
                raise BehaviorError(part.name.where, cause)
            others.append(Defined(name, part))
        self._parts[name] = {key: self._winner(written.name, rivals) for key, rivals in offers.items()}
        return self._parts[name]

    def _winner(self, heir: Name, rivals: list[Defined]) -> Defined:
        overridden = {ancestor for one in rivals for ancestor in self._ancestors[one.kind][1:]}
        first, *others = [one for one in rivals if one.kind not in overridden]
        name = first.part.name
        for other in others:
            if other.part != first.part:
                cause = f'"{heir.text}" inherits "{name.text}" from both "{first.kind}" and "{other.kind}"'
                raise BehaviorError(heir.where, f'{cause}, which differ: write it again in "{heir.text}"')
        for other in rivals:
            if not self._can_replace(first.part, other.part):
                was = f"a member of class {other.part.kind.text}" if isinstance(other.part, Typed) else "a property"
                raise BehaviorError(name.where, f'"{name.text}" is {was} in "{other.kind}": keep it so, or rename it')
        return first

    def _can_replace(self, new: Part, old: Part) -> bool:
        if isinstance(new, Typed) and isinstance(old, Typed):
            return old.kind.text in self._ancestors[self._find(new.kind).name.text]
        return type(new) is type(old)

    def _check_members(self, owners: tuple[str, ...]) -> int:
        """Gives how deep the last owner's members go."""
        if owners[-1] not in self._depths:
            depth = 0
            for kind in (part.kind for _, part in self._parts[owners[-1]].values() if isinstance(part, Typed)):
                if kind.text in owners:
                    chain = " has ".join((*owners[owners.index(kind.text) :], kind.text))
                    raise BehaviorError(kind.where, f"{chain}, without end: use a relation in place of this member")
                if (
                    len(owners) > DEEPEST
                    or (depth := max(depth, 1 + self._check_members((*owners, kind.text)))) > DEEPEST
                ):
                    raise BehaviorError(kind.where, f"members are nested over {DEEPEST} deep here: use a relation")
            self._depths[owners[-1]] = depth
        return self._depths[owners[-1]]


def _taken(name: Name, first: Name) -> BehaviorError:
    if first.where.source.startswith(BUILT_IN):
        return BehaviorError(name.where, f'"{name.text}" is a built-in class: give yours another name, and inherit it')
    return BehaviorError(name.where, f'there is a class "{name.text}" at {first.where}: rename one')
