"""The search over reactions for a velocity that meets nobody (Lamarche 2003, section 2.4.3.3)."""

import math

import numpy as np

from ..jit import Row, Rows, float32, inlined
from ..reactions import ACCEPT, MODULES
from .long.outlines import Outlook
from .modules import answer, collision_type, first_collision, grazing, quality, threat_at
from .neighbors import NEVER, ZERO
from .state import SEATS, Agent

MARGIN = 0.15  # m between bodies when passing
CRUSH_FROM, CRUSH_TO = 0.8, 1.6  # people per square metre between which the radius that is avoided shrinks
CRUSH_SHRINK = 0.4
QUEUE_DENSITY = 2.0  # above this, or behind someone slower than the next, people queue and do not overtake
QUEUE_SPEED = 0.4  # m/s
HABIT = 0.5  # per (m/s)^2: an answer near the present velocity is tried sooner, which stops dithering
EXPANSIONS = 6
TOP_SPEED = 1.2  # times the preferred one
WALL_SECONDS = 0.6  # an answer that meets a wall sooner is tried later

OPTION = np.dtype(
    [
        ("vx", np.float64),
        ("vy", np.float64),
        ("quality", np.float64),
        ("seconds", np.float64),  # to the collision that it avoids; later ones are left for later
        ("key", np.float64),  # the highest is tried next; below 0 once tried
    ]
)


def new_options() -> Rows:
    return np.zeros(1 + EXPANSIONS * len(MODULES), OPTION)


@inlined
def avoid(
    agent: Agent, options: Rows, walls: Rows, table: np.ndarray, wanted: tuple[float, float], outlook: Outlook
) -> tuple[float, float, float]:
    """The best velocity near the wanted one, and the seconds to the first collision that it answers.

    When none is free, it is the one whose collision comes last for its quality, and the seconds are 0.
    """
    _mark_threats(agent)
    count, tried, (horizon, habit) = 1, options[0], outlook
    _set_option(tried, wanted[0], wanted[1], 1.0, horizon, -1.0)
    best, best_value, soonest = wanted, 0.0, math.inf
    for _ in range(EXPANSIONS):
        seconds = first_collision(agent.around, tried.vx, tried.vy)
        if seconds >= tried.seconds:
            return tried.vx, tried.vy, soonest
        threat = threat_at(agent.around, seconds)
        kind = collision_type(threat, tried.vx, tried.vy, seconds)
        if table[ACCEPT, kind] > 0:
            return tried.vx, tried.vy, soonest
        soonest = min(soonest, seconds)
        if tried.quality * seconds > best_value:
            best, best_value = (tried.vx, tried.vy), tried.quality * seconds
        collision = threat, grazing(threat, threat.reach + _crush(agent.mind.density) * MARGIN), seconds, habit
        for module in range(ACCEPT):
            if table[module, kind] > 0:
                count += _propose(options[count], module, table[module, kind], tried, collision, agent, walls)
        for index in range(1, count):
            tried = options[index] if options[index].key > tried.key else tried
        if tried.key < 0:
            break
        tried.key = -1
    return best[0], best[1], 0.0


@inlined
def _crush(density: float) -> float:
    """The share of their size at which people avoid each other: in a crush they turn their shoulders."""
    return 1 - CRUSH_SHRINK * min(max((density - CRUSH_FROM) / (CRUSH_TO - CRUSH_FROM), 0.0), 1.0)


@inlined
def _mark_threats(agent: Agent) -> None:
    view, scale = agent.around, float32(_crush(agent.mind.density))
    above = float32(agent.mind.follows_above)
    slow = NEVER if agent.mind.density > QUEUE_DENSITY else float32(QUEUE_SPEED**2)
    for seat in range(SEATS):
        queues = (view.alike[seat] > above) & (view.vx[seat] * view.vx[seat] + view.vy[seat] * view.vy[seat] < slow)
        view.reach[seat] = (view.touch[seat] + view.berth[seat]) * (ZERO if queues else scale)


@inlined
def _propose(
    option: Row, module: int, reluctance: float, tried: Row, collision: tuple, agent: Agent, walls: Rows
) -> bool:
    """Put a module's answer to a collision (threat, tangents, seconds, habit) in `option`, if it has one."""
    (threat, tangents, seconds, (kept_x, kept_y, habit)), body = collision, agent.body
    vx, vy, likeness = answer(module, threat, tangents, tried.vx, tried.vy, TOP_SPEED * agent.mind.pace)
    value = tried.quality * quality(module, likeness, reluctance) if likeness > 0 else 0.0
    if value <= 0:
        return False
    key = value * (seconds + 0.01) / (1 + habit * ((vx - kept_x) ** 2 + (vy - kept_y) ** 2))
    _set_option(option, vx, vy, value, seconds, key * _wall_quality(walls, body.radius, vx, vy))
    return True


@inlined
def _wall_quality(walls: Rows, radius: float, vx: float, vy: float) -> float:
    worst = 1.0
    for wall in walls:
        approach = -(vx * wall.away_x + vy * wall.away_y) * WALL_SECONDS
        room = max(wall.distance - radius, 0.0) + MARGIN
        if approach > room:
            worst = min(worst, room / approach)
    return worst


@inlined
def _set_option(option: Row, vx: float, vy: float, value: float, seconds: float, key: float) -> None:
    option.vx, option.vy, option.quality, option.seconds, option.key = vx, vy, value, seconds, key
