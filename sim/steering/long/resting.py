"""The end of a long body's step, and how it comes to rest. It never glides: it stops and turns as it walks."""

import math

import numpy as np

from ...jit import Row, Rows, inlined, kernel
from ...paths.sight import norm
from ...scalars import clamp
from ..arriving import DOORSTEP, RESIGNATION, STAYING, find_ground, settle
from ..state import ABSENT, LEAVING, NO_LINK, SETTLED, WALKING, Clock, Ground, People
from ..stopping import APPROACHING, ARRIVING, AT_REST, STILL, hold_here
from .arcs import RETREAT, turn_to
from .limits import to_own
from .spines import length_of

NEAREST, COASTING = 0.08, 0.3  # m from its goal at which the slowest stops; and seconds of its pace, if that is more
UNDERFOOT = 0.2  # of its length: it does not turn for a goal that is so near, and beside or behind it
SQUARE = 0.05  # radians from its facing at which it holds
PATIENCE = 1.0  # seconds for which it tries to turn to its facing with no room to


@kernel
def finish_strides(rows: np.ndarray, ground: Ground, people: People, spines: Rows, clock: Clock) -> None:
    for row in rows:
        body, mind, intent = people.bodies[row], people.minds[row], people.intents[row]
        if body.status == LEAVING:
            body.status = ABSENT
            continue
        find_ground(ground, body, clock.seconds)
        if body.status == WALKING and mind.sees_end and mind.link == NO_LINK:
            left = norm(intent.x - body.x, intent.y - body.y)
            if not intent.stays:
                mind.has_arrived = left <= max(DOORSTEP, length_of(body, spines[row]) / 2 + NEAREST)
            elif _is_there(body, mind, intent, spines[row]):
                settle(body, mind, intent, left)


@kernel
def come_to_hold(people: People, spines: Rows, holds: Rows, phases: np.ndarray, is_held: np.ndarray) -> None:
    """Those who are to stop come to rest, pivot as far toward their facings as there is room, and then hold."""
    for row, spine in enumerate(spines):
        if spine.half == 0:
            continue
        body, mind, hold = people.bodies[row], people.minds[row], holds[row]
        spine.leans &= phases[row] > STILL
        if phases[row] == APPROACHING:
            people.intents[row].stays, phases[row] = True, ARRIVING if body.status == SETTLED else APPROACHING
        if phases[row] != ARRIVING or body.status not in (WALKING, SETTLED):
            spine.facing = math.nan
            continue
        if math.isnan(spine.facing):
            spine.balked = 0
        spine.facing = hold.facing
        body.status, mind.link, mind.wish_x, mind.wish_y = SETTLED, NO_LINK, 0, 0
        is_turned = abs(turn_to(body, hold.facing)) < SQUARE or spine.balked > PATIENCE
        if is_turned and norm(body.vx, body.vy) < AT_REST:
            hold_here(body, people.manners[row], mind, hold)
            spine.retreat = RETREAT * length_of(body, spine) if spine.leans else spine.retreat
            phases[row], is_held[row], spine.facing, mind.turning = STILL, True, math.nan, 0
        elif is_held[row]:
            is_held[row], mind.wait, mind.room, mind.drive_x, mind.drive_y = False, 0, 0, 0, 0


@inlined
def _is_there(body: Row, mind: Row, intent: Row, spine: Row) -> bool:
    ahead, aside = to_own(spine, intent.x - body.x, intent.y - body.y)
    left, near = norm(ahead, aside), clamp(COASTING * mind.pace, NEAREST, STAYING)
    is_passed = left < UNDERFOOT * length_of(body, spine) and ahead < 0
    return (
        (spine.is_barred and not mind.is_short)
        or is_passed
        or left <= near + RESIGNATION * (1 + spine.half) * spine.thwarted
    )
