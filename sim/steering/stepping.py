"""One step of everyone's movement, as a list of stages over one state."""

import numpy as np

from ..floor import Piece
from ..paths import rise_of
from ..paths.search import new_search
from ..paths.sight import new_probe
from ..reactions import Table
from ..settings import SteeringSettings
from .arriving import finish_step
from .avoidance import new_desk
from .contact import separate
from .deciding import decide, whose_turn
from .movement import move
from .neighbors import find_neighbors, new_grid, sort_into_grid
from .routes import ROOM, plan_routes, repack
from .state import Clock, Ground, People

DECISIONS = 5  # a second, for each agent


def beats_of(settings: SteeringSettings) -> int:
    return max(round(settings.rate / DECISIONS), 1)


class Steering:
    """The state is `people`, `pool`, `used` and `gathered`; the rest is constant, or scratch space."""

    def __init__(self, piece: Piece, people: People, tables: tuple[Table, ...], settings: SteeringSettings) -> None:
        self.people = people
        people.minds["route_room"], people.minds["cursor"], people.minds["route_end"] = 0, 0, 0
        self.pool, self.used = np.zeros(4 * ROOM * (len(people.minds) + 1), np.int32), ROOM
        self.gathered = np.zeros(people.intents["gathering"].max(initial=0) + 1, np.int64)
        self.tables = np.array(tables, float)
        self.clock = Clock(1 / settings.rate, beats_of(settings), float(settings.horizon), float(settings.reaction))
        probe = new_probe(piece.subdivision)
        self.ground = Ground(piece.subdivision, piece.surface, probe, float(piece.settings.step), rise_of(piece))
        self.search, self.desk = new_search(piece.subdivision), new_desk(probe.walls)
        self.grid = new_grid(people.bodies["radius"])
        self.present = self.grid.rows[:0]

    def plan(self) -> None:
        subdivision = self.ground.subdivision
        while True:
            self.used, waiting = plan_routes(subdivision, self.search, self.people, self.pool, self.used)
            if not waiting:
                return
            self.pool, self.used = repack(self.people.minds, self.pool)

    def think(self, step: int) -> np.ndarray:
        """Let those decide whose turn it is, and return their rows."""
        self.present = self.grid.rows[: sort_into_grid(self.grid, self.people.bodies)]
        rows = whose_turn(self.people.minds, self.present, step % self.clock.beats)
        find_neighbors(self.ground.subdivision, self.people, self.grid, rows)
        decide(self.ground, self.people, rows, self.pool, self.tables, self.desk, self.clock)
        return rows

    def act(self) -> None:
        move(self.ground, self.people, self.present, self.pool, self.clock)
        separate(self.ground, self.people, self.present, self.pool, self.clock)
        finish_step(self.ground, self.people, self.present, self.gathered, self.clock)
