"""The actions that can be done in one world, before their parameters are bound."""

import functools
import math
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from ..behavior.vocabulary import Kind
from ..minds import ME
from ..planning.task import Fact, Form
from .binding import Binder, Binding, Query
from .folding import Formula, formula_of, tamed_cost
from .records import Pattern, Reference, Schema, Topic
from .resolving import Scope

Claim: TypeAlias = tuple[Fact, Form]  # a literal


class Rule(NamedTuple):
    schema: Schema
    query: Query
    cost: Formula | None
    context: Formula | None


class Action(NamedTuple):
    schema: Schema
    binding: Binding
    preconditions: tuple[Claim, ...]
    effects: tuple[Claim, ...]
    cost: float


class Rules:
    def __init__(self, binder: Binder, is_for_me: bool) -> None:
        self.binder, self.world = binder, binder.world
        self.by_effect: dict[Topic, list[tuple[Rule, Pattern]]] = {}
        self._overlap = functools.cache(self.world.classes.overlap)
        owners: dict[Schema, dict[str, None]] = {}
        for instance, kind in self.world.kinds.items():
            for schema in self.world.classes.kinds[kind].actions.values():
                owners.setdefault(schema, {})[instance] = None
        rules = [self._rule(schema, instances, is_for_me) for schema, instances in owners.items()]
        self.all = [rule for rule in rules if all(rule.query.domains)]
        for rule in self.all:
            for effect in rule.schema.effects:
                self.by_effect.setdefault(effect.topic, []).append((rule, effect))
        for rule in self.all:
            rule.query.fixed = self.fixed_among(rule.schema.preconditions)

    def fixed_among(self, patterns: Iterable[Pattern]) -> frozenset[Pattern]:
        """Those that no action can change, by the classes of their arguments."""
        return frozenset(
            pattern
            for pattern in patterns
            if not any(self._may_change(effect, pattern) for _, effect in self.by_effect.get(pattern.topic, ()))
        )

    def action(self, rule: Rule, binding: Binding) -> Action | None:
        """None, if it can never be done."""
        reach, schema = self.world.reach, rule.schema

        def travel(start: Reference, end: Reference) -> float:
            return self.world.travel(reach(start, binding), reach(end, binding))

        if rule.context and not rule.context.value(travel):
            return None
        cost = tamed_cost(rule.cost.value(travel)) if rule.cost else 1.0
        needs, effects = self.claims(schema.preconditions, binding), self.claims(schema.effects, binding)
        if math.isinf(cost) or is_contradictory(needs):
            return None
        # Where two parameters coincide, one fact may be both added and deleted. It is added.
        left = tuple((fact, form) for fact, form in effects if form != Form.FALSE or (fact, Form.TRUE) not in effects)
        return Action(schema, binding, needs, left, cost)

    def claims(self, patterns: Sequence[Pattern], binding: Binding) -> tuple[Claim, ...]:
        fact = self.binder.fact
        return tuple({(fact(pattern, binding), pattern.form): None for pattern in patterns})

    def _may_change(self, effect: Pattern, pattern: Pattern) -> bool:
        return (
            effect.form != Form.KNOWN
            and len(effect.arguments) == len(pattern.arguments)
            and all(
                self._overlap(one.kind, other.kind)
                for one, other in zip(effect.arguments, pattern.arguments, strict=True)
            )
        )

    def _rule(self, schema: Schema, owners: Mapping[str, None], is_for_me: bool) -> Rule:
        domains = [owners, *(self.binder.situation.instances(one.kind) for one in schema.parameters)]
        if is_for_me and (target := schema.target):  # ME is no member, so a target that is one is never ME
            domains[target.variable] = {ME: None} if ME in domains[target.variable] and not target.members else {}
        label, patterns = f'the action "{schema.name}"', (*schema.preconditions, *schema.effects)
        scope = Scope(self.world.classes, owner=schema.kind)
        scope.variables += schema.parameters
        query = Query(label, schema.where, domains, schema.constraints, patterns, ())
        return Rule(
            schema, query, formula_of(schema.cost, Kind.NUMBER, scope), formula_of(schema.context, Kind.TRUTH, scope)
        )


def opposite(claim: Claim) -> Claim:
    return claim[0], Form(claim[1] ^ 1)


def is_contradictory(claims: Sequence[Claim]) -> bool:
    return any(form & 1 and (fact, form ^ 1) in claims for fact, form in claims)
