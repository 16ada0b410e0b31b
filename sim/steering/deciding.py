"""An agent's decision, a few times a second: the route's direction, then personal space, then avoidance."""

import math

import numpy as np

from ..jit import Row, Rows, helper, kernel
from ..paths.sight import near_walls, norm
from .avoidance import Desk, avoid, keep_space, list_threats
from .following import aim, pace_on
from .state import WALKING, Clock, Ground, People, spot_under
from .yielding import give_way, keep_claim

WALL_SIGHT = 0.8  # m beyond the body within which walls weigh on a decision
INERTIA = 0.15  # seconds over which a new direction replaces the old
BRAKING = 0.8  # seconds before its goal at which one who stays there slows down
DETOUR_SECONDS = 0.6  # after this long off its route, an agent looks for a better one than the way back


@kernel
def whose_turn(minds: Rows, present: np.ndarray, beat: int) -> np.ndarray:
    """The rows of those who decide on this beat. One who has just appeared has not looked round yet, and does now."""
    rows, count = np.empty(len(present), np.int32), 0
    for row in present:
        rows[count] = row
        count += (minds[row].beat == beat) | (minds[row].reach == 0)
    return rows[:count]


@kernel
def decide(
    ground: Ground, people: People, rows: np.ndarray, pool: np.ndarray, tables: np.ndarray, desk: Desk, clock: Clock
) -> None:
    """Set the wishes of the given agents."""
    bodies, minds = people.bodies, people.minds
    for row in rows:
        body, mind = bodies[row], minds[row]
        mind.wish_x = mind.wish_y = mind.next_x = mind.next_y = 0
        count = near_walls(ground.subdivision, ground.probe, spot_under(body), body.radius + WALL_SIGHT)
        walls = ground.probe.walls[:count]
        if body.status == WALKING:
            speed, horizon = _follow(ground, pool, body, mind, people.intents[row], clock)
            vx, vy = keep_space(bodies, body, mind, walls, speed * mind.next_x, speed * mind.next_y)
            seen = Desk(desk.threats[: list_threats(bodies, body, mind, desk.threats)], desk.options, walls)
            mind.wish_x, mind.wish_y = avoid(seen, tables[mind.table], body, mind, vx, vy, horizon)
        mind.next_claim = give_way(bodies, body, mind, walls)
    for row in rows:
        body, mind = bodies[row], minds[row]
        body.course_x, body.course_y, body.giving_way = mind.next_x, mind.next_y, mind.next_claim
        keep_claim(body, mind, clock.seconds * clock.beats)


@helper
def _follow(ground: Ground, pool: np.ndarray, body: Row, mind: Row, intent: Row, clock: Clock) -> tuple[float, float]:
    """Put the route's direction in the mind's `next`, and return the speed along it and how far ahead to look."""
    seconds = clock.seconds * clock.beats
    x, y = aim(ground.subdivision.edges, pool, body, mind, intent)
    memory = INERTIA / (INERTIA + seconds)
    blend_x, blend_y = x + memory * (body.course_x - x), y + memory * (body.course_y - y)
    length = max(norm(blend_x, blend_y), 1e-12)
    mind.next_x, mind.next_y = blend_x / length, blend_y / length
    mind.astray = mind.astray + seconds if mind.detour else 0
    mind.lost |= mind.astray > DETOUR_SECONDS
    mind.pace = intent.speed
    if mind.cursor < mind.route_end or math.isnan(ground.subdivision.cells[body.cell].level):
        mind.pace *= pace_on(ground, body, x, y)
    if not mind.sees_goal:
        return mind.pace, clock.horizon
    left = norm(intent.x - body.x, intent.y - body.y)
    return min(mind.pace, left / BRAKING) if intent.stays else mind.pace, min(clock.horizon, left / mind.pace)
