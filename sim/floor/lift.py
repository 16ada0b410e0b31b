"""The overlay lifted into one surface: a copy of each triangle for each layer of floor over it."""

from typing import NamedTuple

import numpy as np

from .arrays import components, distinct, matches
from .cells import NONE
from .overlay import Overlay
from .relief import Relief, patch_heights
from .tolerances import UNIT


class Lifted(NamedTuple):
    """Triangles glued edge to edge. Edge 3t + k runs from corner k of triangle t to the next."""

    corners: np.ndarray  # (L, 3, 2) in metres, counter-clockwise
    patches: np.ndarray  # (L,) the top patch of the layer
    twins: np.ndarray  # (3 L,) the same edge in the next triangle, or NONE at a wall

    def take(self, kept: np.ndarray) -> "Lifted":
        """The flagged triangles, which must be glued to no others."""
        twins = self.twins.reshape(-1, 3)[kept].ravel()
        moved = 3 * (np.cumsum(kept) - 1)[twins // 3] + twins % 3
        return Lifted(self.corners[kept], self.patches[kept], np.where(twins == NONE, NONE, moved))

    def islands(self) -> np.ndarray:
        glued = np.flatnonzero(self.twins != NONE)
        return components(len(self.corners), glued // 3, self.twins[glued] // 3)


def lifted(overlay: Overlay, relief: Relief, rise: float) -> Lifted:
    """Patches less than `rise` apart over a triangle form a layer. Neighbors whose layers share a patch are glued."""
    corners = overlay.corners * UNIT
    heights = patch_heights(relief, overlay.patches, (corners[:, 0] + corners[:, 1] + corners[:, 2]) / 3)
    order = np.argsort(
        heights - heights.min(initial=0) + overlay.triangles * (np.ptp(np.r_[heights, 0]) + 1), kind="stable"
    )
    tops = np.r_[(np.diff(overlay.triangles[order]) != 0) | (np.diff(heights[order]) > rise), True][: len(order)]
    layers = np.empty(len(order), np.int64)
    layers[order] = np.cumsum(tops) - tops
    points = distinct(*overlay.corners.reshape(-1, 2).T, np.repeat(overlay.patches, 3))[0].reshape(-1, 3)
    tails, heads = points.ravel(), points[:, [1, 2, 0]].ravel()
    across = matches((tails << 32 | heads,), (heads << 32 | tails,))
    edges, glued = (3 * layers[:, None] + np.arange(3)).ravel(), across != NONE
    twins = np.full(3 * tops.sum(), NONE, np.int64)
    twins[edges[glued]] = edges[across[glued]]
    twins[twins[twins] != np.arange(len(twins))] = NONE  # where a layer forks, it is glued to one branch
    return Lifted(corners[order[tops]], overlay.patches[order[tops]], twins)
