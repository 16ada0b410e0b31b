"""Where the bodies of one herd can drink: spots along the water's edge, each with the way to face."""

import numpy as np
import shapely

from ..floor.cells import NONE
from ..grazing import WATER
from ..jit import Rows
from ..pastures import Patch
from ..paths import stand
from ..paths.sight import ray_casts
from .hexes import neighbors
from .land import AWASH, Land
from .ranges import Range, new_spots, some_of, spaced
from .state import SPOT

REACH = 0.35  # share of its length from the middle of a body to the water's edge, which its head is over
OVER_THE_RIM = 0.6  # m from a wall within which water can be drunk
ALONG_THE_EDGE = 0.4  # m to each side of a muzzle that there should be water too
BANK = 1.2  # m that the floor may be above or below the water
BRINK_PITCH, MOST_BRINK = 0.25, 200_000  # m between the points along the water's edges, and their number
ELBOW_ROOM = 1.7  # times its width that one who drinks needs, to get in and out
HEAD = 0.9  # share of its body's radius that its head needs
COMPASS = np.exp(0.25j * np.pi * np.arange(8))


def drinking_spots(land: Land, waters: tuple[Patch, ...], bodies: Range) -> Rows:
    """Side by side along the water, each with the muzzle over its edge or over the wall that holds it."""
    floor, reach = bodies.floor, REACH * bodies.length
    brink, slacks = _brink(land, waters, floor.world.origin)
    tried = brink[some_of(np.arange(len(brink)))]
    offsets = (reach + OVER_THE_RIM + land.lattice.pitch) * np.c_[COMPASS.real, COMPASS.imag, np.zeros(len(COMPASS))]
    points = (tried[:, None] + offsets).reshape(-1, 3)
    cells, points[:, 2] = floor.world.drop(points + np.array([0, 0, BANK]), 0, 2 * BANK)
    is_dry = (bodies.regions[cells] != NONE) & (land.cells["marks"][land.cells_at(points)] & WATER == 0)
    if not is_dry.any():
        return np.zeros(0, SPOT)
    cells, points = cells[is_dry], points[is_dry]
    tree = shapely.STRtree(shapely.points(brink[:, :2]))
    nearest = tree.nearest(shapely.points(points[:, :2]))
    ways = (brink[nearest] - points) * (1, 1, 0)
    lengths, shares = np.linalg.norm(ways, axis=1), ray_casts(floor.world.subdivision, cells, points, points + ways)[0]
    is_near = (lengths * (1 - shares) <= slacks[nearest]) & (lengths * shares >= reach)
    is_square = is_near.copy()
    for side in (-ALONG_THE_EDGE, ALONG_THE_EDGE):  # which a corner is not
        beside = brink[nearest, :2] + side * ways[:, 1::-1] * (-1, 1) / (lengths[:, None] + 1e-9)
        gaps = np.linalg.norm(brink[tree.nearest(shapely.points(beside)), :2] - beside, axis=1)
        is_square &= gaps < ALONG_THE_EDGE / 2 + slacks[nearest] - OVER_THE_RIM
    is_near = is_square if is_square.any() else is_near
    ways, points = ways[is_near], points[is_near]
    points += ways * (shares[is_near] - reach / lengths[is_near])[:, None]
    points[:, 2] = floor.world.drop(points + np.array([0, 0, BANK]), 0, 2 * BANK)[1]
    places = stand(floor.world, points, bodies.radius)
    spots = new_spots(places.points, bodies.regions[places.cells], np.arctan2(ways[:, 1], ways[:, 0]))
    spots = np.sort(spots[spots["region"] != NONE], order=("x", "y"))  # which packs them closer than no order does
    spots = spaced(spaced(spots, ELBOW_ROOM * bodies.radius), HEAD * bodies.radius, reach)
    muzzles = shapely.points(spots["x"] + reach * np.cos(spots["facing"]), spots["y"] + reach * np.sin(spots["facing"]))
    whose, near = tree.query(muzzles, "dwithin", OVER_THE_RIM)
    np.maximum.at(spots["level"], whose, brink[near, 2] - spots["z"][whose])
    return spots


def _brink(land: Land, waters: tuple[Patch, ...], origin: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Points of water that may be by dry ground, and for each how far beyond a wall it may be."""
    is_wet, lattice = land.cells["marks"] & WATER != 0, land.lattice
    wet = np.flatnonzero(is_wet)
    is_open = is_wet.copy()
    is_open[wet] = np.all([is_wet[neighbors(lattice, wet, direction)] for direction in range(6)], axis=0)
    shore = land.points(wet[~is_open[wet] & np.isfinite(land.heights[wet])])
    edges = np.concatenate([np.zeros((0, 3)), *(_along_edges(one.corners) for one in waters if one.weights is None)])
    under = land.cells_at(edges := edges - origin)
    edges = edges[~is_open[under] & ~(edges[:, 2] < land.heights[under] - AWASH)]
    return np.r_[edges, shore], OVER_THE_RIM + lattice.pitch * (np.arange(len(edges) + len(shore)) >= len(edges))


def _along_edges(corners: np.ndarray) -> np.ndarray:
    starts, ways = corners.reshape(-1, 3), (np.roll(corners, 1, axis=1) - corners).reshape(-1, 3)
    lengths = np.linalg.norm(ways, axis=1)
    counts = np.ceil(lengths / max(BRINK_PITCH, lengths.sum() / MOST_BRINK)).astype(np.int64)
    edges = np.repeat(np.arange(len(counts)), counts)
    shares = (np.arange(len(edges)) - (np.cumsum(counts) - counts)[edges]) / counts[edges]
    return starts[edges] + shares[:, None] * ways[edges]
