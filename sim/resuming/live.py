"""A preview that follows changes: it simulates in slices, just ahead of a playhead."""

import dataclasses
import time

import numpy as np

from ..casting.cast import Cast
from ..floor.cells import NONE
from ..moving.outlook import Outlook
from ..navigation import Floor
from ..paths import Ends
from ..progress import Work
from ..recording import Recording
from ..run import Run
from ..shot import Shot
from .changes import Change, are_same
from .history import Graft, History

AHEAD = 3  # samples beyond the playhead's, which the preview's curves need
PATIENCE = 0.1  # seconds of work to catch up, over which the preview carries on from the playhead meanwhile
NEAR = 1.0  # seconds beyond the playhead within which a run still counts as being there
STEP_SECONDS, AGENT_SECONDS = 5e-4, 1e-6  # of work for a step, and for each agent in it, until that is measured
WALKING = 0.3  # m/s


class Live:
    """The true run is the one that Simulate would make. A stand-in has the old past and the new settings."""

    def __init__(self, history: History, shown: Recording | None) -> None:
        self.history, self.shown, self.is_true = history, shown, False
        self.is_ready = True  # for another change: the last one shows, or there has been none
        self._true: Run | None = None
        self._stand_in: Run | None = None
        self._showing: tuple[Run, int] | None = None  # and its step then
        self._work: Work[None] | None = None
        self._step_seconds, self._time = 0.0, 0.0

    def change(self, shot: Shot, floors: dict[str, Floor]) -> None:
        self._work, self.is_ready = self._start(shot, floors, self._work), False

    def follow(self, playhead: float, deadline: float) -> bool:
        """Work toward a time of the shot until `time.perf_counter` reaches a deadline. Says whether there is more."""
        self._time = playhead
        try:
            while self._work or self._next_step():
                if self._work and next(self._work, None) is None:
                    self._work = None
                    self._show()
                if time.perf_counter() > deadline:
                    return True
        except BaseException:
            self._work, self._true, self._stand_in, self._showing, self.is_ready = None, None, None, None, True
            raise
        self._show()
        return False

    def _start(self, shot: Shot, floors: dict[str, Floor], step: Work[None] | None) -> Work[None]:
        yield from step or ()  # a run can be copied only between steps
        true = yield from self.history.start(shot, floors)
        seconds = self._step_seconds or STEP_SECONDS + AGENT_SECONDS * len(true.members)
        self._true, self._stand_in = true, self._carried_on(true) if self._lag(true) * seconds > PATIENCE else None

    def _next_step(self) -> bool:
        stand_in = self._stand_in if self._stand_in and self._covers(self._stand_in, -NEAR) else None
        if run := next((run for run in (stand_in, self._true) if run and self._lag(run) > 0), None):
            self._work = self._step(run)
        return run is not None

    def _step(self, run: Run) -> Work[None]:
        """The time that it takes is measured without its pauses."""
        seconds, began = 0.0, time.perf_counter()
        for progress in self.history.advance(run):
            seconds += time.perf_counter() - began
            yield progress
            began = time.perf_counter()
        seconds += time.perf_counter() - began
        usual = self._step_seconds or min(seconds, STEP_SECONDS + AGENT_SECONDS * len(run.members))
        self._step_seconds = 0.9 * usual + 0.1 * min(seconds, 3 * usual)  # a step that compiles tells nothing

    def _sample(self, run: Run) -> int:
        return min(max(int(self._time * run.clock.rate + 1e-4), 0), run.samples - 1)

    def _lag(self, run: Run) -> int:
        """Steps until it is ahead of the playhead."""
        return 0 if run.is_over else run.clock.lead + self._sample(run) + AHEAD - run.step

    def _covers(self, run: Run, spare: float = 0) -> bool:
        """Whether it has the playhead's moment, and so many seconds to spare."""
        return run.first_sample <= self._sample(run) and self._lag(run) <= -spare * run.clock.rate

    def _show(self) -> None:
        run = next((run for run in (self._true, self._stand_in) if run and self._covers(run)), None)
        if run and self._showing != (run, run.step):
            self.shown, self._showing = run.so_far(), (run, run.step)
            self.is_ready, self.is_true = True, run is self._true
        if run and run is self._true and self._stand_in:
            self._stand_in = None

    def _carried_on(self, true: Run) -> Run | None:
        """From the run that shows, if it can take the change; or else from where the preview has everyone."""
        shot, plans = true.shot, {key: company.plan for key, company in true.director.controller.companies.items()}
        run = self._showing[0] if self._showing else None
        if run and not run.is_over and self._covers(run, -NEAR) and not self._covers(run, NEAR):
            graft = Graft(run, Change(run.shot, shot), plans, true.dealt)
            if graft.is_possible and are_same(run.cast.members["due"], true.dealt.members["due"]):
                return graft.applied(run) if run.step < true.clock.lead + true.samples else None
        if not self.shown or self.shown.seconds < (start := self._sample(true) / true.clock.rate):
            return None
        made = Run(_as_shown(true.dealt, self.shown, start), plans, shot.seconds, shot.steering, shot)
        made.skip_to(self._sample(true))
        return made


def _as_shown(cast: Cast, shown: Recording, seconds: float) -> Cast:
    """Those who are there start where they are, and those who have left do not come again."""
    members, now = cast.members.copy(), shown.sample(np.array([seconds]))
    wanted, known = (table["crowd"].astype(np.int64) << 32 | table["ordinal"] for table in (members, shown.agents))
    _, rows, agents = np.intersect1d(wanted, known, return_indices=True)
    lasts = shown.agents["last"][agents]
    members["start_cell"][rows[(lasts >= 0) & (lasts < shown.step_at(seconds))]] = NONE
    for number, floor in enumerate(cast.floors):
        is_own = now.present[0, agents] & (members["floor"][rows] == number) & np.isnan(members["seat"][rows, 0])
        is_own &= ~members["flies"][rows] & (cast.members["start_cell"][rows] != NONE)
        own, shows = rows[is_own], agents[is_own]
        members["start_cell"][own], members["start"][own] = _standing(floor, now.positions[0, shows], seconds)
        members["due"][own], members["facing"][own] = -1, now.headings[0, shows]
        members["walks_in"][own] = now.speeds[0, shows] > WALKING
    return dataclasses.replace(cast, members=members)


def _standing(floor: Floor, points: np.ndarray, seconds: float) -> Ends:
    return floor.standing_then(points, seconds) if isinstance(floor, Outlook) else floor.standing(points, 0.0)
