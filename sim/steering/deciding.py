"""An agent's decision, a few times a second: the thesis's chain of modules, from its route to a velocity."""

import math
from typing import NamedTuple

import numpy as np

from ..jit import Row, Rows, float64, inlined, kernel
from ..paths.sight import norm
from .avoidance import HABIT, avoid, new_options
from .following import next_gate, pace_on, unit
from .grid import Grid
from .long.nosing import lead_of
from .long.outlines import Outlook, outlook_of
from .neighbors import VIEW, find_direct, look
from .routes import walls_by
from .spacing import feel_funnel, headway, keep_side, keep_space, note_close, safety
from .state import MANNER, NO_LINK, WALKING, Agent, Clock, Ground, People
from .yielding import RETREAT, settle_claims

WALL_SIGHT = 0.8  # m beyond the body within which walls weigh on a decision, unless personal space is wider
INERTIA = 0.15  # seconds over which a new direction replaces the old
TURNING_SPEED = 0.9  # m/s to which people slow for a right-angled turn; faster, they would circle their goal
BRAKING = 0.8  # seconds before its goal at which one who stays there slows down
IDLE_GAP = 1.5  # m: an agent who looks this far, and as far again as it moves, is not in a dense crowd
URGENT = 0.8  # seconds: a collision that is further off need not be looked at again so soon
BRISK = 0.15  # share by which people step out as they get through a bottleneck
STRAIGHT = 0.07  # the tangent of a turn below which walls are nothing urgent
AHEAD = 32  # agents whose gates are found together
LEEWAY = 0.3  # m by which one who waits for a link may be too near it
DETOUR_SECONDS = 0.6  # after this long off its route, an agent looks for a better one than the way back


class Desk(NamedTuple):
    """One thread's scratch space for deciding."""

    found: np.ndarray  # (N + 1,) uint32
    views: Rows  # (1,) VIEW
    options: Rows  # OPTION


def new_desk(count: int) -> Desk:
    return Desk(np.zeros(count + 1, np.uint32), np.zeros(1, VIEW), new_options())


@kernel
def decide(
    present: np.ndarray,
    ground: Ground,
    desk: Desk,
    people: People,
    spines: Rows | None,
    grid: Grid,
    pool: Rows,
    tables: Rows,
    clock: Clock,
) -> tuple[np.ndarray, Rows]:
    """Set the wishes of those whose turn it is. Gives their rows and new manners, to show when all have decided."""
    rows = np.empty(len(present), np.uint32)
    rows = rows[: _whose_turn(people.minds, present, rows)]
    manners = np.zeros(len(rows), MANNER)
    for index, row in enumerate(rows):
        if index % AHEAD == 0:
            _find_gates(ground.subdivision.edges, pool, people.minds, rows[index : index + AHEAD], manners[index:])
        body, mind, before = people.bodies[row], people.minds[row], people.manners[row]
        agent = Agent(body, manners[index], mind, people.intents[row], desk.views[0])
        agent.manner.band, agent.manner.berth = before.band, before.berth
        speed, horizon = _follow(ground, pool, agent, before, spines, row) if body.status == WALKING else (0.0, 0.0)
        look(ground.subdivision, people, spines, grid, agent, row, desk.found)
        feel_funnel(people.manners, agent)
        foreseen, habit = outlook_of(body, mind, spines, row, (clock.horizon, HABIT))
        mind.wish_x, mind.wish_y, is_free = _wish(
            ground, agent, desk.options, tables[mind.table], speed, (min(horizon, foreseen), habit), clock.reaction
        )
        settle_claims(people, spines, agent, row)
        _rest(agent, is_free, clock)
    return rows, manners


@kernel
def show(manners: Rows, rows: np.ndarray, new: Rows) -> None:
    for index, row in enumerate(rows):
        manners[row] = new[index]


@inlined
def _whose_turn(minds: Rows, present: np.ndarray, rows: np.ndarray) -> int:
    count = 0
    for row in present:
        mind, rows[count] = minds[row], row
        mind.wait -= 1
        count += mind.wait <= 0
    return count


@inlined
def _find_gates(edges: Rows, pool: Rows, minds: Rows, rows: np.ndarray, manners: Rows) -> None:
    """For several agents in a loop of its own, so that the processor fetches all their routes at once."""
    for index, row in enumerate(rows):
        manners[index].gate = next_gate(edges, pool, minds[row])


@inlined
def _wish(
    ground: Ground, agent: Agent, options: Rows, table: np.ndarray, speed: float, outlook: Outlook, reaction: float
) -> tuple[float, float, bool]:
    """The velocity that the modules leave, and whether nothing that they heeded is urgent."""
    if speed == 0:
        return 0.0, 0.0, True
    body, manner = agent.body, agent.manner
    walls = ground.probe.walls[: walls_by(ground, body, agent.mind, body.radius + max(WALL_SIGHT, agent.mind.space))]
    brake, wanted = 1.0, (speed * manner.course_x, speed * manner.course_y)
    if len(walls) or agent.around.gap < max(agent.mind.space, 2 * norm(body.vx, body.vy) * reaction):
        find_direct(agent.around)
        brake, wanted = safety(agent, walls, reaction), keep_space(agent, walls, wanted[0], wanted[1])
    wanted = keep_side(agent, table, wanted[0], wanted[1])
    vx, vy, seconds = avoid(agent, options, walls, table, wanted, outlook)
    share = brake * headway(agent, walls, vx, vy)
    return share * vx, share * vy, seconds > URGENT and (len(walls) == 0 or _holds_course(body, vx, vy))


@inlined
def _holds_course(body: Row, vx: float, vy: float) -> bool:
    return abs(body.vx * vy - body.vy * vx) < STRAIGHT * (body.vx * vx + body.vy * vy)


@inlined
def _rest(agent: Agent, is_free: bool, clock: Clock) -> None:
    """Set when an agent next decides: twice as late when it has space round it and nothing urgent in its way."""
    mind, speed = agent.mind, norm(agent.body.vx, agent.body.vy)
    is_idle = is_free and mind.reach > IDLE_GAP + speed * clock.beats * clock.seconds and not agent.around.has_claims
    mind.wait = 2 * clock.beats if is_idle and not mind.is_led else clock.beats
    if mind.period == 0:  # those who appear together spread their turns
        mind.wait = 1 + int(mind.rank * mind.wait)
    mind.period = mind.wait * clock.seconds
    note_close(agent)


@inlined
def _follow(
    ground: Ground, pool: Rows, agent: Agent, before: Row, spines: Rows | None, row: int
) -> tuple[float, float]:
    """Set an agent's course, and return its speed along it and the seconds to its route's end, if that is in sight."""
    body, manner, mind, intent, _ = agent
    x, y, mind.pace = _wanted(ground, pool, agent, spines, row)
    memory = INERTIA / (INERTIA + mind.period) if mind.period else 0.0
    manner.course_x, manner.course_y = unit(x + memory * (before.course_x - x), y + memory * (before.course_y - y))
    mind.astray = mind.astray + mind.period if mind.detour else 0
    mind.lost |= mind.astray > DETOUR_SECONDS
    speed, moving = mind.pace, norm(body.vx, body.vy)
    if min(speed, moving) > TURNING_SPEED:
        speed = TURNING_SPEED + (speed - TURNING_SPEED) * max(body.vx * x + body.vy * y, 0.0) / moving
    if not mind.sees_end:
        return speed, math.inf
    left = norm(mind.end_x - body.x, mind.end_y - body.y)
    if mind.link != NO_LINK:
        return _before_link(mind, speed, left), left / mind.pace
    return min(speed, left / BRAKING) if intent.stays else speed, left / mind.pace


@inlined
def _wanted(ground: Ground, pool: Rows, agent: Agent, spines: Rows | None, row: int) -> tuple[float, float, float]:
    """The unit direction and the speed that its route or its lead, the ground and its urges come to."""
    body, _, mind, intent, _ = agent
    if mind.is_led:
        x, y = float64(intent.lead_x), float64(intent.lead_y)
        (x, y), speed = unit(x, y), norm(x, y)
    else:
        (x, y), speed = lead_of(ground.subdivision.edges, pool, body, mind, spines, row), intent.speed
    speed *= intent.scale * (1 + BRISK * mind.keen * (not mind.is_led))
    if intent.pull_x != 0 or intent.pull_y != 0:
        x, y = speed * x + intent.pull_x, speed * y + intent.pull_y
        (x, y), speed = unit(x, y), norm(x, y)
    is_level = mind.cursor >= mind.route_end and not math.isnan(ground.subdivision.cells[body.cell].level)
    mind.going = 1.0 if is_level else pace_on(ground, body, x, y)
    return x, y, speed * mind.going


@inlined
def _before_link(mind: Row, speed: float, left: float) -> float:
    """The speed of one who is some way from its link. It is negative when the link's end must be cleared."""
    if left < mind.standoff - LEEWAY:
        return -RETREAT
    return speed if mind.standoff < 0 else min(speed, max(left - mind.standoff, 0.0) / BRAKING)
