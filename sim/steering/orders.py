"""Orders to agents: go somewhere, come to rest, or stop on a spot facing a way and hold there.

Those who hold are left out of the stages that move bodies, so others see and avoid them but cannot shove them.
"""

import numpy as np

from ..floor.cells import NONE
from ..jit import Rows, kernel
from ..paths import Ends, select
from ..paths.sight import ray_casts
from ..points import points_of
from .long.resting import come_to_hold
from .state import LEAVING, NO_LINK, SETTLED, WALKING
from .stepping import Steering
from .stopping import APPROACHING, ARRIVING, AT_REST, FREE, HOLD, NEVER, ON_THE_SPOT, STILL, begin_stops, glide_all


class Orders:
    """Agents are rows of the steering's state, and must be on the floor. Cells are those of each one's own floor."""

    def __init__(self, steering: Steering) -> None:
        self.steering, self.people = steering, steering.people
        self.holds: Rows = np.zeros(len(self.people.bodies), HOLD)
        self.holds["radius"] = self.people.bodies["radius"]
        self.phases = np.zeros(len(self.holds), np.int8)
        self.sprawled = np.zeros(0, np.int64)  # the rows whose discs are not on their holds' spots
        self._sprawls = np.zeros(len(self.holds), bool)
        self._shifts = steering.routing.grounds.parts["cell"][steering.routing.homes].astype(np.int32)
        self._is_busy = False
        # Where floors change: the first of each one's cells that directing does not know, and the one that it is over
        self.sheets: tuple[np.ndarray, np.ndarray] | None = None

    def aims(self, rows: np.ndarray) -> Ends:
        """Where agents have been told to go."""
        return Ends(self.people.intents["cell"][rows] - self._shifts[rows], points_of(self.people.intents, rows))

    def places(self, rows: np.ndarray) -> Ends:
        """Where agents stand, or are about to."""
        state = self.people.bodies, self.holds, self.steering.is_held, self._shifts
        cells, points = _places(*state, np.ascontiguousarray(rows, np.int64))
        if self.sheets:
            np.copyto(cells, self.sheets[1][rows], where=cells >= self.sheets[0][rows])
        return Ends(cells, points)

    def send(self, rows: np.ndarray, spots: Ends, speeds: np.ndarray, stays: np.ndarray | bool) -> None:
        """Set off. Those who stay settle there, and the rest come at full speed; `minds.has_arrived` tells of both."""
        self._release(rows)
        self._aim(rows, spots)
        bodies, _, minds, intents = self.people
        bodies["status"][rows], intents["speed"][rows], intents["stays"][rows] = WALKING, speeds, stays
        for name in ("wait", "stuck", "blocked", "displaced", "chosen"):
            minds[name][rows] = 0

    def steer(self, rows: np.ndarray, spots: Ends, speeds: np.ndarray) -> None:
        """As `send`, to stay; but those who are on their way keep their turns in jams and at links."""
        if (is_idle := self.people.bodies["status"][rows] != WALKING).any():
            self.send(rows[is_idle], select(spots, is_idle), speeds[is_idle], True)
        self._aim(rows, spots)
        self.people.intents["speed"][rows], self.people.intents["stays"][rows], self.phases[rows] = speeds, True, FREE

    def lead(self, rows: np.ndarray, velocities: np.ndarray) -> None:
        """Walk at (N, 2) velocities, with avoidance but no route, until the next order."""
        bodies, _, minds, intents = self.people
        if len(new := rows[~minds["is_led"][rows]]):
            self._release(new)
            bodies["status"][new], minds["is_led"][new], minds["link"][new] = WALKING, True, NO_LINK
            minds["cursor"][new] = minds["route_room"][new] = minds["route_end"][new]
            for name in ("wait", "stuck", "blocked", "displaced", "chosen", "detour", "sees_end", "has_arrived"):
                minds[name][new] = 0
        intents["lead_x"][rows], intents["lead_y"][rows] = velocities.T

    def settle(self, rows: np.ndarray, spots: Ends) -> None:
        """Coast to rest, and be nudged as others need. One who is moved far from its spot goes back."""
        self._release(rows)
        self._aim(rows, spots)
        self._rest(rows)
        self.people.intents["stays"][rows] = True

    def dock(self, rows: np.ndarray, spots: Ends, facings: np.ndarray, speeds: np.ndarray) -> None:
        """Walk to spots, and stop on them."""
        ways = np.linalg.norm(spots.points - self.places(rows).points, axis=1)
        is_there = self.steering.is_held[rows] & (ways < ON_THE_SPOT)
        far = ~is_there
        self.send(rows[far], select(spots, far), speeds[far], False)
        self.stop(rows, spots, facings)
        self.phases[rows[far]] = APPROACHING

    def lean(self, rows: np.ndarray) -> None:
        """Let long bodies that are docking put their heads over a wall. They back away from it when they go on."""
        if self.steering.spines is not None:
            self.steering.spines["leans"][rows] = True

    def stop(self, rows: np.ndarray, spots: Ends, facings: np.ndarray) -> None:
        """Ease onto spots that are near and in sight, turn, and hold."""
        self.gather(rows)
        if (is_led := self.people.minds["is_led"][rows]).any():
            self._aim(rows[is_led], select(spots, is_led))
        holds, self.phases[rows], self._is_busy = self.holds, ARRIVING, True
        holds["spot"][rows], holds["cell"][rows] = spots.points, spots.cells + self._shifts[rows]
        holds["facing"][rows], holds["elapsed"][rows], holds["speed"][rows] = facings, 0, 0

    def place(self, rows: np.ndarray, spots: Ends, facings: np.ndarray) -> None:
        """Put agents who have not been seen yet on spots, where they hold."""
        self.stop(rows, spots, facings)
        self._put(rows, spots.points, self.holds["cell"][rows])
        self.people.bodies["heading"][rows], self.phases[rows], self.steering.is_held[rows] = facings, STILL, True
        self._rest(rows)
        self.people.minds["wait"][rows], self.people.manners["gate"][rows] = NEVER, NONE
        for name in ("course_x", "course_y", "swerve", "claim", "giving_way"):
            self.people.manners[name][rows] = 0

    def remove(self, rows: np.ndarray) -> None:
        """Have agents leave the shot after this step."""
        self._release(rows)
        self.people.bodies["status"][rows] = LEAVING

    def is_still(self, rows: np.ndarray) -> np.ndarray:
        bodies, phases = self.people.bodies, self.phases[rows]
        is_slow = np.hypot(bodies["vx"][rows], bodies["vy"][rows]) < AT_REST
        return (phases == STILL) | ((phases == FREE) & (bodies["status"][rows] == SETTLED) & is_slow)

    def sprawl(self, rows: np.ndarray, middles: Ends, radii: np.ndarray) -> None:
        """Have others avoid a disc that is not where the agent stands, as when it lies. It must hold, and be still."""
        self._put(rows, middles.points, middles.cells + self._shifts[rows])
        self.people.bodies["radius"][rows], self._sprawls[rows] = radii, True
        self.sprawled = self._sprawls.nonzero()[0]
        extents = radii + self.steering.halves[rows]
        self.steering.grid = self.steering.grid._replace(widest=float(extents.max(initial=self.steering.grid.widest)))

    def gather(self, rows: np.ndarray) -> None:
        """Give those who sprawl their own discs again."""
        if len(self.sprawled) and len(rows := rows[self._sprawls[rows]]):
            self._put(rows, self.holds["spot"][rows], self.holds["cell"][rows])
            self.people.bodies["radius"][rows], self.holds["is_seated"][rows] = self.holds["radius"][rows], False
            self._sprawls[rows] = False
            self.sprawled = self._sprawls.nonzero()[0]

    def glide(self) -> None:
        """Move those who are stopping to where they are on this step. It comes before the step's orders."""
        if self._is_busy:
            subdivision, seconds = self.steering.ground.subdivision, self.steering.clock.seconds
            self._is_busy = glide_all(subdivision, self.people.bodies, self.holds, self.phases, seconds)

    def advance(self) -> None:
        """Have those begin to stop who are near their spots, and have nobody in the way."""
        own = self.steering
        stops = self.people, own.spines, self.holds, self.phases, own.is_held
        if self._is_busy:
            begin_stops(*stops, own.grid, own.desk.found, own.clock.seconds)
        if own.spines is not None:
            come_to_hold(*stops)

    def fit_in(self, rows: np.ndarray) -> None:
        """Part agents who have not been seen yet from long bodies and from walls, now that their headings are known."""
        if self.steering.spines is not None and len(rows):
            is_held, is_long = self.steering.is_held[rows], self.steering.halves[rows] > 0
            self.steering.fit_in(rows[(is_long | ~is_held) & ~self._sprawls[rows]])
            held, bodies = rows[is_long & is_held & ~self._sprawls[rows]], self.people.bodies
            self.holds["spot"][held], self.holds["cell"][held] = points_of(bodies, held), bodies["cell"][held]

    def _aim(self, rows: np.ndarray, spots: Ends) -> None:
        _, _, minds, intents = self.people
        intents["x"][rows], intents["y"][rows], intents["z"][rows] = spots.points.T
        intents["cell"][rows], minds["lost"][rows] = spots.cells + self._shifts[rows], True
        for name in ("sees_end", "has_arrived", "plans", "is_led", "is_cut", "returns"):
            minds[name][rows] = 0

    def _put(self, rows: np.ndarray, points: np.ndarray, cells: np.ndarray) -> None:
        bodies = self.people.bodies
        (bodies["x"][rows], bodies["y"][rows], bodies["z"][rows]), bodies["cell"][rows] = points.T, cells

    def _rest(self, rows: np.ndarray) -> None:
        bodies, _, minds, _ = self.people
        bodies["status"][rows], minds["link"][rows] = SETTLED, NO_LINK
        minds["wish_x"][rows] = minds["wish_y"][rows] = 0

    def _release(self, rows: np.ndarray) -> None:
        """Those who hold go on from where they are, which for one who is still stopping may be another cell."""
        self.phases[rows] = FREE
        if len(rows := rows[self.steering.is_held[rows]]):
            self.gather(rows)
            (bodies, _, minds, _), spots, self.steering.is_held[rows] = self.people, self.holds["spot"][rows], False
            points = np.column_stack([bodies[axis][rows] for axis in "xyz"])
            shares, cells = ray_casts(self.steering.ground.subdivision, self.holds["cell"][rows], spots, points)
            self._put(rows, spots + shares[:, None] * (points - spots), cells)
            minds["drive_x"][rows], minds["drive_y"][rows] = bodies["vx"][rows], bodies["vy"][rows]
            for name in ("wait", "turning", "room", "close_count"):
                minds[name][rows] = 0


@kernel
def _places(bodies: Rows, holds: Rows, is_held: np.ndarray, shifts: np.ndarray, rows: np.ndarray) -> tuple:
    cells, points = np.empty(len(rows), np.int32), np.empty((len(rows), 3))
    for index, row in enumerate(rows):
        body, spot = bodies[row], holds[row].spot
        x, y, z = (spot[0], spot[1], spot[2]) if is_held[row] else (body.x, body.y, body.z)
        points[index, 0], points[index, 1], points[index, 2] = x, y, z
        cells[index] = (holds[row].cell if is_held[row] else body.cell) - shifts[row]
    return cells, points
