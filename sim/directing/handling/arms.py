"""What is within an arm's reach. Points are (N, 3), in piece space."""

from typing import Any, NamedTuple

import numpy as np

from ...acts import ARM_GAP, NEAR
from ...directions import Purpose
from ...floor.cells import NONE
from ...floor.tree import Boxes, Tree, pairs, tree_of
from ..driver import Driver, World
from ..footing import along, heading, is_blocked
from ..handles import ARM_WIDTH, HAND_HEIGHT, HIGHEST, LOWEST, MARGIN
from ..legs import Legs
from ..objects.sitting import Seats
from ..outcomes import UNDER_WAY
from ..senses.marks import distances_to
from ..targets import SPAN, Sort, each_value
from .props import Props

STANDING = ARM_GAP + NEAR + 0.05  # m in plan
# m from the middle of a seat's front edge. The next table, or the next place at a long one, is further aside.
AHEAD, ASIDE, ABOVE = (-0.3, 0.75), 0.5, (-0.6, 0.9)
FAR = 2.5  # m from something beyond which one who walks does not stop to try
EDGE = 0.3  # m short of a place to put something, up to which the way must be clear


class Stances(NamedTuple):
    points: np.ndarray  # the feet, or the middle of the seat's edge
    facings: np.ndarray
    is_seated: np.ndarray

    def of(self, index: np.ndarray) -> "Stances":
        return Stances(*(column[index] for column in self))


class Arms(Driver):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.props: Props = world.part(Props)
        self.seats: Seats = world.part(Seats)
        self.legs: Legs = world.part(Legs)
        self._trees: dict[tuple[float, int], tuple[int, np.ndarray, Tree]] = {}  # with Props.moves, and the slots

    def is_steady(self, rows: np.ndarray) -> np.ndarray:
        """Whether each is seated, or stands still."""
        return self.seats.is_seated(rows) | ((self.seats.seats[rows] == NONE) & self.legs.is_still(rows))

    def is_restless(self, rows: Any) -> np.ndarray:
        """Whether each is to get up or to go somewhere."""
        has_order = (self.legs.outcomes[rows] == UNDER_WAY) & (self.legs.current["move"][rows] != 0)
        return np.where(self.seats.seats[rows] == NONE, has_order, self.seats.is_rising(rows))

    def is_far(self, targets: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """None is not."""
        known = self.world.targets
        marks = known.marks(known.single(targets, rows), rows)
        return (targets != 0) & (distances_to(marks, known.view.bodies, known.view.heights, rows) > FAR)

    def stances(self, rows: np.ndarray) -> Stances:
        seats, slots = self.seats.seats[rows], self.props.slots.rows
        points, facings = self.legs.orders.places(rows).points, self.world.people.bodies["heading"][rows]
        is_seated = seats != NONE
        points[is_seated], facings[is_seated] = slots["point"][seats[is_seated]], slots["facing"][seats[is_seated]]
        return Stances(points, facings, is_seated)

    def gets_to(self, stances: Stances, points: np.ndarray, short: float = ARM_WIDTH) -> np.ndarray:
        """Whether a hand gets to each point. For one who stands, no wall is in the way, to `short` m from it."""
        x, y, z = (points - stances.points).T
        turned = (x + 1j * y) * np.exp(-1j * stances.facings)
        is_before = _within(turned.real, *AHEAD) & (np.abs(turned.imag) <= ASIDE) & _within(z, *ABOVE)
        is_near = np.where(stances.is_seated, is_before, (np.abs(turned) <= STANDING) & _within(z, LOWEST, HIGHEST))
        if len(at := np.flatnonzero(is_near & ~stances.is_seated & (np.abs(turned) > short))):
            feet, ends = stances.points[at], points[at]
            arms = np.c_[feet[:, :2], np.maximum(ends[:, 2] + MARGIN, feet[:, 2] + HAND_HEIGHT)]
            ends = ends - short * along(heading(ends - feet))
            is_near[at] = ~is_blocked(self.world.cast.floors[0].solids, arms, ends, ARM_WIDTH, ARM_WIDTH)
        return is_near

    def nearest(self, targets: np.ndarray, rows: np.ndarray, purpose: Purpose, is_dealt: bool = True) -> np.ndarray:
        """For each agent a slot within reach, or NONE: the token of an open prop, or a free place on a shelf.

        If they are dealt, no two get the same, and the nearest pairs are made first.
        """
        stances, slots, found = self.stances(rows), self.props.slots, np.full(len(rows), NONE)
        askers, numbers = self._candidates(targets, rows, stances, purpose)
        if purpose is Purpose.PROP:
            is_good = self.props.is_open(slots.rows["thing"][numbers], rows[askers])
        else:
            is_good = slots.is_free[numbers]
        askers, numbers = askers[is_good], numbers[is_good]
        points = slots.rows["point"][numbers]
        is_good = self.gets_to(stances.of(askers), points, ARM_WIDTH if purpose is Purpose.PROP else EDGE)
        ways = np.linalg.norm((points - stances.points[askers])[:, :2], axis=1) + slots.rows["penalty"][numbers]
        order = np.lexsort((numbers, self.world.seeds[rows[askers]], ways))
        askers, numbers = askers[order[is_good[order]]], numbers[order[is_good[order]]]
        while len(askers):
            firsts = np.unique(askers, return_index=True)[1]
            firsts = np.intersect1d(firsts, np.unique(numbers, return_index=True)[1]) if is_dealt else firsts
            found[askers[firsts]] = numbers[firsts]
            is_left = (found[askers] == NONE) & ~np.isin(numbers, numbers[firsts])
            askers, numbers = askers[is_left], numbers[is_left]
        return found

    def floor_before(self, rows: np.ndarray) -> np.ndarray:
        """Where something is set down that has no other place."""
        points, (_, facings, is_seated) = np.empty((len(rows), 3)), self.stances(rows)
        for crowd, at in each_value(self.world.members["crowd"][rows]):
            offsets = ARM_GAP * along(facings[at]) * ~is_seated[at, None]
            points[at] = self.world.footing_of(crowd).toward(self.legs.orders.places(rows[at]), offsets).points
        return points

    def _candidates(
        self, targets: np.ndarray, rows: np.ndarray, stances: Stances, purpose: Purpose
    ) -> tuple[np.ndarray, np.ndarray]:
        """Pairs of an index into `rows` and a slot of its target, with all those that are within reach."""
        is_single = (targets // SPAN == Sort.THING) & (purpose is Purpose.PROP)
        askers, numbers = [np.flatnonzero(is_single)], [self.props.tokens[(targets[is_single] % SPAN).astype(int)]]
        others = np.flatnonzero(~is_single & (targets != 0))
        for target, at in each_value(targets[others]):
            for crowd, own in each_value(self.world.members["crowd"][rows[others[at]]]):
                some = others[at][own]
                slots, tree = self._tree(target, NONE if purpose is Purpose.PROP else crowd)
                points = stances.points[some]
                which, items = pairs(tree, Boxes(points, points).swept(STANDING, ABOVE[0], HIGHEST))
                askers.append(some[which])
                numbers.append(slots[items])
        return np.concatenate(askers), np.concatenate(numbers)

    def _tree(self, target: float, crowd: int) -> tuple[np.ndarray, Tree]:
        """Of a collection's tokens; or, with a crowd, of its places on a shelf."""
        moves, catalog = self.props.moves * (crowd == NONE), self.props.catalog
        if self._trees.get((target, crowd), (NONE,))[0] != moves:
            if crowd == NONE:
                slots = self.props.tokens[catalog.things_of(np.array([target]))[0]]
            else:
                slots = catalog.slots_at(crowd, Purpose.SHELF, np.array([target]))[0]
            points = self.props.slots.rows["point"][slots]
            self._trees[target, crowd] = moves, slots, tree_of(Boxes(points, points))
        return self._trees[target, crowd][1:]


def _within(values: np.ndarray, low: float, high: float) -> np.ndarray:
    return (values >= low) & (values <= high)
