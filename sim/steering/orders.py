"""Orders to agents: go somewhere, come to rest, or stop on a spot facing a way and hold there.

Those who hold are left out of the stages that move bodies, so others see and avoid them but cannot shove them.
"""

import math

import numpy as np

from ..floor.cells import NONE, Subdivision
from ..jit import Row, Rows, helper, inlined, int64, kernel
from ..paths import Ends, select
from ..paths.sight import Spot, cast, norm, ray_casts
from ..scalars import clamp
from .grid import Grid, within_gap
from .state import LEAVING, NO_LINK, SETTLED, WALKING, People, is_present
from .stepping import Steering

DOCKING = 0.8  # m from its spot at which an agent begins to stop
LEAST_STOP, MOST_STOP = 0.6, 1.3  # seconds
TURN_DELAY = 0.4  # share of a stop that passes before the turn begins
TURN_SECONDS, SECONDS_A_RADIAN = 0.4, 0.28
AT_REST, ON_THE_SPOT, SQUARE = 0.05, 0.03, 0.02  # m/s, m and radians under which there is nothing to ease
SQUEEZE = 0.85  # share of two bodies' radii to which a stop may bring them
FORESIGHT = 0.5  # seconds of another's walk that a stop keeps clear of
CREEP, SIDLE = 0.05, 0.7  # m/s, at the least and the most, of one whose last steps are barred
PATIENCE = 4.0  # seconds that one waits for a spot on which another holds, before stopping short of it
NEVER = 2**30  # steps until one who holds decides again
FREE, STILL, APPROACHING, ARRIVING, STOPPING = range(5)  # one who docks goes through the last three, and is then STILL

HOLD = np.dtype(
    [
        ("spot", np.float64, 3),
        ("cell", np.int32),  # the spot's
        ("facing", np.float64),
        ("start", np.float64, 3),  # where it began to stop
        ("run", np.float64, 2),  # m that its velocity would take it over the stop
        ("heading", np.float64),
        ("turn", np.float64),  # radians
        ("elapsed", np.float64),  # s of the stop; before that, of waiting for the spot
        ("stopping", np.float64),  # seconds that the stop takes
        ("turning", np.float64),
        ("radius", np.float64),  # its own
        ("is_seated", np.bool_),  # so that others may stop where its disc is
    ],
    align=True,
)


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

    def places(self, rows: np.ndarray) -> Ends:
        """Where agents stand, or are about to."""
        return Ends(
            *_places(
                self.people.bodies,
                self.holds,
                self.steering.is_held,
                self._shifts,
                np.ascontiguousarray(rows, np.int64),
            )
        )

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

    def stop(self, rows: np.ndarray, spots: Ends, facings: np.ndarray) -> None:
        """Ease onto spots that are near and in sight, turn, and hold."""
        self.gather(rows)
        holds, self.phases[rows], self._is_busy = self.holds, ARRIVING, True
        holds["spot"][rows], holds["cell"][rows] = spots.points, spots.cells + self._shifts[rows]
        holds["facing"][rows], holds["elapsed"][rows] = facings, 0

    def place(self, rows: np.ndarray, spots: Ends, facings: np.ndarray) -> None:
        """Put agents who have not been seen yet on spots, where they hold."""
        self.stop(rows, spots, facings)
        self._put(rows, spots.points, self.holds["cell"][rows])
        self.people.bodies["heading"][rows], self.phases[rows], self.steering.is_held[rows] = facings, STILL, True
        self._rest(rows)
        self.people.minds["wait"][rows], self.people.manners[rows] = NEVER, 0
        self.people.manners["gate"][rows] = NONE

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
        self.steering.grid = self.steering.grid._replace(widest=float(radii.max(initial=self.steering.grid.widest)))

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
            self._is_busy = _glide_all(subdivision, self.people.bodies, self.holds, self.phases, seconds)

    def advance(self) -> None:
        """Have those begin to stop who are near their spots, and have nobody in the way."""
        if self._is_busy:
            own = self.steering
            _advance(self.people, self.holds, self.phases, own.is_held, own.grid, own.desk.found, own.clock.seconds)

    def _aim(self, rows: np.ndarray, spots: Ends) -> None:
        _, _, minds, intents = self.people
        intents["x"][rows], intents["y"][rows], intents["z"][rows] = spots.points.T
        intents["cell"][rows], minds["lost"][rows] = spots.cells + self._shifts[rows], True
        minds["sees_end"][rows] = minds["has_arrived"][rows] = minds["plans"][rows] = 0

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


@kernel
def _glide_all(subdivision: Subdivision, bodies: Rows, holds: Rows, phases: np.ndarray, seconds: float) -> bool:
    """Says whether anyone has yet to stand still."""
    is_busy = False
    for row in range(len(phases)):
        if phases[row] == STOPPING:
            body, hold = bodies[row], holds[row]
            hold.elapsed += seconds
            _glide(body, hold)
            spot = Spot(int64(hold.cell), hold.spot[0], hold.spot[1])
            body.cell = cast(subdivision, spot, body.x, body.y)[0].cell  # or others would not see it
            if hold.elapsed >= max(hold.stopping, TURN_DELAY * hold.stopping + hold.turning):
                phases[row], body.vx, body.vy = STILL, 0, 0
        is_busy |= phases[row] > STILL
    return is_busy


@kernel
def _advance(
    people: People, holds: Rows, phases: np.ndarray, is_held: np.ndarray, grid: Grid, found: np.ndarray, seconds: float
) -> None:
    """All look before any begins, so that the order of the rows does not matter."""
    ready, count = np.empty(len(phases), np.int64), 0
    for row in range(len(phases)):
        body, mind, hold = people.bodies[row], people.minds[row], holds[row]
        if phases[row] == ARRIVING or (phases[row] == APPROACHING and _is_near(body, mind, hold)):
            near = found[: 0 if is_held[row] else within_gap(grid, body, 2 * DOCKING, found)]
            is_barred, gap = _look_ahead(people.bodies, holds, is_held, row, near)
            if not is_barred or _put_up_with(body, mind, people.intents[row], hold, phases[row], gap, seconds):
                ready[count], count = row, count + 1
    for row in ready[:count]:
        hold = holds[row]
        _begin_stop(people.bodies[row], people.manners[row], people.minds[row], hold)
        phases[row], is_held[row] = STOPPING if hold.turning else STILL, True
        if phases[row] == STILL:
            people.bodies[row].vx = people.bodies[row].vy = 0


@inlined
def _look_ahead(bodies: Rows, holds: Rows, is_held: np.ndarray, row: int, near: np.ndarray) -> tuple[bool, float]:
    """Whether anyone is in the way of a stop; and the gap to one who holds on its spot, or else infinity."""
    body, spot, is_barred, gap = bodies[row], holds[row].spot, False, math.inf
    for index in near:
        other, hold = bodies[index], holds[index]
        if index == row or hold.is_seated or not is_present(other):
            continue
        x, y, touch = other.x - body.x, other.y - body.y, body.radius + hold.radius
        end_x = hold.spot[0] if is_held[index] else other.x + FORESIGHT * other.vx
        end_y = hold.spot[1] if is_held[index] else other.y + FORESIGHT * other.vy
        least = SQUEEZE * min(touch, norm(x, y))
        is_barred |= _nearest_pass(x, y, end_x - spot[0], end_y - spot[1]) < least
        if is_held[index] and norm(end_x - spot[0], end_y - spot[1]) < SQUEEZE * touch:
            gap = min(gap, norm(x, y) - touch)
    return is_barred, gap


@helper
def _nearest_pass(x: float, y: float, end_x: float, end_y: float) -> float:
    """The least length of an offset that changes evenly."""
    by_x, by_y = end_x - x, end_y - y
    share = clamp(-(x * by_x + y * by_y) / max(by_x * by_x + by_y * by_y, 1e-12), 0.0, 1.0)
    return norm(x + share * by_x, y + share * by_y)


@helper
def _put_up_with(body: Row, mind: Row, intent: Row, hold: Row, phase: int, gap: float, seconds: float) -> bool:
    """One whose stop is barred is left to the steering, and slows. Says whether it stops where it is instead."""
    if phase == ARRIVING:
        body.status, mind.link, mind.wish_x, mind.wish_y = SETTLED, NO_LINK, 0, 0
    else:
        intent.speed = clamp(gap / LEAST_STOP, CREEP, SIDLE)
        hold.elapsed += seconds * (gap < math.inf)
    gives_up = (phase == ARRIVING or hold.elapsed > PATIENCE) and norm(body.vx, body.vy) < SIDLE / 2
    if gives_up:
        hold.spot[0], hold.spot[1], hold.spot[2], hold.cell = body.x, body.y, body.z, body.cell
    return gives_up


@helper
def _is_near(body: Row, mind: Row, hold: Row) -> bool:
    is_in_sight = body.status == WALKING and mind.sees_end and mind.link == NO_LINK
    return is_in_sight and norm(hold.spot[0] - body.x, hold.spot[1] - body.y) < max(DOCKING, 2 * body.radius)


@helper
def _begin_stop(body: Row, manner: Row, mind: Row, hold: Row) -> None:
    way, speed = norm(hold.spot[0] - body.x, hold.spot[1] - body.y), max(norm(body.vx, body.vy), 1e-6)
    hold.start[0], hold.start[1], hold.start[2], hold.heading, hold.elapsed = body.x, body.y, body.z, body.heading, 0
    hold.stopping = clamp(2 * way / speed, LEAST_STOP, MOST_STOP)
    seconds = min(3 * way / speed, hold.stopping)  # more would overshoot
    hold.run[0], hold.run[1] = body.vx * seconds, body.vy * seconds
    hold.turn = (hold.facing - body.heading + math.pi) % (2 * math.pi) - math.pi
    hold.turning = TURN_SECONDS + SECONDS_A_RADIAN * abs(hold.turn)
    if way < ON_THE_SPOT and speed < AT_REST and abs(hold.turn) < SQUARE:
        hold.stopping = hold.turning = 0
        if way > 0:
            hold.spot[0], hold.spot[1], hold.spot[2], hold.cell = body.x, body.y, body.z, body.cell
    body.status, mind.wait, mind.link, mind.wish_x, mind.wish_y = SETTLED, NEVER, NO_LINK, 0, 0
    manner.course_x = manner.course_y = manner.swerve = manner.claim = manner.giving_way = 0
    manner.gate = NONE


@helper
def _glide(body: Row, hold: Row) -> None:
    """Along a cubic that begins at the body's velocity, and ends at rest."""
    share = min(hold.elapsed / hold.stopping, 1.0)
    x, y, z = hold.spot[0] - hold.start[0], hold.spot[1] - hold.start[1], hold.spot[2] - hold.start[2]
    eased, carried = _eased(share), share * (1 - share) ** 2
    body.x, body.y = (
        hold.start[0] + x * eased + hold.run[0] * carried,
        hold.start[1] + y * eased + hold.run[1] * carried,
    )
    body.z = hold.start[2] + z * eased
    body.vx = (1 - share) * (6 * share * x + (1 - 3 * share) * hold.run[0]) / hold.stopping
    body.vy = (1 - share) * (6 * share * y + (1 - 3 * share) * hold.run[1]) / hold.stopping
    turned = clamp((hold.elapsed - TURN_DELAY * hold.stopping) / hold.turning, 0.0, 1.0)
    body.heading = hold.heading + hold.turn * _eased(turned)


@helper
def _eased(share: float) -> float:
    return share * share * (3 - 2 * share)
