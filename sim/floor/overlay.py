"""A constrained Delaunay triangulation of each tile, and the patches that lie over each of its triangles."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pythoncdt

from ..jit import kernel
from ..progress import Progress, Work
from .arrays import bounds_of, distinct, matches, owners_of, spans
from .cells import NONE
from .snapping import snapped, stitched
from .tiles import Segments, Tiling, together

BATCH = 15_000  # segments between two chances to pause
FRAME = 3  # vertices that the triangulator puts round everything, before ours


class Overlay(NamedTuple):
    """A row for each patch over each triangle, in order of triangle."""

    corners: np.ndarray  # (M, 3, 2) in units, counter-clockwise
    triangles: np.ndarray  # (M,)
    patches: np.ndarray  # (M,)


class Changes(NamedTuple):
    """What crossing each directed edge from its left does to the winding numbers."""

    firsts: np.ndarray  # (3 T,) its changes are first up to end
    ends: np.ndarray
    patches: np.ndarray
    amounts: np.ndarray


class Windings(NamedTuple):
    firsts: np.ndarray  # (T,) each triangle's windings are first up to end; first is NONE until it is reached
    ends: np.ndarray
    patches: np.ndarray
    amounts: np.ndarray


def overlay_steps(tiling: Tiling) -> Work[Overlay]:
    fragments = []
    for share, segments in _batches(tiling.segments):
        yield Progress(0.4 * share, "Overlaying the floors")
        fragments.append(snapped(segments))
    found, count = [], 0
    for share, segments in _batches(stitched(Tiling(together(fragments), tiling.seams))):
        yield Progress(0.4 + 0.6 * share, "Triangulating")
        overlay = overlay_of(segments)
        found.append(overlay._replace(triangles=overlay.triangles + count))
        count += overlay.triangles.max(initial=-1) + 1
    return Overlay(*(np.concatenate(arrays) for arrays in zip(*found, strict=True)))


def _batches(segments: Segments) -> Iterator[tuple[float, Segments]]:
    """Runs of whole tiles, with the share of segments before each."""
    count = len(segments.tiles)
    for first, end in pairwise([*np.unique(np.searchsorted(segments.tiles, segments.tiles[::BATCH])), count]):
        yield first / count, Segments(*(array[first:end] for array in segments))


def overlay_of(segments: Segments) -> Overlay:
    """Of snapped segments, in order of tile."""
    points = np.stack(segments[:2], axis=1).reshape(-1, 2)
    numbers, firsts = distinct(*points.T, np.repeat(segments.tiles, 2))  # so a tile's vertices are consecutive
    starts, ends = numbers.reshape(-1, 2).T
    lows, highs = np.minimum(starts, ends), np.maximum(starts, ends)
    edges, examples = distinct(lows, highs)
    constraints, points = np.c_[lows[examples], highs[examples]], points[firsts]
    triangles, neighbors = _triangulated(points, segments.tiles[firsts // 2], constraints, segments.tiles[examples])
    tails, heads = triangles.ravel(), triangles[:, [1, 2, 0]].ravel()
    # Fragment f is at f from its left, which leaves its patch, and at N + f from its right, which enters it.
    sides, leaders = distinct(np.r_[starts, ends], np.r_[ends, starts])
    order, bounds = np.argsort(sides, kind="stable"), bounds_of(np.r_[np.bincount(sides), 0])
    crossed = matches((np.r_[starts, ends][leaders], np.r_[ends, starts][leaders]), (tails, heads))
    crossed[crossed == NONE] = len(leaders)
    changes = Changes(
        bounds[crossed], bounds[crossed + 1], segments.patches[order % len(edges)], np.where(order < len(edges), -1, 1)
    )
    which, patches = _covering(neighbors, np.flatnonzero((triangles == NONE).any(axis=1)), changes)
    return Overlay(points.take(triangles[which], axis=0), which, patches)


def _triangulated(
    points: np.ndarray, point_tiles: np.ndarray, edges: np.ndarray, edge_tiles: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """(T, 3) vertices, with NONE for those of a tile's frame, and (T, 3) the triangle across each edge, or NONE."""
    tiles = np.unique(point_tiles)
    point_bounds, edge_bounds = (np.r_[np.searchsorted(of, tiles), len(of)] for of in (point_tiles, edge_tiles))
    homes = point_bounds[:-1]
    plan = (points - points[np.repeat(homes, np.diff(point_bounds))]).astype(float)
    local = (edges - np.repeat(homes, np.diff(edge_bounds))[:, None]).astype(np.uint32)
    found = []
    for vertices, constraints in zip(pairwise(point_bounds.tolist()), pairwise(edge_bounds.tolist()), strict=True):
        triangulation = pythoncdt.Triangulation(
            pythoncdt.VertexInsertionOrder.AUTO, pythoncdt.IntersectingConstraintEdges.NOT_ALLOWED, 0.0
        )
        triangulation.insert_vertices(plan[slice(*vertices)])
        triangulation.insert_edges(local[slice(*constraints)])
        found.append(triangulation.triangles_array().view(np.uint32).reshape(-1, 2, 3))
    counts = np.array([len(rows) for rows in found])
    triangles, neighbors = np.concatenate(found).astype(np.int64).transpose(1, 0, 2)
    tile = owners_of(counts)[:, None]
    return (
        np.where(triangles < FRAME, NONE, triangles - FRAME + homes[tile]),
        np.where(neighbors == pythoncdt.NO_NEIGHBOR, NONE, neighbors + bounds_of(counts)[tile]),
    )


def _covering(neighbors: np.ndarray, outside: np.ndarray, changes: Changes) -> tuple[np.ndarray, np.ndarray]:
    """Pairs of a triangle and a patch that winds positively round it."""
    count, room = len(neighbors), 4 * len(neighbors)
    while True:
        windings = Windings(np.full(count, NONE, np.int64), np.zeros(count, np.int64), *np.empty((2, room), np.int64))
        windings.firsts[outside] = 0
        if _spread(neighbors.ravel(), np.r_[outside, np.zeros(count, np.int64)], len(outside), changes, windings):
            break
        room *= 4
    counts = windings.ends - windings.firsts
    entries = spans(windings.firsts, counts)
    positive = windings.amounts[entries] > 0
    return owners_of(counts)[positive], windings.patches[entries[positive]]


@kernel
def _spread(neighbors: np.ndarray, queue: np.ndarray, queued: int, changes: Changes, windings: Windings) -> bool:
    """Carry the winding numbers inward from the queued triangles, where all are 0. False when out of room."""
    patches, amounts = windings.patches, windings.amounts
    used = head = 0
    while head < queued:
        here = queue[head]
        head += 1
        for edge in range(3 * here, 3 * here + 3):
            there = neighbors[edge]
            if there == NONE or windings.firsts[there] != NONE:
                continue
            if used + windings.ends[here] - windings.firsts[here] + changes.ends[edge] - changes.firsts[edge] > len(
                patches
            ):
                return False
            first = used
            for entry in range(windings.firsts[here], windings.ends[here]):
                if amounts[entry]:
                    patches[used], amounts[used] = patches[entry], amounts[entry]
                    used += 1
            for change in range(changes.firsts[edge], changes.ends[edge]):
                entry = first
                while entry < used and patches[entry] != changes.patches[change]:
                    entry += 1
                if entry == used:
                    patches[entry], amounts[entry] = changes.patches[change], 0
                    used += 1
                amounts[entry] += changes.amounts[change]
            windings.firsts[there], windings.ends[there], queue[queued] = first, used, there
            queued += 1
    return True
