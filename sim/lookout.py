"""Looks at everyone once a second, for those who are stuck and for bodies that are deep in each other."""

import math
from typing import NamedTuple

import numpy as np

from .directing.legs import Legs
from .floor.cells import NONE
from .jit import Row, Rows, helper, int32, int64, kernel
from .paths.sight import norm
from .steering.grid import Grid, within_gap
from .steering.state import ABSENT, NO_LINK, WALKING, People, agreement
from .steering.stepping import Steering

STUCK_LOOKS = 6  # with no headway, by an agent or by anyone who waits with it
SHUFFLING, SHUFFLING_LOOKS = 1.0, 12  # one who has walked so many metres meanwhile is given so many looks
STANDOFF_LOOKS = 8  # with no headway by one who is face to face with another stream, whoever else gets on
STRIDE = 1.0  # m along its course, that count as headway
ADRIFT = 1.5  # m in any direction: one who is carried so far is not stuck there
SETTLING = 3.0  # m from where it is to stay within which one who is held up soon takes another spot
WAITED, RELEASED = 2.0, 2  # one who has been held up for so many seconds is let through by headway in so many looks
DELAYED = 0.5  # seconds of being held up, after which an agent is one of those who wait
THRONGED = 0.8  # people per square metre from which one who walks freely is still part of a throng
TOGETHER = 1.2  # m between the bodies of two walkers of one throng
LEFT_BEHIND = 2.5  # m from one who is let through to those who waited with it
IN_THE_WAY = 0.35  # m between two bodies, one ahead of the other
OPPOSED = -0.3  # the agreement below which two courses are head-on
APART = 6.0  # m between the goals of two streams
DEEP, DEEP_AT_REST = 0.5, 0.25  # shares of two radii within which bodies overlap; and those who both sit or act
OVERLAP_LOOKS = 3  # in a row
PRESS = 4  # neighbors who touch one who is in a crush

# Causes. Of those in one throng, the last in this order is the throng's.
BLOCKED, NARROW, STANDING, HEAD_ON, FALLEN, SAME_START, SAME_SPOT, ON_THE_FALLEN, CRUSH = range(9)
OVERLAPS = SAME_START  # the first of their causes

WATCH = np.dtype(
    [
        ("x", np.float64),  # where it last made headway
        ("y", np.float64),
        ("gate", np.int64),  # the narrow portal that it has been at since then, or NONE
        ("walked", np.float64),  # m, roughly, since then
        ("idle", np.int32),  # looks since then
        ("unserved", np.int32),  # looks since anyone near it was let through
        ("deep", np.int32),  # looks in a row at which it has overlapped
        ("age", np.int32),  # looks since it appeared
        ("throng", np.int32),  # a row of its throng, nearer to the first; or NONE if it is not on its way
        ("cause", np.int32),  # for the first of a throng, the throng's
        ("witness", np.int32),  # the row that shows that cause best
        ("other", np.int32),  # the row that is in its way, or NONE
        ("waits", np.bool_),  # it has been held up of late
        ("is_through", np.bool_),  # it has just been let through, or waits its turn at a link
        ("was_stuck", np.bool_),  # each is told of once
        ("has_overlapped", np.bool_),
    ],
    align=True,
)

SIGHTING = np.dtype(
    [
        ("row", np.int32),
        ("sample", np.int32),
        ("cause", np.int32),
        ("other", np.int32),  # a row, or NONE
        ("x", np.float64),  # where the cause is, in piece space
        ("y", np.float64),
        ("z", np.float64),
    ],
    align=True,
)


class Scene(NamedTuple):
    """What a look takes in."""

    people: People
    grid: Grid
    edges: Rows
    is_held: np.ndarray
    is_lying: np.ndarray
    is_milling: np.ndarray
    seats: np.ndarray  # complex, in plan; NaN for one who does not sit
    found: np.ndarray  # scratch, for rows


class Lookout:
    def __init__(self, steering: Steering, legs: Legs) -> None:
        self.steering, self.legs = steering, legs
        self.watches: Rows = np.zeros(len(legs.seats), WATCH)
        self.sightings = [np.zeros(0, SIGHTING)]

    def look(self, sample: int) -> None:
        """While the grid is fresh. What is over before sample 0 is not told of."""
        own, count = self.steering, len(self.watches)
        found, sightings = np.empty(count + 1, np.uint32), np.empty(2 * count, SIGHTING)
        doings = own.is_held, self.legs.is_lying, self.legs.is_milling, self.legs.seats
        scene = Scene(own.people, own.grid, own.ground.subdivision.edges, *doings, found)
        seen = _look(scene, own.present, self.watches, sightings)
        if sample < 0:
            self.watches["was_stuck"] = self.watches["has_overlapped"] = False
        elif seen:
            sightings["sample"][:seen] = sample
            self.sightings.append(sightings[:seen].copy())


@kernel
def _look(scene: Scene, present: np.ndarray, watches: Rows, sightings: Rows) -> int:
    """Gives the number of new sightings."""
    count, has_idle = 0, False
    for row, watch in enumerate(watches):
        if watch.throng != NONE and scene.people.bodies[row].status == ABSENT:  # it has left, as by an exit in a door
            _let_through(scene, watches, row)
        watch.throng = NONE
    for row in present:
        _note_headway(scene, watches[row], row)
        has_idle |= _is_idle(watches[row])
        count += _sees_overlap(scene, watches, row, sightings[count])
    for row in present:
        if watches[row].is_through:  # it may be out of its throng by now
            _let_through(scene, watches, row)
    if not has_idle:
        return count
    for row in present:
        if watches[row].throng != NONE and (watches[row].waits or _is_hemmed_in(scene.people.minds[row])):
            _join_throng(scene, watches, row)
    unserved, causes = watches.unserved.copy(), watches.cause.copy()
    for row in present:
        if watches[row].throng != NONE:
            first, watch = _first_of(watches, row), watches[row]
            unserved[first] = min(unserved[first], watch.unserved)
            is_ahead = watch.cause == causes[first] and watch.idle > watches[watches[first].witness].idle
            if watch.cause > causes[first] or is_ahead:
                causes[first], watches[first].witness = watch.cause, row
    for row in present:
        if not _is_idle(watches[row]):
            continue
        first = _first_of(watches, row)
        is_jammed = unserved[first] >= STUCK_LOOKS
        if is_jammed or (watches[row].cause == HEAD_ON and watches[row].idle >= STANDOFF_LOOKS):
            witness, sighting = watches[first].witness if is_jammed else int32(row), sightings[count]
            _sight(sighting, row, watches[witness].cause, watches[witness].other, scene.people.bodies[witness])
            watches[row].was_stuck, count = True, count + 1
    return count


@helper
def _let_through(scene: Scene, watches: Rows, row: int) -> None:
    for other in scene.found[: within_gap(scene.grid, scene.people.bodies[row], LEFT_BEHIND, scene.found)]:
        watches[other].unserved = 0


@helper
def _is_hemmed_in(mind: Row) -> bool:
    return mind.close_count > 0 and (mind.stuck > 0 or mind.density > THRONGED)


@helper
def _may_touch(bodies: Rows, body: Row, mind: Row) -> bool:
    for other in mind.close[: mind.close_count]:
        if norm(bodies[other].x - body.x, bodies[other].y - body.y) < body.radius + bodies[other].radius:
            return True
    return False


@helper
def _is_idle(watch: Row) -> bool:
    looks = SHUFFLING_LOOKS if watch.walked > SHUFFLING else STUCK_LOOKS
    return watch.throng != NONE and watch.waits and watch.idle >= looks and not watch.was_stuck


@helper
def _note_headway(scene: Scene, watch: Row, row: int) -> None:
    body, manner, mind = scene.people.bodies[row], scene.people.manners[row], scene.people.minds[row]
    x, y, is_walking = body.x - watch.x, body.y - watch.y, body.status == WALKING
    is_walking &= scene.people.intents[row].scale > 0 and not mind.is_short  # or it lingers of its own accord
    is_walking &= not scene.is_milling[row]
    has_turn = is_walking and mind.link != NO_LINK and mind.standoff >= 0 and mind.stuck < DELAYED
    goal = scene.people.intents[row]
    is_settling = goal.stays and not mind.is_led and norm(goal.x - body.x, goal.y - body.y) < SETTLING
    watch.waits = is_walking and not is_settling and (mind.stuck >= DELAYED or manner.giving_way > 0)
    has_got_on = x * manner.course_x + y * manner.course_y > STRIDE
    watch.idle, watch.unserved = watch.idle + 1, watch.unserved + 1 if watch.age else STUCK_LOOKS
    watch.walked += norm(body.vx, body.vy)
    has_passed = watch.age > 0 and watch.gate != NONE and watch.gate != manner.gate
    watch.is_through = has_turn or (has_got_on and (has_passed or (mind.stuck > WAITED and watch.idle <= RELEASED)))
    if _is_at_gate(scene, row) or has_got_on or watch.age == 0:
        watch.gate = manner.gate if _is_at_gate(scene, row) else NONE
    if has_got_on or has_turn or not is_walking or watch.age == 0 or norm(x, y) > ADRIFT:
        watch.x, watch.y, watch.idle, watch.walked = body.x, body.y, 0, 0
    watch.age += 1
    if is_walking:
        watch.throng, watch.witness, watch.other, watch.cause = row, row, NONE, BLOCKED


@helper
def _join_throng(scene: Scene, watches: Rows, row: int) -> None:
    """And find what holds this one up."""
    bodies, manners, watch = scene.people.bodies, scene.people.manners, watches[row]
    body, manner = bodies[row], manners[row]
    watch.cause = NARROW if watch.waits and _is_at_gate(scene, row) else BLOCKED
    for other in scene.found[: within_gap(scene.grid, body, TOGETHER, scene.found)]:
        there, goal, theirs = bodies[other], scene.people.intents[row], scene.people.intents[other]
        is_opposed = agreement(manner, manners[other]) < OPPOSED
        is_opposed &= norm(goal.x - theirs.x, goal.y - theirs.y) > APART
        if watches[other].throng != NONE:
            one, two = _first_of(watches, row), _first_of(watches, other)
            watches[max(one, two)].throng = min(one, two)
        x, y = there.x - body.x, there.y - body.y
        way = norm(x, y)
        if way < body.radius + there.radius + IN_THE_WAY and x * manner.course_x + y * manner.course_y > way / 2:
            cause = HEAD_ON * is_opposed if there.status == WALKING else FALLEN if scene.is_lying[other] else STANDING
            if watch.waits and cause > watch.cause:
                watch.cause, watch.other = cause, other


@helper
def _is_at_gate(scene: Scene, row: int) -> bool:
    """Whether an agent is at the narrow portal that it makes for."""
    body, gate = scene.people.bodies[row], scene.people.manners[row].gate
    if gate < 0:
        return False
    edge = scene.edges[gate]
    way = norm((edge.ax + edge.bx) / 2 - body.x, (edge.ay + edge.by) / 2 - body.y)
    return way < STRIDE + edge.width / 2


@helper
def _first_of(watches: Rows, row: int) -> int:
    first = int64(row)
    while watches[first].throng != first:
        watches[first].throng = watches[watches[first].throng].throng
        first = int64(watches[first].throng)
    return first


@helper
def _sees_overlap(scene: Scene, watches: Rows, row: int, sighting: Row) -> bool:
    bodies, watch, deepest = scene.people.bodies, watches[row], int64(NONE)
    body = bodies[row]
    is_clear = not (scene.is_held[row] or _may_touch(bodies, body, scene.people.minds[row]))
    touching = 0 if watch.has_overlapped or is_clear else within_gap(scene.grid, body, 0.0, scene.found)
    for other in scene.found[:touching]:
        there = bodies[other]
        share = DEEP_AT_REST if scene.is_held[row] and scene.is_held[other] else DEEP
        if other != row and abs(_shown_at(scene, other) - _shown_at(scene, row)) < share * (body.radius + there.radius):
            deepest = int64(other)
    watch.deep = 0 if deepest == NONE else watch.deep + 1
    if watch.deep < OVERLAP_LOOKS:
        return False
    if scene.is_lying[row] or scene.is_lying[deepest]:
        cause = ON_THE_FALLEN
    elif watch.age <= OVERLAP_LOOKS or watches[deepest].age <= OVERLAP_LOOKS:
        cause = SAME_START
    else:
        cause = CRUSH if touching > PRESS or body.status == bodies[deepest].status == WALKING else SAME_SPOT
    _sight(sighting, row, cause, deepest, body)
    watch.has_overlapped = True
    return True


@helper
def _shown_at(scene: Scene, row: int) -> complex:
    """Two may sit down from one spot, as between chairs at a table."""
    body, seat = scene.people.bodies[row], scene.seats[row]
    return complex(body.x, body.y) if math.isnan(seat.real) else seat


@helper
def _sight(sighting: Row, row: int, cause: int, other: int, at: Row) -> None:
    sighting.row, sighting.cause, sighting.other = row, cause, other
    sighting.x, sighting.y, sighting.z = at.x, at.y, at.z
