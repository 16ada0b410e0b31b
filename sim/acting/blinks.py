"""Blinks: at random, when the gaze shifts far, and for good in a fall. Everyone with lids blinks, so it is a kernel."""

import math

import numpy as np

from ..jit import helper, kernel
from ..rigs.algebra import ease
from ..rigs.skeleton import BLINK, Skeleton

SLOT = 1.0  # s: each holds a blink or none
CHANCE = 0.28  # of one, which makes 17 a minute
CLOSED, OPENING, OPEN = 0.07, 0.125, 0.28  # s from its start; the lids are shut for longer than a frame at 24 a second
NO_SHIFTS = np.zeros(0)


def blink(
    skeleton: Skeleton,
    look: int,
    times: np.ndarray,
    rotations: np.ndarray,
    shifts: np.ndarray = NO_SHIFTS,
    shut: float = math.inf,
) -> None:
    """Close the lids in rotations (T, B, 4), also at the sorted times of `shifts` of gaze, and from `shut` on."""
    for lid in skeleton.lids:
        blink_lid(look, times, shifts, shut, lid, rotations)


@kernel
def blink_lid(look: int, times: np.ndarray, shifts: np.ndarray, shut: float, lid: int, rotations: np.ndarray) -> None:
    stagger, following = SLOT * _hashed(look, -1000), 0
    for frame in range(len(times)):
        time = times[frame]
        slot = math.floor((time + stagger) / SLOT)
        share, chance = ease(time - shut, 0.0, OPEN), _hashed(look, slot) / CHANCE
        if chance < 1:
            share = max(share, _closure(time + stagger - slot * SLOT - chance * (SLOT - OPEN)))
        while following > 0 and shifts[following - 1] > time:
            following -= 1
        while following < len(shifts) and shifts[following] <= time:
            following += 1
        for shift in range(max(following - 2, 0), following):
            share = max(share, _closure(time - shifts[shift]))
        if share > 0:
            half = math.atan2(rotations[frame, lid, 2], rotations[frame, lid, 0])
            half += share * (BLINK / 2 - half)
            rotations[frame, lid, 0], rotations[frame, lid, 2] = math.cos(half), math.sin(half)
            rotations[frame, lid, 1] = rotations[frame, lid, 3] = 0


@helper
def _closure(elapsed: float) -> float:
    return ease(elapsed, 0.0, CLOSED) - ease(elapsed, OPENING, OPEN)


@helper
def _hashed(look: int, slot: int) -> float:
    """From 0 to below 1. Every product fits in 63 bits."""
    state = (look + slot * 0x3C6EF35F) & 0xFFFFFFFF
    for _ in range(3):
        state = ((state ^ (state >> 15)) * 0x2C1B3C6D + look) & 0xFFFFFFFF
    return state / 2**32
