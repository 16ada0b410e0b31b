"""Curves through keys by time. A loop's curves come round after its `period`; with none, they hold at their ends."""

from collections.abc import Hashable, Mapping
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

Pose = TypeVar("Pose", bound=Hashable)


def eased(keys: Mapping[float, ArrayLike], times: np.ndarray, period: float | None) -> np.ndarray:
    """(T, C) numbers that never overshoot a key, so what two keys in a row agree on stays still."""
    knots, values = _extended(np.array(list(keys), float), np.array(list(keys.values()), float), period)
    rates = np.diff(values, axis=0) / np.diff(knots)[:, None]
    before, after = rates[:-1], rates[1:]
    slopes = np.divide(2 * before * after, before + after, out=np.zeros_like(before), where=before * after > 0)
    return hermite(knots[1:-1], values[1:-1], slopes, times % period if period else times)


def shares(keys: Mapping[float, Pose], times: np.ndarray, period: float | None) -> np.ndarray:
    """(T, P): the share of each distinct pose, in order of first use. It flows through a pose that is not held."""
    poses = list(dict.fromkeys(keys.values()))
    chosen = np.eye(len(poses))[[poses.index(pose) for pose in keys.values()]]
    knots, values = _extended(np.array(list(keys), float), chosen, period)
    changes = np.diff(values, axis=0).any(axis=1, keepdims=True)
    slopes = (values[2:] - values[:-2]) / (knots[2:] - knots[:-2])[:, None] * (changes[:-1] & changes[1:])
    return hermite(knots[1:-1], values[1:-1], slopes, times % period if period else times)


def _extended(knots: np.ndarray, values: np.ndarray, period: float | None) -> tuple[np.ndarray, np.ndarray]:
    """With two more keys at each end."""
    indices, values = np.arange(-2, len(knots) + 2), values.reshape(len(knots), -1)
    if period:
        laps, within = np.divmod(indices, len(knots))
        return knots[within] + laps * period, values[within]
    within = indices.clip(0, len(knots) - 1)
    return knots[within] + indices - within, values[within]


def hermite(knots: np.ndarray, values: np.ndarray, slopes: np.ndarray, times: np.ndarray) -> np.ndarray:
    """(T, C): the cubic with values and slopes (K, C) at the knots. It holds beyond them."""
    index = (np.searchsorted(knots, times, side="right") - 1).clip(0, len(knots) - 2)
    span = (knots[index + 1] - knots[index])[:, None]
    share, change = ((times - knots[index])[:, None] / span).clip(0, 1), values[index + 1] - values[index]
    start, end = slopes[index] * span, slopes[index + 1] * span
    return values[index] + share * (start + share * (3 * change - 2 * start - end + share * (start + end - 2 * change)))


def cycle(keys: dict[float, float], phases: np.ndarray, flat_ends: bool = True) -> np.ndarray:
    """A periodic cubic through keys by phase. With `flat_ends` it levels out at each peak and hold."""
    times = np.concatenate([np.array(list(keys)) + lap for lap in (-1, 0, 1)])
    values = np.tile(np.array(list(keys.values()), float), 3)
    slopes = _spline_slopes(times, values)
    if flat_ends:
        slopes[1:-1] *= np.diff(values)[:-1] * np.diff(values)[1:] > 0
    return hermite(times, values[:, None], slopes[:, None], np.ravel(phases) % 1).reshape(np.shape(phases))


def _spline_slopes(times: np.ndarray, values: np.ndarray) -> np.ndarray:
    """The slopes at its keys of the cubic whose curvature has no jumps."""
    stiffness = 1 / np.diff(times)
    before, after = np.append(0, stiffness), np.append(stiffness, 0)
    pull = 3 * np.diff(values) * stiffness**2
    system = np.diag(2 * (before + after)) + np.diag(stiffness, 1) + np.diag(stiffness, -1)
    return np.linalg.solve(system, np.append(0, pull) + np.append(pull, 0))
