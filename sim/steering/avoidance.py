"""Personal space, and the search over reactions for a velocity that meets nobody (Lamarche 2003, 2.4.2 and 2.4.3.3)."""

import math
from typing import NamedTuple

import numpy as np

from ..jit import Row, Rows, helper
from ..paths.sight import norm
from ..reactions import ACCEPT, MODULES
from .modules import Threat, answer, collision_type, quality, time_to_collision
from .state import MOST_NEIGHBORS, WALKING, SETTLED

SPACE_WEIGHT = 0.1  # m/s of sideways pull from someone at touching distance
MARGIN = 0.15  # m between bodies when passing
CRUSH_FROM, CRUSH_TO, CRUSH_SHRINK = 0.8, 1.6, 0.5  # between these densities, the radius that is avoided shrinks so
EXPANSIONS = 6
TOP_SPEED = 1.2  # times the preferred one
WALL_SECONDS = 1.0  # an answer that meets a wall sooner loses quality in proportion

THREAT = np.dtype([(name, np.float64) for name in Threat._fields])
OPTION = np.dtype(
    [
        ("vx", np.float64),
        ("vy", np.float64),
        ("quality", np.float64),
        ("seconds", np.float64),  # to the collision that it avoids; later ones are left for later
        ("key", np.float64),  # the highest is tried next; below 0 once tried
    ]
)


class Desk(NamedTuple):
    """Scratch space for one agent's search."""

    threats: Rows  # THREAT
    options: Rows  # OPTION
    walls: Rows  # WALL


def new_desk(walls: Rows) -> Desk:
    return Desk(np.zeros(MOST_NEIGHBORS, THREAT), np.zeros(1 + EXPANSIONS * len(MODULES), OPTION), walls)


@helper
def keep_space(bodies: Rows, body: Row, mind: Row, walls: Rows, vx: float, vy: float) -> tuple[float, float]:
    """Turn a velocity away from the walls and direct neighbors that are within personal space, keeping its speed."""
    push_x = push_y = 0.0
    for index in range(mind.direct):
        other = bodies[mind.neighbors[index]]
        x, y, reach = body.x - other.x, body.y - other.y, body.radius + other.radius + mind.space
        if 0 < x * x + y * y < reach * reach and mind.space > 0:
            distance = norm(x, y)
            weight = min((reach - distance) / mind.space, 1.0) / distance
            push_x, push_y = push_x + weight * x, push_y + weight * y
    for wall in walls:
        if wall.distance < body.radius + mind.space and mind.space > 0:
            weight = min((body.radius + mind.space - wall.distance) / mind.space, 1.0)
            push_x, push_y = push_x + weight * wall.away_x, push_y + weight * wall.away_y
    if push_x == 0 and push_y == 0:
        return vx, vy
    speed = norm(vx, vy)
    x, y = vx + SPACE_WEIGHT * speed * push_x, vy + SPACE_WEIGHT * speed * push_y
    scale = speed / max(norm(x, y), 1e-12)
    return x * scale, y * scale


@helper
def crush(density: float) -> float:
    """The share of their size at which people avoid each other: in a crush they turn their shoulders."""
    return 1 - CRUSH_SHRINK * min(max((density - CRUSH_FROM) / (CRUSH_TO - CRUSH_FROM), 0.0), 1.0)


@helper
def list_threats(bodies: Rows, body: Row, mind: Row, threats: Rows) -> int:
    scale = crush(mind.density)
    for index in range(mind.count):
        other, threat = bodies[mind.neighbors[index]], threats[index]
        threat.x, threat.y, threat.vx, threat.vy = other.x - body.x, other.y - body.y, other.vx, other.vy
        threat.reach = scale * (body.radius + other.radius)
    return mind.count


@helper
def _first_collision(threats: Rows, vx: float, vy: float, before: float) -> tuple[int, float]:
    first = -1
    for index in range(len(threats)):
        threat = threats[index]
        seconds = time_to_collision(threat.x, threat.y, vx - threat.vx, vy - threat.vy, threat.reach)
        if seconds < before:
            first, before = index, seconds
    return first, before


@helper
def _wall_quality(walls: Rows, radius: float, vx: float, vy: float) -> float:
    worst = 1.0
    for wall in walls:
        approach = -(vx * wall.away_x + vy * wall.away_y) * WALL_SECONDS
        room = max(wall.distance - radius, 0.0) + MARGIN
        if approach > room:
            worst = min(worst, room / approach)
    return worst


@helper
def _set_option(option: Row, vx: float, vy: float, value: float, seconds: float, key: float) -> None:
    option.vx, option.vy, option.quality, option.seconds, option.key = vx, vy, value, seconds, key


@helper
def avoid(
    desk: Desk, table: np.ndarray, body: Row, mind: Row, vx: float, vy: float, horizon: float
) -> tuple[float, float]:
    """The best velocity near the wanted one. When none is free, the one whose collision comes last for its quality."""
    options, count, tried = desk.options, 1, desk.options[0]
    _set_option(tried, vx, vy, 1.0, horizon, -1.0)
    best_x, best_y, best_value, scale = vx, vy, 0.0, crush(mind.density)
    for _ in range(EXPANSIONS):
        first, seconds = _first_collision(desk.threats, tried.vx, tried.vy, tried.seconds)
        if first < 0:
            return tried.vx, tried.vy
        row = desk.threats[first]
        threat = Threat(row.x, row.y, row.vx, row.vy, row.reach)
        kind = collision_type(threat, tried.vx, tried.vy, seconds)
        if table[ACCEPT, kind] > 0:
            return tried.vx, tried.vy
        if tried.quality * seconds > best_value:
            best_x, best_y, best_value = tried.vx, tried.vy, tried.quality * seconds
        for module in range(ACCEPT):
            if table[module, kind] > 0:
                berth = threat.reach + scale * MARGIN
                x, y, likeness = answer(module, threat, berth, tried.vx, tried.vy, TOP_SPEED * mind.pace)
                value = tried.quality * quality(module, likeness, table[module, kind])
                if likeness > 0 and value > 0:
                    key = value * (seconds + 0.01) * _wall_quality(desk.walls, body.radius, x, y)
                    key /= 1 + (x - body.vx) ** 2 + (y - body.vy) ** 2
                    _set_option(options[count], x, y, value, seconds, key)
                    count += 1
        for index in range(1, count):
            tried = options[index] if options[index].key > tried.key else tried
        if tried.key < 0:
            break
        tried.key = -1
    return best_x, best_y
