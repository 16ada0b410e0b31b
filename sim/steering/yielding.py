"""Who gives way when people block each other, as they do in a door or a passage too narrow for two.

An agent's claim grows while it is stuck, and those on their way out of a narrow place outrank those who wait to enter.
One who is in the way of a higher claim steps aside, or back where there is no room, and so do those behind it.
"""

import math

from ..jit import Row, Rows, inlined
from .long.spines import way_to
from .modules import STILL
from .routes import EXIT
from .state import SAME_GATE, WALKING, Agent, People, agreement

SLOW = 0.15  # share of its pace below which an agent is stuck
PATIENCE = 3.5  # seconds of being blocked before it makes a claim
HOLD = 2.0  # seconds for which the claim outlasts the block
FADING = 0.25  # of a second of being stuck is forgotten in each second of progress
CONCESSION = 0.5  # share of them that is lost in each second of giving way, so that the winner stays the winner
EXIT_PATIENCE = 0.3  # seconds; the same as PATIENCE, on the way out of a narrow place
EXIT_CLAIM = 1e5  # more than anyone's seconds of being stuck
OPPOSED = -0.05  # the cosine between two courses below which they oppose
ALIKE = 0.0  # the cosine between two courses above which one queues behind the other
# Queues can close into a ring. So one who is blocked tries now and then to pass those not bound for its gate.
RESTLESS_EVERY, RESTLESS_SHARE = 5.0, 0.3  # seconds, and the share of them
AHEAD = 0.7  # m of free way that a claim asks for
BEHIND = 0.25  # m of free way that one who backs up asks for
ASIDE = 0.1  # m to each side
MORE = 0.4  # m more that one gives who has begun to, so that it does not dither
RETREAT = 0.6  # m/s
PINNED = 0.08  # m/s below which a retreat has failed
CORNERED = 3.0  # seconds of that before an agent turns the tables
OUTBID = 3.0


@inlined
def settle_claims(people: People, spines: Rows | None, agent: Agent, row: int) -> None:
    """Update an agent's claim, and replace its wish if it is in a higher one's way."""
    body, manner, mind, before = agent.body, agent.manner, agent.mind, people.manners[row]
    is_let_by, side = False, 0.0
    for index in range(agent.around.count if agent.around.has_claims else 0):
        other = people.manners[agent.around.row[index]]
        if other.claim == 0 and other.giving_way == 0:
            continue
        x, y = way_to(people.bodies, spines, agent.around.row[index], row)
        reach = body.radius + people.bodies[agent.around.row[index]].radius
        claim, ahead_x, ahead_y, free = _demand(other, before, body.status == WALKING)
        ahead, left = ahead_x * x + ahead_y * y, ahead_x * y - ahead_y * x
        if claim > manner.giving_way and 0 < ahead < reach + free and abs(left) < reach + ASIDE:
            manner.giving_way, manner.retreat_x, manner.retreat_y = claim, ahead_x, ahead_y
            side = math.copysign(1.0, left)
        if other.giving_way and before.claim and agreement(before, other) < OPPOSED:
            is_let_by |= 0 < -(x * before.course_x + y * before.course_y) < reach + AHEAD + MORE
    if manner.giving_way:
        mind.wish_x = RETREAT * math.sqrt(0.5) * (manner.retreat_x - side * manner.retreat_y)
        mind.wish_y = RETREAT * math.sqrt(0.5) * (manner.retreat_y + side * manner.retreat_x)
    _count_delay(agent, is_let_by, mind.period)


@inlined
def _demand(other: Row, own: Row, is_walking: bool) -> tuple[float, float, float, float]:
    """The claim by which another may make an agent move (or 0), its direction, and the free way that it asks for."""
    alike, more = agreement(own, other), MORE if own.giving_way else 0.0
    if other.giving_way == 0:
        binds = other.claim > own.claim and (alike < OPPOSED or not is_walking)
        return other.claim * binds, other.course_x, other.course_y, AHEAD + more
    against = other.retreat_x * own.course_x + other.retreat_y * own.course_y < -OPPOSED
    binds = against and (alike > -OPPOSED or other.giving_way > own.claim)
    return other.giving_way * binds, other.retreat_x, other.retreat_y, BEHIND + more


@inlined
def _count_delay(agent: Agent, is_let_by: bool, seconds: float) -> None:
    body, manner, mind = agent.body, agent.manner, agent.mind
    progress = body.vx * manner.course_x + body.vy * manner.course_y
    is_pinned = manner.giving_way > 0 and body.vx**2 + body.vy**2 < PINNED**2
    mind.cornered = mind.cornered + seconds if is_pinned else 0
    if body.status != WALKING or mind.pace < STILL:
        mind.stuck = mind.blocked = 0
    elif mind.cornered > CORNERED:  # it cannot give way, so it outbids the claim
        mind.stuck, mind.blocked, mind.cornered = manner.giving_way % EXIT_CLAIM + OUTBID, PATIENCE + HOLD, 0
        mind.exit_left, manner.giving_way = EXIT * (manner.giving_way > EXIT_CLAIM), 0
    elif manner.giving_way:
        mind.stuck, mind.blocked = mind.stuck * (1 - CONCESSION * seconds), 0
    elif progress < SLOW * mind.pace or is_let_by:
        mind.stuck, mind.blocked = mind.stuck + seconds, min(mind.blocked + seconds, PATIENCE + HOLD)
    else:
        mind.stuck, mind.blocked = max(mind.stuck - FADING * seconds, 0.0), max(mind.blocked - seconds, 0.0)
        mind.exit_left -= seconds * progress
    is_restless = mind.blocked > PATIENCE and (mind.stuck / RESTLESS_EVERY + mind.rank) % 1 < RESTLESS_SHARE
    mind.follows_above = (1 + SAME_GATE) / 2 if is_restless else ALIKE
    if mind.exit_left > 0 and mind.stuck > EXIT_PATIENCE:
        manner.claim = mind.stuck + mind.rank + EXIT_CLAIM
    elif mind.blocked > PATIENCE:
        manner.claim = mind.stuck + mind.rank
