"""What every way of placing a crowd has to go by."""

from typing import NamedTuple, TypeAlias

import numpy as np

from ..errors import FootfallError
from ..floor.cells import NONE
from ..jit import Rows
from ..navigation import Floor
from ..paths import Ends, select
from ..recording import Problem
from ..shot import Crowd
from ..words import people
from .cast import new_members
from .entries import Emitted
from .goals import targets_of
from .places import Site, Test
from .scatter import overlaps
from .suiting import fit_to_start, refuse_strays

SOURCE, GOAL = range(2)  # what a draw is for
MOST_PEOPLE = 1_000_000  # in a crowd

# A row for each place in order, with the cell NONE where nobody can be, so that the rest are who they would have been
Placed: TypeAlias = tuple[Rows, list[Problem]]


class Company(NamedTuple):
    """The people of earlier crowds. A long body's radius is its bulk."""

    mates: Rows  # of the same source, and there when this crowd appears
    strangers: Rows  # the rest who are there then
    seated: Rows  # all who have seats

    @property
    def present(self) -> Rows:
        return np.concatenate([self.mates, self.strangers])


class Lot:
    """One crowd on its floor. Places are dealt before characters are, so each has room for the largest."""

    def __init__(
        self,
        floor: Floor,
        crowd: Crowd,
        radius: float,
        space: float,
        bulk: float,
        markers: np.ndarray,
        company: Company,
        emitted: Emitted | None = None,
    ) -> None:
        """`markers` are the indices of the objects that are floor only as sources and goals."""
        self.floor, self.crowd, self.radius, self.space, self.markers = floor, crowd, radius, space, markers
        self.settings, self.marks, self.company = crowd.placement.settings, crowd.placement.marks, company
        self.keys, self.reach = (crowd.settings.seed, crowd.key, SOURCE), floor.planner.reach(radius)
        self.origin, self.bulk = floor.world.origin, bulk  # see `bulk_of`
        self.goal: Site | None = None
        self.targets = Ends(np.zeros(0, np.int32), np.zeros((0, 3)))  # places in the goal
        self.emitted = emitted
        # People who come one by one share their places.
        self.has_doorways = emitted is not None or (self.settings.mode == "AREA" and crowd.settings.entry > 0)
        self.doorways: Ends | None = None  # those that they may try when their own will not do
        self.is_aimless = crowd.settings.arrival == "STAY" and crowd.source.name == crowd.goal.name

    def __str__(self) -> str:
        return f'Source "{self.crowd.source.name}"'

    def aim(self, pilot: Ends, source: Site | None = None) -> Test:
        """Find the goal from some of the crowd's places, and give the test for a place to start."""
        self.targets = pilot
        if source or not self.is_aimless:
            self.goal = Site(self.floor, self.crowd.goal, "Goal", self.space, (*self.keys[:2], GOAL), self.radius)
            self.targets = targets_of(self.goal, self.reach, pilot)
            refuse_strays(self.floor, self.markers, (source, pilot), (self.goal, self.targets))
        return fit_to_start(self.floor.world, self.markers, pilot, self.reach, self.targets)

    def counted(self, count: float, remedy: str) -> int:
        if not 1 <= round(count) <= MOST_PEOPLE:
            span = f"a crowd has from 1 to {MOST_PEOPLE:,}"
            raise FootfallError(f'"{self.crowd.name}" comes to {people(round(count))}, and {span}: change {remedy}')
        return round(count)

    def is_taken(self, points: np.ndarray) -> np.ndarray:
        """Whether a body at each would overlap someone of an earlier crowd."""
        others = self.company.present
        return overlaps(points, self.radius, others["start"], others["radius"])

    def fixed(self, places: Ends, is_crowded: np.ndarray, remedy: str) -> Placed:
        """People on places that are meant for them. Those are left out whose place is off the floor, or taken."""
        members, is_off = new_members(places), places.cells == NONE
        is_taken = ~is_off & (is_crowded | self.is_taken(places.points))
        members["start_cell"][is_taken] = NONE
        causes = (is_off, "off the floor or too near a wall"), (is_taken, "taken by someone else")
        cause = " and ".join(f"{lost.sum():,} {words}" for lost, words in causes if lost.any())
        return members, self.shortfall(int((~is_off & ~is_taken).sum()), len(members), f", with {cause}: {remedy}")

    def in_turn(self, doorways: Ends) -> Placed:
        """People who come one by one, and so share these places."""
        ordinals = np.arange(self.crowd.settings.count) if self.emitted is None else self.emitted.ordinals
        if self.emitted is not None or self.crowd.entrance.settings.out_of_view:
            self.doorways = doorways
        if len(doorways.cells) == 0:
            return new_members(doorways), self.shortfall(0, len(ordinals), ": move it onto open floor, or lower Radius")
        return new_members(select(doorways, ordinals % len(doorways.cells))), []

    def shortfall(self, fit: int, asked: int, ending: str) -> list[Problem]:
        message = f"{self} has room for {people(fit)} of the {asked:,} asked for{ending}"
        return [Problem(self.crowd.name, "NO_ROOM", asked - fit, message)] if fit < asked else []


def on_floor(places: Ends) -> Ends:
    return select(places, places.cells != NONE)
