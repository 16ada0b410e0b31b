"""Arrays of unit quaternions, with w, x, y and z along the last axis."""

import numpy as np
from numpy.typing import ArrayLike

IDENTITY = np.array([1.0, 0, 0, 0])
AHEAD, ACROSS, UP = np.eye(3)  # the axes of character space; across is to the left


def about(axis: np.ndarray, angles: ArrayLike) -> np.ndarray:
    halves = np.asarray(angles, float)[..., None] / 2
    return np.concatenate([np.cos(halves), np.sin(halves) * axis], axis=-1)


def multiply(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The turn `second`, then the turn `first`."""
    first_w, first_axis, second_w, second_axis = first[..., :1], first[..., 1:], second[..., :1], second[..., 1:]
    w = first_w * second_w - (first_axis * second_axis).sum(axis=-1, keepdims=True)
    return np.concatenate([w, first_w * second_axis + second_w * first_axis + np.cross(first_axis, second_axis)], -1)


def rotate(turns: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    twice = 2 * np.cross(turns[..., 1:], vectors)
    return vectors + turns[..., :1] * twice + np.cross(turns[..., 1:], twice)


def normalized(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def continuous(turns: np.ndarray) -> np.ndarray:
    """The same turns, each on the side of the one before it along the first axis, and the first on that of rest."""
    before = np.concatenate([np.broadcast_to(IDENTITY, turns[:1].shape), turns[:-1]])
    flips = np.where((turns * before).sum(axis=-1, keepdims=True) < 0, -1, 1)
    return turns * np.cumprod(flips, axis=0)
