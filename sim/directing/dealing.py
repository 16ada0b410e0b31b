"""Deals slots or partners to those who ask, the nearest first. Both sides are sorted by group and then along X."""

import math
from typing import NamedTuple

import numpy as np

from ..jit import helper, kernel

NOBODY = -1
UPRIGHT = 4.0  # a metre of height counts as this many in plan


class Party(NamedTuple):
    """The askers, or the slots. A pair costs its distance and both penalties, and is no further than both reaches."""

    groups: np.ndarray  # (N,) int64: only those of one group are paired
    xs: np.ndarray
    ys: np.ndarray
    zs: np.ndarray
    penalties: np.ndarray  # m
    reaches: np.ndarray  # m
    names: np.ndarray  # (N,) int64: its place in `is_out`; the lower wins a tie
    is_out: np.ndarray  # by name


def party_of(groups: np.ndarray, points: np.ndarray, penalties: np.ndarray, reaches: np.ndarray) -> Party:
    """Each is named by its index."""
    order = np.lexsort((points[:, 0], groups))
    columns = (np.ascontiguousarray(column[order], float) for column in (*points.T, penalties, reaches))
    xs, ys, zs, penalties, reaches = columns
    return Party(groups[order].astype(np.int64), xs, ys, zs, penalties, reaches, order, np.zeros(len(order), bool))


@kernel
def nearest_of(askers: Party, slots: Party) -> tuple[np.ndarray, np.ndarray]:
    """By the asker's name: the name of its best slot, whoever else wants that, or NOBODY; and the cost."""
    found, costs = np.full(len(askers.names), NOBODY), np.empty(len(askers.names))
    for asker in range(len(found)):
        best, costs[askers.names[asker]] = _best(askers, asker, slots)
        if best != NOBODY:
            found[askers.names[asker]] = slots.names[best]
    return found, costs


@kernel
def pair_off(askers: Party, slots: Party, bounds: np.ndarray, rivals: np.ndarray) -> np.ndarray:
    """By the asker's name: the name of its slot, or NOBODY. `rivals` go out with the slot in whose `bounds` they are.

    The cheapest pair of all is made first, and so on. Following best choices until two choose each other finds the
    same pairs in a few searches for each.
    """
    found, chain = np.full(len(askers.names), NOBODY), np.empty(len(askers.names) + len(slots.names) + 1, np.int64)
    for first in range(len(slots.names)):
        chain[0], length = first, 1
        while length:
            own, other = (slots, askers) if length % 2 else (askers, slots)
            last = chain[length - 1]
            best = NOBODY if own.is_out[own.names[last]] else _best(own, last, other)[0]
            if best == NOBODY:
                length -= 1
            elif length > 1 and best == chain[length - 2]:
                slot = slots.names[last if length % 2 else best]
                asker = askers.names[best if length % 2 else last]
                found[asker], askers.is_out[asker], slots.is_out[slot] = slot, True, True
                for rival in rivals[bounds[slot] : bounds[slot + 1]]:
                    slots.is_out[rival] = True
                length -= 1
            else:
                chain[length], length = best, length + 1
    return found


@kernel
def line_up(askers: Party, turns: np.ndarray, lines: Party, rooms: np.ndarray, rises: np.ndarray) -> np.ndarray:
    """By the asker's name: the name of its line, or NOBODY. Askers choose in their `turns`.

    A line takes `rooms` more, and its penalty `rises` with each. Where it does not rise, there is no second choice.
    """
    found = np.full(len(askers.names), NOBODY)
    for name in range(len(rooms)):
        lines.is_out[name] = rooms[name] <= 0 and rises[name] > 0
    for asker in turns:
        best = _best(askers, asker, lines)[0]
        if best != NOBODY and rooms[lines.names[best]] > 0:
            name = lines.names[best]
            found[askers.names[asker]] = name
            rooms[name] -= 1
            lines.penalties[best] += rises[name]
            lines.is_out[name] = rooms[name] == 0 and rises[name] > 0
    return found


@kernel
def couple(askers: Party, turns: np.ndarray, others: Party, twins: np.ndarray) -> np.ndarray:
    """By the asker's name: the name of its partner, or NOBODY. Askers choose in their `turns`.

    `twins` has each asker's name among the others, or NOBODY: one who is on both sides is coupled once.
    """
    found = np.full(len(askers.names), NOBODY)
    for asker in turns:
        twin = twins[askers.names[asker]]
        if twin != NOBODY:
            if others.is_out[twin]:
                continue
            others.is_out[twin] = True
        best = _best(askers, asker, others)[0]
        if best != NOBODY:
            found[askers.names[asker]], others.is_out[others.names[best]] = others.names[best], True
        elif twin != NOBODY:
            others.is_out[twin] = False
    return found


@helper
def _best(own: Party, one: int, others: Party) -> tuple[int, float]:
    """The search runs both ways along X, until that alone is too far."""
    group, x, low, high = own.groups[one], own.xs[one], 0, len(others.xs)
    while low < high:
        middle = (low + high) // 2
        if others.groups[middle] < group or (others.groups[middle] == group and others.xs[middle] < x):
            low = middle + 1
        else:
            high = middle
    best, least = NOBODY, math.inf
    for step in (1, -1):
        other = low if step == 1 else low - 1
        while 0 <= other < len(others.xs) and others.groups[other] == group:
            along = abs(others.xs[other] - x)
            if along > least or along > own.reaches[one]:
                break
            if not others.is_out[others.names[other]]:
                across, rise = others.ys[other] - own.ys[one], UPRIGHT * (others.zs[other] - own.zs[one])
                way = math.sqrt(along * along + across * across + rise * rise)
                cost = way + (own.penalties[one] + others.penalties[other])
                is_better = cost < least or (cost == least and others.names[other] < others.names[best])
                if is_better and way <= min(own.reaches[one], others.reaches[other]):
                    best, least = other, cost
            other += step
    return best, least
