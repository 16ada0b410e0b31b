"""A world with no bodies, in which tests run machines step by step."""

import numpy as np

from footfall.sim.behavior.compiling import compile_behaviors
from footfall.sim.behavior.controller import Controller
from footfall.sim.behavior.library import Library
from footfall.sim.behavior.runs import Call, Clock
from footfall.sim.behavior.vocabulary import Number, Text, action, sense
from footfall.sim.directions import Behavior, Source


@action
def note(call: Call, text: Text) -> None:
    call.world.notes.append((call.world.clock.step, text, call.rows.tolist()))


@action
def keep(call: Call, name: Text, value: Number) -> None:
    call.world.kept.setdefault(name, np.full(len(call.world.seeds), np.nan))[call.rows] = value


@sense
def given(call: Call, name: Text) -> Number:
    call.world.asked.append((name, call.rows.tolist()))
    return np.broadcast_to(call.world.given.get(name, 0.0), call.world.seeds.shape)[call.rows].astype(float)


class Stage:
    """Each of `behaviors` is a machine's name or a Behavior. `given` is what the sense of that name answers."""

    def __init__(self, text, *behaviors, count=1, seeds=None, offers=(), **given):
        self.seeds = np.arange(count) * 7919 + 13 if seeds is None else np.asarray(seeds)
        self.given, self.notes, self.kept, self.asked, self.freed = given, [], {}, [], []
        lines = [Behavior(one, one, key) if isinstance(one, str) else one for key, one in enumerate(behaviors)]
        self.plan = compile_behaviors(Library([Source("Test", text)]), lines, offers)
        self.clock = Clock(10, 100, step=-1)
        self.controller = Controller({0: self.plan}, np.zeros(len(self.seeds), int), self, self.clock)
        self.controller.launch(np.arange(len(self.seeds)))

    def step(self, steps=1, **given):
        self.given |= given
        for _ in range(steps):
            self.clock.step += 1
            self.controller.step()
        return self

    def states(self, agent=0):
        """Of the machines that run."""
        return {
            run.program.name: run.program.nodes[run.scheduled[agent]].name
            for run in self.controller.runs
            if run.scheduled[agent] >= 0
        }

    def said(self, step=None):
        return [text for when, text, _ in self.notes if when == (self.clock.step if step is None else step)]

    @property
    def journal(self):
        return self.controller.logbook.journal(self.controller.companies, np.arange(len(self.seeds)))

    def handle(self, value):
        return value.key + 1.0

    def offers_at(self, places):
        return places.astype(int) - 1

    def end_state(self, owner, rows):
        pass

    def let_go(self, owner, rows):
        self.freed.append((self.clock.step, self.controller.runs[owner].program.name))
