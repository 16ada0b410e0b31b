"""A life with links in it: a walk between each two, and the body carried from one walk to the next."""

import math
from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from ..characters import Character
from ..draws import draw
from ..floor import Piece
from ..floor.surface import ground_heights
from ..jit import Row, Rows
from ..paths.links import Kind
from ..people.crossings import BANK, RUNG
from ..recording import Recording, rows_of
from ..rigs.curves import ramp, sampled
from ..rigs.inertia import HALF_LIFE, SPAN, Change, Pose, Source, inertialized
from ..rigs.measures import middle_of
from ..rigs.quaternions import UP, about, continuous, normalized, rotate
from .crossing import Crossing, Passage
from .ladders import Climb
from .leaps import Leap, Plunge
from .swims import Swim
from .walks import Body, Course, Walk, size_of

UPRIGHT = (Kind.LADDER, Kind.LIFT)
LEVEL, AFOOT = 1e-4, 0.03  # m: a rise between two samples that is none; the farthest from the ground that is on it
JOINING = 0.25  # s before and after a link in which the body goes over to the recorded course
HANDOVER = (0.3, 0.7)  # shares of a link's time between which the next walk takes over
HIGHEST_STEP = 0.58  # of the body's own metres: a higher ledge would put a foot level with the hip, so it is hopped
HOP = 0.7  # s that this takes
STAND_OFF, STANDING_OFF = 0.24, 1.5  # m that the foot of a hop is moved from its ledge; s of walking that this takes
PAUSE, CATCHING_UP = 0.35, 2.5  # s that one stands before a link and after it; s of walking in which that is made up
TOP_RUNG, TOPPING = 0.2, 0.33  # m that a climber comes in at the top of a ladder, over so many of the climb
NEAR = 0.7  # s from a link beyond which the feet are the walk's


class Span(NamedTuple):
    """The part of a trip that is not walked, as indices into a Course."""

    kind: Kind
    first: int
    last: int


class Mover(NamedTuple):
    """How a body of two legs, or of four, gets about."""

    walk: type[Walk]
    crossings: Mapping[Kind, Callable[[Character, Passage], Crossing]]  # on a lift, one just stands


LEAPT = (Kind.JUMP, Kind.DROP, Kind.STEP)
BIPED = Mover(Walk, {**dict.fromkeys(LEAPT, Leap), Kind.FALL: Plunge, Kind.LADDER: Climb, Kind.SWIM: Swim})


def trips_of(recording: Recording, row: int, size: float) -> Rows:
    """An agent's TRIPs, but for those that it simply walks."""
    trips = rows_of(recording.trips, row)
    if not len(trips):
        return trips
    rises = (np.abs(np.diff(recording.offsets[trip["first"] : trip["last"] + 1, row, 2])) for trip in trips)
    is_high = np.array([(rise > HIGHEST_STEP * size).any() for rise in rises], bool)
    return trips[((trips["kind"] != Kind.STEP) | is_high) & (trips["kind"] != Kind.BELT)]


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
    spans = [span_of(trip, course, piece) for trip in trips]
    for index, (trip, span) in enumerate(zip(trips, spans, strict=True)):
        if span.kind == Kind.STEP:
            _wait_to_hop(course, trip, span)
            _stand_off(course, spans, index, STAND_OFF * min(size_of(character.skeleton, agent), 1))
        elif span.kind == Kind.LADDER:
            _top_out(course, trip)
        elif trip["kind"] == Kind.LADDER:
            path = course.places[span.first : span.last + 1]
            path[:] = np.linspace(path[0], path[-1], len(path))
    course, is_decked = _paused(course, spans), any(span.kind in UPRIGHT for span in spans)
    walks = [
        mover.walk(character, piece, agent, _stretch(course, spans, index), is_decked)
        for index in range(len(spans) + 1)
    ]
    passages = [_passage(character, agent, course, span) for span in spans]
    bounds = np.array([(passage.start, passage.end) for passage in passages])
    body = _joined(walks, bounds, times)
    crossings = {
        index: mover.crossings[span.kind](character, passages[index])
        for index, span in enumerate(spans)
        if span.kind in mover.crossings
    }
    _play(body, times, lambda asked: _level(_joined(walks, bounds, asked)), list(crossings.values()))
    for index, (trip, passage) in enumerate(zip(trips, passages, strict=True)):
        if len(rows := np.flatnonzero((times > passage.start - NEAR) & (times < passage.end + NEAR))):
            near = Body(*(part[rows] for part in body))
            middles = _recorded(Kind(trip["kind"]), passage, times[rows], places[rows])
            origins = middles - passage.size * rotate(about(UP, near.facings), middle_of(character.skeleton))
            floor = _carry(near, times[rows], passage, origins)
            if index in crossings:
                crossings[index].finish(near, times[rows], floor)
            for whole, part in zip(body, near, strict=True):
                whole[rows] = part
    return body._replace(rotations=continuous(body.rotations).astype(body.rotations.dtype))


def _carried_on(course: Course, trip: Row) -> Course:
    """A shot may end on a link. The course then goes straight on to the trip's last sample."""
    more = np.arange(1, trip["last"] - course.first - len(course.places) + 2)
    stride = (course.places[-1] - course.places[-2:][0]) * (1, 1, trip["kind"] != Kind.STEP)
    places = course.places[-1] + more[:, None] * stride
    headings = np.pad(course.headings, (0, len(more)), "edge")
    return course._replace(places=np.vstack([course.places, places]), headings=headings)


def span_of(trip: Row, course: Course, piece: Piece) -> Span:
    """People walk to a brink, and across the top of a ladder or a lift."""
    kind, first, last = Kind(trip["kind"]), int(trip["first"]) - course.first, int(trip["last"]) - course.first
    places = course.places[first : last + 1]
    if kind == Kind.LADDER and np.ptp(places[:, 2]) < RUNG:
        return Span(Kind.LIFT, first, last)  # with no rung to climb, one is just carried
    if kind == Kind.FALL:
        return Span(kind, first, last)
    if kind == Kind.STEP:
        ledge = np.abs(np.diff(places[:, 2])).argmax()
        is_walked = np.abs(np.arange(len(places) - 1) - ledge) > HOP * course.rate / 2
    elif kind in UPRIGHT:
        is_walked = np.abs(np.diff(places[:, 2])) < LEVEL
    else:
        is_afoot = ~np.isnan(ground_heights(piece.surface, places, AFOOT))
        is_walked = is_afoot[:-1] & is_afoot[1:]
    if kind == Kind.SWIM and not is_walked.all():
        gone = np.linalg.norm(places - places[0], axis=1)
        wet = np.flatnonzero(~is_walked)
        is_walked = (gone[1:] < gone[wet[0] + 1] - BANK) | (gone[:-1] > gone[wet[-1]] + BANK)
    carried = np.flatnonzero(~is_walked)
    return Span(kind, first + carried[0], first + carried[-1] + 1) if len(carried) else Span(kind, first, last)


def _wait_to_hop(course: Course, trip: Row, span: Span) -> None:
    """Keep the course at a step's two ends, clear of the ledge, before the hop and after it."""
    first, last = trip["first"] - course.first, trip["last"] - course.first
    course.places[first : span.first + 1], course.places[span.last : last] = course.places[first], course.places[last]


def _stand_off(course: Course, spans: list[Span], index: int, gap: float) -> None:
    """Keep the foot of a hop farther from its ledge, so that there is room to crouch."""
    (_, first, last), places = spans[index], course.places
    if places[first, 2] < places[last, 2]:
        foot, top, room = first, last, first - (spans[index - 1].last if index else 0)
    else:
        foot, top, room = last, first, (spans[index + 1].first if index + 1 < len(spans) else len(places) - 1) - last
    away, whole = (places[foot] - places[top]) * (1, 1, 0), STANDING_OFF * course.rate
    if room > 0:
        gone = (np.arange(len(places)) - foot) * np.sign(foot - top)
        shares = np.where(gone >= 0, ramp(gone, min(room, whole), 0), 0) * min(room / whole, 1)
        places += np.outer(shares, away * gap / (np.linalg.norm(away) + LEVEL))


def _top_out(course: Course, trip: Row) -> None:
    """A ladder's course ends in the air, a body's width from the deck. Bring it in over the top rung."""
    places = course.places[trip["first"] - course.first : trip["last"] - course.first + 1]
    foot, top = places[[0, -1]] if places[0, 2] < places[-1, 2] else places[[-1, 0]]
    out = np.linalg.norm(places[:, :2] - foot[:2], axis=1)
    if across := out.max():
        wanted = min(TOP_RUNG, across) * ramp(places[:, 2], top[2] - TOPPING, top[2])
        places[:, :2] += np.outer(np.maximum(wanted - out, 0) / across, (top - foot)[:2])


def _paused(course: Course, spans: list[Span]) -> Course:
    """People come to a link a little early and leave it a little late, so that they stand to get on and off."""
    samples = np.arange(len(course.places), dtype=float)
    shown = samples.copy()
    ends = [0, *(end for span in spans for end in (span.first, span.last)), len(samples) - 1]
    afters = [0, *(PAUSE * (span.kind != Kind.LIFT) for span in spans)]
    befores = [*(PAUSE * (span.kind not in (Kind.LIFT, Kind.FALL)) for span in spans), 0]  # nobody sees a fall coming
    for index, (first, last) in enumerate(zip(ends[::2], ends[1::2], strict=True)):
        if length := min(last - first, CATCHING_UP * course.rate):
            between = samples[first : last + 1]
            late, early = (pause * length / CATCHING_UP for pause in (afters[index], befores[index]))
            moves = early * ramp(last - between, length, early) - late * ramp(between - first, length, late)
            shown[first : last + 1] = (between + moves).clip(first, last)
    return course._replace(places=sampled(course.places, shown), headings=sampled(np.unwrap(course.headings), shown))


def _passage(character: Character, agent: Row, course: Course, span: Span) -> Passage:
    size, path = size_of(character.skeleton, agent), course.places[span.first : span.last + 1]
    if span.kind == Kind.STEP:
        path = _hop(path[0], path[-1], np.linspace(0, 1, len(path)))
    start, end = ((course.first + sample) / course.rate for sample in (span.first, span.last))
    facing = float(course.headings[(span.first + span.last) // 2])
    return Passage(start, end, path / size, facing, size, draw(int(agent["look"]), "link"))


def _recorded(kind: Kind, passage: Passage, times: np.ndarray, places: np.ndarray) -> np.ndarray:
    """(T, 3) where the body is carried."""
    start, end = passage.path[[0, -1]] * passage.size
    if kind == Kind.STEP:
        return _hop(start, end, (times - passage.start) / passage.seconds)
    if kind == Kind.LADDER:
        places[:, :2] = passage.at(times)[:, :2] * passage.size
    if kind != Kind.LIFT:
        places[times < passage.start], places[times > passage.end] = start, end
    return places


def _hop(start: np.ndarray, end: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """(T, 3) places that clear a ledge. Those recorded on a step follow the ground, so they rise all at once."""
    top, foot, from_top = (start, end, shares) if start[2] > end[2] else (end, start, 1 - shares)
    out, down = ramp(from_top, 0, 0.65), ramp(from_top, 0.35, 1)
    return top + (foot - top) * np.column_stack([out, out, down])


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


def _level(body: Body) -> Pose:
    """Without the height of the hips, which stays the walk's so that the legs reach its feet."""
    return body.rotations, body.shifts * (1, 1, 0)


def _play(body: Body, times: np.ndarray, walking: Source, crossings: list[Crossing]) -> None:
    """Change to each crossing's clips, and back to the walk unless the next comes first."""
    changes: list[Change] = []
    is_played = np.zeros(len(times), bool)
    arrived = -math.inf
    for crossing in (crossing for crossing in crossings if crossing.changes):
        first, *others = crossing.changes
        if first.start < arrived - JOINING:  # it winds up on the way down from the last
            first = Change(arrived - JOINING, first.source, 2 * first.half_life)
        began, arrived = first.start, crossing.passage.end
        changes = [*(change for change in changes if change.start < began), first, *others]
        changes.append(Change(crossing.over, walking, max(crossing.changes[0].half_life, HALF_LIFE)))
        is_played |= (times >= began) & (times < crossing.over + SPAN * changes[-1].half_life)
    if is_played.any():
        body.rotations[is_played], shifts = inertialized(walking, changes, times[is_played])
        body.shifts[is_played] = shifts + UP * body.shifts[is_played]


def _carry(body: Body, times: np.ndarray, passage: Passage, recorded: np.ndarray) -> np.ndarray:
    """Put the body on its recorded course. Returns where it was, from there, in character space."""
    moves = (recorded - body.places) * passage.within(times, -JOINING, 0)[:, None]
    body.places[:] += moves
    return rotate(about(UP, -body.facings), -moves) / passage.size
