"""Where everyone is in their standing acts. One goes from FREE through these phases in order, and back."""

import numpy as np

from ..floor.cells import NONE
from ..jit import Rows
from ..paths import Ends
from ..steering.orders import Orders
from ..steering.state import ABSENT
from .log import Log
from .slots import Slots

FREE, GOING, STOPPING, WAITING, ACTING = range(5)
UNDONE, DENIED, HELD_UP, DONE = range(4)  # how an agent has fared with a task
LINGERING = 0.5  # seconds after an act before one goes on, as feet turn ahead of a start
DETOUR, PATIENCE = 3.0, 40.0  # an errand is given up after so many times its straight walk, and seconds besides

ERRAND = np.dtype(
    [
        ("task", np.int32),  # the one that it is on, unless it is free
        ("slot", np.int64),  # that it holds, or NONE
        ("spot", np.float64, 3),
        ("cell", np.int32),
        ("facing", np.float64),
        ("deadline", np.float64),  # s
        ("partner", np.int64),
    ]
)


class Troupe:
    """Agents are rows of the steering's state, and of `members`."""

    def __init__(self, orders: Orders, members: Rows, log: Log) -> None:
        self.orders, self.members, self.log, self.slots = orders, members, log, Slots()
        self.errands: Rows = np.zeros(len(members), ERRAND)
        self.errands["slot"] = NONE
        self.phases = np.full(len(members), FREE, np.int8)
        self.alarms = np.full(len(members), np.inf)  # s: when each next needs seeing to
        self.entries, self.arrivals = self.alarms.copy(), self.alarms.copy()  # s: when each appeared, and arrived
        # For each task and agent
        self.is_pending, self.outcomes = np.zeros((0, len(members)), bool), np.zeros((0, len(members)), np.int8)

    def enlist(self, rows: np.ndarray) -> int:
        """Add a task that some are to do after those that they have. Gives its number."""
        self.is_pending = np.vstack([self.is_pending, np.zeros(len(self.members), bool)])
        self.outcomes = np.vstack([self.outcomes, np.full(len(self.members), DONE, np.int8)])
        self.assign(len(self.outcomes) - 1, rows)
        return len(self.outcomes) - 1

    def assign(self, task: int, rows: np.ndarray) -> None:
        self.is_pending[task, rows], self.outcomes[task, rows] = True, UNDONE

    def settle(self, task: int, rows: np.ndarray, outcome: int = DONE) -> None:
        """Take a task from those who have it yet to do."""
        self.is_pending[task, rows], self.outcomes[task, rows] = False, outcome

    def next_tasks(self, rows: np.ndarray, after: int = NONE) -> np.ndarray:
        """The first that each has yet to do, or NONE."""
        pending = self.is_pending[:, rows] & (np.arange(len(self.is_pending)) > after)[:, None]
        return np.where(pending.any(axis=0), pending.argmax(axis=0), NONE)

    def available(self, rows: np.ndarray) -> np.ndarray:
        """Those who are on the floor and have no errand."""
        return rows[(self.phases[rows] == FREE) & (self.orders.people.bodies["status"][rows] > ABSENT)]

    @property
    def spots(self) -> np.ndarray:
        """(N, 3) where those with a task stand, or will."""
        return self.errands["spot"][self.phases != FREE]

    def send(self, task: int, rows: np.ndarray, spots: Ends, facings: np.ndarray) -> None:
        ways = np.linalg.norm(spots.points - self.orders.places(rows).points, axis=1)
        self._begin(task, rows, spots, facings)
        deadlines = self.orders.time + PATIENCE + DETOUR * ways / self.members["speed"][rows]
        self.alarms[rows] = self.errands["deadline"][rows] = deadlines
        self.orders.send(rows, spots)

    def stop(self, task: int, rows: np.ndarray, spots: Ends, facings: np.ndarray) -> None:
        self._begin(task, rows, spots, facings)
        self.dock(rows)

    def dock(self, rows: np.ndarray) -> None:
        """Stop those who are near their spots."""
        errands, self.phases[rows] = self.errands[rows], STOPPING
        self.alarms[rows] = self.orders.stop(rows, Ends(errands["cell"], errands["spot"]), errands["facing"])

    def place(self, task: int, rows: np.ndarray, spots: Ends, facings: np.ndarray) -> None:
        self._begin(task, rows, spots, facings)
        self.orders.place(rows, spots, facings)

    def act(self, task: int, rows: np.ndarray, ends: np.ndarray | float) -> None:
        """Those who stand still for a task do so until given times."""
        self.phases[rows], self.alarms[rows], self.outcomes[task, rows] = ACTING, ends + LINGERING, DONE

    def dismiss(self, rows: np.ndarray) -> None:
        """Let go of any slot, and go on. Those who were not acting have given up."""
        failed = rows[self.phases[rows] != ACTING]
        self.outcomes[self.errands["task"][failed], failed] = HELD_UP
        self.slots.release(self.errands["slot"][rows])
        self.phases[rows], self.alarms[rows], self.errands["slot"][rows] = FREE, self.orders.time, NONE
        self.orders.go_on(rows)

    def _begin(self, task: int, rows: np.ndarray, spots: Ends, facings: np.ndarray) -> None:
        errands, self.phases[rows] = self.errands, GOING
        errands["task"][rows], errands["facing"][rows], errands["partner"][rows] = task, facings, NONE
        errands["cell"][rows], errands["spot"][rows] = spots
        self.is_pending[task, rows], self.outcomes[task, rows] = False, UNDONE
