"""Values over frames: smoothing them, and finding the stretches in which something holds."""

import math

import numpy as np

from .clip import Spans


def smoothed(values: np.ndarray, frames: float, is_loop: bool = False) -> np.ndarray:
    """A Gaussian blur along the first axis, whose deviation is `frames`. A loop's last row repeats its first."""
    if len(values) < 3 or frames < 0.3:
        return values
    reach = math.ceil(2.5 * frames)
    weights = np.exp(-0.5 * (np.arange(-reach, reach + 1) / frames) ** 2)
    if is_loop:
        padded = values[np.arange(-reach, len(values) + reach) % (len(values) - 1)]
    else:
        padded = np.pad(values, [(reach, reach), *[(0, 0)] * (values.ndim - 1)], "reflect", reflect_type="odd")
    return np.lib.stride_tricks.sliding_window_view(padded, len(weights), axis=0) @ (weights / weights.sum())


def wave(phases: np.ndarray) -> np.ndarray:
    return np.cos(math.tau * phases)


def lengths(vectors: np.ndarray) -> np.ndarray:
    return np.sqrt(np.einsum("...i,...i", vectors, vectors))


def stretches(holds: np.ndarray, bridge: float = 0) -> list[tuple[int, int]]:
    """The first and last frame of each run of True. Gaps of up to `bridge` frames do not end one."""
    frames = np.flatnonzero(holds)
    if not len(frames):
        return []
    breaks = np.flatnonzero(np.diff(frames) > bridge + 1)
    return list(zip(frames[np.append(0, breaks + 1)].tolist(), frames[np.append(breaks, -1)].tolist(), strict=True))


def longest(holds: np.ndarray, bridge: float = 0) -> tuple[int, int]:
    return max(stretches(holds, bridge), key=lambda stretch: stretch[1] - stretch[0], default=(0, 0))


def within(spans: Spans, times: np.ndarray, period: float = math.inf) -> np.ndarray:
    """(T,) bool. Spans come round again after a `period`."""
    starts, ends = np.reshape(spans, (-1, 2)).T
    since = times[:, None] - starts + 1e-6
    return (since % period <= ends - starts + 2e-6).any(axis=1)


def clipped(spans: Spans, start: float, end: float) -> Spans:
    return tuple((max(low, start), min(high, end)) for low, high in spans if high > start and low < end)
