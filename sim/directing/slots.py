"""Slots: places at objects, which one agent at a time reserves and releases."""

import numpy as np

from ..floor.arrays import any_of
from ..floor.cells import NONE
from ..floor.tree import Boxes, pairs, tree_of
from ..jit import Rows

SLOT = np.dtype(  # in piece space
    [
        ("spot", np.float64, 3),  # where one stands for it
        ("cell", np.int32),  # the spot's
        ("facing", np.float64),  # of one who stands there, or sits
        ("point", np.float64, 3),  # as in an act
        ("claim", np.float64, 3),  # the middle of a ball: slots whose balls overlap are never held at once
        ("room", np.float64),  # m, its radius
        ("unit", np.int32),  # rising within an act; the same for slots that are ways to one thing
    ]
)


class Slots:
    """Those of all acts, so that crowds which are given the same seats or props share them."""

    def __init__(self) -> None:
        self.rows: Rows = np.zeros(0, SLOT)
        self._is_held = np.zeros(0, bool)
        self._clashes = np.zeros(0, np.int64), np.zeros(0, np.int64)  # pairs, both ways round and each with itself

    def add(self, rows: Rows) -> np.ndarray:
        """Gives their numbers."""
        first, self.rows = len(self.rows), np.concatenate([self.rows, rows])
        self._is_held = np.r_[self._is_held, np.zeros(len(rows), bool)]
        points, rooms = self.rows["claim"], self.rows["room"]
        boxes = Boxes(points - rooms[:, None], points + rooms[:, None])
        if len(rows):
            one, other = pairs(tree_of(boxes), boxes)
            is_near = np.linalg.norm(points[one] - points[other], axis=1) < rooms[one] + rooms[other]
            self._clashes = one[is_near], other[is_near]
        return np.arange(first, len(self.rows))

    def free(self, numbers: np.ndarray) -> np.ndarray:
        """Those of some slots that may be reserved."""
        one, other = self._clashes
        return numbers[~any_of(one[self._is_held[other]], len(self.rows))[numbers]]

    def reserve(self, numbers: np.ndarray) -> np.ndarray:
        """Reserve free slots. Says which were had: of those that clash, only the first."""
        turns = np.full(len(self.rows), len(numbers))
        turns[numbers] = np.arange(len(numbers))
        one, other = self._clashes
        is_had = ~any_of(one[turns[other] < turns[one]], len(self.rows))[numbers]
        self._is_held[numbers[is_had]] = True
        return is_had

    def release(self, numbers: np.ndarray) -> None:
        self._is_held[numbers[numbers != NONE]] = False
