"""Which places lead to which: openly, or through a door."""

from typing import NamedTuple

import numpy as np

from ...floor.arrays import any_of, components
from ...floor.cells import NONE
from .tiles import Tiles

LEAST_ROOM = 0.5  # m2 of floor behind a door that are worth a name
NEIGHBORS = 24  # that a place is connected to, where it opens on more


class Stretches(NamedTuple):
    """Each place is one, under its own number. The rest are the pieces of floor that lie between places and doors."""

    numbers: np.ndarray  # (T,) of each tile
    total: int
    ways: np.ndarray  # (W, 4) from one, to another, through which door or NONE, and whether it also leads back


def stretches_of(tiles: Tiles, labels: np.ndarray, places: int, crossed: np.ndarray) -> Stretches:
    """`labels` has each tile's place, and `crossed` each step's door."""
    tails, heads = tiles.tails, tiles.heads
    is_inner = tiles.is_mutual & (crossed == NONE) & (labels[tails] == NONE) & (labels[heads] == NONE)
    numbers = labels.copy()
    pieces = components(len(labels), tails[is_inner], heads[is_inner])[labels == NONE]
    numbers[labels == NONE] = places + np.unique(pieces, return_inverse=True)[1]
    ways = np.column_stack([numbers[tails], numbers[heads], crossed, tiles.is_mutual])
    return Stretches(numbers, max(numbers.max() + 1, places), np.unique(ways[ways[:, 0] != ways[:, 1]], axis=0))


def shut_in(tiles: Tiles, stretches: Stretches, places: int) -> list[tuple[int, int]]:
    """Stretches behind doors that open on no place, each with its first door. No plan would lead into or across one."""
    tails, heads, doors, is_mutual = stretches.ways.T
    is_open = any_of(heads[(tails < places) & (doors == NONE) & (is_mutual == 1)], stretches.total)
    areas, found = np.bincount(stretches.numbers, tiles.areas, stretches.total), []
    for stretch in np.unique(np.r_[tails[doors != NONE], heads[doors != NONE]]).tolist():
        if stretch >= places and not is_open[stretch]:
            own = (tails == stretch) | (heads == stretch)
            leads_on = len(np.unique([tails[own], heads[own]])) > 2
            if leads_on or areas[stretch] >= LEAST_ROOM:
                found.append((stretch, int(doors[own & (doors != NONE)].min())))
    return found


def passages_of(stretches: Stretches, spots: np.ndarray) -> np.ndarray:
    """(K, 3) from a place, to another, through a door or NONE. `spots` are the places', (P, 3)."""
    places, (tails, heads, doors, _) = len(spots), stretches.ways.T
    is_open = doors == NONE
    sources = _reached(tails[is_open], heads[is_open], places, stretches.total)
    goals = _reached(heads[is_open], tails[is_open], places, stretches.total)
    is_connected = np.zeros((places, places), bool)
    for tail, head in stretches.ways[is_open & (heads < places), :2].tolist():
        is_connected[:, head] |= sources[tail]
    np.fill_diagonal(is_connected, False)
    found = [np.argwhere(_thinned(is_connected, spots))]
    found[0] = np.c_[found[0], np.full(len(found[0]), NONE)]
    for tail, head, door, _ in stretches.ways[~is_open].tolist():
        ends = np.argwhere(np.outer(sources[tail], goals[head]))
        found.append(np.c_[ends, np.full(len(ends), door)][ends[:, 0] != ends[:, 1]])
    return np.unique(np.concatenate(found), axis=0)


def _reached(tails: np.ndarray, heads: np.ndarray, places: int, count: int) -> np.ndarray:
    """(count, P) whether each place leads to each stretch, through no other place. It leads to itself."""
    reached, (tails, heads) = np.eye(count, places, dtype=bool), (ends[heads >= places] for ends in (tails, heads))
    while len(news := np.flatnonzero((reached[tails] & ~reached[heads]).any(axis=1))):
        for tail, head in zip(tails[news].tolist(), heads[news].tolist(), strict=True):
            reached[head] |= reached[tail]
    return reached


def _thinned(is_connected: np.ndarray, spots: np.ndarray) -> np.ndarray:
    """Hundreds of places on one square would each have hundreds of ways out, and an action for each.

    So the nearest are kept, and then the shortest of the rest until everything is reached as before.
    """
    if is_connected.sum(axis=1).max(initial=0) <= NEIGHBORS:
        return is_connected
    gaps = np.where(is_connected, np.linalg.norm(spots[:, None] - spots, axis=2), np.inf)
    is_near = np.argsort(np.argsort(gaps, axis=1, kind="stable"), axis=1) < NEIGHBORS
    is_kept = is_connected & (is_near | is_near.T)
    leads = closure_of(is_kept)
    while (is_missed := is_connected & ~leads).any():
        tail, head = divmod(int(np.where(is_missed, gaps, np.inf).argmin()), len(gaps))
        is_kept[tail, head] = True
        leads |= np.outer(leads[:, tail], leads[head])
    return is_kept


def closure_of(leads: np.ndarray) -> np.ndarray:
    """(P, P) whether any number of steps lead from each to each."""
    leads = leads | np.eye(len(leads), dtype=bool)
    for middle in range(len(leads)):
        leads[leads[:, middle]] |= leads[middle]
    return leads
