"""Curves, rings and tubes as arrays of points, for a Loft. Angles run from the front toward the left."""

import numpy as np
from numpy.typing import ArrayLike

X, Y, Z = 0, 1, 2


def around(count: int) -> np.ndarray:
    return np.arange(count) * 2 * np.pi / count


def points_of(x: ArrayLike, y: ArrayLike, z: ArrayLike) -> np.ndarray:
    return np.stack(np.broadcast_arrays(x, y, z), axis=-1).astype(float)


def bump(values: ArrayLike, middle: ArrayLike, width: ArrayLike) -> np.ndarray:
    return np.exp(-((np.subtract(values, middle) / width) ** 2))


def curve(table: ArrayLike, places: ArrayLike) -> np.ndarray:
    """The other columns of a table, on a smooth curve through its rows, at `places` in its first: (columns, ...)."""
    rows = np.asarray(table, float)
    rows = rows[np.argsort(rows[:, 0])]
    keys, values = rows[:, 0], rows[:, 1:].T
    slopes, within = np.gradient(values, keys, axis=1), np.clip(places, keys[0], keys[-1])
    low = np.clip(np.searchsorted(keys, within) - 1, 0, len(keys) - 2)
    span = keys[low + 1] - keys[low]
    share, rise = (within - keys[low]) / span, values[:, low + 1] - values[:, low]
    bend = (1 - share) * (slopes[:, low] * span - rise) - share * (slopes[:, low + 1] * span - rise)
    return values[:, low] + share * rise + share * (1 - share) * bend


def oval(
    angles: ArrayLike, front: ArrayLike, back: ArrayLike, side: ArrayLike, power: ArrayLike = 2
) -> tuple[np.ndarray, np.ndarray]:
    """The x and y of an outline with these radii. It is squarer as `power` rises above 2."""
    cosines, sines = np.cos(angles), np.sin(angles)
    reach = (np.abs(cosines) ** power + np.abs(sines) ** power) ** np.divide(-1, power)
    return reach * cosines * np.where(cosines > 0, front, back), reach * sines * side


def tube(path: ArrayLike, radii: ArrayLike, sides: int, across: ArrayLike = (1, 0, 0)) -> np.ndarray:
    """Rings round a path (N, 3). `radii` is one number, (N, 1), or (N, 2): toward `across`, and square to that."""
    centers = np.asarray(path, float)
    along = unit(np.gradient(centers, axis=0))
    second = unit(np.cross(np.asarray(across), along))
    sizes, angles = np.broadcast_to(radii, (len(centers), 2)), around(sides)[:, None]
    first, second = np.cross(along, second) * sizes[:, :1], second * sizes[:, 1:]
    return centers[:, None] + np.cos(angles) * first[:, None] + np.sin(angles) * second[:, None]


def ball(center: ArrayLike, radii: ArrayLike, sides: int) -> np.ndarray:
    """The rings of an ellipsoid."""
    polar, angles = np.linspace(0.3, np.pi - 0.3, sides // 2 + 1)[:, None], around(sides)
    return points_of(np.sin(polar) * np.cos(angles), np.sin(polar) * np.sin(angles), np.cos(polar)) * radii + center


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)
