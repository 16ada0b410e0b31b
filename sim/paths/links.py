"""Links as a floor holds them, and the course that a body takes along one."""

import math
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from ..jit import Row, Rows, helper


class Kind(IntEnum):
    JUMP = 0
    DROP = 1
    LADDER = 2
    LIFT = 3
    SWIM = 4
    STEP = 5  # a ledge that a body walks one way only, as its Step Up and Step Down differ
    BELT = 6  # an escalator or a moving walkway
    FALL = 7  # of one whose floor has gone


LINK = np.dtype(  # in metres, in piece space
    [
        ("start", np.float64, 3),  # on the floor, where the profile's body fits
        ("end", np.float64, 3),
        ("start_cell", np.int32),
        ("end_cell", np.int32),
        ("seconds", np.float64),  # that it takes, above 0
        ("cost", np.float64),  # m of plain floor that it is worth, no less than the distance between its ends
        ("kind", np.int32),  # a Kind
        ("two_way", np.bool_),
        ("single", np.bool_),  # it carries one at a time
    ],
    align=True,
)


class Links(NamedTuple):
    """Those that one profile can take."""

    rows: Rows  # (L,) LINK: the user's, then the generated ones
    names: tuple[str, ...]  # of the user's
    notes: tuple[str, ...]  # for each of the user's that is left out by mistake, its name, the cause and the remedy
    broken: tuple[str, ...]  # the names of those


NO_LINKS = Links(np.zeros(0, LINK), (), (), ())

LEAP = 0.2  # of a jump's length in plan: how far it rises over the straight line
BRINK = 0.4  # of the time on a drop: the part that is spent stepping out, before the fall
MOUNT = 0.15  # of the time on a ladder or a lift: the part that is spent going across, at its top


@helper
def along_link(link: Row, share: float) -> tuple[float, float, float]:
    """Where the feet are after a share of the time from a link's start to its end. The way back is the same."""
    x, y, z = link.end[0] - link.start[0], link.end[1] - link.start[1], link.end[2] - link.start[2]
    across, up = share, z * share
    if link.kind == Kind.JUMP:  # a parabola that rises from the higher end too
        up += (abs(z) + 4 * LEAP * math.sqrt(x * x + y * y)) * share * (1 - share)
    elif link.kind == Kind.DROP:  # out over the ledge first, so that the body falls clear of it
        from_top = share if z <= 0 else 1 - share
        out, falling = from_top * (2 - from_top), max(from_top - BRINK, 0.0) / (1 - BRINK)
        across, up = (out, z * falling**2) if z <= 0 else (1 - out, z * (1 - falling**2))
        up += LEAP * math.sqrt(x * x + y * y) * falling * (1 - falling)
    elif link.kind == Kind.FALL:
        up = z * share * share
    elif link.kind == Kind.LADDER or link.kind == Kind.LIFT:
        from_foot = share if z > 0 else 1 - share
        over, climbed = max(from_foot - 1 + MOUNT, 0.0) / MOUNT, min(from_foot / (1 - MOUNT), 1.0)
        across, up = (over, z * climbed) if z > 0 else (1 - over, z * (1 - climbed))
    return link.start[0] + x * across, link.start[1] + y * across, link.start[2] + up
