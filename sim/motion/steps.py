"""The steps of a whole life, planned ahead: when each foot leaves and lands, and where."""

import math

import numpy as np

from ..jit import Row, Rows, helper, kernel
from .algebra import blur, clamp, ease, read, swivel
from .footprints import fit
from .ground import Ground
from .track import BROAD, RATE, SHARP, mix_for

SHORTEST = 0.27  # s between landings
SHORTEST_STANCE = 0.1  # s
SOONEST, LATEST = 0.65, 1.3  # times its usual length that a step may take, to meet a tread
# A foot stays put while it is within so many m of where it should be. Its yaw counts at the length of LEVER.
SET_OFF, CLOSE_UP, LEVER = 0.11, 0.05, 0.2
MOST_OPEN, MOST_CLOSED = 1.35, -0.3  # radians between the feet
GAP, PASSING_GAP, MOST_BOW = 0.115, 0.14, 0.16  # m between the ankles: side by side, in passing; the widest detour
BESIDE, APART = 0.28, 0.7  # m ahead of the other foot, between which the gap stops mattering
OVERRUN = 1.15  # times as far past a footprint as in the gait that the body may be when the other foot lands
FARTHEST_TRAIL = 0.62  # m behind the body, at which a foot leaves the ground
RUNNING = 0.55  # a gait of less duty may have both feet in the air
DOWNHILL_TUCK, TUCKED = 0.16, 0.4  # m that feet land farther under the body for each m/s of descent, up to so many
WEIGHT_SHIFT = 0.12  # s before a foot leaves
HOP_KNOTS = 17

STEP = np.dtype(
    [
        ("push", float),  # s: the heel may start to rise
        ("swing", float),  # the foot leaves the ground
        ("settle", float),  # it lands
        ("done", float),  # it lies flat
        *[(axis, float) for axis in "xyz"],  # m: the footprint, as the ground under the ankle
        ("yaw", float),  # radians
        ("slope", float),  # radians, toes up
        ("bank", float),  # radians, left side up
        ("asked_x", float),  # m: where the body wanted it, before the ground had its say
        ("asked_y", float),
        ("mix", float),  # of gaits
        ("trail", float),  # m that the body is past the last footprint as the foot leaves it
        ("bow_x", float),  # m: the swing's detour round the other foot
        ("bow_y", float),
        ("stair", float),  # 1 up a stair, -1 down one, 0 on even ground; this and the rest come from `shape_swings`
        ("leaving_pitch", float),  # radians added to the gait's
        ("landing_pitch", float),
        ("early_pitch", float),  # radians added in the middle of the push
        *[(f"from_{axis}", float) for axis in "xyz"],  # m: the ankle as it leaves
        *[(f"to_{axis}", float) for axis in "xyz"],  # and as it lands
        ("hop", float, HOP_KNOTS),  # m added to the gait's lift, through the swing
    ]
)


def plan_steps(track: Rows, gaits: Rows, legs: Rows, ground: Ground, phase: float) -> tuple[Rows, Rows]:
    """The left and the right foot's STEPs; the first of each is where it starts. Fills in the track's phase and sway.

    `phase`, from 0 to 1, keeps people who set off together out of step.
    """
    steps, counts = np.zeros((2, int(track["time"][-1] / SHORTEST) + 2), STEP), np.ones(2, np.int64)
    _plan(track, gaits, legs, ground, phase, steps, counts, np.empty(len(track)))
    return steps[0, : counts[0]], steps[1, : counts[1]]


@kernel
def _plan(
    track: Rows, gaits: Rows, legs: Rows, ground: Ground, phase: float, steps: Rows, counts: np.ndarray, spare: Rows
) -> None:
    side, now, walking = int(2 * phase), _later(track, 0.0, phase % 0.5), False
    for foot in range(2):
        start = steps[foot, 0]
        _aim(track, gaits, now, foot, start)
        start.push = start.swing = start.settle = start.done = -1.0
        fit(ground, legs[foot], start, start, start.yaw, -1.0)
    strides, marked = (1 - side) / 2, 0.0
    while now < track[len(track) - 1].time - 1:
        landing = _due(track, gaits, steps[1 - side, counts[1 - side] - 1], now, walking)
        if not walking:
            side = _first_foot(track, gaits, steps, counts, landing, side)
        last, step, other = (
            steps[side, counts[side] - 1],
            steps[side, counts[side]],
            steps[1 - side, counts[1 - side] - 1],
        )
        over = _later(track, landing, read(gaits.lead, read(track.mix, landing * RATE)))
        _aim(track, gaits, over if walking else landing, side, step)
        if _stray(step, last) < (CLOSE_UP if walking else SET_OFF):
            walking, now = False, now + (SHORTEST if walking else 1 / RATE)
            continue
        _aim(track, gaits, over, side, step)
        _keep_apart(step, other, side)
        landing = _land(track, ground, legs[side], step, other, (now, landing, over))
        if math.hypot(step.x - last.x, step.y - last.y) + LEVER * abs(step.yaw - last.yaw) < CLOSE_UP / 2:
            last.asked_x, last.asked_y = step.asked_x, step.asked_y  # the ground offers nothing better yet
            walking, now, side = False, now + SHORTEST / 2, 1 - side
            continue
        _time(track, gaits, last, step, now, landing)
        _bow(last, step, other, side)
        skipped = (strides + (1 - side) / 2) % 1  # half a stride when one foot steps twice running
        _mark_phase(track, marked, now, strides, skipped)
        _mark_phase(track, now, landing, strides + skipped, 0.5)
        for index in range(max(int((step.swing - WEIGHT_SHIFT) * RATE), 0), int((landing - WEIGHT_SHIFT) * RATE)):
            track[index].sway = 2 * side - 1
        counts[side] += 1
        strides, marked, now, side, walking = strides + skipped + 0.5, landing, landing, 1 - side, True
    _mark_phase(track, marked, len(track) / RATE, strides, 0.0)
    blur(track.phase, SHARP, spare)
    blur(track.sway, BROAD, spare)


@helper
def _later(track: Rows, time: float, strides: float) -> float:
    """The time at which the clock has run on by so many strides."""
    target, index = read(track.clock, time * RATE) + strides, min(int(time * RATE), len(track) - 2)
    while index < len(track) - 2 and track[index + 1].clock < target:
        index += 1
    return (index + min((target - track[index].clock) / (track[index + 1].clock - track[index].clock), 1.0)) / RATE


@helper
def _due(track: Rows, gaits: Rows, support: Row, now: float, walking: bool) -> float:
    """When the next foot should land: half a stride on, or sooner if the body would leave the other foot behind."""
    landing = max(_later(track, now, 0.5), now + SHORTEST)
    mix = read(track.mix, landing * RATE)
    farthest = max(OVERRUN * (0.5 - read(gaits.lead, mix)) * read(gaits.stride, mix), BESIDE + GAP)
    return _while_near(track, support, landing, now + SHORTEST, farthest) if walking else landing


@helper
def _while_near(track: Rows, step: Row, time: float, soonest: float, distance: float) -> float:
    """Bring a time forward, as far as `soonest`, until the body is within a distance of a footprint."""
    while time > soonest:
        if math.hypot(read(track.x, time * RATE) - step.x, read(track.y, time * RATE) - step.y) < distance:
            break
        time -= 0.5 / RATE
    return time


@helper
def _aim(track: Rows, gaits: Rows, time: float, side: int, step: Row) -> None:
    """Put a footprint under the body as it will be at a time. Sidesteps take a wider stance, lest the feet cross."""
    index, sign = time * RATE, 1 - 2 * side
    facing, mix = read(track.facing, index), read(track.mix, index)
    cadence = max(read(track.clock, index) - read(track.clock, index - 1), 0.5 / RATE) * RATE
    width = read(gaits.width, mix) + min(abs(read(track.aside, index)) / cadence / 5, GAP)
    x, y = swivel(DOWNHILL_TUCK * clamp(read(track.climb, index), -TUCKED, 0.0), sign * width, facing)
    step.x, step.y, step.z = read(track.x, index) + x, read(track.y, index) + y, read(track.floor, index)
    step.asked_x, step.asked_y, step.yaw = step.x, step.y, facing + sign * read(gaits.splay, mix)


@helper
def _stray(step: Row, last: Row) -> float:
    return math.hypot(step.asked_x - last.asked_x, step.asked_y - last.asked_y) + LEVER * abs(step.yaw - last.yaw)


@helper
def _first_foot(track: Rows, gaits: Rows, steps: Rows, counts: np.ndarray, time: float, side: int) -> int:
    """The foot to set off with: the one farther from its place, or on the side to which the body moves or turns."""
    preference = GAP / 10 * (1 - 2 * side)
    for foot in range(2):
        last, step = steps[foot, counts[foot] - 1], steps[foot, counts[foot]]
        _aim(track, gaits, time, foot, step)
        _, aside = swivel(step.x - last.asked_x, step.y - last.asked_y, -step.yaw)
        preference += (1 - 2 * foot) * _stray(step, last) + (aside + LEVER * (step.yaw - last.yaw)) / 4
    return 0 if preference > 0 else 1


@helper
def _keep_apart(step: Row, other: Row, side: int) -> None:
    """Keep a footprint on its own side of the other foot, and within the hips' range of it."""
    sign = 1 - 2 * side
    opening = clamp(sign * (step.yaw - other.yaw), MOST_CLOSED, MOST_OPEN)
    step.yaw = other.yaw + sign * opening
    between = other.yaw + sign * opening / 2
    along, aside = swivel(step.x - other.x, step.y - other.y, -between)
    gap = GAP * (1 + abs(opening) / 2) - BESIDE * ease(abs(along), BESIDE, APART)
    x, y = swivel(0.0, sign * max(gap - sign * aside, 0.0), between)
    step.x, step.y = step.x + x, step.y + y


@helper
def _land(track: Rows, ground: Ground, leg: Row, step: Row, other: Row, times: tuple[float, float, float]) -> float:
    """Fit a footprint to the ground. It lands sooner or later by as much as it moved, so the body stays over it."""
    now, landing, over = times
    moment = track[int(landing * RATE)]
    x, y = read(track.x, over * RATE) - moment.x, read(track.y, over * RATE) - moment.y
    speed = math.hypot(x, y) / (over - moment.time + 1e-9)
    if speed < SET_OFF:
        fit(ground, leg, step, other, step.yaw, -1.0)
        return landing
    moved = fit(ground, leg, step, other, math.atan2(y, x), (now + SHORTEST - landing) * speed - GAP / 2)
    usual = landing - now
    retimed = now + max(clamp(usual + moved / speed, SOONEST * usual, LATEST * usual), SHORTEST)
    share = (retimed - landing) / (over - moment.time + 1e-9)
    step.asked_x, step.asked_y = step.asked_x + share * x, step.asked_y + share * y
    return min(retimed, track[len(track) - 1].time)


@helper
def _time(track: Rows, gaits: Rows, last: Row, step: Row, now: float, landing: float) -> None:
    """Give a step its gait and its four times. A step that is short for the speed takes a slower gait's shape."""
    ahead, _ = swivel(step.x - last.x, step.y - last.y, -(step.yaw + last.yaw) / 2)
    pace = read(track.mix, (now + landing) / 2 * RATE)
    step.mix = min(mix_for(gaits.stride, ahead), pace + 0.5 if pace < 1 else pace)
    seconds, duty, settle = 2 * (landing - now), read(gaits.duty, max(pace, step.mix)), read(gaits.settle, step.mix)
    step.swing = max(landing - (1 - duty) * seconds, last.settle + SHORTEST_STANCE)
    soonest = max(last.settle + SHORTEST_STANCE, now + SHORTEST_STANCE / 2 if duty > RUNNING else now - SHORTEST)
    step.swing = _while_near(track, last, step.swing, soonest, FARTHEST_TRAIL)
    step.push = max(step.swing - (duty - settle) * seconds, last.settle + (step.swing - last.settle) / 4)
    step.settle, step.done = landing, landing + settle * seconds
    x, y = read(track.x, step.swing * RATE) - last.x, read(track.y, step.swing * RATE) - last.y
    ahead, aside = swivel(x, y, -last.yaw)
    step.trail = math.hypot(ahead, aside) * ease(ahead, -GAP, GAP)
    last.done = min(last.done, step.push)


@helper
def _bow(last: Row, step: Row, other: Row, side: int) -> None:
    """Bend the swing outward by as much as it would brush the other leg."""
    x, y, sign = step.x - last.x, step.y - last.y, 1 - 2 * side
    nearest = clamp(((other.x - last.x) * x + (other.y - last.y) * y) / (x * x + y * y + 1e-9), 0.25, 0.75)
    along, aside = swivel(last.x + nearest * x - other.x, last.y + nearest * y - other.y, -other.yaw)
    bow = clamp(PASSING_GAP - sign * aside, 0.0, MOST_BOW) * (1 - ease(abs(along), BESIDE / 2, BESIDE))
    step.bow_x, step.bow_y = swivel(0.0, sign * bow, other.yaw)


@helper
def _mark_phase(track: Rows, start: float, end: float, phase: float, change: float) -> None:
    for index in range(math.ceil(start * RATE), min(math.ceil(end * RATE), len(track))):
        track[index].phase = phase + change * (index / RATE - start) / (end - start)
