"""Links as a floor holds them, and the course that a body takes along one."""

import math
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from ..belts import APPROACH, risen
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
        ("cost", np.float64),  # m of plain floor that it is worth; only a belt's is less than its length
        ("kind", np.int32),  # a Kind
        ("two_way", np.bool_),
        ("single", np.bool_),  # it carries one at a time
        # Of a belt, as in its Belt
        ("is_walked", np.bool_),
        ("entry", np.float64, 3),
        ("exit", np.float64, 3),
        ("speed", np.float64),
        ("phase", np.float64),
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
ON_TREADS = 0.4  # the share of their pace, in plan, at which people walk up or down an escalator

_risen = helper(risen)


@helper
def belt_axis(link: Row) -> tuple[float, float, float]:
    """A belt's unit direction in plan, and the distance between its combs."""
    x, y = link.exit[0] - link.entry[0], link.exit[1] - link.entry[1]
    run = math.sqrt(x * x + y * y)
    return x / run, y / run, run


@helper
def belt_height(link: Row, way: float) -> float:
    """Of the feet, some way in plan from a belt's entry. Beyond its combs it comes to that of the link's ends."""
    run = belt_axis(link)[2]
    before, after = min(max(-way / APPROACH, 0.0), 1.0), min(max((way - run) / APPROACH, 0.0), 1.0)
    plates = before * (link.start[2] - link.entry[2]) + after * (link.end[2] - link.exit[2])
    return link.entry[2] + (link.exit[2] - link.entry[2]) * _risen(way, run) + plates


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
    elif link.kind == Kind.BELT:
        up = belt_height(link, share * (belt_axis(link)[2] + 2 * APPROACH) - APPROACH) - link.start[2]
    elif link.kind == Kind.FALL:
        up = z * share * share
    elif link.kind == Kind.LADDER or link.kind == Kind.LIFT:
        from_foot = share if z > 0 else 1 - share
        over, climbed = max(from_foot - 1 + MOUNT, 0.0) / MOUNT, min(from_foot / (1 - MOUNT), 1.0)
        across, up = (over, z * climbed) if z > 0 else (1 - over, z * (1 - climbed))
    return link.start[0] + x * across, link.start[1] + y * across, link.start[2] + up
