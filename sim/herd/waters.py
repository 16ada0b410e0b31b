"""Where the bodies of one herd can drink: spots along the water's edge, each with the way to face."""

import numpy as np
import shapely

from ..floor.cells import NONE
from ..grazing import WATER
from ..jit import Rows
from ..navigation import Floor
from ..pastures import Patch
from ..paths import Ends, select, stand
from ..paths.sight import ray_casts
from .hexes import neighbors
from .land import AWASH, Land
from .ranges import Range, new_spots, some_of, spaced
from .state import SPOT

# Shares of its length from the middle of a body to the water's edge, by the share of that which the water is over the
# floor: it stands with its forefeet at a pond, and its chest at a trough.
REACHES = (0.05, 0.15), (0.18, 0.3)
MUZZLE = 0.4  # the same, to its muzzle
OVER_THE_RIM = 0.6  # m from a wall within which water can be drunk
ALONG_THE_EDGE = 0.4  # m to each side of a muzzle that there should be water too
BANK = 1.2  # m that the floor may be above or below the water
BRINK_PITCH, MOST_BRINK = 0.25, 200_000  # m between the points along the water's edges, and their number
ELBOW_ROOM = 1.7  # times its width that one who drinks needs, to get in and out
HEAD = 0.7  # share of its body's radius that its head needs
COMPASS = np.exp(0.25j * np.pi * np.arange(8))


def drinking_spots(land: Land, waters: tuple[Patch, ...], bodies: Range) -> Rows:
    """Side by side along the water, each with the muzzle over its edge or over the wall that holds it."""
    floor, (brink, slacks) = bodies.floor, _brink(land, waters, bodies.floor.world.origin)
    cells, points = _banks(land, brink, bodies)
    if not len(cells):
        return np.zeros(0, SPOT)
    tree = shapely.STRtree(shapely.points(brink[:, :2]))
    nearest = tree.nearest(shapely.points(points[:, :2]))
    ways = (brink[nearest] - points) * (1, 1, 0)
    lengths, shares = np.linalg.norm(ways, axis=1), ray_casts(floor.world.subdivision, cells, points, points + ways)[0]
    ways /= lengths[:, None] + 1e-9
    is_near = (lengths * (1 - shares) <= slacks[nearest]) & (lengths * shares >= MUZZLE * bodies.length)
    is_square = is_near & _is_square(tree, brink, nearest, ways, slacks[nearest])
    at = np.flatnonzero(is_square if is_square.any() else is_near)
    ways, edges = ways[at], points[at] + ways[at] * (lengths * shares)[at, None]
    tops, (whose, near) = np.full(len(at), -np.inf), tree.query(shapely.points(edges[:, :2]), "dwithin", OVER_THE_RIM)
    np.maximum.at(tops, whose, brink[near, 2])
    points = edges - ways * bodies.length * np.interp((tops - edges[:, 2]) / bodies.length, *REACHES)[:, None]
    places = stand(floor.world, _dropped(floor, points).points, bodies.radius)
    spots = new_spots(places.points, bodies.regions[places.cells], np.arctan2(ways[:, 1], ways[:, 0]))
    spots["level"] = np.maximum(tops - spots["z"], 0)
    spots = np.sort(spots[spots["region"] != NONE], order=("x", "y"))  # which packs them closer than no order does
    elbows, heads = (ELBOW_ROOM * bodies.radius, 0), (HEAD * bodies.radius, MUZZLE * bodies.length)
    first = spaced(spaced(spots, *elbows), *heads)
    between = spaced(np.concatenate([first, spots]), *heads)  # across a narrow trough, heads go between heads
    return spaced(between, *elbows)


def _banks(land: Land, brink: np.ndarray, bodies: Range) -> Ends:
    """Dry floor round the water, a body's length from it."""
    reach = MUZZLE * bodies.length + OVER_THE_RIM + land.lattice.pitch
    offsets = reach * np.c_[COMPASS.real, COMPASS.imag, np.zeros(len(COMPASS))]
    places = _dropped(bodies.floor, (brink[some_of(np.arange(len(brink))), None] + offsets).reshape(-1, 3))
    is_wet = land.cells["marks"][land.cells_at(places.points)] & WATER != 0
    return select(places, (bodies.regions[places.cells] != NONE) & ~is_wet)


def _dropped(floor: Floor, points: np.ndarray) -> Ends:
    cells, heights = floor.world.drop(points + np.array([0, 0, BANK]), 0, 2 * BANK)
    return Ends(cells, np.c_[points[:, :2], heights])


def _is_square(
    tree: shapely.STRtree, brink: np.ndarray, nearest: np.ndarray, ways: np.ndarray, slacks: np.ndarray
) -> np.ndarray:
    """Whether there is water to both sides of where each unit way meets it, as there is not at a corner."""
    besides = brink[nearest, :2] + np.multiply.outer((-ALONG_THE_EDGE, ALONG_THE_EDGE), ways[:, 1::-1] * (-1, 1))
    gaps = np.linalg.norm(
        brink[tree.nearest(shapely.points(besides.reshape(-1, 2))), :2] - besides.reshape(-1, 2), axis=1
    )
    return (gaps.reshape(2, -1) < ALONG_THE_EDGE / 2 + slacks - OVER_THE_RIM).all(axis=0)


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
