"""Distance, sight and neighbors."""

import math
from functools import cached_property

import numpy as np

from ...behavior.runs import Call
from ...behavior.vocabulary import Number, Target, Text, Truth, sense
from ...jit import Rows
from ..driver import Driver, World
from ..targets import ANYONE, SPAN, Sort, each_value, handles
from .haystacks import Haystack
from .marks import distances_to
from .screens import Screens
from .search import BLIND, Queries
from .sight import View, see_marks
from .values import Values

SIGHT = 20.0  # m
FIELD = 180.0  # degrees
EVERYONE = handles(Sort.CROWD, ANYONE)


class Nearby(Driver):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        self._haystacks: dict[tuple[float, str], Haystack] = {}
        self._sightings: dict[tuple[Haystack, int], tuple[Queries, np.ndarray]] = {}  # this step's last, by whose crowd

    def observe(self) -> None:
        self._sightings.clear()

    @property
    def view(self) -> View:
        return self.world.part(Screens).added_to(self._still_view)

    @cached_property
    def _still_view(self) -> View:
        solids = self.world.cast.floors[0].solids
        return self.world.targets.view._replace(tree=solids.tree, corners=solids.corners)

    def haystack(self, target: float, having: str) -> Haystack:
        """Those of a group or a crowd whose value of a name is above 0; with no name, all."""
        whole: Haystack = self.world.targets.haystack(target)
        if having and (target, having) not in self._haystacks:

            def fill(marks: Rows) -> None:
                whole.fill(marks)
                marks["is_there"] &= self.world.part(Values).read(whole.members, having) > 0

            self._haystacks[target, having] = Haystack(whole.members, fill, is_still=False)
        return self._haystacks[target, having] if having else whole

    def find(self, targets: np.ndarray, queries: Queries, having: str, is_counting: bool = False) -> np.ndarray:
        """The nearest that each query finds of its target, or how many."""
        view = self.world.targets.view if queries.cosines[0] == BLIND else self.view
        found = np.zeros(len(targets))
        for target, at in each_value(targets * (targets >= Sort.GROUP * SPAN)):
            some = queries.part(at)
            if target:
                haystack = self.haystack(target, having)
                is_sighting = some.cosines[0] != BLIND and not len(some.selves)
                answers = (
                    self._sight(haystack, some)
                    if is_sighting
                    else haystack.search(view, some, self.world.clock.step, is_counting)
                )
                found[at] = answers if is_counting else haystack.named(answers)
            else:
                found[at] = self._is_found(view, targets[at], some, having) * (1 if is_counting else targets[at])
        return found

    def _sight(self, haystack: Haystack, queries: Queries) -> np.ndarray:
        """A transition's action mostly asks whom its condition saw, which is then not looked for again."""
        if last := self._sightings.get(key := (haystack, int(self.world.crowds[queries.rows[0]]))):
            at = np.minimum(last[0].rows.searchsorted(queries.rows), len(last[1]) - 1)
            if all(map(np.array_equal, last[0].part(at)[:3], queries[:3])):
                return last[1][at]
        self._sightings[key] = queries, (answers := haystack.search(self.view, queries, self.world.clock.step))
        return answers

    def _is_found(self, view: View, targets: np.ndarray, queries: Queries, having: str) -> np.ndarray:
        """As the search, for single targets."""
        rows, marks = queries.rows, self.world.targets.marks(targets, queries.rows)
        is_found = marks["is_there"] & (distances_to(marks, view.bodies, view.heights, rows) <= queries.ranges)
        if having:
            is_found &= self.world.part(Values).read(targets, having) > 0
        if len(queries.selves):
            is_found &= marks["row"] >= 0
            rows, marks = marks["row"].astype(np.int64), queries.selves
        if queries.cosines[0] != BLIND:
            at = is_found.nonzero()[0]
            is_found[at] = see_marks(view, marks.take(at), rows[at], queries.cosines[at])
        return is_found


def _queries(call: Call, within: np.ndarray, angle: np.ndarray | None = None) -> Queries:
    cosines = np.full(len(call), BLIND) if angle is None else np.cos(np.fmin(np.fmax(angle, 0), 360) * (math.pi / 360))
    return Queries(call.rows, within, cosines)


@sense
def anyone(call: Call) -> Target:
    """The people of all crowds, as one crowd. Those who fly are not among them."""
    return np.float64(EVERYONE)


@sense
def distance(call: Call, target: Target) -> Number:
    """Metres in a straight line to a person, a spot or an object's bounds. None is infinitely far."""
    targets, rows = call.world.targets, call.rows
    marks = targets.marks(targets.single(target, rows), rows)
    return distances_to(marks, targets.view.bodies, targets.view.heights, rows)


@sense
def nearest(call: Call, target: Target, within: Number = math.inf, having: Text = "") -> Target:
    """The nearest other of a crowd or a collection within so many metres, or None.

    Here and in the senses like it, `having` names a value, and those for whom that is not above 0 are passed over.
    """
    return call.world.part(Nearby).find(target, _queries(call, within), having)


@sense
def count(call: Call, target: Target, within: Number = math.inf, having: Text = "") -> Number:
    """How many others of a crowd or a collection are within so many metres."""
    return call.world.part(Nearby).find(target, _queries(call, within), having, is_counting=True)


@sense
def density(call: Call, within: Number = 2) -> Number:
    """Other people for each square metre of a circle round the agent, whose radius is in metres."""
    return count(call, np.full(len(call), EVERYONE), within) / np.maximum(math.pi * within * within, 1e-9)


@sense
def seen(call: Call, target: Target, within: Number = SIGHT, angle: Number = FIELD, having: Text = "") -> Target:
    """The nearest of a crowd or a collection that the agent sees, or None."""
    return call.world.part(Nearby).find(target, _queries(call, within, angle), having)


@sense
def sees(call: Call, target: Target, within: Number = SIGHT, angle: Number = FIELD, having: Text = "") -> Truth:
    """Whether a target, or any of its members, is in sight within so many metres and a field of so many degrees.

    The field is centered on the way that the body faces. The set hides things; people and low furniture do not.
    """
    return seen(call, target, within, angle, having) != 0


@sense
def seen_by(call: Call, target: Target, within: Number = SIGHT, angle: Number = FIELD) -> Target:
    """The nearest person of a crowd who sees the agent, or None."""
    selves = call.world.targets.marks(handles(Sort.AGENT, call.rows), call.rows)
    return call.world.part(Nearby).find(target, _queries(call, within, angle)._replace(selves=selves), "")


@sense
def bearing(call: Call, target: Target) -> Number:
    """Degrees from the way that the body faces to a target: up to 180 on its left, and to -180 on its right."""
    bodies, rows = call.world.people.bodies, call.rows
    x, y, _ = call.world.targets.places(target, rows).T
    turns = np.degrees(np.arctan2(y - bodies["y"][rows], x - bodies["x"][rows]) - bodies["heading"][rows])
    return np.where(x == x, (turns + 180) % 360 - 180, 180)


@sense
def ahead(call: Call, target: Target) -> Truth:
    """Whether a target is in front of the body, and not behind it."""
    return np.abs(bearing(call, target)) < 90
