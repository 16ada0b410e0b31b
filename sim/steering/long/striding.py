"""A step's movement among long bodies: each takes the velocity and the turn nearest its own that run into nothing."""

import math

import numpy as np

from ...jit import Row, Rows, helper, inlined, kernel
from ...paths.sight import norm
from ...scalars import clamp
from ..grid import Grid, within_gap
from ..movement import BODY_EASE, WALL_EASE
from ..spacing import KEEP_UP
from ..state import NO_LINK, SETTLED, WALKING, Ground, People, agreement, is_in_the_way
from .arcs import BACKING, drift_of, is_shuffling, most_turning, stride
from .limits import (
    LIMIT,
    MOST_LIMITS,
    Motion,
    add_limit,
    limit_by_body,
    limit_by_walls,
    nearest_within,
    share_within,
    to_ground,
    to_own,
)
from .spines import distance_of, length_of, pair_of

ROOM = 0.1  # m that one leaves to another who goes first, who may take them: so no arch stands in a gate
NUDGING = 1.0  # seconds for which a walker is held up before those who stand make room
NEARLY = 15.0  # of its radii from its goal, within which they do not: it stops short instead
SLACK = 0.02  # m/s by which a limit may be passed
LURCH = 0.3  # m/s by which its drive may be ahead of the speed that it is held to
LEAST_EASE = 2.5  # steps over which a gap may close, as two may be closing it
SHORT = 0.3  # m from what leaves it no room at its goal, at which it stops
FREELY = 0.5  # share of the motion that it wants, above which nothing holds it up
GETTING_ON = 0.25  # share of its pace along its course
ROUNDABOUT = 0.25  # of a second that counts as futile while it moves freely but does not get on, at 1 m/s or more
FORGETTING = 2.0  # futile seconds that a second of getting on makes up for
MOST_FUTILE = 6.0  # seconds
ABAFT = -0.2  # the cosine from its heading to a wish that it backs toward, if it has no room to turn
BALKING = 1.0  # seconds before it does
WEDGED, TUCKING = 5.0, 4.0  # seconds: that walls alone hold it up before its ends give, and over which those do


@kernel
def find_strides(
    rows: np.ndarray, ground: Ground, people: People, spines: Rows, grid: Grid, seconds: float
) -> np.ndarray:
    """Put each one's in its `next`, where discs have theirs already. Gives those who may then overlap something."""
    limits, found = np.empty(MOST_LIMITS, LIMIT), np.empty(len(spines) + 1, np.uint32)
    close, total = np.empty(len(rows), np.uint32), 0
    for row in rows:
        body, manner, mind, spine = people.bodies[row], people.manners[row], people.minds[row], spines[row]
        wanted = Motion(mind.next_x, mind.next_y, 0.0)
        if spine.half:
            wanted = stride(body, manner, mind, people.intents[row], spine, seconds)
        speed, ease = norm(wanted.ahead, wanted.aside) + abs(wanted.swing), max(BODY_EASE, LEAST_EASE * seconds)
        reach = ROOM + SHORT + speed * ease
        near = found[: within_gap(grid, body, spine.half + reach, found)]
        bodies = _among_bodies(limits, people, spines, row, near, (reach, ease))
        if bodies == 0 and spine.half == 0:
            continue
        count = limit_by_walls(limits, bodies, ground, body, mind, spine, SHORT + speed * WALL_EASE)
        for limit in limits[bodies:count]:
            limit.most = max(limit.gap, 0.0) / max(WALL_EASE, ease)
        motion = _within(limits, count, body, spine, wanted)
        mind.next_x, mind.next_y = to_ground(spine, motion.ahead, motion.aside)
        if spine.half:
            _take_stock(body, manner, mind, spine, (wanted, motion), seconds)
            _heed_walls(limits[bodies:count], body, mind, spine, seconds)
        close[total], total = row, total + (count > 0)
    return close[:total]


@helper
def _among_bodies(
    limits: Rows, people: People, spines: Rows, row: int, near: np.ndarray, ranges: tuple[float, float]
) -> int:
    """`ranges` has the gap within which a body limits, and the seconds over which that may close."""
    body, mind, spine, count, (reach, ease) = people.bodies[row], people.minds[row], spines[row], 0, ranges
    spine.is_barred, spine.is_met, spine.is_first = False, False, True
    for index in near:
        other, first = people.bodies[index], count
        if index == row or spine.half + spines[index].half == 0 or not is_in_the_way(other):
            continue
        pair, touch = pair_of(other.x - body.x, other.y - body.y, spine, spines[index]), body.radius + other.radius
        count = limit_by_body(limits, count, spine, pair, touch, reach)
        room = ROOM if count > first and _lets_by(people, row, index) else 0.0
        if _least_gap(limits[first:count]) < 2 * ROOM:
            spine.is_first &= other.status == WALKING and _lets_by(people, index, row)
        ahead, aside = to_own(spine, other.vx, other.vy)
        for limit in limits[first:count]:
            leaving = KEEP_UP * max(limit.ahead * ahead + limit.aside * aside, 0.0)
            limit.most = leaving + (max(limit.gap, 0.0) - room) / ease
        if other.status == SETTLED and mind.sees_end and _least_gap(limits[first:count]) < reach - ROOM:
            spine.is_met = True
            there = pair_of(other.x - mind.end_x, other.y - mind.end_y, spine, spines[index])
            spine.is_barred |= distance_of(there) < touch
    return count


@inlined
def _lets_by(people: People, row: int, index: int) -> bool:
    """Whether an agent leaves room to another: who claims it, walks where it stands, or is ahead of it in a stream."""
    body, manner, other, theirs = people.bodies[row], people.manners[row], people.bodies[index], people.manners[index]
    if other.status != WALKING:
        return False
    if body.status != WALKING:
        return people.minds[index].blocked > NUDGING and not is_nearly_there(other, people.minds[index])
    if manner.giving_way != theirs.giving_way:
        return manner.giving_way > theirs.giving_way
    if agreement(manner, theirs) <= 0:
        return theirs.claim > manner.claim
    x, y = manner.course_x + theirs.course_x, manner.course_y + theirs.course_y
    return (other.x - body.x) * x + (other.y - body.y) * y > 0


@helper
def _within(limits: Rows, count: int, body: Row, spine: Row, wanted: Motion) -> Motion:
    """It leaves room to others where it can, but runs into nothing for that."""
    drift = drift_of(body, spine, wanted) if spine.half else 0.0
    for limit in limits[:count]:
        limit.swing += drift * limit.aside
    if spine.half and count:
        swing = max(most_turning(length_of(body, spine), wanted.ahead) * spine.half, abs(wanted.swing))
        for sign in (-1.0, 1.0):
            count = add_limit(limits, count, Motion(0.0, 0.0, sign), swing)
            count = add_limit(limits, count, Motion(0.0, sign, 0.0), max(BACKING, abs(wanted.aside)))
    ahead, aside, swing = nearest_within(limits, count, spine, wanted)
    ahead = clamp(ahead, min(wanted.ahead, -BACKING), max(wanted.ahead, 0.0) + BACKING) if spine.half else ahead
    for limit in limits[:count]:
        limit.most = max(limit.most, 0.0)
    motion = nearest_within(limits, count, spine, Motion(ahead, aside, swing))
    share = share_within(limits, count, motion, SLACK)
    return Motion(share * motion.ahead, share * (motion.aside + drift * motion.swing), share * motion.swing)


@helper
def _take_stock(body: Row, manner: Row, mind: Row, spine: Row, motions: tuple[Motion, Motion], seconds: float) -> None:
    """Note what has become of the motion that it wanted."""
    wanted, motion = motions
    spine.next_turn, held_back = motion.swing / spine.half, max(wanted.ahead - max(motion.ahead, 0.0) - LURCH, 0.0)
    mind.turning = spine.next_turn
    mind.drive_x, mind.drive_y = mind.drive_x - held_back * spine.way_x, mind.drive_y - held_back * spine.way_y
    wish, turns = norm(mind.wish_x, mind.wish_y), motion.swing * wanted.swing > FREELY * wanted.swing**2
    if body.status != WALKING:
        spine.balked = spine.balked + seconds if not (math.isnan(spine.facing) or turns) else 0.0
        spine.futile, spine.thwarted, spine.is_backing = 0, 0, False
        return
    is_free = motion.ahead * wanted.ahead > FREELY * wanted.ahead**2 and wish > FREELY * mind.pace
    if mind.next_x * manner.course_x + mind.next_y * manner.course_y >= GETTING_ON * mind.pace or mind.standoff > 0:
        lost = -FORGETTING * seconds
    elif is_free and not is_shuffling(body, manner, mind):  # coming round is no jam
        lost = ROUNDABOUT * min(mind.pace, 1.0) * seconds
        mind.stuck = max(mind.stuck - (1 - ROUNDABOUT) * seconds, 0.0)
    else:
        lost = seconds
    spine.futile = clamp(spine.futile + lost, 0.0, MOST_FUTILE)
    counts = lost > 0 and (spine.is_met or is_nearly_there(body, mind))
    spine.thwarted = max(spine.thwarted + (lost if counts else -abs(lost) / FORGETTING), 0.0)
    is_abaft = to_own(spine, mind.wish_x, mind.wish_y)[0] < ABAFT * wish and not is_shuffling(body, manner, mind)
    spine.balked = max(spine.balked + (-seconds / 2 if turns else seconds), 0.0) if is_abaft else 0.0
    spine.is_backing = is_abaft and (spine.is_backing or spine.balked >= BALKING)


@helper
def _heed_walls(walls: Rows, body: Row, mind: Row, spine: Row, seconds: float) -> None:
    """A route is planned for a body's width. So its ends give at a bend that is too tight, and at a link's brink."""
    left = norm(mind.end_x - body.x, mind.end_y - body.y) if mind.sees_end else math.inf
    is_wedged = spine.is_first and spine.futile >= MOST_FUTILE and not spine.is_backing and _least_gap(walls) < ROOM
    is_at_link = mind.link != NO_LINK and left < length_of(body, spine)
    spine.wedged = clamp(spine.wedged + (seconds if is_wedged else -seconds), 0.0, WEDGED + TUCKING)
    spine.wedged = WEDGED + TUCKING if is_at_link else spine.wedged
    spine.tuck = max(spine.wedged - WEDGED, 0.0) / TUCKING
    ahead, aside = to_own(spine, mind.end_x - body.x, mind.end_y - body.y)
    for wall in walls if left < spine.half + SHORT else walls[:0]:
        spine.is_barred |= wall.gap < SHORT / 2 and wall.ahead * ahead + wall.aside * aside > wall.gap


@inlined
def is_nearly_there(body: Row, mind: Row) -> bool:
    return mind.sees_end and norm(mind.end_x - body.x, mind.end_y - body.y) < NEARLY * body.radius


@inlined
def _least_gap(limits: Rows) -> float:
    least = math.inf
    for limit in limits:
        least = min(least, limit.gap)
    return least
