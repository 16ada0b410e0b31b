"""A life on things that move, laid out in a still space: each support is put where the last one left off.

In that space a rider who stands does not move. It is the world until the first mover is boarded.
"""

import itertools
import math
from typing import NamedTuple

import numpy as np

from ..acting.actor import swiveled
from ..movers import CUT
from ..moving.fleet import moved
from .decks import Decks
from .supports import REGULAR, WORLD, Supports, matrices_of, undone

BLEND = 0.35  # s before and after a change of support in which the body goes over to the new one's velocity
MOST_JOLT = 3.0  # m/s of that change that are blended
INSTANT = 0.02  # s over which a velocity is measured
BEYOND = 1.0  # s outside a life in which a deck's yaw is followed


class Stretch(NamedTuple):
    """A time on one support."""

    deck: int
    samples: slice  # of the life
    start: float  # s
    end: float
    to_own: np.ndarray  # (4, 4) from the still space to the support's own
    yaws: np.ndarray  # (2, K): times, and the radians by which the still space is turned in the world, never wrapped
    there: tuple[float, float]  # s between which the support neither vanishes nor jumps, outside the stretch


class Unrolled:
    def __init__(self, decks: Decks, supports: Supports, times: np.ndarray) -> None:
        """`times` (S,) are those of the supports."""
        self.decks, self.near, self.times = decks, supports.near, times
        self.stretches: list[Stretch] = []
        self.places = np.empty_like(supports.places)  # (S, 3) m in the still space
        edges = [0, *(np.flatnonzero(np.diff(supports.decks)) + 1).tolist(), len(times)]
        for first, end in itertools.pairwise(edges):
            self.stretches.append(self._laid(int(supports.decks[first]), slice(first, end), supports.places[first]))
            self.places[first:end] = undone(
                self.matrices(self.stretches[-1], times[first:end]), supports.places[first:end]
            )
        self._changes = times[edges[1:-1]]
        self._jolts = np.array([self._jolt(index) for index in range(1, len(self.stretches))]).reshape(-1, 4)

    def stretch_at(self, times: np.ndarray) -> np.ndarray:
        return np.searchsorted(self._changes, times, "right")

    def matrices(self, stretch: Stretch, times: np.ndarray) -> np.ndarray:
        """(T, 4, 4) from the still space to the world, for what is fixed to the support of a stretch."""
        return matrices_of(self.decks, stretch.deck, times.clip(*stretch.there)) @ stretch.to_own

    def fixed_to(self, indices: np.ndarray, times: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """`matrices` and their yaws, for a stretch at each time."""
        matrices, yaws = np.empty((len(times), 4, 4)), np.empty(len(times))
        for index in np.unique(indices).tolist():
            rows = np.flatnonzero(indices == index)
            matrices[rows] = self.matrices(self.stretches[index], times[rows])
            yaws[rows] = np.interp(times[rows], *self.stretches[index].yaws)
        return matrices, yaws + (yaws_of(matrices) - yaws + math.pi) % math.tau - math.pi

    def carried(self, places: np.ndarray, times: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Where an upright body at places (T, 3) of the still space is in the world, and the radians that it gains."""
        matrices, yaws = self.fixed_to(self.stretch_at(times), times)
        eased = np.zeros((len(times), 4))
        for change, jolt in zip(self._changes, self._jolts, strict=True):
            eased += np.maximum(BLEND - np.abs(times - change), 0)[:, None] ** 2 / (4 * BLEND) * jolt
        return moved(matrices, places) + eased[:, :3], yaws + eased[:, 3]

    def seen(self, points: np.ndarray, times: np.ndarray) -> np.ndarray:
        """Points (T, 3) of the world in the still space, as they lie from the upright body."""
        own = np.column_stack([np.interp(times, self.times, axis) for axis in self.places.T])
        places, yaws = self.carried(own, times.clip(self.times[0] - BEYOND, self.times[-1] + BEYOND))
        return own + swiveled(points - places, -yaws)

    def beside(self, stretch: Stretch, deck: int, time: float) -> Stretch:
        """For a foot on a deck that the body never stands on: it lies as it does at one time of a stretch."""
        now = np.array([time])
        to_own = np.linalg.pinv(matrices_of(self.decks, deck, now)[0]) @ self.matrices(stretch, now)[0]
        return stretch._replace(deck=deck, to_own=to_own, there=self._there(deck, time, time))

    def _laid(self, deck: int, samples: slice, place: np.ndarray) -> Stretch:
        """It lies at its usual tilt, and meets the last stretch where the person comes onto it."""
        start, end = self.times[samples.start], self.times[min(samples.stop, len(self.times) - 1)]
        now, still, yaw = np.array([start]), place, 0.0
        if self.stretches:
            matrices, yaws = self.fixed_to(np.array([-1]), now)
            still, yaw = undone(matrices[0], place), float(yaws[0])
        during = matrices_of(self.decks, deck, self.times[samples])
        ups = during[:, 2, :3]
        usual = during[np.linalg.norm(ups - ups.mean(axis=0), axis=1).argmin(), :3, :3]
        turn = float(yaws_of(during[0, :3, :3] @ np.linalg.inv(usual + REGULAR))) - yaw
        to_own = np.eye(4)
        to_own[:3, :3] = np.linalg.inv(swiveled(usual.T, turn).T + REGULAR)
        to_own[:3, 3] = undone(during[0], place) - to_own[:3, :3] @ still
        there = self._there(deck, start, self.times[samples.stop - 1])
        knots = np.r_[start - BEYOND, self.times[samples], end + BEYOND]
        yaws = np.unwrap(yaws_of(matrices_of(self.decks, deck, knots.clip(*there)) @ to_own))
        yaws += math.tau * round((yaw - yaws[1]) / math.tau)
        return Stretch(deck, samples, start, end, to_own, np.array([knots, yaws]), there)

    def _there(self, deck: int, start: float, end: float) -> tuple[float, float]:
        if deck == WORLD:
            return -math.inf, math.inf
        mover = self.decks.movers[deck]
        speeds = np.linalg.norm(np.diff(mover.matrices[:, :3, 3], axis=0), axis=1) * mover.rate
        breaks = np.flatnonzero((speeds > CUT) | (mover.is_shown[1:] != mover.is_shown[:-1]))
        lasts, firsts = mover.start + breaks / mover.rate, mover.start + (breaks + 1) / mover.rate
        since = firsts[lasts < start].max(initial=-math.inf)
        return min(since, start), max(lasts[firsts > end].min(initial=math.inf), end)

    def _jolt(self, index: int) -> np.ndarray:
        """(4,) by which the velocity and the rate of turning change where a stretch begins."""
        stretch = self.stretches[index]
        times = stretch.start + INSTANT * np.array([-1, 0, 0, 1])
        matrices, yaws = self.fixed_to(np.array([index - 1, index - 1, index, index]), times)
        states = np.column_stack([moved(matrices, self.places[stretch.samples.start]), yaws])
        jolt = (states[3] - states[2] - states[1] + states[0]) / INSTANT
        return jolt / max(float(np.linalg.norm(jolt)) / MOST_JOLT, 1)


def yaws_of(matrices: np.ndarray) -> np.ndarray:
    """The turn about the vertical that is nearest to each."""
    return np.arctan2(matrices[..., 1, 0] - matrices[..., 0, 1], matrices[..., 0, 0] + matrices[..., 1, 1])
