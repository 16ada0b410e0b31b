"""One step of everyone's movement, as a list of stages over one state."""

import math
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np

from ..jit import Rows, kernel
from ..navigation import Floor
from ..paths.sight import new_probe
from ..reactions import Table
from ..settings import SteeringSettings
from ..threads import share_out, team
from .arriving import finish_step
from .calling import Caller
from .contact import MOST_PUSH, PASSES, find_pushes, push
from .deciding import Desk, decide, new_desk, show
from .grid import new_grid, sort_into_grid
from .grounds import grounds_of
from .long.parting import find_partings
from .long.resting import finish_strides
from .long.spines import mark_spines, new_spines, turn
from .long.striding import find_strides
from .movement import find_velocities, move
from .queuing import queue_for_links
from .riding import ride_links
from .routing import Routing
from .state import CARRIED, Clock, Ground, People
from .traffic import new_traffic

DECISIONS = 5  # a second, for each agent
HEAVY, LIGHT = 2_000, 8_000  # agents who are worth a thread: in a stage that decides or meets walls, and in any other
FITTING, FITTING_PASSES = 0.1, 200  # m by which one who appears is pushed in a pass, and the most passes

Stage: TypeAlias = tuple[str, Callable[[], None]]  # with its label


class Steering:
    """The state is `people`, `spines`, `step`, `is_held`, routes and traffic; the rest is constant or scratch."""

    def __init__(
        self,
        floors: Sequence[Floor],
        people: People,
        lengths: np.ndarray,
        tables: tuple[Table, ...],
        settings: SteeringSettings,
    ) -> None:
        """It renumbers people's floors and cells, which come as those of `floors`, into those of one ground."""
        grounds, bodies = grounds_of(floors), people.bodies
        self.people, self.ground, self.step = people, grounds.ground, 0
        self.routing = Routing(floors, grounds, people)
        parts = grounds.parts[self.routing.homes]
        bodies["cell"] += parts["cell"]
        people.intents["cell"] += parts["cell"]
        bodies["floor"], people.intents["scale"] = parts["piece"], 1
        beats = max(round(settings.rate / DECISIONS), 1)
        self.clock = Clock(1 / settings.rate, beats, float(settings.horizon), float(settings.reaction))
        self.halves = np.maximum(lengths / 2 - bodies["radius"], 0)  # m of spine ahead of each middle, and behind
        self.spines = new_spines(self.halves)
        self.tables, self.grid = np.array(tables, float), new_grid(bodies["radius"] + self.halves)
        self.desk, self._scratch = new_desk(len(bodies)), dict[int, tuple[Ground, Desk]]()
        self.traffic = new_traffic(floors, grounds.links, len(bodies), self.clock.seconds)
        self.present, self.carried = self.grid.rows[:0], self.grid.rows[:0]  # on the floor, and on links
        self.is_held = np.zeros(len(bodies), bool)  # those who hold do not move
        self.rides = [self.traffic.rides[:0]]  # all that have begun
        self._call = Caller()

    @property
    def thinking(self) -> tuple[Stage, ...]:
        """What follows the planning of routes."""
        return ("Finding neighbors", self._sort), ("Steering", self._decide)

    @property
    def acting(self) -> tuple[Stage, ...]:
        return ("Moving", self._act), ("Taking links", self._travel)

    def _sort(self) -> None:
        self.present = self._call(sort_into_grid, self.grid, self.people.bodies)
        if self.spines is not None:
            self._call(mark_spines, self.grid, self.people.bodies, self.spines)

    def _decide(self) -> None:
        shared = self.people, self.spines, self.grid, self.routing.pool, self.tables, self.clock
        for rows, manners in share_out(
            lambda worker, part: self._call(decide, self.present[part], *self._scratch_of(worker), *shared),
            len(self.present),
            HEAVY,
        ):
            self._call(show, self.people.manners, rows, manners)

    def _act(self) -> None:
        rows = self.present[~self.is_held[self.present]] if np.count_nonzero(self.is_held) else self.present
        ground, people, pool, seconds = self.ground, self.people, self.routing.pool, self.clock.seconds
        if self.spines is None and len(rows) < 2 * HEAVY:
            self._call(_act_at_once, rows, ground, people, pool, self.clock)
            return
        discs = rows if self.spines is None else rows[self.halves[rows] == 0]
        with team():
            pressed = np.concatenate(self._on_ground(find_velocities, discs, LIGHT, people, self.clock))
            close = None if self.spines is None else self._stride(rows)
            self.each(move, rows, ground.subdivision, people, pool, seconds)
            for _ in range(PASSES):
                found = self.each(find_pushes, pressed, people.bodies, people.minds, seconds)
                pushed, pressed = map(np.concatenate, zip(*found, strict=True))
                self._on_ground(push, pushed, HEAVY, people, pool, seconds)
            if close is not None:
                self._finish_strides(rows[self.halves[rows] > 0], close)
            self.each(finish_step, discs, ground, people, self.clock)

    def _stride(self, rows: np.ndarray) -> np.ndarray:
        shared = self.people, self.spines, self.grid, self.clock.seconds
        return np.concatenate(self._on_ground(find_strides, rows, HEAVY, *shared))

    def _finish_strides(self, rows: np.ndarray, close: np.ndarray) -> None:
        self.each(turn, rows, self.people.bodies, self.spines, self.clock.seconds)
        self._part(close, self.is_held, MOST_PUSH * self.clock.seconds / PASSES, PASSES, self.clock.seconds)
        self.each(finish_strides, rows, self.ground, self.people, self.spines, self.clock)

    def fit_in(self, rows: np.ndarray) -> None:
        """Push only these out of their overlaps, in no time."""
        is_fixed = np.ones(len(self.is_held), bool)
        is_fixed[rows] = False
        rows = self.present[~is_fixed[self.present]]
        self._part(rows, is_fixed, FITTING, FITTING_PASSES, math.inf)

    def _part(self, rows: np.ndarray, is_fixed: np.ndarray, most: float, passes: int, seconds: float) -> None:
        for _ in range(passes):
            self._sort()
            found = self._on_ground(find_partings, rows, HEAVY, self.people, self.spines, self.grid, is_fixed, most)
            if len(pushed := np.concatenate(found)) == 0:
                return
            self._on_ground(push, pushed, HEAVY, self.people, self.routing.pool, seconds)
            self.each(turn, pushed, self.people.bodies, self.spines, 1.0)

    def each(self, stage: Any, rows: np.ndarray, *shared: Any) -> list:
        """Run a kernel over parts of some rows. It writes only to its own, and nothing that it reads of others."""
        if len(rows) < LIGHT:
            return [self._call(stage, rows, *shared)]
        return share_out(lambda _, part: self._call(stage, rows[part], *shared), len(rows), LIGHT)

    def _on_ground(self, stage: Any, rows: np.ndarray, grain: int, *shared: Any) -> list:
        """As `each`, for a kernel that looks for walls."""
        return share_out(
            lambda worker, part: self._call(stage, rows[part], self._scratch_of(worker)[0], *shared), len(rows), grain
        )

    def _scratch_of(self, worker: int) -> tuple[Ground, Desk]:
        if worker not in self._scratch:
            ground = self.ground._replace(probe=new_probe(self.ground.subdivision))
            self._scratch[worker] = ground, new_desk(len(self.is_held))
        return self._scratch[worker]

    def _travel(self) -> None:
        self.step += 1
        if len(self.traffic.links):
            ride_links(self.traffic, self.ground, self.people, self.grid, self.carried, self.step)
            boarded = queue_for_links(
                self.traffic, self.ground, self.people, self.halves, self.grid, self.carried, self.step
            )
            self.carried = np.r_[self.carried[self.people.bodies["status"][self.carried] == CARRIED], boarded]
            if len(boarded):
                self.rides.append(self.traffic.rides[boarded])


@kernel
def _act_at_once(rows: np.ndarray, ground: Ground, people: People, pool: Rows, clock: Clock) -> None:
    """`Steering._act` for too few to share out, for whom its calls would take as long as their work."""
    pressed = find_velocities(rows, ground, people, clock)
    move(rows, ground.subdivision, people, pool, clock.seconds)
    for _ in range(PASSES):
        pushed, pressed = find_pushes(pressed, people.bodies, people.minds, clock.seconds)
        push(pushed, ground, people, pool, clock.seconds)
    finish_step(rows, ground, people, clock)
