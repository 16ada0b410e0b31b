"""Where the heroes are on each step, and the people who leave their spots for one and come back."""

import numpy as np
from numpy.lib.recfunctions import structured_to_unstructured

from ...directions import frames_at
from ...floor.cells import NONE
from ...heroes import BOX
from ...jit import Rows
from ...movers import CUT
from ...paths import select
from ...steering.calling import Caller
from ...steering.state import SETTLED
from ...steering.stopping import FREE
from ..driver import Driver, World
from ..footing import lengths_of
from ..legs import Legs
from .clearing import DODGE, MOVER, Scene, are_clear, clear_ways

ALARM = 0.15  # m/s of making way for which one leaves one's spot
ALL_CLEAR = 1.5  # seconds without making way, after which one goes back to it
DISPLACED = 0.5  # m from its spot within which one who did not hold stays where it is
AMBLE = 0.6  # share of its speed at which it goes back
NEVER = -(2**40)  # a step


class MakingWay(Driver):
    """It bends wishes between the steering's decisions and its moves, for one step at a time."""

    def __init__(self, world: World) -> None:
        super().__init__(world)
        count, self._call = len(world.members), Caller()
        self.dodges: Rows = np.zeros(count, DODGE)
        self.dodges["step"], self.dodges["met"], self.dodges["height"] = NEVER, NEVER, world.members["height"]
        self._found = np.zeros(4 * count + 1, np.uint32)  # a wide search may come to one bucket more than once
        self._bent = np.zeros(0, np.int64)  # the rows of those who made way on the last step
        self._is_aside = np.zeros(count, bool)  # it has made way, and has yet to think of going back
        self._held = np.full(count, np.nan)  # the x of the spot that it held, which tells that from a later order's

    def observe(self) -> None:
        """Give back the wishes that were bent."""
        minds, dodges = self.world.people.minds, self.dodges
        rows = self._bent[minds["wish_x"][self._bent] == dodges["bent"][self._bent].real]
        minds["wish_x"][rows], minds["wish_y"][rows] = dodges["own"][rows].real, dodges["own"][rows].imag

    def commit(self) -> None:
        """Those who hold let go of their spots while they make way."""
        legs, rows = self.world.part(Legs), self._bent[self.world.steering.is_held[self._bent]]
        is_alarmed = np.abs(self.dodges["bent"][rows] - self.dodges["own"][rows]) > ALARM
        if len(rows := rows[is_alarmed & (legs.pins[rows] <= self.world.time)]):
            self._held[rows] = legs.orders.holds["spot"][rows, 0]
            legs.orders.settle(rows, legs.orders.places(rows))
        if self.world.clock.is_on_beat(ALL_CLEAR / 3):
            self._come_back(legs)

    def clear_ways(self) -> None:
        self._bent = self._find()
        self._is_aside[self._bent] = True

    def _find(self) -> np.ndarray:
        """Bend wishes, and give the rows of those who make way."""
        raise NotImplementedError

    def _are_clear(self, rows: np.ndarray, points: np.ndarray) -> np.ndarray:
        """Whether each may go back to a point."""
        return np.ones(len(rows), bool)

    def _scene(self) -> Scene:
        world, steering = self.world, self.world.steering
        is_fixed = steering.is_held & (world.part(Legs).pins > world.time)
        state = steering.ground, world.people, steering.routing.pool, steering.is_held, is_fixed, self.dodges
        return Scene(*state, world.clock.step)

    def _come_back(self, legs: Legs) -> None:
        """Those who stood go back to their spots once those are clear, so that a crowd closes behind a hero."""
        bodies, orders, clock = self.world.people.bodies, legs.orders, self.world.clock
        rows = np.flatnonzero(self._is_aside)
        rows = rows[self.dodges["step"][rows] < clock.step - clock.steps(ALL_CLEAR)]
        self._is_aside[rows] = False
        if len(rows := rows[(bodies["status"][rows] == SETTLED) & (orders.phases[rows] == FREE)]) == 0:
            return
        here, spots = orders.places(rows), orders.aims(rows)
        points = spots.points
        is_clear = self._are_clear(rows, points)
        self._is_aside[rows], held, speeds = ~is_clear, self._held[rows] == points[:, 0], self.world.members["speed"]
        at = np.flatnonzero(is_clear & held)
        orders.dock(rows[at], select(spots, at), orders.holds["facing"][rows[at]], speeds[rows[at]])
        at = np.flatnonzero(is_clear & ~held & (lengths_of(points - here.points) > DISPLACED))
        orders.send(rows[at], select(spots, at), AMBLE * speeds[rows[at]], True)


class Heroes(MakingWay):
    rank = 25

    def __init__(self, world: World) -> None:
        super().__init__(world)
        heroes = world.shot.heroes if world.shot else ()
        self.revise()
        self.is_parked = np.zeros(len(heroes), bool)  # it is a mover at rest, and so is cut out of the floor
        self._berths = np.array([hero.berth for hero in heroes])
        self._owners = np.array([self._row_of(*hero.person) if hero.person else NONE for hero in heroes])

    def _row_of(self, crowd: int, ordinal: int) -> int:
        rows = np.flatnonzero((self.world.crowds == crowd) & (self.world.members["ordinal"] == ordinal))
        return int(rows[0]) if len(rows) else NONE

    def revise(self) -> None:
        heroes = self.world.shot.heroes if self.world.shot else ()
        frames = max(len(hero.boxes) for hero in heroes)
        boxes = np.stack([np.broadcast_to(hero.boxes, frames) for hero in heroes], axis=1)
        self._courses = structured_to_unstructured(boxes)  # (F, H, the fields of a BOX)

    def _find(self) -> np.ndarray:
        return self._call(clear_ways, self._scene(), self._now(), self.world.steering.grid, self._found)

    def _are_clear(self, rows: np.ndarray, points: np.ndarray) -> np.ndarray:
        return are_clear(self._now(), points, self.world.people.bodies["radius"][rows], self.dodges["height"][rows])

    def _now(self) -> Rows:
        """MOVER for those that show, in piece space."""
        time, rate = self.world.clock.time, self.world.clock.rate
        now, before = self._at(time), self._at(time - 1 / rate)
        heroes: Rows = np.zeros(len(now), MOVER)
        heroes[list(BOX.names or ())], heroes["berth"], heroes["own"] = now, self._berths, self._owners
        changes = np.nan_to_num([rate * (now[name] - before[name]) for name in ("x", "y", "yaw")])
        heroes["vx"], heroes["vy"], heroes["spin"] = changes * (np.hypot(*changes[:2]) < CUT)
        for name, shift in zip(("x", "y", "low", "high"), self.world.origin[[0, 1, 2, 2]], strict=True):
            heroes[name] -= shift
        return heroes[np.isfinite(heroes["x"]) & ~self.is_parked]

    def _at(self, time: float) -> Rows:
        """Before the first frame each is on its way there, at the velocity that it has on that frame."""
        last = len(self._courses) - 1
        at = frames_at(self._courses, min(time / (self.world.clock.seconds or 1), 1))
        first, second = self._courses[(frame := max(int(at), 0))], self._courses[min(frame + 1, last)]
        boxes: Rows = (first + max(at - frame, 0) * np.nan_to_num(second - first)).view(BOX)[:, 0]
        for axis, name in enumerate("xy" if at < 0 else ""):
            boxes[name] += at * np.nan_to_num(second[:, axis] - first[:, axis])
        return boxes
