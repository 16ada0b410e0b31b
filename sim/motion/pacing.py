"""The gait, the cadence and the lean along a track, and when it idles."""

import math

import numpy as np

from ..jit import Rows, helper, inlined
from ..rigs.algebra import read, swivel
from ..scalars import clamp
from .moments import BROAD, NEXT, RATE, SIDESTEP, SOFT, velocity

# The most that one stride covers; more takes quicker steps.
STRIDE_TURN, STRIDE_ASIDE, STRIDE_BACK = 1.7, 0.33, 0.7  # radians, then m
QUICKEST = 1.9  # strides a second
HURRY = 0.12  # more strides a second for each m/s^2
SLOPE_HURRY, STEEP = 0.9, 0.2  # strides shorten by this share of the grade, up to that grade
LEAN_PUSH, LEAN_UP, LEAN_DOWN, MOST_LEAN = 0.045, 0.24, 0.07, 0.2  # radians for each m/s^2; each m/s of climb; at most
LOITER, SHORTEST_IDLE = 0.3, 48  # m/s and moments: someone who is slower for longer idles
LOOK_AHEAD, MOST_LOOK = 9, 0.6  # the head turns this many moments before the body, by so many radians at most


@helper
def pace(track: Rows, gaits: Rows, stride_climb: float, foresight: int) -> None:
    """Choose gaits by speed and run the clock at their cadence, which advances it by distance over stride.

    Strides shorten so many moments of `foresight` before a climb.
    """
    clock, last = 0.0, len(track) - 1
    for index in range(len(track)):
        moment, before, after = track[index], max(index - 1, 0), min(index + 1, last)
        (early_x, early_y), (late_x, late_y) = velocity(track, before, NEXT), velocity(track, after, NEXT)
        cosine, sine = swivel(RATE / 2, 0.0, moment.facing)
        push = cosine * (late_x - early_x) + sine * (late_y - early_y)
        swerve = cosine * (late_y - early_y) - sine * (late_x - early_x)
        ahead = (cosine * (late_x + early_x) + sine * (late_y + early_y)) * (1 / RATE)
        moment.aside = (cosine * (late_y + early_y) - sine * (late_x + early_x)) * (1 / RATE)
        moment.speed = math.sqrt(ahead * ahead + moment.aside * moment.aside)
        moment.mix = mix_for(gaits.speed, ahead)
        moment.lean_ahead = clamp(
            LEAN_PUSH * push + max(LEAN_UP * moment.climb, -LEAN_DOWN * moment.climb), -MOST_LEAN, MOST_LEAN
        )
        moment.lean_aside = clamp(LEAN_PUSH * swerve, -MOST_LEAN, MOST_LEAN)
        coming = track[min(index + LOOK_AHEAD, last)].facing - moment.facing
        moment.look = coming / math.sqrt(1 + coming * coming * (1 / MOST_LOOK**2))
        turning = abs(track[after].facing - track[before].facing) * RATE / 2
        needed = max(turning * (1 / STRIDE_TURN), abs(moment.aside) * (1 / STRIDE_ASIDE))
        climb = max(abs(moment.climb), abs(track[min(index + foresight, last)].climb))
        needed = max(needed, max(-ahead * (1 / STRIDE_BACK), climb / stride_climb))
        cadence = read(gaits.cadence, moment.mix)
        if ahead > gaits[len(gaits) - 1].speed:
            cadence *= math.sqrt(ahead / gaits[len(gaits) - 1].speed)
        cadence *= 1 + SLOPE_HURRY * min(abs(moment.climb) / (moment.speed + SIDESTEP), STEEP)
        hurried = max(cadence, min(max(needed, cadence + HURRY * abs(push)), QUICKEST))
        clock += hurried * (1 / RATE)
        moment.clock, moment.restraint = clock, 1 - cadence / hurried


@helper
def mark_idling(track: Rows) -> None:
    """An idle begins after the stop and ends before the start, so that nobody sets off with folded arms."""
    start = 0
    for index in range(len(track) + 1):
        if index == len(track) or track[index].speed > LOITER:
            if index - start > SHORTEST_IDLE:
                for still in range(start + SOFT, index - BROAD):
                    track[still].idle = 1
            start = index + 1


@inlined
def mix_for(values: np.ndarray, value: float) -> float:
    """The fractional index at which rising values reach `value`."""
    for index in range(1, len(values)):
        if value < values[index]:
            return index - 1 + max(value - values[index - 1], 0.0) / max(values[index] - values[index - 1], 1e-9)
    return len(values) - 1.0
