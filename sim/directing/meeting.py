"""The task that takes two: they are paired, walk to a place with room, and act when both are there."""

import itertools

import numpy as np

from ..acts import PAIR_GAP, Deed
from ..floor.cells import NONE
from ..paths import Ends, select
from ..recording import Problem
from .footing import Footing, along, clear_of, heading
from .matching import Side, match
from .parts import Part
from .tasks import Task, fall, sprawl
from .troupe import WAITING, Troupe

ADULT_HEIGHT = 1.72  # m, of those for whom PAIR_GAP holds
ROOM = 1.1  # m from walls at which a pair would like to stand
FALL_ROOM = 1.2  # m more, where one of them falls
PAIR_RADIUS = 0.7  # m round a pair's middle, which others' spots keep out of
CLOSING = 0.15  # m by which the discs of a pair reach toward each other, so that nobody passes between
FIT = 0.02  # m by which walls may move a spot
LEVEL = 0.12  # m of height between the two spots
REELING = 0.55  # share of a blow's time after which the one who is struck falls
# Where a pair may meet, the best first: a share of the way from one to the other, m to the left, and a turn.
TRIES = (
    *((0.5, aside, 0.0) for aside in (0.0, 1.5, -1.5, 3.0, -3.0)),
    *((share, aside, 0.0) for share in (0.25, 0.75) for aside in (0.0, 1.5, -1.5)),
    *((share, 0.0, turn) for share in (0.0, 1.0, 0.5) for turn in (0.0, np.pi / 2)),
)


class Meet(Task):
    patience = 3.0

    def __init__(self, part: Part, footing: Footing, troupe: Troupe, partners: Footing) -> None:
        """`partners` is the footing of the crowd that is met."""
        super().__init__(part, footing, troupe)
        self.other_footing, self.is_mutual = partners, part.direction.partners is None
        self.is_unmet = troupe.members["crowd"] == (part.crowd.key if self.is_mutual else part.direction.partners)
        self.fells = part.settings.meeting == "BLOW" and part.settings.falls
        self.leads = np.zeros(len(troupe.members), bool)

    def set_out(self, rows: np.ndarray) -> None:
        troupe, others = self.troupe, self.troupe.available(np.flatnonzero(self.is_unmet))
        if self.is_mutual:
            others = others[troupe.next_tasks(others) == self.number]
            others = others[self.dues(others) <= self.time + self.part.settings.spread]
        found, chosen = match(self._side(rows), self._side(others))
        rows, others = rows[found], others[chosen]
        is_placed, spots, other_spots = self._meeting_places(rows, others)
        rows, others, facings = rows[is_placed], others[is_placed], heading(other_spots.points - spots.points)
        troupe.send(self.number, rows, select(spots, is_placed), facings[is_placed])
        troupe.send(self.number, others, select(other_spots, is_placed), facings[is_placed] + np.pi)
        errands, self.leads[rows], self.is_unmet[others] = troupe.errands, True, False
        errands["partner"][rows], errands["partner"][others] = others, rows
        deadlines = np.maximum(errands["deadline"][rows], errands["deadline"][others])
        for side in (rows, others):
            troupe.alarms[side] = errands["deadline"][side] = deadlines

    def perform(self, rows: np.ndarray) -> None:
        troupe, errands = self.troupe, self.troupe.errands
        troupe.phases[rows], troupe.alarms[rows] = WAITING, errands["deadline"][rows]
        others = errands["partner"][rows]
        is_ready = (troupe.phases[others] == WAITING) & (errands["partner"][others] == rows)
        leads = np.unique(np.where(self.leads[rows], rows, others)[is_ready])
        if len(leads):
            self._play(leads, errands["partner"][leads])

    def _play(self, rows: np.ndarray, others: np.ndarray) -> None:
        settings, seconds = self.part.settings, self.part.durations(rows)
        answer = "HIT" if settings.meeting == "BLOW" else settings.meeting
        facings = self.troupe.errands["facing"]
        sides = (rows, others, settings.meeting, self.footing), (others, rows, answer, self.other_footing)
        for side, partners, cue, footing in sides:
            sprawl(self.troupe, footing, side, CLOSING * along(facings[side]))
            self.act(Deed.PAIR, side, seconds, cue=self.log.cue(cue), partner=partners, facing=facings[side])
        if self.fells:
            fall(self, others, facings[rows], self.time + REELING * seconds, self.other_footing)

    def _side(self, rows: np.ndarray) -> Side:
        """With the regions of this crowd's floor."""
        cells, points = self.troupe.orders.places(rows)
        if self.other_footing.floor is not self.footing.floor:
            cells = self.footing.standing(points).cells
        return Side(rows, self.footing.regions[cells], points)

    def _meeting_places(self, rows: np.ndarray, others: np.ndarray) -> tuple[np.ndarray, Ends, Ends]:
        """Whether each pair has found a place, and the spots of both."""
        is_open, taken = np.ones(len(rows), bool), self.troupe.spots
        spots = self.troupe.orders.places(rows), self.troupe.orders.places(others)
        for room, attempt in itertools.product((ROOM + FALL_ROOM * self.fells, 0.0), TRIES):
            if len(tried := np.flatnonzero(is_open)) == 0:
                break
            fits, one, other = self._try(rows[tried], others[tried], attempt, room)
            fits[fits] = clear_of((one.points + other.points)[fits] / 2, PAIR_RADIUS, taken, PAIR_RADIUS / 2)
            for kept, found in zip(spots, (one, other), strict=True):
                kept.cells[tried[fits]], kept.points[tried[fits]] = select(found, fits)
            is_open[tried[fits]], taken = False, np.r_[taken, one.points[fits], other.points[fits]]
        return ~is_open, *spots

    def _try(self, rows: np.ndarray, others: np.ndarray, attempt: tuple, room: float) -> tuple[np.ndarray, Ends, Ends]:
        """Whether the floor suits each pair at one of the TRIES, and the spots of both."""
        members, (share, aside, turn) = self.troupe.members, attempt
        here, there = self.troupe.orders.places(rows), self.troupe.orders.places(others)
        gaps = PAIR_GAP * (members["height"][rows] + members["height"][others]) / (2 * ADULT_HEIGHT)
        reach = np.maximum(gaps, members["radius"][rows] + members["radius"][others]) / 2
        ways = there.points - here.points
        middles = here.points + share * ways + aside * along(heading(ways) + np.pi / 2)
        halves = along(heading(ways) + turn) * reach[:, None]
        one, fits = _fitted(self.footing, middles - halves, here.cells, room - reach)
        other, other_fits = _fitted(self.other_footing, middles + halves, there.cells, room - reach)
        fits &= other_fits & (np.abs(one.points - other.points)[:, 2] < LEVEL)
        return fits & (self.footing.free_share(one, other.points) == 1), one, other

    def denied(self, count: int) -> list[Problem]:
        if self.is_mutual and count == 1 and self.leads.any():  # an odd number is nobody's mistake
            return []
        cause = "they found no free partner, or no room to meet one"
        return self.part.problem("NO_SLOT", count, f"{cause}: change Share or the number of people, or make more room")


def _fitted(footing: Footing, points: np.ndarray, cells: np.ndarray, rooms: np.ndarray) -> tuple[Ends, np.ndarray]:
    """Spots at some points, and whether each has some room and is in the region of a cell."""
    spots = footing.standing(points)
    fits = (spots.cells != NONE) & (np.linalg.norm((spots.points - points)[:, :2], axis=1) < FIT)
    fits &= footing.regions[spots.cells] == footing.regions[cells]
    return spots, fits & (footing.room_at(spots, max(rooms.max(), FIT)) >= rooms - FIT)
