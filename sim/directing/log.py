"""Notes acts as they happen, with the cues, props and targets that they name."""

import dataclasses
from typing import Any

import numpy as np

from ..acts import ACT, NOTHING, Deed, Prop
from ..behavior.runs import Clock
from ..directions import Thing
from ..jit import Rows
from ..recording import Recording


class Log:
    """Agents are rows of the steering's state."""

    def __init__(self, origin: np.ndarray) -> None:
        self.origin = origin
        self.cues: list[str] = []
        self.props: list[Prop] = []
        self.targets: list[Thing] = []
        self._batches = [np.zeros(0, ACT)]

    def note(self, deed: Deed, rows: np.ndarray, start: Any, end: Any, **fields: Any) -> None:
        """`fields` are those of ACT, with a value each or one for all."""
        acts: Rows = np.zeros(len(rows), ACT)
        acts["agent"], acts["deed"], acts["start"], acts["end"] = rows, deed, start, end
        for name, values in (dict.fromkeys(("cue", "partner", "target", "prop"), NOTHING) | fields).items():
            acts[name] = values
        self._batches.append(acts)

    def added_to(self, recording: Recording, columns: np.ndarray, clock: Clock) -> Recording:
        """`columns` has each row's agent in the Recording."""
        acts, samples = np.concatenate(self._batches), len(recording.offsets)
        acts["agent"] = columns[acts["agent"]]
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

    def add_props(self, things: list[Thing], are_copies: bool) -> np.ndarray:
        sizes = {thing: np.ptp(thing.points, axis=0).tolist() for thing in set(things)}
        self.props += [Prop(thing.name, sizes[thing], are_copies) for thing in things]
        return np.arange(len(self.props) - len(things), len(self.props))


def _index(items: list, item: object) -> int:
    if item not in items:
        items.append(item)
    return items.index(item)
