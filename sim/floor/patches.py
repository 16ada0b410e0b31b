"""Floor triangles grouped into patches: connected sheets that have one height at each point in plan."""

from typing import NamedTuple

import numpy as np

from ..areas import cross
from ..jit import Rows, kernel
from ..progress import Progress, Work
from .arrays import components, cycles, dot, least, most
from .cells import NONE
from .classify import bank_edges
from .rays import UP
from .rings import Rings, joined
from .soup import Soup, mates_of, normals_of
from .tolerances import FLAT, FLOOR_GROWTH
from .tree import boxes_around, pair_batches, tree_of

SMALLEST_LEVEL = 1.0  # m2; level ground of this size is a patch of its own, which is cheaper at every later stage
NEAR = 4 * FLOOR_GROWTH  # borders this near in plan may overlap once grown
FOLD = 0.03  # m; more than the steepest floor rises between two such borders
APART = 10.0  # m; patches are stacked this far apart so that a search finds pairs within one

PLANE = np.dtype(
    [
        ("dx", np.float64),  # the height is z + dx * x + dy * y
        ("dy", np.float64),
        ("z", np.float64),
        ("low", np.float64),  # the range of the patch's heights
        ("high", np.float64),
        ("exact", np.bool_),  # whether the patch lies in this plane
    ],
    align=True,
)


class Patches(NamedTuple):
    corners: np.ndarray  # (F, 3, 3) floor triangles, counter-clockwise from above
    owners: np.ndarray  # (F,) the object of each
    areas: np.ndarray  # (F,) the area of each, or NONE
    labels: np.ndarray  # (F,) the patch of each
    planes: Rows  # (P,) PLANE
    borders: Rings  # in three dimensions
    border_faces: np.ndarray  # for each point of the borders, the triangle whose edge starts there
    loose: np.ndarray  # and whether the ground ends at that edge, so that it may border a crack


def patch_steps(soup: Soup, edges: np.ndarray, floor: np.ndarray) -> Work[Patches]:
    """Group the soup's `floor` triangles, and split any patch that passes over itself."""
    banked = bank_edges(soup, edges, floor)
    corners, triangles, edges = (array.take(floor, axis=0) for array in (soup.corners, soup.triangles, edges))
    down = np.flatnonzero(soup.normals[floor, UP] < 0)
    corners[down], triangles[down], edges[down] = corners[down, ::-1], triangles[down, ::-1], edges[down][:, [1, 0, 2]]
    mates = mates_of(edges)
    mates[triangles.ravel() == triangles.ravel()[mates]] = NONE  # both lie on one side of the edge
    uses = np.flatnonzero(mates > np.arange(len(mates)))
    here, there = uses // 3, mates[uses] // 3
    sides = _level_ground(corners, np.abs(soup.normals[floor, UP]), here, there)
    while True:
        yield Progress(0.5, "Grouping the floor")
        alike = sides[here] == sides[there]
        labels = components(len(floor), here[alike], there[alike])
        borders, rims = _borders(corners, triangles, mates, labels)
        loose = (mates[rims] == NONE) & ~banked[edges.ravel()[rims]]
        planes = planes_of(corners, labels)
        patches = Patches(corners, soup.owners[floor], soup.areas[floor], labels, planes, borders, rims // 3, loose)
        lower, upper = _folds(patches)
        if not len(lower):
            return patches
        sides = 2 * labels + _upper_sides(patches, mates, lower, upper)


def with_polygons(patches: Patches, polygons: np.ndarray, owners: np.ndarray, areas: np.ndarray) -> Patches:
    """Add (N, K, 3) flat, convex, counter-clockwise polygons, each as a patch."""
    count, sides = polygons.shape[:2]
    if not count:
        return patches
    corners = polygons[:, [[0, k, k + 1] for k in range(1, sides - 1)]].reshape(-1, 3, 3)
    labels = np.repeat(np.arange(count), sides - 2)
    planes = planes_of(corners, labels)
    planes["exact"] = True
    first = len(patches.planes)
    faces = (sides - 2) * np.arange(count)[:, None] + (np.arange(sides) - 1).clip(0, sides - 3)
    return Patches(
        np.concatenate([patches.corners, corners]),
        np.r_[patches.owners, owners[labels]],
        np.r_[patches.areas, areas[labels]],
        np.r_[patches.labels, first + labels],
        np.concatenate([patches.planes, planes]),
        joined([patches.borders, Rings(polygons.reshape(-1, 3), np.full(count, sides), first + np.arange(count))]),
        np.r_[patches.border_faces, len(patches.corners) + faces.ravel()],
        np.r_[patches.loose, np.ones(count * sides, bool)],
    )


def planes_of(corners: np.ndarray, labels: np.ndarray) -> Rows:
    """The plane through the triangles with each label."""
    planes = np.zeros(labels.max(initial=-1) + 1, PLANE)
    count = len(planes)
    nx, ny, nz = (np.bincount(labels, axis, count) for axis in normals_of(corners).T)
    planes["dx"], planes["dy"] = -nx / nz, -ny / nz
    x, y, z = corners.transpose(2, 1, 0)
    offsets = z - planes["dx"][labels] * x - planes["dy"][labels] * y
    low, high = (
        least(labels, np.minimum(np.minimum(*offsets[:2]), offsets[2]), count),
        most(labels, np.maximum(np.maximum(*offsets[:2]), offsets[2]), count),
    )
    planes["z"], planes["exact"] = (low + high) / 2, high - low < FLAT
    planes["low"] = least(labels, np.minimum(np.minimum(*z[:2]), z[2]), count)
    planes["high"] = most(labels, np.maximum(np.maximum(*z[:2]), z[2]), count)
    return planes


def _level_ground(corners: np.ndarray, areas: np.ndarray, here: np.ndarray, there: np.ndarray) -> np.ndarray:
    """Whether each triangle is part of a large level stretch."""
    a, b, c = corners[:, :, UP].T
    level = np.abs(a - b) + np.abs(a - c) < FLAT / 100
    both = level[here] & level[there]
    stretches = components(len(corners), here[both], there[both])
    return level & (np.bincount(stretches, areas)[stretches] >= SMALLEST_LEVEL)


def _borders(
    corners: np.ndarray, triangles: np.ndarray, mates: np.ndarray, labels: np.ndarray
) -> tuple[Rings, np.ndarray]:
    """The rings round the patches, and the triangle's edge that starts at each of their points."""
    uses = np.flatnonzero((mates == NONE) | (labels[mates // 3] != np.repeat(labels, 3)))
    faces, sides = np.divmod(uses, 3)
    leaving = np.lexsort((triangles[faces, sides], labels[faces]))
    arriving = np.lexsort((triangles[faces, (sides + 1) % 3], labels[faces]))
    following = np.empty(len(uses), np.int64)
    following[arriving] = leaving
    order, counts = cycles(following)
    faces, sides = faces[order], sides[order]
    return Rings(corners[faces, sides], counts, labels[faces[np.cumsum(counts) - 1]]), uses[order]


def _folds(patches: Patches) -> tuple[np.ndarray, np.ndarray]:
    """The lower and the upper triangle wherever a patch's border meets itself in plan at another height."""
    planes, borders, labels = patches.planes, patches.borders, patches.borders.point_patches()
    tested = np.flatnonzero((~planes["exact"] & (planes["high"] - planes["low"] > FOLD))[labels])
    starts, ends, faces = (
        borders.points[tested],
        borders.points[borders.following()[tested]],
        patches.border_faces[tested],
    )
    boxes = boxes_around(*(np.c_[points[:, :2], labels[tested] * APART] for points in (starts, ends)))
    lower, upper = [], []
    for _, one, other in pair_batches(tree_of(boxes), boxes.grown(NEAR)):
        start, far_start = starts[one], starts[other]
        run, far_run = ends[one] - start, ends[other] - far_start
        turn = cross(run, far_run)
        crossing = (cross(far_start - start, far_run) / np.where(turn == 0, np.inf, turn)).clip(0, 1)
        for points in (start, start + crossing[:, None] * run):
            shares = (dot(points - far_start, far_run) / np.maximum(dot(far_run, far_run), 1e-30)).clip(0, 1)
            gaps = far_start + shares[:, None] * far_run - points
            folded = (dot(gaps, gaps) < NEAR**2) & (np.abs(gaps[:, UP]) > FOLD) & (faces[one] != faces[other])
            lower.append(faces[np.where(gaps[:, UP] > 0, one, other)[folded]])
            upper.append(faces[np.where(gaps[:, UP] > 0, other, one)[folded]])
    return np.concatenate(lower), np.concatenate(upper)


def _upper_sides(patches: Patches, mates: np.ndarray, lower: np.ndarray, upper: np.ndarray) -> np.ndarray:
    """1 for each triangle that is nearer to the upper side of a fold than to a lower one, else 0.

    Splitting by height alone would shred nearly level ground along a contour.
    """
    sides, count = np.full(len(patches.labels), NONE, np.int64), len(patches.planes)
    sides[lower], sides[upper] = 0, 1
    both = np.intersect1d(lower, upper)  # the middle turns of a spiral
    planes = patches.planes[patches.labels[both]]
    sides[both] = patches.corners[both, :, UP].mean(axis=1) > (planes["low"] + planes["high"]) / 2
    one_each = least(patches.labels[lower], np.arange(len(lower)), count)
    sure = one_each[np.isfinite(one_each)].astype(np.int64)
    sides[lower[sure]], sides[upper[sure]] = 0, 1
    seeds = np.flatnonzero(sides != NONE)
    _spread(mates, patches.labels, sides, np.r_[seeds, np.zeros_like(sides)], len(seeds))
    return sides.clip(0)


@kernel
def _spread(mates: np.ndarray, labels: np.ndarray, sides: np.ndarray, queue: np.ndarray, queued: int) -> None:
    """Pass the queued triangles' sides outward through their patches, ring by ring."""
    head = 0
    while head < queued:
        here = queue[head]
        head += 1
        for edge in range(3 * here, 3 * here + 3):
            there = mates[edge] // 3
            if mates[edge] != NONE and sides[there] == NONE and labels[there] == labels[here]:
                sides[there], queue[queued] = sides[here], there
                queued += 1
