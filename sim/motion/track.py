"""The track: one person's whole life as smooth moments at a fixed rate, whatever frames are asked for."""

import math

import numpy as np

from ..jit import Rows, helper, inlined, int64, kernel
from ..rigs.algebra import blur, ease, read, swivel
from ..scalars import clamp
from .ground import Ground, height_under, usual_riser

RATE = 30.0  # moments a second
LEAD_IN = 66  # moments before and after the life, in which the person carries on, so as to appear in mid-stride
# Radii of smoothing, in moments. A helper would be compiled again for each plain integer that it is called with.
NEXT, SHARP, SOFT, BROAD = np.array([1, 5, 8, 12])
FIDGET = 0.12  # m/s
SIDESTEP, HEAD_ON = 0.45, 0.95  # m/s: up to the first the body keeps its heading; from the second it faces its way
ASKEW, BACKWARD = 0.6, 2.4  # radians from the heading at which travel becomes awkward, and is plainly backward
LONGEST_ASKEW = 2.0  # m of awkward travel for which someone turns to face the way
HASTE = 7.0  # times over that the part of it beyond the pace of a sidestep counts
NEARLY_AHEAD = 0.2  # the tangent of an angle that two terms of a series give well enough
FASTEST_TURN = 2.7  # radians a second
# The most that one stride covers; more takes quicker steps.
STRIDE_TURN, STRIDE_ASIDE, STRIDE_BACK = 1.7, 0.33, 0.7  # radians, then m
HIGHEST_RISER = 0.31  # m: up to this a stride takes two, and beyond it both feet come to each tread
QUICKEST = 1.9  # strides a second
HURRY = 0.12  # more strides a second for each m/s^2
SLOPE_HURRY, STEEP = 0.9, 0.2  # strides shorten by this share of the grade, up to that grade
LEAN_PUSH, LEAN_UP, LEAN_DOWN, MOST_LEAN = 0.045, 0.24, 0.07, 0.2  # radians for each m/s^2; each m/s of climb; at most
LOITER, SHORTEST_IDLE = 0.3, 48  # m/s and moments: someone who is slower for longer idles
LOOK_AHEAD, MOST_LOOK = 9, 0.6  # the head turns this many moments before the body, by so many radians at most

MOMENT = np.dtype(
    [
        (name, float)
        for name in (
            "time",  # s from the track's start
            "x",  # m, in the floor's space
            "y",
            "floor",  # m: the ground there, treads and all
            "facing",  # radians, never wrapped
            "speed",  # m/s
            "aside",  # m/s to the left
            "climb",  # m/s upward
            "mix",  # of gaits
            "clock",  # strides that the travel so far calls for
            "idle",  # the weight of the idle clip, in someone who stands for a while
            "restraint",  # the share of its gait's swing that the body leaves out, in steps that are quicker
            "lean_ahead",  # radians
            "lean_aside",
            "look",  # radians that the head is turned to the left
            "phase",  # strides taken; this and sway come from the steps
            "sway",  # toward the left foot at 1
            "support",  # m: the height that the body stands on; this and drop come from the feet
            "drop",  # m that the pelvis is lowered
            "hike",  # radians that its left side is raised under an upright trunk
        )
    ]
)


def follow(places: np.ndarray, headings: np.ndarray, spacing: float, gaits: Rows, ground: Ground) -> Rows:
    """(M,) MOMENT through recorded places (S, 3) and headings (S,), with `spacing` of their samples to a moment."""
    track = np.zeros(math.ceil((len(places) - 1) / spacing) + 1 + 2 * LEAD_IN, MOMENT)
    _follow(track, places, headings, spacing, gaits, ground, np.empty(len(track)))
    return track


def moments_at(track: Rows, times: np.ndarray) -> Rows:
    """(T,) MOMENT on a quadratic B-spline."""
    moments = np.empty(len(times), MOMENT)
    _resample(_table_of(track), times, _table_of(moments))
    return moments


def _table_of(moments: Rows) -> np.ndarray:
    return np.frombuffer(moments).reshape(len(moments), -1)


@kernel
def _resample(table: np.ndarray, times: np.ndarray, result: np.ndarray) -> None:
    for frame in range(len(times)):
        index = clamp(times[frame] * RATE, 1.0, len(table) - 2.0)
        row = int(index + 0.5)
        before, after = (0.5 - index + row) ** 2 / 2, (0.5 + index - row) ** 2 / 2
        for field in range(table.shape[1]):
            value = table[row, field]
            change = before * (table[row - 1, field] - value) + after * (table[row + 1, field] - value)
            result[frame, field] = value + change


@kernel
def _follow(
    track: Rows,
    places: np.ndarray,
    headings: np.ndarray,
    spacing: float,
    gaits: Rows,
    ground: Ground,
    spare: np.ndarray,
) -> None:
    _trace(track, places, headings, spacing)
    _extend_floor(track, ground)
    blur(track.x, SHARP, spare)
    blur(track.y, SHARP, spare)
    _face_travel(track)
    _unwrap(track)
    _limit_turning(
        track, 2 * FASTEST_TURN / RATE, spare
    )  # this halves the rate of a sudden turn, but not of a long one
    _limit_turning(track, FASTEST_TURN / RATE, spare)
    blur(track.facing, SOFT, spare)
    tread = int64(BROAD / min(ground.size, 1.0))  # moments: longer than a tread takes, however small the body
    blur(track.climb, tread, spare)
    riser = usual_riser(ground)
    _pace(track, gaits, 2 * riser if riser < HIGHEST_RISER else riser, tread - BROAD)
    blur(track.mix, SOFT, spare)
    blur(track.restraint, SOFT, spare)
    _mark_idling(track)
    blur(track.idle, BROAD, spare)
    blur(track.lean_ahead, BROAD, spare)
    blur(track.lean_aside, BROAD, spare)


@helper
def _trace(track: Rows, places: np.ndarray, headings: np.ndarray, spacing: float) -> None:
    last = len(places) - 1
    for index in range(len(track)):
        moment, sample = track[index], (index - LEAD_IN) * spacing
        start = int(clamp(sample, 0.0, max(last - 1.0, 0.0)))
        end, share = min(start + 1, last), sample - start
        moment.time, within = index / RATE, clamp(share, 0.0, 1.0)
        if share != within:  # outside the life, a walk goes on but a fidget does not
            moved = math.hypot(places[end, 0] - places[start, 0], places[end, 1] - places[start, 1])
            share = within + (share - within) * ease(moved * spacing * RATE, FIDGET, 2 * FIDGET)
        moment.x = places[start, 0] + share * (places[end, 0] - places[start, 0])
        moment.y = places[start, 1] + share * (places[end, 1] - places[start, 1])
        moment.floor = places[start, 2] + within * (places[end, 2] - places[start, 2])
        moment.facing = headings[start] + within * (headings[end] - headings[start])


@helper
def _extend_floor(track: Rows, ground: Ground) -> None:
    """Follow the ground out from both ends of the life, and find how fast it rises throughout."""
    for edge, direction in ((LEAD_IN, -1), (len(track) - 1 - LEAD_IN, 1)):
        height = track[edge].floor
        for away in range(1, LEAD_IN + 1):
            moment = track[edge + direction * away]
            found = height_under(ground, moment.x, moment.y, height) if away % SHARP == 0 else height
            height = moment.floor = height if math.isnan(found) else found
    for index in range(SHARP, len(track) - SHARP):
        track[index].climb = (track[index + SHARP].floor - track[index - SHARP].floor) * RATE / (2 * SHARP)


@inlined
def _velocity(track: Rows, index: int, reach: int) -> tuple[float, float]:
    before, after = track[max(index - reach, 0)], track[min(index + reach, len(track) - 1)]
    rate = 1 / (after.time - before.time)
    return (after.x - before.x) * rate, (after.y - before.y) * rate


@helper
def _face_travel(track: Rows) -> None:
    """Nobody goes sideways or backward at a walking pace: turn the body from its heading toward its way."""
    end, turns = 0, False
    for index in range(len(track)):
        if index >= end:
            end, turns = _awkward_stretch(track, index)
        speed, offset = _travel(track, index)
        share = ease(speed, SIDESTEP, HEAD_ON) * (1 - ease(abs(offset), math.pi / 2, BACKWARD))
        track[index].facing += offset if turns else share * offset


@helper
def _awkward_stretch(track: Rows, start: int) -> tuple[int, bool]:
    """The end of a stretch of sideways or backward travel, and whether it is worth turning for.

    It is judged as a whole, because half a turn from backing up would be a crab's walk.
    """
    effort = 0.0
    for index in range(start, len(track)):
        speed, offset = _travel(track, index)
        if speed < 2 * FIDGET or abs(offset) < ASKEW:
            return index, effort > LONGEST_ASKEW
        effort += (speed + HASTE * max(speed - SIDESTEP, 0.0)) / RATE
    return len(track), effort > LONGEST_ASKEW


@inlined
def _travel(track: Rows, index: int) -> tuple[float, float]:
    """The speed, and the angle from the facing to the way."""
    x, y = _velocity(track, index, SOFT)
    ahead, aside = swivel(x, y, -track[index].facing)
    slant = aside / ahead if abs(aside) < NEARLY_AHEAD * ahead else math.nan
    return math.sqrt(x * x + y * y), math.atan2(aside, ahead) if math.isnan(slant) else slant - slant**3 / 3


@helper
def _unwrap(track: Rows) -> None:
    for index in range(1, len(track)):
        track[index].facing = track[index - 1].facing + _shortest(track[index].facing - track[index - 1].facing)


@inlined
def _shortest(turn: float) -> float:
    return turn - math.tau * math.floor(turn * (1 / math.tau) + 0.5)


@helper
def _limit_turning(track: Rows, most: float, late: np.ndarray) -> None:
    """Spread a turn that is quicker than `most` radians a moment evenly before and after its time."""
    facing = track[0].facing
    for index in range(len(track)):
        facing = late[index] = clamp(track[index].facing, facing - most, facing + most)
    facing = track[len(track) - 1].facing
    for index in range(len(track) - 1, -1, -1):
        facing = clamp(track[index].facing, facing - most, facing + most)
        track[index].facing = (facing + late[index]) / 2


@helper
def _pace(track: Rows, gaits: Rows, stride_climb: float, foresight: int) -> None:
    """Choose gaits by speed and run the clock at their cadence, which advances it by distance over stride.

    Strides shorten so many moments of `foresight` before a climb.
    """
    clock, last = 0.0, len(track) - 1
    for index in range(len(track)):
        moment, before, after = track[index], max(index - 1, 0), min(index + 1, last)
        (early_x, early_y), (late_x, late_y) = _velocity(track, before, NEXT), _velocity(track, after, NEXT)
        cosine, sine = swivel(RATE / 2, 0.0, moment.facing)
        push = cosine * (late_x - early_x) + sine * (late_y - early_y)
        swerve = cosine * (late_y - early_y) - sine * (late_x - early_x)
        ahead = (cosine * (late_x + early_x) + sine * (late_y + early_y)) / RATE
        moment.aside = (cosine * (late_y + early_y) - sine * (late_x + early_x)) / RATE
        moment.speed = math.sqrt(ahead * ahead + moment.aside * moment.aside)
        moment.mix = mix_for(gaits.speed, ahead)
        moment.lean_ahead = clamp(
            LEAN_PUSH * push + max(LEAN_UP * moment.climb, -LEAN_DOWN * moment.climb), -MOST_LEAN, MOST_LEAN
        )
        moment.lean_aside = clamp(LEAN_PUSH * swerve, -MOST_LEAN, MOST_LEAN)
        coming = track[min(index + LOOK_AHEAD, last)].facing - moment.facing
        moment.look = coming / math.sqrt(1 + (coming / MOST_LOOK) ** 2)
        turning = abs(track[after].facing - track[before].facing) * RATE / 2
        needed = max(turning / STRIDE_TURN, abs(moment.aside) / STRIDE_ASIDE)
        climb = max(abs(moment.climb), abs(track[min(index + foresight, last)].climb))
        needed = max(needed, max(-ahead / STRIDE_BACK, climb / stride_climb))
        cadence = read(gaits.cadence, moment.mix) * max(1.0, math.sqrt(max(ahead, 0.0) / gaits[len(gaits) - 1].speed))
        cadence *= 1 + SLOPE_HURRY * min(abs(moment.climb) / (moment.speed + SIDESTEP), STEEP)
        hurried = max(cadence, min(max(needed, cadence + HURRY * abs(push)), QUICKEST))
        clock += hurried / RATE
        moment.clock, moment.restraint = clock, 1 - cadence / hurried


@helper
def _mark_idling(track: Rows) -> None:
    """An idle begins after the stop and ends before the start, so that nobody sets off with folded arms."""
    start = 0
    for index in range(len(track) + 1):
        if index == len(track) or track[index].speed > LOITER:
            if index - start > SHORTEST_IDLE:
                for still in range(start + SOFT, index - BROAD):
                    track[still].idle = 1
            start = index + 1


@inlined
def mix_for(values: np.ndarray, value: float) -> float:
    """The fractional index at which rising values reach `value`."""
    for index in range(1, len(values)):
        if value < values[index]:
            return index - 1 + max(value - values[index - 1], 0.0) / max(values[index] - values[index - 1], 1e-9)
    return len(values) - 1.0
