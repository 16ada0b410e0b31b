"""Inertialization: at a change of motion the new one plays at once, and the step in pose and in velocity dies away.

The offset is a critically damped spring in closed form, so any times can be asked for alone. Its tail is tapered off,
so that from SPAN half-lives on the new motion plays exactly.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from .curves import ramp
from .quaternions import from_vectors, inverse, multiply, to_vectors

HALF_LIFE = 0.12  # s after which half of a step in pose is left
HALVING = 1.67834699  # the x at which (1 + x) exp(-x) is a half
TAPER, SPAN = 2.0, 4.0  # half-lives after a change at which the taper starts and ends
INSTANT = 1 / 120  # s over which a velocity is measured

Pose: TypeAlias = tuple[np.ndarray, np.ndarray]  # rotations (T, B, 4), and any plain values (T, ...) such as shifts
Source: TypeAlias = Callable[[np.ndarray], Pose]  # of times (T,), as `Clip.at` is


class Change(NamedTuple):
    start: float  # s
    source: Source  # what plays from then on; it is asked at the same times as the whole, not from 0
    half_life: float = HALF_LIFE


def decay(offset: ArrayLike, velocity: ArrayLike, elapsed: np.ndarray, half_life: float = HALF_LIFE) -> np.ndarray:
    """(T, ...): what is left of an offset and its velocity, `elapsed` (T,) seconds after a change."""
    elapsed = np.maximum(elapsed, 0).reshape(-1, *[1] * np.ndim(offset))
    damping = HALVING / half_life
    spring = (offset + (velocity + damping * np.asarray(offset)) * elapsed) * np.exp(-damping * elapsed)
    return spring * (1 - ramp(elapsed, TAPER * half_life, SPAN * half_life))


def inertialized(first: Source, changes: Sequence[Change], times: np.ndarray) -> Pose:
    """`first`, and then each of `changes`, which are in order. A change may interrupt one that is under way.

    Rotations keep the sign of the source that plays, and a change to one of the other sign flips them.
    """
    playing = first
    for change in changes:
        playing = _followed(playing, change)
    return playing(np.asarray(times, float))


def _followed(old: Source, change: Change) -> Source:
    def play(times: np.ndarray) -> Pose:
        is_new = times >= change.start
        if not is_new.any():
            return old(times)
        new = _settling(old, change, times[is_new])
        if is_new.all():
            return new
        order = np.argsort(np.argsort(is_new, kind="stable"))
        rotations, values = (np.concatenate(parts)[order] for parts in zip(old(times[~is_new]), new, strict=True))
        return rotations, values

    return play


def _settling(old: Source, change: Change, times: np.ndarray) -> Pose:
    rotations, values = (np.array(part, float) for part in change.source(times))
    near = times < change.start + SPAN * change.half_life
    if near.any():
        old_turns, old_values = old(change.start + np.array([-INSTANT, 0]))
        new_turns, new_values = change.source(change.start + np.array([0, INSTANT]))
        elapsed = times[near] - change.start
        # The old motion is carried on for an instant, since it may itself be cut off at the change.
        onward = multiply(multiply(old_turns[1], inverse(old_turns[0])), old_turns[1])
        gap, next_gap = to_vectors(multiply(np.array([old_turns[1], onward]), inverse(new_turns)))
        next_gap = _beside(next_gap, gap)
        left = decay(gap, (next_gap - gap) / INSTANT, elapsed, change.half_life)
        rotations[near] = multiply(from_vectors(left), rotations[near])
        drift = (old_values[1] - old_values[0] - new_values[1] + new_values[0]) / INSTANT
        values[near] += decay(old_values[1] - new_values[0], drift, elapsed, change.half_life)
    return rotations, values


def _beside(vectors: np.ndarray, others: np.ndarray) -> np.ndarray:
    """The same turns, the long way round where that is nearer to `others`, as it is on passing a half turn."""
    angles = np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-12
    is_far = np.linalg.norm(vectors - others, axis=-1, keepdims=True) > np.pi
    return np.where(is_far, vectors * (1 - 2 * np.pi / angles), vectors)
