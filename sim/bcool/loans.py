"""Finds the facts that are only ever lent, such as that a hand is empty.

Putting anything down empties a hand, so by plain relevance everything that can be carried matters to whoever needs
one. But a thing is put down only after it is taken, which needs that same empty hand. Where a fact and its *receipts*
(the hand holds this, or that) exclude each other, striking such a pair from a plan leaves it valid and cheaper. So
only the receipts that hold at the start, or that an action gives for another reason, need to be returned.
"""

from collections.abc import Iterator
from typing import NamedTuple

from ..planning.task import Fact, Form
from .binding import Query
from .records import Pattern, Reference, Topic
from .rules import Rule, Rules


class Loan(NamedTuple):
    receipt: Topic
    arity: int  # of a receipt
    places: tuple[int, ...]  # of the lent fact's arguments among them
    returns: list[tuple[Rule, Pattern]]  # all the actions that make the fact true, each with the receipt that it takes

    def key_of(self, arguments: tuple) -> tuple:
        return tuple(arguments[place] for place in self.places)


def loan_of(rules: Rules, fact: Fact) -> Loan | None:
    """It is the same for all facts of one name whose arguments have the same classes."""
    changes = _changes(rules, (fact.name, fact.is_property), fact, len(fact.arguments), range(len(fact.arguments)))
    rule, effect = next(((rule, one) for rule, one in changes if one.form == Form.TRUE), (None, None))
    if rule is None or effect is None:
        return None
    for taken in (one for one in rule.schema.effects if one.form == Form.FALSE and one.topic != effect.topic):
        if all(one in taken.arguments for one in effect.arguments):
            loan = Loan(taken.topic, len(taken.arguments), tuple(map(taken.arguments.index, effect.arguments)), [])
            if _is_balanced(loan, changes, _changes(rules, loan.receipt, fact, loan.arity, loan.places)):
                return loan
    return None


def receipts_at_start(rules: Rules, loan: Loan, fact: Fact) -> list[Fact] | None:
    """None, if the fact and its receipts may not exclude each other then."""
    situation, (name, is_property) = rules.binder.situation, loan.receipt
    listed = situation.listed(loan.receipt, loan.arity, loan.places).get(fact.arguments, ())
    receipts = {Fact(name, arguments, is_property): None for arguments in listed}
    if not situation.is_listed(loan.receipt):
        receipts |= {one: None for one in _receipts(rules, loan, fact) if situation.is_possible(one)}
    return list(receipts) if len(receipts) + situation.may_start(fact, Form.TRUE) <= 1 else None


def _receipts(rules: Rules, loan: Loan, fact: Fact) -> Iterator[Fact]:
    """All that could be returned."""
    binder = rules.binder
    for rule, taken in loan.returns:
        used = {one.variable for one in taken.arguments}
        domains = [domain if index in used else {"any": None} for index, domain in enumerate(rule.query.domains)]
        query = Query(rule.query.label, rule.query.where, domains, (), (taken,), ())
        lent = taken._replace(arguments=loan.key_of(taken.arguments))
        if (given := binder.match(query, lent, fact.arguments, query.unbound)) is not None:
            yield from (binder.fact(taken, binding) for binding in binder.bindings(query, given))


def _changes(rules: Rules, topic: Topic, fact: Fact, count: int, places: range | tuple) -> list[tuple[Rule, Pattern]]:
    """The effects that may have the fact's arguments at those places."""
    return [
        (rule, effect)
        for rule, effect in rules.by_effect.get(topic, ())
        if len(effect.arguments) == count
        and all(
            rules.world.is_a(one, effect.arguments[at].kind) for one, at in zip(fact.arguments, places, strict=True)
        )
    ]


def _is_balanced(loan: Loan, of_fact: list[tuple[Rule, Pattern]], of_receipts: list[tuple[Rule, Pattern]]) -> bool:
    """Whether each action that adds one of them uses up the other. Fills in the loan's returns."""
    lent = {rule.schema: effect for rule, effect in of_fact}
    receipts = {rule.schema: effect for rule, effect in of_receipts}
    if len(lent) < len(of_fact) or len(receipts) < len(of_receipts):
        return False
    for rule, effect in (*of_fact, *of_receipts):
        fact, receipt = lent.get(rule.schema), receipts.get(rule.schema)
        if effect.form == Form.FALSE and (effect is receipt or _uses_up(rule, effect)):
            continue
        if effect.form != Form.TRUE or not fact or not receipt or loan.key_of(receipt.arguments) != fact.arguments:
            return False
        if not _uses_up(rule, receipt if effect is fact else fact):
            return False
        if effect is fact:
            loan.returns.append((rule, receipt))
    return True


def _uses_up(rule: Rule, effect: Pattern) -> bool:
    needed: list[tuple[Topic, tuple[Reference, ...]]]
    needed = [(one.topic, one.arguments) for one in rule.schema.preconditions if one.form == Form.TRUE]
    return effect.form == Form.FALSE and (effect.topic, effect.arguments) in needed
