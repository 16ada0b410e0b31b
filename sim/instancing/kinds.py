"""What sets people's motion apart, as far as a Recording tells without posing them."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..acts import Deed
from ..recording import Recording

STILL, CLIMB = 0.05, 0.3  # m: the most that one who stays put moves, and the least that one who climbs rises
RUN = 2.2  # m/s
LOOKS, GESTURES = (Deed.LOOK, Deed.PAIR), (Deed.PLAY, Deed.PAIR, Deed.REACH)
CUE_BITS = 30


class Kinds(NamedTuple):
    """(N,) for each agent."""

    gazes: np.ndarray
    walks: np.ndarray
    gestures: np.ndarray
    doings: np.ndarray  # equal for those who do the same things, at whatever time and place

    @property
    def cuts(self) -> np.ndarray:
        """Equal for those who are cut alike."""
        return 4 * self.gestures + 2 * self.gazes + self.walks


def kinds_of(recording: Recording) -> Kinds:
    acts, trips, count = recording.acts, recording.trips, len(recording.agents)
    spans = np.fmax.reduce(recording.offsets) - np.fmin.reduce(recording.offsets)
    walks, runs = spans.max(axis=1) > STILL, np.zeros(count, bool)
    seconds = recording.offsets[:: recording.rate, :, :2]
    for before, after in pairwise(seconds):
        runs |= np.hypot(*(after - before).T) > RUN
    gazes, gestures = (
        np.isin(np.arange(count), acts["agent"][np.isin(acts["deed"], deeds)]) for deeds in (LOOKS, GESTURES)
    )
    doings = (walks + 2 * runs + 4 * (spans[:, 2] > CLIMB)).astype(np.int64)
    for table, name, shift, room in ((trips, "kind", 3, 8), (acts, "deed", 11, 16), (acts, "cue", 27, CUE_BITS)):
        np.bitwise_or.at(doings, table["agent"], 1 << shift + table[name].astype(np.int64) % room)
    return Kinds(gazes, walks, gestures, doings)
