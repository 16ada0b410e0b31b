"""The upper level of a plan: by which crossings, and in which of their windows, a goal is reached soonest."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..floor.arrays import components
from ..floor.cells import NONE, lines_of
from ..jit import Rows, helper, kernel
from ..navigation import Floor
from ..paths import Ends, select
from ..paths.reach import Reach
from ..paths.search import NEVER, TICKS
from ..paths.sight import new_probe, ray_casts, wall_distances
from .assembly import Assembly, edges_of
from .crossings import Crossings
from .fleet import inverted, moved

CROSSING, SPARE = 0.7, 1.0  # s that a crossing takes, and that must be left of its window after stepping onto a deck
WINDING = 1.05  # times the straight line: a walk on a deck
ELBOW, OFF_WALLS = 0.1, 0.04  # m between two who wait, and between one and a wall or an edge
QUAY, DECK = 9.0, 30.0  # m from a crossing within which people wait for it: on still floor, and aboard
LANE = (0.65, 2.2)  # m to each side of a crossing, and back from it, that those ashore leave for those who get off
ITINERARY = np.dtype(
    [
        ("arrival", np.float64),  # s; infinite where there is none
        ("side", np.int64),  # from which it takes the first crossing that it waits for or rides from, or NONE
        ("opens", np.float64),  # the window in which it does
        ("closes", np.float64),
        ("then", np.int64),  # the same side of the next such crossing, or NONE
    ]
)


class Errands(NamedTuple):
    ways_there: np.ndarray  # (N, S) m to each side
    ways_on: np.ndarray  # (N, S) m from each side to the goal
    speeds: np.ndarray  # (N,)
    not_before: np.ndarray  # (N,) s: a window that closes by then is not taken


def spot_spacing(radius: float) -> float:
    """Of the lattice on which people wait. Neighbors are three of its points apart, or more."""
    return (2 * radius + ELBOW) / 2.99


class Timetable:
    """Places are in own space, and their cells are the assembly's."""

    def __init__(self, still: Floor, assembly: Assembly, reach: Reach, crossings: Crossings) -> None:
        self.still, self.assembly, self.reach, self.crossings = still, assembly, reach, crossings
        self.sides, self.radius = crossings.sides, still.planner.radius
        self.places = Ends(self.sides["cell"].copy(), self.sides["point"].copy())
        self._spots: dict[int, np.ndarray] = {}

    @property
    def is_empty(self) -> bool:
        return not self.crossings.is_timed.any()

    def itineraries(self, starts: Ends, goals: Ends, now: float, speeds: np.ndarray, not_before: np.ndarray) -> Rows:
        errands = Errands(self._walks(starts, True), self._walks(goals, False), speeds, not_before)
        return _itineraries(self.crossings, self._between, errands, now)

    def joins(self, starts: np.ndarray, goals: np.ndarray) -> np.ndarray:
        """Whether crossings lead from each cell to its goal, at any times."""
        regions = self.reach.regions
        groups = components(len(regions), *regions[self.sides["cell"]].reshape(-1, 2).T)
        return groups[regions[starts]] == groups[regions[goals]]

    def spots(self, side: int) -> np.ndarray:
        """(N, 3) where people wait to cross from a side, the nearest first."""
        if side not in self._spots:
            self._spots[side] = self._spots_at(self.sides[side])
        return self._spots[side]

    def are_in_lanes(self, points: np.ndarray) -> np.ndarray:
        """Whether each place ashore is in the way of those who get off at any crossing."""
        quays = self.sides[(self.sides["mover"] == NONE) & self.crossings.is_timed.repeat(2)]
        offsets, (x, y, _) = points[:, None] - quays["point"], quays["way"].T
        back, aside = -offsets[..., 0] * x - offsets[..., 1] * y, offsets[..., 1] * x - offsets[..., 0] * y
        is_in = (np.abs(aside) < LANE[0]) & (back > -LANE[0]) & (back < LANE[1]) & (np.abs(offsets[..., 2]) < LANE[0])
        return is_in.any(axis=1)

    @cached_property
    def _between(self) -> np.ndarray:
        return self._walks(self.places, True)

    def _walks(self, places: Ends, are_starts: bool) -> np.ndarray:
        """(N, S) m on foot between places and sides, with nothing that moves in the way.

        Each is planned toward its side, so that all share a search. One that leads only the other way is guessed.
        """
        count, sides = len(places.cells), len(self.sides)
        here, there = (
            select(places, np.arange(count).repeat(sides)),
            select(self.places, np.tile(np.arange(sides), count)),
        )
        is_led = self.reach.leads(*(here.cells, there.cells)[:: 1 if are_starts else -1])
        walks = np.where(is_led, WINDING * np.linalg.norm(here.points - there.points, axis=1), np.inf)
        if len(at := np.flatnonzero(is_led & (np.maximum(here.cells, there.cells) < self.assembly.first_deck))):
            network = self.still.planner.network(self.radius)
            costs = network.plan(select(here, at), select(there, at), np.full(len(at), self.radius), 1).rows["cost"]
            walks[at] = np.where(costs < NEVER, costs / TICKS, walks[at])
        return walks.reshape(count, sides)

    def _spots_at(self, side: Rows) -> np.ndarray:
        is_aboard, spacing, yard = side["mover"] != NONE, spot_spacing(self.radius), self.assembly.yard
        piece, first = (yard.piece, self.assembly.first_deck) if is_aboard else (self.still.world, 0)
        outward = yard.outward[yard.decks[side["cell"] - first]] if is_aboard else np.eye(4)
        door, ahead = moved(inverted(outward), side["point"] + np.outer((0, 1), side["way"]))
        count = round((DECK if is_aboard else QUAY) / spacing)
        back, aside = np.mgrid[-count * is_aboard : count + 1, -count : count + 1].reshape(2, -1)
        back, aside, (x, y, _) = back * spacing * np.sqrt(0.75), (aside + back % 2 / 2) * spacing, ahead - door
        points = door + np.c_[-back * x - aside * y, aside * x - back * y, 0 * back] / np.hypot(x, y)
        if is_aboard:
            cells = np.flatnonzero(yard.decks == yard.decks[side["cell"] - first])
            ends = lines_of(piece.subdivision.edges[edges_of(piece.subdivision, cells)[0]])[:, 0]
            is_over = ((points > ends.min(axis=0)) & (points < ends.max(axis=0)))[:, :2].all(axis=1)
            points, back, aside = points[is_over], back[is_over], aside[is_over]
            points[:, 2] += (
                np.linalg.lstsq(np.c_[ends[:, :2], np.ones(len(ends))], ends[:, 2], None)[0][:2]
                @ (points - door)[:, :2].T
            )
        cells, points[:, 2] = piece.locate(points)
        is_good = (cells != NONE) & (self.reach.regions[cells + first] == self.reach.regions[side["cell"]])
        room = self.radius + OFF_WALLS
        is_good &= wall_distances(piece.subdivision, new_probe(piece.subdivision), cells, points, room) >= room
        if not is_aboard:
            eyes = np.full(len(cells), side["cell"]), np.tile(side["point"], (len(cells), 1))
            is_good &= ray_casts(piece.subdivision, *eyes, np.nan_to_num(points))[0] == 1
            is_good &= ~self.are_in_lanes(points)
        return moved(outward, points[is_good][np.argsort(np.hypot(back, aside)[is_good], kind="stable")])


@kernel
def _itineraries(crossings: Crossings, between: np.ndarray, errands: Errands, now: float) -> Rows:
    """Dijkstra over the sides, on the time at which one stands ready at each."""
    found, count = np.zeros(len(errands.speeds), ITINERARY), len(between)
    labels = np.zeros(count, ITINERARY)
    for row, best in enumerate(found):
        speed, is_done = errands.speeds[row], np.zeros(count, np.bool_)
        best.arrival, best.side, best.then = np.inf, NONE, NONE
        for side, label in enumerate(labels):
            label.arrival, label.side, label.then = now + errands.ways_there[row, side] / speed, NONE, NONE
        for _ in range(count):
            side = _soonest(labels, is_done, best.arrival)
            if side == NONE:
                break
            is_done[side], label = True, labels[side]
            opens, closes = _window(crossings, side, now, label.arrival, errands.not_before[row])
            is_timed = opens > -np.inf or closes < np.inf
            is_walked = is_timed and label.then == NONE and label.opens <= now
            if is_walked and (opens <= now or crossings.sides[side].mover == NONE):
                label.side = NONE  # so far nothing was waited for or ridden
            over, timed = max(label.arrival, opens) + CROSSING, side if is_timed else NONE
            _offer(best, label, over + errands.ways_on[row, side ^ 1] / speed, timed, opens, closes)
            for other in range(count):
                if not is_done[other]:
                    _offer(labels[other], label, over + between[side ^ 1, other] / speed, timed, opens, closes)
    return found


@helper
def _soonest(labels: Rows, is_done: np.ndarray, before: float) -> int:
    soonest = NONE
    for side, label in enumerate(labels):
        if not is_done[side] and label.arrival < before:
            soonest, before = side, label.arrival
    return soonest


@helper
def _window(crossings: Crossings, side: int, now: float, ready: float, not_before: float) -> tuple[float, float]:
    """The first that leaves time to cross; one that never opens if there is none."""
    needed = CROSSING + SPARE * (crossings.sides[side ^ 1].mover != NONE)
    for number in range(crossings.bounds[side >> 1], crossings.bounds[(side >> 1) + 1]):
        opens, closes = crossings.windows[number, 0], crossings.windows[number, 1]
        is_in_time = max(ready, opens) + needed <= closes or (crossings.is_sudden[number] and opens <= now < closes)
        if is_in_time and closes > not_before:
            return opens, closes
    return np.inf, np.inf


@helper
def _offer(label: Rows, before: Rows, arrival: float, side: int, opens: float, closes: float) -> None:
    if arrival < label.arrival:
        is_first = before.side == NONE
        label.arrival, label.side = arrival, side if is_first else before.side
        label.opens, label.closes = (opens, closes) if is_first else (before.opens, before.closes)
        label.then = NONE if is_first else side if before.then == NONE else before.then
