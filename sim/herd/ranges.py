"""What a pasture is to the bodies of one herd: where they can stand and step, and where they feed and rest."""

from typing import NamedTuple

import numpy as np

from ..casting.scatter import pick_spaced
from ..draws import uniform
from ..floor.cells import NONE
from ..grazing import REST, SITE, WATER
from ..jit import Rows
from ..navigation import Floor
from ..pastures import Grass
from ..paths import Ends, select
from .hexes import neighbors
from .land import Land
from .state import FOOTING, SPOT

END_ROOM = 0.5  # share of its length that the middle of a body keeps from walls
MOST_SPOTS = 4096  # that are tried for each purpose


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
        others = rows[neighbors(land.lattice, at, direction)]
        own = np.flatnonzero(others != NONE)
        own = own[floor.sees(select(places, own), select(places, others[own]))]
        footings["opens"][at[own]] |= 1 << direction
        footings["opens"][at[others[own]]] |= 1 << direction + 3
    return footings


def feeding_spots(land: Land, footings: Rows, grasses: tuple[Grass, ...]) -> Rows:
    """On the feeding sites, or with none in reach on any grass."""
    has_grass = (footings["region"] != NONE) & np.array([*(one.settings.liking > 0 for one in grasses), False])[
        land.cells["kind"]
    ]
    is_site = has_grass & (land.cells["marks"] & SITE != 0)
    cells = some_of(np.flatnonzero(is_site if is_site.any() else has_grass))
    return new_spots(land.points(cells), footings["region"][cells], np.nan)


def resting_spots(land: Land, footings: Rows, gap: float) -> Rows:
    cells = some_of(np.flatnonzero((footings["region"] != NONE) & (land.cells["marks"] & REST != 0)))
    return spaced(new_spots(land.points(cells), footings["region"][cells], np.nan), gap / 2)


def some_of(numbers: np.ndarray) -> np.ndarray:
    """In no order."""
    return numbers[np.argsort(uniform(numbers))[:MOST_SPOTS]]


def new_spots(points: np.ndarray, regions: np.ndarray, facings: np.ndarray | float) -> Rows:
    spots = np.zeros(len(points), SPOT)
    (spots["x"], spots["y"], spots["z"]), spots["facing"] = points.T, facings
    spots["region"], spots["holder"] = regions, NONE
    return spots


def spaced(spots: Rows, radius: float, ahead: float = 0) -> Rows:
    """Those that leave each other room, so far ahead of their middles."""
    ways = ahead * np.exp(1j * np.nan_to_num(spots["facing"]))
    points, count = np.c_[spots["x"] + ways.real, spots["y"] + ways.imag, spots["z"]], len(spots)
    return spots[pick_spaced(points, np.full(count, radius), 0, count, 0.0, count)[0]] if count else spots
