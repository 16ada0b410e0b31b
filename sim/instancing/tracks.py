"""Where instances are on each frame, laid out so that one frame is quick to read however many there are."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

HIDDEN = -1  # in place of an entry
BATCH_POSES = 12_000  # that are made at once
LEAST_USE = 0.6  # share of a batch's frames that its people are present on

SLOT = np.dtype(  # one instance
    [
        ("agent", np.int32),
        ("size", np.float32),
        ("first", np.int32),  # the frames that it holds before and after
        ("last", np.int32),
        ("start", np.int32),  # its row of the track on a frame is `start + frame * stride`
        ("stride", np.int32),
    ]
)


class Batch(NamedTuple):
    """People who are posed together."""

    members: np.ndarray  # (A,) indices
    frames: np.ndarray  # (T,) that cover all their lives


def batches(firsts: np.ndarray, lasts: np.ndarray, kinds: np.ndarray) -> Iterator[Batch]:
    """Of those of one kind who live on about the same frames."""
    lengths = lasts - firsts + 1
    order, members, low, high, used = np.lexsort((firsts, np.log2(lengths).astype(int), kinds)), list[int](), 0, 0, 0
    for member, first, last in zip(order.tolist(), firsts[order].tolist(), lasts[order].tolist(), strict=True):
        poses = (max(high, last) - min(low, first) + 1) * (len(members) + 1)
        if members and (
            kinds[member] != kinds[members[0]] or poses > BATCH_POSES or used + last - first + 1 < LEAST_USE * poses
        ):
            yield Batch(np.array(members), np.arange(low, high + 1))
            members = []
        low, high, used = (min(low, first), max(high, last), used) if members else (first, last, 0)
        used += last - first + 1
        members.append(member)
    if members:
        yield Batch(np.array(members), np.arange(low, high + 1))


class Track:
    """Batch after batch, and in each frame after frame."""

    def __init__(self) -> None:
        self._slots: list[np.ndarray] = []
        self._columns: tuple[list[np.ndarray], ...] = [], [], []
        self._length = 0

    def add(self, agents: np.ndarray, ends: np.ndarray, sizes: np.ndarray, frame: int, *columns: np.ndarray) -> None:
        """With places (A, T, 3), turns (A, T, 4) and entries (A, T), from a frame on."""
        slots = np.zeros(len(agents), SLOT)
        slots["agent"], slots["size"], slots["stride"], (slots["first"], slots["last"]) = (
            agents,
            sizes,
            len(agents),
            ends.T,
        )
        slots["start"] = self._length + np.arange(len(agents)) - frame * len(agents)
        self._slots.append(slots)
        for parts, values, kind in zip(self._columns, columns, (np.float32, np.float32, np.int32), strict=True):
            parts.append(np.ascontiguousarray(values.swapaxes(0, 1), kind).reshape(-1, *values.shape[2:]))
        self._length += columns[-1].size

    @property
    def slots(self) -> np.ndarray:
        return np.concatenate(self._slots)

    def take(self) -> list[np.ndarray]:
        """The whole columns, which the track then lets go of."""
        columns, self._columns = self._columns, ([], [], [])
        return [np.concatenate(parts) for parts in columns]
