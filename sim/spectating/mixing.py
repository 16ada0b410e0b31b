"""A seated body at any times: its loop, its rise and its gestures, mixed from rows of postures."""

import math

import numpy as np

from ..acting.rises import risen
from ..acting.seats import SITTING_UP
from ..jit import Row, Rows, float32, helper, inlined
from ..rigs.algebra import ease, read
from ..rigs.inertia import SPAN, decay
from .columns import FEET, FOOT_COLUMNS, RESTS, ROTATIONS, SHIFT

FADE_STEPS = 64
FADE = decay(1.0, 0.0, np.linspace(0, SPAN, FADE_STEPS + 1), 1.0)  # what is left of a change of clip


@helper
def seatedness(sitter: Row, rises: np.ndarray, time: float) -> float:
    """From 0 standing to 1 seated."""
    most = 0.0
    for rise in range(sitter.rises[0], sitter.rises[1]):
        most = max(most, risen(rises[rise, 0], rises[rise, 1], time))
    return 1 - most


@helper
def mix_posture(postures: np.ndarray, sitter: Row, plays: Rows, time: float, share: float, row: np.ndarray) -> None:
    """Fill `row` for one who is `share` of the way down on the seat."""
    tables, seated = sitter.tables, ease(share, 0.0, 1.0)
    upright, rising = float32(seated * _uprightness(sitter, plays, time)), float32(1.0)
    for column in range(len(row)):
        row[column] = upright * postures[tables.upright, column]
    _add(postures, tables.rise, share, rising, row)
    if seated > 0:
        _add(postures, tables.loop, (time - sitter.zero) / sitter.second, float32(seated), row)
    if seated < 1:
        _add(postures, tables.idle, (time - sitter.idle_zero) / sitter.second, float32(1 - seated), row)
    for index in range(sitter.plays[0], sitter.plays[1]):
        if plays[index].start < time < plays[index].end:
            _play(postures, plays[index], time, float32(seated), row)
    row[SHIFT + 2] += seated * sitter.lift
    for side in range(2):
        for axis in range(2):
            row[FEET + side * FOOT_COLUMNS + axis] += sitter.feet[side, axis]


@helper
def unpack(row: np.ndarray, frame: int, rotations: np.ndarray, shifts: np.ndarray, feet: np.ndarray) -> None:
    """Into one frame of rotations (T, B, 4), shifts (T, 3) and the numbers of the feet (T, 2 FOOT_COLUMNS)."""
    for axis in range(3):
        shifts[frame, axis] = row[SHIFT + axis]
    for column in range(RESTS - FEET):
        feet[frame, column] = row[FEET + column]
    for bone in range(rotations.shape[1]):
        at = ROTATIONS + 4 * bone
        w, x, y, z = row[at], row[at + 1], row[at + 2], row[at + 3]
        scale = float32(1) / math.sqrt(w * w + x * x + y * y + z * z)
        rotations[frame, bone, 0], rotations[frame, bone, 1] = scale * w, scale * x
        rotations[frame, bone, 2], rotations[frame, bone, 3] = scale * y, scale * z


@inlined
def _uprightness(sitter: Row, plays: Rows, time: float) -> float:
    """One who leans on the knees sits up for what the hands do."""
    total = 0.0
    for index in range(sitter.plays[0], sitter.plays[1]):
        begun = ease(time - plays[index].start, -SITTING_UP / 2, SITTING_UP / 2)
        total += (1 - total) * begun * ease(plays[index].over - time, -SITTING_UP / 2, SITTING_UP / 2)
    return total


@inlined
def _place(run: Row, time: float) -> tuple[int, float]:
    """The row before a time, and the share of the way to the next."""
    share = time / run.seconds
    share = share - math.floor(share) if run.is_loop else min(max(share, 0.0), 1.0)
    whole = min(int(share * (run.count - 1)), run.count - 2)
    return run.first + whole, float32(share * (run.count - 1) - whole)


@inlined
def _add(postures: np.ndarray, run: Row, time: float, weight: float, row: np.ndarray) -> None:
    at, share = _place(run, time)
    later = weight * share
    earlier = weight - later
    for column in range(len(row)):
        row[column] += earlier * postures[at, column] + later * postures[at + 1, column]


@inlined
def _play(postures: np.ndarray, play: Row, time: float, seated: float, row: np.ndarray) -> None:
    entered = 1 - read(FADE, FADE_STEPS * (time - play.start) / (SPAN * play.half_life))
    weight = float32(entered * read(FADE, FADE_STEPS * (time - play.leave) / (play.end - play.leave)))
    at, share = _place(play.tables.run, (time - play.zero) / play.second)
    low, high, sitting, standing = play.tables.seated, play.tables.standing, weight * seated, weight - weight * seated
    for column in range(len(row)):
        played = postures[at, column] + share * (postures[at + 1, column] - postures[at, column])
        row[column] += (sitting * postures[low, column] + standing * postures[high, column]) * (played - row[column])
