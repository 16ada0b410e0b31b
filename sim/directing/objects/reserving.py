"""The senses and actions by which behaviors get slots and give them up."""

from typing import Literal

import numpy as np

from ...behavior.runs import Call
from ...behavior.vocabulary import Number, Target, Truth, action, sense
from ...directions import Purpose
from ...floor.arrays import dot
from ...floor.cells import NONE
from ...steering.state import WALKING
from ..footing import along
from ..legs import Legs
from ..slots import Slots
from ..targets import Sort, each_value, handles, parts_of
from .catalog import ANY, Catalog
from .finding import LINED, NOUNS
from .queues import Queues
from .requests import Request

Kind = Literal["", "seat", "counter", "exhibit", "door", "prop", "touch", "shelf"]
ANYWHERE = 1e6  # m
DOOR_REACH, THRESHOLD = 1.2, 0.15  # m to a side of a door's middle, and past its face, that a way through it leads


@action
def reserve(call: Call, objects: Target, kind: Kind = "", within: Number = ANYWHERE) -> Target:
    """Take the nearest free slot of an object or a collection, or a place in its shortest line; None if there is none.

    With no `kind`, an object is what it is marked as, or looks like. A machine holds one slot at a time: it keeps one
    that is of these objects, and gives up any other for the new one.
    """
    request = Request(call, objects, kind, within)
    has_one = request.held()
    has_one[request.grant(np.flatnonzero(~has_one))] = True
    return reserved(call) * has_one


@action
def release(call: Call) -> None:
    """Give up this machine's slot. That also happens when it stops, is suspended, or comes to use nothing."""
    call.world.part(Slots).let_go(call.owner, call.rows)


@sense
def reserved(call: Call) -> Target:
    """The slot that this machine holds, or None. In a line, it is another each time the agent moves up."""
    return handles(Sort.SLOT, call.world.part(Slots).held[call.owner][call.rows])


@sense
def has_room(call: Call, objects: Target, kind: Kind = "", within: Number = ANYWHERE) -> Truth:
    """Whether an object or a collection has a free slot, or room in a line, that the agent can get to and back from."""
    request = Request(call, objects, kind, within)
    return request.nearest(np.arange(len(call)), request.is_open())[0] != NONE


@sense
def slot_at(call: Call, objects: Target, kind: Kind = "") -> Target:
    """The best slot of an object or a collection, free or not; None if the agent can get to none."""
    request = Request(call, objects, kind, np.full(len(call), np.inf))
    found = request.nearest(np.arange(len(call)), np.ones(len(request.numbers), bool))[0]
    return handles(Sort.SLOT, np.r_[request.numbers, NONE][found])


@sense
def object_of(call: Call, slot: Target) -> Target:
    """The object that a slot belongs to."""
    return handles(Sort.THING, _field(call, slot, "thing", NONE))


@sense
def places_ahead(call: Call, slot: Target) -> Number:
    """The places before a slot in its line. It is 0 where one is served, and for a slot that is in no line."""
    return _field(call, slot, "ahead", 0).astype(float)


@sense
def beyond(call: Call, slot: Target) -> Target:
    """The place on the far side of a door, from one of its slots; None for a slot of anything else."""
    is_door, found = _field(call, slot, "kind", NONE) == Purpose.DOOR, np.full(len(call), NONE)
    if is_door.any():
        found[is_door] = call.world.part(Queues).past(parts_of(slot[is_door])[1])
    return handles(Sort.SLOT, found)


@sense
def door_ahead(call: Call, doors: Target, within: Number = 4) -> Target:
    """The door of a collection that the agent is about to walk through, within so many metres; or None."""
    request, (bodies, manners, minds, _) = Request(call, doors, "door", within), call.world.people
    at = np.flatnonzero(bodies["status"][call.rows] == WALKING)
    found, things = request.nearest(at, np.ones(len(request.numbers), bool))[0], np.full(len(call), NONE)
    if len(at := at[found != NONE]):
        rows, heads = call.rows[at], request.slots.rows[request.numbers[found[found != NONE]]]
        places, normals = call.world.part(Legs).orders.places(rows), along(heads["facing"])
        courses = np.c_[manners["course_x"][rows], manners["course_y"][rows], np.zeros(len(rows))]
        ways = dot(heads["point"] - places.points, normals) / np.maximum(dot(courses, normals), 1e-3)
        crossings = places.points + ways[:, None] * courses
        left = np.hypot(minds["end_x"][rows] - places.points[:, 0], minds["end_y"][rows] - places.points[:, 1])
        is_ahead = (ways > 0) & (np.hypot(*(crossings - heads["point"])[:, :2].T) < DOOR_REACH)
        is_ahead &= ~minds["sees_end"][rows] | (left > ways)
        is_ahead &= call.world.footing(call).free_share(places, crossings + THRESHOLD * courses) == 1
        things[at[is_ahead]] = heads["thing"][is_ahead]
    return handles(Sort.THING, things)


@sense
def offers(call: Call, slot: Target) -> Truth:
    """Whether a slot's object is marked, and so offers a behavior."""
    return call.world.offers_at(slot) != NONE


@action
def report_full(call: Call, objects: Target, kind: Kind = "") -> None:
    """Report that the agent found no free slot, with the objects' name and how many slots they have."""
    world, purpose = call.world, Purpose[kind.upper()] if kind else ANY
    for target, at in each_value(objects):
        sort, index = divmod(int(target), 2**32)
        if sort in (Sort.THING, Sort.GROUP):
            name = world.targets.things[index].name if sort == Sort.THING else world.targets.group_names[index]
            crowd = int(world.members["crowd"][call.rows[0]])
            numbers = world.part(Catalog).slots_at(crowd, purpose, np.array([target]))[0]
            world.reports.note(call.owner, call.rows[at], "NO_SLOT", _lack(name, world.part(Slots), numbers))


def _lack(name: str, slots: Slots, numbers: np.ndarray) -> str:
    if len(numbers) == 0:
        return f'"{name}" has no slot that they can get to: leave open floor beside it'
    purpose, units = Purpose(slots.rows["kind"][numbers[0]]), slots.rows["thing"][numbers]
    if purpose in LINED:
        return f'no line at "{name}" was near and had room: clear floor for the lines, add slots, or lower Share'
    count, noun = (len(np.unique(units)), "prop") if purpose is Purpose.PROP else (len(numbers), NOUNS[purpose])
    return f'no {noun} was near and free, of the {count:,} at "{name}": add more, or lower Share or Duration'


def _field(call: Call, targets: np.ndarray, name: str, otherwise: int) -> np.ndarray:
    slots = call.world.part(Slots)
    numbers, values = slots.numbers_of(targets), np.full(len(targets), otherwise)
    values[numbers != NONE] = slots.rows[name][numbers[numbers != NONE]]
    return values
