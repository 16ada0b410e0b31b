"""Keeps copies of a run's state, and starts the next run from the last one that a change leaves as it was."""

import dataclasses
import gc
import math
import re
import weakref
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ..behavior.programs import Plan
from ..behavior.vocabulary import WORDS
from ..casting.cast import Cast
from ..directing.herding.herding import Herding
from ..herd.grazed import Grazed
from ..moving.outlook import Outlook
from ..navigation import Floor
from ..progress import Progress, Work, within
from ..recording import Recording
from ..run import Run, deal, plan
from ..shot import Shot
from .changes import FORESIGHT, Change, are_same
from .copying import Copier
from .parameters import BEGINNING, DELAYS, Readings, changed_in, has_plain_due, set_dues_again, twins_in

MOST_BYTES, MOST_COPIES = 512 << 20, 16
LARGE = 64 << 20  # bytes of a copy from which dropped ones, which refer to themselves, are freed at once
SHORTEST_GAP = 2.0  # seconds between two copies
_NOT_IN_THE_STATE = ("due", "neighbors")  # of a MEMBER, until it is due


class Copy(NamedTuple):
    run: Run  # never advanced; it shares the samples so far with the run that it was taken from
    size: int  # bytes


class Graft:
    """What it takes for a run to go on with another shot."""

    def __init__(self, run: Run, change: Change, plans: dict[int, Plan], cast: Cast) -> None:
        self.change, self.cast = change, cast
        self.twins: dict[int, Any] = dict(change.twins)
        companies = run.director.controller.companies
        twins = [twins_in(company.plan, plans[key]) for key, company in companies.items() if change.is_alike]
        self.is_possible = change.is_alike and None not in twins and _are_alike(run.dealt, cast)
        for own in twins:
            self.twins |= own or {}

    def first_affected(self, run: Run) -> float:
        """The step."""
        if not self.is_possible or _calls_scripts(self.change.new):
            return BEGINNING
        (old, new), clock = (cast.members["due"] for cast in (run.cast, self.cast)), run.clock
        due, readings = np.minimum(old, new)[old != new].min(initial=math.inf), Readings(run.director)
        steps = [readings.first_affected(one, self.twins[id(one.program)]) for one in run.director.controller.runs]
        return min(self.change.since * clock.rate + clock.lead - 1, due * clock.rate - 1, *steps)

    def applied(self, run: Run) -> Run:
        """A new run."""
        made = _copy_of(run, self.twins, self.cast).run
        made.revise(self.change.new.seconds)
        for old, new in zip(run.director.controller.runs, made.director.controller.runs, strict=True):
            if has_plain_due(new.program) and changed_in(old.program, new.program) & DELAYS:
                set_dues_again(new)
        return made


class History:
    """Each copy is checked against the shot itself, so nothing that happens between two runs can make one wrong."""

    def __init__(self) -> None:
        self.copies: list[Copy] = []  # in order of time
        self.resumed: float | None = None  # seconds from the first frame at which the last run began, unless anew
        self._dealt: tuple[Shot, dict[str, Floor], Cast] | None = None
        self._latest: Callable[[], Run | None] = lambda: None  # the one run whose past the copies are

    def simulate(self, shot: Shot, floors: dict[str, Floor]) -> Work[Recording]:
        """As `run.simulate`, and with the same result."""
        run = yield from within(self.start(shot, floors), 0, 0.1)
        while not run.is_over:
            yield from within(self.advance(run), 0.1, 1)
        return run.recording()

    def start(self, shot: Shot, floors: dict[str, Floor]) -> Work[Run]:
        plans, changes = plan(shot), dict[int, Change]()
        was_large = any(copy.size > LARGE for copy in self.copies)
        if self._dealt and self._dealt[1] == floors:
            changes[id(self._dealt[0])] = change = Change(self._dealt[0], shot)
            is_kept, known = (
                change.is_alike and change.is_dealt_alike,
                _outlooks_for(shot, self._dealt[0], self._dealt[2]),
            )
            cast = self._dealt[2] if is_kept else (yield from deal(shot, floors | known))
        else:
            self.copies, cast = [], (yield from deal(shot, floors))
        yield Progress(1, "Looking for what has changed")
        run = self._resumed(shot, plans, cast, changes)
        self._dealt, self.resumed = (shot, floors, cast), max(run.step - shot.lead, 0) / run.clock.rate if run else None
        if was_large:
            gc.collect()
        run = run or Run(cast, plans, shot.seconds, shot.steering, shot)
        self._latest = weakref.ref(run)
        return run

    def advance(self, run: Run) -> Work[None]:
        """Take a step, and then a copy if one is due."""
        yield from run.advance()
        steps, rate = run.clock.lead + run.samples, run.clock.rate
        last, size = (self.copies[-1].run.step, self.copies[-1].size) if self.copies else (0, 1)
        gap = max(SHORTEST_GAP * rate, steps / min(MOST_COPIES, max(MOST_BYTES // size, 1)))
        is_near_the_end = run.step == steps - math.ceil(FORESIGHT * rate) - 3  # from there a later End goes on
        if (
            run is self._latest()
            and not run.is_over
            and run.step > last
            and (run.step >= last + gap or is_near_the_end)
        ):
            self._thin(size)  # first, so that the bound holds while the copy is made
            if size > LARGE:
                gc.collect()
            self.copies.append(_copy_of(run, Change(run.shot, run.shot).twins, run.dealt))
            self._thin()

    def _resumed(self, shot: Shot, plans: dict[int, Plan], cast: Cast, changes: dict[int, Change]) -> Run | None:
        """Drop the copies that the change reaches."""
        while self.copies:
            run = self.copies[-1].run
            old = run.shot
            graft = Graft(run, changes.get(id(old)) or Change(old, shot), plans, cast)
            first = graft.first_affected(run)
            self.copies = [copy for copy in self.copies if copy.run.step <= first or copy.run.shot is not old]
            if self.copies and self.copies[-1].run.step <= first and self.copies[-1].run.shot is old:
                made = graft.applied(self.copies[-1].run)
                for copy in self.copies:  # so that the old samples can be freed
                    copy.run.tape = copy.run.tape._replace(offsets=made.tape.offsets, headings=made.tape.headings)
                return made
        return None

    def _thin(self, spare: int = 0) -> None:
        """Until so many bytes are free. Those go first that leave the shortest gap."""
        copies = self.copies
        while copies and (len(copies) > MOST_COPIES or sum(copy.size for copy in copies) + spare > MOST_BYTES):
            steps = np.array([0, *(copy.run.step for copy in copies)])
            del copies[(steps[2:] - steps[:-2]).argmin() if len(copies) > 1 else 0]


def _outlooks_for(shot: Shot, old: Shot, cast: Cast) -> dict[str, Floor]:
    """Those of an earlier shot's cast, if things move in the new one as they did."""
    bare = [dataclasses.replace(old, movers=one.movers) for one in (old, shot)]
    is_same = (old.seconds, old.lead_seconds) == (shot.seconds, shot.lead_seconds) and Change(*bare).is_alike
    return {floor.profile.name: floor for floor in cast.floors if is_same and isinstance(floor, Outlook)}


def _copy_of(run: Run, twins: dict[int, Any], cast: Cast) -> Copy:
    """With another cast in the place of the one that it was dealt."""
    outlooks = [floor for floor in run.dealt.floors if isinstance(floor, Outlook)]
    fixed = [
        part
        for one in outlooks
        for part in (one, one.world, one.first, *vars(one.still).values(), *vars(one.still.world).values())
    ]
    copier = Copier({id(part): part for part in fixed} | twins | _history_of(run) | {id(run.dealt): cast}, not outlooks)
    if outlooks:
        own = {name: copier(getattr(run.cast, name)) for name in ("floors", "doorways")}
        copier.made[id(run.cast)] = dataclasses.replace(cast, **own)
    return Copy(copier(run), copier.bytes)


def _history_of(run: Run) -> dict[int, Any]:
    """What is only ever added to, and so need not be copied whole."""
    changes = run.director.controller.logbook.changes
    moves = run.director.part(Herding).life.taken if isinstance(run.cast, Grazed) else []
    tracks = {id(track): track for track in (run.tape.offsets, run.tape.headings)}
    return tracks | {id(chunks): [*chunks] for chunks in (changes, moves)}


def _are_alike(old: Cast, new: Cast) -> bool:
    """But for when people are due, and for what only the Recording takes from a cast."""
    names = [name for name in old.members.dtype.names or () if name not in _NOT_IN_THE_STATE]
    others = [field.name for field in dataclasses.fields(Cast) if field.name not in ("members", "problems")]
    parts = [
        [*(cast.members[name] for name in names), *(getattr(cast, name) for name in others)] for cast in (old, new)
    ]
    return old is new or are_same(*parts)


def _calls_scripts(shot: Shot) -> bool:
    """A script's senses and actions may depend on anything."""
    words = {word for source in (*shot.sources, *shot.lore.sources) for word in re.findall(r"\w+", source.text)}
    return any(not word.is_built_in for name, word in WORDS.items() if name in words)
