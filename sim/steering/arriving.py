"""The end of a step: everyone finds the ground and turns to face the way, and some arrive."""

import math

import numpy as np

from ..floor.surface import ground_height
from ..jit import Row, float64, inlined, kernel
from ..paths.sight import norm
from .modules import STILL
from .state import ABSENT, LEAVING, NO_LINK, SETTLED, WALKING, Clock, Ground, People

DOORSTEP = 0.5  # m from the goal at which one leaves, or a body's width if that is more
STAYING = 0.3  # m from the goal at which one stops, to come to rest on it
RESIGNATION = 0.4  # m further from its goal that an agent accepts for each second that it is stuck
DISPLACED = 1.0  # m
RETURN_SECONDS = 4.0  # before the first try to go back, and twice as long before each next
MOST_RETURNS = 4

FACING_PULL = 0.25  # m/s: the weight of the route's direction, beside the velocity, in where a body faces
TURN_SECONDS = 0.12  # the time constant of a critically damped turn
MOST_TURNING = 4.5  # radians a second


@kernel
def finish_step(present: np.ndarray, ground: Ground, people: People, clock: Clock) -> None:
    for row in present:
        body, mind, intent = people.bodies[row], people.minds[row], people.intents[row]
        if body.status == LEAVING:
            body.status = ABSENT
            continue
        find_ground(ground, body, clock.seconds)
        _face(body, people.manners[row], mind, clock.seconds)
        if body.status == SETTLED:
            _keep_place(body, mind, intent, clock.seconds)
        elif mind.sees_end and mind.link == NO_LINK:
            _arrive(body, mind, intent)


@inlined
def _arrive(body: Row, mind: Row, intent: Row) -> None:
    left = norm(intent.x - body.x, intent.y - body.y)
    if not intent.stays:
        mind.has_arrived = left <= max(DOORSTEP, 2 * body.radius)
    elif left <= STAYING + RESIGNATION * mind.stuck:
        settle(body, mind, intent, left)


@inlined
def settle(body: Row, mind: Row, intent: Row, left: float) -> None:
    """Come to rest, some metres from the goal."""
    body.status, mind.has_arrived, mind.wish_x, mind.wish_y = SETTLED, True, 0, 0
    if left <= DISPLACED or not 0 < mind.returns < MOST_RETURNS:  # otherwise it waits for the way to clear
        intent.x, intent.y, intent.z, intent.cell, mind.returns = body.x, body.y, body.z, body.cell, 0


@inlined
def _keep_place(body: Row, mind: Row, intent: Row, seconds: float) -> None:
    """One who has been moved from where it settled goes back, once it has been left alone for a while."""
    is_away = norm(intent.x - body.x, intent.y - body.y) > DISPLACED and norm(body.vx, body.vy) < STILL
    mind.displaced = mind.displaced + seconds if is_away else 0
    if mind.displaced > RETURN_SECONDS * 2**mind.returns:
        mind.returns += 1
        body.status, mind.lost, mind.sees_end, mind.displaced = WALKING, True, False, 0


@inlined
def find_ground(ground: Ground, body: Row, seconds: float) -> None:
    height = float64(ground.subdivision.cells[body.cell].level)
    if math.isnan(height):
        reach = 2 * ground.step + ground.rise * norm(body.vx, body.vy) * seconds
        height = ground_height(ground.surface, body.x, body.y, body.z, reach)
    if not math.isnan(height):
        body.z = height


@inlined
def _face(body: Row, manner: Row, mind: Row, seconds: float) -> None:
    """Turn toward the way of travel. One who is pushed about or gives way keeps facing its route, and sidesteps."""
    x, y = FACING_PULL * manner.course_x, FACING_PULL * manner.course_y
    forward = body.vx * manner.course_x + body.vy * manner.course_y
    if forward > 0 or manner.giving_way == 0:
        x, y = x + body.vx - min(forward, 0.0) * manner.course_x, y + body.vy - min(forward, 0.0) * manner.course_y
    error = 0.0
    if body.status == WALKING and (x != 0 or y != 0):
        error = _bearing(x, y) - body.heading
        error -= 2 * math.pi * math.floor(error * (0.5 / math.pi) + 0.5)
    ratio = seconds / TURN_SECONDS  # the step is implicit, and so stable at any rate
    turning = (mind.turning + error * (ratio / TURN_SECONDS)) * (1 / (1 + ratio) ** 2)
    mind.turning = min(max(turning, -MOST_TURNING), MOST_TURNING)
    body.heading += mind.turning * seconds


@inlined
def _bearing(x: float, y: float) -> float:
    """atan2(y, x) to 0.6 degrees, in a fraction of its time."""
    share = (abs(x) - abs(y)) / (abs(x) + abs(y))
    return math.copysign(math.pi / 2 - math.copysign(math.pi / 4 + (0.9817 - 0.1963 * share * share) * share, x), y)
