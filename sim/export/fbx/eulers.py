"""Turns as Euler angles, which are all that FBX keys, such that straight lines between the keys follow the turns.

For axes i, j and k, a quaternion is two complex numbers. Their arguments are half the sum and half the difference of
the first and last angle, and the ratio of their sizes gives the middle one (Bernardes and Viollet, 2022). Gimbal lock
is one of them passing through zero: letting its size go negative there keeps all three angles continuous.
"""

from typing import NamedTuple

import numpy as np

# By FBX's number for each order: the axes, from the first that turns, and whether they run as X, Y, Z do
ORDERS = np.array([(0, 1, 2), (0, 2, 1), (1, 2, 0), (1, 0, 2), (2, 0, 1), (2, 1, 0)])
PARITIES = np.array([1, -1, 1, -1, 1, -1], np.float32)
SAFE_SINE = 0.9  # of the middle angle: within this, the usual order is kept
STRAY = np.radians(1)  # halfway between two keys, beyond which another is put there
HALVINGS = 5  # of a frame, at most


class Eulers(NamedTuple):
    order: int
    steps: np.ndarray | None  # (K,) frames from the first, if there are keys between frames
    degrees: np.ndarray  # (K, 3) about X, Y and Z


def eulers_of(turns: np.ndarray) -> list[Eulers]:
    """Of several nodes' turns (N, T, 4), each in the order that keeps it clear of gimbal lock."""
    turns = turns.astype(np.float32)
    orders = _best_orders(turns)
    degrees, is_astray = _follow(turns, orders)
    return [
        _refined(turns[at], order) if is_astray[at].any() else Eulers(order, None, degrees[at])
        for at, order in enumerate(orders.tolist())
    ]


def degrees_of(turns: np.ndarray, orders: np.ndarray) -> np.ndarray:
    """Of one turn (N, 4) for each node."""
    return _follow(turns[:, None].astype(float), orders)[0][:, 0]


def _best_orders(turns: np.ndarray) -> np.ndarray:
    w, *axes = np.moveaxis(turns, -1, 0)
    sines = [w * axes[j] - parity * axes[i] * axes[k] for (i, j, k), parity in zip(ORDERS, PARITIES, strict=True)]
    worst = 2 * np.abs(sines).max(axis=-1)
    return np.where(worst[0] < SAFE_SINE, 0, worst.argmin(axis=0))


def _follow(turns: np.ndarray, orders: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The angles (N, T, 3), and whether each step (N, T - 1) strays from the short way between its turns."""
    nodes, parity = np.arange(len(turns)), PARITIES[orders, None]
    first, middle, last = (turns[nodes, :, 1 + axis] for axis in ORDERS[orders].T)
    w, last = turns[..., 0], last * parity
    reals, imaginaries = np.array([w - middle, w + middle]), np.array([first + last, last - first])
    arguments, sizes = np.arctan2(imaginaries, reals), np.sqrt(reals**2 + imaginaries**2)
    half_turns = np.cumsum(np.rint(np.diff(arguments, prepend=np.float32(0)) / np.pi), axis=-1)
    arguments -= np.pi * half_turns
    sizes *= 1 - 2 * (half_turns.astype(np.int32) & 1)
    tilts = np.arctan2(sizes[1], sizes[0])
    tilts -= np.pi * np.cumsum(np.rint(np.diff(tilts, prepend=np.float32(np.pi / 4)) / np.pi), axis=-1)
    angles = arguments[0] - arguments[1], 2 * tilts - np.pi / 2, parity * (arguments[0] + arguments[1])
    degrees = np.empty((*w.shape, 3))
    for axis, angle in zip(ORDERS[orders].T, angles, strict=True):
        degrees[nodes, :, axis] = np.degrees(angle)
    return degrees, _strays(reals, imaginaries, arguments, tilts)


def _strays(reals: np.ndarray, imaginaries: np.ndarray, arguments: np.ndarray, tilts: np.ndarray) -> np.ndarray:
    reals, imaginaries, arguments, tilts = (_halfway(values) for values in (reals, imaginaries, arguments, tilts))
    along = reals * np.cos(arguments) + imaginaries * np.sin(arguments)
    agreement = along[0] * np.cos(tilts) + along[1] * np.sin(tilts)
    return agreement**2 < np.cos(STRAY / 2) ** 2 * (reals**2 + imaginaries**2).sum(axis=0)


def _halfway(values: np.ndarray) -> np.ndarray:
    return (values[..., 1:] + values[..., :-1]) / 2


def _refined(turns: np.ndarray, order: int) -> Eulers:
    steps = np.arange(len(turns), dtype=float)
    degrees, is_astray = _follow(turns[None], np.array([order]))
    for _ in range(HALVINGS):
        if not (before := np.flatnonzero(is_astray)).size:
            break
        between = turns[before] + turns[before + 1]
        turns = np.insert(turns, before + 1, between / np.linalg.norm(between, axis=1, keepdims=True), axis=0)
        steps = np.insert(steps, before + 1, _halfway(steps)[before])
        degrees, is_astray = _follow(turns[None], np.array([order]))
    return Eulers(order, steps, degrees[0])
