"""Takes out of a motion what the recording put in: a pose before the take, jitter, and poor wrists, soles and toes."""

from dataclasses import replace

import numpy as np

from ..rigs.arms import close_hand
from ..rigs.quaternions import (
    ACROSS,
    AHEAD,
    UP,
    about,
    between,
    continuous,
    from_vectors,
    inverse,
    multiply,
    normalized,
    rotate,
    to_vectors,
)
from .clip import Motion
from .signals import lengths, smoothed
from .trace import Trace

LEAP, LEAP_RATIO = 0.08, 6  # m that a pose changes in one frame, and times more than in those after it
MOST_POSED = 3  # frames of a T-pose before a take
JITTER_RATIO = 2.4  # of fourth differences to second ones: about 3.4 in pure noise, and under 1.5 in movement
JITTER_SECONDS, LEAST_BLUR = 0.02, 0.8  # of the blur that removes it, and in frames
RELAXED = 0.28  # share of a fist
WRIST_BEND, WRIST_TWIST = np.radians(32), np.radians(25)  # the most that is believed of a captured wrist
TOE_FLEX = np.radians(45)
MOST_BOW = np.radians(5)
RESTING = 0.25  # m/s, under which an ankle is at rest
MOST_SOLE_ERROR = np.radians(35)


def cleaned(motion: Motion) -> Motion:
    """With as many frames, and at least two."""
    frames = np.arange(max(len(motion.shifts), 2)).clip(_first_frame(motion), len(motion.shifts) - 1)
    motion = replace(motion, rotations=continuous(motion.rotations[frames]), shifts=motion.shifts[frames])
    if _jitters(motion):
        blur = max(JITTER_SECONDS * motion.rate, LEAST_BLUR)
        rotations, shifts = normalized(smoothed(motion.rotations, blur)), smoothed(motion.shifts, blur)
        motion = replace(motion, rotations=rotations, shifts=shifts)
    return _tamed(motion) if motion.is_captured else motion


def looking_ahead(motion: Motion) -> Motion:
    """With the neck and the head upright on the whole. In a capture they are off by how the markers were worn."""
    skeleton, rotations = motion.skeleton, motion.rotations.copy()
    for bone in (*skeleton.neck, skeleton.head):
        aheads = rotate(Trace(replace(motion, rotations=rotations)).turns[:, bone], AHEAD)
        pitch = np.median(np.arcsin(aheads[:, 2].clip(-1, 1)))
        rotations[:, bone] = multiply(rotations[:, bone], about(ACROSS, pitch - pitch.clip(-MOST_BOW, MOST_BOW)))
    return replace(motion, rotations=rotations)


def lead_in(motion: Motion) -> float:
    """The seconds before the take itself."""
    return _first_frame(motion) / motion.rate


def _first_frame(motion: Motion) -> int:
    count = 4 * MOST_POSED
    if len(motion.shifts) < count:
        return 0
    trace = Trace(replace(motion, rotations=motion.rotations[:count], shifts=motion.shifts[:count]))
    steps = trace.steps + lengths(np.diff(trace.hips, axis=0))
    leaps = np.flatnonzero(steps[:MOST_POSED] > max(LEAP, LEAP_RATIO * np.median(steps[MOST_POSED:])))
    return int(leaps.max(initial=-1)) + 1


def _jitters(motion: Motion) -> bool:
    if len(motion.shifts) < 24:
        return False
    ankles = Trace(motion).joints[:, [leg.foot for leg in motion.skeleton.legs]]
    second, fourth = (np.median(lengths(np.diff(ankles, order, axis=0))) for order in (2, 4))
    return bool(fourth > JITTER_RATIO * second + 1e-5)


def _tamed(motion: Motion) -> Motion:
    skeleton, rotations, trace = motion.skeleton, motion.rotations.copy(), Trace(motion)
    for side, arm in enumerate(skeleton.arms):
        if len(arm.fingers) < 2:  # a capture that has no fingers has two or three markers on a hand
            along = normalized(skeleton.joints[arm.hand] - skeleton.joints[arm.fore])
            _tame_wrist(rotations[:, arm.fore], rotations[:, arm.hand], along)
            close_hand(skeleton, side, rotations, RELAXED)
    for leg in () if skeleton.is_quadruped else skeleton.legs:
        rotations[:, leg.foot] = multiply(rotations[:, leg.foot], _sole_error(trace, leg.foot))
    trace = Trace(replace(motion, rotations=rotations))
    for leg in () if skeleton.is_quadruped else skeleton.legs:
        rotations[:, leg.toe] = _toes(trace, leg.foot, leg.toe)
    return replace(motion, rotations=continuous(rotations))


def _tame_wrist(fore: np.ndarray, hand: np.ndarray, along: np.ndarray) -> None:
    """Ease the wrist's bend to a limit, and pass to the forearm the twist that a wrist cannot make."""
    swings = between(along, rotate(hand, along))
    twists = to_vectors(multiply(inverse(swings), hand)) @ along
    passed = about(along, twists - WRIST_TWIST * np.tanh(twists / WRIST_TWIST))
    bends = to_vectors(swings)
    angles = lengths(bends)[:, None] / WRIST_BEND + 1e-9
    fore[:] = multiply(fore, passed)
    hand[:] = multiply(inverse(passed), multiply(from_vectors(bends * np.tanh(angles) / angles), about(along, twists)))


def _sole_error(trace: Trace, foot: int) -> np.ndarray:
    """The turn that lays a sole flat while its ankle is low and at rest."""
    ankles = trace.joints[:, foot]
    speeds = lengths(np.gradient(ankles, axis=0)) * trace.rate
    is_flat = (speeds < max(RESTING, np.quantile(speeds, 0.08))) & (trace.statures > 0.75)
    is_flat &= ankles[:, 2] < ankles[:, 2].min() + 0.04
    up = np.median(rotate(inverse(trace.turns[is_flat, foot]), UP), axis=0) if is_flat.any() else UP
    return between(UP, up if up[2] > np.cos(MOST_SOLE_ERROR) else UP)


def _toes(trace: Trace, foot: int, toe: int) -> np.ndarray:
    """Toes that are straight, but where the ground bends them."""
    ahead, up = (rotate(trace.turns[:, foot], axis)[:, 2] for axis in (AHEAD, UP))
    heights = trace.joints[:, toe, 2] - np.quantile(trace.joints[:, toe, 2], 0.2)
    flex = np.clip(-np.arctan2(ahead, up), 0, TOE_FLEX) * np.clip(1.2 - heights / 0.06, 0, 1)
    return about(ACROSS, -smoothed(flex, JITTER_SECONDS * trace.rate))
