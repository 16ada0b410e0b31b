"""Starts and stops the machines that carry out one crowd's actions, and hears how those went."""

import numpy as np

from ...behavior.company import Company
from ...behavior.parameters import HANDS
from ...behavior.programs import TOP
from ...behavior.runs import IDLE, Call, Run
from ...behavior.signals import Signal
from ...journal import Mode
from ...planning.task import NONE
from ..targets import each_value
from .bindings import Bindings

UNDER_WAY, SUCCESS, FAILURE, BREAK = range(4)
ENDS = {"failed": FAILURE, "interrupted": BREAK}  # by the state in which a machine ends; any other is success
# From importance to priority: 0 outweighs Walk, 0.5 the strongest habit but not an apology, and 1 yields to fleeing
LEAST_PRIORITY, PRIORITY_SPAN = 1.25, 5.0
TAIL = 0.9  # of its priority is left to a machine whose action is over, so that the next action can outweigh it
GRASP = 1.0  # seconds after a machine has come to use a hand, in which that may have taken what nobody knows of yet


class Carriers:
    """People are numbered as in their crowd. Each has one action at a time, though earlier machines may still run."""

    def __init__(self, company: Company, bindings: Bindings) -> None:
        self.company, self.bindings, count, plan = company, bindings, len(company.rows), company.plan
        self.actions, self.programs = np.full((2, count), NONE, np.int32)  # one with no machine has no program
        self.began, self.outcomes = np.zeros(count, np.int32), np.zeros(count, np.int8)
        self._cells = {lane.program: lane.importance for deed in bindings.deeds for lane in deed.lanes}
        self._heads = [NONE] * len(plan.programs)  # the carrying-out machine that each is, or descends from
        for program in plan.programs:
            inherited = NONE if program.parent == TOP else self._heads[program.parent]
            self._heads[program.number] = program.number if program.number in self._cells else inherited
        hands = sum(1 << bit for bit, name in enumerate(plan.resources.get(TOP, ())) if name in HANDS)
        self._has_hand = company.tables.held & np.uint64(hands) != 0

    def start(self, local: np.ndarray, actions: np.ndarray) -> None:
        """They have no action. The machines begin on this step."""
        self.actions[local], self.began[local], self.outcomes[local] = actions, self.company.clock.step, UNDER_WAY
        self.bindings.hand_over(local, actions)
        for number, at in each_value(self.bindings.numbers[actions]):
            if lanes := self.bindings.deeds[number].lanes:
                self._start(local[at], *(self.company.runs[lane.program] for lane in lanes))
            else:
                self.outcomes[local[at]] = SUCCESS

    def _start(self, local: np.ndarray, first: Run, second: Run) -> None:
        """In a lane that is free, or else in place of the older of two machines that have gone on."""
        is_second = first.is_alive(local) & (~second.is_alive(local) | (second.started[local] < first.started[local]))
        for run, own in ((first, local[~is_second]), (second, local[is_second])):
            if len(own):
                self.programs[own] = run.program.number
                if (is_alive := run.is_alive(own)).any():
                    self.company.signals.send(Signal.KILL, run, own[is_alive])
                self.company.signals.send(Signal.START, run, own)

    def weigh(self, local: np.ndarray, importances: np.ndarray) -> None:
        """Give machines the priority of their goals."""
        for program, at in each_value(self.programs[local]):
            if (index := self._cells.get(program)) is not None:
                self.company.cells[index][local[at]] = LEAST_PRIORITY + PRIORITY_SPAN * importances[at]

    def release(self, local: np.ndarray) -> None:
        """The actions are over, and their machines go on."""
        for program, at in each_value(self.programs[local]):
            if (index := self._cells.get(program)) is not None:
                self.company.cells[index][local[at]] *= TAIL
        self.actions[local], self.programs[local], self.outcomes[local] = NONE, NONE, UNDER_WAY

    def stop(self, local: np.ndarray) -> None:
        for program, at in each_value(self.programs[local]):
            if program != NONE:
                self.company.signals.send(Signal.KILL, self.company.runs[program], local[at])
        self.release(local)

    def is_grasping(self, local: np.ndarray) -> np.ndarray:
        programs, clock = self.programs[local], self.company.clock
        found = (programs != NONE) & self._has_hand[programs, self.company.states[programs, local]]
        at = np.flatnonzero(found)
        for program, own in each_value(programs[at]):
            found[at[own]] = clock.step - self.company.runs[program].entered[local[at[own]]] < clock.steps(GRASP)
        return found

    def hear(self, call: Call, outcome: int) -> None:
        """Only the first word counts, and only from the machine of the action that is under way, or its children."""
        head, local = self._heads[call.run.program.number], call.local
        if head != NONE:
            is_own = (self.programs[local] == head) & (call.run.started[local] >= self.began[local])
            self.outcomes[local[is_own & (self.outcomes[local] == UNDER_WAY)]] = outcome

    def ended(self) -> np.ndarray:
        """Those whose actions have an outcome, after the machines' step."""
        local = np.flatnonzero(self.programs != NONE)
        local = local[(self.company.states[self.programs[local], local] == IDLE) & (self.outcomes[local] == UNDER_WAY)]
        for program, at in each_value(self.programs[local]):
            run, own = self.company.runs[program], local[at]
            ends = np.array([ENDS.get(node.name, SUCCESS) for node in run.program.nodes])[run.states[own]]
            is_finished = (run.modes[own] == Mode.FINISHED) & (run.started[own] >= self.began[own])
            self.outcomes[own] = np.where(is_finished, ends, np.where(run.is_alive(own), UNDER_WAY, BREAK))
        return np.flatnonzero(self.outcomes != UNDER_WAY)
