"""The slots and lines of informed objects as strokes on the floor, to be seen before anything is simulated."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...directions import Purpose, Thing
from ...errors import FootfallError
from ...floor.cells import NONE
from ...jit import Rows
from ...navigation import Floor
from ...paths import select
from ...seating import HIPS
from ..footing import Footing, along
from ..slots import SLOT
from .finding import LINED, NOUNS, REMEDIES, find_slots
from .lines import lay_lines

SHOWN = 13  # places of a line
RING = along(np.linspace(0, 2 * np.pi, 21))
ARROW = np.array([[(0, 0), (1.6, 0)], [(1.6, 0), (1.2, 0.3)], [(1.6, 0), (1.2, -0.3)]])  # ahead and left, in radii
SMALL = 0.6  # the size of a place in a line, as a share of a slot's
SEAT_RADIUS = 0.18  # m


class Outline(NamedTuple):
    room: int  # people who can use it at once
    slots: np.ndarray  # (K, 2, 3) strokes, in piece space
    lines: np.ndarray
    flaw: str


def outlines_of(things: Sequence[Thing], floor: Floor, starts: np.ndarray, crowd: str) -> list[Outline]:
    """Of marked things, for a crowd that starts round (N, 3) points of the world."""
    radius = floor.planner.radius
    ends = floor.standing(starts, radius)
    if (ends.cells == NONE).all():
        raise FootfallError(f'The source of "{crowd}" is not on the floor: move it there')
    footing, outlines = Footing(floor, radius, select(ends, ends.cells != NONE)), {}
    taken = np.zeros((0, 3))
    for purpose in Purpose:
        if own := [thing for thing in things if thing.info and thing.info.purpose is purpose]:
            slots = find_slots(own, purpose, footing)
            is_door, lines = slots["kind"] == Purpose.DOOR, []
            if purpose in LINED and len(slots):
                lines = lay_lines(slots, is_door, SHOWN, footing, taken)
                taken = np.concatenate([taken, *(line["spot"] for line in lines)])
            for unit, thing in enumerate(own):
                at = np.flatnonzero(slots["unit"] == unit)
                outlines[thing] = _outline(thing, purpose, slots[at], [lines[one] for one in at if lines], radius)
    return [outlines[thing] for thing in things]


def _outline(thing: Thing, purpose: Purpose, slots: Rows, lines: list[Rows], radius: float) -> Outline:
    if purpose is Purpose.SEAT:
        rings = _rings(slots["point"] - HIPS * along(slots["facing"]), slots["facing"], SEAT_RADIUS)
    else:
        rings = _rings(slots["spot"], slots["facing"], radius * (SMALL if purpose is Purpose.PROP else 1))
    waiting = np.concatenate([np.zeros(0, SLOT), *(line[1:] for line in lines)])
    links = [np.stack([line["spot"][:-1], line["spot"][1:]], axis=1) for line in lines]
    places = _rings(waiting["spot"], waiting["facing"], radius * SMALL, ARROW[:0])
    count = min(len(slots), 1) if purpose in (Purpose.PROP, Purpose.DOOR) else len(slots)
    flaw = "" if count else f'"{thing.name}" has no {NOUNS[purpose]} that people can get to: {REMEDIES[purpose]}'
    return Outline(count, rings, np.concatenate([places, *links]), flaw)


def _rings(middles: np.ndarray, facings: np.ndarray, radius: float, arrow: np.ndarray = ARROW) -> np.ndarray:
    """With an arrow the way that each faces."""
    ring = np.stack([RING[:-1, :2], RING[1:, :2]], axis=1)
    axes = np.stack([along(facings), along(facings + np.pi / 2)], axis=1)
    return (middles[:, None, None] + radius * np.r_[ring, arrow] @ axes[:, None]).reshape(-1, 2, 3)
