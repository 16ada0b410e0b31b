"""The senses that the built-in classes and their machines need. See docs/classes.md."""

from typing import Literal

import numpy as np

from ...behavior.runs import Call
from ...behavior.vocabulary import Number, Target, Truth, sense
from ...directions import Purpose
from ...floor.arrays import least, owners_of
from ...floor.cells import NONE
from ...rigs.angles import shortest
from ..flows.bending import feet_of
from ..footing import along
from ..gestures import EYE_LEVEL
from ..handling.props import Props
from ..objects.catalog import Catalog
from ..objects.queues import Queues
from ..senses.zones import Zones
from ..slots import Slots
from ..targets import Sort, each_value, handles, parts_of
from .likenesses import Likenesses

NOOK_TURNS = np.radians([0, 20, -20, 45, -45, 80, -80])  # from the bearing that is asked for, the best first
NOOK_WAYS = np.array([3.0, 2.0, 1.2])  # m, likewise
NOOK_HEIGHTS = 0.5, 1.2  # m over the floor, where things lie
SPOUT_DEPTH, SPOUT_WIDTH = 0.12, 0.04  # m down from a tap's top, and in plan round its tip, that are its spout
DOOR_TURN = 5.0  # m that one walks while another goes through a door
DRIP = 0.025  # m from a spout to what is held under it


@sense
def alike(call: Call, thing: Target) -> Target:
    """As one collection: an object that has a class, and those of the same class and properties in its place."""
    found = thing.copy()
    for target, at in each_value(thing):
        found[at] = call.world.part(Likenesses).of(target)
    return found


@sense
def available(call: Call, prop: Target) -> Truth:
    """Whether nobody has a prop, and nobody else has set out for it."""
    (sorts, indices), is_open = parts_of(prop), np.zeros(len(call), bool)
    at = np.flatnonzero(sorts == Sort.THING)
    is_open[at] = call.world.part(Props).is_open(indices[at], call.rows[at])
    return is_open


@sense
def ahead_at(call: Call, objects: Target, kind: Literal["seat", "counter"]) -> Number:
    """How many people come before the agent: in the shortest line at some objects, or in the one that it has joined.

    It is 0 where a seat is free or the agent's own, and infinite where there is no room.
    """
    world, purpose, (targets, wants) = call.world, Purpose[kind.upper()], np.unique(objects, return_inverse=True)
    slots, crowd = world.part(Slots), int(world.crowds[call.rows[0]])
    each = [world.part(Catalog).slots_at(crowd, purpose, one)[0] for one in targets[:, None]]
    numbers, labels = np.concatenate(each), owners_of(np.array([len(some) for some in each]))
    if purpose is Purpose.SEAT:
        counts = np.where(slots.is_free[numbers], 0, np.inf)
    else:
        lanes = world.part(Queues).lanes_of(numbers)
        loads, ends = world.part(Queues).loads(lanes)
        counts = np.where(ends < lanes["length"], loads, np.inf)
    found = least(labels, counts, len(targets))[wants]
    has_thing = np.zeros((len(targets), len(world.targets.things)), bool)
    has_thing[labels, slots.rows["thing"][numbers]] = True
    rows, whose = np.unique(call.rows, return_inverse=True)
    every = slots.held[:, rows]  # by machine
    for held in every[(every != NONE).any(axis=1)][:, whose]:
        at = np.flatnonzero(held != NONE)
        at = at[(slots.rows["kind"][held[at]] == purpose) & has_thing[wants[at], slots.rows["thing"][held[at]]]]
        found[at] = slots.rows["ahead"][held[at]]
    return found


@sense
def quickest(call: Call, doors: Target) -> Target:
    """The door of a collection by which the agent is through soonest, given those who are bound for each."""
    world, found = call.world, doors.copy()
    queues, slots = world.part(Queues), world.part(Slots)
    for target, at in each_value(doors):
        heads = world.part(Catalog).slots_at(int(world.crowds[call.rows[0]]), Purpose.DOOR, np.array([target]))[0]
        things, firsts, which = np.unique(slots.rows["thing"][heads], return_index=True, return_inverse=True)
        if len(things) < 2:
            continue
        waits = DOOR_TURN * np.bincount(which, queues.loads(queues.lanes_of(heads))[0])
        askers = np.arange(len(call))[at]
        ways = np.linalg.norm(feet_of(call)[askers, None] - slots.rows["point"][heads[firsts]], axis=2)
        for index in np.lexsort((world.seeds[call.rows[askers]], ways.min(axis=1))):
            best = (ways[index] + waits).argmin()
            found[askers[index]], waits[best] = handles(Sort.THING, things[best]), waits[best] + DOOR_TURN
    return found


@sense
def nook(call: Call, place: Target, bearing: Number = 0) -> Target:
    """A point to look at, as high as a table, about so many degrees to the left, and in a zone if it can be."""
    world, rows = call.world, call.rows
    turns, ways = (one.ravel() for one in np.meshgrid(NOOK_TURNS, NOOK_WAYS, indexing="ij"))
    headings = shortest((world.people.bodies["heading"][rows] + np.radians(bearing))[:, None] + turns)
    feet = world.targets.places(handles(Sort.AGENT, rows), rows)
    points = feet[:, None] + ways[:, None] * along(headings.ravel()).reshape(len(rows), -1, 3)
    is_in = world.part(Zones).hold(place.repeat(len(ways)), points.reshape(-1, 3)).reshape(len(rows), -1)
    chosen = points[np.arange(len(rows)), is_in.argmax(axis=1)]
    chosen[:, 2] += np.interp(call.draws(), (0, 1), NOOK_HEIGHTS)
    return _aims_at(call, chosen)


@sense
def spout(call: Call, slot: Target) -> Target:
    """A point to reach for: just under the part of the top of a slot's object that is nearest to the slot."""
    world, points = call.world, np.full((len(call), 3), np.nan)
    slots: Slots = world.part(Slots)
    for number, at in each_value(slots.numbers_of(slot)):
        if number != NONE:
            row = slots.rows[number]
            thing = world.targets.things[row["thing"]]
            points[at] = _tip(thing.points - world.origin, row["spot"]) if thing.shapes else row["point"]
    return _aims_at(call, points)


def _tip(points: np.ndarray, spot: np.ndarray) -> np.ndarray:
    top = points[points[:, 2] > points[:, 2].max() - SPOUT_DEPTH]
    nearest = top[np.linalg.norm((top - spot)[:, :2], axis=1).argmin()]
    tip = top[np.linalg.norm((top - nearest)[:, :2], axis=1) < SPOUT_WIDTH]
    return np.r_[(tip.min(axis=0) + tip.max(axis=0))[:2] / 2, tip[:, 2].min() - DRIP]


def _aims_at(call: Call, points: np.ndarray) -> np.ndarray:
    """Eyes and hands aim over a place, at the height of the eyes."""
    rises = EYE_LEVEL * call.world.members["height"][call.rows]
    return call.world.targets.add_points(points - np.outer(rises, (0, 0, 1)))
