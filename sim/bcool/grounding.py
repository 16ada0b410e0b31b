"""Makes a Task of the part of a world that some goals can touch."""

import contextlib
import itertools
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ..behavior.syntax import BehaviorError
from ..directions import Source
from ..mind_settings import AVOID
from ..minds import ME, Wish
from ..planning.task import FORMS, NONE, Aim, Fact, Lists, Step, Task, lists_of
from .binding import Binder, Binding, Query
from .goals import Goal, goal_of, goals_of, with_me
from .parsing import parse_goal
from .records import Pattern, Schema
from .relevance import Regression, changed_by, feasible, root_cause, useful
from .rules import Action, Claim, Rules, is_contradictory, opposite
from .situation import Situation, Test
from .syntax import written
from .worlds import World

MOST_WAYS = 10_000  # of one goal

Way = tuple[Claim, ...]


@dataclass(frozen=True, eq=False)
class Grounded:
    task: Task
    wishes: tuple[Wish, ...]  # one for each goal; a personality has given its own, with their importances scaled
    schemas: tuple[Schema, ...]  # one for each step
    is_private: np.ndarray  # (F,) bool: whether each agent has its own, as it is about ME
    obstacles: tuple[str, ...]  # for each goal, why it can never hold; empty if it may
    lacks: np.ndarray  # (G,) the literal at the bottom of that, or NONE


def ground(
    world: World,
    wishes: Sequence[Wish],
    me: str = "",
    kept: Test | None = None,
    possible: Test | None = None,
    doubted: Collection[Fact] = (),
    watched: Collection[Fact] = (),
) -> Grounded:
    """`me` is the class of the agent, who is added as ME and alone acts. With none, anyone acts.

    The `kept` facts may be unknown, or not stay as the world has them, whatever the Task's actions do. Those of them
    that are `possible` may be true, or believed so, though they are false in the world. The `doubted` ones are both.
    The `watched` ones are in the Task, whether or not a goal touches them.
    """
    world.check_unstated()
    situation = Situation(with_me(world, me), kept, possible, doubted)
    rules = Rules(Binder(situation), is_for_me=bool(me))
    pairs = list(goals_of(situation.world, wishes))
    expanded = tuple(wish for wish, _ in pairs)
    ways = [_ways(rules, goal, rules.fixed_among(goal.patterns)) for _, goal in pairs]
    relevant = Regression(rules).actions_for(_wanted(expanded, ways))
    actions, reached = feasible(relevant, situation)

    def is_beyond(claim: Claim) -> bool:
        return claim not in reached and not situation.may_start(*claim)

    ways = [[way for way in some if not is_contradictory(way) and not any(map(is_beyond, way))] for some in ways]
    actions = _in_order(useful(actions, _wanted(expanded, ways), situation), situation)
    obstacles, roots = [""] * len(ways), dict[int, Claim]()
    for index, (_, goal) in enumerate(pairs):
        if not ways[index]:  # one way stays, so that whoever fails at it can say what is lacking
            ways[index] = _first_way(rules, goal)
            lacking = next(filter(is_beyond, itertools.chain(*ways[index])), None)
            root = lacking and root_cause(lacking, _heedless(lacking, situation, me) or relevant, is_beyond)
            obstacles[index] = _lack(lacking, root) if lacking else _obstacle(goal, ways[index], situation)
            roots |= {index: root} if root else {}
    task = _task(situation, actions, expanded, ways, me, {*watched, *(fact for fact, _ in roots.values())})
    lacks = np.full(len(ways), NONE, np.int32)
    for index, (fact, form) in roots.items():
        lacks[index] = FORMS * task.facts.index(fact) + form
    own = set(situation.world.parts_of(ME) if me else ())
    is_private = np.array([not own.isdisjoint(fact.arguments) for fact in task.facts], bool)
    return Grounded(task, expanded, tuple(action.schema for action in actions), is_private, tuple(obstacles), lacks)


def literals_in(world: World, text: str, me: str = "", source: str = "facts", every: bool = False) -> list[Claim]:
    """The facts of a list. With `every`, a class's name stands for each of its instances; without, it is a mistake."""
    binder, found = Binder(Situation(with_me(world, me), None, None, ())), list[Claim]()
    for literal in parse_goal(Source(source, text)):
        goal = goal_of(binder.world, [literal])
        (pattern,), query = goal.patterns, _query(binder.situation, goal, ())
        if not (every or all(goal.instances)):
            name = goal.variables[goal.instances.index("")].name
            raise BehaviorError(pattern.where, f'"{name}" is a class, where one instance is needed: name it')
        found += ((binder.fact(pattern, binding), pattern.form) for binding in _bindings(binder, query))
    return found


def _query(situation: Situation, goal: Goal, fixed: Collection[Pattern]) -> Query:
    pairs = zip(goal.variables, goal.instances, strict=True)
    domains = [{instance: None} if instance else situation.instances(variable.kind) for variable, instance in pairs]
    return Query("this goal", goal.patterns[0].where, domains, (), goal.patterns, fixed)


def _bindings(binder: Binder, query: Query) -> list[Binding]:
    found = list(itertools.islice(binder.bindings(query, query.unbound), MOST_WAYS + 1))
    if len(found) > MOST_WAYS:
        cause = f"this can be met in over {MOST_WAYS:,} ways, which is the limit: name instances or narrower classes"
        raise BehaviorError(query.where, cause)
    return sorted(found, key=lambda binding: [binder.situation.order[name] for name in binding])


def _ways(rules: Rules, goal: Goal, fixed: Collection[Pattern]) -> list[Way]:
    query = _query(rules.binder.situation, goal, fixed)
    return [rules.claims(goal.patterns, binding) for binding in _bindings(rules.binder, query)]


def _first_way(rules: Rules, goal: Goal) -> list[Way]:
    query = _query(rules.binder.situation, goal, ())
    return [
        rules.claims(goal.patterns, one) for one in itertools.islice(rules.binder.bindings(query, query.unbound), 1)
    ]


def _wanted(wishes: Sequence[Wish], ways: Sequence[Sequence[Way]]) -> list[Claim]:
    """To keep clear of several facts together, one may have to undo one of them before bringing about another."""
    found: list[Claim] = []
    for wish, some in zip(wishes, ways, strict=True):
        for way in some:
            found += way if wish.settings.aim != AVOID else map(opposite, way) if len(way) > 1 else ()
    return found


def _heedless(claim: Claim, situation: Situation, me: str) -> list[Action]:
    """The actions that would serve it whatever the properties were; none, if those are too many to ground."""
    loose = Situation(
        situation.world,
        lambda fact: fact.is_property or situation.is_kept(fact),
        lambda fact: fact.is_property or situation.is_possible(fact),
        (),
    )
    with contextlib.suppress(BehaviorError):
        return list(Regression(Rules(Binder(loose), is_for_me=bool(me))).actions_for([claim]))
    return []


def _lack(lacking: Claim, root: Claim | None) -> str:
    if root == lacking:
        return f"no action brings about {written(*lacking)}"
    cause = f"; one way to it needs {written(*root)}, which no action brings about" if root else ""
    return f"no actions that can be done bring about {written(*lacking)}{cause}"


def _obstacle(goal: Goal, ways: Sequence[Way], situation: Situation) -> str:
    if ways:
        return "it asks for both a fact and its opposite"
    absent = [one.kind for one in goal.variables if not situation.instances(one.kind)]
    return f"the world has no {absent[0]}" if absent else "no instances meet the constraints of its relations"


def _in_order(actions: Iterable[Action], situation: Situation) -> list[Action]:
    """As their owners, their names and their arguments are declared, which is what settles ties."""
    world, order = situation.world, situation.order

    def place(action: Action) -> tuple[int, ...]:
        owner, *arguments = action.binding
        names = list(world.classes.kinds[world.kinds[owner]].actions)
        return order[owner], names.index(action.schema.name), *(order[name] for name in arguments)

    return sorted(actions, key=place)


def _task(
    situation: Situation, actions: list[Action], wishes: Sequence[Wish], ways: list[list[Way]], me: str, more: set[Fact]
) -> Task:
    world, flat = situation.world, [way for some in ways for way in some]
    named = {fact for action in actions for fact, _ in (*action.preconditions, *action.effects)}
    unsettled = changed_by(actions) | set(filter(situation.is_kept, named)) | {fact for way in flat for fact, _ in way}
    facts = sorted(unsettled | more, key=lambda fact: ([situation.order[name] for name in fact.arguments], fact))
    numbers = {fact: FORMS * index for index, fact in enumerate(facts)}

    def numbered(lists: Iterable[Way]) -> Lists:
        return lists_of([[numbers[fact] + form for fact, form in claims if fact in numbers] for claims in lists])

    def step(action: Action) -> Step:
        schema, binding = action.schema, action.binding
        target = world.reach(schema.target, binding) if schema.target else ME if me else binding[0]
        return Step(binding[0], schema.name, binding[1:], target, schema.kind)

    return Task(
        tuple(facts),
        np.array([world.holds(fact) for fact in facts], bool),
        tuple(map(step, actions)),
        numbered(action.preconditions for action in actions),
        numbered(action.effects for action in actions),
        np.array([action.cost for action in actions], np.float32),
        np.array([Aim[wish.settings.aim] for wish in wishes], np.int8),
        numbered(flat),
        np.array([goal for goal, some in enumerate(ways) for _ in some], np.int32),
    )
