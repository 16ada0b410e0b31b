"""Drives the legs: turns what behaviors ask into the steering's intents."""

from typing import Any

import numpy as np

from ..behavior.runs import Call
from ..behavior.vocabulary import Target, Truth, action
from ..floor.cells import NONE
from ..steering.state import LEAVING, SETTLED, WALKING
from .driver import Driver


class Legs(Driver):
    rank, bit = 20, 1

    def __init__(self, world: Any) -> None:
        super().__init__(world)
        self.owners = np.full(len(world.members), NONE)  # of those who are on their way

    def observe(self) -> None:
        arrived = self.world.people.minds["has_arrived"]
        if len(rows := arrived.nonzero()[0]):
            arrived[rows], rows = False, rows[self.owners[rows] != NONE]
            self.complete(self.owners[rows], rows)

    def end_state(self, owner: int, rows: np.ndarray) -> None:
        self.owners[rows[self.owners[rows] == owner]] = NONE


@action(needs=("legs",))
def go(call: Call, place: Target, stop: Truth = True) -> None:
    """Walk to a place."""
    world, rows = call.world, call.rows
    legs, members = world.part(Legs), world.members
    is_stranded = members["goal_cell"][rows] == NONE
    is_there = is_stranded | (stop & (members["goal"][rows] == members["start"][rows]).all(axis=1))
    legs.begin(call)
    legs.complete(call.owner, rows[is_there])
    legs.complete(call.owner, rows[is_stranded], has_failed=True)
    legs.owners[rows] = call.owner
    world.people.bodies["status"][rows] = np.where(is_there, SETTLED, WALKING)


@action
def leave(call: Call) -> None:
    """Leave the shot."""
    call.world.people.bodies["status"][call.rows] = LEAVING
    call.world.controller.dismiss(call.rows)
