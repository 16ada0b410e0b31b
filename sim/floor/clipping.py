"""The shadow in plan of the part of a triangle that lies in a slab over a piece of floor."""

from typing import NamedTuple

import numpy as np

from ..jit import Row, Rows, helper, kernel
from .rings import Rings

PLANES = 9  # two of the slab, four of the box and three of the triangle
MOST_POINTS = 3 + PLANES
THIN = 0.00002  # m; a narrower shadow is a segment, and a shorter edge is dropped

PROBE = np.dtype(
    [
        ("dx", np.float64),  # the floor's plane
        ("dy", np.float64),
        ("z", np.float64),
        ("low", np.float64, 3),  # the box to clip to in plan, and the floor's range of heights
        ("high", np.float64, 3),
        ("triangle", np.float64, (3, 2)),  # to clip to as well
        ("margin", np.float64),  # round the triangle; infinite where the box alone counts
        ("patch", np.int64),
    ]
)


class Slabs(NamedTuple):
    """Pairs of a probe and a triangle, with the heights above the probe's floor between which the triangle counts."""

    probes: np.ndarray
    triangles: np.ndarray
    bottoms: np.ndarray
    tops: np.ndarray


def shadows(
    probes: Rows,
    corners: np.ndarray,
    pairs: tuple[np.ndarray, np.ndarray],
    bottom: np.ndarray | float,
    top: np.ndarray | float,
) -> tuple[Rings, np.ndarray]:
    """A convex ring or a segment, in metres, for each pair that casts a shadow, and which pairs those are."""
    count = len(pairs[0])
    which, triangles = (np.ascontiguousarray(side, np.int64) for side in pairs)
    slabs = Slabs(which, triangles, np.zeros(count) + bottom, np.zeros(count) + top)
    points, counts = np.empty((MOST_POINTS * count, 2)), np.zeros(count, np.int64)
    _shade(probes, corners, slabs, np.empty((2, 2 * MOST_POINTS, 3)), np.empty((PLANES, 4)), points, counts)
    cast = np.flatnonzero(counts)
    return Rings(points[: counts.sum()].copy(), counts[cast], probes["patch"][which[cast]]), cast


@kernel
def _shade(
    probes: Rows,
    corners: np.ndarray,
    slabs: Slabs,
    polygons: np.ndarray,
    planes: np.ndarray,
    points: np.ndarray,
    counts: np.ndarray,
) -> None:
    written = 0
    for pair in range(len(counts)):
        for corner in range(3):
            for axis in range(3):
                polygons[0, corner, axis] = corners[slabs.triangles[pair], corner, axis]
        count, side = corners.shape[1], 0
        for plane in range(_bounds(probes[slabs.probes[pair]], slabs.bottoms[pair], slabs.tops[pair], planes)):
            count, side = _clip(polygons[side], count, planes[plane], polygons[1 - side]), 1 - side
            if not count:
                break
        if count:
            counts[pair] = _flatten(polygons[side], count, points[written:])
            written += counts[pair]


@helper
def _bounds(probe: Row, bottom: float, top: float, planes: np.ndarray) -> int:
    """Fill in the planes round a slab, as (a, b, c, d) with a x + b y + c z + d positive inside, and count them."""
    _set(planes[0], -probe.dx, -probe.dy, 1.0, -probe.z - bottom)
    _set(planes[1], probe.dx, probe.dy, -1.0, probe.z + top)
    _set(planes[2], 1.0, 0.0, 0.0, -probe.low[0])
    _set(planes[3], -1.0, 0.0, 0.0, probe.high[0])
    _set(planes[4], 0.0, 1.0, 0.0, -probe.low[1])
    _set(planes[5], 0.0, -1.0, 0.0, probe.high[1])
    if probe.margin == np.inf:
        return PLANES - 3
    for side in range(3):
        x, y = probe.triangle[side, 0], probe.triangle[side, 1]
        dx, dy = probe.triangle[(side + 1) % 3, 0] - x, probe.triangle[(side + 1) % 3, 1] - y
        _set(planes[PLANES - 3 + side], -dy, dx, 0.0, dy * x - dx * y + probe.margin * np.sqrt(dx * dx + dy * dy))
    return PLANES


@helper
def _set(plane: np.ndarray, a: float, b: float, c: float, d: float) -> None:
    plane[0], plane[1], plane[2], plane[3] = a, b, c, d


@helper
def _clip(polygon: np.ndarray, count: int, plane: np.ndarray, kept: np.ndarray) -> int:
    size, last = 0, count - 1
    before = plane[0] * polygon[last, 0] + plane[1] * polygon[last, 1] + plane[2] * polygon[last, 2] + plane[3]
    for point in range(count):
        here = plane[0] * polygon[point, 0] + plane[1] * polygon[point, 1] + plane[2] * polygon[point, 2] + plane[3]
        if (before < 0) != (here < 0):
            for axis in range(3):
                kept[size, axis] = polygon[last, axis] + (polygon[point, axis] - polygon[last, axis]) * before / (
                    before - here
                )
            size += 1
        if here >= 0:
            for axis in range(3):
                kept[size, axis] = polygon[point, axis]
            size += 1
        last, before = point, here
    return size if size < MOST_POINTS else MOST_POINTS


@helper
def _flatten(polygon: np.ndarray, count: int, points: np.ndarray) -> int:
    """Write a polygon's shadow counter-clockwise, and count its points."""
    area, length, first, second = 0.0, 0.0, 0, 0
    for a in range(count):
        b = (a + 1) % count
        area += (polygon[a, 0] - polygon[0, 0]) * (polygon[b, 1] - polygon[0, 1])
        area -= (polygon[a, 1] - polygon[0, 1]) * (polygon[b, 0] - polygon[0, 0])
        for b in range(a):
            dx, dy = polygon[a, 0] - polygon[b, 0], polygon[a, 1] - polygon[b, 1]
            if dx * dx + dy * dy > length:
                length, first, second = dx * dx + dy * dy, a, b
    if length < THIN * THIN:
        return 0
    if area * area < THIN * THIN * length:
        points[0, 0], points[0, 1] = polygon[first, 0], polygon[first, 1]
        points[1, 0], points[1, 1] = polygon[second, 0], polygon[second, 1]
        return 2
    size = 0
    for turn in range(count):
        a = turn if area > 0 else count - 1 - turn
        dx, dy = polygon[a, 0] - polygon[(a + 1) % count, 0], polygon[a, 1] - polygon[(a + 1) % count, 1]
        if dx * dx + dy * dy > THIN * THIN / 4:
            points[size, 0], points[size, 1] = polygon[a, 0], polygon[a, 1]
            size += 1
    return size
