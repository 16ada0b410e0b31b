"""Rules out the actions whose behaviors have failed, each for its person and for a while that doubles."""

import numpy as np

from ...behavior.runs import Clock
from ...planning.task import NONE

FIRST_WHILE = 4.0  # seconds
MOST_DOUBLINGS = 12


class Bans:
    """An action has a column once it has failed for anyone."""

    def __init__(self, people: int, actions: int, clock: Clock) -> None:
        self.clock, self.columns, self.actions = clock, np.full(actions, NONE, np.int32), np.zeros(0, np.int32)
        self.ends, self.strikes = np.zeros((people, 0), np.int32), np.zeros((people, 0), np.int8)

    def add(self, local: np.ndarray, actions: np.ndarray) -> None:
        if len(new := np.unique(actions[self.columns[actions] == NONE])):
            self.columns[new], self.actions = len(self.actions) + np.arange(len(new)), np.r_[self.actions, new]
            more = (0, 0), (0, len(new))
            self.ends, self.strikes = np.pad(self.ends, more), np.pad(self.strikes, more)
        at = local, self.columns[actions]
        self.ends[at] = self.clock.step + self.clock.steps(FIRST_WHILE) * 2 ** self.strikes[at].astype(np.int32)
        self.strikes[at] = np.minimum(self.strikes[at] + 1, MOST_DOUBLINGS)

    def forgive(self, local: np.ndarray, actions: np.ndarray) -> None:
        has_column = self.columns[actions] != NONE
        self.strikes[local[has_column], self.columns[actions[has_column]]] = 0

    def laid_on(self, costs: np.ndarray, local: np.ndarray) -> np.ndarray:
        """(N or 1, A) costs, with infinity for what is ruled out."""
        at, columns = (self.ends[local] > self.clock.step).nonzero()
        if len(at):
            costs = np.broadcast_to(costs, (len(local), costs.shape[1])).copy()
            costs[at, self.actions[columns]] = np.inf
        return costs
