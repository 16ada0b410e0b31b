"""Notes what machines do as they run, and makes the Journal of it."""

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from ..growing import grown
from ..jit import Rows, kernel
from ..journal import CHANGE, REFUSAL, UNWANTED, Journal, Mode, Outline, StateOutline, TransitionOutline
from .definitions import Definition
from .programs import TOP, Program
from .runs import Call, Clock, Run

if TYPE_CHECKING:
    from .company import Company

NONE = -1
LONGEST_PERIOD = 1000  # steps
UNWEIGHED = np.zeros(0)


class Logbook:
    """Agents are numbered within their crowds, and machines are owners."""

    def __init__(self, clock: Clock, stride: int) -> None:
        self.clock, self.stride = clock, stride
        self.changes: list[tuple] = []  # none is ever altered
        self._spans, self._count = np.zeros(0, REFUSAL), 0  # with room to spare
        self._latest: dict[tuple[int, int], np.ndarray] = {}  # by owner and transition: each agent's span
        self._priorities: dict[int, np.ndarray] = {}

    def note_change(self, owner: int, local: np.ndarray, state: int, transition: int, mode: Mode) -> None:
        self.changes.append((local, owner, self.clock.sample, state, transition, mode))

    def note_refusals(self, call: Call, transition: int, passes: Any, cause: int, weights: Any = UNWEIGHED) -> None:
        """For those who did not pass. Where one of the `weights` is not above 0, the cause is UNWANTED."""
        if (key := (call.owner, transition)) not in self._latest:
            self._latest[key] = np.full(len(call.run.modes), NONE, np.int32)
        if self._count + len(call) > len(self._spans):
            self._spans = grown(self._spans, self._count + len(call))
        refused = call.local, call.spread(passes), weights
        self._count = _join(self._spans, self._count, self._latest[key], *refused, *key, cause, self.clock.sample)

    def note_priorities(self, run: Run, values: np.ndarray) -> None:
        if self.clock.sample < 0 or self.clock.sample % self.stride:
            return
        if run.owner not in self._priorities:
            self._priorities[run.owner] = self._blank(len(run.modes))
        self._priorities[run.owner][self.clock.sample // self.stride, run.everyone.local] = values

    def revise(self) -> None:
        """The shot may have another length."""
        for owner, old in self._priorities.items():
            self._priorities[owner] = new = self._blank(old.shape[1])
            new[: len(old)] = old[: len(new)]

    def first_steps(self) -> tuple[dict[tuple[int, int], int], dict[tuple[int, int], int]]:
        """By owner and number: when each state was first come to, and each transition got past its first clause."""
        entered, weighed, spans = {}, {}, self._spans[: self._count]
        for _, owner, step, state, transition, _ in reversed(self.changes):
            entered[owner, state] = weighed[owner, transition] = step
        firsts = np.unique(spans["machine"].astype(np.int64) << 16 | spans["transition"], return_index=True)[1]
        for owner, transition, step in spans[firsts][["machine", "transition", "first"]].tolist():
            weighed[owner, transition] = min(weighed.get((owner, transition), step), step)
        return entered, weighed

    def _blank(self, count: int) -> np.ndarray:
        return np.full((math.ceil(self.clock.seconds * self.clock.rate) // self.stride + 1, count), np.nan, np.float32)

    def journal(self, companies: Mapping[int, "Company"], columns: np.ndarray) -> Journal:
        """`columns` has each row's agent in the Recording."""
        outlines, agents, firsts = list[Outline](), [np.zeros(0, np.int64)], list[int]()
        for key, company in companies.items():
            outlines += [_outline(key, company, program, len(firsts)) for program in company.plan.programs]
            firsts += [sum(map(len, agents))] * len(company.runs)
            agents.append(columns[company.rows])
        every, tables = np.concatenate(agents), []
        table: Rows
        for table in (self._all_changes(), self._spans[: self._count].view(np.uint8).copy().view(REFUSAL)):
            table["agent"] = every[np.array(firsts, np.int64)[table["machine"]] + table["agent"]]
            tables.append(_by_agent(table, len(columns)))
        priorities = {
            owner: track[:, np.argsort(every[firsts[owner] : firsts[owner] + track.shape[1]])]
            for owner, track in self._priorities.items()
        }
        return Journal(tuple(outlines), tables[0], tables[1], self.stride, priorities)

    def _all_changes(self) -> Rows:
        counts = [len(change[0]) for change in self.changes]
        changes = np.zeros(sum(counts), CHANGE)
        if counts:
            local, *columns = zip(*self.changes, strict=True)
            changes["agent"] = np.concatenate(local)
            for name, values in zip(("machine", "step", "state", "transition", "mode"), columns, strict=True):
                changes[name] = np.repeat(values, counts)
        return changes


@kernel
def _by_agent(table: Rows, count: int) -> Rows:
    """A stable sort, by counting."""
    places, ordered = np.zeros(count + 1, np.int64), np.empty_like(table)
    for row in table:
        places[row.agent + 1] += 1
    places = np.cumsum(places)
    for row in table:
        ordered[places[row.agent]] = row
        places[row.agent] += 1
    return ordered


@kernel
def _join(
    spans: Rows,
    count: int,
    latest: np.ndarray,
    agents: np.ndarray,
    passes: np.ndarray,
    weights: np.ndarray,
    machine: int,
    transition: int,
    usual: int,
    step: int,
) -> int:
    """Each refusal lengthens its agent's latest span if it keeps to that one's beat. Gives the number of spans."""
    for index, agent in enumerate(agents):
        if not passes[index]:
            cause = usual if len(weights) == 0 or weights[index] > 0 else UNWANTED
            span = spans[max(latest[agent], 0)]
            gap = step - span.last
            is_on_beat = gap == span.period or (span.first == span.last and 0 < gap <= LONGEST_PERIOD)
            if latest[agent] == NONE or span.cause != cause or not is_on_beat:
                span, latest[agent], count, gap = spans[count], count, count + 1, 1
                span.agent, span.machine, span.transition = agent, machine, transition
                span.first, span.cause = step, cause
            span.last, span.period = step, gap
    return count


def _outline(crowd: int, company: "Company", program: Program, first: int) -> Outline:
    def names(bits: int) -> tuple[str, ...]:
        return company.plan.names_of(program.controller, bits)

    states = tuple(
        StateOutline(node.name, node.where, names(node.held), names(node.inherited)) for node in program.nodes
    )
    transitions = tuple(
        TransitionOutline(
            edge.name,
            edge.where,
            edge.origin,
            edge.target,
            tuple(text for text, _ in edge.clauses),
            _plain(edge.preference.constant),
            edge.gives_way,
        )
        for edge in program.edges
    )
    parent, controller = (TOP if number == TOP else first + number for number in (program.parent, program.controller))
    machine, priority = program.definition.machine, _plain(program.priority.constant)
    return Outline(
        crowd,
        program.name,
        machine.name,
        _activity(program.definition),
        machine.is_pattern,
        parent,
        controller,
        company.circles[program.number],
        states,
        transitions,
        priority,
        program.is_cued,
        program.behavior.share >= 1,
    )


def _activity(definition: Definition) -> str:
    said = definition.parameters.get("activity")
    return str(said.default[0]) if said and said.is_constant and said.default else definition.machine.name


def _plain(value: np.float64 | None) -> float | None:
    return None if value is None else float(value)
