"""The steps of a whole life. Each leg has its turn in every stride, and lets it pass if its foot is in place."""

import math

import numpy as np

from ..jit import Row, Rows, helper, kernel
from ..motion.footprints import fit
from ..motion.ground import Ground, height_under
from ..motion.moments import RATE
from ..motion.steps import STEP
from ..rigs.algebra import read, swivel
from .quarters import Carriage

NEAR, LEVER = 0.05, 0.2  # a foot stays put within so many m of its place. Its yaw counts at the length of LEVER
BREAKOVER, SETTLING = 0.3, 0.15  # shares of a contact in which the heel rises, and in which the sole comes to lie flat
SHORTEST_SWING, HURRIED_DUTY = 0.34, 0.5  # s; quick strides have shorter contacts, down to this share of them
HIGHEST = 0.14  # m that the ground under an end may be over one of its planted feet
SHORTENED, TRIES = 0.4, 8  # the share of a contact that may be given up to that at each end, and in how many parts
STRADDLE = 0.25  # of an end's way sideways in a stride: each foot stands so much wider, lest they cross
BESIDE = 0.1  # m from the middle: the least at which the other foot is taken to be
ANY_MOVE = -1.0  # m: no bound on how far back a footprint may be moved
LONG_AGO = -1.0  # s


def plan_footfalls(track: Rows, carriage: Carriage, beats: Rows, paws: Rows, ground: Ground) -> tuple[Rows, ...]:
    """Each leg's STEPs; the first is where it starts. `beats` is (4, G) BEAT."""
    steps = np.zeros((len(paws), int(track["phase"][-1] + np.ptp(beats["landing"])) + 2), STEP)
    counts = [_plan(track, carriage, beats[limb], paws, limb, ground, steps[limb]) for limb in range(len(paws))]
    return tuple(own[:count] for own, count in zip(steps, counts, strict=True))


@kernel
def _plan(track: Rows, carriage: Carriage, beats: Rows, paws: Rows, limb: int, ground: Ground, steps: Rows) -> int:
    """Returns how many steps the leg takes. The last row of `steps` is spare."""
    stride, count, push, lift = np.ceil(track[0].phase - read(beats.landing, track[0].mix)), 0, LONG_AGO, LONG_AGO
    while count < len(steps) - 1 and lift < track[len(track) - 1].time:
        landing = _time_of(track, carriage.cadence, beats, max(lift, 0.0), stride, 0.0)
        leaving = _time_of(track, carriage.cadence, beats, landing, stride, 1.0)
        step, last = steps[count], steps[max(count - 1, 0)]
        _aim(track, carriage, beats, limb, landing, leaving, step)
        turned = LEVER * abs(step.yaw - last.yaw)
        if count == 0 or math.hypot(step.x - last.asked_x, step.y - last.asked_y) + turned > NEAR:
            _tread(ground, paws[limb], step, steps[len(steps) - 1], beats[0].y)
            heights, spare = carriage.grounds[limb // 2], SHORTENED * (leaving - landing)
            landing = _within_reach(heights, step.z, landing, landing + spare)
            leaving = _within_reach(heights, step.z, leaving, leaving - spare)
            step.push, step.swing, step.settle = push, lift, landing if count else LONG_AGO
            step.done = landing + SETTLING * (leaving - landing) if count else LONG_AGO
            step.mix = limb * len(beats) + read(track.mix, (lift + landing) / 2 * RATE)  # among all legs' curves
            count += count == 0 or math.hypot(step.x - last.x, step.y - last.y) + turned > NEAR / 2
        stride, push, lift = stride + 1, leaving - BREAKOVER * (leaving - landing), leaving
    return count


@helper
def _time_of(track: Rows, cadences: np.ndarray, beats: Rows, start: float, stride: float, share: float) -> float:
    """When, after `start`, a leg has done a share of its contact in a stride; or the track's end."""
    before = -math.inf
    for index in range(int(start * RATE), len(track)):
        mix, most = track[index].mix, max(1 - SHORTEST_SWING * cadences[index], HURRIED_DUTY)
        past = track[index].phase - read(beats.landing, mix) - share * min(read(beats.duty, mix), most) - stride
        if past >= 0:
            return max((index - past / (past - before)) / RATE, start)
        before = past
    return track[len(track) - 1].time


@helper
def _within_reach(heights: np.ndarray, footprint: float, time: float, bound: float) -> float:
    """Move an end of a contact inward while the body is high over it: on a stair, feet leave early or land late."""
    for share in range(TRIES):
        if read(heights, (time + (bound - time) * share / TRIES) * RATE) - footprint < HIGHEST:
            return time + (bound - time) * share / TRIES
    return bound


@helper
def _aim(track: Rows, carriage: Carriage, beats: Rows, limb: int, landing: float, leaving: float, step: Row) -> None:
    """Put a footprint amid the places that its foot has under the body at the start, middle and end of a contact."""
    step.x = step.y = step.z = step.yaw = 0.0
    for time in (landing, (landing + leaving) / 2, leaving):
        index, end = time * RATE, limb // 2
        mix, facing = read(track.mix, index), read(track.facing, index)
        ahead = read(carriage.lead[end], index) + read(carriage.shrink, index) * read(beats.x, mix)
        aside = read(beats.y, mix) + (1 - 2 * (limb % 2)) * STRADDLE * read(carriage.sweep[end], index)
        x, y = swivel(ahead, aside, facing)
        step.x += (read(track.x, index) + x) / 3
        step.y += (read(track.y, index) + y) / 3
        step.z += read(track.floor, index) / 3
        step.yaw += (facing + (end - 0.5) * read(carriage.bend, index)) / 3


@helper
def _tread(ground: Ground, paw: Row, step: Row, other: Row, aside: float) -> None:
    """Fit a footprint to the ground, clear of an `other` that stands beside it."""
    under = height_under(ground, step.x, step.y, step.z)
    x, y = swivel(0.0, -2 * math.copysign(max(abs(aside), BESIDE), aside), step.yaw)
    step.asked_x, step.asked_y, step.z = step.x, step.y, step.z if math.isnan(under) else under
    other.x, other.y, other.z = step.x + x, step.y + y, step.z
    fit(ground, paw, step, other, step.yaw, ANY_MOVE)
