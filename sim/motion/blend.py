"""The body above the legs: two gaits blended at one phase, then leaned, swayed and lowered."""

from typing import NamedTuple

import numpy as np

from ..jit import Row, Rows, helper, kernel
from ..rigs.algebra import get_turn, multiply, set_turn, unit
from ..rigs.skeleton import PELVIS
from .repertoire import Loops, Repertoire

SWAY = 0.03  # m toward the foot that bears the weight, in steps too small for a gait's own sway
LEVEL_HEAD = 0.6  # share of a lean that the head takes back
WATCH, MOST_NOD = 0.55, 0.25  # radians that the head bows to watch the stairs, for each m/s of climb; at most


class Manner(NamedTuple):
    """How one person differs from the clips."""

    vigor: float  # scales each joint's swing about its mean
    idling: float  # the phase of the stand's loop at the track's start


def blend(repertoire: Repertoire, moments: Rows, manner: Manner, bones: int) -> tuple[np.ndarray, np.ndarray]:
    """The rotations (T, bones, 4) of the first so many bones, and the pelvis's shifts (T, 3)."""
    rotations, shifts = np.zeros((len(moments), bones * 4), np.float32), np.zeros((len(moments), 3))
    _mix(repertoire.gaits, repertoire.loops, moments, manner, rotations, shifts)
    rotations = rotations.reshape(-1, bones, 4)
    _carry(moments, repertoire.skeleton.head, rotations, shifts)
    return rotations, shifts


@kernel
def _mix(gaits: Rows, loops: Loops, moments: Rows, manner: Manner, rotations: np.ndarray, shifts: np.ndarray) -> None:
    table, table_shifts, means = loops
    for frame in range(len(moments)):
        moment = moments[frame]
        slower = min(int(moment.mix), len(gaits) - 2)
        for index in range(slower, slower + 2):
            gait, weight = gaits[index], 1 - abs(moment.mix - index)
            phase = moment.phase if index else manner.idling + moment.time / gait.seconds
            place = (phase - int(phase)) * gait.count
            row, later = gait.first + int(place), place - int(place)
            early, late, mean = (
                weight * manner.vigor * (1 - later),
                weight * manner.vigor * later,
                weight * (1 - manner.vigor),
            )
            for column in range(rotations.shape[1]):
                swung = early * table[row, column] + late * table[row + 1, column]
                rotations[frame, column] += swung + mean * means[index, column]
            for axis in range(3):
                shift = (1 - later) * table_shifts[row, axis] + later * table_shifts[row + 1, axis]
                shifts[frame, axis] += weight * shift


@kernel
def _carry(moments: Rows, head: int, rotations: np.ndarray, shifts: np.ndarray) -> None:
    for frame in range(len(moments)):
        moment = moments[frame]
        for bone in range(rotations.shape[1]):
            w, x, y, z = get_turn(rotations, frame, bone)
            if bone == PELVIS:
                w, x, y, z = multiply(_lean(moment, 1.0, 0.0, 0.0), (w, x, y, z))
            elif bone == head:
                w, x, y, z = multiply(
                    _lean(moment, -LEVEL_HEAD, min(WATCH * abs(moment.climb), MOST_NOD), moment.look), (w, x, y, z)
                )
            set_turn(rotations, frame, bone, unit(w, x, y, z))
        shifts[frame, 1] += SWAY * moment.sway * max(1 - moment.mix, 0.0)
        shifts[frame, 2] -= moment.drop


@helper
def _lean(moment: Row, share: float, nod: float, yaw: float) -> tuple[float, float, float, float]:
    """A small turn, not of unit length."""
    return 1.0, -share * moment.lean_aside / 2, (share * moment.lean_ahead + nod) / 2, yaw / 2
