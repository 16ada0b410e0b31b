"""Notes what machines do as they run, and makes the Journal of it."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from ..jit import Rows, kernel
from ..journal import CHANGE, REFUSAL, Journal, Mode, Outline, StateOutline, TransitionOutline
from .programs import TOP, Program
from .runs import Clock, Run

BATCH = 2**18  # refusals that are gathered before those on neighboring steps are joined


class Logbook:
    """Agents are numbered within their crowds, and machines are owners."""

    def __init__(self, clock: Clock, stride: int) -> None:
        self.clock, self.stride = clock, stride
        self._changes: list[tuple] = []
        self._refusals: dict[tuple[int, int, bool], list[tuple]] = {}  # by owner, transition, and one cause for all
        self._spans, self._gathered = [np.zeros(0, REFUSAL)], 0
        self._priorities: dict[int, np.ndarray] = {}

    def note_change(self, owner: int, local: np.ndarray, state: int, transition: int, mode: Mode) -> None:
        self._changes.append((local, owner, self.clock.step, state, transition, mode))

    def note_refusal(self, owner: int, local: np.ndarray, transition: int, causes: np.ndarray | int) -> None:
        self._refusals.setdefault((owner, transition, isinstance(causes, int)), []).append(
            (local, self.clock.step, causes)
        )
        self._gathered += len(local)
        if self._gathered > BATCH:
            self._join_refusals()

    def note_priorities(self, run: Run, values: Any) -> None:
        if self.clock.step % self.stride:
            return
        if run.owner not in self._priorities:
            samples = math.ceil(self.clock.seconds * self.clock.rate) // self.stride + 1
            self._priorities[run.owner] = np.full((samples, len(run.modes)), np.nan, np.float32)
        self._priorities[run.owner][self.clock.step // self.stride, run.everyone.local] = values

    def journal(self, companies: Mapping[int, Any], columns: np.ndarray) -> Journal:
        """`columns` has each row's agent in the Recording."""
        self._join_refusals()
        outlines, agents, firsts = list[Outline](), [np.zeros(0, np.int64)], list[int]()
        for key, company in companies.items():
            outlines += [_outline(key, company, program, len(firsts)) for program in company.plan.programs]
            firsts += [sum(map(len, agents))] * len(company.runs)
            agents.append(columns[company.rows])
        every, tables = np.concatenate(agents), []
        table: Rows
        for table in (self._all_changes(), np.concatenate(self._spans)):
            table["agent"] = every[np.array(firsts, np.int64)[table["machine"]] + table["agent"]]
            tables.append(_by_agent(table, len(columns)))
        priorities = {
            owner: track[:, np.argsort(every[firsts[owner] : firsts[owner] + track.shape[1]])]
            for owner, track in self._priorities.items()
        }
        return Journal(tuple(outlines), tables[0], tables[1], self.stride, priorities)

    def _all_changes(self) -> Rows:
        counts = [len(change[0]) for change in self._changes]
        changes = np.zeros(sum(counts), CHANGE)
        if counts:
            local, *columns = zip(*self._changes, strict=True)
            changes["agent"] = np.concatenate(local)
            for name, values in zip(("machine", "step", "state", "transition", "mode"), columns, strict=True):
                changes[name] = np.repeat(values, counts)
        return changes

    def _join_refusals(self) -> None:
        for (owner, transition, is_shared), batches in self._refusals.items():
            local, steps, causes = zip(*batches, strict=True)
            counts = [len(own) for own in local]
            each = np.repeat(causes, counts) if is_shared else np.concatenate(causes)
            spans = _spans(np.concatenate(local), np.repeat(steps, counts), each)
            spans["machine"], spans["transition"] = owner, transition
            self._spans.append(spans)
        self._refusals, self._gathered = {}, 0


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
def _spans(agents: np.ndarray, steps: np.ndarray, causes: np.ndarray) -> Rows:
    spans, latest, count = np.empty(len(agents), REFUSAL), np.full(agents.max() + 1, -1, np.int32), 0
    for index, agent in enumerate(agents):
        span = spans[max(latest[agent], 0)]
        if latest[agent] < 0 or span.last != steps[index] - 1 or span.cause != causes[index]:
            span, latest[agent], count = spans[count], count, count + 1
            span.agent, span.first, span.cause = agent, steps[index], causes[index]
        span.last = steps[index]
    return spans[:count].copy()


def _outline(crowd: int, company: Any, program: Program, first: int) -> Outline:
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
        machine.is_pattern,
        parent,
        controller,
        company.circles[program.number],
        states,
        transitions,
        priority,
    )


def _plain(value: Any) -> float | None:
    return None if value is None else float(value)
