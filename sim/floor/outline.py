"""The cells draped over the ground, for drawing."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import shapely

from ..areas import cross
from ..progress import Progress, Work, within
from .arrays import bounds_of, least, most, owners_of, spans
from .atlas import Atlas
from .cells import NONE, Subdivision, lines_of
from .clipping import PROBE, shadows
from .patches import planes_of
from .relief import Relief, patch_heights
from .soup import WIDEST
from .tree import boxes_of, pair_batches, tree_of

SAG = 0.015  # m; how far a line may stray from the ground where it is tested
FINEST = 0.06  # m; a shorter line is not halved
COARSEST = 1.0  # m; a longer line on uneven ground is halved untested, in case it skips a bump
ACROSS = 200  # lines across the floor, when that makes them longer than COARSEST
TESTED = np.array([[0.5, 0.5], [0.21, 0.79], [0.79, 0.21]])  # the weights of a line's ends at the points tested
LINES_A_STEP = 10_000
LABEL = "Draping the floor"

Heights = Callable[[np.ndarray, np.ndarray], np.ndarray]  # of (N, 1) cells at (N, K, 3) points


class Outline(NamedTuple):
    """In piece space."""

    triangles: np.ndarray  # (T, 3, 3)
    cells: np.ndarray  # (T,) the cell of each
    walls: np.ndarray  # (W, 2, 3)
    portals: np.ndarray  # (P, 2, 3), each once
    wall_edges: np.ndarray  # (W,) the edge that each is part of
    portal_edges: np.ndarray  # (P,)


def outline_steps(subdivision: Subdivision, atlas: Atlas, relief: Relief, cell_heights: Heights) -> Work[Outline]:
    yield Progress(0, LABEL)
    cells, edges = subdivision
    homes = subdivision.homes()
    lines = lines_of(edges)
    level = ~np.isnan(cells["level"])
    lines[level[homes], :, 2] = cells["level"][homes[level[homes]], None]
    coarsest = max(COARSEST, np.sqrt(island_areas(subdivision).sum()) / ACROSS)
    flat, flat_cells = fans_of(lines[level[homes], 0], homes[level[homes]])
    uneven, uneven_cells = yield from within(_uneven_ground(lines[:, 0], homes, level, atlas, relief), 0, 0.5)
    drawn, sources = [], []
    for share, chosen in ((0.5, edges["twin"] == NONE), (0.75, edges["twin"] > np.arange(len(edges)))):
        straight, bent = np.flatnonzero(chosen & level[homes]), np.flatnonzero(chosen & ~level[homes])
        draped, parents = yield from draped_steps(lines[bent], homes[bent], cell_heights, coarsest, share)
        drawn.append(np.concatenate([lines[straight], draped]))
        sources.append(np.r_[straight, bent[parents]])
    return Outline(np.concatenate([flat, uneven]), np.r_[flat_cells, uneven_cells], *drawn, *sources)


def island_areas(subdivision: Subdivision) -> np.ndarray:
    """In plan."""
    cells, edges = subdivision
    islands = np.repeat(cells["island"], cells["end"] - cells["first"])
    return np.bincount(islands, (edges["ax"] + edges["bx"]) * (edges["by"] - edges["ay"]) / 2)


def fans_of(points: np.ndarray, rings: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The triangles of convex rings, given as points with their ring's number in order, and the ring of each."""
    counts = np.bincount(rings)
    firsts, counts = bounds_of(counts)[:-1], np.maximum(counts - 2, 0)
    seconds = spans(firsts + 1, counts)
    return points[np.c_[np.repeat(firsts, counts), seconds, seconds + 1]], rings[seconds]


def _uneven_ground(
    points: np.ndarray, homes: np.ndarray, level: np.ndarray, atlas: Atlas, relief: Relief
) -> Work[tuple[np.ndarray, np.ndarray]]:
    """Triangles on the ground of the cells that are not level, and the cell of each."""
    chosen = ~level[atlas.cells]
    cells, lifted = atlas.cells[chosen], owners_of(np.diff(atlas.bounds))[chosen]
    lowest, highest = (extreme(cells, atlas.patches[lifted], len(level)) for extreme in (least, most))
    whole, mixed = np.flatnonzero(lowest == highest), (lowest != highest)[cells]
    polygons = shapely.polygons(shapely.linearrings(points[:, :2], indices=homes))
    # A cell on several patches is cut along the lifted triangles, so that treads keep their edges.
    shared = shapely.intersection(polygons[cells[mixed]], shapely.polygons(atlas.corners[lifted[mixed], :, :2]))
    shapes = np.r_[polygons[whole], shapely.orient_polygons(shapely.convex_hull(shared))]
    cells, patches = np.r_[whole, cells[mixed]], np.r_[lowest[whole].astype(int), atlas.patches[lifted[mixed]]]
    plan, pairs = shapely.get_coordinates(shapes, return_index=True)
    triangles, pairs = fans_of(np.c_[plan, patch_heights(relief, patches[pairs], plan)], pairs)
    real = cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]) > 0
    exact = relief.planes["exact"][patches[pairs]]
    cut, sources = yield from _cut_by_ground(triangles[real & ~exact], patches[pairs[real & ~exact]], relief)
    return np.concatenate([triangles[real & exact], cut]), cells[
        np.r_[pairs[real & exact], pairs[real & ~exact][sources]]
    ]


def _cut_by_ground(triangles: np.ndarray, patches: np.ndarray, relief: Relief) -> Work[tuple[np.ndarray, np.ndarray]]:
    """The parts of the ground's triangles within triangles in plan on given patches, and which of those each is in."""
    found, sources = [triangles[:0]], [patches[:0]]
    if not len(triangles):
        return found[0], sources[0]
    probes, boxes, ground = np.zeros(len(triangles), PROBE), boxes_of(triangles), relief.surface.corners
    boxes.lows[:, 2], boxes.highs[:, 2] = relief.planes["low"][patches], relief.planes["high"][patches]
    probes["low"], probes["high"], probes["triangle"] = *boxes, triangles[:, :, :2]
    yield Progress(0, LABEL)
    for share, which, under in pair_batches(tree_of(boxes_of(ground)), boxes):
        yield Progress(share, LABEL)
        own = relief.labels[under] == patches[which]
        rings, cast = shadows(probes, ground, (which[own], under[own]), -WIDEST, WIDEST)
        homes = owners_of(rings.counts)
        planes = planes_of(ground[under[own][cast]], np.arange(len(cast)))[homes]
        heights = planes["z"] + planes["dx"] * rings.points[:, 0] + planes["dy"] * rings.points[:, 1]
        fans, homes = fans_of(np.c_[rings.points, heights], homes)
        found.append(fans)
        sources.append(which[own][cast][homes])
    return np.concatenate(found), np.concatenate(sources)


def draped_steps(
    lines: np.ndarray, cells: np.ndarray, heights: Heights, coarsest: float, share: float
) -> Work[tuple[np.ndarray, np.ndarray]]:
    """Halve (N, 2, 3) lines until they follow the ground of their cells. Also gives the line that each part is of."""
    parents = np.arange(len(lines))
    done, sources = [lines[:0]], [parents[:0]]
    while len(lines):
        lengths, tested = np.hypot(*(lines[:, 1] - lines[:, 0])[:, :2].T), TESTED @ lines
        found = np.empty(tested.shape[:2])
        for first in range(0, len(lines), LINES_A_STEP):
            yield Progress(share, LABEL)
            rows = slice(first, first + LINES_A_STEP)
            found[rows] = heights(cells[parents[rows], None], tested[rows])
        sags = (np.abs(found - tested[:, :, 2]) > SAG).any(axis=1)
        halve = (lengths > coarsest) | (sags & (lengths > FINEST))
        done.append(lines[~halve])
        sources.append(parents[~halve])
        middles = np.c_[tested[:, 0, :2], np.where(np.isnan(found), tested[:, :, 2], found)[:, 0]][halve]
        lines = np.concatenate(
            [np.stack(ends, axis=1) for ends in ((lines[halve, 0], middles), (middles, lines[halve, 1]))]
        )
        parents = np.tile(parents[halve], 2)
    return np.concatenate(done), np.concatenate(sources)
