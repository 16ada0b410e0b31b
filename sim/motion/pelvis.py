"""The height of the body: carried smoothly over its footprints, and lowered where a leg would not reach."""

import math

import numpy as np

from ..jit import Rows, kernel
from .algebra import blur, get_turn
from .legs import STRAIGHTEST, hip_place
from .skeleton import PELVIS

CARRY = 6  # moments: the radius over which the support is smoothed
EASE_DOWN = 4  # and the drop
MARGIN = CARRY + 2 * EASE_DOWN + 2  # moments at each end of a run of them whose height depends on more
WIDEST = 0.75  # of a leg's length: the body does not sink after a foot that is farther off in plan


@kernel
def carry_pelvis(
    moments: Rows, legs: Rows, feet: Rows, rotations: np.ndarray, shifts: np.ndarray, spare: np.ndarray
) -> None:
    """Fill in the support and drop of consecutive moments, from feet and a pelvis that were posed without them."""
    count = len(moments)
    for index in range(count):
        moments[index].support = (feet[index, 0].ground + feet[index, 1].ground) / 2
    blur(moments.support, CARRY, spare)
    for index in range(count):
        needed = 0.0
        for side in range(len(legs)):
            leg, foot = legs[side], feet[index, side]
            x, y, z = hip_place(leg, get_turn(rotations, index, PELVIS), shifts, index)
            reach = STRAIGHTEST * (leg.upper + leg.lower)
            apart = min((x - foot.x) ** 2 + (y - foot.y) ** 2, (WIDEST * reach) ** 2)
            excess = z + moments[index].support - foot.z - math.sqrt(reach * reach - apart)
            needed = max(needed, foot.load * excess)
        spare[index] = needed
    for index in range(count):  # widened by as much as it is then smoothed, so that it never falls short
        drop = 0.0
        for near in range(max(index - EASE_DOWN + 1, 0), min(index + EASE_DOWN, count)):
            drop = max(drop, spare[near])
        moments[index].drop = drop
    blur(moments.drop, EASE_DOWN, spare)
