"""Starts, kills, suspends and resumes machines. Signals wait for the next step's start (Lamarche 2003, 3.3.2)."""

from collections import deque
from collections.abc import Iterable
from enum import Enum
from typing import TYPE_CHECKING

import numpy as np

from ..journal import Mode
from .programs import TOP, Node
from .runs import IDLE, Call, Run

if TYPE_CHECKING:
    from .company import Company

Signal = Enum("Signal", "START KILL SUSPEND RESUME")


class Signals:
    """Those of one crowd. A signal to a machine goes on to its children."""

    def __init__(self, company: "Company") -> None:
        self.company = company
        self.waiting: deque[tuple[Signal, Run, np.ndarray]] = deque()
        self._resuming: dict[Run, np.ndarray] = {}  # those whose resources are not free yet
        self._begun: dict[tuple[Signal, Run], np.ndarray] = {}

    def send(self, signal: Signal, run: Run, local: np.ndarray) -> None:
        self.waiting.append((signal, run, local))

    def send_to_children(self, signal: Signal, call: Call, names: Iterable[str]) -> None:
        for name in names:
            for program in call.run.program.children[name]:
                self.send(signal, self.company.runs[program.number], call.local)

    def deliver(self) -> None:
        """With those that are sent meanwhile. A machine starts or resumes once a step, so this ends."""
        while self.waiting or (self._resuming and self._resume()):
            signal, run, local = self.waiting.popleft()
            if signal is Signal.START:
                self._start(run, local)
            elif signal is Signal.RESUME:
                local = local[run.modes[local] == Mode.SUSPENDED]
                if run.program.parent != TOP:  # a child stays suspended for as long as its parent does
                    local = local[self.company.runs[run.program.parent].modes[local] == Mode.RUNNING]
                self._resuming[run] = np.union1d(self._resuming.get(run, local), local)
            else:
                self._stop(signal, run, local)
        self._begun.clear()

    def enter(self, node: Node, call: Call, origin: Node | None = None) -> None:
        """Run a state's entry, and start the children that the last state did not run."""
        if hook := node.hooks.get("entry"):
            hook(call)
        if node.runs:
            kept = origin.runs if origin and origin is not node else ()
            self.send_to_children(Signal.START, call, [name for name in node.runs if name not in kept])

    def halt(self, call: Call, state: int, mode: Mode) -> None:
        call.run.switch(call.local, state, mode)
        self._wind_up(call, mode)

    def _wind_up(self, call: Call, mode: Mode) -> None:
        run, world = call.run, self.company.world
        world.end_state(run.owner, call.rows)
        world.let_go(run.owner, call.rows)
        self.send_to_children(Signal.SUSPEND if mode is Mode.SUSPENDED else Signal.KILL, call, run.program.children)

    def _first_time(self, signal: Signal, run: Run, local: np.ndarray) -> np.ndarray:
        begun = self._begun.get((signal, run))
        local = local if begun is None else np.setdiff1d(local, begun)
        self._begun[signal, run] = local if begun is None else np.r_[begun, local]
        return local

    def _start(self, run: Run, local: np.ndarray) -> None:
        program, local = run.program, local[~run.is_alive(local) & ~self.company.is_gone[local]]
        parent = self.company.runs[program.parent] if program.parent != TOP else run
        if parent is not run:
            local = local[parent.is_alive(local)]
        if program.offer and len(local):
            (number, place), call = program.offer, Call(parent, local)
            run.states[local] = IDLE  # or `is_in` would tell how an earlier offer ended
            local = local[call.world.offers_at(call.spread(place.of(call))) == number]
        if len(local := self._first_time(Signal.START, run, local)) == 0:
            return
        for hook in program.arguments:
            hook(Call(parent, local))
        run.entered[local] = run.started[local] = run.clock.step
        run.switch(local, program.initial, Mode.RUNNING)
        call = Call(run, local)
        for hook in program.variables:
            hook(call)
        self.enter(program.nodes[program.initial], call)
        if parent is not run:
            self.send(Signal.SUSPEND, run, local[parent.modes[local] == Mode.SUSPENDED])

    def _stop(self, signal: Signal, run: Run, local: np.ndarray) -> None:
        if run in self._resuming:
            self._resuming[run] = np.setdiff1d(self._resuming[run], local)
        name, mode = ("kill", Mode.OFF) if signal is Signal.KILL else ("suspend", Mode.SUSPENDED)
        local = local[run.is_alive(local) & (run.modes[local] != mode.value)]
        run.paused[local] = run.clock.step
        for state, node, call in run.by_state(local):
            for hook in filter(None, (node.hooks.get(name), run.program.hooks.get(name))):
                hook(call)
            run.switch(call.local, state, mode)
        if len(local):
            self._wind_up(Call(run, local), mode)

    def _resume(self) -> bool:
        """Let those go on whose states can have their resources again. Says whether that sent signals."""
        for run in sorted(self._resuming, key=lambda run: run.program.number):
            waiting = self._resuming.pop(run)
            ready = self._first_time(Signal.RESUME, run, waiting[self.company.has_room(run, waiting)])
            if len(ready) < len(waiting):
                self._resuming[run] = np.setdiff1d(waiting, ready)
            run.entered[ready] += run.clock.step - run.paused[ready]
            for state, node, call in run.by_state(ready):
                run.switch(call.local, state, Mode.RUNNING)
                own = node.hooks.get("resume") or node.hooks.get("entry")  # its actions ended, and must begin again
                for hook in filter(None, (run.program.hooks.get("resume"), own)):
                    hook(call)
                self.send_to_children(Signal.RESUME, call, run.program.children)
        return bool(self.waiting)
