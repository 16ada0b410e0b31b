"""A character's clips after analysis, as the tables that kernels read.

From here on, lengths and times are the body's own: those of a person of the skeleton's size. A larger person covers
the world's metres in fewer of its own, and swings its limbs more slowly, by the root of its size.
"""

from typing import NamedTuple

import numpy as np

from ..jit import Rows
from ..rigs.skeleton import Skeleton

SECTION = 32  # samples in each of a step's three sections: push, swing and settle
PUSH, SWING, SETTLE, DONE = 0.0, 1.0, 2.0, 3.0  # the stage of a step at which each begins

GAIT = np.dtype(
    [
        ("speed", float),  # m/s; the first gait is the stand
        ("stride", float),  # m, two steps
        ("cadence", float),  # strides a second
        ("duty", float),  # share of a stride for which a foot is on the ground
        ("settle", float),  # share from its landing until it lies flat and bears the weight
        ("lead", float),  # share from its landing until the body is over it
        ("width", float),  # m, of a footprint from the middle
        ("splay", float),  # radians that the toes point out
        ("seconds", float),  # the length of its loop
        ("first", np.int64),  # its loop's rows in the table of poses; row first + count repeats the first
        ("count", np.int64),
    ]
)

CURVE = np.dtype(
    [
        ("pitch", float),  # radians, toes up
        ("progress", float),  # of the ankle from where it leaves to where it lands
        ("lift", float),  # m, of the ankle above that line
    ]
)


class Loops(NamedTuple):
    """Every gait's loop, in place. The left foot lands at its start and the right at its middle."""

    rotations: np.ndarray  # (F, B * 4)
    shifts: np.ndarray  # (F, 3) m
    means: np.ndarray  # (G, B * 4): each loop's mean rotations


class Repertoire(NamedTuple):
    skeleton: Skeleton
    legs: Rows  # (2,) LEG
    gaits: Rows  # (G,) GAIT, by speed. A mix is a fractional index into them
    curves: Rows  # (G, 3 * SECTION + 1) CURVE: a foot through one step
    loops: Loops
