"""Closed outlines in bulk, each with its inside on the left."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..areas import cross
from .arrays import bounds_of, dot, owners_of, spans
from .tolerances import UNIT

SHARP = -0.1  # the cosine of a turn past which a corner is squared off, not mitered


class Rings(NamedTuple):
    points: np.ndarray  # (P, 2) or (P, 3), ring after ring
    counts: np.ndarray  # (R,) of points
    patches: np.ndarray  # (R,) the patch that each ring belongs to, or is cut from

    def take(self, which: np.ndarray) -> "Rings":
        counts = self.counts[which]
        points = self.points.take(spans(bounds_of(self.counts)[:-1][which], counts), axis=0)
        return Rings(points, counts, self.patches[which])

    def following(self) -> np.ndarray:
        """(P,) the next point round each point's ring."""
        following, ends = np.arange(1, len(self.points) + 1), np.cumsum(self.counts)
        following[ends - 1] = ends - self.counts
        return following

    def point_patches(self) -> np.ndarray:
        return np.repeat(self.patches, self.counts)

    def areas(self) -> np.ndarray:
        """(R,) in plan; negative for a hole."""
        homes = owners_of(self.counts)
        points = (self.points - self.points.take(bounds_of(self.counts)[homes], axis=0)).astype(float)
        return np.bincount(homes, cross(points, points.take(self.following(), axis=0)), len(self.counts)) / 2

    def on_patches_over(self, area: float) -> np.ndarray:
        """(P,) whether the rings of each point's patch enclose more than an area."""
        return np.bincount(self.patches, self.areas())[self.point_patches()] > area


NO_RINGS = Rings(np.zeros((0, 2), np.int64), np.zeros(0, np.int64), np.zeros(0, np.int64))


def joined(several: Sequence[Rings]) -> Rings:
    return Rings(*(np.concatenate(arrays) for arrays in zip(*several, strict=True)))


def grown(rings: Rings, growth: float) -> Rings:
    """Rings in metres moved outward, as whole units in plan. What they enclose is where they wind positively.

    A ring of two points is a segment. No corner moves more than 1.5 times the growth.
    """
    rings = _without_repeats(rings)
    points, following = rings.points[:, :2], rings.following()
    ahead = points.take(following, axis=0) - points
    lengths = np.hypot(*ahead.T)
    ahead /= lengths[:, None]
    behind, room = np.empty_like(ahead), np.empty_like(lengths)
    behind[following], room[following] = ahead, lengths
    sine, cosine = cross(behind, ahead), dot(behind, ahead)
    inward = (sine < 0) & (np.repeat(rings.counts, rings.counts) > 2)
    cramped = inward & (-2 * growth * sine > np.minimum(room, lengths) * (1 + cosine))
    mitered = (cosine > SHARP) & ~cramped
    counts = np.where(mitered, 1, 2 + inward)
    firsts = bounds_of(counts)[:-1]
    moves = np.zeros((counts.sum(), 2))  # an inward corner that is not mitered passes through its own point
    moves[firsts] = _right(behind + ahead) / np.maximum(1 + cosine, 1 + SHARP)[:, None]
    cut = np.flatnonzero(~mitered)
    reach = np.where(inward[cut], 0, np.tan(np.arccos(cosine[cut].clip(-1, 1)) / 4))[:, None]
    moves[firsts[cut]] = _right(behind[cut]) + reach * behind[cut]
    moves[firsts[cut] + counts[cut] - 1] = _right(ahead[cut]) - reach * ahead[cut]
    units = np.round((np.repeat(points, counts, axis=0) + growth * moves) / UNIT).astype(np.int64)
    return Rings(units, np.bincount(owners_of(rings.counts), counts).astype(np.int64), rings.patches)


def _right(vectors: np.ndarray) -> np.ndarray:
    return vectors[:, ::-1] * (1, -1)


def _without_repeats(rings: Rings) -> Rings:
    steps = rings.points.take(rings.following(), axis=0) - rings.points
    moves = (steps[:, 0] != 0) | (steps[:, 1] != 0)
    if moves.all():
        return rings
    counts = np.bincount(owners_of(rings.counts)[moves], minlength=len(rings.counts))
    return Rings(rings.points[moves], counts[counts > 0], rings.patches[counts > 0])
