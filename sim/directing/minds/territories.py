"""Which tiles are each place's, and which steps lead through a door. Points are in piece space."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...directions import Thing
from ...floor.arrays import components, least, matches, owners_of, spans
from ...floor.cells import NONE
from ...floor.tree import Boxes, Tree, pairs
from ...floor.volumes import ASIDE, Volumes, volumes_of
from ...layout import Volume
from ...navigation import Floor
from ...points import plan_of
from ..senses.holding import hold_posts
from ..senses.marks import bounds_of
from ..senses.zones import WAIST, prism_of
from .tiles import Tiles

UNDER_DOOR = 1.2  # m under a door's lowest point at which the floor may be
DOORWAY = 0.5  # m: the least that an empty reaches to each side, as a door
MAJOR = 0.25  # share of a zone's largest piece of floor that another needs to be taken in its stead
STOREY = 1.5  # m: pieces that differ in height by less are on one
DEEP = 1.0  # m from its border at which a spot is well inside its place


class Zone(NamedTuple):
    volumes: Volumes
    middle: np.ndarray  # (3,)

    def holds(self, feet: np.ndarray) -> np.ndarray:
        """As the sense `inside` has it."""
        corners, owners, tree, _, _, is_oriented = self.volumes
        return hold_posts(tree, corners, owners, is_oriented, feet + ASIDE, WAIST)


class Territories(NamedTuple):
    labels: np.ndarray  # (T,) each tile's place, or NONE
    sizes: np.ndarray  # (P,) m2 of floor, with that of the places in it
    lost: np.ndarray  # (P,) m2 in its zone that are not its own, as a wall, a door or a storey lies between


def zone_of(thing: Thing, floor: Floor) -> Zone:
    piece, shapes = floor.world, thing.shapes or (prism_of(thing),)
    volumes = volumes_of(tuple(Volume(thing.name, 0, shape) for shape in shapes), piece.origin, piece.settings.step)
    return Zone(volumes, thing.track[0] - piece.origin)


def doors_crossed(tiles: Tiles, doors: Sequence[Thing], origin: np.ndarray, radius: float) -> np.ndarray:
    """(S,) the door that a body touches on each step from one side of it to the other, or NONE."""
    crossed, plan, heights = np.full(len(tiles.tails), NONE), plan_of(tiles.spots.points), tiles.spots.points[:, 2]
    wests = plan.real[tiles.tails]
    is_long = tiles.lengths > 4 * tiles.side
    order, long = np.argsort(wests), np.flatnonzero(is_long)
    wests = wests[order]
    for number, door in enumerate(doors):
        middle, axis, reach = _line_of(door, origin)
        first, end = np.searchsorted(wests, middle.real + (reach + radius + 4 * tiles.side) * np.array([-1, 1]))
        steps = np.r_[order[first:end], long]
        here, there = ((plan[ends[steps]] - middle) / axis for ends in (tiles.tails, tiles.heads))
        is_across = (here.imag > 0) != (there.imag > 0)
        steps, here, there = steps[is_across], here[is_across], there[is_across]
        along = here.real + (there - here).real * here.imag / (here - there).imag
        levels, own = (heights[tiles.tails[steps]] + heights[tiles.heads[steps]]) / 2, door.points[:, 2] - origin[2]
        is_level = (levels > own.min() - UNDER_DOOR) & (levels < own.min() + UNDER_DOOR)
        crossed[steps[(np.abs(along) < reach + radius) & is_level]] = number
    return crossed


def _line_of(door: Thing, origin: np.ndarray) -> tuple[complex, complex, float]:
    """Its middle in plan, the unit vector along it, and half its width. An empty points through its doorway."""
    x, y, _, length, width, _, axis_x, axis_y, *_ = bounds_of(door.points - origin, door.facing)
    if not door.shapes:
        return complex(x, y), 1j * np.exp(1j * door.facing), max(door.size[0], DOORWAY)
    return complex(x, y), complex(axis_x, axis_y) * (1 if length >= width else 1j), max(length, width)


def territories_of(floor: Floor, tiles: Tiles, tree: Tree, zones: Sequence[Zone], is_free: np.ndarray) -> Territories:
    """`tree` is of the tiles' spots, and `is_free` has the steps that go both ways and through no door.

    A place is one piece of the floor in its zone. Were it several, it would be a way through walls and doors.
    """
    places, held = _held(floor, tiles, tree, zones)
    count, areas = len(zones), tiles.areas[held]
    pieces = _pieces(tiles, places, held, is_free)
    owners, sizes = np.zeros(pieces.max(initial=NONE) + 1, np.int64), np.bincount(pieces, areas)
    owners[pieces] = places
    # Of the large pieces, the one on the storey that the zone's middle is on or over
    under = np.array([zone.middle[2] for zone in zones])[owners] + floor.world.settings.step
    under -= np.bincount(pieces, tiles.spots.points[held, 2]) / np.bincount(pieces)
    distances = np.where(under >= 0, under, 1e3 - under)
    distances[sizes < -MAJOR * least(owners, -sizes, count)[owners]] = np.inf
    is_main = distances <= least(owners, distances, count)[owners] + STOREY
    order = np.lexsort((-sizes, ~is_main, owners))
    mains = order[np.unique(owners[order], return_index=True)[1]]
    is_own = np.isin(pieces, mains)
    own, lost = (np.bincount(places[which], areas[which], count) for which in (is_own, ~is_own))
    ranked = np.argsort(own, kind="stable")
    smallest = least(held[is_own], np.argsort(ranked)[places[is_own]].astype(float), len(tiles.keys))
    return Territories(np.r_[ranked, NONE][np.minimum(smallest, count).astype(int)], own, lost)


def _held(floor: Floor, tiles: Tiles, tree: Tree, zones: Sequence[Zone]) -> tuple[np.ndarray, np.ndarray]:
    """Pairs of a zone and a tile in it, in order. One that falls between the spots has the tile at its middle."""
    found = []
    for zone in zones:
        lows, highs = zone.volumes.boxes
        near = np.unique(pairs(tree, Boxes(lows - [0, 0, WAIST + ASIDE[2]], highs))[1]) if len(lows) else lows[:, 0]
        near = near.astype(np.int64)
        if len(held := near[zone.holds(tiles.spots.points[near])]) == 0:
            under = floor.drop(zone.middle[None], 0, np.inf)
            held = tiles.under(under)[zone.holds(np.nan_to_num(under.points)) & (under.cells != NONE)]
        found.append(held[(held != NONE) & (tiles.spots.cells[held] != NONE)])
    return owners_of(np.array([len(held) for held in found], int)), np.concatenate([np.zeros(0, np.int64), *found])


def _pieces(tiles: Tiles, places: np.ndarray, held: np.ndarray, is_free: np.ndarray) -> np.ndarray:
    """A number for each pair of a zone and a tile, the same where a body goes between them within the zone."""
    tails, heads = tiles.tails[is_free], tiles.heads[is_free]
    counts = np.bincount(tails, minlength=len(tiles.keys))
    steps = np.argsort(tails, kind="stable")[spans((np.cumsum(counts) - counts)[held], counts[held])]
    here = owners_of(counts[held])
    there = matches((places, held), (places[here], heads[steps]))
    return components(len(held), here[there != NONE], there[there != NONE])


def middles_of(tiles: Tiles, labels: np.ndarray, count: int) -> np.ndarray:
    """(P,) the tile that stands for each place: near its middle, and well inside it. NONE if it has none."""
    borders = np.unique(tiles.tails[labels[tiles.tails] != labels[tiles.heads]])
    depths = np.minimum(tiles.spread(borders, tiles.lengths)[1], DEEP)
    own = np.flatnonzero(labels != NONE)
    places, points, areas = labels[own], tiles.spots.points[own], tiles.areas[own] + 1e-9
    sums = np.column_stack([np.bincount(places, areas * values, count) for values in points.T])
    offsets = points - sums[places] / np.bincount(places, areas)[places, None]
    order = np.lexsort((np.linalg.norm(offsets, axis=1) - 2 * depths[own], places))
    found, firsts = np.unique(places[order], return_index=True)
    middles = np.full(count, NONE)
    middles[found] = own[order[firsts]]
    return middles
