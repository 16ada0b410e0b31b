"""Notes acts as they happen, with the cues, props and targets that they name."""

import dataclasses
from typing import Any

import numpy as np

from ..acts import ACT, NOTHING, Deed, Mask, Prop, Side
from ..behavior.runs import Clock
from ..directions import Thing
from ..floor.arrays import owners_of, spans
from ..jit import Rows
from ..paths.links import Kind
from ..recording import Recording

FOR_GOOD = 10.0  # seconds after the shot at which an act ends that lasts to the end of a life
ROOM = 256  # acts in the first table, which doubles as it fills
GESTURES, EASY_LINKS = (Deed.PLAY, Deed.REACH, Deed.USE), (Kind.LIFT, Kind.STEP)
LEAST_SECONDS = 1.0  # a gesture is not begun in a shorter gap
LIFE = 1e6  # seconds, more than any shot has: it keeps agents' times apart on one line
BLANK = np.zeros((), ACT)
for _name in ("cue", "partner", "target", "prop"):
    BLANK[_name] = NOTHING
WHAT = [name for name in ACT.names or () if name not in ("start", "end")]  # acts are alike if these are


class Log:
    """Agents are rows of the steering's state. An act is known by its number, an index into `acts`."""

    def __init__(self, origin: np.ndarray, clock: Clock) -> None:
        self.origin, self.clock = origin, clock
        self.cues: list[str] = []
        self.props: list[Prop] = []
        self.targets: list[Thing] = []
        self._table, self._length = np.full(ROOM, BLANK), 0
        self._closed_on = np.zeros(ROOM, np.int32)  # the step on which each act was closed; -1 if it was not
        self._closed: list[np.ndarray] = []  # the numbers of those that were, on the latest step that had any
        self._closing_step = -1

    @property
    def acts(self) -> Rows:
        """All so far, to be read or amended. One that is open ends at infinity."""
        return self._table[: self._length]

    def note(self, deed: Deed, rows: np.ndarray, start: Any, end: Any, **fields: Any) -> np.ndarray:
        """Add an act for each of some agents, and give their numbers.

        `fields` are those of ACT. They and the times have a value each, or one for all.
        """
        return self._add(_acts_of(deed, rows, start, end, fields))

    def open(self, deed: Deed, rows: np.ndarray, start: Any, **fields: Any) -> np.ndarray:
        """The same, for acts that last until they are closed, or else to the end of a life.

        Where the like of one was closed on this step, that one goes on instead.
        """
        acts = _acts_of(deed, rows, start, np.inf, fields)
        if self._closing_step != self.clock.step or len(acts) == 0:
            return self._add(acts)
        numbers = self._likes_of(acts)
        is_new = numbers == NOTHING
        self._table["end"][numbers[~is_new]], self._closed_on[numbers[~is_new]] = np.inf, -1
        numbers[is_new] = self._add(acts[is_new])
        return numbers

    def close(self, numbers: np.ndarray, tail: Any = 0.0) -> None:
        """End acts `tail` seconds from now. One that then has no length is left out of the Recording."""
        if self._closing_step != self.clock.step:
            self._closed, self._closing_step = [], self.clock.step
        self._table["end"][numbers] = self.clock.step / self.clock.rate + tail
        self._closed_on[numbers] = self.clock.step
        self._closed.append(numbers.copy())

    def added_to(self, recording: Recording, columns: np.ndarray, clock: Clock) -> Recording:
        """`columns` has each row's agent in the Recording."""
        acts, samples = self.acts.copy(), len(recording.offsets)
        outlives = self._closed_on[: len(acts)] > recording.agents["last"][columns[acts["agent"]]]
        acts["end"][outlives | np.isinf(acts["end"])] = clock.seconds + FOR_GOOD
        acts = acts[acts["end"] > acts["start"]]
        acts["agent"] = columns[acts["agent"]]
        acts = _off_handlings(_off_links(acts, recording))
        acts["partner"] = np.where(acts["partner"] == NOTHING, NOTHING, columns[acts["partner"]])
        tracks = [thing.at(np.arange(samples) / clock.rate / clock.seconds) - self.origin for thing in self.targets]
        return dataclasses.replace(
            recording,
            acts=acts[np.lexsort((acts["start"], acts["agent"]))],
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

    def _add(self, acts: Rows) -> np.ndarray:
        first, self._length = self._length, self._length + len(acts)
        if self._length > len(self._table):
            self._table, self._closed_on = (np.resize(old, 2 * self._length) for old in (self._table, self._closed_on))
        self._table[first : self._length], self._closed_on[first : self._length] = acts, -1
        return np.arange(first, self._length)

    def _likes_of(self, acts: Rows) -> np.ndarray:
        """For acts of one deed, the number of one that is alike and was closed on this step, or NOTHING."""
        closed, found = np.concatenate(self._closed), np.full(len(acts), NOTHING)
        closed = closed[(self._table["deed"][closed] == acts["deed"][0]) & (self._closed_on[closed] >= 0)]
        if len(closed):
            lanes = _lanes(self._table[closed])
            order = lanes.argsort()
            nearest = closed[order[np.minimum(lanes[order].searchsorted(_lanes(acts)), len(closed) - 1)]]
            found = np.where(self._table[nearest][WHAT] == acts[WHAT], nearest, NOTHING)
        return found


def _acts_of(deed: Deed, rows: np.ndarray, start: Any, end: Any, fields: dict[str, Any]) -> Rows:
    acts: Rows = np.full(len(rows), BLANK)
    acts["agent"], acts["deed"], acts["start"], acts["end"] = rows, deed, start, end
    for name, values in fields.items():
        acts[name] = values
    return acts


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
    begins = (others * LIFE + ends).searchsorted(keys * LIFE + acts["start"], "right")
    cuts = np.maximum((others * LIFE + starts).searchsorted(keys * LIFE + acts["end"]) - begins, 0)
    whole, following = owners_of(cuts + 1), spans(begins, cuts + 1)  # for each piece, its act and the span after it
    pieces, is_later, is_earlier = acts[whole], following > begins[whole], following < (begins + cuts)[whole]
    pieces["start"][is_later], pieces["end"][is_earlier] = ends[following[is_later] - 1], starts[following[is_earlier]]
    return pieces[(cuts[whole] == 0) | (pieces["end"] - pieces["start"] >= LEAST_SECONDS)]


def _lanes(acts: Rows) -> np.ndarray:
    """Of one deed, an agent has one act at a time with each hand and part of the body."""
    return (acts["agent"].astype(np.int64) * len(Side) + acts["side"]) * len(Mask) + acts["mask"]


def _index(items: list, item: object) -> int:
    if item not in items:
        items.append(item)
    return items.index(item)
