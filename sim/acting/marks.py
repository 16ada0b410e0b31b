"""Marks: where someone must stand for an act. The course is eased onto them, so that the feet really step there."""

import math
from typing import NamedTuple

import numpy as np

from ..acts import NEAR
from ..floor.surface import ground_heights
from ..motion.walks import Course
from ..rigs.angles import shortest
from ..rigs.curves import ramp
from .actor import Actor
from .anatomy import anatomy_of

SHUFFLE, TURNING = 0.35, 2.2  # m/s and radians a second, on the way to a mark
LEAST_APPROACH, LEAST_TURN = 1.2, 0.4  # s
RELEASE, TURN_RELEASE = 1.2, 0.5  # m of walking on over which the recorded place is regained, and the recorded heading
TURN_WORTH = 0.15  # m of walking that a radian of turning counts as
STEP_REACH = 0.5  # m up or down from the recorded floor
OPEN_FLOOR, PROBES = 0.25, 13  # m up or down within which ground is the same floor; places tried on the way to a mark
STILL, STILL_TURN = 0.06, 0.2  # m/s and radians a second below which one stands


class Mark(NamedTuple):
    arrival: float  # s
    end: float
    place: np.ndarray  # (3,) m in the floor's space; its height is not used
    heading: float  # radians


def stepped(actor: Actor, place: np.ndarray, step: np.ndarray) -> np.ndarray:
    """A place moved in plan by up to a step, as far as the floor is open: one stops at a table, and leans over it."""
    length = math.hypot(*step[:2])
    way = step * (1, 1, 0) / (length + 1e-9)
    lengths = np.linspace(0, min(length, NEAR), PROBES)
    fronts = place + np.outer(lengths + actor.size * anatomy_of(actor.skeleton).front, way)
    is_shut = np.isnan(ground_heights(actor.piece.surface, fronts, OPEN_FLOOR))
    return place + way * lengths[max(is_shut.argmax() - 1, 0) if is_shut.any() else -1]


def eased_course(actor: Actor, marks: list[Mark]) -> Course:
    """One stays on a mark until the recording moves on, and walks off from there."""
    course = actor.course
    if not marks:
        return course
    places, headings = course.places.copy(), course.headings.copy()
    times, free = (course.first + np.arange(len(places))) / course.rate, -math.inf
    for mark in sorted((mark for mark in marks if mark.arrival <= times[-1]), key=lambda mark: mark.arrival):
        first = int(np.searchsorted(times, mark.arrival))
        last = max(int(np.searchsorted(times, mark.end, side="right")) - 1, first)
        offset, turn = mark.place[:2] - places[first, :2], float(shortest(mark.heading - headings[first]))
        latest = max(mark.arrival - free, LEAST_TURN)
        approach = min(max(math.hypot(*offset) / SHUFFLE, LEAST_APPROACH), latest)
        turning = min(LEAST_TURN + abs(turn) / TURNING, latest)
        heading = headings[first] + turn
        places[:first, :2] += ramp(times[:first], mark.arrival - approach, mark.arrival)[:, None] * offset
        headings[:first] += ramp(times[:first], mark.arrival - turning, mark.arrival) * turn
        _release(course, last, mark.place, heading, places[last:], headings[last:])
        places[first:last, :2], headings[first:last], free = mark.place[:2], heading, mark.end
    moved = (places != course.places).any(axis=1)
    places[moved, 2] = actor.ground(places[moved], STEP_REACH)
    return course._replace(places=places, headings=headings)


def _release(course: Course, last: int, place: np.ndarray, heading: float, places: np.ndarray, out: np.ndarray) -> None:
    """Write the places and headings from the sample `last` on."""
    recorded, headings = course.places[last:, :2], course.headings[last:]
    steps = np.linalg.norm(np.diff(recorded, axis=0), axis=1) + TURN_WORTH * np.abs(np.diff(headings))
    gone = np.append(0, np.cumsum(steps))
    places[:, :2] = recorded + (1 - ramp(gone, 0, RELEASE))[:, None] * (place[:2] - recorded[0])
    turned = min(int(np.searchsorted(gone, TURN_RELEASE)), len(gone) - 1)
    turn = shortest(headings[turned] - heading)
    out[:] = headings + (heading + turn - headings[turned])  # by whole laps
    out[: turned + 1] = heading + turn * ramp(gone[: turned + 1], 0, TURN_RELEASE)


def stands(course: Course, speed: float = STILL, turning: float = STILL_TURN) -> list[tuple[float, float]]:
    """The spans of time in which nothing moves or turns the agent. Those at the ends of the life go on beyond it."""
    speeds = np.linalg.norm(np.diff(course.places, axis=0), axis=1) * course.rate
    is_still = (speeds < speed) & (np.abs(np.diff(course.headings)) * course.rate < turning)
    edges = np.flatnonzero(np.diff(is_still, prepend=False, append=False))
    times = np.where(
        edges == 0, -np.inf, np.where(edges == len(is_still), np.inf, (course.first + edges) / course.rate)
    )
    return list(zip(times[::2].tolist(), times[1::2].tolist(), strict=True))
