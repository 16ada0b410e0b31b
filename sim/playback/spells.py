"""A schedule while it is made: stretches of time, each laid over those before it."""

import bisect
import itertools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..clips.clip import Clip
from .rehearsals import Gesture

FOREVER = 1e6  # s
FADE, SHORTEST = 0.3, 0.08  # s: of a change of clip, as a rule; and of a spell that is played at all
LONGER = 1.2  # the ratio of a stride to the one before, from which that would run a step ahead within a fade


class Spell(NamedTuple):
    """A clip is at `phase + per_second * time + per_metre * distance` of its length."""

    start: float  # s
    end: float
    clip: Callable[[], Clip]  # which is made only if the spell is played
    phase: float
    per_second: float = 0
    per_metre: float = 0
    fade: float = FADE  # s in which it comes in
    fade_out: float = FADE  # and in which what lies beneath comes back
    with_gesture: "Callable[[Spell, Gesture, Spell], Spell] | None" = None  # given the gesture's own timing
    strides: int = 0  # in its clip, if that is a gait
    is_standing: bool = False  # with nothing to do
    is_pinned: bool = False  # the path carries the hips to where the bake has them


class Timeline:
    def __init__(self, first: Spell) -> None:
        self.spells = [first]

    def within(self, start: float, end: float) -> list[Spell]:
        """What plays between two times, cut to them."""
        spells = self.spells[self._index(start) : self._index(end) + 1]
        cut = (spell._replace(start=max(spell.start, start), end=min(spell.end, end)) for spell in spells)
        return [spell for spell in cut if spell.start < spell.end]

    def lay(self, spell: Spell) -> None:
        if spell.start < spell.end:
            first, last = self._index(spell.start), self._index(spell.end)
            before, after = self.spells[first]._replace(end=spell.start), self.spells[last]
            if after.start < spell.end or after.is_standing:
                after = after._replace(start=spell.end, fade=spell.fade_out)
            self.spells[first : last + 1] = [one for one in (before, spell, after) if one.start < one.end]

    def played(self, start: float, end: float) -> list[Spell]:
        """With no sliver, and with each fade over before the next begins."""
        spells = self.spells[self._index(start) : self._index(end) + 1]
        spells = [spell for spell in spells[:-1] if spell.end - spell.start > SHORTEST] + spells[-1:]
        played = [spells[0]._replace(start=start, fade=0)]
        for (before, spell), after in zip(itertools.pairwise(spells), [*spells[2:], None], strict=False):
            fade = min(spell.fade, after.start - spell.start) if after else spell.fade
            is_longer = before.per_metre > LONGER * spell.per_metre > 0
            if is_longer and before.strides == spell.strides > 0:  # the old gait fades out on the new one's clock
                played.append(spell._replace(clip=before.clip, fade=0))
            played.append(spell._replace(fade=fade))
        return played

    def _index(self, time: float) -> int:
        return max(bisect.bisect_right(self.spells, time, key=lambda spell: spell.start) - 1, 0)


def timed(start: float, end: float, clip: Callable[[], Clip], zero: float, seconds: float, fade: float = FADE) -> Spell:
    """A clip that begins at the time `zero` and takes so many seconds."""
    return Spell(start, end, clip, -zero / seconds, 1 / seconds, 0, fade, fade)


def blended(
    spells: list[Spell], times: np.ndarray, distances: np.ndarray, read: Callable[[Spell, np.ndarray], np.ndarray]
) -> np.ndarray:
    """(T, ...) what an engine plays of something that `read` gives for a spell at phases from 0 to 1."""

    def values(spell: Spell, rows: slice) -> np.ndarray:
        phases = spell.phase + spell.per_second * times[rows] + spell.per_metre * distances[rows]
        return read(spell, phases % 1 if spell.clip().is_loop else phases.clip(0, 1))

    bounds, parts = [0, *np.searchsorted(times, [spell.start for spell in spells[1:]]).tolist(), len(times)], []
    for index, spell in enumerate(spells):
        parts.append(part := values(spell, rows := slice(*bounds[index : index + 2])))
        if index and spell.fade:
            left = 1 - ((times[rows] - spell.start) / spell.fade).clip(0, 1)
            part += ((values(spells[index - 1], rows) - part).T * left).T
    return np.concatenate(parts)
