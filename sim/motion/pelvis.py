"""The height of the body: carried smoothly over its footprints, and lowered where a leg would not reach."""

import math

import numpy as np

from ..jit import Rows, kernel
from ..rigs.algebra import blur, get_turn, read
from ..rigs.legs import STRAIGHTEST, hip_place
from ..rigs.skeleton import PELVIS
from ..scalars import clamp
from .moments import RATE
from .stance import nimbleness

CARRY, EASE_DOWN = np.array([6, 3])  # moments: the radii over which the support and the drop are smoothed
SINK = 2.2 / RATE**2  # m per moment squared: the parabola along which the body dips to a low point and out of it
CUSHION = 0.009  # m more: smoothing takes some off a dip, and a knee that only just reaches would snap
STRAIN = 0.013  # of a leg's length, kept in hand as it leaves or meets another level
UPRIGHT = 0.04  # m: hips that are no lower than in the neutral stand by more are not in a crouch
HIKE, MOST_HIKE = 1.2, 0.5  # radians for each m that one ankle is higher, and at most, with which stubby legs climb
LONGEST_DIP = 10  # moments
WIDEST = 0.75  # of a leg's length: the body does not sink after a foot that is farther off in plan


@kernel
def carry_pelvis(
    moments: Rows, gaits: Rows, legs: Rows, feet: Rows, rotations: np.ndarray, shifts: np.ndarray, spare: np.ndarray
) -> None:
    """Fill in the support and drop of consecutive moments, from feet and a pelvis that were posed without them."""
    count = len(moments)
    for index in range(count):
        moments[index].support = (feet[index, 0].ground + feet[index, 1].ground) / 2
        crouch = max(-shifts[index, 2] - UPRIGHT, 0.0)  # a clip's own leaves no room for a foot on a stair
        strain, apart = max(feet[index, 0].strain, feet[index, 1].strain), feet[index, 0].z - feet[index, 1].z
        moments[index].drop = -crouch * strain
        moments[index].hike = (1 - nimbleness(legs[0])) * strain * clamp(HIKE * apart, -MOST_HIKE, MOST_HIKE)
    blur(moments.hike, EASE_DOWN, spare)
    blur(moments.support, CARRY, spare)
    blur(moments.drop, CARRY, spare)
    for index in range(count):
        needed, slack = moments[index].drop, read(gaits.slack, moments[index].mix)
        for side in range(len(legs)):
            leg, foot = legs[side], feet[index, side]
            x, y, z = hip_place(leg, get_turn(rotations, index, PELVIS), shifts, index)
            z += moments[index].hike * leg.hip_y
            reach = (STRAIGHTEST - STRAIN * foot.strain - slack) * (leg.upper + leg.lower)
            apart = min((x - foot.x) ** 2 + (y - foot.y) ** 2, (WIDEST * reach) ** 2)
            excess = z + moments[index].support - foot.z - math.sqrt(reach * reach - apart) - moments[index].drop
            needed = max(needed, moments[index].drop + foot.load * excess)
        spare[index] = needed + min(needed - moments[index].drop, CUSHION)
        moments[index].drop = spare[index]
    for index in range(count):
        for way in (-1, 1):
            for away in range(1, LONGEST_DIP + 1):
                near, drop = index + way * away, spare[index] - SINK * away * away
                if not 0 <= near < count or drop <= spare[near]:  # from there on, that one's parabola is the lower
                    break
                moments[near].drop = max(moments[near].drop, drop)
    blur(moments.drop, EASE_DOWN, spare)
