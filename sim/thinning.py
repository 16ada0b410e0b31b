"""Curves with a value on every frame, as fewer linear keys.

Keys are chosen within blocks that begin on fixed frames, so any whole blocks give the same curve alone as among all.
"""

import math

import numpy as np

from .jit import helper, kernel

BLOCK = 32  # frames
GRAIN = 2.0**-17  # all values are multiples of this, so that noise does not make a still channel vary
LEAST_SCALAR = 0.5  # a quaternion's w at a turn of 120 degrees


def blocks_round(frames: range, whole: range) -> range:
    """The frames of `whole` on which the keys for some of them depend."""
    first, last = frames[0] // BLOCK * BLOCK, -(-frames[-1] // BLOCK) * BLOCK
    return range(max(first, whole.start), min(last + 1, whole.stop))


@kernel
def fill_turns(bases: np.ndarray, rotations: np.ndarray, values: np.ndarray) -> None:
    """Fill (4B, T) with the quaternions (T, B, 4) times each bone's matrix (B, 4, 4).

    Each is scaled until its w is 1, as far as a turn of 120 degrees. It is the same turn, with a curve less.
    """
    turn = np.empty(4)
    for bone in range(len(bases)):
        for frame in range(len(rotations)):
            for row in range(4):
                turn[row] = 0
                for column in range(4):
                    turn[row] += bases[bone, row, column] * rotations[frame, bone, column]
            scale = 1 / (GRAIN * max(abs(turn[0]), LEAST_SCALAR))
            for row in range(4):
                values[4 * bone + row, frame] = np.rint(turn[row] * scale) * GRAIN


@kernel
def thin(values: np.ndarray, tolerances: np.ndarray, first_frame: int) -> tuple[np.ndarray, np.ndarray, int]:
    """Keys (K, 2) within each tolerance (C,) of values (C, T), where each channel's start (C + 1,), and how many go.

    A channel that comes out constant has one key. Any other keeps every frame's if its tolerance is 0.
    """
    channels, frames = values.shape
    keys, starts, dropped = np.empty((channels * frames, 2), np.float32), np.zeros(channels + 1, np.int64), 0
    for channel in range(channels):
        own, curve, tolerance = keys[starts[channel] :], values[channel], tolerances[channel]
        varies = _varies(curve, frames)
        if tolerance > 0:
            count = _thin_curve(curve, tolerance, first_frame, own, varies)
        else:
            count = frames if varies else 1
            for index in range(count):
                own[index, 0], own[index, 1] = first_frame + index, curve[index]
        count = count if _varies(own[:, 1], count) else 1
        starts[channel + 1] = starts[channel] + count
        dropped += (frames - count + (count == 1)) if varies else 0
    return keys[: starts[channels]], starts, dropped


@helper
def _varies(curve: np.ndarray, count: int) -> bool:
    index = 1
    while index < count and curve[index] == curve[0]:
        index += 1
    return index < count


@helper
def _thin_curve(curve: np.ndarray, tolerance: float, first_frame: int, keys: np.ndarray, varies: bool) -> int:
    """The ends of blocks are rounded, so that a channel that hardly moves has the same value at all of them."""
    step, last = 2.0 ** math.floor(math.log2(tolerance)), len(curve) - 1
    at, value, count = 0, np.rint(curve[0] / step) * step, 1
    keys[0, 0], keys[0, 1] = first_frame, value
    while varies and at < last:
        end = min(at + BLOCK - (first_frame + at) % BLOCK, last)
        at, value = _next_key(curve, tolerance, at, value, end, np.rint(curve[end] / step) * step)
        if count > 1 and keys[count - 2, 1] == keys[count - 1, 1] == value:
            count -= 1
        keys[count, 0], keys[count, 1] = first_frame + at, value
        count += 1
    return count


@helper
def _next_key(
    curve: np.ndarray, tolerance: float, start: int, value: float, end: int, end_value: float
) -> tuple[int, float]:
    """The farthest that one line reaches. `low` and `high` bound the slopes that pass near all values so far."""
    low, high, found, found_value = -np.inf, np.inf, start, value
    for index in range(start + 1, end + 1):
        target, frames = (end_value if index == end else float(curve[index])), index - start
        if low <= (target - value) / frames <= high:
            found, found_value = index, target
        low = max(low, (curve[index] - tolerance - value) / frames)
        high = min(high, (curve[index] + tolerance - value) / frames)
        if low > high:
            break
    return found, found_value
