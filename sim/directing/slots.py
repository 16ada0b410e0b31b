"""Slots: places at objects, which one agent at a time reserves and releases (Lamarche 2003, section 5.1.2)."""

import numpy as np

from ..floor.arrays import bounds_of, spans
from ..floor.cells import NONE
from ..floor.tree import Boxes, pairs, tree_of
from ..jit import Rows
from ..moving.fleet import moved
from .driver import Driver, World
from .targets import Sort, parts_of

SLOT = np.dtype(  # in piece space
    [
        ("spot", np.float64, 3),  # where one stands for it
        ("cell", np.int32),  # the spot's, on the floor of its crowd
        ("facing", np.float64),  # of one who stands there, or sits
        ("point", np.float64, 3),  # as in an act: a seat's edge, a prop's underside, what is touched or looked at
        ("claim", np.float64, 3),  # the middle of a ball: slots whose balls overlap are never held at once
        ("room", np.float64),  # m, its radius
        ("unit", np.int32),  # its object, among those that were searched together; rising
        ("thing", np.int32),  # its object, in Targets.things
        ("kind", np.int8),  # a Purpose
        ("penalty", np.float64),  # m that one would walk further for the best slot of its object
        ("ahead", np.int32),  # places before it in a line
    ]
)


class Slots(Driver):
    """Those of all crowds. Each has its own at an object, which clash with those of the others.

    A machine holds one slot at a time for each agent. A driver may `keep` it longer, or for good.
    """

    rank = 11

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.rows: Rows = np.zeros(0, SLOT)
        self.held = np.full(world.pending.shape, NONE, np.int32)  # by owner and agent
        self.is_free = np.zeros(0, bool)
        # The slots that clash with each, itself among them, are rivals[bounds[slot] : bounds[slot + 1]]
        self.bounds, self.rivals = np.zeros(1, np.int64), np.zeros(0, np.int64)
        self._uses = np.zeros(0, np.int64)  # holders and keepers of each
        self._blocks = np.zeros(0, np.int64)  # the same, of all its rivals
        self._offers = np.array([*(thing.info.offer if thing.info else NONE for thing in world.targets.things), NONE])
        self._dropped: list[np.ndarray] = []

    def add(self, rows: Rows) -> np.ndarray:
        """Gives their numbers."""
        first, self.rows = len(self.rows), np.concatenate([self.rows, rows])
        one, self.rivals = _clashes(self.rows)
        self.bounds = bounds_of(np.bincount(one, minlength=len(self.rows)))
        self._uses = np.r_[self._uses, np.zeros(len(rows), np.int64)]
        self._blocks = np.bincount(one, self._uses[self.rivals], len(self.rows)).astype(np.int64)
        self.is_free = self._blocks == 0
        return np.arange(first, len(self.rows))

    def carry(self, numbers: np.ndarray, moves: np.ndarray) -> None:
        """By (N, 4, 4) matrices. Their claims stay, so that they clash with those that are found later."""
        for name in ("spot", "point"):
            self.rows[name][numbers] = moved(moves, self.rows[name][numbers])
        self.rows["facing"][numbers] += np.arctan2(moves[:, 1, 0], moves[:, 0, 0])

    def numbers_of(self, targets: np.ndarray) -> np.ndarray:
        """NONE for a target that is no slot."""
        sorts, indices = parts_of(targets)
        return np.where(sorts == Sort.SLOT, indices, NONE)

    def offers_at(self, targets: np.ndarray) -> np.ndarray:
        """What each slot or thing offers, as an index into the Shot's offers, or NONE."""
        sorts, indices = parts_of(targets)
        things = np.where(sorts == Sort.THING, indices, NONE)
        things[sorts == Sort.SLOT] = self.rows["thing"][indices[sorts == Sort.SLOT]]
        return self._offers[things]

    def is_own(self, rows: np.ndarray, numbers: np.ndarray) -> np.ndarray:
        """Whether any machine of each agent holds a slot."""
        return (self.held[:, rows] == numbers).any(axis=0) & (numbers != NONE)

    def give(self, owner: int, rows: np.ndarray, numbers: np.ndarray) -> None:
        """Free slots that do not clash, in place of any that the machine held."""
        self.let_go(owner, rows)
        self.held[owner, rows] = numbers
        self.keep(numbers)

    def let_go(self, owner: int, rows: np.ndarray) -> None:
        numbers = self.held[owner][rows]
        if len(numbers := numbers[numbers != NONE]):
            self.held[owner][rows] = NONE
            self.drop(numbers)

    def keep(self, numbers: np.ndarray) -> None:
        """Nobody gets these until they are dropped."""
        self._count(numbers, 1)

    def drop(self, numbers: np.ndarray) -> None:
        """They are free on the next step, unless they are held or kept besides."""
        self._dropped.append(numbers)

    def commit(self) -> None:
        if self._dropped:
            self._count(np.concatenate(self._dropped), -1)
            self._dropped.clear()

    def _count(self, numbers: np.ndarray, change: int) -> None:
        rivals = self.rivals[spans(self.bounds[numbers], self.bounds[numbers + 1] - self.bounds[numbers])]
        np.add.at(self._uses, numbers, change)
        np.add.at(self._blocks, rivals, change)
        self.is_free[rivals] = self._blocks[rivals] == 0


def new_slots(points: np.ndarray, facings: np.ndarray, room: float) -> Rows:
    """With no place to stand yet."""
    slots: Rows = np.zeros(len(points), SLOT)
    slots["point"], slots["claim"], slots["facing"], slots["room"], slots["cell"] = points, points, facings, room, NONE
    return slots


def _clashes(slots: Rows) -> tuple[np.ndarray, np.ndarray]:
    """Pairs, both ways round, in order of the first. One with no room clashes with none, not even itself."""
    numbers = np.flatnonzero(slots["room"] > 0)
    if len(numbers) == 0:
        return numbers, numbers
    points, rooms = slots["claim"][numbers], slots["room"][numbers]
    boxes = Boxes(points - rooms[:, None], points + rooms[:, None])
    one, other = pairs(tree_of(boxes), boxes)
    is_near = np.linalg.norm(points[one] - points[other], axis=1) < rooms[one] + rooms[other]
    return numbers[one[is_near]], numbers[other[is_near]]
