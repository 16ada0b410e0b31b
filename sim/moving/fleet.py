"""A shot's moving objects, and where all of them are at one time."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..floor.arrays import bounds_of
from ..jit import Row, Rows, helper, kernel
from ..layout import Role
from ..movers import CUT, Mover

GLANCE = 0.1  # s over which a velocity is taken
STILL = 1e-6  # m, or radians: a matrix that differs by less has not moved
JITTER = 3e-3  # the same, by which what physics moves may tremble and still be at rest
FALLING = 2.5  # m/s downward from which what physics moves bears nobody
PLUNGING = 4.0, 7.0  # m/s and m/s2 downward, from both of which what is keyed bears nobody
TRAVELING = 0.25  # m/s from which a hero is steered round, and is not cut out of the ground

TRACK = np.dtype(  # a mover's frames, among those of all
    [("first", np.int64), ("last", np.int64), ("start", np.float64), ("rate", np.float64), ("is_physical", np.bool_)],
    align=True,
)


class Placing(NamedTuple):
    """In the space of the world's piece."""

    matrices: np.ndarray  # (M, 4, 4) from each one's own space
    rates: np.ndarray  # (M, 4, 4) their change in a second
    is_shown: np.ndarray  # (M,)
    is_loose: np.ndarray  # (M,) a hero on its way
    is_firm: np.ndarray  # (M,) it is shown, and is not falling

    @property
    def is_moving(self) -> np.ndarray:
        """(M,)"""
        return np.abs(self.rates).max(axis=(1, 2), initial=0) * GLANCE > STILL

    def differs(self, other: "Placing") -> np.ndarray:
        """(M,)"""
        return _differing(self, other)

    def velocities(self, movers: np.ndarray, points: np.ndarray) -> np.ndarray:
        """(N, 3) of the parts of some movers that are at points. Mover NONE is the world."""
        movers, points = np.ascontiguousarray(movers, np.int64), np.ascontiguousarray(points, float)
        return _velocities(self.matrices, self.rates, movers, points)


class Fleet:
    def __init__(self, movers: Sequence[Mover], origin: np.ndarray) -> None:
        """The steps of belts are left out."""
        self.movers, self.origin = tuple(mover for mover in movers if not mover.is_tread), origin
        self.is_physical = np.array([mover.is_physical for mover in self.movers], bool)
        self.is_hero = np.array([mover.is_hero and not mover.is_physical for mover in self.movers], bool)
        ends = [(mover.vertices.min(axis=0), mover.vertices.max(axis=0)) for mover in self.movers]
        self.corners = corners_of(np.array(ends).reshape(-1, 2, 3))  # (M, 8, 3) of the box round each, in its own space
        steadied = (_steadied(mover.matrices.copy()) if mover.is_physical else mover.matrices for mover in self.movers)
        self._matrices = np.concatenate([np.zeros((0, 4, 4)), *steadied])
        self._is_shown = np.concatenate([np.zeros(0, bool), *(mover.is_shown for mover in self.movers)])
        bounds = bounds_of(np.array([len(mover.matrices) for mover in self.movers]))
        self._tracks: Rows = np.zeros(len(self), TRACK)
        self._tracks["first"], self._tracks["last"] = bounds[:-1], bounds[1:] - 1
        for name in ("start", "rate", "is_physical"):
            self._tracks[name] = [getattr(mover, name) for mover in self.movers]

    def __len__(self) -> int:
        return len(self.movers)

    @cached_property
    def shapes(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """(T, 3, 3) all triangles, in their own spaces; whether each is an Obstacle's; and where each mover's begin."""
        corners = np.concatenate([np.zeros((0, 3, 3)), *(mover.vertices[mover.triangles] for mover in self.movers)])
        roles = np.concatenate([np.zeros(0, np.uint8), *(mover.roles for mover in self.movers)])
        return corners, roles == Role.OBSTACLE, bounds_of(np.array([len(mover.triangles) for mover in self.movers]))

    @property
    def horizon(self) -> float:
        """The last time at which anything is known to move."""
        return max((mover.start + (len(mover.matrices) - 1) / mover.rate for mover in self.movers), default=0.0)

    def at(self, time: float) -> Placing:
        """The velocity of what is keyed is that of the next moment, and of anything else that of the last."""
        matrices, is_shown, rates, is_plunging = _sampled(self._tracks, self._matrices, self._is_shown, float(time))
        placing = self.placed(matrices, is_shown, rates)
        placing.is_firm[is_plunging] = False
        return placing

    def placed(self, matrices: np.ndarray, is_shown: np.ndarray, rates: np.ndarray | None = None) -> Placing:
        """From matrices to world space. Without `rates`, all is at rest."""
        matrices = np.array(matrices, float, order="C")
        rates = np.zeros(matrices.shape) if rates is None else np.array(rates, float, order="C")
        placing = Placing(matrices, rates, np.array(is_shown, bool), self.is_hero.copy(), ~self.is_physical)
        _settle(placing, self.corners, self.origin)
        return placing


def moved(matrices: np.ndarray, points: np.ndarray) -> np.ndarray:
    """Each of (..., 3) points by its own of (..., 4, 4) matrices."""
    return np.einsum("...ij,...j->...i", matrices[..., :3, :3], points) + matrices[..., :3, 3]


def inverted(matrices: np.ndarray) -> np.ndarray:
    """Of (..., 4, 4) affine matrices."""
    return _inverses(np.ascontiguousarray(matrices, float).reshape(-1, 4, 4)).reshape(matrices.shape)


def corners_of(ends: np.ndarray) -> np.ndarray:
    """(N, 8, 3) of boxes, from their (N, 2, 3) least and greatest corners."""
    return np.ascontiguousarray(ends[:, np.arange(8)[:, None] >> np.arange(3) & 1, np.arange(3)])


@helper
def applied(matrix: np.ndarray, x: float, y: float, z: float) -> tuple[float, float, float]:
    return (
        matrix[0, 0] * x + matrix[0, 1] * y + matrix[0, 2] * z + matrix[0, 3],
        matrix[1, 0] * x + matrix[1, 1] * y + matrix[1, 2] * z + matrix[1, 3],
        matrix[2, 0] * x + matrix[2, 1] * y + matrix[2, 2] * z + matrix[2, 3],
    )


@helper
def invert(matrix: np.ndarray, inverse: np.ndarray) -> None:
    determinant = _determinant(matrix)
    for row in range(3):
        inverse[row, 3] = inverse[3, row] = 0.0
        for column in range(3):
            inverse[row, column] = _cofactor(matrix, column, row) / determinant
            inverse[row, 3] -= inverse[row, column] * matrix[column, 3]
    inverse[3, 3] = 1.0


@helper
def _cofactor(matrix: np.ndarray, row: int, column: int) -> float:
    a, b, c, d = (row + 1) % 3, (row + 2) % 3, (column + 1) % 3, (column + 2) % 3
    return matrix[a, c] * matrix[b, d] - matrix[a, d] * matrix[b, c]


@helper
def _determinant(matrix: np.ndarray) -> float:
    determinant = 0.0
    for column in range(3):
        determinant += matrix[0, column] * _cofactor(matrix, 0, column)
    return determinant


@helper
def _length(x: float, y: float, z: float) -> float:
    return np.sqrt(x * x + y * y + z * z)


@kernel
def _inverses(matrices: np.ndarray) -> np.ndarray:
    inverses = np.empty_like(matrices)
    for index in range(len(matrices)):
        invert(matrices[index], inverses[index])
    return inverses


@kernel
def _sampled(
    tracks: Rows, frames: np.ndarray, shows: np.ndarray, time: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Each mover's matrix, whether it is shown, the matrix's change in a second, and whether it drops like a stone."""
    matrices, rates = np.empty((len(tracks), 4, 4)), np.empty((len(tracks), 4, 4))
    is_shown, is_plunging = np.empty(len(tracks), np.bool_), np.empty(len(tracks), np.bool_)
    for index, track in enumerate(tracks):
        glance, now, rate = -GLANCE if track.is_physical else GLANCE, matrices[index], rates[index]
        is_shown[index] = shows[track.first + int(np.rint(_blend(track, frames, time, now)))]
        _blend(track, frames, time - glance, rate)
        fall = (rate[2, 3] - now[2, 3]) / glance
        _blend(track, frames, time + glance, rate)
        is_plunging[index] = fall > PLUNGING[0] and ((now[2, 3] - rate[2, 3]) / glance - fall) / glance > PLUNGING[1]
        is_cut = _length(rate[0, 3] - now[0, 3], rate[1, 3] - now[1, 3], rate[2, 3] - now[2, 3]) > GLANCE * CUT / 3
        for row, column in np.ndindex(4, 4):
            rate[row, column] = 0.0 if is_cut else (rate[row, column] - now[row, column]) / glance
    return matrices, is_shown, rates, is_plunging


@helper
def _blend(track: Row, frames: np.ndarray, time: float, matrix: np.ndarray) -> float:
    """Fill in what `Mover.at` gives. Gives the frame."""
    frame = min(max((time - track.start) * track.rate, 0.0), track.last - track.first)
    share, before = frame - int(frame), track.first + int(frame)
    first, second = frames[before], frames[min(before + 1, track.last)]
    if _length(second[0, 3] - first[0, 3], second[1, 3] - first[1, 3], second[2, 3] - first[2, 3]) * track.rate > CUT:
        share = np.rint(share)
    for row in range(4):
        for column in range(4):
            matrix[row, column] = first[row, column] + share * (second[row, column] - first[row, column])
    return frame


@kernel
def _settle(placing: Placing, corners: np.ndarray, origin: np.ndarray) -> None:
    """It comes in world space, with every hero loose, and firm but for what physics moves."""
    for index in range(len(corners)):
        matrix, rate, speed = placing.matrices[index], placing.rates[index], 0.0
        for axis in range(3):
            matrix[axis, 3] -= origin[axis]
        placing.is_shown[index] &= abs(_determinant(matrix)) > STILL and np.isfinite(matrix.sum())
        for row, column in np.ndindex(4, 4 * (not placing.is_shown[index] or not np.isfinite(rate.sum()))):
            matrix[row, column] = matrix[row, column] if placing.is_shown[index] else row == column
            rate[row, column] = 0.0
        for corner in corners[index]:
            speed = max(speed, _length(*applied(rate, corner[0], corner[1], corner[2])))
        placing.is_loose[index] &= speed > TRAVELING
        placing.is_firm[index] = placing.is_shown[index] and (placing.is_firm[index] or rate[2, 3] >= -FALLING)


@kernel
def _steadied(matrices: np.ndarray) -> np.ndarray:
    """In place: each frame that is within JITTER of the last becomes that one."""
    for frame in range(1, len(matrices)):
        if np.abs(matrices[frame] - matrices[frame - 1]).max() < JITTER:
            matrices[frame] = matrices[frame - 1]
    return matrices


@kernel
def _differing(new: Placing, old: Placing) -> np.ndarray:
    differs = np.empty(len(new.is_shown), np.bool_)
    for index in range(len(differs)):
        is_changed = new.is_loose[index] != old.is_loose[index] or new.is_firm[index] != old.is_firm[index]
        for row, column in np.ndindex(3, 4):
            at = index, row, column
            is_changed |= abs(new.matrices[at] - old.matrices[at]) + GLANCE * abs(new.rates[at] - old.rates[at]) > STILL
        differs[index] = (is_changed and new.is_shown[index]) or new.is_shown[index] != old.is_shown[index]
    return differs


@kernel
def _velocities(matrices: np.ndarray, rates: np.ndarray, movers: np.ndarray, points: np.ndarray) -> np.ndarray:
    found, inverse, last = np.zeros((len(points), 3)), np.empty((4, 4)), -1
    for index, mover in enumerate(movers):
        if mover >= 0:
            if mover != last:
                invert(matrices[mover], inverse)
            x, y, z = applied(inverse, points[index, 0], points[index, 1], points[index, 2])
            (found[index, 0], found[index, 1], found[index, 2]), last = applied(rates[mover], x, y, z), mover
    return found
