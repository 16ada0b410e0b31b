"""The subgoals that a backward search has met: a table that finds them again, and a heap of those still open."""

from typing import NamedTuple

import numpy as np

from ..jit import Rows, helper, inlined
from .task import NONE

FIRST_SLOTS = 64
_MIXER = 0x2545F4914F6CDD1D

NODE = np.dtype(
    [
        ("cost", np.float64),  # of the steps from here to the goal
        ("guess", np.float64),  # no plan gets here for less
        ("parent", np.int32),  # what is wanted after the first of those steps
        ("action", np.int32),  # that step
        ("looks", np.int32),  # among the steps
        ("delay", np.int32),  # for each look, how many of the steps come before it; NONE once a better node replaces it
    ]
)


class Frontier(NamedTuple):
    nodes: Rows  # NODE
    subgoals: np.ndarray  # (nodes, W) int64
    slots: np.ndarray  # int32 nodes, or NONE. Only the first are in use, so that a short search has few to clear
    heap: Rows  # QUEUED, whose `order` ends in the node's number


@inlined
def slot_of(frontier: Frontier, node: int, size: int) -> int:
    """The slot that has a node's subgoal, or the free one where it belongs, among the first `size`."""
    subgoals, mixed = frontier.subgoals, 0
    for word in range(subgoals.shape[1]):
        mixed = (mixed ^ subgoals[node, word]) * _MIXER
        mixed ^= mixed >> 32
    slot = (mixed * _MIXER >> 32) & (size - 1)
    while frontier.slots[slot] != NONE:
        difference = 0
        for word in range(subgoals.shape[1]):
            difference |= subgoals[frontier.slots[slot], word] ^ subgoals[node, word]
        if not difference:
            break
        slot = (slot + 1) & (size - 1)
    return slot


@helper
def spread(frontier: Frontier, count: int, size: int) -> None:
    """Put the first nodes into so many slots."""
    for slot in range(size):
        frontier.slots[slot] = NONE
    for node in range(count):
        frontier.slots[slot_of(frontier, node, size)] = node
