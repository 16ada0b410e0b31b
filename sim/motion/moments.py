"""A moment: all that is known of a body at one time of its track."""

import numpy as np

from ..jit import Rows, inlined, kernel
from ..scalars import clamp

RATE = 30.0  # moments a second
LEAD_IN = 66  # moments before and after the life, in which the person carries on, so as to appear in mid-stride
# Radii of smoothing, in moments. A helper would be compiled again for each plain integer that it is called with.
NEXT, SHARP, SOFT, BROAD = np.array([1, 5, 8, 12])
FIDGET = 0.12  # m/s
SIDESTEP, HEAD_ON = 0.45, 0.95  # m/s: up to the first the body keeps its heading; from the second it faces its way

MOMENT = np.dtype(
    [
        (name, float)
        for name in (
            "time",  # s from the track's start
            "x",  # m, in the floor's space
            "y",
            "floor",  # m: the ground there, treads and all
            "facing",  # radians, never wrapped
            "heading",  # the recorded one, from which the facing is made
            "speed",  # m/s
            "aside",  # m/s to the left
            "climb",  # m/s upward
            "mix",  # of gaits
            "clock",  # strides that the travel so far calls for
            "idle",  # the weight of the idle clip, in someone who stands for a while
            "restraint",  # the share of its gait's swing that the body leaves out, in steps that are quicker
            "lean_ahead",  # radians
            "lean_aside",
            "look",  # radians that the head is turned to the left
            "phase",  # strides taken; this and sway come from the steps
            "sway",  # toward the left foot at 1
            "support",  # m: the height that the body stands on; this and drop come from the feet
            "drop",  # m that the pelvis is lowered
            "hike",  # radians that its left side is raised under an upright trunk
        )
    ]
)


def moments_at(track: Rows, times: np.ndarray) -> Rows:
    """(T,) MOMENT on a quadratic B-spline."""
    moments = np.empty(len(times), MOMENT)
    _resample(_table_of(track), times, _table_of(moments))
    return moments


def _table_of(moments: Rows) -> np.ndarray:
    return np.frombuffer(moments).reshape(len(moments), -1)


@kernel
def _resample(table: np.ndarray, times: np.ndarray, result: np.ndarray) -> None:
    for frame in range(len(times)):
        index = clamp(times[frame] * RATE, 1.0, len(table) - 2.0)
        row = int(index + 0.5)
        before, after = (0.5 - index + row) ** 2 / 2, (0.5 + index - row) ** 2 / 2
        for field in range(table.shape[1]):
            value = table[row, field]
            change = before * (table[row - 1, field] - value) + after * (table[row + 1, field] - value)
            result[frame, field] = value + change


@inlined
def velocity(track: Rows, index: int, reach: int) -> tuple[float, float]:
    before, after = track[max(index - reach, 0)], track[min(index + reach, len(track) - 1)]
    rate = 1 / (after.time - before.time)
    return (after.x - before.x) * rate, (after.y - before.y) * rate
