"""The body above the legs: two gaits blended at one phase, or an idle, then leaned, swayed and lowered."""

from typing import NamedTuple

import numpy as np

from ..draws import GOLDEN
from ..jit import Row, Rows, float32, helper, inlined, kernel
from ..rigs.algebra import Turn, ease, get_turn, multiply, set_turn
from ..rigs.skeleton import NO_BONE, PELVIS, Skeleton
from .repertoire import Loops, Repertoire

SWAY = 0.03  # m toward the foot that bears the weight, in steps too small for a gait's own sway
LEVEL_HEAD = 0.6  # share of a lean that the head takes back
WATCH, MOST_NOD = 0.4, 0.15  # radians that the head bows to watch the stairs, for each m/s of climb; at most
SPELL, CHANGE = (14.0, 30.0), 1.3  # s: the range of how long people keep to one idle, and the time to take up the next
LONG_AGO = 977.0  # s: as long as anyone may have idled before the shot, which sets all their loops apart


class Manner(NamedTuple):
    """How one person differs from the clips."""

    vigor: float  # scales each joint's swing about its mean
    lean: float  # scales the trunk's leaning: a body that is tall for its legs needs less
    idle: float  # from 0 to 1: deals the first idle
    idling: float  # from 0 to 1: deals the idles' timing


class Trunk(NamedTuple):
    """The bones that balance the pelvis, where they are posed."""

    spine: int = NO_BONE  # the lowest
    head: int = NO_BONE


def trunk_of(skeleton: Skeleton) -> Trunk:
    lowest = skeleton.head
    while skeleton.parents[lowest] > PELVIS:
        lowest = skeleton.parents[lowest]
    return Trunk(lowest, skeleton.head)


def blend(
    repertoire: Repertoire, moments: Rows, manner: Manner, trunk: Trunk, bones: int
) -> tuple[np.ndarray, np.ndarray]:
    """The rotations (T, bones, 4) of the first so many bones, and the pelvis's shifts (T, 3)."""
    rotations, shifts = np.zeros((len(moments), bones, 4), np.float32), np.zeros((len(moments), 3))
    _blend(repertoire.loops, repertoire.idles, moments, manner, trunk, rotations, shifts)
    return rotations, shifts


@kernel
def _blend(
    loops: Loops, idles: Loops, moments: Rows, manner: Manner, trunk: Trunk, rotations: np.ndarray, shifts: np.ndarray
) -> None:
    _mix(loops, idles, moments, manner, rotations.reshape(len(moments), -1), shifts)
    _carry(moments, manner.lean, trunk, rotations, shifts)
    _normalize(rotations.reshape(-1))


@helper
def _mix(loops: Loops, idles: Loops, moments: Rows, manner: Manner, table: np.ndarray, shifts: np.ndarray) -> None:
    spell = SPELL[0] + manner.idling * (SPELL[1] - SPELL[0])
    for frame in range(len(moments)):
        moment = moments[frame]
        if moment.idle < 1:
            slower = min(int(moment.mix), len(loops.rows) - 2)
            for index in range(slower, slower + 2):
                weight = (1 - abs(moment.mix - index)) * (1 - moment.idle)
                _add(loops, index, moment.phase, weight, manner.vigor * (1 - moment.restraint), (table, shifts), frame)
        if moment.idle > 0:
            time = moment.time + manner.idling * LONG_AGO
            spells = moment.time / spell + manner.idling * LONG_AGO % 1
            changed = ease(spells % 1, 1 - CHANGE / spell, 1.0)
            for later in range(2 if changed > 0 else 1):
                index = _dealt(idles.rows, (manner.idle + GOLDEN * (int(spells) + later)) % 1)
                weight = moment.idle * (changed if later else 1 - changed)
                _add(idles, index, time / idles.rows[index].seconds, weight, 1.0, (table, shifts), frame)


@inlined
def _add(
    loops: Loops, index: int, phase: float, weight: float, vigor: float, pose: tuple[np.ndarray, np.ndarray], frame: int
) -> None:
    (rows, table, table_shifts, means), (rotations, shifts) = loops, pose
    place = (phase - int(phase)) * rows[index].count
    row, later = rows[index].first + int(place), place - int(place)
    early, late = float32(weight * vigor * (1 - later)), float32(weight * vigor * later)
    mean = float32(weight * (1 - vigor))
    sums, before, after, middle = rotations[frame], table[row], table[row + 1], means[index]
    for column in range(len(sums)):
        sums[column] += early * before[column] + late * after[column] + mean * middle[column]
    for axis in range(3):
        shifts[frame, axis] += weight * ((1 - later) * table_shifts[row, axis] + later * table_shifts[row + 1, axis])


@helper
def _dealt(rows: Rows, share: float) -> int:
    index = 0
    while index + 1 < len(rows) and rows[index].share < share:
        index += 1
    return index


@helper
def _carry(moments: Rows, lean: float, trunk: Trunk, rotations: np.ndarray, shifts: np.ndarray) -> None:
    for frame in range(len(moments)):
        moment = moments[frame]
        set_turn(rotations, frame, PELVIS, multiply(_lean(moment, lean, 0.0, 0.0), get_turn(rotations, frame, PELVIS)))
        if trunk.head > PELVIS:
            nod = _lean(moment, -lean * LEVEL_HEAD, lean * min(WATCH * abs(moment.climb), MOST_NOD), moment.look)
            set_turn(rotations, frame, trunk.head, multiply(nod, get_turn(rotations, frame, trunk.head)))
            if moment.hike != 0:
                for bone, roll in ((PELVIS, moment.hike / 2), (trunk.spine, -moment.hike / 2)):
                    set_turn(rotations, frame, bone, multiply((1.0, roll, 0.0, 0.0), get_turn(rotations, frame, bone)))
        shifts[frame, 1] += SWAY * moment.sway * max(1 - moment.mix, 0.0)
        shifts[frame, 2] -= moment.drop


@inlined
def _lean(moment: Row, share: float, nod: float, yaw: float) -> Turn:
    """A small turn, not of unit length."""
    return 1.0, -share * moment.lean_aside / 2, (share * moment.lean_ahead + nod) / 2, yaw / 2


@helper
def _normalize(turns: np.ndarray) -> None:
    """Quaternions in one flat row, a form that the compiler vectorizes."""
    for index in range(len(turns) // 4):
        w, x, y, z = turns[4 * index], turns[4 * index + 1], turns[4 * index + 2], turns[4 * index + 3]
        scale = float32(1) / np.sqrt(w * w + x * x + y * y + z * z)
        turns[4 * index], turns[4 * index + 1] = w * scale, x * scale
        turns[4 * index + 2], turns[4 * index + 3] = y * scale, z * scale
