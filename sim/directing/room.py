"""Whether there is room to stop, by looking round in every direction."""

import numpy as np

from ..paths import Ends, select
from .footing import Footing, along

WAYS = along(np.arange(120) * np.pi / 60)  # so close that none passes the jamb of a thin wall
NARROW = 1.5  # m within which walls on two sides make a place narrow
BEYOND = 2.5  # m ahead and behind: a place is no doorway if those are narrow too


def is_in_doorway(footing: Footing, places: Ends, ways: np.ndarray) -> np.ndarray:
    """Whether each place is narrow, with wider floor a little way along a direction or against it."""
    is_doorway = _is_narrow(footing, places)
    if len(rows := np.flatnonzero(is_doorway)):
        others = (footing.toward(select(places, rows), sign * BEYOND * ways[rows]) for sign in (1, -1))
        is_doorway[rows] = ~np.all([_is_narrow(footing, other) for other in others], axis=0)
    return is_doorway


def off_walls(footing: Footing, places: Ends, room: float) -> Ends:
    """Places moved to have so many metres all round, or as much on one side as on the other."""
    depths = room * (1 - _free_shares(footing, places, room))
    nearest = WAYS[depths.argmax(axis=1)]
    opposite = (depths * np.maximum(-nearest @ WAYS.T, 0)).max(axis=1)
    moves = np.where(opposite > 0, (depths.max(axis=1) - opposite) / 2, depths.max(axis=1))
    return footing.toward(places, -moves[:, None] * nearest)


def passage_widths(footing: Footing, places: Ends) -> np.ndarray:
    """m from the nearest wall of each narrow place to the nearest point of another."""
    shares, rows = _free_shares(footing, places, NARROW), np.arange(len(places.cells))
    is_shut, hits, nearest = shares < 1, NARROW * shares[..., None] * WAYS, shares.argmin(axis=1)
    firsts = is_shut & ~np.roll(is_shut, 1, axis=1)
    walls = firsts.cumsum(axis=1) % np.maximum(firsts.sum(axis=1, keepdims=True), 1)
    widths = np.linalg.norm(hits - hits[rows, nearest, None], axis=2)
    return np.where(is_shut & (walls != walls[rows, nearest, None]), widths, np.inf).min(axis=1)


def _is_narrow(footing: Footing, places: Ends) -> np.ndarray:
    is_narrow = footing.room_at(places, NARROW) < NARROW
    if len(at := is_narrow.nonzero()[0]):
        is_shut = _free_shares(footing, select(places, at), NARROW) < 1
        is_narrow[at] = (is_shut & ~np.roll(is_shut, 1, axis=1)).sum(axis=1) > 1
    return is_narrow


def _free_shares(footing: Footing, places: Ends, reach: float) -> np.ndarray:
    """(N, W): of the reach in each of the WAYS, before a wall."""
    starts = select(places, np.repeat(np.arange(len(places.cells)), len(WAYS)))
    ends = (places.points[:, None] + reach * WAYS).reshape(-1, 3)
    return np.nan_to_num(footing.free_share(starts, ends)).reshape(-1, len(WAYS))
