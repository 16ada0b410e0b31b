"""Which place a person or a thing is in. Points are (N, 3), in piece space."""

import math
from dataclasses import dataclass

import numpy as np

from ...floor.arrays import any_of, least, most
from ...floor.cells import NONE
from ...floor.tree import Boxes, Tree, pairs
from ...jit import Rows
from ...navigation import Floor
from ...paths import Ends
from ...points import plan_lengths, points_of
from ...steering.state import BODY
from ..senses.marks import MARK
from ..senses.sight import see_marks, view_of
from ..targets import each_value
from .territories import Zone
from .tiles import Tiles

REACH = 1.5  # m from a thing's bounds within which floor is looked for at first
SUNK = 0.15  # m by which a thing's middle may be under its floor
HEADROOM = 2.0  # m: a floor that is this far under another is of another storey
LOOKER = 1.7  # m, the height of one who looks at a thing
ALL_ROUND = -1.0  # the cosine of half a field of view
FARTHEST = 1e6  # m
AT_ONCE = 200  # things


@dataclass(frozen=True, eq=False)
class Locator:
    """Places are numbered. It never changes."""

    floor: Floor
    tiles: Tiles
    tree: Tree  # of the tiles' spots
    labels: np.ndarray  # (T,) the place that each is in, or NONE
    nearest: np.ndarray  # (T,) that, or else the one from which the walk to it is shortest, or NONE
    sizes: np.ndarray  # (P,) m2
    zones: tuple[Zone, ...]  # of the first places; the rest have no object

    def places_under(self, feet: np.ndarray) -> np.ndarray:
        """NONE between places, and off the floor."""
        if not self.zones:
            return np.zeros(len(feet), np.int64)
        found = self.tiles.under(Ends(self.floor.world.locate(feet)[0], feet))
        return np.where(found == NONE, NONE, self.labels[found])

    def places_near(self, feet: np.ndarray) -> np.ndarray:
        """The one that each is in, or else the nearest."""
        found = self.tiles.under(Ends(self.floor.world.locate(feet)[0], feet))
        places = np.where(found == NONE, NONE, self.nearest[found])
        if len(at := np.flatnonzero(places == NONE)):
            marks: Rows = np.zeros(len(at), MARK)
            (marks["x"], marks["y"], marks["z"]), marks["axis_x"], marks["is_there"] = feet[at].T, 1, True
            places[at] = self.places_of(marks)
        return places

    def places_of(self, marks: Rows) -> np.ndarray:
        return np.r_[self.nearest, NONE][self.tiles_by(marks)]

    def tiles_by(self, marks: Rows) -> np.ndarray:
        """The tile that each thing is over or beside, or NONE if no place has any floor."""
        found = np.full(len(marks), NONE)
        for first in range(0, len(marks), AT_ONCE):
            some = marks[first : first + AT_ONCE]
            which, tiles = self._round(some)
            found[first + np.unique(which)] = self._best(some, which, tiles)
        return found

    def _round(self, marks: Rows) -> tuple[np.ndarray, np.ndarray]:
        """Pairs of a mark and a tile near it, on its own storey if there are any."""
        middles, spots = points_of(marks), self.tiles.spots.points
        left, reach, found = np.arange(len(marks)), REACH + self.tiles.side, []
        while len(left) and reach < FARTHEST:
            spans = np.outer(np.hypot(marks["length"], marks["width"])[left] + reach, [1, 1, 0])
            over = SUNK if reach < 8 * REACH else reach
            boxes = Boxes(middles[left] - spans - [0, 0, 2 * reach], middles[left] + spans + [0, 0, over])
            which, tiles = pairs(self.tree, boxes)
            which, tiles = which[self.nearest[tiles] != NONE], tiles[self.nearest[tiles] != NONE]
            is_kept = spots[tiles, 2] > most(which, spots[tiles, 2], len(left))[which] - HEADROOM
            found.append((left[which[is_kept]], tiles[is_kept]))
            left, reach = left[~any_of(which, len(left))], 2 * reach
        which, tiles = map(np.concatenate, zip(*found, strict=True))
        return which, tiles

    def _best(self, marks: Rows, which: np.ndarray, tiles: np.ndarray) -> np.ndarray:
        """One from which the thing is seen, if any; then one of the smallest place that holds it; then the nearest.

        So a tap is on its own side of a wall, whichever zones reach into that or through it.
        """
        middles, spots, sizes = points_of(marks)[which], self.tiles.spots.points[tiles], np.full(len(tiles), math.inf)
        for place, at in each_value(self.labels[tiles]):
            if 0 <= place < len(self.zones):
                is_held = self.zones[place].holds(np.c_[middles[at, :2], spots[at, 2]])
                sizes[at] = np.where(is_held, self.sizes[place], math.inf)
        order = np.lexsort((tiles, plan_lengths(middles - spots), sizes, which))
        which, tiles = which[order], tiles[order]
        owners, firsts = np.unique(which, return_index=True)
        if len(hidden := owners[~self._see(marks[owners], tiles[firsts])]):
            at = np.flatnonzero(np.isin(which, hidden))
            at = at[self._see(marks[which[at]], tiles[at])]
            seen = least(which[at], at.astype(float), len(marks))[owners]
            firsts = np.where(np.isfinite(seen), seen, firsts).astype(np.int64)
        return tiles[firsts]

    def _see(self, marks: Rows, tiles: np.ndarray) -> np.ndarray:
        bodies: Rows = np.zeros(len(tiles), BODY)
        bodies["x"], bodies["y"], bodies["z"] = self.tiles.spots.points[tiles].T
        solids, heights = self.floor.solids, np.full(len(tiles), LOOKER)
        view = view_of(bodies, heights, self.floor.world.subdivision)._replace(tree=solids.tree, corners=solids.corners)
        return see_marks(view, marks, np.arange(len(tiles)), np.full(len(tiles), ALL_ROUND))
