"""Targets: what an expression holds of an agent, an object, a slot or a place. Each is one float64, and 0 is None."""

import itertools
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

import numpy as np

from ..directions import Group, Thing, Who
from ..floor.cells import NONE
from ..growing import grown
from ..jit import Rows
from ..points import points_of
from ..steering.state import ABSENT
from .driver import World
from .senses.haystacks import Haystack
from .senses.marks import EYES, MARK, bounds_of, mark_people
from .senses.search import BLIND, Queries
from .senses.sight import View, view_of

SPAN = 2.0**32  # indices of each sort
ANYONE = 2**32 - 1  # in place of a crowd's key


class Sort:
    """With what a target's index counts. They are plain numbers, as numpy is slow to compare an enumeration's."""

    NOBODY = 0
    AGENT = 1  # rows
    GOAL = 2  # rows: that agent's own spot in its crowd's goal
    HOME = 3  # rows: where that agent appeared
    THING = 4  # Targets.things
    SLOT = 5  # the slots
    POINT = 6  # Targets.points, which scripts add
    GROUP = 7  # Targets.groups: several things
    CROWD = 8  # keys


def handles(sort: int, indices: Any) -> Any:
    """None where an index is below 0."""
    return (indices + sort * SPAN) * (indices >= 0)


def parts_of(targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Their Sorts and their indices."""
    whole = targets.astype(np.int64)
    return whole >> 32, whole & 0xFFFFFFFF


def each_value(values: np.ndarray) -> Iterator[tuple[Any, Any]]:
    """The distinct values of an array in order, each with an index of where it is. Mostly there are one or two."""
    if len(values) == 0:
        return
    others = (values != values[0]).nonzero()[0]
    if len(others) == 0:
        yield values[0].item(), slice(None)
    elif np.count_nonzero(values == values[others[0]]) == len(others):
        parts = (values[0].item(), (values == values[0]).nonzero()[0]), (values[others[0]].item(), others)
        yield from parts if values[0] < values[others[0]] else parts[::-1]
    else:
        order = values.argsort(kind="stable")
        ordered = values[order]
        bounds = [0, *((ordered[1:] != ordered[:-1]).nonzero()[0] + 1).tolist(), len(values)]
        yield from ((ordered[first].item(), order[first:end]) for first, end in itertools.pairwise(bounds))


class Targets:
    """`rows` are the agents who ask, one for each target. Places are in piece space, and as they are now."""

    def __init__(self, world: World) -> None:
        self.world = world
        self.things: list[Thing] = []
        self.groups: list[np.ndarray] = []  # indices into `things`
        self.group_names: list[str] = []
        self.points, self._point_count = np.zeros((0, 3)), 0
        self._numbers: dict[Thing, int] = {}
        self._handles: dict[tuple[Thing, ...], float] = {}
        self._haystacks: dict[float, Haystack] = {}
        self._middles, self._bounds = np.zeros((0, 3)), np.zeros(0, MARK)  # of the things, on the first frame
        self._tracks: dict[int, np.ndarray] = {}  # of those that move
        self._is_mobile, self._is_mesh = np.zeros((2, 0), bool)
        self._shifts, self._shifted = np.zeros((0, 3)), NONE  # how far each has moved, and by which step

    def number_of(self, thing: Thing) -> int:
        if thing not in self._numbers:
            self._numbers[thing] = len(self.things)
            self.things.append(thing)
        return self._numbers[thing]

    def handle(self, value: Group | Who) -> float:
        """A group of one is that thing."""
        if isinstance(value, Who):
            return handles(Sort.CROWD, value.key)
        numbers = [self.number_of(thing) for thing in value.things]
        if len(numbers) < 2:
            return handles(Sort.THING, numbers[0] if numbers else -1)
        if value.things not in self._handles:
            self._handles[value.things] = handles(Sort.GROUP, len(self.groups))
            self.groups.append(np.array(numbers))
            self.group_names.append(value.name)
        return self._handles[value.things]

    def add_points(self, points: np.ndarray) -> np.ndarray:
        """Targets for (N, 3) places; None for one that is not a number."""
        first, self._point_count = self._point_count, self._point_count + len(points)
        if self._point_count > len(self.points):
            self.points = grown(self.points, self._point_count)
        self.points[first : self._point_count] = points
        return handles(Sort.POINT, np.arange(first, self._point_count)) * np.isfinite(points).all(axis=1)

    def single(self, targets: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """A group or a crowd becomes its member nearest to each row, never itself. One who has left becomes None."""
        sorts, indices = parts_of(targets)
        found = np.array(targets, float)
        for sort, at in each_value(sorts):
            if sort == Sort.AGENT:
                found[at] *= self.world.people.bodies["status"][indices[at]] != ABSENT
            elif sort >= Sort.GROUP:
                found[at] = self._nearest(targets[at], rows[at])
        return found

    def places(self, targets: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """(N, 3) an agent's feet, a thing's middle, or where one stands for a slot; NaN for None."""
        sorts, indices = parts_of(self.single(targets, rows))
        places = np.empty((len(targets), 3))
        for sort, at in each_value(sorts):
            places[at] = self._places_of(sort, indices[at])
        return places

    def marks(self, targets: np.ndarray, rows: np.ndarray) -> Rows:
        """(N,) MARK of targets that are neither groups nor crowds."""
        sorts, indices = parts_of(targets)
        marks: Rows = np.zeros(len(targets), MARK)
        for sort, at in each_value(sorts):
            some = marks if isinstance(at, slice) else np.zeros(len(at), MARK)
            if sort == Sort.AGENT:
                mark_people(some, self.view.bodies, self.view.heights, indices[at])
            elif sort == Sort.THING:
                self._mark_things(some, indices[at])
            elif sort != Sort.NOBODY:
                some["x"], some["y"], some["z"] = self._places_of(sort, indices[at]).T
                some["axis_x"], some["eyes"], some["row"] = 1, EYES * self.view.heights[rows[at]], NONE
                some["is_there"] = np.isfinite(some["x"])
            if some is not marks:
                marks.put(at, some)
        return marks

    def haystack(self, target: float) -> Haystack:
        """The members of a group or a crowd: objects in the collection's order, and people by their ordinals."""
        if target not in self._haystacks:
            self._haystacks[target] = self.new_haystack(target)
        return self._haystacks[target]

    def new_haystack(self, target: float) -> Haystack:
        sort, index = divmod(int(target), int(SPAN))
        if sort == Sort.GROUP:
            numbers = self.groups[index]
            is_still = not self.are_mobile(numbers).any()
            return Haystack(handles(Sort.THING, numbers), lambda marks: self._mark_things(marks, numbers), is_still)
        members, (bodies, heights, *_) = self.world.members, self.view
        rows = np.lexsort((members["ordinal"], members["crowd"]))
        rows = rows[~members["flies"][rows] if index == ANYONE else members["crowd"][rows] == index]
        return Haystack(handles(Sort.AGENT, rows), lambda marks: mark_people(marks, bodies, heights, rows), False)

    @cached_property
    def view(self) -> View:
        """With no scenery, which only sight needs."""
        return view_of(
            self.world.people.bodies, self.world.members["height"].copy(), self.world.steering.ground.subdivision
        )

    def shifts(self) -> np.ndarray:
        """(T, 3) how far each thing has moved since the first frame."""
        if new := self.things[len(self._middles) :]:
            origin = self.world.origin
            self._read_tracks(enumerate(new, len(self._middles)))
            self._middles = np.r_[self._middles, [one.track[0] - origin for one in new]]
            self._is_mobile = np.r_[self._is_mobile, [len(one.track) > 1 for one in new]]
            self._is_mesh = np.r_[self._is_mesh, [bool(one.shapes) for one in new]]
            bounds = np.array([bounds_of(one.points - origin, one.facing) for one in new], MARK)
            self._bounds = np.concatenate([self._bounds, bounds], dtype=MARK)
            self._shifts, self._shifted = np.zeros_like(self._middles), NONE
        if self._shifted != (step := max(self.world.clock.sample, 0)):
            for number, track in self._tracks.items():
                self._shifts[number] = track[step]
            self._shifted = step
        return self._shifts

    def revise(self) -> None:
        """The things are those of a new shot."""
        self._read_tracks([(number, self.things[number]) for number in self._tracks])

    def _read_tracks(self, things: Iterable[tuple[int, Thing]]) -> None:
        clock = self.world.clock
        shares = np.arange(int(clock.seconds * clock.rate) + 2) / clock.rate / (clock.seconds or 1)
        self._tracks |= {number: one.at(shares) - one.track[0] for number, one in things if len(one.track) > 1}

    def are_mobile(self, numbers: np.ndarray) -> np.ndarray:
        """Whether things are keyed, or have been carried off."""
        self.shifts()
        return self._is_mobile[numbers]

    def are_meshes(self, numbers: np.ndarray) -> np.ndarray:
        self.shifts()
        return self._is_mesh[numbers]

    def move(self, numbers: np.ndarray, middles: np.ndarray) -> None:
        """Props are somewhere else now."""
        shifts = self.shifts()
        shifts[numbers] = middles - self._middles[numbers]
        if not self._is_mobile[numbers].all():
            self._is_mobile[numbers] = True
            for haystack in self._haystacks.values():
                if haystack.is_still and np.isin(handles(Sort.THING, numbers), haystack.members).any():
                    haystack.is_still = False

    def _nearest(self, targets: np.ndarray, rows: np.ndarray) -> np.ndarray:
        found = np.zeros(len(targets))
        for target, at in each_value(targets):
            haystack, askers = self.haystack(target), rows[at].astype(np.int64)
            queries = Queries(askers, np.full(len(askers), np.inf), np.full(len(askers), BLIND))
            found[at] = haystack.named(haystack.search(self.view, queries, self.world.clock.step))
        return found

    def _mark_things(self, marks: Rows, numbers: np.ndarray) -> None:
        shifts = self.shifts()
        self._bounds.take(numbers, out=marks, mode="clip")  # which copies whole rows, unlike an assignment
        for axis, name in enumerate("xyz" if self._is_mobile[numbers].any() else ""):
            marks[name] += shifts[numbers, axis]

    def _places_of(self, sort: int, indices: np.ndarray) -> Any:
        if sort == Sort.AGENT:
            bodies = self.world.people.bodies
            return points_of(bodies, indices)
        if sort == Sort.THING:
            return self.shifts().take(indices, axis=0) + self._middles.take(indices, axis=0)
        if sort == Sort.POINT:
            return self.points[indices]
        if sort == Sort.SLOT:
            from .slots import Slots  # which imports this module

            return self.world.part(Slots).rows["spot"][indices]
        return np.nan if sort == Sort.NOBODY else self.world.members["goal" if sort == Sort.GOAL else "start"][indices]
