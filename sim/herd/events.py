"""The discrete events of herds. Each animal has two at a time: the end of its move or stay, and its next look."""

import cmath
import math

import numpy as np

from ..floor.cells import NONE
from ..heaps import QUEUED, pop, push
from ..herd_settings import MOST_FEW
from ..jit import Row, helper, inlined, kernel
from ..paths.sight import norm
from .activities import Scratch, choose_activity, graze_on, settle, take_up, walks_to
from .cohesion import stop_following, stop_leading, track_leader, watch_herd, watch_leader
from .foraging import bite, remember
from .hexes import VIEW_CELLS, cell_at
from .moves import leave_spot, move_to
from .needs import feel
from .places import nearest_spot
from .state import DRINK, DRINKING, FOLLOW, GRAZE, JOIN, LEAD, Herds, between, note

MOST_ENTRIES = 8  # that one event makes
OVER, FULL = -1, -2  # why events have stopped, unless it is for a herd's new leader
OFF_THE_WATER = 3.0, 6.0  # lengths of its body that one goes who has drunk
ASIDE = 1.0  # radians from straight back within which it does
AT_THE_SPOT = 0.6  # m within which a body has got there
SHORT, BESIDE = 0.2, 0.55  # lengths of its body by which its muzzle may miss its place at the water


def new_scratch() -> Scratch:
    return Scratch(
        np.zeros(VIEW_CELLS, np.int64), np.zeros(VIEW_CELLS), np.zeros(MOST_FEW), np.zeros(MOST_FEW, np.int64)
    )


@kernel
def run_events(world: Herds, until: float, scratch: Scratch) -> int:
    """Gives OVER, or FULL when the entries must be taken out, or the number of a herd whose leader needs a trail."""
    age, heap, count = world.age[0], np.empty(len(world.animals), QUEUED), 0
    for index, animal in enumerate(world.animals):
        if _next_event(animal) <= until:
            push(heap, count, _next_event(animal), index)
            count += 1
    while count:
        if age.noted + MOST_ENTRIES > len(world.entries):
            return FULL
        age.now, count = max(heap[0].total, age.now), count - 1
        index = pop(heap, count)
        animal = world.animals[index]
        was_leading = animal.activity == LEAD
        _happen(world, index, scratch)
        if animal.activity == LEAD and not was_leading:  # which has changed the events of its herd
            return animal.herd
        if _next_event(animal) <= until:
            push(heap, count, _next_event(animal), index)
            count += 1
    age.now = until
    return OVER


@inlined
def _next_event(animal: Row) -> float:
    return math.inf if animal.is_away else min(animal.due, animal.looks)


@inlined
def _happen(world: Herds, index: int, scratch: Scratch) -> None:
    animal = world.animals[index]
    if animal.due <= animal.looks:
        if animal.is_moving:
            _end_move(world, index, scratch)
        else:
            _end_stay(world, index, scratch)
    elif animal.activity == LEAD:
        track_leader(world, index)
    elif animal.follows:
        watch_leader(world, index, scratch)
    else:
        watch_herd(world, index, scratch)


@helper
def _end_move(world: Herds, index: int, scratch: Scratch) -> None:
    """A body may have stopped short."""
    animal, age = world.animals[index], world.age[0]
    herd, walked = world.herds[animal.herd], age.now - animal.left
    move_to(world, index, animal.to_x, animal.to_y)
    feel(animal, age)
    animal.is_moving, animal.due = False, math.inf
    is_there = norm(animal.to_x - animal.x, animal.to_y - animal.y) <= AT_THE_SPOT
    x, y = (animal.to_x, animal.to_y) if is_there else (animal.x, animal.y)
    cell = cell_at(world.lattice, x, y)
    entry = note(world, index, cell, animal.choice)
    if animal.activity == GRAZE:
        entry.collides = world.cells[cell].holder != NONE
        if entry.collides:
            graze_on(world, index, scratch)
        else:
            entry.bite = bite(world, index, cell, min(walked, _longest_step(world, animal)))
    elif animal.activity == LEAD:
        stop_leading(world, animal)
        take_up(world, index, herd.purpose, scratch)
    elif animal.activity == FOLLOW:
        if herd.leader == NONE or not animal.follows:
            stop_following(world, index, scratch)
    elif animal.activity == JOIN:
        _go_on(world, index, scratch)
    elif _reaches_water(world, index) if animal.activity == DRINK and age.is_shot else is_there:
        settle(world, index)
    elif not (animal.activity == DRINK and _makes_way(world, index)):
        leave_spot(world, animal)
        settle(world, index)


@helper
def _reaches_water(world: Herds, index: int) -> bool:
    """At the nearest spot, which need not be its own."""
    animal = world.animals[index]
    spot = world.spots[nearest_spot(world, index, DRINKING, math.inf, 0.0)[0]]
    way = complex(animal.x - spot.x, animal.y - spot.y) / animal.length + cmath.rect(0.5, animal.heading)
    miss = way * cmath.rect(1.0, -spot.facing) - 0.5
    return miss.real > -SHORT and abs(miss.imag) < BESIDE


@inlined
def _longest_step(world: Herds, animal: Row) -> float:
    """s: a body that was held up has not grazed meanwhile."""
    return 4 * world.lattice.pitch / animal.speed


@helper
def _end_stay(world: Herds, index: int, scratch: Scratch) -> None:
    animal = world.animals[index]
    if animal.activity == DRINK:
        if animal.spot == NONE:
            take_up(world, index, DRINK, scratch)
            return
        feel(animal, world.age[0])
        animal.thirst = 0.0
        if _makes_way(world, index):
            return
    elif animal.activity == GRAZE:
        if world.age[0].now < animal.ends:
            graze_on(world, index, scratch)
            return
        remember(world, animal)
    choose_activity(world, index, scratch)


@helper
def _makes_way(world: Herds, index: int) -> bool:
    """Walk off from the water, if there is room."""
    animal = world.animals[index]
    facing = world.spots[animal.spot].facing + between(animal, -ASIDE, ASIDE)
    way = animal.length * between(animal, *OFF_THE_WATER)
    x, y = animal.x - way * math.cos(facing), animal.y - way * math.sin(facing)
    return walks_to(world, index, (x, y))


@helper
def _go_on(world: Herds, index: int, scratch: Scratch) -> None:
    """With the spell of grazing that a move has broken off, if it is not over."""
    animal = world.animals[index]
    ends = animal.ends
    if world.age[0].now < ends:
        take_up(world, index, GRAZE, scratch)
        animal.ends = ends
    else:
        choose_activity(world, index, scratch)
