"""Random families of machines that signal each other, checked against what must always hold and against plain runs."""

import random

import numpy as np
import pytest
from machines import Stage

from footfall.sim.behavior.odds import Odds
from footfall.sim.behavior.programs import TOP, Plan
from footfall.sim.journal import Mode

RESOURCES, TOPS, STEPS = ("legs", "eyes", "mouth"), ("m0", "m1", "m2"), 40
NAMES = (*TOPS, "m3", "m4", "m5")  # a machine's children come later, and are not in the crowd's list


def hook(draw, children):
    signals = [f"{signal}({name})" for signal in ("suspend", "resume", "resume") for name in (*NAMES, *children)]
    signals += [f"{signal}({name})" for signal in ("kill", "start") for name in children] * 3
    return f"{{\nif random() < 0.3: {draw.choice(signals)}\nmood = onward * random(-1, 3)\n}}"


def hooks(draw, children, *names):
    return " ".join(f"{name} {hook(draw, children)}" for name in names if draw.random() < 0.3)


def machine(draw, number):
    later, count = NAMES[max(number + 1, len(TOPS)) :], draw.randint(2, 4)
    children = [f"kid{n}" for n in range(draw.randint(0, 2) * bool(later))]
    parts = [f"{draw.choice(('', '', 'local'))} child {name} : {draw.choice(later)}" for name in children]
    parts += [f"variable mood {{ random(-1, 3) }} priority {{ {draw.choice(('mood', 'random(-1, 2)', 2, 0.3, -1))} }}"]
    parts += [hooks(draw, children, "before step", "after step", "kill", "suspend", "resume")]
    for state in range(count + 1):
        uses, runs = (draw.sample(pool, draw.randint(0, min(len(pool), 2))) for pool in (RESOURCES, children))
        uses, runs = (uses if state and not runs else []), runs * (state < count)
        body = hooks(draw, children, "entry", "during", "exit", "kill", "suspend", "resume")
        parts += [
            f"state s{state} {{ uses {', '.join(uses) or 'nothing'} runs {', '.join(runs) or 'nothing'} {body} }}"
        ]
    ends = [(state, (state + 1) % count) for state in range(count)] + [(count - 1, count)] * (number >= len(TOPS))
    for n, (origin, target) in enumerate(ends + [(draw.randrange(count), draw.randrange(count)) for _ in range(3)]):
        condition = draw.choice(("True", "random() < 0.4", "elapsed > 0.1 and outweighs(eyes)", "not holder(legs)"))
        preference = draw.choice((1, 1, 0.7, 0, -0.7, -1, "onward", "random(-1, 1)"))
        fields = f"condition {{ {condition} }} preference {{ {preference} }} {hooks(draw, children, 'action')}"
        parts += [f"transition t{n} : s{origin} -> s{target} {{ {fields} }}"]
    return f"machine {NAMES[number]} {{ {' '.join(parts)} }}"


def family(seed):
    draw = random.Random(seed)
    return "\n".join(machine(draw, number) for number in range(len(NAMES)))


def history(stage, agent):
    changes = stage.journal.changes
    return sorted(changes[changes["agent"] == agent][["step", "machine", "state", "transition", "mode"]].tolist())


def check_order(company):
    """Once signals are delivered."""
    for run in company.runs:
        assert (run.scheduled == np.where(run.modes == Mode.RUNNING, run.states, -1)).all()
        groups = {state: np.flatnonzero(run.scheduled == state).tolist() for state in set(run.scheduled) - {-1}}
        assert {state: call.local.tolist() for state, call in run.groups.items()} == groups
        if run.program.parent != TOP:
            parent, everyone = company.runs[run.program.parent], np.arange(len(run.modes))
            assert (parent.modes[run.modes == Mode.RUNNING] == Mode.RUNNING).all()
            assert parent.is_alive(everyone[run.is_alive(everyone)]).all()
    for controller in company.plan.resources:
        own = [run for run in company.runs if run.program.controller == controller]
        held = [company.tables.held[run.program.number][run.scheduled] for run in own]
        assert (np.sum(held, axis=0) == np.bitwise_or.reduce(held)).all()


@pytest.mark.parametrize("seed", range(20))
def test_signals_leave_no_orphan_no_stale_group_and_no_resource_held_twice(seed):
    stage = Stage(family(seed), *TOPS, count=30)
    company = stage.controller.companies[0]
    begin = company.begin_step
    company.begin_step = lambda: (begin(), check_order(company))
    stage.step(STEPS).controller.dismiss(np.arange(30))
    assert not any(stage.step().states(agent) for agent in range(30))


@pytest.mark.parametrize("seed", range(20))
def test_a_crowd_with_shortcuts_does_what_each_does_alone_with_none(seed, monkeypatch):
    text, seeds = family(seed), np.arange(12) * 104_729 + seed
    crowd = Stage(text, *TOPS, seeds=seeds).step(STEPS)
    monkeypatch.setattr(Plan, "circles", lambda plan: [program.controller for program in plan.programs])
    monkeypatch.setattr(Odds, "note_holder", lambda *_: None)
    for agent in (0, 5, 11):
        alone = Stage(text, *TOPS, seeds=seeds[agent : agent + 1])
        for node in (node for program in alone.plan.programs for node in program.nodes):
            node.eager, node.yielding = node.eager + node.yielding, []
        assert history(alone.step(STEPS), 0) == history(crowd, agent)
