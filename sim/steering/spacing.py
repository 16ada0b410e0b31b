"""How people keep their distance before any collision is in sight: sideways, by turning, and ahead, by slowing."""

import math

import numpy as np

from ..jit import Rows, float32, inlined
from ..paths.sight import norm
from ..reactions import FRONT, LEFT, RIGHT
from ..scalars import clamp
from .modules import first_collision
from .neighbors import NEVER, ONE, ZERO, least, total
from .state import SEATS, Agent

SPACE_WEIGHT = 0.1  # the tangent of the turn away from someone at touching distance

ONCOMING = float32(-0.4)  # the cosine between two courses below which they are different streams
STREAM_PULL = 0.3  # the tangent of the turn away from each of the other stream
STREAM_FROM, STREAM_TO = 0.45, 1.8  # people per square metre between which streams come to be felt
STREAM_WIDTH = float32(0.5)  # m to one side at which someone no longer leaves the choice of side open
SIDE_BIAS = 2.7  # stream widths that people cross to reach the side that they prefer
MOST_SWERVE = 0.9
WARY = 0.3  # share by which people slow beside the other stream, where streams are fully felt
IMITATION = 0.55  # of the swerve of the one ahead, so that people bear off before they reach a jam

HEADWAY = 0.8  # seconds that people keep behind the one ahead
# Someone ahead counts within a share of the summed radii to either side, which grows as passing gets harder.
IN_LINE, MOST_IN_LINE = 0.18, 1.0
IN_LINE_FROM, IN_LINE_TO = 1.15, 2.35  # people per square metre between which it grows
KEEP_UP = 0.8  # share of the speed of the one ahead that headway always leaves
LEAST_SPEED = 0.48  # m/s that headway leaves; only bodies in the way make people slower
HASTE = 1.0  # m/s more for those who close up: they are being funneled, have been held up, or hurry
HASTE_SECONDS = 2.0
HASTY_CUT = 0.6  # share of the headway that one in full haste does without
FUNNEL_FROM = 1.0  # people per square metre
ALONG = float32(0.3)  # the cosine between two courses above which they are of one stream
FUNNEL = 12.0  # m: times the rate at which neighbors' courses close in on each other, it gives how keen one is
WEAVING = 0.5  # so much of that is found in any stream
KEEN_SECONDS = 5.0  # over which they open up again
SAFE_SHARE = float32(0.7)  # of the summed radii: the safety module brakes for a blow, not for a brush

CLOSE = float32(0.35)  # m between bodies that are close, however slowly they move
CLOSE_SECONDS = 0.25  # beyond the next decision


@inlined
def keep_space(agent: Agent, walls: Rows, vx: float, vy: float) -> tuple[float, float]:
    """Turn away from the walls and direct neighbors within personal space (Lamarche 2003, section 2.4.2)."""
    body, view, space = agent.body, agent.around, float32(agent.mind.space) * (ONE - agent.intent.haste)
    if space == 0:
        return vx, vy
    for seat in range(SEATS):
        intrusion = clamp((view.touch[seat] + space - view.distance[seat]) / space, ZERO, ONE)
        weight = view.direct[seat] * intrusion / view.distance[seat]
        weight = weight if (view.distance[seat] > ZERO) & (view.berth[seat] >= ZERO) else ZERO
        view.first[seat], view.second[seat] = weight * view.x[seat], weight * view.y[seat]
    push_x, push_y = -total(view.first), -total(view.second)
    for wall in walls:
        intrusion = clamp((body.radius + space - wall.distance) / space, 0.0, 1.0)
        push_x, push_y = push_x + intrusion * wall.away_x, push_y + intrusion * wall.away_y
    speed = norm(vx, vy)
    x, y = vx + SPACE_WEIGHT * speed * push_x, vy + SPACE_WEIGHT * speed * push_y
    scale = speed / (norm(x, y) + 1e-30)
    return x * scale, y * scale


@inlined
def keep_side(agent: Agent, table: np.ndarray, vx: float, vy: float) -> tuple[float, float]:
    """In a dense crowd, slow for an oncoming stream, and bear away to the side that the reaction table prefers."""
    manner, view = agent.manner, agent.around
    if agent.mind.density < STREAM_FROM:
        return vx, vy
    right = 1 / table[RIGHT, FRONT] if table[RIGHT, FRONT] else 0.0
    left = 1 / table[LEFT, FRONT] if table[LEFT, FRONT] else 0.0
    if right + left == 0:
        return vx, vy
    bias = float32(SIDE_BIAS * (right - left) / max(right, left))
    ahead_x, ahead_y = float32(manner.course_x), float32(manner.course_y)
    for seat in range(SEATS):
        alike = view.alike[seat] if ahead_x * view.x[seat] + ahead_y * view.y[seat] > ZERO else ZERO
        aside = (ahead_x * view.y[seat] - ahead_y * view.x[seat]) / STREAM_WIDTH
        view.first[seat] = clamp(aside + bias, -ONE, ONE) if alike < ONCOMING else ZERO
        view.second[seat] = view.swerve[seat] if alike > ZERO else ZERO
        view.reach[seat] = -view.second[seat]
    felt = min((agent.mind.density - STREAM_FROM) / (STREAM_TO - STREAM_FROM), 1.0)
    own = -STREAM_PULL * total(view.first) * felt
    led = IMITATION * (least(view.second) - least(view.reach))  # the strongest to the right, and to the left
    manner.swerve = swerve = clamp(own if abs(own) > abs(led) else led, -MOST_SWERVE, MOST_SWERVE)
    scale = (1 - WARY * felt * (least(view.alike) < ONCOMING)) / math.sqrt(1 + swerve * swerve)
    return scale * (vx - swerve * vy), scale * (vy + swerve * vx)


@inlined
def feel_funnel(manners: Rows, agent: Agent) -> None:
    """People close up where their courses converge, which is why a door passes more for its width than a corridor."""
    view, mind, closing, spread = agent.around, agent.mind, 0.0, 1e-9
    for seat in range(view.count if mind.density > FUNNEL_FROM else 0):
        if view.alike[seat] > ALONG:
            other = manners[view.row[seat]]
            x, y = other.course_x - agent.manner.course_x, other.course_y - agent.manner.course_y
            closing, spread = closing - x * view.x[seat] - y * view.y[seat], spread + view.square[seat]
    mind.keen = clamp(max(FUNNEL * closing / spread - WEAVING, mind.keen - mind.period / KEEN_SECONDS), 0.0, 1.0)


@inlined
def headway(agent: Agent, walls: Rows, vx: float, vy: float) -> float:
    """The share of a velocity that keeps an agent its time behind whoever is ahead."""
    view, speed = agent.around, norm(vx, vy) + 1e-30
    ahead_x, ahead_y = float32(vx / speed), float32(vy / speed)
    crowding = clamp((_crowding(agent, walls) - IN_LINE_FROM) / (IN_LINE_TO - IN_LINE_FROM), 0.0, 1.0)
    width = float32(IN_LINE + (MOST_IN_LINE - IN_LINE) * crowding)
    closing = float32(1 / (HEADWAY * (1 - HASTY_CUT * agent.intent.haste)))
    for seat in range(SEATS):
        x, y = view.x[seat], view.y[seat]
        in_line = (ahead_x * x + ahead_y * y > ZERO) & (abs(ahead_x * y - ahead_y * x) < width * view.touch[seat])
        spaced = (view.distance[seat] - view.touch[seat]) * closing
        keeping_up = float32(KEEP_UP) * (view.vx[seat] * ahead_x + view.vy[seat] * ahead_y)
        view.first[seat] = clamp(spaced, keeping_up, NEVER) if in_line & (view.berth[seat] >= ZERO) else NEVER
    haste = min(agent.mind.stuck / HASTE_SECONDS + agent.mind.keen + agent.intent.haste + agent.mind.is_short, 1.0)
    footing = agent.mind.going**2  # on stairs, people leave a tread free
    return clamp(least(view.first), footing * (LEAST_SPEED + footing * HASTE * haste), speed) / speed


@inlined
def _crowding(agent: Agent, walls: Rows) -> float:
    """People per square metre of floor: a wall takes up to half of the circle in which they were counted."""
    radius, nearest = agent.mind.reach + 2 * agent.body.radius, math.inf
    for wall in walls:
        nearest = min(nearest, wall.distance)
    return agent.mind.density / min(0.5 + 2 / math.pi * nearest / radius, 1.0)


@inlined
def safety(agent: Agent, walls: Rows, reaction: float) -> float:
    """The safety module (section 2.4.3.4): the share of its wish left to one who is about to hit something."""
    body, view = agent.body, agent.around
    vx, vy = float32(body.vx), float32(body.vy)
    for seat in range(SEATS):
        is_ahead = view.x[seat] * vx + view.y[seat] * vy > ZERO
        view.reach[seat] = view.touch[seat] * view.direct[seat] * (SAFE_SHARE if is_ahead else ZERO)
    seconds = first_collision(view, body.vx, body.vy)
    for wall in walls:
        approach = -(body.vx * wall.away_x + body.vy * wall.away_y)
        if approach > 0:
            seconds = min(seconds, max(wall.distance - SAFE_SHARE * body.radius, 0.0) / approach)
    return seconds / reaction if seconds < reaction else 1.0


@inlined
def note_close(agent: Agent) -> None:
    """List the neighbors whom an agent may touch before it next decides."""
    view, mind, half = agent.around, agent.mind, float32((agent.mind.period + CLOSE_SECONDS) / 2)
    vx, vy = float32(agent.body.vx), float32(agent.body.vy)
    for seat in range(SEATS):
        drift_x, drift_y = (view.vx[seat] - vx) * half, (view.vy[seat] - vy) * half
        x, y = view.x[seat] + drift_x, view.y[seat] + drift_y
        reach = view.touch[seat] + CLOSE + math.sqrt(drift_x * drift_x + drift_y * drift_y)
        view.first[seat] = reach * reach - (x * x + y * y)
    count = np.uint32(0)
    for seat in range(SEATS):
        mind.close[count] = view.row[seat]
        count = np.uint32(count + np.uint32(view.first[seat] > ZERO))
    mind.close_count = count
