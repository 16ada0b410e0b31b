"""Rides on escalators and moving walkways. Each is settled as it begins: a walk on, an even stretch, and a walk off.

A way is a distance in plan along the belt, from the comb at its entry.
"""

import math

from ..belts import TREAD
from ..jit import Row, helper
from ..paths.links import ON_TREADS, belt_axis, belt_height
from ..scalars import clamp

ABOARD = 0.5  # m inside each comb, between which the speed is even
SLOWEST, FASTEST = 0.7, 2.0  # m/s at which anyone walks on and off
BRISK = 0.8  # the share of their pace that those who set off from a stand soon have
FILE = 1.5  # times the sum of their radii that riders keep between their middles
FEWEST_TREADS = 2  # from one rider to the next
SOONEST = 0.9  # seconds from one person's setting off to the next one's


@helper
def board(link: Row, lane: Row, ride: Row, body: Row, pace: float, seconds: float) -> None:
    """Settle a ride, whose first step is set, behind the last one on its lane. `seconds` are those of a step."""
    (x, y, run), time, pace = belt_axis(link), ride.first * seconds, clamp(pace, SLOWEST, FASTEST)
    way, push = _way_of(link, body.x, body.y), max(body.vx * x + body.vy * y, 0.0)
    speed = link.speed + link.is_walked * pace * (ON_TREADS if abs(link.exit[2] - link.entry[2]) > TREAD else 1.0)
    gap = TREAD * max(round(FILE * (body.radius + max(lane.radius, body.radius)) / TREAD), FEWEST_TREADS)
    usual = time + 2 * (ABOARD - way) / (max(push, BRISK * pace) + speed)
    aboard = usual if lane.speed == 0 else max(usual, lane.aboard + gap / lane.speed)
    if not link.is_walked:  # as the middle of a tread comes by
        aboard = (ABOARD - link.phase + TREAD * round((link.phase + speed * aboard - ABOARD) / TREAD)) / speed
        aboard += TREAD / speed * (aboard < (time + usual) / 2)
    elif lane.speed > 0:  # nobody overtakes
        speed = max(min(speed, (run - gap) / max(_passing(lane, run) - aboard, seconds)), link.speed)
    ride.way, ride.push, ride.speed, ride.pace = way, min(push, 2 * (ABOARD - way) / (aboard - time)), speed, pace
    ride.aboard, ride.leaving = aboard - time, aboard - time + (run - 2 * ABOARD) / speed
    rest = _way_of(link, link.end[0], link.end[1]) - run + ABOARD
    ride.steps = math.ceil((ride.leaving + 2 * max(rest, ABOARD) / (speed + pace)) / seconds)
    lane.aboard, lane.speed, lane.radius = aboard, speed, body.radius
    lane.follow_at = max(time + SOONEST, aboard + gap / speed - 2 * (ABOARD - way) / (BRISK * pace + speed) - seconds)


@helper
def on_belt(link: Row, ride: Row, step: int, seconds: float) -> tuple[float, float, float]:
    """Where a rider's feet are."""
    (x, y, run), time, whole = belt_axis(link), (step - ride.first) * seconds, ride.steps * seconds
    way, aside = ABOARD + ride.speed * (time - ride.aboard), 0.0
    if time < ride.aboard:
        way = _eased(ride.way, ride.push, ABOARD, ride.speed, time, ride.aboard)
        beside = _aside_of(link, link.start[0] + ride.miss_x, link.start[1] + ride.miss_y)
        aside = beside * (1 - clamp(1 - way / min(ride.way, -TREAD), 0.0, 1.0)) ** 2
    elif time > ride.leaving:
        last, since, span = _way_of(link, link.end[0], link.end[1]), time - ride.leaving, whole - ride.leaving
        way = _eased(run - ABOARD, ride.speed, last, ride.pace, since, span)
        aside = _eased(0.0, 0.0, _aside_of(link, link.end[0], link.end[1]), 0.0, since, span)
    return link.entry[0] + way * x - aside * y, link.entry[1] + way * y + aside * x, belt_height(link, way)


@helper
def _passing(lane: Row, way: float) -> float:
    """The time at which the last rider is as far beyond where it got aboard."""
    return lane.aboard + way / lane.speed


@helper
def _way_of(link: Row, x: float, y: float) -> float:
    ahead_x, ahead_y, _ = belt_axis(link)
    return (x - link.entry[0]) * ahead_x + (y - link.entry[1]) * ahead_y


@helper
def _aside_of(link: Row, x: float, y: float) -> float:
    """How far a point is to the left of the belt's middle."""
    ahead_x, ahead_y, _ = belt_axis(link)
    return (y - link.entry[1]) * ahead_x - (x - link.entry[0]) * ahead_y


@helper
def _eased(start: float, first: float, end: float, last: float, time: float, span: float) -> float:
    """The cubic from a start to an end, with a first and a last speed."""
    share, rest = time / span, 1 - time / span
    return start + (end - start) * share * share * (1 + 2 * rest) + time * rest * (first * rest - last * share)
