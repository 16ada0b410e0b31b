"""People who are carried along links."""

import math

import numpy as np

from ..floor.surface import ground_height
from ..jit import Row, helper, int64, kernel
from ..paths.links import Kind, along_link
from ..paths.sight import norm
from ..scalars import clamp
from .belts import board, on_belt
from .following import unit
from .grid import Grid, within_gap
from .routes import EXIT
from .state import CARRIED, NO_LINK, SETTLED, WALKING, Ground, People, is_present
from .traffic import Traffic, terminal_of

MERGING = 0.4  # seconds in which one who set off from beside a link comes onto its course
TREAD = 1.0  # m from its course within which a step's ground lies
TURNING = 5.0  # radians a second
UPRIGHT = 0.15  # m in plan under which a link has no direction
WARNING = 2.5  # seconds before a landing at which those who stand there step away
MARGIN = 0.15  # m that they leave
SECOND_RANK = 0.3  # m more, within which those who would hem them in step away too
ASIDE = 1.0  # m/s
SAME_GROUND = 0.4  # m of height


@kernel
def ride_links(traffic: Traffic, ground: Ground, people: People, grid: Grid, rows: np.ndarray, step: int) -> None:
    """Move those on links by a step. Some then stand on the floor again."""
    for row in rows:
        body, mind, ride = people.bodies[row], people.minds[row], traffic.rides[row]
        terminal, share = terminal_of(mind), (step - ride.first) / ride.steps
        link, is_backward = traffic.links[terminal >> 1], terminal & 1 == 1
        if link.kind == Kind.BELT:
            x, y, body.z = on_belt(link, ride, step, traffic.seconds)
        else:
            x, y, z = along_link(link, 1 - share if is_backward else share)
            miss = max(1 - share * max(link.seconds / MERGING, 1.0), 0.0)
            x, y, body.z = x + miss * ride.miss_x, y + miss * ride.miss_y, z + miss * ride.miss_z
        body.vx, body.vy, body.x, body.y = (x - body.x) / traffic.seconds, (y - body.y) / traffic.seconds, x, y
        _face(link, is_backward, body, TURNING * traffic.seconds)
        if share >= 1:
            _land(link, traffic.terminals[terminal ^ 1], body, mind)
        elif link.kind == Kind.STEP:  # steps are walked on the ground, from which a straight course strays
            height = ground_height(ground.surface, x, y, body.z, TREAD)
            body.z = body.z if math.isnan(height) else height
        if share < 1 and (1 - share) * link.seconds < WARNING:
            clear_landing(traffic, people, grid, int64(row), True)


@helper
def set_off(traffic: Traffic, body: Row, mind: Row, row: int, step: int) -> None:
    link, start = traffic.links[terminal_of(mind) >> 1], traffic.terminals[terminal_of(mind)]
    ride, body.status = traffic.rides[row], CARRIED
    ride.row, ride.first, ride.steps, ride.kind = row, step, math.ceil(link.seconds / traffic.seconds), link.kind
    ride.miss_x, ride.miss_y, ride.miss_z = body.x - start.x, body.y - start.y, body.z - start.z
    if link.kind == Kind.BELT:
        board(link, traffic.lanes[start.lane], ride, body, mind.pace, traffic.seconds)


@helper
def clear_landing(traffic: Traffic, people: People, grid: Grid, row: int, is_coming: bool) -> bool:
    """Whether nobody is where an agent's link ends. Those idle there step away, and all do once it is coming."""
    terminal, ghost = terminal_of(people.minds[row]), traffic.ghost[0]
    start, end, is_clear = traffic.terminals[terminal], traffic.terminals[terminal ^ 1], True
    ghost.x, ghost.y, ghost.z, ghost.radius = end.x, end.y, end.z, people.bodies[row].radius
    ahead_x, ahead_y = unit(end.x - start.x, end.y - start.y)
    for index in traffic.found[: within_gap(grid, ghost, MARGIN + SECOND_RANK * is_coming, traffic.found)]:
        other, mind = people.bodies[index], people.minds[index]
        x, y = other.x - end.x, other.y - end.y
        if index == row or not is_present(other) or abs(other.z - end.z) > SAME_GROUND:
            continue
        is_clear &= norm(x, y) >= ghost.radius + other.radius
        if other.status == SETTLED or (is_coming and other.vx * x + other.vy * y < ASIDE * norm(x, y) / 2):
            x, y = unit(x + MARGIN * (ahead_x + mind.rank - 0.5), y + MARGIN * (ahead_y + mind.lane - 0.5))
            mind.wish_x, mind.wish_y = ASIDE * x, ASIDE * y
            mind.drive_x, mind.drive_y = (mind.drive_x + mind.wish_x) / 2, (mind.drive_y + mind.wish_y) / 2
    return is_clear


@helper
def clear_mouth(traffic: Traffic, people: People, grid: Grid, row: int) -> bool:
    """Whether nobody is between an agent's belt and its start, as those who queue next door may be. They step back."""
    link, ghost, is_clear = traffic.links[terminal_of(people.minds[row]) >> 1], traffic.ghost[0], True
    ghost.x, ghost.y = (link.start[0] + link.entry[0]) / 2, (link.start[1] + link.entry[1]) / 2
    ghost.z, ghost.radius = link.start[2], people.bodies[row].radius
    for index in traffic.found[: within_gap(grid, ghost, MARGIN, traffic.found)]:
        other, mind = people.bodies[index], people.minds[index]
        if index != row and is_present(other) and abs(other.z - ghost.z) < SAME_GROUND:
            is_clear &= norm(other.x - ghost.x, other.y - ghost.y) >= ghost.radius + other.radius
            x, y = unit(other.x - link.entry[0], other.y - link.entry[1])
            mind.wish_x, mind.wish_y = ASIDE * x, ASIDE * y
            mind.drive_x, mind.drive_y = (mind.drive_x + mind.wish_x) / 2, (mind.drive_y + mind.wish_y) / 2
    return is_clear


@helper
def _land(link: Row, end: Row, body: Row, mind: Row) -> None:
    body.status, body.cell = WALKING, end.cell
    kept = 0.0 if link.single else min(mind.pace / max(norm(body.vx, body.vy), 1e-9), 1.0)
    mind.wish_x = mind.drive_x = body.vx = kept * body.vx
    mind.wish_y = mind.drive_y = body.vy = kept * body.vy
    mind.link, mind.chosen, mind.lost, mind.sees_end, mind.cursor = NO_LINK, NO_LINK, True, False, mind.route_end
    mind.end_x, mind.end_y, mind.exit_left = body.x, body.y, EXIT
    mind.room = mind.wait = mind.period = mind.close_count = mind.turning = mind.stuck = mind.blocked = 0


@helper
def _face(link: Row, is_backward: bool, body: Row, most: float) -> None:
    """Turn to the way of travel. A ladder is faced on the way down too."""
    x, y, z = link.end[0] - link.start[0], link.end[1] - link.start[1], link.end[2] - link.start[2]
    sense = math.copysign(1.0, z) if link.kind == Kind.LADDER else 1.0 - 2 * is_backward
    if norm(x, y) > UPRIGHT:
        error = math.atan2(sense * y, sense * x) - body.heading
        body.heading += clamp(error - 2 * math.pi * math.floor(error / (2 * math.pi) + 0.5), -most, most)
