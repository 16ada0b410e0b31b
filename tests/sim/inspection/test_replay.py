"""Random machines, replayed in plain Python by trying every combination, against what the inspector says."""

import itertools
import random
from collections import Counter
from typing import NamedTuple

from directed import acting, behavior, staged

from footfall.sim.inspection import Cause, Story, moment_of

RESOURCES = ("eyes", "mouth", "left_hand", "right_hand")
STEPS = 40


class Way(NamedTuple):
    origin: int
    target: int
    clauses: list[str]
    preference: float


class Machine(NamedTuple):
    held: list[set[str]]
    ways: list[Way]
    priority: str

    def text(self, name):
        states = [f"state s{n} {{ uses {', '.join(sorted(own)) or 'nothing'} }}" for n, own in enumerate(self.held)]
        ways = [
            f"transition t{number} : s{way.origin} -> s{way.target} {{ preference {{ {way.preference} }} "
            + (f"condition {{ {' and '.join(way.clauses)} }} }}" if way.clauses else "}")
            for number, way in enumerate(self.ways)
        ]
        return "\n".join([f"machine {name} {{ priority {{ {self.priority} }}", *states, *ways, "}\n"])

    def inherited(self, state):
        reached, waiting = set(), [state] * bool(self.held[state])
        for origin in waiting:
            for way in self.ways:
                if way.origin == origin and self.held[way.target] and way.target not in reached:
                    reached.add(way.target)
                    waiting.append(way.target)
        return set().union(*(self.held[own] for own in reached))


def random_machine(draws):
    def clause():
        return f"time % {draws.choice((0.5, 0.7, 1.1)) + 0.013} {draws.choice('<>')} {draws.choice((0.1571, 0.3571))}"

    held = [set(), *(set(draws.sample(RESOURCES, draws.choice((0, 1, 1, 1, 2)))) for _ in range(3))]
    ways = [
        Way(origin, target, [clause() for _ in range(draws.randrange(3))], round(draws.uniform(-0.6, 1), 6))
        for origin in range(4)
        for target in draws.sample([state for state in range(4) if state != origin], 2)
    ]
    return Machine(held, ways, draws.choice(("", "-0.77 + time * ")) + f"{draws.uniform(0.5, 3):.6f}")


def flaw(machines, states):
    """Equations 3.1 and 3.2."""
    held = [machine.held[state] for machine, state in zip(machines, states, strict=True)]
    later = [machine.inherited(state) for machine, state in zip(machines, states, strict=True)]
    if any(one & other for one, other in itertools.combinations(held, 2)):
        return Cause.HELD
    if any(held[n] & set().union(*later[:n]) and later[n] & set().union(*held[:n]) for n in range(len(held))):
        return Cause.DEADLOCK
    return None


def replay(machines):
    """For each step and machine, its state, and what came of each transition."""
    states = [0] * len(machines)
    for step in range(STEPS):
        names = {"time": step / 10}
        priorities = [eval(machine.priority, names) for machine in machines]
        failed = [
            {
                number: next((clause for clause in way.clauses if not eval(clause, names)), None)
                for number, way in enumerate(machine.ways)
                if way.origin == state
            }
            for machine, state in zip(machines, states, strict=True)
        ]
        options = [
            [(None, state, 0)]
            + [(n, machine.ways[n].target, machine.ways[n].preference * priority) for n in own if not own[n]]
            for machine, state, priority, own in zip(machines, states, priorities, failed, strict=True)
        ]
        valid = (one for one in itertools.product(*options) if not flaw(machines, [option[1] for option in one]))
        best = max(valid, key=lambda one: sum(option[2] for option in one))
        states = [option[1] for option in best]
        yield states, [option[0] for option in best], failed, priorities


def test_every_reason_is_what_a_replay_finds():
    seen = Counter()
    for seed in range(40):
        draws = random.Random(seed)
        machines = [random_machine(draws) for _ in range(4)]
        text = "".join(machine.text(f"m{number}") for number, machine in enumerate(machines))
        lines = [behavior(f"m{number}", key=number + 1) for number in range(len(machines))]
        story = Story(staged(acting(*lines, count=2, walks=False), text=text, seconds=STEPS / 10), 1)
        for step, (states, fired, failed, priorities) in enumerate(replay(machines)):
            for line, standing in enumerate(moment_of(story, step / 10).behaviors):
                assert standing.state == f"s{states[line]}"
                assert [verdict.transition for verdict in standing.verdicts] == [f"t{n}" for n in failed[line]]
                for (number, clause), (*_, reason) in zip(failed[line].items(), standing.verdicts, strict=True):
                    weight = machines[line].ways[number].preference * priorities[line]
                    assert (reason.cause is Cause.FIRED) == (number == fired[line])
                    if number != fired[line]:
                        check(reason, machines, states, line, number, clause, weight)
                    seen[reason.cause] += 1
    assert min(seen[cause] for cause in Cause) > 20


def check(reason, machines, states, line, number, clause, weight):
    target = machines[line].ways[number].target
    if reason.cause is Cause.CONDITION:
        assert reason.clause == clause
    elif reason.cause in (Cause.WEIGHT, Cause.GIVES_WAY):
        assert weight <= 0
    else:
        assert (clause, weight > 0) == (None, True)
        assert reason.cause is (flaw(machines, [*states[:line], target, *states[line + 1 :]]) or Cause.PREFERRED)
        others = {f"M{other}": machines[other].held[state] for other, state in enumerate(states) if other != line}
        if reason.cause is Cause.HELD:
            shared = {name: held & machines[line].held[target] for name, held in others.items()}
            assert set(reason.rivals) == {name for name in shared if shared[name]}
            assert set(reason.resources) == set().union(*shared.values())
        elif reason.cause is Cause.DEADLOCK:
            alone = [state if f"M{other}" in reason.rivals else 0 for other, state in enumerate(states)]
            assert flaw(machines, [*alone[:line], target, *alone[line + 1 :]]) is Cause.DEADLOCK
