"""Says why each transition did or did not fire on a step (Lamarche 2003, equations 3.1, 3.2 and 3.5).

The journal has the clause that failed, or the sign of the weight. The rest follows from the states that were elected.
"""

import re
from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple

from ..journal import OUTCLASSED, OUTWEIGHED, RESERVE, UNWANTED, Mode, StateOutline, TransitionOutline
from .story import Story, spoken

_POLL = re.compile(r"\(?(every|beat)\(")  # begins a clause that spaces out the questions after it


class Cause(Enum):
    FIRED = "it fired"
    CONDITION = "a clause of its condition is false"
    WEIGHT = "its weight is not above 0"
    GIVES_WAY = "it only gives way, and nothing outweighs it"
    HELD = "another machine holds a resource that it needs"
    DEADLOCK = "it could deadlock with another machine"
    PREFERRED = "another transition fired"


class Reason(NamedTuple):
    cause: Cause
    text: str
    clause: str = ""  # that is false
    rivals: tuple[str, ...] = ()  # the machines in its way
    resources: tuple[str, ...] = ()  # that they contend for


class Verdict(NamedTuple):
    transition: str
    target: str  # the state that it leads to
    where: tuple[str, int, int]  # the source, line and column
    reason: Reason


class Election:
    """One agent's step."""

    def __init__(self, story: Story, step: int) -> None:
        self.story, self.step, self.refusals = story, step, story.refusals(step)
        phases = {machine: story.elected(machine, step) for machine in story.outlines}
        self.phases = {machine: phase for machine, phase in phases.items() if phase.mode is Mode.RUNNING}

    def verdicts(self, machine: int) -> tuple[Verdict, ...]:
        """For the transitions out of the state in which a machine began the step."""
        if machine not in self.phases:
            return ()
        outline, fired = self.story.outlines[machine], self.story.fired(machine, self.step)
        origin = self.phases[machine].state if fired is None else outline.transitions[fired].origin
        return tuple(
            Verdict(one.name, outline.states[one.target].name, one.where, self._reason(machine, number, fired))
            for number, one in enumerate(outline.transitions)
            if one.origin == origin
        )

    def _reason(self, machine: int, number: int, fired: int | None) -> Reason:
        transition, refusal = self.story.outlines[machine].transitions[number], self.refusals.get((machine, number))
        if number == fired:
            return Reason(Cause.FIRED, "Fired on this step")
        if refusal in (OUTWEIGHED, OUTCLASSED):
            return self._held(machine, number) or self._deadlock(machine, number) or self._outdone(machine, fired)
        if refusal == UNWANTED or (refusal is None and transition.gives_way and not self._is_asked(machine, number)):
            return self._unwanted(machine, transition)
        clause = " ".join(transition.clauses[refusal or 0].split())
        if _POLL.match(clause) and (step := self.story.last_past(machine, number, refusal or 0, self.step)) is not None:
            return Election(self.story, step)._reason(machine, number, None)
        return Reason(Cause.CONDITION, f"“{clause}” is false", clause)

    def _is_asked(self, machine: int, number: int) -> bool:
        """One that gives way is asked as it winds down, or if it has something to give and a rival is out to take."""
        outline, rivals = self.story.outlines[machine], self._rivals(machine)
        if outline.priority is None and (self.story.priority(machine, self.step) or 0) < 0:
            return True
        wishes = [pair for pair, refusal in self.refusals.items() if refusal == OUTWEIGHED and pair[0] in rivals]
        wishes += [(rival, fired) for rival in rivals if (fired := self.story.fired(rival, self.step)) is not None]
        is_holding = bool(outline.states[outline.transitions[number].origin].held)
        return is_holding and any(self._target(*wish).held for wish in wishes)

    def _unwanted(self, machine: int, transition: TransitionOutline) -> Reason:
        priority, preference = self.story.priority(machine, self.step), transition.preference
        is_holding = bool(self.story.outlines[machine].states[transition.origin].held)
        if preference == 0:
            return Reason(Cause.WEIGHT, "Its preference is 0")
        if priority is not None and priority <= 0:
            return Reason(Cause.WEIGHT, f"The priority is {priority:.3g}, and not above 0")
        if preference is not None and preference > 0:  # between two samples of the priority
            return Reason(Cause.WEIGHT, "The priority is not above 0")
        if is_holding:
            return Reason(Cause.GIVES_WAY, "Only gives way, and nothing outweighs it")
        return Reason(Cause.WEIGHT, "Its preference is not above 0")

    def _held(self, machine: int, number: int) -> Reason | None:
        needed = self._target(machine, number).held
        blocks = {
            rival: shared
            for rival, state in self._rivals(machine).items()
            if rival != machine and (shared := [name for name in needed if name in state.held])
        }
        if not blocks:
            return None
        text = "Needs " + ", and ".join(self._block(rival, shared) for rival, shared in blocks.items())
        priority = self.story.priority(machine, self.step)
        preference = self.story.outlines[machine].transitions[number].preference
        if priority is not None and preference is not None and preference != 1:
            text += f". It asks with a weight of {priority * preference:.3g}"
        resources = tuple(name for shared in blocks.values() for name in shared)
        return Reason(Cause.HELD, text, "", tuple(map(self.story.title, blocks)), resources)

    def _block(self, rival: int, shared: list[str]) -> str:
        priority, state = self.story.priority(rival, self.step), self.story.state(rival, self.phases[rival])
        text = f"{_listed(shared)}, which {self.story.title(rival)} holds"
        text += "" if priority is None else f" at priority {priority:.3g}"
        ways_out = [number for (other, number), refusal in self.refusals.items() if other == rival and refusal < 0]
        ways_out += [  # those that it was not asked for
            number
            for number, one in enumerate(self.story.outlines[rival].transitions)
            if one.origin == self.phases[rival].state and one.gives_way and not self._is_asked(rival, number)
        ]
        could_yield = self.story.fired(rival, self.step) is not None or any(
            set(shared).isdisjoint(self._target(rival, number).held) for number in ways_out
        )
        return text if could_yield else f"{text} and cannot give up just now, in “{state.name}”"

    def _deadlock(self, machine: int, number: int) -> Reason | None:
        """Equation 3.2, which takes the machines in their order."""
        earlier: dict[int, StateOutline] = {}
        for latest, state in (self._rivals(machine) | {machine: self._target(machine, number)}).items():
            wanted = {other: set(state.inherited) & set(own.held) for other, own in earlier.items()}
            withheld = {other: set(state.held) & set(own.inherited) for other, own in earlier.items()}
            if any(wanted.values()) and any(withheld.values()):
                party = [*(other for other in earlier if wanted[other] or withheld[other]), latest]
                rivals = tuple(self.story.title(other) for other in party if other != machine)
                names = sorted(set[str]().union(*wanted.values(), *withheld.values()))
                text = f"Could deadlock with {' and '.join(rivals)} over {_listed(names)}"
                return Reason(Cause.DEADLOCK, text, "", rivals, tuple(names))
            earlier[latest] = state
        return None

    def _outdone(self, machine: int, fired: int | None) -> Reason:
        if fired is None:
            return Reason(Cause.WEIGHT, "Its weight is too small to count beside the others")
        return Reason(Cause.PREFERRED, f"“{self.story.outlines[machine].transitions[fired].name}” was preferred")

    def _rivals(self, machine: int) -> dict[int, StateOutline]:
        """The elected states of all that run in a machine's circle, with its own."""
        outlines = self.story.outlines
        return {
            other: self.story.state(other, phase)
            for other, phase in self.phases.items()
            if outlines[other].circle == outlines[machine].circle
        }

    def _target(self, machine: int, number: int) -> StateOutline:
        outline = self.story.outlines[machine]
        return outline.states[outline.transitions[number].target]


def _listed(resources: Sequence[str]) -> str:
    """As in "the mouth and the right hand", or "the right hand and its reservation"."""
    twins = {RESERVE + name for name in resources}
    *others, last = (
        f"the {spoken(name)}" + " and its reservation" * (RESERVE + name in resources)
        for name in resources
        if name not in twins
    )
    return f"{', '.join(others)} and {last}" if others else last
