"""Where a line of sight meets the scenery."""

from typing import NamedTuple

import numpy as np

from ..layout import Scenery

RUN = 128  # triangles to a box; those that follow each other in a mesh mostly lie together
SLACK = 1e-7


class Hits(NamedTuple):
    """Nearest first, in world space."""

    points: np.ndarray  # (N, 3)
    normals: np.ndarray  # (N, 3) of unit length
    owners: np.ndarray  # (N,) indices into the scenery's names


class Picker:
    def __init__(self, scenery: Scenery) -> None:
        self.scenery = scenery
        firsts, corners = np.arange(0, scenery.triangles.size, 3 * RUN), scenery.triangles.ravel()
        self._lows, self._highs = (
            np.array([extreme.reduceat(axis[corners], firsts) for axis in scenery.vertices.T]) + slack
            for extreme, slack in ((np.minimum, -SLACK), (np.maximum, SLACK))
        )

    def hits(self, eye: np.ndarray, direction: np.ndarray) -> Hits:
        faces = self._candidates(eye, direction)
        a, b, c = self.scenery.vertices[self.scenery.triangles[faces].T] - eye
        sides = np.array([np.cross(first, second) @ direction for first, second in ((a, b), (b, c), (c, a))])
        facing = sides.sum(axis=0)
        met = np.flatnonzero((facing != 0) & (sides * np.sign(facing) >= -SLACK * np.abs(facing)).all(axis=0))
        normals = np.cross(b[met] - a[met], c[met] - a[met])
        distances = (normals * a[met]).sum(axis=1) / facing[met]
        order = np.argsort(distances, kind="stable")[np.count_nonzero(distances < 0) :]
        normals = normals[order] / np.linalg.norm(normals[order], axis=1, keepdims=True)
        return Hits(eye + distances[order, None] * direction, normals, self.scenery.owners[faces[met[order]]])

    def _candidates(self, eye: np.ndarray, direction: np.ndarray) -> np.ndarray:
        steps = np.where(direction == 0, 1e-30, direction)[:, None]
        lows, highs = (self._lows - eye[:, None]) / steps, (self._highs - eye[:, None]) / steps
        enters, leaves = np.minimum(lows, highs).max(axis=0), np.maximum(lows, highs).min(axis=0)
        faces = (np.flatnonzero(np.maximum(enters, 0) <= leaves)[:, None] * RUN + np.arange(RUN)).ravel()
        return faces[faces < len(self.scenery.triangles)]
