"""People on links: they queue clear of a link's end, are called forward one by one, and are carried along it."""

import math
from typing import NamedTuple

import numpy as np

from ..floor.cells import NONE
from ..floor.surface import ground_height
from ..jit import Row, Rows, helper, int64, kernel
from ..paths.links import Kind, along_link
from ..paths.roadmap import link_of
from ..paths.routes import link_end
from ..paths.sight import norm
from ..scalars import clamp
from .routes import EXIT
from .state import ABSENT, CARRIED, NO_LINK, WALKING, Ground, People

STANDOFF = 0.7  # m between a waiting body and one at the link's end
FRONT_ROW = 1.3  # m beyond that within which one may be called
LEAD = 0.8  # seconds before a link is free at which the next is called
THRESHOLD = 0.15  # m from a link's end at which one sets off
LENIENCE = 0.15  # m more for each second since being called
PATIENCE = 4.0  # seconds for which one who is called waits for the far end to clear
GIVE_UP = 8.0  # seconds after which a call lapses
SENIORITY = 0.1  # m nearer that a second of waiting counts for
CONVOY = 2.0  # m nearer that it counts to go the way of those who are on the link
HEADWAY = 0.3  # m between bodies that follow each other
MERGING = 0.4  # seconds in which one who set off from beside a link comes onto its course
TREAD = 1.0  # m from its course within which a step's ground lies
TURNING = 5.0  # radians a second

LANE = np.dtype(
    [
        ("free_at", np.float64, 2),  # the time from which one may set off: from its start, and from its end
        ("called_at", np.float64),
        ("bid", np.float64),  # scratch: the lowest so far
        ("called", np.int64),  # the row of the one whose turn it is, or NONE
        ("bidder", np.int64),
        ("rider", np.int64),  # the row of the last who set off, or NONE
    ]
)
RIDE = np.dtype(
    [
        ("row", np.int64),
        ("first", np.int64),  # the step at which it set off
        ("steps", np.int64),  # that it takes
        ("kind", np.int64),
        ("miss_x", np.float64),  # from the link's end to where it set off
        ("miss_y", np.float64),
        ("miss_z", np.float64),
    ]
)


class Traffic(NamedTuple):
    links: Rows  # (L,) LINK
    numbers: np.ndarray  # (L,) the lane of each
    lanes: Rows  # (L,) LANE
    rides: Rows  # (N,) RIDE: each agent's last
    seconds: float  # of a step


def new_traffic(links: Rows, numbers: np.ndarray, count: int, seconds: float) -> Traffic:
    lanes = np.zeros(len(links), LANE)
    lanes["called"] = lanes["bidder"] = lanes["rider"] = NONE
    return Traffic(links, numbers, lanes, np.zeros(count, RIDE), seconds)


@kernel
def take_links(traffic: Traffic, ground: Ground, people: People, step: int) -> tuple[np.ndarray, np.ndarray]:
    """End a step. Gives the rows of all who are on links, and of those among them who have just set off."""
    time, carried = step * traffic.seconds, np.zeros(len(people.bodies), np.bool_)
    bound, count = np.empty(len(people.bodies), np.int64), 0
    for row in range(len(people.bodies)):
        if people.bodies[row].status == CARRIED:
            carried[row] = _carry(traffic, people.bodies[row], people.minds[row], traffic.rides[row], step)
            if carried[row] and traffic.rides[row].kind == Kind.STEP:
                _tread(ground, people.bodies[row])
        elif people.minds[row].link != NO_LINK and people.bodies[row].status == WALKING:
            _bid(traffic, people, row, time)
            bound[count], count = row, count + 1
    boarded = 0
    for row in bound[:count]:
        if _heed_call(traffic, people, row, time):
            _set_off(traffic, people.bodies[row], people.minds[row], row, step)
            carried[row], bound[boarded], boarded = True, row, boarded + 1
    return np.flatnonzero(carried), bound[:boarded]


@helper
def _bid(traffic: Traffic, people: People, row: int, time: float) -> None:
    body, mind = people.bodies[row], people.minds[row]
    number, is_backward = link_of(mind.link)
    lane, left = traffic.lanes[traffic.numbers[number]], norm(mind.end_x - body.x, mind.end_y - body.y)
    if lane.called != NONE and time > lane.called_at + GIVE_UP:
        people.minds[lane.called].waited, lane.called = 0, NONE
    if mind.sees_end and left < 2 * body.radius + STANDOFF + FRONT_ROW:
        mind.waited += traffic.seconds
        is_following = lane.free_at[int64(is_backward)] < lane.free_at[1 - is_backward] > time
        bid = -math.inf if left < body.radius else left - SENIORITY * mind.waited - CONVOY * is_following
        if lane.bidder == NONE or bid < lane.bid:
            lane.bidder, lane.bid = row, bid


@helper
def _heed_call(traffic: Traffic, people: People, row: int, time: float) -> bool:
    """Set where an agent stops, and say whether it sets off now."""
    body, mind = people.bodies[row], people.minds[row]
    number, is_backward = link_of(mind.link)
    link, lane = traffic.links[number], traffic.lanes[traffic.numbers[number]]
    free_at = lane.free_at[int64(is_backward)]
    if lane.bidder == row:
        lane.bidder = NONE
        if lane.called == NONE and time >= free_at - LEAD * (free_at < lane.free_at[1 - is_backward]):
            lane.called, lane.called_at = row, time
    if lane.called != row:
        is_busy = lane.called != NONE or time < max(lane.free_at[0], lane.free_at[1])
        mind.standoff = 2 * body.radius + STANDOFF if is_busy else -1
        if is_busy and mind.waited:
            mind.stuck = mind.blocked = 0  # waiting for one's turn is no jam
        return False
    is_free = time >= free_at and (time > lane.called_at + PATIENCE or _has_landing(traffic, people, lane, row))
    mind.standoff = -1 if is_free and not link.single else 0
    near = THRESHOLD + norm(body.vx, body.vy) * traffic.seconds + LENIENCE * max(time - lane.called_at - 1, 0.0)
    return mind.sees_end and is_free and norm(mind.end_x - body.x, mind.end_y - body.y) <= near


@helper
def _has_landing(traffic: Traffic, people: People, lane: Row, row: int) -> bool:
    """Whether the last who took a link is out of the way at its far end. Nobody leaps while another is in the air."""
    number, is_backward = link_of(people.minds[row].link)
    link, other = traffic.links[number], people.bodies[lane.rider]
    if lane.rider == NONE or other.status == ABSENT:
        return True
    if other.status == CARRIED:
        return link.kind != Kind.JUMP and link.kind != Kind.DROP
    x, y, z = along_link(link, 1.0 - is_backward)
    return norm(norm(other.x - x, other.y - y), other.z - z) > other.radius + people.bodies[row].radius


@helper
def _set_off(traffic: Traffic, body: Row, mind: Row, row: int, step: int) -> None:
    number, is_backward = link_of(mind.link)
    link, lane, ride = traffic.links[number], traffic.lanes[traffic.numbers[number]], traffic.rides[row]
    x, y, z = along_link(link, 1.0 * is_backward)
    ride.row, ride.first, ride.steps, ride.kind = row, step, math.ceil(link.seconds / traffic.seconds), link.kind
    ride.miss_x, ride.miss_y, ride.miss_z = body.x - x, body.y - y, body.z - z
    length = norm(norm(link.end[0] - link.start[0], link.end[1] - link.start[1]), link.end[2] - link.start[2])
    time, gap = step * traffic.seconds, (2 * body.radius + HEADWAY) / min(length / link.seconds, mind.pace)
    lane.free_at[0] = lane.free_at[1] = time + ride.steps * traffic.seconds + LEAD
    if not link.single:
        lane.free_at[int64(is_backward)] = time + min(gap, link.seconds)
    lane.called, lane.rider, body.status = NONE, row, CARRIED


@helper
def _carry(traffic: Traffic, body: Row, mind: Row, ride: Row, step: int) -> bool:
    """Move a body along its link, and say whether it is still on it."""
    number, is_backward = link_of(mind.link)
    link, share = traffic.links[number], (step - ride.first) / ride.steps
    x, y, z = along_link(link, 1 - share if is_backward else share)
    miss = max(1 - share * max(link.seconds / MERGING, 1.0), 0.0)
    x, y, body.z = x + miss * ride.miss_x, y + miss * ride.miss_y, z + miss * ride.miss_z
    body.vx, body.vy, body.x, body.y = (x - body.x) / traffic.seconds, (y - body.y) / traffic.seconds, x, y
    _face(link, is_backward, body, TURNING * traffic.seconds)
    if share < 1:
        return True
    body.status, body.cell = WALKING, link_end(traffic.links, mind.link, True).cell
    kept = 0.0 if link.single else min(mind.pace / max(norm(body.vx, body.vy), 1e-9), 1.0)
    mind.wish_x = mind.drive_x = body.vx = kept * body.vx
    mind.wish_y = mind.drive_y = body.vy = kept * body.vy
    mind.link, mind.lost, mind.sees_end, mind.cursor = NO_LINK, True, False, mind.route_end
    mind.end_x, mind.end_y, mind.exit_left = x, y, EXIT
    mind.room = mind.wait = mind.period = mind.close_count = mind.turning = mind.stuck = mind.blocked = 0
    return False


@helper
def _tread(ground: Ground, body: Row) -> None:
    """Steps are walked on the ground, from which a straight course strays."""
    height = ground_height(ground.surface, body.x, body.y, body.z, TREAD)
    body.z = body.z if math.isnan(height) else height


@helper
def _face(link: Row, is_backward: bool, body: Row, most: float) -> None:
    """Turn to the way of travel. A ladder is faced on the way down too."""
    x, y, z = link.end[0] - link.start[0], link.end[1] - link.start[1], link.end[2] - link.start[2]
    sense = math.copysign(1.0, z) if link.kind == Kind.LADDER else 1.0 - 2 * is_backward
    if norm(x, y) > THRESHOLD:
        error = math.atan2(sense * y, sense * x) - body.heading
        body.heading += clamp(error - 2 * math.pi * math.floor(error / (2 * math.pi) + 0.5), -most, most)
