"""A world: instances of classes, and what is true of them. What it does not state is false."""

import copy
import unicodedata
from collections.abc import Callable, Collection, Mapping, Sequence
from types import MappingProxyType

from ..behavior.definitions import closest, unknown
from ..behavior.syntax import BehaviorError, Name
from ..directions import Source
from ..errors import FootfallError
from ..planning.task import Fact
from . import syntax
from .parsing import parse_world
from .records import Classes, Constraint, Pattern, Reference, Topic
from .resolving import check_use, member_kind

MOST_INSTANCES = 50_000  # with their members


class World:
    def __init__(self, classes: Classes) -> None:
        self.classes = classes
        self.kinds: dict[str, str] = {}  # the class of each instance, in the order of their declarations
        self.members: dict[str, dict[str, str]] = {}  # of each instance, by the names that its class gives them
        self.owners: dict[str, str] = {}  # of each member
        self.truths: dict[Topic, set[tuple[str, ...]]] = {}  # the arguments for which each holds
        self.travel: Callable[[str, str], float] = lambda start, end: float(start != end)  # metres
        self.names: dict[str, str] = {}  # of those that were added, by how a text spells them
        self._orphans: dict[str, list[str]] = {}  # by the parents that have not been added yet

    def add(self, name: str, kind: str, values: Mapping[str, bool] = MappingProxyType({}), parent: str = "") -> None:
        """If the parent has a member of this class, the instance is that member, and keeps its own name."""
        if kind not in self.classes.kinds:
            raise FootfallError(f'"{name}" has the class "{kind}", which does not exist: choose another')
        self._create(name, kind)
        self.names[unicodedata.normalize("NFC", name)] = name
        for key, value in values.items():
            self.state(Fact(key, (name,), True), value)
        for child in self._orphans.pop(name, ()):
            self._adopt(name, child)
        if parent in self.kinds:
            self._adopt(parent, name)
        elif parent:
            self._orphans.setdefault(parent, []).append(name)

    def state(self, fact: Fact, value: bool = True) -> None:
        if not (all(name in self.kinds for name in fact.arguments) and self.allows(fact)):
            raise FootfallError(f"{fact} is no fact that the classes allow: check the classes of its objects")
        truths = self.truths.setdefault((fact.name, fact.is_property), set())
        (truths.add if value else truths.discard)(fact.arguments)

    def holds(self, fact: Fact) -> bool:
        return fact.arguments in self.truths.get((fact.name, fact.is_property), ())

    def read(self, source: Source) -> None:
        items = parse_world(source)
        for item in (item for item in items if isinstance(item, syntax.Instance)):
            if item.kind.text not in self.classes.kinds:
                raise unknown(item.kind.text, item.kind.where, "class", self.classes.kinds)
            try:
                self.add(item.name.text, item.kind.text)
            except FootfallError as error:
                raise BehaviorError(item.name.where, str(error)) from None
        for other in items:
            if isinstance(other, syntax.Use):
                self.state(self.fact_of(other))
            elif isinstance(other, syntax.Setting):
                self._set("", [other])
            else:
                self._set(other.name.text, other.settings)

    def unstated(self) -> list[Pattern]:
        """The first use of each relation that preconditions leave to the world, and that it does not state."""
        return [uses[0] for name, uses in self.classes.undeclared.items() if (name, False) not in self.truths]

    def check_unstated(self) -> None:
        """Such a relation is false, unless it looks like a slip for another fact."""
        for use in self.unstated():
            if len(use.arguments) == 1 and use.name in self.classes.kinds[use.arguments[0].kind].properties:
                raise BehaviorError(use.where, f'"{use.name}" is a property: write it after its instance and a dot')
            _refuse_slip(use, self.classes.relations)

    def copy(self) -> "World":
        """To which instances can be added."""
        other = copy.copy(self)
        other.kinds, other.members, other.owners = dict(self.kinds), dict(self.members), dict(self.owners)
        other.names, other._orphans = dict(self.names), {}
        other.truths = {topic: set(truths) for topic, truths in self.truths.items()}
        return other

    def is_a(self, instance: str, kind: str) -> bool:
        return self.classes.is_a(self.kinds[instance], kind)

    def parts_of(self, instance: str) -> list[str]:
        """It and its members, with theirs."""
        return [instance, *(part for member in self.members[instance].values() for part in self.parts_of(member))]

    def allows(self, fact: Fact) -> bool:
        """Whether its instances have the classes, and meet the constraints, that it needs."""
        if fact.is_property:
            return fact.name in self.classes.kinds[self.kinds[fact.arguments[0]]].properties
        return fact.name not in self.classes.relations or any(
            len(signature.kinds) == len(fact.arguments)
            and all(map(self.is_a, fact.arguments, signature.kinds))
            and all(self.meets(constraint, fact.arguments) for constraint in signature.constraints)
            for signature in self.classes.relations[fact.name]
        )

    def reach(self, reference: Reference, binding: Sequence[str]) -> str:
        """Empty, for the owner of what is no member."""
        instance = binding[reference.variable]
        for name in reference.members:
            instance = self.members[instance][name]
        for _ in range(reference.owners):
            instance = self.owners.get(instance, "")
        return instance

    def meets(self, constraint: Constraint, binding: Sequence[str]) -> bool:
        operator, operands = constraint
        if operator == syntax.SAME:
            return self.reach(operands[0], binding) == self.reach(operands[1], binding) != ""
        truths = (self.meets(operand, binding) for operand in operands)
        if operator == syntax.XOR:
            return sum(truths) % 2 == 1
        return all(truths) if operator == syntax.AND else any(truths) == (operator == syntax.OR)

    def fact_of(self, use: syntax.Use) -> Fact:
        fact = Fact(use.name, tuple(self._find("", path.names) for path in use.arguments))
        if use.name in self.classes.relations:
            check_use(self.classes, use, [self.kinds[name] for name in fact.arguments], is_exact=True)
            if not self.allows(fact):
                raise BehaviorError(use.where, f'{use} breaks the constraint of "{use.name}": check its arguments')
        elif uses := self.classes.undeclared.get(use.name):
            if all(len(one.arguments) != len(use.arguments) for one in uses):
                cause = f'"{use.name}" has {len(uses[0].arguments)} arguments at {uses[0].where}'
                raise BehaviorError(use.where, f"{cause}, and {len(use.arguments)} here")
        elif (use.name, False) not in self.truths:
            self._check_spelling(use, fact)
        return fact

    def _check_spelling(self, use: syntax.Use, fact: Fact) -> None:
        """A world may declare a relation by stating it, but one that no action uses may be a slip."""
        if len(fact.arguments) == 1 and self.allows(fact._replace(is_property=True)):
            raise BehaviorError(use.where, f'"{use.name}" is a property: write {use.arguments[0]}.{use.name} true')
        _refuse_slip(use, [*self.classes.relations, *self.classes.undeclared])

    def _find(self, owner: str, names: Sequence[Name]) -> str:
        for name in names:
            if owner:
                member_kind(self.classes, self.kinds[owner], name)
                owner = self.members[owner][name.text]
            elif name.text in self.names:
                owner = self.names[name.text]
            else:
                raise unknown(name.text, name.where, "instance", self.names)
        return owner

    def _set(self, owner: str, settings: Sequence[syntax.Setting]) -> None:
        for setting in settings:
            if not isinstance(setting.value, bool):
                self._set(self._find(owner, setting.path.names), setting.value)
                continue
            *members, last = setting.path.names
            if not (instance := self._find(owner, members)):
                raise BehaviorError(last.where, f"say whose property this is, as in lamp.{last.text} true")
            kind = self.classes.kinds[self.kinds[instance]]
            if last.text not in kind.properties:
                raise unknown(last.text, last.where, f"property of {kind.name} called", kind.properties)
            self.state(Fact(last.text, (instance,), True), setting.value)

    def _create(self, name: str, kind: str) -> None:
        if not name or name in self.kinds:
            raise FootfallError(f'"{name}" is the name of another instance: rename one' if name else "a name is needed")
        if len(self.kinds) >= MOST_INSTANCES:
            raise FootfallError(f'"{name}" takes the world over the limit of {MOST_INSTANCES:,} instances: use fewer')
        about = self.classes.kinds[kind]
        self.kinds[name], self.members[name] = kind, {member: f"{name}.{member}" for member in about.members}
        for key in (key for key, default in about.properties.items() if default):
            self.truths.setdefault((key, True), set()).add((name,))
        for member, instance in self.members[name].items():
            self._create(instance, about.members[member])
            self.owners[instance] = name

    def _adopt(self, parent: str, child: str) -> None:
        for member, kind in self.classes.kinds[self.kinds[parent]].members.items():
            if (stand_in := self.members[parent][member]) == f"{parent}.{member}" and self.is_a(child, kind):
                for part in self.parts_of(stand_in):
                    del self.kinds[part], self.members[part], self.owners[part]
                    for truths in self.truths.values():
                        truths.discard((part,))
                self.members[parent] = self.members[parent] | {member: child}
                self.owners[child] = parent
                return


def _refuse_slip(use: Pattern | syntax.Use, known: Collection[str]) -> None:
    if closest(use.name, known):
        cause = unknown(use.name, use.where, "relation", known).cause
        raise BehaviorError(use.where, f"{cause} If not, declare it in the classes")
