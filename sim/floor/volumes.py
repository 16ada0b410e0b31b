"""Volumes as closed solids: which floor they hold, and where they meet it."""

from typing import NamedTuple

import numpy as np

from ..areas import is_solid, plan_areas
from ..errors import FootfallError
from ..layout import Volume
from .arrays import matches, most, owners_of
from .cells import NONE
from .clipping import shadows
from .footprints import paired, probes_of
from .patches import Patches
from .rays import UP, cast
from .shells import boxes_by
from .soup import WIDEST, edge_numbers, welded
from .tolerances import RIM
from .tree import Boxes, Tree, boxes_of, pair_batches, pairs, tree_of

ANKLE = 0.01  # m; floor is in a volume when the point this far above it is
UNDER = 1.0  # m; an open mesh holds the floor this far under it
SLICE = 1e-7  # m
ASIDE = np.array([3.137e-7, 1.913e-7, ANKLE])  # so that no symmetry puts a ray on an edge


class Volumes(NamedTuple):
    corners: np.ndarray  # (T, 3, 3) in piece space
    owners: np.ndarray  # (T,) the volume of each
    tree: Tree
    boxes: Boxes  # (V,)
    areas: np.ndarray  # (V,)
    oriented: np.ndarray  # (V,) whether its faces agree on which side is out, so that its parts may overlap


def volumes_of(volumes: tuple[Volume, ...], origin: np.ndarray, step: float) -> Volumes:
    for volume in volumes:
        if not (np.abs(volume.corners - origin) < 2 * WIDEST).all():
            raise FootfallError(f'"{volume.name}" has a vertex that is far out or not a number: delete that vertex')
    solids = [_closed(volume.corners - origin, step) for volume in volumes]
    corners = np.concatenate([np.empty((0, 3, 3)), *(solid for solid, _ in solids)])
    counts = np.array([len(solid) for solid, _ in solids], int)
    owners, boxes, real = owners_of(counts[counts > 0]), boxes_of(corners), counts > 0
    areas, oriented = np.array([volume.area for volume in volumes], int), np.array([flag for _, flag in solids], bool)
    return Volumes(corners, owners, tree_of(boxes), boxes_by(owners, boxes), areas[real], oriented[real])


def overridden(volumes: Volumes, points: np.ndarray, areas: np.ndarray) -> np.ndarray:
    """The areas of (N, 3) points on the floor, with that of the last volume that holds each in its place."""
    starts = points + ASIDE
    which, around = pairs(tree_of(volumes.boxes), Boxes(starts, starts))
    rays, triangles, _ = cast(volumes.corners, volumes.tree, starts[which], UP, volumes.boxes.highs[around, UP] + ANKLE)
    own = volumes.owners[triangles] == around[rays]
    windings = np.bincount(rays[own], np.sign(plan_areas(volumes.corners[triangles[own]])), len(which))
    inside = np.where(volumes.oriented[around], windings, windings % 2) != 0
    last = most(which[inside], around[inside], len(points))
    return np.where(last >= 0, np.r_[volumes.areas, NONE][last.clip(NONE).astype(int)], areas)


def waterlines(volumes: Volumes, patches: Patches) -> np.ndarray:
    """(S, 2, 3) where the volumes' faces meet the ground."""
    probes, found = probes_of(patches), []
    for _, which, faces in pair_batches(volumes.tree, probes.boxes.swept(RIM, ANKLE - RIM, ANKLE + RIM)):
        rows, numbers = paired(patches, probes, which)
        rings, cut = shadows(rows, volumes.corners, (numbers, faces), ANKLE, ANKLE + SLICE)
        planes, following = rows[np.repeat(numbers[cut], rings.counts)], rings.following()
        x, y = rings.points.T
        points = np.c_[x, y, planes["z"] + planes["dx"] * x + planes["dy"] * y]
        found.append(np.stack([points, points[following]], axis=1)[following > np.arange(len(points))])
    return np.concatenate(found)


def _closed(corners: np.ndarray, step: float) -> tuple[np.ndarray, bool]:
    """A closed mesh as it is, and any other made as thick as the floor that it means. Also whether it is oriented."""
    if len(corners) and np.ptp(corners[:, :, UP]) > 2 * ANKLE:
        triangles = welded(corners)
        edges, forward = edge_numbers(triangles).ravel(), np.sign(triangles[:, [1, 2, 0]] - triangles).ravel()
        if not (np.bincount(edges, np.abs(forward)) % 2).any():
            return corners, not np.bincount(edges, forward).any()
        if is_solid(corners):
            return corners, False
    areas = plan_areas(corners)
    corners = np.where(areas[:, None, None] < 0, corners[:, ::-1], corners)[areas != 0]
    tails = welded(corners)
    heads = tails[:, [1, 2, 0]]
    rim = matches((tails.ravel(), heads.ravel()), (heads.ravel(), tails.ravel())) == NONE
    top, bottom = (corners + np.array([0, 0, ANKLE + rise]) for rise in (step, -UNDER))
    a, b, c, d = (
        sheet[:, turn].reshape(-1, 3)[rim]
        for sheet, turn in ((bottom, [0, 1, 2]), (bottom, [1, 2, 0]), (top, [1, 2, 0]), (top, [0, 1, 2]))
    )
    return np.concatenate([top, bottom[:, ::-1], np.stack([a, b, c], axis=1), np.stack([a, c, d], axis=1)]), True
