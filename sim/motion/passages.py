"""A life with links in it: a walk between each two, and the body carried from one walk to the next."""

import bisect
import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..characters import Character
from ..floor import Piece
from ..floor.surface import ground_heights
from ..jit import Row, Rows
from ..paths.links import Kind
from ..recording import Recording
from ..rigs.curves import ramp
from ..rigs.quaternions import ACROSS, UP, about, multiply, normalized, rotate
from ..rigs.skeleton import PELVIS
from .postures import POSTURES, RECOVERY, Passage, Posture, arm_turns
from .walks import Body, Course, Walk, size_of

UPRIGHT = (Kind.LADDER, Kind.LIFT)
LEVEL, AFOOT = 1e-4, 0.03  # m: a rise between two samples that is none; the farthest from the ground that is on it
JOINING = 0.25  # s before and after a link in which the body goes over to the recorded course
HANDOVER = (0.3, 0.7)  # shares of a link's time between which the next walk takes over
LINGER = 0.16  # m: the farthest that a foot stays behind on the floor, or goes ahead to it
FLEXING, SUPPLE = 0.1, 16  # s in which knees come unlocked; the lower the power, the sooner a leg stops stretching
HIGHEST_STEP = 0.58  # of the body's own metres: a higher ledge would put a foot level with the hip, so it is hopped
HOP = 0.7  # s that this takes
LEVEL_HEAD = 0.65  # share of a lean that the head takes back


class Span(NamedTuple):
    """The part of a trip that is not walked, as indices into a Course."""

    kind: Kind
    first: int
    last: int


class Mover(NamedTuple):
    """How a body of two legs, or of four, gets about."""

    walk: type[Walk]
    cross: Callable[[Character, Body, np.ndarray, Kind, Passage, np.ndarray], None]  # poses some rows on a link


def trips_of(recording: Recording, row: int, size: float) -> Rows:
    """An agent's TRIPs, but for those that it simply walks."""
    agents = recording.trips["agent"]
    trips: Rows = recording.trips[bisect.bisect_left(agents, row) : bisect.bisect_right(agents, row)]
    if not len(trips):
        return trips
    rises = (np.abs(np.diff(recording.offsets[trip["first"] : trip["last"] + 1, row, 2])) for trip in trips)
    is_high = np.array([(rise > HIGHEST_STEP * size).any() for rise in rises], bool)
    return trips[(trips["kind"] != Kind.STEP) | is_high]


def travel(
    character: Character,
    piece: Piece,
    agent: Row,
    course: Course,
    trips: Rows,
    times: np.ndarray,
    places: np.ndarray,
    mover: Mover,
) -> Body:
    """`places` (T, 3) are the recorded ones at the times."""
    course = _carried_on(course, trips[-1])
    spans = [_span_of(trip, course, piece) for trip in trips]
    for trip, span in zip(trips, spans, strict=True):
        if span.kind == Kind.STEP:
            _wait_to_hop(course, trip, span)
    is_decked = any(span.kind in UPRIGHT for span in spans)
    walks = [
        mover.walk(character, piece, agent, _stretch(course, spans, index), is_decked)
        for index in range(len(spans) + 1)
    ]
    bounds = (np.array([(span.first, span.last) for span in spans]) + course.first) / course.rate
    body, size = _joined(walks, bounds, times), size_of(character.skeleton, agent)
    for span, (start, end) in zip(spans, bounds, strict=True):
        rows = np.flatnonzero((times > start - RECOVERY) & (times < end + RECOVERY))
        recorded, heights = places[rows], course.places[span.first : span.last + 1, 2] / size
        if span.kind == Kind.STEP:
            recorded = _hop(course.places[span.first], course.places[span.last], (times[rows] - start) / (end - start))
        fall = float(heights.max() - heights[-1])
        passage = Passage(times[rows] - start, end - start, recorded[:, 2] / size, heights[0], heights[-1], fall)
        mover.cross(character, body, rows, span.kind, passage, _carry(body, rows, passage, recorded) / size)
    return body


def _cross(character: Character, body: Body, rows: np.ndarray, kind: Kind, passage: Passage, floor: np.ndarray) -> None:
    if kind in POSTURES:  # a lift's floor comes along, and one just stands on it
        leave_feet(body, rows, floor)
        _strike(character, body, rows, POSTURES[kind](passage))
        _unlock_knees(character.legs, body, rows, passage.within(-FLEXING, FLEXING))


BIPED = Mover(Walk, _cross)


def _carried_on(course: Course, trip: Row) -> Course:
    """A shot may end on a link. The course then goes straight on to the trip's last sample."""
    more = np.arange(1, trip["last"] - course.first - len(course.places) + 2)
    stride = (course.places[-1] - course.places[-2:][0]) * (1, 1, trip["kind"] != Kind.STEP)
    places = course.places[-1] + more[:, None] * stride
    headings = np.pad(course.headings, (0, len(more)), "edge")
    return course._replace(places=np.vstack([course.places, places]), headings=headings)


def _span_of(trip: Row, course: Course, piece: Piece) -> Span:
    """People walk to a brink, and across the top of a ladder or a lift."""
    kind, first, last = Kind(trip["kind"]), int(trip["first"]) - course.first, int(trip["last"]) - course.first
    places = course.places[first : last + 1]
    if kind == Kind.STEP:
        ledge = np.abs(np.diff(places[:, 2])).argmax()
        is_walked = np.abs(np.arange(len(places) - 1) - ledge) > HOP * course.rate / 2
    elif kind in UPRIGHT:
        is_walked = np.abs(np.diff(places[:, 2])) < LEVEL
    else:
        is_afoot = ~np.isnan(ground_heights(piece.surface, places, AFOOT))
        is_walked = is_afoot[:-1] & is_afoot[1:]
    carried = np.flatnonzero(~is_walked)
    return Span(kind, first + carried[0], first + carried[-1] + 1) if len(carried) else Span(kind, first, last)


def _wait_to_hop(course: Course, trip: Row, span: Span) -> None:
    """Keep the course at a step's two ends, clear of the ledge, before the hop and after it."""
    first, last = trip["first"] - course.first, trip["last"] - course.first
    course.places[first : span.first + 1], course.places[span.last : last] = course.places[first], course.places[last]


def _hop(start: np.ndarray, end: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """(T, 3) places that clear a ledge. Those recorded on a step follow the ground, so they rise all at once."""
    places = start + (end - start) * ramp(shares, 0, 1)[:, None]
    from_top = shares if start[2] > end[2] else 1 - shares
    places[:, 2] = max(start[2], end[2]) - abs(end[2] - start[2]) * ramp(from_top, 0.35, 1)
    return places


def _stretch(course: Course, spans: list[Span], index: int) -> Course:
    """The walk before a span. It reaches through the span at each of its ends, and waits there at the floor's edge."""
    final = len(course.places) - 1
    before = spans[index - 1] if index else Span(Kind.STEP, 0, 0)
    after = spans[index] if index < len(spans) else Span(Kind.STEP, final, final)
    samples = np.arange(before.first, after.last + 1)
    places = course.places[np.clip(samples, before.last, after.first)]
    for span in (before, after):
        if span.kind in UPRIGHT:  # one shuffles into place while going up or down
            during = (samples >= span.first) & (samples <= span.last)
            places[during, :2] = course.places[samples[during], :2]
    return Course(places, course.headings[samples], course.first + before.first, course.rate)


def _joined(walks: list[Walk], bounds: np.ndarray, times: np.ndarray) -> Body:
    """Each walk fades into the next in the middle of the link between them."""
    handovers = bounds[:, :1] + np.diff(bounds) * HANDOVER
    whole = Body(*(np.zeros((len(times), *part.shape[1:]), part.dtype) for part in walks[0].body_at(times[:1])))
    laps = 0  # whole turns by which a walk's facing differs from the first's
    for index, walk in enumerate(walks):
        weights = ramp(times, *handovers[index - 1]) if index else np.ones(len(times))
        if index < len(handovers):
            weights *= 1 - ramp(times, *handovers[index])
        if index:
            middle = handovers[index - 1].mean()
            laps += round((walks[index - 1].facing_at(middle) - walk.facing_at(middle)) / math.tau)
        if len(rows := np.flatnonzero(weights)):
            body = walk.body_at(times[rows])
            for total, part in zip(whole, body._replace(facings=body.facings + laps * math.tau), strict=True):
                total, part = (array.view(float) if array.dtype.names else array for array in (total, part))
                total[rows] += (part.T * weights[rows]).T
    return whole._replace(rotations=normalized(whole.rotations))


def _carry(body: Body, rows: np.ndarray, passage: Passage, recorded: np.ndarray) -> np.ndarray:
    """Put the body on its recorded course. Returns where it was, from there, along the axes of character space."""
    moves = (recorded - body.places[rows]) * passage.within(-JOINING, 0)[:, None]
    body.places[rows] += moves
    return rotate(about(UP, -body.facings[rows]), -moves)


def leave_feet(body: Body, rows: np.ndarray, floor: np.ndarray) -> None:
    """Feet stay where they stood for the first few centimetres that the body is carried."""
    floor = floor / (1 + (np.linalg.norm(floor, axis=1, keepdims=True) / LINGER) ** 4) ** 0.25
    for axis, name in enumerate("xyz"):
        body.feet[name][rows] += floor[:, axis, None]


def _unlock_knees(legs: Rows, body: Body, rows: np.ndarray, weights: np.ndarray) -> None:
    """Draw each foot in before its leg is straight, or the knee would snap."""
    hips = np.column_stack([legs[f"pelvis_{axis}"] + legs[f"hip_{axis}"] for axis in "xyz"]) + body.shifts[rows, None]
    spans = np.stack([body.feet[axis][rows] for axis in "xyz"], axis=-1) - hips
    stretch = np.linalg.norm(spans, axis=-1) / (legs["upper"] + legs["lower"])
    slack = weights[:, None] * (1 - (1 + stretch**SUPPLE) ** (-1 / SUPPLE))
    for axis, name in enumerate("xyz"):
        body.feet[name][rows] -= slack * spans[..., axis]


def _strike(character: Character, body: Body, rows: np.ndarray, posture: Posture) -> None:
    skeleton, legs, signs = character.skeleton, character.legs, np.array([1, -1])
    body.shifts[rows] += posture.shift
    for bone, share in ((PELVIS, 1), (skeleton.head, -LEVEL_HEAD)):
        body.rotations[rows, bone] = multiply(about(ACROSS, share * posture.lean), body.rotations[rows, bone])
    feet, arms = posture.feet, posture.arms
    wanted = {"x": feet.ahead, "y": signs * feet.aside, "z": feet.up + legs["ankle_height"], "pitch": feet.pitch}
    for name, values in (wanted | {"yaw": signs * feet.splay, "bank": 0, "flex": 0}).items():
        body.feet[name][rows] += feet.weight[:, None] * (values - body.feet[name][rows])
    for bone, turns in arm_turns(skeleton, arms).items():
        walking = body.rotations[rows, bone]
        body.rotations[rows, bone] = normalized(walking + arms.weight[:, None] * (turns - walking))
