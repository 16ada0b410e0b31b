"""Resolves the names in a constraint or a list of facts, and checks their classes."""

from collections.abc import Iterable, Sequence

from ..behavior.definitions import unknown
from ..behavior.syntax import BehaviorError, Name, Where
from . import syntax
from .records import Classes, Constraint, Parameter, Pattern, Reference
from .syntax import THIS, Literal, Operation, Path, Typed, Use


class Scope:
    """What a relation or an action can name. In an action, `this.` may be left out."""

    def __init__(self, classes: Classes, parameters: Iterable[Typed] = (), owner: str = "") -> None:
        self.classes, self._owner = classes, classes.kinds.get(owner)
        self.variables = [Parameter(THIS, owner)] if owner else []
        for one in parameters:
            if one.kind.text not in classes.kinds:
                raise unknown(one.kind.text, one.kind.where, "class", classes.kinds)
            if self.index_of(one.name.text) is not None:
                raise BehaviorError(one.name.where, f'"{one.name.text}" names something else here: rename it')
            self.variables.append(Parameter(one.name.text, one.kind.text))

    def index_of(self, name: str) -> int | None:
        return next((index for index, one in enumerate(self.variables) if one.name == name), None)

    def start(self, names: Sequence[Name]) -> tuple[int, Sequence[Name]]:
        """The variable at which a path starts, and the names that follow it."""
        if (index := self.index_of(names[0].text)) is not None:
            return index, names[1:]
        own = [*self._owner.members, *self._owner.properties] if self._owner else []
        if names[0].text in own:
            return 0, names
        raise unknown(names[0].text, names[0].where, "parameter", [*(one.name for one in self.variables), *own])

    def reference(self, path: Path) -> Reference:
        return self._follow(*self.start(path.names))

    def pattern(self, literal: Literal) -> Pattern:
        """A relation that the classes do not declare is not checked here."""
        fact = literal.fact
        if isinstance(fact, Path) and self._is_bare_relation(fact):
            fact = Use(fact.names[0].text, (), where=fact.where)
        if isinstance(fact, Use):
            arguments = tuple(map(self.reference, fact.arguments))
            if fact.name in self.classes.relations:
                check_use(self.classes, fact, [one.kind for one in arguments], is_exact=False)
            return Pattern(fact.name, False, arguments, literal.form, fact.where)
        index, names = self.start(fact.names)
        owner = self._follow(index, names[:-1])
        kind = self.classes.kinds[owner.kind]
        if not names or names[-1].text in kind.members:
            raise BehaviorError(fact.where, f"{fact} is an instance, where a fact is needed: name a property of it")
        if names[-1].text not in kind.properties:
            raise unknown(names[-1].text, names[-1].where, f"property of {kind.name} called", kind.properties)
        return Pattern(names[-1].text, True, (owner,), literal.form, fact.where)

    def constraints(self, written: Iterable[Operation | Path]) -> tuple[Constraint, ...]:
        """The parts that must all hold."""
        found: list[Constraint] = []
        for one in written:
            is_joined = isinstance(one, Operation) and one.operator == syntax.AND
            found += self.constraints(one.operands) if isinstance(one, Operation) and is_joined else [self._truth(one)]
        return tuple(found)

    def _is_bare_relation(self, path: Path) -> bool:
        """One without parameters needs no parentheses."""
        name = path.names[0].text
        is_property = self._owner is not None and name in self._owner.properties
        is_relation = any(not one.kinds for one in self.classes.relations.get(name, ()))
        return len(path.names) == 1 and is_relation and not is_property

    def _follow(self, index: int, names: Sequence[Name]) -> Reference:
        kind = self.variables[index].kind
        for name in names:
            kind = member_kind(self.classes, kind, name)
        return Reference(index, kind, tuple(name.text for name in names))

    def _truth(self, node: Operation | Path) -> Constraint:
        if isinstance(node, Path) or node.operator == syntax.FROM:
            self._instance(node)
            raise BehaviorError(node.where, "this is an instance, where a truth is needed: compare it with == or !=")
        if node.operator not in (syntax.SAME, syntax.OTHER):
            return Constraint(node.operator, tuple(map(self._truth, node.operands)))
        if any(map(_is_instance, node.operands)):
            same = Constraint(syntax.SAME, tuple(map(self._instance, node.operands)))
            return same if node.operator == syntax.SAME else Constraint(syntax.NOT, (same,))
        other = Constraint(syntax.XOR, tuple(map(self._truth, node.operands)))
        return other if node.operator == syntax.OTHER else Constraint(syntax.NOT, (other,))

    def _instance(self, node: Operation | Path) -> Reference:
        if isinstance(node, Path):
            return self.reference(node)
        if node.operator != syntax.FROM:
            raise BehaviorError(node.where, "this is a truth, and is compared with an instance: join with and or or")
        member = self._instance(node.operands[0])
        return member._replace(kind="", owners=member.owners + 1)


def _is_instance(node: Operation | Path) -> bool:
    return isinstance(node, Path) or node.operator == syntax.FROM


def member_kind(classes: Classes, owner: str, name: Name) -> str:
    kind = classes.kinds[owner]
    if name.text in kind.properties:
        raise BehaviorError(name.where, f'"{name.text}" is a property of {owner}, where an instance is needed')
    if name.text not in kind.members:
        raise unknown(name.text, name.where, f"member of {owner} called", kind.members)
    return kind.members[name.text]


def check_use(classes: Classes, use: Use, kinds: Sequence[str], is_exact: bool) -> None:
    """Unless the classes are exact, one will do if only some of its instances fit."""
    fits, signatures = classes.is_a if is_exact else classes.overlap, classes.relations[use.name]
    misfits: list[Where] = []
    for signature in (one for one in signatures if len(one.kinds) == len(kinds)):
        triples = zip(use.arguments, kinds, signature.kinds, strict=True)
        if not (wrong := [path.where for path, given, needed in triples if not fits(given, needed)]):
            return
        misfits.append(wrong[0])
    taken = " or ".join(f"({', '.join(one.kinds)})" for one in signatures)
    raise BehaviorError(
        max(misfits, default=use.where), f'"{use.name}" takes {taken}, but is given ({", ".join(kinds)})'
    )
