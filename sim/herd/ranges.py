"""What a pasture is to the bodies of one herd: where they can stand and step, and where they drink and rest."""

from typing import NamedTuple

import numpy as np
import shapely

from ..casting.scatter import pick_spaced
from ..draws import uniform
from ..floor.cells import NONE
from ..grazing import REST, SITE, WATER, Lattice
from ..jit import Rows, kernel
from ..navigation import Floor
from ..pastures import Patch
from ..paths import Ends, select, stand
from ..paths.sight import ray_casts
from .hexes import stepped
from .land import AWASH, Land
from .state import FOOTING, SPOT

END_ROOM = 0.45  # share of its length that the middle of a body keeps from walls, and from water
OVER_THE_RIM = 0.6  # m from a wall within which water can be drunk
BANK = 1.2  # m that the floor may be above or below the water
BRINK_PITCH, MOST_BRINK = 0.25, 200_000  # m between the points along the water's edges, and their number
MOST_SPOTS = 4096  # that are tried for each purpose
ELBOW_ROOM = 0.1  # m on each side of one who drinks
HEAD = 0.7  # share of its body's radius that its head needs
COMPASS = np.exp(0.25j * np.pi * np.arange(8))


class Range(NamedTuple):
    """Of the bodies of one herd."""

    floor: Floor
    radius: float  # m
    length: float
    regions: np.ndarray  # of the floor's cells, with NONE for those that none of them gets to


def footings_of(land: Land, bodies: Range) -> Rows:
    footings, floor = np.zeros(len(land.cells), FOOTING), bodies.floor
    at = np.flatnonzero(np.isfinite(land.heights) & (land.cells["marks"] & WATER == 0))
    points, room = land.points(at), max(bodies.radius, END_ROOM * bodies.length)
    places = Ends(floor.world.locate(points)[0], points)
    places.cells[bodies.regions[places.cells] == NONE] = NONE
    has_room = floor.room_at(places, room) >= room
    at, places = at[has_room], select(places, has_room)
    footings["region"], rows = NONE, np.full(len(footings), NONE)
    footings["region"][at], rows[at] = bodies.regions[places.cells], np.arange(len(at))
    for direction in range(3):
        others = rows[_neighbors(land.lattice, at, direction)]
        own = np.flatnonzero(others != NONE)
        own = own[floor.sees(select(places, own), select(places, others[own]))]
        footings["opens"][at[own]] |= 1 << direction
        footings["opens"][at[others[own]]] |= 1 << direction + 3
    return footings


def feeding_spots(land: Land, footings: Rows) -> Rows:
    """On the feeding sites, or with none in reach on any grass."""
    has_grass = (footings["region"] != NONE) & (land.cells["full"] > 0)
    is_site = has_grass & (land.cells["marks"] & SITE != 0)
    cells = _some(np.flatnonzero(is_site if is_site.any() else has_grass))
    return _spots(land.points(cells), footings["region"][cells], np.nan)


def resting_spots(land: Land, footings: Rows, gap: float) -> Rows:
    cells = _some(np.flatnonzero((footings["region"] != NONE) & (land.cells["marks"] & REST != 0)))
    return _spaced(_spots(land.points(cells), footings["region"][cells], np.nan), gap / 2)


def drinking_spots(land: Land, waters: tuple[Patch, ...], bodies: Range) -> Rows:
    """Side by side along the water, each with the muzzle at its edge or over the wall that holds it."""
    floor, reach = bodies.floor, END_ROOM * bodies.length
    brink, slacks = _brink(land, waters, floor.world.origin)
    tried = brink[_some(np.arange(len(brink)))]
    offsets = (reach + OVER_THE_RIM + land.lattice.pitch) * np.c_[COMPASS.real, COMPASS.imag, np.zeros(len(COMPASS))]
    points = (tried[:, None] + offsets).reshape(-1, 3)
    cells, points[:, 2] = floor.world.drop(points + np.array([0, 0, BANK]), 0, 2 * BANK)
    is_dry = (bodies.regions[cells] != NONE) & (land.cells["marks"][land.cells_at(points)] & WATER == 0)
    if not is_dry.any():
        return np.zeros(0, SPOT)
    cells, points = cells[is_dry], points[is_dry]
    nearest = shapely.STRtree(shapely.points(brink[:, :2])).nearest(shapely.points(points[:, :2]))
    ways = (brink[nearest] - points) * (1, 1, 0)
    lengths, shares = np.linalg.norm(ways, axis=1), ray_casts(floor.world.subdivision, cells, points, points + ways)[0]
    is_near = (lengths * (1 - shares) <= slacks[nearest]) & (lengths * shares >= reach)
    ways, points = ways[is_near], points[is_near]
    points += ways * (shares[is_near] - reach / lengths[is_near])[:, None]
    points[:, 2] = floor.world.drop(points + np.array([0, 0, BANK]), 0, 2 * BANK)[1]
    places = stand(floor.world, points, bodies.radius)
    spots = _spots(places.points, bodies.regions[places.cells], np.arctan2(ways[:, 1], ways[:, 0]))
    spots = np.sort(spots[spots["region"] != NONE], order=("x", "y"))  # which packs them closer than no order does
    return _spaced(_spaced(spots, bodies.radius + ELBOW_ROOM), HEAD * bodies.radius, reach)


def _brink(land: Land, waters: tuple[Patch, ...], origin: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Points of water that may be by dry ground, and for each how far beyond a wall it may be."""
    is_wet, lattice = land.cells["marks"] & WATER != 0, land.lattice
    wet = np.flatnonzero(is_wet)
    is_open = is_wet.copy()
    is_open[wet] = np.all([is_wet[_neighbors(lattice, wet, direction)] for direction in range(6)], axis=0)
    shore = land.points(wet[~is_open[wet] & np.isfinite(land.heights[wet])])
    edges = np.concatenate([np.zeros((0, 3)), *(_along_edges(one.corners) for one in waters if one.weights is None)])
    under = land.cells_at(edges := edges - origin)
    slopes = np.tan(np.pi / 6) * lattice.pitch / 2  # by which the ground may be lower than in its cell's middle
    edges = edges[~is_open[under] & ~(edges[:, 2] < land.heights[under] - AWASH - slopes)]
    return np.r_[edges, shore], OVER_THE_RIM + lattice.pitch * (np.arange(len(edges) + len(shore)) >= len(edges))


def _along_edges(corners: np.ndarray) -> np.ndarray:
    starts, ways = corners.reshape(-1, 3), (np.roll(corners, 1, axis=1) - corners).reshape(-1, 3)
    lengths = np.linalg.norm(ways, axis=1)
    counts = np.ceil(lengths / max(BRINK_PITCH, lengths.sum() / MOST_BRINK)).astype(np.int64)
    edges = np.repeat(np.arange(len(counts)), counts)
    shares = (np.arange(len(edges)) - (np.cumsum(counts) - counts)[edges]) / counts[edges]
    return starts[edges] + shares[:, None] * ways[edges]


def _some(numbers: np.ndarray) -> np.ndarray:
    """In no order."""
    return numbers[np.argsort(uniform(numbers))[:MOST_SPOTS]]


def _spots(points: np.ndarray, regions: np.ndarray, facings: np.ndarray | float) -> Rows:
    spots = np.zeros(len(points), SPOT)
    (spots["x"], spots["y"], spots["z"]), spots["facing"] = points.T, facings
    spots["region"], spots["holder"] = regions, NONE
    return spots


def _spaced(spots: Rows, radius: float, ahead: float = 0) -> Rows:
    """Those that leave each other room, so far ahead of their middles."""
    ways = ahead * np.exp(1j * np.nan_to_num(spots["facing"]))
    points, count = np.c_[spots["x"] + ways.real, spots["y"] + ways.imag, spots["z"]], len(spots)
    return spots[pick_spaced(points, np.full(count, radius), 0, count, 0.0, count)[0]] if count else spots


@kernel
def _neighbors(lattice: Lattice, cells: np.ndarray, direction: int) -> np.ndarray:
    """Of cells that are not of the margin."""
    others = np.empty_like(cells)
    for index, cell in enumerate(cells):
        others[index] = stepped(lattice, cell, direction, 1)
    return others
