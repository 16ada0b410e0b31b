"""Tells, with no search, who cannot get what they ask for. Most who wait for a resource cannot, step after step.

If all of an agent's transitions that gain need one resource, only one can be taken, and it must outweigh the holder.
"""

import numpy as np

from ..jit import kernel
from .programs import Edge, Node
from .runs import Call

ALL = np.uint64(2**64 - 1)


class Odds:
    """Of one circle of a crowd, on one step. Note every offer, and then every holder."""

    def __init__(self, count: int) -> None:
        self.gains, self.needs = np.zeros(count), np.full(count, ALL)  # the most, and what all that gain need
        self.wants = np.zeros(count, bool)  # it gains by a state that holds something, and may get there
        self.is_outclassed = np.zeros(count, bool)
        self.wanted, self.is_wanting = 0, False  # all that any offer needs; and whether any leads to a state that holds

    def note_offer(self, edge: Edge, call: Call, weights: np.ndarray) -> None:
        origin, target = (call.run.program.nodes[state].held for state in (edge.origin, edge.target))
        needed, frees = target & ~origin, bool(origin & ~target)
        _wish(self.gains, self.needs, self.wants, call.local, weights, np.uint64(needed), frees, bool(target))
        self.wanted, self.is_wanting = self.wanted | needed, self.is_wanting or bool(target)

    def note_holder(self, node: Node, call: Call) -> None:
        for held, share in node.prices:
            if held & self.wanted:
                costs = call.spread(share * abs(call.priorities))
                _resist(self.gains, self.needs, self.wants, self.is_outclassed, call.local, costs, np.uint64(held))


@kernel
def _wish(
    gains: np.ndarray,
    needs: np.ndarray,
    wants: np.ndarray,
    agents: np.ndarray,
    weights: np.ndarray,
    needed: np.uint64,
    frees: bool,
    holds: bool,
) -> None:
    """An offer that frees something may be a holder's, so it leaves the matter to the search."""
    for index, agent in enumerate(agents):
        if weights[index] > 0:
            gains[agent] = max(gains[agent], weights[index])
            needs[agent] &= needed
            wants[agent] |= holds
        if frees:
            needs[agent] = 0


@kernel
def _resist(
    gains: np.ndarray,
    needs: np.ndarray,
    wants: np.ndarray,
    is_outclassed: np.ndarray,
    agents: np.ndarray,
    costs: np.ndarray,
    held: np.uint64,
) -> None:
    for index, agent in enumerate(agents):
        if needs[agent] & held and 0 < gains[agent] <= costs[index]:
            wants[agent], is_outclassed[agent] = False, True
