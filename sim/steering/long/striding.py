"""A step's movement among long bodies: each takes the velocity and the turn nearest its own that run into nothing."""

import numpy as np

from ...jit import Row, Rows, helper, inlined, kernel
from ...paths.sight import norm
from ...scalars import clamp
from ..grid import Grid, within_gap
from ..movement import BODY_EASE, WALL_EASE
from ..spacing import KEEP_UP
from ..state import SETTLED, WALKING, Ground, People, agreement, is_in_the_way
from .arcs import BACKING, SIDESTEP, drift_of, most_turning, stride
from .limits import (
    LIMIT,
    MOST_LIMITS,
    Motion,
    add_limit,
    least_gap,
    limit_by_body,
    limit_by_walls,
    nearest_within,
    share_within,
    to_ground,
    to_own,
)
from .setbacks import FREELY, ROOM, SHORT, heed_walls, is_nearly_there, take_stock
from .spines import distance_of, length_of, pair_of

NUDGING = 1.0  # seconds for which a walker is held up before those who stand make room
SLACK = 0.02  # m/s by which a limit may be passed
LEAST_EASE = 2.5  # steps over which a gap may close, as two may be closing it
ATHWART = 0.5  # the sine from its heading to its course, above which a neighbor on that side cuts it off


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
            take_stock(body, manner, mind, spine, (wanted, motion), seconds)
            heed_walls(limits[bodies:count], body, mind, spine, seconds)
        close[total], total = row, total + (count > 0)
    return close[:total]


@helper
def _among_bodies(
    limits: Rows, people: People, spines: Rows, row: int, near: np.ndarray, ranges: tuple[float, float]
) -> int:
    """`ranges` has the gap within which a body limits, and the seconds over which that may close."""
    body, mind, spine, count, (reach, ease) = people.bodies[row], people.minds[row], spines[row], 0, ranges
    spine.is_barred, spine.is_met, spine.is_cut_off, spine.is_first = False, False, False, True
    course = to_own(spine, people.manners[row].course_x, people.manners[row].course_y)[1]
    for index in near:
        other, first = people.bodies[index], count
        if index == row or spine.half + spines[index].half == 0 or not is_in_the_way(other):
            continue
        pair, touch = pair_of(other.x - body.x, other.y - body.y, spine, spines[index]), body.radius + other.radius
        count = limit_by_body(limits, count, spine, pair, touch, reach)
        room = ROOM if count > first and _lets_by(people, row, index) else 0.0
        if least_gap(limits[first:count]) < 2 * ROOM:
            spine.is_first &= other.status == WALKING and _lets_by(people, index, row)
        ahead, aside = to_own(spine, other.vx, other.vy)
        is_abreast = ahead > FREELY * mind.pace and pair.x * (body.vx + other.vx) + pair.y * (body.vy + other.vy) > 0
        for limit in limits[first:count]:
            leaving = KEEP_UP * max(limit.ahead * ahead + limit.aside * aside, 0.0)
            limit.most = leaving + (max(limit.gap, 0.0) - room) / ease
            spine.is_cut_off |= is_abreast and limit.aside * course > ATHWART
        if other.status == SETTLED and mind.sees_end and least_gap(limits[first:count]) < reach - ROOM:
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
            count = add_limit(limits, count, Motion(0.0, sign, 0.0), max(SIDESTEP, abs(wanted.aside)))
    ahead, aside, swing = nearest_within(limits, count, spine, wanted)
    ahead = clamp(ahead, min(wanted.ahead, -BACKING), max(wanted.ahead, 0.0) + BACKING) if spine.half else ahead
    for limit in limits[:count]:
        limit.most = max(limit.most, 0.0)
    motion = nearest_within(limits, count, spine, Motion(ahead, aside, swing))
    share = share_within(limits, count, motion, SLACK)
    return Motion(share * motion.ahead, share * (motion.aside + drift * motion.swing), share * motion.swing)
