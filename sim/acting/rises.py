"""RISE: one who sits springs up before the seat, and sits down again."""

import numpy as np

from ..jit import inlined, kernel
from ..scalars import clamp

SPRINGING, SINKING = 0.7, 0.9  # s


@inlined
def risen(start: float, end: float, time: float) -> float:
    """From 0 seated to 1 standing. An act that is too short for both gets only part of the way, and turns softly."""
    return clamp((time - start) / SPRINGING, 0.0, 1.0) * clamp((end - time) / SINKING, 0.0, 1.0)


@kernel
def risen_at(spans: np.ndarray, times: np.ndarray) -> np.ndarray:
    """(T,) for the starts and ends (R, 2) of one person's acts."""
    shares = np.zeros(len(times))
    for frame in range(len(times)):
        for span in range(len(spans)):
            shares[frame] = max(shares[frame], risen(spans[span, 0], spans[span, 1], times[frame]))
    return shares
