"""A rider's feet, fixed to what they stand on as it moves and tilts under an upright body."""

import itertools
import math

import numpy as np

from ..acting.actor import swiveled
from ..acting.layers import Layer, Stack
from ..acting.stances import ankles, overreach
from ..beasts.roaming import drops_for, frame_of
from ..beasts.trunk import POSTURE, carry_trunk
from ..jit import Rows
from ..motion.walks import BEYOND, Body
from ..moving.fleet import moved
from ..rigs import bending
from ..rigs.angles import shortest
from ..rigs.curves import blurred, held, ramp, sampled
from ..rigs.paws import FORE, HIND
from ..rigs.quaternions import ACROSS, AHEAD, UP, about, multiply, to_matrices
from .footholds import FARTHEST, footholds_of
from .rides import Ride
from .unrolling import Stretch

RATE = 30  # times a second at which the body is studied
CARRY, DIP, EASE_DOWN = 8, 3, 5  # of those: radii over which the feet's height is smoothed, and a drop held and eased


class Pinning(Layer):
    """It lies just under leg IK."""

    def __init__(self, ride: Ride, stack: Stack) -> None:
        super().__init__(stack, -math.inf, math.inf)
        self._ride, self._first = ride, math.floor((self.actor.born - BEYOND) * RATE)
        times = np.arange(self._first, math.ceil((self.actor.gone + BEYOND) * RATE) + 1) / RATE
        body = self.below(times)
        self._footholds = footholds_of(ride, body, times)
        heights, slack = body.feet["z"].copy(), self._overreach(body)
        self._pin(body, times)
        risen = (body.feet["z"] - heights).T
        ends = (risen[HIND], risen[FORE]) if self.skeleton.is_quadruped else (risen, risen)
        self._heights = np.column_stack([blurred(end.mean(axis=0), CARRY) for end in ends])  # (M, 2) hind and fore
        self._raise(body, self._heights)
        self._heights += self._drops(np.maximum(self._overreach(body) - slack, 0))

    def apply(self, body: Body, times: np.ndarray) -> Body:
        self._pin(body, times)
        self._raise(body, sampled(self._heights, np.clip(times * RATE - self._first, 0, len(self._heights) - 1)))
        return body

    def _pin(self, body: Body, times: np.ndarray) -> None:
        """In a swing, a foot goes over from one footprint's support to the next's."""
        places, gained = self._ride.carried(body, times)
        for leg, (downs, ups, stretches, rises) in enumerate(self._footholds):
            feet, lasts = body.feet[:, leg], np.maximum(np.searchsorted(downs, times, "right") - 1, 0)
            nexts = np.minimum(lasts + 1, len(downs) - 1)
            lifts = ups[lasts] + 0.5 / RATE
            shares = ramp(times, lifts, np.maximum(downs[nexts], lifts) + 0.5 / RATE)[:, None]
            own, soles = ankles(body.feet)[:, leg], _soles(feet, body.facings)
            still, moves = self.actor.to_floor(body, own) + self._ride.grounds.origin, np.zeros((len(times), 6))
            for prints, weights in ((lasts, 1 - shares), (nexts, shares)):
                matrices = self._matrices(stretches, prints, times)
                pinned = moved(matrices, still + np.outer(rises[prints], UP))
                move = swiveled(pinned - places, -body.facings - gained) - own * self.actor.size
                move /= np.maximum(np.linalg.norm(move, axis=1, keepdims=True) / FARTHEST, 1) * self.actor.size
                moves += weights * np.c_[move, _turns(feet, matrices[:, :3, :3] @ soles, body.facings + gained)]
            for name, values in zip(("x", "y", "z", "yaw", "pitch", "bank"), moves.T, strict=True):
                feet[name] += values

    def _matrices(self, stretches: list[Stretch], prints: np.ndarray, times: np.ndarray) -> np.ndarray:
        """(T, 4, 4) from the still space to the world, for the support of a footprint at each time."""
        matrices = np.empty((len(times), 4, 4))
        runs = np.cumsum([True, *(one is not other for one, other in itertools.pairwise(stretches))])[prints]
        for run in np.unique(runs):
            rows = np.flatnonzero(runs == run)
            matrices[rows] = self._ride.unrolled.matrices(stretches[prints[rows[0]]], times[rows])
        return matrices

    def _raise(self, body: Body, heights: np.ndarray) -> None:
        if not self.skeleton.is_quadruped:
            body.shifts[:, 2] += heights[:, 0]
            return
        postures = np.zeros(len(heights), POSTURE)
        postures["hind"], postures["fore"] = heights.T
        carry_trunk(frame_of(self.actor.character), postures, body.rotations, body.shifts)

    def _overreach(self, body: Body) -> np.ndarray:
        character = self.actor.character
        if self.skeleton.is_quadruped:
            return bending.overreach(character.limbs, body.feet, body.rotations, body.shifts)
        return overreach(character.legs, body)

    def _drops(self, excess: np.ndarray) -> np.ndarray:
        if not self.skeleton.is_quadruped:
            return -blurred(held(excess, DIP), EASE_DOWN)[:, None]
        drops = drops_for(excess)
        return np.column_stack([drops["hind"], drops["fore"]])


def _soles(feet: Rows, facings: np.ndarray) -> np.ndarray:
    """(T, 3, 3): how each is turned in the floor's space."""
    turns = multiply(about(UP, facings + feet["yaw"]), about(AHEAD, feet["bank"]))
    return to_matrices(multiply(turns, about(ACROSS, -feet["pitch"])))


def _turns(feet: Rows, soles: np.ndarray, facings: np.ndarray) -> np.ndarray:
    """(T, 3): the yaw, pitch and bank that feet lack, to lie as soles (T, 3, 3) do in the world."""
    yaws = np.arctan2(-soles[:, 0, 1], soles[:, 1, 1]) - facings
    pitches, banks = np.arctan2(soles[:, 2, 0], soles[:, 2, 2]), np.arcsin(soles[:, 2, 1].clip(-1, 1))
    return shortest(np.column_stack([yaws - feet["yaw"], pitches - feet["pitch"], banks - feet["bank"]]))
