"""Random domains, grounded both by us and by trying every combination, have plans of the same least cost."""

import heapq
import itertools
import random

import pytest
from housing import texts_of, world_of

from footfall.sim.bcool.grounding import ground, literals_in
from footfall.sim.mind_settings import AVOID, GoalSettings
from footfall.sim.minds import Wish

INSTANCES = {"A": ["a", "b0", "b1"], "B": ["b0", "b1"], "H": ["b0.h", "b1.h"]}  # B inherits A, and has an H
FACTS = {"{}.p": "A", "{}.free": "H", "r({}, {})": "AB", "has({}, {})": "HA", "s({}, {})": "AA"}  # s is the world's
FORMS = ["{}"] * 5 + ["!{}"] * 3 + ["K({})"] * 2 + ["!K({})"]
CONSTRAINTS = {
    "": lambda *_: True,
    "this != x": lambda this, x, h: this != x,
    "from(h) = x": lambda _, x, h: h == x + ".h",
}
LOAN = [(["{h}.free"], ["!{h}.free", "has({h}, {this})"]), (["has({h}, {this})"], ["{h}.free", "!has({h}, {this})"])]


def literals(draw, terms, count, shapes):
    found = []
    for shape in draw.choices(shapes, k=count):
        fact = shape.format(*(draw.choice(terms[kind]) for kind in FACTS[shape]))
        found.append(draw.choice(FORMS).format(fact))
    return found


def domain(draw):
    """Half are built round a hand that is lent, which the other actions may or may not spoil."""
    actions, terms = {}, {"A": ["{this}", "{x}"], "B": ["{x}"], "H": ["{h}", "{x}.h"]}
    lends = draw.random() < 0.5
    for index, (needs, effects) in enumerate([*(LOAN if lends else ()), *[([], [])] * draw.randint(2, 4)]):
        changed = ["{}.p", "r({}, {})"] if lends and draw.random() < 0.85 else list(FACTS)[:-1]
        needs = needs + literals(draw, terms, draw.randint(0, 2 - len(needs)), list(FACTS))
        effects = effects + literals(draw, terms, draw.randint(0, 1) + (not effects), changed)
        about = needs, effects, draw.choice(list(CONSTRAINTS)), draw.randint(1, 4)
        actions[draw.choice("AAB"), f"do{min(index, 4)}"] = about
    return actions


def classes_text(actions):
    bodies = {"A": "property p;", "B": "H h;"}
    for (kind, name), (needs, effects, constraint, cost) in actions.items():
        body = f"precondition {', '.join(needs)}; effect {', '.join(effects)};".format(this="this", x="x", h="h")
        bodies[kind] += (
            f"action {name}(B x, H h) {{ {constraint and f'constraint {constraint};'} {body} cost {cost}; }}"
        )
    return f"""relation r(A a, B b) {{ constraint a != b }} relation has(H h, A a); object H {{ property free; }}
        object A {{ {bodies["A"]} }} object B inherits A {{ {bodies["B"]} }}"""


def is_allowed(text):
    return "r(b0, b0)" not in text and "r(b1, b1)" not in text


def every_action(actions):
    for (kind, name), (needs, effects, constraint, cost) in actions.items():
        for this, x, h in itertools.product(INSTANCES[kind], INSTANCES["B"], INSTANCES["H"]):
            bound = [[one.format(this=this, x=x, h=h) for one in some] for some in (needs, effects)]
            is_overridden = kind == "A" and this != "a" and ("B", name) in actions
            if CONSTRAINTS[constraint](this, x, h) and is_allowed(str(bound)) and not is_overridden:
                left = [one for one in bound[1] if not (one[0] == "!" and one[1] != "K" and one[1:] in bound[1])]
                yield f"action({this}.{name}, {x}, {h})", (bound[0], left, cost)


def split(literal):
    sign, rest = literal[0] != "!", literal.lstrip("!")
    return (rest[2:-1], sign, True) if rest[0] == "K" else (rest, sign, False)


def least_cost(actions, true, unknown, goal, avoided):
    """What is unknown is hoped for either way. None, if there are too many states."""
    actions = [([*map(split, needs)], [*map(split, effects)], cost) for needs, effects, cost in actions]
    goal, avoided = [*map(split, goal)], [*map(split, avoided)]

    def hold(wanted, true, unknown):
        return all(
            (fact in unknown) != sign if k else fact in unknown or (fact in true) == sign for fact, sign, k in wanted
        )

    queue, seen = [(0, 0, frozenset(true), frozenset(unknown))], set()
    for tie in itertools.count():
        if not queue or len(seen) > 150:
            return None if queue else float("inf")
        cost, _, *state = heapq.heappop(queue)
        if (state := tuple(state)) in seen:
            continue
        seen.add(state)
        if hold(goal, *state):
            return cost
        for effects, price in ((effects, price) for needs, effects, price in actions if hold(needs, *state)):
            true, unknown = map(set, state)
            for fact, sign, k in effects:
                (unknown.add if k and not sign else unknown.discard)(fact)
                if not k:
                    (true.add if sign else true.discard)(fact)
            if not (avoided and hold(avoided, true, unknown) and not hold(avoided, *state)):
                heapq.heappush(queue, (cost + price, tie, frozenset(true), frozenset(unknown)))


def compare(seed):
    draw = random.Random(seed)
    actions = domain(draw)
    facts = [
        shape.format(*some) for shape, kinds in FACTS.items() for some in itertools.product(*map(INSTANCES.get, kinds))
    ]
    facts = list(filter(is_allowed, facts))
    true = {fact for fact in facts if draw.random() < (0.1 if "has" in fact else 0.5)}
    unknown = draw.sample(facts, draw.choice([0, 0, 2]))
    stated = " ".join(fact if "(" in fact else f"{fact} true" for fact in sorted(true))
    world, every = world_of(classes_text(actions), f"A a B b0 B b1 {stated}"), dict(every_action(actions))
    effects = [one for _, some, _ in every.values() for one in some if "K" not in one] or ["a.p"]
    goal = draw.choices([one for one in effects if (one.lstrip("!") in true) == ("!" in one)] or effects, k=2)
    avoided = draw.choices(effects, k=draw.choice([0, 0, 1, 2]))
    wishes = [Wish("goal", 0, ", ".join(goal)), Wish("avoid", 1, ", ".join(avoided), GoalSettings(AVOID))]
    doubted = {fact for text in unknown for fact, _ in literals_in(world, text)}
    given = {"doubted": doubted} if seed % 2 else {"kept": doubted.__contains__, "possible": lambda fact: True}
    found = ground(world, wishes[: 1 + bool(avoided)], **given)
    task, kept = found.task, set(map(str, found.task.facts))
    ours = list(zip(texts_of(task, task.preconditions), texts_of(task, task.effects), task.costs.tolist(), strict=True))
    assert {str(fact) for fact, holds in zip(task.facts, task.initial, strict=True) if holds} == true & kept
    for step, (needs, effects, cost) in zip(task.steps, ours, strict=True):
        written = every[str(step)]
        assert [needs, effects] == [
            [one for one in dict.fromkeys(some) if split(one)[0] in kept] for some in written[:2]
        ]
        assert cost == written[2]
        assert all(split(one)[0] in kept for one in written[1] if not one.startswith("K")), "an effect was lost"
    if (expected := least_cost(every.values(), true, unknown, goal, avoided)) is not None:
        assert least_cost(ours, true, unknown, goal, avoided) in (expected, None), seed
        assert not found.obstacles[0] or expected == float("inf") or unknown or "!K" in str(actions), seed
    return expected, len(ours) / max(len(every), 1)


@pytest.mark.parametrize("first", [0, 150])
def test_grounding_keeps_every_least_cost(first):
    costs, shares = zip(*map(compare, range(first, first + 150)), strict=True)
    assert sum(cost is not None and 0 < cost < float("inf") for cost in costs) > 30
    assert sum(shares) / len(shares) < 0.6
