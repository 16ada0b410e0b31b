"""Which way a body faces along its track."""

import math

import numpy as np

from ..jit import Rows, helper, inlined
from ..rigs.algebra import ease, swivel
from ..scalars import clamp
from .moments import FIDGET, HEAD_ON, RATE, SIDESTEP, SOFT, velocity

ASKEW, BACKWARD = 0.6, 2.4  # radians from the heading at which travel becomes awkward, and is plainly backward
LONGEST_ASKEW = 2.0  # m of awkward travel for which someone turns to face the way
HASTE = 7.0  # times over that the part of it beyond the pace of a sidestep counts
NEARLY_AHEAD = 0.2  # the tangent of an angle that two terms of a series give well enough


@helper
def face_travel(track: Rows) -> None:
    """Nobody goes sideways or backward at a walking pace: turn the body from its heading toward its way."""
    end, turns = 0, False
    for index in range(len(track)):
        speed, offset = _travel(track, index)
        if index >= end:
            end, turns = _awkward_stretch(track, index) if _is_awkward(speed, offset) else (index, False)
        share = ease(speed, SIDESTEP, HEAD_ON) * (1 - ease(abs(offset), math.pi / 2, BACKWARD))
        track[index].facing += offset if turns else share * offset


@helper
def _awkward_stretch(track: Rows, start: int) -> tuple[int, bool]:
    """The end of a stretch of sideways or backward travel, and whether it is worth turning for.

    It is judged as a whole, because half a turn from backing up would be a crab's walk.
    """
    effort = 0.0
    for index in range(start, len(track)):
        speed, offset = _travel(track, index)
        if not _is_awkward(speed, offset):
            return index, effort > LONGEST_ASKEW
        effort += (speed + HASTE * max(speed - SIDESTEP, 0.0)) / RATE
    return len(track), effort > LONGEST_ASKEW


@inlined
def _is_awkward(speed: float, offset: float) -> bool:
    return speed >= 2 * FIDGET and abs(offset) >= ASKEW


@inlined
def _travel(track: Rows, index: int) -> tuple[float, float]:
    """The speed, and the angle from the facing to the way."""
    x, y = velocity(track, index, SOFT)
    ahead, aside = swivel(x, y, -track[index].facing)
    slant = aside / ahead if abs(aside) < NEARLY_AHEAD * ahead else math.nan
    return math.sqrt(x * x + y * y), math.atan2(aside, ahead) if math.isnan(slant) else slant - slant**3 / 3


@helper
def unwrap(track: Rows) -> None:
    for index in range(1, len(track)):
        track[index].facing = track[index - 1].facing + _shortest(track[index].facing - track[index - 1].facing)


@inlined
def _shortest(turn: float) -> float:
    return turn - math.tau * math.floor(turn * (1 / math.tau) + 0.5)


@helper
def limit_turning(track: Rows, most: float, late: np.ndarray) -> None:
    """Spread a turn that is quicker than `most` radians a moment evenly before and after its time."""
    facing = track[0].facing
    for index in range(len(track)):
        facing = late[index] = clamp(track[index].facing, facing - most, facing + most)
    facing = track[len(track) - 1].facing
    for index in range(len(track) - 1, -1, -1):
        facing = clamp(track[index].facing, facing - most, facing + most)
        track[index].facing = (facing + late[index]) / 2
