"""A character's clips after analysis, as the tables that kernels read.

From here on, lengths and times are the body's own: those of a person of the skeleton's size. A larger person covers
the world's metres in fewer of its own, and swings its limbs more slowly, by the root of its size.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..jit import Rows

SECTION = 32  # samples in each of a step's three sections: push, swing and settle
PUSH, SWING, SETTLE, DONE = 0.0, 1.0, 2.0, 3.0  # the stage of a step at which each begins
STAGES = np.linspace(0, DONE, 3 * SECTION + 1)
SWUNG = np.clip(STAGES - SWING, 0, 1)  # the share of the swing at each

GAIT = np.dtype(
    [
        ("speed", float),  # m/s; the first gait is the shuffle of someone who hardly moves
        ("stride", float),  # m, two steps
        ("cadence", float),  # strides a second
        ("duty", float),  # share of a stride for which a foot is on the ground
        ("settle", float),  # share from its landing until it lies flat and bears the weight
        ("lead", float),  # share from its landing until the body is over it
        ("width", float),  # m, of a footprint from the middle
        ("splay", float),  # radians that the toes point out
        ("slack", float),  # share of a leg's length that is kept in hand, lest its knee snap straight
        ("stagger", float),  # m that the left foot is ahead of its place, and the right behind
        ("turn", float),  # radians that both feet point to the left
    ]
)

CURVE = np.dtype(
    [
        ("pitch", float),  # radians, toes up
        ("progress", float),  # of the ankle from where it leaves to where it lands
        ("lift", float),  # m, of the ankle above that line
    ]
)


LOOP = np.dtype(
    [
        ("first", np.int64),  # its rows in the table of poses; row first + count repeats the first
        ("count", np.int64),
        ("seconds", float),
        ("share", float),  # the weights of the loops up to this one, as a share of all
    ]
)


class Cycle(NamedTuple):
    """One clip, in place. In a gait, the left foot lands at the start and the right at the middle."""

    gait: Rows  # () GAIT
    curve: Rows  # (3 * SECTION + 1,) CURVE: a foot through one step
    rotations: np.ndarray  # (F, B, 4); the last frame repeats the first, and the legs are at rest
    shifts: np.ndarray  # (F, 3) m
    seconds: float
    weight: float
    longest: float = 0  # m: the longest stride that the legs could take in it without a crouch


class Loops(NamedTuple):
    """Several cycles in one table."""

    rows: Rows  # (G,) LOOP
    rotations: np.ndarray  # (F, B * 4) float32
    shifts: np.ndarray  # (F, 3) m
    means: np.ndarray  # (G, B * 4) float32: each loop's mean rotations


class Repertoire(NamedTuple):
    """How one person gets about."""

    gaits: Rows  # (G,) GAIT, by speed. A mix is a fractional index into them
    curves: Rows  # (G, 3 * SECTION + 1) CURVE
    loops: Loops  # of the gaits
    idles: Loops


def loops_of(cycles: Sequence[Cycle]) -> Loops:
    rows: Rows = np.zeros(len(cycles), LOOP)
    tables = [cycle.rotations.reshape(len(cycle.shifts), -1) for cycle in cycles]
    rows["count"], rows["seconds"] = [len(table) - 1 for table in tables], [cycle.seconds for cycle in cycles]
    rows["first"] = np.cumsum(rows["count"] + 1) - rows["count"] - 1
    totals = np.cumsum([cycle.weight for cycle in cycles])
    rows["share"] = totals / (totals[-1] or 1)
    means = np.array([table[:-1].mean(axis=0) for table in tables], np.float32)
    shifts = np.concatenate([cycle.shifts for cycle in cycles], dtype=float)
    return Loops(rows, np.concatenate(tables, dtype=np.float32), shifts, means)
