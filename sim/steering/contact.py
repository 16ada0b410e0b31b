"""Pushes overlapping bodies apart after a move. All pushes of a pass are found before any is made, walls last."""

import math

import numpy as np

from ..jit import Row, Rows, helper, kernel
from ..paths.sight import make_room, norm
from .routes import travel
from .state import Clock, Ground, People, is_present, spot_under

PASSES = 3
MOST_PUSH = 1.5  # m/s
FEEDBACK = 0.5


@kernel
def separate(ground: Ground, people: People, present: np.ndarray, pool: np.ndarray, clock: Clock) -> None:
    bodies, minds = people.bodies, people.minds
    pressed, count = np.empty(len(present), np.int32), 0
    for row in present:
        pressed[count] = row
        count += minds[row].pressed
    for _ in range(PASSES):
        touching = False
        for row in pressed[:count]:
            mind = minds[row]
            mind.next_x, mind.next_y = _push(people, row, MOST_PUSH * clock.seconds / PASSES)
            touching |= mind.next_x != 0 or mind.next_y != 0
        if not touching:
            return
        for row in pressed[:count]:
            if minds[row].next_x != 0 or minds[row].next_y != 0:
                _shove(ground, pool, bodies[row], minds[row], clock.seconds)


@helper
def _push(people: People, row: int, most: float) -> tuple[float, float]:
    body, mind = people.bodies[row], people.minds[row]
    push_x = push_y = 0.0
    for index in range(mind.count):
        other = people.bodies[mind.neighbors[index]]
        x, y, reach = body.x - other.x, body.y - other.y, body.radius + other.radius
        if x * x + y * y < reach * reach and is_present(other):
            distance = norm(x, y)
            depth = (reach - distance) / 2
            if distance < 1e-6:  # on one spot, each leaves in a direction of its own
                x, y, distance = math.cos(2 * math.pi * mind.rank), math.sin(2 * math.pi * mind.rank), 1.0
            push_x, push_y = push_x + depth * x / distance, push_y + depth * y / distance
    scale = min(most / max(norm(push_x, push_y), 1e-12), 1.0)
    return push_x * scale, push_y * scale


@helper
def _shove(ground: Ground, pool: np.ndarray, body: Row, mind: Row, seconds: float) -> None:
    from_x, from_y = body.x, body.y
    travel(ground.subdivision, pool, body, mind, body.x + mind.next_x, body.y + mind.next_y)
    clear, _ = make_room(ground.subdivision, ground.probe, spot_under(body), body.radius)
    travel(ground.subdivision, pool, body, mind, clear.x, clear.y)
    body.vx += FEEDBACK * (body.x - from_x) / seconds
    body.vy += FEEDBACK * (body.y - from_y) / seconds
