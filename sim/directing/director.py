"""Takes everyone through their crowd's acts, a step at a time, and adds what happened to the Recording."""

import dataclasses
from collections.abc import Iterator

import numpy as np

from ..acts import NOTHING
from ..casting.cast import Cast
from ..errors import FootfallError
from ..floor.cells import NONE
from ..jit import Rows
from ..paths import Ends
from ..recording import Problem, Recording
from ..shot import Shot
from ..steering.orders import Orders
from ..steering.state import ABSENT, CARRIED, SETTLED
from ..steering.stepping import Steering
from .errands import Put, Reach, Sit, Take
from .footing import Footing, clear_of
from .gestures import Gestures
from .log import Log
from .meeting import Meet
from .parts import Part
from .tasks import Fall, Look, Play, Task
from .troupe import DENIED, FREE, GOING, HELD_UP, STOPPING, UNDONE, Troupe

TASKS = {"PLAY": Play, "LOOK": Look, "REACH": Reach, "CARRY": Take, "SIT": Sit, "FALL": Fall}
RETRY = 0.5  # seconds between the times at which those ask again who found no slot or partner
ELBOWS = 0.2  # m round a spot: nobody stops on it while one who holds is within twice this
EARLY = 1e-4  # s


class Director:
    """`members` are the cast's, in the order of the steering's rows."""

    def __init__(self, shot: Shot, cast: Cast, members: Rows, steering: Steering) -> None:
        self.orders, self.bodies, self.seconds = Orders(steering), steering.people.bodies, shot.seconds
        self.troupe = Troupe(self.orders, members, Log(cast.floors[0].world.origin))
        placed = members[members["start_cell"] != NONE]
        crowds = sorted((crowd for crowd in shot.crowds if crowd.key in placed["crowd"]), key=lambda crowd: crowd.key)
        footings = {crowd.key: _footing(cast, placed[placed["crowd"] == crowd.key]) for crowd in crowds}
        self.parts = [Part(crowd, direction, members, shot.seconds) for crowd in crowds for direction in crowd.acts]
        for part in self.parts:
            _check(part, footings)
        self.tasks = [
            task for part in self.parts if not part.settings.is_gesture for task in self._tasks(part, footings)
        ]
        self._awaited = np.flatnonzero(steering.people.intents["stays"])  # at their goals

    def _tasks(self, part: Part, footings: dict[int, Footing]) -> Iterator[Task]:
        footing, partners = footings[part.crowd.key], part.direction.partners
        if part.settings.kind == "MEET":
            yield Meet(part, footing, self.troupe, footing if partners is None else footings[partners])
            return
        yield (task := TASKS[part.settings.kind](part, footing, self.troupe))
        if isinstance(task, Take) and part.direction.destination:
            yield Put(task)

    def direct(self, entering: np.ndarray) -> None:
        """Give this step's orders, before routes are planned. `entering` are those who have just appeared."""
        troupe = self.troupe
        self._note_arrivals()
        if not self.tasks:
            return
        if len(entering):
            self._welcome(entering)
        self._dock(np.flatnonzero(troupe.phases == GOING))
        self.orders.glide()
        woken = np.flatnonzero(troupe.alarms <= self.orders.time + EARLY)
        if len(woken := woken[self.bodies["status"][woken] != CARRIED]):
            self._wake(woken)

    def _note_arrivals(self) -> None:
        troupe, rows = self.troupe, self._awaited
        is_there = (self.bodies["status"][rows] == SETTLED) & (troupe.phases[rows] == FREE)
        troupe.arrivals[rows[is_there]] = troupe.alarms[rows[is_there]] = self.orders.time
        self._awaited = rows[~is_there]

    def _welcome(self, rows: np.ndarray) -> None:
        self.troupe.entries[rows] = self.troupe.alarms[rows] = self.orders.time
        for task in self.tasks:
            if task.part.settings.is_under_way and len(own := rows[self.troupe.is_pending[task.number, rows]]):
                task.appear(own)

    def _dock(self, rows: np.ndarray) -> None:
        """Stop those who are at their spots, as soon as nobody holds there."""
        if len(rows) and len(rows := rows[self.orders.arrivals(rows)]):
            held = self.orders.places(np.flatnonzero(self.orders.steering.is_held)).points
            rows = rows[clear_of(self.troupe.errands["spot"][rows], ELBOWS, held, ELBOWS)]
            self.troupe.dock(rows)

    def _wake(self, rows: np.ndarray) -> None:
        troupe = self.troupe
        for task, own in self._by_task(rows[troupe.phases[rows] == STOPPING]):
            task.perform(own)
        rows = rows[troupe.alarms[rows] <= self.orders.time + EARLY]
        if len(ended := rows[troupe.phases[rows] != FREE]):
            troupe.dismiss(ended)
        troupe.alarms[rows] = np.inf
        rows = rows[self.bodies["status"][rows] != ABSENT]
        for task in self.tasks:
            rows = troupe.available(rows)
            if len(own := rows[troupe.next_tasks(rows) == task.number]):
                self._call(task, own)

    def _call(self, task: Task, rows: np.ndarray) -> None:
        """Set those out who are due. One who is denied asks again, until their next task is due."""
        troupe, time = self.troupe, self.orders.time
        troupe.alarms[rows] = task.dues(rows)
        if len(rows := rows[troupe.alarms[rows] <= time + EARLY]) == 0:
            return
        task.set_out(rows)
        rows = troupe.available(rows)
        troupe.outcomes[task.number, rows], troupe.alarms[rows] = DENIED, RETRY * ((time + EARLY) // RETRY + 1)
        following = troupe.next_tasks(rows, after=task.number)
        for number in np.unique(following[following != NONE]):
            own = rows[following == number]
            is_over = task.dues(own) + task.patience <= time
            troupe.settle(task.number, own[is_over & (self.tasks[number].dues(own) <= time)], DENIED)

    def _by_task(self, rows: np.ndarray) -> Iterator[tuple[Task, np.ndarray]]:
        numbers = self.troupe.errands["task"][rows]
        return ((self.tasks[number], rows[numbers == number]) for number in np.unique(numbers))

    def finished(self, recording: Recording, columns: np.ndarray) -> Recording:
        """The Recording with its acts. `columns` has each row's agent in it."""
        troupe, log, samples = self.troupe, self.troupe.log, len(recording.offsets)
        recording.agents["settled"][columns] = np.minimum(np.round(troupe.arrivals * recording.rate), samples)
        problems = [problem for task in self.tasks for problem in self._problems(task)]
        if parts := [part for part in self.parts if part.settings.is_gesture]:
            gestures = Gestures(recording, columns, log, troupe.arrivals)
            problems += [problem for part in parts for problem in gestures.add(part)]
        acts = log.acts
        acts["agent"] = columns[acts["agent"]]
        acts["partner"] = np.where(acts["partner"] == NOTHING, NOTHING, columns[acts["partner"]])
        shares = np.arange(samples) / recording.rate / self.seconds
        targets = np.array([thing.at(shares) - recording.origin for thing in log.targets], np.float32)
        return dataclasses.replace(
            recording,
            problems=recording.problems + tuple(problems),
            acts=acts[np.lexsort((acts["start"], acts["agent"]))],
            cues=tuple(log.cues),
            props=tuple(log.props),
            targets=targets.reshape(-1, samples, 3),
        )

    def _problems(self, task: Task) -> list[Problem]:
        troupe = self.troupe
        is_counted = np.isfinite(troupe.entries) & (troupe.members["crowd"] == task.part.crowd.key)
        counts = np.bincount(troupe.outcomes[task.number, is_counted], minlength=HELD_UP + 1).tolist()
        jam = "they or their partners were held up on the way: make more room, or lower Share"
        denied = task.denied(counts[DENIED])
        return task.flaws() + denied + task.part.problem("STUCK", counts[HELD_UP], jam) + task.part.late(counts[UNDONE])


def _footing(cast: Cast, members: Rows) -> Footing:
    starts = Ends(members["start_cell"], members["start"])
    return Footing(cast.floors[members["floor"][0]], float(members["radius"].max()), starts)


def _check(part: Part, footings: dict[int, Footing]) -> None:
    crowd, settings, act = part.crowd, part.settings, f'"{part.direction.name}" of "{part.crowd.name}"'
    if "clock" in settings.fields and settings.clock == "ARRIVAL" and crowd.settings.arrival != "STAY":
        remedy = "set At the Goal to Stay, or count the act from something else"
        raise FootfallError(f"{act} starts after arriving, but its people leave at their goal: {remedy}")
    if part.direction.partners is not None and part.direction.partners not in footings:
        raise FootfallError(f"{act} meets a crowd that has nobody in the shot: switch that on, or pick another")
