"""An animal's choice of its next activity, and the beginning of each. One who has far to go for it leads the herd."""

import math
from typing import NamedTuple

import numpy as np

from ..floor.cells import NONE
from ..grazing import HOUR
from ..jit import Row, helper, inlined
from ..paths.sight import norm
from .foraging import best_site, choose_cell, drawn
from .hexes import middle_of
from .moves import begin, head_up, set_off, stay
from .needs import PAUSING, THIRSTY, feel, odds_of_drinking, odds_of_grazing, odds_of_ruminating, odds_of_sleeping
from .places import nearest_spot, room_near
from .state import (
    DRINK,
    DRINKING,
    FEEDING,
    FOR_HERD,
    GRAZE,
    JOIN,
    LEAD,
    LONG_MOVE,
    LONG_REST,
    RESTING,
    RUMINATE,
    SHORT_REST,
    Herds,
    about,
    roll,
)

SETTLING = 900.0  # s after a leader's arrival for which no other sets off
PARCHED = 2 * THIRSTY  # from which one goes to water alone, if it cannot lead
PALLING = 0.15 / HOUR  # share by which the grass where the herd is loses its appeal, each second
QUEUING = 8.0  # s after which one who found no room at the water looks again
TRIES = np.int64(60)  # places at which room is looked for


class Scratch(NamedTuple):
    seen: np.ndarray  # (VIEW_CELLS,) cells
    odds: np.ndarray  # (VIEW_CELLS,)
    gaps: np.ndarray  # (MOST_FEW,) m
    others: np.ndarray  # (MOST_FEW,) animals


@inlined
def nearby(herd: Row) -> float:
    """m that an animal goes on its own."""
    return herd.leader_far + herd.slack


@inlined
def may_lead(world: Herds, animal: Row) -> bool:
    herd = world.herds[animal.herd]
    is_free = herd.leader == NONE and world.age[0].now >= herd.settled + SETTLING
    return is_free and animal.companion == NONE and not animal.follows


@helper
def choose_activity(world: Herds, index: int, scratch: Scratch) -> None:
    animal, age, odds = world.animals[index], world.age[0], scratch.odds[: LONG_REST + 1]
    feel(animal, age)
    water = nearest_spot(world, index, DRINKING, False)[1]
    is_near = water < nearby(world.herds[animal.herd])
    can_drink = is_near or (water < math.inf and (may_lead(world, animal) or animal.thirst >= PARCHED))
    odds[GRAZE], odds[DRINK] = odds_of_grazing(animal, age), odds_of_drinking(animal, age, is_near) * can_drink
    odds[RUMINATE], odds[SHORT_REST] = odds_of_ruminating(animal), PAUSING
    odds[LONG_REST] = odds_of_sleeping(animal, age)
    activity = drawn(animal, odds)
    if not (may_lead(world, animal) and _leads_off(world, index, activity)):
        take_up(world, index, activity, scratch)


@helper
def _leads_off(world: Herds, index: int, activity: int) -> bool:
    animal = world.animals[index]
    herd = world.herds[animal.herd]
    if activity in (RUMINATE, SHORT_REST) or (activity != DRINK and roll(animal) >= herd.boldness):
        return False
    x, y, worth = destination(world, index, activity)
    is_better = worth > animal.worth * (1 - PALLING * (world.age[0].now - herd.settled))
    if not (is_better and norm(x - animal.x, y - animal.y) >= nearby(herd)):
        return False
    lead(world, index, activity, x, y)
    return True


@helper
def destination(world: Herds, index: int, activity: int) -> tuple[float, float, float]:
    """The best site in its memory, or the nearest water or resting place, with its worth; NaN if there is none."""
    animal = world.animals[index]
    if activity == GRAZE:
        site, worth = best_site(world, animal, nearby(world.herds[animal.herd]))
        x, y = middle_of(world.lattice, site)
        return (x, y, worth) if site != NONE else (math.nan, math.nan, math.nan)
    spot = nearest_spot(world, index, DRINKING if activity == DRINK else RESTING, False)[0]
    return (world.spots[spot].x, world.spots[spot].y, math.inf) if spot != NONE else (math.nan, math.nan, math.nan)


@helper
def lead(world: Herds, index: int, purpose: int, x: float, y: float) -> None:
    """Set off, and have the rest of the herd watch."""
    animal, now = world.animals[index], world.age[0].now
    herd = world.herds[animal.herd]
    begin(world, index, LEAD)
    set_off(world, animal, (x, y), head_up(animal, herd), LONG_MOVE)
    herd.leader, herd.purpose, herd.is_cued, herd.way = index, purpose, False, math.nan
    herd.lead_x, herd.lead_y, herd.lead_vx, herd.lead_vy = animal.x, animal.y, 0.0, 0.0
    for other in world.animals[herd.first : herd.end]:
        other.follows = other.companion == NONE and other.region == animal.region
        other.looks = now + herd.leader_period * roll(other)
    animal.follows, animal.looks = False, now + herd.aim_period


@helper
def take_up(world: Herds, index: int, activity: int, scratch: Scratch) -> None:
    """Begin an activity where the animal is, or on a spot nearby."""
    animal = world.animals[index]
    herd = world.herds[animal.herd]
    begin(world, index, activity)
    animal.ends = world.age[0].now + about(animal, herd.graze_time) * (activity == GRAZE)
    if activity == GRAZE:
        graze_on(world, index, scratch)
    elif activity in (DRINK, LONG_REST):
        spot, way = nearest_spot(world, index, DRINKING if activity == DRINK else RESTING, True)
        if spot != NONE and (activity == DRINK or way < nearby(herd)):
            world.spots[spot].holder, animal.spot = index, spot
            set_off(world, animal, (world.spots[spot].x, world.spots[spot].y), head_up(animal, herd), LONG_MOVE)
        else:
            settle(world, index)
    else:
        settle(world, index)


@helper
def settle(world: Herds, index: int) -> None:
    """Stay for the length of any activity but grazing. One who would drink and has no spot waits for one."""
    animal = world.animals[index]
    herd, activity = world.herds[animal.herd], animal.activity
    animal.lies = activity in (RUMINATE, LONG_REST) and roll(animal) < herd.lying
    seconds = herd.chew_time if activity == RUMINATE else herd.sleep_time if activity == LONG_REST else herd.pause_time
    if activity == DRINK:
        seconds = QUEUING if animal.spot == NONE else herd.drink_time
    stay(world, animal, about(animal, seconds))


@helper
def graze_on(world: Herds, index: int, scratch: Scratch) -> None:
    """One who sees no free grass walks to where there is room, or to the nearest grass that it knows, or else rests."""
    animal = world.animals[index]
    herd = world.herds[animal.herd]
    if choose_cell(world, index, scratch.seen, scratch.odds):
        return
    spot, way = nearest_spot(world, index, FEEDING, False)
    x, y = (world.spots[spot].x, world.spots[spot].y) if spot != NONE else (animal.x, animal.y)
    if roll(animal) < 0.5 and way < math.inf:
        x, y = room_near(world, index, x, y, herd.herd_near, TRIES)
        if norm(x - animal.x, y - animal.y) > herd.herd_near:
            begin(world, index, JOIN)
            set_off(world, animal, (x, y), head_up(animal, herd), FOR_HERD)
            return
    animal.worth *= 0.5
    begin(world, index, SHORT_REST)
    settle(world, index)
