"""Pieces laid on a surface that is already made, such as lapels, pockets and brows. They take its weights."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from ..loft import Loft, border, quads
from .shapes import around, unit

# Views, as the ways of a drawing's right, its up, and toward the viewer. In each, right is away from the body's middle
# on the side that is being made.
FRONT = np.array([(0, 1, 0), (0, 0, 1), (1, 0, 0)])
BEHIND = np.array([(0, 1, 0), (0, 0, 1), (-1, 0, 0)])
ABOVE = np.array([(0, 1, 0), (1, 0, 0), (0, 0, 1)])
STEP = 0.03  # m: the most between a patch's vertices
THIN = 0.004  # m: a patch that is lifted no more than this needs no edge


class Ground:
    """The triangles of some grids that a view shows."""

    def __init__(self, loft: Loft, grids: Sequence[np.ndarray], view: np.ndarray, mirrored: bool = False) -> None:
        cells = np.vstack([quads(grid).reshape(-1, 4) for grid in grids])
        triangles = np.vstack([cells[:, :3], cells[:, [0, 2, 3]]])
        corners = loft.vertices[triangles]
        normals = unit(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))
        normals *= -1 if mirrored else 1
        shown = normals @ view[2] > 0.05
        self.view, self.triangles, self.normals = view, triangles[shown], normals[shown]
        self.corners, self.flat = corners[shown], corners[shown] @ view[:2].T

    def under(self, places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The triangle under each place (N, 2) or nearest to it, and its corners' shares (N, 3) in that place."""
        low, high = places.min(axis=0) - STEP, places.max(axis=0) + STEP
        near = np.flatnonzero(((self.flat.max(axis=1) > low) & (self.flat.min(axis=1) < high)).all(axis=1))
        # The inverse by cofactors, as numpy's wakes a pool of threads for each of these small matrices.
        rows = np.concatenate([self.flat[near], np.ones((len(near), 3, 1))], axis=2)
        to_shares = np.cross(rows[:, [1, 2, 0]], rows[:, [2, 0, 1]]).swapaxes(1, 2)
        to_shares /= to_shares[:, 2:].sum(axis=2, keepdims=True)
        shares = (np.column_stack([places, np.ones(len(places))]) @ to_shares).clip(0)
        shares /= shares.sum(axis=2, keepdims=True)
        best = ((shares @ self.flat[near] - places) ** 2).sum(axis=2).argmin(axis=0)
        return near[best], shares[best, np.arange(len(places))]

    def points_under(self, places: np.ndarray) -> np.ndarray:
        found, shares = self.under(places)
        return (shares[:, None] @ self.corners[found])[:, 0]


def lay(loft: Loft, ground: Ground, places: np.ndarray, lifts: ArrayLike) -> np.ndarray:
    """Adds vertices over places (..., 2) of the view, and returns their indices."""
    found, shares = ground.under(places.reshape(-1, 2) * (loft.sign, 1))
    corners, heights = ground.triangles[found], np.broadcast_to(lifts, places.shape[:-1]).reshape(-1, 1)
    points = (shares[:, None] @ loft.vertices[corners])[:, 0] + heights * unit(ground.normals[found] + ground.view[2])
    return loft.add_weighed(points, (shares[:, None] @ loft.weights[corners])[:, 0]).reshape(places.shape[:-1])


def add_patch(loft: Loft, ground: Ground, rows: ArrayLike, part: str, lift: float = THIN) -> None:
    """`rows` run down the view: each is a height, and where the patch starts and ends across it."""
    table = np.asarray(rows, float)
    counts = np.ceil(np.abs(np.diff(table[:, 0])) / STEP).clip(1)
    marks = np.concatenate([[0], np.cumsum(counts)])
    heights, starts, ends = (np.interp(np.arange(marks[-1] + 1), marks, column)[:, None] for column in table.T)
    across = starts + (ends - starts) * np.linspace(0, 1, int(np.ceil(1.3 * (ends - starts).max() / STEP)) + 1)
    places = np.stack(np.broadcast_arrays(across, heights), axis=-1)
    places = places if np.linalg.det(ground.view) > 0 else places[:, ::-1]
    loft.join(lay(loft, ground, places, lift), part, wrap=False)
    if lift > THIN:
        edge = border(places)[::-1]
        loft.join(lay(loft, ground, np.array([edge, edge]), [[lift], [-0.001]]), part)


def add_button(loft: Loft, ground: Ground, across: float, height: float, lift: float, radius: float = 0.007) -> None:
    angles = around(6)
    places = np.column_stack([across + radius * np.cos(angles), height + radius * np.sin(angles)])
    loft.cap(lay(loft, ground, places, lift), "dark")
