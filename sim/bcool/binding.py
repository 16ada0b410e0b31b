"""Finds the instances that an action's or a goal's variables can be, by joins rather than by trying all."""

import functools
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from ..behavior.syntax import BehaviorError, Where
from ..planning.task import Fact, Form
from .records import Constraint, Pattern, Reference
from .situation import Situation
from .syntax import SAME

MOST_TRIALS = 1_000_000  # of an instance for a variable, in one grounding

Binding: TypeAlias = tuple[str, ...]  # an instance for each variable; empty while it has none


class Stage(NamedTuple):
    """Binds one variable or more, and checks what can then be checked."""

    extend: Callable[[Binding], Iterable[Binding | None]]
    constraints: list[Constraint]
    patterns: list[Pattern]


@dataclass(eq=False)
class Query:
    label: str  # for messages
    where: Where
    domains: Sequence[Mapping[str, None]]  # the instances that each variable may be, in order
    constraints: Sequence[Constraint]
    patterns: Sequence[Pattern]  # their facts must be ones that the classes allow
    fixed: Collection[Pattern]  # those of them that no action changes, and which must be able to hold
    stages: dict[frozenset[int], list[Stage]] = field(default_factory=dict)  # by the variables that are given

    @property
    def unbound(self) -> Binding:
        return ("",) * len(self.domains)


class Binder:
    def __init__(self, situation: Situation) -> None:
        self.situation, self.world, self._trials = situation, situation.world, 0
        self._allows = functools.cache(self.world.allows)

    def fact(self, pattern: Pattern, binding: Binding) -> Fact:
        reach = self.world.reach
        arguments = [reach(one, binding) if one.members else binding[one.variable] for one in pattern.arguments]
        return Fact(pattern.name, tuple(arguments), pattern.is_property)

    def match(self, query: Query, pattern: Pattern, arguments: Sequence[str], binding: Binding) -> Binding | None:
        """Extends the binding so that the pattern has those arguments, if it can."""
        if len(arguments) != len(pattern.arguments):
            return None
        found = list(binding)
        for reference, argument in zip(pattern.arguments, arguments, strict=True):
            instance, index = self._root(reference, argument), reference.variable
            if instance not in query.domains[index] or found[index] not in ("", instance):
                return None
            found[index] = instance
        return tuple(found)

    def bindings(self, query: Query, given: Binding) -> Iterator[Binding]:
        bound = frozenset(index for index, instance in enumerate(given) if instance)
        if bound not in query.stages:
            query.stages[bound] = self._stages(query, set(bound))
        stages = query.stages[bound]
        open_ones = [iter(stages[0].extend(given))]
        while open_ones:
            stage = stages[len(open_ones) - 1]
            for binding in open_ones[-1]:
                self.count(query)
                if binding is None or not self._passes(query, stage, binding):
                    continue
                if len(open_ones) < len(stages):
                    open_ones.append(iter(stages[len(open_ones)].extend(binding)))
                    break
                yield binding
            else:
                open_ones.pop()

    def count(self, query: Query) -> None:
        self._trials += 1
        if self._trials > MOST_TRIALS:
            cause = f"{query.label} takes the world over the limit of {MOST_TRIALS:,} combinations to try"
            raise BehaviorError(query.where, f"{cause}: use narrower classes, fewer parameters or fewer instances")

    def _passes(self, query: Query, stage: Stage, binding: Binding) -> bool:
        for constraint in stage.constraints:
            if not self.world.meets(constraint, binding):
                return False
        for pattern in stage.patterns:
            fact = self.fact(pattern, binding)
            if pattern in query.fixed and not self.situation.may_start(fact, pattern.form):
                return False
            if not (pattern.is_property or self._allows(fact)):
                return False
        return True

    def _stages(self, query: Query, bound: set[int]) -> list[Stage]:
        stages: list[Stage] = []
        constraints = list(query.constraints)
        patterns = sorted(query.patterns, key=lambda one: one not in query.fixed)  # these refuse the most
        patterns = [one for one in patterns if one in query.fixed or not self._is_always_allowed(one)]
        extend: Callable[[Binding], Iterable[Binding | None]] = lambda binding: (binding,)  # noqa: E731
        while True:
            ready = [one for one in constraints if _variables(one) <= bound]
            known = [one for one in patterns if all(each.variable in bound for each in one.arguments)]
            stages.append(Stage(extend, ready, known))
            constraints = [one for one in constraints if one not in ready]
            patterns = [one for one in patterns if one not in known]
            if len(bound) == len(query.domains):
                return stages
            extend, variables = self._next(query, bound, constraints, patterns)
            bound |= variables

    def _is_always_allowed(self, pattern: Pattern) -> bool:
        classes, kinds = self.world.classes, [one.kind for one in pattern.arguments]
        return pattern.is_property or any(
            not one.constraints and len(one.kinds) == len(kinds) and all(map(classes.is_a, kinds, one.kinds))
            for one in classes.relations.get(pattern.name, ())
        )

    def _next(
        self, query: Query, bound: set[int], constraints: list[Constraint], patterns: list[Pattern]
    ) -> tuple[Callable[[Binding], Iterable[Binding | None]], set[int]]:
        """The way to bind more variables that should give the fewest bindings, and those variables."""
        for sides in (one.operands for one in constraints if one.operator == SAME):
            for known, sought in (sides, sides[::-1]):
                if known.variable in bound:
                    return functools.partial(self._equal, query, known, sought), {sought.variable}
        smallest = min(set(range(len(query.domains))) - bound, key=lambda index: (len(query.domains[index]), index))
        joins = [one for one in patterns if one in query.fixed and one.form == Form.TRUE]
        joins = [one for one in joins if self.situation.is_listed(one.topic)]
        if joins and len(query.domains[smallest]) > 1:
            best = max(joins, key=lambda one: sum(each.variable in bound for each in one.arguments))
            places = tuple(place for place, one in enumerate(best.arguments) if one.variable in bound)
            return functools.partial(self._joined, query, best, places), {one.variable for one in best.arguments}
        return lambda binding: (_with(binding, smallest, one) for one in query.domains[smallest]), {smallest}

    def _equal(self, query: Query, known: Reference, sought: Reference, binding: Binding) -> Iterator[Binding]:
        instances = [found] if (found := self.world.reach(known, binding)) else []
        for _ in range(sought.owners):
            instances = [member for owner in instances for member in self.world.members[owner].values()]
        for root in (self._root(sought, instance) for instance in instances):
            if root in query.domains[sought.variable]:
                yield _with(binding, sought.variable, root)

    def _joined(
        self, query: Query, pattern: Pattern, places: tuple[int, ...], binding: Binding
    ) -> Iterator[Binding | None]:
        key = tuple(self.world.reach(pattern.arguments[place], binding) for place in places)
        for arguments in self.situation.listed(pattern.topic, len(pattern.arguments), places).get(key, ()):
            yield self.match(query, pattern, arguments, binding)

    def _root(self, reference: Reference, instance: str) -> str:
        """What the reference's variable is if its members lead to the instance; empty if they cannot."""
        for name in reversed(reference.members):
            owner = self.world.owners.get(instance, "")
            if not owner or self.world.members[owner].get(name) != instance:
                return ""
            instance = owner
        return instance


def _with(binding: Binding, index: int, instance: str) -> Binding:
    return (*binding[:index], instance, *binding[index + 1 :])


def _variables(node: Constraint | Reference) -> set[int]:
    return {node.variable} if isinstance(node, Reference) else set().union(*map(_variables, node.operands))
