"""People as they outlast a simulation: a crowd's key and an ordinal, as one number, and many of them as text."""

import functools
from collections.abc import Iterable

import numpy as np

from ..errors import FootfallError

FIRST_COPY = 2_140_000_000  # the ordinal of the first duplicate, beyond those of any crowd and its bursts
LONGEST_RUN = 4_000_000
_BITS = 32


def codes_of(crowds: np.ndarray | int, ordinals: np.ndarray) -> np.ndarray:
    return (np.asarray(crowds, np.int64) << _BITS) + ordinals


def identities_in(agents: np.ndarray) -> np.ndarray:
    return codes_of(agents["crowd"], agents["ordinal"])


def parts_of(codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The crowds' keys, and the ordinals."""
    return codes >> _BITS, codes & (2**_BITS - 1)


def from_pairs(pairs: Iterable[tuple[int, int]]) -> np.ndarray:
    """Sorted, and each once."""
    return np.unique(codes_of(*np.array(list(pairs), np.int64).reshape(-1, 2).T))


def to_text(codes: np.ndarray) -> str:
    """Such as "0:3-7 0:12 2:5"."""
    if not len(codes := np.unique(codes)):
        return ""
    firsts = np.flatnonzero(np.r_[True, np.diff(codes) != 1])
    crowds, starts = parts_of(codes[firsts])
    runs = zip(crowds.tolist(), starts.tolist(), np.diff(np.r_[firsts, len(codes)]).tolist(), strict=True)
    return " ".join(f"{crowd}:{start}" + (f"-{start + count - 1}" if count > 1 else "") for crowd, start, count in runs)


@functools.lru_cache(maxsize=1024)
def from_text(text: str) -> np.ndarray:
    """Sorted, each once, and not to be changed."""
    crowds, starts, ends = np.array([_run(word) for word in text.split()], np.int64).reshape(-1, 3).T
    counts = ends - starts + 1
    codes = np.unique(
        np.repeat(codes_of(crowds, starts) - np.cumsum(counts) + counts, counts) + np.arange(counts.sum())
    )
    codes.flags.writeable = False
    return codes


def _run(word: str) -> tuple[int, int, int]:
    crowd, _, ordinals = word.partition(":")
    start, _, end = ordinals.partition("-")
    is_plain = all(part.isdecimal() for part in (crowd.removeprefix("-"), start, end or start))
    run = (int(crowd), int(start), int(end or start)) if is_plain else None
    if not (run and 0 <= run[2] - run[1] < LONGEST_RUN and max(abs(run[0]), run[2]) < 2 ** (_BITS - 1)):
        raise FootfallError(f'"{word}" names nobody: give a crowd\'s key and ordinals in it, such as 0:3-7')
    return run
