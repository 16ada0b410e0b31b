"""Turns targets into spots on the floor."""

from typing import Any

import numpy as np

from ...floor.cells import NONE
from ...paths import Ends, select
from ..driver import Driver
from ..targets import Sort, each_value, parts_of
from .venues import Venue, nearest_floor, nearest_of, venue_of

LEAST_SPOTS = 64  # that are found in an area, if it has the room


class Spots(Driver):
    """Agents are of one crowd, and targets are neither groups nor crowds."""

    def __init__(self, world: Any) -> None:
        super().__init__(world)
        self._venues: dict[tuple[int, int], Venue] = {}  # by crowd and thing
        self._dealt: dict[tuple[int, int], int] = {}

    def moves(self, targets: np.ndarray) -> np.ndarray:
        """Whether each target can be somewhere else later."""
        sorts, indices = parts_of(targets)
        found, at = sorts == Sort.AGENT, np.flatnonzero(sorts == Sort.THING)
        for number, own in each_value(indices[at]):
            found[at[own]] = self.world.targets.is_mobile(number)
        return found

    def venue(self, crowd: int, target: float) -> Venue | None:
        """That of a mesh that does not move."""
        sort, number = (int(part[0]) for part in parts_of(np.array([target])))
        targets = self.world.targets
        if sort != Sort.THING or not (thing := targets.things[number]).shapes or targets.is_mobile(number):
            return None
        if (crowd, number) not in self._venues:
            count = max(int((self.world.members["crowd"] == crowd).sum()), LEAST_SPOTS)
            self._venues[crowd, number] = venue_of(thing, self.world.footing_of(crowd), count, (crowd,))
        return self._venues[crowd, number]

    def find(self, crowd: int, rows: np.ndarray, targets: np.ndarray, here: Ends) -> Ends:
        """A spot for each agent at its target, or cell NONE if there is no way there."""
        footing, spots = self.world.footing_of(crowd), Ends(np.full(len(rows), NONE, np.int32), here.points.copy())
        is_point, things = targets != 0, np.flatnonzero(parts_of(targets)[0] == Sort.THING)
        for target, own in each_value(targets[things]):
            if venue := self.venue(crowd, target):
                at, is_point[things[own]] = things[own], False
                if len(venue.spots.cells):
                    spots.cells[at], spots.points[at] = self._at(
                        venue, (crowd, int(target)), rows[at], select(here, at)
                    )
                    spots.cells[at[~footing.leads(here.cells[at], spots.cells[at])]] = NONE
        if len(at := np.flatnonzero(is_point)):
            points = self.world.targets.places(targets[at], rows[at])
            spots.cells[at], spots.points[at] = nearest_floor(footing, points, select(here, at))
        return spots

    def _at(self, venue: Venue, key: tuple[int, int], rows: np.ndarray, here: Ends) -> Ends:
        if not venue.is_area:
            return select(venue.spots, nearest_of(venue.spots, here.points))
        turns = self._dealt.get(key, 0) + self.world.members["ordinal"][rows].argsort().argsort()
        self._dealt[key] = self._dealt.get(key, 0) + len(rows)
        return select(venue.spots, turns % len(venue.spots.cells))
