"""Rides on escalators and moving walkways. Each is settled as it begins: a walk on, an even stretch, and a walk off.

A way is a distance in plan along the belt, from the comb at its entry.
"""

import math

from ..belts import APPROACH, TREAD
from ..jit import Row, helper
from ..paths.links import ON_TREADS, belt_axis, belt_height
from ..scalars import clamp
from ..settings import WALKING_SPEED

ABOARD = 0.7  # m inside each comb, between which the speed is even
SLOWEST, FASTEST = 0.7, 2.0  # m/s at which anyone walks on and off
BRISK = 0.65  # the least share of their pace at which people walk on, on average
LINING_UP = 0.6  # the share of that time in which they come to the belt's middle
FILE = 1.5  # times the sum of their radii that riders keep between their middles
FEWEST_TREADS = 2  # from one rider to the next
SOONEST = 0.9  # seconds from one rider to the next
EARLY = 0.4  # seconds before its time at which the next is called, as it takes a moment to step up


@helper
def board(link: Row, lane: Row, ride: Row, body: Row, pace: float, seconds: float) -> None:
    """Settle a ride, whose first step is set, behind the last one on its lane. `seconds` are those of a step."""
    (x, y, run), time, pace = belt_axis(link), ride.first * seconds, clamp(pace, SLOWEST, FASTEST)
    way, push, even = _way_of(link, body.x, body.y), body.vx * x + body.vy * y, run - 2 * ABOARD
    speed = link.speed + link.is_walked * pace * (ON_TREADS if abs(link.exit[2] - link.entry[2]) > TREAD else 1.0)
    gap = TREAD * max(round(FILE * (body.radius + max(lane.radius, body.radius)) / TREAD), FEWEST_TREADS)
    aboard = time + _walking_on(way, push, speed, pace)
    if lane.speed > 0:
        behind = lane.aboard + max(gap / lane.speed, SOONEST)
        aboard = max(aboard, behind)
        speed = min(speed, even / max(behind + even / lane.speed - aboard, seconds))  # nobody overtakes
    if not link.is_walked:  # as the middle of a tread comes by
        treads = round((link.phase + link.speed * aboard - ABOARD) / TREAD)
        aboard, speed = (ABOARD - link.phase + TREAD * treads) / link.speed, link.speed
        aboard += TREAD / speed * (aboard - time < (ABOARD - way) / pace)
    ride.way, ride.push, ride.drift = way, min(push, 3 * (ABOARD - way) / (aboard - time)), body.vy * x - body.vx * y
    ride.aboard, ride.leaving, ride.speed = aboard - time, aboard - time + even / speed, speed
    _walk_off(link, lane, ride, pace, seconds)
    lane.aboard, lane.speed, lane.radius = aboard, speed, body.radius
    notice = _walking_on(-APPROACH, 0.0, speed, WALKING_SPEED) + EARLY
    lane.follow_at = max(time + SOONEST, aboard + gap / speed - notice)


@helper
def on_belt(link: Row, ride: Row, step: int, seconds: float) -> tuple[float, float, float]:
    """Where a rider's feet are."""
    (x, y, run), time, whole = belt_axis(link), (step - ride.first) * seconds, ride.steps * seconds
    way, aside = ABOARD + ride.speed * (time - ride.aboard), 0.0
    if time < ride.aboard:
        way = _eased(ride.way, ride.push, ABOARD, ride.speed, time, ride.aboard)
        beside, span = (
            _aside_of(link, link.start[0] + ride.miss_x, link.start[1] + ride.miss_y),
            LINING_UP * ride.aboard,
        )
        aside = _eased(beside, ride.drift, 0.0, 0.0, min(time, span), span)
    elif time > ride.leaving:
        last, since, span = _way_of(link, link.end[0], link.end[1]), time - ride.leaving, whole - ride.leaving
        way = _eased(run - ABOARD, ride.speed, last, ride.pace, since, span)
        aside = _eased(0.0, 0.0, _aside_of(link, link.end[0], link.end[1]), 0.0, since, span)
    return link.entry[0] + way * x - aside * y, link.entry[1] + way * y + aside * x, belt_height(link, way)


@helper
def _walk_off(link: Row, lane: Row, ride: Row, pace: float, seconds: float) -> None:
    """Settle when a rider lands and how fast: no sooner than the one before is out of its way."""
    rest = max(_way_of(link, link.end[0], link.end[1]) - belt_axis(link)[2], 0.0) + ABOARD
    span = max(2 * rest / (ride.speed + pace), lane.cleared - ride.first * seconds - ride.leaving)
    span = min(span, 2 * rest / (ride.speed + SLOWEST))
    ride.steps, ride.pace = math.ceil((ride.leaving + span) / seconds), 2 * rest / span - ride.speed
    lane.cleared = (ride.first + ride.steps) * seconds + FEWEST_TREADS * TREAD / ride.pace


@helper
def _walking_on(way: float, push: float, speed: float, pace: float) -> float:
    """Seconds until one is aboard, if nobody is ahead."""
    return (ABOARD - way) / max((push + speed) / 2, BRISK * pace)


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
