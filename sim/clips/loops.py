"""Loops: whether a motion is one, where the best one lies in it, and the closing of a seam."""

from dataclasses import replace

import numpy as np

from ..rigs.angles import shortest
from ..rigs.curves import sampled
from ..rigs.quaternions import continuous, normalized
from .clip import Motion
from .signals import lengths, smoothed
from .trace import PLAN, Trace

SAME_POSE = 0.003  # m
SAME_HEADING = np.radians(12)
WIDEST_SEAM = 1.5  # in frames' worth of movement, between the ends of a cycle
LOOP_TRIES = 120  # frames that are tried as a loop's ends
LENGTH_WORTH = 0.03  # m of misfit at the seam that a loop may have for being as long as it can be
PACE_SECONDS = 0.15  # turns a difference of speed into one of pose
SEAM_SECONDS = 0.15  # on each side of a seam, in which its speeds are matched


def as_cycle(motion: Motion) -> Motion | None:
    """The motion with a last frame that repeats its first, if it is a cycle."""
    trace = Trace(motion)
    shapes = trace.shapes
    if len(shapes) < 4 or abs(shortest(trace.headings[-1] - trace.headings[0])) > SAME_HEADING:
        return None
    onward = (shapes[1] - shapes[0] + shapes[-1] - shapes[-2]) / 2
    gap, gap_ahead = lengths(shapes[0] - shapes[-1]), lengths(shapes[0] - shapes[-1] - onward)
    if min(gap, gap_ahead) > max(SAME_POSE, WIDEST_SEAM * trace.steps[[0, -1]].max()):
        return None
    return motion if gap <= max(gap_ahead, 0.4 * trace.steps[[0, -1]].mean()) else extended(motion)


def extended(motion: Motion) -> Motion:
    """With its first pose once more at the end, as far on as it was going."""
    shifts = motion.shifts
    onward = shifts[-1] + (shifts[1] - shifts[0] + shifts[-1] - shifts[-2]) / 2
    rotations = continuous(np.concatenate([motion.rotations, motion.rotations[:1]]))
    return replace(motion, rotations=rotations, shifts=np.vstack([shifts, shifts[0] + (onward - shifts[0]) * PLAN]))


def thrice(cycle: Motion) -> Motion:
    """Three laps of a cycle, so that the middle one has no ends."""
    laps, frames = np.divmod(np.arange(3 * len(cycle.shifts) - 2), len(cycle.shifts) - 1)
    shifts = cycle.shifts[frames] + np.outer(laps - 1, (cycle.shifts[-1] - cycle.shifts[0]) * PLAN)
    return replace(cycle, rotations=continuous(cycle.rotations[frames]), shifts=shifts)


def resampled(motion: Motion, start: float, end: float, rate: float) -> Motion:
    """The part from `start` to `end`, at the rate nearest to `rate` that has a frame on both."""
    count = max(round((end - start) * rate), 1)
    frames = np.linspace(start, end, count + 1).clip(0, motion.seconds) * motion.rate
    rotations, shifts = normalized(sampled(motion.rotations, frames)), sampled(motion.shifts, frames)
    return replace(motion, rate=count / (end - start), rotations=rotations, shifts=shifts)


def states(trace: Trace) -> np.ndarray:
    """(F, N): each frame's pose and how it is changing."""
    paces = np.gradient(smoothed(trace.shapes, 0.03 * trace.rate), axis=0) * trace.rate
    return np.hstack([trace.shapes, paces * PACE_SECONDS])


def best_loop(trace: Trace, first: int, last: int) -> tuple[int, int]:
    """The two frames between `first` and `last` that are most alike, and half that stretch or more apart."""
    frames = np.unique(np.linspace(first, last, LOOP_TRIES).round().astype(int))
    known = np.column_stack([states(trace)[frames], 0.3 * trace.headings[frames]])
    shares = (frames - frames[:, None]) / max(last - first, 1)
    costs = np.where(shares < 0.5, np.inf, lengths(known - known[:, None]) - LENGTH_WORTH * shares)
    start, end = np.unravel_index(costs.argmin(), costs.shape)
    return int(frames[start]), int(frames[end])


def sealed(motion: Motion) -> Motion:
    """With a last frame that repeats its first, and no jolt between them. What it travelled is taken out."""
    rotations = motion.rotations
    sides = np.where((rotations[0] * rotations[-1]).sum(axis=-1, keepdims=True) < 0, -1, 1)  # after a whole turn
    width = SEAM_SECONDS * motion.rate
    shifts = _sealed(motion.shifts, np.ones(1), width)
    return replace(motion, rotations=normalized(_sealed(rotations, sides, width)), shifts=shifts)


def _sealed(values: np.ndarray, sides: np.ndarray, width: float) -> np.ndarray:
    count = len(values) - 1
    frames = np.arange(count + 1.0).reshape(-1, *[1] * (values.ndim - 1))
    gap = values[-1] - sides * values[0]
    values = values - gap * frames / count / 2 + sides * gap * (1 - frames / count) / 2
    if count < 6:
        return values
    around = np.concatenate([sides * values[-3:-1], values[:3]])
    before, at_seam, after = np.diff(around, 2, axis=0)
    kink = at_seam - np.clip(at_seam, np.minimum(before, after), np.maximum(before, after))
    width = float(np.clip(width, 2, count / 2))
    bump = np.clip(1 - frames / width, 0, 1) ** 3
    return values + kink * (bump + sides * bump[::-1]) / (2 * (1 - bump[1]))
