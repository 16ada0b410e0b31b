"""The cells draped over the ground, for drawing."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import shapely

from .arrays import bounds_of, cross, owners_of, spans
from .atlas import Atlas
from .cells import NONE, Subdivision
from .relief import Relief, patch_heights

SAG = 0.015  # m; how far the drawing may stray from the ground where it is tested
FINEST = 0.06  # m; a shorter edge is not halved
COARSEST = 1.0  # m; a longer edge on uneven ground is halved untested, in case it skips a bump
ACROSS = 200  # edges across the floor, when that makes them longer than COARSEST
MOST = 1_000_000  # triangles or lines waiting to be halved; past it the drawing stays coarse
TESTS = {
    2: np.array([[0.5, 0.5], [0.21, 0.79], [0.79, 0.21]]),
    3: np.array([[0.5, 0.5, 0], [0, 0.5, 0.5], [0.5, 0, 0.5], [0.3, 0.33, 0.37]]),
}  # the weights of the points tested on a line and on a triangle

Heights = Callable[[np.ndarray, np.ndarray], np.ndarray]  # of (N, 1) labels and (N, K, 3) points


class Outline(NamedTuple):
    """In piece space."""

    triangles: np.ndarray  # (T, 3, 3)
    islands: np.ndarray  # (T,)
    walls: np.ndarray  # (W, 2, 3)
    portals: np.ndarray  # (P, 2, 3), each once


def outline_of(subdivision: Subdivision, atlas: Atlas, relief: Relief, cell_heights: Heights) -> Outline:
    cells, edges = subdivision
    homes = owners_of(cells["end"] - cells["first"])
    lines = np.stack([np.c_[edges[f"{end}x"], edges[f"{end}y"], edges[f"{end}z"]] for end in "ab"], axis=1)
    level = ~np.isnan(cells["level"])
    lines[level[homes], :, 2] = cells["level"][homes[level[homes]], None]
    coarsest = max(COARSEST, np.sqrt(area_of(subdivision)) / ACROSS)
    flat, flat_cells = _fans(lines[level[homes], 0], homes[level[homes]])
    uneven, uneven_cells = _uneven_ground(lines[:, 0], homes, level, atlas, relief, coarsest)
    drawn = []
    for chosen in (edges["twin"] == NONE, edges["twin"] > np.arange(len(edges))):
        draped, _ = _draped(lines[chosen & ~level[homes]], homes[chosen & ~level[homes]], cell_heights, coarsest)
        drawn.append(np.concatenate([lines[chosen & level[homes]], draped]))
    return Outline(np.concatenate([flat, uneven]), cells["island"][np.r_[flat_cells, uneven_cells]], *drawn)


def area_of(subdivision: Subdivision) -> float:
    """In plan."""
    edges = subdivision.edges
    return float(((edges["ax"] + edges["bx"]) * (edges["by"] - edges["ay"])).sum() / 2)


def _fans(points: np.ndarray, rings: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The triangles of convex rings, given as points with their ring's number in order, and the ring of each."""
    counts = np.bincount(rings)
    firsts, counts = bounds_of(counts)[:-1], np.maximum(counts - 2, 0)
    seconds = spans(firsts + 1, counts)
    return points[np.c_[np.repeat(firsts, counts), seconds, seconds + 1]], rings[seconds]


def _uneven_ground(
    points: np.ndarray, homes: np.ndarray, level: np.ndarray, atlas: Atlas, relief: Relief, coarsest: float
) -> tuple[np.ndarray, np.ndarray]:
    """Draped triangles and their cells. Each is cut from one lifted triangle, so treads keep their edges."""
    chosen = ~level[atlas.cells]
    cells, lifted = atlas.cells[chosen], owners_of(np.diff(atlas.bounds))[chosen]
    polygons = shapely.polygons(shapely.linearrings(points[:, :2], indices=homes))
    shared = shapely.intersection(polygons[cells], shapely.polygons(atlas.corners[lifted, :, :2]))
    plan, pairs = shapely.get_coordinates(shapely.orient_polygons(shapely.convex_hull(shared)), return_index=True)
    patches = atlas.patches[lifted]
    triangles, pairs = _fans(np.c_[plan, patch_heights(relief, patches[pairs], plan)], pairs)
    real = cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]) > 0
    exact = relief.planes["exact"][patches[pairs]]
    draped, draped_pairs = _draped(
        triangles[real & ~exact],
        pairs[real & ~exact],
        lambda pair, at: patch_heights(relief, patches[pair], at),
        coarsest,
    )
    return np.concatenate([triangles[real & exact], draped]), cells[np.r_[pairs[real & exact], draped_pairs]]


def _draped(shapes: np.ndarray, labels: np.ndarray, heights: Heights, coarsest: float) -> tuple[np.ndarray, np.ndarray]:
    """Halve (N, K, 3) lines or triangles across their longest edge until they follow the ground."""
    sides = shapes.shape[1]
    done, done_labels = [shapes[:0]], [labels[:0]]
    while len(shapes):
        lengths = np.linalg.norm((np.roll(shapes, -1, axis=1) - shapes)[:, :, :2], axis=2)
        longest, tested = lengths.max(axis=1), TESTS[sides] @ shapes
        sags = (np.abs(heights(labels[:, None], tested) - tested[:, :, 2]) > SAG).any(axis=1)
        halve = ((longest > coarsest) | (sags & (longest > FINEST))) & (len(shapes) < MOST)
        done.append(shapes[~halve])
        done_labels.append(labels[~halve])
        turned = (lengths[halve].argmax(axis=1)[:, None] + np.arange(sides)) % sides
        first, labels = np.take_along_axis(shapes[halve], turned[:, :, None], axis=1), labels[halve]
        middles, second = (first[:, :1] + first[:, 1:2]) / 2, first.copy()
        found = heights(labels[:, None], middles)
        middles[:, :, 2] = np.where(np.isnan(found), middles[:, :, 2], found)
        first[:, 1:2] = second[:, :1] = middles
        shapes, labels = np.concatenate([first, second]), np.r_[labels, labels]
    return np.concatenate(done), np.concatenate(done_labels)
