"""Finds where people stand to take a prop, to touch an object, or to put something down on it."""

from collections.abc import Sequence

import numpy as np
import shapely

from ..acts import ARM_GAP, NEAR
from ..directions import Thing
from ..floor.arrays import most
from ..floor.cells import NONE
from ..floor.rays import UP, cast
from ..jit import Rows
from ..links.courses import solids_of
from .footing import Footing, along, heading, is_blocked
from .slots import new_slots

GAPS = ARM_GAP + NEAR * np.array([0, 0.2, 0.45, 0.7, 0.95])  # m from what is handled, the best first
SIDES = 16  # from which a prop may be taken
HIGHEST, LOWEST = 2.0, -0.3  # m over the floor between which a hand gets
OVERHEAD = 3.0  # m over the floor up to which something is reached for
HAND_HEIGHT = 1.15  # m at which something tall is touched
BORDER = 0.3  # m up from its lower edge at the least, which is past a picture's frame
OFF_CENTER = 3.0  # m further that one walks to touch its middle, rather than a metre or more from that
SHELF_HEIGHT = 1.5  # m up to which props are put down
PITCH = 0.6  # m from one person to the next round an object
MARGIN = 0.05  # m round a prop that is put down
ARM_WIDTH = 0.04  # m that must be free at the height of a hand, to this near the point
PROP_ROOM = 1e-3  # m: the slots of one prop clash, and no others
ROUND_IT = 2.0  # m further that one goes to put a prop on an empty itself, rather than beside it
OFF_THE_SET = 1e7  # m up
CLOSER = 0.1  # m: spots that are this much further from a prop than the best are not used


def prop_slots(props: Sequence[Thing], footing: Footing) -> Rows:
    """For each prop, a slot on every side from which it is best taken."""
    bases = np.array([prop.base for prop in props]) - footing.piece.origin
    slots = new_slots(
        np.repeat(bases, SIDES, axis=0), np.tile(np.arange(SIDES) * 2 * np.pi / SIDES, len(props)), PROP_ROOM
    )
    slots["unit"] = np.repeat(np.arange(len(props)), SIDES)
    slots = _with_spots(slots, footing, HIGHEST)
    gaps = np.linalg.norm((slots["spot"] - slots["point"])[:, :2], axis=1)
    return slots[gaps <= CLOSER - most(slots["unit"], -gaps, len(props))[slots["unit"]]]


def prop_claims(things: np.ndarray) -> np.ndarray:
    """For the slots of props, by their things' numbers: off the set, so that they hold wherever a prop is put."""
    return np.c_[things, np.zeros(len(things)), np.full(len(things), OFF_THE_SET)]


def touch_slots(thing: Thing, shift: np.ndarray, footing: Footing) -> Rows:
    """Round an object that has moved by `shift` since the first frame."""
    points = thing.points + shift - footing.piece.origin
    low, high = points[:, 2].min(), points[:, 2].max()
    edge, facings = _round(points, PITCH)
    slots = _with_spots(new_slots(np.c_[edge, np.full(len(edge), low)], facings, footing.radius), footing, OVERHEAD)
    slots["point"][:, 2] = np.clip(slots["spot"][:, 2] + HAND_HEIGHT, min(low + BORDER, (low + high) / 2), high)
    middle = (points.min(axis=0) + points.max(axis=0))[:2] / 2
    slots["penalty"] = OFF_CENTER * np.minimum(np.linalg.norm(slots["point"][:, :2] - middle, axis=1), 1)
    slots["claim"] = slots["spot"]
    return slots


def put_slots(thing: Thing, width: float, footing: Footing) -> Rows:
    """For props of some width: along the edge of an object's top, or at an empty and round it."""
    points, room = thing.points - footing.piece.origin, width / 2 + MARGIN
    edge, facings = _round(points, min(2 * room, PITCH))
    edge = np.c_[edge, np.full(len(edge), points[:, 2].min())]
    inset = min(room + MARGIN, np.ptp(points[:, :2], axis=0).min() / 2)
    if thing.shapes:
        places, rim = edge + inset * along(facings), shapely.multipoints(points[:, :2]).convex_hull.boundary
        is_on = ~(
            shapely.distance(rim, shapely.points(places[:, :2])) < min(inset / 2, MARGIN)
        )  # not so, from some corners
        edge, places, facings = edge[is_on], places[is_on], facings[is_on]
    else:
        places, facings = np.r_[edge, edge - 2.01 * room * along(facings)], np.tile(facings, 2)
    slots = new_slots(places, facings, room)
    slots["penalty"][len(edge) :] = ROUND_IT
    slots = _with_spots(slots, footing, HIGHEST, inset)
    if thing.shapes and len(slots):
        own, tops = solids_of(points.reshape(-1, 3, 3)), slots["spot"][:, 2] + SHELF_HEIGHT
        rays, _, heights = cast(
            own.corners, own.tree, np.c_[slots["point"][:, :2], tops], UP, points[:, 2].min() - MARGIN
        )
        slots["point"][:, 2] = most(rays, heights, len(slots))
    slots["claim"] = slots["point"]
    return slots[np.isfinite(slots["point"][:, 2])]


def _round(points: np.ndarray, pitch: float) -> tuple[np.ndarray, np.ndarray]:
    """(N, 2) places on the outline of some points, and the way that one faces who stands at each."""
    outline = shapely.multipoints(points[:, :2]).convex_hull
    ring = outline.buffer(ARM_GAP).exterior
    count = max(int(ring.length / pitch), SIDES)
    stands = shapely.line_interpolate_point(ring, np.arange(count) / count, normalized=True)
    lines = shapely.get_coordinates(shapely.shortest_line(stands, outline)).reshape(-1, 2, 2)
    return lines[:, 1], heading(lines[:, 1] - lines[:, 0])


def _with_spots(slots: Rows, footing: Footing, highest: float, inset: float = 0) -> Rows:
    """Those for which there is a place to stand, about as they face, with no wall between it and the point.

    `inset` is how far the points are inside the outline of their object.
    """
    for gap in GAPS:
        rows = np.flatnonzero(slots["cell"] == NONE)
        points = slots["point"][rows]
        cells, spots = footing.under(points - gap * along(slots["facing"][rows]), LOWEST, highest)
        arms = np.c_[spots[:, :2], np.maximum(points[:, 2] + MARGIN, spots[:, 2] + HAND_HEIGHT)]
        is_good = (cells != NONE) & (np.linalg.norm((spots - points)[:, :2], axis=1) <= ARM_GAP + NEAR)
        short = points - (ARM_WIDTH + inset) * along(heading(points - spots))
        is_good[is_good] = ~is_blocked(footing.floor.solids, arms[is_good], short[is_good], ARM_WIDTH, ARM_WIDTH)
        slots["cell"][rows[is_good]], slots["spot"][rows[is_good]] = cells[is_good], spots[is_good]
    slots = slots[slots["cell"] != NONE]
    slots["facing"] = heading(slots["point"] - slots["spot"])
    return slots
