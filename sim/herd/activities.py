"""An animal's choice of its next activity, and the beginning of each. One who has far to go for it leads the herd."""

import math
from typing import NamedTuple

import numpy as np

from ..floor.cells import NONE
from ..grazing import HOUR
from ..jit import Row, helper, inlined, int64
from ..paths.sight import norm
from .foraging import best_site, choose_cell, drawn
from .hexes import middle_of
from .moves import begin, head_up, leave_spot, set_off, stay
from .needs import (
    PAUSING,
    SIPPING,
    THIRSTY,
    feel,
    is_night,
    odds_of_drinking,
    odds_of_grazing,
    odds_of_ruminating,
    odds_of_sleeping,
)
from .places import nearest_spot, room_near
from .state import (
    DRINK,
    DRINKING,
    FEEDING,
    FOLLOW,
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

SETTLING = 1800.0  # s after a leader's arrival, or the last wait for water, for which no other sets off
BOLD_FEW = 8  # animals: in a larger herd each is less bold, so that it moves on no more often
BETTER = 1.15  # times the worth of its grass that a site must have
PARCHED = 2 * THIRSTY  # from which one goes far for water at night too, and alone if it cannot lead
KEEN = 2.5  # times as far as usual that a thirsty one goes on its own
PALLING = 0.2 / HOUR  # share by which the grass where the herd is loses its appeal, each second
QUEUING = 8.0  # s after which one who found no room at the water, or could not get to it, thinks again
TRIES = int64(60)  # places at which room is looked for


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
    can_go = animal.thirst >= (THIRSTY if may_lead(world, animal) and not is_night(age) else PARCHED)
    keenness = KEEN if animal.thirst >= THIRSTY else 1.0 * (animal.thirst >= SIPPING)
    within = math.inf if can_go else keenness * nearby(world.herds[animal.herd])
    can_drink = nearest_spot(world, index, DRINKING, within, 0.0)[0] != NONE
    odds[GRAZE], odds[DRINK] = odds_of_grazing(animal, age), odds_of_drinking(animal, age) * can_drink
    odds[RUMINATE], odds[SHORT_REST] = odds_of_ruminating(animal), PAUSING
    odds[LONG_REST] = odds_of_sleeping(animal, age)
    activity = drawn(animal, odds)
    if not (may_lead(world, animal) and _leads_off(world, index, activity)):
        take_up(world, index, activity, scratch)


@helper
def _leads_off(world: Herds, index: int, activity: int) -> bool:
    animal = world.animals[index]
    herd = world.herds[animal.herd]
    boldness = herd.boldness * min(BOLD_FEW / herd.present, 1.0) * (activity != GRAZE or not is_night(world.age[0]))
    if activity in (RUMINATE, SHORT_REST) or (activity != DRINK and roll(animal) >= boldness):
        return False
    x, y, worth = destination(world, index, activity)
    is_better = worth > BETTER * animal.worth * (1 - PALLING * (world.age[0].now - herd.settled))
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
    spot = nearest_spot(world, index, DRINKING if activity == DRINK else RESTING, math.inf, 0.0)[0]
    return (world.spots[spot].x, world.spots[spot].y, math.inf) if spot != NONE else (math.nan, math.nan, math.nan)


@helper
def lead(world: Herds, index: int, purpose: int, x: float, y: float) -> None:
    """Set off, and have the rest of the herd watch."""
    animal, now = world.animals[index], world.age[0].now
    herd = world.herds[animal.herd]
    begin(world, index, LEAD)
    set_off(world, animal, (x, y), head_up(animal, herd), LONG_MOVE)
    herd.leader, herd.purpose, herd.way = index, purpose, math.nan
    herd.course = math.atan2(y - animal.y, x - animal.x)
    herd.lead_x, herd.lead_y, herd.lead_vx, herd.lead_vy = animal.x, animal.y, 0.0, 0.0
    for other in world.animals[herd.first : herd.end]:
        other.follows = other.companion == NONE and other.region == animal.region
        other.looks = now + herd.leader_period * roll(other)
        if other.activity == FOLLOW and not (other.follows or other.is_moving):  # it was waiting on the last one
            other.due = now
    animal.follows, animal.looks = False, now + herd.aim_period


@helper
def take_up(world: Herds, index: int, activity: int, scratch: Scratch) -> None:
    """Begin an activity where the animal is, or on a spot nearby. With no room at the water, it grazes for a little."""
    animal = world.animals[index]
    herd = world.herds[animal.herd]
    now, spell, spot = world.age[0].now, herd.graze_time, NONE
    leave_spot(world, animal)
    if activity == LONG_REST:
        spot = nearest_spot(world, index, RESTING, nearby(herd), animal.length / 2)[0]
    elif activity == DRINK:
        water = nearest_spot(world, index, DRINKING, math.inf, 0.0)[1]
        spot = nearest_spot(world, index, DRINKING, water + nearby(herd), animal.length / 2)[0]
        if spot == NONE:
            activity, spell, herd.settled = GRAZE, QUEUING, now if water < math.inf else herd.settled
    begin(world, index, activity)
    animal.ends = now + about(animal, spell) * (activity == GRAZE)
    if activity == GRAZE:
        graze_on(world, index, scratch)
    elif spot != NONE:
        world.spots[spot].holder, animal.spot = index, spot
        set_off(world, animal, (world.spots[spot].x, world.spots[spot].y), head_up(animal, herd), LONG_MOVE)
    else:
        settle(world, index)


@helper
def settle(world: Herds, index: int) -> None:
    """Stay for the length of any activity but grazing."""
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
    if choose_cell(world, index, scratch.seen, scratch.odds):
        return
    spot = nearest_spot(world, index, FEEDING, math.inf, 0.0)[0]
    if spot == NONE or roll(animal) < 0.5 or not walks_to(world, index, (world.spots[spot].x, world.spots[spot].y)):
        animal.worth *= 0.5
        begin(world, index, SHORT_REST)
        settle(world, index)


@helper
def walks_to(world: Herds, index: int, place: tuple[float, float]) -> bool:
    """Set off with the head up to where there is room near a place, unless there is none or it is there."""
    animal = world.animals[index]
    herd = world.herds[animal.herd]
    x, y = room_near(world, index, place[0], place[1], herd.herd_near, TRIES)
    if not norm(x - animal.x, y - animal.y) > herd.herd_near:
        return False
    begin(world, index, JOIN)
    set_off(world, animal, (x, y), head_up(animal, herd), FOR_HERD)
    return True
