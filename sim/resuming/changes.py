"""Compares two shots, to find until when they go the same way.

A difference in anything that is not named here counts from the beginning, so a new field needs no work to be safe.
"""

import dataclasses
import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from ..crowd_settings import CrowdSettings
from ..directions import Behavior, Thing, frames_at
from ..entries import Camera, Entrance
from ..heroes import Hero
from ..recording import Recording
from ..shot import Shot

FORESIGHT = 1.0  # seconds: nothing looks further ahead at the shot's end, or at what is keyed
_KEYED = {(Thing, "track"), (Thing, "properties"), (Hero, "boxes"), (Camera, "views"), (Behavior, "values")}
# These only tell who comes when, which shows in the cast.
_FOR_DUES = {(CrowdSettings, "delay"), (CrowdSettings, "entry"), (Entrance, "rates"), (Entrance, "bursts")}
_NOT_FOR_DEALING = {(Behavior, "values")}
_NUMBERS = int, float, np.number  # a parameter that is left at its default is None


class Change:
    """Parameters that are not keyed, and who comes when, are left to the caller: the plans and the cast tell."""

    def __init__(self, old: Shot, new: Shot) -> None:
        self.old, self.new = old, new
        self.is_alike = True  # a run of the old one has all that it takes to go on as the new one
        self.is_dealt_alike = old.seconds == new.seconds and old.events == new.events
        self.since = min((time for _, time in set(old.events) ^ set(new.events)), default=math.inf)  # s
        if old.seconds != new.seconds:
            self.since = min(self.since, old.seconds - FORESIGHT, new.seconds - FORESIGHT)
        self.twins: dict[int, Any] = {}  # the new one's parts, by the ids of the old one's
        self._taken: set[int] = set()
        self._compare(old, dataclasses.replace(new, seconds=old.seconds, events=old.events), (Shot, ""), True)
        self.twins[id(old)] = new

    def _compare(self, old: Any, new: Any, field: tuple[type, str], is_dealt: bool) -> None:
        if field in _FOR_DUES:
            self.is_dealt_alike &= are_same(old, new) if isinstance(old, np.ndarray) else bool(np.all(old == new))
        elif isinstance(old, np.ndarray) and isinstance(new, np.ndarray):
            self._compare_arrays(old, new, field, is_dealt)
        elif dataclasses.is_dataclass(old) and type(old) is type(new) and not isinstance(old, Recording):
            self._compare_records(old, new, is_dealt)
        elif isinstance(old, Mapping) and isinstance(new, Mapping):
            for key in old.keys() | new.keys():
                self._compare(old.get(key), new.get(key), field, is_dealt)
        elif isinstance(old, tuple | list) and isinstance(new, tuple | list) and len(old) == len(new):
            for pair in zip(old, new, strict=True):
                self._compare(*pair, field, is_dealt)
        elif not are_same(old, new):
            is_number = all(value is None or isinstance(value, _NUMBERS) for value in (old, new))
            self.is_alike &= is_number and field == (Behavior, "values")
            self.is_dealt_alike &= not is_dealt

    def _compare_records(self, old: Any, new: Any, is_dealt: bool) -> None:
        if isinstance(old, Thing | Hero):  # one object is the same wherever it is named
            if self.twins.get(id(old), new) is not new or (id(old) in self.twins) != (id(new) in self._taken):
                self.is_alike = False
            elif id(old) in self.twins and not is_dealt:
                return
            self._taken.add(id(new))
        self.twins[id(old)] = new
        for name in (field.name for field in dataclasses.fields(old)):
            field = type(old), name
            self._compare(getattr(old, name), getattr(new, name), field, is_dealt and field not in _NOT_FOR_DEALING)

    def _compare_arrays(self, old: np.ndarray, new: np.ndarray, field: tuple[type, str], is_dealt: bool) -> None:
        is_same = are_same(old, new)
        self.is_dealt_alike &= is_same or not is_dealt
        if field in _KEYED and min(len(old), len(new)) > 1 and (old.dtype, old.shape[1:]) == (new.dtype, new.shape[1:]):
            self.is_alike &= self.twins.get(id(old), new) is new
            if not is_same or self.old.seconds != self.new.seconds:
                self._compare_tracks(old, new, field)
        else:
            self.is_alike &= is_same
        self.twins[id(old)] = new

    def _compare_tracks(self, old: np.ndarray, new: np.ndarray, field: tuple[type, str]) -> None:
        count, rate = min(len(old), len(new)), self.new.steering.rate
        times = np.arange(int(min(self.old.seconds, self.new.seconds) * rate) + 1) / rate
        places = frames_at(old, times / self.old.seconds)
        is_same = (_bytes(old[:count]) == _bytes(new[:count])).all(axis=1)
        # Whatever has a place is laid out where it is on the first frame.
        self.is_alike &= bool(is_same[0]) or field[0] is Behavior
        is_changed = places != frames_at(new, times / self.new.seconds)
        is_changed |= places > (count if is_same.all() else is_same.argmin()) - 1
        if is_changed.any():
            since = times[is_changed.argmax()] - FORESIGHT
            self.since = min(self.since, since if since > 0 else -math.inf)  # a pre-roll reads the first frame


def are_same(old: Any, new: Any) -> bool:
    """Bit for bit, of arrays, plain values and collections of them. Anything else must be one object."""
    if old is new or type(old) is not type(new):
        return old is new
    if isinstance(old, np.ndarray):
        return (old.dtype, old.shape) == (new.dtype, new.shape) and old.tobytes() == new.tobytes()
    if isinstance(old, dict):
        return are_same([*old.items()], [*new.items()])
    if isinstance(old, tuple | list):
        return len(old) == len(new) and all(map(are_same, old, new))
    return _is_plain(old) and bool(old == new)


def _bytes(track: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(track).view(np.uint8).reshape(len(track), -1)


def _is_plain(value: object) -> bool:
    """Whether two that are equal are the same to a simulation."""
    return value is None or isinstance(value, (*_NUMBERS, np.bool_, str, frozenset, range))
