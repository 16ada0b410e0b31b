"""Rays along the axes, cast at triangles in bulk."""

from typing import NamedTuple

import numpy as np

from ..areas import cross
from .tree import Tree, boxes_around, pairs

UP = 2  # the axis
INSIDE = np.array([0.3137, 0.3519, 0.3344])  # weights of a point in a triangle that no symmetry puts on an edge


class Hits(NamedTuple):
    rays: np.ndarray
    triangles: np.ndarray
    places: np.ndarray  # the coordinate of the hit along the axis


def cast(corners: np.ndarray, tree: Tree, starts: np.ndarray, axis: int, stops: np.ndarray) -> Hits:
    """Every crossing of (T, 3, 3) triangles by the rays from `starts` to the coordinates `stops` on an axis."""
    ends = starts.copy()
    ends[:, axis] = stops
    reach = boxes_around(starts, ends)
    rays, triangles = pairs(tree, reach)
    across = (corners[triangles] - starts[rays, None])[:, :, [(axis + 1) % 3, (axis + 2) % 3]]
    weights = cross(across[:, [1, 2, 0]], across[:, [2, 0, 1]])
    through = ((weights >= 0).all(axis=1) | (weights <= 0).all(axis=1)) & weights.any(axis=1)
    rays, triangles, weights = rays[through], triangles[through], weights[through]
    places = (weights * corners[triangles, :, axis]).sum(axis=1) / weights.sum(axis=1)
    within = (reach.lows[rays, axis] <= places) & (places <= reach.highs[rays, axis])
    return Hits(rays[within], triangles[within], places[within])
