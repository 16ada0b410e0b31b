"""The choice of an exit: the soonest, by the walk and the queues, or the one that the neighbors make for."""

from typing import NamedTuple

import numpy as np

from ...behavior.runs import Call
from ...behavior.vocabulary import Number, Target, action
from ...draws import uniform
from ...floor.arrays import distinct
from ...floor.cells import NONE
from ...paths import select
from ..driver import Driver, World
from ..legs import Legs
from ..targets import Sort, each_value, handles, parts_of
from .congestion import Congestion
from .gates import Gates
from .goals import Goals

WEIGHED = 5  # exits that one weighs besides one's own: the nearest in a straight line that one can get to
BATCH = 4096  # agents
RETHINK, COMMITMENT = 3.0, 8.0  # seconds before one who has kept to an exit, or has changed, thinks again
CHOOSERS, CHOOSERS_SHARE = 64, 1 / 200  # the most who think again in one call, and the share of its agents more
NEIGHBORHOOD = np.array([6.0, 6.0, 2.5])  # m
DANGER, CLOSING = 6.0, 0.7  # m from a threat, or the share of the safest way's distance if less, that a way keeps
IMITATES = 620  # what a draw is for


class Minds(NamedTuple):
    patiences: np.ndarray  # (N,) s
    imitates: np.ndarray  # (N,) bool
    threats: np.ndarray  # (N, 3) m; NaN for none


class Exits(Driver):
    """Exits are things, by their numbers."""

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self._free_at = np.full(len(world.members), -np.inf, np.float32)  # s

    def choose(self, call: Call, exits: float, own: np.ndarray, minds: Minds) -> None:
        """Change each one's `own` exit, or give it a first in place of NONE."""
        patiences, imitates, threats = minds
        own[self._shuns(call, exits, own, threats)] = NONE
        rows, before, time = call.rows, own.copy(), self.world.time
        is_free = (self._free_at[rows] <= time) & (own != NONE)
        thinkers = np.r_[np.flatnonzero(own == NONE), self._held_up(rows, is_free & ~imitates, patiences)]
        for first in range(0, len(thinkers), BATCH):
            at = thinkers[first : first + BATCH]
            own[at] = self._soonest(call.subset(at), exits, own[at], patiences[at], threats[at])
        self._free_at[rows[thinkers]] = time + RETHINK * (before[thinkers] != NONE)
        if len(at := np.flatnonzero(imitates & (is_free | (before == NONE)) & (own != NONE))):
            common = self._commonest(rows, own)[at]
            own[at] = np.where(self._shuns(call.subset(at), exits, common, threats[at]), own[at], common)
        self._free_at[rows[(own != before) & (before != NONE)]] = time + COMMITMENT

    def _shuns(self, call: Call, exits: float, own: np.ndarray, threats: np.ndarray) -> np.ndarray:
        """Whether the way to each one's exit leads past its threat, while that to another does not."""
        shuns, fearful = np.zeros(len(own), bool), np.flatnonzero(np.isfinite(threats[:, 0]) & (own != NONE))
        for first in range(0, len(fearful), BATCH):
            at = fearful[first : first + BATCH]
            here = self.world.part(Legs).orders.places(call.rows[at])
            things, spots, groups, is_open = self.world.part(Goals).within_reach(call.subset(at), exits, here)
            is_safe = _safe(here.points, spots.points, threats[at], is_open[groups])
            shuns[at] = (is_open[groups] & ~is_safe & (things == own[at, None])).any(axis=1)
        return shuns

    def _held_up(self, rows: np.ndarray, is_free: np.ndarray, patiences: np.ndarray) -> np.ndarray:
        """Those who face the longest waits, and those who have already turned to another gate."""
        congestion = self.world.part(Congestion)
        at = np.flatnonzero(is_free & congestion.are_routed(rows))
        delays = np.where(self.world.part(Gates).vias[rows[at]] == NONE, congestion.delays(rows[at])[0], np.inf)
        at, delays = at[delays > patiences[at]], delays[delays > patiences[at]]
        return at[np.lexsort((self.world.seeds[rows[at]], -delays))][: CHOOSERS + int(CHOOSERS_SHARE * len(rows))]

    def _soonest(
        self, call: Call, exits: float, own: np.ndarray, patiences: np.ndarray, threats: np.ndarray
    ) -> np.ndarray:
        """Of those who have no exit yet, the nearest to one choose first, as they will be there first."""
        rows, congestion, here = call.rows, self.world.part(Congestion), self.world.part(Legs).orders.places(call.rows)
        things, spots, groups, is_open = self.world.part(Goals).within_reach(call, exits, here)
        if len(things) == 0:
            return own
        is_safe = _safe(here.points, spots.points, threats, is_open[groups])
        gaps = np.where(is_safe, np.linalg.norm(here.points[:, None] - spots.points, axis=2), np.inf)
        order = np.lexsort((self.world.seeds[rows], np.where(own == NONE, gaps.min(axis=1), -gaps.min(axis=1))))
        is_weighed = (gaps <= np.sort(gaps, axis=1)[:, :WEIGHED][:, -1:]) | (things == own[:, None])
        who, which = np.nonzero((is_weighed & np.isfinite(gaps))[order])
        found, who = np.full(len(rows), NONE), order[who]
        if len(who):
            routes = congestion.plan(rows[who], select(here, who), select(spots, which))
            best = congestion.soonest(rows[who], routes, things[which] == own[who], patiences[who])
            found[who[best]] = things[which[best]]
        is_shut_in = (found == NONE) & np.isfinite(gaps).any(axis=1)  # by something that moves, for now
        found[is_shut_in] = things[gaps[is_shut_in].argmin(axis=1)]
        return found

    def _commonest(self, rows: np.ndarray, own: np.ndarray) -> np.ndarray:
        """The exit that most of each one's neighbors have: those in its block of space, on the same floor."""
        here, footing = self.world.part(Legs).orders.places(rows), self.world.footing_of(self.world.crowds[rows[0]])
        blocks = distinct(*np.floor(here.points / NEIGHBORHOOD).astype(np.int64).T, footing.regions[here.cells])[0]
        parties, firsts = distinct(blocks, own)
        sizes = np.bincount(parties) * (own[firsts] != NONE)
        order, largest = np.lexsort((own[firsts], sizes)), np.zeros(blocks.max() + 1, np.int64)
        largest[blocks[firsts[order]]] = order
        return np.where(sizes[largest[blocks]] > sizes[parties], own[firsts[largest[blocks]]], own)


def _safe(points: np.ndarray, exits: np.ndarray, threats: np.ndarray, is_open: np.ndarray) -> np.ndarray:
    """(N, T) the open exits to which a straight line keeps clear of each one's threat, or about the furthest."""
    if np.isnan(threats[:, 0]).all():
        return is_open
    ways, offsets = exits - points[:, None], (threats - points)[:, None]
    shares = np.clip((ways * offsets).sum(axis=2) / np.maximum((ways * ways).sum(axis=2), 1e-9), 0, 1)
    gaps = np.where(is_open, np.linalg.norm(offsets - shares[..., None] * ways, axis=2), 0)
    return is_open & ~(gaps < np.minimum(CLOSING * gaps.max(axis=1, initial=0, keepdims=True), DANGER))


@action
def best_exit(
    call: Call, exits: Target, own: Target = None, patience: Number = 3, imitation: Number = 0, threat: Target = None
) -> Target:
    """The object of a collection that the agent gets to soonest, by the walk and the queues on the way; or None.

    One who has an `own` keeps it, unless another saves `patience` seconds, and then keeps that for 8 s at the least.
    A share `imitation` of people take the one that most of their neighbors have. Nobody takes one that lies past
    a `threat`, if there is another.
    """
    found = np.where(own == 0, NONE, parts_of(own)[1])
    imitates = uniform(call.world.seeds[call.rows], IMITATES) < imitation
    minds = Minds(patience, imitates, call.world.targets.places(threat, call.rows))
    for target, at in each_value(exits):
        some = found[at]
        call.world.part(Exits).choose(call.subset(at), target, some, Minds(*(part[at] for part in minds)))
        found[at] = some
    return handles(Sort.THING, found)
