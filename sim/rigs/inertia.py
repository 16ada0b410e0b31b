"""Inertialization: at a change of motion the new one plays at once, and the step in pose and in velocity dies away.

The offset is a critically damped spring in closed form, so any times can be asked for alone. It is of the third order,
so it sets off with no jolt. Its tail is tapered off, so that from SPAN half-lives on the new motion plays exactly.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from .curves import ramp
from .quaternions import from_vectors, inverse, multiply, to_vectors

HALF_LIFE = 0.12  # s after which half of a step in pose is left
BRAKING = 0.15  # s: the longest half-life for a step in velocity, which would swing a limb far out in a slow change
HALVING = 2.67406031  # the x at which (1 + x + x^2 / 2) exp(-x) is a half
TAPER, SPAN = 2.0, 4.0  # half-lives after a change at which the taper starts and ends
INSTANT = 1 / 120  # s over which a velocity is measured
MOMENT = np.array([0, INSTANT])

Pose: TypeAlias = tuple[np.ndarray, np.ndarray]  # rotations (T, B, 4), and any plain values (T, ...) such as shifts
Source: TypeAlias = Callable[[np.ndarray], Pose]  # of times (T,), as `Clip.at` is


class Change(NamedTuple):
    start: float  # s
    source: Source  # what plays from then on; it is asked at the same times as the whole, not from 0
    half_life: float = HALF_LIFE


class Offset(NamedTuple):
    """The old motion less the new, at a change."""

    turns: np.ndarray  # (B, 3) axes times angles
    spin: np.ndarray  # (B, 3) their change in a second
    values: np.ndarray
    drift: np.ndarray  # their change in a second


def decay(offset: ArrayLike, velocity: ArrayLike, elapsed: np.ndarray, half_life: float = HALF_LIFE) -> np.ndarray:
    """(T, ...): what is left of an offset and its velocity, `elapsed` (T,) seconds after a change."""
    elapsed = np.maximum(elapsed, 0).reshape(-1, *[1] * np.ndim(offset))
    damped, braked = elapsed * (HALVING / half_life), elapsed * (HALVING / min(half_life, BRAKING))
    spring = offset * ((1 + damped + damped * damped / 2) * np.exp(-damped))
    spring = spring + velocity * (elapsed * (1 + braked) * np.exp(-braked))
    return spring * (1 - ramp(elapsed, TAPER * half_life, SPAN * half_life))


def offset_of(old: Pose, new: Pose) -> Offset:
    """From two motions, each at the time of a change plus MOMENT."""
    turns, values = to_vectors(multiply(old[0], inverse(new[0]))), old[1] - new[1]
    spin = (_beside(turns[1], turns[0]) - turns[0]) / INSTANT
    return Offset(turns[0], spin, values[0], (values[1] - values[0]) / INSTANT)


def settled(pose: Pose, offset: Offset, elapsed: np.ndarray, half_life: float = HALF_LIFE) -> Pose:
    """The new motion with what is left of an offset, `elapsed` (T,) seconds after the change."""
    rotations, values = (np.array(part, float) for part in pose)
    near = elapsed < SPAN * half_life
    left = decay(offset.turns, offset.spin, elapsed[near], half_life)
    rotations[near] = multiply(from_vectors(left), rotations[near])
    values[near] += decay(offset.values, offset.drift, elapsed[near], half_life)
    return rotations, values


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
    pose, elapsed = change.source(times), times - change.start
    if (elapsed >= SPAN * change.half_life).all():
        return pose
    turns, values = old(change.start + np.array([-INSTANT, 0]))
    # The old motion is carried on for an instant, since it may itself be cut off at the change.
    onward = multiply(multiply(turns[1], inverse(turns[0])), turns[1])
    carried = np.array([turns[1], onward]), np.array([values[1], 2 * values[1] - values[0]])
    return settled(pose, offset_of(carried, change.source(change.start + MOMENT)), elapsed, change.half_life)


def _beside(vectors: np.ndarray, others: np.ndarray) -> np.ndarray:
    """The same turns, the long way round where that is nearer to `others`, as it is on passing a half turn."""
    angles = np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-12
    is_far = np.linalg.norm(vectors - others, axis=-1, keepdims=True) > np.pi
    return np.where(is_far, vectors * (1 - 2 * np.pi / angles), vectors)
