"""All that directing keeps of places on decks, carried along with those."""

import numpy as np

from ...movers import CUT
from ...moving.fleet import Placing, inverted, moved
from ..driver import World
from ..footing import lengths_of
from ..legs import Legs
from ..moves.going import Go
from ..slots import Slots
from .footholds import Footholds


class Cargo:
    def __init__(self, world: World, footholds: list[Footholds]) -> None:
        self.world, self.footholds, self.legs = world, footholds, world.part(Legs)
        self._slots = np.zeros(0, np.int64)  # the mover under each
        self._is_first = True  # things go from where they are on the first frame to where the run begins

    def carry(self, before: Placing, after: Placing) -> None:
        """What has jumped, come or gone carries nothing."""
        moves, world = after.matrices @ inverted(before.matrices), self.world
        leaps = lengths_of(after.matrices[:, :3, 3] - before.matrices[:, :3, 3]) * world.clock.rate
        is_moved = (after.matrices != before.matrices).any(axis=(1, 2)) & ((leaps < CUT) | self._is_first)
        is_moved = np.r_[is_moved & before.is_shown & after.is_shown, False]
        goes = [move.spots for move in self.legs.moves if isinstance(move, Go)]
        for own in self.footholds:
            own.carry(moves, is_moved, self.legs.orders.holds)
            doorways = [world.cast.doorways[key] for key in own.crowds if key in world.cast.doorways]
            for (cells, points), rows in (
                *((spots, own.rows) for spots in goes),
                *((spots, np.arange(len(spots.cells))) for spots in doorways),
            ):
                rows = rows[is_moved[own.assembly.movers[cells[rows]]]]
                points[rows] = moved(moves[own.assembly.movers[cells[rows]]], points[rows])
        if len(at := np.flatnonzero(is_moved[self._slots])):
            slots, moves = world.part(Slots).rows, moves[self._slots[at]]
            for name in ("spot", "point", "claim"):
                slots[name][at] = moved(moves, slots[name][at])
            slots["facing"][at] += np.arctan2(moves[:, 1, 0], moves[:, 0, 0])

    def load_slots(self) -> None:
        """After each step's orders, which may have added some."""
        assembly, self._is_first = self.footholds[0].assembly, False
        if len(spots := self.world.part(Slots).rows["spot"][len(self._slots) :]):
            self._slots = np.r_[self._slots, assembly.movers[assembly.locate(spots)[0]]]
