"""Turns targets into spots on the floor."""

from collections.abc import Iterator

import numpy as np

from ...floor.cells import NONE
from ...moving.fleet import moved
from ...paths import Ends, select
from ..driver import Driver, World
from ..targets import Sort, each_value, handles, parts_of
from .venues import Venue, nearest_among, nearest_floor, nearest_point, venue_of

LEAST_SPOTS = 64  # that are found in an area, if it has the room


class Spots(Driver):
    """Agents are of one crowd, and targets are neither groups nor crowds."""

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.is_aboard = np.zeros(len(world.targets.things), bool)  # it moves only as the floor under it does
        self.found: dict[tuple[int, int], Venue] = {}  # by crowd and thing
        self._dealt: dict[tuple[int, int], int] = {}

    def moves(self, targets: np.ndarray) -> np.ndarray:
        """Whether each target can be somewhere else later."""
        sorts, indices = parts_of(targets)
        found, at = sorts == Sort.AGENT, np.flatnonzero(sorts == Sort.THING)
        found[at] = self._are_loose(indices[at])
        return found

    def venues(self, crowd: int, targets: np.ndarray) -> Iterator[tuple[int, Venue, np.ndarray]]:
        """For each mesh among some targets that does not move: its number, its Venue, and where it is among them."""
        known, (sorts, indices) = self.world.targets, parts_of(targets)
        at = np.flatnonzero(sorts == Sort.THING)
        at = at[known.are_meshes(indices[at]) & ~self._are_loose(indices[at])]
        for number, own in each_value(indices[at]):
            if (crowd, number) not in self.found:
                count = max(int((self.world.crowds == crowd).sum()), LEAST_SPOTS)
                self.found[crowd, number] = self._venue_of(crowd, number, count)
            yield number, self.found[crowd, number], at[own]

    def choose(self, crowd: int, rows: np.ndarray, targets: np.ndarray, here: Ends) -> np.ndarray:
        """A crowd becomes its nearest member, and a group the one that is nearest by the floor."""
        known, footing = self.world.targets, self.world.footing_of(crowd)
        aims, (sorts, indices) = known.single(targets, rows), parts_of(targets)
        several = np.flatnonzero((sorts == Sort.GROUP) & (aims != 0))
        for group, at in each_value(indices[several]):
            if len(things := handles(Sort.THING, known.groups[group])) > 1:
                own, points = several[at], known.places(things, rows[:1].repeat(len(things)))
                order = things.argsort()
                chosen = order[things[order].searchsorted(aims[own])]
                aims[own] = things[nearest_point(footing, select(here, own), chosen, points)]
        return aims

    def find(self, crowd: int, rows: np.ndarray, targets: np.ndarray, here: Ends) -> Ends:
        """A spot for each agent at its target, or cell NONE if there is no way there."""
        footing, spots = self.world.footing_of(crowd), Ends(np.full(len(rows), NONE, np.int32), here.points.copy())
        is_point = targets != 0
        for target, venue, at in self.venues(crowd, targets):
            is_point[at] = False
            if len(venue.spots.cells):
                spots.cells[at], spots.points[at] = self._at(venue, (crowd, target), rows[at], select(here, at))
        spots.cells[~footing.leads(here.cells, spots.cells)] = NONE
        if len(at := np.flatnonzero(is_point)):
            points = self.world.targets.places(targets[at], rows[at])
            spots.cells[at], spots.points[at] = nearest_floor(footing, points, select(here, at))
        return spots

    def _are_loose(self, things: np.ndarray) -> np.ndarray:
        return self.world.targets.are_mobile(things) & ~self.is_aboard[things]

    def _venue_of(self, crowd: int, number: int, count: int) -> Venue:
        footing, thing = self.world.footing_of(crowd), self.world.targets.things[number]
        if not self.is_aboard[number]:
            return venue_of(thing, footing, count, (crowd,))
        (cells, points), is_area = venue_of(thing, footing.at_first, count, (crowd,))
        return Venue(Ends(cells, moved(footing.moves_of(cells), points)), is_area)

    def _at(self, venue: Venue, key: tuple[int, int], rows: np.ndarray, here: Ends) -> Ends:
        if not venue.is_area:
            return select(venue.spots, nearest_among(venue.spots.points, here.points))
        turns = self._dealt.get(key, 0) + self.world.members["ordinal"][rows].argsort().argsort()
        self._dealt[key] = self._dealt.get(key, 0) + len(rows)
        return select(venue.spots, turns % len(venue.spots.cells))
