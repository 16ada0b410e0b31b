"""An agent's whole shot as bars and curves (Lamarche 2003, figure 3.15). Times are seconds from the first frame."""

import itertools
from collections.abc import Iterable, Iterator
from enum import IntEnum
from typing import NamedTuple, TypeAlias

import numpy as np

from ..journal import RESERVE, Mode
from .pursuits import Attempt, Goal, Outcome, Pursuits, Status
from .story import TOP, Story

GOAL = -2  # in place of a machine


class Grip(IntEnum):
    """How much a machine has, with its children."""

    NOTHING = 0
    RESERVES = 1
    HOLDS = 2


class Bar(NamedTuple):
    start: float
    end: float
    label: str  # a behavior's state, or a resource's holder
    machine: int  # an index into the journal's outlines
    grip: Grip
    status: Status | None = None  # of a goal. An action that fails is GIVEN_UP


Look: TypeAlias = tuple[str, int, Grip] | tuple[str, int, Grip, Status]  # the rest of a Bar, after its times


class Lane(NamedTuple):
    name: str
    depth: int  # generations below the crowd's list
    machine: int  # that it shows, or TOP for a resource, or GOAL
    bars: tuple[Bar, ...]  # a resource's reservations come after its holders


class Curve(NamedTuple):
    machine: int
    points: np.ndarray  # (P, 2): time and priority, which is NaN while the machine is not running


class Timeline(NamedTuple):
    behaviors: tuple[Lane, ...]  # the crowd's list, and the children that ever hold something
    resources: tuple[Lane, ...]
    priorities: tuple[Curve, ...]  # of those in `behaviors` that ever run
    goals: tuple[Lane, ...]  # that it ever seeks, each with a bar for each action


def timeline_of(story: Story) -> Timeline:
    lanes = (_behavior_lane(story, machine) for machine in story.outlines)
    shown = tuple(lane for lane in lanes if lane.depth == 0 or any(bar.grip for bar in lane.bars))
    resources = tuple(_resource_lane(story, controller, name) for controller, name in story.resources)
    curves = tuple(_curve(story, lane.machine) for lane in shown if lane.bars)
    goals = (_goal_lane(story, story.pursuits, own) for own in story.pursuits.changes) if story.pursuits else ()
    return Timeline(shown, resources, curves, tuple(lane for lane in goals if lane.bars))


def _goal_lane(story: Story, pursuits: Pursuits, changes: list[Goal]) -> Lane:
    number = changes[0].number
    attempts = [one for one in pursuits.history if isinstance(one, Attempt) and one.goal == number]
    goals = {goal.step: goal for goal in changes[1:]}

    def looks() -> Iterator[tuple[int, Look | None]]:
        goal = changes[0]
        for step in sorted({*goals, *(step for one in attempts for step in (one.step, one.end))}):
            goal, attempt = goals.get(step, goal), pursuits.attempt(step)
            if attempt and attempt.goal == number:
                status = Status.GIVEN_UP if attempt.outcome is Outcome.FAILED else Status.PURSUED
                yield step, (attempt.text, GOAL, Grip.HOLDS, status)
            elif goal.importance > 0 and goal.status is not Status.AVOIDED:
                grip = Grip.NOTHING if goal.status is Status.WAITING else Grip.RESERVES
                yield step, (goal.status.label, GOAL, grip, goal.status)
            else:
                yield step, None

    return Lane(changes[0].name, 0, GOAL, tuple(_bars(story, looks())))


def _behavior_lane(story: Story, machine: int) -> Lane:
    family = [other for other in story.outlines if machine in story.lineage(other)]

    def look(step: int) -> tuple[str, int, Grip] | None:
        if (phase := story.phase(machine, step)).mode is not Mode.RUNNING:
            return None
        held = (name for member in family for name in story.held(member, story.phase(member, step)))
        grip = max((Grip.RESERVES if name.startswith(RESERVE) else Grip.HOLDS for name in held), default=Grip.NOTHING)
        return story.state(machine, phase).name, machine, grip

    steps = sorted({phase.step for member in family for phase in story.phases[member][1:]})
    bars = tuple(_bars(story, ((step, look(step)) for step in steps)))
    return Lane(story.outlines[machine].name, len(story.lineage(machine)) - 1, machine, bars)


def _resource_lane(story: Story, controller: int, resource: str) -> Lane:
    bars = [
        bar
        for name, grip in ((resource, Grip.HOLDS), (RESERVE + resource, Grip.RESERVES))
        for machine, outline in story.outlines.items()
        if outline.controller == controller and any(name in state.held for state in outline.states)
        for bar in _tenures(story, machine, name, grip)
    ]
    return Lane(story.resource_title(controller, resource), 0, TOP, tuple(bars))


def _tenures(story: Story, machine: int, name: str, grip: Grip) -> Iterator[Bar]:
    look, phases = (story.title(machine), machine, grip), story.phases[machine][1:]
    looks = {phase.step: look if name in story.held(machine, phase) else None for phase in phases}
    return _bars(story, looks.items())


def _bars(story: Story, looks: Iterable[tuple[int, Look | None]]) -> Iterator[Bar]:
    """From the steps on which a lane may change, in order, and how it looks from each on."""
    firsts = [next(same) for _, same in itertools.groupby(looks, key=lambda pair: pair[1])]
    for (start, look), (end, _) in itertools.pairwise([*firsts, (story.last, None)]):
        if look and (start := max(start, 0)) < (end := min(end, story.last)):
            yield Bar(start / story.recording.rate, end / story.recording.rate, *look)


def _curve(story: Story, machine: int) -> Curve:
    rate, track = story.recording.rate, story.priorities(machine)
    if track is not None:
        return Curve(machine, np.c_[np.arange(len(track)) * story.recording.journal.stride / rate, track])
    look, value = ("", machine, Grip.NOTHING), story.outlines[machine].priority
    looks = {phase.step: look if phase.mode is Mode.RUNNING else None for phase in story.phases[machine][1:]}
    ends = [((bar.start, value), (bar.end, value), (bar.end, None)) for bar in _bars(story, looks.items())]
    return Curve(machine, np.array(ends, float).reshape(-1, 2))
