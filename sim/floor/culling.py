"""Fewer shadows for the same footprint: a detailed model's share edges, lie inside others, or lie along one line."""

import numpy as np

from ..jit import helper, kernel
from .arrays import any_of, bounds_of, components, cycles, distinct, matches, owners_of
from .cells import NONE
from .clipping import THIN
from .rings import Rings, joined

WINDOW = 64  # recent shadows that a new one is compared with; they come in an order that keeps neighbors together
ROUNDING = 1e-10  # m
SAME = 1e-7  # m; points in one square of this size are the same
RUNS = (32, 256)  # of neighboring shadows that are fused at a time; longer runs would close round holes


def culled(shadows: Rings) -> Rings:
    """Fewer rings that cover the same ground as convex rings and segments, given with neighbors together."""
    if not len(shadows.counts):
        return shadows
    shadows = shadows.take(np.argsort(shadows.patches, kind="stable"))
    places = np.arange(len(shadows.counts))
    for run in RUNS:
        shadows, places = _fused(shadows, places, run)
    bounds, kept = bounds_of(shadows.counts), np.ones(len(shadows.counts), bool)
    _cull(shadows.points, bounds, shadows.patches, np.empty(WINDOW, np.int64), kept)
    return shadows.take(kept)


def _fused(rings: Rings, places: np.ndarray, run: int) -> tuple[Rings, np.ndarray]:
    """Join rings along the edges that they share, wherever one ring results. `places` keeps their first order."""
    homes, following = owners_of(rings.counts), rings.following()
    tails = distinct(*np.round(rings.points / SAME).T, distinct(places // run, rings.patches)[0][homes])[0]
    heads = tails[following]
    areal = np.flatnonzero((rings.counts > 2)[homes])
    twins = np.full(len(homes), NONE)
    twins[areal] = np.r_[areal, NONE][
        matches((tails[areal] << 32 | heads[areal],), (heads[areal] << 32 | tails[areal],))
    ]
    shared = np.flatnonzero((twins != NONE) & (twins[twins] == np.arange(len(twins))) & (homes[twins] != homes))
    if not len(shared):
        return rings, places
    groups = components(len(places), homes[shared], homes[twins[shared]])
    gone = any_of(shared, len(homes))
    nexts = np.where(gone, NONE, following)
    turning = np.flatnonzero(~gone & gone[following])
    while len(turning):  # round a vertex, past the edges that are gone
        nexts[turning] = following[twins[nexts[turning]]]
        turning = turning[gone[nexts[turning]]]
    order, counts = cycles(nexts)
    leaders = homes[order[np.cumsum(counts) - 1]]
    single = np.bincount(groups[leaders], minlength=len(places)) == 1
    fused = Rings(rings.points.take(order, axis=0), counts, rings.patches[leaders]).take(single[groups[leaders]])
    places = np.r_[places[leaders[single[groups[leaders]]]], places[~single[groups]]]
    order = np.argsort(places, kind="stable")
    return joined([fused, rings.take(~single[groups])]).take(order), places[order]


@kernel
def _cull(points: np.ndarray, bounds: np.ndarray, patches: np.ndarray, recent: np.ndarray, kept: np.ndarray) -> None:
    """Flag out the rings that another holds, and join the segments that overlap on one line."""
    count = 0
    for ring in range(len(kept)):
        new, left = points[bounds[ring] : bounds[ring + 1]], 0
        if patches[ring] != patches[ring - 1]:
            count = 0
        for place in range(count):
            other = recent[place]
            old = points[bounds[other] : bounds[other + 1]]
            if kept[ring]:
                if len(new) == 2 and len(old) == 2:
                    kept[other] = not _absorbs(new, old)
                elif _holds(old, new):
                    kept[ring] = False
                elif _holds(new, old):
                    kept[other] = False
            if kept[other] and (count < WINDOW or place):
                recent[left] = other
                left += 1
        recent[left] = ring
        count = left + kept[ring]


@helper
def _holds(outer: np.ndarray, inner: np.ndarray) -> bool:
    """Whether every point of one ring is left of every edge of another."""
    if len(outer) < 3:
        return False
    ax, ay = outer[-1, 0], outer[-1, 1]
    for corner in range(len(outer)):
        dx, dy = outer[corner, 0] - ax, outer[corner, 1] - ay
        for point in range(len(inner)):
            # Rounding alone is forgiven: any more would reach far past the tip of a sliver.
            if dx * (inner[point, 1] - ay) - dy * (inner[point, 0] - ax) < -ROUNDING * (abs(dx) + abs(dy)):
                return False
        ax, ay = outer[corner, 0], outer[corner, 1]
    return True


@helper
def _absorbs(segment: np.ndarray, other: np.ndarray) -> bool:
    """Stretch a segment over another that overlaps it on the same line, if that one does."""
    x, y, dx, dy = segment[0, 0], segment[0, 1], segment[1, 0] - segment[0, 0], segment[1, 1] - segment[0, 1]
    length = np.sqrt(dx * dx + dy * dy)
    for end in range(2):
        if abs(dx * (other[end, 1] - y) - dy * (other[end, 0] - x)) > THIN * length:
            return False
    first = (dx * (other[0, 0] - x) + dy * (other[0, 1] - y)) / length
    second = (dx * (other[1, 0] - x) + dy * (other[1, 1] - y)) / length
    if max(first, second) < -THIN or min(first, second) > length + THIN:
        return False
    low = 0 if first < second else 1
    if min(first, second) < 0:
        segment[0, 0], segment[0, 1] = other[low, 0], other[low, 1]
    if max(first, second) > length:
        segment[1, 0], segment[1, 1] = other[1 - low, 0], other[1 - low, 1]
    return True
