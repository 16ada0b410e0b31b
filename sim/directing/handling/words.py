"""The senses and actions by which behaviors handle props."""

import numpy as np

from ...acts import Deed
from ...behavior.runs import Call
from ...behavior.vocabulary import Hand, Number, ResourceName, Target, Truth, action, sense
from ...directions import Purpose
from ...floor.cells import NONE
from ..gestures import SIDES
from ..objects.requests import Request
from ..objects.reserving import ANYWHERE, reserved
from ..targets import Sort, each_value, handles
from .arms import Arms
from .hands import Hands, hands_of
from .props import Props


class Claim(Request):
    """For props, other than those that were put on some objects."""

    def __init__(self, call: Call, props: np.ndarray, within: np.ndarray, unless_on: np.ndarray) -> None:
        super().__init__(call, props, "prop", within)
        known, rows = call.world.part(Props), self.slots.rows
        shelves = known.shelves[rows["thing"][self.numbers]]
        self._is_left = (shelves == NONE) | ~np.isin(rows["thing"][shelves], known.catalog.things_of(unless_on)[0])

    def is_open(self) -> np.ndarray:
        return super().is_open() & self._is_left


@action
def claim(call: Call, props: Target, within: Number = ANYWHERE, unless_on: Target = None) -> Target:
    """Reserve the nearest free prop, so that nobody else takes it. It gives the slot to go to, or None.

    Props that people have put on `unless_on` are left there.
    """
    for shelf, at in each_value(unless_on):
        request = Claim(call.subset(np.arange(len(call))[at]), props[at], within[at], np.array([shelf]))
        has_one = request.held()
        has_one[request.grant(np.flatnonzero(~has_one))] = True
        request.slots.let_go(call.owner, request.call.rows[~has_one])
    return reserved(call)


@action
def take(call: Call, prop: Target, hand: Hand, borrow: Truth = False, at_once: Truth = False) -> None:
    """Stop, and take a prop that is within reach, or the nearest of several; the hand first puts down any other.

    One that is borrowed is put back before the agent gets up or walks on, and when the machine stops. With `at_once`,
    one who is entering has it in hand already: if seated, one that is within reach, and otherwise a copy.
    """
    world, spares = call.world, np.full(len(call), NONE)
    known: Props = world.part(Props)
    prop = known.named(prop)
    early = np.flatnonzero(at_once & (prop != 0) & (world.entries[call.rows] == world.clock.step))
    for target, at in each_value(prop[early]):
        things = known.catalog.things_of(np.array([target]))[0]
        spares[early[at]] = things[(call.draws()[early[at]] * len(things)).astype(int)]
    world.part(Hands).ask(call, SIDES[hand], Deed.TAKE, prop, borrow, spares)


@action
def put(call: Call, hand: Hand, place: Target = None) -> None:
    """Stop, and put a hand's prop on an object or a slot within reach. An empty hand is done at once.

    With no place it goes back where it was, or on the floor if that is out of reach.
    """
    call.world.part(Hands).ask(call, SIDES[hand], Deed.PUT, place, False, NONE)


@sense
def carried(call: Call, hand: ResourceName) -> Target:
    """The prop in a hand, or None. For a copy, it is the object that was copied."""
    props = call.world.part(Hands).all["prop"][hands_of(call.rows, SIDES.get(hand, SIDES[""]))]
    return handles(Sort.THING, props) * (hand in SIDES)


@sense
def borrowed(call: Call, hand: ResourceName) -> Truth:
    """Whether a hand has a prop that it has borrowed, and so can put back."""
    return call.world.part(Hands).is_borrowed[hands_of(call.rows, SIDES.get(hand, SIDES[""]))] & (hand in SIDES)


@sense
def at_hand(call: Call, props: Target) -> Target:
    """The nearest free prop within the reach of one who sits or stands, and is not about to go; otherwise None."""
    arms: Arms = call.world.part(Arms)
    found, rows = np.zeros(len(call)), call.rows
    if len(at := np.flatnonzero(arms.is_steady(rows) & ~arms.is_restless(rows))):
        tokens = arms.nearest(arms.props.named(props[at]), rows[at], Purpose.PROP, is_dealt=False)
        found[at[tokens != NONE]] = handles(Sort.THING, arms.props.slots.rows["thing"][tokens[tokens != NONE]])
    return found


@sense
def bulky(call: Call, prop: Target) -> Truth:
    """Whether a prop takes both hands, as a box does. Of several, it is the nearest."""
    known: Props = call.world.part(Props)
    things, at = known.catalog.things_of(known.named(call.world.targets.single(prop, call.rows)))
    is_bulky = np.zeros(len(call), bool)
    is_bulky[at] = known.is_bulky(things)
    return is_bulky
