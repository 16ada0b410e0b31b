"""Matches each of some points with the nearest of others that is still free."""

from typing import NamedTuple

import numpy as np

from ..floor.cells import NONE
from ..jit import kernel

UPRIGHT = 4.0  # a metre of height counts as this many in plan


class Side(NamedTuple):
    names: np.ndarray  # (N,) int64 from 0; one that is on both sides is matched once, and never with itself
    groups: np.ndarray  # (N,) int64: only those of one group are matched
    points: np.ndarray  # (N, 3)


def match(one: Side, other: Side) -> tuple[np.ndarray, np.ndarray]:
    """Indices into both sides, pair by pair. The side with fewer chooses, in its order."""
    if len(one.names) > len(other.names):
        chosen, choosers = match(other, one)
        return choosers, chosen
    order = np.lexsort((other.points[:, 0], other.groups))
    offers = Side(*(column[order] for column in _typed(other)))
    spans = np.column_stack([np.searchsorted(offers.groups, one.groups, side) for side in ("left", "right")])
    is_taken = np.zeros(max(one.names.max(initial=0), other.names.max(initial=0)) + 1, bool)
    found = _choose(_typed(one), offers, np.ascontiguousarray(offers.points[:, 0]), spans, is_taken)
    return np.flatnonzero(found != NONE), order[found[found != NONE]]


def _typed(side: Side) -> Side:
    return Side(side.names.astype(np.int64), side.groups.astype(np.int64), np.ascontiguousarray(side.points, float))


@kernel
def _choose(askers: Side, offers: Side, along: np.ndarray, spans: np.ndarray, is_taken: np.ndarray) -> np.ndarray:
    """Offers are sorted by `along` within a group's span, so a search ends where that alone is too far."""
    found = np.full(len(askers.names), NONE, np.int64)
    for asker in range(len(found)):
        name, first, end, least = askers.names[asker], spans[asker, 0], spans[asker, 1], np.inf
        if is_taken[name]:
            continue
        x, y, z = askers.points[asker, 0], askers.points[asker, 1], askers.points[asker, 2]
        middle = first + np.searchsorted(along[first:end], x)
        for step in (1, -1):
            offer = middle if step == 1 else middle - 1
            while first <= offer < end and (along[offer] - x) ** 2 < least:
                if offers.names[offer] != name and not is_taken[offers.names[offer]]:
                    rise = UPRIGHT * (offers.points[offer, 2] - z)
                    square = (along[offer] - x) ** 2 + (offers.points[offer, 1] - y) ** 2 + rise * rise
                    if square < least:
                        found[asker], least = offer, square
                offer += step
        if found[asker] != NONE:
            is_taken[name] = is_taken[offers.names[found[asker]]] = True
    return found
