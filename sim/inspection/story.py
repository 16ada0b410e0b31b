"""One agent's part of the journal, by machine and by step."""

import bisect
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..errors import FootfallError
from ..journal import BY_SIGNAL, RESERVE, Mode, StateOutline
from ..recording import Recording, rows_of
from .pursuits import Pursuits

TOP = -1  # for a parent or a controller: there is none but the agent


class Phase(NamedTuple):
    """A machine from one of its changes to the next."""

    step: int  # from which it holds
    state: int
    transition: int  # that began it, or BY_SIGNAL
    mode: Mode
    entered: int  # the step on which it came to the state, made later by the time for which it was suspended
    fired: int  # the latest phase that a transition began, or -1


UNBORN = Phase(-1, -1, BY_SIGNAL, Mode.OFF, -1, -1)


class Story:
    """Machines are indices into the journal's outlines."""

    def __init__(self, recording: Recording, agent: int) -> None:
        if not 0 <= agent < len(recording.agents):
            raise FootfallError(f"There is no agent {agent}: pick one from 0 to {len(recording.agents) - 1}")
        life, journal = recording.agents[agent], recording.journal
        self.recording, self.agent, self.first, self.last = recording, agent, int(life["first"]), int(life["last"])
        self.crowd = recording.crowds[int(life["crowd"])]
        self.outlines = {number: one for number, one in enumerate(journal.outlines) if one.crowd == life["crowd"]}
        self.phases = {machine: [UNBORN] for machine in self.outlines}
        changes = rows_of(journal.changes, agent)
        for _, machine, step, state, transition, mode in changes.tolist():
            self.phases[machine].append(_following(self.phases[machine], step, state, transition, Mode(mode)))
        topics = recording.thoughts.topics.get(int(life["crowd"]))
        self.pursuits = Pursuits(recording, agent, topics) if topics else None  # if its crowd has goals
        steps = {*changes["step"].tolist(), *(self.pursuits.steps() if self.pursuits else ())}
        self.turns: list[int] = sorted(step for step in steps if step <= self.last)  # steps with a change
        self._refusals = rows_of(journal.refusals, agent)
        self._column = np.count_nonzero(recording.agents["crowd"][:agent] == life["crowd"])

    def phase(self, machine: int, step: int) -> Phase:
        """At the end of a step."""
        return self.phases[machine][self._index(machine, step)]

    def elected(self, machine: int, step: int) -> Phase:
        """As the scheduler left it. One that came to a state with no way out is still running then."""
        phases, index = self.phases[machine], self._index(machine, step)
        return phases[index - (phases[index].mode is Mode.FINISHED and phases[index].step == step)]

    def fired(self, machine: int, step: int) -> int | None:
        """The transition that it took on a step."""
        phase = self.elected(machine, step)
        return phase.transition if phase.step == step and phase.transition != BY_SIGNAL else None

    def waits_for_cue(self, machine: int, step: int) -> bool:
        """As far as is known: one who never gets the cue may not be in the share."""
        outline, phases, index = self.outlines[machine], self.phases[machine], self._index(machine, step)
        is_to_come = index + 1 < len(phases) or (index == 0 and outline.is_for_all)
        return outline.is_cued and phases[index].mode is Mode.OFF and is_to_come

    def state(self, machine: int, phase: Phase) -> StateOutline:
        return self.outlines[machine].states[phase.state]

    def held(self, machine: int, phase: Phase) -> tuple[str, ...]:
        return self.state(machine, phase).held if phase.mode is Mode.RUNNING else ()

    def refusals(self, step: int) -> dict[tuple[int, int], int]:
        """The journal's causes, by machine and transition."""
        spans = self._refusals[(self._refusals["first"] <= step) & (step <= self._refusals["last"])]
        spans = spans[(step - spans["first"]) % spans["period"] == 0]
        return {(machine, transition): cause for _, machine, *_, transition, cause in spans.tolist()}

    def last_past(self, machine: int, transition: int, clause: int, step: int) -> int | None:
        """The latest step before one, and in the same state, on which a transition was refused past a clause."""
        spans, began = self._refusals, self.phases[machine][self._index(machine, step - 1)].step
        spans = spans[(spans["machine"] == machine) & (spans["transition"] == transition)]
        spans = spans[((spans["cause"] > clause) | (spans["cause"] < 0)) & (spans["first"] < step)]
        lasts = np.minimum(spans["last"], step - 1 - (step - 1 - spans["first"]) % spans["period"])
        return max(lasts[began < lasts].tolist(), default=None)

    def priorities(self, machine: int) -> np.ndarray | None:
        """At each of the journal's strides, if it varies."""
        track = self.recording.journal.priorities.get(machine)
        return None if track is None else track[:, self._column]

    def priority(self, machine: int, step: int) -> float | None:
        """None if it varies, and the machine was not running when it was noted before or after the step."""
        if (track := self.priorities(machine)) is None:
            return self.outlines[machine].priority
        before = step // self.recording.journal.stride
        return next((value for value in track[before : before + 2].tolist() if not np.isnan(value)), None)

    def lineage(self, machine: int) -> list[int]:
        """From the line of the crowd's list down to the machine."""
        parent = self.outlines[machine].parent
        return [machine] if parent == TOP else [*self.lineage(parent), machine]

    def title(self, machine: int) -> str:
        return " / ".join(self.outlines[number].name for number in self.lineage(machine))

    def resource_title(self, controller: int, resource: str) -> str:
        name = spoken(resource).title()
        return name if controller == TOP else f"{name} in {self.outlines[controller].name}"

    @cached_property
    def resources(self) -> list[tuple[int, str]]:
        """All that the agent's machines ever hold or reserve, with the controller that shares each out."""
        found = {
            (outline.controller, name.removeprefix(RESERVE))
            for machine, outline in self.outlines.items()
            for state in {phase.state for phase in self.phases[machine][1:]}
            for name in outline.states[state].held
        }
        return sorted(found, key=lambda pair: (pair[0], pair[1].split("_")[::-1]))  # the hands side by side

    def _index(self, machine: int, step: int) -> int:
        return max(bisect.bisect_right(self.phases[machine], step, key=lambda phase: phase.step) - 1, 0)


def spoken(resource: str) -> str:
    """As in "right hand", or "reservation of the right hand"."""
    name = resource.removeprefix(RESERVE).replace("_", " ")
    return f"reservation of the {name}" if resource.startswith(RESERVE) else name


def _following(phases: list[Phase], step: int, state: int, transition: int, mode: Mode) -> Phase:
    before, entered = phases[-1], step
    if before.mode is Mode.SUSPENDED and mode is Mode.RUNNING:
        entered = before.entered + step - before.step
    elif mode is Mode.SUSPENDED:
        entered = before.entered
    return Phase(step, state, transition, mode, entered, before.fired if transition == BY_SIGNAL else len(phases))
