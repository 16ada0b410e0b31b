"""The queues at the floor's gates, and the choice between routes in the light of them."""

import numpy as np

from ...floor.cells import NONE
from ...jit import Rows
from ...moving.live import LiveFloor
from ...paths import Ends
from ...paths.routes import Routes
from ...paths.search import NEVER, TICKS
from ...steering.following import GATE_WIDTH
from ...steering.routing import LEG
from ...steering.state import DITHERING, WALKING
from ...threads import share_out
from ..driver import Driver, World
from .delays import OPTION, RINGS, Queues, take_soonest, tally, worst_delays

FRESH = 0.9  # seconds for which a count stands
GRAIN = 12_000  # walkers who are worth a thread
LEAST_SPEED = 0.1  # m/s


class Congestion(Driver):
    """A gate is a narrow portal of the plain cells. Portals are numbered as in the ground, but in Routes."""

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.find_gates()

    def find_gates(self) -> None:
        edges = self.world.steering.ground.subdivision.edges
        narrow = np.flatnonzero((edges["twin"] != NONE) & (edges["clearance"] < GATE_WIDTH) & (edges["plain"] != NONE))
        gates, plain = np.full(len(edges), NONE, np.int32), edges["plain"]
        gates[narrow] = np.unique(np.minimum(plain[narrow], plain[edges["twin"][narrow]]), return_inverse=True)[1]
        self.queues = Queues(edges, gates, np.zeros((gates.max(initial=NONE) + 1, RINGS), np.int32))
        self._counted = -np.inf  # s

    @property
    def pool(self) -> np.ndarray:
        return self.world.steering.routing.pool["portal"]

    def are_routed(self, rows: np.ndarray) -> np.ndarray:
        """Whether each walks by a route over the ground's own portals."""
        bodies, _, minds, _ = self.world.people
        is_free = ~(minds["is_led"][rows] | minds["is_short"][rows])
        return (bodies["status"][rows] == WALKING) & is_free & (minds["plans"][rows] < DITHERING)

    def delays(self, rows: np.ndarray, heeded: np.ndarray | None = None) -> tuple[np.ndarray, np.ndarray]:
        """The seconds that each will lose at its worst gate, of the (G,) `heeded` or of all; and the portal there."""
        heeded = np.ones(len(self.queues.counts), bool) if heeded is None else heeded
        self._count()
        state, rows = (self.queues, self.world.people, self.pool), rows.astype(np.int64)
        parts = share_out(lambda _, part: worst_delays(*state, rows[part], heeded), len(rows), GRAIN)
        delays, portals = map(np.concatenate, zip(*parts, strict=True))
        return delays, portals

    def plan(self, rows: np.ndarray, starts: Ends, ends: Ends) -> Routes:
        """For agents of one floor, who may each come several times. Routes are cut short as the steering's are."""
        radii, routing = self.world.members["radius"][rows].astype(float), self.world.steering.routing
        floor = routing.floors[routing.homes[rows[0]]]
        if isinstance(floor, LiveFloor):
            starts, ends = floor.living(starts), floor.living(ends)
        network = floor.planner.network(float(radii.max()))
        return network.plan(starts, ends, radii, LEG * network.has_costs)

    def shift_of(self, rows: np.ndarray, what: str) -> int:
        """Where the cells or the edges of some agents' floor begin in the ground."""
        routing = self.world.steering.routing
        return int(routing.grounds.parts[what][routing.homes[rows[0]]])

    def soonest(self, rows: np.ndarray, routes: Routes, is_own: np.ndarray, margins: np.ndarray) -> np.ndarray:
        """An index into some routes for each agent that has one, in the order in which they come in `rows` and choose.

        An agent's routes stand together. One that is not its own must save so many seconds.
        """
        options: Rows = np.zeros(len(rows), OPTION)
        options["row"], options["is_own"] = rows, is_own
        options["first"], options["end"] = routes.rows["first"], routes.rows["end"]
        speeds = np.maximum(self.world.people.intents["speed"][rows], LEAST_SPEED)
        options["seconds"] = routes.rows["cost"] / (TICKS * speeds) + margins * ~is_own
        portals = np.where(routes.steps < 0, NONE, routes.steps + self.shift_of(rows, "edge")).astype(np.int32)
        usable = np.flatnonzero(routes.rows["cost"] < NEVER)
        self._count()
        return usable[take_soonest(self.queues, self.world.people, self.pool, options[usable], portals)]

    def _count(self) -> None:
        if self.world.time >= self._counted + FRESH:
            (bodies, _, minds, _), present = self.world.people, self.world.steering.present
            rows, state = present[self.are_routed(present)], (self.queues, bodies, minds, self.pool)
            parts = share_out(lambda _, part: tally(*state, rows[part]), len(rows), GRAIN)
            np.sum(parts, axis=0, out=self.queues.counts)
            self._counted = self.world.time
