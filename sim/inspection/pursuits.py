"""One agent's goals through the shot: how each stood, and what was tried for it."""

import bisect
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from ..planning.task import FORMS, NONE, Aim, Verdict
from ..recording import Recording, rows_of
from ..thoughts import NOTICEABLE, Event, Topics
from .beliefs import Beliefs
from .failures import Why, why_barred, why_failed, why_given_up
from .phrases import deed

_FEW = 4  # literals, past which a goal's are too many to put before all other beliefs


class Status(IntEnum):
    WAITING = 0
    PURSUED = 1
    REACHED = 2
    GIVEN_UP = 3
    AVOIDED = 4  # all that a goal to avoid ever is

    @property
    def label(self) -> str:
        return self.name.replace("_", " ").title()


class Outcome(IntEnum):
    UNDER_WAY = 0
    SUCCEEDED = 1
    FAILED = 2
    DROPPED = 3  # for another action, or as its goal no longer asked for it


class Goal(NamedTuple):
    """From one of its changes to the next."""

    number: int  # in the Topics
    name: str
    aim: Aim
    facts: str
    importance: float = 0  # 0 while the agent does not have it
    status: Status = Status.WAITING
    step: int = 0  # from which this holds
    settled: int = 0  # the step on which it came to its status
    cause: int = NONE  # the literal for which it was given up
    why: Why | None = None


class Attempt(NamedTuple):
    """An action, from its choice to its end."""

    number: int  # in the Topics
    action: str  # as the language of classes writes it
    text: str
    goal: int
    is_planned: bool  # GOAP chose it, and not ordered selection
    value: float  # the cost of its plan, or else its goal's rank
    step: int
    end: int  # the agent's last step, if it is under way by then
    outcome: Outcome = Outcome.UNDER_WAY
    why: Why | None = None  # it failed


class Pursuits:
    def __init__(self, recording: Recording, agent: int, topics: Topics) -> None:
        self.topics, self.beliefs = topics, Beliefs(recording, agent, topics)
        self.changes = [[Goal(number, name, Aim(aim), text)] for number, (name, aim, text) in enumerate(topics.goals)]
        self.history: list[Attempt | Goal] = []  # with the goals as they are reached and given up, in order of time
        self._last, self._attempts = int(recording.agents["last"][agent]), list[int]()
        self._blamed: dict[int, int] = {}  # by goal: an action whose behavior has failed, and not succeeded since
        for _, step, event, verdict, goal, action, cause, value in rows_of(recording.thoughts.thoughts, agent).tolist():
            if step > self._last or goal == NONE:
                continue
            if event == Event.CHOSE:
                self._choose(step, goal, action, verdict == Verdict.PLANNED, value)
            elif event == Event.SUCCEEDED:
                self._end(step, Outcome.SUCCEEDED)
                if self._blamed.get(goal) == action:
                    del self._blamed[goal]
            elif event == Event.FAILED:
                self._end(step, Outcome.FAILED, why_failed(topics, cause))
                if cause == NONE and action != NONE:
                    self._blamed[goal] = action
            elif event == Event.DROPPED:
                self._end(step, Outcome.DROPPED)
            elif event == Event.WANTED:
                self._want(step, goal, value)
            elif event == Event.REACHED:
                self._settle(step, goal, Status.REACHED)
                self._blamed.pop(goal, None)
            elif event == Event.GAVE_UP:
                self._give_up(step, goal, verdict, cause, action)

    def goals(self, step: int) -> list[Goal]:
        """Those that it has at the end of a step, the most important first."""
        now = (own[bisect.bisect_right(own, step, 1, key=lambda goal: goal.step) - 1] for own in self.changes)
        return sorted((goal for goal in now if goal.importance > 0), key=lambda goal: -goal.importance)

    def attempt(self, step: int) -> Attempt | None:
        """The one that is under way at the end of a step."""
        begun = bisect.bisect_right(self._attempts, step, key=lambda index: self.history[index].step)
        latest = self.history[self._attempts[begun - 1]] if begun else None
        if isinstance(latest, Attempt) and (step < latest.end or latest.outcome is Outcome.UNDER_WAY):
            return latest
        return None

    def relevant(self, step: int) -> list[int]:
        """The facts for which goals were given up, those that the action needs, and those that goals ask for."""
        goals, attempt, wants = self.goals(step), self.attempt(step), self.topics.wants
        literals = [goal.cause for goal in goals if goal.cause != NONE]
        literals += self.topics.needs[attempt.number] if attempt else ()
        literals += (literal for goal in goals if len(wants[goal.number]) <= _FEW for literal in wants[goal.number])
        return [literal // FORMS for literal in literals]

    def steps(self) -> Iterator[int]:
        """All on which something changes, in no order."""
        yield from (goal.step for own in self.changes for goal in own[1:])
        for entry in self.history:
            if isinstance(entry, Attempt):
                yield from (entry.step,) if entry.outcome is Outcome.UNDER_WAY else (entry.step, entry.end)

    def _choose(self, step: int, goal: int, action: int, is_planned: bool, value: float) -> None:
        self._end(step, Outcome.DROPPED)
        for number, own in enumerate(self.changes):
            if number == goal or own[-1].status is Status.PURSUED:
                self._become(step, number, Status.PURSUED if number == goal else Status.WAITING)
        if action != NONE:
            written = self.topics.actions[action]
            self._attempts.append(len(self.history))
            self.history.append(Attempt(action, written, deed(written), goal, is_planned, value, step, self._last))

    def _end(self, step: int, outcome: Outcome, why: Why | None = None, goal: int | None = None) -> None:
        """The action that is under way, if there is one and it is for `goal`."""
        if (attempt := self.attempt(self._last)) and goal in (None, attempt.goal):
            self.history[self._attempts[-1]] = attempt._replace(end=step, outcome=outcome, why=why)

    def _want(self, step: int, goal: int, importance: float) -> None:
        latest = self.changes[goal][-1]
        is_undone = latest.aim is Aim.REALIZE or abs(importance - latest.importance) < NOTICEABLE
        if latest.importance <= 0 or (latest.status is Status.REACHED and is_undone):
            status = Status.AVOIDED if latest.aim is Aim.AVOID else Status.WAITING
            latest = latest._replace(status=status, settled=step, cause=NONE, why=None)
        self.changes[goal].append(latest._replace(importance=importance, step=step))
        if importance <= 0:
            self._end(step, Outcome.DROPPED, goal=goal)

    def _give_up(self, step: int, goal: int, verdict: int, cause: int, action: int) -> None:
        if goal in self._blamed:
            return self._settle(step, goal, Status.GIVEN_UP, why=why_barred(self.topics, self._blamed[goal]))
        belief = None if cause == NONE else float(self.beliefs.values(step)[cause // FORMS])
        others = (one.number for one in self.goals(step) if one.number != goal)
        why = why_given_up(self.topics, verdict, cause, action, others, belief)
        self._settle(step, goal, Status.GIVEN_UP, cause, why)

    def _settle(self, step: int, goal: int, status: Status, cause: int = NONE, why: Why | None = None) -> None:
        self._end(step, Outcome.DROPPED, goal=goal)
        if self._become(step, goal, status, cause, why):
            self.history.append(self.changes[goal][-1])

    def _become(self, step: int, goal: int, status: Status, cause: int = NONE, why: Why | None = None) -> bool:
        """Whether that is news: one who tries again may give up again for the same reason."""
        latest = self.changes[goal][-1]
        if is_new := (latest.status, latest.why) != (status, why):
            self.changes[goal].append(latest._replace(status=status, step=step, settled=step, cause=cause, why=why))
        return is_new
