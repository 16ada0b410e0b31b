"""A shot's moving objects, and where all of them are at one time."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..movers import CUT, Mover

GLANCE = 0.1  # s over which a velocity is taken
STILL = 1e-6  # m, or radians: a matrix that differs by less has not moved
FALLING = 2.5  # m/s downward from which what physics moves bears nobody
TRAVELING = 0.25  # m/s from which a hero is steered round, and is not cut out of the ground


class Placing(NamedTuple):
    """In the space of the world's piece."""

    matrices: np.ndarray  # (M, 4, 4) from each one's own space
    rates: np.ndarray  # (M, 4, 4) their change in a second
    is_shown: np.ndarray  # (M,)
    is_loose: np.ndarray  # (M,) a hero on its way
    is_firm: np.ndarray  # (M,) it is shown, and is not falling

    def differs(self, other: "Placing") -> np.ndarray:
        """(M,)"""
        moves = np.abs(self.matrices - other.matrices) + GLANCE * np.abs(self.rates - other.rates)
        is_changed = (moves.max(axis=(1, 2), initial=0) > STILL) | (self.is_loose != other.is_loose)
        return (is_changed & self.is_shown) | (self.is_shown != other.is_shown)

    def velocities(self, movers: np.ndarray, points: np.ndarray) -> np.ndarray:
        """(N, 3) of the parts of some movers that are at points. Mover NONE is the world."""
        found, at = np.zeros((len(points), 3)), np.flatnonzero(movers >= 0)
        if len(at) and self.rates[movers[at]].any():
            own = moved(inverted(self.matrices[movers[at]]), points[at])
            found[at] = moved(self.rates[movers[at]], own)
        return found


class Fleet:
    def __init__(self, movers: Sequence[Mover], origin: np.ndarray) -> None:
        """The steps of belts are left out."""
        self.movers, self.origin = tuple(mover for mover in movers if not mover.is_tread), origin
        self.is_physical = np.array([mover.is_physical for mover in self.movers], bool)
        self.is_hero = np.array([mover.is_hero for mover in self.movers], bool)
        ends = [(mover.vertices.min(axis=0), mover.vertices.max(axis=0)) for mover in self.movers]
        self.corners = corners_of(np.array(ends).reshape(-1, 2, 3))  # (M, 8, 3) of the box round each, in its own space

    def __len__(self) -> int:
        return len(self.movers)

    @property
    def horizon(self) -> float:
        """The last time at which anything is known to move."""
        return max((mover.start + (len(mover.matrices) - 1) / mover.rate for mover in self.movers), default=0.0)

    def at(self, time: float) -> Placing:
        """The velocity of what is keyed is that of the next moment, and of anything else that of the last."""
        times = np.array([time - GLANCE, time, time + GLANCE])
        before, now, after = np.array([mover.at(times) for mover in self.movers]).reshape(-1, 3, 4, 4).swapaxes(0, 1)
        rates = np.where(self.is_physical[:, None, None], now - before, after - now) / GLANCE
        rates[np.linalg.norm(rates[:, :3, 3], axis=1) > CUT / 3] = 0
        return self.placed(now, np.array([mover.shows_at(time) for mover in self.movers], bool), rates)

    def placed(self, matrices: np.ndarray, is_shown: np.ndarray, rates: np.ndarray | None = None) -> Placing:
        """From matrices to world space. Without `rates`, all is at rest."""
        matrices, rates = np.array(matrices, float), np.zeros(matrices.shape) if rates is None else rates
        matrices[:, :3, 3] -= self.origin
        is_shown = is_shown & (np.abs(np.linalg.det(np.nan_to_num(matrices))) > STILL)
        matrices[~is_shown] = np.eye(4)
        speeds = np.linalg.norm(moved(rates[:, None], self.corners), axis=2).max(axis=1, initial=0)
        is_firm = is_shown & ~(self.is_physical & (rates[:, 2, 3] < -FALLING))
        return Placing(
            matrices, rates * is_shown[:, None, None], is_shown, self.is_hero & (speeds > TRAVELING), is_firm
        )


def moved(matrices: np.ndarray, points: np.ndarray) -> np.ndarray:
    """Each of (..., 3) points by its own of (..., 4, 4) matrices."""
    return np.einsum("...ij,...j->...i", matrices[..., :3, :3], points) + matrices[..., :3, 3]


def inverted(matrices: np.ndarray) -> np.ndarray:
    return np.linalg.inv(matrices)


def corners_of(ends: np.ndarray) -> np.ndarray:
    """(N, 8, 3) of boxes, from their (N, 2, 3) least and greatest corners."""
    return ends[:, np.arange(8)[:, None] >> np.arange(3) & 1, np.arange(3)]
