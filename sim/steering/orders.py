"""Orders to agents: go somewhere, stop on a spot facing a way, hold there, and go on.

Those who hold are left out of the stages that move bodies, so others see and avoid them but cannot shove them.
"""

import math

import numpy as np

from ..floor.cells import NONE
from ..jit import Rows
from ..paths import Ends
from .state import LEAVING, NO_LINK, SETTLED, WALKING
from .stepping import Steering

DOCKING = 0.8  # m from its spot at which an agent begins to stop
STOP_SECONDS = 0.6, 1.3  # the least and the most
TURN_DELAY = 0.4  # share of a stop that passes before the turn begins
TURN_SECONDS, SECONDS_A_RADIAN = 0.4, 0.28
NEVER = 2**30  # steps until one who holds decides again

HOLD = np.dtype(
    [
        ("start", np.float64, 3),  # where it began to stop
        ("velocity", np.float64, 3),
        ("spot", np.float64, 3),
        ("cell", np.int32),  # the spot's
        ("heading", np.float64),
        ("turn", np.float64),  # radians
        ("since", np.float64),  # s
        ("stopping", np.float64),  # seconds that the stop takes
        ("turning", np.float64),
        ("radius", np.float64),  # its own
    ]
)


class Orders:
    """Agents are rows of the steering's state. Cells are those of each one's own floor."""

    def __init__(self, steering: Steering) -> None:
        self.steering, self.people = steering, steering.people
        self.holds: Rows = np.zeros(len(self.people.bodies), HOLD)
        self.holds["radius"] = self.people.bodies["radius"]
        self._shifts = steering.routing.grounds.parts["cell"][steering.routing.homes].astype(np.int32)
        self._goals = self.people.intents.copy()  # to which they go on
        self._is_away = np.zeros(len(self.holds), bool)
        self._stopping = self._sprawled = np.zeros(0, np.int64)

    @property
    def time(self) -> float:
        return self.steering.step * self.steering.clock.seconds

    def places(self, rows: np.ndarray) -> Ends:
        """Where agents stand, or are about to."""
        bodies, holds, is_held = self.people.bodies[rows], self.holds[rows], self.steering.is_held[rows]
        points = np.where(is_held[:, None], holds["spot"], np.c_[bodies["x"], bodies["y"], bodies["z"]])
        return Ends(np.where(is_held, holds["cell"], bodies["cell"]) - self._shifts[rows], points)

    def send(self, rows: np.ndarray, spots: Ends) -> None:
        """Make for new places, at full speed: `arrivals` tells who is there."""
        self._leave_goal(rows)
        intents = self.people.intents
        intents["x"][rows], intents["y"][rows], intents["z"][rows] = spots.points.T
        intents["cell"][rows], intents["stays"][rows] = spots.cells + self._shifts[rows], False
        self._set_off(rows)

    def arrivals(self, rows: np.ndarray) -> np.ndarray:
        """Which of those who were sent are near enough to stop. Ask on every step, or they leave the shot there."""
        bodies, minds, intents = self.people.bodies, self.people.minds, self.people.intents
        status = bodies["status"][rows]
        left = np.hypot(intents["x"][rows] - bodies["x"][rows], intents["y"][rows] - bodies["y"][rows])
        is_near = (status == WALKING) & (left < DOCKING) & minds["sees_end"][rows] & (minds["link"][rows] == NO_LINK)
        bodies["status"][rows[status == LEAVING]] = WALKING
        return is_near | (status == LEAVING)

    def stop(self, rows: np.ndarray, spots: Ends, facings: np.ndarray) -> np.ndarray:
        """Ease onto spots that are near and in sight, turn, and hold. Gives the times at which they stand still."""
        self._leave_goal(rows)
        self._gather(rows)
        bodies, holds = self.people.bodies[rows], self.holds[rows]
        holds["start"] = np.c_[bodies["x"], bodies["y"], bodies["z"]]
        holds["spot"], holds["cell"], holds["since"] = spots.points, spots.cells + self._shifts[rows], self.time
        way, speed = np.linalg.norm(holds["spot"] - holds["start"], axis=1), np.hypot(bodies["vx"], bodies["vy"])
        holds["stopping"] = np.clip(2 * way / np.maximum(speed, 1e-6), *STOP_SECONDS)
        kept = np.minimum(3 * way / np.maximum(speed * holds["stopping"], 1e-6), 1)  # more would overshoot
        holds["velocity"][:, :2] = np.c_[bodies["vx"], bodies["vy"]] * kept[:, None]
        holds["heading"], holds["turn"] = (
            bodies["heading"],
            (facings - bodies["heading"] + math.pi) % math.tau - math.pi,
        )
        holds["turning"] = TURN_SECONDS + SECONDS_A_RADIAN * np.abs(holds["turn"])
        self.holds[rows], self._stopping = holds, np.union1d(self._stopping, rows)
        self._hold(rows)
        return _still_at(holds)

    def place(self, rows: np.ndarray, spots: Ends, facings: np.ndarray) -> None:
        """Put agents who have not been seen yet on spots, where they hold."""
        self._leave_goal(rows)
        self.holds["spot"][rows], self.holds["cell"][rows] = spots.points, spots.cells + self._shifts[rows]
        self._put(rows, spots.points, self.holds["cell"][rows])
        self.people.bodies["heading"][rows] = facings
        self._hold(rows)

    def sprawl(self, rows: np.ndarray, middles: Ends, radii: np.ndarray) -> None:
        """Have others avoid a disc that is not where the agent stands, as when it lies. It must be standing still."""
        self._put(rows, middles.points, middles.cells + self._shifts[rows])
        self.people.bodies["radius"][rows], self._sprawled = radii, np.union1d(self._sprawled, rows)
        self.steering.grid = self.steering.grid._replace(widest=float(radii.max(initial=self.steering.grid.widest)))

    def go_on(self, rows: np.ndarray) -> None:
        """Take up the goal that they had before their orders."""
        self.people.intents[rows], self._is_away[rows] = self._goals[rows], False
        self._set_off(rows)

    def glide(self) -> None:
        """Move those who are stopping to where they are at this step."""
        if len(rows := self._stopping):
            holds, bodies = self.holds[rows], self.people.bodies
            elapsed, seconds = self.time - holds["since"], holds["stopping"]
            share = np.minimum(elapsed / seconds, 1)[:, None]
            way, run = holds["spot"] - holds["start"], holds["velocity"] * seconds[:, None]
            self._put(rows, holds["start"] + way * _eased(share) + run * share * (1 - share) ** 2, holds["cell"])
            velocities = (1 - share) * (6 * share * way + (1 - 3 * share) * run) / seconds[:, None]
            bodies["vx"][rows], bodies["vy"][rows] = velocities[:, :2].T
            turned = _eased(np.clip((elapsed - TURN_DELAY * seconds) / holds["turning"], 0, 1))
            bodies["heading"][rows] = holds["heading"] + holds["turn"] * turned
            self._stopping = rows[self.time < _still_at(holds)]

    def sprawled(self) -> tuple[np.ndarray, np.ndarray]:
        """The rows whose discs are not where they stand, and (N, 3) where they do."""
        return self._sprawled, self.holds["spot"][self._sprawled]

    def _leave_goal(self, rows: np.ndarray) -> None:
        rows = rows[~self._is_away[rows]]
        self._goals[rows], self._is_away[rows] = self.people.intents[rows], True

    def _put(self, rows: np.ndarray, points: np.ndarray, cells: np.ndarray) -> None:
        bodies = self.people.bodies
        (bodies["x"][rows], bodies["y"][rows], bodies["z"][rows]), bodies["cell"][rows] = points.T, cells

    def _hold(self, rows: np.ndarray) -> None:
        bodies, manners, minds, _ = self.people
        bodies["status"][rows], minds["wait"][rows], self.steering.is_held[rows] = SETTLED, NEVER, True
        manners[rows] = 0
        manners["gate"][rows] = NONE

    def _gather(self, rows: np.ndarray) -> None:
        """Give those who sprawl their own discs again."""
        rows = np.intersect1d(rows, self._sprawled)
        self._put(rows, self.holds["spot"][rows], self.holds["cell"][rows])
        self.people.bodies["radius"][rows] = self.holds["radius"][rows]
        self._sprawled = np.setdiff1d(self._sprawled, rows)

    def _set_off(self, rows: np.ndarray) -> None:
        bodies, minds, held = self.people.bodies, self.people.minds, rows[self.steering.is_held[rows]]
        self._gather(held)
        self._put(held, self.holds["spot"][held], self.holds["cell"][held])
        self._stopping, self.steering.is_held[held] = np.setdiff1d(self._stopping, held), False
        for name in ("wish_x", "wish_y", "drive_x", "drive_y", "turning", "room", "close_count"):
            minds[name][held] = 0
        bodies["status"][rows], minds["lost"][rows], minds["chosen"][rows] = WALKING, True, NO_LINK
        for name in ("sees_end", "wait", "stuck", "blocked", "displaced"):
            minds[name][rows] = 0


def _eased(share: np.ndarray) -> np.ndarray:
    return share * share * (3 - 2 * share)


def _still_at(holds: Rows) -> np.ndarray:
    return holds["since"] + np.maximum(holds["stopping"], TURN_DELAY * holds["stopping"] + holds["turning"])
