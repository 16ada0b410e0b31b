"""One step of everyone's movement, as a list of stages over one state."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from ..floor import Piece
from ..paths import rise_of
from ..paths.search import new_search
from ..paths.sight import new_probe
from ..reactions import Table
from ..settings import SteeringSettings
from .arriving import finish_step
from .contact import separate
from .deciding import decide, new_desk
from .grid import new_grid, sort_into_grid
from .movement import move
from .routes import ROOM, plan_routes, repack
from .state import Clock, Ground, People

DECISIONS = 5  # a second, for each agent

Stage: TypeAlias = tuple[str, Callable[[], None]]  # with its label


class Steering:
    """The state is `people`, `pool` and `used`; the rest is constant, or scratch space."""

    def __init__(self, piece: Piece, people: People, tables: tuple[Table, ...], settings: SteeringSettings) -> None:
        self.people = people
        self.pool, self.used = np.zeros(4 * ROOM * (len(people.minds) + 1), np.int32), ROOM
        beats = max(round(settings.rate / DECISIONS), 1)
        self.clock = Clock(1 / settings.rate, beats, float(settings.horizon), float(settings.reaction))
        probe = new_probe(piece.subdivision)
        self.ground = Ground(piece.subdivision, piece.surface, probe, float(piece.settings.step), rise_of(piece))
        self.search, self.desk = new_search(piece.subdivision), new_desk(np.array(tables, float), len(people.bodies))
        self.grid = new_grid(people.bodies["radius"])
        self.present = self.grid.rows[:0]

    @property
    def thinking(self) -> tuple[Stage, ...]:
        return ("Planning routes", self._plan), ("Finding neighbors", self._sort), ("Steering", self._decide)

    @property
    def acting(self) -> tuple[Stage, ...]:
        return ("Moving", self._move), ("Parting bodies", self._separate), ("Finding the ground", self._finish)

    def _plan(self) -> None:
        subdivision = self.ground.subdivision
        while True:
            self.used, waiting = plan_routes(subdivision, self.search, self.people, self.pool, self.used)
            if not waiting:
                return
            self.pool, self.used = repack(self.people.minds, self.pool)

    def _sort(self) -> None:
        self.present = self.grid.rows[: sort_into_grid(self.grid, self.people.bodies)]

    def _decide(self) -> None:
        decide(self.ground, self.people, self.grid, self.pool, self.desk, self.clock)

    def _move(self) -> None:
        move(self.ground, self.people, self.present, self.pool, self.clock)

    def _separate(self) -> None:
        separate(self.ground, self.people, self.present, self.pool, self.clock)

    def _finish(self) -> None:
        finish_step(self.ground, self.people, self.present, self.clock)
