"""When each foot is planted, over ground that lies still or passes under a body that stays in place."""

from typing import NamedTuple

import numpy as np

from .clip import Spans
from .signals import lengths, smoothed, stretches
from .trace import PLAN, Trace

RATE = 120  # frames a second at which contacts are timed
IN_PLACE = 0.45  # m: a body that stays within this does not travel
CREEP, CREEP_SHARE = 0.12, 0.15  # m/s under which ground lies still, and the share of the body's speed that adds to it
SLIP, SLIP_SHARE = 0.22, 0.42  # m/s that a planted foot may move, and the share of the body's speed that adds to it
LEAST_PACE = 0.55, 0.12  # share of moving ground's speed that a planted foot keeps up, if well keyed and if loosely
LOW = 0.07  # m above the floor, under which a foot may be planted
TOUCH, TOUCH_SECONDS = 0.008, 0.004  # m above its lowest at which a point lands, and more for each m/s of the body
WARP = 0.03  # m by which a heel or a tip that is down may seem higher than the rest of the sole
SHORTEST, SHORTEST_GAP = 0.03, 0.09  # s, of a contact and between two


class Footing(NamedTuple):
    contacts: tuple[Spans, ...]
    belt: np.ndarray  # (3,) m/s: the ground's velocity, which is nil unless the feet carry it along
    paces: np.ndarray  # (F, L, 3) m/s: the velocity of each sole's lowest point
    clearances: np.ndarray  # (F, L) m: that point above the floor


def find_footing(trace: Trace, may_slide: bool = True) -> Footing:
    soles = trace.soles
    velocities = np.gradient(smoothed(soles, 0.008 * trace.rate), axis=0) * trace.rate
    lowest = soles[..., 2].argmin(axis=2)
    paces = np.take_along_axis(velocities, lowest[..., None, None], axis=2)[:, :, 0] * PLAN
    bottoms = soles[..., 2].min(axis=2)
    is_upright = (trace.statures > 0.7) & (trace.leans < 0.7)
    floors = np.quantile(bottoms[is_upright] if is_upright.any() else bottoms, 0.1, axis=0)
    heights = soles[..., 2] - np.minimum(floors, floors.min() + LOW)[:, None]
    clearances = heights.min(axis=2)
    bearing = paces[clearances <= np.minimum(clearances.min(axis=1, keepdims=True) + 0.003, LOW / 2)]
    travel = (trace.hips[-1] - trace.hips[0]) * PLAN / trace.times[-1]
    belt = _belt(trace, bearing, CREEP + CREEP_SHARE * lengths(travel)) if may_slide else np.zeros(3)
    speeds = lengths(np.gradient(smoothed(trace.hips, 0.1 * trace.rate), axis=0) * trace.rate * PLAN - belt)
    most = (SLIP + SLIP_SHARE * speeds)[:, None, None]
    slips, low = (
        _lags(velocities - belt, bearing - belt, travel - belt) if belt.any() else (lengths(velocities) / most, LOW)
    )
    touch = np.broadcast_to((TOUCH + TOUCH_SECONDS * speeds)[:, None, None], slips.shape)
    if not belt.any():  # a point that does not move is down, though a captured floor is seldom level
        touch = touch / np.clip(slips / 0.6, 0.1, 1)
    feet = zip(*(part.swapaxes(0, 1) for part in (slips, heights, touch)), strict=True)
    contacts = tuple(_contacts(slip, height, near, low, trace.rate) for slip, height, near in feet)
    return Footing(contacts, belt, paces, clearances)


def _belt(trace: Trace, bearing: np.ndarray, creep: float) -> np.ndarray:
    """The velocity that those (N, 3) of the lowest feet agree on."""
    moving = bearing[lengths(bearing) > creep]
    is_in_place = lengths(np.ptp(trace.hips * PLAN, axis=0)) < IN_PLACE
    if len(moving) <= (0.25 if is_in_place else 0.8) * len(bearing):
        return np.zeros(3)
    belt = np.median(moving, axis=0)
    agreeing = moving[moving @ belt > 0.7 * lengths(moving) * lengths(belt)]
    return np.median(agreeing, axis=0) if len(agreeing) > 0.55 * len(moving) else np.zeros(3)


def _lags(velocities: np.ndarray, bearing: np.ndarray, body: np.ndarray) -> tuple[np.ndarray, float]:
    """Under 1 where a point goes with moving ground, and how high it may be. All velocities are over that ground.

    Keyed in place, a foot seldom keeps the ground's very pace or height, and the less so, the more is allowed.
    """
    way = body / (body @ body + 1e-9)
    looseness = float(np.interp(np.quantile(np.abs(bearing @ way), 0.6), (0.05, 0.25), (0, 1)))
    least = LEAST_PACE[0] + looseness * (LEAST_PACE[1] - LEAST_PACE[0])
    return velocities @ way / (1 - least), LOW * (1 + 0.7 * looseness)


def _contacts(slips: np.ndarray, heights: np.ndarray, touch: np.ndarray, low: float, rate: float) -> Spans:
    """Of one foot, from its points' (F, 3) slips, where 1 is the most, and their heights."""
    spans = []
    for first, last in stretches(((slips < 1) & (heights < low)).any(axis=1), SHORTEST_GAP * rate):
        inside = heights[first : last + 1]
        level = np.median(inside.min(axis=1))
        levels = inside.min(axis=0).clip(level, level + WARP)
        near = slice(max(first - 1, 0), last + 2)
        misses = np.maximum(slips[near], (heights[near] - levels) / touch[near]).min(axis=1)
        down = np.flatnonzero(misses < 1)
        if len(down):
            start, end = (near.start + _crossing(misses, *edge) for edge in ((down[0], -1), (down[-1], 1)))
            if end - start >= min(SHORTEST * rate, len(slips) - 1):
                spans.append((float(start / rate), float(end / rate)))
    return tuple(spans)


def _crossing(misses: np.ndarray, frame: int, way: int) -> float:
    """Where they rise through 1, between a frame and its neighbor."""
    if not 0 <= frame + way < len(misses):
        return frame
    return frame + way * (1 - misses[frame]) / (misses[frame + way] - misses[frame])
