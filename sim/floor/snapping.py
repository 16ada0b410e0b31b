"""Snap rounding: outlines are bent through whole-unit points until, within a tile, they meet only at their ends.

Unlike a polygon overlay it keeps each fragment's patch, so what lies over a triangle is counted, not guessed.
"""

import numpy as np

from ..areas import cross
from .arrays import distinct, dot, owners_of, spans
from .tiles import Segments, Tiling, together
from .tree import Boxes, boxes_around, pair_batches, tree_of

APART = 2.0**18  # units; tiles are stacked this far apart so that a search finds pairs within one
DOUBT = 1e-5  # units; a crossing this near the side of a pixel heats the pixels on both sides


def snapped(segments: Segments) -> Segments:
    """Route each segment through the center of every pixel that it passes and that holds an end or a crossing."""
    boxes = boxes_around(*(np.c_[points, segments.tiles * APART] for points in segments[:2]))
    pixels, tiles = _hot_pixels(segments, boxes)
    centers = np.c_[pixels, tiles * APART]
    found = []
    for _, which, near in pair_batches(tree_of(Boxes(centers, centers)), boxes):
        starts = segments.starts.take(which, axis=0)
        run, offset = segments.ends.take(which, axis=0) - starts, pixels.take(near, axis=0) - starts
        side = cross(run, offset)
        spare = np.abs(run[:, 0]) + np.abs(run[:, 1]) - 2 * np.abs(side)
        # A pixel holds its low sides and not its high ones, which decides a line through its corner.
        passes = (spare > 0) | ((spare == 0) & ((side > 0) != (run[:, 1] > 0)))
        found.append((which[passes], near[passes], dot(offset[passes], run[passes])))
    which, near, along = (np.concatenate(arrays) for arrays in zip(*found, strict=True))
    order = np.lexsort((along, which))
    return _chained(segments, which[order], pixels.take(near[order], axis=0))


def stitched(tiling: Tiling) -> Segments:
    """Split the fragments along each seam until a patch has the same points on both sides of it."""
    segments = tiling.segments
    for axis, seams in enumerate(tiling.seams):
        along = (segments.starts[:, axis] == segments.ends[:, axis]) & np.isin(segments.starts[:, axis], seams)
        seam, count = segments.take(along), 0
        while len(seam.tiles) > count:
            count = len(seam.tiles)
            seam = _split_alike(seam, seam.patches, axis)
            seam = _split_alike(seam, seam.tiles, axis)
        segments = together([segments.take(~along), seam])
    return segments.take(np.argsort(segments.tiles, kind="stable"))


def _hot_pixels(segments: Segments, boxes: Boxes) -> tuple[np.ndarray, np.ndarray]:
    pixels, tiles = [segments.starts], [segments.tiles]
    for _, one, other in pair_batches(tree_of(boxes), boxes):
        first, second = segments.take(one[one < other]), segments.take(other[one < other])
        run, far_run = first.ends - first.starts, second.ends - second.starts
        before, after = cross(far_run, first.starts - second.starts), cross(far_run, first.ends - second.starts)
        left, right = cross(run, second.starts - first.starts), cross(run, second.ends - first.starts)
        crosses = np.flatnonzero((np.sign(before) * np.sign(after) < 0) & (np.sign(left) * np.sign(right) < 0))
        offsets = run[crosses] * (before[crosses] / (before - after)[crosses])[:, None]
        for doubt in ((DOUBT, DOUBT), (DOUBT, -DOUBT), (-DOUBT, DOUBT), (-DOUBT, -DOUBT)):
            pixels.append(first.starts[crosses] + np.floor(offsets + 0.5 + doubt).astype(np.int64))
            tiles.append(first.tiles[crosses])
    every, homes = np.concatenate(pixels), np.concatenate(tiles)
    firsts = distinct(*every.T, homes)[1]
    return every[firsts], homes[firsts]


def _chained(segments: Segments, which: np.ndarray, points: np.ndarray) -> Segments:
    """The fragments between consecutive points of the same segment."""
    links = np.flatnonzero(which[1:] == which[:-1])
    starts, ends = points.take(links, axis=0), points.take(links + 1, axis=0)
    return Segments(starts, ends, segments.patches[which[links]], segments.tiles[which[links]])


def _split_alike(segments: Segments, labels: np.ndarray, axis: int) -> Segments:
    """Split segments that lie square to an axis at the ends of all those with the same label on the same line."""
    lines = distinct(labels, segments.starts[:, axis])[0]
    points = np.concatenate(segments[:2])
    places, ranks = np.unique(points[:, 1 - axis], return_inverse=True)
    _, firsts, stops = np.unique(np.r_[lines, lines] * len(places) + ranks, return_index=True, return_inverse=True)
    starts, ends = stops.reshape(2, -1)
    counts = np.abs(ends - starts) + 1
    which = owners_of(counts)
    visited = starts[which] + np.sign(ends - starts)[which] * spans(np.zeros_like(counts), counts)
    return _chained(segments, which, points[firsts[visited]])
