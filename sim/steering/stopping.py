"""The last steps onto a spot, which are a glide that steering has no part in. One begins only where it is clear."""

import math

import numpy as np

from ..floor.cells import NONE, Subdivision
from ..jit import Row, Rows, helper, inlined, int64, kernel
from ..paths.sight import Spot, cast, norm
from ..scalars import clamp
from .grid import Grid, within_gap
from .long.spines import half_of, toward_spine
from .state import NO_LINK, SETTLED, WALKING, People, is_present

DOCKING = 0.8  # m from its spot at which an agent begins to stop
LEAST_STOP, MOST_STOP = 0.6, 1.3  # seconds
TURN_DELAY = 0.4  # share of a stop that passes before the turn begins
TURN_SECONDS, SECONDS_A_RADIAN = 0.4, 0.28
AT_REST, ON_THE_SPOT, SQUARE = 0.05, 0.03, 0.02  # m/s, m and radians under which there is nothing to ease
SQUEEZE = 0.85  # share of two bodies' radii to which a stop may bring them
FORESIGHT = 0.5  # seconds of another's walk that a stop keeps clear of
CREEP, SIDLE = 0.05, 0.7  # m/s, at the least and the most, of one whose last steps are barred
PATIENCE = 4.0  # seconds that one waits for a spot on which another holds, before stopping short of it
NEVER = 2**30  # steps until one who holds decides again
FREE, STILL, APPROACHING, ARRIVING, STOPPING = range(5)  # one who docks goes through the last three, and is then STILL

HOLD = np.dtype(
    [
        ("spot", np.float64, 3),
        ("cell", np.int32),  # the spot's
        ("facing", np.float64),
        ("start", np.float64, 3),  # where it began to stop
        ("run", np.float64, 2),  # m that its velocity would take it over the stop
        ("heading", np.float64),
        ("turn", np.float64),  # radians
        ("elapsed", np.float64),  # s of the stop; before that, of waiting for the spot
        ("stopping", np.float64),  # seconds that the stop takes
        ("turning", np.float64),
        ("radius", np.float64),  # its own
        ("speed", np.float64),  # m/s that it had before it slowed for someone in the way; else 0
        ("is_seated", np.bool_),  # so that others may stop where its disc is
    ],
    align=True,
)


@kernel
def glide_all(subdivision: Subdivision, bodies: Rows, holds: Rows, phases: np.ndarray, seconds: float) -> bool:
    """Says whether anyone has yet to stand still."""
    is_busy = False
    for row in range(len(phases)):
        if phases[row] == STOPPING:
            body, hold = bodies[row], holds[row]
            hold.elapsed += seconds
            _glide(body, hold)
            spot = Spot(int64(hold.cell), hold.spot[0], hold.spot[1])
            body.cell = cast(subdivision, spot, body.x, body.y)[0].cell  # or others would not see it
            if hold.elapsed >= max(hold.stopping, TURN_DELAY * hold.stopping + hold.turning):
                phases[row], body.vx, body.vy = STILL, 0, 0
        is_busy |= phases[row] > STILL
    return is_busy


@kernel
def begin_stops(
    people: People,
    spines: Rows | None,
    holds: Rows,
    phases: np.ndarray,
    is_held: np.ndarray,
    grid: Grid,
    found: np.ndarray,
    seconds: float,
) -> None:
    """All look before any begins, so that the order of the rows does not matter. Long bodies are left out."""
    ready, count = np.empty(len(phases), np.int64), 0
    for row in range(len(phases)):
        body, mind, hold = people.bodies[row], people.minds[row], holds[row]
        if half_of(spines, row):
            continue
        if phases[row] == ARRIVING or (phases[row] == APPROACHING and _is_near(body, mind, hold)):
            near = found[: 0 if is_held[row] else within_gap(grid, body, 2 * DOCKING, found)]
            is_barred, gap = _look_ahead(people.bodies, spines, holds, is_held, row, near)
            if not is_barred or _put_up_with(body, mind, people.intents[row], hold, phases[row], gap, seconds):
                ready[count], count = row, count + 1
        elif phases[row] == APPROACHING and hold.speed:  # it has been pushed away
            people.intents[row].speed, hold.speed = hold.speed, 0
    for row in ready[:count]:
        hold = holds[row]
        _begin_stop(people.bodies[row], people.manners[row], people.minds[row], hold)
        phases[row], is_held[row] = STOPPING if hold.turning else STILL, True
        if phases[row] == STILL:
            people.bodies[row].vx = people.bodies[row].vy = 0


@inlined
def _look_ahead(
    bodies: Rows, spines: Rows | None, holds: Rows, is_held: np.ndarray, row: int, near: np.ndarray
) -> tuple[bool, float]:
    """Whether anyone is in the way of a stop; and the gap to one who holds on its spot, or else infinity."""
    body, spot, is_barred, gap = bodies[row], holds[row].spot, False, math.inf
    for index in near:
        other, hold = bodies[index], holds[index]
        if index == row or hold.is_seated or not is_present(other):
            continue
        x, y, touch = other.x - body.x, other.y - body.y, body.radius + hold.radius
        end_x = hold.spot[0] if is_held[index] else other.x + FORESIGHT * other.vx
        end_y = hold.spot[1] if is_held[index] else other.y + FORESIGHT * other.vy
        x, y = toward_spine(spines, index, x, y)
        left_x, left_y = toward_spine(spines, index, end_x - spot[0], end_y - spot[1])
        least = SQUEEZE * min(touch, norm(x, y))
        is_barred |= _nearest_pass(x, y, left_x, left_y) < least
        if is_held[index] and norm(left_x, left_y) < SQUEEZE * touch:
            gap = min(gap, norm(x, y) - touch)
    return is_barred, gap


@helper
def _nearest_pass(x: float, y: float, end_x: float, end_y: float) -> float:
    """The least length of an offset that changes evenly."""
    by_x, by_y = end_x - x, end_y - y
    share = clamp(-(x * by_x + y * by_y) / max(by_x * by_x + by_y * by_y, 1e-12), 0.0, 1.0)
    return norm(x + share * by_x, y + share * by_y)


@helper
def _put_up_with(body: Row, mind: Row, intent: Row, hold: Row, phase: int, gap: float, seconds: float) -> bool:
    """One whose stop is barred is left to the steering, and slows. Says whether it stops where it is instead."""
    if phase == ARRIVING:
        body.status, mind.link, mind.wish_x, mind.wish_y = SETTLED, NO_LINK, 0, 0
    else:
        hold.speed = max(hold.speed, intent.speed)
        intent.speed = min(clamp(gap / LEAST_STOP, CREEP, SIDLE), hold.speed)
        hold.elapsed += seconds * (gap < math.inf)
    gives_up = (phase == ARRIVING or hold.elapsed > PATIENCE) and norm(body.vx, body.vy) < SIDLE / 2
    if gives_up:
        hold.spot[0], hold.spot[1], hold.spot[2], hold.cell = body.x, body.y, body.z, body.cell
    return gives_up


@helper
def _is_near(body: Row, mind: Row, hold: Row) -> bool:
    is_in_sight = body.status == WALKING and mind.sees_end and mind.link == NO_LINK
    return is_in_sight and norm(hold.spot[0] - body.x, hold.spot[1] - body.y) < max(DOCKING, 2 * body.radius)


@helper
def _begin_stop(body: Row, manner: Row, mind: Row, hold: Row) -> None:
    way, speed = norm(hold.spot[0] - body.x, hold.spot[1] - body.y), max(norm(body.vx, body.vy), 1e-6)
    hold.start[0], hold.start[1], hold.start[2], hold.heading, hold.elapsed = body.x, body.y, body.z, body.heading, 0
    hold.stopping = clamp(2 * way / speed, LEAST_STOP, MOST_STOP)
    seconds = min(3 * way / speed, hold.stopping)  # more would overshoot
    hold.run[0], hold.run[1] = body.vx * seconds, body.vy * seconds
    hold.turn = (hold.facing - body.heading + math.pi) % (2 * math.pi) - math.pi
    hold.turning = TURN_SECONDS + SECONDS_A_RADIAN * abs(hold.turn)
    if way < ON_THE_SPOT and speed < AT_REST and abs(hold.turn) < SQUARE:
        hold.stopping = hold.turning = 0
        if way > 0:
            hold.spot[0], hold.spot[1], hold.spot[2], hold.cell = body.x, body.y, body.z, body.cell
    _stop_deciding(body, manner, mind)


@helper
def hold_here(body: Row, manner: Row, mind: Row, hold: Row) -> None:
    hold.spot[0], hold.spot[1], hold.spot[2], hold.cell = body.x, body.y, body.z, body.cell
    body.vx = body.vy = 0
    _stop_deciding(body, manner, mind)


@helper
def _stop_deciding(body: Row, manner: Row, mind: Row) -> None:
    body.status, mind.wait, mind.link, mind.wish_x, mind.wish_y = SETTLED, NEVER, NO_LINK, 0, 0
    manner.course_x = manner.course_y = manner.swerve = manner.claim = manner.giving_way = 0
    manner.gate = NONE


@helper
def _glide(body: Row, hold: Row) -> None:
    """Along a cubic that begins at the body's velocity, and ends at rest."""
    share = min(hold.elapsed / hold.stopping, 1.0)
    x, y, z = hold.spot[0] - hold.start[0], hold.spot[1] - hold.start[1], hold.spot[2] - hold.start[2]
    eased, carried = _eased(share), share * (1 - share) ** 2
    body.x, body.y = (
        hold.start[0] + x * eased + hold.run[0] * carried,
        hold.start[1] + y * eased + hold.run[1] * carried,
    )
    body.z = hold.start[2] + z * eased
    body.vx = (1 - share) * (6 * share * x + (1 - 3 * share) * hold.run[0]) / hold.stopping
    body.vy = (1 - share) * (6 * share * y + (1 - 3 * share) * hold.run[1]) / hold.stopping
    turned = clamp((hold.elapsed - TURN_DELAY * hold.stopping) / hold.turning, 0.0, 1.0)
    body.heading = hold.heading + hold.turn * _eased(turned)


@helper
def _eased(share: float) -> float:
    return share * share * (3 - 2 * share)
