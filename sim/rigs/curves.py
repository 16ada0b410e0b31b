"""Smooth curves over arrays of times."""

import numpy as np
from numpy.typing import ArrayLike


def ramp(values: ArrayLike, start: ArrayLike, end: ArrayLike) -> np.ndarray:
    """A smooth step from 0 at `start` to 1 at `end`."""
    share = np.clip(np.subtract(values, start) / np.subtract(end, start), 0, 1)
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


def held(values: np.ndarray, radius: int) -> np.ndarray:
    """The greatest within a radius of each."""
    most = values.copy()
    for away in range(1, radius + 1):
        np.maximum(most[away:], values[:-away], out=most[away:])
        np.maximum(most[:-away], values[away:], out=most[:-away])
    return most
