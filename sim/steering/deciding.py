"""An agent's decision, a few times a second: the thesis's chain of modules, from its route to a velocity."""

import math
from typing import NamedTuple

import numpy as np

from ..jit import Row, Rows, inlined, kernel
from ..paths.sight import norm
from .avoidance import avoid, new_options
from .following import aim, next_gate, pace_on
from .grid import Grid
from .neighbors import VIEW, look
from .routes import walls_by
from .spacing import headway, keep_side, keep_space, note_close, safety
from .state import MANNER, WALKING, Agent, Clock, Ground, People
from .yielding import settle_claims

WALL_SIGHT = 0.8  # m beyond the body within which walls weigh on a decision, unless personal space is wider
INERTIA = 0.15  # seconds over which a new direction replaces the old
BRAKING = 0.8  # seconds before its goal at which one who stays there slows down
DETOUR_SECONDS = 0.6  # after this long off its route, an agent looks for a better one than the way back


class Desk(NamedTuple):
    """What deciding needs besides the state."""

    tables: np.ndarray  # (T, modules, collision types)
    found: np.ndarray  # (N + 1,) uint32, scratch
    views: Rows  # (1,) VIEW, scratch
    options: Rows  # OPTION, scratch


def new_desk(tables: np.ndarray, count: int) -> Desk:
    return Desk(tables, np.zeros(count + 1, np.uint32), np.zeros(1, VIEW), new_options())


@kernel
def whose_turn(minds: Rows, present: np.ndarray, beat: int) -> np.ndarray:
    """The rows of those who decide on this beat. One who has just appeared has not looked round yet, and does now."""
    rows, count = np.empty(len(present), np.uint32), 0
    for row in present:
        rows[count] = row
        count += (minds[row].beat == beat) | (minds[row].reach == 0)
    return rows[:count]


@kernel
def decide(ground: Ground, people: People, grid: Grid, rows: np.ndarray, pool: np.ndarray, desk: Desk, clock: Clock) -> None:
    """Set the wishes of the given agents. Their new manners show only when all have decided."""
    manners = np.zeros(len(rows), MANNER)
    for index, row in enumerate(rows):
        body, mind, before = people.bodies[row], people.minds[row], people.manners[row]
        agent = Agent(body, manners[index], mind, people.intents[row], desk.views[0])
        agent.manner.gate = next_gate(ground.subdivision.edges, pool, mind)
        speed, horizon = _follow(ground, pool, agent, before, clock) if body.status == WALKING else (0.0, 0.0)
        look(ground.subdivision, people, grid, agent, row, desk.found)
        mind.wish_x, mind.wish_y = _wish(ground, agent, desk, speed, horizon, clock.reaction) if speed else (0.0, 0.0)
        note_close(agent, clock.period)
        settle_claims(people, agent, before, clock.period)
    for index, row in enumerate(rows):
        people.manners[row] = manners[index]


@inlined
def _wish(ground: Ground, agent: Agent, desk: Desk, speed: float, horizon: float, reaction: float) -> tuple[float, float]:
    body, manner, table = agent.body, agent.manner, desk.tables[agent.mind.table]
    walls = ground.probe.walls[: walls_by(ground, body, agent.mind, body.radius + max(WALL_SIGHT, agent.mind.space))]
    vx, vy = keep_space(agent, walls, speed * manner.course_x, speed * manner.course_y)
    vx, vy = keep_side(agent, table, vx, vy)
    vx, vy = avoid(agent, desk.options, walls, table, (vx, vy), horizon)
    share = headway(agent, vx, vy) * safety(agent, walls, reaction)
    return share * vx, share * vy


@inlined
def _follow(ground: Ground, pool: np.ndarray, agent: Agent, before: Row, clock: Clock) -> tuple[float, float]:
    """Set an agent's course, and return its speed along it and how many seconds it looks ahead."""
    body, manner, mind, intent, _ = agent
    x, y = aim(ground.subdivision.edges, pool, body, mind, intent)
    memory = INERTIA / (INERTIA + clock.period)
    blend_x, blend_y = x + memory * (before.course_x - x), y + memory * (before.course_y - y)
    length = max(norm(blend_x, blend_y), 1e-12)
    manner.course_x, manner.course_y = blend_x / length, blend_y / length
    mind.astray = mind.astray + clock.period if mind.detour else 0
    mind.lost |= mind.astray > DETOUR_SECONDS
    mind.pace = intent.speed
    if mind.cursor < mind.route_end or math.isnan(ground.subdivision.cells[body.cell].level):
        mind.pace *= pace_on(ground, body, x, y)
    if not mind.sees_goal:
        return mind.pace, clock.horizon
    left = norm(intent.x - body.x, intent.y - body.y)
    return min(mind.pace, left / BRAKING) if intent.stays else mind.pace, min(clock.horizon, left / mind.pace)
