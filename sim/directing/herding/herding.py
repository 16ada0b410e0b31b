"""Keeps the rules of herds going, step by step, with the places of the bodies."""

import dataclasses

import numpy as np

from ...behavior.runs import Call
from ...floor.cells import NONE
from ...herd.embodying import sense_bodies
from ...herd.grazed import Grazed, grazing_of
from ...jit import Rows
from ...recording import Recording
from ...steering.state import ABSENT
from ..driver import Driver, World
from ..legs import Legs

UNHEEDED = 1.0  # s for which no behavior does as an animal would, after which it thinks of something else


class Herding(Driver):
    rank = 5

    def __init__(self, world: World) -> None:
        super().__init__(world)
        cast, members = world.cast, world.members
        assert isinstance(cast, Grazed)
        self.life = cast.life.copy()
        keys = members["crowd"].astype(np.int64) << 32 | members["ordinal"]
        order = np.argsort(keys)
        wanted = cast.animals["crowd"].astype(np.int64) << 32 | cast.animals["ordinal"]
        self.rows = order[keys[order].searchsorted(wanted)]  # of each animal
        self.numbers = np.full(len(members), NONE)  # of each row's animal
        self.numbers[self.rows] = np.arange(len(self.rows))
        self.legs: Legs = world.part(Legs)
        self.told = np.full(len(self.rows), NONE)  # the `orders` of each animal that its legs have been told of
        self._owners = np.full(len(self.rows), NONE)  # the machine that does as each would
        self._heeded = np.zeros(len(self.rows))  # s: when one last did
        self._askers: dict[int, np.ndarray] = {}  # by owner, the animals who have asked for its latest leader

    @property
    def animals(self) -> Rows:
        return self.life.world.animals

    def heed(self, call: Call) -> None:
        numbers = self.numbers[call.rows]
        self._owners[numbers[numbers != NONE]] = call.owner

    def are_late(self, call: Call) -> bool:
        """Whether some who ask for a leader only join in an earlier asking, which they then follow."""
        numbers, asked = self.numbers[call.rows], self._askers.get(call.owner)
        if asked is None or asked[numbers].any():
            self._askers[call.owner] = np.isin(np.arange(len(self.rows)), numbers)
            return False
        asked[numbers], herd = True, self.life.world.herds[self.animals["herd"][numbers[0]]]
        self.animals["follows"][numbers] = (self.animals["companion"][numbers] == NONE) & (numbers != herd["leader"])
        return True

    def forget_asking(self, call: Call) -> None:
        del self._askers[call.owner]

    def end_state(self, owner: int, rows: np.ndarray) -> None:
        numbers = self.numbers[rows]
        self._owners[numbers[(numbers != NONE) & (self._owners[numbers] == owner)]] = NONE

    def observe(self) -> None:
        """One is away while another behavior has its legs, and for a step when none takes up what it would do."""
        world, life, time = self.world, self.life, self.world.time
        is_there, is_heeded = world.people.bodies["status"][self.rows] != ABSENT, self._owners != NONE
        is_ignored = is_there & ~is_heeded & (time > self._heeded + UNHEEDED)
        self._heeded[is_heeded | is_ignored | ~is_there] = time
        is_busy = (self.legs.wishes["owner"][self.rows] != NONE) | self.legs.is_lying[self.rows]
        is_away = ~is_there | is_ignored | (is_busy & ~is_heeded)
        life.make_room()
        sense_bodies(life.world, world.people.bodies, self.rows, is_there, is_away)
        life.advance(max(life.zero + world.clock.time, life.now))

    def commit(self) -> None:
        if len(numbers := np.flatnonzero((self.animals["orders"] != self.told) & (self._owners != NONE))):
            self.told[numbers] = self.animals["orders"][numbers]
            self.legs.wake(self.rows[numbers], 0)

    def finish(self, recording: Recording, columns: np.ndarray) -> Recording:
        cast = self.world.cast
        assert isinstance(cast, Grazed)
        return dataclasses.replace(recording, grazing=grazing_of(cast.life, self.life, cast.animals, self.world.origin))
