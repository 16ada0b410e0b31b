"""Smooth curves over arrays of times."""

import numpy as np


def ramp(values: np.ndarray, start: float, end: float) -> np.ndarray:
    """A smooth step from 0 at `start` to 1 at `end`."""
    share = np.clip((values - start) / (end - start), 0, 1)
    return share * share * (3 - 2 * share)


def sampled(values: np.ndarray, frames: np.ndarray) -> np.ndarray:
    """Rows of `values` at fractional indices, on straight lines between them."""
    whole = np.clip(frames.astype(int), 0, max(len(values) - 2, 0))
    share = (frames - whole).reshape(-1, *[1] * (values.ndim - 1))
    return values[whole] * (1 - share) + values[np.minimum(whole + 1, len(values) - 1)] * share


def blurred(values: np.ndarray, radius: int) -> np.ndarray:
    """Smoothed with a tent that falls to 0 at `radius`. Beyond the ends, the values are taken to hold."""
    tent = (radius - np.abs(np.arange(1 - radius, radius))) / radius**2
    return np.convolve(
        np.concatenate([values[:1].repeat(radius - 1), values, values[-1:].repeat(radius - 1)]), tent, "valid"
    )


def closed(loop: np.ndarray) -> np.ndarray:
    """Spread the gap between a loop's ends over its length."""
    return loop - np.multiply.outer(np.linspace(-0.5, 0.5, len(loop)), loop[-1] - loop[0])


def cycle(keys: dict[float, float], phases: np.ndarray, flat_ends: bool = True) -> np.ndarray:
    """A periodic cubic through keys by phase. With `flat_ends` it levels out at each peak and hold."""
    times = np.concatenate([np.array(list(keys)) + lap for lap in (-1, 0, 1)])
    values = np.tile(np.array(list(keys.values()), float), 3)
    slopes = _spline_slopes(times, values)
    if flat_ends:
        slopes[1:-1] *= np.diff(values)[:-1] * np.diff(values)[1:] > 0
    index = np.searchsorted(times, phases % 1, side="right") - 1
    span = times[index + 1] - times[index]
    share, change = (phases % 1 - times[index]) / span, values[index + 1] - values[index]
    start, end = slopes[index] * span, slopes[index + 1] * span
    return values[index] + share * (start + share * (3 * change - 2 * start - end + share * (start + end - 2 * change)))


def _spline_slopes(times: np.ndarray, values: np.ndarray) -> np.ndarray:
    """The slopes at its keys of the cubic whose curvature has no jumps."""
    stiffness = 1 / np.diff(times)
    before, after = np.append(0, stiffness), np.append(stiffness, 0)
    pull = 3 * np.diff(values) * stiffness**2
    system = np.diag(2 * (before + after)) + np.diag(stiffness, 1) + np.diag(stiffness, -1)
    return np.linalg.solve(system, np.append(0, pull) + np.append(pull, 0))


def held(values: np.ndarray, radius: int) -> np.ndarray:
    """The greatest within a radius of each."""
    most = values.copy()
    for away in range(1, radius + 1):
        np.maximum(most[away:], values[:-away], out=most[away:])
        np.maximum(most[:-away], values[away:], out=most[:-away])
    return most
