"""What the behaviors did, as a Recording keeps it: enough to say what any machine was about on any step, and why."""

from dataclasses import asdict, dataclass, field, replace
from enum import IntEnum
from typing import Any

import numpy as np

RESERVE = "reserve "  # before a resource's name, for its reservation
BY_SIGNAL = -1  # for a change's transition
OUTWEIGHED, UNWANTED = -1, -2  # its condition held, and its weight was above 0, or was not
OUTCLASSED = -3  # as OUTWEIGHED, by a holder that would lose more by any way out, so nothing was asked to give way


class Mode(IntEnum):
    OFF = 0  # never started, or killed
    RUNNING = 1
    SUSPENDED = 2  # it keeps its state, and holds nothing
    FINISHED = 3  # it came to a state with no way out


CHANGE = np.dtype(
    [
        ("agent", np.int32),
        ("machine", np.int32),  # an index into the outlines
        ("step", np.int32),  # the sample from which it holds; of several on one step, the last stands
        ("state", np.int16),
        ("transition", np.int16),  # that led there, or BY_SIGNAL
        ("mode", np.int8),  # a Mode
    ]
)

REFUSAL = np.dtype(  # steps on which a transition did not fire, though its condition's first clause held
    [
        ("agent", np.int32),
        ("machine", np.int32),
        ("first", np.int32),
        ("last", np.int32),
        ("period", np.int16),  # steps from one to the next
        ("transition", np.int16),
        ("cause", np.int16),  # the clause that failed, counted from 0; or OUTWEIGHED, UNWANTED or OUTCLASSED
    ]
)


@dataclass(frozen=True)
class StateOutline:
    name: str
    where: tuple[str, int, int]  # the source, line and column
    held: tuple[str, ...]
    inherited: tuple[str, ...]


@dataclass(frozen=True)
class TransitionOutline:
    """One that is written with several origins has an outline for each."""

    name: str
    where: tuple[str, int, int]
    origin: int
    target: int
    clauses: tuple[str, ...]  # of its condition, which must all hold
    preference: float | None  # None if it varies
    gives_way: bool  # it is asked only while a machine of its circle wants a resource, or the priority is below 0


@dataclass(frozen=True)
class Outline:
    """A machine as one crowd has it."""

    crowd: int  # its key
    name: str  # in the crowd's list, or as its parent's child
    machine: str
    activity: str  # what it is called while it holds a resource
    is_pattern: bool
    parent: int  # an index into the outlines, or -1
    controller: int  # the outline whose local controller it runs under, or -1 for the agent's own
    circle: int  # the same for the machines of its crowd that it vies with, directly or through others
    states: tuple[StateOutline, ...]
    transitions: tuple[TransitionOutline, ...]
    priority: float | None  # None if it varies
    is_cued: bool = False  # it is off until its cue comes
    is_for_all: bool = True  # its share is the whole crowd


@dataclass(frozen=True)
class Journal:
    outlines: tuple[Outline, ...] = ()  # a crowd's are together, in the scheduler's order, a parent before its children
    changes: np.ndarray = field(default_factory=lambda: np.zeros(0, CHANGE))  # by agent, and then by time
    refusals: np.ndarray = field(default_factory=lambda: np.zeros(0, REFUSAL))  # by agent
    stride: int = 1  # steps from one sample of the priorities to the next
    # For each outline whose priority varies: (T, N) float32, by its crowd's agents in order; NaN if not running
    priorities: dict[int, np.ndarray] = field(default_factory=dict)

    def header(self) -> dict[str, Any]:
        outlines = [asdict(outline) for outline in self.outlines]
        return {"outlines": outlines, "stride": self.stride, "priorities": list(self.priorities)}

    def arrays(self) -> dict[str, np.ndarray]:
        tracks = {f"priorities_{number}": track for number, track in self.priorities.items()}
        return {"changes": self.changes, "refusals": self.refusals, **tracks}

    @classmethod
    def from_parts(cls, header: dict[str, Any], arrays: Any) -> "Journal":
        outlines = tuple(_outline(fields) for fields in header["outlines"])
        priorities = {number: arrays[f"priorities_{number}"] for number in header["priorities"]}
        return cls(outlines, arrays["changes"], arrays["refusals"], header["stride"], priorities)


def _outline(fields: dict[str, Any]) -> Outline:
    def frozen(part: dict[str, Any]) -> dict[str, Any]:
        return {name: tuple(value) if isinstance(value, list) else value for name, value in part.items()}

    states = tuple(StateOutline(**frozen(part)) for part in fields["states"])
    transitions = tuple(TransitionOutline(**frozen(part)) for part in fields["transitions"])
    return replace(Outline(**fields), states=states, transitions=transitions)
