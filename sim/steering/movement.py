"""A step's movement: the wish, held back by headway, the safety module and walls, and eased into."""

import math

import numpy as np

from ..jit import Row, Rows, helper, kernel
from ..paths.sight import near_walls, norm
from .modules import time_to_collision
from .routes import travel
from .state import Clock, Ground, People, is_present, spot_under

HEADWAY = 0.95  # seconds that people keep behind the one ahead
IN_LINE = 0.65  # someone ahead counts within this share of the summed radii to either side
LEAST_SPEED = 0.55  # m/s that headway leaves; only contact makes people slower
RELAXATION = 0.4  # seconds over which the velocity follows the wish
WALL_EASE = 0.35  # seconds over which the gap to a wall may close
TOUCH_EASE = 0.25  # the same for the gap between two bodies
SAFE_SHARE = 0.7  # of the summed radii: the safety module brakes for a blow, not for a brush
TOUCH = 0.1  # m: bodies nearer than this after the move are checked for contact


@kernel
def move(ground: Ground, people: People, present: np.ndarray, pool: np.ndarray, clock: Clock) -> None:
    """Decide everyone's velocity, then move everyone."""
    bodies, minds = people.bodies, people.minds
    ease = 1 - math.exp(-clock.seconds / RELAXATION)
    for row in present:
        body, mind = bodies[row], minds[row]
        share = _held_back(bodies, body, mind, clock)
        vx, vy = body.vx + ease * (share * mind.wish_x - body.vx), body.vy + ease * (share * mind.wish_y - body.vy)
        reach = body.radius + norm(vx, vy) * WALL_EASE
        walls = ground.probe.walls[: near_walls(ground.subdivision, ground.probe, spot_under(body), reach)]
        mind.next_x, mind.next_y = _along_walls(walls, body.radius, vx, vy)
    for row in present:
        body, mind = bodies[row], minds[row]
        body.vx, body.vy = mind.next_x, mind.next_y
        travel(ground.subdivision, pool, body, mind, body.x + body.vx * clock.seconds, body.y + body.vy * clock.seconds)


@helper
def _held_back(bodies: Rows, body: Row, mind: Row, clock: Clock) -> float:
    """The share of its wish that headway and the safety module (Lamarche 2003, section 2.4.3.4) leave an agent."""
    speed = max(norm(mind.wish_x, mind.wish_y), 1e-9)
    ahead_x, ahead_y = mind.wish_x / speed, mind.wish_y / speed
    gap, seconds, mind.pressed = math.inf, clock.reaction, False
    for index in range(mind.count):
        other = bodies[mind.neighbors[index]]
        x, y, reach = other.x - body.x, other.y - body.y, body.radius + other.radius
        square, closing_x, closing_y = x * x + y * y, body.vx - other.vx, body.vy - other.vy
        near = reach + TOUCH + (abs(closing_x) + abs(closing_y)) * max(clock.seconds, clock.reaction)
        ahead = ahead_x * x + ahead_y * y
        if square < near * near and is_present(other):
            mind.pressed = True
            if ahead > 0:
                seconds = min(seconds, time_to_collision(x, y, closing_x, closing_y, SAFE_SHARE * reach))
        if ahead > 0 and abs(ahead_x * y - ahead_y * x) < IN_LINE * reach and is_present(other):
            gap = min(gap, math.sqrt(square) - reach)
    share = min(max(gap / HEADWAY, LEAST_SPEED) / speed, 1.0)
    return share * seconds / clock.reaction if seconds < clock.reaction else share


@helper
def _along_walls(walls: Rows, radius: float, vx: float, vy: float) -> tuple[float, float]:
    for wall in walls:
        excess = -(vx * wall.away_x + vy * wall.away_y) - max(wall.distance - radius, 0.0) / WALL_EASE
        if excess > 0:
            vx, vy = vx + excess * wall.away_x, vy + excess * wall.away_y
    return vx, vy
