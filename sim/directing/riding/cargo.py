"""All that directing keeps of places on decks, carried along with those."""

import numpy as np

from ...directions import Thing
from ...movers import CUT
from ...moving.fleet import Placing, inverted, moved
from ...paths import Ends
from ..driver import World
from ..footing import lengths_of
from ..legs import Legs
from ..moves.going import Go
from ..moves.spots import Spots
from ..moves.wandering import Wander
from ..slots import Slots
from .footholds import Footholds

FIXED = 0.02  # m within which a target keeps its place on a mover
SHARES = np.linspace(0, 1, 33)  # of the shot, at which that is tried


class Cargo:
    def __init__(self, world: World, footholds: list[Footholds]) -> None:
        """While things are as on the first frame."""
        self.world, self.footholds, self.legs = world, footholds, world.part(Legs)
        self.slots, self.spots = world.part(Slots), world.part(Spots)
        self.spots.is_aboard[:] = [self._is_aboard(thing) for thing in world.targets.things]
        self._movers = np.zeros(0, np.int64)  # under each slot
        self._last = footholds[0].floor.placing.matrices.copy()  # where each mover was last shown
        self.load_slots()

    def carry(self, before: Placing, after: Placing) -> None:
        """What has jumped, come or gone takes its places along, but not the people on it."""
        moves, world = after.matrices @ inverted(self._last), self.world
        leaps = lengths_of(after.matrices[:, :3, 3] - self._last[:, :3, 3]) * world.clock.rate
        is_moved = np.r_[(after.matrices != self._last).any(axis=(1, 2)) & after.is_shown, False]
        is_ridden = is_moved & np.r_[before.is_shown & (leaps < CUT), False]
        self._last[after.is_shown] = after.matrices[after.is_shown]
        for own in self.footholds:
            own.carry(moves, is_moved, is_ridden, self.legs.orders.holds)
            for (cells, points), rows in self._places_of(own):
                if len(rows := rows[is_moved[own.assembly.movers[cells[rows]]]]):
                    points[rows] = moved(moves[own.assembly.movers[cells[rows]]], points[rows])
        if len(at := np.flatnonzero(is_moved[self._movers])):
            self.slots.carry(at, moves[self._movers[at]])

    def load_slots(self) -> None:
        """After each step's orders, which may have added some."""
        if len(spots := self.slots.rows["spot"][len(self._movers) :]):
            assembly = self.footholds[0].assembly
            self._movers = np.r_[self._movers, assembly.movers[assembly.locate(spots)[0]]]

    def _places_of(self, own: Footholds) -> list[tuple[Ends, np.ndarray]]:
        """Places, and which of them are on one floor."""
        doorways = self.world.cast.doorways
        shared = [doorways[key] for key in own.crowds if key in doorways]
        shared += [venue.spots for (key, _), venue in self.spots.found.items() if key in own.crowds]
        each = [
            move.spots if isinstance(move, Go) else move.middles
            for move in self.legs.moves
            if isinstance(move, Go | Wander)
        ]
        return [(places, own.rows) for places in each] + [(places, np.arange(len(places.cells))) for places in shared]

    def _is_aboard(self, thing: Thing) -> bool:
        """Whether it moves as one of the movers with a floor does."""
        if len(thing.track) == 1:
            return False
        floor, track = self.footholds[0].floor, np.c_[thing.at(SHARES), np.ones(len(SHARES))][..., None]
        for number in np.unique(floor.assembly.yard.movers).tolist():
            own = np.linalg.pinv(floor.fleet.movers[number].at(SHARES * self.world.clock.seconds)) @ track
            if np.ptp(own, axis=0).max() < FIXED:
                return True
        return False
