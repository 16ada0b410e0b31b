"""Types of cell, and their abstraction into a tree of meta-cells in four phases (Lamarche 2003, 1.2.1 and 1.2.2).

A gate is a portal that the body passes, or one end of a link. A meta-cell's arity counts the gates on its border.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from ..floor.arrays import components, distinct
from ..floor.cells import NONE
from ..jit import kernel

MOST_GATES = 160  # of a meta-cell; crossings grow with the square of it, so larger ones meet only in the root


class CellType(IntEnum):
    """By arity."""

    CLOSED = 0
    DEAD_END = 1
    PASSAGE = 2
    CROSSROADS = 3


class Tree(NamedTuple):
    """Meta-cells: the leaves first, and each of the rest after its children."""

    parents: np.ndarray  # (M,) NONE for a root, which is closed
    arities: np.ndarray  # (M,)
    heights: np.ndarray  # (M,) 0 for a leaf, else one more than its highest child's
    sizes: np.ndarray  # (M,) of leaves

    @property
    def types(self) -> np.ndarray:
        return np.minimum(self.arities, CellType.CROSSROADS)

    def at_level(self, level: int) -> np.ndarray:
        """For each leaf, its highest meta-cell that is no higher than a level."""
        is_top = (self.parents == NONE) | (self.heights[self.parents] > level)
        return nearest_above(self.parents, is_top)[self.heights == 0]


def nearest_above(parents: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    """For each meta-cell, the first of the flagged ones on the way up from itself. Every root must be flagged."""
    tops = np.where(chosen, np.arange(len(chosen)), parents)
    while (tops != tops[tops]).any():
        tops = tops[tops]
    return tops


class _Contacts(NamedTuple):
    """The topological graph: each pair of meta-cells that touch, once."""

    first: np.ndarray
    second: np.ndarray
    gates: np.ndarray  # that they share


def abstract(leaves: int, first: np.ndarray, second: np.ndarray) -> Tree:
    """The tree over leaves that gates join, each gate from a `first` leaf to a `second`."""
    tree = Tree(np.full(2 * leaves, NONE), *np.zeros((3, 2 * leaves), np.int64))
    tree.sizes[:leaves] = 1
    tree.arities[:leaves] = np.bincount(np.r_[first, second], minlength=leaves)
    contacts, count = _contacts(first.astype(np.int64), second.astype(np.int64), np.ones(len(first), np.int64)), leaves
    while len(contacts.gates):
        contacts, count = _unite(tree, contacts, _next_unions(tree, contacts), count)
    return Tree(*(column[:count] for column in tree))


def _contacts(first: np.ndarray, second: np.ndarray, gates: np.ndarray) -> _Contacts:
    low, high = np.minimum(first, second), np.maximum(first, second)
    numbers, examples = distinct(low, high)
    return _Contacts(low[examples], high[examples], np.bincount(numbers, gates).astype(np.int64))


def _next_unions(tree: Tree, contacts: _Contacts) -> np.ndarray:
    """The contacts that the first phase with anything to do dissolves."""
    one, other = tree.arities[contacts.first], tree.arities[contacts.second]
    low, high = np.minimum(one, other), np.maximum(one, other)
    if len(chains := np.flatnonzero(high <= CellType.PASSAGE)):  # 1: runs of passages and dead ends, two by two
        heights = np.maximum(tree.heights[contacts.first[chains]], tree.heights[contacts.second[chains]])
        return _pairs(tree, contacts, chains[np.argsort(heights, kind="stable")])
    if len(ends := np.flatnonzero(low == CellType.DEAD_END)):  # 2: dead ends join their crossroads
        return ends
    if len(ways := np.flatnonzero(low == CellType.PASSAGE)):  # 3: each passage joins its smaller crossroads
        ways = ways[np.argsort(high[ways], kind="stable")]
        return ways[distinct(np.where(one < other, contacts.first, contacts.second)[ways])[1]]
    return _crossroads(tree, contacts, one, other)


def _crossroads(tree: Tree, contacts: _Contacts, one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """Phase 4: the pairs whose union adds the fewest ways across (equations 1.1 and 1.2)."""
    joint = one + other - 2 * contacts.gates
    added = joint * (joint - 1) - one * (one - 1) - other * (other - 1)
    fair = np.flatnonzero((joint <= MOST_GATES) | (added < 0))
    if not len(fair):
        return np.arange(len(joint))
    best = added[fair].min()
    fair = fair[added[fair] < 0 if best < 0 else added[fair] == best]
    return _pairs(tree, contacts, fair[np.lexsort((joint[fair], added[fair]))])


def _pairs(tree: Tree, contacts: _Contacts, wanted: np.ndarray) -> np.ndarray:
    """Those of some contacts, taken in order, that share no meta-cell with one taken before."""
    return wanted[_match(contacts.first[wanted], contacts.second[wanted], np.zeros(len(tree.parents), bool))]


@kernel
def _match(first: np.ndarray, second: np.ndarray, taken: np.ndarray) -> np.ndarray:
    chosen = np.zeros(len(first), np.bool_)
    for index in range(len(first)):
        if not (taken[first[index]] or taken[second[index]]):
            chosen[index] = taken[first[index]] = taken[second[index]] = True
    return chosen


def _unite(tree: Tree, contacts: _Contacts, chosen: np.ndarray, count: int) -> tuple[_Contacts, int]:
    """Add a parent over each group that the chosen contacts join. Gives the new graph and number of meta-cells."""
    members = np.r_[contacts.first[chosen], contacts.second[chosen]]
    numbers, examples = distinct(members)
    children, parents = members[examples], count + components(len(examples), *numbers.reshape(2, -1))
    tree.parents[children] = parents
    np.add.at(tree.arities, parents, tree.arities[children])
    np.add.at(tree.sizes, parents, tree.sizes[children])
    np.maximum.at(tree.heights, parents, tree.heights[children] + 1)
    first, second = (np.maximum(side, tree.parents[side]) for side in contacts[:2])
    inner = first == second
    np.subtract.at(tree.arities, first[inner], 2 * contacts.gates[inner])
    return _contacts(first[~inner], second[~inner], contacts.gates[~inner]), int(parents.max()) + 1
