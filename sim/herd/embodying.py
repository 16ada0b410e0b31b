"""Hands the animals over to their bodies, and tells the rules what those have done."""

import math

import numpy as np

from ..floor.cells import NONE
from ..jit import Rows, helper, int64, kernel
from ..paths.sight import norm
from .activities import destination, lead
from .cohesion import stop_leading
from .foraging import bite
from .hexes import cell_at, direction_of
from .moves import begin, leave_cell, leave_spot, stay
from .needs import TEMPTED, feel
from .places import put, room_near, take_away
from .state import DRINK, GRAZE, JOIN, LEAD, NO_MOVE, SHORT_REST, Herds, note, roll

MOST_TRIES = int64(20_000)  # places at which room for a body is looked for
CLEAR = 0.1  # m between the circles round two bodies
RECOVERY = 4.0  # s, at the most, for which one stands who has its legs back
LYING_LAG = 20.0  # m that one who lies counts as being further from where the herd is sent


@kernel
def put_all(world: Herds, places: np.ndarray) -> None:
    for index, place in enumerate(places):
        put(world, index, place[0], place[1])


@kernel
def embody(world: Herds, starts: np.ndarray) -> None:
    """Put each at its (A, 2) start, or for NaN where there is room near where it is, or near its companion."""
    world.age[0].is_shot, longest = True, 0.0
    for index, animal in enumerate(world.animals):
        longest = max(longest, animal.length)
        take_away(world, index)
        if not math.isnan(starts[index, 0]):
            put(world, index, starts[index, 0], starts[index, 1])
    for is_kept in (False, True):
        for index, animal in enumerate(world.animals):
            if animal.square == NONE and (animal.companion != NONE) == is_kept:
                near = world.animals[animal.companion if is_kept else index]
                gap = (animal.length + (near.length if is_kept else longest)) / 2 + CLEAR
                x, y = room_near(world, index, near.x, near.y, gap, MOST_TRIES)
                put(world, index, animal.x if math.isnan(x) else x, animal.y if math.isnan(x) else y)
    for index, animal in enumerate(world.animals):
        leave_cell(world, animal)
        if not math.isnan(starts[index, 0]):  # its way, and that of a leader, is of another place
            animal.follows = False
            if animal.activity == LEAD:
                stop_leading(world, animal)
    for index, animal in enumerate(world.animals):
        _resume(world, index, not math.isnan(starts[index, 0]) or animal.companion != NONE)


@helper
def _resume(world: Herds, index: int, is_moved: bool) -> None:
    """What cannot go on is due at once, and so is begun again or chosen anew."""
    animal, now = world.animals[index], world.age[0].now
    cell = cell_at(world.lattice, animal.x, animal.y)
    if animal.activity == GRAZE and world.cells[cell].holder == NONE:
        animal.is_moving = False
        note(world, index, cell, NO_MOVE).bite = bite(world, index, cell, 0.0)
        stay(world, animal, (animal.due - now) * roll(animal))
    elif animal.activity in (GRAZE, DRINK) or (is_moved and (animal.is_moving or animal.activity >= JOIN)):
        begin(world, index, animal.activity if animal.activity == GRAZE or not is_moved else SHORT_REST)
        animal.due = now
    elif animal.is_moving:
        animal.due = math.inf
    elif is_moved:
        leave_spot(world, animal)


@kernel
def sense_bodies(world: Herds, bodies: Rows, rows: np.ndarray, is_there: np.ndarray, is_away: np.ndarray) -> None:
    """`rows` has each animal's among the bodies. One who `is_away` does something else, and drops what it was doing."""
    for index, animal in enumerate(world.animals):
        body, herd = bodies[rows[index]], world.herds[animal.herd]
        if is_there[index]:
            put(world, index, body.x, body.y)
            region = world.footings[animal.herd, cell_at(world.lattice, body.x, body.y)].region
            animal.region = animal.region if region == NONE else region  # as after a drop, or a ride
            animal.heading, animal.direction = (
                body.heading,
                direction_of(math.cos(body.heading), math.sin(body.heading)),
            )
        else:
            take_away(world, index)
        if animal.activity == LEAD:
            ahead = min(norm(animal.to_x - body.x, animal.to_y - body.y) / (animal.speed * herd.aim_period), 1.0)
            herd.lead_x, herd.lead_y, herd.lead_vx, herd.lead_vy = body.x, body.y, body.vx * ahead, body.vy * ahead
        if is_away[index] and not animal.is_away:
            _break_off(world, index)
        elif animal.is_away and not is_away[index]:
            stay(world, animal, RECOVERY * roll(animal))
        animal.is_away = is_away[index]


@helper
def _break_off(world: Herds, index: int) -> None:
    animal = world.animals[index]
    if animal.activity == LEAD:
        stop_leading(world, animal)
    begin(world, index, SHORT_REST)
    stay(world, animal, RECOVERY * roll(animal))


@kernel
def send_herd(world: Herds, animals: np.ndarray, purpose: int, places: np.ndarray) -> bool:
    """Have the best placed of some animals of one herd lead it: to its (N, 2) place, or for NaN to what it knows of."""
    herd, best, least, end = world.herds[world.animals[animals[0]].herd], NONE, math.inf, (0.0, 0.0)
    for number, index in enumerate(animals):
        animal, x, y = world.animals[index], places[number, 0], places[number, 1]
        if math.isnan(x):
            x, y, _ = destination(world, index, purpose)
        way = norm(x - animal.x, y - animal.y) + LYING_LAG * animal.lies
        if way < least:
            best, least, end = index, way, (x, y)
    if best == NONE:
        return False
    if herd.leader != NONE:
        _break_off(world, herd.leader)
    lead(world, best, purpose, *end)
    for index in range(herd.first, herd.end):
        animal = world.animals[index]
        feel(animal, world.age[0])
        if purpose == DRINK:
            animal.thirst = max(animal.thirst, TEMPTED * (herd.drinks > 0))
        elif animal.activity == DRINK and (animal.is_moving or animal.spot == NONE):  # it would not come until it had
            _break_off(world, index)
    return True
