"""A locked crowd: its people do what they did in an earlier Recording, and the others are simulated round them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .acts import NOTHING, Deed
from .errors import FootfallError
from .recording import Recording

RUN_UP = 2.0  # seconds of a pre-roll in which locked people come to their first places, at their first velocities


@dataclass(frozen=True, eq=False)
class Lock:
    name: str
    key: int
    recording: Recording  # of the whole simulation that it was locked in
    profile: str  # the name of that whose floor it walked on
    mode: str = "AREA"  # of its placement
    skipped: int = 0  # samples of the Recording before the shot's first frame; the same for all locks of a shot
    fellows: frozenset[int] = frozenset()  # the keys of the other crowds that are locked as this Recording has them

    @property
    def rows(self) -> np.ndarray:
        """Its agents in the Recording."""
        return np.flatnonzero(self.recording.agents["crowd"] == self.key)

    @property
    def acts(self) -> np.ndarray:
        return acts_of(self.recording, self.key)

    def places(self, rows: np.ndarray, sample: int) -> np.ndarray:
        """(N, 3) m from the Recording's origin, at a sample of the shot. NaN for one who is not there."""
        offsets, sample = self.recording.offsets, sample + self.skipped
        if sample >= len(offsets):
            return np.full((len(rows), 3), np.nan)
        here = offsets[max(sample, 0), rows].astype(float)
        if sample < 0:
            step = np.nan_to_num(offsets[min(1, len(offsets) - 1), rows] - here)
            here[:, :2] += step[:, :2] * max(sample, -RUN_UP * self.recording.rate)
        return here


def acts_of(recording: Recording, key: int) -> np.ndarray:
    return recording.acts[recording.agents["crowd"][recording.acts["agent"]] == key]


def bound_to(recording: Recording, key: int) -> set[int]:
    """The keys of the other crowds whose people are partners of this one's, or handle the same props."""
    crowds, own, handlings = recording.agents["crowd"], acts_of(recording, key), recording.handlings
    partners = own["partner"][(own["deed"] == Deed.PAIR) & (own["partner"] != NOTHING)]
    sharers = handlings["agent"][np.isin(handlings["prop"], own["prop"][own["prop"] != NOTHING])]
    return set(np.unique(crowds[np.r_[partners, sharers]]).tolist()) - {key}


def check_locks(locks: Sequence[Lock]) -> None:
    """Nobody may be left to shake hands with the air."""
    for lock in locks:
        if loose := sorted(bound_to(lock.recording, lock.key) - lock.fellows):
            raise FootfallError(
                f'"{lock.name}" is locked, and its people pair up or share props with those of '
                f'"{lock.recording.crowds[loose[0]]}", which is off or is not locked with it: '
                f'switch that on, or unlock "{lock.name}"'
            )
