"""Works back from goals to the actions that can serve them, and forward to those that can ever be done."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from ..behavior.syntax import BehaviorError
from ..planning.task import Fact, Form
from .binding import Binding
from .loans import Loan, loan_of, receipts_at_start
from .records import Pattern, Schema, Topic
from .rules import Action, Claim, Rule, Rules
from .situation import Situation

MOST_ACTIONS = 50_000
# The effects that can make a literal of each form hold. To look at a fact, or to lose track of it, may change a belief.
SERVED_BY = {
    Form.TRUE: (Form.TRUE, Form.KNOWN, Form.UNKNOWN),
    Form.FALSE: (Form.FALSE, Form.KNOWN, Form.UNKNOWN),
    Form.KNOWN: (Form.TRUE, Form.FALSE, Form.KNOWN),
    Form.UNKNOWN: (Form.UNKNOWN,),
}


class Regression:
    """Binds an action's parameters only once one of its effects is wanted."""

    def __init__(self, rules: Rules) -> None:
        self.rules, self.binder = rules, rules.binder
        self._actions: dict[tuple[Schema, Binding], Action | None] = {}
        self._asked: set[tuple[Schema, Binding]] = set()
        self._wanted: set[Claim] = set()
        self._fresh: list[Action] = []
        self._loans: dict[tuple, Loan | None] = {}
        self._given: dict[Topic, dict[Fact, None]] = {}  # the facts that the actions so far make true
        self._awaited: dict[Topic, dict[tuple, dict[tuple, list[Loan]]]] = {}  # by receipt, its shape, and its key

    def actions_for(self, claims: Iterable[Claim]) -> list[Action]:
        for claim in claims:
            self._want(claim)
        while self._fresh:
            action = self._fresh.pop()
            for claim in action.preconditions:
                self._want(claim)
            for fact in (fact for fact, form in action.effects if form == Form.TRUE):
                self._give(fact)
        return [action for action in self._actions.values() if action]

    def _want(self, claim: Claim) -> None:
        if claim in self._wanted:
            return
        self._wanted.add(claim)
        fact, form = claim
        if form == Form.TRUE and self._await_returns(fact):
            return
        for rule, effect in self.rules.by_effect.get((fact.name, fact.is_property), ()):
            if effect.form in SERVED_BY[form]:
                self._bind(rule, effect, fact)

    def _await_returns(self, fact: Fact) -> bool:
        """Whether the fact is only ever lent."""
        sort = fact.name, fact.is_property, *(self.rules.world.kinds[name] for name in fact.arguments)
        if sort not in self._loans:
            self._loans[sort] = loan_of(self.rules, fact)
        if not (loan := self._loans[sort]) or (receipts := receipts_at_start(self.rules, loan, fact)) is None:
            return False
        shapes = self._awaited.setdefault(loan.receipt, {})
        shapes.setdefault((loan.arity, loan.places), {}).setdefault(fact.arguments, []).append(loan)
        for receipt in (*receipts, *self._given.get(loan.receipt, ())):
            if len(receipt.arguments) == loan.arity and loan.key_of(receipt.arguments) == fact.arguments:
                self._return(loan, receipt)
        return True

    def _give(self, fact: Fact) -> None:
        topic = fact.name, fact.is_property
        if fact not in (given := self._given.setdefault(topic, {})):
            given[fact] = None
            for (count, places), loans in self._awaited.get(topic, {}).items():
                if count == len(fact.arguments):
                    for loan in loans.get(tuple(fact.arguments[place] for place in places), ()):
                        self._return(loan, fact)

    def _return(self, loan: Loan, receipt: Fact) -> None:
        for rule, taken in loan.returns:
            self._bind(rule, taken, receipt)

    def _bind(self, rule: Rule, effect: Pattern, fact: Fact) -> None:
        schema, query = rule.schema, rule.query
        given = self.binder.match(query, effect, fact.arguments, query.unbound)
        if given is None or (schema, given) in self._asked:
            return
        self._asked.add((schema, given))
        for binding in self.binder.bindings(query, given):
            if (schema, binding) in self._actions:
                continue
            if len(self._actions) >= MOST_ACTIONS:
                cause = f"{query.label} takes the goals over the limit of {MOST_ACTIONS:,} actions that may serve them"
                raise BehaviorError(query.where, f"{cause}: use narrower classes, constraints or fewer instances")
            self._actions[schema, binding] = action = self.rules.action(rule, binding)
            if action:
                self._fresh.append(action)


def feasible(actions: Sequence[Action], situation: Situation) -> tuple[list[Action], set[Claim]]:
    """Those that could be done if nothing were ever undone, and the literals that they bring about."""
    waiting: dict[Claim, list[int]] = {}
    missing = [0] * len(actions)
    for index, action in enumerate(actions):
        for claim in action.preconditions:
            if claim in waiting or not situation.may_start(*claim):
                waiting.setdefault(claim, []).append(index)
                missing[index] += 1
    reached: set[Claim] = set()
    ready = [index for index, count in enumerate(missing) if not count]
    while ready:
        for claim in _outcomes(actions[ready.pop()]):
            reached.add(claim)
            for index in waiting.pop(claim, ()):
                missing[index] -= 1
                if not missing[index]:
                    ready.append(index)
    return [action for action, count in zip(actions, missing, strict=True) if not count], reached


def _outcomes(action: Action) -> Iterator[Claim]:
    for fact, form in action.effects:
        yield fact, form
        if form == Form.UNKNOWN:
            yield from ((fact, Form.TRUE), (fact, Form.FALSE))


def useful(actions: Sequence[Action], claims: Iterable[Claim], situation: Situation) -> list[Action]:
    """Those that serve the claims, or the preconditions of those that do."""
    changing, by_effect = changed_by(actions), _by_effect(actions)
    wanted, chosen = set(claims), set[int]()
    fresh = list(wanted)
    while fresh:
        fact, form = claim = fresh.pop()
        if fact not in changing and not situation.is_kept(fact):
            continue
        for index in (index for served in SERVED_BY[form] for index in by_effect.get((fact, served), ())):
            if index not in chosen and claim not in (needs := actions[index].preconditions):
                chosen.add(index)
                fresh += (one for one in needs if one not in wanted)
                wanted.update(needs)
    return [actions[index] for index in sorted(chosen)]


def root_cause(lacking: Claim, actions: Sequence[Action], is_beyond: Callable[[Claim], bool]) -> Claim | None:
    """The nearest literal that a way to it needs, and that none of the actions has for an effect."""
    by_effect, chain, seen = _by_effect(actions), [lacking], {lacking}
    for claim in chain:
        if claim not in by_effect:
            return claim
        for index in by_effect[claim]:
            chain += (one for one in actions[index].preconditions if one not in seen and is_beyond(one))
            seen.update(actions[index].preconditions)
    return None


def _by_effect(actions: Sequence[Action]) -> dict[Claim, list[int]]:
    found: dict[Claim, list[int]] = {}
    for index, action in enumerate(actions):
        for effect in action.effects:
            found.setdefault(effect, []).append(index)
    return found


def changed_by(actions: Iterable[Action]) -> set[Fact]:
    return {fact for action in actions for fact, form in action.effects if form != Form.KNOWN}
