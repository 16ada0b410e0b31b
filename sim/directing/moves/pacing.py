"""Each follower has a station on an arc behind its leader, and paces itself to keep it."""

import math
from typing import NamedTuple

import numpy as np

from ...floor.cells import NONE, Subdivision
from ...jit import Row, Rows, inlined, int64, kernel
from ...paths import Ends
from ...paths.sight import Spot, cast, norm
from ...steering.state import WALKING, People

BEAT = 0.3  # seconds between two looks at the leader
ARC = 2.4  # radians over which followers spread, so that the leader has a way out
ELBOW_ROOM = 0.35  # m between two followers
LEAD = 1.5  # seconds of the leader's velocity by which one aims ahead of one's station
CATCHING_UP = 1.5  # seconds over which a lag is made good
HASTE = 1.3  # times one's own speed or the leader's, at the most
MOVING, AMBLE = 0.3, 0.6  # m/s: over which a leader moves, and at which one closes up to one who does not
SLACK = 0.8  # m that the leader may draw away before one who stands sets off
SHIFT, SHIFT_SHARE = 0.6, 0.15  # m, and a share of the way, that an aim moves before a new route is planned
LANE, ONCOMING = 0.9, 3.0  # m to the side and ahead that are cleared for a leader who turns back
STOREY = 1.5  # m of height
HALT, WATCH, CLOSE_UP, KEEP_UP = range(4)  # what one does; the last, behind a leader who moves

FOLLOWER = np.dtype(
    [
        ("leader", np.float64),  # a target
        ("radius", np.float64),  # m from the leader to its arc; 0 until it has a station
        ("station", np.float64, 2),  # m from the leader
        ("seen", np.float64, 2),  # the leader's place in plan, and the time of that
        ("seen_at", np.float64),
        ("aim", np.float64, 3),  # of its route
        ("gap", np.float64),  # m that the nearest keep
        ("top", np.float64),  # m/s; at 0, by HASTE
        ("speed", np.float64),  # its own
        ("tie", np.float64),  # tiny, and another for each of a crowd
    ]
)


class Train(NamedTuple):
    """Some followers, and their leaders."""

    rows: np.ndarray  # (N,)
    here: Ends
    there: Ends  # the floor at each one's leader, or cell NONE
    groups: np.ndarray  # (N,) indices into the next two
    places: np.ndarray  # (L, 3) of the leaders
    wishes: np.ndarray  # (L,) m/s: a person shows that they mean to stop before they have


@kernel
def deal_stations(followers: Rows, train: Train, pitch: float, is_due: bool) -> None:
    """To all if it is due, and else behind the leaders who have a new follower. They are `pitch` metres apart."""
    ends, has_new = np.zeros(len(train.places) + 1, np.int64), np.full(len(train.places), is_due)
    for index, group in enumerate(train.groups):
        ends[group + 1] += train.there.cells[index] != NONE
        has_new[group] |= followers[train.rows[index]].radius == 0
    ends, order = np.cumsum(ends), np.empty(len(train.rows), np.int64)
    for index, group in enumerate(train.groups):
        if train.there.cells[index] != NONE:
            order[ends[group]], ends[group] = index, ends[group] + 1
    for group in np.flatnonzero(has_new):
        _deal(followers, train, order[ends[group - 1] if group else 0 : ends[group]], pitch)


@kernel
def _deal(followers: Rows, train: Train, own: np.ndarray, pitch: float) -> None:
    """The nearest fill the first arc, and on each arc nobody crosses another."""
    (keys, turns), arcs, east, north = np.empty((2, len(own))), np.empty(len(own), np.int64), 0.0, 0.0
    for place, index in enumerate(own):
        follower, (x, y, z) = followers[train.rows[index]], _offset(train, index)
        gap = max(math.sqrt(x * x + y * y + z * z), 1e-9)
        keys[place] = gap + 2 * follower.radius + follower.tie  # so that one keeps one's arc in a close call
        turns[place], east, north = math.atan2(y, x) + follower.tie, east + x / gap, north + y / gap
    axis, sizes = math.atan2(north, east), np.zeros(len(own), np.int64)
    for rank, place in enumerate(np.argsort(keys)):
        follower = followers[train.rows[own[place]]]
        least = max(follower.gap, pitch)
        spare = max(np.floor(ARC * least / pitch), 1) - 1  # on the first arc; each further one has two more places
        arcs[place] = (math.sqrt(spare * spare + 4 * rank) - spare) / 2
        follower.radius, turns[place] = least + pitch * arcs[place], (turns[place] - axis + math.pi) % math.tau
        sizes[arcs[place]] += 1
    asides = (1 - sizes) / 2
    for place in np.argsort(turns):
        follower = followers[train.rows[own[place]]]
        turn = axis + asides[arcs[place]] * pitch / follower.radius
        follower.station[0], follower.station[1] = follower.radius * math.cos(turn), follower.radius * math.sin(turn)
        asides[arcs[place]] += 1


@kernel
def pace(followers: Rows, train: Train, bodies: Rows, subdivision: Subdivision, time: float) -> tuple:
    """What each does, at what speed, and its aim as an offset from `there`: for one who steps aside, its own place."""
    here, there, count = train.here, train.there, len(train.rows)
    deeds, speeds, offsets = np.full(count, HALT, np.int8), np.zeros(count), np.zeros((count, 3))
    for index, row in enumerate(train.rows):
        follower, (x, y, z) = followers[row], _offset(train, index)
        vx, vy = _velocity(follower, train, train.groups[index], time)
        if there.cells[index] == NONE:
            continue
        gap, speed = math.sqrt(x * x + y * y + z * z), norm(vx, vy)
        leader = Spot(int64(there.cells[index]), there.points[index, 0], there.points[index, 1])
        sees = abs(z) < STOREY and cast(subdivision, leader, here.points[index, 0], here.points[index, 1])[1] == 1
        is_moving, lag, is_walking = speed > MOVING, gap - follower.radius, bodies[row].status == WALKING
        speeds[index], deeds[index] = _speed(follower, speed, lag, sees), KEEP_UP if is_moving else CLOSE_UP
        if sees and is_moving and vx * x + vy * y > speed * gap / 2 and lag < ONCOMING:
            aside = (y * vx - x * vy) / speed
            share = (math.copysign(LANE + SHIFT, aside) - aside) / speed
            offsets[index, 0], offsets[index, 1], speeds[index] = -vy * share, vx * share, follower.speed
            there.cells[index], there.points[index] = here.cells[index], here.points[index]
            deeds[index] = KEEP_UP if abs(aside) < LANE else HALT
        elif sees and (is_moving and speeds[index] < MOVING if is_walking else lag < SLACK * (not is_moving)):
            deeds[index] = HALT if is_moving else WATCH
        elif sees:
            offsets[index, 0] = follower.station[0] + LEAD * vx * is_moving
            offsets[index, 1] = follower.station[1] + LEAD * vy * is_moving
    return deeds, speeds, offsets


@kernel
def renew(
    followers: Rows, train: Train, people: People, deeds: np.ndarray, speeds: np.ndarray, aims: Ends
) -> np.ndarray:
    """Set the speeds of those who go. Gives the indices of those who need new routes."""
    is_new = np.zeros(len(deeds), np.bool_)
    for index, row in enumerate(train.rows):
        if deeds[index] >= CLOSE_UP:
            aim, shift, way = followers[row].aim, 0.0, 0.0
            for axis in range(3):
                shift += (aims.points[index, axis] - aim[axis]) ** 2
                way += (aims.points[index, axis] - train.here.points[index, axis]) ** 2
            most = max(SHIFT if deeds[index] == KEEP_UP else SHIFT / 2, SHIFT_SHARE * math.sqrt(way))
            is_idle = people.bodies[row].status != WALKING and way > SHIFT**2 and people.minds[row].stuck == 0
            is_new[index], people.intents[row].speed = is_idle or not shift < most * most, speeds[index]
            for axis in range(3 * is_new[index]):
                aim[axis] = aims.points[index, axis]
    return np.flatnonzero(is_new)


@inlined
def _offset(train: Train, index: int) -> tuple[float, float, float]:
    """Of a follower from its leader."""
    here, there = train.here.points, train.there.points
    return here[index, 0] - there[index, 0], here[index, 1] - there[index, 1], here[index, 2] - there[index, 2]


@inlined
def _velocity(follower: Row, train: Train, group: int, time: float) -> tuple[float, float]:
    """The leader's since the last look, which this then is."""
    seconds = max(time - follower.seen_at, BEAT / 2)
    x, y = (train.places[group, 0] - follower.seen[0]) / seconds, (train.places[group, 1] - follower.seen[1]) / seconds
    follower.seen[0], follower.seen[1], follower.seen_at = train.places[group, 0], train.places[group, 1], time
    share = min(train.wishes[group] / max(norm(x, y), 1e-9), 1.0)
    return x * share, y * share


@inlined
def _speed(follower: Row, leaders: float, lag: float, sees: bool) -> float:
    speed = leaders + lag / CATCHING_UP if leaders > MOVING else AMBLE + max(lag, 0.0) / CATCHING_UP
    speed = speed if sees else max(speed, leaders, follower.speed)
    return min(speed, follower.top if follower.top > 0 else HASTE * max(follower.speed, leaders))
