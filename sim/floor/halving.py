"""Halve the atlas's triangles that lie under many cells, so that finding a cell stays quick on painted ground."""

import numpy as np

from ..jit import kernel
from .arrays import bounds_of, dot, owners_of
from .atlas import Atlas, reaches_into
from .cells import Subdivision
from .grid import grid_of
from .tolerances import SLACK

CROWDED = 48  # cells over one triangle
SHARED = 1.75  # halves that have this many times the cells of their whole gain too little
ROUNDS = 24


def halved(atlas: Atlas, subdivision: Subdivision) -> Atlas:
    corners, patches, cells = atlas.corners, atlas.patches, atlas.cells
    triangles, open_to_halving = owners_of(np.diff(atlas.bounds)), np.ones(len(corners), bool)
    for _ in range(ROUNDS):
        counts = np.bincount(triangles, minlength=len(corners))
        crowded = open_to_halving & (counts > CROWDED)
        if not crowded.any():
            break
        wholes, listed = np.flatnonzero(crowded), crowded[triangles]
        halves = _halves(corners[wholes])
        under = (2 * (np.cumsum(crowded) - 1)[triangles[listed], None] + np.arange(2)).ravel()
        over, near = np.repeat(cells[listed], 2), np.empty(len(under), bool)
        _flag_near(halves, subdivision, under, over, near)
        gained = np.bincount(under[near] // 2, minlength=len(wholes)) < SHARED * counts[wholes]
        triangles = np.r_[(np.cumsum(~crowded) - 1)[triangles[~listed]], (~crowded).sum() + under[near]]
        cells, corners = np.r_[cells[~listed], over[near]], np.concatenate([corners[~crowded], halves])
        patches = np.r_[patches[~crowded], np.repeat(patches[wholes], 2)]
        open_to_halving = np.r_[open_to_halving[~crowded], np.repeat(gained, 2)]
    if corners is atlas.corners:
        return atlas
    bounds = bounds_of(np.bincount(triangles, minlength=len(corners)))
    return Atlas(corners, grid_of(corners, SLACK), patches, bounds, cells[np.argsort(triangles, kind="stable")])


def _halves(corners: np.ndarray) -> np.ndarray:
    """(2 T, 3, 3) each triangle cut at the middle of its longest side."""
    sides = np.roll(corners, -1, axis=1) - corners
    a, b, c = (corners[np.arange(len(corners)), (dot(sides, sides).argmax(axis=1) + turn) % 3] for turn in range(3))
    return np.stack([a, (a + b) / 2, c, (a + b) / 2, b, c], axis=1).reshape(-1, 3, 3)


@kernel
def _flag_near(
    corners: np.ndarray, subdivision: Subdivision, triangles: np.ndarray, cells: np.ndarray, near: np.ndarray
) -> None:
    for index in range(len(cells)):
        cell = subdivision.cells[cells[index]]
        near[index] = reaches_into(subdivision.edges[cell.first : cell.end], corners, triangles[index], -SLACK)
