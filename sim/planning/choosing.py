"""The next action of each agent that has goals, by ordered selection or by GOAP."""

import numpy as np

from ..mind_settings import GOAP
from .framing import frame_of
from .goals import Picker, Picks, satisfied
from .goap import Planner
from .selection import Selector, blank_choices
from .task import NONE, Outlooks, Plans, Task, Verdict

__all__ = ["Chooser", "satisfied"]


class Chooser:
    """It keeps nothing about any agent. After a failure, zero that goal's importance and ask again for the next."""

    def __init__(self, task: Task, planner: str) -> None:
        self.is_goap, self.frame, self.picker = planner == GOAP, frame_of(task), Picker(task)
        self.selector, self.planner = Selector(self.frame), Planner(self.frame.task)
        self.inhibiting = np.unique(self.frame.taboos["goal"])

    def choose(self, outlooks: Outlooks, pursued: np.ndarray, draws: np.ndarray) -> np.ndarray:
        """(N,) CHOICE, given each one's last goal or NONE, and a draw from 0 to below 1 for goals that tie."""
        if self.is_goap:
            return self.plans(outlooks, pursued, draws).choices
        outlooks, picks = self._begin(outlooks, pursued, draws)
        choices = self.selector.select(outlooks, picks)
        # Selection has looked ahead. So it takes back over only where it will get through, and undoes no plan.
        rows = np.flatnonzero(choices["verdict"] > Verdict.PLANNED)
        if len(rows):
            planned = self._plan(_rows_of(outlooks, rows), picks.goals[rows]).choices
            is_better = (planned["verdict"] == Verdict.PLANNED) | (planned["verdict"] == Verdict.INHIBITED)
            choices[rows[is_better]] = planned[is_better]
        self.frame.restore(choices)
        return choices

    def plans(self, outlooks: Outlooks, pursued: np.ndarray, draws: np.ndarray) -> Plans:
        """GOAP's whole plan for the goal that each would choose."""
        outlooks, picks = self._begin(outlooks, pursued, draws)
        choices, starts, actions = self._plan(outlooks, picks.goals)
        rows = np.flatnonzero(choices["verdict"] == Verdict.UNREACHABLE)
        if len(rows):  # the graph knows the deepest cause
            found = self.selector.select(_rows_of(outlooks, rows), Picks(picks.goals[rows], picks.strengths[rows]), 0)
            is_deeper = found["verdict"] == Verdict.UNREACHABLE
            choices[rows[is_deeper]] = found[is_deeper]
            choices["verdict"][rows[~is_deeper]] = Verdict.CONFLICTED  # each thing can be had, but not all
        self.frame.restore(choices)
        return Plans(choices, starts, self.frame.origins[actions])

    def _begin(self, outlooks: Outlooks, pursued: np.ndarray, draws: np.ndarray) -> tuple[Outlooks, Picks]:
        widened = self.frame.widened(outlooks)
        return widened, self.picker.pick(widened.beliefs, widened.importances, pursued, draws)

    def _plan(self, outlooks: Outlooks, goals: np.ndarray) -> Plans:
        choices, costs = blank_choices(goals), outlooks.costs
        bound = np.flatnonzero((goals != NONE) & outlooks.importances[:, self.inhibiting].any(axis=1))
        if len(bound):
            scruples = self.selector.scruples(_rows_of(outlooks, bound), goals[bound])
            costs = np.broadcast_to(costs, (len(goals), costs.shape[1])).copy()
            costs[bound], choices[bound] = scruples.costs, scruples.choices
        rows = np.flatnonzero((goals != NONE) & (choices["verdict"] != Verdict.INHIBITED))
        plans = self.planner.plan(_rows_of(outlooks._replace(costs=costs), rows), goals[rows])
        choices[rows] = plans.choices
        if len(bound):
            is_stuck = choices["verdict"][bound] == Verdict.UNREACHABLE
            self._blame(outlooks, choices, bound[is_stuck], scruples.taboos[is_stuck])
        starts = np.zeros(len(goals) + 1, np.int32)
        starts[rows + 1] = np.diff(plans.starts)
        return Plans(choices, starts.cumsum(dtype=np.int32), plans.actions)

    def _blame(self, outlooks: Outlooks, choices: np.ndarray, rows: np.ndarray, taboos: np.ndarray) -> None:
        """Those who would have a plan but for their inhibitions are told which."""
        free = self.planner.plan(_rows_of(outlooks, rows), choices["goal"][rows])
        for index in np.flatnonzero(free.choices["verdict"] == Verdict.PLANNED):
            met = taboos[index, free.actions[free.starts[index] : free.starts[index + 1]]]
            choices["verdict"][rows[index]], choices["cause"][rows[index]] = Verdict.INHIBITED, met[met != NONE][0]


def _rows_of(outlooks: Outlooks, rows: np.ndarray) -> Outlooks:
    if len(rows) == len(outlooks.beliefs):
        return outlooks
    costs = outlooks.costs if len(outlooks.costs) == 1 else outlooks.costs[rows]
    return Outlooks(outlooks.beliefs[rows], outlooks.importances[rows], costs)
