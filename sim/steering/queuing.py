"""People who wait for links. The nearest at each end heads its queue, and a lane calls one queue at a time."""

import numpy as np

from ..floor.cells import NONE
from ..jit import Row, helper, int64, kernel
from ..paths.links import Kind
from ..paths.sight import norm, sees
from .grid import Grid
from .riding import SAME_GROUND, clear_landing, clear_mouth, set_off
from .state import CARRIED, NO_LINK, WALKING, Ground, People, spot_under
from .traffic import CHANGEOVER, Traffic, terminal_of

NEAR = 8.0  # m from a link within which one who sees it is in its queue
FRONT = 2.6  # m within which a queue's head may be called
STANDOFF = 0.7  # m between a waiting body and one at the link's end
LEAD = 1.5  # seconds before a link is free at which the next of the same queue steps up
STEP_UP = 0.6  # the same, where the queue stands right at the link
THRESHOLD = 0.15  # m from a link's end at which one sets off
LENIENCE = 0.2  # m more for each second that the link has waited
MOST_MISS = 0.6
PATIENCE = 12.0  # seconds after which one goes though the far end is taken, as when two meet on stepping stones
# A queue's claim to a lane is the seconds since it moved, and these besides.
TURN = 3.0  # for having been called
CONVOY, CONVOY_TRIPS = 10.0, 3.0  # for following those who are on the link: seconds, and times its duration
ABOARD = 60.0  # for standing on the link's end, as between two lifts
OBSTRUCTED = -1000.0
RETHINK = 1.5  # seconds between looks at other links
GAIN = 1.5  # seconds that another link must save


@kernel
def queue_for_links(
    traffic: Traffic, ground: Ground, people: People, halves: np.ndarray, grid: Grid, carried: np.ndarray, step: int
) -> np.ndarray:
    """Tell everyone where to wait. Gives the rows of those who set off. `halves` are those of their spines."""
    time, rows, count = step * traffic.seconds, np.empty(len(people.bodies), np.uint32), 0
    for row in range(len(people.bodies)):
        body, mind = people.bodies[row], people.minds[row]
        if mind.link != NO_LINK and body.status == WALKING:
            mind.standoff = -1
            if mind.sees_end and _left(body, mind) < NEAR:
                _join(traffic, body, mind, row)
                rows[count], count = row, count + 1
    queues, boarded = np.empty(count, np.int64), np.empty(count, np.uint32)
    for index in range(count):
        queues[index] = traffic.terminals[terminal_of(people.minds[rows[index]])].queue
        if traffic.terminals[queues[index]].head == rows[index]:
            _bid(traffic, people, halves[rows[index]], grid, carried, queues[index], time)
    done = 0
    for row in rows[:count]:
        body, mind = people.bodies[row], people.minds[row]
        if _heed_call(traffic, body, mind, halves[row], int64(row), time):
            set_off(traffic, body, mind, int64(row), step)
            boarded[done], done = row, done + 1
        elif (time / RETHINK + mind.rank) % 1 < traffic.seconds / RETHINK:
            _choose_again(traffic, ground, body, mind, time)
    for number in queues:
        queue = traffic.terminals[number]
        queue.head, queue.count, queue.total, traffic.lanes[queue.lane].queues = NONE, 0, 0, 0
    return boarded[:done]


@helper
def _left(body: Row, mind: Row) -> float:
    return norm(mind.end_x - body.x, mind.end_y - body.y)


@helper
def _join(traffic: Traffic, body: Row, mind: Row, row: int) -> None:
    queue, left = traffic.terminals[traffic.terminals[terminal_of(mind)].queue], _left(body, mind)
    queue.count, queue.total = queue.count + 1, queue.total + left
    if queue.head == NONE or left < queue.left:
        queue.head, queue.left = row, left


@helper
def _bid(
    traffic: Traffic, people: People, half: float, grid: Grid, carried: np.ndarray, number: int, time: float
) -> None:
    queue = traffic.terminals[number]
    lane, radius = traffic.lanes[queue.lane], people.bodies[queue.head].radius
    if queue.left > FRONT + 2 * (radius + half):
        queue.since, queue.blocked = time, 0
        return
    if traffic.links[number >> 1].kind == Kind.BELT:  # its far end is never clear for long
        is_clear = clear_mouth(traffic, people, grid, queue.head)
    else:
        is_clear = clear_landing(traffic, people, grid, queue.head, False)
        is_clear = is_clear and not _is_awaited(traffic, people, carried, queue)
    queue.blocked = 0 if is_clear else queue.blocked + traffic.seconds
    is_following = lane.last == number and lane.follow_at < lane.free_at > time
    bid = time - queue.since + TURN * (lane.called == number) + ABOARD * (queue.left < radius and lane.last != number)
    bid += is_following * (CONVOY + CONVOY_TRIPS * traffic.links[number >> 1].seconds)
    bid += OBSTRUCTED * (0 < queue.blocked < PATIENCE and not is_following)
    if lane.queues == 0 or bid > lane.bid:
        lane.bidder, lane.bid = number, bid
    lane.queues += 1


@helper
def _is_awaited(traffic: Traffic, people: People, carried: np.ndarray, queue: Row) -> bool:
    """Whether someone on another lane will land where a queue's head would."""
    end, radius = traffic.terminals[terminal_of(people.minds[queue.head]) ^ 1], people.bodies[queue.head].radius
    for row in carried:
        if people.bodies[row].status == CARRIED:
            other = traffic.terminals[terminal_of(people.minds[row]) ^ 1]
            is_near = norm(other.x - end.x, other.y - end.y) < radius + people.bodies[row].radius
            if other.lane != end.lane and is_near and abs(other.z - end.z) < SAME_GROUND:
                return True
    return False


@helper
def _heed_call(traffic: Traffic, body: Row, mind: Row, half: float, row: int, time: float) -> bool:
    """Set where an agent stops, and say whether it sets off now."""
    terminal = traffic.terminals[terminal_of(mind)]
    link, lane = traffic.links[terminal_of(mind) >> 1], traffic.lanes[terminal.lane]
    queue = traffic.terminals[terminal.queue]
    free_at = lane.follow_at if lane.last == terminal.queue else lane.free_at
    is_turn = queue.head == row and lane.queues > 0 and lane.bidder == terminal.queue
    if time < max(queue.since, lane.free_at) + 2 * PATIENCE:
        mind.stuck = mind.blocked = 0  # waiting for one's turn is no jam
    if is_turn and (lane.called != terminal.queue or time < free_at):
        lane.called, lane.called_at = terminal.queue, time
    is_free = is_turn and time >= free_at and not 0 < queue.blocked < PATIENCE
    is_next = is_turn and lane.last == terminal.queue and time >= free_at - LEAD
    is_next &= lane.queues == 1 or not link.single
    if is_free:
        mind.standoff = 0 if link.single else -1
    elif terminal.needs_room:
        mind.standoff = 0 if is_next else 2 * (body.radius + half) + STANDOFF
    elif queue.head == row:
        mind.standoff = 0 if time >= free_at - STEP_UP else 2 * (body.radius + half)
    near = THRESHOLD + min(LENIENCE * (time - lane.called_at), MOST_MISS) + norm(body.vx, body.vy) * traffic.seconds
    if not is_free or _left(body, mind) > near:
        return False
    lane.last, lane.called, lane.bidder, queue.since, queue.blocked = terminal.queue, NONE, NONE, time, 0
    lane.follow_at, lane.free_at = time + terminal.service, time + link.seconds + CHANGEOVER
    if half:  # its rump has to go by too
        way = norm(link.end[0] - link.start[0], link.end[1] - link.start[1])
        lane.follow_at += link.seconds * min(2 * half / way, 1.0)
    return True


@helper
def _choose_again(traffic: Traffic, ground: Ground, body: Row, mind: Row, time: float) -> None:
    """Go over to a link nearby that gets one to the same place sooner."""
    own, left = terminal_of(mind), _left(body, mind)
    terminal, end = traffic.terminals[own], traffic.terminals[own ^ 1]
    queue, chosen = traffic.terminals[terminal.queue], NONE
    ahead = 0 if queue.left >= left else min(queue.count * left / (2 * queue.total / queue.count), queue.count - 1)
    least = _delay(traffic, own, left, float(ahead), mind.pace, time) - GAIN
    for rival in traffic.rivals[terminal.rival_first : terminal.rival_end]:
        start, far = traffic.terminals[rival], traffic.terminals[rival ^ 1]
        way, count = norm(start.x - body.x, start.y - body.y), traffic.terminals[start.queue].count
        back = norm(far.x - end.x, far.y - end.y) / 2  # on average, half of it is out of one's way
        delay = _delay(traffic, rival, way, float(count), mind.pace, time) + back / mind.pace
        if delay < least and _sees(ground, body, start) and _sees(ground, far, end):
            chosen, least = rival, delay
    if chosen != NONE:
        mind.chosen, mind.lost = -2 - chosen, True


@helper
def _sees(ground: Ground, one: Row, other: Row) -> bool:
    return sees(ground.subdivision, spot_under(one), spot_under(other))


@helper
def _delay(traffic: Traffic, number: int, way: float, ahead: float, pace: float, time: float) -> float:
    """Seconds until the far end of a link that is some way off, with some people ahead."""
    terminal = traffic.terminals[number]
    lane = traffic.lanes[terminal.lane]
    busy = max((lane.follow_at if lane.last == terminal.queue else lane.free_at) - time, 0.0)
    facing = traffic.terminals[terminal.queue ^ 1].count
    wait = busy + (ahead + min(facing, ahead + 1)) * terminal.service
    return max(way / pace, wait) + traffic.links[number >> 1].cost / pace
