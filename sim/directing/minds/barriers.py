"""What keeps people with goals out, whatever behavior has their legs: places that they avoid, and closed doors."""

import numpy as np

from ...behavior.runs import Call
from ...behavior.vocabulary import NOBODY, Target, Truth, sense
from ...directions import Group
from ...floor.cells import NONE
from ...paths import select
from ...planning.task import FORMS, Aim, Form
from ...steering.state import WALKING
from ..driver import Driver, World
from ..footing import along
from ..legs import Legs
from ..objects.reserving import door_ahead
from ..targets import each_value
from .blackboard import Blackboard
from .knowing import Knowledge
from .pursuers import Pursuers
from .worlds import Premises

AHEAD = 1.0  # m at which one heeds the border of a place
BACK = 1.0, 3.0  # m that one goes back from it
MOVING = 0.2  # m/s under which one's course says more than one's velocity
DOOR_AHEAD = 3.0  # m, and a door


class Bounds:
    """One crowd's. People are numbered as in it, and places as in its Geography."""

    def __init__(self, world: World, premises: Premises, pursuers: Pursuers) -> None:
        self.world, self.pursuers, task, knowers = world, pursuers, pursuers.task, pursuers.knowers
        self.things = [premises.things.get(name) for name in premises.geography.places]
        self.shuns, self.confines = np.zeros((2, len(task.aims), len(self.things)), bool)  # by goal and place
        for way, goal in enumerate(task.goals):
            fact, form = divmod(task.ways.of(way)[0], FORMS) if len(task.ways.of(way)) == 1 else (NONE, NONE)
            if form in (Form.TRUE, Form.FALSE) and (place := knowers.places[fact]) != NONE:
                is_kept_out = (task.aims[goal] == Aim.AVOID) == (form == Form.TRUE)
                (self.shuns if is_kept_out else self.confines)[goal, place] = task.aims[goal] != Aim.REALIZE
        self.ends = np.full(len(task.steps) + 1, NONE)  # the place to which each action leads; the last is for none
        facts, forms = np.divmod(task.effects.literals, FORMS)
        leads = (forms == Form.TRUE) & (knowers.places[facts] != NONE)
        self.ends[task.effects.owners[leads]] = knowers.places[facts[leads]]
        self.terms = {
            world.part(Blackboard).target_of(door): [(knowers.numbers[fact], form) for fact, form in claims]
            for door, claims in premises.terms.items()
        }
        self._zones: dict[bytes, float] = {}

    def shunned(self, local: np.ndarray) -> np.ndarray:
        """(N, P) bool. An action that leads into a place, or that is done in it, has overcome the avoid."""
        found = (self.pursuers.agenda.importances[local] > 0) @ self.shuns
        actions, here = self.pursuers.carriers.actions[local], self.pursuers.knowers.whereabouts.places[local]
        for places in (self.ends[actions], np.where(actions == NONE, NONE, here)):
            found[np.flatnonzero(places != NONE), places[places != NONE]] = False
        return found

    def are_forbidden(self, local: np.ndarray, places: np.ndarray) -> np.ndarray:
        """Whether a step from where each is into another place would go against a goal."""
        here, has_goal = self.pursuers.knowers.whereabouts.places[local], self.pursuers.agenda.importances[local] > 0
        offends = self.shuns[:, places] | (self.confines[:, here] & ~self.confines[:, places])
        return (has_goal & offends.T).any(axis=1) & (places != NONE) & (places != here)

    def are_closed(self, local: np.ndarray, doors: np.ndarray) -> np.ndarray:
        found = np.zeros(len(local), bool)
        for door, at in each_value(doors):
            for fact, form in self.terms.get(door, ()):
                found[at] |= self.pursuers.knowers.truths(local[at], np.array([fact])) != (form == Form.TRUE)
        return found

    def zone_of(self, is_shunned: np.ndarray) -> float:
        if (key := is_shunned.tobytes()) not in self._zones:
            things = tuple(filter(None, (self.things[place] for place in np.flatnonzero(is_shunned))))
            self._zones[key] = self.world.targets.handle(Group("Avoided places", things)) if things else NOBODY
        return self._zones[key]


class Barriers(Driver):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        every, crowds = world.part(Knowledge).premises, world.part(Blackboard).crowds
        self.crowds = {key: Bounds(world, every[key], pursuers) for key, pursuers in crowds.items()}


def _bounds(call: Call) -> Bounds | None:
    return call.world.part(Barriers).crowds.get(int(call.world.crowds[call.rows[0]]))


@sense
def avoided(call: Call) -> Target:
    """As one collection, the places that the agent's goals keep it out of; or None."""
    if not ((bounds := _bounds(call)) and bounds.shuns.any()):
        return np.full(len(call), NOBODY)
    sets, which = np.unique(bounds.shunned(call.local), axis=0, return_inverse=True)
    return np.array([bounds.zone_of(one) for one in sets])[which.ravel()]


@sense
def way_back(call: Call) -> Target:
    """A point behind one who is about to walk into a place that it avoids, or out of one that it keeps to; or None."""
    found = np.full(len(call), NOBODY)
    if not ((bounds := _bounds(call)) and (bounds.shuns.any() or bounds.confines.any())):
        return found
    (bodies, manners, *_), rows = call.world.people, call.rows
    velocities, courses = (
        one[f"{name}x"][rows] + 1j * one[f"{name}y"][rows] for one, name in ((bodies, "v"), (manners, "course_"))
    )
    ways = along(np.angle(np.where(np.abs(velocities) > MOVING, velocities, courses)))
    here = call.world.part(Legs).orders.places(rows)
    places = bounds.pursuers.knowers.whereabouts.locator.places_under(here.points + AHEAD * ways)
    if len(at := np.flatnonzero((bodies["status"][rows] == WALKING) & bounds.are_forbidden(call.local, places))):
        backs = -np.interp(call.draws()[at], (0, 1), BACK)[:, None] * ways[at]
        found[at] = call.world.targets.add_points(call.world.footing(call).toward(select(here, at), backs).points)
    return found


@sense
def closed_door(call: Call) -> Target:
    """The door that the agent is about to walk through, though its class lets nobody like it through; or None."""
    doors = np.full(len(call), NOBODY)
    if bounds := _bounds(call):
        for door in bounds.terms:
            if len(at := np.flatnonzero(bounds.are_closed(call.local, np.full(len(call), door)) & (doors == NOBODY))):
                doors[at] = door_ahead(call.subset(at), np.full(len(at), door), np.full(len(at), DOOR_AHEAD))
    return doors


@sense
def is_closed(call: Call, door: Target) -> Truth:
    """Whether a door's class keeps the agent out, as it is locked or takes a ticket."""
    return bounds.are_closed(call.local, door) if (bounds := _bounds(call)) else np.False_


@sense
def acting(call: Call) -> Truth:
    """Whether the agent is carrying out an action for a goal."""
    return bounds.pursuers.carriers.actions[call.local] != NONE if (bounds := _bounds(call)) else np.False_
