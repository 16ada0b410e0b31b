"""The tasks for which people walk to a slot: sitting, reaching, taking and putting down."""

import numpy as np

from ..acts import SEAT_GAP, Deed
from ..floor.cells import NONE
from ..jit import Rows
from ..paths import Ends
from ..recording import Problem
from .footing import Footing, along
from .handles import SIDES, prop_slots, put_slots, touch_slots
from .matching import Side, match
from .parts import CHOICE, Part
from .seats import HEIGHTS, find_seats
from .tasks import Task, sprawl
from .troupe import Troupe

ROUNDS = 4  # of matching at a time; those whose slots clashed with another's try again
HANDLING = 2.4  # seconds in which a prop is taken or put down
SITTING = 3.0  # seconds of sitting down and getting up, besides the act's duration
REACHING = 1.0  # the same for a hand's way out and back


class Errand(Task):
    def __init__(self, part: Part, footing: Footing, troupe: Troupe) -> None:
        super().__init__(part, footing, troupe)
        self.slots = troupe.slots.add(self.find_slots())

    def find_slots(self) -> Rows:
        raise NotImplementedError

    def set_out(self, rows: np.ndarray) -> None:
        rows, slots = self.reserve(rows)
        self.troupe.send(self.number, rows, Ends(slots["cell"], slots["spot"]), slots["facing"])

    def reserve(self, rows: np.ndarray) -> tuple[np.ndarray, Rows]:
        """Give agents the nearest free slots that they can get to and back from. Gives those who have one, and it."""
        table, held = self.troupe.slots, self.troupe.errands["slot"]
        for _ in range(ROUNDS):
            seekers, free = rows[held[rows] == NONE], table.free(self.slots)
            if len(seekers) == 0 or len(free) == 0:
                break
            seekers, numbers = self._nearest(seekers, free)
            is_had = table.reserve(numbers)
            held[seekers[is_had]] = numbers[is_had]
            if is_had.all():
                break
        rows = rows[held[rows] != NONE]
        return rows, self.slots_of(rows)

    def slots_of(self, rows: np.ndarray) -> Rows:
        return self.troupe.slots.rows[self.troupe.errands["slot"][rows]]

    def _nearest(self, rows: np.ndarray, free: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Agents and their slots, those with the shortest way first."""
        slots, places, regions = self.troupe.slots.rows[free], self.troupe.orders.places(rows), self.footing.regions
        seekers = Side(np.arange(len(rows)), regions[places.cells], places.points)
        found, chosen = match(seekers, Side(len(rows) + slots["unit"], regions[slots["cell"]], slots["spot"]))
        firsts, ends = (np.searchsorted(slots["unit"], slots["unit"][chosen], side) for side in ("left", "right"))
        sides = np.minimum(firsts[:, None] + np.arange(SIDES), ends[:, None] - 1)
        ways = np.linalg.norm(slots["spot"][sides] - places.points[found, None], axis=2)
        ways[regions[slots["cell"][sides]] != seekers.groups[found, None]] = np.inf
        order = np.argsort(ways.min(axis=1), kind="stable")
        return rows[found[order]], free[sides[order, ways.argmin(axis=1)[order]]]

    def _flaw(self, count: int, what: str, remedy: str) -> list[Problem]:
        crowd, name = self.part.crowd.name, self.part.direction.name
        message = f'"{name}" of "{crowd}" leaves out {count:,} {what}: {remedy}'
        return [Problem(crowd, "NO_WAY", count, message)] if count else []


class Sit(Errand):
    def find_slots(self) -> Rows:
        slots, self.useless = find_seats(self.part.direction.things, self.footing)
        return slots

    def appear(self, rows: np.ndarray) -> None:
        rows, slots = self.reserve(self.troupe.available(rows))
        self.troupe.place(self.number, rows, Ends(slots["cell"], slots["spot"]), slots["facing"])
        self._sit(rows, self.dues(rows))

    def perform(self, rows: np.ndarray) -> None:
        self._sit(rows, self.time)

    def _sit(self, rows: np.ndarray, starts: np.ndarray | float) -> None:
        slots, ends = self.slots_of(rows), self.time + SITTING + self.part.durations(rows)
        self.log.note(Deed.SIT, rows, starts, ends, point=slots["point"], facing=slots["facing"])
        self.troupe.act(self.number, rows, ends)
        sprawl(self.troupe, self.footing, rows, -SEAT_GAP * along(slots["facing"]))

    def denied(self, count: int) -> list[Problem]:
        cause = f"no seat that they could get to was free, of the {len(self.slots):,} that were found"
        return self.part.problem("NO_SLOT", count, f"{cause}: add seats, or lower Share or Duration")

    def flaws(self) -> list[Problem]:
        what = f"object{'s' * (self.useless > 1)} with no seat that people can get to"
        top = f"a level top {HEIGHTS[0]:g} to {HEIGHTS[1]:g} m over open floor"
        return self._flaw(self.useless, what, f"a seat needs {top}, or else put an empty where one sits")


class Reach(Errand):
    def find_slots(self) -> Rows:
        thing, settings = self.part.direction.things[0], self.part.settings
        moment = np.array([(settings.start + settings.spread / 2) / self.part.seconds])
        return touch_slots(thing, thing.at(moment)[0] - thing.track[0], self.footing)

    def perform(self, rows: np.ndarray) -> None:
        fields = self.log.aim(self.part.direction.things[0]) | {"point": self.slots_of(rows)["point"]}
        self.act(Deed.REACH, rows, REACHING + self.part.durations(rows), **fields)

    def denied(self, count: int) -> list[Problem]:
        name = self.part.direction.things[0].name
        if len(self.slots) == 0:
            return self.part.problem("NO_WAY", count, f'they cannot get near "{name}": move it closer to open floor')
        return self.part.problem("NO_SLOT", count, f'no place at "{name}" was free: lower Share, or raise Spread')


class Take(Errand):
    put: "Put | None" = None  # what follows it

    def find_slots(self) -> Rows:
        return prop_slots(self.part.direction.things, self.footing)

    def appear(self, rows: np.ndarray) -> None:
        things = self.part.direction.things
        picks = (self.part.draws(rows, CHOICE) * len(things)).astype(int)
        props = self.log.add_props([things[pick] for pick in picks], are_copies=True)
        points = self.troupe.orders.places(rows).points
        self.log.note(Deed.TAKE, rows, -2 * HANDLING, -HANDLING, prop=props, point=points)
        self.troupe.settle(self.number, rows)
        self._hand_on(rows, props)

    def perform(self, rows: np.ndarray) -> None:
        slots = self.slots_of(rows)
        props = self.log.add_props([self.part.direction.things[unit] for unit in slots["unit"]], are_copies=False)
        self.act(Deed.TAKE, rows, HANDLING, prop=props, point=slots["point"], facing=slots["facing"])
        self.troupe.errands["slot"][rows] = NONE  # it stays reserved, as the prop is gone
        self._hand_on(rows, props)

    def _hand_on(self, rows: np.ndarray, props: np.ndarray) -> None:
        if self.put:
            self.put.props[rows] = props
            self.troupe.assign(self.put.number, rows)

    def denied(self, count: int) -> list[Problem]:
        cause = f"no prop that they could get to was left, of {len(self.part.direction.things):,}"
        return self.part.problem("NO_SLOT", count, f"{cause}: add props, lower Share, or turn on From the Start")

    def flaws(self) -> list[Problem]:
        things, units = self.part.direction.things, self.troupe.slots.rows["unit"][self.slots]
        lost = np.setdiff1d(np.arange(len(things)), units)
        if self.part.settings.is_under_way or len(lost) == 0:
            return []
        what = f'prop{"s" * (len(lost) > 1)} out of reach, such as "{things[lost[0]].name}"'
        return self._flaw(len(lost), what, "move each to within a metre of open floor")


class Put(Errand):
    def __init__(self, take: Take) -> None:
        super().__init__(take.part, take.footing, take.troupe)
        take.put, self.props = self, np.full(len(take.troupe.members), NONE)
        self.troupe.settle(self.number, self.part.rows)  # it is for those who have taken something

    def find_slots(self) -> Rows:
        direction = self.part.direction
        assert direction.destination
        width = max(np.ptp(prop.points[:, :2], axis=0).max() for prop in direction.things)
        return put_slots(direction.destination, width, self.footing)

    def perform(self, rows: np.ndarray) -> None:
        slots = self.slots_of(rows)
        self.act(Deed.PUT, rows, HANDLING, prop=self.props[rows], point=slots["point"], facing=slots["facing"])
        self.troupe.errands["slot"][rows] = NONE  # it stays reserved, as the prop lies there

    def denied(self, count: int) -> list[Problem]:
        assert self.part.direction.destination
        cause = (
            f'they found no free place within reach on "{self.part.direction.destination.name}", and kept their props'
        )
        return self.part.problem("NO_SLOT", count, f"{cause}: enlarge it, or move it closer to open floor")
