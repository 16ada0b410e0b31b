"""Where the props are. A prop is known by its thing's number, and one agent at a time has it."""

import dataclasses

import numpy as np

from ...acting.grips import shape_of
from ...acting.usages import Shape
from ...acts import Prop, measured_prop
from ...directions import Purpose, Thing
from ...floor.cells import NONE
from ...people.human import HEIGHT
from ..driver import Driver, World
from ..handles import PROP_ROOM, prop_claims
from ..objects.catalog import Catalog
from ..slots import Slots, new_slots
from ..targets import Sort, handles, parts_of

CARRIED_AT = 0.6  # share of a person's height
MOVED = 1e-3  # m


class Props(Driver):
    """Each has a token: a slot with nowhere to stand, whose point is where it rests, and which clashes with the slots
    from which it is taken. So whoever reserves one of those has claimed it, and it is kept while it is in a hand.
    """

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.slots: Slots = world.part(Slots)
        self.catalog: Catalog = world.part(Catalog)
        self.things: list[Thing] = world.targets.things
        numbers = np.arange(len(self.things))
        self._bases = np.array([thing.base for thing in self.things]).reshape(-1, 3) - world.origin  # at first
        self._middles = np.array([thing.track[0] for thing in self.things]).reshape(-1, 3) - world.origin
        tokens = new_slots(self._bases, np.zeros(len(numbers)), PROP_ROOM)
        tokens["claim"], tokens["thing"], tokens["kind"] = prop_claims(numbers), numbers, Purpose.PROP
        self.tokens = self.slots.add(tokens)
        self.carriers, self.shelves, self._logged = np.full((3, len(numbers)), NONE)  # rows; slots; the log's props
        self.moves = 0  # how many times any has come to rest somewhere new
        self._is_abroad = np.zeros(len(numbers), bool)  # carried, and not just borrowed
        self._is_bulky, self._is_measured = np.zeros((2, len(numbers)), bool)
        self._measures: dict[int, Prop] = {}

    def named(self, targets: np.ndarray) -> np.ndarray:
        """A slot stands for its object, and what is neither an object nor a collection becomes None."""
        sorts, indices = parts_of(targets)
        found = targets * ((sorts == Sort.THING) | (sorts == Sort.GROUP))
        found[sorts == Sort.SLOT] = handles(Sort.THING, self.slots.rows["thing"][indices[sorts == Sort.SLOT]])
        return found

    def places(self, props: np.ndarray) -> np.ndarray:
        """(N, 3) the middles of their undersides, where they rest or last did."""
        return self.slots.rows["point"][self.tokens[props]]

    def is_open(self, props: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """Whether each agent may take a prop: nobody has it, and nobody else has set out for it."""
        is_open = self.slots.is_free[self.tokens[props]]
        if len(at := np.flatnonzero(~is_open & (self.carriers[props] == NONE))):
            held, slots = self.slots.held[:, rows[at]], self.slots.rows
            is_own = (held != NONE) & (slots["thing"][held] == props[at]) & (slots["kind"][held] == Purpose.PROP)
            is_open[at] = is_own.any(axis=0)
        return is_open

    def is_bulky(self, props: np.ndarray) -> np.ndarray:
        """Whether an adult needs both hands for each."""
        self._measure(props)
        return self._is_bulky[props]

    def lift(self, props: np.ndarray, rows: np.ndarray, is_borrowed: np.ndarray) -> np.ndarray:
        """Agents take props. Gives their indices in the log."""
        self._measure(props)
        if len(new := props[self._logged[props] == NONE]):
            self._logged[new] = self.world.log.add_props([self._measures[prop] for prop in new.tolist()], False)
        self.carriers[props], self._is_abroad[props] = rows, ~is_borrowed
        self.slots.keep(self.tokens[props])
        self._leave_shelves(props[~is_borrowed])
        return self._logged[props]

    def copy(self, props: np.ndarray) -> np.ndarray:
        """Gives the indices in the log of new copies."""
        self._measure(props)
        return self.world.log.add_props([self._measures[prop] for prop in props.tolist()], True)

    def lay(self, props: np.ndarray, points: np.ndarray, shelves: np.ndarray) -> None:
        """Props have come to rest. `shelves` are the slots that they fill, which are kept already, or NONE."""
        is_moved = np.linalg.norm(points - self.places(props), axis=1) > MOVED
        is_astray = is_moved | self._is_abroad[props]
        self._leave_shelves(props[is_moved | (shelves != NONE)])
        self.shelves[props[shelves != NONE]] = shelves[shelves != NONE]
        self.carriers[props], self._is_abroad[props] = NONE, False
        self.slots.drop(self.tokens[props])
        self.slots.rows["point"][self.tokens[props]] = points
        shifts = points - self._bases[props]
        if is_astray.any():
            self.world.targets.move(props[is_astray], (self._middles[props] + shifts)[is_astray])
        for prop, shift in zip(props[is_moved].tolist(), shifts[is_moved], strict=True):
            self.catalog.relocate(prop, _shifted(self.things[prop], shift))
            self.moves += 1

    def observe(self) -> None:
        if len(props := self._is_abroad.nonzero()[0]):
            rows, bodies = self.carriers[props], self.world.people.bodies
            heights = bodies["z"][rows] + CARRIED_AT * self.world.members["height"][rows]
            self.world.targets.move(props, np.column_stack([bodies["x"][rows], bodies["y"][rows], heights]))

    def _leave_shelves(self, props: np.ndarray) -> None:
        if len(props := props[self.shelves[props] != NONE]):
            self.slots.drop(self.shelves[props])
            self.shelves[props] = NONE

    def _measure(self, props: np.ndarray) -> None:
        for prop in np.unique(props[~self._is_measured[props]]).tolist():
            self._measures[prop] = measured = measured_prop(self.things[prop].name, self.things[prop].points)
            self._is_bulky[prop], self._is_measured[prop] = shape_of(measured, HEIGHT) == Shape.BOX, True
            self.catalog.widest = max(self.catalog.widest, *measured.size[:2])


def _shifted(thing: Thing, shift: np.ndarray) -> Thing:
    shapes = tuple(shape + shift for shape in thing.shapes)
    return dataclasses.replace(thing, track=thing.track[:1] + shift, shapes=shapes, info=None)
