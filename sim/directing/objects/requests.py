"""Answers a batch of agents who ask for slots at objects."""

import numpy as np

from ...behavior.runs import Call
from ...directions import Purpose
from ...floor.arrays import bounds_of, owners_of, ranks_of, spans
from ...floor.cells import NONE
from ...paths import Ends, select
from ...steering.state import ABSENT
from ..dealing import Party, line_up, nearest_of, pair_off, party_of
from ..legs import Legs
from ..slots import Slots
from ..ways import nearest_by_floor
from .catalog import ANY, Catalog
from .queues import LONGEST, Queues

PERSON_AHEAD = 25.0  # m that one would walk further for a line that is shorter by one


class Request:
    """Its `numbers` are the slots in question. One agent can have only those of its target, and of its region."""

    def __init__(self, call: Call, objects: np.ndarray, kind: str, within: np.ndarray) -> None:
        self.call, self.world, self.within = call, call.world, within
        self._shifts, self._walks = np.zeros((len(call), 3)), np.zeros(len(call))  # see `_go_round`
        self.slots: Slots = call.world.part(Slots)
        is_one = bool((objects == objects[0]).all())
        targets, self._wants = (objects[:1], np.zeros(len(call), int)) if is_one else np.unique(objects, False, True)
        crowd, purpose = int(self.world.members["crowd"][call.rows[0]]), Purpose[kind.upper()] if kind else ANY
        self.numbers, self._labels = self.world.part(Catalog).slots_at(crowd, purpose, targets)

    def held(self) -> np.ndarray:
        """For each agent, whether the machine has a slot of the same object and kind already."""
        own, rows = self.slots.held[self.call.owner][self.call.rows], self.slots.rows
        is_held = own != NONE
        if is_held.any():
            things, own = len(self.world.targets.things), own[is_held]
            has = (self._wants[is_held] * things + rows["thing"][own]) * ANY + rows["kind"][own]
            offered = (self._labels * things + rows["thing"][self.numbers]) * ANY + rows["kind"][self.numbers]
            is_held[is_held] = np.isin(has, offered)
        return is_held

    def nearest(self, which: np.ndarray, is_open: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For some agents, the index of the best of some of the slots, or NONE; and what it costs."""
        if len(which) == 0 or len(options := np.flatnonzero(is_open)) == 0:
            return np.full(len(which), NONE), np.zeros(len(which))
        found, costs = nearest_of(self._askers(which), self._options(options))
        return np.where(found == NONE, NONE, options[found]), costs

    def is_open(self) -> np.ndarray:
        """For each slot: whether it is free, or the head of a line that has room."""
        is_open = self.slots.is_free[self.numbers]
        if len(heads := np.flatnonzero(self._is_head())):
            queues = self.world.part(Queues)
            lanes = queues.lanes_of(self.numbers[heads])
            is_open[heads] = queues.loads(lanes)[1] < lanes["length"]
        return is_open

    def grant(self, which: np.ndarray) -> np.ndarray:
        """Give slots to some agents, as far as they go. Gives those who got one."""
        is_open, is_head = self.is_open(), self._is_head()
        if not is_open.any():
            return which[:0]
        found, costs = self.nearest(which, is_open)
        which, found, costs = (column[found != NONE] for column in (which, found, costs))
        order = np.lexsort((self.world.seeds[self.call.rows[which]], costs))
        which, found, room = which[order], found[order], int(np.where(is_head, LONGEST, 1)[is_open].sum())
        if is_open.sum() > 1 and len(which):
            found[:room] = self._go_round(which[:room], found[:room], np.flatnonzero(is_open))
        lines_up = is_head[found]
        placed = self._pair_off(which[~lines_up], np.flatnonzero(is_open & ~is_head))
        return np.r_[placed, self._line_up(which[lines_up], np.flatnonzero(is_head))]

    def _go_round(self, which: np.ndarray, found: np.ndarray, options: np.ndarray) -> np.ndarray:
        """Those for whom another slot is nearer by the floor ask from there. Gives each one's best."""
        here, rows = self.world.part(Legs).orders.places(self.call.rows[which]), self.slots.rows

        def spots(_: np.ndarray, chosen: np.ndarray) -> Ends:
            return Ends(rows["cell"][self.numbers[chosen]], rows["spot"][self.numbers[chosen]])

        def nearest(at: np.ndarray, points: np.ndarray) -> np.ndarray:
            groups = self._groups(self._wants[which[at]], here.cells[at])
            askers = party_of(groups, points, np.zeros(len(at)), np.full(len(at), np.inf))
            chosen = options[nearest_of(askers, self._options(options))[0]]
            ways = np.linalg.norm(spots(at, chosen).points - here.points[at], axis=1)
            return np.where(ways < self.within[which[at]], chosen, NONE)

        better = nearest_by_floor(self.world.footing(self.call), here, found, nearest, spots)
        at = np.flatnonzero(better != found)
        self._shifts[which[at]] = spots(at, better[at]).points - select(here, at).points
        self._walks[which[at]] = np.linalg.norm(self._shifts[which[at]], axis=1)
        return better

    def _is_head(self) -> np.ndarray:
        return self.slots.rows["room"][self.numbers] == 0

    def _pair_off(self, which: np.ndarray, options: np.ndarray) -> np.ndarray:
        if len(which) == 0:
            return which
        found = pair_off(self._askers(which), self._options(options), *self._rivals(self.numbers[options]))
        which, found = which[found != NONE], found[found != NONE]
        self.slots.give(self.call.owner, self.call.rows[which], self.numbers[options[found]])
        return which

    def _rivals(self, numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The clashes among some slots, by their indices. A slot may be there twice, for two targets."""
        bounds, order = self.slots.bounds, np.argsort(numbers)
        counts = bounds[numbers + 1] - bounds[numbers]
        rivals = self.slots.rivals[spans(bounds[numbers], counts)]
        firsts, ends = (np.searchsorted(numbers[order], rivals, side) for side in ("left", "right"))
        totals = np.bincount(owners_of(counts), ends - firsts, len(numbers))
        return bounds_of(totals), order[spans(firsts, ends - firsts)]

    def _line_up(self, which: np.ndarray, options: np.ndarray) -> np.ndarray:
        if len(which) == 0:
            return which
        queues, rows = self.world.part(Queues), self.call.rows
        which = which[~queues.is_waiting(rows[which]) | (queues.waiters["owner"][rows[which]] == self.call.owner)]
        lanes = queues.lanes_of(self.numbers[options])
        (counts, ends), askers = queues.loads(lanes), self._askers(which)
        rises = PERSON_AHEAD * (self.slots.rows["kind"][lanes["first"]] == Purpose.COUNTER)
        rooms = lanes["length"] - ends
        found = line_up(askers, np.argsort(askers.names), self._options(options, counts * rises), rooms, rises)
        which, lanes, ends = which[found != NONE], lanes[found[found != NONE]], ends[found[found != NONE]]
        fits = ends + ranks_of(lanes["line"]) < lanes["length"]  # a line may be there twice, too
        queues.join(self.call.owner, rows[which[fits]], lanes[fits])
        return which[fits]

    def _askers(self, which: np.ndarray) -> Party:
        places = self.world.part(Legs).orders.places(self.call.rows[which])
        groups = self._groups(self._wants[which], places.cells)
        groups[self.world.people.bodies["status"][self.call.rows[which]] <= ABSENT] = NONE
        walks = self._walks[which]
        return party_of(groups, places.points + self._shifts[which], walks, self.within[which] - walks)

    def _options(self, options: np.ndarray, penalties: np.ndarray | float = 0) -> Party:
        rows, numbers = self.slots.rows, self.numbers[options]
        groups, reaches = self._groups(self._labels[options], rows["cell"][numbers]), np.full(len(options), np.inf)
        return party_of(groups, rows["spot"][numbers], rows["penalty"][numbers] + penalties, reaches)

    def _groups(self, labels: np.ndarray, cells: np.ndarray) -> np.ndarray:
        regions = self.world.footing(self.call).regions
        return labels * len(regions) + regions[cells]
