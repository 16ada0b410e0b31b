"""Notes acts as they happen, with the cues, props and targets that they name."""

import dataclasses
from typing import Any

import numpy as np

from ..acts import ACT, NOTHING, Deed, Prop, Side
from ..behavior.runs import Clock
from ..directions import Thing
from ..draws import uniform
from ..floor.arrays import owners_of, spans
from ..growing import grown
from ..jit import Rows
from ..paths.links import Kind
from ..recording import Recording
from .ledger import Ledger, close_acts, open_acts

FOR_GOOD = 10.0  # seconds after the shot at which an act ends that lasts to the end of a life
ROOM = 256  # acts in the first table, which doubles as it fills
GESTURES, EASY_LINKS = (Deed.PLAY, Deed.REACH, Deed.USE), (Kind.LIFT, Kind.STEP, Kind.BELT)
LEAST_SECONDS = 1.0  # a gesture is not begun in a shorter gap
BEAT, LATEST = 0.5, 0.9  # seconds over which what many do on one step is spread; and the share of them that is used
EARLY = 0.01  # of a beat: times are kept in single precision
LIFE = 1e6  # seconds, more than any shot has: it keeps agents' times apart on one line
UNSET = ("cue", "partner", "target", "prop")  # the fields that are NOTHING unless they are given
BLANK = np.array([tuple(NOTHING * (name in UNSET) for name in ACT.names or ())], ACT).view(np.int32)  # as words


class Log:
    """Agents are rows of the steering's state. An act is known by its number, an index into `acts`."""

    def __init__(self, origin: np.ndarray, count: int, clock: Clock) -> None:
        """For `count` agents."""
        self.origin, self.clock = origin, clock
        self.cues: list[str] = []
        self.props: list[Prop] = []
        self.targets: list[Thing] = []
        self.is_staggered = np.zeros(count, bool)  # its machines keep a beat, which is not to show
        self._length = 0
        self._ledger = Ledger(np.zeros(0, ACT), *np.zeros((2, 0), np.int64), *np.full((2, count), NOTHING, np.int64))

    @property
    def acts(self) -> Rows:
        """All so far, to be read or amended. One that is open ends at infinity."""
        return self._ledger.acts[: self._length]

    def note(self, deed: Deed, rows: np.ndarray, start: Any, end: Any, **fields: Any) -> np.ndarray:
        """Add an act for each of some agents, and give their numbers.

        `fields` are those of ACT. They and the times have a value each, or one for all.
        """
        self._draft(deed, rows, start, fields)["end"] = end
        self._length += len(rows)
        numbers = np.arange(self._length - len(rows), self._length)
        self._ledger.closed_on[numbers] = NOTHING
        return numbers

    def open(self, deed: Deed, rows: np.ndarray, start: Any, **fields: Any) -> np.ndarray:
        """The same, for acts that last until they are closed, or else to the end of a life.

        Where the like of one was closed on this step, that one goes on instead.
        """
        self._draft(deed, rows, start, fields)
        numbers = np.empty(len(rows), np.int64)
        self._length = open_acts(self._ledger, self._length, numbers, self.clock.step)
        return numbers

    def close(self, numbers: np.ndarray, tail: Any = None) -> None:
        """End acts now, or `tail` seconds from now. One that then has no length is left out of the Recording."""
        time = self.clock.step / self.clock.rate
        close_acts(self._ledger, np.ascontiguousarray(numbers, np.int64), time, self.clock.step)
        if tail is not None:
            self.acts["end"][numbers] = time + tail

    def added_to(self, recording: Recording, columns: np.ndarray, clock: Clock) -> Recording:
        """`columns` has each row's agent in the Recording."""
        if self._length == len(self.cues) == len(self.props) == 0:
            return recording
        acts, samples = self.acts.copy(), len(recording.offsets)
        for edge in ("start", "end"):
            acts[edge] -= clock.lead / clock.rate
        lives = recording.agents["last"][columns[acts["agent"]]]
        outlives = self._ledger.closed_on[: len(acts)] > lives + clock.lead
        acts["end"][outlives | np.isinf(acts["end"])] = clock.seconds + FOR_GOOD
        late = np.flatnonzero(self.is_staggered[acts["agent"]] & np.isin(acts["deed"], (Deed.LOOK, Deed.USE)))
        looks, lasts = (recording.agents[name][columns[acts["agent"][late]]] for name in ("look", "last"))
        starts, ends = (_off_the_beat(acts[edge][late], looks, clock.rate) for edge in ("start", "end"))
        acts["start"][late], acts["end"][late] = starts, np.where(starts * clock.rate > lasts, starts, ends)
        acts = acts.compress(acts["end"] > acts["start"])
        acts["agent"] = columns[acts["agent"]]
        acts = _off_handlings(_off_links(acts, recording))
        acts["partner"] = np.where(acts["partner"] == NOTHING, NOTHING, columns[acts["partner"]])
        tracks = [thing.at(np.arange(samples) / clock.rate / clock.seconds) - self.origin for thing in self.targets]
        return dataclasses.replace(
            recording,
            acts=acts.take(np.lexsort((acts["start"], acts["agent"]))),
            cues=tuple(self.cues),
            props=tuple(self.props),
            targets=np.array(tracks, np.float32).reshape(-1, samples, 3),
        )

    def cue(self, name: str) -> int:
        return _index(self.cues, name)

    def aim(self, thing: Thing) -> dict[str, Any]:
        """The fields of an act that is aimed at an object's middle."""
        point = thing.track[0] - self.origin
        return {"point": point, "target": _index(self.targets, thing)} if len(thing.track) > 1 else {"point": point}

    def add_props(self, props: list[Prop], are_copies: bool) -> np.ndarray:
        """Gives their indices."""
        self.props += [dataclasses.replace(prop, is_copy=are_copies) for prop in props]
        return np.arange(len(self.props) - len(props), len(self.props))

    def _draft(self, deed: Deed, rows: np.ndarray, start: Any, fields: dict[str, Any]) -> Rows:
        """Write acts after the last."""
        end = self._length + len(rows)
        if end > len(self._ledger.acts):
            table, closed_on, before = (grown(old, max(end, ROOM)) for old in self._ledger[:3])
            self._ledger = self._ledger._replace(acts=table, closed_on=closed_on, before=before)
        acts: Rows = self._ledger.acts[self._length : end]
        acts.view(np.int32).reshape(-1, len(BLANK))[:] = BLANK
        acts["agent"], acts["deed"], acts["start"] = rows, int(deed), start
        for name, values in fields.items():
            acts[name] = values
        return acts


def _off_the_beat(times: np.ndarray, seeds: np.ndarray, rate: int) -> np.ndarray:
    """Each agent is late for each beat by a draw of its own. The order of its times holds."""
    length = max(round(BEAT * rate), 1) / rate
    beats = np.floor(times / length + EARLY)
    return np.where(times > 0, np.maximum(times, length * (beats + LATEST * uniform(seeds, beats))), times)


def _off_links(acts: Rows, recording: Recording) -> Rows:
    """A gesture waits for, or is cut short by, a link that takes the whole body."""
    trips = recording.trips[~np.isin(recording.trips["kind"], EASY_LINKS)]
    keys = np.where(np.isin(acts["deed"], GESTURES), acts["agent"], NOTHING)
    return _cut(acts, keys, trips["agent"], trips["first"] / recording.rate, trips["last"] / recording.rate)


def _off_handlings(acts: Rows) -> Rows:
    """And by its own hand's taking or putting down."""
    hands = acts["agent"].astype(np.int64) * len(Side) + acts["side"]
    busy = np.flatnonzero(np.isin(acts["deed"], (Deed.TAKE, Deed.PUT)))
    busy, keys = (
        busy[np.lexsort((acts["start"][busy], hands[busy]))],
        np.where(np.isin(acts["deed"], GESTURES), hands, NOTHING),
    )
    return _cut(acts, keys, hands[busy], acts["start"][busy], acts["end"][busy])


def _cut(acts: Rows, keys: np.ndarray, others: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> Rows:
    """Acts less the spans that have the same keys. Those are in order, and do not overlap."""
    if len(others) == 0:
        return acts
    begins = (others * LIFE + ends).searchsorted(keys * LIFE + acts["start"], "right")
    cuts = np.maximum((others * LIFE + starts).searchsorted(keys * LIFE + acts["end"]) - begins, 0)
    whole, following = owners_of(cuts + 1), spans(begins, cuts + 1)  # for each piece, its act and the span after it
    pieces, is_later, is_earlier = acts[whole], following > begins[whole], following < (begins + cuts)[whole]
    pieces["start"][is_later], pieces["end"][is_earlier] = ends[following[is_later] - 1], starts[following[is_earlier]]
    return pieces[(cuts[whole] == 0) | ((pieces["end"] - pieces["start"] >= LEAST_SECONDS) & (pieces["end"] > 0))]


def _index(items: list, item: object) -> int:
    if item not in items:
        items.append(item)
    return items.index(item)
