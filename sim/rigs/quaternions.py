"""Arrays of unit quaternions, with w, x, y and z along the last axis."""

import functools
from types import ModuleType

import numpy as np
from numpy.typing import ArrayLike

IDENTITY = np.array([1.0, 0, 0, 0])
AHEAD, ACROSS, UP = np.eye(3)  # the axes of character space; across is to the left


@functools.cache
def _products() -> ModuleType:
    from . import products  # imports numba, which enabling the add-on must not

    return products


def about(axis: np.ndarray, angles: ArrayLike) -> np.ndarray:
    halves = np.asarray(angles, float)[..., None] / 2
    return np.concatenate([np.cos(halves), np.sin(halves) * axis], axis=-1)


def cross(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return _products().cross(first, second)


def multiply(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The turn `second`, then the turn `first`."""
    return _products().multiply(first, second)


def rotate(turns: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    return _products().rotate(turns, vectors)


def inverse(turns: np.ndarray) -> np.ndarray:
    return turns * np.array([1, -1, -1, -1], turns.dtype)


def between(starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """The least turns that take directions to others, which are not opposite to them."""
    starts, ends = np.broadcast_arrays(normalized(starts), normalized(ends))
    return normalized(np.concatenate([1 + 1e-12 + (starts * ends).sum(-1, keepdims=True), cross(starts, ends)], -1))


def mixed(starts: np.ndarray, ends: np.ndarray, shares: ArrayLike) -> np.ndarray:
    """From `starts` at 0 to `ends` at 1, the short way round. `shares` lacks the last axis."""
    ends = np.where((starts * ends).sum(axis=-1, keepdims=True) < 0, -ends, ends)
    return normalized(starts + np.asarray(shares)[..., None] * (ends - starts))


def to_vectors(turns: np.ndarray) -> np.ndarray:
    """Each turn's axis times its angle, the short way round."""
    turns = np.where(turns[..., :1] < 0, -turns, turns)
    sines = np.linalg.norm(turns[..., 1:], axis=-1, keepdims=True) + 1e-12
    return turns[..., 1:] * 2 * np.arctan2(sines, turns[..., :1]) / sines


def from_vectors(vectors: np.ndarray) -> np.ndarray:
    angles = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.concatenate([np.cos(angles / 2), vectors * np.sinc(angles / (2 * np.pi)) / 2], axis=-1)


def to_matrices(turns: np.ndarray) -> np.ndarray:
    return np.swapaxes(rotate(turns[..., None, :], np.eye(3)), -1, -2)


def from_matrices(matrices: np.ndarray) -> np.ndarray:
    """Of rotation matrices (..., 3, 3). Each row of the table below is a multiple of the answer."""
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = np.moveaxis(matrices, (-2, -1), (0, 1))
    table = np.array(
        [
            [1 + xx + yy + zz, zy - yz, xz - zx, yx - xy],
            [zy - yz, 1 + xx - yy - zz, xy + yx, xz + zx],
            [xz - zx, xy + yx, 1 - xx + yy - zz, yz + zy],
            [yx - xy, xz + zx, yz + zy, 1 - xx - yy + zz],
        ]
    )
    table = np.moveaxis(table, (0, 1), (-2, -1))
    longest = np.diagonal(table, axis1=-2, axis2=-1).argmax(axis=-1)
    return normalized(np.take_along_axis(table, longest[..., None, None], axis=-2)[..., 0, :])


def normalized(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.sqrt(np.einsum("...i,...i", vectors, vectors))[..., None]


def continuous(turns: np.ndarray) -> np.ndarray:
    """The same turns, each on the side of the one before it along the first axis, and the first on that of rest."""
    before = np.concatenate([np.broadcast_to(IDENTITY, turns[:1].shape), turns[:-1]])
    flips = np.where((turns * before).sum(axis=-1, keepdims=True) < 0, -1, 1)
    return turns * np.cumprod(flips, axis=0)
