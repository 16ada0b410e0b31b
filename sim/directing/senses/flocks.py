"""The people of a crowd or the objects of a collection, kept ready to be searched."""

from collections.abc import Callable

import numpy as np

from ...floor.tree import Tree, boxes_around, tree_of
from ...jit import Rows
from .marks import MARK
from .search import hilbert_codes, refit

REORDER = 5  # steps after which moving marks are put in order again


class Flock:
    def __init__(self, members: np.ndarray, fill: Callable[[Rows], None], is_still: bool) -> None:
        """`members` are targets, and `fill` writes their marks as they are now."""
        self.members, self.marks = members, np.zeros(len(members), MARK)
        self.fill, self.is_still = fill, is_still
        self._tree = tree_of(boxes_around(np.zeros((len(members), 3))))
        self._fitted, self._listed, self._ordered = -1, -1, -REORDER  # steps
        self._present = members

    def tree_at(self, step: int) -> Tree:
        if self._fitted < 0 or (self._fitted != step and not self.is_still):
            self.fill(self.marks)
            if step - self._ordered >= REORDER:
                self._tree.items[:], self._ordered = np.argsort(hilbert_codes(self.marks)), step
            refit(self._tree, self.marks)
            self._fitted = step
        return self._tree

    def named(self, items: np.ndarray) -> np.ndarray:
        """The members at some indices; None for NONE."""
        return self.members[items] * (items >= 0) if len(self.members) else np.zeros(len(items))

    def present(self, step: int) -> np.ndarray:
        """The members who are there."""
        if self._listed != step:
            self.tree_at(step)
            self._present, self._listed = self.members[self.marks["is_there"]], step
        return self._present
