"""Applies a list of edits. It takes time by the people who are edited, and works out again only what has changed."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from ..recording import Recording
from .applying import Floors, Movers, applied
from .changes import Deal, Duplicate, Dye, Edit, Hide, Wear
from .edited import Edited, Report, Troupe
from .excerpts import NEVER, Excerpt, joined, taken, whole
from .identities import FIRST_COPY, from_text, identities_in, parts_of

Made = TypeVar("Made")

NOWHERE, SIMULATED = -1, 0  # in place of a layer: one who is hidden or not there; one who has not been edited
FEW = 200  # people up to which a layer is shown together with others


class Editor:
    """Each edit makes a layer: its people as it leaves them. A person's home is the last layer that has them."""

    def __init__(self, recording: Recording) -> None:
        self.recording, self._whole, self._codes = recording, whole(recording), identities_in(recording.agents)
        self._order = np.argsort(self._codes, kind="stable")
        self._sorted = self._codes[self._order]
        self._appears = recording.agents["first"] <= recording.agents["last"]
        self._kept: dict[Hashable, Any] = {}
        self._earlier: dict[Hashable, Any] = {}

    def apply(self, edits: Sequence[Edit], floors: Floors, movers: Movers = ()) -> Edited:
        self._earlier, self._kept = self._kept, {}
        self._begin(edits)
        reports = [self._apply(edit, floors, movers) for edit in edits]
        latest = [self._taken(number, slots) for number, slots in self._homes_of(np.flatnonzero(self._homes > 0))]
        is_plain = (self._homes[: len(self._codes)] == SIMULATED) | ~self._appears
        troupes = self._troupes(latest, is_plain)
        self._earlier = {}
        return Edited(self.recording, is_plain, latest, troupes, self._identities, self._homes != NOWHERE, reports)

    def _begin(self, edits: Sequence[Edit]) -> None:
        ends = (edit.change.first + len(from_text(edit.people)) for edit in edits if isinstance(edit.change, Duplicate))
        copies = np.full(max(ends, default=0), NOWHERE)
        self._layers, self._identities = [self._whole], np.r_[self._codes, copies]
        self._homes = np.r_[np.where(self._appears, SIMULATED, NOWHERE), copies]
        self._slots = np.arange(len(self._homes))

    def _apply(self, edit: Edit, floors: Floors, movers: Movers) -> Report:
        codes = from_text(edit.people)
        rows = self._once(("rows", edit.people), lambda: self._rows_of(codes))
        rows = rows[(rows >= 0) & (rows < len(self._homes))]
        rows = rows[np.isin(self._identities[rows], codes)]
        gone, rows = len(codes) - len(rows), rows[self._homes[rows] != NOWHERE]
        if isinstance(edit.change, Hide):
            self._homes[rows] = NOWHERE
        if isinstance(edit.change, Hide | Deal | Dye | Wear) or not len(rows):
            return Report(edit, gone, rows, rows)
        sources = tuple(self._taken(number, slots) for number, slots in self._homes_of(rows))
        before = self._once(sources, lambda: joined(sources))
        key = edit.change, edit.people, before, movers, *floors.items()
        after, notes = self._once(key, lambda: applied(edit, before, floors, len(self._codes), movers))
        rows, agents = after.roles["row"], after.recording.agents[: len(after)]
        self._homes[rows] = np.where(agents["first"] <= agents["last"], len(self._layers), NOWHERE)
        self._slots[rows], self._identities[rows] = np.arange(len(rows)), identities_in(agents)
        self._layers.append(after)
        return Report(edit, gone, before.roles["row"], rows, notes, before, after)

    def _rows_of(self, codes: np.ndarray) -> np.ndarray:
        """Where each is, if it is anywhere. A duplicate's row follows from its ordinal."""
        places, ordinals = np.searchsorted(self._sorted, codes), parts_of(codes)[1]
        simulated = np.where(np.r_[self._sorted, -1][places] == codes, np.r_[self._order, -1][places], NOWHERE)
        return np.unique(np.where(ordinals >= FIRST_COPY, len(self._codes) + ordinals - FIRST_COPY, simulated))

    def _homes_of(self, rows: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
        """Each layer that is home to some of the rows, and their slots in it."""
        rows = rows[np.argsort(self._homes[rows], kind="stable")]
        numbers, firsts = np.unique(self._homes[rows], return_index=True)
        return zip(numbers.tolist(), map(np.sort, np.split(self._slots[rows], firsts[1:])), strict=False)

    def _taken(self, number: int, slots: np.ndarray) -> Excerpt:
        layer = self._layers[number]
        if number != SIMULATED and len(slots) == len(layer):
            return layer
        return self._once((layer, slots.tobytes()), lambda: taken(layer, slots))

    def _troupes(self, latest: Sequence[Excerpt], is_plain: np.ndarray) -> list[Troupe]:
        small, groups = tuple(one for one in latest if len(one) <= FEW), [(one,) for one in latest if len(one) > FEW]
        troupes = [self._once(is_plain.tobytes(), lambda: _troupe(self._whole, is_plain))]
        return troupes + [self._joined_troupe(group) for group in (*groups, small) if group]

    def _joined_troupe(self, group: tuple[Excerpt, ...]) -> Troupe:
        return self._once(("troupe", group), lambda: _troupe(joined(group)))

    def _once(self, key: Hashable, make: Callable[[], Made]) -> Made:
        """What the last application made is kept, if this one needs it too."""
        if key not in self._kept:
            self._kept[key] = self._earlier[key] if key in self._earlier else make()
        return self._kept[key]


def _troupe(excerpt: Excerpt, is_shown: np.ndarray | bool = True) -> Troupe:
    agents = excerpt.recording.agents.copy()
    agents["last"][len(excerpt) :] = NEVER
    agents["last"][: len(excerpt)] = np.where(is_shown, agents["last"][: len(excerpt)], NEVER)
    return Troupe(replace(excerpt.recording, agents=agents), excerpt.roles["row"])
