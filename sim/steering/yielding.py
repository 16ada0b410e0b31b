"""Who gives way when people block each other, as they do in a door too narrow for two.

An agent's claim grows while it is stuck. One who is in the way of a higher claim steps aside, or back where there is
no room, and passes that claim on to those who are then in its own way.
"""

from ..jit import Row, Rows, helper
from ..paths.sight import norm
from .state import WALKING

SLOW = 0.15  # share of its pace below which an agent is stuck
PATIENCE = 1.0  # seconds of being stuck before it has a claim
FADING = 0.25  # of a second of being stuck is forgotten in each second of progress
MOST_STUCK = 60.0
FADING_CLAIM = 0.02  # lost each time that a claim is passed on, so that it cannot go round in a ring
OPPOSED = -0.2  # the cosine between two courses below which they oppose
AHEAD = 0.7  # m of free way that a claim asks for
ASIDE = 0.1  # m beyond the bodies' radii
RETREAT = 0.7  # m/s


@helper
def keep_claim(body: Row, mind: Row, seconds: float) -> None:
    if body.status != WALKING:
        mind.stuck = 0
    elif body.giving_way == 0:
        is_stuck = body.vx * body.course_x + body.vy * body.course_y < SLOW * mind.pace
        mind.stuck = mind.stuck + seconds if is_stuck else max(mind.stuck - FADING * seconds, 0.0)
    body.claim = mind.stuck + mind.rank if mind.stuck > PATIENCE else 0


@helper
def give_way(bodies: Rows, body: Row, mind: Row, walls: Rows) -> float:
    """Replace the wish of one who is in the way of a higher claim, and return that claim, or else 0."""
    highest = body.claim
    away_x = away_y = 0.0
    for index in range(mind.count):
        other = bodies[mind.neighbors[index]]
        claim = other.giving_way - FADING_CLAIM if other.giving_way else other.claim
        if claim <= highest:
            continue
        sense = -1.0 if other.giving_way else 1.0  # one who gives way backs up
        ahead_x, ahead_y = sense * other.course_x, sense * other.course_y
        if body.status == WALKING and ahead_x * mind.next_x + ahead_y * mind.next_y > OPPOSED:
            continue
        x, y, reach = body.x - other.x, body.y - other.y, body.radius + other.radius
        ahead, left = ahead_x * x + ahead_y * y, ahead_x * y - ahead_y * x
        if 0 < ahead < reach + (ASIDE if other.giving_way else AHEAD) and abs(left) < reach + ASIDE:
            side = 1.0 if left > 0 else -1.0
            highest, away_x, away_y = claim, ahead_x - side * ahead_y, ahead_y + side * ahead_x
    if highest == body.claim:
        return 0.0
    mind.wish_x, mind.wish_y = RETREAT * away_x / norm(away_x, away_y), RETREAT * away_y / norm(away_x, away_y)
    return highest
