"""The acts that lie over walking and sitting. They change nobody's way, so they are fitted to the finished tracks."""

import numpy as np

from ..acts import Deed, Mask
from ..floor.arrays import ranks_of, spans
from ..jit import Rows
from ..recording import Problem, Recording
from .footing import heading
from .log import Log
from .parts import FOR_GOOD, Part
from .tasks import distances_to_body

GAZE, HEAD, LEFT, RIGHT = 1, 2, 4, 8  # what an act takes up; two that share none may overlap
BODY = HEAD | LEFT | RIGHT
TAKEN = {"AUTO": BODY, "UPPER": BODY, "ARMS": LEFT | RIGHT, "LEFT_ARM": LEFT, "RIGHT_ARM": RIGHT, "HEAD": HEAD}
LEAST_SECONDS = 1.0  # a gesture is not begun in a shorter gap
IN_VIEW = -0.25  # the cosine of the widest angle from their heading at which walkers heed a target
MOVING = 0.4  # m/s
LAPSE = 1.0  # seconds for which a target may be out of reach or view without ending the act
AT_ONCE = 2_000_000  # samples of agents


class Gestures:
    """Agents are rows of the steering's state; `columns` has each one's agent in the Recording."""

    def __init__(self, recording: Recording, columns: np.ndarray, log: Log, arrivals: np.ndarray) -> None:
        self.recording, self.columns, self.log, self.arrivals = recording, columns, log, arrivals
        self.agents, self.times = recording.agents[columns], np.arange(len(recording.offsets)) / recording.rate
        self.taken = np.zeros((len(columns), len(self.times)), np.uint8)
        acts, trips = log.acts, recording.trips
        for deed, what in ((Deed.LOOK, GAZE), (Deed.PLAY, BODY), (Deed.REACH, BODY)):
            self._take_up(acts[acts["deed"] == deed], what)
        self._take_up(acts[np.isin(acts["deed"], (Deed.TAKE, Deed.PUT, Deed.PAIR, Deed.FALL))], BODY | GAZE)
        self._mark(np.argsort(columns)[trips["agent"]], trips["first"], trips["last"], BODY)

    def add(self, part: Part) -> list[Problem]:
        """Fit an act round the standing ones and the gestures before it."""
        rows = part.rows[self.agents["last"][part.rows] >= 0]
        batches = np.array_split(rows, 1 + len(rows) * len(self.times) // AT_ONCE)
        late, far = np.sum([self._fit(part, batch) for batch in batches], axis=0).tolist()
        return part.late(late) + (part.too_far(far) if far and late + far == len(rows) else [])

    def _fit(self, part: Part, rows: np.ndarray) -> tuple[int, int]:
        """Gives how many had no time for it, and how many more were never near its target."""
        agents, settings, samples = self.agents[rows], part.settings, np.arange(len(self.times))
        what = {"LOOK": GAZE, "REACH": LEFT | RIGHT}.get(settings.kind, TAKEN[settings.mask])
        entries = agents["first"] / self.recording.rate
        dues = part.starts(rows, entries, self.arrivals[rows])
        is_free = (
            (self.times >= dues[:, None]) & (samples >= agents["first"][:, None]) & (samples <= agents["last"][:, None])
        )
        is_free &= (self.taken[rows] & what) == 0
        has_time = is_free.any(axis=1)
        if settings.kind != "PLAY":
            is_free &= self._heeds(part, rows)
        which, starts, ends = self._spans(part, rows, is_free, dues)
        if settings.kind == "PLAY":
            fields = {"cue": self.log.cue(part.direction.cue), "mask": Mask[settings.mask]}
            has_time[:] = False
        else:
            fields = self.log.aim(part.direction.things[0])
        self.log.note(Deed[settings.kind], rows[which], starts, ends, **fields)
        self._mark(rows[which], starts * self.recording.rate, ends * self.recording.rate, what)
        missed = np.setdiff1d(np.arange(len(rows)), which)
        return int((~has_time[missed]).sum()), int(has_time[missed].sum())

    def _spans(self, part: Part, rows: np.ndarray, is_free: np.ndarray, dues: np.ndarray) -> tuple[np.ndarray, ...]:
        """Indices into `rows`, starts and ends: the first gap that is long enough, or all for an act without end."""
        which, firsts, lasts = _runs(is_free)
        agents, durations, settings = self.agents[rows[which]], part.durations(rows[which]), part.settings
        starts = np.where((firsts == agents["first"]) & settings.is_under_way, dues[which], self.times[firsts])
        limits = np.where(lasts == agents["last"], part.seconds + FOR_GOOD, self.times[lasts])
        is_long = limits - self.times[firsts] >= (
            np.minimum(durations, LEAST_SECONDS) if settings.is_timed else durations
        )
        kept = np.flatnonzero(is_long)
        kept = kept if settings.is_timed and settings.endless else kept[ranks_of(which[kept]) == 0]
        return which[kept], starts[kept], np.minimum(self.times[firsts] + durations, limits)[kept]

    def _heeds(self, part: Part, rows: np.ndarray) -> np.ndarray:
        """(N, S) whether the target is near enough, and not behind one who walks."""
        recording, columns = self.recording, self.columns[rows]
        places = recording.offsets[:, columns]
        offsets = (part.direction.things[0].at(self.times / part.seconds) - recording.origin)[:, None] - places
        speeds = np.linalg.norm(np.diff(places, axis=0, append=places[-1:]), axis=2) * recording.rate
        is_behind = (np.cos(heading(offsets) - recording.headings[:, columns]) < IN_VIEW) & ~(speeds < MOVING)
        heeds = (
            (distances_to_body(offsets, self.agents["height"][rows]) <= part.settings.within) & ~is_behind
        ).T.copy()
        which, firsts, lasts = _runs(~heeds)
        is_lapse = (lasts - firsts < LAPSE * recording.rate) & (firsts > 0) & (lasts < len(self.times) - 1)
        heeds.ravel()[spans((which * len(self.times) + firsts)[is_lapse], (lasts - firsts + 1)[is_lapse])] = True
        return heeds

    def _take_up(self, acts: Rows, what: int) -> None:
        self._mark(acts["agent"], acts["start"] * self.recording.rate, acts["end"] * self.recording.rate, what)

    def _mark(self, rows: np.ndarray, firsts: np.ndarray, lasts: np.ndarray, what: int) -> None:
        """Between samples, which need not be whole."""
        count = len(self.times)
        firsts, ends = (np.clip(edge, 0, count).astype(np.int64) for edge in (np.floor(firsts), np.ceil(lasts) + 1))
        self.taken.ravel()[spans(rows.astype(np.int64) * count + firsts, ends - firsts)] |= what


def _runs(flags: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The row and the first and last column of each run of flags, in order."""
    rows, columns = np.nonzero(np.diff(flags, axis=1, prepend=False, append=False))
    return rows[::2], columns[::2], columns[1::2] - 1
